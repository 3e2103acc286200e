#include "agent/dba-review.h"

#include "agent/dba-route.h"
#include "base/dba-json.h"
#include "support/test-guard.h"

#define TOP "SELECT id, name, spent, share, visits FROM people ORDER BY spent DESC"
#define MANY "SELECT n, n * 7 % 31 + 1000 AS size FROM many"
#define JOINED "SELECT sum(spent) FROM people p JOIN notes n ON n.person_id = p.id"
#define REPORT(sql) "report{\"title\": \"All\", \"sections\": [{\"sql\": \"" sql "\"}]}"
#define SAMPLE(table) "sample_rows{\"table\": \"" table "\"}"
#define REWRITE "```sql\nSELECT name FROM people WHERE id = 1\n```\n"

typedef struct
{
  const char *name;
  const char *question;
  const char *calls; /* statements, "tool{arguments}" or a comparison's data, with ; between */
  const char *answer;
  const char *figures; /* each with @row,column or with #rows, #total or #none */
  const char *warnings;
} Case;

static const Case cases[] = {
  { "exact", "Who spent most?", TOP, "Mira spent **1234567.891**.", "1234567.891@0,2", "" },
  { "rounded", "Who?", TOP, "1,234,567.89, or 1,234,568; Joe has 1,234.5.",
    "1,234,567.89@0,2 1,234,568@0,2 1,234.5@1,2", "" },
  { "scaled", "Who?", TOP, "$1.2M, 1.23 million and 1.2k", "$1.2M@0,2 1.23 million@0,2 1.2k@1,2",
    "" },
  { "percent", "Who?", TOP, "12%, 12.3 % and 50 percent", "12%@0,3 12.3 %@0,3 50 percent@1,3", "" },
  { "commas", "Wer?", TOP, "Joe hat 1.234,50 € oder 1 234,5, also 12,34%.",
    "1.234,50 €@1,2 1 234,5@1,2 12,34%@0,3", "" },
  { "negative", "Who?", TOP, "It is -$20.25, so it lost 20.25, and not -41.",
    "-$20.25@2,2 20.25@2,2 -41#none", "unsupported" },
  { "hedged", "Who?", TOP, "About 40 visits, over 1,000 and 1,200.", "40@0,4 1,000@1,2 1,200@1,2",
    "" },
  { "wrong", "Who?", TOP, "Mira spent 1,234,567.80, or 1.3M: 14% in 40 visits.",
    "1,234,567.80#none 1.3M#none 14%#none 40#none", "unsupported" },
  { "one-sign-for-two", "Who?", TOP, "It is 41$$41.", "41$@0,4 $41@0,4", "" },
  { "thousands", "Who?", TOP, "They made 2,000 visits.", "2,000#none", "unsupported" },
  { "row-count", "Who?", TOP, "There are 3 of them.", "3#rows", "" },
  { "no-rows", "Who?", "SELECT id FROM people WHERE id > 7", "I found 0 people.", "0#rows", "" },
  { "total", "Who?", TOP, "Together they made 89 visits.", "89#total", "" },
  { "equal-cells", "Who?", TOP, "Mira: 41, Joe: 41.", "41@0,4 41@1,4", "" },
  { "money", "Who?", "SELECT '$1,999.95' AS price", "It costs 2,000 dollars.", "2,000@0,0", "" },
  { "prescaled", "Who?", "SELECT 4.52 AS sales_millions, 7.7 AS other", "$4.5M, not $7.7M",
    "$4.5M@0,0 $7.7M#none", "unsupported" },
  { "given", "Who spent over 5k in 90 days?", TOP " LIMIT 25",
    "Beyond 5,000 within 90 days, of up to 25.", "", "" },
  { "lists", "Who?", TOP,
    "## 5. Names\n\n8. Mira\n9) Joe\n\n**10.** Both\n\n| # | n |\n|-|-|\n| 1 | a |\n| 2 | b |", "",
    "" },
  { "only-a-number", "Visits?", TOP, "41.", "41@0,4", "" },
  { "code", "Who?", TOP,
    "Use `LIMIT 77` or\n\n    x = 78\n\n```\n79\n```\n[it](https://example.org/80?a=81)", "", "" },
  { "names", "Who?", TOP, "Studio 54, SKU-991, #88, Q4, v2.5.1, utf8, a_9, the 9th, on MariaDB 11.",
    "", "" },
  { "dates", "Who?", TOP,
    "On 2024-03-15, 15/03/2024, 15.03.2024, March 15, 2024, 15 May, 5–9 June at 14:30, in 1999.",
    "", "" },
  { "not-utf-8", "Who?", TOP, "\xff 41 \xe2\x82", "41@0,4", "" },

  { "join/multiplied", "Total?", JOINED, "It is 2,469.", "2,469@0,0", "multiplied_sum" },
  { "join/corrected", "Total?", JOINED ";SELECT max(visits) FROM people", "It is 41.", "41@0,0",
    "" },
  { "join/only-written", "Write a query for the total", NULL, "```sql\n" JOINED "\n```", "",
    "multiplied_sum" },
  { "join/written-after-a-look", "Write a query for the total", TOP, "```sql\n" JOINED "\n```", "",
    "multiplied_sum" },
  { "join/report", "Report", REPORT (JOINED), "See the report.", "", "multiplied_sum" },
  { "join/sound-report", "Report", REPORT (TOP), "See the report.", "", "" },

  { "sample/generalized", "Sizes?", SAMPLE ("many"), "All the numbers are small.", "", "cut_off" },
  { "sample/summed", "Total?", SAMPLE ("many"), "They come to 15.", "15#total", "cut_off" },
  { "sample/presented", "Show some", SAMPLE ("many"), "Here are 5 of them.", "5#rows", "" },
  { "sample/admitted", "Sizes?", SAMPLE ("many"), "In a sample, most are small.", "", "" },
  { "sample/whole", "Who?", SAMPLE ("people"), "Mira spent the most.", "", "" },

  { "cut/largest", "Largest?", MANY " LIMIT 300", "The largest is 1,030.", "1,030@21,1",
    "cut_off" },
  { "cut/generalized", "Sizes?", MANY " LIMIT 300", "Here are the rows. Most are large.", "",
    "cut_off" },
  { "cut/count-of-limit", "How many?", MANY, "There are 500.", "500#rows", "cut_off" },
  { "cut/wrong-order", "Largest?", MANY " ORDER BY n", "The largest is 1,030.", "1,030@21,1",
    "cut_off" },
  { "cut/unread-cell", "Which?", MANY, "It is 377.", "377#none", "cut_off unsupported" },
  { "cut/trend", "Trend?", MANY " ORDER BY n", "Sizes rose steadily.", "", "cut_off" },
  { "cut/leader", "Best?", MANY " ORDER BY size DESC", "The top one is the spring.", "", "" },
  { "cut/ranking", "Largest?", MANY " ORDER BY size DESC", "The largest is 1,030.", "1,030@0,1",
    "" },
  { "cut/presented", "Show them", MANY, "Here are the rows.", "", "" },
  { "cut/counted", "Show them", MANY " LIMIT 300", "There are 300 in total.", "300#rows", "" },
  { "cut/admitted", "Sizes?", MANY, "In the first 100 rows, most are large.", "", "" },
  { "cut/looked-round", "Largest?", MANY ";SELECT 1040 AS size", "The largest is 1,040.",
    "1,040@0,0", "" },

  { "no-query/figure", "How many people are there?", NULL, "There are 512 people. Want more?",
    "512#none", "no_query" },
  { "no-query/words", "Show me the best customer", NULL, "It is Mira.", "", "no_query" },
  { "no-query/failed", "How many people are there?", "SELECT nope", "There are 512.", "512#none",
    "no_query" },
  { "no-query/greeting", "Hello", NULL, "Hello! Ask me about your data.", "", "" },
  { "no-query/itself", "Who are you?", NULL, "I am DB Agent.", "", "" },
  { "no-query/declined", "Show me the weather", NULL, "I cannot find that here.", "", "" },
  { "no-query/schema", "What tables are there?", NULL, "There are 4 tables.", "", "" },
  { "no-query/teaching", "What is a foreign key?", NULL, "It links 2 tables.", "", "" },
  { "no-query/written", "Calculate the count of people", NULL,
    "```sql\nSELECT 12\n```\nIt gives 12.", "", "" },
  { "no-query/asks-back", "Show me the best customers", NULL,
    "Best by money, or by visits in 30 days?", "", "" },
  { "no-query/offers", "Show me the best customers", NULL,
    "That can mean:\n\n- over $500 spent\n- 10 visits\n\nWhich do you mean?", "", "" },

  { "speed/claimed", "Optimize this query", NULL, REWRITE "This is much faster.", "",
    "unmeasured" },
  { "speed/compared", "Optimize this query", "{\"verdict\": \"same\", \"pace\": \"faster\"}",
    REWRITE "This is much faster.", "", "" },
  { "speed/no-faster", "Optimize this query", "{\"verdict\": \"same\", \"pace\": \"alike\"}",
    REWRITE "This is faster.", "", "unmeasured" },
  { "speed/other-rows", "Optimize this query", "{\"verdict\": \"different\", \"pace\": \"faster\"}",
    REWRITE "This is faster.", "", "unmeasured" },
  { "speed/doubted", "Optimize this query", NULL, REWRITE "It may be faster.", "", "" },
  { "speed/index", "Why is it slow?", NULL, REWRITE "An index makes this faster.", "", "" },
  { "speed/of-data", "Which is faster?", TOP, "Mira is faster.", "", "" },
};

