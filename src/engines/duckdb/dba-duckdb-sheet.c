/* A CSV file goes through our own reader, and not DuckDB's, so that it gives the same table as when
 * it is imported. */

#include "engines/duckdb/dba-duckdb-sheet.h"

#include "db/dba-sheet.h"
#include "engines/duckdb/dba-duckdb-errors.h"
#include "sql/dba-quote.h"

#define MAX_PRECISION 38

static const char *const type_names[DBA_N_VALUE_TYPES] = {
  [DBA_VALUE_TEXT] = "VARCHAR",      [DBA_VALUE_INTEGER] = "BIGINT",
  [DBA_VALUE_REAL] = "DOUBLE",       [DBA_VALUE_BOOLEAN] = "BOOLEAN",
  [DBA_VALUE_DATE] = "DATE",         [DBA_VALUE_TIMESTAMP] = "TIMESTAMP",
  [DBA_VALUE_ZONED] = "TIMESTAMPTZ", [DBA_VALUE_BINARY] = "BLOB",
};

static void
append_column (GString *sql, const DbaCsvColumn *column)
{
  const DbaCsvRange *range = &column->tally.ranges[column->mark == ','];
  g_autofree char *name = dba_sql_quote_name (&dba_dialect_duckdb, column->name);

  if (column->type == DBA_VALUE_DECIMAL && range->digits + range->scale <= MAX_PRECISION)
    g_string_append_printf (sql, "%s DECIMAL(%d, %u), ", name, MAX_PRECISION, range->scale);
  else
    g_string_append_printf (sql, "%s %s, ", name, type_names[column->type] ?: "VARCHAR");
}

/* The appender casts text to the column's type. */
static gboolean
append_row (DuckAppender *appender, const DbaCell *row, guint n_columns)
{
  int state = 0;

  for (guint i = 0; state == 0 && i < n_columns; i++)
    if (row[i].kind == DBA_KIND_NULL)
      state = dba_duckdb.append_null (appender);
    else if (row[i].kind == DBA_KIND_BINARY)
      state = dba_duckdb.append_blob (appender, row[i].text, row[i].length);
    else
      state = dba_duckdb.append_varchar_length (appender, row[i].text, row[i].length);

  return state == 0 && dba_duckdb.appender_end_row (appender) == 0;
}

static gboolean
append_rows (DuckConnection *connection, const char *name, DbaCsvReader *reader, guint n_columns,
             GError **error)
{
  DuckAppender *appender = NULL;
  gboolean ok = dba_duckdb.appender_create (connection, NULL, name, &appender) == 0;
  const DbaCell *row = NULL;
  GError *cause = NULL;

  while (ok && (row = dba_csv_reader_next (reader, &cause)) != NULL)
    ok = append_row (appender, row, n_columns);
  if (cause == NULL && (!ok || dba_duckdb.appender_flush (appender) != 0))
    dba_duckdb_fail (&cause, dba_duckdb.appender_error (appender), NULL);

  dba_duckdb.appender_destroy (&appender);
  if (cause != NULL)
    g_propagate_error (error, cause);
  return cause == NULL;
}

gboolean
dba_duckdb_load_sheet (DuckConnection *connection, const DbaAddress *address, const char *name,
                       GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCsv) csv = dba_sheet_survey (address, cancellable, error);
  g_autofree char *table = dba_sql_quote_name (&dba_dialect_duckdb, name);
  g_autoptr (GString) columns = g_string_new (NULL);
  g_autoptr (DbaCsvReader) reader = NULL;

  if (csv == NULL)
    return FALSE;

  for (guint i = 0; i < csv->n_columns; i++)
    append_column (columns, &csv->columns[i]);

  return dba_duckdb_run (connection, error, "CREATE TABLE %s (%s)", table, columns->str)
         && (reader = dba_csv_reader_new (csv, NULL, NULL, cancellable, error)) != NULL
         && append_rows (connection, name, reader, csv->n_columns, error);
}
