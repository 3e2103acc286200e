#include "support/test-rows.h"
#include "support/test-support.h"
#include "table/dba-json-text.h"
#include "table/dba-row-writer.h"

#include <locale.h>

static const struct Case
{
  const char *path, *format, *names, *rows, *expected;
  DbaWriteOptions options;
} cases[] = {
  { "/csv/null-and-empty", "csv", "a|b", "|t", "a,b\r\n,\"\"\r\n" },
  { "/csv/quoting", "csv", "a,b|c", "ta\"b|tx\\ny", "\"a,b\",c\r\n\"a\"\"b\",\"x\ny\"\r\n" },
  { "/csv/exact-numbers", "csv", "a|b", "n9007199254740993|n1e-9",
    "a,b\r\n9007199254740993,1e-9\r\n" },
  { "/csv/binary", "csv", "a|b", "b\\377\\000A|b", "a,b\r\n\\xff0041,\\x\r\n" },
  { "/csv/outer-spaces", "csv", "a|b", "t x|ty ", "a,b\r\n\" x\",\"y \"\r\n" },
  { "/csv/lone-column", "csv", "a", "tx;y", "a\r\n\"x;y\"\r\n" },
  { "/csv/no-rows", "csv", "a|a", "", "a,a\r\n" },
  { "/csv/no-columns", "csv", "", "", "" },
  { "/csv/formula-exact", "csv", "a", "t=1+1", "a\r\n=1+1\r\n" },
  { "/csv/formula-neutralised",
    "csv",
    "=a",
    "t=1+1\nt@x\nt+1 555\nt -x\nt\\t1\ntx;=1",
    "'=a\r\n'=1+1\r\n'@x\r\n'+1 555\r\n\"' -x\"\r\n\"'\t1\"\r\n\"x;=1\"\r\n",
    { .for_spreadsheet = TRUE } },
  { "/csv/own-apostrophe",
    "csv",
    "a|b",
    "t'=1|t'x",
    "a,b\r\n''=1,'x\r\n",
    { .for_spreadsheet = TRUE } },
  { "/csv/negative-is-no-formula",
    "csv",
    "a|b",
    "n-5|t-1.5e3",
    "a,b\r\n-5,-1.5e3\r\n",
    { .for_spreadsheet = TRUE } },
  { "/tsv/no-header", "tsv", "a|b", "ta,b|tc\\td", "a,b\t\"c\td\"\n", { .no_header = TRUE } },
  { "/json/envelope",
    "json",
    "a|a",
    "n9007199254740993|",
    "{\"driver\":\"sqlite\",\"columns\":[\"a\",\"a_2\"],\"types\":[\"\",\"\"],\"rows\":[{\"a\":"
    "9007199254740993,"
    "\"a_2\":null}],\"row_count\":1,\"truncated\":false,\"execution_time_ms\":1.500}\n",
    { .driver = "sqlite" } },
  { "/json/array", "json", "a", "n1.50\nyf", "[\n  {\"a\":1.50},\n  {\"a\":false}\n]\n" },
  { "/json/no-rows", "json", "a", "", "[]\n" },
  { "/json/suffix-already-taken", "jsonl", "a|a|a_2", "n1|n2|n3",
    "{\"a\":1,\"a_3\":2,\"a_2\":3}\n" },
  { "/json/respelled-numbers", "jsonl", "a|b|c|d", "n007|n-.5|n+5.|n000",
    "{\"a\":7,\"b\":-0.5,\"c\":5,\"d\":0}\n" },
  { "/json/not-finite", "jsonl", "a|b", "nNaN|n-Inf", "{\"a\":\"NaN\",\"b\":\"-Inf\"}\n" },
  { "/json/text-stays-text", "jsonl", "a|b|c", "t0042|ta\"b|t{}",
    "{\"a\":\"0042\",\"b\":\"a\\\"b\",\"c\":\"{}\"}\n" },
  { "/json/control-bytes", "jsonl", "a|b", "t\\037\\000|b\\377",
    "{\"a\":\"\\u001f\\u0000\",\"b\":\"\\\\xff\"}\n" },
  { "/json/nested", "jsonl", "a|b", "j{ \"k\":\\n9007199254740993 }|j{oops",
    "{\"a\":{\"k\":9007199254740993},\"b\":\"{oops\"}\n" },
  { "/markdown/text-stays-text", "markdown", "order_id|note", "n1|ta\\174b\\n<i>*x* [l](u) _y_",
    "| order_id | note |\n| ---: | --- |\n| 1 | a\\|b<br>\\<i>\\*x\\* \\[l](u) \\_y\\_ |\n" },
  { "/markdown/no-rows", "markdown", "a", "", "| a |\n| --- |\n" },
  { "/sql/literals",
    "sql",
    "a|select|a|d|e",
    "t0042|tO'Hara|n1.50||n-Inf",
    "INSERT INTO t (a, \"select\", a_2, d, e) VALUES ('0042', 'O''Hara', 1.50, NULL, -9e999);\n",
    { .table = "t" } },
  { "/sql/postgres",
    "sql",
    "a|b",
    "yt|nNaN",
    "INSERT INTO result (a, b) VALUES (TRUE, 'NaN');\n",
    { .dialect = &dba_dialect_postgres } },
  { "/table/aligned", "table", "name|n", "t東京|n5\n|n1200",
    "name | n\n-----+-----\n東京 |    5\nNULL | 1200\n" },
  { "/table/cannot-drive-the-terminal", "table", "a", "t\\033[2J\\302\\233\\377",
    "a\n-----------------\n\\x1b[2J\\u009b\\xff\n" },
};

