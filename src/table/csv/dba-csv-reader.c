#include "table/csv/dba-csv-private.h"

#include "base/dba-error.h"
#include "table/csv/dba-csv-number.h"
#include "table/dba-row-writer.h"

#include <glib/gi18n.h>

#define ROWS_BETWEEN_REPORTS 4096

/* Where a cell that is spelled anew is kept. */
typedef struct
{
  DbaValueType type;
  DbaCsvNumber number;
  DbaCsvDate date;
  GByteArray *bytes;
} Slot;

struct _DbaCsvReader
{
  DbaCsv *csv;
  DbaCsvRecords *records;
  DbaProgress *progress;
  guint n_columns;
  Slot *slots;
  DbaCell *row;

  guint64 line;
  guint64 n_rows;
  guint64 n_blank_rows;
  guint64 n_formulas;
  guint64 total_line;
};

DbaCsvReader *
dba_csv_reader_new (DbaCsv *csv, const DbaValueType *types, DbaProgress *progress,
                    GCancellable *cancellable, GError **error)
{
  DbaCsvRecords *records = dba_csv_records_new (csv->path, csv->options.encoding, csv->delimiter,
                                                '"', cancellable, error);
  DbaCsvReader *self = NULL;

  if (records == NULL)
    return NULL;

  self = g_new0 (DbaCsvReader, 1);
  self->csv = dba_csv_ref (csv);
  self->records = records;
  self->progress = progress;
  self->n_columns = csv->n_columns;
  self->slots = g_new0 (Slot, csv->n_columns);
  self->row = g_new0 (DbaCell, csv->n_columns);
  for (guint i = 0; i < csv->n_columns; i++)
    self->slots[i].type = types != NULL ? types[i] : csv->columns[i].type;

  return self;
}

void
dba_csv_reader_free (DbaCsvReader *self)
{
  for (guint i = 0; i < self->n_columns; i++)
    g_clear_pointer (&self->slots[i].bytes, g_byte_array_unref);
  dba_csv_records_free (self->records);
  dba_csv_unref (self->csv);
  g_free (self->slots);
  g_free (self->row);
  g_free (self);
}

/* Undoes what writers do to their cells, and counts them up to the last that is not NULL. */
static guint
restore_cells (DbaCsvReader *self, DbaCsvRecord *record)
{
  guint n_used = 0;

  for (guint i = 0; i < record->n_cells; i++)
    {
      DbaCell *cell = &record->cells[i];

      if (cell->length == 0 && self->csv->quotes_all)
        *cell = (DbaCell){ 0 };
      else if (cell->length > 1 && *cell->text == '\'' && !self->csv->options.exact
               && dba_text_is_formula (cell->text + 1, cell->length - 1))
        {
          *cell = (DbaCell){ cell->text + 1, cell->length - 1, DBA_KIND_TEXT };
          self->n_formulas++;
        }
      if (cell->kind != DBA_KIND_NULL)
        n_used = i + 1;
    }

  return n_used;
}

/* A row may lack only the fields at the end that have no name. */
static gboolean
check_width (DbaCsv *csv, const DbaCsvRecord *record, guint n_used, GError **error)
{
  guint n_named = csv->n_fields;

  while (csv->header_line != 0 && n_named > record->n_cells && csv->columns[n_named - 1].is_unnamed)
    n_named--;
  if (n_used <= csv->n_fields && record->n_cells >= n_named)
    return TRUE;

  dba_csv_fail (error, record->line,
                ngettext ("The row has %u value, where %u are expected.",
                          "The row has %u values, where %u are expected.", record->n_cells),
                record->n_cells, csv->n_fields);
  dba_error_set_details (error, "delimiter", 0);
  if (n_used > csv->n_fields)
    dba_error_set_hint (error, _ ("A value that holds the delimiter must be in quotes."));

  return FALSE;
}

static void
report (DbaCsvReader *self)
{
  if (self->progress != NULL && self->n_rows % ROWS_BETWEEN_REPORTS == 0)
    g_atomic_int_set (&self->progress->per_mille, dba_csv_records_get_per_mille (self->records));
}

