#pragma once

#include "sql/dba-dialect.h"
#include "table/dba-result.h"

/* One way of writing rows: "table", "csv", "tsv", "json", "jsonl", "dataframe", "python",
 * "markdown", "sql" or "xlsx". */
typedef struct _DbaFormat DbaFormat;

const DbaFormat *dba_format_find (const char *name);

/* By the extension of a file's name, in any case; NULL if it names none. */
const DbaFormat *dba_format_find_for_file (const char *file_name);
const char *dba_format_get_extension (const DbaFormat *self);

typedef struct
{
  gboolean for_spreadsheet;  /* neutralise text that would run as a formula */
  const char *driver;        /* json: wrap the rows in the command line's envelope, naming this */
  const DbaDialect *dialect; /* sql */
  const char *table;         /* sql: the quoted name to insert into */
  gboolean no_header;        /* csv, tsv: leave out the line of names */
} DbaWriteOptions;

/* Streams rows in constant memory. It blocks as its stream does, and does not close it. */
typedef struct _DbaRowWriter DbaRowWriter;

DbaRowWriter *dba_row_writer_new (const DbaFormat *format, const DbaWriteOptions *options,
                                  const DbaColumn *columns, guint n_columns, GOutputStream *stream);
gboolean dba_row_writer_add (DbaRowWriter *self, const DbaCell *row, GError **error);
gboolean dba_row_writer_finish (DbaRowWriter *self, gboolean truncated, gint64 elapsed_us,
                                GError **error);
void dba_row_writer_free (DbaRowWriter *self);

/* A whole result as text in memory. @options may be NULL. */
char *dba_result_to_string (DbaResult *result, const DbaFormat *format,
                            const DbaWriteOptions *options);

/* The same for at most its first @max_rows. */
char *dba_result_head_to_string (DbaResult *result, const DbaFormat *format,
                                 const DbaWriteOptions *options, guint64 max_rows);

/* Whether a spreadsheet would take this text for a formula. */
gboolean dba_text_is_formula (const char *text, gsize length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaRowWriter, dba_row_writer_free)
