/* Each statement is one request to the HTTP interface. */

#include "engines/clickhouse/dba-clickhouse.h"

#include "base/dba-error.h"
#include "sql/dba-tokens.h"

#include <glib/gi18n.h>

#define TLS_PORT 8443
#define ERROR_LIMIT (2 << 20) /* an error may quote the statement */
#define SESSION_SECONDS "3600"
#define SESSION_NOT_FOUND 372
#define SESSION_IS_LOCKED 373
#define LOCK_TRIES 20
#define LOCK_PAUSE_MS 50

#define GREETING_SQL                                                                               \
  "SELECT version(), anyIf(value, name = 'readonly'), anyIf(value, name = 'max_rows_to_read') "    \
  "FROM system.settings FORMAT TabSeparated"

typedef struct
{
  DbaWeb *web;
  DbaWatch *watch;
  guint version;
  GString *settings; /* the start of each statement's path */

  /* The person's own statements share a session on the server. */
  char *session_id;
  gboolean has_state;
  gboolean chose_database;
  gboolean is_broken;

  char *query_id;
  DbaWebReply *reply;
  gboolean *literals;
  gboolean is_running; /* as far as we know */
  gboolean is_raw;     /* the statement names a format of its own, whose lines are the rows */
  GString *held;       /* lines that were read ahead, each with its line feed */
  gsize held_at;
} Clickhouse;

static gboolean
complete (DbaAddress *address, GError **error)
{
  const char *limit = dba_address_get_option (address, "max_rows_to_read");
  const char *mode = dba_address_get_option (address, "sslmode") ?: "";

  if (address->port == 0 && (g_str_equal (mode, "require") || g_str_has_prefix (mode, "verify")))
    address->port = TLS_PORT;

  if (limit == NULL || g_ascii_string_to_unsigned (limit, 10, 0, G_MAXINT64, NULL, NULL))
    return dba_web_complete (address, error);

  return dba_fail_usage (
      error, _ ("The most rows to scan must be a whole number in plain digits, not “%s”"), limit);
}

static void
close_handle (gpointer handle)
{
  Clickhouse *self = handle;

  g_clear_pointer (&self->web, dba_web_free);
  g_string_free (self->settings, TRUE);
  g_string_free (self->held, TRUE);
  g_free (self->session_id);
  g_free (self);
}

static gboolean
fail_to_enter (Clickhouse *self, guint status, const char *text, GError **error)
{
  guint number = dba_clickhouse_read_code (text);
  g_autofree char *message = dba_clickhouse_dup_message (text);
  g_autofree char *code = g_strdup_printf ("%u", number);
  gboolean is_login = number == 192 || number == 193 || number == 194 || number == 516;

  if (number == 0)
    {
      dba_web_fail_status (self->web, status,
                           status == 200 ? _ ("What answers is not ClickHouse.") : message, error);
      if (status != 401 && status != 403)
        dba_error_set_hint (error, _ ("Use the port of its HTTP interface: usually 8123, or 8443 "
                                      "with TLS."));
      return FALSE;
    }

  /* Newer servers go on for a page about how to reset a password. */
  message[strcspn (message, "\n")] = '\0';
  dba_target_fail (dba_web_get_target (self->web), is_login ? DBA_ERROR_AUTH : DBA_ERROR_CONNECT,
                   message, code, error);
  return FALSE;
}

/* readonly=2 would let a statement lift the limit with SETTINGS, so ours is 1. An account that has
 * either may not change it, and one that has 1 may change no setting at all. */
static gboolean
choose_settings (Clickhouse *self, const char *readonly, const char *account_limit, GError **error)
{
  const DbaTarget *target = dba_web_get_target (self->web);
  const char *limit = dba_address_get_option (target->address, "max_rows_to_read");
  guint64 wanted = g_ascii_strtoull (limit ?: "", NULL, 10) ?: G_MAXUINT64;
  guint64 given = g_ascii_strtoull (account_limit, NULL, 10) ?: G_MAXUINT64;

  if (g_str_equal (readonly, "1") && wanted < given)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                           _ ("This account may change no setting, so the limit on rows to scan "
                              "cannot be applied."));
      dba_error_set_hint (error, _ ("Remove the limit from the connection, and set "
                                    "max_rows_to_read in the account’s profile."));
      return FALSE;
    }

  if (wanted < given)
    dba_web_add_option (self->settings, "max_rows_to_read", limit);
  if (self->version >= DBA_CLICKHOUSE_MODERN && !g_str_equal (readonly, "1"))
    dba_web_add_option (self->settings, "cancel_http_readonly_queries_on_client_close", "1");
  if (target->mode != DBA_SESSION_OWN && g_str_equal (readonly, "0"))
    dba_web_add_option (self->settings, "readonly", "1");

  return TRUE;
}

