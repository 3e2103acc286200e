#include "ui/models/dba-model-dialog.h"

#include "base/dba-error.h"
#include "base/dba-task.h"
#include "llm/dba-local.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-ui.h"
#include "ui/models/dba-model-overview.h"
#include "ui/models/dba-model-rows.h"
#include "ui/models/dba-provider-page.h"

#include <glib/gi18n.h>

#define DBA_TYPE_MODEL_DIALOG (dba_model_dialog_get_type ())
G_DECLARE_FINAL_TYPE (DbaModelDialog, dba_model_dialog, DBA, MODEL_DIALOG, AdwWindow)

struct _DbaModelDialog
{
  AdwWindow parent_instance;
  GtkStack *stack;
  DbaModelOverview *overview;
  AdwBin *page_holder;

  DbaCore *core;
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (DbaModelDialog, dba_model_dialog, ADW_TYPE_WINDOW)

static void
show_overview (DbaModelDialog *self)
{
  dba_model_overview_load (self->overview, self->core);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->overview));
}

static void
back_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  show_overview (DBA_MODEL_DIALOG (widget));
}

static void
open_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaModelDialog *self = DBA_MODEL_DIALOG (widget);
  const char *name = g_variant_get_string (parameter, NULL);
  const DbaProvider *provider = dba_providers_find (name);
  const DbaGateway *gateway = dba_model_overview_find_gateway (self->overview, name);
  GtkWidget *page = provider != NULL ? dba_provider_page_new (self->core, provider)
                                     : dba_provider_page_new_for_gateway (self->core, gateway);

  adw_bin_set_child (self->page_holder, page);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->page_holder));
  gtk_widget_grab_focus (page);
}

/* Someone who is busy on a provider's page is left there. */
static void
downloaded_cb (DbaModelDialog *self)
{
  if (gtk_stack_get_visible_child (self->stack) == GTK_WIDGET (self->overview))
    gtk_window_close (GTK_WINDOW (self));
}

/* Returns: whether the change was made and @self is still there. */
static gboolean
finish_change (DbaModelDialog *self, GAsyncResult *result)
{
  g_autoptr (GError) error = NULL;

  g_task_propagate_pointer (G_TASK (result), &error);
  if (error != NULL && !dba_error_is_cancelled (error))
    dba_ui_report (GTK_WIDGET (self), error);

  return error == NULL;
}

static void
use_worker (GTask *task, gpointer core, gpointer data, GCancellable *cancellable)
{
  GStrv choice = data;
  g_autofree char *file =
      g_str_equal (choice[0], DBA_PROVIDER_LOCAL) ? dba_local_build_path (choice[1]) : NULL;
  GError *error = NULL;

  if (file == NULL || dba_local_check_file (file, &error))
    dba_core_save_model (core, choice[0], choice[1], &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
used_cb (GObject *core, GAsyncResult *result, gpointer self)
{
  if (finish_change (self, result))
    gtk_window_close (self);
}

static void
use (DbaModelDialog *self, const char *provider, const char *model)
{
  dba_task_run (self->core, use_worker,
                g_strdupv ((GStrv) (const char *[]){ provider, model, NULL }),
                (GDestroyNotify) g_strfreev, self->cancellable, used_cb, self);
}

static void
use_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const char *provider = NULL;
  const char *model = NULL;

  g_variant_get (parameter, "(&s&s)", &provider, &model);
  use (DBA_MODEL_DIALOG (widget), provider, model);
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file)
{
  if (g_file_peek_path (file) != NULL)
    use (DBA_MODEL_DIALOG (widget), DBA_PROVIDER_LOCAL, g_file_peek_path (file));
  else
    dba_ui_toast (widget, _ ("The model must be a file on this computer"));
}

static void
choose_file_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, _ ("GGUF Models"));
  gtk_file_filter_add_suffix (filter, "gguf");
  dba_ui_choose_file (widget, _ ("Choose a Model File"), filter, file_chosen_cb);
}

