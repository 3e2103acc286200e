#include "agent/dba-fan-out.h"

#include "base/dba-json.h"
#include "support/test-guard.h"

#define ITEMS " FROM orders o JOIN items i ON i.order_id = o.id"

/* The table that repeats the summed rows, or NULL where there must be no warning. */
static const struct
{
  const char *sql, *many;
} cases[] = {
  { "SELECT sum(o.total)" ITEMS, "items" },
  { "SELECT round(AVG(total), 2)" ITEMS " WHERE i.quantity > 1", "items" },
  { "SELECT sum(total) FROM items, orders WHERE (order_id = orders.id AND quantity = 2)", "items" },
  { "SELECT sum(total) FROM orders LEFT OUTER JOIN items ON orders.id = order_id", "items" },
  { "SELECT o.id" ITEMS " GROUP BY o.id HAVING sum(o.total) > 5", "items" },
  { "SELECT sum(CASE WHEN o.total > 5 THEN o.total ELSE 0 END)" ITEMS, "items" },
  { "SELECT sum(o.total)" ITEMS " WHERE i.removed IS NULL", "items" },
  { "SELECT sum(p.amount)" ITEMS " JOIN payments p ON p.order_id = o.id", "items" },
  { "SELECT sum(amount) FROM payments JOIN items USING (order_id)", "items" },
  { "SELECT sum(c.credit) FROM customers c JOIN orders o ON o.customer_id = c.id", "orders" },
  { "SELECT 1 UNION SELECT (SELECT sum(o.total)" ITEMS ")", "items" },
  { "WITH paid AS (SELECT order_id, sum(amount) AS n FROM payments GROUP BY 1) "
    "SELECT sum(paid.n) FROM paid JOIN items ON items.order_id = paid.order_id",
    "items" },

  { "SELECT sum(total) FROM orders", NULL },
  { "SELECT sum(i.quantity)" ITEMS, NULL },
  { "SELECT sum(i.quantity * o.total)" ITEMS, NULL },
  { "SELECT c.id, sum(o.total) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY 1",
    NULL },
  { "SELECT sum(quantity)" ITEMS " JOIN customers c ON c.id = o.customer_id", NULL },
  { "SELECT sum(DISTINCT o.total), max(o.total), count(o.total)" ITEMS, NULL },
  { "SELECT sum(CASE WHEN o.total > 5 THEN 1 ELSE 0 END), sum(o.total > 5)" ITEMS, NULL },
  { "SELECT i.id AS line, sum(o.total)" ITEMS " GROUP BY line", NULL },
  { "SELECT sum(o.total)" ITEMS " WHERE i.id = 7", NULL },
  { "SELECT sum(o.total) FROM orders o LEFT JOIN items i ON i.order_id = o.id WHERE i.id IS NULL",
    NULL },
  { "SELECT sum(o.total)" ITEMS " AND i.id = (SELECT max(id) FROM items WHERE order_id = o.id)",
    NULL },
  { "SELECT sum(total) FROM orders WHERE id IN (SELECT order_id FROM items)", NULL },
  { "SELECT sum(o.total) FROM orders o JOIN (SELECT DISTINCT order_id FROM items) i "
    "ON i.order_id = o.id",
    NULL },
  { "WITH items AS (SELECT 1 AS order_id) SELECT sum(o.total)" ITEMS, NULL },
  { "SELECT sum(o.total) FROM orders o JOIN per_order v ON v.order_id = o.id", NULL },
  { "SELECT sum(o.total) FROM orders o JOIN nowhere n ON n.order_id = o.id", NULL },
  { "SELECT sum( FROM orders JOIN", NULL },
  { "SELECT sum(total) FROM orders JOIN , items USING () JOIN () GROUP", NULL },
};

/* These need keys that no name could suggest. */
static const char *const keyed_cases[] = {
  "SELECT sum(o.total) FROM orders o JOIN invoices v ON v.order_id = o.id",
  "SELECT t.tag, sum(o.total) FROM orders o JOIN tags t ON t.order_id = o.id GROUP BY t.tag",
  "SELECT sum(o.total) FROM orders o JOIN tags t ON t.order_id = o.id WHERE t.tag = 'gift'",
  ("SELECT l.name, sum(o.total) FROM orders o JOIN tags t ON t.order_id = o.id "
   "JOIN labels l ON l.code = t.tag GROUP BY l.name"),
};

