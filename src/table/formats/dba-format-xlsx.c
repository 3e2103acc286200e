/* An Excel workbook. A value becomes a number or a date only if the spreadsheet can hold it
 * exactly, or loses only the tail of a computed fraction. The rest is text, which is never a
 * formula. */

#include "base/dba-files.h"
#include "table/dba-moment.h"
#include "table/dba-number.h"
#include "table/formats/dba-format.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <xlsxwriter.h>

#define EXACT_DIGITS 15
#define MAX_ROUNDED_WHOLE_DIGITS 13 /* so that the cents are kept */
#define MAX_EXPONENT 290
#define ROWS_PER_SHEET (LXW_ROW_MAX - 1)
#define MAX_COLUMN_WIDTH 60
#define SPARE_BYTES (2 << 20) /* for all of a workbook that is not rows */

/* Excel takes 1900 for a leap year, so its dates agree with the calendar only from that March. */
#define SERIAL_OF_1970 25569
#define FIRST_SOUND_SERIAL 61

typedef struct
{
  char *path; /* the library writes only to a file of its own */
  lxw_workbook *book;
  lxw_worksheet *sheet;
  lxw_format *bold, *date, *date_time;
  lxw_format *decimals[EXACT_DIGITS + 1]; /* by places; made when first needed */
  GString *text;
  guint widths[];
} Workbook;

static void
workbook_free (gpointer data)
{
  Workbook *self = data;
  lxw_worksheet *sheet = NULL;

  /* Only workbook_close() closes the sheets' scratch files, and it would write the book first. */
  if (self->book != NULL)
    {
      for (sheet = STAILQ_FIRST (self->book->worksheets); sheet != NULL;
           sheet = STAILQ_NEXT (sheet, list_pointers))
        g_clear_pointer (&sheet->optimize_tmpfile, fclose);
      lxw_workbook_free (self->book);
    }

  if (self->path != NULL)
    g_unlink (self->path);
  g_string_free (self->text, TRUE);
  g_free (self->path);
  g_free (self);
}

static gboolean
fail (const char *cause, GError **error)
{
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Cannot write the workbook: %s"), cause);
  return FALSE;
}

static gboolean
check (lxw_error code, GError **error)
{
  return code == LXW_NO_ERROR || fail (lxw_strerror (code), error);
}

/* The library never looks whether a scratch file was written, and would pack half a sheet. As it
 * closes the book it copies each sheet once more, so the room for that is tried first. */
static gboolean
check_room (Workbook *self, lxw_worksheet *sheet, GError **error)
{
  FILE *rows = sheet->optimize_tmpfile;
  int fd = fflush (rows) == 0 ? g_open (self->path, O_WRONLY | O_CLOEXEC, 0) : -1;
  int cause = fd >= 0 ? posix_fallocate (fd, 0, ftello (rows) + SPARE_BYTES) : errno;

  if (fd >= 0)
    close (fd);
  if (truncate (self->path, 0) != 0)
    cause = errno;

  return cause == 0 || fail (g_strerror (cause), error);
}

static lxw_format *
add_number_format (Workbook *self, const char *pattern)
{
  lxw_format *format = workbook_add_format (self->book);

  format_set_num_format (format, pattern);
  return format;
}

static gboolean
open_book (Workbook *self, GError **error)
{
  g_autofree char *path = dba_files_build_cache_path ("workbook-XXXXXX");
  g_autofree char *folder = g_path_get_dirname (path);
  lxw_workbook_options options = { .constant_memory = LXW_TRUE, .tmpdir = folder };
  int fd = -1;

  if (!dba_files_make_parents (path, error))
    return FALSE;

  fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);
  if (fd < 0)
    return check (LXW_ERROR_CREATING_TMPFILE, error);
  g_close (fd, NULL);

  self->path = g_steal_pointer (&path);
  self->book = workbook_new_opt (self->path, &options);
  self->date = add_number_format (self, "yyyy-mm-dd");
  self->date_time = add_number_format (self, "yyyy-mm-dd hh:mm:ss");
  self->bold = workbook_add_format (self->book);
  format_set_bold (self->bold);
  return TRUE;
}

