/* One statement, from sending it to its last result. Functions that end in _job run on the
 * connection's worker. */

#include "engines/odbc/dba-odbc-private.h"

#include "base/dba-error.h"
#include "sql/dba-tokens.h"

#include <glib/gi18n.h>

/* Rows cross between the threads in lots of this size or age. */
#define LOT_BYTES (128 * 1024)
#define LOT_US (20 * G_TIME_SPAN_MILLISECOND)

/* Asked for none in particular, some drivers leave their own tables out. */
#define TABLE_TYPES                                                                                \
  "TABLE,VIEW,SYSTEM TABLE,SYSTEM VIEW,BASE TABLE,MATVIEW,MATERIALIZED VIEW,FOREIGN TABLE,"        \
  "PARTITIONED TABLE,EXTERNAL TABLE,SYNONYM,ALIAS"

#define TEXT(text) (gpointer) ((text) != NULL ? (text)->str : NULL), (text) != NULL ? SQL_NTS : 0
#define NAMES(self) TEXT ((self)->texts[0]), TEXT ((self)->texts[1]), TEXT ((self)->texts[2])

void
dba_odbc_forget_statement (DbaOdbc *self)
{
  dba_odbc_worker_forbid_cancel (self->worker);
  if (self->statement != NULL)
    SQLFreeHandle (SQL_HANDLE_STMT, g_steal_pointer (&self->statement));

  for (gsize i = 0; i < G_N_ELEMENTS (self->texts); i++)
    g_clear_pointer (&self->texts[i], dba_odbc_free_text);
  g_clear_pointer (&self->bindings, g_array_unref);
  g_clear_pointer (&self->outcomes, g_free);
  self->has_more = FALSE;
}

static gboolean
may_go_on (DbaOdbc *self)
{
  if (dba_odbc_worker_allow_cancel (self->worker))
    return TRUE;

  if (self->error == NULL)
    dba_driver_fail (&self->error, DBA_ERROR_QUERY, _ ("The statement was stopped."), "HY008", 0);
  return FALSE;
}

/* Some rows of a batch can fail while the call succeeds. */
static SQLRETURN
send_batch (DbaOdbc *self)
{
  SQLRETURN outcome = DBA_ODBC_CALL (self, SQLPrepare, self->statement, TEXT (self->texts[0]));

  if (SQL_SUCCEEDED (outcome))
    outcome = SQLExecute (self->statement);
  for (guint i = 0; i < self->n_rows; i++)
    if (self->outcomes[i] == SQL_PARAM_ERROR)
      return SQL_ERROR;

  return outcome;
}

static SQLRETURN
send_statement (DbaOdbc *self)
{
  g_autoptr (GString) types = NULL;
  SQLHSTMT statement = self->statement;

  switch (self->purpose)
    {
    case DBA_ODBC_PREPARE:
      return DBA_ODBC_CALL (self, SQLPrepare, statement, TEXT (self->texts[0]));
    case DBA_ODBC_BATCH:
      return send_batch (self);
    case DBA_ODBC_TABLES:
      types = dba_odbc_encode (self->is_wide, TABLE_TYPES, -1);
      return DBA_ODBC_CALL (self, SQLTables, statement, NAMES (self), TEXT (types));
    case DBA_ODBC_COLUMNS:
      types = dba_odbc_encode (self->is_wide, "%", -1);
      return DBA_ODBC_CALL (self, SQLColumns, statement, NAMES (self), TEXT (types));
    case DBA_ODBC_PRIMARY_KEYS:
      return DBA_ODBC_CALL (self, SQLPrimaryKeys, statement, NAMES (self));
    case DBA_ODBC_FOREIGN_KEYS:
      return DBA_ODBC_CALL (self, SQLForeignKeys, statement, NULL, 0, NULL, 0, NULL, 0,
                            NAMES (self));
    case DBA_ODBC_STATISTICS:
      return DBA_ODBC_CALL (self, SQLStatistics, statement, NAMES (self), SQL_INDEX_ALL, SQL_QUICK);
    case DBA_ODBC_PROCEDURES:
      return DBA_ODBC_CALL (self, SQLProcedures, statement, NAMES (self));
    default:
      return DBA_ODBC_CALL (self, SQLExecDirect, statement, TEXT (self->texts[0]));
    }
}

static gboolean
skip_rows (DbaOdbc *self)
{
  SQLRETURN outcome = SQL_SUCCESS;

  while (SQL_SUCCEEDED (outcome))
    {
      if (!may_go_on (self))
        return FALSE;
      outcome = SQLFetch (self->statement);
    }

  return dba_odbc_check_statement (self, outcome);
}