static gboolean
greet (Clickhouse *self, GError **error)
{
  const DbaAddress *address = dba_web_get_target (self->web)->address;
  g_autoptr (GString) path = g_string_new ("/");
  g_autoptr (GString) answer = NULL;
  g_auto (GStrv) facts = NULL;
  guint status = 0;

  dba_web_sign_in (self->web, address->user ?: "default", address->password);
  dba_web_add_option (path, "database", address->database);
  answer =
      dba_web_fetch (self->web, &(DbaWebRequest){ NULL, path->str, GREETING_SQL, "text/plain" },
                     ERROR_LIMIT, &status, error);
  if (answer == NULL)
    return FALSE;

  facts = g_strsplit (answer->str, "\t", -1);
  if (status != 200 || g_strv_length (facts) != 3 || !g_ascii_isdigit (*facts[0]))
    return fail_to_enter (self, status, answer->str, error);

  self->version = g_ascii_strtoull (facts[0], NULL, 10);
  return choose_settings (self, facts[1], facts[2], error);
}

static gpointer
open_handle (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  Clickhouse *self = g_new0 (Clickhouse, 1);

  self->watch = watch;
  self->settings = g_string_new ("/?default_format=TabSeparatedWithNamesAndTypes");
  self->held = g_string_new (NULL);
  self->session_id = target->mode == DBA_SESSION_OWN ? g_uuid_string_random () : NULL;
  self->web = dba_web_new (target, watch, error);
  if (self->web == NULL || !greet (self, error))
    g_clear_pointer (&self, close_handle);

  return self;
}

guint
dba_clickhouse_get_version (DbaSession *session)
{
  return ((Clickhouse *) dba_session_get_native (session))->version;
}

static gboolean
is_encrypted (gpointer handle)
{
  return dba_web_is_encrypted (((Clickhouse *) handle)->web);
}

static gboolean
is_usable (gpointer handle)
{
  return !((Clickhouse *) handle)->is_broken;
}

/* To hang up would leave the statement running. */
static gboolean
interrupt_cb (gpointer data)
{
  Clickhouse *self = data;
  g_autofree char *sql = g_strdup_printf ("KILL QUERY WHERE query_id = '%s'", self->query_id);
  guint status = 0;
  g_autoptr (GString) answer =
      dba_web_fetch_aside (self->web, &(DbaWebRequest){ NULL, "/", sql, "text/plain" }, &status);

  return answer != NULL && status == 200;
}

/* A failure on the way may mean that a tunnel has gone, which only dialling again mends. */
static gboolean
lose (Clickhouse *self, GError *cause, GError **error)
{
  self->is_broken = TRUE;
  if (cause == NULL)
    return dba_driver_fail_disconnected (error, _ ("The answer broke off."));

  g_propagate_error (error, cause);
  return FALSE;
}

static gboolean
fail (Clickhouse *self, const char *text, const char *sql, GError **error)
{
  guint code = dba_clickhouse_read_code (text);
  g_autofree char *message = dba_clickhouse_dup_message (text);

  self->is_running = code == 0;
  if (code != 0 && code != SESSION_NOT_FOUND)
    return dba_clickhouse_fail (error, text, sql);

  self->is_broken = TRUE;
  if (code == 0)
    return dba_driver_fail_disconnected (error, message);

  return dba_driver_fail (error, DBA_ERROR_DISCONNECTED,
                          _ ("The session has expired, and with it any settings and temporary "
                             "tables. This statement was not run."),
                          NULL, 0);
}

/* Newer servers break the stream off after an error, on purpose. */
static gboolean
fail_late (Clickhouse *self, const char *line, GError **error)
{
  g_autoptr (GString) text = g_string_new (line);

  g_string_append_printf (text, "\n%s", self->held->str + self->held_at);
  while (text->len < ERROR_LIMIT && dba_web_reply_read (self->reply, text, NULL) > 0)
    continue;

  return fail (self, dba_clickhouse_read_code (text->str) != 0 ? text->str : "", NULL, error);
}

static gboolean
may_open_error (const char *line)
{
  return *line == 'C' && g_str_has_prefix (line, "Code: ");
}

/* An older server appends its error to the rows, with nothing to mark it, and a row of a log may
 * read just the same. It is an error if it ends the body, and ends as errors do. */
