#pragma once

#include <glib.h>

/* One way to read a numeral: any value from @low to @high could have been written so. */
typedef struct
{
  double value;
  double low;
  double high;
} DbaMeaning;

/* A number as people write it, with its sign, currency, percent sign or "million". Its meanings are
 * magnitudes, and there may be several: 1,234 is also a fraction, and 12% is 12 or 0.12. */
typedef struct
{
  guint start; /* in bytes */
  guint end;
  DbaMeaning meanings[4];
  guint n_meanings;
  double scale; /* of "k" or "million"; otherwise 1 */
  gboolean negative;
  gboolean doubtful; /* it may be a year, part of a name, or only asked about */
} DbaNumeral;

/* The quantities in @text, which is UTF-8. Dates, times, labels such as "step 2" and digits that
 * are part of a word are left out. Returns: (element-type DbaNumeral) */
GArray *dba_numerals_find (const char *text);
