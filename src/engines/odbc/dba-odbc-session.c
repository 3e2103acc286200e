/* What the engines ask of a session besides plain statements. It all goes through a cursor, and so
 * keeps to the same limits. */

#include "engines/odbc/dba-odbc-private.h"

#define BATCH_ROWS 1000

/* An array's elements are as wide as its widest value. */
#define BATCH_BYTES (4 * 1024 * 1024)

static GStrv
dup_row (const DbaCell *cells, guint n_cells)
{
  GStrv row = g_new0 (char *, n_cells + 1);

  for (guint i = 0; i < n_cells; i++)
    row[i] = g_utf8_make_valid (cells[i].text ?: "", cells[i].length);

  return row;
}

GPtrArray *
dba_odbc_ask (DbaSession *session, DbaOdbcPurpose purpose, const DbaStatement *statement,
              GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  DbaOdbc *self = dba_session_get_native (session);
  g_autoptr (DbaCursor) cursor = NULL;
  const DbaCell *cells = NULL;
  GError *cause = NULL;

  self->next_purpose = purpose;
  cursor = dba_session_execute (session, statement, cancellable, &cause);
  self->next_purpose = DBA_ODBC_RUN;

  while (cursor != NULL && (cells = dba_cursor_next (cursor, &cause)) != NULL)
    g_ptr_array_add (rows, dup_row (cells, dba_cursor_get_n_columns (cursor)));
  if (cause == NULL)
    return g_steal_pointer (&rows);

  g_propagate_error (error, cause);
  return NULL;
}

static gboolean
submit (DbaSession *session, DbaOdbcPurpose purpose, const DbaStatement *statement,
        GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) rows = dba_odbc_ask (session, purpose, statement, cancellable, error);

  return rows != NULL;
}

gboolean
dba_odbc_tell (DbaSession *session, const char *sql, GCancellable *cancellable, GError **error)
{
  return submit (session, DBA_ODBC_RUN, &(DbaStatement){ sql }, cancellable, error);
}

void
dba_odbc_restore (DbaSession *session, const char *sql)
{
  if (!submit (session, DBA_ODBC_RUN, &(DbaStatement){ sql, .timeout_ms = 3000 }, NULL, NULL))
    ((DbaOdbc *) dba_session_get_native (session))->is_broken = TRUE;
}

gboolean
dba_odbc_compile (DbaSession *session, const DbaStatement *statement, GCancellable *cancellable,
                  GError **error)
{
  return submit (session, DBA_ODBC_PREPARE, statement, cancellable, error);
}

/* Rows that wait to be sent. */
typedef struct
{
  DbaLoad *load;
  const char *sql;
  GArray *cells;
  GStringChunk *texts;
  gsize widest_row;
} Batch;

static gboolean
flush (Batch *batch, GError **error)
{
  DbaLoad *load = batch->load;
  DbaOdbc *self = dba_session_get_native (load->session);
  guint n_rows = batch->cells->len / load->n_columns;
  gboolean sent = FALSE;

  if (n_rows == 0)
    return TRUE;

  self->next_n_rows = n_rows;
  self->next_bindings = dba_odbc_new_bindings (self, (const DbaCell *) batch->cells->data,
                                               load->n_columns, n_rows, load->types, error);
  sent =
      self->next_bindings != NULL
      && submit (load->session, DBA_ODBC_BATCH,
                 &(DbaStatement){ batch->sql, .timeout_ms = G_MAXUINT }, load->cancellable, error);
  g_clear_pointer (&self->next_bindings, g_array_unref);

  g_array_set_size (batch->cells, 0);
  g_string_chunk_clear (batch->texts);
  batch->widest_row = 0;
  return sent;
}

static gboolean
add_row (Batch *batch, const DbaCell *row, GError **error)
{
  guint n_columns = batch->load->n_columns;
  guint n_rows = batch->cells->len / n_columns + 1;
  gsize width = 0;

  for (guint i = 0; i < n_columns; i++)
    width += row[i].length;
  if ((n_rows > BATCH_ROWS || n_rows * MAX (width, batch->widest_row) > BATCH_BYTES)
      && !flush (batch, error))
    return FALSE;

  batch->widest_row = MAX (batch->widest_row, width);
  for (guint i = 0; i < n_columns; i++)
    {
      DbaCell cell = row[i];

      cell.text = g_string_chunk_insert_len (batch->texts, cell.text ?: "", cell.length);
      g_array_append_val (batch->cells, cell);
    }

  return TRUE;
}

gboolean
dba_odbc_load (DbaLoad *load, GError **error)
{
  g_autoptr (GString) sql = g_string_new (NULL);
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (DbaCell));
  g_autoptr (GStringChunk) texts = g_string_chunk_new (64 * 1024);
  Batch batch = { load, NULL, cells, texts };
  const DbaCell *row = NULL;
  GError *cause = NULL;

  g_string_printf (sql, "INSERT INTO %s VALUES (?", load->target);
  for (guint i = 1; i < load->n_columns; i++)
    g_string_append (sql, ", ?");
  batch.sql = g_string_append_c (sql, ')')->str;

  while ((row = dba_load_next (load, &cause)) != NULL && add_row (&batch, row, &cause))
    ;
  if (cause == NULL)
    return flush (&batch, error);

  g_propagate_error (error, cause);
  return FALSE;
}
