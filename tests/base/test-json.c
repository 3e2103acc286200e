#include "base/dba-error.h"
#include "base/dba-json.h"
#include "support/test-support.h"

static const struct Written
{
  const char *path, *bytes;
  gssize length;
  const char *json;
} written[] = {
  { "/json/write/quotes", "a\"b\\c", -1, "\"a\\\"b\\\\c\"" },
  { "/json/write/unit-separator", "a\x1f", -1, "\"a\\u001f\"" },
  { "/json/write/nul", "a\0b", 3, "\"a\\u0000b\"" },
  { "/json/write/invalid-utf8", "\xff\xe2\x82", -1, "\"\\\\xff\\\\xe2\\\\x82\"" },
  { "/json/write/euro", "€", -1, "\"€\"" },
};

static void
test_write (gconstpointer data)
{
  const struct Written *c = data;
  g_autoptr (GString) out = g_string_new (NULL);

  dba_json_append_string (out, c->bytes, c->length);
  g_assert_cmpstr (out->str, ==, c->json);
}

static void
test_round_trip (void)
{
  const char *text = "{\"z\":0.1,\"a\":[9007199254740993,true,null,{}],\"s\":\"x\"}";
  g_autoptr (JsonObject) object = dba_json_parse_object (text, -1, NULL);
  g_autofree char *again = dba_json_object_to_string (object);

  g_assert_cmpstr (again, ==, text);
  g_assert_null (dba_json_get_string (object, "z"));
  g_assert_cmpint (dba_json_get_int (object, "s", 7), ==, 7);
}

static void
test_refused (void)
{
  g_autofree char *deep = g_strnfill (100000, '[');
  g_autofree char *after_comment = g_strconcat ("/*'*/", deep, NULL);
  g_autofree char *after_quote = g_strconcat ("['\\',", deep, NULL);
  const char *texts[] = { "",
                          "{\"a\":",
                          "[1]",
                          "{}{}",
                          deep,
                          after_comment,
                          after_quote,
                          "{\"a\":\"\\377\"}",
                          "0{}",
                          "{} true",
                          "\"a\"{}",
                          "{\"a\" \"éééééééééééééééééééééééééééééééééééééééé\"}",
                          "{\"a\" \"xéééééééééééééééééééééééééééééééééééééééé\"}" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (dba_json_parse_object (texts[i], -1, &error));
      g_assert_error (error, DBA_ERROR, DBA_ERROR_FAILED);
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
    }
}

static void
test_escapes (void)
{
  static const char *const rows[][2] = {
    { "{\"s\":\"\\ud83d\\ude00\"}", "😀" },   { "{\"s\":\"a\\ud83d\"}", "a\uFFFD" },
    { "{\"s\":\"\\uDE00b\"}", "\uFFFDb" },   { "{\"s\":\"\\ud83d\\u0041\"}", "\uFFFDA" },
    { "{\"s\":\"a\\u0000b\"}", "a\uFFFDb" }, { "{\"s\":\"\\\\ud83d /* \\\\1\"}", "\\ud83d /* \\1" },
    { "{ /* it's {} */ \"s\":\"a\"}", "a" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (JsonObject) object = dba_json_parse_object (rows[i][0], -1, NULL);

      g_assert_cmpstr (dba_json_get_string (object, "s"), ==, rows[i][1]);
    }
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (written); i++)
    g_test_add_data_func (written[i].path, &written[i], test_write);
  g_test_add_func ("/json/round-trip", test_round_trip);
  g_test_add_func ("/json/refused", test_refused);
  g_test_add_func ("/json/escapes", test_escapes);

  return g_test_run ();
}
