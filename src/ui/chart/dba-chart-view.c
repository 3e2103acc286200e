#include "ui/chart/dba-chart-view.h"

#include "app/dba-text.h"
#include "base/dba-task.h"
#include "ui/chart/dba-chart-canvas.h"
#include "ui/chart/dba-chart-controls.h"
#include "ui/chart/dba-plot.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-status-page.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

#define MAX_FILE_NAME_CHARS 60

struct _DbaChartView
{
  AdwBin parent_instance;

  DbaChartControls *controls;
  GtkStack *stack;
  GtkWidget *spinner;
  DbaChartCanvas *canvas;
  AdwStatusPage *status;
  GtkWidget *export_button;

  DbaResult *result;
  GCancellable *cancellable;
  gboolean stale;
};

G_DEFINE_FINAL_TYPE (DbaChartView, dba_chart_view, ADW_TYPE_BIN)

static void
build_worker (GTask *task, gpointer result, gpointer wishes, GCancellable *cancellable)
{
  GError *error = NULL;
  DbaChart *chart = dba_chart_new (result, wishes, cancellable, &error);

  dba_task_return (task, chart, (GDestroyNotify) dba_chart_unref, error);
}

static void
show_page (DbaChartView *self, gpointer page)
{
  gtk_stack_set_visible_child (self->stack, page);
  gtk_widget_set_visible (self->export_button, page == self->canvas);
}

static void
built_cb (GObject *source, GAsyncResult *result, gpointer view)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaChart) chart = g_task_propagate_pointer (G_TASK (result), &error);
  DbaChartView *self = view;

  if (dba_was_cancelled (result))
    return;

  dba_chart_controls_show (self->controls, chart);
  if (chart == NULL)
    {
      dba_status_page_set (self->status, "dba-chart-symbolic", _ ("No Chart"), error->message);
      show_page (self, self->status);
      return;
    }

  /* In a conversation, nothing else would give it room. */
  if (!gtk_widget_get_visible (GTK_WIDGET (self->controls)))
    gtk_widget_set_size_request (GTK_WIDGET (self->stack), -1, dba_plot_get_natural_height (chart));
  dba_chart_canvas_set_chart (self->canvas, chart);
  show_page (self, self->canvas);
}

static void
update (DbaChartView *self)
{
  if (!self->stale || self->result == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self))
      || dba_result_get_state (self->result) == DBA_RESULT_LOADING)
    return;

  self->stale = FALSE;
  self->cancellable = g_cancellable_new ();
  dba_task_run (self->result, build_worker, dba_chart_controls_dup_wishes (self->controls),
                (GDestroyNotify) json_object_unref, self->cancellable, built_cb, self);
}

static void
invalidate (DbaChartView *self)
{
  dba_cancel_and_clear (&self->cancellable);
  self->stale = TRUE;
  update (self);
}

static void
save_cb (GtkWidget *widget, GFile *file)
{
  dba_picture_save (dba_chart_canvas_new_export (DBA_CHART_VIEW (widget)->canvas), widget, file);
}

static void
export_action (GtkWidget *widget, const char *name, GVariant *extension)
{
  DbaChartView *self = DBA_CHART_VIEW (widget);
  DbaChart *chart = dba_chart_canvas_get_chart (self->canvas);
  g_autofree char *stem = NULL, *file_name = NULL;

  if (chart == NULL)
    return;
  if (extension == NULL)
    {
      dba_picture_copy_to_clipboard (dba_chart_canvas_new_export (self->canvas), widget);
      return;
    }

  stem = dba_text_shorten (chart->title, MAX_FILE_NAME_CHARS);
  file_name = g_strconcat (stem, ".", g_variant_get_string (extension, NULL), NULL);
  dba_ui_choose_save_file (widget, _ ("Save Chart"), file_name, save_cb);
}

static void
dba_chart_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (dba_chart_view_parent_class)->map (widget);

  update (DBA_CHART_VIEW (widget));
}

static void
dba_chart_view_dispose (GObject *object)
{
  DbaChartView *self = DBA_CHART_VIEW (object);

  g_clear_object (&self->result);
  invalidate (self);

  G_OBJECT_CLASS (dba_chart_view_parent_class)->dispose (object);
}

static void
dba_chart_view_class_init (DbaChartViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_chart_view_dispose;
  widget_class->map = dba_chart_view_map;

  g_type_ensure (DBA_TYPE_CHART_CANVAS);
  g_type_ensure (DBA_TYPE_CHART_CONTROLS);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/chart/dba-chart-view.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaChartView, controls);
  gtk_widget_class_bind_template_child (widget_class, DbaChartView, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaChartView, spinner);
  gtk_widget_class_bind_template_child (widget_class, DbaChartView, canvas);
  gtk_widget_class_bind_template_child (widget_class, DbaChartView, status);
  gtk_widget_class_bind_template_child (widget_class, DbaChartView, export_button);
  gtk_widget_class_bind_template_callback (widget_class, invalidate);

  gtk_widget_class_install_action (widget_class, "chart.copy", NULL, export_action);
  gtk_widget_class_install_action (widget_class, "chart.save", "s", export_action);
}

static void
dba_chart_view_init (DbaChartView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
dba_chart_view_new (gboolean controls)
{
  DbaChartView *self = g_object_new (DBA_TYPE_CHART_VIEW, NULL);

  gtk_widget_set_visible (GTK_WIDGET (self->controls), controls);
  gtk_widget_set_vexpand (GTK_WIDGET (self), controls);
  gtk_widget_set_size_request (GTK_WIDGET (self->stack), -1, controls ? -1 : DBA_PLOT_HEIGHT);
  if (controls)
    gtk_widget_add_css_class (GTK_WIDGET (self), "view");

  return GTK_WIDGET (self);
}

void
dba_chart_view_set_result (DbaChartView *self, DbaResult *result, JsonObject *wishes)
{
  if (self->result != NULL)
    g_signal_handlers_disconnect_by_data (self->result, self);
  g_set_object (&self->result, result);

  if (result != NULL)
    {
      g_signal_connect_object (result, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
      dba_chart_controls_reset (self->controls, result, wishes);
    }
  show_page (self, self->spinner);
  invalidate (self);
}
