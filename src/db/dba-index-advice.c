#include "db/dba-index-advice.h"

#include "base/dba-error.h"
#include "db/dba-planner.h"
#include "db/dba-row-estimate.h"
#include "db/dba-table-indexes.h"

#include <glib/gi18n.h>

#define MAX_TRIED 64
#define MAX_PROPOSALS 5
#define SMALL_TABLE_ROWS 1000

/* The most of the work that may be left. Our own count is coarser than a planner's. */
#define MAX_COST_LEFT 0.9
#define MAX_ROWS_LEFT 0.7

/* A further key must save this much more to be worth its width. */
#define KEY_PENALTY 1.1

typedef struct
{
  DbaIndexLab *lab;
  DbaCatalog *whole;
  DbaIndexAdvice *advice;
  GHashTable *names; /* that it has made up */
  DbaRowEstimate *estimate;
} Adviser;

static void
proposal_free (DbaIndexProposal *self)
{
  dba_index_spec_free (self->spec);
  g_free (self->statement);
  g_free (self->covered_by);
  g_free (self->companion);
  g_clear_pointer (&self->plan, dba_plan_unref);
  g_ptr_array_unref (self->notes);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaIndexProposal, proposal_free)

void
dba_index_advice_free (DbaIndexAdvice *self)
{
  g_free (self->sql);
  g_clear_pointer (&self->plan, dba_plan_unref);
  g_ptr_array_unref (self->proposals);
  g_free (self);
}

#define note(proposal, ...) g_ptr_array_add ((proposal)->notes, g_strdup_printf (__VA_ARGS__))

static const DbaTable *
get_table (Adviser *self, const DbaIndexSpec *spec)
{
  return dba_catalog_get_table (self->lab->catalog, spec->schema, spec->table);
}

static DbaIndexProposal *
new_proposal (Adviser *self, DbaIndexSpec *spec)
{
  const DbaTable *table = get_table (self, spec);
  GPtrArray *indexes = dba_row_estimate_get_indexes (self->estimate, table);
  DbaIndexProposal *proposal = g_new0 (DbaIndexProposal, 1);

  spec->name = spec->name ?: dba_table_indexes_make_name (self->whole, table, spec, self->names);
  proposal->spec = spec;
  proposal->size_bytes = -1;
  proposal->notes = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < indexes->len && proposal->covered_by == NULL; i++)
    if (dba_index_spec_covers (indexes->pdata[i], spec))
      proposal->covered_by = g_strdup (((DbaIndexSpec *) indexes->pdata[i])->name);

  return proposal;
}

/* The work of a plan, which may read through the @imagined indexes. */
static double
weigh (Adviser *self, const DbaPlan *plan, GPtrArray *imagined)
{
  return self->advice->evidence == DBA_EVIDENCE_HYPOTHETICAL
             ? dba_plan_get_root (plan)->total_cost
             : dba_row_estimate_count (self->estimate, plan, imagined);
}

static gboolean
is_gain (Adviser *self, double before, double after)
{
  return after < before
                     * (self->advice->evidence == DBA_EVIDENCE_HYPOTHETICAL ? MAX_COST_LEFT
                                                                            : MAX_ROWS_LEFT);
}

/* The plan with @spec, and with @companion unless that is NULL; and its @work. */
static DbaPlan *
try_out (Adviser *self, DbaIndexSpec *spec, DbaIndexSpec *companion, double *work,
         gint64 *size_bytes, GError **error)
{
  g_autoptr (GPtrArray) specs = g_ptr_array_new ();
  DbaPlan *plan = NULL;

  g_ptr_array_add (specs, spec);
  if (companion != NULL)
    g_ptr_array_add (specs, companion);

  plan = self->lab->engine->indexer->try_out (self->lab, specs, size_bytes, error);
  if (plan != NULL)
    *work = weigh (self, plan, specs);
  return plan;
}

static gboolean
evaluate (Adviser *self, DbaIndexProposal *proposal, GError **error)
{
  DbaIndexSpec *spec = proposal->spec;

  self->advice->n_tried++;
  if (self->lab->data != NULL)
    proposal->plan = try_out (self, spec, NULL, &proposal->after, &proposal->size_bytes, error);
  else if (spec->method == NULL || g_str_equal (spec->method, "hash"))
    proposal->after = dba_row_estimate_imagine (self->estimate, self->advice->plan, spec);
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                 _ ("The effect of a %s index cannot be estimated."), spec->method);
  if (*error != NULL)
    return FALSE;

  proposal->evidence = self->advice->evidence;
  proposal->before = weigh (self, self->advice->plan, NULL);
  proposal->used = proposal->plan != NULL && dba_plan_uses_index (proposal->plan, spec->name);
  proposal->helps = (proposal->plan == NULL || proposal->used) && proposal->covered_by == NULL
                    && is_gain (self, proposal->before, proposal->after);
  return !g_cancellable_set_error_if_cancelled (self->lab->cancellable, error);
}