/* Counts of rows may come before a result, and any of them may be an error. A trigger's come before
 * the statement's own. Gives the number of columns: 0 at the end, or after a failure. */
static SQLSMALLINT
find_result (DbaOdbc *self, guint n_skipped)
{
  for (SQLRETURN outcome = SQL_SUCCESS; outcome != SQL_NO_DATA;)
    {
      SQLSMALLINT n_columns = 0;
      SQLLEN count = -1;

      if (!dba_odbc_check_statement (self, SQLNumResultCols (self->statement, &n_columns)))
        return 0;
      if (n_columns > 0 && n_skipped-- == 0)
        return n_columns;

      if (n_columns == 0 && SQL_SUCCEEDED (SQLRowCount (self->statement, &count)) && count >= 0)
        self->n_affected = count;
      if ((n_columns > 0 && !skip_rows (self)) || !may_go_on (self))
        return 0;

      outcome = SQLMoreResults (self->statement);
      if (!dba_odbc_check_statement (self, outcome))
        return 0;
    }

  return 0;
}

static void
execute_job (gpointer data)
{
  DbaOdbc *self = data;
  SQLRETURN outcome = SQLAllocHandle (SQL_HANDLE_STMT, self->connection, &self->statement);
  SQLSMALLINT n_columns = 0;

  g_atomic_int_set (&self->is_fetching, FALSE);
  if (!dba_odbc_check (self, outcome, SQL_HANDLE_DBC, self->connection) || !dba_odbc_bind (self)
      || !may_go_on (self))
    return;

  outcome = send_statement (self);
  if (!dba_odbc_check_statement (self, outcome))
    return;

  /* Most drivers send a prepared statement only once they are asked about it. */
  if (self->purpose == DBA_ODBC_PREPARE)
    {
      dba_odbc_check_statement (self, SQLNumResultCols (self->statement, &n_columns));
      return;
    }

  if (outcome == SQL_NO_DATA)
    self->n_affected = 0;
  n_columns = find_result (self, self->purpose == DBA_ODBC_SKIP_ROWS);
  self->has_more = n_columns > 0 && dba_odbc_read_columns (self, n_columns);
}

/* Only the first result is shown, but the others are part of the work, and can fail. */
static void
read_to_end (DbaOdbc *self)
{
  SQLRETURN outcome = SQL_NO_DATA;
  SQLLEN count = -1;

  if (self->mode != DBA_SESSION_READ)
    self->n_affected = SQL_SUCCEEDED (SQLRowCount (self->statement, &count)) ? count : -1;

  outcome = SQLMoreResults (self->statement);
  if (dba_odbc_check_statement (self, outcome) && outcome != SQL_NO_DATA)
    find_result (self, G_MAXUINT);
  dba_odbc_forget_statement (self);
}

static void
fetch_job (gpointer data)
{
  DbaOdbc *self = data;
  gint64 deadline = g_get_monotonic_time () + LOT_US;

  g_atomic_int_set (&self->is_fetching, TRUE);
  do
    {
      SQLRETURN outcome = may_go_on (self) ? SQLFetch (self->statement) : SQL_ERROR;

      if (outcome == SQL_NO_DATA)
        read_to_end (self);
      else
        self->has_more = dba_odbc_check_statement (self, outcome) && dba_odbc_pack_row (self);
    }
  while (self->has_more && self->rows->len < LOT_BYTES && g_get_monotonic_time () < deadline);
}

/* A driver rewrites what stands in braces, and goes by its own idea of where a comment ends. It
 * could so turn what the guard read as a comment or a string into code. */
static gboolean
check_braces (const DbaDialect *dialect, const char *sql, GError **error)
{
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, dialect, strchr (sql, '{') != NULL ? sql : "", -1);
  while (dba_lexer_next (&lexer, &token))
    if (token.kind == DBA_TOKEN_COMMENT)
      {
        g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED,
                             _ ("An ODBC driver may misread a statement that has both a comment "
                                "and a “{”"));
        dba_error_set_hint (error, _ ("Take the comment out."));
        return FALSE;
      }

  return TRUE;
}

static gboolean
check_parameters (const DbaTokens *tokens, guint n_given, GError **error)
{
  guint n_wanted = 0;

  for (guint i = 0; i < tokens->length; i++)
    n_wanted += *dba_tokens_get (tokens, i)->start == '?';

  return n_wanted == n_given || dba_driver_fail_parameters (error, n_wanted, n_given);
}