/* What has been deleted cannot stay the choice. NULL stands for any model of the provider. */
static void
unset_if_in_use (DbaCore *core, const char *provider, const char *model, GError **error)
{
  if (dba_model_is_chosen (core, provider, model))
    dba_core_save_model (core, NULL, NULL, error);
}

static void
delete_worker (GTask *task, gpointer core, gpointer model, GCancellable *cancellable)
{
  GError *error = NULL;

  if (dba_local_remove (model, &error))
    unset_if_in_use (core, DBA_PROVIDER_LOCAL, model, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
remove_worker (GTask *task, gpointer core, gpointer name, GCancellable *cancellable)
{
  GError *error = NULL;

  if (dba_core_remove_gateway (core, name, &error))
    unset_if_in_use (core, name, NULL, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
deleted_cb (GObject *core, GAsyncResult *result, gpointer self)
{
  if (finish_change (self, result))
    show_overview (self);
}

static void
delete_confirmed_cb (GtkWidget *widget, gpointer model)
{
  DbaModelDialog *self = DBA_MODEL_DIALOG (widget);

  dba_task_run (self->core, delete_worker, g_strdup (model), g_free, self->cancellable, deleted_cb,
                self);
}

static void
remove_confirmed_cb (GtkWidget *widget, gpointer name)
{
  DbaModelDialog *self = DBA_MODEL_DIALOG (widget);

  dba_task_run (self->core, remove_worker, g_strdup (name), g_free, self->cancellable, deleted_cb,
                self);
}

static void
delete_cb (GtkWidget *widget, const char *action, GVariant *model)
{
  const char *heading = _ ("Delete This Model?");
  const char *body = _ ("To use it again, you would have to download it again.");
  char *name = g_variant_dup_string (model, NULL);

  dba_ui_confirm (widget, heading, body, _ ("_Delete"), delete_confirmed_cb, name, g_free);
}

static void
remove_cb (GtkWidget *widget, const char *action, GVariant *gateway)
{
  const char *heading = _ ("Remove This Server?");
  const char *body = _ ("Its address and key will be forgotten.");
  char *name = g_variant_dup_string (gateway, NULL);

  dba_ui_confirm (widget, heading, body, _ ("_Remove"), remove_confirmed_cb, name, g_free);
}

static void
dba_model_dialog_dispose (GObject *object)
{
  DbaModelDialog *self = DBA_MODEL_DIALOG (object);

  dba_cancel_and_clear (&self->cancellable);
  g_clear_object (&self->core);

  G_OBJECT_CLASS (dba_model_dialog_parent_class)->dispose (object);
}

static void
dba_model_dialog_class_init (DbaModelDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_model_dialog_dispose;

  gtk_widget_class_install_action (widget_class, "models.use", "(ss)", use_cb);
  gtk_widget_class_install_action (widget_class, "models.open", "s", open_cb);
  gtk_widget_class_install_action (widget_class, "models.delete", "s", delete_cb);
  gtk_widget_class_install_action (widget_class, "models.remove", "s", remove_cb);
  gtk_widget_class_install_action (widget_class, "models.choose-file", NULL, choose_file_cb);
  gtk_widget_class_install_action (widget_class, "models.back", NULL, back_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Left, GDK_ALT_MASK, "models.back",
                                       NULL);

  g_type_ensure (DBA_TYPE_MODEL_OVERVIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/models/dba-model-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaModelDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaModelDialog, overview);
  gtk_widget_class_bind_template_child (widget_class, DbaModelDialog, page_holder);
  gtk_widget_class_bind_template_callback (widget_class, downloaded_cb);
}

static void
dba_model_dialog_init (DbaModelDialog *self)
{
  self->cancellable = g_cancellable_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
dba_model_dialog_present (GtkWidget *parent, DbaCore *core)
{
  DbaModelDialog *self = g_object_new (DBA_TYPE_MODEL_DIALOG, NULL);

  self->core = g_object_ref (core);
  show_overview (self);
  dba_ui_present (parent, GTK_WINDOW (self));
}
