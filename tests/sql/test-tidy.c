#include "sql/dba-lexer.h"
#include "sql/dba-tidy.h"
#include "support/test-support.h"

static const struct Case
{
  const char *path;
  const DbaDialect *dialect;
  const char *typed;
  const char *tidy; /* NULL if it stays as typed */
} cases[] = {
  { "/tidy/clauses", &dba_dialect_sqlite,
    "select a,count(*) from t left outer join u on t.id=u.id where a between 1 and 2 and b<>'x  y' "
    "group by a order by 2 desc",
    "SELECT a, count(*)\nFROM t\nLEFT OUTER JOIN u ON t.id = u.id\nWHERE a BETWEEN 1 AND 2\n  AND "
    "b <> 'x  y'\nGROUP BY a\nORDER BY 2 DESC" },
  { "/tidy/long-list", &dba_dialect_postgres,
    "select distinct first_long_name, coalesce(second_long_name, 0), case when a and b then 1 end "
    "from t",
    "SELECT DISTINCT\n  first_long_name,\n  coalesce(second_long_name, 0),\n  CASE WHEN a AND b "
    "THEN 1 END\nFROM t" },
  { "/tidy/subquery", &dba_dialect_sqlite,
    "with a as (select 1 from t) select * from a where x in (select y from u)",
    "WITH a AS (\n  SELECT 1\n  FROM t\n)\nSELECT *\nFROM a\nWHERE x IN (\n  SELECT y\n  FROM "
    "u\n)" },
  { "/tidy/long-symbols", &dba_dialect_duckdb, "select a@>b, a<@b, c=-1",
    "SELECT a@>b, a<@b, c = -1" },
  { "/tidy/names-like-keywords", &dba_dialect_clickhouse,
    "select t.a, `b` as values from t left array join c",
    "select t.a, `b` as values\nfrom t\nleft array join c" },
  { "/tidy/comments", &dba_dialect_sqlite,
    "-- one\nselect a -- why\n, b from t; -- two\ndelete from t",
    "-- one\nSELECT a -- why\n, b\nFROM t; -- two\nDELETE FROM t" },
  { "/tidy/words-that-open-no-clause", &dba_dialect_postgres,
    "SELECT LEFT(a, 1), extract(year FROM d), a IS DISTINCT FROM b, t.from\nFROM t FOR UPDATE" },
  { "/tidy/names-keep-their-case", &dba_dialect_mysql,
    "SELECT _utf8'a', N'b', 1--1\nFROM end, user" },
  { "/tidy/continued-string", &dba_dialect_postgres, "SELECT 'a'\n   'b'" },
  { "/tidy/routine", &dba_dialect_mysql,
    "DELIMITER //\ncreate procedure p() begin select 1   from t; end//" },
  { "/tidy/space-would-make-a-comment", &dba_dialect_mysql, "select 1--from t" },
  { "/tidy/unfinished", &dba_dialect_sqlite, "select (select 'a from",
    "SELECT (\n  SELECT 'a from" },
};

static void
assert_same_tokens (const DbaDialect *dialect, const char *a, const char *b)
{
  g_autoptr (GArray) ours = dba_lexer_tokenize (dialect, a, -1);
  g_autoptr (GArray) theirs = dba_lexer_tokenize (dialect, b, -1);

  g_assert_cmpuint (ours->len, ==, theirs->len);
  for (guint i = 0; i < ours->len; i++)
    {
      const DbaToken *one = &g_array_index (ours, DbaToken, i);
      const DbaToken *other = &g_array_index (theirs, DbaToken, i);

      g_assert_cmpuint (one->length, ==, other->length);
      g_assert_cmpint (g_ascii_strncasecmp (one->start, other->start, one->length), ==, 0);
    }
}

static void
test_case (gconstpointer data)
{
  const struct Case *c = data;
  g_autofree char *once = dba_sql_tidy (c->dialect, c->typed);
  g_autofree char *twice = dba_sql_tidy (c->dialect, once);

  g_assert_cmpstr (once, ==, c->tidy ?: c->typed);
  g_assert_cmpstr (twice, ==, once);
}

static void
test_any_text_keeps_its_tokens (void)
{
  const DbaDialect *dialects[] = { &dba_dialect_sqlite, &dba_dialect_postgres, &dba_dialect_mysql };
  const char *pieces[] = { " select ", " from ", " and ", " case ", " end ", "(",  ")", ",",
                           "=",        "<",      "-",     "--",     "/*",    "*/", "'", "\n",
                           " ",        ";",      ".",     "a",      "1",     "[",  "]", ":" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < 3000; i++)
    {
      g_autoptr (GString) typed = g_string_new ("select ");
      g_autofree char *tidy = NULL;

      for (int j = 0; j < 16; j++)
        g_string_append (typed, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
      tidy = dba_sql_tidy (dialects[i % 3], typed->str);
      assert_same_tokens (dialects[i % 3], typed->str, tidy);
    }
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_case);
  g_test_add_func ("/tidy/any-text-keeps-its-tokens", test_any_text_keeps_its_tokens);

  return g_test_run ();
}
