/* propose_index, on real engines. */

#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "sql/dba-quote.h"
#include "support/test-tuning.h"

#define BY_SHOP "SELECT * FROM sales WHERE shop = 7"

static DbaToolResult *
propose (DbaGuard *guard, const char *query, const char *index)
{
  return dba_test_run_tool (guard, NULL, NULL, "propose_index", "query", query, "sql", index, NULL);
}

static const char *
get_statement (DbaToolResult *result, guint rank)
{
  return dba_json_get_string (
      dba_json_array_get_object (dba_json_get_array (result->data, "proposals"), rank),
      "statement");
}

static const struct
{
  const char *where, *query;
  const char *best; /* NULL if nothing should be suggested */
} suggestions[] = {
  { NULL, BY_SHOP, "sales (shop)" },
  { NULL, "SELECT * FROM sales s WHERE s.flag = 1 AND 7 = s.buyer_id", "sales (buyer_id" },
  { NULL, "SELECT * FROM sales WHERE day BETWEEN 5 AND 900 AND shop = 7", "sales (shop, day)" },
  { NULL, "SELECT * FROM sales WHERE flag = 1 ORDER BY day DESC LIMIT 5", "day)" },
  { NULL, "SELECT s.* FROM sales s JOIN buyers b ON b.id = s.buyer_id WHERE b.zone = 3",
    "sales (buyer_id)" },
  { NULL, "SELECT (SELECT sum(day) FROM sales WHERE buyer_id = b.id) FROM buyers b WHERE id < 9",
    "sales (buyer_id)" },
  { NULL, "SELECT * FROM first_shop", "sales (shop)" },
  { NULL, "WITH s AS (SELECT * FROM sales) SELECT * FROM s WHERE shop IN (1, 2)", "sales (shop)" },
  { "sqlite hypopg postgres", "SELECT * FROM sales WHERE lower(code) = '55'",
    "sales (lower(code))" },
  { "sqlite", "SELECT * FROM sales WHERE code LIKE '555%'", "sales (code COLLATE NOCASE)" },
  { "hypopg postgres", "SELECT * FROM sales WHERE code LIKE '555%'", "(code text_pattern_ops)" },
  { "mysql", "SELECT * FROM sales WHERE memo = '55'", "sales (memo(100))" },
  { NULL, "SELECT * FROM sales WHERE day >= 100 AND day < 110", "sales (day)" },
  { NULL, "SELECT max(day) FROM sales", "sales (day)" },
  { "sqlite hypopg", "SELECT * FROM sales WHERE buyer_id = 7 OR day = 12", "sales (" },
  { "sqlite hypopg", "SELECT * FROM sales WHERE id = 7 OR day = 12", "sales (day)" },
  { "mysql", "SELECT * FROM sales WHERE day > UNIX_TIMESTAMP(now() - INTERVAL 1 HOUR)",
    "sales (day)" },
  { "sqlite", "SELECT * FROM sales WHERE day > unixepoch('now', '-1 hour')", "sales (day)" },
  { "mysql", "SELECT * FROM sales WHERE day < UNIX_TIMESTAMP(now() - INTERVAL 1 HOUR)" },
  { "mysql", "SELECT * FROM sales WHERE code = '55'", "sales (code)" },
  { "mysql", "SELECT * FROM sales WHERE code = 55" },
  { "mysql", "SELECT * FROM sales WHERE code IN (55, 56)" },
  { NULL, "SELECT * FROM sales WHERE day > 5" },
  { NULL, "SELECT * FROM sales WHERE day BETWEEN 5 AND 2900" },
  { NULL, "SELECT * FROM sales WHERE id = 7" },
  { NULL, "SELECT sum(day) FROM sales" },
  { "sqlite postgres mysql", "SELECT * FROM sales WHERE flag = 1" },
  { NULL, "SELECT * FROM sales WHERE code LIKE '%5' AND shop + 1 = 3" },
  { NULL, "SELECT * FROM sales s JOIN buyers b ON b.id = s.buyer_id" },
};