/* The next row as it is written, with a cell for each field of the header. */
static DbaCell *
read_row (DbaCsvReader *self, GError **error)
{
  DbaCsv *csv = self->csv;
  DbaCsvRecord *record = NULL;

  while ((record = dba_csv_records_next (self->records, error)) != NULL)
    {
      guint n_used = restore_cells (self, record);

      if (record->line <= csv->header_line || record->line == csv->sum_line)
        continue;
      if (n_used == 0 && !csv->options.exact)
        {
          self->n_blank_rows += record->n_cells > 0 || csv->n_fields == 1;
          continue;
        }
      if (n_used > 0 && !check_width (csv, record, n_used, error))
        return NULL;

      for (guint i = record->n_cells; i < csv->n_fields; i++)
        record->cells[i] = (DbaCell){ 0 };
      self->line = record->line;
      self->total_line = dba_csv_is_total (record->cells, csv->n_fields) ? record->line : 0;
      self->n_rows++;
      report (self);
      return record->cells;
    }

  return NULL;
}

static gboolean
add_to_tallies (DbaCsvReader *self, const DbaCell *cells)
{
  gboolean has_changed = FALSE;

  for (guint i = 0; i < self->csv->n_fields; i++)
    if (cells[i].kind != DBA_KIND_NULL)
      has_changed |= dba_csv_tally_add (&self->csv->columns[i].tally, &cells[i], self->line);

  return has_changed;
}

static void
keep_counts (DbaCsvReader *self)
{
  self->csv->n_rows = self->n_rows;
  self->csv->n_blank_rows = self->n_blank_rows;
  self->csv->n_formulas = self->n_formulas;
  self->csv->total_line = self->total_line;
}

gboolean
dba_csv_tally_rows (DbaCsv *csv, guint64 max_rows, DbaProgress *progress, GCancellable *cancellable,
                    GError **error)
{
  GError *cause = NULL;
  g_autoptr (DbaCsvReader) self = dba_csv_reader_new (csv, NULL, progress, cancellable, error);
  const DbaCell *cells = NULL;

  if (self == NULL)
    return FALSE;

  while (self->n_rows < max_rows && (cells = read_row (self, &cause)) != NULL)
    add_to_tallies (self, cells);
  if (cause != NULL)
    {
      g_propagate_error (error, cause);
      return FALSE;
    }

  keep_counts (self);
  csv->is_whole = cells == NULL;
  return TRUE;
}

static gboolean
spell_boolean (const DbaCell *cell, gboolean loosely, DbaKind kind, DbaCell *out)
{
  gboolean value = FALSE;

  if (!dba_csv_parse_boolean (cell, loosely, &value))
    return FALSE;

  *out = (DbaCell){ value ? "1" : "0", 1, kind };
  return TRUE;
}

/* Some engines keep their booleans in integer columns. */
static gboolean
spell_number (Slot *slot, const DbaCsvColumn *column, const DbaCell *cell, DbaCell *out)
{
  DbaCsvNumber *number = &slot->number;

  if (!dba_csv_number_parse (number, cell, column->mark))
    return slot->type == DBA_VALUE_INTEGER && spell_boolean (cell, FALSE, DBA_KIND_NUMBER, out);
  if (*number->unit != '\0' && !g_str_equal (number->unit, column->tally.unit))
    return FALSE;

  *out = (DbaCell){ number->text, number->length, DBA_KIND_NUMBER };
  if (slot->type != DBA_VALUE_INTEGER)
    return slot->type == DBA_VALUE_REAL || !number->has_exponent;

  out->length -= number->scale > 0 ? number->scale + 1 : 0;
  return dba_csv_number_is_integer (number);
}

/* PostgreSQL writes these for a period that has no end or no beginning. */
static gboolean
spell_endless (const DbaCell *cell, DbaCell *out)
{
  guint n_signs = *cell->text == '-';

  *out = (DbaCell){ cell->text, cell->length, DBA_KIND_TIME };
  return cell->length == n_signs + strlen ("infinity")
         && memcmp (cell->text + n_signs, "infinity", strlen ("infinity")) == 0;
}

