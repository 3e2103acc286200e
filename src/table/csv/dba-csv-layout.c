/* Where in a file the table is: its delimiter and its header, judged from the first lines. */

#include "table/csv/dba-csv-private.h"

#include "base/dba-error.h"
#include "table/csv/dba-csv-number.h"

#include <glib/gi18n.h>

#define SAMPLE_RECORDS 100
#define MAX_TITLE_RECORDS 20

/* Of equally good ones the first wins, as it is the least likely to be there by chance. */
static const char delimiters[] = { '\t', ';', ',', '|' };

typedef struct
{
  guint64 line;
  guint n_cells;
  guint n_filled;
  guint n_values; /* numbers and dates */
  guint n_years;  /* of those, the ones that may as well head a column */
  gboolean begins_filled;
  gboolean follows_blank;
} Shape;

typedef struct
{
  char delimiter;
  Shape shapes[SAMPLE_RECORDS]; /* of the records that are not blank */
  guint n_shapes;
  guint width;   /* the commonest */
  guint support; /* records that have it */
} Sample;

static gboolean
is_value (const DbaCell *cell)
{
  DbaCsvNumber number;
  DbaCsvDate date;

  return dba_csv_number_parse (&number, cell, '.') || dba_csv_number_parse (&number, cell, ',')
         || dba_csv_date_parse (&date, cell, DBA_DATES_DAY_FIRST)
         || dba_csv_date_parse (&date, cell, DBA_DATES_MONTH_FIRST);
}

static gboolean
is_year (const DbaCell *cell)
{
  return cell->length == 4
         && (memcmp (cell->text, "19", 2) == 0 || memcmp (cell->text, "20", 2) == 0)
         && g_ascii_isdigit (cell->text[2]) && g_ascii_isdigit (cell->text[3]);
}

static Shape
measure (const DbaCsvRecord *record)
{
  Shape shape = { record->line, record->n_cells };

  for (guint i = 0; i < record->n_cells; i++)
    if (record->cells[i].length > 0)
      {
        shape.n_filled++;
        shape.n_values += is_value (&record->cells[i]);
        shape.n_years += is_year (&record->cells[i]);
        shape.begins_filled |= i == 0;
      }

  return shape;
}

static DbaCsvRecords *
open_records (DbaCsv *self, char delimiter, char quote, GCancellable *cancellable, GError **error)
{
  return dba_csv_records_new (self->path, self->options.encoding, delimiter, quote, cancellable,
                              error);
}

/* A fault only ends the sample: it may come of the wrong delimiter, or else is met again. */
static void
take_sample (DbaCsv *self, Sample *sample, GCancellable *cancellable)
{
  g_autoptr (DbaCsvRecords) records =
      open_records (self, sample->delimiter, '"', cancellable, NULL);
  gboolean follows_blank = FALSE;
  DbaCsvRecord *record = NULL;

  for (guint n_read = 0; records != NULL && n_read < SAMPLE_RECORDS
                         && (record = dba_csv_records_next (records, NULL)) != NULL;)
    {
      Shape shape = measure (record);

      if (self->options.header_line > 0 && record->line < (guint64) self->options.header_line)
        continue;

      n_read += record->n_cells > 0;
      shape.follows_blank = follows_blank;
      follows_blank = shape.n_filled == 0;
      if (!follows_blank)
        sample->shapes[sample->n_shapes++] = shape;
    }

  for (guint i = 0; i < sample->n_shapes; i++)
    {
      guint width = sample->shapes[i].n_cells;
      guint support = 0;

      for (guint k = 0; k < sample->n_shapes; k++)
        support += sample->shapes[k].n_cells == width;
      if (support > sample->support || (support == sample->support && width > sample->width))
        {
          sample->support = support;
          sample->width = width;
        }
    }
}

static gboolean
has_values_after (const Sample *sample, guint index)
{
  for (guint i = index + 1; i < sample->n_shapes; i++)
    if (sample->shapes[i].n_values > 0)
      return TRUE;

  return FALSE;
}

