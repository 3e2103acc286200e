#include "engines/sqlite/dba-sqlite.h"

#include "base/dba-error.h"
#include "db/dba-catalog-loader.h"
#include "db/dba-catalog-private.h"
#include "db/dba-sheet.h"
#include "engines/sqlite/dba-sqlite-memory.h"
#include "engines/sqlite/dba-sqlite-sheet.h"
#include "sql/dba-lexer.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sqlite3.h>

#define STEPS_BETWEEN_CHECKS 2000
#define LOCK_WAIT_MS 5000
#define LOCK_RETRY_MS 10

typedef struct
{
  char digits[DBA_SQLITE_NUMBER_SIZE];
  DbaKind text_kind; /* what text means in this column */
} Slot;

typedef struct
{
  sqlite3 *db;
  DbaWatch *watch;
  gboolean read_only;
  gboolean is_spent;     /* not to be lent again after this transaction */
  DbaSqliteSheet *sheet; /* what it reads in place of a CSV file; or NULL */

  sqlite3_stmt *statement;
  gboolean counts_changes;
  int first_step; /* the result of the step that execute() took, until next() gives it */
  Slot *slots;
  gulong cancelled_handler;
} Sqlite;

static int
progress_cb (gpointer data)
{
  Sqlite *self = data;

  return dba_watch_is_due (self->watch);
}

static int
busy_cb (gpointer data, int n_tries)
{
  if (progress_cb (data) || n_tries >= LOCK_WAIT_MS / LOCK_RETRY_MS)
    return FALSE;

  g_usleep (LOCK_RETRY_MS * G_TIME_SPAN_MILLISECOND);
  return TRUE;
}

/* Some single steps, such as counting a table, never reach the progress handler. */
static void
cancelled_cb (GCancellable *cancellable, sqlite3 *db)
{
  sqlite3_interrupt (db);
}

static void
set_busy_hint (GError **error)
{
  dba_error_set_hint (error, _ ("Another program, or a query that is still running, is using the "
                                "file. Try again when it has finished."));
}

static gboolean
fail (Sqlite *self, const char *sql, GError **error)
{
  static const char *const names[] = {
    [SQLITE_ERROR] = "SQLITE_ERROR",       [SQLITE_BUSY] = "SQLITE_BUSY",
    [SQLITE_LOCKED] = "SQLITE_LOCKED",     [SQLITE_READONLY] = "SQLITE_READONLY",
    [SQLITE_IOERR] = "SQLITE_IOERR",       [SQLITE_CORRUPT] = "SQLITE_CORRUPT",
    [SQLITE_FULL] = "SQLITE_FULL",         [SQLITE_CANTOPEN] = "SQLITE_CANTOPEN",
    [SQLITE_TOOBIG] = "SQLITE_TOOBIG",     [SQLITE_CONSTRAINT] = "SQLITE_CONSTRAINT",
    [SQLITE_MISMATCH] = "SQLITE_MISMATCH", [SQLITE_AUTH] = "SQLITE_AUTH",
  };
  gsize code = sqlite3_errcode (self->db);
  int offset = sql != NULL ? sqlite3_error_offset (self->db) : -1;
  gboolean has_position = offset >= 0 && (gsize) offset <= strlen (sql);

  dba_watch_is_due (self->watch);
  dba_driver_fail (error, DBA_ERROR_QUERY, sqlite3_errmsg (self->db),
                   code < G_N_ELEMENTS (names) ? names[code] : NULL,
                   has_position ? g_utf8_strlen (sql, offset) + 1 : 0);
  if (code == SQLITE_BUSY)
    set_busy_hint (error);
  else if (code == SQLITE_READONLY && self->sheet != NULL)
    dba_error_set_hint (error, _ ("A data file is read-only. Import it into a database to change "
                                  "its rows."));

  return FALSE;
}

static gboolean
run_own (Sqlite *self, const char *sql, GError **error)
{
  return sqlite3_exec (self->db, sql, NULL, NULL, NULL) == SQLITE_OK || fail (self, NULL, error);
}

static void
sqlite_close (gpointer handle)
{
  Sqlite *self = handle;

  sqlite3_close_v2 (self->db);
  g_clear_pointer (&self->sheet, dba_sqlite_sheet_unref);
  g_free (self);
}

