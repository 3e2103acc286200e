/* The tools that list and describe tables, from the part of the catalog that is in scope. */

#include "tools/dba-tool-private.h"

#include "base/dba-json.h"
#include "knowledge/dba-schema-text.h"
#include "knowledge/dba-table-search.h"
#include "sql/dba-quote.h"
#include "tools/dba-table-tools.h"

void
dba_table_summarize (JsonObject *object, const DbaTable *table)
{
  dba_json_set_string (object, "schema", table->schema);
  dba_json_set_string (object, "name", table->name);
  dba_json_set_string (object, "kind", dba_schema_text_get_kind (table));
  dba_json_set_string (object, "comment", table->comment);
  if (table->row_estimate >= 0)
    json_object_set_int_member (object, "row_estimate", table->row_estimate);
  else
    json_object_set_null_member (object, "row_estimate");
}

static void
append_heading (GString *text, DbaCatalog *catalog, const DbaTable *table, const char *note)
{
  dba_schema_text_append_name (text, catalog, table);
  g_string_append_printf (text, ": %s", dba_schema_text_get_kind (table));
  if (table->row_estimate >= 0)
    g_string_append_printf (text, ", about %" G_GINT64_FORMAT " rows", table->row_estimate);
  dba_schema_text_append_comment (text, table->comment);
  dba_schema_text_append_note (text, note);
  g_string_append_c (text, '\n');
}

static gboolean
list_tables (const DbaInvocation *call, gboolean refresh, GError **error)
{
  g_autoptr (DbaCatalog) catalog =
      refresh ? dba_guard_load_catalog (call->guard, TRUE, call->cancellable, error)
              : dba_table_search_load_catalog (call->guard, call->cancellable, error);
  GString *text = NULL;
  JsonArray *tables = NULL;

  if (catalog == NULL)
    return FALSE;

  text = g_string_new (refresh ? "The schema has been read again. " : "");
  g_string_append_printf (text, "Tables and views: %u\n", catalog->tables->len);
  call->result->data = json_object_new ();
  tables = dba_json_add_array (call->result->data, "tables");
  for (guint i = 0; i < catalog->tables->len; i++)
    {
      append_heading (text, catalog, catalog->tables->pdata[i], NULL);
      dba_table_summarize (dba_json_array_add_object (tables), catalog->tables->pdata[i]);
    }
  call->result->text = g_string_free (text, FALSE);

  return TRUE;
}

static gboolean
run_list_tables (const DbaInvocation *call, GError **error)
{
  return list_tables (call, FALSE, error);
}

const DbaTool dba_list_tables_tool = {
  .name = "list_tables",
  .description = "List all tables and views, with estimated row counts. In a large database, use "
                 "search_tables.",
  .access = DBA_ACCESS_READ,
  .params = (const DbaParam[]){ { 0 } },
  .run = run_list_tables,
};

static gboolean
run_refresh_schema (const DbaInvocation *call, GError **error)
{
  return list_tables (call, TRUE, error);
}

const DbaTool dba_refresh_schema_tool = {
  .name = "refresh_schema",
  .description = "Read the schema again, after someone has changed it.",
  .access = DBA_ACCESS_READ,
  .params = (const DbaParam[]){ { 0 } },
  .run = run_refresh_schema,
};

static void
describe_column (GString *text, JsonObject *object, DbaCatalog *catalog,
                 const DbaTableColumn *column, gboolean masked, const char *note)
{
  g_autofree char *name = dba_sql_quote_name (catalog->dialect, column->name);

  /* The default of a personal column is one of its values. */
  const char *default_value = masked ? NULL : column->default_value;

  g_string_append_printf (text, "  %s %s%s%s%s%s%s%s", name, column->type,
                          column->primary_key ? " PRIMARY KEY" : "",
                          column->nullable ? "" : " NOT NULL",
                          column->generated ? " GENERATED" : "", default_value ? " DEFAULT " : "",
                          default_value ?: "", masked ? " (sensitive: masked for you)" : "");
  dba_schema_text_append_comment (text, column->comment);
  dba_schema_text_append_note (text, note);
  g_string_append_c (text, '\n');

  dba_json_set_string (object, "name", column->name);
  dba_json_set_string (object, "type", column->type);
  json_object_set_boolean_member (object, "nullable", column->nullable);
  json_object_set_boolean_member (object, "primary_key", column->primary_key);
  json_object_set_boolean_member (object, "sensitive", masked);
  dba_json_set_string (object, "default", column->default_value);
  dba_json_set_string (object, "comment", column->comment);
  dba_json_set_string (object, "note", note);
}

static void
describe_index (GString *text, JsonObject *object, const DbaIndex *index)
{
  JsonArray *columns = NULL;

  dba_json_set_string (object, "name", index->name);
  json_object_set_boolean_member (object, "unique", index->unique);
  columns = dba_json_add_array (object, "columns");

  g_string_append_printf (text, "%s %s (", index->unique ? "Unique index" : "Index", index->name);
  for (guint i = 0; i < index->columns->len; i++)
    {
      g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", (char *) index->columns->pdata[i]);
      json_array_add_string_element (columns, index->columns->pdata[i]);
    }
  g_string_append (text, ")\n");
}

static gboolean
run_describe_table (const DbaInvocation *call, GError **error)
{
  const DbaTable *table = NULL;
  g_autoptr (DbaCatalog) catalog = dba_invocation_load_table (call, &table, error);
  g_autoptr (DbaLessons) lessons = NULL;
  const char *note = NULL;
  JsonObject *data = NULL;
  JsonArray *list = NULL;
  GString *text = NULL;

  if (catalog == NULL)
    return FALSE;

  /* A table that cannot be sampled can still be described; no value of it is shown here. */
  dba_guard_inspect_table (call->guard, table, call->cancellable, NULL);

  lessons = dba_lessons_load_visible (call->guard, call->cancellable, NULL);
  note = dba_lessons_get_note (lessons, catalog, table, NULL);
  text = g_string_new (NULL);
  data = call->result->data = json_object_new ();
  append_heading (text, catalog, table, note);
  dba_table_summarize (data, table);
  dba_json_set_string (data, "note", note);

  list = dba_json_add_array (data, "columns");
  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      describe_column (text, dba_json_array_add_object (list), catalog, column,
                       dba_guard_is_masked (call->guard, table, column->name),
                       dba_lessons_get_note (lessons, catalog, table, column->name));
    }

  list = dba_json_add_array (data, "indexes");
  for (guint i = 0; i < table->indexes->len; i++)
    describe_index (text, dba_json_array_add_object (list), table->indexes->pdata[i]);

  dba_relations_describe (catalog, table, text, data);
  call->result->text = g_string_free (text, FALSE);

  return TRUE;
}

const DbaTool dba_describe_table_tool = {
  .name = "describe_table",
  .description = "Get a table's columns, types, defaults, indexes and foreign keys.",
  .access = DBA_ACCESS_READ,
  .essential = TRUE,
  .params =
      (const DbaParam[]){
          { "table", DBA_PARAM_STRING, "The table or view", .required = TRUE },
          { 0 },
      },
  .run = run_describe_table,
};
