/* The routes that a front end fills its menus from. */

#include "serve/dba-rest-routes.h"

#include "base/dba-json.h"
#include "engines/dba-engines.h"

/* The label of "data_analyst" is "Data Analyst", whatever language the server runs in. */
static void
add_choice (JsonArray *list, const char *id)
{
  JsonObject *item = dba_json_array_add_object (list);
  g_autofree char *label = g_strdelimit (g_strdup (id), "_", ' ');

  for (char *at = label; *at != '\0'; at++)
    if (at == label || at[-1] == ' ')
      *at = g_ascii_toupper (*at);

  dba_json_set_string (item, "value", id);
  dba_json_set_string (item, "label", label);
}

char *
dba_rest_list_roles (const DbaRestRequest *request, GError **error)
{
  g_autoptr (JsonObject) reply = json_object_new ();
  JsonArray *list = dba_json_add_array (reply, "roles");

  for (const DbaRole *role = dba_roles_get_all (); role->id != NULL; role++)
    add_choice (list, role->id);

  return dba_json_object_to_string (reply);
}

char *
dba_rest_list_formats (const DbaRestRequest *request, GError **error)
{
  g_autoptr (JsonObject) reply = json_object_new ();
  JsonArray *list = dba_json_add_array (reply, "formats");

  for (const DbaAnswerFormat *format = dba_answer_formats_get_all (); format->id != NULL; format++)
    add_choice (list, format->id);

  return dba_json_object_to_string (reply);
}

char *
dba_rest_list_intents (const DbaRestRequest *request, GError **error)
{
  g_autoptr (JsonObject) reply = json_object_new ();
  JsonArray *list = dba_json_add_array (reply, "intents");

  for (const DbaQuestionIntent *intent = dba_intents_get_all (); intent->id != NULL; intent++)
    add_choice (list, intent->id);

  return dba_json_object_to_string (reply);
}

char *
dba_rest_list_drivers (const DbaRestRequest *request, GError **error)
{
  g_autoptr (JsonObject) reply = json_object_new ();
  JsonArray *list = dba_json_add_array (reply, "drivers");

  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    {
      JsonObject *item = dba_json_array_add_object (list);

      dba_json_set_string (item, "name", (*engine)->id);
      dba_json_set_string (item, "label", (*engine)->title);
      dba_json_set_string (item, "toolkit", (*engine)->dialect->name);
    }

  return dba_json_object_to_string (reply);
}

static void
describe_schema (JsonObject *item, DbaGuard *guard, DbaCatalog *catalog, const char *schema)
{
  const DbaEngine *engine = dba_guard_get_engine (guard);
  g_autofree char *partition = g_strconcat (dba_guard_get_name (guard), "_", schema, NULL);
  JsonArray *tables = NULL;
  JsonArray *views = NULL;
  gint64 n_rows = 0;

  dba_json_set_string (item, "database_name", dba_guard_get_name (guard));
  dba_json_set_string (item, "schema", schema);
  dba_json_set_string (item, "database_type", engine->id);
  dba_json_set_string (item, "partition", partition);
  tables = dba_json_add_array (item, "tables");
  views = dba_json_add_array (item, "views");

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];
      gboolean is_view =
          table->kind == DBA_TABLE_VIEW || table->kind == DBA_TABLE_MATERIALIZED_VIEW;

      if (!g_str_equal (table->schema, schema))
        continue;
      json_array_add_string_element (is_view ? views : tables, table->name);
      n_rows += is_view ? 0 : MAX (table->row_estimate, 0);
    }

  json_object_set_int_member (item, "table_count", json_array_get_length (tables));
  json_object_set_int_member (item, "view_count", json_array_get_length (views));
  json_object_set_int_member (item, "total_rows", n_rows);
}

static JsonObject *
load_schemas (const DbaRestRequest *request, GError **error)
{
  g_autoptr (JsonObject) reply = json_object_new ();
  JsonArray *list = dba_json_add_array (reply, "schemas");

  for (guint i = 0; i < request->guards->len; i++)
    {
      DbaGuard *guard = request->guards->pdata[i];
      g_autoptr (DbaCatalog) catalog = dba_guard_load_catalog (
          guard, FALSE, dba_exchange_get_cancellable (request->exchange), error);

      if (catalog == NULL)
        return NULL;
      for (guint j = 0; j < catalog->schemas->len; j++)
        describe_schema (dba_json_array_add_object (list), guard, catalog,
                         catalog->schemas->pdata[j]);
    }

  return g_steal_pointer (&reply);
}

char *
dba_rest_list_schemas (const DbaRestRequest *request, GError **error)
{
  g_autoptr (JsonObject) reply = load_schemas (request, error);

  return reply != NULL ? dba_json_object_to_string (reply) : NULL;
}

char *
dba_rest_get_schema (const DbaRestRequest *request, GError **error)
{
  g_autoptr (JsonObject) all = load_schemas (request, error);
  JsonArray *list = dba_json_get_array (all, "schemas");

  if (all == NULL)
    return NULL;

  for (guint i = 0; i < json_array_get_length (list); i++)
    {
      JsonObject *item = json_array_get_object_element (list, i);

      if (g_str_equal (dba_json_get_string (item, "schema"), request->name)
          || g_str_equal (dba_json_get_string (item, "partition"), request->name))
        return dba_json_object_to_string (item);
    }

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "There is no schema named \"%s\".",
               request->name);
  return NULL;
}
