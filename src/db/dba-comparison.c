#include "db/dba-comparison.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "sql/dba-index-spec.h"
#include "sql/dba-ordering.h"

#include <glib/gi18n.h>

#define MIN_RUNS 3
#define TIMING_BUDGET_US (5 * G_TIME_SPAN_SECOND)

typedef struct
{
  DbaSession *session;
  const DbaDialect *dialect;
  const DbaStatement *statements;
  guint *culprit;
  GCancellable *cancellable;
} Contest;

static const struct
{
  const char *name, *reason;
} matches[] = {
  [DBA_MATCH_SAME] = { "same_rows", N_ ("Both give the same rows, each as often.") },
  [DBA_MATCH_SAME_ORDER] = { "same_order", N_ ("Both give the same rows, in the same order.") },
  [DBA_MATCH_BUT_TIES] = { "ties", N_ ("Both give the same rows. Only rows that tie in the ORDER "
                                       "BY have changed places.") },
  [DBA_MATCH_BUT_ROUNDING] = { "rounding", N_ ("Both give the same rows, but for the last digits "
                                               "of floating-point numbers.") },
  [DBA_MATCH_EMPTY] = { "empty", N_ ("Neither gives a row, which proves little. Try values that "
                                     "match something.") },
  [DBA_MATCH_MAYBE_TIES] = { "maybe_ties",
                             N_ ("Both give the same rows, in another order, which ties may "
                                 "explain. End both ORDER BYs with a unique column.") },
  [DBA_MATCH_CUT_ANYWHERE] = { "cut", N_ ("The limit may fall among rows that are in no set order, "
                                          "and the two chose differently. Order both by a unique "
                                          "column, or compare them without the limit.") },
  [DBA_MATCH_UNSTABLE] = { "unstable", N_ ("The original gives other rows each time that it runs, "
                                           "as with a random number or the clock.") },
  [DBA_MATCH_UNORDERED] = { "unordered", N_ ("Both give the same rows, but the rewrite has lost "
                                             "the ORDER BY.") },
  [DBA_MATCH_OTHER_ORDER] = { "other_order", N_ ("Both give the same rows, in another order.") },
  [DBA_MATCH_OTHER_ROWS] = { "other_rows", N_ ("One gives rows that the other lacks, or gives "
                                               "them more often.") },
  [DBA_MATCH_OTHER_COLUMNS] = { "other_columns", N_ ("They give a different number of columns.") },
};

const char *
dba_match_get_name (DbaMatch match)
{
  return matches[match].name;
}

const char *
dba_match_get_verdict (DbaMatch match)
{
  return match < DBA_MATCH_EMPTY ? "same" : match < DBA_MATCH_UNORDERED ? "unsure" : "different";
}

const char *
dba_match_get_title (DbaMatch match)
{
  return match < DBA_MATCH_EMPTY       ? _ ("Same result")
         : match < DBA_MATCH_UNORDERED ? _ ("Not proven the same")
                                       : _ ("Different results");
}

char *
dba_comparison_dup_reason (const DbaComparison *self)
{
  return g_strjoin (" ", _ (matches[self->match].reason),
                    self->renames ? _ ("The columns have other names.") : NULL, NULL);
}

/* It is stored, so members are only ever added. */
JsonObject *
dba_comparison_to_tab_state (const DbaComparison *self)
{
  g_autofree char *key = g_uuid_string_random ();
  g_autofree char *reason = dba_comparison_dup_reason (self);
  g_autofree char *speed = dba_timing_dup_verdict (&self->timing[0], &self->timing[1]);
  g_autofree char *original = dba_timing_dup_figure (&self->timing[0]);
  g_autofree char *rewrite = dba_timing_dup_figure (&self->timing[1]);
  g_autofree char *figures =
      self->timing[0].n_runs == 0
          ? g_strdup (_ ("Their plans show what each costs."))
          : g_strdup_printf (_ ("The original takes %s, and the rewrite %s."), original, rewrite);
  JsonObject *state = json_object_new ();
  JsonObject *found = dba_json_add_object (state, "found");

  dba_json_set_string (state, "kind", "rewrite");
  dba_json_set_string (state, "title", _ ("Rewrite"));
  dba_json_set_string (state, "key", key);
  dba_json_set_string (state, "sql", self->sql[0]);
  dba_json_set_string (state, "rewrite", self->sql[1]);
  dba_json_set_string (found, "verdict", dba_match_get_verdict (self->match));
  dba_json_set_string (found, "match", dba_match_get_name (self->match));
  dba_json_set_string (found, "title", dba_match_get_title (self->match));
  dba_json_set_string (found, "reason", reason);
  dba_json_set_string (found, "pace",
                       dba_pace_get_name (dba_timing_compare (&self->timing[0], &self->timing[1])));
  dba_json_set_string (found, "speed", speed);
  dba_json_set_string (found, "figures", figures);
  return state;
}