static void
check_suggestions (DbaTestDatabase *database, DbaGuard *guard, const char *setting,
                   const char *evidence)
{
  g_autofree char *indexes = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (suggestions); i++)
    {
      g_autoptr (DbaToolResult) result = NULL;
      const char *best = NULL;

      if (suggestions[i].where != NULL && strstr (suggestions[i].where, setting) == NULL)
        continue;

      result = propose (guard, suggestions[i].query, NULL);
      best = get_statement (result, 0);
      if (g_strcmp0 (dba_json_get_string (result->data, "evidence"), evidence) != 0
          || (suggestions[i].best ? !best || !strstr (best, suggestions[i].best) : best != NULL))
        dba_test_report ("%s\n%s", suggestions[i].query, result->text);
    }

  indexes = dba_test_list_indexes (database, "sales");
  g_assert_cmpstr (indexes, ==, "");
}

static void
test_suggestions (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);

  check_suggestions (database, guard, database->engine->id,
                     dba_test_database_is (database, "sqlite") ? "copy" : "estimate");
  if (dba_test_database_is (database, "postgres"))
    dba_test_assert_rows (database->connection,
                          "SELECT count(*) FROM pg_extension WHERE extname = 'hypopg'", "0");
}

/* The sample holds only the oldest rows, and none of those is wanted. */
static void
test_recent_rows (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_guard_new ("log", database->connection, NULL, NULL);
  g_autoptr (DbaToolResult) result = NULL;

  dba_test_execute (database->connection,
                    "CREATE TABLE events AS WITH RECURSIVE s (at) AS (SELECT 1 UNION ALL "
                    "SELECT at + 1 FROM s WHERE at < 210000) SELECT at, 0 AS kind FROM s");
  result = propose (guard, "SELECT * FROM events WHERE at > 209000", NULL);
  dba_test_assert_holds (result->text, "ON events (at)");
}

/* The pool lends its most recent connection first, and that is the trial's. */
static void
assert_none_imagined (DbaTestDatabase *database)
{
  DbaSession *sessions[3];

  for (gsize i = 0; i < G_N_ELEMENTS (sessions); i++)
    {
      g_autofree char *count = NULL;

      sessions[i] = dba_connection_begin (database->connection, DBA_SESSION_READ, NULL, NULL);
      count = dba_test_run_in (
          sessions[i], &(DbaStatement){ "SELECT count(*) FROM \"Odd One\".hypopg()" }, NULL, NULL);
      g_assert_cmpstr (count, ==, "0");
    }
  for (gsize i = 0; i < G_N_ELEMENTS (sessions); i++)
    dba_session_unref (sessions[i]);
}

#define assert_proposal(guard, query, index, part)                                                 \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr (DbaToolResult) seen = propose (guard, query, index);                                \
    dba_test_assert_holds (seen->text, part);                                                      \
  }                                                                                                \
  G_STMT_END

static void
test_hypopg (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  g_autofree char *available = dba_test_run (
      database->connection, DBA_SESSION_READ,
      &(DbaStatement){ "SELECT name FROM pg_available_extensions WHERE name = 'hypopg'" }, NULL,
      NULL);

  if (*available == '\0')
    {
      g_assert_null (g_getenv ("CI"));
      g_test_skip ("HypoPG is not installed");
      return;
    }

  dba_test_execute (database->connection, "CREATE SCHEMA \"Odd One\"");
  dba_test_execute (database->connection, "CREATE EXTENSION hypopg SCHEMA \"Odd One\"");
  check_suggestions (database, guard, "hypopg", "hypothetical");
  assert_proposal (guard, "SELECT * FROM sales s JOIN buyers b ON b.id = buyer_id WHERE zone = 3",
                   NULL, "With an index on buyers (zone");
  assert_proposal (guard, BY_SHOP, "CREATE INDEX mine ON sales (shop)", "using mine");
  assert_proposal (guard, "SELECT * FROM sales WHERE buyer_id = 7 OR day = 12", NULL,
                   "only together with an index on sales (day)");
  assert_proposal (guard, BY_SHOP, "CREATE INDEX ON sales (day)", "would not use it");
  assert_none_imagined (database);

  assert_proposal (guard, BY_SHOP, "CREATE INDEX ON sales ((day + extract(day FROM now())))",
                   "IMMUTABLE");
  assert_proposal (guard, BY_SHOP, "CREATE INDEX ON sales USING gin (to_tsvector('simple', memo))",
                   "effect is not known");
  assert_none_imagined (database);
}

