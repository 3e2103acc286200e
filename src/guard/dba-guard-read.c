/* Reads: the agent's, which are scoped and masked, and the person's own statements. */

#include "guard/dba-passage.h"

#include "base/dba-error.h"
#include "db/dba-analyzer.h"
#include "guard/dba-masking.h"

#include <glib/gi18n.h>

void
dba_reading_free (DbaReading *self)
{
  g_free (self->sql);
  g_clear_object (&self->rows);
  g_clear_object (&self->model_rows);
  g_strfreev (self->masked_columns);
  g_free (self);
}

/* The masked columns that it reads, as a list for people; NULL if there is nothing to unmask. */
static char *
list_masked (DbaPassage *passage)
{
  if (passage->policy->exposure != DBA_EXPOSURE_MASKED_ROWS)
    return NULL;

  return dba_passage_list_masked (passage, passage->analysis->reads);
}

static DbaApproval *
new_approval (DbaPassage *passage, const char *masked)
{
  DbaApproval *approval =
      dba_approval_new (masked != NULL ? DBA_APPROVAL_UNMASK : DBA_APPROVAL_READ,
                        dba_guard_get_name (passage->guard), passage->sql);

  if (masked != NULL)
    dba_approval_warn (approval, _ ("The model would see the real values of %s."), masked);
  if (passage->analysis->cost != NULL)
    dba_approval_warn (approval, _ ("Cost: %s"), passage->analysis->cost);

  return approval;
}

/* Leaves the statement checked and logged. One that the person edited is checked like any other. */
static gboolean
admit (DbaPassage *passage, const DbaGuardRequest *request, gboolean *unmasked, GError **error)
{
  g_autoptr (DbaApproval) approval = NULL;
  g_autofree char *masked = NULL;
  g_autofree char *edited = NULL;

  if (!dba_passage_check (passage, DBA_SESSION_READ, error))
    return FALSE;

  masked = request->unmask ? list_masked (passage) : NULL;
  if (masked == NULL && !passage->policy->approve_reads)
    return passage->session != NULL || dba_passage_check (passage, DBA_SESSION_READ, error);

  approval = new_approval (passage, masked);
  if (!dba_passage_ask (passage, request->approver, approval, &edited, error))
    return FALSE;

  if (edited != NULL)
    {
      g_free (passage->sql);
      passage->sql = g_steal_pointer (&edited);
    }
  dba_passage_log (passage, DBA_AUDIT_APPROVED, -1, NULL, NULL);

  *unmasked = masked != NULL;
  return dba_passage_check (passage, DBA_SESSION_READ, error)
         && (masked == NULL || dba_passage_log (passage, DBA_AUDIT_UNMASKED, -1, masked, error));
}

gboolean
dba_passage_admit (DbaPassage *self, const DbaApprover *approver, GError **error)
{
  gboolean unmasked = FALSE;

  if (self->intent == DBA_INTENT_OWN_READ)
    return dba_passage_check (self, DBA_SESSION_READ, error);

  return admit (self, &(DbaGuardRequest){ .approver = approver }, &unmasked, error);
}

static void
judge_columns (DbaPassage *passage, DbaResult *rows, DbaVerdict *verdicts)
{
  const DbaColumn *columns = dba_result_get_columns (rows);
  guint n_columns = dba_result_get_n_columns (rows);

  dba_passage_sample (passage);
  for (guint i = 0; i < n_columns; i++)
    {
      g_autoptr (GHashTable) origins =
          dba_analysis_dup_origins (passage->analysis, columns, n_columns, i);

      verdicts[i] =
          dba_findings_judge (dba_guard_get_findings (passage->guard), passage->policy, origins);
    }
}

