/* What a model may learn from a health report. */

#include "support/test-health.h"
#include "support/test-guard.h"

#include "guard/dba-guard-health.h"
#include "sql/dba-lexer.h"
#include "sql/dba-mentions.h"
#include "tools/dba-tool.h"

static const struct Statement
{
  const char *name;
  const DbaDialect *dialect;
  const char *sql, *redacted, *tables;
} statements[] = {
  { "literals", &dba_dialect_postgres,
    "/* ann */ SELECT E'a', $x$b$x$, 1.5e3, $1 -- bob\nFROM  s.T x, \"U\" WHERE k = x'ff'",
    "SELECT ?, ?, ?, $1 FROM s.T x, \"U\" WHERE k = ?", "s.t U" },
  { "mysql-literals", &dba_dialect_mysql,
    "UPDATE a SET b = \"ann\", c = 0xBEEF /*! , d = 'x' */ # e", "UPDATE a SET b = ?, c = ?", "a" },
  { "cut-short", &dba_dialect_postgres, "INSERT INTO a (b) VALUES ('ann@exam",
    "INSERT INTO a (b) VALUES (…", "a" },
  { "doubtful-escape", &dba_dialect_mysql, "SELECT 'a\\', 'secret' FROM a", "SELECT …", "" },
  { "joins", &dba_dialect_postgres,
    "SELECT FROM (a JOIN b USING (k)), LATERAL f(x), (TABLE c) d, e", NULL, "a b c e" },
  { "after-a-condition", &dba_dialect_mysql, "SELECT * FROM a JOIN b ON f(x, y), other . c", NULL,
    "a b other.c" },
  { "ctes", &dba_dialect_postgres, "WITH w AS (TABLE a), v AS (TABLE w) DELETE FROM b USING v, c",
    NULL, "a b c" },
  { "other-froms", &dba_dialect_postgres,
    "SELECT extract(year FROM x), y IS DISTINCT FROM z FROM a FOR UPDATE OF a", NULL, "a" },
  { "subquery-in-function", &dba_dialect_postgres, "SELECT trim((SELECT x FROM a)) FROM b", NULL,
    "a b" },
  { "upsert", &dba_dialect_mysql,
    "INSERT INTO a SELECT * FROM b ON DUPLICATE KEY UPDATE x = y, z = y", NULL, "a b" },
};

static void
test_statement (gconstpointer data)
{
  const struct Statement *c = data;
  g_autofree char *redacted = dba_sql_redact_literals (c->dialect, c->sql);
  g_autoptr (GArray) tokens = dba_lexer_tokenize (c->dialect, c->sql, -1);
  g_autoptr (GPtrArray) mentions = dba_sql_list_mentions (c->dialect, tokens);
  g_autoptr (GString) tables = g_string_new (NULL);

  for (guint i = 0; i < mentions->len; i++)
    {
      const DbaMention *mention = mentions->pdata[i];

      g_string_append_printf (tables, "%s%s%s%s", i > 0 ? " " : "", mention->schema ?: "",
                              mention->schema != NULL ? "." : "", mention->name);
    }

  g_assert_cmpstr (redacted, ==, c->redacted ?: c->sql);
  g_assert_cmpstr (tables->str, ==, c->tables);
}

static void
assert_filled (const DbaDialect *dialect, const char *sql, const char *typed, const char *expected)
{
  g_autoptr (DbaParameters) parameters = dba_parameters_new (dialect, sql);
  g_autoptr (GHashTable) values = g_hash_table_new (g_str_hash, g_str_equal);
  g_auto (GStrv) texts = g_strsplit (typed, "|", -1);
  g_autofree char *filled = NULL;

  for (guint i = 0; i < parameters->names->len; i++)
    g_hash_table_insert (values, parameters->names->pdata[i], texts[i]);

  filled = dba_sql_fill_values (dialect, parameters, values);
  g_assert_cmpstr (filled, ==, expected);
}

static void
test_values (void)
{
  assert_filled (&dba_dialect_postgres, "SELECT 1-$2, '$1', $1, $2, $3", "-4|it's|'42'",
                 "SELECT 1-(-4), '$1', 'it''s', (-4), '42'");
  assert_filled (&dba_dialect_mysql, "SELECT ?, ? LIMIT ?", "null|1; \\|10",
                 "SELECT null, '1; \\\\' LIMIT 10");
}

static DbaGuard *
new_guard (DbaTestDatabase *database)
{
  g_autofree char *audit_path = dba_test_build_scratch_path ("audit.jsonl");

  dba_test_health_run (database, "CREATE TABLE payroll (id integer PRIMARY KEY, pay integer);"
                                 "CREATE TABLE notes (id integer, body varchar(40), paid integer,"
                                 "  FOREIGN KEY (paid) REFERENCES payroll (id));"
                                 "CREATE INDEX pay_1 ON payroll (pay);"
                                 "CREATE INDEX pay_2 ON payroll (pay);"
                                 "CREATE INDEX notes_1 ON notes (id);"
                                 "CREATE INDEX notes_2 ON notes (id);"
                                 "INSERT INTO notes (id) VALUES (1)");
  return dba_guard_new ("shop", database->connection, NULL, audit_path);
}

static DbaToolResult *
call_tool (DbaGuard *guard, gsize max_bytes, const DbaApprover *approver)
{
  g_autoptr (GPtrArray) guards = g_ptr_array_new ();
  DbaToolContext context = { guards, .max_bytes = max_bytes, .approver = approver };

  g_ptr_array_add (guards, guard);
  return dba_tools_run (&context, "performance_report", "{\"deep\": true}", NULL);
}

