#include "ui/schema/dba-schema-menu.h"

#include "base/dba-json.h"
#include "db/dba-catalog-queries.h"
#include "db/dba-engine.h"
#include "knowledge/dba-dictionary.h"
#include "sql/dba-quote.h"
#include "sql/dba-selection.h"
#include "ui/common/dba-menus.h"

#include <glib/gi18n.h>

/* With more columns than this, a new query says * for them. */
#define MAX_LISTED_COLUMNS 40
#define N_ROWS 100

static void
add_table_item (GMenu *section, const char *label, const char *action, const DbaTable *table)
{
  dba_menu_add_item (section, label, action, g_variant_new ("(ss)", table->schema, table->name));
}

static void
add_note_item (GMenu *section, const DbaTable *table, const char *column)
{
  dba_menu_add_item (section, _ ("Add _Note…"), "schema.note",
                     g_variant_new ("(sss)", table->schema, table->name, column));
}

static GVariant *
new_select (DbaCatalog *catalog, const DbaTable *table, const char *name)
{
  g_autoptr (GString) list = g_string_new (NULL);
  guint n_listed = table->columns->len <= MAX_LISTED_COLUMNS ? table->columns->len : 0;
  g_autofree char *sql = NULL;

  if (!dba_dialect_is_sql (catalog->dialect))
    return g_variant_new_take_string (dba_catalog_dup_rows_query (catalog, table, NULL, N_ROWS));

  for (guint i = 0; i < n_listed; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];
      g_autofree char *quoted = dba_sql_quote_name (catalog->dialect, column->name);

      g_string_append_printf (list, "%s%s", i > 0 ? ",\n       " : "", quoted);
    }

  sql = dba_sql_select_first (catalog->dialect, N_ROWS, "%s\nFROM %s",
                              n_listed > 0 ? list->str : "*", name);
  return g_variant_new_printf ("%s;\n", sql);
}

static GVariant *
new_document_tab (DbaCatalog *catalog, const DbaTable *table)
{
  g_autoptr (GPtrArray) tables = g_ptr_array_new ();
  g_autoptr (JsonObject) tab = NULL;

  g_ptr_array_add (tables, (gpointer) table);
  tab = dba_dictionary_new_tab (catalog, tables);

  return g_variant_new_take_string (dba_json_object_to_string (tab));
}

static void
add_table_items (GMenu *menu, DbaSchemaNode *node, DbaGuard *guard, gboolean in_scope)
{
  const DbaEngine *engine = dba_connection_get_engine (dba_guard_get_connection (guard));
  g_autofree char *name = dba_catalog_dup_table_name (node->catalog, node->table);
  GMenu *section = dba_menu_add_section (menu, NULL);

  add_table_item (section, _ ("_Browse Rows"), "win.browse-table", node->table);
  add_table_item (section, _ ("Show _Structure"), "win.show-structure", node->table);
  add_table_item (section, _ ("Show in _Diagram"), "win.show-diagram", node->table);
  dba_menu_add_item (section, _ ("Docu_ment"), "win.open-tab",
                     new_document_tab (node->catalog, node->table));
  dba_menu_add_item (section, _ ("New _Query"), "win.open-sql",
                     new_select (node->catalog, node->table, name));

  section = dba_menu_add_section (menu, NULL);
  if (in_scope)
    {
      dba_menu_add_item (section, _ ("D_escribe"), "win.ask",
                         g_variant_new_printf (_ ("Describe the table %s"), name));
      dba_menu_add_item (section, _ ("_Ask About It…"), "win.draft",
                         g_variant_new_printf (_ ("In the table %s, "), name));
    }
  else
    dba_menu_add_item (section, _ ("Change the Agent’s Sc_ope…"), "win.show-safety", NULL);
  add_note_item (section, node->table, "");

  section = dba_menu_add_section (menu, NULL);
  add_table_item (section, _ ("E_xport All Rows…"), "win.export-table", node->table);
  if (node->table->kind == DBA_TABLE_TABLE && engine->importer != NULL)
    dba_menu_add_item (section, _ ("_Import Rows…"), "win.import-into",
                       g_variant_new_string (name));

  dba_menu_add_item (dba_menu_add_section (menu, NULL), _ ("_Copy Name"), "schema.copy",
                     g_variant_new_string (name));
}

