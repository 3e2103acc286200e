#include "app/dba-core.h"
#include "app/dba-suggest.h"
#include "support/test-dialects.h"
#include "support/test-support.h"

#include <string.h>

static const char schema[] =
    "CREATE TABLE customers (id INTEGER PRIMARY KEY, name);"
    "CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id REFERENCES customers, total);"
    "CREATE TABLE \"Order Lines\" (\"Unit Price\", \"group\", größe);";

/* The bars enclose the word being typed. What is expected is the start of the list, or with a
 * semicolon the whole of it. */
static const struct Case
{
  const char *path, *text, *expected;
} cases[] = {
  { "/suggest/opening", "SELECT 1; |sel|", "SELECT;" },
  { "/suggest/table", "SELECT * FROM |ORD|", "\"Order Lines\", orders;" },
  { "/suggest/table-by-its-middle", "SELECT * FROM orders, |line|", "\"Order Lines\";" },
  { "/suggest/table-of-schema", "SELECT * FROM main.|c|", "customers;" },
  { "/suggest/table-to-change", "UPDATE |c|", "customers;" },
  { "/suggest/alias-defined-later", "SELECT o.|| FROM customers c JOIN orders AS o",
    "id, customer_id, total;" },
  { "/suggest/alias", "SELECT |bu| FROM customers buyer", "buyer;" },
  { "/suggest/table-before-from", "SELECT Customers.||", "id, name;" },
  { "/suggest/ambiguous", "SELECT || FROM customers c, orders",
    "c.id, name, orders.id, customer_id" },
  { "/suggest/awkward-names", "SELECT l.|| FROM [Order Lines] l",
    "\"Unit Price\", \"group\", \"größe\";" },
  { "/suggest/any-case", "SELECT |GRÖ| FROM \"Order Lines\"", "\"größe\";" },
  { "/suggest/word-like-a-keyword", "SELECT |group| FROM \"Order Lines\"", "\"group\";" },
  { "/suggest/own-statement", "SELECT * FROM (orders; SELECT || FROM customers; TABLE orders",
    "id, name, customers" },
  { "/suggest/own-side-of-union", "SELECT total FROM orders UNION SELECT || FROM customers",
    "id, name, customers" },
  { "/suggest/inside-function", "SELECT sum(|to|) FROM orders", "total, customer_id;" },
  { "/suggest/extract", "SELECT extract(year FROM |tot|) FROM orders", "total;" },
  { "/suggest/outer-alias",
    "SELECT * FROM customers c WHERE EXISTS (SELECT 1 FROM orders WHERE c.||", "id, name;" },
  { "/suggest/subquery", "SELECT s.|| FROM (SELECT o.id, sum(total) AS spent, 1 FROM orders o) s",
    "id, spent;" },
  { "/suggest/with",
    "WITH a AS (SELECT 1), big AS (SELECT *, 1 n FROM customers) SELECT b.|| FROM big b",
    "n, id, name;" },
  { "/suggest/with-columns", "WITH RECURSIVE r (x, y) AS (SELECT * FROM r) SELECT r.|| FROM r",
    "x, y;" },
  { "/suggest/with-as-table", "WITH recent AS (SELECT 1) SELECT * FROM |re|", "recent;" },
  { "/suggest/output-name", "SELECT sum(total) AS spent FROM orders ORDER BY |sp|", "spent;" },
  { "/suggest/join", "SELECT * FROM customers c JOIN orders o ON ||",
    "o.customer_id = c.id, c.id" },
  { "/suggest/join-reversed", "SELECT * FROM orders JOIN customers c ON ||",
    "orders.customer_id = c.id" },
  { "/suggest/insert", "INSERT INTO customers (id, |n|", "name, nullif" },
  { "/suggest/set", "UPDATE orders SET id = 1, |tot|", "total;" },
  { "/suggest/keyword", "SELECT * FROM orders |whe|", "WHERE, WHEN;" },
  { "/suggest/after-star", "SELECT * |fr|", "FROM;" },
  { "/suggest/new-name", "SELECT 1 AS |n|", ";" },
  { "/suggest/string", "SELECT * FROM orders WHERE id = 'a |to|", ";" },
  { "/suggest/comment", "SELECT * FROM orders -- |to|", ";" },
  { "/suggest/parameter", "SELECT * FROM orders WHERE id = :|to|", ";" },
};

