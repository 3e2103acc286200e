#include "tools/dba-tool-private.h"

#include <string.h>

#define MIN_CELL_CHARS 200

static void
append_cell (GString *line, const DbaCell *cell, gsize max_chars)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean quoted = FALSE;

  /* A number is never shortened, as its first digits would pass for the whole. */
  dba_cell_append_display (cell, text, cell->kind == DBA_KIND_NUMBER ? 0 : max_chars);
  g_string_replace (text, "|", "\\|", 0);

  /* Text that could be taken for NULL, or whose spaces would be lost in the table. */
  quoted = cell->kind != DBA_KIND_NULL
           && (text->len == 0 || g_str_equal (text->str, "NULL") || text->str[0] == ' '
               || text->str[text->len - 1] == ' ');
  g_string_append_printf (line, quoted ? " \"%s\" |" : " %s |", text->str);
}

static void
append_header (GString *text, DbaResult *rows)
{
  const DbaColumn *columns = dba_result_get_columns (rows);

  g_string_append_c (text, '|');
  for (guint i = 0; i < dba_result_get_n_columns (rows); i++)
    append_cell (text, &(DbaCell){ columns[i].name, strlen (columns[i].name), DBA_KIND_TEXT },
                 MIN_CELL_CHARS);
  g_string_append_c (text, '\n');
}

/* Returns: how many rows fitted. */
static guint64
append_rows (GString *text, DbaResult *rows, gsize max_bytes)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  guint64 n_rows = dba_result_get_n_rows (rows);
  guint n_columns = dba_result_get_n_columns (rows);
  gsize max_chars = MAX (MIN_CELL_CHARS, max_bytes / 2 / MAX (n_rows * n_columns, 1));

  for (guint64 row = 0; row < n_rows; row++)
    {
      const DbaCell *cells = dba_row_reader_get (reader, row);
      gsize before = text->len;

      g_string_append_c (text, '|');
      for (guint i = 0; i < n_columns; i++)
        append_cell (text, &cells[i], max_chars);
      g_string_append_c (text, '\n');

      if (text->len > max_bytes && row > 0)
        {
          g_string_truncate (text, before);
          return row;
        }
    }

  return n_rows;
}

char *
dba_reading_to_text (const DbaReading *reading, gsize max_bytes)
{
  GString *text = g_string_new (NULL);
  guint64 n_rows = dba_result_get_n_rows (reading->rows);
  gboolean truncated = dba_result_get_state (reading->rows) == DBA_RESULT_TRUNCATED;
  g_autofree char *masked = g_strjoinv (", ", reading->masked_columns);
  guint64 n_shown = 0;

  if (dba_result_get_cost (reading->rows) != NULL)
    g_string_append_printf (text, "Cost: %s.\n", dba_result_get_cost (reading->rows));
  append_header (text, reading->rows);
  if (reading->model_rows == NULL)
    {
      g_string_append (text, "The statement ran, and the person sees its rows. On this database "
                             "you may see the schema only, so do not guess at them.");
      return g_string_free (text, FALSE);
    }

  n_shown = append_rows (text, reading->model_rows, max_bytes);
  if (n_rows == 1 && truncated)
    g_string_append (text, "This is only the first row, and there are more.");
  else if (n_shown < n_rows || truncated)
    g_string_append_printf (text,
                            "These are only the first %" G_GUINT64_FORMAT " of %s%" G_GUINT64_FORMAT
                            " rows. For a total or a ranking, let the query work it out.",
                            n_shown, truncated ? "more than " : "", n_rows);
  else
    g_string_append_printf (text, "(%" G_GUINT64_FORMAT " %s)", n_rows,
                            n_rows == 1 ? "row" : "rows");

  if (*masked != '\0')
    g_string_append_printf (text,
                            "\nMasked for you: %s. Equal placeholders are equal values. The person "
                            "sees the real ones.",
                            masked);

  return g_string_free (text, FALSE);
}
