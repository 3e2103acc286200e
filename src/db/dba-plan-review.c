/* Where a plan's work goes, and what in it is worth a person's attention. */

#include "db/dba-plan-build.h"

#include "db/dba-plan-words.h"

#include <glib/gi18n.h>

/* A step is trivial below FEW_ROWS; and below MANY_ROWS, if it is known to be quicker than this. */
#define FEW_ROWS 1000
#define MANY_ROWS 10000
#define QUICK_MS 1

#define LARGE_SHARE 0.1
#define SMALL_SHARE 0.02
#define MOST_ROWS 0.9
#define MANY_LOOPS 5
#define WRONG_FACTOR 10
#define MAX_BAD_ESTIMATES 3

/* SQLite's own guess at the rows that a search of an index finds. */
#define ROWS_PER_SEARCH 10

static const struct
{
  const char *name;
  const char *title;
} kinds[] = {
  [DBA_PLAN_FINDING_FULL_SCAN] = { "full_scan", N_ ("Full scan") },
  [DBA_PLAN_FINDING_BAD_ESTIMATE] = { "bad_estimate", N_ ("Bad estimate") },
  [DBA_PLAN_FINDING_WASTEFUL_FILTER] = { "wasteful_filter", N_ ("Most rows discarded") },
  [DBA_PLAN_FINDING_DISK_SPILL] = { "disk_spill", N_ ("Spills to disk") },
  [DBA_PLAN_FINDING_REPEATED_SCAN] = { "repeated_scan", N_ ("Repeated scan") },
  [DBA_PLAN_FINDING_TEMPORARY_SORT] = { "temporary_sort", N_ ("Temporary sort") },
};

const char *
dba_plan_finding_kind_get_name (DbaPlanFindingKind kind)
{
  return kinds[kind].name;
}

const char *
dba_plan_finding_kind_get_title (DbaPlanFindingKind kind)
{
  return _ (kinds[kind].title);
}

/* What is known or guessed of a node, whether or not the statement ran. */
typedef struct
{
  double output;  /* rows from one run */
  double input;   /* from one run of the largest of its inputs */
  double repeats; /* runs */
  gboolean limited;
  gboolean may_stop; /* whatever reads it may not want all its rows */
  gboolean joined;
  gboolean misjudged; /* its estimate, or an input's */
} Guess;

typedef struct
{
  DbaPlan *plan;
  Guess *guesses;
} Review;

static double
count_runs (const DbaPlanNode *node)
{
  return node->loops > 0 ? MAX (node->loops / node->processes, 1) : 1;
}

static void
guess_rows (Review *self, const DbaPlanNode *node)
{
  Guess *guess = &self->guesses[node->id];

  for (guint i = 0; i < node->children->len; i++)
    {
      const DbaPlanNode *child = node->children->pdata[i];

      if (child->role == DBA_PLAN_INPUT)
        guess->input = MAX (guess->input, self->guesses[child->id].output);
    }

  if (!isnan (node->rows) || !isnan (node->estimated_rows))
    guess->output = (isnan (node->rows) ? node->estimated_rows : node->rows) / count_runs (node);
  else if (node->kind == DBA_PLAN_FULL_SCAN)
    guess->output = dba_plan_or_zero (node->table_rows);
  else if (node->kind == DBA_PLAN_INDEX_SCAN || node->kind == DBA_PLAN_AGGREGATE)
    guess->output = ROWS_PER_SEARCH;
  else
    guess->output = guess->input;
}

static gboolean
reads_all_input (const DbaPlanNode *node)
{
  return node->kind == DBA_PLAN_SORT || node->kind == DBA_PLAN_AGGREGATE
         || node->kind == DBA_PLAN_STORE;
}

