#include "ui/chat/dba-fold.h"

#include "app/dba-text.h"
#include "ui/chat/dba-chat-widgets.h"
#include "ui/common/dba-lazy-list.h"
#include "ui/common/dba-widgets.h"

#define MAX_SUBJECT_CHARS 120

static void
fold_free (gpointer data)
{
  g_object_unref (((DbaFold *) data)->item);
  g_free (data);
}

static void
update (DbaFold *self)
{
  gboolean expanded = self->item->expanded;

  if (expanded && self->body == NULL)
    self->body = dba_chat_box_add (self->row, self->build_body (self->item));
  if (self->body != NULL)
    gtk_widget_set_visible (self->body, expanded);

  dba_widget_set_class (self->row, "expanded", expanded);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_STATE_EXPANDED,
                               expanded, -1);
}

static void
clicked_cb (DbaFold *self)
{
  /* What unfolds goes below the pointer, and does not push the row from under it. */
  if (!self->item->expanded)
    dba_lazy_list_hold (DBA_LAZY_LIST (gtk_widget_get_ancestor (self->row, DBA_TYPE_LAZY_LIST)));

  self->item->expanded = !self->item->expanded;
  update (self);
}

static GtkWidget *
new_summary (GtkWidget *icon, const char *title)
{
  GtkWidget *summary = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 8, "");
  GtkWidget *name = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 3, "name");

  dba_chat_box_add (summary, icon);
  dba_chat_box_add (summary, name);
  dba_chat_box_add (name, gtk_label_new (title));
  dba_chat_box_add (
      name, g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic", "pixel-size", 10, NULL));

  return summary;
}

DbaFold *
dba_fold_new (DbaChatItem *item, GtkWidget *icon, const char *title,
              GtkWidget *(*build_body) (DbaChatItem *item))
{
  DbaFold *self = g_new0 (DbaFold, 1);

  self->item = g_object_ref (item);
  self->build_body = build_body;
  self->summary = new_summary (icon, title);
  self->row = dba_chat_box_new (GTK_ORIENTATION_VERTICAL, 0, "step");
  self->header = dba_chat_box_add (self->row, dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 0, ""));
  self->button = dba_chat_box_add (
      self->header, g_object_new (GTK_TYPE_BUTTON, "child", self->summary, "hexpand", TRUE,
                                  "has-frame", FALSE, "focus-on-click", FALSE, NULL));
  gtk_widget_add_css_class (self->button, "summary");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  title, -1);

  g_object_set_data_full (G_OBJECT (self->row), "fold", self, fold_free);
  g_signal_connect_swapped (self->button, "clicked", G_CALLBACK (clicked_cb), self);
  update (self);

  return self;
}

DbaFold *
dba_fold_get (GtkWidget *row)
{
  return g_object_get_data (G_OBJECT (row), "fold");
}

void
dba_fold_add_subject (DbaFold *self, const char *text, gboolean is_code)
{
  g_autofree char *subject = dba_text_shorten (text, MAX_SUBJECT_CHARS);
  GtkWidget *label =
      dba_chat_line_new (subject, is_code ? "monospace dim-label subject" : "caption dim-label");

  gtk_widget_set_hexpand (dba_chat_box_add (self->summary, label), TRUE);
}
