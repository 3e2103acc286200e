#pragma once

#include "engines/flux/dba-flux-reader.h"

/* @path, with the connection's organization as its first option. */
GString *dba_flux_build_path (DbaInflux *client, const char *path);

/* Within a statement, or while connecting. */
DbaFluxReader *dba_flux_send (DbaInflux *client, const DbaStatement *statement, GError **error);

/* Blocks; outside a statement. Calls @func for each row. */
typedef void (*DbaFluxRowFunc) (DbaFluxReader *row, gpointer user_data);
gboolean dba_flux_ask (DbaSession *session, const DbaStatement *statement, DbaFluxRowFunc func,
                       gpointer user_data, GCancellable *cancellable, GError **error);

/* Blocks. Has the server check a script without running it. */
gboolean dba_flux_compile (DbaSession *session, const DbaStatement *statement,
                           GCancellable *cancellable, GError **error);
