#include "engines/postgres/dba-postgres.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "db/dba-catalog-loader.h"
#include "db/dba-catalog-private.h"

#include <glib/gi18n.h>

#define BYTEA_OID 17

/* The guard reads strings as the standard does, so the server must too. Nothing is set for the
 * session, which behind PgBouncer is shared. */
#define SETTINGS "SET LOCAL standard_conforming_strings = on"

/* Without this, a statement whose client has gone, as when a tunnel drops, runs on to its end. */
#define WATCH_CLIENT "SET LOCAL client_connection_check_interval = '2s'"
#define WATCH_CLIENT_VERSION 140000

/* DISCARD ALL cannot share a round trip. These clear what a rollback leaves. */
#define ROLL_BACK "ROLLBACK; DEALLOCATE ALL; SELECT pg_catalog.pg_advisory_unlock_all()"

typedef struct
{
  PGconn *conn;
  DbaWatch *watch;
  DbaSessionMode mode;
  gboolean is_broken;
  const char *settings; /* for each transaction; NULL until the first */

  GHashTable *types; /* names by OID */
  gboolean types_are_stale;

  gboolean is_running;
  gboolean has_savepoint;
  PGresult *result; /* the current row, or the end */
  gboolean result_is_unread;
  GPtrArray *decoded; /* the row's bytea values */
} Postgres;

static gboolean
fail (Postgres *self, const PGresult *result, GError **error)
{
  const char *code = PQresultErrorField (result, PG_DIAG_SQLSTATE);
  const char *primary = PQresultErrorField (result, PG_DIAG_MESSAGE_PRIMARY);
  const char *detail = PQresultErrorField (result, PG_DIAG_MESSAGE_DETAIL);
  const char *hint = PQresultErrorField (result, PG_DIAG_MESSAGE_HINT);
  const char *position = PQresultErrorField (result, PG_DIAG_STATEMENT_POSITION);
  const char *severity = PQresultErrorField (result, PG_DIAG_SEVERITY_NONLOCALIZED);
  g_autofree char *message = g_strjoin ("\n", primary ?: PQerrorMessage (self->conn), detail, NULL);

  self->is_broken |= g_strcmp0 (severity, "FATAL") == 0 || PQstatus (self->conn) != CONNECTION_OK;
  if (self->is_broken && (code == NULL || g_strcmp0 (severity, "ERROR") != 0))
    return dba_driver_fail_disconnected (error, message);

  dba_driver_fail (error, DBA_ERROR_QUERY, message, code,
                   g_ascii_strtoll (position ?: "", NULL, 10));
  if (hint != NULL && g_utf8_validate (hint, -1, NULL))
    dba_error_set_hint (error, "%s", hint);

  return FALSE;
}

/* NULL after the statement's last result, or if the connection broke. */
static PGresult *
receive (Postgres *self)
{
  while (!self->is_broken && PQisBusy (self->conn))
    {
      GIOCondition condition = PQflush (self->conn) > 0 ? G_IO_IN | G_IO_OUT : G_IO_IN;

      self->is_broken = !dba_watch_wait (self->watch, PQsocket (self->conn), condition)
                        || !PQconsumeInput (self->conn);
    }

  return self->is_broken ? NULL : PQgetResult (self->conn);
}

static gboolean
is_success (const PGresult *result)
{
  ExecStatusType status = PQresultStatus (result);

  return status == PGRES_SINGLE_TUPLE || status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK
         || status == PGRES_EMPTY_QUERY;
}

/* Runs statements of our own, and gives the result of the last. */
static PGresult *
query (Postgres *self, const char *sql, GError **error)
{
  g_autoptr (PGresult) last = NULL;
  PGresult *result = NULL;

  if (!self->is_broken && PQsendQuery (self->conn, sql))
    while ((result = receive (self)) != NULL)
      {
        PQclear (last);
        last = result;
      }

  if (!self->is_broken && is_success (last))
    return g_steal_pointer (&last);

  fail (self, last, error);
  return NULL;
}

static gboolean
run_own (Postgres *self, const char *sql, GError **error)
{
  g_autoptr (PGresult) result = query (self, sql, error);

  return result != NULL;
}