void
dba_comparison_free (DbaComparison *self)
{
  g_free (self->sql[0]);
  g_free (self->sql[1]);
  dba_difference_clear (&self->difference);
  g_free (self);
}

static DbaResult *
fetch (Contest *self, guint which, GError **error)
{
  g_autoptr (DbaResult) rows = dba_session_fetch (
      self->session, &self->statements[which], DBA_COMPARISON_MAX_ROWS, self->cancellable, error);

  *self->culprit = which;
  if (rows == NULL || dba_result_get_state (rows) == DBA_RESULT_COMPLETE)
    return g_steal_pointer (&rows);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("It gives more than %'d rows"),
               DBA_COMPARISON_MAX_ROWS);
  dba_error_set_hint (error, _ ("Give both queries the same further condition."));
  return NULL;
}

static DbaOrdering *
read_ordering (Contest *self, const DbaResultPair *pair, guint which)
{
  guint n_columns = dba_result_get_n_columns (pair->rows[which]);
  g_autofree const char **names = g_new0 (const char *, n_columns + 1);

  for (guint i = 0; i < n_columns; i++)
    names[i] = dba_result_get_columns (pair->rows[which])[i].name;

  return dba_ordering_new (self->dialect, self->statements[which].sql, names);
}

/* Under a collation, keys that differ in their bytes may still tie. */
static DbaMatch
judge_order (Contest *self, const DbaResultPair *pair, DbaOrdering *original, DbaOrdering *rewrite)
{
  if (original->keys == NULL || dba_result_get_n_rows (pair->rows[0]) == 1)
    return DBA_MATCH_SAME;
  if (rewrite->keys == NULL)
    return DBA_MATCH_UNORDERED;
  if (dba_result_pair_has_same_order (pair, NULL))
    return DBA_MATCH_SAME_ORDER;
  if (original->columns != NULL && dba_result_pair_has_same_order (pair, original->columns))
    return DBA_MATCH_BUT_TIES;
  if (original->descends != rewrite->descends
      && dba_sql_is_same_expression (self->dialect, original->first_key, rewrite->first_key))
    return DBA_MATCH_OTHER_ORDER;

  return original->columns == NULL
                 || dba_sql_is_same_expression (self->dialect, original->keys, rewrite->keys)
             ? DBA_MATCH_MAYBE_TIES
             : DBA_MATCH_OTHER_ORDER;
}

/* Whether a limit could have given either result. One that was not reached has cut nothing, and
 * only an offset cuts among the first rows. */
static gboolean
is_cut_anywhere (const DbaResultPair *pair, const DbaOrdering *original)
{
  guint64 n_rows = dba_result_get_n_rows (pair->rows[0]);
  GArray *keys = original->columns;
  gboolean is_full = n_rows >= original->limit;

  if (!(is_full || original->skips) || n_rows != dba_result_get_n_rows (pair->rows[1]))
    return FALSE;

  return keys == NULL
         || (dba_result_pair_has_same_order (pair, keys)
             && dba_result_pair_has_same_rows (
                 pair, original->skips ? dba_result_pair_count_ties (pair, keys, FALSE) : 0,
                 n_rows - (is_full ? dba_result_pair_count_ties (pair, keys, TRUE) : 0)));
}

