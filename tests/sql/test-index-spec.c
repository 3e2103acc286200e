/* The CREATE INDEX parser, and what one index covers of another. */

#include "base/dba-error.h"
#include "db/dba-indexer.h"
#include "support/test-support.h"

extern const DbaIndexer dba_sqlite_indexer, dba_postgres_indexer, dba_mysql_indexer;

#define SQLITE (&dba_sqlite_indexer.grammar)
#define POSTGRES (&dba_postgres_indexer.grammar)
#define MYSQL (&dba_mysql_indexer.grammar)
#define ON_T "CREATE INDEX i ON t "

static const struct Statement
{
  const char *name;
  const DbaIndexGrammar *grammar;
  const char *sql;
  const char *runs; /* NULL if it is refused */
} statements[] = {
  { "plain", SQLITE, "create index if not exists main.i on t (a asc, b desc); -- done",
    ON_T "(a, b DESC)" },
  { "expression", SQLITE, ON_T "(a + b COLLATE NOCASE DESC) WHERE a IN (1, 2)",
    ON_T "(a + b COLLATE NOCASE DESC) WHERE a IN (1, 2)" },
  { "brackets", SQLITE, "CREATE UNIQUE INDEX [a b] ON `on` ([x\"y])",
    "CREATE UNIQUE INDEX \"a b\" ON \"on\" (\"x\"\"y\")" },
  { "everything", POSTGRES,
    "CREATE INDEX I ON s.T USING BTREE (lower(a) COLLATE \"C\" text_pattern_ops DESC NULLS LAST, "
    "(b + 1), c NULLS LAST) INCLUDE (d, \"E\") WITH (fillfactor = 70) WHERE f IS NULL",
    "CREATE INDEX CONCURRENTLY i ON s.t (lower(a) COLLATE \"C\" text_pattern_ops DESC NULLS LAST, "
    "(b + 1), c) INCLUDE (d, \"E\") WITH (fillfactor = 70) WHERE f IS NULL" },
  { "gin", POSTGRES, "CREATE INDEX CONCURRENTLY i ON t USING GIN (a)",
    "CREATE INDEX CONCURRENTLY i ON t USING gin (a)" },
  { "prefix", MYSQL, "CREATE INDEX i USING HASH ON t (a(10) DESC, `b``c`) LOCK = DEFAULT",
    ON_T "(a(10) DESC, `b``c`) USING hash ALGORITHM=INPLACE LOCK=NONE" },
  { "drop", POSTGRES, "DROP INDEX i" },
  { "table", SQLITE, "CREATE TABLE i (a)" },
  { "stacked", POSTGRES, ON_T "(a); DROP TABLE t" },
  { "no-keys", POSTGRES, ON_T "()" },
  { "empty-key", SQLITE, ON_T "(a,)" },
  { "unclosed", SQLITE, ON_T "(a, b" },
  { "unclosed-call", POSTGRES, ON_T "(lower(a)" },
  { "wrong-closer", POSTGRES, ON_T "(a]" },
  { "escapes-where", POSTGRES, ON_T "(a) WHERE a > 1) OR (true" },
  { "escapes-by-bracket", POSTGRES, ON_T "(a) WHERE a[1) OR (true]" },
  { "empty-where", SQLITE, ON_T "(a) WHERE" },
  { "open-string", SQLITE, ON_T "(a) WHERE a = 'x" },
  { "subquery", POSTGRES, ON_T "(a) WHERE a IN (SELECT 1)" },
  { "union", SQLITE, ON_T "(a) WHERE a UNION VALUES (1)" },
  { "parameter", SQLITE, ON_T "(a) WHERE a = ?" },
  { "tablespace", POSTGRES, ON_T "(a) TABLESPACE fast" },
  { "only", POSTGRES, "CREATE INDEX i ON ONLY t (a)" },
  { "own-method", POSTGRES, ON_T "USING mine (a)" },
  { "class-options", POSTGRES, ON_T "USING gist (a gist_trgm_ops (siglen = 32))" },
  { "three-names", POSTGRES, "CREATE INDEX i ON other.s.t (a)" },
  { "or-replace", MYSQL, "CREATE OR REPLACE INDEX i ON t (a)" },
  { "executable-comment", MYSQL, "CREATE /*!50000 OR REPLACE */ INDEX i ON t (a)" },
  { "mariadb-comment", MYSQL, ON_T "(a) /*M! LOCK=EXCLUSIVE */" },
  { "lock", MYSQL, ON_T "(a) LOCK=EXCLUSIVE" },
  { "copy", MYSQL, ON_T "(a) ALGORITHM=COPY" },
  { "wait", MYSQL, ON_T "(a) WAIT 1000" },
  { "fulltext", MYSQL, "CREATE FULLTEXT INDEX i ON t (a)" },
  { "mysql-where", MYSQL, ON_T "(a) WHERE a > 1" },
  { "variable", MYSQL, ON_T "((@x := a))" },
  { "set-statement", MYSQL, "SET STATEMENT lock_wait_timeout = 9 FOR " ON_T "(a)" },
};

