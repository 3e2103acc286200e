#include "base/dba-error.h"
#include "base/dba-json-span.h"

#include <string.h>

static const struct Case
{
  const char *path, *text;
  const char *compact; /* NULL if it is not JSON */
  int position;
} cases[] = {
  { "/json-span/digits", " [ 9007199254740993 , 1.10 , -0e+0 ] ", "[9007199254740993,1.10,-0e+0]" },
  { "/json-span/repeated-key", "{ \"a\" : 1, \"a\" : { } }", "{\"a\":1,\"a\":{}}" },
  { "/json-span/marks-in-string", "[\"] \\\" ,\\\\\"]", "[\"] \\\" ,\\\\\"]" },
  { "/json-span/scalar", "null\n", "null" },
  { "/json-span/empty", "", NULL, 1 },
  { "/json-span/leading-zero", "[007]", NULL, 3 },
  { "/json-span/last-comma", "{\"é\":1,}", NULL, 8 },
  { "/json-span/second-value", "{} {}", NULL, 4 },
  { "/json-span/comment", "{/**/}", NULL, 2 },
  { "/json-span/short-escape", "\"\\u12", NULL, 6 },
  { "/json-span/raw-line-break", "\"a\nb\"", NULL, 3 },
};

static void
test_parse (gconstpointer data)
{
  const struct Case *c = data;
  g_autofree char *exact = g_memdup2 (c->text, strlen (c->text));
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  DbaJsonSpan span = { 0 };

  g_assert_cmpint (dba_json_span_parse (&span, exact, strlen (c->text), &error), ==,
                   c->compact != NULL);
  dba_json_span_append (span, out, FALSE);
  g_assert_cmpstr (out->str, ==, c->compact != NULL ? c->compact : "");
  if (c->compact == NULL)
    g_assert_cmpint (dba_error_get_position (error), ==, c->position);
}

static void
test_walk (void)
{
  static const char text[] = "{ \"a\" : [ 1 , \"2\" , { } ] , \"\\u0062\" : { \"c\" : 0.5 } ,"
                             " \"a\" : \"x\\u0000\\ud83d\\ude00\\n\" }";
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autofree char *name = NULL;
  DbaJsonSpan span = { 0 }, list, last;
  const char *decoded = NULL;
  gsize length = 0;

  g_assert_true (dba_json_span_parse (&span, text, -1, NULL));
  g_assert_cmpuint (dba_json_span_count (span), ==, 3);

  list = dba_json_span_get (span, "a");
  g_assert_cmpuint (dba_json_span_count (list), ==, 3);
  g_assert_cmpint (dba_json_span_get_int (dba_json_span_get_element (list, 1), 0), ==, 2);
  g_assert_cmpuint (dba_json_span_count (dba_json_span_get_element (list, 2)), ==, 0);
  g_assert_cmpfloat (dba_json_span_get_double (dba_json_span_find (span, "b", "c", NULL), 0), ==,
                     0.5);
  g_assert_cmpint (dba_json_span_get_int (dba_json_span_find (span, "z", "c", NULL), 7), ==, 7);

  last = dba_json_span_get_element (span, 2);
  decoded = dba_json_span_get_text (last, scratch, &length);
  g_assert_cmpmem (decoded, length, "x\0😀\n", 7);
  g_assert_false (dba_json_span_equals (last, "x"));
  name = dba_json_span_dup_text (last);
  g_assert_cmpstr (name, ==, "x\uFFFD😀\n");
}

int
main (int argc, char *argv[])
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_parse);
  g_test_add_func ("/json-span/walk", test_walk);

  return g_test_run ();
}
