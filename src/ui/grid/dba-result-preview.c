#include "ui/grid/dba-clipboard.h"
#include "ui/grid/dba-result-view.h"

#include <glib/gi18n.h>

#define DBA_TYPE_RESULT_PREVIEW (dba_result_preview_get_type ())
G_DECLARE_FINAL_TYPE (DbaResultPreview, dba_result_preview, DBA, RESULT_PREVIEW, AdwBin)

struct _DbaResultPreview
{
  AdwBin parent_instance;

  DbaGrid *grid;
  DbaJob *copying;
};

G_DEFINE_FINAL_TYPE (DbaResultPreview, dba_result_preview, ADW_TYPE_BIN)

static void
copy_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaResultPreview *self = DBA_RESULT_PREVIEW (widget);

  dba_clipboard_copy_selection (&self->copying, self->grid, NULL,
                                &(DbaWriteOptions){ .for_spreadsheet = TRUE });
}

static void
dba_result_preview_dispose (GObject *object)
{
  dba_job_abandon (&DBA_RESULT_PREVIEW (object)->copying);

  G_OBJECT_CLASS (dba_result_preview_parent_class)->dispose (object);
}

static void
dba_result_preview_class_init (DbaResultPreviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_result_preview_dispose;
  gtk_widget_class_install_action (widget_class, "result.copy", NULL, copy_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "result.copy",
                                       NULL);
}

static void
dba_result_preview_init (DbaResultPreview *self)
{
  GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW (gtk_scrolled_window_new ());

  self->grid = g_object_new (DBA_TYPE_GRID, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->grid), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("First Rows"), -1);

  gtk_scrolled_window_set_policy (scroller, GTK_POLICY_AUTOMATIC, GTK_POLICY_NEVER);
  gtk_scrolled_window_set_propagate_natural_width (scroller, TRUE);
  gtk_scrolled_window_set_child (scroller, GTK_WIDGET (self->grid));
  gtk_widget_set_direction (GTK_WIDGET (scroller), GTK_TEXT_DIR_LTR);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (scroller));
}

GtkWidget *
dba_result_preview_new (DbaResult *result, guint max_rows)
{
  DbaResultPreview *self = g_object_new (DBA_TYPE_RESULT_PREVIEW, NULL);

  dba_grid_set_max_rows (self->grid, MAX (max_rows, 1));
  dba_grid_set_result (self->grid, result);

  return GTK_WIDGET (self);
}
