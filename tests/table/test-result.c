#include "support/test-rows.h"
#include "support/test-support.h"

#include <glib/gstdio.h>

#define N_ROWS 60000 /* several times what stays in memory */

static const DbaColumn columns[] = {
  { "id", "INTEGER", DBA_KIND_NUMBER, "main", "t", "id" },
  { "padding" },
};

static gboolean
append_numbered (DbaResult *result, guint number, GError **error)
{
  static const char padding[200] = { 0 };
  g_autofree char *id = g_strdup_printf ("%u", number);
  DbaCell row[] = { { id, strlen (id), DBA_KIND_NUMBER },
                    { padding, number % sizeof padding, DBA_KIND_BINARY } };

  return dba_result_append (result, row, error);
}

static void
assert_numbered (DbaRowReader *reader, guint number)
{
  const DbaCell *row = dba_row_reader_get (reader, number);
  g_autofree char *id = g_strdup_printf ("%u", number);

  g_assert_cmpmem (row[0].text, row[0].length, id, strlen (id));
  g_assert_cmpuint (row[1].length, ==, number % 200);
}

static gpointer
fill_worker (gpointer result)
{
  for (guint i = 0; i < N_ROWS; i++)
    g_assert_true (append_numbered (result, i, NULL));
  dba_result_finish (result, DBA_RESULT_COMPLETE, 7);

  return NULL;
}

static void
note_state_cb (DbaResult *result, DbaResultState *seen)
{
  *seen = dba_result_get_state (result);
}

static void
test_read_while_loading (void)
{
  g_autoptr (DbaResult) result = dba_result_new (columns, 2);
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (result);
  g_autofree char *folder = g_build_filename (g_get_user_cache_dir (), "dbagent", NULL);
  DbaResultState seen = DBA_RESULT_LOADING;
  GThread *thread = NULL;

  g_signal_connect (result, "changed", G_CALLBACK (note_state_cb), &seen);
  thread = g_thread_new ("fill", fill_worker, result);
  while (seen == DBA_RESULT_LOADING)
    {
      guint n_rows = dba_result_get_n_rows (result);

      if (n_rows > 0)
        {
          assert_numbered (reader, n_rows - 1);
          assert_numbered (reader, g_test_rand_int_range (0, n_rows));
        }
      g_main_context_iteration (NULL, FALSE);
    }
  g_thread_join (thread);

  for (guint i = N_ROWS; i > 97; i -= 97)
    assert_numbered (reader, i - 1);

  /* The folder was made for the file, and is empty, as the file has no name. */
  g_assert_cmpint (g_rmdir (folder), ==, 0);
}

static void
test_huge_values (void)
{
  g_autoptr (DbaResult) result = dba_result_new (columns, 1);
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (result);
  g_autofree char *text = g_strnfill (3000001, 'x');

  for (guint i = 0; i < 3; i++)
    {
      text[3000000] = (char) ('0' + i);
      g_assert_true (dba_result_append (result, &(DbaCell){ text, 3000001, DBA_KIND_TEXT }, NULL));
    }

  for (guint i = 3; i-- > 0;)
    g_assert_cmpint (dba_row_reader_get (reader, i)->text[3000000], ==, '0' + i);
}

static void
test_nowhere_to_page (void)
{
  g_autoptr (DbaResult) result = dba_result_new (columns, 2);
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (result);
  g_autofree char *folder = g_build_filename (g_get_user_cache_dir (), "dbagent", NULL);
  g_autoptr (GError) error = NULL;
  guint n_rows = 0;

  g_mkdir_with_parents (g_get_user_cache_dir (), 0700);
  g_assert_true (g_file_set_contents (folder, "in the way", -1, NULL));
  while (n_rows < N_ROWS && append_numbered (result, n_rows, &error))
    n_rows++;
  g_unlink (folder);

  g_assert_nonnull (error);
  g_assert_nonnull (strstr (error->message, folder));
  assert_numbered (reader, n_rows - 1);
}

