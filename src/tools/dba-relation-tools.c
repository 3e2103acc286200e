/* The tools that tell what connects tables: foreign keys, routines and triggers. */

#include "tools/dba-tool-private.h"

#include "base/dba-json.h"
#include "knowledge/dba-joins.h"
#include "knowledge/dba-schema-text.h"
#include "sql/dba-quote.h"
#include "tools/dba-table-tools.h"

static void
add_relation (JsonArray *relations, const DbaTable *table, const DbaForeignKey *key)
{
  JsonObject *relation = dba_json_array_add_object (relations);

  dba_json_set_string (relation, "schema", table->schema);
  dba_json_set_string (relation, "table", table->name);
  dba_json_set_strings (relation, "columns", key->columns);
  dba_json_set_string (relation, "target_schema", key->target_schema);
  dba_json_set_string (relation, "target_table", key->target_table);
  dba_json_set_strings (relation, "target_columns", key->target_columns);
}

static const DbaTable *
get_target (DbaCatalog *catalog, const DbaForeignKey *key)
{
  return dba_catalog_get_table (catalog, key->target_schema, key->target_table);
}

void
dba_likely_joins_describe (DbaCatalog *catalog, GPtrArray *joins, const DbaTable *only,
                           GString *text)
{
  const char *heading = "Likely joins, guessed from the names:\n";

  for (guint i = 0; i < joins->len; i++)
    {
      const DbaJoin *join = joins->pdata[i];
      g_autofree char *column = NULL;
      g_autofree char *target_column = NULL;

      if (join->key != NULL || (only != NULL && only != join->table && only != join->target))
        continue;

      column = dba_sql_quote_name (catalog->dialect, join->column);
      target_column = dba_sql_quote_name (catalog->dialect, join->target_column);
      dba_schema_text_append_name (g_string_append (text, heading), catalog, join->table);
      g_string_append_printf (text, "(%s) -> ", column);
      dba_schema_text_append_name (text, catalog, join->target);
      g_string_append_printf (text, "(%s)\n", target_column);
      heading = "";
    }
}

void
dba_relations_describe (DbaCatalog *catalog, const DbaTable *only, GString *text, JsonObject *data)
{
  JsonArray *relations = dba_json_add_array (data, "relations");
  g_autoptr (DbaJoins) joins = dba_joins_new (catalog);

  for (guint t = 0; t < catalog->tables->len; t++)
    {
      const DbaTable *table = catalog->tables->pdata[t];

      for (guint k = 0; k < table->foreign_keys->len; k++)
        {
          const DbaForeignKey *key = table->foreign_keys->pdata[k];

          if (only != NULL && only != table && only != get_target (catalog, key))
            continue;

          dba_schema_text_append_key (text, catalog, table, key);
          g_string_append_c (text, '\n');
          add_relation (relations, table, key);
        }
    }

  if (json_array_get_length (relations) == 0)
    g_string_append (text, "No foreign keys are declared.\n");
  dba_likely_joins_describe (catalog, dba_joins_get_all (joins), only, text);
}

static gboolean
run_list_relations (const DbaInvocation *call, GError **error)
{
  const DbaTable *table = NULL;
  g_autoptr (DbaCatalog) catalog = dba_invocation_load_table (call, &table, error);
  GString *text = NULL;

  if (catalog == NULL)
    return FALSE;

  text = g_string_new (NULL);
  call->result->data = json_object_new ();
  dba_relations_describe (catalog, table, text, call->result->data);
  call->result->text = g_string_free (text, FALSE);

  return TRUE;
}

const DbaTool dba_list_relations_tool = {
  .name = "list_relations",
  .description = "List foreign keys, which say how to join tables.",
  .access = DBA_ACCESS_READ,
  .params =
      (const DbaParam[]){
          { "table", DBA_PARAM_STRING, "Only the keys from or to this table" },
          { 0 },
      },
  .run = run_list_relations,
};

static GHashTable *
find_related (DbaCatalog *catalog)
{
  GHashTable *related = g_hash_table_new (NULL, NULL);

  for (guint t = 0; t < catalog->tables->len; t++)
    {
      DbaTable *table = catalog->tables->pdata[t];

      for (guint k = 0; k < table->foreign_keys->len; k++)
        {
          g_hash_table_add (related, table);
          g_hash_table_add (related,
                            (gpointer) get_target (catalog, table->foreign_keys->pdata[k]));
        }
    }

  return related;
}

