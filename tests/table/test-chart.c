#include "base/dba-error.h"
#include "base/dba-json.h"
#include "support/test-rows.h"
#include "support/test-support.h"
#include "table/dba-chart.h"

#define SALES "tDE|tweb|n10\ntDE|tapp|n5\ntFR|tweb|n7\ntFR|tapp|n1"
#define DAYS "d2024-01-04|n4\nd2024-01-01|n1\nd2024-01-02|n2\nd2024-01-03|n3"

/* A chart reads "KIND: TITLE: LABEL=VALUE/VALUE ...". A refusal reads "! " and a part of why. */
static const struct Case
{
  const char *path, *names, *rows, *wishes, *expected;
} cases[] = {
  { "/chart/suggest/labels-keep-their-order", "name|total", "tb|n1\nta|n3", NULL,
    "bar: total by name: b=1 a=3" },
  { "/chart/suggest/dates-make-a-sorted-line", "day|n", DAYS, NULL,
    "line: n by day: 2024-01-01=1 2024-01-02=2 2024-01-03=3 2024-01-04=4" },
  { "/chart/suggest/months-as-text", "month|n",
    "t2023-11|n1\nt2023-12|n2\nt2024-01|n3\nt2024-02|n4", NULL,
    "line: n by month: 2023-11=1 2023-12=2 2024-01=3 2024-02=4" },
  { "/chart/suggest/second-label-is-the-series", "country|channel|total", SALES, NULL,
    "bar: total by country and channel: DE=10/5 FR=7/1" },
  { "/chart/suggest/an-id-is-the-series", "month|store_id|total",
    "t2024-01|n1|n5\nt2024-01|n2|n6\nt2024-02|n1|n7\nt2024-02|n2|n8", NULL,
    "bar: total by month and store_id: 2024-01=5/6 2024-02=7/8" },
  { "/chart/suggest/two-measures-scatter", "price|cost", "n3|n2\nn1|n5\nn2|n4", NULL,
    "scatter: cost by price: 1=5 2=4 3=2" },
  { "/chart/suggest/one-measure-histogram", "rating", "n1\nn2\nn2\nn3", NULL,
    "histogram: Rows by rating: 1=1 2=2 3=1" },
  { "/chart/suggest/labels-alone-are-counted", "status", "ta\ntb\ntb", NULL,
    "bar: Rows by status: b=2 a=1" },
  { "/chart/suggest/id-is-no-measure", "CustomerId|name|total", "n901|ta|n1\nn902|tb|n2", NULL,
    "bar: total by name: a=1 b=2" },
  { "/chart/suggest/year-is-no-measure", "year|total", "n2023|n1\nn2024|n2", NULL,
    "bar: total by year: 2023=1 2024=2" },
  { "/chart/suggest/like-sizes-share-an-axis", "name|sold|returned", "ta|n9|n3\ntb|n8|n4", NULL,
    "bar: sold, returned by name: a=9/3 b=8/4" },
  { "/chart/suggest/unlike-sizes-do-not", "name|orders|revenue", "ta|n9|n3000\ntb|n8|n4000", NULL,
    "bar: revenue by name: a=3000 b=4000" },
  { "/chart/values/engine-digits-stay", "name|n", "ta|n9007199254740993\ntb|n0.10", NULL,
    "bar: n by name: a=9007199254740993 b=0.10" },
  { "/chart/values/null-is-not-zero", "name|n", "ta|\ntb|n0", NULL, "bar: n by name: a=NULL b=0" },
  { "/chart/values/null-label-is-not-the-word", "name|n", "|n1\ntNULL|n2", NULL,
    "bar: n by name: NULL=1 NULL=2" },
  { "/chart/values/sum-has-no-noise", "name|n", "ta|n0.1\nta|n0.2\ntb|n0.1", NULL,
    "bar: Sum of n by name: a=0.3 b=0.1" },
  { "/chart/values/mean-skips-null", "name|n", "ta|n1\nta|\nta|n2", "{\"aggregate\": \"mean\"}",
    "bar: Mean of n by name: a=1.5" },
  { "/chart/wish/names-in-any-case", "country|channel|total", SALES,
    "{\"kind\": \"pie\", \"x\": \"CHANNEL\", \"y\": \"Total\"}",
    "pie: Sum of total by channel: web=17 app=6" },
  { "/chart/wish/period", "day|n", DAYS, "{\"period\": \"year\"}",
    "line: Sum of n by year of day: 2024=10" },
  { "/chart/wish/repeated-name", "name|n|n", "ta|n1|n2", "{\"y\": [\"n_2\"]}",
    "bar: n_2 by name: a=2" },
  { "/chart/refuse/unknown-column", "name|n", "ta|n1", "{\"x\": \"nope\"}",
    "! “nope” is not one of: name, n" },
  { "/chart/refuse/typed-numbers", "name|n", "ta|n1", "{\"y\": [\"42\"]}", "! “42” is not one of" },
  { "/chart/refuse/text-as-values", "name|note", "ta|tb", "{\"x\": \"name\", \"y\": [\"note\"]}",
    "! does not hold numbers" },
  { "/chart/refuse/negative-slice", "name|n", "ta|n5\ntb|n-1", "{\"kind\": \"pie\"}",
    "! above zero" },
  { "/chart/refuse/one-number", "n", "n5", NULL, "! One row" },
};