/* Rounding can part two close numbers, so the rows that it leaves over are looked at again. */
static gboolean
is_same_but_noise (const DbaResultPair *pair)
{
  DbaDifference rest = { 0 };
  gboolean is_same = FALSE;

  if (dba_result_get_n_rows (pair->rows[0]) != dba_result_get_n_rows (pair->rows[1]))
    return FALSE;

  is_same = dba_result_pair_has_same_order (pair, NULL)
            || (dba_result_pair_subtract (pair, &rest, NULL) && dba_difference_is_noise (&rest));
  dba_difference_clear (&rest);
  return is_same;
}

static gboolean
explain_difference (Contest *self, DbaComparison *comparison, const DbaResultPair *pair,
                    const DbaOrdering *original, GError **error)
{
  g_autoptr (DbaResult) again = fetch (self, 0, error);
  DbaResultPair twice = { { pair->rows[0], again }, TRUE, self->cancellable };

  if (again == NULL)
    return FALSE;

  comparison->match = !is_same_but_noise (&twice)        ? DBA_MATCH_UNSTABLE
                      : is_cut_anywhere (pair, original) ? DBA_MATCH_CUT_ANYWHERE
                                                         : DBA_MATCH_OTHER_ROWS;
  return dba_result_pair_subtract (pair, &comparison->difference, error);
}

static gboolean
judge (Contest *self, DbaComparison *comparison, DbaResultPair *pair, GError **error)
{
  g_autoptr (DbaOrdering) original = read_ordering (self, pair, 0);
  g_autoptr (DbaOrdering) rewrite = read_ordering (self, pair, 1);

  comparison->match = DBA_MATCH_OTHER_COLUMNS;
  if (dba_result_get_n_columns (pair->rows[0]) != dba_result_get_n_columns (pair->rows[1]))
    return TRUE;

  comparison->renames = !dba_result_has_columns_of (pair->rows[0], pair->rows[1]);
  comparison->match = DBA_MATCH_EMPTY;
  if (comparison->n_rows[0] + comparison->n_rows[1] == 0)
    return TRUE;

  pair->rounds = !dba_result_pair_has_same_rows (pair, 0, G_MAXUINT64);
  if (pair->rounds && !is_same_but_noise (pair))
    return explain_difference (self, comparison, pair, original, error);

  comparison->match = judge_order (self, pair, original, rewrite);
  if (pair->rounds && comparison->match < DBA_MATCH_EMPTY)
    comparison->match = DBA_MATCH_BUT_ROUNDING;
  return TRUE;
}

static gboolean
compare_rows (Contest *self, DbaComparison *comparison, GError **error)
{
  g_autoptr (DbaResult) original = fetch (self, 0, error);
  g_autoptr (DbaResult) rewrite = original != NULL ? fetch (self, 1, error) : NULL;

  if (rewrite == NULL)
    return FALSE;

  comparison->n_rows[0] = dba_result_get_n_rows (original);
  comparison->n_rows[1] = dba_result_get_n_rows (rewrite);
  return judge (self, comparison,
                &(DbaResultPair){ { original, rewrite }, FALSE, self->cancellable }, error)
         && !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

/* The caches are warm from fetching the rows. Each goes first in every other round, so that neither
 * gains from a drift in the server's load. */
static gboolean
race (Contest *self, DbaComparison *comparison, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + TIMING_BUDGET_US;

  for (guint round = 0;
       round < DBA_TIMING_MAX_RUNS && (round < MIN_RUNS || g_get_monotonic_time () < deadline);
       round++)
    for (guint turn = 0; turn < 2; turn++)
      {
        guint which = *self->culprit = (round + turn) % 2;

        if (!dba_timing_add_run (&comparison->timing[which], self->session,
                                 &self->statements[which], self->cancellable, error))
          return FALSE;
      }

  return TRUE;
}

DbaComparison *
dba_comparison_new (DbaSession *session, const DbaDialect *dialect,
                    const DbaStatement statements[2], gboolean is_billed, guint *culprit,
                    GCancellable *cancellable, GError **error)
{
  Contest contest = { session, dialect, statements, culprit, cancellable };
  g_autoptr (DbaComparison) self = g_new0 (DbaComparison, 1);

  self->sql[0] = g_strdup (statements[0].sql);
  self->sql[1] = g_strdup (statements[1].sql);
  return compare_rows (&contest, self, error) && (is_billed || race (&contest, self, error))
             ? g_steal_pointer (&self)
             : NULL;
}
