#include "ui/connect/dba-connect-dialog.h"

#include "base/dba-error.h"
#include "base/dba-task.h"
#include "db/dba-form-fields.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/connect/dba-address-form.h"
#include "ui/connect/dba-color-choice.h"
#include "ui/connect/dba-connect-job.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (DbaConnectDialog, dba_connect_dialog, DBA, CONNECT_DIALOG, AdwWindow)

struct _DbaConnectDialog
{
  AdwWindow parent_instance;

  DbaAddressForm *form;
  GtkEditable *name_row;
  DbaColorChoice *color_choice;
  GtkSwitch *production_switch;
  GtkWidget *password_group;
  GtkSwitch *keyring_switch;
  GtkEditable *variable_row;
  GtkWidget *outcome;
  GtkImage *outcome_icon;
  GtkLabel *outcome_label;
  GtkLabel *hint_label;
  GtkWidget *spinner;
  GtkWidget *save_button;

  DbaCore *core;
  DbaProfile *source; /* being edited or copied, or NULL */
  gboolean replaces_source;
  char *suggested_name;
  GCancellable *cancellable; /* of the running job */
};

G_DEFINE_FINAL_TYPE (DbaConnectDialog, dba_connect_dialog, ADW_TYPE_WINDOW)

static void
show_outcome (DbaConnectDialog *self, gboolean is_good, const char *message, const char *hint)
{
  gtk_image_set_from_icon_name (self->outcome_icon,
                                is_good ? "emblem-ok-symbolic" : "dialog-warning-symbolic");
  gtk_widget_set_css_classes (GTK_WIDGET (self->outcome_icon),
                              (const char *[]){ is_good ? "success" : "error", NULL });
  dba_label_show_text (self->outcome_label, message);
  dba_label_show_text (self->hint_label, hint);
  gtk_widget_set_visible (self->outcome, TRUE);
}

static void
show_success (DbaConnectDialog *self, const DbaConnectJob *job)
{
  const DbaAddress *address = job->address;
  g_autofree char *message = g_strdup_printf (_ ("Connected to %s"), job->version);
  const char *hint = NULL;

  if (dba_address_get_option (address, "ssh") != NULL)
    hint = job->is_encrypted ? _ ("Through the SSH tunnel, and encrypted with TLS.")
                             : _ ("Through the SSH tunnel.");
  else if (job->is_encrypted)
    hint = _ ("The connection is encrypted.");
  else if (address->host != NULL && !dba_address_is_socket (address)
           && address->engine->default_port != 0)
    hint = _ ("The connection is not encrypted.");

  show_outcome (self, TRUE, message, hint);
}

static void
stop (DbaConnectDialog *self)
{
  g_cancellable_cancel (self->cancellable);
}

static void
set_busy (DbaConnectDialog *self, gboolean is_busy)
{
  gtk_widget_set_visible (self->spinner, is_busy);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "connection.test", !is_busy);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "connection.connect", !is_busy);
  gtk_widget_set_visible (self->outcome, FALSE);
  gtk_widget_set_visible (self->save_button, FALSE);
}

static void
finish (DbaConnectDialog *self, const DbaConnectJob *job)
{
  GtkWidget *parent = GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self)));

  gtk_window_destroy (GTK_WINDOW (self));
  if (job->replaces_source && !g_str_equal (job->source, job->profile->name))
    gtk_widget_activate_action (parent, "win.close-database", "s", job->source);
  if (job->keyring_error != NULL)
    dba_connect_report_keyring (parent, job->keyring_error);

  if (job->tests)
    gtk_widget_activate_action (parent, "win.open-database", "s", job->profile->name);
  else
    dba_ui_toast (parent, _ ("Saved “%s”"), job->profile->name);
}