static void
add_question (GPtrArray *history, const char *question)
{
  DbaStep *step = dba_step_new (DBA_STEP_QUESTION, dba_message_new (DBA_MESSAGE_USER, question));

  step->route = dba_route_new (question, NULL, NULL);
  g_ptr_array_add (history, step);
}

static void
add_call (GPtrArray *history, GPtrArray *guards, const char *call, guint64 data_limit)
{
  gboolean is_query = g_str_has_prefix (call, "SELECT");
  gboolean is_comparison = *call == '{';
  g_autofree char *tool = is_query        ? g_strdup ("query")
                          : is_comparison ? g_strdup ("compare_queries")
                                          : g_strndup (call, strcspn (call, "{"));
  DbaToolContext context = { guards, .max_rows = 100, .data_limit = data_limit };
  g_autoptr (GString) arguments = g_string_new ("{\"sql\": ");
  DbaToolResult *result = NULL;
  DbaStep *step = NULL;

  dba_json_append_string (arguments, call, -1);
  g_string_append_c (arguments, '}');
  result = is_comparison ? dba_tool_result_new ()
                         : dba_tools_run (&context, tool,
                                          is_query ? arguments->str : strchr (call, '{'), NULL);
  step = dba_step_new (
      DBA_STEP_TOOL, dba_message_new_tool_result (&(DbaToolCall){ (char *) "1", tool },
                                                  result->text ?: "", result->error_code != NULL));
  if (is_comparison)
    result->data = dba_json_parse_object (call, -1, NULL);
  step->result = result;
  g_ptr_array_add (history, step);
}

