#pragma once

#include "db/dba-web.h"

/* What the engines for InfluxQL and for Flux share. */

/* The driver's handle. The server ends a query when its connection closes, so that is how one is
 * stopped. */
typedef struct
{
  DbaWeb *web;
  DbaWatch *watch;
  const DbaAddress *address;
  char *version; /* once a request has been answered */
  gpointer rows; /* the driver's, while a statement runs */
} DbaInflux;

/* Sends nothing. A password with no user is a token. */
DbaInflux *dba_influx_new (const DbaTarget *target, DbaWatch *watch, GError **error);

/* Gives an answer that is no failure. The server's complaint is DBA_ERROR_QUERY. */
DbaWebReply *dba_influx_send (DbaInflux *self, const DbaWebRequest *request, GError **error);

/* Turns such a complaint about the first request into a failure to connect. */
void dba_influx_explain_greeting (DbaInflux *self, GError **error);

/* What follows INSERT, in the line protocol; NULL for any other statement. */
const char *dba_influx_find_points (const DbaDialect *dialect, const char *statement);
gboolean dba_influx_write (DbaInflux *self, const char *path, const char *points, DbaRun *run,
                           GError **error);

/* The character, from 1, at that line and column of @text; or 0. */
int dba_influx_find_position (const char *text, int line, int column);

/* Both do nothing if it is there already. A measurement begins with its column of times. */
DbaTable *dba_influx_add_measurement (DbaCatalog *catalog, const char *schema, const char *name,
                                      const char *time_column);
void dba_influx_add_column (DbaCatalog *catalog, DbaTable *table, const char *name,
                            const char *type);

/* For a DbaDriver. */
void dba_influx_close (gpointer handle);
gboolean dba_influx_is_encrypted (gpointer handle);
gboolean dba_influx_describe_server (DbaSession *session, DbaCatalog *catalog,
                                     GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaInflux, dba_influx_close)
