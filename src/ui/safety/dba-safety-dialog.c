#include "ui/safety/dba-safety-dialog-private.h"

#include "base/dba-task.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (DbaSafetyDialog, dba_safety_dialog, ADW_TYPE_PREFERENCES_WINDOW)

static void
save_worker (GTask *task, gpointer source, gpointer policy, GCancellable *cancellable)
{
  DbaSafetyDialog *self = source;
  GError *error = NULL;

  dba_core_save_policy (self->core, self->guard, policy, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
saved_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaSafetyDialog *self = DBA_SAFETY_DIALOG (source);

  dba_ui_report_cb (source, result, NULL);
  self->saving = FALSE;
  if (self->save_again)
    dba_safety_dialog_save (self);
}

/* One at a time, so that the last change is the one that stays. Closing does not cancel it. */
void
dba_safety_dialog_save (DbaSafetyDialog *self)
{
  self->save_again = self->saving;
  if (self->saving)
    return;

  self->saving = TRUE;
  dba_task_run (self, save_worker, dba_policy_copy (self->policy), (GDestroyNotify) dba_policy_free,
                NULL, saved_cb, NULL);
}

static GtkCheckButton *
get_exposure_check (DbaSafetyDialog *self, DbaExposure exposure)
{
  GtkCheckButton *const checks[] = {
    [DBA_EXPOSURE_MASKED_ROWS] = self->masked_rows_check,
    [DBA_EXPOSURE_SCHEMA_ONLY] = self->schema_only_check,
    [DBA_EXPOSURE_ALL_ROWS] = self->all_rows_check,
  };

  return checks[exposure];
}

static void
permission_changed_cb (DbaSafetyDialog *self)
{
  if (self->filling)
    return;

  self->policy->allow_writes = gtk_switch_get_active (self->writes_switch);
  self->policy->allow_ddl = adw_combo_row_get_selected (self->indexes_row);
  self->policy->approve_reads = gtk_switch_get_active (self->reads_switch);
  for (DbaExposure exposure = 0; exposure <= DBA_EXPOSURE_ALL_ROWS; exposure++)
    if (gtk_check_button_get_active (get_exposure_check (self, exposure)))
      self->policy->exposure = exposure;
  dba_safety_dialog_save (self);
}

static void
forget_correction_cb (DbaSafetyDialog *self, GtkWidget *button)
{
  GtkWidget *row = gtk_widget_get_ancestor (button, ADW_TYPE_ACTION_ROW);
  const char *column = adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row));
  GStrv *list = g_object_get_data (G_OBJECT (row), "list");
  g_autoptr (GStrvBuilder) kept = g_strv_builder_new ();

  for (char **entry = *list; *entry != NULL; entry++)
    if (!g_str_equal (*entry, column))
      g_strv_builder_add (kept, *entry);

  g_strfreev (*list);
  *list = g_strv_builder_end (kept);
  gtk_widget_set_visible (GTK_WIDGET (self->corrections_group),
                          gtk_widget_get_prev_sibling (row) || gtk_widget_get_next_sibling (row));
  adw_preferences_group_remove (self->corrections_group, row);
  dba_safety_dialog_save (self);
}

static void
add_corrections (DbaSafetyDialog *self, GStrv *list, const char *meaning)
{
  for (char **column = *list; column != NULL && *column != NULL; column++)
    {
      GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
      GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "edit-undo-symbolic",
                                        "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);

      g_object_set (row, "title", *column, "subtitle", meaning, NULL);
      g_object_set_data (G_OBJECT (row), "list", list);
      dba_ui_set_label (button, _ ("Detect Automatically"));
      g_signal_connect_object (button, "clicked", G_CALLBACK (forget_correction_cb), self,
                               G_CONNECT_SWAPPED);
      adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);
      adw_preferences_group_add (self->corrections_group, row);
      gtk_widget_set_visible (GTK_WIDGET (self->corrections_group), TRUE);
    }
}

static void
show_engine (DbaSafetyDialog *self, const DbaEngine *engine)
{
  dba_guard_notice_set_engine (self->guard_notice, engine);
  gtk_widget_set_visible (GTK_WIDGET (self->indexes_row), engine->indexer != NULL);
  if (engine->lacks_transactions)
    adw_action_row_set_subtitle (self->writes_row,
                                 _ ("Your own statements may change anything. The agent never "
                                    "writes here, as nothing could be undone."));
}

