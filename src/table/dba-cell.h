#pragma once

#include <glib.h>

typedef enum
{
  DBA_KIND_NULL,
  DBA_KIND_TEXT,
  DBA_KIND_NUMBER,
  DBA_KIND_TIME,
  DBA_KIND_BOOLEAN,
  DBA_KIND_BINARY,
  DBA_KIND_JSON,
} DbaKind;

/* The engine's exact text, lent by whoever gave the cell. It may hold NULs and bytes that are not
 * UTF-8, and need not end in a NUL. A binary cell holds the raw bytes. A cell has its own kind,
 * because a SQLite column can mix them. */
typedef struct
{
  const char *text;
  guint32 length;
  DbaKind kind;
} DbaCell;

typedef struct
{
  const char *name;
  const char *type; /* the engine's name for it; may be empty */
  DbaKind kind;     /* what its cells are expected to be; DBA_KIND_NULL if unknown */

  /* The table column that it comes straight from, where the engine says so; otherwise NULL. */
  const char *source_schema;
  const char *source_table;
  const char *source_column;

  gboolean is_path; /* its rows were documents, and its name is a field's dotted path */
} DbaColumn;

/* Appends one line of valid UTF-8 for reading: "NULL", \x and hex for binary, visible escapes for
 * control and invalid bytes, and an ellipsis after @max_chars characters (0 for no limit). */
void dba_cell_append_display (const DbaCell *cell, GString *out, gsize max_chars);

/* A copy that ends in a NUL; NULL for SQL NULL. */
char *dba_cell_dup_text (const DbaCell *cell);

/* For drawing and estimates only: values themselves never pass through a double. */
gboolean dba_cell_to_double (const DbaCell *cell, double *value);

/* Like the display form, but whole and with its line breaks and tabs. */
void dba_cell_append_readable (const DbaCell *cell, GString *out);

/* \x and two hex digits for each byte. */
void dba_cell_append_hex (const DbaCell *cell, GString *out);

/* Reads the spellings of a boolean that engines use: t, true and 1, or f, false and 0. */
gboolean dba_cell_to_boolean (const DbaCell *cell, gboolean *value);

/* The columns' names, with _2, _3 and so on after those that repeat. */
GStrv dba_columns_dup_unique_names (const DbaColumn *columns, guint n_columns);
