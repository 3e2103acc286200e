#include "sql/dba-split.h"
#include "support/test-dialects.h"
#include "support/test-support.h"

/* @statements has a bar after each. */
static const struct Case
{
  const char *path, *engine, *script, *statements;
} cases[] = {
  { "/split/tsql/batches", "sqlserver", "SELECT 1\nGO\nSELECT go FROM t;\n go \n",
    "SELECT 1|SELECT go FROM t|" },
  { "/split/tsql/variables", "sqlserver", "DECLARE @n int; SELECT @n;\nGO\nSELECT 2",
    "DECLARE @n int; SELECT @n;|SELECT 2|" },
  { "/split/tsql/transaction", "sqlserver", "BEGIN TRAN; SELECT 1; COMMIT",
    "BEGIN TRAN|SELECT 1|COMMIT|" },
  { "/split/tsql/block", "sqlserver", "IF 1 = 1 BEGIN SELECT 1; END; SELECT 2",
    "IF 1 = 1 BEGIN SELECT 1; END|SELECT 2|" },
  { "/split/oracle/block", "oracle", "BEGIN a; b; END;\n/\nSELECT q'[;]' FROM dual;",
    "BEGIN a; b; END;|SELECT q'[;]' FROM dual|" },
  { "/split/mongodb/lines", "mongodb", "db.a.find()\n  .limit(1)\ndb.b.find({\ndb: 1})",
    "db.a.find()\n  .limit(1)|db.b.find({\ndb: 1})|" },
  { "/split/elastic/requests", "elasticsearch",
    "GET /*/_search\n{\"size\": 0}\n\nGET _cat/indices?v",
    "GET /*/_search\n{\"size\": 0}|GET _cat/indices?v|" },
  { "/split/googlesql/block", "bigquery", "BEGIN SELECT ''';'''; END; SELECT 2",
    "BEGIN SELECT ''';'''; END|SELECT 2|" },
};

static void
test_case (gconstpointer data)
{
  const struct Case *c = data;
  g_autoptr (GArray) spans = dba_sql_split (dba_test_get_dialect (c->engine), c->script, -1);
  g_autoptr (GString) seen = g_string_new (NULL);

  for (guint i = 0; i < spans->len; i++)
    {
      const DbaSpan *span = &g_array_index (spans, DbaSpan, i);

      g_string_append_printf (seen, "%.*s|", (int) span->length, c->script + span->start);
    }

  g_assert_cmpstr (seen->str, ==, c->statements);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_case);

  return g_test_run ();
}
