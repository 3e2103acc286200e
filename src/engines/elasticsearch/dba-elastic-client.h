#pragma once

#include "engines/elasticsearch/dba-elastic.h"

/* The driver's handle. The server ends a search when its connection closes, so that is how one is
 * stopped. */
typedef struct
{
  DbaWeb *web;
  DbaWatch *watch;
  char *version;
  gpointer rows; /* the driver's, while a statement runs */
} DbaElastic;

/* The body of an answer that was no failure. */
typedef struct
{
  GString *text;
  DbaJsonSpan json; /* absent if it is something else */
} DbaElasticReply;

DbaElastic *dba_elastic_open (const DbaTarget *target, DbaWatch *watch, GError **error);
void dba_elastic_close (DbaElastic *self);

/* What a search reads that names no index. */
const char *dba_elastic_get_default_index (DbaElastic *self);

/* "/INDEX@rest". A NULL @index is the default one. */
char *dba_elastic_build_path (DbaElastic *self, const char *index, const char *rest);

/* Within a statement. A search that only some shards answered is a failure. */
DbaElasticReply *dba_elastic_send (DbaElastic *self, const DbaWebRequest *request, GError **error);

/* Outside one: a GET, or a POST if there is a @body. @timeout_ms is as in a DbaStatement. */
DbaElasticReply *dba_elastic_ask (DbaSession *session, const char *path, const char *body,
                                  guint timeout_ms, GCancellable *cancellable, GError **error);

/* Sets the error from one of the server's. Returns FALSE. */
gboolean dba_elastic_fail (DbaJsonSpan failure, GError **error);

void dba_elastic_reply_free (DbaElasticReply *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaElastic, dba_elastic_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaElasticReply, dba_elastic_reply_free)
