#pragma once

#include "table/dba-cell.h"

typedef enum
{
  DBA_DATES_UNKNOWN,
  DBA_DATES_DAY_FIRST,
  DBA_DATES_MONTH_FIRST,
} DbaDateOrder;

/* A date as people write it, perhaps with a time: 2025-01-31, 31.1.2025, 1/31/2025 2:05 PM or
 * 31 Jan 2025. A year has four digits, as its century would otherwise be a guess. */
typedef struct
{
  char text[40]; /* as 2025-01-31 14:05:09.25+01:00, without a NUL */
  guint length;
  guint scale; /* of its seconds */
  gboolean has_time;
  gboolean has_zone;
  gboolean needs_order; /* so the other order gives another day, or none */
} DbaCsvDate;

#define DBA_CSV_DAY_BYTES 10

/* An unknown @order is read as day first. */
gboolean dba_csv_date_parse (DbaCsvDate *self, const DbaCell *cell, DbaDateOrder order);
