#pragma once

#include "table/csv/dba-csv-records.h"
#include "table/csv/dba-csv.h"

/* dba-csv-layout.c. Blocks. Finds the delimiter and the header, and names the columns. */
gboolean dba_csv_find_layout (DbaCsv *self, GCancellable *cancellable, GError **error);

/* dba-csv.c. Works out how each column is read from its tally. Returns whether any changed. */
gboolean dba_csv_decide (DbaCsv *self);

/* dba-csv-reader.c. Blocks. Adds at most @max_rows to the tallies. */
gboolean dba_csv_tally_rows (DbaCsv *csv, guint64 max_rows, DbaProgress *progress,
                             GCancellable *cancellable, GError **error);

/* dba-csv-total.c. Whether the first value of a row is a word such as "Total". */
gboolean dba_csv_is_total (const DbaCell *cells, guint n_cells);

/* Blocks. Whether, in a whole file, some column's last number is the sum of those above it. */
gboolean dba_csv_adds_up (DbaCsv *csv, GCancellable *cancellable);
