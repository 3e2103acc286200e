/* A spreadsheet often ends in a row of totals, which would double every sum. The word alone is no
 * proof, as it may be a name, so the rows above must add up to it. */

#include "table/csv/dba-csv-private.h"

#include <math.h>

gboolean
dba_csv_is_total (const DbaCell *cells, guint n_cells)
{
  static const char *const words[] = {
    "celkem", "ergebnis",      "gesamt", "gesamtergebnis", "gesamtsumme", "grand total", "razem",
    "soma",   "somme",         "sum",    "suma",           "summa",       "summe",       "totaal",
    "total",  "total general", "totale", "total général",  "totals",      "totalt",      "yhteensä",
    "Итого",  "合計",          "合计",
  };
  const DbaCell *cell = cells;
  gsize length = 0;

  while (cell->length == 0)
    if (++cell == cells + n_cells)
      return FALSE;

  length = cell->length - (cell->text[cell->length - 1] == ':');
  for (gsize i = 0; !g_ascii_isdigit (*cell->text) && i < G_N_ELEMENTS (words); i++)
    if ((*cell->text | 0x20) == (*words[i] | 0x20) && length == strlen (words[i])
        && g_ascii_strncasecmp (cell->text, words[i], length) == 0)
      return TRUE;

  return FALSE;
}

/* A sheet adds the values that it holds, but saves them rounded as it shows them. */
static gboolean
is_sum (const DbaCsvColumn *column, double total, double sum, guint64 n_rows)
{
  guint scale = column->tally.ranges[column->mark == ','].scale;
  double rounding = scale > 0 ? sqrt ((double) n_rows) * pow (10, -(double) scale) : 0;

  return total != 0 && fabs (total - sum) <= rounding + fabs (total) * 1e-12;
}

gboolean
dba_csv_adds_up (DbaCsv *csv, GCancellable *cancellable)
{
  g_autoptr (DbaCsvReader) reader = dba_csv_reader_new (csv, NULL, NULL, cancellable, NULL);
  g_autofree double *sums = g_new0 (double, csv->n_columns);
  const DbaCell *row = NULL;
  double value = 0;

  while (reader != NULL && csv->n_rows > 2 && (row = dba_csv_reader_next (reader, NULL)) != NULL)
    for (guint i = 0; i < csv->n_columns; i++)
      {
        if (row[i].kind != DBA_KIND_NUMBER || !dba_cell_to_double (&row[i], &value))
          continue;
        if (dba_csv_reader_get_n_rows (reader) == csv->n_rows
            && is_sum (&csv->columns[i], value, sums[i], csv->n_rows))
          return TRUE;
        sums[i] += value;
      }

  return FALSE;
}
