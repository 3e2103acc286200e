#include "ui/safety/dba-safety.h"

#include "base/dba-error.h"
#include "base/dba-task.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-lazy-list.h"
#include "ui/common/dba-status-page.h"
#include "ui/common/dba-ui.h"
#include "ui/safety/dba-audit-row.h"

#include <glib/gi18n.h>

#define MAX_ENTRIES 1000

#define DBA_TYPE_AUDIT_WINDOW (dba_audit_window_get_type ())
G_DECLARE_FINAL_TYPE (DbaAuditWindow, dba_audit_window, DBA, AUDIT_WINDOW, AdwWindow)

struct _DbaAuditWindow
{
  AdwWindow parent_instance;

  AdwWindowTitle *title;
  GtkSpinner *spinner;
  GtkEditable *search;
  GtkDropDown *filter;
  GtkStack *stack;
  GtkWidget *scroller;
  DbaLazyList *list;
  AdwStatusPage *status;

  char *path;
  GPtrArray *entries; /* of DbaAuditEntry, which the items point to */
  GListStore *items;
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (DbaAuditWindow, dba_audit_window, ADW_TYPE_WINDOW)

/* In the order of the drop-down. */
static const guint filters[] = {
  G_MAXUINT,
  1 << DBA_AUDIT_READ | 1 << DBA_AUDIT_VALIDATED,
  1 << DBA_AUDIT_STATEMENT,
  1 << DBA_AUDIT_APPROVED | 1 << DBA_AUDIT_DECLINED | 1 << DBA_AUDIT_COMMITTED,
  1 << DBA_AUDIT_UNMASKED,
  1 << DBA_AUDIT_REFUSED | 1 << DBA_AUDIT_FAILED,
};

typedef struct
{
  char *path;
  char *words;
  guint events;
} Search;

static void
search_free (gpointer data)
{
  Search *search = data;

  g_free (search->path);
  g_free (search->words);
  g_free (search);
}

static void
search_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Search *search = data;
  GError *error = NULL;
  GPtrArray *entries = dba_audit_search (search->path, search->words, search->events, MAX_ENTRIES,
                                         cancellable, &error);

  dba_task_return (task, entries, (GDestroyNotify) g_ptr_array_unref, error);
}

static GtkWidget *
build_row (gpointer item)
{
  return dba_audit_row_new (g_object_get_data (item, "entry"));
}

static int
guess_row_height (gpointer item)
{
  return dba_audit_row_guess_height (g_object_get_data (item, "entry"));
}

static const DbaRowFactory row_factory = { build_row, guess_row_height };

static void
show_entries (DbaAuditWindow *self, GPtrArray *entries)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);
  guint n = entries->len;
  g_autofree char *count = n < MAX_ENTRIES
                               ? g_strdup_printf (ngettext ("%u entry", "%u entries", n), n)
                               : g_strdup_printf (_ ("The newest %'u entries"), n);

  for (guint i = 0; i < n; i++)
    {
      g_ptr_array_add (items, g_object_new (G_TYPE_OBJECT, NULL));
      g_object_set_data (items->pdata[i], "entry", entries->pdata[i]);
    }

  g_list_store_remove_all (self->items);
  g_clear_pointer (&self->entries, g_ptr_array_unref);
  self->entries = g_ptr_array_ref (entries);
  g_list_store_splice (self->items, 0, 0, items->pdata, n);
  adw_window_title_set_subtitle (self->title, count);
  gtk_stack_set_visible_child (self->stack, self->scroller);
}

static void
show_status (DbaAuditWindow *self, const char *icon, const char *title, const char *text)
{
  dba_status_page_set (self->status, icon, title, text);
  adw_window_title_set_subtitle (self->title, "");
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->status));
}

static void
found_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaAuditWindow *self = DBA_AUDIT_WINDOW (source);
  const Search *search = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) entries = g_task_propagate_pointer (G_TASK (result), &error);

  if (dba_was_cancelled (result))
    return;

  gtk_spinner_stop (self->spinner);
  if (entries == NULL)
    show_status (self, "dialog-error-symbolic", _ ("The Log Cannot Be Read"), error->message);
  else if (entries->len > 0)
    show_entries (self, entries);
  else if (*search->words != '\0' || search->events != G_MAXUINT)
    show_status (self, "edit-find-symbolic", _ ("No Results Found"), _ ("Try a different search"));
  else
    show_status (self, "document-open-recent-symbolic", _ ("Nothing Logged Yet"),
                 _ ("Every statement, refusal, approval and unmasking is listed here"));
}

static void
start_search (DbaAuditWindow *self)
{
  Search search = { g_strdup (self->path), g_strdup (gtk_editable_get_text (self->search)),
                    filters[gtk_drop_down_get_selected (self->filter)] };

  dba_cancel_and_renew (&self->cancellable);
  gtk_spinner_start (self->spinner);
  dba_task_run (self, search_worker, g_memdup2 (&search, sizeof search), search_free,
                self->cancellable, found_cb, NULL);
}

static void
refresh_action (GtkWidget *widget, const char *action, GVariant *unused)
{
  start_search (DBA_AUDIT_WINDOW (widget));
}

static void
dba_audit_window_unrealize (GtkWidget *widget)
{
  /* A search holds the window, so this is the last moment that is sure to come before its end. */
  g_cancellable_cancel (DBA_AUDIT_WINDOW (widget)->cancellable);

  GTK_WIDGET_CLASS (dba_audit_window_parent_class)->unrealize (widget);
}

static void
dba_audit_window_finalize (GObject *object)
{
  DbaAuditWindow *self = DBA_AUDIT_WINDOW (object);

  g_clear_object (&self->cancellable);
  g_object_unref (self->items);
  g_clear_pointer (&self->entries, g_ptr_array_unref);
  g_free (self->path);

  G_OBJECT_CLASS (dba_audit_window_parent_class)->finalize (object);
}

static void
dba_audit_window_class_init (DbaAuditWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_audit_window_finalize;
  widget_class->unrealize = dba_audit_window_unrealize;

  g_type_ensure (DBA_TYPE_LAZY_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/safety/dba-audit-window.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaAuditWindow, title);
  gtk_widget_class_bind_template_child (widget_class, DbaAuditWindow, spinner);
  gtk_widget_class_bind_template_child (widget_class, DbaAuditWindow, search);
  gtk_widget_class_bind_template_child (widget_class, DbaAuditWindow, filter);
  gtk_widget_class_bind_template_child (widget_class, DbaAuditWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaAuditWindow, scroller);
  gtk_widget_class_bind_template_child (widget_class, DbaAuditWindow, list);
  gtk_widget_class_bind_template_child (widget_class, DbaAuditWindow, status);
  gtk_widget_class_bind_template_callback (widget_class, start_search);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);
  gtk_widget_class_install_action (widget_class, "audit.refresh", NULL, refresh_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F5, 0, "audit.refresh", NULL);
}

static void
dba_audit_window_init (DbaAuditWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->items = g_list_store_new (G_TYPE_OBJECT);
  dba_lazy_list_bind (self->list, G_LIST_MODEL (self->items), &row_factory);
}

void
dba_audit_window_present (GtkWidget *parent, const char *audit_path)
{
  DbaAuditWindow *self = g_object_new (DBA_TYPE_AUDIT_WINDOW, NULL);

  self->path = g_strdup (audit_path);
  start_search (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  dba_ui_present (parent, GTK_WINDOW (self));
}
