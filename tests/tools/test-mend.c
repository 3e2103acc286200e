#include "support/test-database.h"
#include "tools/dba-mend.h"

/* NULL stands for no change. Whatever is mended must then run. */
static const struct
{
  const char *sql, *mended;
} names[] = {
  { "SELECT postCode FROM shops", "SELECT shops.post_code FROM shops" },
  { "SELECT shop_country FROM shops", "SELECT shops.country FROM shops" },
  { "SELECT s.amount FROM shops s JOIN sales x ON shop_id = s.id",
    "SELECT x.amount FROM shops s JOIN sales x ON shop_id = s.id" },
  { "SELECT id FROM shops JOIN sales ON shop_id = shops.id",
    "SELECT shops.id FROM shops JOIN sales ON shop_id = shops.id" },
  { "SELECT shops.country FROM shops AS s", "SELECT s.country FROM shops AS s" },
  { "SELECT sum(amount) FROM sales s WHERE country = 'France';",
    "SELECT sum(amount) FROM sales s JOIN shops ON shops.id = s.shop_id WHERE country = "
    "'France';" },
  { "SELECT shops.country FROM refunds",
    "SELECT shops.country FROM refunds JOIN sales ON sales.id = refunds.sale_id JOIN shops ON "
    "shops.id = sales.shop_id" },
  { "SELECT reason FROM refunds WHERE sale_id IN (SELECT id FROM sales WHERE country = 'x')",
    "SELECT reason FROM refunds WHERE sale_id IN (SELECT sales.id FROM sales JOIN shops ON "
    "shops.id = sales.shop_id WHERE country = 'x')" },
  { "SELECT shop.country FROM shop", "SELECT shop.country FROM shops AS shop" },
  { "SELECT country FROM shops", NULL },
  { "SELECT zebra FROM shops", NULL },
  { "SELECT count(*) AS amount, zebra FROM shops ORDER BY amount", NULL },
  { "SELECT amount FROM (SELECT id FROM shops) AS x", NULL },
  { "SELECT country FROM shops WHERE EXISTS (SELECT 1 FROM sales WHERE post_code > '')", NULL },
  { "SELECT country FROM t", NULL },
  { "SELECT FROM (", NULL },
}, values[] = {
  { "SELECT id FROM shops WHERE country = 'france'",
    "SELECT id FROM shops WHERE country = 'France'" },
  { "SELECT id FROM shops WHERE country IN ('x', 'cote d ivoire')",
    "SELECT id FROM shops WHERE country IN ('x', 'Cote d''Ivoire')" },
  { "SELECT id FROM shops WHERE country = 'Frnace'", NULL },
  { "SELECT id FROM shops WHERE post_code = '7.5'", NULL },
  { "SELECT id FROM shops WHERE email = 'A@EXAMPLE.COM'", NULL },
};

static void
test_mend (DbaTestDatabase *database)
{
  DbaConnection *connection = database->connection;
  g_autoptr (DbaGuard) guard = dba_guard_new ("shops", connection, &(DbaPolicy){ 0 }, NULL);
  g_autoptr (DbaCatalog) catalog = NULL;

  dba_test_execute (connection, "CREATE TABLE shops (id int PRIMARY KEY, country text, "
                                "post_code varchar(9), email text)");
  dba_test_execute (connection, "CREATE TABLE sales (id int PRIMARY KEY, shop_id int, amount int, "
                                "FOREIGN KEY (shop_id) REFERENCES shops (id))");
  dba_test_execute (connection, "CREATE TABLE refunds (sale_id int, reason text)");
  dba_test_execute (connection, "INSERT INTO shops VALUES (1, 'France', '75', 'a@example.com'), "
                                "(2, 'Cote d''Ivoire', '01', 'b@example.com')");
  catalog = dba_guard_load_catalog (guard, TRUE, NULL, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *mended = dba_mend_names (catalog, names[i].sql);

      g_assert_cmpstr (mended, ==, names[i].mended);
      if (mended != NULL)
        dba_test_execute (connection, "%s", mended);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    {
      g_autofree char *mended = dba_mend_values (guard, catalog, values[i].sql, NULL);

      g_assert_cmpstr (mended, ==, values[i].mended);
    }
}

/* Whichever way it is written, it runs as it is or once mended. */
static void
test_date_parts (DbaTestDatabase *database)
{
  static const char *const queries[][2] = {
    { "SELECT YEAR(paid_at) FROM payments", "2005" },
    { "SELECT month(p.paid_at) FROM payments p GROUP BY MONTH(p.paid_at)", "7" },
    { "SELECT EXTRACT(DAY FROM paid_at) FROM payments WHERE YEAR(paidAt) = 2005", "9" },
    { "SELECT HOUR(paid_at) FROM payments", "14" },
  };
  DbaConnection *connection = database->connection;
  g_autoptr (DbaGuard) guard = dba_guard_new ("payments", connection, &(DbaPolicy){ 0 }, NULL);
  g_autoptr (DbaCatalog) catalog = NULL;

  dba_test_execute (connection, "CREATE TABLE payments (paid_at timestamp, season int)");
  dba_test_execute (connection, "INSERT INTO payments VALUES ('2005-07-09 14:30:00', 2005)");
  catalog = dba_guard_load_catalog (guard, TRUE, NULL, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (queries); i++)
    {
      g_autofree char *mended = dba_mend_names (catalog, queries[i][0]);

      dba_test_assert_rows (connection, mended ?: queries[i][0], queries[i][1]);
    }

  g_assert_null (dba_mend_names (catalog, "SELECT YEAR(season) FROM payments"));
  g_assert_null (dba_mend_names (catalog, "SELECT YEAR("));
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/mend", DBA_TEST_ENGINES, test_mend);
  dba_test_add_database ("/mend-date-parts", DBA_TEST_ENGINES, test_date_parts);

  return g_test_run ();
}
