#pragma once

#include "table/csv/dba-csv-tally.h"
#include "table/dba-progress.h"
#include "table/dba-result.h"

#define DBA_CSV_NO_HEADER (-1)

/* What the person has said about a file. Zeroed, the file itself decides. */
typedef struct
{
  const char *encoding; /* NULL for UTF-8 */
  char delimiter;
  char decimal_mark;
  DbaDateOrder date_order;
  int header_line; /* from 1, or DBA_CSV_NO_HEADER */
  gboolean
      exact; /* keep blank rows, a total, and the apostrophe that an export puts before a formula */
} DbaCsvOptions;

/* Sets one by its name and a value as typed: "encoding", which is borrowed, "delimiter",
 * "decimal-mark", "date-order" or "header-line". A NULL @value changes nothing. */
gboolean dba_csv_options_set (DbaCsvOptions *self, const char *name, const char *value,
                              GError **error);

/* Those names; ends in NULL. */
extern const char *const dba_csv_option_names[];

typedef struct
{
  char *name; /* not empty, and unlike the others in any case */
  gboolean is_unnamed;
  DbaCsvTally tally;

  /* What follows from the rows so far. */
  DbaValueType type;
  char mark;
  DbaDateOrder order;
  gboolean is_ambiguous; /* as numbers or dates, so the person must be asked */
} DbaCsvColumn;

/* A CSV file as people save it: where its table is, and what its columns hold. Reference-counted.
 * Once it is whole it does not change, and threads share it freely. */
typedef struct
{
  char *path;
  DbaCsvOptions options;

  char delimiter;
  guint64 header_line;     /* 0 for none */
  gboolean has_title;      /* so lines above the header are left out */
  gboolean may_have_title; /* a blank line follows the header of its one column */
  gboolean quotes_all;     /* so "" is its only way to write NULL */
  DbaCsvColumn *columns;
  guint n_fields;
  guint n_columns; /* without the fields at the end that have neither a name nor a value */

  gboolean is_whole; /* all of its rows have been seen, and not only a sample */
  gboolean is_stale; /* a row after the sample has changed how a column is read */
  guint64 n_rows;
  guint64 n_blank_rows;
  guint64 n_formulas; /* whose apostrophe is left out */
  guint64 total_line; /* of a last row that begins with "Total"; or 0 */
  guint64 sum_line;   /* of such a row that is left out, as the others add up to it; or 0 */
} DbaCsv;

/* These block. The first looks at a sample of the rows, and the second at all, unless it has. */
DbaCsv *dba_csv_new (const char *path, const DbaCsvOptions *options, GCancellable *cancellable,
                     GError **error);
gboolean dba_csv_survey (DbaCsv *self, DbaProgress *progress, GCancellable *cancellable,
                         GError **error);
DbaCsv *dba_csv_ref (DbaCsv *self);
void dba_csv_unref (DbaCsv *self);

/* Whether the column, read as @type, needs the person's word on its decimal mark or date order. */
gboolean dba_csv_column_needs_answer (const DbaCsvColumn *column, DbaValueType type);

/* Whether its values can be read as numbers, so that a question is about the decimal mark. */
gboolean dba_csv_column_has_numbers (const DbaCsvColumn *column);

/* The question, as a sentence that names the column, a value and its line. */
char *dba_csv_column_dup_question (const DbaCsvColumn *column);

/* Translated sentences on what was left out or assumed, and on columns that narrowly are text. */
GStrv dba_csv_dup_notes (DbaCsv *self);

/* Blocks. The line on which that row, counted from 1, begins; or 0. */
guint64 dba_csv_find_line (DbaCsv *csv, guint64 row, GCancellable *cancellable);

/* A name for its table, from the file's: "Sales 2024.csv" gives sales_2024. */
char *dba_csv_dup_table_name (const char *path);

/* Its rows, in constant memory. While the file is not whole, reading goes on surveying it, and
 * fails as soon as that makes it stale. */
typedef struct _DbaCsvReader DbaCsvReader;

/* In place of a type, leaves that column out. */
#define DBA_CSV_SKIP DBA_N_VALUE_TYPES

/* Blocks. @types has one for each column, or is NULL for the file's own. @progress may be NULL. */
DbaCsvReader *dba_csv_reader_new (DbaCsv *csv, const DbaValueType *types, DbaProgress *progress,
                                  GCancellable *cancellable, GError **error);
void dba_csv_reader_free (DbaCsvReader *self);

/* Blocks. Lends the next row, spelled as DbaValueType says. NULL is the end, or a failure if @error
 * is set. */
const DbaCell *dba_csv_reader_next (DbaCsvReader *self, GError **error);
guint64 dba_csv_reader_get_n_rows (DbaCsvReader *self);

/* Blocks. The first rows of a whole file, as a reader with those @types gives them. */
DbaResult *dba_csv_fetch_head (DbaCsv *self, const DbaValueType *types, guint max_rows,
                               GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaCsv, dba_csv_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaCsvReader, dba_csv_reader_free)
