#pragma once

#include <glib.h>

/* What an imported column holds, and how its cells are spelled once they have been read. */
typedef enum
{
  DBA_VALUE_TEXT,
  DBA_VALUE_INTEGER,   /* -42, within 64 bits */
  DBA_VALUE_DECIMAL,   /* -1234.50 */
  DBA_VALUE_REAL,      /* that, or 1.5e-7 */
  DBA_VALUE_BOOLEAN,   /* 1 or 0 */
  DBA_VALUE_DATE,      /* 2025-01-31 */
  DBA_VALUE_TIMESTAMP, /* 2025-01-31 14:05:09, perhaps with up to six decimals */
  DBA_VALUE_ZONED,     /* that, and +01:00 */
  DBA_VALUE_BINARY,    /* the raw bytes */
  DBA_N_VALUE_TYPES,
} DbaValueType;

/* The word that people type for it, such as "integer", and a translated title. */
const char *dba_value_type_get_name (DbaValueType type);
const char *dba_value_type_get_title (DbaValueType type);
gboolean dba_value_type_parse (const char *name, DbaValueType *type, GError **error);

static inline gboolean
dba_value_type_is_number (DbaValueType type)
{
  return type >= DBA_VALUE_INTEGER && type <= DBA_VALUE_REAL;
}

static inline gboolean
dba_value_type_is_time (DbaValueType type)
{
  return type >= DBA_VALUE_DATE && type <= DBA_VALUE_ZONED;
}