/* These have the same tables, in another engine's language. */
static const struct Foreign
{
  const char *engine;
  struct Case c;
} foreign[] = {
  { "sqlserver", { "/suggest/tsql/top", "SELECT TOP 5 |tot| FROM orders", "total;" } },
  { "sqlserver",
    { "/suggest/tsql/apply", "SELECT * FROM orders |cross|", "CROSS JOIN, CROSS APPLY;" } },
  { "sqlserver", { "/suggest/tsql/no-limit", "SELECT * FROM orders |li|", "LIKE;" } },
  { "oracle", { "/suggest/oracle/function", "SELECT |nv| FROM dual", "nvl, nvl2;" } },
  { "duckdb", { "/suggest/duckdb/from-first", "FROM orders SELECT |tot|", "total;" } },
  { "duckdb", { "/suggest/duckdb/qualify", "FROM orders QUALIFY |tot|", "total;" } },
  { "clickhouse",
    { "/suggest/clickhouse/final-is-no-alias", "SELECT orders.|tot| FROM orders FINAL",
      "total;" } },
  { "clickhouse", { "/suggest/clickhouse/function", "SELECT |tostartofm|", "toStartOfMonth;" } },
  { "bigquery",
    { "/suggest/googlesql/quoted-path", "SELECT c.|| FROM `my-project.main.customers` c",
      "id, name;" } },
  { "mongodb", { "/suggest/mongodb/collection", "db.|cu|", "customers;" } },
  { "mongodb", { "/suggest/mongodb/method", "db.orders.|fi|", "find, findOne;" } },
  { "mongodb",
    { "/suggest/mongodb/field", "db.orders.find({id: 1, ||})", "id, customer_id, total;" } },
  { "mongodb",
    { "/suggest/mongodb/own-statement", "db.orders.find()\ndb.customers.find({\"||\"})",
      "id, name;" } },
  { "mongodb",
    { "/suggest/mongodb/stage", "db.orders.aggregate([{$match: {id: {$in: [1]}}}, {$|g|",
      "$group, $graphLookup;" } },
  { "mongodb",
    { "/suggest/mongodb/operator", "db.orders.aggregate([{$match: {id: {$|g|", "$gt, $gte;" } },
  { "mongodb",
    { "/suggest/mongodb/field-value", "db.orders.aggregate([{$group: {_id: \"$|cu|\"}}])",
      "customer_id;" } },
  { "mongodb",
    { "/suggest/mongodb/joined", "db.orders.aggregate([{$lookup: {from: |cu|", "\"customers\";" } },
  { "mongodb", { "/suggest/mongodb/value", "db.orders.find({id: \"|t|\"})", ";" } },
  { "mongodb", { "/suggest/mongodb/prose", "db.orders.find({id: \"a, |t|\"})", ";" } },
  { "mongodb", { "/suggest/mongodb/comment", "db.orders.find({ // |t|", ";" } },
  { "elasticsearch", { "/suggest/elastic/index", "GET /|cu|", "customers;" } },
  { "elasticsearch", { "/suggest/elastic/endpoint", "GET /orders/|_s|", "_search;" } },
  { "elasticsearch", { "/suggest/elastic/key", "GET /orders/_search\n{|ag|", "\"aggs\";" } },
  { "elasticsearch",
    { "/suggest/elastic/field", "GET /customers/_search\n{\"query\": {\"term\": {\"||\"",
      "id, name;" } },
  { "elasticsearch",
    { "/suggest/elastic/aggregated",
      "{\"index\": \"orders\", \"aggs\": {\"a\": {\"sum\": {\"field\": |tot|", "\"total\";" } },
  { "flux",
    { "/suggest/flux/measurement", "filter(fn: (r) => r._measurement == \"|cu|\")",
      "customers;" } },
  { "flux",
    { "/suggest/flux/tag", "filter(fn: (r) => r._measurement == \"orders\" and r.|tot|",
      "total;" } },
  { "influxdb",
    { "/suggest/influxql/measurement", "SELECT * FROM |ord|", "\"Order Lines\", orders;" } },
  { "influxdb",
    { "/suggest/influxql/field", "SELECT mean(|uni|) FROM \"Order Lines\"", "\"Unit Price\";" } },
  { "influxdb", { "/suggest/influxql/show", "SHOW |tag|", "TAG KEYS, TAG VALUES;" } },
};