/* ODBC cannot be asked whether the person has a transaction open. */
static void
follow_transaction (DbaOdbc *self, const DbaTokens *tokens)
{
  gboolean is_alone = tokens->length == 1;

  if (dba_tokens_are (tokens, 0, "BEGIN START")
      && (is_alone
          || dba_tokens_are (tokens, 1,
                             "TRAN TRANSACTION WORK DEFERRED IMMEDIATE EXCLUSIVE ISOLATION READ")))
    self->is_in_transaction = TRUE;
  else if (dba_tokens_are (tokens, 0, "COMMIT ROLLBACK END")
           && dba_tokens_find (tokens, 1, tokens->length, "TO") == tokens->length)
    self->is_in_transaction = FALSE;
}

static gboolean
take_sql (DbaOdbc *self, const DbaRun *run, const DbaTokens *tokens, GError **error)
{
  const DbaToken *last = dba_tokens_get (tokens, tokens->length - 1);
  gboolean is_block =
      dba_tokens_are (tokens, 0, "BEGIN DECLARE")
      || (dba_tokens_are (tokens, 0, "CREATE")
          && (dba_token_is (last, "END") || dba_tokens_are (tokens, tokens->length - 2, "END")));
  gboolean trims = self->source->needs_bare_end && tokens->length > 0 && !is_block;

  if (self->mode != DBA_SESSION_OWN && !check_braces (tokens->dialect, run->sql, error))
    return FALSE;

  self->texts[0] =
      dba_odbc_encode (self->is_wide, run->sql, trims ? last->start + last->length - run->sql : -1);
  if (self->bindings != NULL)
    return TRUE;
  if (!check_parameters (tokens, run->n_parameters, error))
    return FALSE;

  self->n_rows = 1;
  self->bindings = dba_odbc_new_bindings (self, run->parameters, run->n_parameters, 1, NULL, error);
  return self->bindings != NULL;
}

static void
take_names (DbaOdbc *self, const DbaRun *run)
{
  for (guint i = 0; i < run->n_parameters && i < G_N_ELEMENTS (self->texts); i++)
    if (run->parameters[i].kind != DBA_KIND_NULL)
      self->texts[i] =
          dba_odbc_encode (self->is_wide, run->parameters[i].text, run->parameters[i].length);
}

static gboolean
interrupt_cb (gpointer data)
{
  dba_odbc_worker_interrupt (data);
  return TRUE;
}

gboolean
dba_odbc_execute (gpointer handle, DbaRun *run, GError **error)
{
  DbaOdbc *self = handle;
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (self->dialect, run->sql);

  if (self->is_broken)
    return dba_driver_fail_disconnected (error, "");

  self->purpose = self->next_purpose;
  self->bindings = g_steal_pointer (&self->next_bindings);
  self->n_rows = self->next_n_rows;
  self->n_affected = -1;
  g_array_set_size (self->columns, 0);
  if (self->purpose >= DBA_ODBC_TABLES)
    take_names (self, run);
  else if (!take_sql (self, run, tokens, error))
    return FALSE;

  self->watch->interrupt = interrupt_cb;
  self->watch->interrupt_data = self->worker;
  if (!dba_odbc_run (self, execute_job, error))
    return FALSE;

  follow_transaction (self, tokens);
  run->n_affected = self->n_affected;
  if (self->columns->len > 0)
    dba_run_set_n_columns (run, self->columns->len);
  for (guint i = 0; i < self->columns->len; i++)
    {
      const DbaOdbcColumn *column = &g_array_index (self->columns, DbaOdbcColumn, i);

      run->columns[i] = (DbaColumn){ dba_run_keep (run, column->name),
                                     dba_run_keep (run, column->type), column->kind };
    }

  return TRUE;
}

static void
idle_job (gpointer data)
{
}

gboolean
dba_odbc_next (gpointer handle, DbaRun *run, GError **error)
{
  DbaOdbc *self = handle;

  if (self->is_broken)
    return dba_driver_fail_disconnected (error, "");

  if (self->read_to == self->rows->len)
    {
      g_string_truncate (self->rows, 0);
      self->read_to = 0;
      if ((self->has_more || self->error != NULL)
          && !dba_odbc_run (self, self->has_more ? fetch_job : idle_job, error))
        return FALSE;
      run->n_affected = self->n_affected;
    }

  if (self->read_to == self->rows->len)
    return FALSE;

  dba_odbc_unpack_row (self, run);
  return TRUE;
}

/* Freeing a statement has the driver cancel, or close, what is unread. */
static void
finish_job (gpointer data)
{
  dba_odbc_forget_statement (data);
}

void
dba_odbc_finish (gpointer handle)
{
  DbaOdbc *self = handle;

  if (self->is_broken)
    return;

  g_string_truncate (self->rows, 0);
  self->read_to = 0;
  if (self->statement != NULL || self->error != NULL)
    dba_odbc_run (self, finish_job, NULL);
  else
    dba_odbc_forget_statement (self);
}