static DbaChart *
new_chart (const char *names, const char *rows, const char *json, GError **error)
{
  g_autoptr (DbaResult) result = dba_test_result_new (names, rows);
  g_autoptr (JsonObject) wishes = json != NULL ? dba_json_parse_object (json, -1, NULL) : NULL;

  return dba_chart_new (result, wishes, NULL, error);
}

static char *
describe (DbaChart *chart)
{
  GString *text = g_string_new (dba_json_get_string (chart->wishes, "kind"));

  g_string_append_printf (text, ": %s:", chart->title);
  for (guint i = 0; i < chart->points->len; i++)
    {
      const DbaChartPoint *point = &g_array_index (chart->points, DbaChartPoint, i);

      g_string_append_printf (text, " %s", point->label);
      for (guint j = 0; j < chart->series->len; j++)
        g_string_append_printf (text, "%c%s", j == 0 ? '=' : '/', point->values[j].text ?: "");
    }

  return g_string_free (text, FALSE);
}

static void
test_case (gconstpointer data)
{
  const struct Case *c = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaChart) chart = new_chart (c->names, c->rows, c->wishes, &error), again = NULL;
  g_autofree char *text = NULL, *wishes = NULL, *text_again = NULL;

  if (c->expected[0] == '!')
    {
      g_assert_error (error, DBA_ERROR, DBA_ERROR_USAGE);
      g_assert_nonnull (strstr (error->message, c->expected + 2));
      return;
    }

  g_assert_no_error (error);
  text = describe (chart);
  g_assert_cmpstr (text, ==, c->expected);

  /* A saved conversation keeps only the wishes. */
  wishes = dba_json_object_to_string (chart->wishes);
  again = new_chart (c->names, c->rows, wishes, &error);
  g_assert_no_error (error);
  text_again = describe (again);
  g_assert_cmpstr (text_again, ==, text);
}

/* Rows of a place and a value: the row's number, but for one spike. */
static DbaChart *
new_long_chart (char place_kind, guint n_rows, const char *wishes)
{
  g_autoptr (GString) rows = g_string_new (NULL);

  for (guint i = 1; i <= n_rows; i++)
    g_string_append_printf (rows, "%s%s%u|n%u", i > 1 ? "\n" : "", place_kind == 'n' ? "n" : "tp",
                            i, i == 12345 ? 999999 : i);

  return new_chart ("x|y", rows->str, wishes, NULL);
}

static double
fold (DbaChart *chart, gboolean highest)
{
  double found = 0;

  for (guint i = 0; i < chart->points->len; i++)
    {
      double y = g_array_index (chart->points, DbaChartPoint, i).values[0].y;

      found = highest ? MAX (found, y) : found + y;
    }

  return found;
}

static void
test_long_line (void)
{
  g_autoptr (DbaChart) chart = new_long_chart ('n', 20000, "{\"kind\": \"line\"}");

  g_assert_cmpuint (chart->points->len, <, 5000);
  g_assert_cmpfloat (fold (chart, TRUE), ==, 999999);
  g_assert_true (g_str_has_prefix (chart->note, "The highs and lows of 20"));
}

static void
test_many_bars (void)
{
  g_autoptr (DbaChart) chart = new_long_chart ('t', 200, NULL);

  g_assert_cmpuint (chart->points->len, ==, 50);
  g_assert_cmpstr (chart->note, ==, "The first 50 of 200.");
}

static void
test_many_slices (void)
{
  g_autoptr (DbaChart) chart = new_long_chart ('t', 100, "{\"kind\": \"pie\"}");

  g_assert_cmpstr (g_array_index (chart->points, DbaChartPoint, 7).label, ==, "93 others");
  g_assert_cmpfloat (fold (chart, FALSE), ==, 5050);
}

static void
test_histogram_counts_all (void)
{
  g_autoptr (DbaChart) chart = new_long_chart ('n', 777, "{\"kind\": \"histogram\"}");

  g_assert_cmpuint (chart->points->len, <, 100);
  g_assert_cmpfloat (fold (chart, FALSE), ==, 777);
}

static void
test_title_hides_nothing (void)
{
  g_autoptr (DbaChart) chart =
      new_chart ("name|n", "ta|n1\nta|n2\ntb|n3\ntc|n4\ntd|tn/a", "{\"title\": \"Best\"}", NULL);

  g_assert_cmpstr (chart->title, ==, "Best");
  g_assert_cmpstr (chart->note, ==, "1 row lacks a number or time to draw. Sum of n by name.");
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_case);
  g_test_add_func ("/chart/large/line-keeps-its-spike", test_long_line);
  g_test_add_func ("/chart/large/bars-say-what-is-left-out", test_many_bars);
  g_test_add_func ("/chart/large/pie-stays-whole", test_many_slices);
  g_test_add_func ("/chart/large/histogram-counts-every-row", test_histogram_counts_all);
  g_test_add_func ("/chart/wish/title-hides-nothing", test_title_hides_nothing);

  return g_test_run ();
}
