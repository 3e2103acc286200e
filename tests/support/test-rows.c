#include "test-rows.h"

DbaCell
dba_test_cell (const char *written)
{
  static const char letters[] = "-tndybj"; /* in the order of DbaKind */
  static GStringChunk *strings;
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (GStrv) pieces = NULL;

  if (*written == '\0')
    return (DbaCell){ .kind = DBA_KIND_NULL };

  /* g_strcompress() cannot give a NUL. */
  pieces = g_strsplit (written + 1, "\\000", -1);
  for (guint i = 0; pieces[i] != NULL; i++)
    {
      g_autofree char *piece = g_strcompress (pieces[i]);

      if (i > 0)
        g_string_append_c (text, '\0');
      g_string_append (text, piece);
    }

  if (strings == NULL)
    strings = g_string_chunk_new (1024);
  return (DbaCell){ g_string_chunk_insert_len (strings, text->str, text->len), text->len,
                    strchr (letters, *written) - letters };
}

DbaResult *
dba_test_result_new (const char *names, const char *rows)
{
  g_auto (GStrv) split_names = g_strsplit (names, "|", -1);
  g_auto (GStrv) lines = g_strsplit (rows, "\n", -1);
  guint n_columns = g_strv_length (split_names);
  g_autofree DbaColumn *columns = g_new0 (DbaColumn, n_columns);
  g_autofree DbaCell *cells = g_new0 (DbaCell, n_columns);
  DbaResult *result = NULL;

  for (guint i = 0; i < n_columns; i++)
    columns[i].name = split_names[i];
  result = dba_result_new (columns, n_columns);

  for (guint row = 0; lines[row] != NULL; row++)
    {
      g_auto (GStrv) fields = g_strsplit (lines[row], "|", -1);

      for (guint i = 0; i < n_columns; i++)
        cells[i] = dba_test_cell (i < g_strv_length (fields) ? fields[i] : "");
      g_assert_true (dba_result_append (result, cells, NULL));
    }

  dba_result_finish (result, DBA_RESULT_COMPLETE, 1500);
  return result;
}

char *
dba_test_dup_column (DbaResult *result, guint column)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (result);
  GString *text = g_string_new (NULL);

  for (guint64 i = 0; i < dba_result_get_n_rows (result); i++)
    {
      if (i > 0)
        g_string_append_c (text, ' ');
      dba_cell_append_display (&dba_row_reader_get (reader, i)[column], text, 0);
    }

  return g_string_free (text, FALSE);
}

char *
dba_test_join_rows (DbaResult *result)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (result);
  GString *text = g_string_new (NULL);

  for (guint64 row = 0; row < dba_result_get_n_rows (result); row++)
    for (guint i = 0; i < dba_result_get_n_columns (result); i++)
      {
        g_string_append (text, i > 0 ? "|" : row > 0 ? " " : "");
        dba_cell_append_display (&dba_row_reader_get (reader, row)[i], text, 0);
      }

  return g_string_free (text, FALSE);
}