static void
test_review (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  gboolean is_sqlite = dba_test_database_is (database, "sqlite");

  assert_proposal (guard, NULL, NULL, "Give the slow SELECT");
  assert_proposal (guard, NULL, "CREATE INDEX i ON sales (shopp)", "Did you mean “shop”?");
  assert_proposal (guard, NULL, "CREATE INDEX i ON first_shop (day)", "stores no rows");
  assert_proposal (guard, NULL, "CREATE INDEX i ON t (id)", "not among the tables");
  assert_proposal (guard, NULL, "CREATE INDEX i ON nothing (id)", "not among the tables");
  assert_proposal (guard, NULL, "CREATE INDEX i ON sales (id)", "already covers it");
  assert_proposal (guard, NULL, "CREATE INDEX buyers ON sales (day)", "is taken");
  assert_proposal (guard, BY_SHOP, "CREATE INDEX t ON sales (shop)", "CREATE INDEX");
  if (is_sqlite)
    assert_proposal (guard, NULL, "CREATE INDEX i ON sales (day + random())", "cannot be built");
  assert_proposal (guard, NULL, "CREATE INDEX i ON SALES (Shop)", "would have");
  assert_proposal (guard, "SELECT * FROM t", "CREATE INDEX i ON sales (day)", "not among the");
  assert_proposal (guard, "DELETE FROM sales", NULL, "not allowed");
  assert_proposal (guard, "EXPLAIN " BY_SHOP, NULL, "without EXPLAIN");
  assert_proposal (guard, NULL, BY_SHOP, "sales (shop)");
  assert_proposal (guard, BY_SHOP, "CREATE INDEX mine ON sales (shop)",
                   is_sqlite ? "using mine" : "Only an estimate");
  assert_proposal (guard, BY_SHOP, "CREATE INDEX i ON sales (day)",
                   is_sqlite ? "would not use it" : "gains little");

  dba_test_execute (database->connection, "CREATE INDEX there ON sales (shop, day)");
  assert_proposal (guard, BY_SHOP, "CREATE INDEX i ON sales (shop)", "“there” already covers it");
  assert_proposal (guard, NULL, "CREATE INDEX i ON sales (shop, day, flag)", "It covers “there”");
  assert_proposal (guard, BY_SHOP, NULL, "No index would clearly help");

  /* Where the model may see no rows, the advice must not depend on how many match. */
  dba_test_guard_change (guard, "{'exposure': 'schema_only'}");
  assert_proposal (guard, "SELECT * FROM sales WHERE buyer_id = 5", NULL, "worth to 36.");
  assert_proposal (guard, "SELECT * FROM sales WHERE buyer_id = -1", NULL, "worth to 36.");

  dba_test_guard_change (guard, "{'approve_reads': true}");
  assert_proposal (guard, BY_SHOP, NULL, "needs approval");
}

static void
test_unfit_keys (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_guard_new ("docs", database->connection, NULL, NULL);

  dba_test_execute (database->connection, "CREATE TABLE docs (n INTEGER, body JSON, title TEXT)");
  if (dba_test_database_is (database, "postgres"))
    assert_proposal (guard, NULL, "CREATE INDEX ON docs (n, body)", "ordering operator");
  else
    {
      assert_proposal (guard, NULL, "CREATE INDEX ON docs (n(5))", "take a prefix length");
      assert_proposal (guard, NULL, "CREATE INDEX ON docs (title(5))", "would have");
    }
}

/* There are more partitions than trials, and no one of them is worth an index. */
static void
test_partitions (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_guard_new ("log", database->connection, NULL, NULL);

  dba_test_execute (database->connection,
                    "CREATE TABLE events (id INTEGER, kind INTEGER) PARTITION BY LIST (id)");
  for (guint i = 0; i < 70; i++)
    dba_test_execute (database->connection,
                      "CREATE TABLE events_%u PARTITION OF events FOR VALUES IN (%u)", i, i);
  dba_test_execute (database->connection,
                    "INSERT INTO events SELECT n %% 70, n FROM generate_series(1, 7000) AS n");
  assert_proposal (guard, "SELECT * FROM events WHERE kind = 7", NULL, ".events (kind)");
}

