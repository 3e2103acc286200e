#include "ui/knowledge/dba-knowledge-widgets.h"

#include "app/dba-text.h"
#include "base/dba-task.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

#define MAX_CHARS_A_LINE 200

GtkWidget *
dba_knowledge_label_new (const char *text, int n_lines, const char *classes)
{
  g_autofree char *start = dba_text_shorten (text, (glong) n_lines * MAX_CHARS_A_LINE);
  g_auto (GStrv) names = g_strsplit (classes, " ", -1);

  return g_object_new (GTK_TYPE_LABEL, "label", start, "xalign", 0.0, "wrap", n_lines > 1,
                       "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", n_lines > 1 ? n_lines : -1,
                       "ellipsize", PANGO_ELLIPSIZE_END, "css-classes", names, NULL);
}

GtkWidget *
dba_knowledge_row_new (const char *name, GtkBox **labels)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  *labels = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 3,
                          "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, "margin-end", 6, NULL);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (*labels));
  gtk_widget_add_css_class (row, "lesson");
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);

  return row;
}

void
dba_knowledge_row_add_button (GtkWidget *row, const char *icon, const char *label,
                              const char *action, GVariant *target)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "valign", GTK_ALIGN_CENTER, "has-frame",
                    FALSE, "action-target", target, "action-name", action, NULL);

  dba_ui_set_label (button, label);
  gtk_box_append (GTK_BOX (gtk_list_box_row_get_child (GTK_LIST_BOX_ROW (row))), button);
}

/* Shared by the toast and the task. */
typedef struct
{
  DbaUndoFunc func;
  gpointer data;
  GDestroyNotify free_data;
} Undo;

static void
undo_clear (gpointer data)
{
  ((Undo *) data)->free_data (((Undo *) data)->data);
}

static void
undo_unref (gpointer self)
{
  g_atomic_rc_box_release_full (self, undo_clear);
}

static void
undo_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Undo *undo = data;
  GError *error = NULL;

  undo->func (undo->data, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
undo_cb (AdwToast *toast, GtkWidget *overlay)
{
  dba_task_run (overlay, undo_worker,
                g_atomic_rc_box_acquire (g_object_get_data (G_OBJECT (toast), "undo")), undo_unref,
                NULL, dba_ui_report_cb, NULL);
}

void
dba_knowledge_offer_undo (GtkWidget *widget, const char *text, DbaUndoFunc func, gpointer data,
                          GDestroyNotify free_data)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  g_autofree char *markup = g_markup_escape_text (text, -1);
  g_autoptr (AdwToast) toast = adw_toast_new (markup);
  Undo *undo = g_atomic_rc_box_new (Undo);

  *undo = (Undo){ func, data, free_data };
  g_object_set_data_full (G_OBJECT (toast), "undo", undo, undo_unref);
  if (overlay == NULL)
    return;

  adw_toast_set_button_label (toast, _ ("_Undo"));
  adw_toast_set_priority (toast, ADW_TOAST_PRIORITY_HIGH);
  adw_toast_set_timeout (toast, 30);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_cb), overlay, 0);
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), g_steal_pointer (&toast));
}