static gboolean
is_late_error (Clickhouse *self, char **line, gsize length)
{
  GString *held = self->held;
  gboolean has_ended = FALSE;
  gsize seen = 0;

  if (!may_open_error (*line) || dba_clickhouse_read_code (*line) == 0
      || dba_web_reply_get_header (self->reply, "X-ClickHouse-Exception-Tag") != NULL)
    return FALSE;

  /* Reading on would overwrite the line. */
  if (self->held_at == 0)
    g_string_append_c (g_string_append_len (held, *line, length), '\n');
  else
    g_string_erase (held, 0, self->held_at - length - 1);
  held->str[length] = '\n';

  while (!has_ended && held->len < ERROR_LIMIT && strstr (held->str + seen, "\nCode: ") == NULL)
    {
      gsize n_bytes = 0;
      const char *next = dba_web_reply_read_line (self->reply, &n_bytes, NULL, NULL);

      seen = held->len - 1;
      has_ended = next == NULL;
      if (next != NULL)
        g_string_append_c (g_string_append_len (held, next, n_bytes), '\n');
    }

  has_ended = has_ended && dba_clickhouse_ends_error (held->str);
  held->str[length] = '\0';
  self->held_at = length + 1;
  *line = held->str;

  return has_ended;
}

static char *
take_line (Clickhouse *self, gsize *length, gboolean *is_whole, GError **error)
{
  char *line = self->held->str + self->held_at;

  if (self->held_at == self->held->len)
    {
      if (self->held_at > 0)
        g_string_truncate (self->held, self->held_at = 0);
      return dba_web_reply_read_line (self->reply, length, is_whole, error);
    }

  *length = (char *) memchr (line, '\n', self->held->len - self->held_at) - line;
  line[*length] = '\0';
  self->held_at += *length + 1;

  return line;
}

/* Lends the next line that is no error. NULL is the end, or a failure. */
static char *
read_line (Clickhouse *self, gsize *length, GError **error)
{
  GError *cause = NULL;
  gboolean is_whole = TRUE;
  char *line = take_line (self, length, &is_whole, &cause);

  if (line == NULL && cause == NULL)
    self->is_running = FALSE;
  else if (line == NULL)
    lose (self, cause, error);
  /* A value's carriage return is escaped, so a bare one begins a newer server's error. */
  else if (is_late_error (self, &line, *length)
           || (self->is_raw ? g_str_equal (line, "__exception__\r")
                            : !is_whole || (*length > 0 && line[*length - 1] == '\r')))
    fail_late (self, line, error);
  else
    return line;

  return NULL;
}

static const char *
keep_cell (DbaRun *run, guint index)
{
  g_autofree char *text = dba_cell_dup_text (&run->row[index]);

  return dba_run_keep (run, text ?: "");
}

static gboolean
read_columns (Clickhouse *self, DbaRun *run, GError **error)
{
  gsize length = 0;
  char *line = read_line (self, &length, error);
  guint n_columns = 1;

  if (line == NULL)
    return !self->is_running && *error == NULL;

  for (gsize i = 0; i < length; i++)
    n_columns += line[i] == '\t';
  dba_run_set_n_columns (run, n_columns);
  for (guint i = 0; i < n_columns; i++)
    run->columns[i].kind = DBA_KIND_TEXT;

  dba_clickhouse_split (run, NULL, line, length);
  for (guint i = 0; i < n_columns; i++)
    run->columns[i].name = keep_cell (run, i);

  if ((line = read_line (self, &length, error)) == NULL)
    return *error == NULL && lose (self, NULL, error);

  if (!dba_clickhouse_split (run, NULL, line, length))
    return fail_late (self, line, error);

  self->literals = g_new (gboolean, n_columns);
  for (guint i = 0; i < n_columns; i++)
    {
      run->columns[i].type = keep_cell (run, i);
      run->columns[i].kind = dba_clickhouse_get_kind (run->columns[i].type);
      self->literals[i] = dba_clickhouse_is_literal (run->columns[i].type);
    }

  return TRUE;
}

/* A FORMAT clause overrides ours. An INSERT's is that of its own data. */
static gboolean
names_format (const DbaTokens *tokens)
{
  guint end = dba_tokens_find (tokens, 0, tokens->length, "FORMAT") + 2;

  while (end < tokens->length && !dba_tokens_are (tokens, end, "SETTINGS"))
    end = dba_tokens_find (tokens, end - 1, tokens->length, "FORMAT") + 2;

  return end <= tokens->length && !dba_tokens_are (tokens, 0, "INSERT CREATE ALTER")
         && dba_token_is_name (dba_tokens_get (tokens, end - 1))
         && !dba_tokens_are (tokens, end - 1, "ASC DESC END FINAL NULL")
         && !dba_tokens_are (tokens, end - 3, "SELECT FROM JOIN AS BY , .");
}

static void
add_session (Clickhouse *self, GString *path)
{
  if (!self->chose_database)
    dba_web_add_option (path, "database", dba_web_get_target (self->web)->address->database);
  if (self->session_id == NULL)
    return;

  /* Behind a load balancer each request may meet another server, which matters only with state. */
  dba_web_add_option (path, "session_id", self->session_id);
  dba_web_add_option (path, "session_timeout", SESSION_SECONDS);
  dba_web_add_option (path, "session_check", self->has_state ? "1" : NULL);
}