/* A header with blank names is as sparse as a title, so the row below must look like a header. */
static guint
find_header (const Sample *sample)
{
  guint most_filled = 0;
  guint i = 0;
  const Shape *row = NULL;
  const Shape *above = NULL;

  for (; i < MIN (sample->n_shapes, MAX_TITLE_RECORDS); i++)
    {
      row = &sample->shapes[i];
      if (row->n_cells >= sample->width && 2 * row->n_filled > sample->width)
        break;
      most_filled = MAX (most_filled, row->n_filled);
    }
  if (i == 0 || i == MIN (sample->n_shapes, MAX_TITLE_RECORDS) || row->n_filled <= most_filled)
    return 0;

  above = row - 1;
  if (row->follows_blank || above->n_cells == 1)
    return row->n_values < row->n_filled ? i : 0;
  if (row->n_values > row->n_years)
    return 0;

  return has_values_after (sample, i)
                 || (above->n_filled == 1 && above->begins_filled && sample->width > 2)
             ? i
             : 0;
}

static gboolean
has_only_rows_after (const Sample *sample, guint index)
{
  for (guint i = index + 1; i < sample->n_shapes; i++)
    if (sample->shapes[i].n_values == 0)
      return FALSE;

  return index + 1 < sample->n_shapes && !sample->shapes[index + 1].follows_blank;
}

/* Lines such as "Account,123", or a title with a comma, are as full as a header. A blank line sets
 * them off from a row of words, below which every row has a number or a date. */
static guint
find_header_after_preamble (const Sample *sample)
{
  gboolean is_narrow = sample->width == 1;
  guint most_filled = 0;

  for (guint i = 1; i < MIN (sample->n_shapes, MAX_TITLE_RECORDS); i++)
    {
      const Shape *row = &sample->shapes[i];

      most_filled = MAX (most_filled, row[-1].n_filled);
      is_narrow &= row[-1].n_values == 0;
      if (row->follows_blank && row->n_values == 0 && row->n_filled >= sample->width
          && (row->n_filled > most_filled || (i == 1 && sample->width == 2) || is_narrow)
          && has_only_rows_after (sample, i))
        return i;
    }

  return 0;
}

static guint
get_header (DbaCsv *self, const Sample *sample)
{
  if (self->options.header_line != 0)
    return 0;

  return find_header (sample) ?: find_header_after_preamble (sample);
}

/* A delimiter that does not split the header is part of the values, as in a column of 1,5. */
static guint
score (DbaCsv *self, const Sample *sample)
{
  if (sample->n_shapes == 0 || sample->shapes[get_header (self, sample)].n_cells < 2)
    return 0;

  /* Bars also part the tags in a single column, whose header would then pass for a title. */
  if (sample->delimiter == '|' && sample->shapes[0].n_cells < 2)
    return 0;

  return sample->width > 1 ? sample->support + 1 : 1;
}

static void
choose_sample (DbaCsv *self, Sample *best, GCancellable *cancellable)
{
  guint best_score = 0;

  for (gsize i = 0; self->options.delimiter == '\0' && i < G_N_ELEMENTS (delimiters); i++)
    {
      Sample sample = { delimiters[i] };

      take_sample (self, &sample, cancellable);
      if (score (self, &sample) > best_score)
        {
          best_score = score (self, &sample);
          *best = sample;
        }
    }

  if (best_score == 0)
    {
      *best = (Sample){ self->options.delimiter ?: DBA_CSV_NONE };
      take_sample (self, best, cancellable);
    }
}

/* libcsv does not tell which fields were quoted, so the lines are read again without quoting. */
static gboolean
quotes_all (DbaCsv *self, const Sample *sample, guint header, GCancellable *cancellable)
{
  g_autoptr (DbaCsvRecords) records =
      open_records (self, self->delimiter, DBA_CSV_NONE, cancellable, NULL);
  DbaCsvRecord *record = NULL;
  guint n_wanted = 0;
  guint n_quoted = 0;

  for (guint i = header; i < sample->n_shapes; i++)
    n_wanted += sample->shapes[i].n_cells;

  while (records != NULL && (record = dba_csv_records_next (records, NULL)) != NULL
         && record->line <= sample->shapes[sample->n_shapes - 1].line)
    for (guint i = 0; record->line >= sample->shapes[header].line && i < record->n_cells; i++)
      n_quoted += record->cells[i].length > 0 && *record->cells[i].text == '"';

  return sample->width > 1 && n_quoted >= n_wanted;
}