/* A result names its types by number, and while it streams nothing else can be asked. */
static void
load_types (Postgres *self)
{
  g_autoptr (PGresult) types = NULL;

  if (!self->types_are_stale || PQtransactionStatus (self->conn) != PQTRANS_IDLE)
    return;

  self->types_are_stale = FALSE;
  types = query (self, dba_data_get_text ("engines/postgres/types.sql"), NULL);
  for (int i = 0; i < PQntuples (types); i++)
    g_hash_table_insert (self->types,
                         GUINT_TO_POINTER (g_ascii_strtoull (PQgetvalue (types, i, 0), NULL, 10)),
                         g_strdup (PQgetvalue (types, i, 1)));
}

static const char *
get_type_name (Postgres *self, Oid type)
{
  if (!g_hash_table_contains (self->types, GUINT_TO_POINTER (type)))
    {
      g_hash_table_insert (self->types, GUINT_TO_POINTER (type), g_strdup (""));
      self->types_are_stale = TRUE;
    }

  return g_hash_table_lookup (self->types, GUINT_TO_POINTER (type));
}

static gpointer
postgres_open (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  PGconn *conn = dba_postgres_connect (target, watch, error);
  Postgres *self = NULL;

  if (conn == NULL)
    return NULL;

  self = g_new0 (Postgres, 1);
  self->conn = conn;
  self->watch = watch;
  self->mode = target->mode;
  self->types = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->types_are_stale = TRUE;
  self->decoded = g_ptr_array_new_with_free_func (PQfreemem);

  return self;
}

static void
postgres_close (gpointer handle)
{
  Postgres *self = handle;

  PQfinish (self->conn);
  g_hash_table_unref (self->types);
  g_ptr_array_unref (self->decoded);
  g_free (self);
}

static gpointer
postgres_get_native (gpointer handle)
{
  return ((Postgres *) handle)->conn;
}

static gboolean
postgres_is_encrypted (gpointer handle)
{
  return PQsslInUse (((Postgres *) handle)->conn);
}

/* An idle connection may also hear notices and notifications, which are no goodbye. */
static gboolean
postgres_is_usable (gpointer handle)
{
  Postgres *self = handle;

  while (!self->is_broken && dba_socket_is_readable (PQsocket (self->conn)))
    self->is_broken = !PQconsumeInput (self->conn);

  return !self->is_broken;
}

static gboolean
postgres_is_in_transaction (gpointer handle)
{
  Postgres *self = handle;
  PGTransactionStatusType status = PQtransactionStatus (self->conn);

  return !self->is_broken && (status == PQTRANS_INTRANS || status == PQTRANS_INERROR);
}

/* A server on Windows refuses to watch, and so may one that only resembles PostgreSQL. */
static const char *
choose_settings (Postgres *self)
{
  const char *all = SETTINGS "; " WATCH_CLIENT;

  return PQserverVersion (self->conn) >= WATCH_CLIENT_VERSION && run_own (self, all, NULL)
             ? all
             : SETTINGS;
}

static gboolean
start_transaction (Postgres *self, const char *begin, GError **error)
{
  g_autofree char *sql = g_strconcat (begin, "; ", self->settings, NULL);

  return run_own (self, sql, error);
}

static gboolean
postgres_begin (gpointer handle, GError **error)
{
  Postgres *self = handle;

  load_types (self);

  self->settings = self->settings ?: choose_settings (self);
  return start_transaction (self, self->mode == DBA_SESSION_READ ? "BEGIN READ ONLY" : "BEGIN",
                            error);
}

/* The COMMIT of a failed transaction succeeds, as a rollback. */
static gboolean
postgres_commit (gpointer handle, GError **error)
{
  Postgres *self = handle;

  if (PQtransactionStatus (self->conn) == PQTRANS_INERROR)
    return dba_driver_fail (error, DBA_ERROR_QUERY,
                            _ ("Nothing was saved, because an earlier statement failed."), "25P02",
                            0);

  return run_own (self, "COMMIT", error);
}

