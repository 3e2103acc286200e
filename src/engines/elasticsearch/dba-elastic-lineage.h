#pragma once

#include "db/dba-analysis.h"
#include "engines/elasticsearch/dba-elastic-rules.h"

/* Where the values in a search's columns come from: the analyzer's notes. */
typedef struct
{
  DbaElasticUse *use;
  DbaCatalog *catalog; /* of what it searches, with every alias of that */
  GPtrArray *tables;   /* of those, the ones that it opens */
  GHashTable *links;   /* see dba_elastic_read_indices() */
  DbaElasticShape shape;
} DbaElasticLineage;

/* Takes @use. */
DbaElasticLineage *dba_elastic_lineage_new (DbaElasticUse *use);
void dba_elastic_lineage_free (gpointer data);

/* Whether a mapping has the field, or leaves room for it. */
gboolean dba_elastic_lineage_knows (DbaElasticLineage *self, const char *field);

/* Fills in what the analysis reads. */
void dba_elastic_trace_reads (DbaAnalysis *analysis);
void dba_elastic_trace_column (DbaAnalysis *analysis, const char *name, GHashTable *origins);