static void
guess_children (Review *self, const DbaPlanNode *node)
{
  const Guess *guess = &self->guesses[node->id];
  gboolean is_join = node->kind == DBA_PLAN_NESTED_LOOP || node->kind == DBA_PLAN_JOIN;
  double outer_rows = 1;

  for (guint i = 0; i < node->children->len; i++)
    {
      const DbaPlanNode *child = node->children->pdata[i];
      Guess *inner = &self->guesses[child->id];
      double repeats = guess->repeats * outer_rows;

      /* A join with one input is MariaDB's buffer, which matches many outer rows in one scan. */
      if (child->role == DBA_PLAN_INIT || node->kind == DBA_PLAN_STORE
          || (node->kind == DBA_PLAN_JOIN && node->children->len == 1))
        repeats = 1;
      else if (child->role == DBA_PLAN_SUBQUERY)
        repeats = guess->repeats * MAX (guess->input, guess->output);
      else if (node->kind == DBA_PLAN_NESTED_LOOP)
        outer_rows = MIN (outer_rows * MAX (inner->output, 1), 1e30);

      inner->repeats = isnan (child->loops) ? CLAMP (repeats, 1, 1e30) : count_runs (child);
      inner->limited = node->kind == DBA_PLAN_LIMIT || (guess->limited && !reads_all_input (node));
      inner->may_stop = child->role != DBA_PLAN_INPUT || strstr (node->operation, "Merge") != NULL
                        || (guess->may_stop && !reads_all_input (node));
      inner->joined = guess->joined || is_join;
    }
}

/* By one run of a scan, or into one run of another step. */
static double
count_read (Review *self, const DbaPlanNode *node)
{
  const Guess *guess = &self->guesses[node->id];

  if (node->automatic_index)
    return isnan (node->table_rows) ? guess->input : node->table_rows;
  if (node->kind != DBA_PLAN_FULL_SCAN)
    return node->children->len > 0 ? guess->input : guess->output;
  if (!isnan (node->rows))
    return (node->rows + dba_plan_or_zero (node->rows_removed)) / count_runs (node);

  return MAX (dba_plan_or_zero (node->table_rows), guess->output);
}

static double
measure_work (Review *self, const DbaPlanNode *node)
{
  const DbaPlanNode *root = dba_plan_get_root (self->plan);
  double repeats = node->automatic_index ? 1 : self->guesses[node->id].repeats;

  if (!isnan (root->self_ms))
    return dba_plan_or_zero (node->self_ms);
  if (root->buffers > 0)
    return dba_plan_or_zero (node->self_buffers);
  if (!isnan (root->self_cost))
    return dba_plan_or_zero (node->self_cost);

  return node->children->len == 0 || reads_all_input (node) ? count_read (self, node) * repeats : 0;
}

static void
share_work (Review *self)
{
  GPtrArray *nodes = self->plan->nodes;
  double total = 0;

  for (guint i = 0; i < nodes->len; i++)
    {
      DbaPlanNode *node = nodes->pdata[i];

      node->share = measure_work (self, node);
      total += node->share;
    }
  for (guint i = 0; i < nodes->len && total > 0; i++)
    ((DbaPlanNode *) nodes->pdata[i])->share /= total;
}

static gboolean
is_notable (Review *self, double n_rows, double ms)
{
  return n_rows >= MANY_ROWS
         || (n_rows >= FEW_ROWS && !((isnan (ms) ? self->plan->execution_ms : ms) < QUICK_MS));
}

G_GNUC_PRINTF (5, 6)
static void
report (Review *self, DbaPlanFindingKind kind, const DbaPlanNode *node, double weight,
        const char *format, ...)
{
  DbaPlanFinding finding = { kind, node, .weight = weight };
  va_list arguments;

  va_start (arguments, format);
  finding.message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_array_append_val (self->plan->findings, finding);
}

/* A sentence to follow the first, with its leading space; or nothing. */
static char *
describe_time (const DbaPlanNode *node)
{
  g_autofree char *time = dba_plan_format_time (node->self_ms);
  g_autofree char *share = dba_plan_format_share (node->share);

  return isnan (node->self_ms)
             ? g_strdup ("")
             : g_strdup_printf (_ (" That takes %s, %s of the time."), time, share);
}

