#include "db/dba-importer.h"

#include "db/dba-indexer.h"

typedef struct
{
  DbaLoad *load;
  GArray *cells;
  GStringChunk *texts;
  guint64 n_sent;
} Batch;

static gboolean
send_batch (Batch *self, GError **error)
{
  DbaLoad *load = self->load;
  g_autoptr (GString) sql = g_string_new (NULL);
  g_autoptr (DbaResult) result = NULL;
  guint n_rows = self->cells->len / load->n_columns;

  g_string_printf (sql, "INSERT INTO %s VALUES ", load->target);
  for (guint i = 0; i < self->cells->len; i++)
    g_string_append (sql, i == 0 ? "(?" : i % load->n_columns == 0 ? "), (?" : ", ?");
  g_string_append_c (sql, ')');

  result = dba_session_fetch (
      load->session,
      &(DbaStatement){ sql->str, (DbaCell *) self->cells->data, self->cells->len, G_MAXUINT }, 0,
      load->cancellable, error);
  self->n_sent += n_rows;
  if (result == NULL && n_rows == 1)
    load->bad_row = self->n_sent;

  g_array_set_size (self->cells, 0);
  g_string_chunk_clear (self->texts);
  return result != NULL;
}

gboolean
dba_load_by_inserts (DbaLoad *self, guint max_rows, guint max_parameters, GError **error)
{
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (DbaCell));
  g_autoptr (GStringChunk) texts = g_string_chunk_new (65536);
  guint n_rows = CLAMP (max_parameters / self->n_columns, 1, max_rows);
  Batch batch = { self, cells, texts };
  const DbaCell *row = NULL;
  GError *cause = NULL;

  while ((row = dba_load_next (self, &cause)) != NULL)
    {
      for (guint i = 0; i < self->n_columns; i++)
        {
          DbaCell copy = row[i];

          if (copy.kind != DBA_KIND_NULL)
            copy.text = g_string_chunk_insert_len (texts, copy.text, copy.length);
          g_array_append_val (cells, copy);
        }
      if (cells->len == n_rows * self->n_columns && !send_batch (&batch, error))
        return FALSE;
    }

  if (cause != NULL)
    g_propagate_error (error, cause);

  return cause == NULL && (cells->len == 0 || send_batch (&batch, error));
}

gboolean
dba_load_run (DbaLoad *self, const char *sql, GError **error)
{
  return dba_indexer_run (self->session, sql, G_MAXUINT, self->cancellable, error);
}