static void
note_costs (DbaIndexProposal *proposal, const DbaTable *table)
{
  g_autofree char *size = g_format_size (MAX (proposal->size_bytes, 0));

  note (proposal,
        ngettext ("Each insert and delete on “%s”, and each update of these columns, must also "
                  "maintain it. The table would have %u index.",
                  "Each insert and delete on “%s”, and each update of these columns, must also "
                  "maintain it. The table would have %u indexes.",
                  table->indexes->len + 1),
        table->name, table->indexes->len + 1);
  if (proposal->size_bytes > 0)
    note (proposal, proposal->spec->where ? _ ("It takes up to %s.") : _ ("It takes roughly %s."),
          size);
  if (proposal->spec->unique)
    note (proposal, _ ("It is unique, so from then on a write that repeats a value fails."));
  if (!proposal->online)
    note (proposal, _ ("Writes to “%s” wait until it is built."), table->name);
}

static void
complete (Adviser *self, DbaIndexProposal *proposal)
{
  const DbaIndexer *indexer = self->lab->engine->indexer;
  const DbaTable *table = get_table (self, proposal->spec);
  GPtrArray *indexes = dba_row_estimate_get_indexes (self->estimate, table);

  proposal->online =
      indexer->can_build_online != NULL && indexer->can_build_online (self->lab, table);
  proposal->statement = dba_index_spec_to_sql (proposal->spec, proposal->online);
  if (proposal->size_bytes < 0)
    proposal->size_bytes = dba_table_indexes_guess_size (table, proposal->spec);

  if (proposal->covered_by != NULL)
    note (proposal, _ ("The index “%s” already covers it."), proposal->covered_by);
  for (guint i = 0; i < indexes->len && proposal->covered_by == NULL; i++)
    {
      const DbaIndexSpec *index = indexes->pdata[i];

      if (!index->unique && dba_index_spec_covers (proposal->spec, index))
        note (proposal, _ ("It covers “%s”, which may then be dropped."), index->name);
    }
  if (table->row_estimate > 0 && table->row_estimate < SMALL_TABLE_ROWS)
    note (proposal, _ ("“%s” is small, so an index matters little until it grows."), table->name);
  note_costs (proposal, table);
}

/* An error of syntax or meaning, by its SQLSTATE class, or one from the empty copy. These are about
 * the index, and quote no row. */
static gboolean
is_about_definition (const GError *error)
{
  return g_regex_match_simple ("^(42|0A|SQLITE_ERROR)", dba_error_get_engine_code (error) ?: "", 0,
                               0);
}

/* With no query to try it on, a trial still shows whether the engine accepts the definition. */
static gboolean
validate (const DbaIndexLab *given, DbaIndexProposal *proposal, GError **error)
{
  const DbaIndexer *indexer = given->engine->indexer;
  g_autoptr (GPtrArray) specs = g_ptr_array_new ();
  g_autoptr (DbaPlan) plan = NULL;
  DbaIndexLab lab = *given;

  lab.query.sql = "SELECT 1";
  g_ptr_array_add (specs, proposal->spec);
  if (indexer->open_lab != NULL && indexer->open_lab (&lab, error) && lab.data != NULL)
    plan = indexer->try_out (&lab, specs, &proposal->size_bytes, error);
  if (lab.data != NULL)
    indexer->close_lab (lab.data);

  return *error == NULL;
}

static gboolean
review (Adviser *self, DbaIndexSpec *spec, GError **error)
{
  DbaIndexProposal *proposal = new_proposal (self, spec);
  g_autoptr (GError) failure = NULL;

  g_ptr_array_add (self->advice->proposals, proposal);
  if (!dba_table_indexes_is_name_free (self->lab->catalog, get_table (self, spec), spec->name))
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("The name “%s” is taken"), spec->name);
      if (proposal->covered_by != NULL)
        dba_error_set_hint (error, _ ("The index “%s” already covers it."), proposal->covered_by);
      else
        dba_error_set_hint (error, _ ("Choose another, or leave the name out."));
      return FALSE;
    }

  if (self->advice->plan != NULL ? evaluate (self, proposal, &failure)
                                 : validate (self->lab, proposal, &failure))
    return TRUE;
  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED))
    {
      note (proposal, "%s", failure->message);
      return TRUE;
    }

  if (is_about_definition (failure))
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("This index cannot be built: %s"),
                 failure->message);
  else
    g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static double