static gboolean
postgres_rollback (gpointer handle, GError **error)
{
  Postgres *self = handle;

  /* A statement that ended the transaction may have let later ones change the session. */
  gboolean was_open = postgres_is_in_transaction (self);

  return run_own (self, ROLL_BACK, error) && was_open;
}

/* The extended protocol takes one statement only, and the unnamed one works behind PgBouncer. */
static gboolean
send_statement (Postgres *self, const DbaRun *run, GError **error)
{
  guint n = run->n_parameters;
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func (g_free);
  g_autofree Oid *types = g_new0 (Oid, n);
  g_autofree int *lengths = g_new0 (int, n);
  g_autofree int *is_binary = g_new0 (int, n);

  for (guint i = 0; i < n; i++)
    {
      const DbaCell *cell = &run->parameters[i];

      is_binary[i] = cell->kind == DBA_KIND_BINARY;
      types[i] = is_binary[i] ? BYTEA_OID : 0;
      lengths[i] = cell->length;
      g_ptr_array_add (values, dba_cell_dup_text (cell));
      if (!is_binary[i] && cell->length > 0 && memchr (cell->text, '\0', cell->length) != NULL)
        return dba_driver_fail (error, DBA_ERROR_QUERY,
                                _ ("PostgreSQL cannot store a NUL character in text."), "22021", 0);
    }

  if (!PQsendQueryParams (self->conn, run->sql, n, types, (const char *const *) values->pdata,
                          lengths, is_binary, FALSE))
    return fail (self, NULL, error);

  PQsetSingleRowMode (self->conn);
  self->is_running = TRUE;
  self->watch->interrupt = dba_postgres_cancel;
  self->watch->interrupt_data = self->conn;

  return TRUE;
}

static void
find_source (DbaRun *run, Oid table_id, int number, DbaColumn *column)
{
  const DbaTable *table =
      run->catalog != NULL ? dba_catalog_get_table_by_id (run->catalog, table_id) : NULL;

  for (guint i = 0; table != NULL && i < table->columns->len; i++)
    {
      const DbaTableColumn *source = table->columns->pdata[i];

      if (source->number == number)
        {
          column->source_schema = dba_run_keep (run, table->schema);
          column->source_table = dba_run_keep (run, table->name);
          column->source_column = dba_run_keep (run, source->name);
        }
    }
}

static void
describe (Postgres *self, DbaRun *run)
{
  dba_run_set_n_columns (run, PQnfields (self->result));

  for (guint i = 0; i < run->n_columns; i++)
    {
      DbaColumn *column = &run->columns[i];

      column->name = dba_run_keep (run, PQfname (self->result, i));
      column->type = dba_run_keep (run, get_type_name (self, PQftype (self->result, i)));
      column->kind = dba_kind_for_type (column->type) ?: DBA_KIND_TEXT;
      find_source (run, PQftable (self->result, i), PQftablecol (self->result, i), column);
    }
}

/* Reads to the statement's end. Outside a transaction the commit comes after the last row, and can
 * still fail, on a deferred constraint for one. */
static gboolean
drain (Postgres *self, GError **error)
{
  gboolean succeeded = TRUE;
  PGresult *result = NULL;

  while ((result = receive (self)) != NULL)
    {
      if (succeeded && !is_success (result))
        succeeded = fail (self, result, error);
      PQclear (result);
    }

  self->is_running = FALSE;

  return succeeded && (!self->is_broken || fail (self, NULL, error));
}

static gboolean
refuse_copy (Postgres *self, GError **error)
{
  self->is_broken = TRUE;
  dba_driver_fail (error, DBA_ERROR_QUERY, _ ("COPY cannot use this program’s input or output."),
                   NULL, 0);
  dba_error_set_hint (error, _ ("Run a SELECT and export its rows instead."));

  return FALSE;
}

static gboolean
read_result (Postgres *self, DbaRun *run, GError **error)
{
  ExecStatusType status = PGRES_FATAL_ERROR;
  const char *count = NULL;

  PQclear (self->result);
  self->result = receive (self);
  status = PQresultStatus (self->result);
  if (status == PGRES_SINGLE_TUPLE)
    return TRUE;
  if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT || status == PGRES_COPY_BOTH)
    return refuse_copy (self, error);
  if (!is_success (self->result))
    return fail (self, self->result, error);

  count = PQcmdTuples (self->result);
  if (*count != '\0'
      && (status == PGRES_COMMAND_OK || !g_str_has_prefix (PQcmdStatus (self->result), "SELECT")))
    run->n_affected = g_ascii_strtoll (count, NULL, 10);

  return drain (self, error);
}

