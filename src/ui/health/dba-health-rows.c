/* What the lists of findings and of sections have in common. */

#include "ui/health/dba-health-rows.h"

#include "ui/common/dba-widgets.h"

typedef struct
{
  DbaDetailsFunc build;
  gconstpointer data;
} Details;

void
dba_health_mark (GtkImage *image, DbaSeverity severity)
{
  static const char *const looks[][2] = {
    { "object-select-symbolic", "success" },
    [DBA_SEVERITY_NOTICE] = { "dialog-information-symbolic", "accent" },
    [DBA_SEVERITY_WARNING] = { "dialog-warning-symbolic", "warning" },
    [DBA_SEVERITY_CRITICAL] = { "dialog-error-symbolic", "error" },
  };

  gtk_image_set_from_icon_name (image, looks[severity][0]);
  gtk_widget_set_css_classes (GTK_WIDGET (image), (const char *[]){ looks[severity][1], NULL });
}

GtkListBox *
dba_health_add_list (GtkWidget *box, const char *title)
{
  GtkWidget *heading = g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0, NULL);
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_set_css_classes (heading, (const char *[]){ "heading", "health-heading", NULL });
  gtk_widget_add_css_class (list, "boxed-list");
  gtk_accessible_update_property (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  gtk_box_append (GTK_BOX (box), heading);
  gtk_box_append (GTK_BOX (box), list);

  return GTK_LIST_BOX (list);
}

static void
expanded_cb (AdwExpanderRow *row, GParamSpec *pspec, Details *details)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);

  gtk_widget_add_css_class (box, "health-details");
  adw_expander_row_add_row (row, g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable",
                                               FALSE, "focusable", FALSE, NULL));
  details->build (box, details->data);
  g_signal_handlers_disconnect_by_func (row, expanded_cb, details);
}

GtkWidget *
dba_health_row_new (GtkWidget *icon, const char *title, const char *subtitle, DbaDetailsFunc build,
                    gconstpointer data)
{
  g_autofree char *title_markup = dba_markup_from_text (title);
  g_autofree char *subtitle_markup = dba_markup_from_text (subtitle);
  GtkWidget *row = g_object_new (build != NULL ? ADW_TYPE_EXPANDER_ROW : ADW_TYPE_ACTION_ROW,
                                 "title", title_markup, "subtitle", subtitle_markup, NULL);
  Details *details = NULL;

  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, subtitle, -1);
  if (build == NULL)
    {
      adw_action_row_add_prefix (ADW_ACTION_ROW (row), icon);
      return row;
    }

  details = g_memdup2 (&(Details){ build, data }, sizeof (Details));
  g_object_set_data_full (G_OBJECT (row), "details", details, g_free);
  g_signal_connect (row, "notify::expanded", G_CALLBACK (expanded_cb), details);
  adw_expander_row_add_prefix (ADW_EXPANDER_ROW (row), icon);
  return row;
}