static void
test_saved_with_limit (void)
{
  g_autoptr (DbaResult) result = dba_result_new (columns, 2);
  g_autoptr (DbaResult) restored = NULL;
  g_autoptr (DbaRowReader) reader = NULL;
  g_autoptr (GBytes) bytes = NULL;

  fill_worker (result);
  bytes = dba_result_serialize (result, 10000);
  restored = dba_result_deserialize (bytes, NULL);
  reader = dba_row_reader_new (restored);

  g_assert_cmpuint (g_bytes_get_size (bytes), <, 10200);
  g_assert_cmpint (dba_result_get_state (restored), ==, DBA_RESULT_TRUNCATED);
  g_assert_cmpstr (dba_result_get_columns (restored)[0].source_table, ==, "t");
  g_assert_null (dba_result_get_columns (restored)[1].source_table);
  assert_numbered (reader, dba_result_get_n_rows (restored) - 1);
}

/* As version 0.1 saves it. Every later version must read this. */
static const char saved[] = "\x1a\0\0\0\x71"
                            "dbagent-rows-1\x09"
                            "1\x09"
                            "2\x09"
                            "1\x21"
                            "1500"
                            "\x08\0\0\0\x09"
                            "a\x01\x09"
                            "0\0\0\0"
                            "\x04\0\0\0\x1a"
                            "1.5"
                            "\x01\0\0\0\0";

static void
test_saved_form (void)
{
  g_autoptr (GBytes) bytes = g_bytes_new (saved, sizeof saved - 1);
  g_autoptr (DbaResult) restored = dba_result_deserialize (bytes, NULL);
  g_autofree char *values = dba_test_dup_column (restored, 0);
  g_autoptr (GBytes) again = dba_result_serialize (restored, 1000);

  g_assert_cmpstr (values, ==, "1.5 NULL");
  g_assert_cmpint (dba_result_get_state (restored), ==, DBA_RESULT_COMPLETE);
  g_assert_cmpint (dba_result_get_elapsed_us (restored), ==, 1500);
  g_assert_true (g_bytes_equal (again, bytes));
}

static void
test_saved_form_damaged (void)
{
  for (gsize i = 0; i < sizeof saved - 1; i++)
    {
      g_autofree char *garbled = g_memdup2 (saved, sizeof saved - 1);
      g_autoptr (GBytes) cut = g_bytes_new (saved, i);
      g_autoptr (GBytes) whole = g_bytes_new_static (garbled, sizeof saved - 1);
      g_autoptr (DbaResult) result = NULL;
      g_autoptr (GError) error = NULL;

      g_assert_null (dba_result_deserialize (cut, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA);
      g_clear_error (&error);

      garbled[i] = '\xff';
      result = dba_result_deserialize (whole, &error);
      g_assert_true ((result == NULL) == (error != NULL));
    }
}

static const struct Case
{
  const char *path, *cell;
  gsize max_chars;
  const char *shown;
} cases[] = {
  { "/cell/null", "", 2, "NULL" },
  { "/cell/control-bytes", "ta\\037\\000\\n\\377\\342\\202", 0, "a\\x1f\\x00\\n\\xff\\xe2\\x82" },
  { "/cell/direction-override", "ta\\342\\200\\256b", 0, "a\\u202eb" },
  { "/cell/cut-between-characters", "t€€€", 2, "€€…" },
  { "/cell/just-fits", "t€€", 2, "€€" },
  { "/cell/binary", "b\\377\\000A", 4, "\\xff00…" },
};

static void
test_display (gconstpointer data)
{
  const struct Case *c = data;
  g_autoptr (GString) text = g_string_new (NULL);
  DbaCell cell = dba_test_cell (c->cell);

  dba_cell_append_display (&cell, text, c->max_chars);
  g_assert_cmpstr (text->str, ==, c->shown);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  g_test_add_func ("/result/read-while-loading", test_read_while_loading);
  g_test_add_func ("/result/nowhere-to-page", test_nowhere_to_page);
  g_test_add_func ("/result/huge-values", test_huge_values);
  g_test_add_func ("/result/saved/with-limit", test_saved_with_limit);
  g_test_add_func ("/result/saved/form", test_saved_form);
  g_test_add_func ("/result/saved/damaged", test_saved_form_damaged);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_display);

  return g_test_run ();
}