static gboolean
is_exact_number (const DbaCell *cell, DbaNumber *number, double *value)
{
  gsize start = 0, end = 0;

  if (cell->kind != DBA_KIND_NUMBER || !dba_number_parse (number, cell->text, cell->length))
    return FALSE;

  dba_number_find_significant (number, &start, &end);
  return end - start <= EXACT_DIGITS && number->n_whole <= EXACT_DIGITS
         && ABS (number->exponent) + start <= MAX_EXPONENT && dba_cell_to_double (cell, value);
}

/* A float or an average has more digits than anyone meant, and as text it would be left out of the
 * spreadsheet's sums. A decimal that is stored, or has a declared scale, means every one. */
static gboolean
is_long_fraction (const DbaColumn *column, const DbaCell *cell, double *value)
{
  g_autofree char *type = NULL;
  DbaNumber number;

  if (cell->kind != DBA_KIND_NUMBER || !dba_number_parse (&number, cell->text, cell->length)
      || (gint64) number.n_whole + number.exponent > MAX_ROUNDED_WHOLE_DIGITS
      || ABS (number.exponent) + number.n_fraction > MAX_EXPONENT)
    return FALSE;

  type = g_ascii_strdown (column->type ?: "", -1);
  return ((strstr (type, "dec") == NULL && strstr (type, "num") == NULL)
          || (column->source_column == NULL && strchr (type, '(') == NULL))
         && dba_cell_to_double (cell, value);
}

/* Shows the places that the engine did: 232.60 is not 232.6, and a long id is not 1.2E+12. */
static lxw_format *
get_number_format (Workbook *self, const DbaNumber *number)
{
  gsize places = number->n_fraction;

  if (number->n_suffix > 0 || places > EXACT_DIGITS)
    return NULL;

  if (self->decimals[places] == NULL)
    {
      g_autofree char *pattern =
          g_strdup_printf ("%s%.*d", places > 0 ? "0." : "0", (int) places, 0);

      self->decimals[places] = add_number_format (self, pattern);
    }

  return self->decimals[places];
}

static gboolean
is_exact_date (const DbaCell *cell, DbaMoment *moment, double *serial)
{
  if (cell->kind != DBA_KIND_TIME || !dba_moment_parse (moment, cell->text, cell->length))
    return FALSE;

  *serial = SERIAL_OF_1970 + (double) moment->seconds / 86400;
  return moment->has_date && !moment->has_zone && moment->nanoseconds == 0
         && *serial >= FIRST_SOUND_SERIAL;
}

/* Readers take _x0041_ for an escaped A, unless its underscore is itself escaped. */
static void
protect_escapes (GString *text)
{
  for (gsize i = 0; i + 6 < text->len; i++)
    if (text->str[i] == '_' && text->str[i + 1] == 'x' && text->str[i + 6] == '_'
        && strspn (text->str + i + 2, "0123456789abcdefABCDEF") == 4)
      g_string_insert (text, i + 1, "x005F_");
}

static lxw_error
write_text (Workbook *self, lxw_row_t row, lxw_col_t column, const DbaCell *cell,
            lxw_format *format)
{
  dba_cell_append_readable (cell, g_string_truncate (self->text, 0));
  protect_escapes (self->text);

  /* XML has no way to hold these two. */
  g_string_replace (self->text, "\xef\xbf\xbe", "_xFFFE_", 0);
  g_string_replace (self->text, "\xef\xbf\xbf", "_xFFFF_", 0);

  /* The library takes text between these tags for rich text of its own, and leaves it unescaped. */
  if (g_str_has_prefix (self->text->str, "<r>"))
    g_string_insert (g_string_erase (self->text, 0, 1), 0, "_x003C_");

  return worksheet_write_string (self->sheet, row, column, self->text->str, format);
}

