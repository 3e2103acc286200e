#include "ui/common/dba-ui.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

static GtkWindow *
get_window (GtkWidget *widget)
{
  return GTK_WINDOW (gtk_widget_get_root (widget));
}

/* A window is above its own overlay, so for a window we look at its content. */
static AdwToastOverlay *
find_overlay (GtkWidget *widget)
{
  GtkWidget *found = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  GtkWindow *window = get_window (widget);

  if (found == NULL && ADW_IS_APPLICATION_WINDOW (window))
    found = adw_application_window_get_content (ADW_APPLICATION_WINDOW (window));
  else if (found == NULL && ADW_IS_WINDOW (window))
    found = adw_window_get_content (ADW_WINDOW (window));

  if (ADW_IS_TOAST_OVERLAY (found))
    return ADW_TOAST_OVERLAY (found);
  if (window != NULL && gtk_window_get_transient_for (window) != NULL)
    return find_overlay (GTK_WIDGET (gtk_window_get_transient_for (window)));

  return NULL;
}

static AdwToast *
new_toast (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *markup = g_markup_escape_text (g_strdelimit (valid, "\n", ' '), -1);

  return adw_toast_new (markup);
}

static void
show_toast (GtkWidget *widget, AdwToast *toast)
{
  GtkWindow *window = get_window (widget);
  AdwToastOverlay *overlay = find_overlay (widget);

  if (ADW_IS_PREFERENCES_WINDOW (window))
    adw_preferences_window_add_toast (ADW_PREFERENCES_WINDOW (window), toast);
  else if (overlay != NULL)
    adw_toast_overlay_add_toast (overlay, toast);
  else
    g_object_unref (toast);
}

void
dba_ui_toast (GtkWidget *widget, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  show_toast (widget, new_toast (text));
}

void
dba_ui_tell (GtkWidget *widget, const char *heading, const char *text)
{
  g_autofree char *body = g_utf8_make_valid (text, -1);
  GtkWidget *dialog = NULL;

  if (get_window (widget) == NULL)
    return;

  dialog = adw_message_dialog_new (get_window (widget), heading, body);
  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
details_cb (GtkWidget *window, GObject *toast)
{
  dba_ui_tell (window, _ ("Something Went Wrong"), g_object_get_data (toast, "details"));
}

void
dba_ui_report (GtkWidget *widget, const GError *error)
{
  AdwToast *toast = NULL;

  if (dba_error_is_cancelled (error) || get_window (widget) == NULL)
    return;

  toast = new_toast (error->message);
  g_object_set_data_full (G_OBJECT (toast), "details", dba_error_describe (error), g_free);
  adw_toast_set_button_label (toast, _ ("Details"));
  adw_toast_set_priority (toast, ADW_TOAST_PRIORITY_HIGH);
  adw_toast_set_timeout (toast, 10);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (details_cb), get_window (widget),
                           G_CONNECT_SWAPPED);
  show_toast (widget, toast);
}

void
dba_ui_report_cb (GObject *widget, GAsyncResult *result, gpointer unused)
{
  g_autoptr (GError) error = NULL;

  g_task_propagate_pointer (G_TASK (result), &error);
  if (error != NULL)
    dba_ui_report (GTK_WIDGET (widget), error);
}

void
dba_ui_set_label (GtkWidget *widget, const char *label)
{
  gtk_widget_set_tooltip_text (widget, label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
}

/* What to do once a dialog is answered. */
typedef struct
{
  GWeakRef widget;
  GCallback func;
  gpointer data;
  GDestroyNotify destroy_data;
} Pending;

static void
pending_free (gpointer data, GClosure *closure)
{
  Pending *pending = data;

  if (pending->destroy_data != NULL)
    pending->destroy_data (pending->data);
  g_weak_ref_clear (&pending->widget);
  g_free (pending);
}

static void
await_response (gpointer dialog, GCallback response_cb, GtkWidget *widget, Pending then)
{
  Pending *pending = g_memdup2 (&then, sizeof then);

  g_weak_ref_init (&pending->widget, widget);
  g_signal_connect_data (dialog, "response", response_cb, pending, pending_free, 0);
}

static void
chooser_response_cb (GtkFileChooser *chooser, int response, Pending *pending)
{
  g_autoptr (GtkWidget) widget = g_weak_ref_get (&pending->widget);
  g_autoptr (GFile) file = gtk_file_chooser_get_file (chooser);

  if (response == GTK_RESPONSE_ACCEPT && widget != NULL && file != NULL)
    ((DbaFileFunc) pending->func) (widget, file);

  g_object_unref (chooser);
}

static void
show_chooser (GtkFileChooserNative *chooser, GtkWidget *widget, DbaFileFunc func)
{
  await_response (chooser, G_CALLBACK (chooser_response_cb), widget,
                  (Pending){ .func = G_CALLBACK (func) });
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
dba_ui_choose_file (GtkWidget *widget, const char *title, GtkFileFilter *filter, DbaFileFunc func)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      title, get_window (widget), GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

  if (filter != NULL)
    gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (chooser), filter);
  show_chooser (chooser, widget, func);
}

void
dba_ui_choose_save_file (GtkWidget *widget, const char *title, const char *name, DbaFileFunc func)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      title, get_window (widget), GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);
  g_autofree char *file_name = g_strdelimit (g_strdup (name), "/", '-');

  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), file_name);
  show_chooser (chooser, widget, func);
}

void
dba_ui_choose_folder (GtkWidget *widget, const char *title, const char *verb, DbaFileFunc func)
{
  show_chooser (gtk_file_chooser_native_new (title, get_window (widget),
                                             GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, verb, NULL),
                widget, func);
}

static void
confirm_response_cb (AdwMessageDialog *dialog, const char *response, Pending *pending)
{
  g_autoptr (GtkWidget) widget = g_weak_ref_get (&pending->widget);

  if (g_str_equal (response, "confirm") && widget != NULL)
    ((DbaConfirmFunc) pending->func) (widget, pending->data);
}

void
dba_ui_confirm (GtkWidget *widget, const char *heading, const char *body, const char *verb,
                DbaConfirmFunc func, gpointer data, GDestroyNotify destroy_data)
{
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (get_window (widget), heading, body));

  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "confirm", verb, NULL);
  adw_message_dialog_set_response_appearance (dialog, "confirm", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response (dialog, "cancel");
  adw_message_dialog_set_close_response (dialog, "cancel");
  await_response (
      dialog, G_CALLBACK (confirm_response_cb), widget,
      (Pending){ .func = G_CALLBACK (func), .data = data, .destroy_data = destroy_data });
  gtk_window_present (GTK_WINDOW (dialog));
}

void
dba_ui_present (GtkWidget *widget, GtkWindow *dialog)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys), gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Escape, 0),
                                                        gtk_named_action_new ("window.close")));
  gtk_widget_add_controller (GTK_WIDGET (dialog), keys);
  gtk_window_set_transient_for (dialog, get_window (widget));
  gtk_window_set_destroy_with_parent (dialog, TRUE);
  gtk_window_set_modal (dialog, TRUE);
  gtk_window_present (dialog);
}
