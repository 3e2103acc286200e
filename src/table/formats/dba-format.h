#pragma once

#include "table/dba-row-writer.h"

/* What a format sees of its writer. */
struct _DbaRowWriter
{
  const DbaFormat *format;
  DbaWriteOptions options;
  DbaResult *heading; /* has no rows; it owns the columns */
  const DbaColumn *columns;
  guint n_columns;
  guint64 n_rows; /* before the one being added */

  GOutputStream *stream;
  GString *out;   /* formats append here, and the writer passes it on to the stream */
  gpointer state; /* the format's own */

  gboolean truncated; /* these two are known only at the end */
  gint64 elapsed_us;
};

struct _DbaFormat
{
  const char *name;
  const char *extension;

  /* All but add() may be NULL. */
  void (*begin) (DbaRowWriter *writer);
  gboolean (*add) (DbaRowWriter *writer, const DbaCell *row, GError **error);
  gboolean (*end) (DbaRowWriter *writer, GError **error);
  GDestroyNotify free_state;
};

extern const DbaFormat dba_format_csv;
extern const DbaFormat dba_format_dataframe;
extern const DbaFormat dba_format_json;
extern const DbaFormat dba_format_jsonl;
extern const DbaFormat dba_format_markdown;
extern const DbaFormat dba_format_python;
extern const DbaFormat dba_format_sql;
extern const DbaFormat dba_format_table;
extern const DbaFormat dba_format_tsv;
extern const DbaFormat dba_format_xlsx;

/* A cell as the format "json" writes it. */
void dba_format_append_json_value (GString *out, const DbaCell *cell);

static inline DbaCell
dba_cell_from_name (const char *name)
{
  return (DbaCell){ name, strlen (name), DBA_KIND_TEXT };
}
