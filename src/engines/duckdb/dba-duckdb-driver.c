#include "engines/duckdb/dba-duckdb.h"

#include "base/dba-error.h"
#include "db/dba-catalog-loader.h"
#include "engines/duckdb/dba-duckdb-column.h"
#include "engines/duckdb/dba-duckdb-errors.h"
#include "engines/duckdb/dba-duckdb-scalars.h"
#include "sql/dba-tokens.h"

#include <glib/gi18n.h>

typedef struct
{
  DbaDuckdbFile *file;
  DbaDuckdbAlarm *alarm;
  DbaWatch *watch;
  DbaSessionMode mode;

  /* Only the person's own session keeps it between transactions, so others leave nothing behind. */
  DuckConnection *connection;
  gboolean is_in_transaction;

  DuckPrepared *prepared;
  DuckResult result;
  GPtrArray *columns;
  DuckChunk *chunk;
  guint64 n_in_chunk;
  guint64 next_in_chunk;
  gboolean is_streaming;
} Duckdb;

static void
duckdb_close (gpointer handle)
{
  Duckdb *self = handle;

  dba_duckdb_alarm_free (self->alarm);
  dba_duckdb_file_disconnect (self->file, &self->connection);
  dba_duckdb_file_unref (self->file);
  g_ptr_array_unref (self->columns);
  g_free (self);
}

static gboolean
ensure_connected (Duckdb *self, GError **error)
{
  if (self->connection == NULL)
    self->connection = dba_duckdb_file_connect (self->file, self->mode != DBA_SESSION_READ,
                                                self->watch, self->alarm, error);

  return self->connection != NULL;
}

static gpointer
duckdb_open (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  Duckdb *self = NULL;

  if (!dba_duckdb_load (error))
    return NULL;

  self = g_new0 (Duckdb, 1);
  self->file = dba_duckdb_file_get (target->address);
  self->alarm = dba_duckdb_alarm_new (watch, (GDestroyNotify) dba_duckdb_file_rest, self->file);
  self->watch = watch;
  self->mode = target->mode;
  self->columns = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_duckdb_column_free);
  if (!ensure_connected (self, error))
    g_clear_pointer (&self, duckdb_close);

  return self;
}

DbaDuckdbFile *
dba_duckdb_get_file (DbaSession *session)
{
  return ((Duckdb *) dba_session_get_native (session))->file;
}

static gboolean
duckdb_is_in_transaction (gpointer handle)
{
  return ((Duckdb *) handle)->is_in_transaction;
}

static gboolean
only_reads (Duckdb *self)
{
  return self->mode == DBA_SESSION_READ || dba_duckdb_file_is_data (self->file);
}

static gboolean
duckdb_begin (gpointer handle, GError **error)
{
  Duckdb *self = handle;

  self->is_in_transaction = ensure_connected (self, error)
                            && dba_duckdb_run (self->connection, error, "BEGIN TRANSACTION %s",
                                               only_reads (self) ? "READ ONLY" : "");
  return self->is_in_transaction;
}

static gboolean
duckdb_commit (gpointer handle, GError **error)
{
  Duckdb *self = handle;

  self->is_in_transaction = FALSE;
  return dba_duckdb_run (self->connection, error, "COMMIT");
}

static gboolean
duckdb_rollback (gpointer handle, GError **error)
{
  Duckdb *self = handle;

  self->is_in_transaction = FALSE;
  dba_duckdb_file_disconnect (self->file, &self->connection);
  dba_duckdb_alarm_set (self->alarm, NULL);
  return TRUE;
}

static gboolean
is_write (DuckVerb verb)
{
  return verb == DUCK_INSERT || verb == DUCK_UPDATE || verb == DUCK_DELETE;
}