/* Spreadsheets write a date as its midnight. */
static gboolean
spell_date (Slot *slot, const DbaCell *cell, DbaDateOrder order, DbaCell *out)
{
  static const char midnight[] = " 00:00:00.000000";
  DbaCsvDate *date = &slot->date;
  char *time = date->text + DBA_CSV_DAY_BYTES;

  if (!dba_csv_date_parse (date, cell, order) || (date->has_zone && slot->type != DBA_VALUE_ZONED))
    return FALSE;

  if (slot->type == DBA_VALUE_DATE)
    {
      *out = (DbaCell){ date->text, DBA_CSV_DAY_BYTES, DBA_KIND_TIME };
      return memcmp (time, midnight, date->length - DBA_CSV_DAY_BYTES) == 0;
    }

  if (!date->has_time)
    {
      memcpy (time, midnight, sizeof midnight);
      date->length += strcspn (midnight, ".");
    }
  *out = (DbaCell){ date->text, date->length, DBA_KIND_TIME };
  return TRUE;
}

static gboolean
spell_binary (Slot *slot, const DbaCell *cell, DbaCell *out)
{
  guint n_bytes = cell->length / 2 - 1;

  if (!dba_csv_is_binary (cell))
    return FALSE;

  slot->bytes = g_byte_array_set_size (slot->bytes ?: g_byte_array_new (), n_bytes + 1);
  for (gsize i = 0; i < n_bytes; i++)
    slot->bytes->data[i] = 16 * g_ascii_xdigit_value (cell->text[2 * i + 2])
                           + g_ascii_xdigit_value (cell->text[2 * i + 3]);
  *out = (DbaCell){ (const char *) slot->bytes->data, n_bytes, DBA_KIND_BINARY };

  return TRUE;
}

static gboolean
spell (Slot *slot, const DbaCsvColumn *column, const DbaCell *cell, DbaCell *out)
{
  if (slot->type == DBA_VALUE_TEXT)
    *out = *cell;
  else if (cell->length == 0)
    *out = (DbaCell){ 0 };
  else if (dba_value_type_is_number (slot->type))
    return spell_number (slot, column, cell, out);
  else if (dba_value_type_is_time (slot->type))
    return spell_date (slot, cell, column->order, out) || spell_endless (cell, out);
  else if (slot->type == DBA_VALUE_BOOLEAN)
    return spell_boolean (cell, TRUE, DBA_KIND_BOOLEAN, out);
  else
    return spell_binary (slot, cell, out);

  return TRUE;
}

static void
fail_to_spell (DbaCsvReader *self, guint index, const DbaCell *cell, GError **error)
{
  g_autofree char *excerpt = dba_csv_dup_excerpt (cell);

  dba_csv_fail (error, self->line, _ ("“%s” in the column “%s” is not of the type %s."), excerpt,
                self->csv->columns[index].name, dba_value_type_get_name (self->slots[index].type));
  dba_error_set_hint (error, _ ("Correct the value, or read the column as text."));
}

/* NULL @cells are the end, where it shows whether the last row may be a total. */
static gboolean
makes_stale (DbaCsvReader *self, const DbaCell *cells)
{
  keep_counts (self);
  if (cells == NULL)
    return self->total_line != 0 && !self->csv->options.exact;

  return add_to_tallies (self, cells) && dba_csv_decide (self->csv);
}

const DbaCell *
dba_csv_reader_next (DbaCsvReader *self, GError **error)
{
  DbaCsv *csv = self->csv;
  GError *cause = NULL;
  const DbaCell *cells = read_row (self, &cause);
  DbaCell *out = self->row;

  if (cause != NULL)
    {
      g_propagate_error (error, cause);
      return NULL;
    }

  if (!csv->is_whole && makes_stale (self, cells))
    {
      csv->is_stale = TRUE;
      dba_csv_fail (error, self->line, _ ("The row is unlike those before it."));
      return NULL;
    }
  if (cells == NULL)
    return NULL;

  for (guint i = 0; i < self->n_columns; i++)
    if (self->slots[i].type != DBA_CSV_SKIP
        && !spell (&self->slots[i], &csv->columns[i], &cells[i], out++))
      {
        fail_to_spell (self, i, &cells[i], error);
        return NULL;
      }

  return self->row;
}

guint64
dba_csv_find_line (DbaCsv *csv, guint64 row, GCancellable *cancellable)
{
  g_autoptr (DbaCsvReader) self = dba_csv_reader_new (csv, NULL, NULL, cancellable, NULL);

  while (self != NULL && read_row (self, NULL) != NULL)
    if (self->n_rows == row)
      return self->line;

  return 0;
}

guint64
dba_csv_reader_get_n_rows (DbaCsvReader *self)
{
  return self->n_rows;
}
