#pragma once

#include "db/dba-timing.h"
#include "table/dba-difference.h"

#include <json-glib/json-glib.h>

/* A query against its rewrite. In each pair the original comes first. */

#define DBA_COMPARISON_MAX_ROWS 5000000

typedef enum
{
  /* The same rows. */
  DBA_MATCH_SAME,
  DBA_MATCH_SAME_ORDER,
  DBA_MATCH_BUT_TIES,
  DBA_MATCH_BUT_ROUNDING,

  /* It cannot be told. */
  DBA_MATCH_EMPTY,
  DBA_MATCH_MAYBE_TIES,
  DBA_MATCH_CUT_ANYWHERE,
  DBA_MATCH_UNSTABLE,

  /* Not the same. */
  DBA_MATCH_UNORDERED,
  DBA_MATCH_OTHER_ORDER,
  DBA_MATCH_OTHER_ROWS,
  DBA_MATCH_OTHER_COLUMNS,
} DbaMatch;

/* Not changed once it is shared. */
typedef struct
{
  char *sql[2];
  DbaMatch match;
  gboolean renames; /* the columns have other names */
  guint64 n_rows[2];
  DbaDifference difference; /* without examples unless rows differ */
  DbaTiming timing[2];
} DbaComparison;

/* Blocks. Runs both reads in @session, under no guard, and then times them by turns, unless
 * each run @is_billed. After a failure, @culprit is the one that was running. */
DbaComparison *dba_comparison_new (DbaSession *session, const DbaDialect *dialect,
                                   const DbaStatement statements[2], gboolean is_billed,
                                   guint *culprit, GCancellable *cancellable, GError **error);
void dba_comparison_free (DbaComparison *self);

/* "same", "unsure" or "different"; and a stable word for the reason. */
const char *dba_match_get_verdict (DbaMatch match);
const char *dba_match_get_name (DbaMatch match);

/* Translated: a few words, and the sentences that explain them. Neither tells how many rows. */
const char *dba_match_get_title (DbaMatch match);
char *dba_comparison_dup_reason (const DbaComparison *self);

/* The state of the tab that shows it, without any row. */
JsonObject *dba_comparison_to_tab_state (const DbaComparison *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaComparison, dba_comparison_free)
