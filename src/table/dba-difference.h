#pragma once

#include "table/dba-result.h"

/* Compares two results that have the same number of columns, by position. A number is its value, so
 * 1.50 is 1.5. Memory stays bounded however many rows there are. These block. */

#define DBA_DIFFERENCE_EXAMPLES 100

typedef struct
{
  DbaResult *rows[2];
  gboolean rounds; /* floating-point fractions count to twelve digits only */
  GCancellable *cancellable;
} DbaResultPair;

/* Of each side, the rows that the other lacks or has less often. */
typedef struct
{
  guint64 n_rows[2];
  DbaResult *examples[2];
} DbaDifference;

/* @difference starts zeroed, and is to be cleared whatever happens. */
gboolean dba_result_pair_subtract (const DbaResultPair *self, DbaDifference *difference,
                                   GError **error);
void dba_difference_clear (DbaDifference *self);

/* Whether its rows pair off but for the last digits of floats. FALSE if not all are examples. */
gboolean dba_difference_is_noise (const DbaDifference *self);

/* Whether the rows from @from up to @to are the same, each as often. FALSE if cancelled. */
gboolean dba_result_pair_has_same_rows (const DbaResultPair *self, guint64 from, guint64 to);

/* Whether they agree row by row in @columns, of guint; with NULL, in all. FALSE if cancelled. */
gboolean dba_result_pair_has_same_order (const DbaResultPair *self, GArray *columns);

/* How many rows at the start, or the end, of the first side are equal in @columns. */
guint64 dba_result_pair_count_ties (const DbaResultPair *self, GArray *columns, gboolean at_end);
