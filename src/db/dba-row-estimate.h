#pragma once

#include "db/dba-query-needs.h"

/* Counts the rows that a plan reads and sorts, for engines that give no cost for an index that is
 * not there. How selective a column is comes from a sample of its table. */
typedef struct _DbaRowEstimate DbaRowEstimate;

/* It borrows both. All but _free() may block. */
DbaRowEstimate *dba_row_estimate_new (DbaIndexLab *lab, DbaQueryNeeds *needs);
void dba_row_estimate_free (DbaRowEstimate *self);

/* Lends the table's usable indexes. Returns: (element-type DbaIndexSpec) */
GPtrArray *dba_row_estimate_get_indexes (DbaRowEstimate *self, const DbaTable *table);

/* Puts each table's most selective equality first, where it makes an index of most use. */
void dba_row_estimate_rank_needs (DbaRowEstimate *self);

/* The rows of @plan, which may read through the @imagined DbaIndexSpecs. Those may be NULL. */
double dba_row_estimate_count (DbaRowEstimate *self, const DbaPlan *plan, GPtrArray *imagined);

/* The rows of @plan if it took @spec wherever that would read fewer. */
double dba_row_estimate_imagine (DbaRowEstimate *self, const DbaPlan *plan,
                                 const DbaIndexSpec *spec);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaRowEstimate, dba_row_estimate_free)
