#include "base/dba-json.h"
#include "knowledge/dba-dictionary.h"
#include "knowledge/dba-lessons.h"
#include "support/test-tools.h"

static DbaStore *
get_store (GObject *guard, gboolean create, GError **error)
{
  g_autofree char *path = dba_test_build_scratch_path ("store.db");

  if (g_object_get_data (guard, "store") == NULL)
    g_object_set_data_full (guard, "store", dba_store_open (path, error),
                            (GDestroyNotify) dba_store_free);

  return g_object_get_data (guard, "store");
}

static void
teach (DbaGuard *guard, const char *table, const char *column, const char *note)
{
  g_autoptr (DbaLesson) lesson = dba_lesson_new (DBA_LESSON_NOTE, "", table, column, note);

  g_assert_true (dba_lessons_save (guard, lesson, NULL));
}

static void
test_contents (DbaTestDatabase *database)
{
  g_autoptr (GObject) owner = g_object_new (G_TYPE_OBJECT, NULL);
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  gboolean is_mysql = dba_test_database_is (database, "mysql");
  g_autoptr (DbaCatalog) catalog = NULL;
  g_autoptr (DbaToolResult) result = NULL;
  g_autofree char *whole = NULL;

  dba_test_execute (database->connection,
                    "CREATE TABLE papers (id int PRIMARY KEY, order_id int NOT NULL, "
                    "copies int DEFAULT 7 %s, email varchar(40) DEFAULT 'desk@example.com' UNIQUE, "
                    "FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE)",
                    is_mysql ? "COMMENT 'To print'" : "");
  if (dba_test_database_is (database, "postgres"))
    dba_test_execute (database->connection, "COMMENT ON COLUMN papers.copies IS 'To print'");
  dba_lessons_attach (guard, "shop", get_store, owner);
  dba_test_guard_change (guard, "{'description': 'A tiny shop', 'scope': ['papers', 'orders']}");
  teach (guard, "papers", "", "Paperwork");
  teach (guard, "papers", "copies", "Never zero");
  teach (guard, "orders", "total", "Feeds the payroll");

  catalog = dba_guard_load_catalog (guard, TRUE, NULL, NULL);
  whole = dba_dictionary_dup_documentation (guard, catalog, NULL);
  dba_test_assert_holds (whole, "\nA tiny shop\n");
  dba_test_assert_holds (whole, "desk@example.com");
  dba_test_assert_holds (whole, "Feeds the payroll");

  result = dba_test_call (guard, "data_dictionary", "{`table`: [`Papers`, `orders`, `orders`]}");
  dba_test_assert_holds (result->text, "## papers\n\n*Table · 4 columns*\n\nPaperwork\n");
  dba_test_assert_holds (result->text, " | foreign key, not null | ");
  dba_test_assert_holds (result->text, " | unique |  |  |\n");
  dba_test_assert_holds (result->text, dba_test_database_is (database, "sqlite")
                                           ? "| `7` | Never zero |"
                                           : "| `7` | To print — Never zero |");
  dba_test_assert_holds (result->text, "- `customer_id` — orders_customer\n");
  dba_test_assert_holds (result->text,
                         "### Refers to\n\n- `papers.order_id` → `orders.id`, ON DELETE CASCADE");
  dba_test_assert_holds (result->text, "### Referred to by\n\n- `papers.order_id`");
  dba_test_assert_lacks (result->text, "desk@example.com");
  dba_test_assert_lacks (result->text, "payroll");
  g_assert_cmpstr (dba_json_get_string (dba_json_get_object (result->data, "tab"), "key"), ==,
                   "papers, orders");
}

static void
test_personal_values (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaCatalog) catalog = NULL;
  g_autoptr (DbaToolResult) result = NULL;
  g_autofree char *whole = NULL;

  dba_test_execute (database->connection,
                    "CREATE TABLE desks (id int, owner varchar(40) DEFAULT 'ada@example.com')");
  dba_test_execute (database->connection, "INSERT INTO desks (id) VALUES (1), (2), (3)");
  dba_test_execute (database->connection,
                    "CREATE VIEW spare AS SELECT id FROM desks WHERE owner <> 'bob@example.com'");
  dba_test_guard_change (guard, "{'scope': ['desks', 'spare']}");
  catalog = dba_guard_load_catalog (guard, TRUE, NULL, NULL);
  result = dba_test_call (guard, "data_dictionary", "{`table`: [`desks`, `spare`]}");
  whole = dba_dictionary_dup_documentation (guard, catalog, NULL);

  dba_test_assert_holds (result->text, "## spare\n");
  dba_test_assert_lacks (result->text, "ada@example.com");
  dba_test_assert_lacks (result->text, "bob@example.com");
  dba_test_assert_holds (whole, "ada@example.com");
  dba_test_assert_holds (whole, "bob@example.com");
}

static void
test_examples_run (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaCatalog) catalog = dba_guard_load_catalog (guard, TRUE, NULL, NULL);
  const DbaTable *customers = dba_catalog_get_table (catalog, NULL, "customers");
  g_autoptr (GPtrArray) some = g_ptr_array_new ();
  g_auto (GStrv) of_customers = dba_dictionary_dup_examples (catalog, customers);
  g_autofree char *context = NULL;

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      g_auto (GStrv) examples = dba_dictionary_dup_examples (catalog, catalog->tables->pdata[i]);

      for (char **sql = examples; *sql != NULL; sql++)
        {
          g_autoptr (DbaToolResult) result = dba_test_call_with_sql (guard, "query", *sql);

          if (result->error_code != NULL)
            dba_test_report ("%s: %s", *sql, result->text);
        }
    }

  dba_test_assert_holds (of_customers[1], "SELECT city, count(*)");
  dba_test_assert_holds (of_customers[2], "JOIN customers b ON b.id = a.customer_id");

  g_ptr_array_add (some, (gpointer) customers);
  context = dba_dictionary_dup_context (catalog, some);
  g_assert_true (g_str_has_prefix (context, "customers (id "));
  dba_test_assert_holds (context, ")\norders(customer_id) -> customers(id)");
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/dictionary/contents", DBA_TEST_ENGINES, test_contents);
  dba_test_add_database ("/dictionary/personal-values", DBA_TEST_ENGINES, test_personal_values);
  dba_test_add_database ("/dictionary/examples-run", DBA_TEST_ENGINES, test_examples_run);

  return g_test_run ();
}
