/* ODBC's diagnostic records as errors. */

#include "engines/odbc/dba-odbc-private.h"

#include "base/dba-error.h"
#include "sql/dba-lexer.h"

#include <glib/gi18n.h>

#define MAX_RECORDS 50
#define MIN_SECRET_BYTES 4

typedef struct
{
  char state[6];
  int number;
  char *message;
} Record;

static gboolean
read_record (DbaOdbc *self, SQLSMALLINT type, SQLHANDLE handle, int index, Record *record)
{
  SQLWCHAR state[8] = { 0 };
  SQLWCHAR text[2048] = { 0 };
  SQLINTEGER number = 0;
  SQLSMALLINT length = 0;
  g_autofree char *code = NULL;
  g_autofree char *message = NULL;
  const char *start = NULL;

  if (!SQL_SUCCEEDED (DBA_ODBC_CALL (self, SQLGetDiagRec, type, handle, index, (gpointer) state,
                                     &number, (gpointer) text, G_N_ELEMENTS (text) - 1, &length)))
    return FALSE;

  /* Each layer puts its name in front: [FreeTDS][SQL Server]. */
  start = message = dba_odbc_decode (self->is_wide, text, sizeof text);
  while (*start == '[' && strchr (start, ']') != NULL)
    start = strchr (start, ']') + 1;

  code = dba_odbc_decode (self->is_wide, state, sizeof state);
  g_strlcpy (record->state, code, sizeof record->state);
  record->number = number;
  record->message = g_strdup (*start != '\0' ? start : message);
  return TRUE;
}

/* The first record that is no mere notice, and that says more than that something failed. FreeTDS
 * puts its own "Unable to connect" before the server's reason. */
static Record
find_cause (DbaOdbc *self, SQLSMALLINT type, SQLHANDLE handle)
{
  Record best = { "HY000" };
  Record record = { 0 };
  int best_rank = -1;

  for (int i = 1; i <= MAX_RECORDS && read_record (self, type, handle, i, &record); i++)
    {
      int rank = (g_str_has_prefix (record.state, "01") ? 0 : 1) + (record.number != 0 ? 2 : 0);

      g_free (rank > best_rank ? best.message : record.message);
      if (rank > best_rank)
        best = record;
      best_rank = MAX (rank, best_rank);
    }

  return best;
}

gboolean
dba_odbc_is_dead (DbaOdbc *self)
{
  SQLULEN dead = SQL_CD_FALSE;

  SQLGetConnectAttr (self->connection, SQL_ATTR_CONNECTION_DEAD, &dead, 0, NULL);
  return dead == SQL_CD_TRUE;
}

static void
add_hint (const DbaOdbcSource *source, const char *code, GError **error)
{
  for (const DbaOdbcHint *hint = source->hints; hint != NULL && hint->codes != NULL; hint++)
    if (dba_word_is_any (code, hint->codes))
      dba_error_set_hint (error, "%s", _ (hint->hint));
}

gboolean
dba_odbc_check (DbaOdbc *self, SQLRETURN outcome, SQLSMALLINT type, SQLHANDLE handle)
{
  const DbaOdbcSource *source = self->source;
  g_autofree char *message = NULL;
  g_autofree char *code = NULL;
  Record cause = { 0 };

  if (SQL_SUCCEEDED (outcome) || outcome == SQL_NO_DATA)
    return TRUE;

  dba_odbc_worker_forbid_cancel (self->worker);
  if (self->error != NULL)
    return FALSE;

  cause = find_cause (self, type, handle);
  message = cause.message ?: g_strdup (_ ("The ODBC driver failed, and gave no reason"));
  code = source->code_format != NULL && cause.number != 0
             ? g_strdup_printf (source->code_format, cause.number)
             : g_strdup (cause.state);
  memcpy (self->state, cause.state, sizeof self->state);
  self->number = cause.number;

  /* The product is learnt once the login has worked. */
  if (self->facts.product[0] != '\0'
      && (g_str_has_prefix (cause.state, "08") || dba_word_is_any (code, source->lost_codes)
          || dba_odbc_is_dead (self)))
    return dba_driver_fail_disconnected (&self->error, message);

  dba_driver_fail (&self->error, DBA_ERROR_QUERY, message, code, 0);
  add_hint (source, code, &self->error);
  return FALSE;
}

gboolean
dba_odbc_check_statement (DbaOdbc *self, SQLRETURN outcome)
{
  return dba_odbc_check (self, outcome, SQL_HANDLE_STMT, self->statement);
}

void
dba_odbc_explain_login (DbaOdbc *self, const DbaTarget *target, GError **error)
{
  g_autoptr (GError) cause = g_steal_pointer (error);
  g_autoptr (GString) message = g_string_new (cause->message);
  const char *password = target->address->password;
  const char *code = dba_error_get_engine_code (cause);
  gboolean is_refused = g_str_has_prefix (self->state, "28")
                        || dba_word_is_any (code, self->source->login_codes)
                        || strstr (cause->message, "password") != NULL;
  gboolean is_answer = self->source->code_format != NULL && dba_error_get_hint (cause) != NULL;

  if (password != NULL && strlen (password) >= MIN_SECRET_BYTES)
    g_string_replace (message, password, "***", 0);

  dba_target_fail (target, is_refused ? DBA_ERROR_AUTH : DBA_ERROR_CONNECT, message->str,
                   is_refused || is_answer ? code : NULL, error);
  if (strstr (message->str, "Can't open lib") != NULL)
    dba_error_set_hint (error, _ ("Install that ODBC driver, with the libraries that it needs, or "
                                  "correct its path in odbcinst.ini."));
  else if (is_answer)
    dba_error_set_hint (error, "%s", dba_error_get_hint (cause));
}
