/* What the tree and the diagram make of a real catalog. */

#include "db/dba-connection.h"
#include "engines/dba-engines.h"
#include "support/test-support.h"
#include "ui/diagram/dba-diagram.h"
#include "ui/schema/dba-schema-masks.h"
#include "ui/schema/dba-schema-outline.h"

#include <sqlite3.h>

static const char script[] =
    "CREATE TABLE customers (id INTEGER PRIMARY KEY, name, email UNIQUE, Größe);"
    "CREATE TABLE orders (id INTEGER PRIMARY KEY, total, customer_id REFERENCES CUSTOMERS,"
    "                     lost REFERENCES dropped (id));"
    "CREATE TABLE back_orders (note, order_id REFERENCES orders (ID));"
    "CREATE TABLE letters (body, address REFERENCES customers (email));"
    "CREATE VIEW totals AS SELECT total FROM orders;"
    "CREATE TRIGGER stamp AFTER INSERT ON orders BEGIN SELECT 1; END;";

static const struct Search
{
  const char *path, *text, *expected;
} searches[] = {
  { "/schema/search/whole-name-first", "ORDERS", "orders back_orders" },
  { "/schema/search/column", "mail", "customers >email" },
  { "/schema/search/table-and-column", "\"orders\".total", "orders >total" },
  { "/schema/search/beyond-ascii", "GRÖßE", "customers >Größe" },
  { "/schema/search/trigger", "stam", "stamp" },
  { "/schema/search/no-pattern", "%", "" },
};

static const struct Diagram
{
  const char *path, *focus;
  DbaDetail detail;
  guint n_edges;
  const char *expected;
} diagrams[] = {
  { "/schema/diagram/names", NULL, DBA_DETAIL_NAMES, 3, "back_orders customers letters orders" },
  { "/schema/diagram/neighbours-both-ways", "orders", DBA_DETAIL_NAMES, 2,
    "back_orders customers orders" },
  { "/schema/diagram/keys-and-their-targets", "letters", DBA_DETAIL_KEYS, 1,
    "customers:id:email+2 letters:address+1" },
  { "/schema/diagram/view-on-request", "totals", DBA_DETAIL_COLUMNS, 0, "totals:total" },
};

static const DbaInk ink = { .family = "Sans", .text_size = 14 };

static DbaCatalog *
load_catalog (void)
{
  g_autofree char *path = dba_test_build_scratch_path ("shop.db");
  g_autoptr (DbaAddress) address = NULL;
  g_autoptr (DbaConnection) connection = NULL;
  sqlite3 *db = NULL;

  sqlite3_open (path, &db);
  g_assert_cmpint (sqlite3_exec (db, script, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (db);
  address = dba_engines_parse_url (path, NULL);
  connection = dba_connection_new (address);

  return dba_connection_load_catalog (connection, FALSE, NULL, NULL);
}

/* Takes @lines. Each level of depth is a ">". */
static void
check_lines (GPtrArray *lines, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < lines->len; i++)
    {
      g_autofree char *title = dba_schema_node_dup_title (lines->pdata[i]);

      g_string_append_printf (text, "%s%.*s%s", i > 0 ? " " : "",
                              (int) DBA_SCHEMA_NODE (lines->pdata[i])->depth, ">>>>", title);
    }
  g_ptr_array_unref (lines);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_outline (void)
{
  g_autoptr (DbaCatalog) catalog = load_catalog ();
  g_autoptr (GHashTable) flipped = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *lines = dba_schema_outline_list (catalog, flipped);
  DbaSchemaNode *letters = lines->pdata[3], *views = lines->pdata[5];

  letters->expanded = TRUE;
  views->expanded = FALSE;
  dba_schema_outline_remember (letters, flipped);
  dba_schema_outline_remember (views, flipped);
  check_lines (lines, "Tables >back_orders >customers >letters >orders Views >totals Triggers");
  check_lines (dba_schema_outline_list (catalog, flipped),
               "Tables >back_orders >customers >letters >>body >>address >>Foreign Keys >orders "
               "Views Triggers");
}

static void
test_search (gconstpointer data)
{
  const struct Search *c = data;
  g_autoptr (DbaCatalog) catalog = load_catalog ();
  g_auto (GStrv) words = dba_schema_search_split (c->text);

  check_lines (dba_schema_search (catalog, (const char **) words, NULL), c->expected);
}

static void
test_correct_mask (void)
{
  g_autoptr (DbaCatalog) catalog = load_catalog ();
  g_autoptr (DbaPolicy) policy = dba_policy_new ();

  policy->masked = g_strsplit ("Customers.Name orders.total", " ", -1);
  dba_schema_correct_mask (policy, catalog, "main", "customers", "name", FALSE);
  g_assert_cmpstrv (policy->masked, ((const char *[]){ "orders.total", NULL }));
  g_assert_cmpstrv (policy->unmasked, ((const char *[]){ "main.customers.name", NULL }));

  dba_schema_correct_mask (policy, catalog, "main", "customers", "name", TRUE);
  g_assert_cmpstrv (policy->masked,
                    ((const char *[]){ "orders.total", "main.customers.name", NULL }));
  g_assert_null (policy->unmasked[0]);
}

static void
test_diagram (gconstpointer data)
{
  const struct Diagram *c = data;
  g_autoptr (DbaCatalog) catalog = load_catalog ();
  g_autoptr (DbaDiagram) diagram = dba_diagram_new (
      catalog, NULL, c->focus != NULL ? dba_catalog_get_table (catalog, NULL, c->focus) : NULL,
      c->detail, &ink, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < diagram->boxes->len; i++)
    {
      const DbaBox *box = DBA_BOX (diagram, i);

      g_string_append_printf (text, "%s%s", i > 0 ? " " : "", box->title);
      for (guint j = 0; j < box->columns->len; j++)
        g_string_append_printf (text, ":%s", ((DbaTableColumn *) box->columns->pdata[j])->name);
      if (box->n_more > 0)
        g_string_append_printf (text, "+%u", box->n_more);
    }
  g_assert_cmpstr (text->str, ==, c->expected);
  g_assert_cmpuint (diagram->edges->len, ==, c->n_edges);
}

/* SQLite lets a key name its target in another case, or leave the column out. */
static void
test_ports (void)
{
  static const guint rows[][2] = { { 1, 0 }, { 1, 2 }, { 2, 0 } };
  g_autoptr (DbaCatalog) catalog = load_catalog ();
  g_autoptr (DbaDiagram) diagram =
      dba_diagram_new (catalog, NULL, NULL, DBA_DETAIL_COLUMNS, &ink, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_assert_cmpfloat (DBA_EDGE (diagram->edges, i)->from_y, ==, dba_box_get_row_y (rows[i][0]));
      g_assert_cmpfloat (DBA_EDGE (diagram->edges, i)->to_y, ==, dba_box_get_row_y (rows[i][1]));
    }
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  g_test_add_func ("/schema/outline/remembers-what-is-open", test_outline);
  for (gsize i = 0; i < G_N_ELEMENTS (searches); i++)
    g_test_add_data_func (searches[i].path, &searches[i], test_search);
  g_test_add_func ("/schema/mask/last-word-stands", test_correct_mask);
  for (gsize i = 0; i < G_N_ELEMENTS (diagrams); i++)
    g_test_add_data_func (diagrams[i].path, &diagrams[i], test_diagram);
  g_test_add_func ("/schema/diagram/lines-join-the-columns", test_ports);

  return g_test_run ();
}