static void
test_statement (gconstpointer data)
{
  const struct Statement *c = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaIndexSpec) spec = dba_index_spec_parse (c->grammar, c->sql, &error);
  g_autofree char *runs = spec != NULL ? dba_index_spec_to_sql (spec, TRUE) : NULL;
  g_autoptr (DbaIndexSpec) again = runs ? dba_index_spec_parse (c->grammar, runs, NULL) : NULL;
  g_autofree char *runs_again = again != NULL ? dba_index_spec_to_sql (again, TRUE) : NULL;

  g_assert_cmpstr (runs, ==, c->runs);
  g_assert_cmpstr (runs_again, ==, c->runs);
  if (c->runs == NULL)
    g_assert_error (error, DBA_ERROR, DBA_ERROR_REFUSED);

  /* However it is cut short, it is read or refused, and nothing else. */
  for (gsize length = 1; length < strlen (c->sql); length++)
    {
      g_autofree char *start = g_strndup (c->sql, length);
      g_autoptr (GError) refusal = NULL;
      g_autoptr (DbaIndexSpec) part = dba_index_spec_parse (c->grammar, start, &refusal);

      g_assert_true ((part == NULL) == (refusal != NULL));
    }
}

static const struct Cover
{
  const char *name, *existing, *proposed;
  gboolean covers;
} covers[] = {
  { "prefix", ON_T "(a, b)", ON_T "(a)", TRUE },
  { "suffix", ON_T "(a, b)", ON_T "(b)", FALSE },
  { "wider", ON_T "(a)", ON_T "(a, b)", FALSE },
  { "backwards", ON_T "(a, b DESC)", ON_T "(a DESC, b)", TRUE },
  { "mixed", ON_T "(a, b)", ON_T "(a, b DESC)", FALSE },
  { "partial", ON_T "(a) WHERE b > 1", ON_T "(a)", FALSE },
  { "same-part", ON_T "(a) WHERE (b = 'x'::text)", ON_T "(a) WHERE B = 'x'", TRUE },
  { "other-part", ON_T "(a) WHERE b = 'X'", ON_T "(a) WHERE b = 'x'", FALSE },
  { "other-grouping", ON_T "(((a + b) * c))", ON_T "((a + b * c))", FALSE },
  { "printed", ON_T "USING btree (lower(a::text))", ON_T "((lower(a)))", TRUE },
  { "unique", ON_T "(a)", "CREATE UNIQUE INDEX ON t (a)", FALSE },
  { "class", ON_T "(a)", ON_T "(a text_pattern_ops)", FALSE },
  { "method", ON_T "USING gin (a)", ON_T "(a)", FALSE },
  { "included", ON_T "(a, b)", ON_T "(a) INCLUDE (b)", TRUE },
  { "not-included", ON_T "(a, b)", ON_T "(a) INCLUDE (c)", FALSE },
};

static void
test_cover (gconstpointer data)
{
  const struct Cover *c = data;
  g_autoptr (DbaIndexSpec) existing = dba_index_spec_parse (POSTGRES, c->existing, NULL);
  g_autoptr (DbaIndexSpec) proposed = dba_index_spec_parse (POSTGRES, c->proposed, NULL);

  g_assert_cmpint (dba_index_spec_covers (existing, proposed), ==, c->covers);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (statements); i++)
    {
      g_autofree char *path = g_strconcat ("/sql/index/parse/", statements[i].name, NULL);

      g_test_add_data_func (path, &statements[i], test_statement);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (covers); i++)
    {
      g_autofree char *path = g_strconcat ("/sql/index/covers/", covers[i].name, NULL);

      g_test_add_data_func (path, &covers[i], test_cover);
    }

  return g_test_run ();
}