/* EXPLAIN ANALYZE runs what follows it, whatever that is. */
static gboolean
explains_harmlessly (Duckdb *self, const DbaTokens *tokens)
{
  gboolean has_options =
      dba_tokens_are (tokens, 1, "(") && !dba_tokens_are (tokens, 2, "SELECT FROM WITH VALUES (");
  guint at = has_options ? dba_tokens_skip (tokens, 1) : 1;
  DuckPrepared *prepared = NULL;
  gboolean reads = FALSE;

  while (dba_tokens_are (tokens, at, "ANALYZE ANALYSE VERBOSE"))
    at++;
  if (at == 1)
    return TRUE;

  reads =
      at < tokens->length
      && dba_duckdb.prepare (self->connection, dba_tokens_get (tokens, at)->start, &prepared) == 0
      && dba_duckdb.prepared_statement_type (prepared) == DUCK_SELECT;
  dba_duckdb.destroy_prepare (&prepared);
  return reads;
}

/* DuckDB's read-only mode lets COPY overwrite any file that may be read, so the kind of statement
 * is checked as well. A PIVOT first creates a temporary type for each list of its values. */
static gboolean
is_read (Duckdb *self, const DbaTokens *tokens, gboolean is_last)
{
  DuckVerb verb = dba_duckdb.prepared_statement_type (self->prepared);

  if (!is_last)
    return verb == DUCK_CREATE;

  return verb == DUCK_SELECT || (verb == DUCK_EXPLAIN && explains_harmlessly (self, tokens));
}

static gboolean
refuse_write (Duckdb *self, GError **error)
{
  return dba_driver_fail (error, DBA_ERROR_QUERY,
                          dba_duckdb_file_is_data (self->file)
                              ? _ ("A data file is read-only. Import it into a database to change "
                                   "its rows.")
                              : _ ("This statement cannot run in a read-only session."),
                          DBA_DUCKDB_READ_ONLY, 0);
}

/* The index of the token that begins a second statement; or the length. */
static guint
find_second_statement (const DbaTokens *tokens)
{
  guint at = 0;

  while (dba_tokens_are (tokens, at, ";"))
    at++;
  at = dba_tokens_find (tokens, at, tokens->length, ";");
  while (dba_tokens_are (tokens, at, ";"))
    at++;

  return MIN (at, tokens->length);
}

gboolean
dba_duckdb_agrees (DbaSession *session, const char *sql, gboolean writes, GCancellable *cancellable)
{
  Duckdb *self = dba_session_get_native (session);
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (&dba_dialect_duckdb, sql);
  DuckScript *script = NULL;
  gboolean agrees = TRUE;
  guint64 n_parts = 0;

  dba_watch_start (self->watch, cancellable, DBA_DEFAULT_TIMEOUT_MS);
  dba_duckdb_alarm_set (self->alarm, self->connection);
  n_parts = dba_duckdb.extract_statements (self->connection, sql, &script);
  for (guint64 i = 0; agrees && i < n_parts; i++)
    {
      if (dba_duckdb.prepare_extracted_statement (self->connection, script, i, &self->prepared)
          == 0)
        agrees =
            writes ? n_parts == 1 && is_write (dba_duckdb.prepared_statement_type (self->prepared))
                   : is_read (self, tokens, i + 1 == n_parts);
      dba_duckdb.destroy_prepare (&self->prepared);
    }

  dba_duckdb.destroy_extracted (&script);
  dba_duckdb_alarm_set (self->alarm, NULL);
  dba_watch_clear (self->watch);
  return agrees;
}

