#include "table/csv/dba-csv-private.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

#define SAMPLE_ROWS 20000

const char *const dba_csv_option_names[] = { "encoding",   "delimiter",   "decimal-mark",
                                             "date-order", "header-line", NULL };

static gboolean
refuse_option (GError **error, const char *message)
{
  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, message);
  return FALSE;
}

static gboolean
set_delimiter (DbaCsvOptions *self, const char *value, GError **error)
{
  if (g_str_equal (value, "tab") || g_str_equal (value, "\\t"))
    value = "\t";
  if (strlen (value) != 1 || !g_str_is_ascii (value) || strchr ("\"\r\n", *value) != NULL)
    return refuse_option (error, _ ("The delimiter is one ASCII character, or “tab”."));

  self->delimiter = *value;
  return TRUE;
}

gboolean
dba_csv_options_set (DbaCsvOptions *self, const char *name, const char *value, GError **error)
{
  guint64 line = 0;

  if (value == NULL)
    return TRUE;

  if (g_str_equal (name, "encoding"))
    self->encoding = value;
  else if (g_str_equal (name, "delimiter"))
    return set_delimiter (self, value, error);
  else if (g_str_equal (name, "decimal-mark"))
    {
      if (!g_strv_contains ((const char *[]){ "point", ".", "comma", ",", NULL }, value))
        return refuse_option (error, _ ("The decimal mark is “point” or “comma”."));
      self->decimal_mark = *value == 'p' || *value == '.' ? '.' : ',';
    }
  else if (g_str_equal (name, "date-order"))
    {
      if (g_ascii_strcasecmp (value, "dmy") != 0 && g_ascii_strcasecmp (value, "mdy") != 0)
        return refuse_option (error, _ ("The date order is “dmy” or “mdy”."));
      self->date_order =
          g_ascii_tolower (*value) == 'd' ? DBA_DATES_DAY_FIRST : DBA_DATES_MONTH_FIRST;
    }
  else if (g_ascii_string_to_unsigned (value, 10, 0, G_MAXINT, &line, NULL))
    self->header_line = line > 0 ? (int) line : DBA_CSV_NO_HEADER;
  else
    return refuse_option (error, _ ("The header’s line is a number, or 0 for no header."));

  return TRUE;
}

/* The one that the person named, or else that all the columns which prove one agree on. */
static char
find_mark (DbaCsv *self)
{
  char mark = self->options.decimal_mark;

  for (guint i = 0; self->options.decimal_mark == '\0' && i < self->n_fields; i++)
    {
      const DbaCsvTally *tally = &self->columns[i].tally;
      char proven = dba_csv_tally_get_mark (tally);

      if (proven == '\0' || dba_csv_tally_get_type (tally, proven) == DBA_VALUE_TEXT)
        continue;
      if (mark != '\0' && proven != mark)
        return '\0';
      mark = proven;
    }

  return mark;
}

/* Between points the day comes first, unless a value or the person says otherwise. */
static gboolean
has_points (const char *date)
{
  return date[strspn (date, "0123456789")] == '.';
}

/* 1.234 has a decimal point, as every program writes it, except among semicolons: those are the
 * delimiter where the mark is a comma. */
static gboolean
decide_column (DbaCsv *self, DbaCsvColumn *column, char file_mark)
{
  const DbaCsvTally *tally = &column->tally;
  const DbaCsvColumn old = *column;
  guint readings = ~tally->ruled_out;

  column->mark = dba_csv_tally_get_mark (tally) ?: file_mark ?: '.';
  column->type = dba_csv_tally_get_type (tally, column->mark);
  column->order = (readings & DBA_READS_DATE) == DBA_READS_DAY_FIRST     ? DBA_DATES_DAY_FIRST
                  : (readings & DBA_READS_DATE) == DBA_READS_MONTH_FIRST ? DBA_DATES_MONTH_FIRST
                                                                         : self->options.date_order;
  column->is_ambiguous = FALSE;
  if (tally->twofold.line != 0 && (readings & DBA_READS_NUMBER) == DBA_READS_NUMBER)
    column->is_ambiguous =
        file_mark == '\0' && (self->delimiter == ';' || dba_csv_tally_has_comma (tally));
  else if (tally->twofold.line != 0 && (readings & DBA_READS_DATE) != 0)
    column->is_ambiguous = column->order == DBA_DATES_UNKNOWN && !has_points (tally->twofold.text);

  return column->type != old.type || column->is_ambiguous != old.is_ambiguous
         || (tally->twofold.line != 0 && (column->mark != old.mark || column->order != old.order));
}

gboolean
dba_csv_decide (DbaCsv *self)
{
  char mark = find_mark (self);
  guint n_columns = self->n_fields;
  gboolean has_changed = FALSE;

  for (guint i = 0; i < self->n_fields; i++)
    has_changed |= decide_column (self, &self->columns[i], mark);

  while (n_columns > 1 && self->columns[n_columns - 1].is_unnamed
         && self->columns[n_columns - 1].tally.n_values == 0)
    n_columns--;
  has_changed |= n_columns != self->n_columns;
  self->n_columns = n_columns;

  return has_changed;
}