static char *
show_figures (DbaReview *review, const char *answer)
{
  const char *const supports[] = { "#none", NULL, "#rows", "#total" };
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < review->figures->len; i++)
    {
      DbaFigure *figure = &g_array_index (review->figures, DbaFigure, i);

      g_string_append_len (text, answer + figure->start, figure->end - figure->start);
      if (figure->support == DBA_SUPPORT_CELL)
        g_string_append_printf (text, "@%u,%u ", (guint) figure->row, figure->column);
      else
        g_string_append_printf (text, "%s ", supports[figure->support]);
    }

  return g_strchomp (g_string_free (text, FALSE));
}

/* Compares what is stored, so that a member that is not stored fails too. */
static void
expect (GPtrArray *history, GPtrArray *guards, const Case *c)
{
  g_autoptr (DbaReview) fresh = dba_review_new (history, c->answer, guards, NULL);
  g_autoptr (JsonObject) stored = dba_review_to_json (fresh);
  g_autoptr (DbaReview) review = dba_review_from_json (stored);
  g_autofree char *figures = show_figures (review, c->answer);
  g_autoptr (GString) warnings = g_string_new (NULL);

  for (guint i = 0; i < review->warnings->len; i++)
    g_string_append_printf (
        warnings, "%s%s", i > 0 ? " " : "",
        dba_warning_kind_get_name (g_array_index (review->warnings, DbaWarning, i).kind));

  if (!g_str_equal (figures, c->figures) || !g_str_equal (warnings->str, c->warnings))
    dba_test_report ("%s gave figures “%s” and warnings “%s”", c->name, figures, warnings->str);
}

