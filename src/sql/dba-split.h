#pragma once

#include "sql/dba-dialect.h"

/* A statement's bytes within a script, without the delimiter that ends it. */
typedef struct
{
  gsize start;
  gsize length;
} DbaSpan;

/* Knows routine and trigger bodies, MySQL's DELIMITER, T-SQL's GO and Oracle's slash. Comments
 * alone are no statement.
 * Returns: (element-type DbaSpan) */
GArray *dba_sql_split (const DbaDialect *dialect, const char *script, gssize length);
