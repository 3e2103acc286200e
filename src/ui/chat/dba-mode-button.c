#include "ui/chat/dba-mode-button.h"

#include "app/dba-core-reach.h"
#include "base/dba-task.h"
#include "guard/dba-scope-edit.h"
#include "ui/common/dba-cancel.h"

#include <glib/gi18n.h>

struct _DbaModeButton
{
  AdwBin parent_instance;

  GtkWidget *button;
  GtkImage *icon;
  GtkLabel *label;
  GtkWidget *warning;

  DbaCore *core;
  DbaGuard *guard; /* or NULL */
  GCancellable *cancellable;
  gboolean account_can_write;
};

G_DEFINE_FINAL_TYPE (DbaModeButton, dba_mode_button, ADW_TYPE_BIN)

static const struct
{
  const char *word, *sentence;
} exposures[] = {
  [DBA_EXPOSURE_MASKED_ROWS] = { N_ ("masked"),
                                 N_ ("The model sees rows with personal data masked.") },
  [DBA_EXPOSURE_SCHEMA_ONLY] = { N_ ("schema only"),
                                 N_ ("The model sees the schema, and no rows.") },
  [DBA_EXPOSURE_ALL_ROWS] = { N_ ("unmasked"), N_ ("The model sees rows as they are.") },
};

static char *
explain (DbaModeButton *self, const DbaPolicy *policy, const char *tiers)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *beyond = g_strdup_printf (
      _ ("It may also use these, which Preferences › Tools turns off: %s."), tiers ?: "");
  g_auto (GStrv) lines = NULL;

  g_strv_builder_add (builder, policy->allow_writes
                                   ? _ ("The model may change rows, each time with your approval.")
                               : tiers != NULL ? _ ("The model’s queries cannot change anything.")
                                               : _ ("The model cannot change anything."));
  g_strv_builder_add (builder, _ (exposures[policy->exposure].sentence));
  if (policy->approve_reads)
    g_strv_builder_add (builder, _ ("Every query waits for your approval."));
  if (dba_scope_is_set (policy))
    g_strv_builder_add (builder, _ ("It may read only the tables that you chose."));
  if (tiers != NULL)
    g_strv_builder_add (builder, beyond);
  if (gtk_widget_get_visible (self->warning))
    g_strv_builder_add (builder, _ ("The account itself can change data. One that can only read "
                                    "would be safer: click to set one up."));
  lines = g_strv_builder_end (builder);

  return g_strjoinv ("\n", lines);
}

static void
update (DbaModeButton *self)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self->guard);
  g_autofree char *tiers = dba_core_describe_tiers (self->core);
  g_autofree char *explanation = NULL, *label = NULL;
  gboolean warns = self->account_can_write && !policy->allow_writes;
  /* The warning needs the room more than the default does. */
  gboolean brief = (warns || tiers != NULL) && policy->exposure == DBA_EXPOSURE_MASKED_ROWS;
  g_autofree char *mode =
      g_strjoin (" · ", policy->allow_writes ? _ ("Writes allowed") : _ ("Read-only"),
                 brief ? NULL : _ (exposures[policy->exposure].word), NULL);

  gtk_widget_set_visible (self->warning, warns);
  explanation = explain (self, policy, tiers);
  gtk_label_set_text (self->label, label = g_strjoin (" · ", mode, tiers, NULL));
  gtk_image_set_from_icon_name (self->icon, policy->allow_writes ? "changes-allow-symbolic"
                                                                 : "changes-prevent-symbolic");
  gtk_widget_set_css_classes (
      gtk_widget_get_parent (GTK_WIDGET (self->label)),
      (const char *[]){ policy->allow_writes || tiers != NULL ? "warning" : "dim-label", NULL });
  gtk_widget_set_tooltip_text (self->button, explanation);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->button),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, explanation, -1);
}

static void
check_worker (GTask *task, gpointer source, gpointer guard, GCancellable *cancellable)
{
  g_task_return_boolean (task, dba_guard_check_account_can_write (guard, cancellable, NULL));
}

static void
checked_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  DbaModeButton *self = data;

  /* A check that was cancelled says no, so @self is still there. */
  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;

  self->account_can_write = TRUE;
  update (self);
}

static void
drop_database (DbaModeButton *self)
{
  dba_cancel_and_clear (&self->cancellable);
  self->account_can_write = FALSE;
  if (self->guard != NULL)
    g_signal_handlers_disconnect_by_data (self->guard, self);
  g_clear_object (&self->guard);
}

static void
dba_mode_button_dispose (GObject *object)
{
  drop_database (DBA_MODE_BUTTON (object));
  g_clear_object (&DBA_MODE_BUTTON (object)->core);

  G_OBJECT_CLASS (dba_mode_button_parent_class)->dispose (object);
}

static void
dba_mode_button_class_init (DbaModeButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_mode_button_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/chat/dba-mode-button.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaModeButton, button);
  gtk_widget_class_bind_template_child (widget_class, DbaModeButton, icon);
  gtk_widget_class_bind_template_child (widget_class, DbaModeButton, label);
  gtk_widget_class_bind_template_child (widget_class, DbaModeButton, warning);
}

static void
dba_mode_button_init (DbaModeButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
settings_changed_cb (DbaModeButton *self)
{
  if (self->guard != NULL)
    update (self);
}

void
dba_mode_button_set_core (DbaModeButton *self, DbaCore *core)
{
  self->core = g_object_ref (core);
  g_signal_connect_object (dba_core_get_settings (core), "changed",
                           G_CALLBACK (settings_changed_cb), self, G_CONNECT_SWAPPED);
}

void
dba_mode_button_set_database (DbaModeButton *self, DbaGuard *guard)
{
  drop_database (self);
  gtk_widget_set_visible (GTK_WIDGET (self), guard != NULL);
  if (guard == NULL)
    return;

  self->guard = g_object_ref (guard);
  g_signal_connect_swapped (guard, "changed", G_CALLBACK (update), self);
  self->cancellable = g_cancellable_new ();
  dba_task_run (NULL, check_worker, g_object_ref (guard), g_object_unref, self->cancellable,
                checked_cb, self);
  update (self);
}
