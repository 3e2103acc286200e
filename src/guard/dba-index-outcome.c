/* What building an index came to, in words and in the form that a tab keeps. */

#include "guard/dba-guard-index.h"

#include "base/dba-json.h"

#include <glib/gi18n.h>

void
dba_index_outcome_free (DbaIndexOutcome *self)
{
  g_clear_pointer (&self->advice, dba_index_advice_free);
  g_clear_pointer (&self->before.plan, dba_plan_unref);
  g_clear_pointer (&self->after.plan, dba_plan_unref);
  g_free (self);
}

static gboolean
is_measured (const DbaIndexOutcome *self)
{
  return self->before.timing.n_runs > 0 && self->after.timing.n_runs > 0;
}

char *
dba_index_outcome_dup_verdict (const DbaIndexOutcome *self)
{
  return is_measured (self) ? dba_timing_dup_verdict (&self->before.timing, &self->after.timing)
                            : NULL;
}

char *
dba_index_outcome_dup_figures (const DbaIndexOutcome *self)
{
  const DbaIndexProposal *proposal = self->advice->proposals->pdata[0];
  g_autofree char *before = dba_timing_dup_figure (&self->before.timing);
  g_autofree char *after = dba_timing_dup_figure (&self->after.timing);

  if (!is_measured (self))
    return NULL;

  return g_strdup_printf (
      self->after.plan == NULL || dba_plan_uses_index (self->after.plan, proposal->spec->name)
          ? _ ("The query took %s before, and takes %s now.")
          : _ ("The query took %s before, and takes %s now. Its plan does not use the index."),
      before, after);
}

/* It is stored, so members are only ever added. */
static void
add_outcome (JsonObject *built, const DbaIndexOutcome *self)
{
  const DbaIndexProposal *proposal = self->advice->proposals->pdata[0];
  g_autofree char *verdict = dba_index_outcome_dup_verdict (self);
  g_autofree char *figures = dba_index_outcome_dup_figures (self);

  dba_json_set_string (built, "name", proposal->spec->name);
  dba_json_set_string (built, "verdict", verdict);
  dba_json_set_string (built, "figures", figures);
  if (verdict != NULL)
    dba_json_set_string (
        built, "pace",
        dba_pace_get_name (dba_timing_compare (&self->before.timing, &self->after.timing)));
  if (self->before.plan != NULL && self->after.plan != NULL)
    {
      json_object_set_object_member (built, "before", dba_plan_to_json (self->before.plan));
      json_object_set_object_member (built, "after", dba_plan_to_json (self->after.plan));
    }
}

JsonObject *
dba_index_tab_state_new (const char *sql, const char *index, const DbaIndexOutcome *outcome)
{
  g_autofree char *subject = g_strconcat (sql ?: "", "\n", index ?: "", NULL);
  g_autofree char *key = outcome != NULL
                             ? g_uuid_string_random ()
                             : g_compute_checksum_for_string (G_CHECKSUM_SHA256, subject, -1);
  JsonObject *state = json_object_new ();

  dba_json_set_string (state, "kind", "index");
  dba_json_set_string (state, "title", outcome != NULL ? _ ("New Index") : _ ("Index Advice"));
  dba_json_set_string (state, "key", key);
  dba_json_set_string (state, "sql", sql);
  dba_json_set_string (state, "index", index);
  if (outcome != NULL)
    add_outcome (dba_json_add_object (state, "built"), outcome);

  return state;
}
