#pragma once

#include "engines/duckdb/dba-duckdb-library.h"
#include "table/dba-cell.h"

/* DuckDB's numbers for its types. */
/* clang-format off */
typedef enum
{
  DUCK_UNKNOWN, DUCK_BOOLEAN, DUCK_TINYINT, DUCK_SMALLINT, DUCK_INTEGER, DUCK_BIGINT, DUCK_UTINYINT,
  DUCK_USMALLINT, DUCK_UINTEGER, DUCK_UBIGINT, DUCK_FLOAT, DUCK_DOUBLE, DUCK_TIMESTAMP, DUCK_DATE,
  DUCK_TIME, DUCK_INTERVAL, DUCK_HUGEINT, DUCK_VARCHAR, DUCK_BLOB, DUCK_DECIMAL, DUCK_TIMESTAMP_S,
  DUCK_TIMESTAMP_MS, DUCK_TIMESTAMP_NS, DUCK_ENUM, DUCK_LIST, DUCK_STRUCT, DUCK_MAP, DUCK_UUID,
  DUCK_UNION, DUCK_BIT, DUCK_TIME_TZ, DUCK_TIMESTAMP_TZ, DUCK_UHUGEINT, DUCK_ARRAY, DUCK_ANY,
  DUCK_VARINT, DUCK_NULL, DUCK_TIME_NS = 39, DUCK_N_TYPES
} DuckTypeId;
/* clang-format on */

/* Each reads the value at @index of a vector's @data. */

__int128 dba_duckdb_get_integer (DuckTypeId id, gconstpointer data, guint64 index);

/* Lends the bytes of a VARCHAR or a BLOB. */
DbaCell dba_duckdb_get_bytes (gconstpointer data, guint64 index, DbaKind kind);

/* Appends the text that DuckDB would print, for a type that its id says all about. */
void dba_duckdb_append_scalar (GString *out, DuckTypeId id, gconstpointer data, guint64 index);

/* The last @scale digits follow a point. */
void dba_duckdb_append_decimal (GString *out, __int128 value, guint scale);

/* The reverse, for at most 38 digits without an exponent. */
gboolean dba_duckdb_parse_decimal (const char *text, DuckDecimal *decimal);
