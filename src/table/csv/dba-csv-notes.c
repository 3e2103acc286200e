/* What the person is told of how a file was read, so that no guess is silent. */

#include "table/csv/dba-csv.h"

#include <glib/gi18n.h>

static void add_note (GPtrArray *notes, const char *format, ...) G_GNUC_PRINTF (2, 3);

static void
add_note (GPtrArray *notes, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (notes, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

/* One whose name would do as another of its numbers or dates, as in a file without a header. */
static const DbaCsvColumn *
find_named_by_value (DbaCsv *self)
{
  for (guint i = 0; self->options.header_line == 0 && i < self->n_columns; i++)
    {
      const DbaCsvColumn *column = &self->columns[i];
      DbaCell name = { column->name, strlen (column->name), DBA_KIND_TEXT };
      DbaCsvNumber number;
      DbaCsvDate date;

      if (dba_value_type_is_number (column->type)
              ? dba_csv_number_parse (&number, &name, column->mark)
              : dba_value_type_is_time (column->type)
                    && dba_csv_date_parse (&date, &name, column->order))
        return column;
    }

  return NULL;
}

static void
note_header (DbaCsv *self, GPtrArray *notes)
{
  unsigned long long line = self->header_line;
  const DbaCsvColumn *doubtful = find_named_by_value (self);

  if (self->has_title)
    add_note (notes, _ ("The header is on line %llu. What is above it is left out."), line);
  if (self->may_have_title)
    add_note (notes, _ ("Line %llu is read as the header, though it may be a title."), line);
  if (doubtful != NULL)
    add_note (notes,
              _ ("Line %llu is read as the header and not as a row, though “%s” looks like a "
                 "value."),
              line, doubtful->name);
}

static void
note_rows (DbaCsv *self, GPtrArray *notes)
{
  unsigned long long n_blank = self->n_blank_rows;

  if (n_blank > 0)
    add_note (notes,
              ngettext ("%'llu blank row is left out.", "%'llu blank rows are left out.", n_blank),
              n_blank);
  if (self->n_formulas > 0)
    add_note (
        notes, "%s",
        _ ("An apostrophe before =, +, - or @ is left out, as it only guards a spreadsheet."));
  if (self->sum_line != 0)
    add_note (notes, _ ("Line %llu is the total of the rows above it, and is left out."),
              (unsigned long long) self->sum_line);
  if (self->total_line != 0)
    add_note (notes, _ ("Line %llu looks like a total, but is read as a row like the others."),
              (unsigned long long) self->total_line);
}

static void
note_text (const DbaCsvColumn *column, GPtrArray *notes)
{
  const DbaCsvExample *odd = &column->tally.odd;

  if (odd->line != 0
      && g_regex_match_simple ("^(\\d\\d\\.\\d\\d\\.|\\d\\d?/\\d\\d?/)\\d\\d( |$)", odd->text, 0,
                               0))
    add_note (notes,
              _ ("“%s” reads as text, as %s does not say which is the year. Save the dates "
                 "with years of four digits."),
              column->name, odd->text);
  else if (dba_csv_tally_is_spoilt (&column->tally))
    add_note (notes, _ ("“%s” reads as text because of “%s” on line %llu."), column->name,
              odd->text, (unsigned long long) odd->line);
}

/* A spreadsheet counts days from 1900, which takes five digits from 1927 on. */
static gboolean
has_day_numbers (const DbaCsvColumn *column)
{
  return dba_value_type_is_number (column->type)
         && column->tally.ranges[column->mark == ','].digits == 5
         && g_regex_match_simple ("(^|[^a-z])date$|[a-z](?-i:Date)$|^date[^a-z]|datum$",
                                  column->name, G_REGEX_CASELESS, 0);
}

static void
note_column (const DbaCsvColumn *column, GPtrArray *notes)
{
  const DbaCsvTally *tally = &column->tally;

  if (column->type == DBA_VALUE_TEXT)
    note_text (column, notes);
  else if (*tally->unit == '%')
    add_note (notes, _ ("“%s” is in percent, so 5%% is read as 5."), column->name);
  else if (*tally->unit != '\0')
    /* Translators: a column and a currency's sign. */
    add_note (notes, _ ("“%s” is read as amounts in %s."), column->name, tally->unit);
  else if (has_day_numbers (column))
    add_note (notes,
              _ ("“%s” is read as numbers. If they are a spreadsheet’s dates, format them as dates "
                 "there and save it again."),
              column->name);
  else if (dba_value_type_is_time (column->type) && tally->twofold.line != 0
           && column->order == DBA_DATES_UNKNOWN && !column->is_ambiguous)
    add_note (notes, _ ("In “%s”, %s is read with the day first."), column->name,
              tally->twofold.text);
}

GStrv
dba_csv_dup_notes (DbaCsv *self)
{
  GPtrArray *notes = g_ptr_array_new ();

  note_header (self, notes);
  note_rows (self, notes);
  for (guint i = 0; i < self->n_columns; i++)
    note_column (&self->columns[i], notes);

  g_ptr_array_add (notes, NULL);
  return (GStrv) g_ptr_array_free (notes, FALSE);
}
