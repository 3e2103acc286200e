/* libdbagent: ask a database questions from your own program, under DB Agent's guard.
 * This header is the whole of its public interface. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define DB_AGENT_ERROR (db_agent_error_quark ())

/**
 * DbAgentError:
 * @DB_AGENT_ERROR_FAILED: none of the others
 * @DB_AGENT_ERROR_USAGE: a wrong argument or setting
 * @DB_AGENT_ERROR_REFUSED: the connection's policy said no
 * @DB_AGENT_ERROR_CONNECT: the database cannot be reached, or went away
 * @DB_AGENT_ERROR_AUTH: a password or key is missing or wrong
 * @DB_AGENT_ERROR_NO_MODEL: no model has been set up
 * @DB_AGENT_ERROR_MODEL: the model's provider failed
 *
 * Cancelling, timeouts and missing files are in the domain %G_IO_ERROR.
 */
typedef enum
{
  DB_AGENT_ERROR_FAILED,
  DB_AGENT_ERROR_USAGE,
  DB_AGENT_ERROR_REFUSED,
  DB_AGENT_ERROR_CONNECT,
  DB_AGENT_ERROR_AUTH,
  DB_AGENT_ERROR_NO_MODEL,
  DB_AGENT_ERROR_MODEL,
} DbAgentError;

GQuark db_agent_error_quark (void);

/**
 * DbAgentEvent:
 * @DB_AGENT_EVENT_TEXT: more of the model's reply
 * @DB_AGENT_EVENT_STATUS: what is being waited for
 * @DB_AGENT_EVENT_TOOL: the name of a tool that begins
 * @DB_AGENT_EVENT_QUERY: a statement that has run
 *
 * What an event's text is. Later releases may add to these.
 */
typedef enum
{
  DB_AGENT_EVENT_TEXT,
  DB_AGENT_EVENT_STATUS,
  DB_AGENT_EVENT_TOOL,
  DB_AGENT_EVENT_QUERY,
} DbAgentEvent;

/**
 * DbAgentEventFunc:
 * @event: what happened
 * @text: its text, in UTF-8
 * @user_data: (closure): as given
 */
typedef void (*DbAgentEventFunc) (DbAgentEvent event, const char *text, gpointer user_data);

#define DB_AGENT_TYPE_ANSWER (db_agent_answer_get_type ())
G_DECLARE_FINAL_TYPE (DbAgentAnswer, db_agent_answer, DB_AGENT, ANSWER, GObject)

const char *db_agent_answer_get_text (DbAgentAnswer *self);
const char *db_agent_answer_get_query (DbAgentAnswer *self);
const char *const *db_agent_answer_get_warnings (DbAgentAnswer *self);
const char *const *db_agent_answer_get_columns (DbAgentAnswer *self);
guint64 db_agent_answer_get_n_rows (DbAgentAnswer *self);
char *db_agent_answer_dup_value (DbAgentAnswer *self, guint64 row, guint column);
char *db_agent_answer_to_json (DbAgentAnswer *self);

#define DB_AGENT_TYPE_SESSION (db_agent_session_get_type ())
G_DECLARE_FINAL_TYPE (DbAgentSession, db_agent_session, DB_AGENT, SESSION, GObject)

DbAgentSession *db_agent_session_new (GError **error);
gboolean db_agent_session_configure (DbAgentSession *self, const char *key, const char *value,
                                     GError **error);
gboolean db_agent_session_add_database (DbAgentSession *self, const char *database,
                                        GCancellable *cancellable, GError **error);
DbAgentAnswer *db_agent_session_ask (DbAgentSession *self, const char *question,
                                     DbAgentEventFunc func, gpointer user_data,
                                     GCancellable *cancellable, GError **error);

G_END_DECLS
