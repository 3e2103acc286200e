#include "ui/safety/dba-account-page.h"

#include "base/dba-task.h"
#include "db/dba-engine.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/editor/dba-language.h"
#include "ui/theme/dba-theme.h"

#include <glib/gi18n.h>

struct _DbaAccountPage
{
  AdwPreferencesPage parent_instance;

  AdwActionRow *verdict_row;
  GtkImage *verdict_icon;
  GtkSourceBuffer *grants;

  DbaGuard *guard;
  GtkWidget *warning;
  GCancellable *checking, *building;
};

G_DEFINE_FINAL_TYPE (DbaAccountPage, dba_account_page, ADW_TYPE_PREFERENCES_PAGE)

static void
show_verdict (DbaAccountPage *self, const char *icon, const char *style, const char *title,
              const char *text)
{
  gtk_image_set_from_icon_name (self->verdict_icon, icon);
  gtk_widget_add_css_class (GTK_WIDGET (self->verdict_icon), style);
  dba_action_row_set_text (self->verdict_row, title, text);
}

static void
check_worker (GTask *task, gpointer guard, gpointer unused, GCancellable *cancellable)
{
  GError *error = NULL;
  gboolean can_write = dba_guard_check_account_can_write (guard, cancellable, &error);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, can_write);
}

/* The tasks do not hold the page, which is gone if they were cancelled. */
static void
checked_cb (GObject *guard, GAsyncResult *result, gpointer page)
{
  DbaAccountPage *self = page;
  g_autoptr (GError) error = NULL;
  gboolean can_write = g_task_propagate_boolean (G_TASK (result), &error);

  if (dba_was_cancelled (result))
    return;

  gtk_widget_set_visible (self->warning, can_write);
  if (error != NULL)
    show_verdict (self, "dialog-error-symbolic", "error", _ ("The Account Cannot Be Checked"),
                  error->message);
  else if (can_write)
    show_verdict (self, "dialog-warning-symbolic", "warning", _ ("This Account Can Change Data"),
                  _ ("Only DB Agent’s own checks hold the agent back"));
  else
    show_verdict (self, "emblem-ok-symbolic", "success", _ ("This Account Can Only Read"),
                  _ ("It has been granted no right to change a table"));
}

static void
build_worker (GTask *task, gpointer guard, gpointer unused, GCancellable *cancellable)
{
  GError *error = NULL;
  char *sql = dba_guard_build_grants (guard, cancellable, &error);

  dba_task_return (task, sql, g_free, error);
}

static void
built_cb (GObject *guard, GAsyncResult *result, gpointer page)
{
  DbaAccountPage *self = page;
  g_autoptr (GError) error = NULL;
  g_autofree char *sql = g_task_propagate_pointer (G_TASK (result), &error);

  if (dba_was_cancelled (result))
    return;

  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (self->grants), sql != NULL ? g_strchomp (sql) : "",
                            -1);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "account.copy", sql != NULL);
  if (error != NULL)
    dba_ui_report (GTK_WIDGET (self), error);
}

static void
build_grants (DbaAccountPage *self)
{
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)) || self->guard == NULL)
    return;

  dba_cancel_and_renew (&self->building);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "account.copy", FALSE);
  dba_task_run (self->guard, build_worker, NULL, NULL, self->building, built_cb, self);
}

static void
copy_action (GtkWidget *widget, const char *action, GVariant *unused)
{
  g_autofree char *sql = NULL;

  g_object_get (DBA_ACCOUNT_PAGE (widget)->grants, "text", &sql, NULL);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), sql);
  dba_ui_toast (widget, _ ("Statements copied"));
}

static void
dba_account_page_dispose (GObject *object)
{
  DbaAccountPage *self = DBA_ACCOUNT_PAGE (object);

  dba_cancel_and_clear (&self->checking);
  dba_cancel_and_clear (&self->building);
  g_clear_object (&self->guard);

  G_OBJECT_CLASS (dba_account_page_parent_class)->dispose (object);
}

static void
dba_account_page_class_init (DbaAccountPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_account_page_dispose;

  g_type_ensure (GTK_SOURCE_TYPE_VIEW);
  g_type_ensure (GTK_SOURCE_TYPE_BUFFER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/safety/dba-account-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaAccountPage, verdict_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAccountPage, verdict_icon);
  gtk_widget_class_bind_template_child (widget_class, DbaAccountPage, grants);
  gtk_widget_class_install_action (widget_class, "account.copy", NULL, copy_action);
}

static void
dba_account_page_init (DbaAccountPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
dba_account_page_set_database (DbaAccountPage *self, DbaGuard *guard, GtkWidget *warning)
{
  self->guard = g_object_ref (guard);
  self->warning = warning;
  self->checking = g_cancellable_new ();
  gtk_source_buffer_set_language (
      self->grants,
      dba_language_get_sql (dba_connection_get_engine (dba_guard_get_connection (guard))->dialect));
  dba_theme_bind_buffer (self->grants);

  g_signal_connect_after (self, "map", G_CALLBACK (build_grants), NULL);
  g_signal_connect_object (guard, "changed", G_CALLBACK (build_grants), self, G_CONNECT_SWAPPED);
  dba_task_run (guard, check_worker, NULL, NULL, self->checking, checked_cb, self);
}
