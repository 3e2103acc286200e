/* An object for each row: in an array, in the command line's envelope, or one to a line. */

#include "base/dba-json.h"
#include "table/dba-json-text.h"
#include "table/dba-number.h"
#include "table/formats/dba-format.h"

void
dba_format_append_json_value (GString *out, const DbaCell *cell)
{
  gboolean truth = FALSE;
  DbaNumber number;

  if (cell->kind == DBA_KIND_NULL)
    g_string_append (out, "null");
  else if (cell->kind == DBA_KIND_NUMBER && dba_number_parse (&number, cell->text, cell->length))
    dba_number_append (&number, out);
  else if (cell->kind == DBA_KIND_BOOLEAN && dba_cell_to_boolean (cell, &truth))
    g_string_append (out, truth ? "true" : "false");
  else if (cell->kind == DBA_KIND_BINARY)
    {
      g_string_append (out, "\"\\");
      dba_cell_append_hex (cell, out);
      g_string_append_c (out, '"');
    }
  else if (cell->kind != DBA_KIND_JSON
           || !dba_json_text_respace (out, cell->text, cell->length, FALSE))
    dba_json_append_string (out, cell->length > 0 ? cell->text : "", cell->length);
}

static void
append_object (DbaRowWriter *writer, const DbaCell *row)
{
  GStrv keys = writer->state;

  g_string_append_c (writer->out, '{');
  for (guint i = 0; i < writer->n_columns; i++)
    {
      if (i > 0)
        g_string_append_c (writer->out, ',');
      g_string_append (writer->out, keys[i]);
      g_string_append_c (writer->out, ':');
      dba_format_append_json_value (writer->out, &row[i]);
    }
  g_string_append_c (writer->out, '}');
}

static void
prepare_keys (DbaRowWriter *writer)
{
  GStrv keys = dba_columns_dup_unique_names (writer->columns, writer->n_columns);

  for (guint i = 0; keys[i] != NULL; i++)
    {
      g_autofree char *name = keys[i];
      GString *key = g_string_new (NULL);

      dba_json_append_string (key, name, -1);
      keys[i] = g_string_free (key, FALSE);
    }

  writer->state = keys;
}

static void
begin_array (DbaRowWriter *writer)
{
  GString *out = writer->out;

  prepare_keys (writer);
  if (writer->options.driver != NULL)
    {
      g_autofree char *names = g_strjoinv (",", writer->state);

      g_string_append (out, "{\"driver\":");
      dba_json_append_string (out, writer->options.driver, -1);
      g_string_append_printf (out, ",\"columns\":[%s],\"types\":[", names);
      for (guint i = 0; i < writer->n_columns; i++)
        {
          if (i > 0)
            g_string_append_c (out, ',');
          dba_json_append_string (out, writer->columns[i].type, -1);
        }
      g_string_append (out, "],\"rows\":");
    }

  g_string_append_c (out, '[');
}

static gboolean
add_element (DbaRowWriter *writer, const DbaCell *row, GError **error)
{
  if (writer->n_rows > 0)
    g_string_append_c (writer->out, ',');
  if (writer->options.driver == NULL)
    g_string_append (writer->out, "\n  ");

  append_object (writer, row);
  return TRUE;
}

static gboolean
end_array (DbaRowWriter *writer, GError **error)
{
  gint64 elapsed_us = MAX (writer->elapsed_us, 0);

  if (writer->options.driver == NULL)
    g_string_append (writer->out, writer->n_rows > 0 ? "\n]\n" : "]\n");
  else
    g_string_append_printf (writer->out,
                            "],\"row_count\":%" G_GUINT64_FORMAT ",\"truncated\":%s,"
                            "\"execution_time_ms\":%" G_GINT64_FORMAT ".%03d}\n",
                            writer->n_rows, writer->truncated ? "true" : "false", elapsed_us / 1000,
                            (int) (elapsed_us % 1000));
  return TRUE;
}

static gboolean
add_line (DbaRowWriter *writer, const DbaCell *row, GError **error)
{
  append_object (writer, row);
  g_string_append_c (writer->out, '\n');
  return TRUE;
}

const DbaFormat dba_format_json = {
  .name = "json",
  .extension = "json",
  .begin = begin_array,
  .add = add_element,
  .end = end_array,
  .free_state = (GDestroyNotify) g_strfreev,
};

const DbaFormat dba_format_jsonl = {
  .name = "jsonl",
  .extension = "jsonl",
  .begin = prepare_keys,
  .add = add_line,
  .free_state = (GDestroyNotify) g_strfreev,
};