static void
job_done_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  GWeakRef *dialog = data;
  g_autoptr (GtkWidget) widget = g_weak_ref_get (dialog);
  DbaConnectDialog *self = DBA_CONNECT_DIALOG (widget);
  const DbaConnectJob *job = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;

  g_weak_ref_clear (dialog);
  g_free (dialog);
  if (self == NULL || !gtk_widget_get_visible (widget))
    return;

  g_clear_object (&self->cancellable);
  set_busy (self, FALSE);
  g_task_propagate_pointer (G_TASK (result), &error);

  if (error == NULL)
    (job->saves ? finish : show_success) (self, job);
  else if (!dba_error_is_cancelled (error))
    {
      show_outcome (self, FALSE, error->message, dba_error_get_hint (error));
      gtk_widget_set_visible (self->save_button, job->failed_to_connect);
    }

  if (dba_error_get_secret_id (error) != NULL)
    dba_secret_dialog_present (widget, error,
                               job->saves ? "connection.connect" : "connection.test");
}

/* A job that is stopped too late has saved all the same, and must say so. */
static void
job_worker (GTask *task, gpointer source, gpointer job, GCancellable *cancellable)
{
  GError *error = NULL;

  g_task_set_check_cancellable (task, FALSE);
  dba_connect_job_run (job, cancellable, &error);
  dba_task_return (task, NULL, NULL, error);
}

static DbaProfile *
read_profile (DbaConnectDialog *self, const DbaAddress *address)
{
  DbaProfile *profile =
      self->source != NULL ? dba_profile_copy (self->source) : dba_profile_new (NULL, NULL);
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (self->name_row)));
  g_autofree char *variable = g_strstrip (g_strdup (gtk_editable_get_text (self->variable_row)));
  g_autofree char *title = dba_address_dup_title (address);
  g_autofree char *url = dba_address_to_url (address);

  dba_address_set_field (&profile->name, *name != '\0' ? name : title);
  dba_address_set_field (&profile->url, url);
  dba_address_set_field (&profile->password_env, variable + (*variable == '$'));
  dba_address_set_field (&profile->color, dba_color_choice_get_color (self->color_choice));
  profile->production = gtk_switch_get_active (self->production_switch);

  return profile;
}

static void
start_job (DbaConnectDialog *self, gboolean tests, gboolean saves)
{
  g_autoptr (GError) error = NULL;
  DbaAddress *address = dba_address_form_dup_address (self->form, &error);
  DbaConnectJob *job = NULL;
  GWeakRef *dialog = NULL;

  if (address == NULL)
    {
      show_outcome (self, FALSE, error->message, NULL);
      return;
    }

  job = g_new (DbaConnectJob, 1);
  *job = (DbaConnectJob){
    .core = g_object_ref (self->core),
    .address = address,
    .profile = read_profile (self, address),
    .source = self->source != NULL ? g_strdup (self->source->name) : NULL,
    .replaces_source = self->replaces_source,
    .uses_keyring = gtk_switch_get_active (self->keyring_switch),
    .tests = tests,
    .saves = saves,
  };

  dialog = g_new (GWeakRef, 1);
  g_weak_ref_init (dialog, self);
  self->cancellable = g_cancellable_new ();
  set_busy (self, TRUE);
  dba_task_run (NULL, job_worker, job, (GDestroyNotify) dba_connect_job_free, self->cancellable,
                job_done_cb, dialog);
}

static void
action_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaConnectDialog *self = DBA_CONNECT_DIALOG (widget);

  if (g_str_equal (action, "connection.stop"))
    stop (self);
  else if (self->cancellable == NULL)
    start_job (self, !g_str_equal (action, "connection.save"),
               !g_str_equal (action, "connection.test"));
}

/* The name follows the address until the person gives one. */
static void
suggest_name (DbaConnectDialog *self)
{
  g_autoptr (DbaAddress) address = dba_address_form_dup_address (self->form, NULL);
  const char *name = gtk_editable_get_text (self->name_row);

  if (address == NULL || (*name != '\0' && g_strcmp0 (name, self->suggested_name) != 0))
    return;

  g_free (self->suggested_name);
  self->suggested_name = dba_address_dup_title (address);
  gtk_editable_set_text (self->name_row, self->suggested_name);
}

