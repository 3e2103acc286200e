#include "table/dba-slice.h"

#include "base/dba-replace.h"

#include <glib/gi18n.h>

DbaSlice *
dba_slice_new (DbaResult *result)
{
  DbaSlice *self = g_new0 (DbaSlice, 1);

  self->result = g_object_ref (result);
  self->spans = g_array_new (FALSE, FALSE, sizeof (DbaRowSpan));
  self->columns = g_array_new (FALSE, FALSE, sizeof (guint));

  return self;
}

void
dba_slice_free (DbaSlice *self)
{
  g_object_unref (self->result);
  g_array_unref (self->spans);
  g_array_unref (self->columns);
  g_free (self);
}

void
dba_slice_add_rows (DbaSlice *self, guint64 first, guint64 count)
{
  DbaRowSpan span = { first, count };

  g_array_append_val (self->spans, span);
}

guint64
dba_slice_get_n_rows (const DbaSlice *self)
{
  guint64 n_rows = 0;

  for (guint i = 0; i < self->spans->len; i++)
    n_rows += g_array_index (self->spans, DbaRowSpan, i).count;

  return n_rows;
}

typedef gboolean (*RowFunc) (const DbaCell *row, gpointer data, GError **error);

static gboolean
walk (const DbaSlice *self, RowFunc func, gpointer data, DbaProgress *progress,
      GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (self->result);
  g_autofree DbaCell *cells = g_new (DbaCell, self->columns->len);
  guint64 n_rows = dba_slice_get_n_rows (self);
  guint64 n_done = 0;

  for (guint i = 0; i < self->spans->len; i++)
    {
      const DbaRowSpan *span = &g_array_index (self->spans, DbaRowSpan, i);

      for (guint64 index = span->first; index < span->first + span->count; index++)
        {
          const DbaCell *row = dba_row_reader_get (reader, index);

          for (guint k = 0; k < self->columns->len; k++)
            cells[k] = row[g_array_index (self->columns, guint, k)];
          if (!dba_progress_step (progress, n_done++, n_rows, cancellable, error)
              || !func (cells, data, error))
            return FALSE;
        }
    }

  return TRUE;
}

typedef struct
{
  DbaSum *sum;
  guint n_columns;
  guint64 n_values;
} Summary;

static gboolean
summarize_row (const DbaCell *row, gpointer data, GError **error)
{
  Summary *summary = data;

  for (guint i = 0; i < summary->n_columns; i++)
    {
      summary->n_values += row[i].kind != DBA_KIND_NULL;
      dba_sum_add (summary->sum, &row[i]);
    }

  return TRUE;
}

gboolean
dba_slice_summarize (const DbaSlice *self, DbaSum *sum, guint64 *n_values,
                     GCancellable *cancellable, GError **error)
{
  Summary summary = { sum, self->columns->len, 0 };
  gboolean ok = walk (self, summarize_row, &summary, NULL, cancellable, error);

  *n_values = summary.n_values;
  return ok;
}

static gboolean
write_row (const DbaCell *row, gpointer writer, GError **error)
{
  return dba_row_writer_add (writer, row, error);
}

static gboolean
write_all (const DbaSlice *self, const DbaFormat *format, const DbaWriteOptions *options,
           GOutputStream *stream, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  g_autofree DbaColumn *columns = g_new (DbaColumn, self->columns->len);
  g_autoptr (DbaRowWriter) writer = NULL;

  for (guint i = 0; i < self->columns->len; i++)
    columns[i] = dba_result_get_columns (self->result)[g_array_index (self->columns, guint, i)];
  writer = dba_row_writer_new (format, options, columns, self->columns->len, stream);

  return walk (self, write_row, writer, progress, cancellable, error)
         && dba_row_writer_finish (writer, FALSE, 0, error)
         && !g_cancellable_set_error_if_cancelled (cancellable, error);
}

GBytes *
dba_slice_to_bytes (const DbaSlice *self, const DbaFormat *format, const DbaWriteOptions *options,
                    gsize max_bytes, GCancellable *cancellable, GError **error)
{
  /* A stream that cannot grow enforces the limit. Pages that it does not touch cost nothing. */
  g_autoptr (GOutputStream) stream =
      g_memory_output_stream_new (g_malloc (max_bytes), max_bytes, NULL, g_free);
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM (stream);
  g_autoptr (GError) failure = NULL;
  g_autofree char *limit = g_format_size (max_bytes);

  if (write_all (self, format, options, stream, NULL, cancellable, &failure))
    return g_bytes_new (g_memory_output_stream_get_data (memory),
                        g_memory_output_stream_get_data_size (memory));

  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_NO_SPACE))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                 _ ("The selection is more than %s of text. Export it instead."), limit);
  else
    g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

typedef struct
{
  const DbaSlice *slice;
  const DbaFormat *format;
  const DbaWriteOptions *options;
  DbaProgress *progress;
} Export;

static gboolean
fill_file (GOutputStream *stream, gconstpointer data, GCancellable *cancellable, GError **error)
{
  const Export *export = data;

  return write_all (export->slice, export->format, export->options, stream, export->progress,
                    cancellable, error);
}

gboolean
dba_slice_export (const DbaSlice *self, const DbaFormat *format, const DbaWriteOptions *options,
                  GFile *file, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  return dba_file_replace (file, fill_file, &(Export){ self, format, options, progress },
                           cancellable, error);
}
