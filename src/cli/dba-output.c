#include "cli/dba-output.h"

#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-json.h"
#include "cli/dba-terminal.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>

/* Known by their addresses. */
static const char booleans[2][6] = { "false", "true" };

const char *const dba_output_formats[] = { "table", "csv",      "tsv",       "json",
                                           "jsonl", "markdown", "dataframe", NULL };

const char *
dba_output_get_format (DbaOptions *options, GError **error)
{
  gboolean json = dba_options_has (options, "json");
  const char *format = dba_options_get (options, "output") ?: json ? "json" : "table";

  if (!g_strv_contains (dba_output_formats, format))
    {
      g_set_error_literal (
          error, DBA_ERROR, DBA_ERROR_USAGE,
          _ ("--output must be table, csv, tsv, json, jsonl, markdown or dataframe"));
      dba_text_hint_nearest (error, format, dba_output_formats);
      return NULL;
    }
  if (json && !g_str_equal (format, "json"))
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("Give either --json or --output %s"),
                   format);
      return NULL;
    }

  return format;
}

GOutputStream *
dba_output_get_stream (void)
{
  static GOutputStream *stream;

  if (stream == NULL)
    stream = g_unix_output_stream_new (STDOUT_FILENO, FALSE);

  return stream;
}

gboolean
dba_output_print (const char *text, GError **error)
{
  return g_output_stream_write_all (dba_output_get_stream (), text, strlen (text), NULL, NULL,
                                    error);
}

gboolean
dba_output_print_text (const char *text, GError **error)
{
  if (!isatty (STDOUT_FILENO))
    return dba_output_print (text, error);

  dba_terminal_write (stdout, text);
  return TRUE;
}

gboolean
dba_output_print_json (JsonObject *object, GError **error)
{
  g_autofree char *json = dba_json_object_to_string (object);

  return dba_output_print (json, error) && dba_output_print ("\n", error);
}

gboolean
dba_output_print_rows (DbaResult *rows, const char *format, guint64 max_rows, GError **error)
{
  guint64 n_rows = MIN (dba_result_get_n_rows (rows), max_rows);
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  g_autoptr (DbaRowWriter) writer = dba_row_writer_new (
      dba_format_find (format), &(DbaWriteOptions){ 0 }, dba_result_get_columns (rows),
      dba_result_get_n_columns (rows), dba_output_get_stream ());

  for (guint64 row = 0; row < n_rows; row++)
    if (!dba_row_writer_add (writer, dba_row_reader_get (reader, row), error))
      return FALSE;

  return dba_row_writer_finish (writer, FALSE, 0, error);
}

DbaResult *
dba_output_new_list (const char *names)
{
  g_auto (GStrv) words = g_strsplit (names, " ", -1);
  g_autofree DbaColumn *columns = g_new0 (DbaColumn, g_strv_length (words));

  for (guint i = 0; words[i] != NULL; i++)
    columns[i] = (DbaColumn){ .name = words[i], .type = "", .kind = DBA_KIND_TEXT };

  return dba_result_new (columns, g_strv_length (words));
}

const char *
dba_output_get_boolean (gboolean value)
{
  return booleans[value != FALSE];
}

void
dba_output_add_item (DbaResult *list, ...)
{
  g_autofree DbaCell *cells = g_new0 (DbaCell, dba_result_get_n_columns (list));
  va_list texts;

  va_start (texts, list);
  for (guint i = 0; i < dba_result_get_n_columns (list); i++)
    {
      const char *text = va_arg (texts, const char *);
      gboolean is_boolean = text == booleans[FALSE] || text == booleans[TRUE];

      if (text != NULL)
        cells[i] = (DbaCell){ text, strlen (text), is_boolean ? DBA_KIND_BOOLEAN : DBA_KIND_TEXT };
    }
  va_end (texts);

  dba_result_append (list, cells, NULL);
}

/* For reading, a blank says more than NULL or false does. */
static DbaResult *
make_readable (DbaResult *list)
{
  guint n_columns = dba_result_get_n_columns (list);
  DbaResult *readable = dba_result_new (dba_result_get_columns (list), n_columns);
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (list);
  g_autofree DbaCell *cells = g_new (DbaCell, n_columns);

  for (guint64 row = 0; row < dba_result_get_n_rows (list); row++)
    {
      memcpy (cells, dba_row_reader_get (reader, row), n_columns * sizeof *cells);
      for (DbaCell *cell = cells; cell < cells + n_columns; cell++)
        if (cell->kind != DBA_KIND_TEXT)
          {
            const char *mark =
                cell->kind == DBA_KIND_BOOLEAN && *cell->text == 't' ? _ ("yes") : "";

            *cell = (DbaCell){ mark, strlen (mark), DBA_KIND_TEXT };
          }
      dba_result_append (readable, cells, NULL);
    }

  return readable;
}

gboolean
dba_output_print_list (DbaResult *list, DbaOptions *options, GError **error)
{
  const char *format = dba_output_get_format (options, error);
  g_autoptr (DbaResult) readable = g_strcmp0 (format, "table") == 0 ? make_readable (list) : NULL;

  return format != NULL && dba_output_print_rows (readable ?: list, format, G_MAXUINT64, error);
}

void
dba_output_append_name (GString *json, const char *name)
{
  g_string_append_printf (json, "%s\"%s\":", json->str[json->len - 1] == '{' ? "" : ",", name);
}

void
dba_output_append_text (GString *json, const char *name, const char *value)
{
  dba_output_append_name (json, name);
  if (value != NULL)
    dba_json_append_string (json, value, -1);
  else
    g_string_append (json, "null");
}

void
dba_output_append_milliseconds (GString *json, const char *name, gint64 microseconds)
{
  dba_output_append_name (json, name);
  g_string_append_printf (json, "%" G_GINT64_FORMAT ".%03d", microseconds / 1000,
                          (int) (microseconds % 1000));
}