/* An outcome, shown or on its way, was about another address. */
static void
address_changed_cb (DbaConnectDialog *self)
{
  stop (self);
  gtk_widget_set_visible (self->outcome, FALSE);
  gtk_widget_set_visible (self->save_button, FALSE);
  gtk_widget_set_visible (
      self->password_group,
      dba_engine_shows_field (dba_address_form_get_engine (self->form), "password"));
  suggest_name (self);
}

static void
dba_connect_dialog_unmap (GtkWidget *widget)
{
  stop (DBA_CONNECT_DIALOG (widget));

  GTK_WIDGET_CLASS (dba_connect_dialog_parent_class)->unmap (widget);
}

static void
dba_connect_dialog_finalize (GObject *object)
{
  DbaConnectDialog *self = DBA_CONNECT_DIALOG (object);

  g_clear_object (&self->core);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->source, dba_profile_free);
  g_free (self->suggested_name);

  G_OBJECT_CLASS (dba_connect_dialog_parent_class)->finalize (object);
}

static void
dba_connect_dialog_class_init (DbaConnectDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_connect_dialog_finalize;
  widget_class->unmap = dba_connect_dialog_unmap;

  g_type_ensure (DBA_TYPE_ADDRESS_FORM);
  g_type_ensure (DBA_TYPE_COLOR_CHOICE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/connect/dba-connect-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, form);
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, name_row);
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, color_choice);
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, production_switch);
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, password_group);
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, keyring_switch);
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, variable_row);
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, outcome);
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, outcome_icon);
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, outcome_label);
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, hint_label);
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, spinner);
  gtk_widget_class_bind_template_child (widget_class, DbaConnectDialog, save_button);
  gtk_widget_class_bind_template_callback (widget_class, address_changed_cb);
  gtk_widget_class_install_action (widget_class, "connection.test", NULL, action_cb);
  gtk_widget_class_install_action (widget_class, "connection.connect", NULL, action_cb);
  gtk_widget_class_install_action (widget_class, "connection.save", NULL, action_cb);
  gtk_widget_class_install_action (widget_class, "connection.stop", NULL, action_cb);
}

static void
dba_connect_dialog_init (DbaConnectDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
load_source (DbaConnectDialog *self, const DbaProfile *profile, gboolean duplicate)
{
  g_autofree char *copy_name = g_strdup_printf (_ ("%s (Copy)"), profile->name);

  self->source = dba_profile_copy (profile);
  self->replaces_source = !duplicate;

  gtk_window_set_title (GTK_WINDOW (self),
                        duplicate ? _ ("Duplicate Connection") : _ ("Edit Connection"));
  gtk_editable_set_text (self->name_row, duplicate ? copy_name : profile->name);
  gtk_editable_set_text (self->variable_row, profile->password_env ?: "");
  gtk_switch_set_active (self->production_switch, profile->production);
  dba_color_choice_set_color (self->color_choice, profile->color);
  dba_address_form_set_url (self->form, profile->url);
  dba_address_form_keep_password (self->form);
}

void
dba_connect_dialog_present (GtkWidget *parent, DbaCore *core, const DbaProfile *profile,
                            gboolean duplicate)
{
  DbaConnectDialog *self = g_object_new (dba_connect_dialog_get_type (), NULL);

  self->core = g_object_ref (core);
  if (profile != NULL && profile->name == NULL)
    dba_address_form_set_url (self->form, profile->url);
  else if (profile != NULL)
    load_source (self, profile, duplicate);

  dba_ui_present (parent, GTK_WINDOW (self));
  gtk_widget_child_focus (GTK_WIDGET (self->form), GTK_DIR_TAB_FORWARD);
}