static void
test_forbidden_functions (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  const char *call = dba_test_database_is (database, "sqlite")     ? "load_extension(code)"
                     : dba_test_database_is (database, "postgres") ? "liar(code)"
                                                                   : "load_file(code)";
  g_autofree char *in_key = g_strdup_printf ("CREATE INDEX i ON sales ((%s))", call);
  g_autofree char *in_where = g_strdup_printf ("CREATE INDEX i ON sales (id) WHERE %s > ''", call);

  /* The server takes a function's word for it. */
  if (dba_test_database_is (database, "postgres"))
    dba_test_execute (database->connection, "CREATE FUNCTION liar (text) RETURNS text IMMUTABLE "
                                            "LANGUAGE plpgsql AS 'BEGIN RETURN $1; END'");

  assert_proposal (guard, NULL, in_key, "not known to be free of side effects");
  if (!dba_test_database_is (database, "mysql"))
    assert_proposal (guard, NULL, in_where, "not known to be free of side effects");
}

/* MariaDB's plans quote the row of a table that is found by its key. */
static void
test_plans_are_masked (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  g_autoptr (DbaToolResult) result = propose (
      guard, "SELECT s.id FROM buyers b, sales s WHERE b.id = 3 AND s.code = b.password", NULL);

  dba_test_assert_holds (result->text, "sales (code)");
  dba_test_assert_holds (result->text, "Plan now");
  g_assert_null (strcasestr (result->text, "kestrel"));
}

static void
test_awkward_names (DbaTestDatabase *database)
{
  const DbaDialect *dialect = database->address->engine->dialect;
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  g_autofree char *table =
      dba_sql_quote_name (dialect, "Bestellung \"für\" `Zoë`; -- and then a very long name");
  g_autofree char *column = dba_sql_quote_name (dialect, "it's a.\"b\" `c`");
  g_autofree char *keyword = dba_sql_quote_name (dialect, "order");
  g_autofree char *query =
      g_strdup_printf ("SELECT * FROM %s WHERE %s = 7 AND %s > 2000", table, column, keyword);
  g_autoptr (DbaToolResult) result = NULL;

  dba_test_execute (database->connection,
                    "CREATE TABLE %s AS SELECT id, shop AS %s, day AS %s FROM sales", table, column,
                    keyword);
  dba_test_guard_change (guard, "{'scope': [], 'allow_writes': true, 'allow_ddl': 'on'}");
  result = propose (guard, query, NULL);
  dba_test_assert_holds (get_statement (result, 1), column);

  for (guint i = 0; get_statement (result, i) != NULL; i++)
    {
      g_autoptr (DbaToolResult) built =
          dba_test_run_tool (guard, dba_test_get_agreeing (), NULL, "apply_ddl", "sql",
                             get_statement (result, i), NULL);

      dba_test_assert_holds (built->text, "was built");
      g_assert_cmpstr (built->sql, ==, get_statement (result, i));
    }
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/tools/advice/suggestions", DBA_TEST_ENGINES, test_suggestions);
  dba_test_add_database ("/tools/advice/hypopg", "postgres", test_hypopg);
  dba_test_add_database ("/tools/advice/review", DBA_TEST_ENGINES, test_review);
  dba_test_add_database ("/tools/advice/functions", DBA_TEST_ENGINES, test_forbidden_functions);
  dba_test_add_database ("/tools/advice/masked", DBA_TEST_ENGINES, test_plans_are_masked);
  dba_test_add_database ("/tools/advice/awkward-names", DBA_TEST_ENGINES, test_awkward_names);
  dba_test_add_database ("/tools/advice/unfit-keys", DBA_TEST_SERVERS, test_unfit_keys);
  dba_test_add_database ("/tools/advice/partitions", "postgres", test_partitions);
  dba_test_add_database ("/tools/advice/recent-rows", "sqlite", test_recent_rows);

  return g_test_run ();
}
