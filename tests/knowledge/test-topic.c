#include "knowledge/dba-topic.h"
#include "support/test-database.h"

static const struct
{
  const char *question, *topic;
} cases[] = {
  { "How many shops are there?", "shops " },
  { "What is the largest amount?", "sales " },
  { "List each refund's reason with the shop's town", "refunds sales shops " },
  { "What was the total amount in new york?", "shops sales (shops.town has the value 'New York')" },
  { "Who has a@example.com?", "" },
  { "Good morning", "" },
};

static DbaGuard *
open_shops (DbaTestDatabase *database)
{
  DbaConnection *connection = database->connection;

  dba_test_execute (connection, "CREATE TABLE shops (id int PRIMARY KEY, town text, email text)");
  dba_test_execute (connection, "CREATE TABLE sales (id int PRIMARY KEY, shop_id int, amount int, "
                                "paid char(1), FOREIGN KEY (shop_id) REFERENCES shops (id))");
  dba_test_execute (connection, "CREATE TABLE refunds (sale_id int, reason text)");
  dba_test_execute (connection, "INSERT INTO shops VALUES (1, 'New York', 'a@example.com'), "
                                "(2, 'York', 'a@example.com')");
  dba_test_execute (connection, "INSERT INTO sales VALUES (1, 1, 5, 'Y'), (2, 1, 5, 'N'), "
                                "(3, 2, 5, 'Y')");

  return dba_guard_new ("shops", connection, &(DbaPolicy){ 0 }, NULL);
}

static void
assert_topic (DbaGuard *guard, const char *question, gboolean with_codes, const char *expected)
{
  g_autoptr (DbaTopic) topic = dba_topic_new (guard, question, TRUE, NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < topic->tables->len; i++)
    g_string_append_printf (text, "%s ", ((DbaTable *) topic->tables->pdata[i])->name);
  dba_topic_append_mentions (text, topic);
  if (with_codes)
    dba_topic_append_codes (text, topic, topic->candidates, NULL, NULL);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_tables (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = open_shops (database);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_topic (guard, cases[i].question, FALSE, cases[i].topic);
  assert_topic (guard, "sales", TRUE, "sales -- sales.paid has 'Y', 'N'\n");
}

/* Each follows a look-up that was allowed, whose values must not be served again. */
static void
test_policies (DbaTestDatabase *database)
{
  const DbaPolicy policies[] = {
    { .exposure = DBA_EXPOSURE_SCHEMA_ONLY },
    { .approve_reads = TRUE },
    { .masked = (char *[]){ "shops.town", "sales.paid", NULL } },
    { .scope = (char *[]){ "refunds", NULL } },
  };
  g_autoptr (DbaGuard) guard = open_shops (database);

  for (gsize i = 0; i < G_N_ELEMENTS (policies); i++)
    {
      dba_guard_set_policy (guard, &(DbaPolicy){ 0 });
      assert_topic (guard, "York?", TRUE,
                    "shops (shops.town has the value 'York')-- sales.paid has 'Y', 'N'\n");
      dba_guard_set_policy (guard, &policies[i]);
      assert_topic (guard, "York?", TRUE, "");
    }
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/topic/tables", DBA_TEST_ENGINES, test_tables);
  dba_test_add_database ("/topic/policies", "sqlite", test_policies);

  return g_test_run ();
}