static gboolean
add_model_rows (DbaReading *reading, DbaPassage *passage, guint max_rows, gboolean unmasked,
                GError **error)
{
  DbaExposure exposure = passage->policy->exposure;
  guint n_columns = dba_result_get_n_columns (reading->rows);
  g_autofree DbaVerdict *verdicts = g_new0 (DbaVerdict, n_columns + 1);
  g_autoptr (GStrvBuilder) masked = g_strv_builder_new ();

  if (exposure != DBA_EXPOSURE_SCHEMA_ONLY || !passage->analysis->gives_rows)
    {
      if (exposure != DBA_EXPOSURE_ALL_ROWS && !unmasked)
        judge_columns (passage, reading->rows, verdicts);

      /* A sample that was cut short has cleared nothing. */
      if (g_cancellable_set_error_if_cancelled (passage->cancellable, error))
        return FALSE;
      reading->model_rows = dba_masking_apply (reading->rows, max_rows, verdicts, error);
      if (reading->model_rows == NULL)
        return FALSE;
    }

  for (guint i = 0; i < n_columns; i++)
    if (verdicts[i] == DBA_VERDICT_MASKED)
      g_strv_builder_add (masked, dba_result_get_columns (reading->rows)[i].name);
  reading->masked_columns = g_strv_builder_end (masked);
  return TRUE;
}

DbaReading *
dba_passage_show (DbaPassage *self, DbaResult *rows, guint max_rows, GError **error)
{
  g_autoptr (DbaReading) reading = g_new0 (DbaReading, 1);

  reading->sql = g_strdup (self->sql);
  reading->rows = g_object_ref (rows);
  return add_model_rows (reading, self, max_rows, FALSE, error) ? g_steal_pointer (&reading) : NULL;
}

static DbaReading *
read_rows (DbaPassage *passage, const DbaGuardRequest *request, GError **error)
{
  g_autoptr (DbaReading) reading = g_new0 (DbaReading, 1);
  gboolean unmasked = FALSE;

  if (!admit (passage, request, &unmasked, error))
    return NULL;

  dba_passage_log_start (passage, NULL);
  reading->sql = g_strdup (passage->sql);
  reading->rows = dba_passage_fetch (passage, request->data_limit, error);
  if (reading->rows == NULL)
    {
      dba_passage_explain_error (passage, error);
      if (!unmasked)
        dba_passage_hide_error (passage, error);
      return NULL;
    }

  return add_model_rows (reading, passage, request->max_rows, unmasked, error)
             ? g_steal_pointer (&reading)
             : NULL;
}

DbaReading *
dba_guard_read (DbaGuard *self, const DbaGuardRequest *request, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (DbaPassage) passage =
      dba_passage_new (self, DBA_INTENT_READ, request->sql, cancellable);
  GError *failure = NULL;
  DbaReading *reading = NULL;

  passage->timeout_ms = request->timeout_ms;
  passage->is_unasked = request->is_unasked;
  passage->parameters = request->parameters;
  passage->n_parameters = request->n_parameters;
  reading = read_rows (passage, request, &failure);
  if (reading == NULL)
    dba_passage_fail (passage, failure, error);

  return reading;
}

/* With writes allowed but no log to write to, a read may still run. */
static gboolean
admit_own (DbaPassage *passage, GError **error)
{
  g_autoptr (GError) unlogged = NULL;

  if (passage->policy->allow_writes
      && dba_passage_log (passage, DBA_AUDIT_STATEMENT, -1, NULL, &unlogged))
    {
      passage->session = dba_connection_begin (dba_guard_get_connection (passage->guard),
                                               DBA_SESSION_OWN, passage->cancellable, error);
      return passage->session != NULL;
    }

  if (dba_passage_check (passage, DBA_SESSION_READ, error))
    {
      dba_passage_log_start (passage, NULL);
      return TRUE;
    }

  if (unlogged != NULL && g_error_matches (*error, DBA_ERROR, DBA_ERROR_REFUSED))
    {
      g_clear_error (error);
      g_propagate_error (error, g_steal_pointer (&unlogged));
    }

  return FALSE;
}

DbaCursor *
dba_guard_execute_own (DbaGuard *self, const DbaStatement *statement, GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (DbaPassage) passage =
      dba_passage_new (self, DBA_INTENT_OWN_READ, statement->sql, cancellable);
  DbaStatement timed = *statement;
  DbaCursor *cursor = NULL;
  GError *failure = NULL;

  timed.timeout_ms = timed.timeout_ms ?: passage->policy->timeout_ms;
  if (admit_own (passage, &failure))
    cursor = dba_session_execute (passage->session, &timed, cancellable, &failure);
  if (cursor != NULL)
    return cursor;

  if (passage->analysis != NULL)
    dba_passage_explain_error (passage, &failure);
  dba_passage_fail (passage, failure, error);
  return NULL;
}