static gboolean
postgres_execute (gpointer handle, DbaRun *run, GError **error)
{
  Postgres *self = handle;

  if (self->is_broken)
    return dba_driver_fail_disconnected (error, "");

  load_types (self);

  /* Cancelling the unread rows fails the whole transaction, unless it has a point to go back to.
   * A reader's is not worth the round trip: finish() begins it again. */
  if (run->may_be_cut && self->mode != DBA_SESSION_READ
      && PQtransactionStatus (self->conn) == PQTRANS_INTRANS)
    {
      self->has_savepoint = run_own (self, "SAVEPOINT dbagent_cursor", error);
      if (!self->has_savepoint)
        return FALSE;
    }

  if (!send_statement (self, run, error) || !read_result (self, run, error))
    return FALSE;

  self->result_is_unread = TRUE;
  describe (self, run);

  return TRUE;
}

static void
decode_bytea (Postgres *self, DbaCell *cell)
{
  size_t length = 0;
  guchar *bytes = PQunescapeBytea ((const guchar *) cell->text, &length);

  g_ptr_array_add (self->decoded, bytes);
  cell->text = (const char *) bytes;
  cell->length = length;
}

static gboolean
postgres_next (gpointer handle, DbaRun *run, GError **error)
{
  Postgres *self = handle;

  if (!self->result_is_unread && !read_result (self, run, error))
    return FALSE;

  self->result_is_unread = FALSE;
  if (!self->is_running)
    return FALSE;

  g_ptr_array_set_size (self->decoded, 0);
  for (guint i = 0; i < run->n_columns; i++)
    {
      DbaCell *cell = &run->row[i];

      *cell = (DbaCell){ PQgetvalue (self->result, 0, i), PQgetlength (self->result, 0, i),
                         run->columns[i].kind };
      if (cell->length == 0 && PQgetisnull (self->result, 0, i))
        *cell = (DbaCell){ 0 };
      else if (cell->kind == DBA_KIND_BINARY)
        decode_bytea (self, cell);
    }

  return TRUE;
}

static void
postgres_finish (gpointer handle)
{
  Postgres *self = handle;
  DbaWatch *watch = self->watch;
  DbaWatch housekeeping = { 0 };
  gboolean has_failed = FALSE;

  g_clear_pointer (&self->result, PQclear);
  if (self->is_running)
    drain (self, NULL);

  has_failed = PQtransactionStatus (self->conn) == PQTRANS_INERROR;

  /* The statement's own watch has yet to tell why it ended. */
  dba_watch_start (&housekeeping, NULL, DBA_DEFAULT_TIMEOUT_MS);
  self->watch = &housekeeping;

  if (self->has_savepoint)
    run_own (self,
             has_failed ? "ROLLBACK TO dbagent_cursor; RELEASE dbagent_cursor"
                        : "RELEASE dbagent_cursor",
             NULL);
  else if (has_failed && watch->stop == DBA_STOP_UNWANTED && self->mode == DBA_SESSION_READ)
    start_transaction (self, "ROLLBACK; BEGIN READ ONLY", NULL);

  self->has_savepoint = FALSE;
  self->watch = watch;
}

const DbaDriver dba_postgres_driver = {
  .complete = dba_postgres_complete,
  .open = postgres_open,
  .close = postgres_close,
  .get_native = postgres_get_native,
  .is_encrypted = postgres_is_encrypted,
  .is_usable = postgres_is_usable,
  .is_in_transaction = postgres_is_in_transaction,
  .begin = postgres_begin,
  .commit = postgres_commit,
  .rollback = postgres_rollback,
  .execute = postgres_execute,
  .next = postgres_next,
  .finish = postgres_finish,
  .load_ddl = dba_catalog_load_ddl,
};
