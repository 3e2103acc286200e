#include "support/test-support.h"
#include "ui/editor/dba-language.h"

/* @colored has each stretch of the SQL that gets a colour, with a bar after it. */
static const struct Case
{
  const char *path;
  const DbaDialect *dialect;
  const char *sql, *colored;
} cases[] = {
  { "/language/words", &dba_dialect_sqlite, "select sum(a1) from t order by 2 desc",
    "select|sum|from|order|by|2|desc|" },
  { "/language/names", &dba_dialect_sqlite, "t.order, \"order\", [order by], ordered", "" },
  { "/language/backslash-is-text", &dba_dialect_postgres, "'C:\\' x E'\\' y' z",
    "'C:\\'|E'\\' y'|" },
  { "/language/backslash-escapes", &dba_dialect_mysql, "'it\\'s' x \"y\" # z",
    "'it\\'s'|\"y\"|# z|" },
  { "/language/dashes", &dba_dialect_mysql, "a--b -- c", "-- c|" },
  { "/language/duckdb", &dba_dialect_duckdb, "from t qualify [1, a] = $x$it's$x$ b",
    "from|qualify|1|$x$it's$x$|" },
  { "/language/clickhouse", &dba_dialect_clickhouse, "t final \"order\" {n:UInt8} 'a\\'b' // c",
    "final|{n:UInt8}|'a\\'b'|// c|" },
  { "/language/googlesql", &dba_dialect_bigquery, "`a.order` r'\\d' b '''it's''' c @n # d",
    "r'\\d'|'''it's'''|@n|# d|" },
  { "/language/tsql", &dba_dialect_tsql, "top 5 [it's]] order] N'C:\\' #order @n /* /* */ */ a",
    "top|5|N'C:\\'|@n|/* /* */ */|" },
  { "/language/oracle", &dba_dialect_oracle, "q'[it's]' a q'!it's!' b connect sysdate",
    "q'[it's]'|q'!it's!'|connect|sysdate|" },
  { "/language/shell", &(DbaDialect){ .highlighting = "dba-json" },
    "db.order.find({a: {$gt: 1}, 'b': \"//\"}) // c", "db|find|a|$gt|1|'b'|\"//\"|// c|" },
  { "/language/request", &(DbaDialect){ .highlighting = "dba-json" },
    "GET /*/_search\n{\"size\": 0}", "GET|\"size\"|0|" },
  { "/language/flux", &(DbaDialect){ .highlighting = "dba-flux" },
    "a |> range(start: -1h30m) r.b =~ /\"/ c", "|>|range|start|1h30m|/\"/|" },
  { "/language/influxql", &(DbaDialect){ .highlighting = "dba-influxql" },
    "SHOW TAG KEYS \"from\" a > 7d AND b =~ /'/ c", "SHOW|TAG|KEYS|7d|AND|/'/|" },
  { "/language/parameters", &dba_dialect_postgres, "a = :city, b = $1, c::mood", ":city|$1|" },
};

static void
test_colors (gconstpointer data)
{
  const struct Case *c = data;
  g_autoptr (GtkSourceBuffer) buffer =
      gtk_source_buffer_new_with_language (dba_language_get_sql (c->dialect));
  g_autoptr (GString) colored = g_string_new (NULL);
  GtkTextIter at, end;

  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (buffer), c->sql, -1);
  gtk_text_buffer_get_bounds (GTK_TEXT_BUFFER (buffer), &at, &end);
  gtk_source_buffer_ensure_highlight (buffer, &at, &end);
  for (end = at; !gtk_text_iter_is_end (&at); at = end)
    {
      g_autoptr (GSList) tags = gtk_text_iter_get_tags (&at);
      g_autofree char *text = NULL;

      gtk_text_iter_forward_to_tag_toggle (&end, NULL);
      text = gtk_text_iter_get_text (&at, &end);
      if (tags != NULL)
        g_string_append_printf (colored, "%s|", text);
    }

  g_assert_cmpstr (colored->str, ==, c->colored);
}

static void
test_fences (void)
{
  const char *const fences[][3] = {
    { "postgresql", "", "dba-sql" },
    { "mariadb", "", "dba-mysql" },
    { "sql", "SELECT 1", "dba-sql" },
    { "sql", "db.orders.find({})", "dba-json" },
    { "sql", "from(bucket: \"shop\")", "dba-flux" },
    { "bash", "db.sh", "sh" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (fences); i++)
    g_assert_cmpstr (
        gtk_source_language_get_id (dba_language_get_for_fence (fences[i][0], fences[i][1])), ==,
        fences[i][2]);
  g_assert_true (dba_language_is_sql (dba_language_get_for_fence ("", " Select 1")));
  g_assert_false (dba_language_is_sql (dba_language_get_for_fence ("", "Selected rows")));
  g_assert_cmpstr (gtk_source_language_get_id (dba_language_get_for_fence ("sql", "db.a.find()")),
                   ==, "dba-json");
  g_assert_cmpstr (gtk_source_language_get_id (dba_language_get_for_fence ("sql", "DELETE FROM a")),
                   ==, "dba-sql");
  g_assert_cmpstr (gtk_source_language_get_id (dba_language_get_for_fence ("py", "")), ==,
                   "python3");
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  /* Mesa leaks as it is unloaded. */
  g_setenv ("GDK_DEBUG", "gl-disable", TRUE);
  gtk_init ();
  gtk_source_init ();
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_colors);
  g_test_add_func ("/language/fences", test_fences);

  return g_test_run ();
}
