/* A libFuzzer target for CSV files, their numbers and their dates. A file that passes its survey
 * must give the rows that the survey counted, each spelled as its column's type promises. */

#include "fuzz.h"
#include "table/csv/dba-csv.h"
#include "table/dba-moment.h"
#include "table/dba-number.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static char *
dup_path_of (const uint8_t *data, size_t size)
{
  static int file = -1;

  if (file < 0)
    file = memfd_create ("csv", 0);

  g_assert_no_errno (ftruncate (file, 0));
  g_assert_cmpint (pwrite (file, data, size, 0), ==, size);
  return g_strdup_printf ("/proc/self/fd/%d", file);
}

static void
check_cell (const DbaCell *cell)
{
  DbaNumber number;
  DbaMoment moment;

  g_assert_true (cell->kind != DBA_KIND_NUMBER
                 || dba_number_parse (&number, cell->text, cell->length));
  g_assert_true (cell->kind != DBA_KIND_TIME
                 || dba_moment_parse (&moment, cell->text, cell->length));
  for (gsize at = 0, n = 0; cell->kind != DBA_KIND_BINARY && at < cell->length; at += n + 1)
    g_assert_true (g_utf8_validate_len (cell->text + at,
                                        n = strnlen (cell->text + at, cell->length - at), NULL));
}

static void
check_rows (DbaCsv *csv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaCsvReader) reader = dba_csv_reader_new (csv, NULL, NULL, NULL, &error);
  const DbaCell *row = NULL;

  g_assert_no_error (error);
  while ((row = dba_csv_reader_next (reader, &error)) != NULL)
    for (guint i = 0; i < csv->n_columns; i++)
      check_cell (&row[i]);

  g_assert_no_error (error);
  g_assert_cmpuint (dba_csv_reader_get_n_rows (reader), ==, csv->n_rows);
}

static void
check_file (const char *path, const DbaCsvOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaCsv) csv = dba_csv_new (path, options, NULL, &error);
  gboolean is_read = csv != NULL && dba_csv_survey (csv, NULL, NULL, &error);

  check_outcome (is_read, &error);
  if (!is_read)
    return;

  g_strfreev (dba_csv_dup_notes (csv));
  for (guint i = 0; i < csv->n_columns; i++)
    if (csv->columns[i].is_ambiguous)
      {
        check_text (dba_csv_column_dup_question (&csv->columns[i]));
        return;
      }

  check_rows (csv);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *path = dup_path_of (data, size);

  check_file (path, &(DbaCsvOptions){ 0 });
  check_file (path, &(DbaCsvOptions){ "ISO-8859-1", ';', ',', .header_line = DBA_CSV_NO_HEADER });
  return 0;
}
