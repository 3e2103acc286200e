#include "ui/editor/dba-validation.h"

#include "base/dba-error.h"
#include "guard/dba-guard-validate.h"
#include "ui/common/dba-job.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

typedef struct
{
  DbaGuard *guard;
  DbaExcerpt *excerpt;
  guint index; /* of the statement at fault */
  GError *fault;
} Validation;

static gboolean
validate (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Validation *self = data;
  const DbaExcerpt *excerpt = self->excerpt;

  for (self->index = excerpt->first; self->index < excerpt->first + excerpt->count; self->index++)
    if (!dba_guard_validate (self->guard, excerpt->script->statements[self->index].sql, TRUE,
                             cancellable, &self->fault))
      break;

  return TRUE;
}

static void
validated_cb (gpointer view, gpointer data)
{
  Validation *self = data;
  const DbaExcerpt *excerpt = self->excerpt;
  int start = 0, end = 0;

  if (self->fault != NULL && g_error_matches (self->fault, DBA_ERROR, DBA_ERROR_QUERY))
    dba_script_locate_error (excerpt->script, self->index, self->fault, &start, &end);
  if (excerpt->revision == dba_sql_view_get_revision (view))
    dba_sql_view_mark_error (view, start, end);

  if (self->fault != NULL)
    dba_ui_report (view, self->fault);
  else
    dba_ui_toast (view, "%s",
                  ngettext ("The statement is valid, and was not run",
                            "The statements are valid, and were not run", excerpt->count));
}

static void
validation_free (gpointer data)
{
  Validation *self = data;

  g_object_unref (self->guard);
  dba_excerpt_free (self->excerpt);
  g_clear_error (&self->fault);
  g_free (self);
}

static const DbaJobType validation_job = { validate, validated_cb, .free_data = validation_free };

void
dba_validation_start (DbaSqlView *view, DbaGuard *guard, DbaExcerpt *excerpt)
{
  DbaJob **slot = g_object_get_data (G_OBJECT (view), "validation");
  Validation validation = { g_object_ref (guard), excerpt };

  if (slot == NULL)
    {
      slot = g_new0 (DbaJob *, 1);
      g_object_set_data_full (G_OBJECT (view), "validation", slot, g_free);
      g_signal_connect_swapped (view, "destroy", G_CALLBACK (dba_job_abandon), slot);
    }

  dba_job_start (slot, &validation_job, view, g_memdup2 (&validation, sizeof validation));
}