static GPtrArray *
new_guards (void)
{
  const char *const script[] = {
    "CREATE TABLE people (id int PRIMARY KEY, name text, spent real, share real, visits int)",
    ("INSERT INTO people VALUES (1, 'Mira', 1234567.891, 0.1234, 41), (2, 'Joe', 1234.5, 0.5, 41), "
     "(3, 'Studio 54', -20.25, NULL, 7)"),
    "CREATE TABLE notes (id int PRIMARY KEY, person_id int REFERENCES people)",
    "INSERT INTO notes VALUES (1, 2), (2, 2)",
    ("CREATE TABLE many AS WITH RECURSIVE c (n) AS "
     "(SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 1000) SELECT n FROM c"),
  };
  GPtrArray *guards = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *path = dba_test_build_scratch_path ("people.sqlite");
  g_autoptr (DbaPolicy) policy = dba_policy_new ();
  g_autoptr (DbaConnection) connection = NULL;
  g_autoptr (DbaAddress) address = NULL;

  g_assert_true (g_file_set_contents (path, "", 0, NULL));
  address = dba_engines_parse_url (path, NULL);
  connection = dba_connection_new (address);
  for (gsize i = 0; i < G_N_ELEMENTS (script); i++)
    dba_test_execute (connection, "%s", script[i]);
  policy->exposure = DBA_EXPOSURE_ALL_ROWS;
  g_ptr_array_add (guards, dba_guard_new ("people", connection, policy, NULL));

  return guards;
}

static void
test_case (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (GPtrArray) history = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_step_unref);
  g_autoptr (GPtrArray) guards = new_guards ();
  g_auto (GStrv) calls = g_strsplit (c->calls ?: "", ";", -1);

  add_question (history, c->question);
  for (guint i = 0; calls[i] != NULL; i++)
    add_call (history, guards, calls[i], 500);
  expect (history, guards, c);
}

static void
test_follow_up (void)
{
  g_autoptr (GPtrArray) history = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_step_unref);
  g_autoptr (GPtrArray) guards = new_guards ();

  add_question (history, "Who spent most?");
  add_call (history, guards, TOP, 500);
  add_question (history, "Show me the count of Joe's visits");
  expect (history, guards, &(Case){ "known", .answer = "Joe made 41.", "41@1,4", "" });
  expect (history, guards, &(Case){ "unknown", .answer = "Joe made 65.", "65#none", "no_query" });
}

static void
test_large (void)
{
  g_autoptr (GPtrArray) history = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_step_unref);
  g_autoptr (GPtrArray) guards = new_guards ();

  add_question (history, "Show me all");
  add_call (history, guards, "SELECT a.n * 1000 + b.n FROM many a, many b WHERE a.n <= 100", 0);
  expect (history, guards,
          &(Case){ "large", .answer = "Here are the 100,000 rows.", "100,000#rows", "" });
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/review/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/review/follow-up", test_follow_up);
  g_test_add_func ("/review/large", test_large);

  return g_test_run ();
}
