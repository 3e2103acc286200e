#pragma once

#include "table/dba-cell.h"

#include <gio/gio.h>

/* The rows of one statement. One thread appends while any number read; large results page to a
 * private temporary file. "changed" is emitted on the main loop as rows arrive and when it ends. */
#define DBA_TYPE_RESULT (dba_result_get_type ())
G_DECLARE_FINAL_TYPE (DbaResult, dba_result, DBA, RESULT, GObject)

typedef enum
{
  DBA_RESULT_LOADING,
  DBA_RESULT_COMPLETE,
  DBA_RESULT_TRUNCATED, /* a row cap cut it, and the engine had more */
  DBA_RESULT_STOPPED,   /* cancelled or failed part-way */
} DbaResultState;

DbaResult *dba_result_new (const DbaColumn *columns, guint n_columns);
gboolean dba_result_append (DbaResult *self, const DbaCell *row, GError **error);
gboolean dba_result_append_packed (DbaResult *self, const char *packed, GError **error);
void dba_result_finish (DbaResult *self, DbaResultState state, gint64 elapsed_us);

guint dba_result_get_n_columns (DbaResult *self);
const DbaColumn *dba_result_get_columns (DbaResult *self);
gboolean dba_result_has_columns_of (DbaResult *self, DbaResult *other); /* by name, in order */
guint64 dba_result_get_n_rows (DbaResult *self);
DbaResultState dba_result_get_state (DbaResult *self);
gint64 dba_result_get_elapsed_us (DbaResult *self);

/* What an engine that bills says of the statement, such as "reads 2 GB, about $0.01"; or NULL.
 * It is set once, and is not saved. */
void dba_result_set_cost (DbaResult *self, const char *cost);
const char *dba_result_get_cost (DbaResult *self);

/* The form kept with a saved conversation. Rows past @max_bytes are left out, and the restored
 * result is then truncated. */
GBytes *dba_result_serialize (DbaResult *self, gsize max_bytes);
DbaResult *dba_result_deserialize (GBytes *bytes, GError **error);

/* Reads rows in any order, for one thread. */
typedef struct _DbaRowReader DbaRowReader;

DbaRowReader *dba_row_reader_new (DbaResult *result);
void dba_row_reader_free (DbaRowReader *self);

/* Lends the row's cells until the next call. */
const DbaCell *dba_row_reader_get (DbaRowReader *self, guint64 row);

/* The same row in the form of dba-packed-row.h, for moving it without looking inside. */
const char *dba_row_reader_get_packed (DbaRowReader *self, guint64 row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaRowReader, dba_row_reader_free)
