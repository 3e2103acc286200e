#pragma once

#include "db/dba-driver.h"

#include <libpq-fe.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PGconn, PQfinish)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PGresult, PQclear)

extern const DbaDriver dba_postgres_driver;

/* Applies the PG* variables, the service file and .pgpass. */
gboolean dba_postgres_complete (DbaAddress *address, GError **error);

/* Gives a connection in non-blocking mode. */
PGconn *dba_postgres_connect (const DbaTarget *target, DbaWatch *watch, GError **error);

/* A watch's interrupt(): asks the server of a PGconn to cancel the running statement. After FALSE
 * the request may yet arrive, and cancel another. */
gboolean dba_postgres_cancel (gpointer conn);