static void
test_format (gconstpointer data)
{
  const struct Case *c = data;
  g_autoptr (DbaResult) result = dba_test_result_new (c->names, c->rows);
  g_autofree char *text = dba_result_to_string (result, dba_format_find (c->format), &c->options);

  g_assert_cmpstr (text, ==, c->expected);
}

static void
test_decimal_comma (void)
{
  /* Only here, as glibc's newlocale() leaks wherever LOCPATH is set. */
  g_setenv ("LOCPATH", g_getenv ("DBA_LOCALES") ?: "", TRUE);
  if (setlocale (LC_ALL, "de_DE.UTF-8") == NULL)
    {
      g_test_skip ("the de_DE locale is not installed");
      return;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    test_format (&cases[i]);
  setlocale (LC_ALL, "C");
  g_unsetenv ("LOCPATH");
}

static void
test_table_past_its_sample (void)
{
  g_autoptr (GString) rows = g_string_new ("n0");
  g_autoptr (DbaResult) result = NULL;
  g_autofree char *text = NULL;

  for (int i = 1; i <= 1001; i++)
    g_string_append_printf (rows, "\nn%d", i);
  result = dba_test_result_new ("n", rows->str);
  text = dba_result_to_string (result, dba_format_find ("table"), NULL);

  g_assert_true (g_str_has_prefix (text, "n\n---\n  0\n"));
  g_assert_true (g_str_has_suffix (text, "\n999\n1000\n1001\n"));
}

static const struct JsonCase
{
  const char *path, *text, *indented;
} json_cases[] = {
  { "/json-text/keeps-tokens", "{\"a\":[1.10,{}],\"a\":\"\\u00e9 \"}",
    "{\n  \"a\": [\n    1.10,\n    {}\n  ],\n  \"a\": \"\\u00e9 \"\n}" },
  { "/json-text/scalar", " null ", "null" },
  { "/json-text/leading-zero", "[007]", NULL },
  { "/json-text/trailing-comma", "[1,]", NULL },
  { "/json-text/second-value", "{} {}", NULL },
  { "/json-text/bad-escape", "\"\\x\"", NULL },
  { "/json-text/open-string", "[\"a\\", NULL },
  { "/json-text/unknown-word", "[nope]", NULL },
};

static void
test_json_text (gconstpointer data)
{
  const struct JsonCase *c = data;
  g_autoptr (GString) out = g_string_new (NULL);

  g_assert_cmpint (dba_json_text_respace (out, c->text, strlen (c->text), TRUE), ==,
                   c->indented != NULL);
  g_assert_cmpstr (out->str, ==, c->indented != NULL ? c->indented : "");
}

static void
test_json_nested_too_deep (void)
{
  g_autofree char *text = g_strnfill (1000000, '[');
  g_autoptr (GString) out = g_string_new (NULL);

  g_assert_false (dba_json_text_respace (out, text, strlen (text), TRUE));
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_format);
  for (gsize i = 0; i < G_N_ELEMENTS (json_cases); i++)
    g_test_add_data_func (json_cases[i].path, &json_cases[i], test_json_text);
  g_test_add_func ("/formats/decimal-comma", test_decimal_comma);
  g_test_add_func ("/table/past-its-sample", test_table_past_its_sample);
  g_test_add_func ("/json-text/too-deep", test_json_nested_too_deep);

  return g_test_run ();
}