static void
check_scan (Review *self, const DbaPlanNode *node)
{
  const Guess *guess = &self->guesses[node->id];
  double n_read = count_read (self, node);
  const char *table = node->relation ?: node->alias ?: node->operation;
  gboolean is_measured = !isnan (node->rows);
  gboolean is_filtered = node->filter != NULL;
  g_autofree char *rows = dba_plan_format_count (n_read);
  g_autofree char *repeats = dba_plan_format_count (guess->repeats);
  g_autofree char *time = describe_time (node);

  if (node->automatic_index)
    {
      if (node->kind == DBA_PLAN_INDEX_SCAN && is_notable (self, n_read, node->self_ms))
        report (self, DBA_PLAN_FINDING_FULL_SCAN, node, node->share,
                _ ("Reads about %s rows of “%s” to build an index that it then throws away. A "
                   "lasting index on the joined columns would save that."),
                rows, table);
    }
  else if (node->kind != DBA_PLAN_FULL_SCAN || (guess->limited && !is_measured && !is_filtered))
    return;
  else if (guess->repeats >= MANY_LOOPS)
    {
      /* An estimated cost is for one run, so its share says nothing. */
      if (n_read < 20 || !is_notable (self, n_read * guess->repeats, node->self_ms)
          || (!isnan (node->self_ms) && node->share < LARGE_SHARE))
        return;
      if (is_measured)
        report (self, DBA_PLAN_FINDING_REPEATED_SCAN, node, node->share,
                _ ("Scans “%s” %s times over, reading %s rows each time.%s An index on the columns "
                   "that it matches would make each scan a lookup."),
                table, repeats, rows, time);
      else
        report (self, DBA_PLAN_FINDING_REPEATED_SCAN, node, MAX (node->share, 0.5),
                _ ("Scans about %s rows of “%s” again for each outer row. An index on the columns "
                   "that it matches would make each scan a lookup."),
                rows, table);
    }
  else if (is_notable (self, n_read, node->self_ms) && node->share >= LARGE_SHARE)
    {
      if (is_measured)
        report (self, DBA_PLAN_FINDING_FULL_SCAN, node, node->share,
                _ ("Reads %s rows of “%s” one after another.%s"), rows, table, time);
      else
        report (self, DBA_PLAN_FINDING_FULL_SCAN, node, node->share,
                _ ("Reads the whole of “%s”, about %s rows. If few of them are wanted, an index "
                   "could find those."),
                table, rows);
    }
}

static void
check_filter (Review *self, const DbaPlanNode *node)
{
  double n_seen = node->rows + node->rows_removed;
  gboolean is_join = node->kind == DBA_PLAN_NESTED_LOOP || node->kind == DBA_PLAN_JOIN;
  g_autofree char *seen = dba_plan_format_count (n_seen);
  g_autofree char *kept = dba_plan_format_count (node->rows);

  if (!(node->rows_removed >= n_seen * MOST_ROWS) || node->share < SMALL_SHARE
      || !is_notable (self, node->rows_removed, node->self_ms))
    return;

  if (is_join)
    report (self, DBA_PLAN_FINDING_WASTEFUL_FILTER, node, node->share,
            _ ("The join tries %s pairs of rows and keeps %s. A condition of plain equality, or an "
               "index on the inner side, would try fewer."),
            seen, kept);
  else if (node->kind == DBA_PLAN_FULL_SCAN || node->kind == DBA_PLAN_INDEX_SCAN)
    report (self, DBA_PLAN_FINDING_WASTEFUL_FILTER, node, node->share,
            _ ("The filter keeps %s of the %s rows that it reads from “%s”. An index on the "
               "filtered columns would skip the rest."),
            kept, seen, node->relation ?: node->alias ?: node->operation);
  else
    report (self, DBA_PLAN_FINDING_WASTEFUL_FILTER, node, node->share,
            _ ("The filter keeps %s of %s rows, after the work of making them. Filtering earlier "
               "would save that."),
            kept, seen);
}

/* Only where the mistake starts: every step above inherits it. Too few rows are no mistake where
 * the reader may have stopped, and do no harm outside a join. */
static void
check_estimate (Review *self, const DbaPlanNode *node)
{
  Guess *guess = &self->guesses[node->id];
  double floor_rows = MAX (dba_plan_or_zero (node->loops), 1);
  double factor = MAX (node->rows, floor_rows) / MAX (node->estimated_rows, floor_rows);
  gboolean too_many = factor >= WRONG_FACTOR;
  gboolean too_few = factor <= 1.0 / WRONG_FACTOR && guess->joined && !guess->limited
                     && !guess->may_stop && guess->repeats < 2;
  g_autofree char *expected = dba_plan_format_count (node->estimated_rows);
  g_autofree char *found = dba_plan_format_count (node->rows);
  g_autofree char *times = dba_plan_format_count (MAX (factor, 1 / factor));
  gboolean inherited = FALSE;

  if (isnan (node->rows) || isnan (node->estimated_rows) || !(too_many || too_few))
    return;

  for (guint i = 0; i < node->children->len; i++)
    inherited |= self->guesses[((DbaPlanNode *) node->children->pdata[i])->id].misjudged;
  guess->misjudged = inherited || is_notable (self, MAX (node->rows, node->estimated_rows), NAN);

  if (guess->misjudged && !inherited)
    report (
        self, DBA_PLAN_FINDING_BAD_ESTIMATE, node,
        MAX (node->share, LARGE_SHARE) / 2 * (1 - MIN (factor, 1 / factor)),
        _ ("The planner’s estimate of the rows was %s, and there were %s: it is out by a factor "
           "of %s. Fresh statistics (ANALYZE) may give a better plan."),
        expected, found, times);
}