static int
bind_number (DuckPrepared *prepared, guint index, const DbaCell *cell)
{
  g_autofree char *text = dba_cell_dup_text (cell);
  char *end = NULL;
  double real = g_ascii_strtod (text, &end);
  DuckDecimal decimal;
  gint64 integer = 0;

  if (g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
    return dba_duckdb.bind_int64 (prepared, index, integer);
  if (dba_duckdb_parse_decimal (text, &decimal))
    return dba_duckdb.bind_decimal (prepared, index, decimal);
  if (strpbrk (text, "eE") != NULL && end != text && *end == '\0')
    return dba_duckdb.bind_double (prepared, index, real);

  return dba_duckdb.bind_varchar_length (prepared, index, cell->text, cell->length);
}

static int
bind_cell (DuckPrepared *prepared, guint index, const DbaCell *cell)
{
  gboolean truth = FALSE;

  if (cell->kind == DBA_KIND_NULL)
    return dba_duckdb.bind_null (prepared, index);
  if (cell->kind == DBA_KIND_BINARY)
    return dba_duckdb.bind_blob (prepared, index, cell->text, cell->length);
  if (cell->kind == DBA_KIND_NUMBER)
    return bind_number (prepared, index, cell);
  if (cell->kind == DBA_KIND_BOOLEAN && dba_cell_to_boolean (cell, &truth))
    return dba_duckdb.bind_boolean (prepared, index, truth);

  return dba_duckdb.bind_varchar_length (prepared, index, cell->text, cell->length);
}

static gboolean
bind_all (Duckdb *self, const DbaRun *run, GError **error)
{
  guint n_wanted = dba_duckdb.nparams (self->prepared);

  if (n_wanted != run->n_parameters)
    return dba_driver_fail_parameters (error, n_wanted, run->n_parameters);

  for (guint i = 0; i < n_wanted; i++)
    if (bind_cell (self->prepared, i + 1, &run->parameters[i]) != 0)
      return dba_driver_fail (error, DBA_ERROR_QUERY, _ ("DuckDB takes only text in valid UTF-8."),
                              NULL, 0);

  return TRUE;
}

static void
clear_statement (Duckdb *self)
{
  dba_duckdb.destroy_data_chunk (&self->chunk);
  dba_duckdb.destroy_result (&self->result);
  dba_duckdb.destroy_prepare (&self->prepared);
  g_ptr_array_set_size (self->columns, 0);
  self->n_in_chunk = self->next_in_chunk = 0;
}

/* Runs the prepared statement. There is no asking whether a transaction is open. */
static gboolean
start (Duckdb *self, const DbaTokens *tokens, GError **error)
{
  gboolean started = dba_duckdb.execute_prepared_streaming (self->prepared, &self->result) == 0;

  if (dba_duckdb.prepared_statement_type (self->prepared) == DUCK_TRANSACTION)
    self->is_in_transaction = dba_tokens_are (tokens, 0, "BEGIN START");

  return started || dba_duckdb_fail (error, dba_duckdb.result_error (&self->result), tokens->sql);
}

/* DuckDB makes several parts of some statements. The last gives the rows. */
static gboolean
run_parts (Duckdb *self, DbaRun *run, const DbaTokens *tokens, GError **error)
{
  DuckScript *script = NULL;
  guint64 n_parts = dba_duckdb.extract_statements (self->connection, run->sql, &script);
  const char *complaint = dba_duckdb.extract_statements_error (script);
  gboolean ok = complaint == NULL || dba_duckdb_fail (error, complaint, run->sql);

  for (guint64 i = 0; ok && i < n_parts; i++)
    {
      clear_statement (self);
      if (dba_duckdb.prepare_extracted_statement (self->connection, script, i, &self->prepared)
          != 0)
        ok = dba_duckdb_fail (error, dba_duckdb.prepare_error (self->prepared), run->sql);
      else if (only_reads (self) && !is_read (self, tokens, i + 1 == n_parts))
        ok = refuse_write (self, error);
      else
        ok = (i + 1 < n_parts || bind_all (self, run, error)) && start (self, tokens, error);
    }

  dba_duckdb.destroy_extracted (&script);
  return ok;
}

static gboolean
describe (Duckdb *self, DbaRun *run, GError **error)
{
  DuckOutcome outcome = dba_duckdb.result_return_type (self->result);

  if (outcome == DUCK_GIVES_COUNT)
    run->n_affected = dba_duckdb.rows_changed (&self->result);
  if (outcome != DUCK_GIVES_ROWS)
    return TRUE;

  /* With RETURNING, the rows are counted as they are read. */
  if (is_write (dba_duckdb.prepared_statement_type (self->prepared)))
    run->n_affected = 0;

  self->is_streaming = TRUE;
  dba_run_set_n_columns (run, dba_duckdb.column_count (&self->result));
  for (guint i = 0; i < run->n_columns; i++)
    {
      const char *name = dba_run_keep (run, dba_duckdb.column_name (&self->result, i));
      DbaDuckdbColumn *column =
          dba_duckdb_column_new (dba_duckdb.column_logical_type (&self->result, i));

      if (column == NULL)
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY,
                       _ ("The type of “%s” cannot be read. Cast it to VARCHAR."), name);
          return FALSE;
        }

      g_ptr_array_add (self->columns, column);
      run->columns[i] =
          (DbaColumn){ name, dba_run_keep (run, dba_duckdb_column_get_type_name (column)),
                       dba_duckdb_column_get_kind (column) };
    }

  return TRUE;
}