static gboolean
run_get_schema_graph (const DbaInvocation *call, GError **error)
{
  g_autoptr (DbaCatalog) catalog =
      dba_guard_load_catalog (call->guard, FALSE, call->cancellable, error);
  g_autoptr (GHashTable) related = NULL;
  JsonArray *isolated = NULL;
  GString *text = NULL;

  if (catalog == NULL)
    return FALSE;

  text = g_string_new (NULL);
  call->result->data = json_object_new ();
  dba_relations_describe (catalog, NULL, text, call->result->data);

  related = find_related (catalog);
  isolated = dba_json_add_array (call->result->data, "isolated_tables");
  for (guint i = 0; i < catalog->tables->len; i++)
    if (!g_hash_table_contains (related, catalog->tables->pdata[i]))
      {
        g_autofree char *name = dba_catalog_dup_table_name (catalog, catalog->tables->pdata[i]);

        g_string_append (text, json_array_get_length (isolated) > 0 ? ", " : "Without keys: ");
        g_string_append (text, name);
        json_array_add_string_element (isolated, name);
      }
  call->result->text = g_string_free (text, FALSE);

  return TRUE;
}

const DbaTool dba_get_schema_graph_tool = {
  .name = "get_schema_graph",
  .description = "Get every foreign key, and the tables that have none.",
  .access = DBA_ACCESS_READ,
  .params = (const DbaParam[]){ { 0 } },
  .run = run_get_schema_graph,
};

static const char *const routine_kinds[] = {
  [DBA_ROUTINE_FUNCTION] = "function",
  [DBA_ROUTINE_PROCEDURE] = "procedure",
  [DBA_ROUTINE_TRIGGER] = "trigger",
  NULL,
};

/* Without its body, which can name tables that are out of scope, and hold secrets. */
static void
describe_routine (GString *text, JsonObject *object, DbaCatalog *catalog, const DbaRoutine *routine)
{
  g_autofree char *name = dba_sql_quote_table (catalog->dialect, routine->schema, routine->name);

  g_string_append_printf (text, "%s %s %s%s%s", routine_kinds[routine->kind], name,
                          routine->signature ?: "", routine->table ? " on " : "",
                          routine->table ?: "");
  dba_schema_text_append_comment (text, routine->comment);
  g_string_append_c (text, '\n');

  dba_json_set_string (object, "schema", routine->schema);
  dba_json_set_string (object, "name", routine->name);
  dba_json_set_string (object, "kind", routine_kinds[routine->kind]);
  dba_json_set_string (object, "signature", routine->signature);
  dba_json_set_string (object, "table", routine->table);
  dba_json_set_string (object, "comment", routine->comment);
}

static gboolean
run_list_routines (const DbaInvocation *call, GError **error)
{
  g_autoptr (DbaCatalog) catalog =
      dba_guard_load_catalog (call->guard, FALSE, call->cancellable, error);
  const char *kind = dba_json_get_string (call->arguments, "kind");
  JsonArray *routines = NULL;
  GString *text = NULL;

  if (catalog == NULL)
    return FALSE;

  text = g_string_new (NULL);
  call->result->data = json_object_new ();
  routines = dba_json_add_array (call->result->data, "routines");
  for (guint i = 0; i < catalog->routines->len; i++)
    {
      const DbaRoutine *routine = catalog->routines->pdata[i];

      if (kind == NULL || g_str_equal (kind, routine_kinds[routine->kind]))
        describe_routine (text, dba_json_array_add_object (routines), catalog, routine);
    }
  if (text->len == 0)
    g_string_append (text, "There are none.");
  call->result->text = g_string_free (text, FALSE);

  return TRUE;
}

const DbaTool dba_list_routines_tool = {
  .name = "list_routines",
  .description = "List stored functions, procedures and triggers.",
  .access = DBA_ACCESS_READ,
  .params =
      (const DbaParam[]){
          { "kind", DBA_PARAM_STRING, "Only this kind", .choices = routine_kinds },
          { 0 },
      },
  .run = run_list_routines,
};