static void
check_memory (Review *self, const DbaPlanNode *node)
{
  const Guess *guess = &self->guesses[node->id];
  double n_sorted = guess->input * (isnan (node->loops) ? 1 : guess->repeats);
  g_autofree char *rows = dba_plan_format_count (n_sorted);
  g_autofree char *time = describe_time (node);
  g_autofree char *size =
      g_format_size ((guint64) MIN (dba_plan_or_zero (node->spilled_kb) * 1024, 1e18));
  gboolean is_measured = !isnan (node->loops);

  /* An index would spare a large sort its input too, and MariaDB books most of the work there. */
  double share = n_sorted >= MANY_ROWS
                     ? fmax (node->share, node->total_ms / dba_plan_get_root (self->plan)->total_ms)
                     : node->share;

  if (node->spills && node->spilled_kb > 0)
    report (self, DBA_PLAN_FINDING_DISK_SPILL, node, MAX (node->share, LARGE_SHARE),
            _ ("Runs out of working memory and writes %s to disk.%s More of that memory, or fewer "
               "or narrower rows, would avoid it."),
            size, time);
  else if (node->spills)
    report (self, DBA_PLAN_FINDING_DISK_SPILL, node, MAX (node->share, LARGE_SHARE),
            _ ("Runs out of working memory and goes on in batches on disk.%s More of that memory, "
               "or fewer or narrower rows, would avoid it."),
            time);
  else if (!is_notable (self, n_sorted, node->self_ms) || share < LARGE_SHARE)
    return;
  else if (node->kind == DBA_PLAN_SORT && is_measured)
    report (self, DBA_PLAN_FINDING_TEMPORARY_SORT, node, node->share,
            _ ("Sorts %s rows.%s An index in that order could make the sort needless."), rows,
            time);
  else if (node->kind == DBA_PLAN_SORT || strstr (node->operation, "B-Tree") != NULL)
    report (self, DBA_PLAN_FINDING_TEMPORARY_SORT, node, node->share,
            _ ("Sorts up to about %s rows before it can go on. An index in that order could make "
               "the sort needless."),
            rows);
}

static int
compare_findings (gconstpointer a, gconstpointer b)
{
  double first = ((const DbaPlanFinding *) a)->weight;
  double second = ((const DbaPlanFinding *) b)->weight;

  return (first < second) - (first > second);
}

void
dba_plan_review (DbaPlan *plan)
{
  GPtrArray *nodes = plan->nodes;
  g_autofree Guess *guesses = g_new0 (Guess, nodes->len);
  Review self = { plan, guesses };

  guesses[0].repeats = 1;
  guesses[0].limited = plan->stops_early;
  for (guint i = nodes->len; i-- > 0;)
    guess_rows (&self, nodes->pdata[i]);
  for (guint i = 0; i < nodes->len; i++)
    guess_children (&self, nodes->pdata[i]);
  share_work (&self);

  for (guint i = nodes->len; i-- > 0;)
    {
      const DbaPlanNode *node = nodes->pdata[i];
      guint n_before = plan->findings->len;

      if (node->loops == 0)
        continue;

      check_scan (&self, node);
      if (plan->findings->len == n_before || guesses[i].repeats < MANY_LOOPS)
        check_filter (&self, node);
      check_estimate (&self, node);
      check_memory (&self, node);
    }

  /* One table's stale statistics mislead many steps, and have one cure. */
  g_array_sort (plan->findings, compare_findings);
  for (guint i = 0, n_estimates = 0; i < plan->findings->len; i++)
    if (g_array_index (plan->findings, DbaPlanFinding, i).kind == DBA_PLAN_FINDING_BAD_ESTIMATE
        && ++n_estimates > MAX_BAD_ESTIMATES)
      g_array_remove_index (plan->findings, i--);
}
