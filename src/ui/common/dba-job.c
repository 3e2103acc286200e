#include "ui/common/dba-job.h"

#include "base/dba-task.h"
#include "ui/common/dba-ui.h"

struct _DbaJob
{
  const DbaJobType *type;
  DbaJob **slot; /* NULL once abandoned */
  GtkWidget *widget;
  gpointer data;
  GCancellable *cancellable;
  DbaProgress progress;
};

static void
job_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  DbaJob *self = data;
  GError *error = NULL;

  /* Work that finished, such as a file already in place, counts even if a cancel just missed it. */
  g_task_set_check_cancellable (task, FALSE);
  self->type->run (self->data, &self->progress, cancellable, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
job_finished_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree DbaJob *self = data;
  g_autoptr (GError) error = NULL;

  g_task_propagate_pointer (G_TASK (result), &error);
  if (self->slot != NULL)
    {
      *self->slot = NULL;
      if (error == NULL)
        self->type->done (self->widget, self->data);
      else
        dba_ui_report (self->widget, error);
      if (error != NULL && self->type->failed != NULL)
        self->type->failed (self->widget);
    }

  self->type->free_data (self->data);
  g_object_unref (self->cancellable);
}

void
dba_job_start (DbaJob **slot, const DbaJobType *type, gpointer widget, gpointer data)
{
  DbaJob *self = g_new (DbaJob, 1);

  *self = (DbaJob){ type, slot, widget, data, g_cancellable_new () };
  dba_job_abandon (slot);
  *slot = self;
  dba_task_run (NULL, job_worker, self, NULL, self->cancellable, job_finished_cb, self);
}

void
dba_job_abandon (DbaJob **slot)
{
  DbaJob *self = g_steal_pointer (slot);

  if (self == NULL)
    return;

  self->slot = NULL;
  dba_job_cancel (self);
}

void
dba_job_cancel (DbaJob *self)
{
  g_cancellable_cancel (self->cancellable);
}

double
dba_job_get_fraction (DbaJob *self)
{
  return dba_progress_get_fraction (&self->progress);
}