/* On one line, and composed, as people will type it. */
static char *
dup_clean_name (const DbaCell *cell)
{
  g_autofree char *valid = g_utf8_make_valid (cell->text ?: "", cell->length);
  g_autofree char *composed = g_utf8_normalize (valid, -1, G_NORMALIZE_NFC);
  GString *name = g_string_new (NULL);
  gboolean follows_space = FALSE;

  for (const char *at = composed; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);
      gboolean is_space = g_unichar_isspace (c) || g_unichar_iscntrl (c);

      if (!is_space && follows_space && name->len > 0)
        g_string_append_c (name, ' ');
      if (!is_space)
        g_string_append_unichar (name, c);
      follows_space = is_space;
    }

  return g_string_free (name, FALSE);
}

static gboolean
claim (GHashTable *taken, const char *name)
{
  return g_hash_table_add (taken, g_utf8_casefold (name, -1));
}

/* The names that the file gives come first, so that "a, a, a_2" keeps its own a_2. */
static void
name_columns (DbaCsv *self, const DbaCsvRecord *header)
{
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (GStrv) repeats = g_new0 (char *, header->n_cells + 1);

  self->n_fields = header->n_cells;
  self->columns = g_new0 (DbaCsvColumn, self->n_fields);
  for (guint i = 0; i < self->n_fields; i++)
    {
      DbaCsvColumn *column = &self->columns[i];

      repeats[i] = self->header_line != 0 ? dup_clean_name (&header->cells[i]) : g_strdup ("");
      column->is_unnamed = *repeats[i] == '\0';
      if (!column->is_unnamed && claim (taken, repeats[i]))
        column->name = g_strdup (repeats[i]);
    }

  for (guint i = 0; i < self->n_fields; i++)
    for (guint n = self->columns[i].is_unnamed ? i + 1 : 2; self->columns[i].name == NULL; n++)
      {
        g_autofree char *name = g_strdup_printf ("%s_%u", *repeats[i] ? repeats[i] : "column", n);

        if (claim (taken, name))
          self->columns[i].name = g_steal_pointer (&name);
      }
}

static gboolean
check_is_text (const DbaCsvRecord *header, GError **error)
{
  for (guint i = 0; i < header->n_cells; i++)
    if (header->cells[i].length > 0 && memchr (header->cells[i].text, 0, header->cells[i].length))
      {
        dba_csv_fail (error, header->line, _ ("This is not text in the chosen encoding."));
        dba_error_set_details (error, "encoding", 0);
        dba_error_set_hint (error, _ ("It may be UTF-16, or a workbook that must first be saved "
                                      "as CSV."));
        return FALSE;
      }

  return TRUE;
}

gboolean
dba_csv_find_layout (DbaCsv *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCsvRecords) records = NULL;
  g_autoptr (GError) cause = NULL;
  DbaCsvRecord *record = NULL;
  Sample sample = { 0 };
  guint header = 0;
  guint64 line = G_MAXUINT64;

  choose_sample (self, &sample, cancellable);
  self->delimiter = sample.delimiter;
  if (sample.n_shapes > 0)
    {
      header = get_header (self, &sample);
      line = sample.shapes[header].line;
      self->has_title = header > 0;
      self->may_have_title = self->options.header_line == 0 && header == 0 && sample.width == 1
                             && sample.n_shapes > 2 && sample.shapes[1].follows_blank;
      self->quotes_all = quotes_all (self, &sample, header, cancellable);
      self->header_line = self->options.header_line != DBA_CSV_NO_HEADER ? line : 0;
    }

  if ((records = open_records (self, self->delimiter, '"', cancellable, error)) == NULL)
    return FALSE;
  while ((record = dba_csv_records_next (records, &cause)) != NULL && record->line < line)
    ;

  if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  else if (record == NULL)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED,
                         self->options.header_line > 0 ? _ ("The file ends before that header.")
                                                       : _ ("The file is empty."));
  else if (check_is_text (record, error))
    name_columns (self, record);

  return self->columns != NULL;
}
