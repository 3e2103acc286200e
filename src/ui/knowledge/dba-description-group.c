#include "ui/knowledge/dba-description-group.h"

#include "app/dba-core-lessons.h"
#include "base/dba-task.h"
#include "ui/common/dba-ui.h"

/* Saving changes the policy, which has the schema's scope worked out again. */
#define PAUSE_MS 700

struct _DbaDescriptionGroup
{
  AdwPreferencesGroup parent_instance;

  GtkTextBuffer *buffer;
  GtkWidget *placeholder;

  DbaCore *core;
  DbaGuard *guard;
  guint pause_id;  /* while there is typing to save */
  gboolean saving; /* one text at a time, so that the last one stays */
};

G_DEFINE_FINAL_TYPE (DbaDescriptionGroup, dba_description_group, ADW_TYPE_PREFERENCES_GROUP)

static char *
dup_text (DbaDescriptionGroup *self)
{
  char *text = NULL;

  g_object_get (self->buffer, "text", &text, NULL);
  return g_strstrip (text);
}

static void
save_worker (GTask *task, gpointer source, gpointer text, GCancellable *cancellable)
{
  DbaDescriptionGroup *self = source;
  GError *error = NULL;

  dba_core_save_description (self->core, self->guard, text, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void saved_cb (GObject *source, GAsyncResult *result, gpointer unused);

static void
save (DbaDescriptionGroup *self)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self->guard);
  g_autofree char *text = dup_text (self);

  g_clear_handle_id (&self->pause_id, g_source_remove);
  if (self->saving || g_str_equal (text, policy->description ?: ""))
    return;

  self->saving = TRUE;
  dba_task_run (self, save_worker, g_steal_pointer (&text), g_free, NULL, saved_cb, NULL);
}

static void
saved_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaDescriptionGroup *self = DBA_DESCRIPTION_GROUP (source);

  self->saving = FALSE;
  dba_ui_report_cb (source, result, NULL);
  if (self->pause_id == 0)
    save (self);
}

static gboolean
paused_cb (gpointer self)
{
  DBA_DESCRIPTION_GROUP (self)->pause_id = 0;
  save (self);
  return G_SOURCE_REMOVE;
}

static void
typed_cb (DbaDescriptionGroup *self)
{
  gtk_widget_set_visible (self->placeholder, gtk_text_buffer_get_char_count (self->buffer) == 0);
  g_clear_handle_id (&self->pause_id, g_source_remove);
  self->pause_id = g_timeout_add (PAUSE_MS, paused_cb, self);
}

static void
left_cb (DbaDescriptionGroup *self)
{
  if (self->pause_id != 0)
    save (self);
}

static void
policy_changed_cb (DbaDescriptionGroup *self)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self->guard);
  g_autofree char *text = dup_text (self);

  if (self->saving || self->pause_id != 0 || g_str_equal (text, policy->description ?: ""))
    return;

  gtk_text_buffer_set_text (self->buffer, policy->description ?: "", -1);
  g_clear_handle_id (&self->pause_id, g_source_remove);
}

static void
dba_description_group_finalize (GObject *object)
{
  g_clear_handle_id (&DBA_DESCRIPTION_GROUP (object)->pause_id, g_source_remove);
  g_object_unref (DBA_DESCRIPTION_GROUP (object)->core);
  g_object_unref (DBA_DESCRIPTION_GROUP (object)->guard);

  G_OBJECT_CLASS (dba_description_group_parent_class)->finalize (object);
}

static void
dba_description_group_class_init (DbaDescriptionGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_description_group_finalize;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/dbagent/App/ui/knowledge/dba-description-group.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaDescriptionGroup, buffer);
  gtk_widget_class_bind_template_child (widget_class, DbaDescriptionGroup, placeholder);
  gtk_widget_class_bind_template_callback (widget_class, typed_cb);
  gtk_widget_class_bind_template_callback (widget_class, left_cb);
}

static void
dba_description_group_init (DbaDescriptionGroup *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
dba_description_group_new (DbaCore *core, DbaGuard *guard)
{
  DbaDescriptionGroup *self = g_object_new (DBA_TYPE_DESCRIPTION_GROUP, NULL);

  self->core = g_object_ref (core);
  self->guard = g_object_ref (guard);
  g_signal_connect_object (guard, "changed", G_CALLBACK (policy_changed_cb), self,
                           G_CONNECT_SWAPPED);
  policy_changed_cb (self);

  return GTK_WIDGET (self);
}
