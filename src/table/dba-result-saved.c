/* The saved form of a result is a run of packed rows: a heading, a row that describes each column,
 * and then the data. Numbers in the first two are written as decimal text. */

#include "table/dba-packed-row.h"
#include "table/dba-result.h"

#include <glib/gi18n.h>

#define SIGNATURE "dbagent-rows-1"

/* Follows the kind of a column that is a document's field. */
#define PATH_MARK 'p'

enum
{
  HEADING_SIGNATURE,
  HEADING_N_COLUMNS,
  HEADING_N_ROWS,
  HEADING_STATE,
  HEADING_ELAPSED,
  N_HEADING
};
enum
{
  COLUMN_NAME,
  COLUMN_TYPE,
  COLUMN_KIND,
  COLUMN_SCHEMA,
  COLUMN_TABLE,
  COLUMN_SOURCE,
  N_COLUMN
};

static void
append_strings (GString *out, const char *const *strings, guint n)
{
  DbaCell cells[N_COLUMN] = { 0 };

  for (guint i = 0; i < n; i++)
    if (strings[i] != NULL)
      cells[i] = (DbaCell){ strings[i], strlen (strings[i]), DBA_KIND_TEXT };
  dba_packed_row_append (out, cells, n);
}

static void
append_heading (GString *out, DbaResult *result, guint64 n_rows, DbaResultState state)
{
  g_autofree char *line = g_strdup_printf (
      SIGNATURE " %u %" G_GUINT64_FORMAT " %d %" G_GINT64_FORMAT, dba_result_get_n_columns (result),
      n_rows, state, dba_result_get_elapsed_us (result));
  g_auto (GStrv) words = g_strsplit (line, " ", -1);

  append_strings (out, (const char *const *) words, N_HEADING);
  for (guint i = 0; i < dba_result_get_n_columns (result); i++)
    {
      const DbaColumn *column = &dba_result_get_columns (result)[i];
      const char kind[] = { (char) ('0' + column->kind), column->is_path ? PATH_MARK : '\0', '\0' };
      const char *fields[] = { column->name,          column->type,         kind,
                               column->source_schema, column->source_table, column->source_column };

      append_strings (out, fields, N_COLUMN);
    }
}

GBytes *
dba_result_serialize (DbaResult *self, gsize max_bytes)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (self);
  g_autoptr (GString) rows = g_string_new (NULL);
  DbaResultState state = dba_result_get_state (self);
  guint64 n_rows = dba_result_get_n_rows (self);
  GString *out = g_string_new (NULL);
  guint64 n_kept = 0;

  for (; n_kept < n_rows; n_kept++)
    {
      const char *packed = dba_row_reader_get_packed (reader, n_kept);
      gsize size = dba_packed_row_get_size (packed);

      if (rows->len + size > max_bytes)
        break;
      g_string_append_len (rows, packed, size);
    }

  if (n_kept < n_rows || state == DBA_RESULT_LOADING)
    state = DBA_RESULT_TRUNCATED;

  append_heading (out, self, n_kept, state);
  g_string_append_len (out, rows->str, rows->len);
  return g_string_free_to_bytes (out);
}

typedef struct
{
  const char *next;
  gsize left;
  GStringChunk *strings;
} Input;

static gboolean
read_row (Input *input, DbaCell *cells, guint n_cells)
{
  if (!dba_packed_row_read (input->next, input->left, cells, n_cells))
    return FALSE;

  input->left -= dba_packed_row_get_size (input->next);
  input->next += dba_packed_row_get_size (input->next);
  return TRUE;
}

static gboolean
read_strings (Input *input, const char **strings, guint n)
{
  DbaCell cells[N_COLUMN];

  if (!read_row (input, cells, n))
    return FALSE;

  for (guint i = 0; i < n; i++)
    strings[i] = cells[i].kind == DBA_KIND_NULL
                     ? NULL
                     : g_string_chunk_insert_len (input->strings, cells[i].text, cells[i].length);
  return TRUE;
}

static gboolean
parse_number (const char *text, guint64 max, guint64 *value)
{
  return text != NULL && g_ascii_string_to_unsigned (text, 10, 0, max, value, NULL);
}

static DbaResult *
read_columns (Input *input, guint n_columns)
{
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (DbaColumn));

  while (columns->len < n_columns)
    {
      const char *fields[N_COLUMN];
      const char *kind = NULL;
      DbaColumn column;

      if (!read_strings (input, fields, N_COLUMN) || (kind = fields[COLUMN_KIND]) == NULL
          || kind[0] < '0' || kind[0] > '0' + DBA_KIND_JSON
          || (kind[1] != '\0' && kind[1] != PATH_MARK))
        return NULL;

      column = (DbaColumn){ fields[COLUMN_NAME],   fields[COLUMN_TYPE],  kind[0] - '0',
                            fields[COLUMN_SCHEMA], fields[COLUMN_TABLE], fields[COLUMN_SOURCE],
                            kind[1] == PATH_MARK };
      g_array_append_val (columns, column);
    }

  return dba_result_new ((DbaColumn *) columns->data, n_columns);
}

static DbaResult *
fail_damaged (GError **error)
{
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("The saved rows are damaged"));
  return NULL;
}

DbaResult *
dba_result_deserialize (GBytes *bytes, GError **error)
{
  g_autoptr (GStringChunk) strings = g_string_chunk_new (1024);
  g_autoptr (DbaResult) result = NULL;
  g_autofree DbaCell *cells = NULL;
  Input input = { g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), strings };
  const char *heading[N_HEADING];
  guint64 n_columns = 0, n_rows = 0, state = 0;

  if (!read_strings (&input, heading, N_HEADING)
      || g_strcmp0 (heading[HEADING_SIGNATURE], SIGNATURE) != 0
      || !parse_number (heading[HEADING_N_COLUMNS], G_MAXINT, &n_columns)
      || !parse_number (heading[HEADING_N_ROWS], G_MAXUINT64, &n_rows)
      || !parse_number (heading[HEADING_STATE], DBA_RESULT_STOPPED, &state)
      || heading[HEADING_ELAPSED] == NULL)
    return fail_damaged (error);

  result = read_columns (&input, n_columns);
  if (result == NULL)
    return fail_damaged (error);

  cells = g_new (DbaCell, n_columns);
  for (guint64 i = 0; i < n_rows; i++)
    {
      const char *packed = input.next;

      if (!read_row (&input, cells, n_columns))
        return fail_damaged (error);
      if (!dba_result_append_packed (result, packed, error))
        return NULL;
    }

  dba_result_finish (result, state, g_ascii_strtoll (heading[HEADING_ELAPSED], NULL, 10));
  return g_steal_pointer (&result);
}