/* Opens the file and reads its schema, for until then SQLite has not looked at it. */
static int
try_open (Sqlite *self, const char *path, const char *options)
{
  g_autofree char *escaped = g_uri_escape_string (path, "/", FALSE);
  g_autofree char *uri = g_strconcat ("file:", escaped, options, NULL);
  int flags = self->read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  int status = 0;

  sqlite3_close (self->db);
  status = sqlite3_open_v2 (uri, &self->db, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
  if (status != SQLITE_OK)
    return status;

  sqlite3_busy_handler (self->db, busy_cb, self);
  sqlite3_progress_handler (self->db, STEPS_BETWEEN_CHECKS, progress_cb, self);
  sqlite3_db_config (self->db, SQLITE_DBCONFIG_DEFENSIVE, TRUE, NULL);
  if (self->read_only)
    sqlite3_limit (self->db, SQLITE_LIMIT_ATTACHED, 0);

  return sqlite3_exec (self->db,
                       self->read_only
                           ? "PRAGMA query_only = ON; SELECT 1 FROM sqlite_schema WHERE 0"
                           : "PRAGMA foreign_keys = ON; SELECT 1 FROM sqlite_schema WHERE 0",
                       NULL, NULL, NULL);
}

/* A write that a crash or a full disk cut short leaves its journal. Nobody can read the file until
 * a connection that may write has looked at it, which puts it back as it was last committed. */
static int
recover (Sqlite *self, const char *path)
{
  Sqlite writer = { .watch = self->watch };

  try_open (&writer, path, "");
  sqlite3_close (writer.db);

  return try_open (self, path, "");
}

static gboolean
open_file (Sqlite *self, const char *path, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);
  g_autofree char *log = g_strconcat (path, "-wal", NULL);
  int status = 0;

  if (!dba_driver_check_file (path, error))
    return FALSE;

  status = try_open (self, path, "");
  if (sqlite3_extended_errcode (self->db) == SQLITE_READONLY_ROLLBACK)
    status = recover (self, path);

  /* Even a reader of a WAL database creates files beside it, which a read-only folder forbids.
   * With no log there is no writer, so it can be read without locks for one transaction. */
  if (self->read_only && !g_file_test (log, G_FILE_TEST_EXISTS)
      && (status == SQLITE_CANTOPEN
          || sqlite3_extended_errcode (self->db) == SQLITE_READONLY_DIRECTORY))
    {
      status = try_open (self, path, "?immutable=1");
      self->is_spent = TRUE;
    }

  if (status == SQLITE_NOTADB)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT, _ ("“%s” is not a SQLite database."),
                   shown);
      dba_error_set_hint (error, _ ("It may be another kind of file, such as a SQL script, or it "
                                    "may be compressed or encrypted."));
    }
  else if (status != SQLITE_OK)
    {
      g_autofree char *message =
          g_strdup_printf (_ ("Cannot open “%s”: %s"), shown, sqlite3_errmsg (self->db));

      dba_driver_fail (error, DBA_ERROR_CONNECT, message, NULL, 0);
      if (status == SQLITE_CORRUPT)
        dba_error_set_hint (error, _ ("The file is damaged or was copied only in part. Use a "
                                      "backup, or try “.recover” in the sqlite3 program."));
      else if (status == SQLITE_BUSY)
        set_busy_hint (error);
    }

  return status == SQLITE_OK;
}

static gboolean
open_memory (Sqlite *self, const char *path, GError **error)
{
  if (try_open (self, path, "?vfs=memdb") != SQLITE_OK)
    return fail (self, NULL, error);

  dba_sqlite_add_exact_sum (self->db);
  return TRUE;
}

static gboolean
open_sheet (Sqlite *self, const DbaAddress *address, GError **error)
{
  g_autoptr (GCancellable) cancellable = NULL;

  if (!dba_driver_check_file (address->database, error))
    return FALSE;

  /* Reading a large file takes as long as it takes, but can be cancelled. */
  g_set_object (&cancellable, self->watch->cancellable);
  dba_watch_start (self->watch, cancellable, G_MAXUINT);
  self->read_only = TRUE;
  self->sheet = dba_sqlite_sheet_get (address, cancellable, error);

  return self->sheet != NULL && open_memory (self, dba_sqlite_sheet_get_path (self->sheet), error);
}

static gboolean
open_address (Sqlite *self, const DbaAddress *address, GError **error)
{
  const char *path = address->database ?: "";

  if (g_str_equal (path, ":memory:"))
    return try_open (self, path, "") == SQLITE_OK || fail (self, NULL, error);
  if (address->database != NULL && dba_sheet_is_path (path))
    return open_sheet (self, address, error);

  return (dba_sqlite_is_memory (address) ? open_memory : open_file) (self, path, error);
}

static gpointer
sqlite_open (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  Sqlite *self = g_new0 (Sqlite, 1);

  self->watch = watch;
  self->read_only = target->mode == DBA_SESSION_READ;

  if (open_address (self, target->address, error))
    return self;

  sqlite_close (self);
  return NULL;
}

static gpointer
sqlite_get_native (gpointer handle)
{
  return ((Sqlite *) handle)->db;
}