static void
add_column_items (GMenu *menu, DbaSchemaNode *node, DbaGuard *guard, gboolean in_scope)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  g_autofree char *table = dba_catalog_dup_table_name (node->catalog, node->table);
  g_autofree char *name = dba_sql_quote_name (node->catalog->dialect, node->column->name);
  g_autofree char *counts =
      dba_catalog_dup_counts_query (node->catalog, node->table, node->column->name);
  gboolean masked = dba_guard_is_masked (guard, node->table, node->column->name);
  GMenu *section = dba_menu_add_section (menu, NULL);

  if (counts != NULL)
    dba_menu_add_item (section, _ ("Count Each _Value"), "win.run-sql",
                       g_variant_new_string (counts));
  add_table_item (section, _ ("Show _Structure"), "win.show-structure", node->table);

  section = dba_menu_add_section (menu, NULL);
  if (in_scope)
    dba_menu_add_item (section, _ ("_Ask About It…"), "win.draft",
                       g_variant_new_printf (_ ("In the column %s of %s, "), name, table));
  if (in_scope && policy->exposure == DBA_EXPOSURE_MASKED_ROWS)
    dba_menu_add_item (
        section, masked ? _ ("Show to the _Model") : _ ("Mask from the _Model"), "schema.mask",
        g_variant_new ("(sssb)", node->schema, node->table->name, node->column->name, !masked));
  add_note_item (section, node->table, node->column->name);

  dba_menu_add_item (dba_menu_add_section (menu, NULL), _ ("_Copy Name"), "schema.copy",
                     g_variant_new_string (name));
}

static void
add_definition_items (GMenu *menu, DbaSchemaNode *node, const char *name, const char *definition)
{
  GMenu *section = dba_menu_add_section (menu, NULL);

  if (definition != NULL)
    dba_menu_add_item (section, _ ("Open _Definition"), "win.open-sql",
                       g_variant_new_string (definition));
  dba_menu_add_item (section, _ ("_Copy Name"), "schema.copy",
                     g_variant_new_take_string (dba_sql_quote_name (node->catalog->dialect, name)));
}

static void
add_key_items (GMenu *menu, DbaSchemaNode *node)
{
  const DbaTable *target =
      dba_catalog_get_table (node->catalog, node->key->target_schema, node->key->target_table);
  GMenu *section = dba_menu_add_section (menu, NULL);

  if (target != NULL)
    add_table_item (section, _ ("_Browse Referenced Table"), "win.browse-table", target);
  add_table_item (section, _ ("Show in _Diagram"), "win.show-diagram", node->table);
}

GMenuModel *
dba_schema_menu_new (DbaSchemaNode *node, DbaGuard *guard, gboolean in_scope)
{
  GMenu *menu = g_menu_new ();

  if (node->kind == DBA_NODE_TABLE)
    add_table_items (menu, node, guard, in_scope);
  else if (node->kind == DBA_NODE_COLUMN)
    add_column_items (menu, node, guard, in_scope);
  else if (node->kind == DBA_NODE_KEY)
    add_key_items (menu, node);
  else if (node->kind == DBA_NODE_INDEX)
    add_definition_items (menu, node, node->index->name, node->index->definition);
  else if (node->kind == DBA_NODE_ROUTINE)
    add_definition_items (menu, node, node->routine->name, node->routine->definition);
  else
    dba_menu_add_item (menu, _ ("_Refresh"), "schema.refresh", NULL);

  return G_MENU_MODEL (menu);
}
