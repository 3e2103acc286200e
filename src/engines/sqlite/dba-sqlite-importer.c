/* SQLite's bulk path is one prepared statement in one transaction. A new table takes dozens of
 * rows at a time. One that exists takes them singly, so that a constraint's row is known. */

#include "db/dba-importer.h"

#include "base/dba-error.h"
#include "db/dba-driver.h"

#include <float.h>
#include <math.h>
#include <sqlite3.h>

#define BATCH_CELLS 512
#define BATCH_BYTES 1000000

typedef struct
{
  DbaLoad *load;
  sqlite3 *db;
  sqlite3_stmt *statement;
  DbaCell *cells;
  guint n_cells;
  char *bytes;
  gsize n_bytes;
  guint64 n_rows; /* in this batch and those before */
} Batch;

/* SQLite's own reading of a number can be out in the last place. A few digits, divided by a power
 * of ten, are exact and much quicker than strtod(). */
static int
bind_number (sqlite3_stmt *statement, int index, const DbaCell *cell)
{
  gboolean is_negative = *cell->text == '-';
  guint64 digits = 0;
  double divisor = 0;
  guint32 i = is_negative;
  g_autofree char *text = NULL;
  double value = 0;

  for (; i < cell->length && cell->text[i] <= '9'; i++)
    {
      divisor = cell->text[i] == '.' ? 1 : 10 * divisor;
      digits = cell->text[i] == '.' ? digits : 10 * digits + (cell->text[i] - '0');
    }

  if (i == cell->length && cell->length <= DBL_DIG && divisor != 0)
    return sqlite3_bind_double (statement, index, (is_negative ? -1.0 : 1.0) * digits / divisor);
  if (i == cell->length && cell->length <= 18 && divisor == 0)
    return sqlite3_bind_int64 (statement, index, is_negative ? -(gint64) digits : (gint64) digits);

  /* The column's affinity reads a long integer exactly. A NaN would turn into NULL. */
  text = dba_cell_dup_text (cell);
  value = g_ascii_strtod (text, NULL);
  if ((i == cell->length && divisor == 0) || isnan (value))
    return sqlite3_bind_text (statement, index, cell->text, cell->length, SQLITE_STATIC);

  return sqlite3_bind_double (statement, index, value);
}

static int
bind (sqlite3_stmt *statement, int index, const DbaCell *cell)
{
  switch (cell->kind)
    {
    case DBA_KIND_NULL:
      return sqlite3_bind_null (statement, index);
    case DBA_KIND_NUMBER:
    case DBA_KIND_BOOLEAN:
      return bind_number (statement, index, cell);
    case DBA_KIND_BINARY:
      return sqlite3_bind_blob (statement, index, cell->text, cell->length, SQLITE_STATIC);
    default:
      return sqlite3_bind_text (statement, index, cell->text, cell->length, SQLITE_STATIC);
    }
}

/* OR ABORT overrules a table's ON CONFLICT IGNORE or REPLACE, which would lose rows. */
static gboolean
prepare (Batch *self)
{
  g_autoptr (GString) sql = g_string_new (NULL);

  g_string_printf (sql, "INSERT OR ABORT INTO %s VALUES (?", self->load->target);
  for (guint i = 1; i < self->n_cells; i++)
    g_string_append (sql, i % self->load->n_columns == 0 ? "), (?" : ", ?");
  g_string_append_c (sql, ')');

  sqlite3_finalize (self->statement);
  return sqlite3_prepare_v2 (self->db, sql->str, -1, &self->statement, NULL) == SQLITE_OK;
}

static gboolean
send_batch (Batch *self, GError **error)
{
  gboolean is_sent =
      sqlite3_bind_parameter_count (self->statement) == (int) self->n_cells || prepare (self);

  for (guint i = 0; is_sent && i < self->n_cells; i++)
    is_sent = bind (self->statement, i + 1, &self->cells[i]) == SQLITE_OK;
  is_sent = is_sent && sqlite3_step (self->statement) == SQLITE_DONE
            && sqlite3_reset (self->statement) == SQLITE_OK;

  if (!is_sent && self->statement != NULL && self->n_cells == self->load->n_columns)
    self->load->bad_row = self->n_rows;
  self->n_cells = self->n_bytes = 0;
  return is_sent || dba_driver_fail (error, DBA_ERROR_QUERY, sqlite3_errmsg (self->db), NULL, 0);
}

/* A row that there is no room to copy ends the batch, and is bound where it lies. Returns whether
 * the batch has room for another. */
static gboolean
add_row (Batch *self, const DbaCell *row)
{
  guint n_columns = self->load->n_columns;
  gboolean has_room = self->load->is_new && self->n_cells + 2 * n_columns <= BATCH_CELLS;

  for (guint i = 0; i < n_columns; i++)
    {
      DbaCell *cell = &self->cells[self->n_cells++];

      *cell = row[i];
      has_room = has_room && self->n_bytes + cell->length <= BATCH_BYTES;
      if (has_room && cell->kind != DBA_KIND_NULL)
        {
          cell->text = memcpy (self->bytes + self->n_bytes, cell->text, cell->length);
          self->n_bytes += cell->length;
        }
    }

  self->n_rows++;
  return has_room;
}

static gboolean
load (DbaLoad *load, GError **error)
{
  g_autofree DbaCell *cells = g_new (DbaCell, MAX (BATCH_CELLS, load->n_columns));
  g_autofree char *bytes = g_malloc (BATCH_BYTES);
  Batch self = { load, dba_session_get_native (load->session), .cells = cells, .bytes = bytes };
  const DbaCell *row = NULL;
  GError *cause = NULL;

  while (cause == NULL && (row = dba_load_next (load, &cause)) != NULL)
    if (!add_row (&self, row))
      send_batch (&self, &cause);
  if (cause == NULL && self.n_cells > 0)
    send_batch (&self, &cause);
  sqlite3_finalize (self.statement);

  if (cause != NULL)
    g_propagate_error (error, cause);

  return cause == NULL;
}

/* Under NUMERIC, 2.00 would become an integer, and divide like one. */
const DbaImporter dba_sqlite_importer = {
  .type_names = {
    [DBA_VALUE_TEXT] = "TEXT",
    [DBA_VALUE_INTEGER] = "INTEGER",
    [DBA_VALUE_DECIMAL] = "REAL",
    [DBA_VALUE_REAL] = "REAL",
    [DBA_VALUE_BOOLEAN] = "BOOLEAN",
    [DBA_VALUE_DATE] = "DATE",
    [DBA_VALUE_TIMESTAMP] = "DATETIME",
    [DBA_VALUE_ZONED] = "DATETIME",
    [DBA_VALUE_BINARY] = "BLOB",
  },
  .decimals_are_doubles = TRUE,
  .load = load,
};
