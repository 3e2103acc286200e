#pragma once

#include "engines/elasticsearch/dba-elastic-client.h"

/* Adds to @catalog the indices, data streams and aliases in the answer to GET /INDEX. A data stream
 * stands for its indices, and those whose names begin with a dot are left out unless @links is
 * given. That then gets, for each field that holds the values of others, an array of their names,
 * where "*" is all. */
void dba_elastic_read_indices (DbaCatalog *catalog, DbaJsonSpan indices, GHashTable *links);

/* For the driver. */
gboolean dba_elastic_describe_server (DbaSession *session, DbaCatalog *catalog,
                                      GCancellable *cancellable, GError **error);
gboolean dba_elastic_complete_catalog (DbaSession *session, DbaCatalog *catalog,
                                       GCancellable *cancellable, GError **error);
GStrv dba_elastic_load_ddl (DbaSession *session, const DbaTable *table, GCancellable *cancellable,
                            GError **error);
