/* dbagent route: how a question would be answered. It calls no model and runs no query. */

#include "cli/dba-cli.h"

#include "app/dba-choice.h"
#include "base/dba-error.h"
#include "base/dba-json.h"
#include "cli/dba-output.h"

#include <glib/gi18n.h>

static void
add_route (JsonObject *decision, const DbaRoute *route)
{
  g_auto (GStrv) components = dba_components_dup_ids (route->components);
  g_autofree char *reason = dba_route_dup_reason (route);
  gboolean is_about_tables =
      route->intent->subject & (DBA_COMPONENT_SCHEMA | DBA_COMPONENT_DOCUMENTATION);
  gboolean wants_rows = route->intent->subject & DBA_COMPONENT_DATA
                            ? g_strcmp0 (route->guidance, "write-query") != 0
                            : route->intent->subject & DBA_COMPONENT_PLAN;

  dba_json_set_string (decision, "intent", route->intent->id);
  dba_json_set_string (decision, "user_role", route->role->id);
  dba_json_set_string (decision, "role_source", dba_route_get_source_name (route));
  dba_json_set_string (decision, "reason", reason);
  json_object_set_double_member (decision, "confidence", route->confidence);
  dba_json_set_strv (decision, "components", (const char *const *) components);
  json_object_set_null_member (decision, "format");
  dba_json_set_string (decision, "format", route->format != NULL ? route->format->id : NULL);
  json_object_set_boolean_member (decision, "needs_metadata_discovery",
                                  route->intent->subject != 0);
  json_object_set_boolean_member (decision, "needs_query_generation",
                                  route->intent->subject != 0 && !is_about_tables);
  json_object_set_boolean_member (decision, "needs_execution",
                                  dba_route_may_execute (route) && wants_rows);
  json_object_set_boolean_member (decision, "needs_plan_analysis",
                                  (route->components & DBA_COMPONENT_PLAN) != 0);
  json_object_set_boolean_member (decision, "may_execute", dba_route_may_execute (route));
}

static void
add_limits (JsonObject *decision, const DbaRoute *route, DbaCore *core, guint own_timeout_ms)
{
  DbaSettings *settings = dba_core_get_settings (core);
  gboolean timeout_is_set =
      dba_settings_get_source (settings, "limits.timeout_ms") != DBA_SOURCE_DEFAULT;
  guint timeout_ms = own_timeout_ms ?: timeout_is_set ? 0 : route->role->timeout_ms;
  DbaLimits limits;

  dba_core_get_limits (core, &limits);
  dba_choice_fix_limits (settings, &limits);
  if (dba_route_may_execute (route))
    json_object_set_int_member (decision, "data_limit", dba_limits_get_data_limit (&limits, route));
  else
    json_object_set_null_member (decision, "data_limit");
  json_object_set_int_member (decision, "timeout_ms",
                              timeout_ms ?: dba_settings_get_int (settings, "limits.timeout_ms"));
}

static void
add_database (JsonObject *decision, DbaGuard *guard, const DbaPolicy *policy, DbaCatalog *catalog)
{
  JsonArray *schemas = dba_json_add_array (decision, "allowed_schemas");
  const char *last = NULL;

  json_object_set_null_member (decision, "primary_schema");
  json_object_set_null_member (decision, "target_database");
  if (guard == NULL)
    return;

  dba_json_set_string (decision, "target_database", dba_guard_get_name (guard));
  dba_json_set_string (decision, "primary_schema",
                       policy->primary_schema ?: catalog->default_schema);
  for (guint i = 0; i < catalog->tables->len; i++)
    if (g_strcmp0 (((DbaTable *) catalog->tables->pdata[i])->schema, last) != 0)
      json_array_add_string_element (schemas,
                                     last = ((DbaTable *) catalog->tables->pdata[i])->schema);
}

static void
add_line_cb (JsonObject *decision, const char *name, JsonNode *node, gpointer list)
{
  g_auto (GStrv) items = dba_json_dup_strv (decision, name);
  g_autofree char *joined = items != NULL ? g_strjoinv (", ", items) : NULL;
  g_autoptr (GString) other = g_string_new (NULL);

  if (!JSON_NODE_HOLDS_NULL (node))
    dba_json_append_node (other, node);
  dba_output_add_item (list, name, joined ?: dba_json_get_string (decision, name) ?: other->str);
}

static gboolean
print_decision (DbaCli *self, JsonObject *decision, const char *format, GError **error)
{
  g_autoptr (DbaResult) list = dba_output_new_list ("field value");

  if (g_str_has_prefix (format, "json"))
    return dba_output_print_json (decision, error);

  json_object_foreach_member (decision, add_line_cb, list);
  return dba_output_print_list (list, self->options, error);
}

static gboolean
decide (DbaCli *self, const DbaRoute *route, GPtrArray *guards, const char *format, GError **error)
{
  DbaGuard *guard = guards != NULL ? dba_route_find_guard (route->database, guards) : NULL;
  g_autoptr (DbaPolicy) policy = guard != NULL ? dba_guard_dup_policy (guard) : dba_policy_new ();
  g_autoptr (JsonObject) decision = json_object_new ();
  g_autoptr (DbaCatalog) catalog = NULL;

  if (guard != NULL
      && (catalog = dba_guard_load_catalog (guard, FALSE, self->cancellable, error)) == NULL)
    return FALSE;

  add_route (decision, route);
  add_limits (decision, route, self->core, policy->timeout_ms);
  add_database (decision, guard, policy, catalog);

  return print_decision (self, decision, format, error);
}

gboolean
dba_cli_run_route (DbaCli *self, GError **error)
{
  const char *format = dba_output_get_format (self->options, error);
  g_autofree char *question = format != NULL ? dba_cli_read_question (self, error) : NULL;
  g_autoptr (GPtrArray) guards = NULL;
  g_autoptr (DbaRoute) route = NULL;
  DbaChoice choice;

  if (question == NULL || !dba_choice_load (&choice, dba_core_get_settings (self->core), error))
    return FALSE;

  if ((dba_options_has (self->options, "db") || dba_options_has (self->options, "demo"))
      && (guards = dba_cli_open_databases (self, NULL, error)) == NULL)
    return FALSE;

  route = dba_route_new (question, &choice, guards);
  dba_route_match_database (route, question, guards, self->cancellable);
  return decide (self, route, guards, format, error);
}
