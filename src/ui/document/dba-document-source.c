#include "ui/document/dba-document-source.h"

#include "base/dba-json.h"

struct _DbaDocumentSource
{
  DbaCore *core;
  DbaGuard *guard;
  GStrv tables;
  gboolean wants_insights;

  DbaReport *report; /* not yet run; or NULL */
  char *key;
  DbaRerun rerun;
};

DbaDocumentSource *
dba_document_source_new (DbaCore *core, DbaGuard *guard, JsonObject *state, DbaRerun rerun)
{
  DbaDocumentSource *self = g_new0 (DbaDocumentSource, 1);

  self->core = g_object_ref (core);
  self->guard = g_object_ref (guard);
  self->tables = dba_json_dup_strv (state, "tables");
  self->wants_insights = g_strcmp0 (dba_json_get_string (state, "view"), "insights") == 0;
  self->report = dba_json_get_array (state, "sections") != NULL ? dba_report_new (state) : NULL;
  self->key = g_strdup (dba_json_get_string (state, "key"));
  self->rerun = rerun;

  return self;
}

void
dba_document_source_free (DbaDocumentSource *self)
{
  g_object_unref (self->core);
  g_object_unref (self->guard);
  g_strfreev (self->tables);
  g_clear_pointer (&self->report, dba_report_unref);
  g_free (self->key);
  g_free (self);
}

static gboolean
is_harmless (DbaDocumentSource *self)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self->guard);
  g_autoptr (DbaProfile) profile =
      dba_core_load_profile (self->core, dba_core_get_database_id (self->guard), NULL);

  return !policy->approve_reads && (profile == NULL || !profile->production)
         && g_strcmp0 (self->report->database, dba_guard_get_name (self->guard)) == 0;
}

static gboolean
approve_cb (DbaApproval *approval, char **edited_sql, gpointer unused, GCancellable *cancellable)
{
  return TRUE;
}

/* A model wrote these statements, so they go the agent's way: scoped, and only ever read. */
static gboolean
run_report (DbaDocumentSource *self, DbaProgress *progress, GCancellable *cancellable,
            GError **error)
{
  static const DbaApprover approver = { approve_cb };
  DbaGuardRequest request = { .approver = self->rerun == DBA_RERUN_AS_ASKED ? &approver : NULL };
  DbaReport *report = self->report;
  DbaLimits limits;

  dba_core_get_limits (self->core, &limits);
  request.data_limit = limits.data_limit;
  g_free (report->database);
  report->database = g_strdup (dba_guard_get_name (self->guard));

  for (guint i = 0; i < report->sections->len; i++)
    {
      g_atomic_int_set (&progress->per_mille, 1000 * i / report->sections->len);
      dba_report_run_section (report, i, self->guard, &request, cancellable);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
    }

  dba_report_keep (report, self->guard, self->key);
  return TRUE;
}

static DbaDocument *
load_report (DbaDocumentSource *self, DbaProgress *progress, GCancellable *cancellable,
             GError **error)
{
  g_autoptr (DbaReport) kept = dba_report_dup_kept (self->guard, self->key);
  gboolean runs = self->rerun == DBA_RERUN_AS_ASKED
                  || (self->rerun == DBA_RERUN_IF_HARMLESS && kept == NULL && is_harmless (self));

  if (runs && !run_report (self, progress, cancellable, error))
    return NULL;

  return dba_document_new_report (runs || kept == NULL ? self->report : kept);
}

DbaDocument *
dba_document_source_load (DbaDocumentSource *self, DbaProgress *progress, GCancellable *cancellable,
                          GError **error)
{
  if (self->report != NULL)
    return load_report (self, progress, cancellable, error);
  if (self->wants_insights)
    return dba_document_new_insights (self->guard, cancellable, error);

  return dba_document_new_dictionary (self->guard, (const char *const *) self->tables, progress,
                                      cancellable, error);
}