get_score (const DbaIndexProposal *proposal)
{
  return (proposal->after + 1) * pow (KEY_PENALTY, proposal->spec->keys->len);
}

static int
compare_proposals (gconstpointer a, gconstpointer b)
{
  const DbaIndexProposal *one = *(DbaIndexProposal *const *) a;
  const DbaIndexProposal *other = *(DbaIndexProposal *const *) b;

  if (one->helps != other->helps)
    return other->helps - one->helps;

  return (get_score (one) > get_score (other)) - (get_score (one) < get_score (other));
}

/* The candidate with which @first does best, if that is clearly better than alone; or NULL. */
static DbaIndexProposal *
find_companion (Adviser *self, GPtrArray *tried, DbaIndexProposal *first, double *least)
{
  DbaIndexProposal *companion = NULL;

  *least = first->after;
  for (guint i = 0; i < tried->len; i++)
    {
      DbaIndexProposal *other = tried->pdata[i];
      g_autoptr (DbaPlan) plan = NULL;
      gint64 size_bytes = 0;
      double work = 0;

      if (other != first)
        plan = try_out (self, other->spec, first->spec, &work, &size_bytes, NULL);
      if (plan != NULL && dba_plan_uses_index (plan, first->spec->name)
          && dba_plan_uses_index (plan, other->spec->name) && is_gain (self, *least, work))
        {
          companion = other;
          *least = work;
        }
    }

  return companion;
}

static void
join_pair (Adviser *self, DbaIndexProposal *proposal, const DbaIndexProposal *companion)
{
  dba_plan_unref (proposal->plan);
  proposal->plan = try_out (self, proposal->spec, companion->spec, &proposal->after,
                            &proposal->size_bytes, NULL);
  proposal->helps = proposal->used = proposal->plan != NULL;
  proposal->companion = dba_index_spec_dup_title (companion->spec);
}

/* One table's index may pay more once another table has its own, and an OR needs one each side. */
static void
try_pairs (Adviser *self, GPtrArray *tried)
{
  for (guint i = 0; i < MIN (tried->len, MAX_PROPOSALS); i++)
    {
      DbaIndexProposal *first = tried->pdata[i];
      double work = 0;
      DbaIndexProposal *companion = find_companion (self, tried, first, &work);
      g_autofree char *title = companion ? dba_index_spec_dup_title (companion->spec) : NULL;

      if (companion != NULL && first->helps)
        note (first, _ ("With an index on %s as well, %.0f%% of the remaining work goes too."),
              title, MIN (99, 100 - 100 * work / first->after));
      else if (companion != NULL && is_gain (self, first->before, work))
        {
          join_pair (self, first, companion);
          join_pair (self, companion, first);
        }
      if (first->helps)
        return;
    }
}

/* A wider index that ranks below a part of itself has nothing to offer. */
static gboolean
is_needlessly_wide (GPtrArray *better, const DbaIndexSpec *spec)
{
  for (guint i = 0; i < better->len; i++)
    if (dba_index_spec_covers (spec, ((DbaIndexProposal *) better->pdata[i])->spec))
      return TRUE;

  return FALSE;
}

static gboolean
suggest (Adviser *self, DbaQueryNeeds *needs, GError **error)
{
  g_autoptr (GPtrArray) specs = NULL;
  g_autoptr (GPtrArray) tried = g_ptr_array_new_with_free_func ((GDestroyNotify) proposal_free);
  GPtrArray *proposals = self->advice->proposals;

  dba_row_estimate_rank_needs (self->estimate);
  specs = dba_query_needs_suggest (needs, self->lab->engine->indexer);
  while (specs->len > 0 && tried->len < MAX_TRIED)
    {
      g_autoptr (DbaIndexProposal) proposal =
          new_proposal (self, g_ptr_array_steal_index (specs, 0));
      g_autoptr (GError) failure = NULL;

      if (proposal->covered_by == NULL && evaluate (self, proposal, &failure))
        g_ptr_array_add (tried, g_steal_pointer (&proposal));
      else if (failure != NULL && !is_about_definition (failure))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
    }

  g_ptr_array_sort (tried, compare_proposals);
  if (self->lab->data != NULL)
    try_pairs (self, tried);

  while (tried->len > 0 && proposals->len < MAX_PROPOSALS)
    {
      g_autoptr (DbaIndexProposal) proposal = g_ptr_array_steal_index (tried, 0);

      if (proposal->helps && !is_needlessly_wide (proposals, proposal->spec))
        g_ptr_array_add (proposals, g_steal_pointer (&proposal));
    }

  return TRUE;
}

