#include "config.h"

#include "library/db-agent-private.h"

#include "app/dba-core-private.h"
#include "app/dba-core-several.h"
#include "base/dba-error.h"
#include "serve/dba-unattended.h"

#include <glib/gi18n-lib.h>
#include <signal.h>

/**
 * DbAgentSession:
 *
 * One conversation about one or more databases, with the settings, saved connections and audit log
 * of the user's DB Agent. Its calls block and need no main loop. Use it from one thread at a time.
 */
struct _DbAgentSession
{
  GObject parent_instance;

  DbaCore *core;
  DbaConversation *conversation;
  GPtrArray *guards;
};

G_DEFINE_FINAL_TYPE (DbAgentSession, db_agent_session, G_TYPE_OBJECT)
G_DEFINE_QUARK (db_agent_error_quark, db_agent_error)

typedef struct
{
  DbAgentEventFunc func;
  gpointer user_data;
} Listener;

static void
db_agent_session_finalize (GObject *object)
{
  DbAgentSession *self = DB_AGENT_SESSION (object);

  g_ptr_array_unref (self->guards);
  g_object_unref (self->conversation);
  g_object_unref (self->core);

  G_OBJECT_CLASS (db_agent_session_parent_class)->finalize (object);
}

static void
db_agent_session_class_init (DbAgentSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = db_agent_session_finalize;

  /* An MCP server that ends must not end the caller. GIO does the same, but at its first socket. */
  signal (SIGPIPE, SIG_IGN);
}

static void
db_agent_session_init (DbAgentSession *self)
{
  self->core = dba_core_new (NULL);
  self->conversation = dba_conversation_new (self->core);
  self->guards = g_ptr_array_new_with_free_func (g_object_unref);
}

/* Our own codes may be renumbered, and their hints are out of a caller's reach. */
static gboolean
fail (GError **error, const GError *cause)
{
  static const DbAgentError codes[] = {
    [DBA_ERROR_USAGE] = DB_AGENT_ERROR_USAGE,
    [DBA_ERROR_REFUSED] = DB_AGENT_ERROR_REFUSED,
    [DBA_ERROR_CONNECT] = DB_AGENT_ERROR_CONNECT,
    [DBA_ERROR_DISCONNECTED] = DB_AGENT_ERROR_CONNECT,
    [DBA_ERROR_AUTH] = DB_AGENT_ERROR_AUTH,
    [DBA_ERROR_NO_MODEL] = DB_AGENT_ERROR_NO_MODEL,
    [DBA_ERROR_MODEL] = DB_AGENT_ERROR_MODEL,
    [DBA_ERROR_PROMPT_TOO_LONG] = DB_AGENT_ERROR_MODEL,
  };
  g_autofree char *message = dba_error_describe (cause);
  gboolean is_known = cause->domain == DBA_ERROR && cause->code < (int) G_N_ELEMENTS (codes);

  if (cause->domain == G_IO_ERROR)
    g_set_error_literal (error, G_IO_ERROR, cause->code, message);
  else
    g_set_error_literal (error, DB_AGENT_ERROR,
                         is_known ? codes[cause->code] : DB_AGENT_ERROR_FAILED, message);
  return FALSE;
}

/**
 * db_agent_session_new:
 * @error: return location for a mistake in the settings
 *
 * Reads the settings as `dbagent` would in the current folder.
 *
 * Returns: (transfer full): a session that has no database yet
 */
DbAgentSession *
db_agent_session_new (GError **error)
{
  g_autoptr (DbAgentSession) self = g_object_new (DB_AGENT_TYPE_SESSION, NULL);
  g_autofree char *folder = g_get_current_dir ();
  g_autoptr (GError) cause = NULL;

  if (dba_settings_load (dba_core_get_settings (self->core), folder, NULL, &cause))
    return g_steal_pointer (&self);

  fail (error, cause);
  return NULL;
}

