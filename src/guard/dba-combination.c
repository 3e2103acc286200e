#include "guard/dba-combination.h"

#include "base/dba-error.h"
#include "engines/dba-scratch.h"
#include "guard/dba-passage.h"

#include <glib/gi18n.h>

/* The strictest of the inputs' policies, as it is put together. */
typedef struct
{
  DbaPolicy *policy;
  GStrvBuilder *masked;
  GStrvBuilder *unmasked;
} Inheritance;

static gboolean
check_whole (const DbaInput *input, GError **error)
{
  if (dba_result_get_state (input->rows) == DBA_RESULT_COMPLETE)
    return TRUE;

  g_set_error (
      error, DBA_ERROR, DBA_ERROR_USAGE,
      ngettext ("%s, from “%s”, is cut off after %lu row, so a total of it would be wrong",
                "%s, from “%s”, is cut off after %lu rows, so a total of it would be wrong",
                dba_result_get_n_rows (input->rows)),
      input->table, dba_guard_get_name (input->guard),
      (gulong) dba_result_get_n_rows (input->rows));
  return FALSE;
}

/* A column that its source leaves open is judged by its values, as in any database. */
static void
inherit_masks (Inheritance *self, const DbaInput *input, DbaPassage *passage)
{
  const DbaColumn *columns = dba_result_get_columns (input->rows);
  guint n_columns = dba_result_get_n_columns (input->rows);
  g_auto (GStrv) names = dba_scratch_dup_names (input->rows);
  gboolean shows_all = passage->policy->exposure == DBA_EXPOSURE_ALL_ROWS;

  if (!shows_all)
    dba_passage_sample (passage);

  for (guint i = 0; i < n_columns; i++)
    {
      g_autoptr (GHashTable) origins =
          dba_analysis_dup_origins (passage->analysis, columns, n_columns, i);
      g_autofree char *entry = g_strjoin (".", input->table, names[i], NULL);
      DbaVerdict verdict = shows_all ? DBA_VERDICT_CLEARED
                                     : dba_findings_judge (dba_guard_get_findings (input->guard),
                                                           passage->policy, origins);

      if (verdict == DBA_VERDICT_MASKED || verdict == DBA_VERDICT_CLEARED)
        g_strv_builder_add (verdict == DBA_VERDICT_MASKED ? self->masked : self->unmasked, entry);
    }
}

/* The statement is judged again, as the policy may have changed since it ran. */
static gboolean
inherit (Inheritance *self, const DbaInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaPassage) passage =
      dba_passage_new (input->guard, DBA_INTENT_READ, input->sql, cancellable);
  GError *cause = NULL;

  if (!dba_passage_check (passage, DBA_SESSION_READ, &cause))
    {
      dba_passage_log_error (passage, cause);
      g_propagate_prefixed_error (error, cause, "%s: ", input->table);
      return FALSE;
    }

  dba_passage_release (passage);
  inherit_masks (self, input, passage);
  self->policy->approve_reads |= passage->policy->approve_reads;
  self->policy->timeout_ms = MAX (self->policy->timeout_ms, passage->policy->timeout_ms);
  if (passage->policy->exposure == DBA_EXPOSURE_SCHEMA_ONLY)
    self->policy->exposure = DBA_EXPOSURE_SCHEMA_ONLY;

  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

/* As "shop + events". */
static char *
dup_name (const DbaInput *inputs, guint n_inputs)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  for (guint i = 0; i < n_inputs; i++)
    if (!g_ptr_array_find (names, dba_guard_get_name (inputs[i].guard), NULL))
      g_ptr_array_add (names, (gpointer) dba_guard_get_name (inputs[i].guard));

  /* It must not pass for the one database, where its statement would not run. */
  return names->len == 1 ? g_strconcat (names->pdata[0], " (combined)", NULL)
                         : g_strjoinv (" + ", (char **) names->pdata);
}

DbaGuard *
dba_combination_new (const DbaInput *inputs, guint n_inputs, GString *notes,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaPolicy) policy = dba_policy_new ();
  g_autoptr (GStrvBuilder) masked = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) unmasked = g_strv_builder_new ();
  Inheritance inheritance = { policy, masked, unmasked };
  g_autoptr (DbaConnection) memory = NULL;
  g_autofree char *name = NULL;

  g_return_val_if_fail (n_inputs > 0, NULL);

  for (guint i = 0; i < n_inputs; i++)
    if (!check_whole (&inputs[i], error) || !inherit (&inheritance, &inputs[i], cancellable, error))
      return NULL;

  if ((memory = dba_scratch_new (cancellable, error)) == NULL)
    return NULL;
  for (guint i = 0; i < n_inputs; i++)
    if (!dba_scratch_copy_rows (memory, inputs[i].table, inputs[i].rows, notes, cancellable, error))
      return NULL;

  policy->masked = g_strv_builder_end (masked);
  policy->unmasked = g_strv_builder_end (unmasked);
  name = dup_name (inputs, n_inputs);
  return dba_guard_new (name, memory, policy, dba_guard_get_audit_path (inputs->guard));
}
