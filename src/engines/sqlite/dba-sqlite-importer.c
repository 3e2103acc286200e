/* SQLite's bulk path is one prepared statement in one transaction. */

#include "db/dba-importer.h"

#include "base/dba-error.h"
#include "db/dba-driver.h"

#include <float.h>
#include <math.h>
#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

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

static gboolean
insert (sqlite3_stmt *statement, const DbaCell *row, guint n_columns)
{
  for (guint i = 0; i < n_columns; i++)
    if (bind (statement, i + 1, &row[i]) != SQLITE_OK)
      return FALSE;

  return sqlite3_step (statement) == SQLITE_DONE && sqlite3_reset (statement) == SQLITE_OK;
}

/* OR ABORT overrules a table's ON CONFLICT IGNORE or REPLACE, which would lose rows. */
static gboolean
load (DbaLoad *self, GError **error)
{
  sqlite3 *db = dba_session_get_native (self->session);
  g_autoptr (GString) sql = g_string_new (NULL);
  g_autoptr (sqlite3_stmt) statement = NULL;
  const DbaCell *row = NULL;
  GError *cause = NULL;

  g_string_printf (sql, "INSERT OR ABORT INTO %s VALUES (?", self->target);
  for (guint i = 1; i < self->n_columns; i++)
    g_string_append (sql, ", ?");
  if (sqlite3_prepare_v2 (db, g_string_append_c (sql, ')')->str, -1, &statement, NULL) != SQLITE_OK)
    return dba_driver_fail (error, DBA_ERROR_QUERY, sqlite3_errmsg (db), NULL, 0);

  for (guint64 n = 1; (row = dba_load_next (self, &cause)) != NULL; n++)
    if (!insert (statement, row, self->n_columns))
      {
        self->bad_row = n;
        return dba_driver_fail (error, DBA_ERROR_QUERY, sqlite3_errmsg (db), NULL, 0);
      }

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