static gboolean
duckdb_execute (gpointer handle, DbaRun *run, GError **error)
{
  Duckdb *self = handle;
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (&dba_dialect_duckdb, run->sql);
  guint second = find_second_statement (tokens);
  gboolean ran = FALSE;

  if (second < tokens->length)
    return dba_driver_fail (
        error, DBA_ERROR_QUERY, _ ("Only one statement can run at a time."), NULL,
        g_utf8_strlen (run->sql, dba_tokens_get (tokens, second)->start - run->sql) + 1);

  dba_duckdb_alarm_set (self->alarm, self->connection);
  ran = run_parts (self, run, tokens, error);
  dba_duckdb_alarm_set (self->alarm, NULL);

  return ran && (self->prepared == NULL || describe (self, run, error));
}

static gboolean
fetch_chunk (Duckdb *self, DbaRun *run, GError **error)
{
  dba_duckdb.destroy_data_chunk (&self->chunk);
  dba_duckdb_alarm_set (self->alarm, self->connection);
  self->chunk = dba_duckdb.fetch_chunk (self->result);
  dba_duckdb_alarm_set (self->alarm, NULL);

  if (self->chunk == NULL)
    {
      const char *complaint = dba_duckdb.result_error (&self->result);

      self->is_streaming = FALSE;
      return complaint != NULL && dba_duckdb_fail (error, complaint, NULL);
    }

  self->n_in_chunk = dba_duckdb.data_chunk_get_size (self->chunk);
  self->next_in_chunk = 0;
  for (guint i = 0; i < run->n_columns; i++)
    dba_duckdb_column_load (self->columns->pdata[i],
                            dba_duckdb.data_chunk_get_vector (self->chunk, i));
  if (run->n_affected >= 0)
    run->n_affected += self->n_in_chunk;

  return TRUE;
}

static gboolean
duckdb_next (gpointer handle, DbaRun *run, GError **error)
{
  Duckdb *self = handle;

  while (self->next_in_chunk == self->n_in_chunk)
    if (!self->is_streaming || !fetch_chunk (self, run, error))
      return FALSE;

  for (guint i = 0; i < run->n_columns; i++)
    run->row[i] = dba_duckdb_column_read (self->columns->pdata[i], self->next_in_chunk);
  self->next_in_chunk++;

  return TRUE;
}

static void
duckdb_finish (gpointer handle)
{
  Duckdb *self = handle;

  clear_statement (self);

  /* A statement that was left unread works on until the next one ends it. */
  if (self->is_streaming)
    dba_duckdb_run (self->connection, NULL, "SELECT 1");
  self->is_streaming = FALSE;
}

const DbaDriver dba_duckdb_driver = {
  .open = duckdb_open,
  .close = duckdb_close,
  .is_in_transaction = duckdb_is_in_transaction,
  .begin = duckdb_begin,
  .commit = duckdb_commit,
  .rollback = duckdb_rollback,
  .execute = duckdb_execute,
  .next = duckdb_next,
  .finish = duckdb_finish,
  .load_ddl = dba_catalog_load_ddl,
};
