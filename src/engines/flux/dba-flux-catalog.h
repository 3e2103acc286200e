#pragma once

#include "engines/flux/dba-flux-client.h"

/* All of these block. Buckets are schemas, and measurements are tables. */

/* The connection's bucket, or else all but the server's own. */
GPtrArray *dba_flux_list_buckets (DbaSession *session, GCancellable *cancellable, GError **error);
GPtrArray *dba_flux_list_measurements (DbaSession *session, const char *bucket,
                                       GCancellable *cancellable, GError **error);

/* Adds these to @catalog, with columns of the types "tag" and "field". */
gboolean dba_flux_describe (DbaSession *session, DbaCatalog *catalog, const char *bucket,
                            GPtrArray *measurements, GCancellable *cancellable, GError **error);

gboolean dba_flux_complete_catalog (DbaSession *session, DbaCatalog *catalog,
                                    GCancellable *cancellable, GError **error);