static lxw_error
write_cell (DbaRowWriter *writer, lxw_row_t row, lxw_col_t column, const DbaCell *cell)
{
  Workbook *self = writer->state;
  gboolean truth = FALSE;
  double value = 0;
  DbaNumber number;
  DbaMoment moment;

  if (cell->kind == DBA_KIND_NULL)
    return LXW_NO_ERROR;

  self->widths[column] = MAX (self->widths[column], cell->length);
  if (is_exact_number (cell, &number, &value))
    return worksheet_write_number (self->sheet, row, column, value,
                                   get_number_format (self, &number));
  if (is_long_fraction (&writer->columns[column], cell, &value))
    return worksheet_write_number (self->sheet, row, column, value, NULL);
  if (is_exact_date (cell, &moment, &value))
    return worksheet_write_number (self->sheet, row, column, value,
                                   moment.has_time ? self->date_time : self->date);
  if (cell->kind == DBA_KIND_BOOLEAN && dba_cell_to_boolean (cell, &truth))
    return worksheet_write_boolean (self->sheet, row, column, truth, NULL);

  return write_text (self, row, column, cell, NULL);
}

static gboolean
add_sheet (DbaRowWriter *writer, GError **error)
{
  Workbook *self = writer->state;

  if (self->book == NULL && !open_book (self, error))
    return FALSE;

  self->sheet = workbook_add_worksheet (self->book, NULL);
  if (self->sheet == NULL)
    return check (LXW_ERROR_CREATING_TMPFILE, error);

  worksheet_freeze_panes (self->sheet, 1, 0);
  for (guint i = 0; i < writer->n_columns; i++)
    {
      DbaCell name = dba_cell_from_name (writer->columns[i].name);

      self->widths[i] = MAX (self->widths[i], name.length);
      if (!check (write_text (self, 0, i, &name, self->bold), error))
        return FALSE;
    }

  return TRUE;
}

static void
begin (DbaRowWriter *writer)
{
  Workbook *self = g_malloc0 (sizeof (Workbook) + writer->n_columns * sizeof (guint));

  self->text = g_string_new (NULL);
  writer->state = self;
}

static gboolean
add_row (DbaRowWriter *writer, const DbaCell *row, GError **error)
{
  lxw_row_t index = writer->n_rows % ROWS_PER_SHEET;

  if (index == 0 && !add_sheet (writer, error))
    return FALSE;

  for (guint i = 0; i < writer->n_columns; i++)
    {
      lxw_error code = write_cell (writer, index + 1, i, &row[i]);

      if (code == LXW_ERROR_MAX_STRING_LENGTH_EXCEEDED)
        {
          g_set_error (
              error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
              _ ("“%s” in row %llu is longer than the 32,767 characters that a spreadsheet "
                 "cell holds. Leave that column out, or use another format."),
              writer->columns[i].name, (unsigned long long) writer->n_rows + 1);
          return FALSE;
        }
      if (!check (code, error))
        return FALSE;
      if (ferror (((Workbook *) writer->state)->sheet->optimize_tmpfile))
        return fail (g_strerror (errno), error);
    }

  return TRUE;
}

static gboolean
end (DbaRowWriter *writer, GError **error)
{
  Workbook *self = writer->state;
  g_autoptr (GFileInputStream) input = NULL;
  g_autoptr (GFile) file = NULL;
  lxw_worksheet *sheet = NULL;

  if (writer->n_rows == 0 && !add_sheet (writer, error))
    return FALSE;

  for (sheet = STAILQ_FIRST (self->book->worksheets); sheet != NULL;
       sheet = STAILQ_NEXT (sheet, list_pointers))
    {
      if (!check_room (self, sheet, error))
        return FALSE;
      for (guint i = 0; i < writer->n_columns; i++)
        worksheet_set_column (sheet, i, i, MIN (self->widths[i], MAX_COLUMN_WIDTH) + 2, NULL);
    }

  if (!check (workbook_close (g_steal_pointer (&self->book)), error))
    return FALSE;

  file = g_file_new_for_path (self->path);
  input = g_file_read (file, NULL, error);
  return input != NULL
         && g_output_stream_splice (writer->stream, G_INPUT_STREAM (input), 0, NULL, error) >= 0;
}

const DbaFormat dba_format_xlsx = {
  .name = "xlsx",
  .extension = "xlsx",
  .begin = begin,
  .add = add_row,
  .end = end,
  .free_state = workbook_free,
};
