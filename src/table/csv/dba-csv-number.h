#pragma once

#include "table/dba-cell.h"

#define DBA_CSV_MAX_NUMBER_BYTES 80
#define DBA_CSV_UNIT_BYTES 8

/* A number as people write it: -1,234.50, 1.234,5, 1 234,5, (1.50), $5, 5 %, 1.5e-7 or NaN. */
typedef struct
{
  char text[DBA_CSV_MAX_NUMBER_BYTES + 2]; /* as -1234.50, with a NUL */
  char unit[DBA_CSV_UNIT_BYTES];           /* its currency or percent sign; or empty */
  guint length;
  guint digits; /* before the mark */
  guint scale;  /* after it */
  gboolean has_exponent;
  gboolean is_grouped;
  gboolean is_doubtful; /* 0042, +49 or NaN: a number only if the person says so */
} DbaCsvNumber;

/* @mark is the decimal one, '.' or ','. */
gboolean dba_csv_number_parse (DbaCsvNumber *self, const DbaCell *cell, char mark);

/* Whether it is whole and within 64 bits. Zeros after the mark do not count. */
gboolean dba_csv_number_is_integer (const DbaCsvNumber *self);

/* Whether a double gives back every digit of it. */
gboolean dba_csv_number_fits_double (const DbaCsvNumber *self);
