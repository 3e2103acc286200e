#pragma once

#include "db/dba-address.h"
#include "db/dba-catalog.h"
#include "table/dba-result.h"

#define DBA_DEFAULT_TIMEOUT_MS 30000

/* One database: a small pool of libgda connections, and the catalog. Whatever takes a cancellable
 * blocks, on any thread. "catalog-changed" is emitted on the main loop. */
#define DBA_TYPE_CONNECTION (dba_connection_get_type ())
G_DECLARE_FINAL_TYPE (DbaConnection, dba_connection, DBA, CONNECTION, GObject)

/* Does no I/O: the first use connects. */
DbaConnection *dba_connection_new (const DbaAddress *address);
const DbaAddress *dba_connection_get_address (DbaConnection *self);
const DbaEngine *dba_connection_get_engine (DbaConnection *self);
gboolean dba_connection_open (DbaConnection *self, GCancellable *cancellable, GError **error);

/* Whether the person's own session was inside a transaction after its last statement. */
gboolean dba_connection_is_in_transaction (DbaConnection *self);

/* The catalog, read if there is none yet or @refresh is set. */
DbaCatalog *dba_connection_load_catalog (DbaConnection *self, gboolean refresh,
                                         GCancellable *cancellable, GError **error);

/* Whether anyone has changed the structure since the catalog was read, by a fingerprint that costs
 * far less than reading it. Without a catalog or an answer it says no. */
gboolean dba_connection_has_new_schema (DbaConnection *self, GCancellable *cancellable);

/* The catalog as last read, or NULL. Does not block. */
DbaCatalog *dba_connection_dup_catalog (DbaConnection *self);

/* The statements that would create the table or view, with its indexes. */
char *dba_connection_load_ddl (DbaConnection *self, const DbaTable *table,
                               GCancellable *cancellable, GError **error);

/* Exactly one statement, sent as it is. Parameters go in the engine's own order and spelling. */
typedef struct
{
  const char *sql;
  const DbaCell *parameters;
  guint n_parameters;
  guint timeout_ms; /* time spent waiting for the engine; 0 for the default, G_MAXUINT for none */
  gboolean is_unasked; /* our own look at values: it fails where it would cost money */
} DbaStatement;

typedef enum
{
  /* The engine's read-only mode, in a transaction that is rolled back. No state outlives it. */
  DBA_SESSION_READ,
  /* A transaction that is rolled back unless dba_session_commit() succeeds. */
  DBA_SESSION_WRITE,
  /* The person's own: autocommit, and the same server session each time, so that BEGIN, SET and
   * temporary tables last from one statement to the next. There is one, so a second borrower
   * waits for the first. */
  DBA_SESSION_OWN,
} DbaSessionMode;

/* One connection of the pool, on loan to one thread at a time. */
typedef struct _DbaSession DbaSession;

/* A running statement. It keeps its session on loan until it ends. Dropping it cancels what is
 * unread, unless it is a write, which runs to its end. */
typedef struct _DbaCursor DbaCursor;

DbaSession *dba_connection_begin (DbaConnection *self, DbaSessionMode mode,
                                  GCancellable *cancellable, GError **error);
gboolean dba_session_commit (DbaSession *self, GCancellable *cancellable, GError **error);
DbaSession *dba_session_ref (DbaSession *self);
void dba_session_unref (DbaSession *self);

/* Whether it uses TLS. */
gboolean dba_session_is_encrypted (DbaSession *self);

/* The server's name and version, without reading the rest of the catalog. */
char *dba_session_load_version (DbaSession *self, GCancellable *cancellable, GError **error);

/* The client library's connection, or the driver's handle, for code in that engine's folder. */
gpointer dba_session_get_native (DbaSession *self);

/* Returns once the columns are known. @cancellable stops the statement on the server for as long
 * as the cursor lives. A timeout is G_IO_ERROR_TIMED_OUT. */
DbaCursor *dba_session_execute (DbaSession *self, const DbaStatement *statement,
                                GCancellable *cancellable, GError **error);

/* Runs the statement and keeps at most @limit rows; 0 keeps all. */
DbaResult *dba_session_fetch (DbaSession *self, const DbaStatement *statement, guint64 limit,
                              GCancellable *cancellable, GError **error);

/* Runs the statement and gives the first cell of each row, without the NULLs. */
GStrv dba_session_fetch_strings (DbaSession *self, const DbaStatement *statement,
                                 GCancellable *cancellable, GError **error);

/* A statement that gives no rows has no columns. PostgreSQL names a column's source by number, so
 * there the source is known only for tables in the catalog as last read. */
guint dba_cursor_get_n_columns (DbaCursor *self);
const DbaColumn *dba_cursor_get_columns (DbaCursor *self);

/* Lends the next row. NULL is the end, or a failure if @error is set. */
const DbaCell *dba_cursor_next (DbaCursor *self, GError **error);

/* Appends up to @limit rows (0 for all) to @result, and finishes it whatever happens. */
gboolean dba_cursor_fill (DbaCursor *self, DbaResult *result, guint64 limit, GError **error);

/* After the end: the rows that a write matched, or -1. */
gint64 dba_cursor_get_n_affected (DbaCursor *self);
gint64 dba_cursor_get_elapsed_us (DbaCursor *self);

/* As dba_result_get_cost(). */
const char *dba_cursor_get_cost (DbaCursor *self);
void dba_cursor_free (DbaCursor *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaSession, dba_session_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaCursor, dba_cursor_free)
