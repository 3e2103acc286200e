#include "ui/editor/dba-history-popover.h"

#include "app/dba-history.h"
#include "app/dba-text.h"
#include "base/dba-task.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/common/dba-wording.h"
#include "ui/editor/dba-statement-row.h"

#include <glib/gi18n.h>

/* Older entries are found by searching. */
#define MAX_ROWS 50

struct _DbaHistoryPopover
{
  GtkPopover parent_instance;

  GtkEditable *search;
  GtkStack *stack;
  GtkWidget *scroller;
  GtkListBox *list;
  AdwStatusPage *empty;

  DbaCore *core;
  GPtrArray *entries; /* of DbaHistoryEntry, one for each row */
  GCancellable *cancellable;
  gboolean open_first; /* Enter was pressed, and the search has yet to answer */
};

G_DEFINE_FINAL_TYPE (DbaHistoryPopover, dba_history_popover, GTK_TYPE_POPOVER)

static GtkWidget *
new_row (const DbaHistoryEntry *entry)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (entry->time / G_USEC_PER_SEC);
  g_autofree char *when = time != NULL ? g_date_time_format (time, _ ("%b %-e, %H:%M")) : NULL;
  g_autofree char *preview = dba_text_shorten (entry->sql, 600);
  g_autofree char *rows = entry->n_rows >= 0 ? dba_wording_row_count (entry->n_rows) : NULL;
  g_autofree char *duration = dba_wording_duration (entry->elapsed_us);
  g_autoptr (GString) caption = g_string_new (NULL);
  GtkWidget *row = gtk_list_box_row_new ();
  GtkWidget *content = dba_statement_row_new ();

  g_string_printf (caption, "%s · %s · ", when ?: "", entry->database);
  if (entry->failed)
    g_string_append (caption, _ ("failed · "));
  else if (rows != NULL)
    g_string_append_printf (caption, "%s · ", rows);
  g_string_append (caption, duration);

  dba_statement_row_set (DBA_STATEMENT_ROW (content), entry->sql, caption->str, entry->failed);
  gtk_list_box_row_set_child (GTK_LIST_BOX_ROW (row), content);
  dba_ui_set_label (row, preview);

  return row;
}

static void
open_entry (DbaHistoryPopover *self, guint index)
{
  const DbaHistoryEntry *entry = self->entries->pdata[index];

  gtk_popover_popdown (GTK_POPOVER (self));
  gtk_widget_activate_action (GTK_WIDGET (self), "win.open-sql", "s", entry->sql);
}

static void
search_worker (GTask *task, gpointer core, gpointer search, GCancellable *cancellable)
{
  GError *error = NULL;
  GPtrArray *entries = dba_history_search (core, search, MAX_ROWS, &error);

  dba_task_return (task, entries, (GDestroyNotify) g_ptr_array_unref, error);
}

static void
searched_cb (GObject *core, GAsyncResult *result, gpointer data)
{
  g_autoptr (DbaHistoryPopover) self = data;
  g_autoptr (GError) error = NULL;
  GPtrArray *entries = g_task_propagate_pointer (G_TASK (result), &error);

  if (entries == NULL)
    {
      dba_ui_report (GTK_WIDGET (self), error);
      return;
    }

  g_clear_pointer (&self->entries, g_ptr_array_unref);
  self->entries = entries;
  dba_widget_empty (self->list);
  for (guint i = 0; i < entries->len; i++)
    gtk_list_box_append (self->list, new_row (entries->pdata[i]));

  adw_status_page_set_title (self->empty, *gtk_editable_get_text (self->search) != '\0'
                                              ? _ ("No Matching Statements")
                                              : _ ("Nothing Run Yet"));
  gtk_stack_set_visible_child (self->stack,
                               entries->len > 0 ? self->scroller : GTK_WIDGET (self->empty));

  if (self->open_first && entries->len > 0)
    open_entry (self, 0);
  self->open_first = FALSE;
}

static void
start_search (DbaHistoryPopover *self)
{
  dba_cancel_and_renew (&self->cancellable);
  dba_task_run (self->core, search_worker, g_strdup (gtk_editable_get_text (self->search)), g_free,
                self->cancellable, searched_cb, g_object_ref (self));
}

static void
search_activate_cb (DbaHistoryPopover *self)
{
  self->open_first = TRUE;
  start_search (self);
}

static void
row_activated_cb (DbaHistoryPopover *self, GtkListBoxRow *row)
{
  open_entry (self, gtk_list_box_row_get_index (row));
}

static void
show_cb (DbaHistoryPopover *self)
{
  gtk_editable_set_text (self->search, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  start_search (self);
}

static void
clear_worker (GTask *task, gpointer source, gpointer core, GCancellable *cancellable)
{
  GError *error = NULL;

  dba_history_clear (core, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
clear_confirmed_cb (GtkWidget *widget, gpointer unused)
{
  dba_task_run (widget, clear_worker, g_object_ref (DBA_HISTORY_POPOVER (widget)->core),
                g_object_unref, NULL, dba_ui_report_cb, NULL);
}

static void
clear_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_popover_popdown (GTK_POPOVER (widget));
  dba_ui_confirm (widget, _ ("Clear the History?"),
                  _ ("The statements that you ran on every database will be forgotten. The audit "
                     "log keeps its own record."),
                  _ ("C_lear"), clear_confirmed_cb, NULL, NULL);
}

static void
dba_history_popover_dispose (GObject *object)
{
  DbaHistoryPopover *self = DBA_HISTORY_POPOVER (object);

  dba_cancel_and_clear (&self->cancellable);
  g_clear_object (&self->core);
  g_clear_pointer (&self->entries, g_ptr_array_unref);

  G_OBJECT_CLASS (dba_history_popover_parent_class)->dispose (object);
}

static void
dba_history_popover_class_init (DbaHistoryPopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_history_popover_dispose;

  gtk_widget_class_install_action (widget_class, "history.clear", NULL, clear_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/editor/dba-history-popover.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaHistoryPopover, search);
  gtk_widget_class_bind_template_child (widget_class, DbaHistoryPopover, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaHistoryPopover, scroller);
  gtk_widget_class_bind_template_child (widget_class, DbaHistoryPopover, list);
  gtk_widget_class_bind_template_child (widget_class, DbaHistoryPopover, empty);
  gtk_widget_class_bind_template_callback (widget_class, show_cb);
  gtk_widget_class_bind_template_callback (widget_class, start_search);
  gtk_widget_class_bind_template_callback (widget_class, search_activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
}

static void
dba_history_popover_init (DbaHistoryPopover *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
dba_history_popover_new (DbaCore *core)
{
  DbaHistoryPopover *self = g_object_new (DBA_TYPE_HISTORY_POPOVER, NULL);

  self->core = g_object_ref (core);
  return GTK_WIDGET (self);
}
