/* POST ask: one turn of the agent, with the reply of "dbagent ask --json". */

#include "serve/dba-rest-routes.h"

#include "agent/dba-response.h"
#include "app/dba-choice.h"
#include "app/dba-conversation.h"
#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-json.h"
#include "serve/dba-unattended.h"
#include "tools/dba-reach.h"

static const char *const text_members[] = { "question",   "database",     "role", "format",
                                            "components", "conversation", NULL };

static gboolean
check_member (JsonObject *body, const char *name, GError **error)
{
  gboolean is_switch = g_str_equal (name, "stream");
  JsonNode *value = json_object_get_member (body, name);

  if (!is_switch && !g_strv_contains (text_members, name))
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "There is no member \"%s\".", name);
      dba_text_hint_nearest (error, name, text_members);
      return FALSE;
    }
  if (JSON_NODE_HOLDS_NULL (value)
      || json_node_get_value_type (value) == (is_switch ? G_TYPE_BOOLEAN : G_TYPE_STRING))
    return TRUE;

  return dba_fail_usage (error, "\"%s\" must be %s.", name,
                         is_switch ? "true or false" : "a string");
}

static JsonObject *
parse_body (GBytes *bytes, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (JsonObject) body = dba_json_parse_object (g_bytes_get_data (bytes, NULL) ?: "",
                                                       g_bytes_get_size (bytes), &cause);
  g_autofree char *question = g_strdup (dba_json_get_string (body, "question") ?: "");
  g_autoptr (GList) names = NULL;

  if (body == NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "The body is not a JSON object: %s",
                   cause->message);
      return NULL;
    }

  names = json_object_get_members (body);
  for (GList *l = names; l != NULL; l = l->next)
    if (!check_member (body, l->data, error))
      return NULL;

  if (*g_strstrip (question) != '\0')
    return g_steal_pointer (&body);

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, "\"question\" is missing or empty.");
  return NULL;
}

static gboolean
load_choice (DbaChoice *choice, DbaSettings *settings, JsonObject *body, GError **error)
{
  return dba_choice_load (choice, settings, error)
         && dba_choice_set (choice, dba_json_get_string (body, "role"),
                            dba_json_get_string (body, "format"),
                            dba_json_get_string (body, "components"), error);
}

static GPtrArray *
choose_databases (GPtrArray *served, const char *name, GError **error)
{
  g_autoptr (GPtrArray) chosen = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < served->len; i++)
    if (name == NULL || g_str_equal (name, dba_guard_get_name (served->pdata[i])))
      g_ptr_array_add (chosen, g_object_ref (served->pdata[i]));

  if (chosen->len > 0)
    return g_steal_pointer (&chosen);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "No database named \"%s\" is served.",
               name);
  return NULL;
}

static gboolean
is_served (GPtrArray *guards, const char *(*get_key) (DbaGuard *guard), const char *key)
{
  for (guint i = 0; i < guards->len; i++)
    if (g_strcmp0 (key, get_key (guards->pdata[i])) == 0)
      return TRUE;

  return FALSE;
}

/* A chart or a combination is made of what other databases gave. */
static const char *
get_source (const DbaStep *step)
{
  if (step->result == NULL || step->result->chart != NULL
      || g_strcmp0 (step->message->tool_name, "combine") == 0)
    return NULL;

  return step->result->database;
}

/* The model would be sent every step. An older release's questions do not name their first
 * database, so the results are looked at too. */
static gboolean
is_all_served (GPtrArray *guards, DbaConversation *conversation)
{
  g_autofree char *database = dba_conversation_dup_database (conversation);
  g_autoptr (GPtrArray) steps = dba_conversation_dup_steps (conversation);

  for (guint i = 0; i < steps->len; i++)
    {
      const DbaStep *step = steps->pdata[i];
      const char *source = get_source (step);

      if (source != NULL && !is_served (guards, dba_guard_get_name, source))
        return FALSE;
      if (step->database != NULL && !is_served (guards, dba_core_get_database_id, step->database))
        return FALSE;
      for (char **other = step->others; other != NULL && *other != NULL; other++)
        if (!is_served (guards, dba_core_get_database_id, *other))
          return FALSE;
    }

  return is_served (guards, dba_core_get_database_id, database);
}

/* The store also has the owner's conversations about databases that are not served. */
static DbaConversation *
open_conversation (const DbaRestRequest *request, const char *id, GError **error)
{
  g_autoptr (DbaConversation) conversation = NULL;

  if (id == NULL)
    return dba_conversation_new (request->core);

  conversation = dba_conversation_load (request->core, id, NULL);
  if (conversation != NULL && g_str_equal (dba_conversation_get_id (conversation), id)
      && is_all_served (request->guards, conversation))
    return g_steal_pointer (&conversation);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "There is no conversation \"%s\".", id);

  return NULL;
}

static void
event_cb (const DbaEvent *event, gpointer exchange)
{
  g_autoptr (JsonObject) data = json_object_new ();
  g_autofree char *json = NULL;
  const char *name = NULL;

  if (event->kind == DBA_EVENT_TEXT || event->kind == DBA_EVENT_STATUS)
    {
      name = event->kind == DBA_EVENT_TEXT ? "text" : "status";
      dba_json_set_string (data, "text", event->text);
    }
  else if (event->kind == DBA_EVENT_TOOL_STARTED)
    {
      name = "tool_call";
      dba_json_set_string (data, "name", event->call->name);
    }
  else if (event->kind == DBA_EVENT_STEP && event->step->kind == DBA_STEP_TOOL)
    {
      name = "tool_result";
      json_object_set_boolean_member (data, "ok", event->step->result->error_code == NULL);
      dba_json_set_string (data, "query", event->step->result->sql);
      dba_json_set_string (data, "error", event->step->result->error_message);
    }

  if (name != NULL)
    dba_exchange_send_event (exchange, name, json = dba_json_object_to_string (data));
}

static char *
write_answer (DbaConversation *conversation)
{
  g_autoptr (GPtrArray) steps = dba_conversation_dup_steps (conversation);
  g_auto (DbaResponse) response = { 0 };

  dba_response_init (&response, steps);
  return dba_response_to_json (&response, dba_conversation_get_id (conversation));
}

char *
dba_rest_ask (const DbaRestRequest *request, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (request->core);
  DbaExchange *exchange = request->exchange;
  g_autoptr (JsonObject) body = parse_body (dba_exchange_get_body (exchange), error);
  g_autoptr (DbaConversation) conversation = NULL;
  g_autoptr (GPtrArray) guards = NULL;
  DbaChoice choice;
  DbaTurn turn = {
    .question = dba_json_get_string (body, "question"),
    .approver = dba_unattended_get_approver (settings),
    .choice = &choice,
    .reach = &(DbaReach){ 0 }, /* a client gets no file or command, whatever the settings allow */
    .user_data = exchange,
  };

  if (body == NULL || !load_choice (&choice, settings, body, error)
      || !(guards =
               choose_databases (request->guards, dba_json_get_string (body, "database"), error))
      || !(conversation =
               open_conversation (request, dba_json_get_string (body, "conversation"), error)))
    return NULL;

  if (dba_json_get_boolean (body, "stream", dba_exchange_accepts_events (exchange)))
    turn.func = event_cb;

  return dba_conversation_ask (conversation, guards, &turn, dba_exchange_get_cancellable (exchange),
                               error)
             ? write_answer (conversation)
             : NULL;
}