/**
 * db_agent_session_configure:
 * @self: a session
 * @key: one that `dbagent config list` shows, such as `llm.model` or `safety.scope`
 * @value: as it would be typed
 * @error: return location for an unknown key or an unfit value
 *
 * Overrides a setting for this session, as a flag does for a command.
 *
 * Returns: whether it was taken
 */
gboolean
db_agent_session_configure (DbAgentSession *self, const char *key, const char *value,
                            GError **error)
{
  g_autoptr (GError) cause = NULL;

  g_return_val_if_fail (DB_AGENT_IS_SESSION (self), FALSE);
  g_return_val_if_fail (key != NULL && value != NULL, FALSE);

  if (!dba_settings_override (dba_core_get_settings (self->core), key, value, &cause))
    return fail (error, cause);

  /* The window leaves this to its main loop. */
  dba_core_update_policies (self->core);
  return TRUE;
}

/**
 * db_agent_session_add_database:
 * @self: a session
 * @database: (nullable): a saved connection's name, a URL or a file; %NULL for the default
 * @cancellable: (nullable): stops it, from any thread
 * @error: return location for why it could not connect
 *
 * Connects, under the policy that is saved for the database. Add several to ask across them.
 *
 * Returns: whether it is connected
 */
gboolean
db_agent_session_add_database (DbAgentSession *self, const char *database,
                               GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) cause = NULL;

  g_return_val_if_fail (DB_AGENT_IS_SESSION (self), FALSE);

  return dba_core_add_database (self->core, self->guards, database, cancellable, &cause)
         || fail (error, cause);
}

static void
event_cb (const DbaEvent *event, gpointer data)
{
  const Listener *listener = data;
  const DbaToolResult *result = event->kind == DBA_EVENT_STEP ? event->step->result : NULL;

  if (event->kind == DBA_EVENT_TEXT)
    listener->func (DB_AGENT_EVENT_TEXT, event->text, listener->user_data);
  else if (event->kind == DBA_EVENT_STATUS)
    listener->func (DB_AGENT_EVENT_STATUS, event->text, listener->user_data);
  else if (event->kind == DBA_EVENT_TOOL_STARTED)
    listener->func (DB_AGENT_EVENT_TOOL, event->call->name, listener->user_data);
  else if (result != NULL && result->sql != NULL && result->error_code == NULL)
    listener->func (DB_AGENT_EVENT_QUERY, result->sql, listener->user_data);
}

/**
 * db_agent_session_ask:
 * @self: a session
 * @question: in UTF-8; it may follow up on the earlier ones
 * @func: (nullable) (scope call) (closure user_data): told of progress, on the calling thread
 * @user_data: for @func
 * @cancellable: (nullable): stops it, from any thread, and its statement on the server
 * @error: return location for why there is no answer
 *
 * Runs one turn of the agent. What needs approval is refused unless `safety.assume_yes` is set.
 *
 * Returns: (transfer full): the answer
 */
DbAgentAnswer *
db_agent_session_ask (DbAgentSession *self, const char *question, DbAgentEventFunc func,
                      gpointer user_data, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree char *valid = NULL;
  DbaTurn turn = { .func = func ? event_cb : NULL, .user_data = &(Listener){ func, user_data } };

  g_return_val_if_fail (DB_AGENT_IS_SESSION (self), NULL);
  g_return_val_if_fail (question != NULL, NULL);

  turn.question = valid = g_strstrip (g_utf8_make_valid (question, -1));
  turn.approver = dba_unattended_get_approver (dba_core_get_settings (self->core));

  if (*valid == '\0' || self->guards->len == 0)
    g_set_error_literal (&cause, DBA_ERROR, DBA_ERROR_USAGE,
                         *valid == '\0' ? _ ("The question is empty")
                                        : _ ("No database was named"));
  else if (dba_conversation_ask (self->conversation, self->guards, &turn, cancellable, &cause))
    return dba_library_new_answer (self->conversation);

  fail (error, cause);
  return NULL;
}