static gboolean
sqlite_is_usable (gpointer handle)
{
  Sqlite *self = handle;
  int has_moved = FALSE;

  sqlite3_file_control (self->db, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);

  return !has_moved && (self->sheet == NULL || !dba_sqlite_sheet_is_stale (self->sheet));
}

static gboolean
sqlite_is_in_transaction (gpointer handle)
{
  return !sqlite3_get_autocommit (((Sqlite *) handle)->db);
}

static gboolean
sqlite_begin (gpointer handle, GError **error)
{
  Sqlite *self = handle;

  /* Reading the schema notices a change to it, which merely preparing a statement would not. */
  return run_own (
      self, self->read_only ? "BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1" : "BEGIN IMMEDIATE",
      error);
}

static gboolean
sqlite_commit (gpointer handle, GError **error)
{
  return run_own (handle, "COMMIT", error);
}

static gboolean
sqlite_rollback (gpointer handle, GError **error)
{
  Sqlite *self = handle;

  sqlite3_set_authorizer (self->db, NULL, NULL);

  return (!sqlite_is_in_transaction (self) || run_own (self, "ROLLBACK", error)) && !self->is_spent;
}

/* A PRAGMA can change the connection as soon as it is prepared, and no rollback undoes that. */
static void
classify (Sqlite *self, const char *sql)
{
  const char *const writes[] = { "INSERT", "UPDATE", "DELETE", "REPLACE", "WITH" };
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, &dba_dialect_sqlite, sql, -1);
  self->counts_changes = FALSE;
  while (dba_lexer_next (&lexer, &token))
    {
      if (token.kind != DBA_TOKEN_WORD || dba_token_is (&token, "EXPLAIN")
          || dba_token_is (&token, "QUERY") || dba_token_is (&token, "PLAN"))
        continue;

      self->is_spent |= dba_token_is (&token, "PRAGMA");
      for (gsize i = 0; i < G_N_ELEMENTS (writes); i++)
        self->counts_changes |= dba_token_is (&token, writes[i]);
      break;
    }
}

static gboolean
is_blank (const char *sql)
{
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, &dba_dialect_sqlite, sql, -1);
  while (dba_lexer_next (&lexer, &token))
    if (token.kind != DBA_TOKEN_SPACE && token.kind != DBA_TOKEN_COMMENT
        && !dba_token_is (&token, ";"))
      return FALSE;

  return TRUE;
}