static DbaCatalog *
load_catalog (void)
{
  g_autofree char *path = dba_test_build_scratch_path ("shop.db");
  g_autoptr (DbaCore) core = dba_core_new (NULL);
  g_autoptr (DbaGuard) guard = NULL;
  g_autoptr (GError) error = NULL;
  sqlite3 *file = NULL;

  sqlite3_open (path, &file);
  g_assert_cmpint (sqlite3_exec (file, schema, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (file);

  guard = dba_core_open_database (core, path, NULL, &error);
  g_assert_no_error (error);
  return dba_connection_load_catalog (dba_guard_get_connection (guard), FALSE, NULL, NULL);
}

static void
check (const struct Case *c, const DbaDialect *dialect)
{
  g_autoptr (DbaCatalog) catalog = load_catalog ();
  g_auto (GStrv) parts = g_strsplit (c->text, "|", 3);
  g_autoptr (GPtrArray) all = dba_suggest (dialect, catalog, parts[0], parts[2]);
  g_autoptr (GPtrArray) matches = dba_suggestions_filter (all, parts[1], 100);
  g_autoptr (GString) found = g_string_new (NULL);

  for (guint i = 0; i < matches->len; i++)
    g_string_append_printf (found, "%s%s", i > 0 ? ", " : "",
                            ((DbaSuggestion *) matches->pdata[i])->sql);
  g_string_append_c (found, ';');

  g_assert_cmpstr (g_string_truncate (found, strlen (c->expected))->str, ==, c->expected);
}

static void
test_case (gconstpointer data)
{
  check (data, &dba_dialect_sqlite);
}

static void
test_foreign (gconstpointer data)
{
  const struct Foreign *f = data;

  check (&f->c, dba_test_get_dialect (f->engine));
}

/* A statement passes through every half-written state as it is typed. */
static void
test_half_written (void)
{
  const char *words[] = { "SELECT", "FROM",  "JOIN", "ON",     "WITH",      "AS",
                          "UNION",  "ORDER", "(",    "(",      ")",         ",",
                          ".",      "*",     ";",    "orders", "customers", "INSERT" };
  g_autoptr (DbaCatalog) catalog = load_catalog ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < 4000; i++)
    {
      g_autoptr (GString) before = g_string_new (NULL);
      g_autoptr (GString) after = g_string_new (NULL);
      g_autoptr (GPtrArray) all = NULL;

      for (int j = 0; j < 14; j++)
        g_string_append_printf (j < i % 15 ? before : after, "%s ",
                                words[g_rand_int_range (random, 0, G_N_ELEMENTS (words))]);

      all = dba_suggest (catalog->dialect, catalog, before->str, after->str);
      for (guint j = 0; j < all->len; j++)
        g_assert_cmpstr (((DbaSuggestion *) all->pdata[j])->sql, >, "");
    }
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_case);
  for (gsize i = 0; i < G_N_ELEMENTS (foreign); i++)
    g_test_add_data_func (foreign[i].c.path, &foreign[i], test_foreign);
  g_test_add_func ("/suggest/half-written", test_half_written);

  return g_test_run ();
}