/* All of the report, where the tool's text has only the first rows. */
static char *
dump (DbaGuard *guard, gboolean is_own)
{
  DbaHealthOptions options = { .deep = TRUE };
  g_autoptr (DbaHealthReport) report =
      is_own ? dba_guard_check_own_health (guard, &options, NULL, NULL)
             : dba_guard_check_health (guard, &options, NULL, NULL, NULL);

  return dba_health_report_to_json (report, TRUE);
}

static void
test_scope (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = new_guard (database);
  g_autofree char *own = NULL;
  g_autofree char *scoped = NULL;
  g_autofree char *events = NULL;

  if (dba_test_database_is (database, "postgres"))
    dba_test_health_run (database, "CREATE EXTENSION pg_stat_statements; CREATE SEQUENCE payday "
                                   "AS integer; SELECT nextval('payday')");
  dba_test_guard_change (guard, "{'scope': ['notes', 't']}");
  dba_test_health_run (database, "SELECT body FROM notes; SELECT pay FROM notes, payroll;"
                                 "CREATE TABLE paid_off (id integer);"
                                 "SELECT body FROM notes, paid_off; DROP TABLE paid_off");

  own = dump (guard, TRUE);
  scoped = dump (guard, FALSE);
  dba_test_assert_holds (own, "Index pay_2 on payroll is a duplicate");
  dba_test_assert_holds (scoped, "Index notes_2 on notes is a duplicate");
  g_assert_cmpstr (strstr (scoped, "pay") ?: strstr (scoped, "paid_off"), ==, NULL);

  events = dba_test_guard_take_events (guard);
  g_assert_cmpstr (events, ==, "statement read");

  if (!dba_test_database_is (database, "sqlite") && dba_test_health_has_counters (database))
    {
      dba_test_assert_holds (own, "paid_off");
      g_assert_true (g_regex_match_simple ("(?i)SELECT .?body.? FROM .?notes", scoped, 0, 0));
    }
}

static void
test_literals (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = new_guard (database);
  g_autoptr (DbaConnection) holder = dba_connection_new (database->address);
  DbaTestJob *waiter =
      dba_test_health_block (database, holder, "UPDATE notes SET body = 'hush one' WHERE id = 1",
                             "UPDATE notes SET body = 'hush two' /* hush */ WHERE id = 1");
  g_autofree char *own = dump (guard, TRUE);
  g_autofree char *unscoped = dump (guard, FALSE);
  g_autofree char *scoped = NULL;

  dba_test_guard_change (guard, "{'scope': ['t']}");
  scoped = dump (guard, FALSE);
  dba_test_execute (holder, "ROLLBACK");
  g_assert_null (dba_test_job_join (waiter));

  dba_test_assert_holds (own, "'hush two'");
  dba_test_assert_holds (unscoped, "UPDATE notes SET body = ? WHERE id = ?");
  g_assert_null (strstr (unscoped, "hush"));
  dba_test_assert_holds (scoped, "blocks others");
  g_assert_null (strstr (scoped, "UPDATE"));
}

static gboolean
agree_cb (DbaApproval *approval, char **edited_sql, gpointer user_data, GCancellable *cancellable)
{
  dba_test_assert_holds (approval->sql, "integrity");
  return TRUE;
}

static void
test_approval (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = new_guard (database);
  g_autoptr (DbaToolResult) refused = NULL;
  g_autoptr (DbaToolResult) approved = NULL;
  g_autofree char *events = NULL;

  dba_test_guard_change (guard, "{'approve_reads': true}");
  refused = call_tool (guard, 0, NULL);
  approved = call_tool (guard, 0, &(DbaApprover){ agree_cb });
  events = dba_test_guard_take_events (guard);

  g_assert_cmpstr (refused->error_code, ==, "refused");
  dba_test_assert_holds (approved->text, "DROP INDEX pay_2;");
  g_assert_cmpstr (events, ==, "refused approved read");
}

static void
test_budget (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = new_guard (database);

  for (int i = 0; i < 200; i++)
    dba_test_execute (database->connection, "CREATE INDEX copy_%d ON notes (body)", i);

  for (gsize max_bytes = 1500; max_bytes <= 24000; max_bytes *= 4)
    {
      g_autoptr (DbaToolResult) result = call_tool (guard, max_bytes, NULL);

      g_assert_cmpuint (strlen (result->text), <=, max_bytes);
      dba_test_assert_holds (result->text, "201 warnings, 1 suggestion");
      dba_test_assert_holds (result->text, "Left out for length");
      dba_test_assert_holds (result->text, max_bytes > 1500 ? "CREATE INDEX" : "DROP INDEX");
    }
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (statements); i++)
    {
      g_autofree char *path = g_strconcat ("/health/statement/", statements[i].name, NULL);

      g_test_add_data_func (path, &statements[i], test_statement);
    }

  g_test_add_func ("/health/values", test_values);
  dba_test_add_database ("/health/scope", DBA_TEST_ENGINES, test_scope);
  dba_test_add_database ("/health/literals", DBA_TEST_SERVERS, test_literals);
  dba_test_add_database ("/health/approval", "sqlite", test_approval);
  dba_test_add_database ("/health/budget", "sqlite", test_budget);

  return g_test_run ();
}
