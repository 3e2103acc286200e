#include "support/test-rows.h"
#include "table/dba-row-document.h"

static const struct Case
{
  const char *path, *names, *row, *document;
} cases[] = {
  { "/document/nested", "a.b.c|x|a.d", "n9007199254740993|tword|j[1.10]",
    "{\"a\":{\"b\":{\"c\":9007199254740993},\"d\":[1.10]},\"x\":\"word\"}" },
  { "/document/missing", "a|a.b|c", "|ytrue|", "{\"a\":{\"b\":true}}" },
  { "/document/other-fields", "a.b|" DBA_OTHER_FIELDS, "n1|j{\"a.c\":0.10,\"d\":null}",
    "{\"a\":{\"b\":1,\"c\":0.10}}" },
  { "/document/masked-other-fields", DBA_OTHER_FIELDS, "t[masked:1]",
    "{\"" DBA_OTHER_FIELDS "\":\"[masked:1]\"}" },
  { "/document/awkward-keys", "a\"b.|.", "n1|n2", "{\"a\\\"b\":{\"\":1},\"\":{\"\":2}}" },
};

static void
test_document (gconstpointer data)
{
  const struct Case *c = data;
  g_autoptr (DbaResult) result = dba_test_result_new (c->names, c->row);
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (result);
  g_autoptr (GString) document = g_string_new (NULL);

  dba_row_append_document (dba_row_reader_get (reader, 0), dba_result_get_columns (result),
                           dba_result_get_n_columns (result), document);
  g_assert_cmpstr (document->str, ==, c->document);
}

static void
test_saved (void)
{
  for (gboolean is_path = FALSE; is_path <= TRUE; is_path++)
    {
      g_autoptr (DbaResult) result =
          dba_result_new (&(DbaColumn){ "a.b", "", DBA_KIND_JSON, .is_path = is_path }, 1);
      g_autoptr (GBytes) saved = dba_result_serialize (result, 1000);
      g_autoptr (DbaResult) restored = dba_result_deserialize (saved, NULL);

      g_assert_cmpint (dba_result_holds_documents (restored), ==, is_path);
      g_assert_cmpint (dba_result_get_columns (restored)->kind, ==, DBA_KIND_JSON);
    }
}

int
main (int argc, char *argv[])
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_document);
  g_test_add_func ("/document/saved", test_saved);

  return g_test_run ();
}
