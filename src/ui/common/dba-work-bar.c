#include "ui/common/dba-work-bar.h"

#include "base/dba-task.h"
#include "ui/common/dba-cancel.h"

#include <glib/gi18n.h>

#define TICK_MS 250

struct _DbaWorkBar
{
  AdwBin parent_instance;
  GtkLabel *label;
  GtkProgressBar *progress;

  GCancellable *cancellable; /* while it is busy */
  guint timer;
  gboolean pulses;
};

G_DEFINE_FINAL_TYPE (DbaWorkBar, dba_work_bar, ADW_TYPE_BIN)

static GParamSpec *busy_property;
static guint tick_signal;

/* The task itself is not cancellable: what the work achieved before it stopped must be heard. */
typedef struct
{
  GWeakRef bar;
  const DbaWork *work;
  gpointer page;
  gpointer job;
  GCancellable *cancellable;
  GError *error;
} Run;

gboolean
dba_work_bar_get_busy (DbaWorkBar *self)
{
  return self->cancellable != NULL;
}

static void
show_busy (DbaWorkBar *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), dba_work_bar_get_busy (self));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "work.cancel", TRUE);
  gtk_widget_activate_action (GTK_WIDGET (self), "tab.set-busy", "b", dba_work_bar_get_busy (self));
  g_object_notify_by_pspec (G_OBJECT (self), busy_property);
}

static void
worker (GTask *task, gpointer source, gpointer data, GCancellable *unused)
{
  Run *run = data;

  run->work->run (run->job, run->cancellable, &run->error);
  g_task_return_boolean (task, TRUE);
}

static void
finished_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Run *run = data;
  g_autoptr (DbaWorkBar) self = g_weak_ref_get (&run->bar);

  if (self != NULL && self->cancellable == run->cancellable)
    {
      g_clear_handle_id (&self->timer, g_source_remove);
      g_clear_object (&self->cancellable);
      show_busy (self);
      run->work->finish (run->page, run->job, run->error);
    }

  run->work->free_job (run->job);
  g_weak_ref_clear (&run->bar);
  g_object_unref (run->cancellable);
  g_clear_error (&run->error);
}

static gboolean
tick_cb (gpointer data)
{
  DbaWorkBar *self = data;

  g_signal_emit (self, tick_signal, 0);
  if (self->pulses)
    gtk_progress_bar_pulse (self->progress);

  return G_SOURCE_CONTINUE;
}

void
dba_work_bar_set_progress (DbaWorkBar *self, const char *text, double fraction)
{
  if (g_cancellable_is_cancelled (self->cancellable))
    return;

  gtk_label_set_text (self->label, text);
  self->pulses = fraction < 0;
  if (!self->pulses)
    gtk_progress_bar_set_fraction (self->progress, fraction);
}

void
dba_work_bar_start (DbaWorkBar *self, const char *text, const DbaWork *work, gpointer page,
                    gpointer job)
{
  Run *run = NULL;

  g_return_if_fail (!dba_work_bar_get_busy (self));

  self->cancellable = g_cancellable_new ();
  self->timer = g_timeout_add (TICK_MS, tick_cb, self);
  gtk_progress_bar_set_fraction (self->progress, 0);
  dba_work_bar_set_progress (self, text, -1);
  show_busy (self);

  run = g_new0 (Run, 1);
  *run = (Run){ .work = work, page, job, g_object_ref (self->cancellable) };
  g_weak_ref_init (&run->bar, self);
  dba_task_run (NULL, worker, run, NULL, NULL, finished_cb, run);
}

static void
cancel_action (GtkWidget *widget, const char *action, GVariant *unused)
{
  DbaWorkBar *self = DBA_WORK_BAR (widget);

  dba_work_bar_set_progress (self, _ ("Stopping…"), -1);
  gtk_widget_action_set_enabled (widget, action, FALSE);
  g_cancellable_cancel (self->cancellable);
}

static void
dba_work_bar_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, dba_work_bar_get_busy (DBA_WORK_BAR (object)));
}

static void
dba_work_bar_dispose (GObject *object)
{
  DbaWorkBar *self = DBA_WORK_BAR (object);

  dba_cancel_and_clear (&self->cancellable);
  g_clear_handle_id (&self->timer, g_source_remove);

  G_OBJECT_CLASS (dba_work_bar_parent_class)->dispose (object);
}

static void
dba_work_bar_class_init (DbaWorkBarClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = dba_work_bar_get_property;
  object_class->dispose = dba_work_bar_dispose;
  busy_property = g_param_spec_boolean ("busy", NULL, NULL, FALSE, G_PARAM_READABLE);
  g_object_class_install_property (object_class, 1, busy_property);
  tick_signal = g_signal_new ("tick", DBA_TYPE_WORK_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 0);

  gtk_widget_class_set_css_name (widget_class, "workbar");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/common/dba-work-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaWorkBar, label);
  gtk_widget_class_bind_template_child (widget_class, DbaWorkBar, progress);
  gtk_widget_class_install_action (widget_class, "work.cancel", NULL, cancel_action);
}

static void
dba_work_bar_init (DbaWorkBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
