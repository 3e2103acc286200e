#include "ui/connect/dba-connect-dialog.h"

#include "base/dba-error.h"
#include "base/dba-secrets.h"
#include "base/dba-task.h"
#include "engines/dba-engines.h"
#include "ui/common/dba-ui.h"
#include "ui/connect/dba-connect-job.h"

#include <glib/gi18n.h>

/* A URL loses its password here, as that would otherwise win over the one that is typed. */
static char *
dup_id (const char *database)
{
  g_autoptr (DbaAddress) address =
      dba_engines_is_url (database) ? dba_engines_parse_url (database, NULL) : NULL;

  return address != NULL ? dba_address_to_url (address) : g_strdup (database);
}

static void
store_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GStrv login = data;
  GError *error = NULL;

  if (login[2] != NULL)
    dba_connect_store_password (login[2], login[1], &error);
  else
    dba_secrets_store (login[0], _ ("SSH login of DB Agent"), login[1], NULL, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
stored_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkWidget) parent = data;
  g_autoptr (GError) error = NULL;

  g_task_propagate_pointer (G_TASK (result), &error);
  if (error != NULL && gtk_widget_get_visible (parent))
    dba_connect_report_keyring (parent, error);
}

/* The connection does not wait for the keyring, which may be stuck. */
static void
connect_cb (GtkWindow *dialog)
{
  GtkWidget *parent = GTK_WIDGET (gtk_window_get_transient_for (dialog));
  const char *database = g_object_get_data (G_OBJECT (dialog), "database");
  const char *password = gtk_editable_get_text (g_object_get_data (G_OBJECT (dialog), "entry"));
  const char *id = g_object_get_data (G_OBJECT (dialog), "secret");
  const char *action = g_object_get_data (G_OBJECT (dialog), "action");
  const char *login[] = { id, password, database, NULL };

  dba_secrets_remember (id, password);
  if (gtk_check_button_get_active (g_object_get_data (G_OBJECT (dialog), "keep")))
    dba_task_run (NULL, store_worker, g_strdupv ((GStrv) login), (GDestroyNotify) g_strfreev, NULL,
                  stored_cb, g_object_ref (parent));

  gtk_widget_activate_action (parent, action, database != NULL ? "s" : NULL, database);
}

/* GTK 4.8 would tell the password entry of its lost focus after freeing it. */
static void
unmap_cb (GtkWindow *dialog)
{
  gtk_window_set_focus (dialog, NULL);
}

/* @database is the parameter of @action, or NULL. */
static void
present (GtkWidget *parent, const GError *cause, const char *secret_id, const char *action,
         const char *database)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/dbagent/App/ui/connect/dba-password-dialog.ui");
  GObject *dialog = gtk_builder_get_object (builder, "dialog");
  GObject *entry = gtk_builder_get_object (builder, "entry");

  g_object_set (dialog, "body", cause->message, "transient-for", gtk_widget_get_root (parent),
                NULL);
  g_object_set_data_full (dialog, "database", g_strdup (database), g_free);
  g_object_set_data_full (dialog, "secret", g_strdup (secret_id), g_free);
  g_object_set_data_full (dialog, "action", g_strdup (action), g_free);
  g_object_set_data (dialog, "entry", entry);
  g_object_set_data (dialog, "keep", gtk_builder_get_object (builder, "keep"));
  g_signal_connect (dialog, "response::connect", G_CALLBACK (connect_cb), NULL);
  g_signal_connect (dialog, "unmap", G_CALLBACK (unmap_cb), NULL);

  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (GTK_WIDGET (entry));
}

void
dba_password_dialog_present (GtkWidget *parent, DbaCore *core, const char *database,
                             const GError *cause)
{
  g_autofree char *id = dup_id (database);
  g_autofree char *secret_id = g_strconcat ("database/", id, NULL);

  present (parent, cause, secret_id, "win.open-database", id);
}

void
dba_secret_dialog_present (GtkWidget *parent, const GError *cause, const char *action)
{
  present (parent, cause, dba_error_get_secret_id (cause), action, NULL);
}
