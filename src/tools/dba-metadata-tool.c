/* The whole structure in one call, for outside callers that begin by asking for it. */

#include "tools/dba-alias-tools.h"

#include "base/dba-json.h"
#include "knowledge/dba-schema-text.h"
#include "tools/dba-table-tools.h"

static void
add_columns (JsonObject *object, DbaGuard *guard, const DbaTable *table, GString *text)
{
  JsonArray *columns = dba_json_add_array (object, "columns");

  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];
      JsonObject *item = dba_json_array_add_object (columns);

      dba_json_set_string (item, "name", column->name);
      dba_json_set_string (item, "type", column->type);
      json_object_set_boolean_member (item, "nullable", column->nullable);
      json_object_set_boolean_member (item, "primary_key", column->primary_key);
      json_object_set_boolean_member (item, "sensitive",
                                      dba_guard_is_masked (guard, table, column->name));
      dba_json_set_string (item, "comment", column->comment);
      g_string_append_printf (text, "%s%s %s", i > 0 ? ", " : "", column->name, column->type);
    }
}

static void
add_keys (JsonObject *object, DbaCatalog *catalog, const DbaTable *table, GString *text)
{
  JsonArray *keys = dba_json_add_array (object, "foreign_keys");

  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = table->foreign_keys->pdata[i];
      JsonObject *item = dba_json_array_add_object (keys);

      dba_json_set_strings (item, "columns", key->columns);
      dba_json_set_string (item, "target_schema", key->target_schema);
      dba_json_set_string (item, "target_table", key->target_table);
      dba_json_set_strings (item, "target_columns", key->target_columns);
      dba_schema_text_append_key (g_string_append (text, "  "), catalog, table, key);
      g_string_append_c (text, '\n');
    }
}

static void
add_table (JsonArray *tables, DbaGuard *guard, DbaCatalog *catalog, const DbaTable *table,
           GString *text)
{
  JsonObject *object = dba_json_array_add_object (tables);

  dba_table_summarize (object, table);
  json_object_set_member (object, "row_count", json_object_dup_member (object, "row_estimate"));
  json_object_remove_member (object, "row_estimate");

  dba_schema_text_append_name (text, catalog, table);
  add_columns (object, guard, table, g_string_append (text, " ("));
  add_keys (object, catalog, table, g_string_append (text, ")\n"));
}

static gboolean
run_get_metadata (const DbaInvocation *call, GError **error)
{
  g_auto (GStrv) names = dba_json_dup_strv (call->arguments, "tables");
  g_autoptr (DbaCatalog) catalog =
      dba_guard_load_catalog (call->guard, FALSE, call->cancellable, error);
  g_autoptr (JsonObject) data = json_object_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_named = names != NULL ? g_strv_length (names) : 0;
  JsonArray *tables = NULL;
  JsonObject *raw = NULL;

  if (catalog == NULL)
    return FALSE;

  dba_json_set_string (data, "driver", call->result->driver);
  tables = dba_json_add_array (data, "tables");
  g_string_printf (text, "%s\n", catalog->server_version);
  for (guint i = 0; i < (n_named ?: catalog->tables->len); i++)
    {
      const DbaTable *table = n_named > 0 ? dba_catalog_find_table (catalog, names[i], error)
                                          : catalog->tables->pdata[i];

      if (table == NULL)
        return FALSE;
      add_table (tables, call->guard, catalog, table, text);
    }

  raw = dba_json_add_object (data, "raw");
  dba_json_set_string (raw, "server_version", catalog->server_version);
  dba_json_set_string (raw, "default_schema", catalog->default_schema);

  call->result->text = g_strdup (text->str);
  call->result->data = g_steal_pointer (&data);
  call->result->data_is_masked = TRUE;
  return TRUE;
}

const DbaTool dba_get_database_metadata_tool = {
  .name = "get_database_metadata",
  .description = "Get the tables with their columns, types, keys and estimated row counts.",
  .access = DBA_ACCESS_READ,
  .params = (const DbaParam[]){ { "tables", DBA_PARAM_STRINGS, "Only these tables" },
                                { DBA_DRIVER_PARAM },
                                { DBA_CREDENTIALS_PARAM },
                                { 0 } },
  .run = run_get_metadata,
  .only_for_outsiders = TRUE,
};