static DbaCatalog *
create_shop (DbaConnection *connection, gboolean with_keys)
{
  const char *key = with_keys ? "PRIMARY KEY" : "";
  const char *link = with_keys ? ", FOREIGN KEY (order_id) REFERENCES orders (id)" : "";

  dba_test_execute (connection, "CREATE TABLE customers (id int %s, credit int)", key);
  dba_test_execute (connection, "CREATE TABLE orders (id int %s, customer_id int, total int)", key);
  dba_test_execute (connection,
                    "CREATE TABLE items (id int %s, order_id int, quantity int, removed date%s)",
                    key, link);
  dba_test_execute (connection, "CREATE TABLE payments (id int %s, order_id int, amount int%s)",
                    key, link);
  dba_test_execute (connection, "CREATE TABLE invoices (id int %s, order_id int UNIQUE)", key);
  dba_test_execute (connection,
                    "CREATE TABLE tags (order_id int, tag char(9), PRIMARY KEY (order_id, tag))");
  dba_test_execute (connection, "CREATE TABLE labels (code char(9) PRIMARY KEY, name text)");
  dba_test_execute (connection, "CREATE VIEW per_order AS SELECT DISTINCT order_id FROM items");

  return dba_connection_load_catalog (connection, TRUE, NULL, NULL);
}

static void
expect (DbaCatalog *catalog, const char *sql, const char *many)
{
  g_autoptr (DbaFanOut) found = dba_fan_out_find (catalog, sql);

  if (g_strcmp0 (found != NULL ? found->many : NULL, many) != 0)
    dba_test_report ("%s: %s", sql, found != NULL ? found->many : "no warning");
}

static void
test_declared (DbaTestDatabase *database)
{
  g_autoptr (DbaCatalog) catalog = create_shop (database->connection, TRUE);
  g_autoptr (DbaFanOut) first = dba_fan_out_find (catalog, cases[0].sql);

  g_assert_cmpstr (first->call, ==, "sum(o.total)");
  g_assert_cmpstr (first->summed, ==, "orders");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    expect (catalog, cases[i].sql, cases[i].many);
  for (gsize i = 0; i < G_N_ELEMENTS (keyed_cases); i++)
    expect (catalog, keyed_cases[i], NULL);
  expect (catalog, "SELECT sum(o.total) FROM orders o JOIN tags t ON t.order_id = o.id", "tags");
}

static void
test_guessed (DbaTestDatabase *database)
{
  g_autoptr (DbaCatalog) catalog = create_shop (database->connection, FALSE);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    expect (catalog, cases[i].sql, cases[i].many);
}

static DbaCatalog *
load_sample (const char *folder, const char *name)
{
  g_autofree char *path = g_strdup_printf ("%s/databases/%s.sqlite", folder, name);
  g_autoptr (DbaAddress) address = dba_engines_parse_url (path, NULL);
  g_autoptr (DbaConnection) connection = dba_connection_new (address);

  return dba_connection_load_catalog (connection, FALSE, NULL, NULL);
}

/* The gold queries of Spider and SQL-Eval are right, so a warning would be a false alarm. */
static void
test_gold (void)
{
  g_autofree char *folder = dba_test_build_data_path ("text2sql");
  g_autofree char *path = g_build_filename (folder ?: "", "questions.jsonl", NULL);
  g_autoptr (GHashTable) catalogs =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) dba_catalog_unref);
  g_autoptr (GString) warned = g_string_new (NULL);
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;

  if (folder == NULL)
    return;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  lines = g_strsplit (g_strchomp (text), "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    {
      g_autoptr (JsonObject) question = dba_json_parse_object (*line, -1, NULL);
      const char *name = dba_json_get_string (question, "db");
      const char *sql = dba_json_get_string (question, "gold_sql");
      g_autoptr (DbaFanOut) found = NULL;

      if (!g_hash_table_contains (catalogs, name))
        g_hash_table_insert (catalogs, g_strdup (name), load_sample (folder, name));
      if ((found = dba_fan_out_find (g_hash_table_lookup (catalogs, name), sql)) == NULL)
        continue;

      g_test_message ("%s repeats %s in %s", found->many, found->call, sql);
      g_string_append_printf (warned, "%s ", dba_json_get_string (question, "id"));
    }

  g_assert_cmpstr (warned->str, ==, "");
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/fan-out/declared", DBA_TEST_ENGINES, test_declared);
  dba_test_add_database ("/fan-out/guessed", "sqlite", test_guessed);
  g_test_add_func ("/fan-out/gold", test_gold);

  return g_test_run ();
}