static gboolean
survey (DbaCsv *self, guint64 max_rows, DbaProgress *progress, GCancellable *cancellable,
        GError **error)
{
  for (guint i = 0; i < self->n_fields; i++)
    dba_csv_tally_clear (&self->columns[i].tally);
  if (!dba_csv_tally_rows (self, max_rows, progress, cancellable, error))
    return FALSE;

  dba_csv_decide (self);
  self->is_stale = FALSE;
  if (!self->is_whole || self->total_line == 0 || self->sum_line != 0 || self->options.exact
      || !dba_csv_adds_up (self, cancellable))
    return !g_cancellable_set_error_if_cancelled (cancellable, error);

  self->sum_line = self->total_line;
  return survey (self, max_rows, progress, cancellable, error);
}

DbaCsv *
dba_csv_new (const char *path, const DbaCsvOptions *options, GCancellable *cancellable,
             GError **error)
{
  g_autoptr (DbaCsv) self = g_atomic_rc_box_new0 (DbaCsv);

  self->path = g_strdup (path);
  self->options = *options;
  self->options.encoding = g_strdup (options->encoding);

  return dba_csv_find_layout (self, cancellable, error)
                 && survey (self, SAMPLE_ROWS, NULL, cancellable, error)
             ? g_steal_pointer (&self)
             : NULL;
}

gboolean
dba_csv_survey (DbaCsv *self, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  return self->is_whole || survey (self, G_MAXUINT64, progress, cancellable, error);
}

DbaCsv *
dba_csv_ref (DbaCsv *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
csv_clear (gpointer data)
{
  DbaCsv *self = data;

  for (guint i = 0; i < self->n_fields; i++)
    {
      g_free (self->columns[i].name);
      dba_csv_tally_clear (&self->columns[i].tally);
    }
  g_free (self->columns);
  g_free ((char *) self->options.encoding);
  g_free (self->path);
}

void
dba_csv_unref (DbaCsv *self)
{
  g_atomic_rc_box_release_full (self, csv_clear);
}

gboolean
dba_csv_column_has_numbers (const DbaCsvColumn *column)
{
  return (~column->tally.ruled_out & DBA_READS_NUMBER) != 0;
}

gboolean
dba_csv_column_needs_answer (const DbaCsvColumn *column, DbaValueType type)
{
  return column->is_ambiguous
         && (dba_csv_column_has_numbers (column) ? dba_value_type_is_number (type)
                                                 : dba_value_type_is_time (type));
}

char *
dba_csv_column_dup_question (const DbaCsvColumn *column)
{
  const DbaCsvExample *example = &column->tally.twofold;

  return g_strdup_printf (dba_csv_column_has_numbers (column)
                              ? _ ("In “%s”, %s on line %llu could have a decimal point or a "
                                   "decimal comma.")
                              : _ ("In “%s”, %s on line %llu could have the day or the month "
                                   "first."),
                          column->name, example->text, (unsigned long long) example->line);
}

char *
dba_csv_dup_table_name (const char *path)
{
  g_autofree char *base = g_filename_display_basename (path);
  const char *dot = strrchr (base, '.');
  g_autofree char *stem = g_utf8_normalize (base, dot != NULL ? dot - base : -1, G_NORMALIZE_NFC);
  GString *name = g_string_new (NULL);
  gboolean follows_gap = FALSE;

  for (const char *at = stem; *at != '\0' && name->len < 56; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);
      gboolean is_kept = g_unichar_isalnum (c) || g_unichar_ismark (c);

      if (is_kept && follows_gap && name->len > 0)
        g_string_append_c (name, '_');
      if (is_kept)
        g_string_append_unichar (name, g_unichar_tolower (c));
      follows_gap = !is_kept;
    }

  /* So that it needs no quotes, and is not one of SQLite's own. */
  if (name->len == 0 || g_ascii_isdigit (*name->str) || g_str_has_prefix (name->str, "sqlite_"))
    g_string_prepend (name, name->len > 0 ? "data_" : "data");

  return g_string_free (name, FALSE);
}

static DbaKind
get_kind (DbaValueType type)
{
  if (dba_value_type_is_number (type))
    return DBA_KIND_NUMBER;
  if (dba_value_type_is_time (type))
    return DBA_KIND_TIME;
  if (type == DBA_VALUE_BOOLEAN)
    return DBA_KIND_BOOLEAN;

  return type == DBA_VALUE_BINARY ? DBA_KIND_BINARY : DBA_KIND_TEXT;
}

DbaResult *
dba_csv_fetch_head (DbaCsv *self, const DbaValueType *types, guint max_rows,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (DbaCsvReader) reader = dba_csv_reader_new (self, types, NULL, cancellable, &cause);
  g_autofree DbaColumn *columns = g_new (DbaColumn, self->n_columns);
  g_autoptr (DbaResult) head = NULL;
  const DbaCell *row = NULL;
  guint n_columns = 0;

  for (guint i = 0; i < self->n_columns; i++)
    {
      DbaValueType type = types != NULL ? types[i] : self->columns[i].type;

      if (type != DBA_CSV_SKIP)
        columns[n_columns++] =
            (DbaColumn){ self->columns[i].name, dba_value_type_get_name (type), get_kind (type) };
    }

  head = dba_result_new (columns, n_columns);
  for (guint n = 0;
       cause == NULL && n < max_rows && (row = dba_csv_reader_next (reader, &cause)) != NULL; n++)
    dba_result_append (head, row, &cause);
  dba_result_finish (head, DBA_RESULT_COMPLETE, 0);
  if (cause == NULL)
    return g_steal_pointer (&head);

  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}
