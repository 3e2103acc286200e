#include "ui/chat/dba-request-window.h"

#include "base/dba-task.h"
#include "ui/chat/dba-request-log.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-lazy-list.h"
#include "ui/common/dba-ui.h"
#include "ui/markdown/dba-code-view.h"

#include <glib/gi18n.h>

struct _DbaRequestWindow
{
  AdwWindow parent_instance;

  AdwWindowTitle *title;
  GtkWidget *empty_page;
  GtkLabel *host_label;
  GtkLabel *url_label;
  GtkCheckButton *exact_button;
  DbaLazyList *list;

  GPtrArray *requests;
  guint shown;
  GtkStringList *pieces;
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (DbaRequestWindow, dba_request_window, ADW_TYPE_WINDOW)

static GtkWidget *
build_piece (gpointer item)
{
  return dba_code_label_new (gtk_string_object_get_string (item), "plain");
}

static int
guess_piece_height (gpointer item)
{
  return 18 + strlen (gtk_string_object_get_string (item)) / 2;
}

static const DbaRowFactory piece_factory = { build_piece, guess_piece_height };

static void
outline_worker (GTask *task, gpointer source, gpointer request, GCancellable *cancellable)
{
  g_task_return_pointer (task, dba_sent_request_split (request, FALSE),
                         (GDestroyNotify) g_strfreev);
}

static void
exact_worker (GTask *task, gpointer source, gpointer request, GCancellable *cancellable)
{
  g_task_return_pointer (task, dba_sent_request_split (request, TRUE), (GDestroyNotify) g_strfreev);
}

static void
split_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  DbaRequestWindow *self = data;
  g_auto (GStrv) pieces = g_task_propagate_pointer (G_TASK (result), NULL);

  if (pieces != NULL)
    gtk_string_list_splice (self->pieces, 0, g_list_model_get_n_items (G_LIST_MODEL (self->pieces)),
                            (const char *const *) pieces);
}

static void
show_address (DbaRequestWindow *self, const DbaSentRequest *request)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (request->time / G_USEC_PER_SEC);
  g_autofree char *clock = g_date_time_format (time, "%X");
  g_autofree char *size = g_format_size (request->length);
  g_autofree char *host = dba_sent_request_dup_host (request);
  g_autofree char *heading = g_strdup_printf (_ ("%s to %s"), size, host);
  g_autofree char *position =
      g_strdup_printf (_ ("Request %u of %u, at %s"), self->shown + 1, self->requests->len, clock);

  adw_window_title_set_subtitle (self->title, position);
  gtk_label_set_text (self->host_label, heading);
  gtk_label_set_text (self->url_label, request->url);
}

static void
show_request (DbaRequestWindow *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  guint n_requests = self->requests->len;

  gtk_widget_action_set_enabled (widget, "request.previous", self->shown > 0);
  gtk_widget_action_set_enabled (widget, "request.next", self->shown + 1 < n_requests);
  gtk_widget_action_set_enabled (widget, "request.copy", n_requests > 0);
  gtk_widget_set_visible (self->empty_page, n_requests == 0);
  if (n_requests == 0)
    return;

  show_address (self, self->requests->pdata[self->shown]);
  dba_cancel_and_renew (&self->cancellable);
  dba_task_run (NULL,
                gtk_check_button_get_active (self->exact_button) ? exact_worker : outline_worker,
                dba_sent_request_ref (self->requests->pdata[self->shown]),
                (GDestroyNotify) dba_sent_request_unref, self->cancellable, split_cb, self);
}

static void
step_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  DbaRequestWindow *self = DBA_REQUEST_WINDOW (widget);

  self->shown += g_str_equal (action, "request.next") ? 1 : -1;
  show_request (self);
}

static void
copy_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  DbaRequestWindow *self = DBA_REQUEST_WINDOW (widget);
  DbaSentRequest *request = self->requests->pdata[self->shown];

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), request->body);
  dba_ui_toast (widget, _ ("Request copied"));
}

static void
dba_request_window_dispose (GObject *object)
{
  DbaRequestWindow *self = DBA_REQUEST_WINDOW (object);

  dba_cancel_and_clear (&self->cancellable);
  g_clear_object (&self->pieces);
  g_clear_pointer (&self->requests, g_ptr_array_unref);

  G_OBJECT_CLASS (dba_request_window_parent_class)->dispose (object);
}

static void
dba_request_window_class_init (DbaRequestWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_request_window_dispose;

  g_type_ensure (DBA_TYPE_LAZY_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/chat/dba-request-window.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaRequestWindow, title);
  gtk_widget_class_bind_template_child (widget_class, DbaRequestWindow, empty_page);
  gtk_widget_class_bind_template_child (widget_class, DbaRequestWindow, host_label);
  gtk_widget_class_bind_template_child (widget_class, DbaRequestWindow, url_label);
  gtk_widget_class_bind_template_child (widget_class, DbaRequestWindow, exact_button);
  gtk_widget_class_bind_template_child (widget_class, DbaRequestWindow, list);
  gtk_widget_class_bind_template_callback (widget_class, show_request);
  gtk_widget_class_install_action (widget_class, "request.previous", NULL, step_cb);
  gtk_widget_class_install_action (widget_class, "request.next", NULL, step_cb);
  gtk_widget_class_install_action (widget_class, "request.copy", NULL, copy_cb);
}

static void
dba_request_window_init (DbaRequestWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->requests = dba_request_log_new ();
  self->pieces = gtk_string_list_new (NULL);
  dba_lazy_list_bind (self->list, G_LIST_MODEL (self->pieces), &piece_factory);
}

void
dba_request_window_present (GtkWidget *parent, GPtrArray *log, guint question)
{
  DbaRequestWindow *self = g_object_new (DBA_TYPE_REQUEST_WINDOW, NULL);

  self->shown = MAX (log->len, 1) - 1;
  for (guint i = 0; i < log->len; i++)
    {
      g_ptr_array_add (self->requests, dba_sent_request_ref (log->pdata[i]));
      if (((DbaSentRequest *) log->pdata[i])->question == question)
        self->shown = i;
    }

  show_request (self);
  dba_ui_present (parent, GTK_WINDOW (self));
}