static void
fill_permissions (DbaSafetyDialog *self)
{
  g_autofree char *title = g_markup_printf_escaped (_ ("What the Agent May Do in “%s”"),
                                                    dba_guard_get_name (self->guard));

  adw_preferences_group_set_title (self->actions_group, title);
  self->filling = TRUE;
  gtk_switch_set_active (self->writes_switch, self->policy->allow_writes);
  adw_combo_row_set_selected (self->indexes_row, self->policy->allow_ddl);
  gtk_switch_set_active (self->reads_switch, self->policy->approve_reads);
  gtk_check_button_set_active (get_exposure_check (self, self->policy->exposure), TRUE);
  self->filling = FALSE;

  add_corrections (self, &self->policy->masked, _ ("Always masked"));
  add_corrections (self, &self->policy->unmasked, _ ("Never masked"));
}

static void
show_account_action (GtkWidget *widget, const char *action, GVariant *unused)
{
  adw_preferences_window_set_visible_page_name (ADW_PREFERENCES_WINDOW (widget), "account");
}

static void
show_audit_action (GtkWidget *widget, const char *action, GVariant *unused)
{
  dba_audit_window_present (widget, dba_guard_get_audit_path (DBA_SAFETY_DIALOG (widget)->guard));
}

/* The requests are the conversation's, which is behind this dialog. */
static void
show_requests_action (GtkWidget *widget, const char *action, GVariant *unused)
{
  GtkWindow *window = gtk_window_get_transient_for (GTK_WINDOW (widget));

  gtk_window_close (GTK_WINDOW (widget));
  gtk_widget_activate_action (GTK_WIDGET (window), "win.show-requests", NULL);
}

static void
dba_safety_dialog_dispose (GObject *object)
{
  g_clear_object (&DBA_SAFETY_DIALOG (object)->loader);

  G_OBJECT_CLASS (dba_safety_dialog_parent_class)->dispose (object);
}

static void
dba_safety_dialog_finalize (GObject *object)
{
  DbaSafetyDialog *self = DBA_SAFETY_DIALOG (object);

  g_clear_object (&self->core);
  g_clear_object (&self->guard);
  dba_policy_free (self->policy);

  G_OBJECT_CLASS (dba_safety_dialog_parent_class)->finalize (object);
}

static void
dba_safety_dialog_class_init (DbaSafetyDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_safety_dialog_dispose;
  G_OBJECT_CLASS (klass)->finalize = dba_safety_dialog_finalize;

  g_type_ensure (DBA_TYPE_SCOPE_LIST);
  g_type_ensure (DBA_TYPE_GUARD_NOTICE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/safety/dba-safety-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, account_warning);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, guard_notice);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, writes_row);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, actions_group);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, writes_switch);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, indexes_row);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, reads_switch);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, schema_only_check);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, masked_rows_check);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, all_rows_check);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, corrections_group);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, description_row);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, schema_row);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, limit_row);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, limit_switch);
  gtk_widget_class_bind_template_child (widget_class, DbaSafetyDialog, scope_list);
  gtk_widget_class_bind_template_callback (widget_class, permission_changed_cb);
  gtk_widget_class_install_action (widget_class, "safety.show-account", NULL, show_account_action);
  gtk_widget_class_install_action (widget_class, "safety.show-audit", NULL, show_audit_action);
  gtk_widget_class_install_action (widget_class, "safety.show-requests", NULL,
                                   show_requests_action);
}

static void
dba_safety_dialog_init (DbaSafetyDialog *self)
{
  self->filling = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
dba_safety_dialog_present (GtkWidget *parent, DbaCore *core, DbaGuard *guard)
{
  g_autofree char *title = g_strdup_printf (_ ("Safety of %s"), dba_guard_get_name (guard));
  DbaSafetyDialog *self = g_object_new (DBA_TYPE_SAFETY_DIALOG, "title", title, NULL);

  self->core = g_object_ref (core);
  self->guard = g_object_ref (guard);
  self->policy = dba_guard_dup_policy (guard);
  show_engine (self, dba_connection_get_engine (dba_guard_get_connection (guard)));
  fill_permissions (self);
  dba_safety_dialog_fill_scope (self);

  if (dba_guard_has_accounts (guard))
    {
      DbaAccountPage *page = g_object_new (DBA_TYPE_ACCOUNT_PAGE, NULL);

      adw_preferences_window_add (ADW_PREFERENCES_WINDOW (self), ADW_PREFERENCES_PAGE (page));
      dba_account_page_set_database (page, guard, self->account_warning);
    }

  dba_ui_present (parent, GTK_WINDOW (self));
}
