#include "base/dba-json.h"
#include "support/test-database.h"
#include "tools/dba-tool.h"

/* NULL stands for no advice at all. */
static const struct
{
  const char *sql, *advice;
} cases[] = {
  { "SELECT contry FROM shops", "shops.country" },
  { "SELECT s.shop_country FROM shops s", "shops.country" },
  { "SELECT s.amount FROM shops s JOIN sales ON shop_id = s.id", "sales.amount" },
  { "SELECT amount FROM shops", "sales.amount needs JOIN sales ON sales.shop_id = shops.id." },
  { "SELECT shops.country FROM sales", "JOIN shops ON sales.shop_id = shops.id." },
  { "SELECT id FROM shops JOIN sales ON shop_id = shops.id", "shops.id, sales.id." },
  { "SELECT zebra FROM sales", "CREATE TABLE sales (" },
  { "SELECT * FROM shop", "Similar names: shops" },
  { "SELECT * FROM shops WHERE country = 'Frnace'", "shops.country has values such as 'France'." },
  { "SELECT count(*) FROM shops s WHERE s.country IN ('x', 'Cote d''Ivoir')", "'Cote d''Ivoire'" },
  { "SELECT sum(amount) FROM sales WHERE state = 'complete'", "'C'" },
  { "SELECT * FROM shops WHERE country = 'France' AND id = 99", NULL },
  { "SELECT * FROM shops WHERE country = 'Frnace' OR id = 1", NULL },
  { "SELECT * FROM shops WHERE country LIKE '%land'", NULL },
  { "SELECT * FROM shops WHERE email = 'a@example.org'", NULL },
  { "SELECT FROM WHERE", NULL },
  { "DELETE FROM shop", NULL },
};

static DbaGuard *
open_shops (DbaTestDatabase *database)
{
  g_autoptr (DbaPolicy) policy = dba_policy_new ();

  dba_test_execute (database->connection,
                    "CREATE TABLE shops (id int PRIMARY KEY, country text, email text)");
  dba_test_execute (database->connection,
                    "CREATE TABLE sales (id int, shop_id int, amount int, state text, "
                    "FOREIGN KEY (shop_id) REFERENCES shops (id))");
  dba_test_execute (database->connection,
                    "INSERT INTO shops VALUES (1, 'France', 'a@example.com'), "
                    "(2, 'Cote d''Ivoire', 'b@example.com')");
  dba_test_execute (database->connection, "INSERT INTO sales VALUES (1, 1, 5, 'C')");

  return dba_guard_new ("shops", database->connection, policy, NULL);
}

static char *
advise (DbaGuard *guard, const char *sql, guint n_repairs)
{
  g_autoptr (GPtrArray) guards = g_ptr_array_new ();
  g_autoptr (GString) arguments = g_string_new ("{\"sql\": ");
  g_autoptr (DbaToolResult) result = NULL;
  DbaToolContext context = { guards, .max_rows = 10, .n_repairs = n_repairs };

  g_ptr_array_add (guards, guard);
  dba_json_append_string (arguments, sql, -1);
  result = dba_tools_run (&context, "query", g_string_append_c (arguments, '}')->str, NULL);
  g_test_message ("%s: %s", sql, result->text);
  g_assert_true (g_str_has_suffix (result->text, result->advice ?: ""));

  return g_strdup (result->advice);
}

static void
test_advice (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = open_shops (database);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *advice = advise (guard, cases[i].sql, 0);

      if (cases[i].advice == NULL)
        g_assert_cmpstr (advice, ==, NULL);
      else
        dba_test_assert_holds (advice, cases[i].advice);
    }
}

static void
test_value_of_the_wrong_type (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = open_shops (database);
  g_autofree char *advice = advise (guard, "SELECT * FROM sales WHERE amount = 'five'", 0);

  dba_test_assert_holds (advice, "sales.amount has values such as '5'");
}

static void
test_pattern_in_the_wrong_case (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = open_shops (database);
  g_autofree char *advice = advise (guard, "SELECT * FROM shops WHERE country LIKE '%fran%'", 0);

  dba_test_assert_holds (advice, "shops.country has values such as 'France'.");
  g_assert_null (advise (guard, "SELECT * FROM shops WHERE country LIKE 'Fr%' AND id = 9", 0));
}

static void
test_limits (DbaTestDatabase *database)
{
  const char *misspelt = "SELECT id FROM shops WHERE country = 'france'";
  const DbaPolicy policies[] = { { .exposure = DBA_EXPOSURE_SCHEMA_ONLY },
                                 { .masked = (char *[]){ "shops.country", NULL } } };
  g_autoptr (DbaGuard) guard = open_shops (database);
  g_autofree char *third = advise (guard, misspelt, 2);

  dba_test_assert_holds (third, "'France'");
  g_assert_null (advise (guard, misspelt, 3));

  for (gsize i = 0; i < G_N_ELEMENTS (policies); i++)
    {
      dba_guard_set_policy (guard, &policies[i]);
      g_assert_null (advise (guard, misspelt, 0));
    }
}

static void
test_scope (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = open_shops (database);
  g_autofree char *advice = NULL;

  dba_guard_set_policy (guard, &(DbaPolicy){ .scope = (char *[]){ "shops", NULL } });
  advice = advise (guard, "SELECT amount FROM shops", 0);
  dba_test_assert_holds (advice, "CREATE TABLE shops");
  g_assert_null (strstr (advice, "sales"));
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/repair/advice", DBA_TEST_ENGINES, test_advice);
  dba_test_add_database ("/repair/wrong-type", "postgres", test_value_of_the_wrong_type);
  dba_test_add_database ("/repair/pattern", "postgres", test_pattern_in_the_wrong_case);
  dba_test_add_database ("/repair/limits", "sqlite", test_limits);
  dba_test_add_database ("/repair/scope", DBA_TEST_ENGINES, test_scope);

  return g_test_run ();
}
