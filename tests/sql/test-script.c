#include "base/dba-error.h"
#include "sql/dba-script.h"
#include "support/test-support.h"

#include <string.h>

#define SQLITE (&dba_dialect_sqlite)
#define POSTGRES (&dba_dialect_postgres)
#define MYSQL (&dba_dialect_mysql)

static const struct RiskCase
{
  const char *name;
  const DbaDialect *dialect;
  const char *sql;
  DbaRisk risk;
} risks[] = {
  { "select", SQLITE, "SELECT * FROM t", DBA_RISK_NONE },
  { "words-in-text", POSTGRES, "SELECT 'DROP', 1 AS \"delete\" -- UPDATE", DBA_RISK_NONE },
  { "functions", MYSQL, "SELECT replace(a, 'x', ''), truncate(b, 0) FROM t", DBA_RISK_NONE },
  { "row-lock", POSTGRES, "SELECT * FROM t FOR NO KEY UPDATE", DBA_RISK_NONE },
  { "explain", POSTGRES, "EXPLAIN DELETE FROM t", DBA_RISK_NONE },
  { "insert", SQLITE, "INSERT INTO t VALUES (1)", DBA_RISK_LOW },
  { "select-into", POSTGRES, "SELECT * INTO u FROM t", DBA_RISK_LOW },
  { "begin", SQLITE, "BEGIN", DBA_RISK_LOW },
  { "cascade", SQLITE, "CREATE TABLE u (id REFERENCES t ON DELETE CASCADE)", DBA_RISK_LOW },
  { "trigger", SQLITE, "CREATE TRIGGER g AFTER INSERT ON t BEGIN DELETE FROM u; END",
    DBA_RISK_LOW },
  { "add-column", SQLITE, "ALTER TABLE t ADD COLUMN c", DBA_RISK_LOW },
  { "drop-column", MYSQL, "ALTER TABLE t ADD c int, DROP d", DBA_RISK_HIGH },
  { "drop", SQLITE, "/* tidy */ drop table t", DBA_RISK_HIGH },
  { "replace-table", MYSQL, "CREATE OR REPLACE TABLE t (id int)", DBA_RISK_HIGH },
  { "insert-or-replace", SQLITE, "INSERT OR REPLACE INTO t VALUES (1)", DBA_RISK_HIGH },
  { "upsert", POSTGRES, "INSERT INTO t VALUES (1) ON CONFLICT (id) DO UPDATE SET id = 2",
    DBA_RISK_HIGH },
  { "call", MYSQL, "CALL tidy()", DBA_RISK_HIGH },
  { "from-first", &dba_dialect_duckdb, "FROM t SELECT * REPLACE (1 AS a)", DBA_RISK_NONE },
  { "exec", &dba_dialect_tsql, "SELECT 1 EXEC tidy", DBA_RISK_HIGH },
  { "after-create", &dba_dialect_tsql, "CREATE TABLE u (id int) DELETE FROM t",
    DBA_RISK_EVERY_ROW },
  { "where-of-the-next", &dba_dialect_tsql, "DELETE FROM t SELECT 1 WHERE 1 = 1",
    DBA_RISK_EVERY_ROW },
  { "procedure-body", &dba_dialect_tsql, "CREATE OR ALTER PROC p AS DELETE FROM t", DBA_RISK_LOW },
  { "tsql-cascade", &dba_dialect_tsql, "CREATE TABLE u (id int REFERENCES t ON DELETE CASCADE)",
    DBA_RISK_LOW },
  { "block", &dba_dialect_oracle, "BEGIN tidy; END;", DBA_RISK_HIGH },
  { "delete-some", SQLITE, "DELETE FROM t WHERE id = 1", DBA_RISK_HIGH },
  { "delete-all", SQLITE, "DELETE FROM t", DBA_RISK_EVERY_ROW },
  { "where-in-subquery", SQLITE, "UPDATE t SET a = (SELECT 1 WHERE 1)", DBA_RISK_EVERY_ROW },
  { "where-in-comment", SQLITE, "DELETE FROM t -- WHERE id = 1", DBA_RISK_EVERY_ROW },
  { "inside-with", POSTGRES, "WITH g AS (DELETE FROM t RETURNING id) SELECT * FROM g WHERE id = 1",
    DBA_RISK_EVERY_ROW },
  { "inside-create", POSTGRES, "CREATE TABLE u AS WITH g AS (DELETE FROM t RETURNING id) TABLE g",
    DBA_RISK_EVERY_ROW },
  { "explain-analyze", POSTGRES, "EXPLAIN ANALYZE DELETE FROM t", DBA_RISK_EVERY_ROW },
  { "executable-comment", MYSQL, "/*!50000 DELETE FROM t */", DBA_RISK_EVERY_ROW },
};

static void
test_risk (gconstpointer data)
{
  const struct RiskCase *c = data;

  g_assert_cmpint (dba_sql_assess_risk (c->dialect, c->sql), ==, c->risk);
}

