#pragma once

#include "engines/influxdb/dba-influxql.h"

/* A session to put questions to. */
typedef struct
{
  DbaSession *session;
  guint timeout_ms;
  GCancellable *cancellable;
  GError **error;
} DbaInfluxAsker;

/* Blocks. Returns: the rows, each a table of its columns' names and their text, without the NULLs.
 */
GPtrArray *dba_influxql_ask (const DbaInfluxAsker *asker, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

/* Lends a value of one of those rows; empty if it has none. */
const char *dba_influxql_get (GPtrArray *rows, guint index, const char *column);

/* The connection's database, or else all but the server's own. */
GStrv dba_influxql_list_databases (const DbaInfluxAsker *asker);

/* Adds to @catalog, and to @found, the measurements that @written means, which is a name in quotes
 * or a pattern. Their fields are those in @policy, or for NULL in the default one. */
gboolean dba_influxql_describe (const DbaInfluxAsker *asker, DbaCatalog *catalog,
                                const char *database, const char *policy, const char *written,
                                GPtrArray *found);

gboolean dba_influxql_complete_catalog (DbaSession *session, DbaCatalog *catalog,
                                        GCancellable *cancellable, GError **error);