static gboolean
prepare (DbaIndexLab *lab, DbaIndexAdvice *advice, GError **error)
{
  const DbaIndexer *indexer = lab->engine->indexer;

  advice->sql = g_strdup (lab->query.sql);
  advice->plan = dba_planner_explain (lab->engine, lab->session, lab->catalog, &lab->query, FALSE,
                                      lab->cancellable, error);
  if (advice->plan == NULL || (indexer->open_lab != NULL && !indexer->open_lab (lab, error)))
    return FALSE;

  advice->evidence = lab->data != NULL ? indexer->evidence : DBA_EVIDENCE_ESTIMATE;
  lab->tests_values &= advice->evidence != DBA_EVIDENCE_HYPOTHETICAL;
  return TRUE;
}

static gboolean
advise (Adviser *self, DbaIndexSpec *given, GError **error)
{
  DbaIndexLab *lab = self->lab;
  g_autoptr (DbaIndexSpec) spec = given;
  g_autoptr (DbaQueryNeeds) needs = NULL;
  g_autoptr (DbaRowEstimate) estimate = NULL;

  if (lab->query.sql != NULL && !prepare (lab, self->advice, error))
    return FALSE;

  needs = lab->query.sql != NULL ? dba_query_needs_new (lab, self->advice->plan) : NULL;
  self->estimate = estimate = dba_row_estimate_new (lab, needs);
  if (spec != NULL ? !review (self, g_steal_pointer (&spec), error) : !suggest (self, needs, error))
    return FALSE;

  for (guint i = 0; i < self->advice->proposals->len; i++)
    complete (self, self->advice->proposals->pdata[i]);

  return !g_cancellable_set_error_if_cancelled (lab->cancellable, error);
}

DbaIndexAdvice *
dba_index_advice_new (DbaIndexLab *lab, DbaCatalog *whole, DbaIndexSpec *spec, GError **error)
{
  g_autoptr (DbaIndexAdvice) advice = g_new0 (DbaIndexAdvice, 1);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gboolean advised = FALSE;

  advice->proposals = g_ptr_array_new_with_free_func ((GDestroyNotify) proposal_free);
  advised = advise (&(Adviser){ lab, whole, advice, names }, spec, error);
  if (lab->data != NULL)
    lab->engine->indexer->close_lab (g_steal_pointer (&lab->data));

  return advised ? g_steal_pointer (&advice) : NULL;
}

/* Our own counts are given to two digits, which is all that they are good for. */
static double
round_count (double count)
{
  double unit = pow (10, MAX (floor (log10 (MAX (count, 1))) - 1, 0));

  return round (count / unit) * unit;
}

char *
dba_index_proposal_dup_effect (const DbaIndexProposal *self)
{
  if (self->covered_by != NULL)
    return g_strdup (_ ("It adds nothing to the indexes that the table has."));
  if (self->evidence == DBA_EVIDENCE_NONE)
    return g_strdup (_ ("Its effect is not known."));
  if (self->plan != NULL && !self->used)
    return g_strdup (_ ("The planner would not use it for this query."));
  if (!self->helps)
    return g_strdup (self->used ? _ ("The planner would use it, but gain little or nothing.")
                                : _ ("By the estimate, this query gains little or nothing."));
  if (self->companion != NULL)
    return g_strdup_printf (
        _ ("It helps only together with an index on %s. The two save %.0f%% of the work."),
        self->companion, MIN (99, 100 - 100 * self->after / self->before));
  if (self->evidence == DBA_EVIDENCE_HYPOTHETICAL)
    return g_strdup_printf (_ ("The planner’s cost falls from %'.0f to %'.0f."), self->before,
                            self->after);

  return g_strdup_printf (
      self->used
          ? _ ("The planner would use it. The work falls from about %'.0f rows’ worth to %'.0f.")
          : _ ("The work falls from an estimated %'.0f rows’ worth to %'.0f."),
      round_count (self->before), round_count (self->after));
}

static const struct
{
  const char *name, *description;
} evidences[] = {
  [DBA_EVIDENCE_NONE] = { "none", N_ ("Checked against the table, but not tried on a query.") },
  [DBA_EVIDENCE_HYPOTHETICAL] = { "hypothetical", N_ ("Planned by the server with a hypothetical "
                                                      "index (HypoPG).") },
  [DBA_EVIDENCE_COPY] = { "copy",
                          N_ ("Planned by SQLite in a copy of the schema and statistics.") },
  [DBA_EVIDENCE_ESTIMATE] = { "estimate",
                              N_ ("Only an estimate from a sample of rows: this database cannot "
                                  "try an index without building it.") },
};

const char *
dba_evidence_get_name (DbaEvidence evidence)
{
  return evidences[evidence].name;
}

const char *
dba_evidence_get_description (DbaEvidence evidence)
{
  return _ (evidences[evidence].description);
}
