#include "table/dba-row-writer.h"

#include "table/formats/dba-format.h"

#define BUFFER_BYTES (64 << 10)

static const DbaFormat *const formats[] = {
  &dba_format_table,     &dba_format_csv,      &dba_format_tsv, &dba_format_json,
  &dba_format_jsonl,     &dba_format_markdown, &dba_format_sql, &dba_format_xlsx,
  &dba_format_dataframe, &dba_format_python,
};

const DbaFormat *
dba_format_find (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_strcmp0 (name, formats[i]->name) == 0)
      return formats[i];

  return NULL;
}

const DbaFormat *
dba_format_find_for_file (const char *file_name)
{
  const char *dot = strrchr (file_name, '.');

  for (gsize i = 0; dot != NULL && i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strcasecmp (dot + 1, formats[i]->extension) == 0)
      return formats[i];

  return NULL;
}

const char *
dba_format_get_extension (const DbaFormat *self)
{
  return self->extension;
}

DbaRowWriter *
dba_row_writer_new (const DbaFormat *format, const DbaWriteOptions *options,
                    const DbaColumn *columns, guint n_columns, GOutputStream *stream)
{
  DbaRowWriter *self = g_new0 (DbaRowWriter, 1);

  self->format = format;
  self->heading = dba_result_new (columns, n_columns);
  self->columns = dba_result_get_columns (self->heading);
  self->n_columns = n_columns;
  self->stream = g_object_ref (stream);
  self->out = g_string_new (NULL);
  if (options != NULL)
    self->options = *options;

  if (format->begin != NULL)
    format->begin (self);

  return self;
}

static gboolean
flush (DbaRowWriter *self, GError **error)
{
  if (!g_output_stream_write_all (self->stream, self->out->str, self->out->len, NULL, NULL, error))
    return FALSE;

  g_string_truncate (self->out, 0);
  return TRUE;
}

gboolean
dba_row_writer_add (DbaRowWriter *self, const DbaCell *row, GError **error)
{
  if (!self->format->add (self, row, error))
    return FALSE;

  self->n_rows++;
  return self->out->len < BUFFER_BYTES || flush (self, error);
}

gboolean
dba_row_writer_finish (DbaRowWriter *self, gboolean truncated, gint64 elapsed_us, GError **error)
{
  self->truncated = truncated;
  self->elapsed_us = elapsed_us;

  return (self->format->end == NULL || self->format->end (self, error)) && flush (self, error)
         && g_output_stream_flush (self->stream, NULL, error);
}

void
dba_row_writer_free (DbaRowWriter *self)
{
  if (self->state != NULL)
    self->format->free_state (self->state);
  g_string_free (self->out, TRUE);
  g_object_unref (self->stream);
  g_object_unref (self->heading);
  g_free (self);
}

char *
dba_result_to_string (DbaResult *result, const DbaFormat *format, const DbaWriteOptions *options)
{
  return dba_result_head_to_string (result, format, options, G_MAXUINT64);
}

char *
dba_result_head_to_string (DbaResult *result, const DbaFormat *format,
                           const DbaWriteOptions *options, guint64 max_rows)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (result);
  g_autoptr (DbaRowWriter) writer = dba_row_writer_new (
      format, options, dba_result_get_columns (result), dba_result_get_n_columns (result), stream);
  gboolean truncated = dba_result_get_state (result) != DBA_RESULT_COMPLETE;
  guint64 n_rows = MIN (dba_result_get_n_rows (result), max_rows);

  /* The text formats fail only when their stream does, and memory does not. */
  for (guint64 i = 0; i < n_rows; i++)
    dba_row_writer_add (writer, dba_row_reader_get (reader, i), NULL);
  dba_row_writer_finish (writer, truncated, dba_result_get_elapsed_us (result), NULL);
  g_output_stream_write (stream, "", 1, NULL, NULL);
  g_output_stream_close (stream, NULL, NULL);

  return g_memory_output_stream_steal_data (G_MEMORY_OUTPUT_STREAM (stream));
}
