#include "ui/common/dba-job-bar.h"

#define POLL_MS 100
#define QUIET_POLLS 4

struct _DbaJobBar
{
  AdwBin parent_instance;

  GtkLabel *title;
  GtkProgressBar *progress;
  DbaJob **slot;
  guint poll_id;
  guint n_polls;
};

G_DEFINE_FINAL_TYPE (DbaJobBar, dba_job_bar, ADW_TYPE_BIN)

static gboolean
poll_cb (gpointer data)
{
  DbaJobBar *self = data;
  DbaJob *job = *self->slot;

  gtk_widget_set_visible (GTK_WIDGET (self), job != NULL && ++self->n_polls >= QUIET_POLLS);
  if (job == NULL)
    {
      self->poll_id = self->n_polls = 0;
      return G_SOURCE_REMOVE;
    }

  if (dba_job_get_fraction (job) > 0)
    gtk_progress_bar_set_fraction (self->progress, dba_job_get_fraction (job));
  else
    gtk_progress_bar_pulse (self->progress);
  return G_SOURCE_CONTINUE;
}

void
dba_job_bar_watch (DbaJobBar *self, DbaJob **slot, const char *title)
{
  self->slot = slot;
  gtk_label_set_text (self->title, title);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->progress), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  title, -1);

  if (self->poll_id == 0)
    self->poll_id = g_timeout_add (POLL_MS, poll_cb, self);
}

static void
cancel_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaJobBar *self = DBA_JOB_BAR (widget);

  if (self->slot != NULL && *self->slot != NULL)
    dba_job_cancel (*self->slot);
}

static void
dba_job_bar_dispose (GObject *object)
{
  g_clear_handle_id (&DBA_JOB_BAR (object)->poll_id, g_source_remove);

  G_OBJECT_CLASS (dba_job_bar_parent_class)->dispose (object);
}

static void
dba_job_bar_class_init (DbaJobBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_job_bar_dispose;
  gtk_widget_class_install_action (widget_class, "job.cancel", NULL, cancel_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/common/dba-job-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaJobBar, title);
  gtk_widget_class_bind_template_child (widget_class, DbaJobBar, progress);
}

static void
dba_job_bar_init (DbaJobBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
