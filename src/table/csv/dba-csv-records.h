#pragma once

#include "table/dba-cell.h"

#include <gio/gio.h>

#define DBA_CSV_MAX_COLUMNS 2000
#define DBA_CSV_MAX_RECORD_BYTES (64 * 1000 * 1000)

/* As a delimiter or a quote, a byte that no UTF-8 holds. */
#define DBA_CSV_NONE ((char) 0xff)

/* Its cells are text without the space around it, or NULL where a field is empty and not quoted. */
typedef struct
{
  DbaCell *cells;
  guint n_cells; /* 0 on an empty line */
  guint64 line;  /* where it begins, from 1 */
} DbaCsvRecord;

/* The records of a file, in constant memory. Whatever takes a GError blocks. */
typedef struct _DbaCsvRecords DbaCsvRecords;

/* A NULL @encoding is UTF-8. */
DbaCsvRecords *dba_csv_records_new (const char *path, const char *encoding, char delimiter,
                                    char quote, GCancellable *cancellable, GError **error);
void dba_csv_records_free (DbaCsvRecords *self);

/* Lends the next. NULL is the end, or a failure if @error is set. */
DbaCsvRecord *dba_csv_records_next (DbaCsvRecords *self, GError **error);
int dba_csv_records_get_per_mille (DbaCsvRecords *self);

/* Sets an error about a line of a file. Returns FALSE. */
gboolean dba_csv_fail (GError **error, guint64 line, const char *format, ...) G_GNUC_PRINTF (3, 4);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaCsvRecords, dba_csv_records_free)