static const struct ParameterCase
{
  const char *name;
  const DbaDialect *dialect;
  const char *written, *sent, *names;
} parameters[] = {
  { "repeated", SQLITE, "SELECT :a, :b, :a", "SELECT ?, ?, ?", ":a :b :a" },
  { "numbered", POSTGRES, "SELECT :a, $7, :a", "SELECT $1, $2, $1", ":a $7" },
  { "anonymous", MYSQL, "SELECT ?, ?", "SELECT ?, ?", "?1 ?2" },
  { "look-alikes", POSTGRES, "SELECT a::text, ':b', j ? 'k', v[1:n] -- :c",
    "SELECT a::text, ':b', j ? 'k', v[1:n] -- :c", "" },
  { "variable", MYSQL, "SELECT @a := 1", "SELECT @a := 1", "" },
  { "prepare", POSTGRES, "PREPARE p AS SELECT $1", "PREPARE p AS SELECT $1", "" },
};

static void
test_parameters (gconstpointer data)
{
  const struct ParameterCase *c = data;
  g_autoptr (DbaParameters) found = dba_parameters_new (c->dialect, c->written);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < found->names->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? " " : "", (char *) found->names->pdata[i]);

  g_assert_cmpstr (found->sql, ==, c->sent);
  g_assert_cmpstr (names->str, ==, c->names);
}

/* The bar is the cursor. */
static const struct CursorCase
{
  const char *name, *text, *statement;
} cursors[] = {
  { "inside", "SELECT 1; SEL|ECT 2; SELECT 3", "SELECT 2" },
  { "after-semicolon", "SELECT 1;| SELECT 2", "SELECT 1" },
  { "blank-line", "SELECT 1;\n|\nSELECT 2", "SELECT 1" },
  { "indentation", "SELECT 1;\n|  SELECT 2", "SELECT 2" },
  { "before-all", "|\n\nSELECT 1; SELECT 2", "SELECT 1" },
  { "after-all", "SELECT 1; SELECT 2;\n\n|", "SELECT 2" },
  { "wide-characters", "SELECT '€€€€€€;'; |SELECT 2", "SELECT 2" },
};

static void
test_cursor (gconstpointer data)
{
  const struct CursorCase *c = data;
  g_auto (GStrv) sides = g_strsplit (c->text, "|", 2);
  g_autofree char *text = g_strjoinv ("", sides);
  g_autoptr (DbaScript) script = dba_script_new (SQLITE, text, (DbaPlace){ 0 });
  DbaPlace cursor = { g_utf8_strlen (sides[0], -1), 0 };

  for (const char *p = sides[0]; *p != '\0'; p++)
    cursor.line += *p == '\n';

  g_assert_cmpstr (script->statements[dba_script_find_statement (script, cursor)].sql, ==,
                   c->statement);
}

/* Each error is about the script's last statement. */
static const struct ErrorCase
{
  const char *name;
  const DbaDialect *dialect;
  const char *text, *message;
  int position;
  const char *marked;
} errors[] = {
  { "position", POSTGRES, "SELECT '€'; SELECT 'ü', totl FROM t", "no column", 13, "totl" },
  { "after-parameter", POSTGRES, "SELECT :longer_name, totl FROM t", "no column", 12, "totl" },
  { "end-of-input", POSTGRES, "SELECT 1 FROM", "syntax error", 14, "FROM" },
  { "sqlite-table", SQLITE, "SELECT * FROM \"or dres\"", "no such table: main.or dres", 0,
    "\"or dres\"" },
  { "mysql-column", MYSQL, "SELECT o.totl FROM o", "Unknown column 'o.totl' in 'field list'", 0,
    "totl" },
  { "about-data", SQLITE, "INSERT INTO t VALUES (1)", "UNIQUE constraint failed: t.id", 0, NULL },
};

static void
test_error (gconstpointer data)
{
  const struct ErrorCase *c = data;
  g_autoptr (DbaScript) script = dba_script_new (c->dialect, c->text, (DbaPlace){ 100, 3 });
  g_autoptr (GError) error = g_error_new_literal (DBA_ERROR, DBA_ERROR_QUERY, c->message);
  g_autofree char *marked = NULL;
  int start = 0, end = 0;

  dba_error_set_details (&error, NULL, c->position);
  if (dba_script_locate_error (script, script->n_statements - 1, error, &start, &end))
    marked = g_utf8_substring (c->text, start - 100, end - 100);

  g_assert_cmpstr (marked, ==, c->marked);
}

static void
add_case (const char *group, const char *name, gconstpointer data, GTestDataFunc test)
{
  g_autofree char *path = g_strconcat ("/script/", group, "/", name, NULL);

  g_test_add_data_func (path, data, test);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (risks); i++)
    add_case ("risk", risks[i].name, &risks[i], test_risk);
  for (gsize i = 0; i < G_N_ELEMENTS (parameters); i++)
    add_case ("parameters", parameters[i].name, &parameters[i], test_parameters);
  for (gsize i = 0; i < G_N_ELEMENTS (cursors); i++)
    add_case ("cursor", cursors[i].name, &cursors[i], test_cursor);
  for (gsize i = 0; i < G_N_ELEMENTS (errors); i++)
    add_case ("error", errors[i].name, &errors[i], test_error);

  return g_test_run ();
}