/* A session stays locked for a moment after its last answer, and then nothing has run. */
static gboolean
send_statement (Clickhouse *self, const DbaRun *run, const DbaWebRequest *request, GError **error)
{
  for (guint n_tries = 1;; n_tries++)
    {
      g_autoptr (GString) text = NULL;
      GError *cause = NULL;

      if ((self->reply = dba_web_send (self->web, request, &cause)) == NULL)
        return lose (self, cause, error);
      if (dba_web_reply_get_status (self->reply) == 200)
        return TRUE;

      text = g_string_new (NULL);
      while (text->len < ERROR_LIMIT && dba_web_reply_read (self->reply, text, NULL) > 0)
        continue;
      g_clear_pointer (&self->reply, dba_web_reply_free);

      if (dba_clickhouse_read_code (text->str) != SESSION_IS_LOCKED || n_tries == LOCK_TRIES
          || !dba_web_pause (self->web, LOCK_PAUSE_MS))
        return fail (self, text->str, run->n_parameters == 0 ? run->sql : NULL, error);
    }
}

static gboolean
execute (gpointer handle, DbaRun *run, GError **error)
{
  Clickhouse *self = handle;
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (&dba_dialect_clickhouse, run->sql);
  g_autoptr (GString) path = g_string_new (self->settings->str);
  g_autofree char *sql =
      dba_clickhouse_bind (run, self->version >= DBA_CLICKHOUSE_MODERN ? path : NULL, error);
  GError *cause = NULL;

  if (sql == NULL)
    return FALSE;

  self->query_id = g_uuid_string_random ();
  dba_web_add_option (path, "query_id", self->query_id);
  add_session (self, path);
  self->watch->interrupt = interrupt_cb;
  self->watch->interrupt_data = self;
  self->is_running = TRUE;
  self->is_raw = names_format (tokens);
  if (!send_statement (self, run, &(DbaWebRequest){ NULL, path->str, sql, "text/plain" }, error))
    return FALSE;

  self->chose_database |= self->session_id != NULL && dba_tokens_are (tokens, 0, "USE");
  self->has_state |=
      dba_tokens_are (tokens, 0, "SET USE") || dba_tokens_are (tokens, 1, "TEMPORARY");
  if (self->is_raw)
    {
      dba_run_set_n_columns (run, 1);
      run->columns[0] = (DbaColumn){ "output", "String", DBA_KIND_TEXT };
    }
  else if (!read_columns (self, run, &cause))
    g_propagate_error (error, cause);

  return cause == NULL;
}

static gboolean
next (gpointer handle, DbaRun *run, GError **error)
{
  Clickhouse *self = handle;
  gsize length = 0;
  char *line = NULL;

  /* An empty line comes before the row of WITH TOTALS. */
  do
    line = self->is_running ? read_line (self, &length, error) : NULL;
  while (line != NULL && length == 0
         && (run->n_columns > 1 || run->columns[0].kind == DBA_KIND_NUMBER));

  if (line == NULL)
    return FALSE;

  if (self->is_raw)
    run->row[0] = (DbaCell){ line, length, DBA_KIND_TEXT };
  else if (!dba_clickhouse_split (run, self->literals, line, length))
    return fail_late (self, line, error);

  return TRUE;
}

static void
finish (gpointer handle)
{
  Clickhouse *self = handle;
  DbaWatch *watch = self->watch;

  /* A short remainder is read. Once the server has been told to stop, only a session waits. */
  dba_watch_abandon (watch);
  while (self->is_running && self->reply != NULL && !self->is_broken
         && dba_watch_keep_waiting (watch) && (watch->give_up_at == 0 || self->session_id != NULL))
    self->is_running =
        dba_web_reply_read (self->reply, g_string_truncate (self->held, 0), NULL) > 0;
  g_clear_pointer (&self->reply, dba_web_reply_free);

  /* A KILL that overtook its statement found nothing to end. */
  if (watch->gave_up && watch->stop != DBA_STOP_UNWANTED && self->query_id != NULL)
    interrupt_cb (self);

  watch->interrupt = NULL;
  self->is_running = FALSE;
  g_string_truncate (self->held, self->held_at = 0);
  g_clear_pointer (&self->query_id, g_free);
  g_clear_pointer (&self->literals, g_free);
}

const DbaDriver dba_clickhouse_driver = {
  .complete = complete,
  .open = open_handle,
  .close = close_handle,
  .is_encrypted = is_encrypted,
  .is_usable = is_usable,
  .execute = execute,
  .next = next,
  .finish = finish,
  .complete_catalog = dba_clickhouse_complete_catalog,
  .load_ddl = dba_clickhouse_load_ddl,
};
