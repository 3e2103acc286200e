#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Appends the fewest digits that read back as @value, as DuckDB prints them: 1.0, 1e+20, nan. With
 * @is_single they need only read back as a float. */
void dba_duckdb_append_real (GString *out, double value, gboolean is_single);

G_END_DECLS
