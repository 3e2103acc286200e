#include "db/dba-timing.h"

#include <glib/gi18n.h>
#include <stdlib.h>

/* A difference counts if the medians are this far apart, and nearly every run of the one beat
 * nearly every run of the other. With fewer than three runs the spread is unknown. */
#define MIN_RATIO 1.2
#define MIN_RATIO_OF_FEW 2.0
#define MIN_DIFFERENCE_MS 0.2
#define MIN_SHARE_OF_WINS 0.9

gboolean
dba_timing_add_run (DbaTiming *self, DbaSession *session, const DbaStatement *statement,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCursor) cursor = NULL;
  GError *failure = NULL;

  g_return_val_if_fail (self->n_runs < DBA_TIMING_MAX_RUNS, FALSE);

  cursor = dba_session_execute (session, statement, cancellable, &failure);
  while (cursor != NULL && dba_cursor_next (cursor, &failure) != NULL)
    ;
  if (failure != NULL)
    {
      g_propagate_error (error, failure);
      return FALSE;
    }

  self->runs_ms[self->n_runs++] = dba_cursor_get_elapsed_us (cursor) / 1000.0;
  return TRUE;
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

double
dba_timing_get_median (const DbaTiming *self)
{
  DbaTiming sorted = *self;

  if (self->n_runs == 0)
    return 0;

  qsort (sorted.runs_ms, self->n_runs, sizeof (double), compare_doubles);
  return (sorted.runs_ms[(self->n_runs - 1) / 2] + sorted.runs_ms[self->n_runs / 2]) / 2;
}

static gboolean
beats (const DbaTiming *self, const DbaTiming *other)
{
  double median = dba_timing_get_median (self);
  double other_median = dba_timing_get_median (other);
  guint n_wins = 0;

  for (guint i = 0; i < self->n_runs; i++)
    for (guint j = 0; j < other->n_runs; j++)
      n_wins += self->runs_ms[i] < other->runs_ms[j];

  return self->n_runs > 0 && !self->timed_out && other_median - median >= MIN_DIFFERENCE_MS
         && other_median
                >= median * (MIN (self->n_runs, other->n_runs) < 3 ? MIN_RATIO_OF_FEW : MIN_RATIO)
         && n_wins >= MIN_SHARE_OF_WINS * self->n_runs * other->n_runs;
}

DbaPace
dba_timing_compare (const DbaTiming *before, const DbaTiming *after)
{
  return beats (after, before)   ? DBA_PACE_FASTER
         : beats (before, after) ? DBA_PACE_SLOWER
                                 : DBA_PACE_ALIKE;
}

const char *
dba_pace_get_name (DbaPace pace)
{
  static const char *const names[] = { "alike", "faster", "slower" };

  return names[pace];
}

char *
dba_timing_dup_verdict (const DbaTiming *before, const DbaTiming *after)
{
  DbaPace pace = dba_timing_compare (before, after);
  double one = MAX (dba_timing_get_median (before), 0.001);
  double other = MAX (dba_timing_get_median (after), 0.001);
  double ratio = MAX (one / other, other / one);

  if (before->n_runs == 0 && after->n_runs == 0)
    return g_strdup (_ ("Not timed, since each run is billed"));
  if (pace == DBA_PACE_ALIKE)
    return g_strdup (_ ("No clear difference in time"));

  return g_strdup_printf (pace == DBA_PACE_SLOWER ? _ ("%'.*f times slower")
                          : before->timed_out     ? _ ("Over %'.*f times faster")
                                                  : _ ("%'.*f times faster"),
                          ratio < 10, ratio);
}

char *
dba_timing_dup_figure (const DbaTiming *self)
{
  double ms = dba_timing_get_median (self);
  g_autofree char *time = ms >= 1000 ? g_strdup_printf (_ ("%.1f s"), ms / 1000)
                                     : g_strdup_printf (_ ("%.*f ms"), (ms < 10) + (ms < 1), ms);

  if (self->timed_out)
    return g_strdup_printf (_ ("over %s (the time limit)"), time);
  if (self->n_runs == 0)
    return g_strdup (_ ("not timed"));
  if (self->n_runs == 1)
    return g_strdup_printf (_ ("%s (one run)"), time);

  return g_strdup_printf (
      ngettext ("%s (median of %u run)", "%s (median of %u runs)", self->n_runs), time,
      self->n_runs);
}
