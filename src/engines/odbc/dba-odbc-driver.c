/* A connection and its transactions. Functions that end in _job run on its worker. */

#include "engines/odbc/dba-odbc-private.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

#define AS_POINTER(number) GSIZE_TO_POINTER (number)

static gboolean
check (DbaOdbc *self, SQLRETURN outcome)
{
  return dba_odbc_check (self, outcome, SQL_HANDLE_DBC, self->connection);
}

gboolean
dba_odbc_run (DbaOdbc *self, DbaOdbcJob job, GError **error)
{
  if (self->is_broken || !dba_odbc_worker_run (self->worker, self->watch, job))
    {
      self->is_broken = TRUE;
      return dba_driver_fail_disconnected (error, "");
    }

  /* Rows that came before a failure are given first. */
  if (self->error == NULL || self->read_to < self->rows->len)
    return TRUE;

  self->is_broken = g_error_matches (self->error, DBA_ERROR, DBA_ERROR_DISCONNECTED);
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

/* On another connection than the worker's own, a failure is nobody's to report. */
static gboolean
run_plain (DbaOdbc *self, SQLHDBC connection, const char *sql, char **first_cell)
{
  SQLHSTMT statement = NULL;
  SQLRETURN outcome = SQL_ERROR;
  char cell[64] = "";
  SQLLEN length = 0;

  if (sql == NULL)
    return TRUE;

  if (SQL_SUCCEEDED (SQLAllocHandle (SQL_HANDLE_STMT, connection, &statement)))
    outcome = SQLExecDirect (statement, (SQLCHAR *) sql, SQL_NTS);
  if (first_cell != NULL && SQL_SUCCEEDED (outcome) && SQL_SUCCEEDED (SQLFetch (statement))
      && SQL_SUCCEEDED (SQLGetData (statement, 1, SQL_C_CHAR, cell, sizeof cell, &length)))
    *first_cell = g_strdup (cell);
  while (SQL_SUCCEEDED (outcome))
    outcome = SQLMoreResults (statement);

  if (connection == self->connection)
    dba_odbc_check (self, outcome, SQL_HANDLE_STMT, statement);
  SQLFreeHandle (SQL_HANDLE_STMT, statement);

  return outcome == SQL_NO_DATA;
}

static SQLRETURN
log_in (DbaOdbc *self, SQLHDBC *connection)
{
  SQLAllocHandle (SQL_HANDLE_DBC, self->environment, connection);
  SQLSetConnectAttr (*connection, SQL_ATTR_LOGIN_TIMEOUT, AS_POINTER (self->login_seconds), 0);

  return SQLDriverConnectW (*connection, NULL, (gpointer) self->keywords->str, SQL_NTS, NULL, 0,
                            NULL, SQL_DRIVER_NOPROMPT);
}

static void
log_out (SQLHDBC connection)
{
  SQLDisconnect (connection);
  SQLFreeHandle (SQL_HANDLE_DBC, connection);
}

static void
cancel_job (gpointer data)
{
  DbaOdbc *self = data;
  SQLHDBC second = NULL;

  if (self->stop_sql == NULL || !g_atomic_int_get (&self->is_fetching))
    {
      SQLCancel (self->spare ?: self->statement);
      return;
    }

  if (SQL_SUCCEEDED (log_in (self, &second)))
    run_plain (self, second, self->stop_sql, NULL);
  log_out (second);
}

/* A driver without the Unicode functions speaks UTF-8, which the manager would only garble. */
static gboolean
has_wide_types (DbaOdbc *self)
{
  SQLHSTMT statement = NULL;
  gboolean found = SQL_SUCCEEDED (SQLAllocHandle (SQL_HANDLE_STMT, self->connection, &statement))
                   && SQL_SUCCEEDED (SQLGetTypeInfo (statement, SQL_WVARCHAR))
                   && SQL_SUCCEEDED (SQLFetch (statement));

  SQLFreeHandle (SQL_HANDLE_STMT, statement);
  return found;
}

static void
read_text_fact (DbaOdbc *self, SQLUSMALLINT which, char *fact, gsize size)
{
  SQLWCHAR buffer[256] = { 0 };
  g_autofree char *text = NULL;
  SQLSMALLINT length = 0;

  DBA_ODBC_CALL (self, SQLGetInfo, self->connection, which, buffer, sizeof buffer, &length);
  text = dba_odbc_decode (self->is_wide, buffer, sizeof buffer);
  g_strlcpy (fact, text, size);
}

static void
read_facts (DbaOdbc *self)
{
  DbaOdbcFacts *facts = &self->facts;

  self->is_wide = self->source->is_wide || has_wide_types (self);
  read_text_fact (self, SQL_DBMS_NAME, facts->product, sizeof facts->product);
  read_text_fact (self, SQL_DBMS_VER, facts->version, sizeof facts->version);
  read_text_fact (self, SQL_DATABASE_NAME, facts->database, sizeof facts->database);
  read_text_fact (self, SQL_SEARCH_PATTERN_ESCAPE, facts->escape, sizeof facts->escape);
  if (facts->product[0] == '\0')
    g_strlcpy (facts->product, "ODBC", sizeof facts->product);

  SQLGetInfo (self->connection, SQL_SCHEMA_USAGE, &facts->schema_usage, 0, NULL);
  SQLGetInfo (self->connection, SQL_CATALOG_USAGE, &facts->catalog_usage, 0, NULL);
  SQLGetInfo (self->connection, SQL_IDENTIFIER_CASE, &facts->name_case, 0, NULL);
  SQLGetInfo (self->connection, SQL_TXN_CAPABLE, &facts->transactions, 0, NULL);
}

static void
open_job (gpointer data)
{
  DbaOdbc *self = data;
  const DbaOdbcSource *source = self->source;
  g_autofree char *session = NULL;
  SQLRETURN outcome = SQL_ERROR;

  SQLAllocHandle (SQL_HANDLE_ENV, NULL, &self->environment);
  SQLSetEnvAttr (self->environment, SQL_ATTR_ODBC_VERSION, AS_POINTER (SQL_OV_ODBC3), 0);
  outcome = log_in (self, &self->connection);
  if (!check (self, outcome == SQL_NO_DATA ? SQL_ERROR : outcome))
    return;

  read_facts (self);
  if (source->cancel_frees)
    SQLAllocHandle (SQL_HANDLE_STMT, self->connection, &self->spare);

  /* To most drivers this is only a hint. Oracle's would hold it against EXPLAIN PLAN. */
  if (self->mode == DBA_SESSION_READ && source->begin_sql == NULL)
    SQLSetConnectAttr (self->connection, SQL_ATTR_ACCESS_MODE, AS_POINTER (SQL_MODE_READ_ONLY), 0);

  if (run_plain (self, self->connection, source->setup_sql, NULL)
      && (self->mode != DBA_SESSION_READ
          || run_plain (self, self->connection, source->reader_sql, NULL))
      && run_plain (self, self->connection, source->session_sql, &session) && session != NULL
      && g_ascii_string_to_unsigned (session, 10, 0, G_MAXINT64, NULL, NULL))
    self->stop_sql = g_strdup_printf (source->stop_sql, session);
}

static void
clear_column (gpointer data)
{
  DbaOdbcColumn *column = data;

  g_free (column->name);
  g_free (column->type);
}

gpointer
dba_odbc_open (const DbaTarget *target, DbaWatch *watch, const DbaOdbcSource *source,
               const char *keywords, gboolean is_encrypted, GError **error)
{
  DbaOdbc *self = g_new0 (DbaOdbc, 1);
  GError *cause = NULL;

  self->worker = dba_odbc_worker_new (self, cancel_job, error);
  if (self->worker == NULL)
    {
      g_free (self);
      return NULL;
    }

  self->watch = watch;
  self->dialect = target->address->engine->dialect;
  self->source = source;
  self->mode = target->mode;
  self->is_encrypted = is_encrypted;
  self->is_wide = TRUE;
  self->keywords = dba_odbc_encode (TRUE, keywords, -1);
  self->login_seconds = watch->timeout_ms / 1000 + 1;
  self->rows = g_string_new (NULL);
  self->piece = g_string_new (NULL);
  self->columns = g_array_new (FALSE, TRUE, sizeof (DbaOdbcColumn));
  g_array_set_clear_func (self->columns, clear_column);

  if (dba_odbc_run (self, open_job, &cause))
    return self;

  if (!watch->gave_up)
    dba_odbc_explain_login (self, target, &cause);
  g_propagate_error (error, cause);
  dba_odbc_close (self);
  return NULL;
}

static void
close_job (gpointer data)
{
  DbaOdbc *self = data;

  dba_odbc_forget_statement (self);
  if (self->spare != NULL)
    SQLFreeHandle (SQL_HANDLE_STMT, self->spare);

  /* Oracle would commit on disconnecting, and others refuse to disconnect. */
  SQLEndTran (SQL_HANDLE_DBC, self->connection, SQL_ROLLBACK);
  log_out (self->connection);
  SQLFreeHandle (SQL_HANDLE_ENV, self->environment);

  g_clear_error (&self->error);
  g_array_unref (self->columns);
  g_string_free (self->keywords, TRUE);
  g_string_free (self->rows, TRUE);
  g_string_free (self->piece, TRUE);
  g_free (self->stop_sql);
  g_free (self);
}

void
dba_odbc_close (gpointer handle)
{
  dba_odbc_worker_end (((DbaOdbc *) handle)->worker, close_job);
}

gboolean
dba_odbc_is_encrypted (gpointer handle)
{
  return ((DbaOdbc *) handle)->is_encrypted;
}

gboolean
dba_odbc_is_usable (gpointer handle)
{
  DbaOdbc *self = handle;

  return !self->is_broken && !dba_odbc_is_dead (self);
}

gboolean
dba_odbc_is_in_transaction (gpointer handle)
{
  DbaOdbc *self = handle;

  return !self->is_broken && self->is_in_transaction;
}

static gboolean
set_autocommit (DbaOdbc *self, gsize mode)
{
  return self->facts.transactions == SQL_TC_NONE
         || check (self,
                   SQLSetConnectAttr (self->connection, SQL_ATTR_AUTOCOMMIT, AS_POINTER (mode), 0));
}

static void
begin_job (gpointer data)
{
  DbaOdbc *self = data;

  if (set_autocommit (self, SQL_AUTOCOMMIT_OFF) && self->mode == DBA_SESSION_READ)
    run_plain (self, self->connection, self->source->begin_sql, NULL);
}

gboolean
dba_odbc_begin (gpointer handle, GError **error)
{
  DbaOdbc *self = handle;

  if (self->mode == DBA_SESSION_READ && self->source->reads_outside)
    return TRUE;
  if (self->mode == DBA_SESSION_READ || self->facts.transactions != SQL_TC_NONE)
    return dba_odbc_run (self, begin_job, error);

  g_set_error (error, DBA_ERROR, DBA_ERROR_REFUSED,
               _ ("%s has no transactions, so a change could not be undone"), self->facts.product);
  dba_error_set_hint (error, _ ("A person can run it in the editor."));
  return FALSE;
}

/* Left in manual mode, FreeTDS would begin the next transaction at once, and idle in it. */
static void
end_transaction (DbaOdbc *self, SQLSMALLINT how)
{
  if (self->facts.transactions != SQL_TC_NONE
      && check (self, SQLEndTran (SQL_HANDLE_DBC, self->connection, how)) && how == SQL_ROLLBACK)
    set_autocommit (self, SQL_AUTOCOMMIT_ON);
}

static void
commit_job (gpointer data)
{
  end_transaction (data, SQL_COMMIT);
}

static void
rollback_job (gpointer data)
{
  end_transaction (data, SQL_ROLLBACK);
}

gboolean
dba_odbc_commit (gpointer handle, GError **error)
{
  return dba_odbc_run (handle, commit_job, error);
}

gboolean
dba_odbc_rollback (gpointer handle, GError **error)
{
  return dba_odbc_run (handle, rollback_job, error);
}