static int
bind_number (sqlite3_stmt *statement, int index, const char *text)
{
  gint64 integer = 0;
  char *end = NULL;
  double real = g_ascii_strtod (text, &end);

  if (g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
    return sqlite3_bind_int64 (statement, index, integer);
  if (end != text && *end == '\0')
    return sqlite3_bind_double (statement, index, real);

  return sqlite3_bind_text (statement, index, text, -1, SQLITE_TRANSIENT);
}

static int
bind (sqlite3_stmt *statement, int index, const DbaCell *cell)
{
  g_autofree char *text = NULL;

  switch (cell->kind)
    {
    case DBA_KIND_NULL:
      return sqlite3_bind_null (statement, index);
    case DBA_KIND_BINARY:
      return sqlite3_bind_blob64 (statement, index, cell->text, cell->length, SQLITE_TRANSIENT);
    case DBA_KIND_BOOLEAN:
      return sqlite3_bind_int (statement, index, cell->length > 0 && strchr ("1tT", *cell->text));
    case DBA_KIND_NUMBER:
      text = g_strndup (cell->text, cell->length);
      return bind_number (statement, index, text);
    default:
      return sqlite3_bind_text64 (statement, index, cell->text, cell->length, SQLITE_TRANSIENT,
                                  SQLITE_UTF8);
    }
}

static gboolean
prepare (Sqlite *self, const DbaRun *run, GError **error)
{
  const char *tail = NULL;
  guint n_wanted = 0;

  classify (self, run->sql);
  if (sqlite3_prepare_v2 (self->db, run->sql, -1, &self->statement, &tail) != SQLITE_OK)
    return fail (self, run->sql, error);
  if (!is_blank (tail))
    return dba_driver_fail (error, DBA_ERROR_QUERY, _ ("Only one statement can run at a time."),
                            NULL, g_utf8_strlen (run->sql, tail - run->sql) + 1);

  n_wanted = sqlite3_bind_parameter_count (self->statement);
  if (n_wanted != run->n_parameters)
    return dba_driver_fail_parameters (error, n_wanted, run->n_parameters);

  for (guint i = 0; i < run->n_parameters; i++)
    if (bind (self->statement, i + 1, &run->parameters[i]) != SQLITE_OK)
      return fail (self, NULL, error);

  return TRUE;
}

/* A value's own type decides its kind; the column's only says what its text means. */
static void
read_cell (Sqlite *self, int column, DbaCell *cell)
{
  sqlite3_value *value = sqlite3_column_value (self->statement, column);
  Slot *slot = &self->slots[column];

  switch (sqlite3_value_type (value))
    {
    case SQLITE_INTEGER:
      *cell = (DbaCell){ slot->digits, 0, DBA_KIND_NUMBER };
      cell->length = dba_sqlite_format_integer (slot->digits, sqlite3_value_int64 (value));
      break;
    case SQLITE_FLOAT:
      *cell = (DbaCell){ slot->digits, 0, DBA_KIND_NUMBER };
      cell->length = dba_sqlite_format_real (slot->digits, sqlite3_value_double (value));
      break;
    case SQLITE_TEXT:
      *cell = (DbaCell){ (const char *) sqlite3_value_text (value) ?: "", 0, slot->text_kind };
      cell->length = sqlite3_value_bytes (value);
      break;
    case SQLITE_BLOB:
      *cell = (DbaCell){ sqlite3_value_blob (value) ?: "", 0, DBA_KIND_BINARY };
      cell->length = sqlite3_value_bytes (value);
      break;
    default:
      *cell = (DbaCell){ 0 };
    }
}

static void
describe (Sqlite *self, DbaRun *run)
{
  sqlite3_stmt *statement = self->statement;

  dba_run_set_n_columns (run, sqlite3_column_count (statement));
  self->slots = g_new0 (Slot, run->n_columns);

  for (guint i = 0; i < run->n_columns; i++)
    {
      const char *type = sqlite3_column_decltype (statement, i) ?: "";
      DbaKind kind = dba_kind_for_type (type);

      self->slots[i].text_kind =
          kind == DBA_KIND_TIME || kind == DBA_KIND_JSON ? kind : DBA_KIND_TEXT;
      if (self->first_step == SQLITE_ROW)
        read_cell (self, i, &run->row[i]);

      run->columns[i] = (DbaColumn){
        .name = dba_run_keep (run, sqlite3_column_name (statement, i) ?: ""),
        .type = dba_run_keep (run, type),
        .kind = run->row[i].kind ?: kind,
        .source_schema = dba_run_keep (run, sqlite3_column_database_name (statement, i)),
        .source_table = dba_run_keep (run, sqlite3_column_table_name (statement, i)),
        .source_column = dba_run_keep (run, sqlite3_column_origin_name (statement, i)),
      };
    }
}

static int
step (Sqlite *self, DbaRun *run, GError **error)
{
  int status = self->statement != NULL ? sqlite3_step (self->statement) : SQLITE_DONE;

  if (status == SQLITE_DONE && self->counts_changes && !sqlite3_stmt_readonly (self->statement)
      && !sqlite3_stmt_isexplain (self->statement))
    run->n_affected = sqlite3_changes64 (self->db);
  if (status != SQLITE_ROW && status != SQLITE_DONE)
    fail (self, NULL, error);

  return status;
}

static gboolean
sqlite_execute (gpointer handle, DbaRun *run, GError **error)
{
  Sqlite *self = handle;

  if (self->watch->cancellable != NULL)
    self->cancelled_handler =
        g_cancellable_connect (self->watch->cancellable, G_CALLBACK (cancelled_cb), self->db, NULL);
  if (!prepare (self, run, error))
    return FALSE;

  self->first_step = step (self, run, error);
  if (self->first_step != SQLITE_ROW && self->first_step != SQLITE_DONE)
    return FALSE;

  describe (self, run);
  return TRUE;
}

static gboolean
sqlite_next (gpointer handle, DbaRun *run, GError **error)
{
  Sqlite *self = handle;
  int status = self->first_step ?: step (self, run, error);

  self->first_step = 0;
  if (status != SQLITE_ROW)
    return FALSE;

  for (guint i = 0; i < run->n_columns; i++)
    read_cell (self, i, &run->row[i]);

  return TRUE;
}

static void
sqlite_finish (gpointer handle)
{
  Sqlite *self = handle;

  g_cancellable_disconnect (self->watch->cancellable, self->cancelled_handler);
  self->cancelled_handler = 0;
  sqlite3_finalize (g_steal_pointer (&self->statement));
  g_clear_pointer (&self->slots, g_free);
}

const DbaDriver dba_sqlite_driver = {
  .open = sqlite_open,
  .close = sqlite_close,
  .get_native = sqlite_get_native,
  .is_usable = sqlite_is_usable,
  .is_in_transaction = sqlite_is_in_transaction,
  .begin = sqlite_begin,
  .commit = sqlite_commit,
  .rollback = sqlite_rollback,
  .execute = sqlite_execute,
  .next = sqlite_next,
  .finish = sqlite_finish,
  .complete_catalog = dba_sqlite_complete_catalog,
  .load_ddl = dba_catalog_load_ddl,
};
