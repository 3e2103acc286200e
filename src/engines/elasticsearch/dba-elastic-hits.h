#pragma once

#include "db/dba-documents.h"
#include "engines/elasticsearch/dba-elastic-client.h"
#include "engines/elasticsearch/dba-elastic-request.h"

#define DBA_ELASTIC_PAGE 1000

/* The documents that a search finds, a page at a time. Without a "size" they are all of them. */
typedef struct _DbaElasticHits DbaElasticHits;

/* Borrows both, and sends nothing yet. */
DbaElasticHits *dba_elastic_hits_new (DbaElastic *client, const DbaElasticRequest *request);
void dba_elastic_hits_free (DbaElasticHits *self);

/* A DbaDocumentFunc. */
gboolean dba_elastic_hits_read (DbaDocuments *documents, gpointer data, GError **error);
