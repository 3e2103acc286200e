#include "ui/chat/dba-chat-pane-private.h"

#include "base/dba-task.h"
#include "db/dba-sheet.h"
#include "ui/chat/dba-chat-rows.h"
#include "ui/chat/dba-draft.h"
#include "ui/chat/dba-request-log.h"
#include "ui/chat/dba-starters.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-wording.h"
#include "ui/common/dba-wrap-layout.h"
#include "ui/markdown/dba-code-view.h"

#include <glib/gi18n.h>

#define OTHERS "dba-other-databases"

G_DEFINE_FINAL_TYPE (DbaChatPane, dba_chat_pane, ADW_TYPE_BIN)

static GParamSpec *title_property;

static void
update_usage (DbaChatPane *self)
{
  g_autofree char *text = NULL;
  g_autofree char *tooltip = NULL;
  DbaUsage usage = { 0 };

  dba_conversation_get_usage (self->conversation, &usage);
  text = dba_wording_usage (&usage);
  tooltip =
      g_strdup_printf (_ ("%'ld tokens in (%'ld cached), %'ld out\nClick to see what was sent"),
                       (long) usage.input_tokens, (long) MAX (usage.cache_read_tokens, 0),
                       (long) usage.output_tokens);
  gtk_label_set_text (self->usage_label, text);
  gtk_widget_set_visible (self->usage_button, dba_transcript_get_steps (self->transcript)->len > 0);
  gtk_widget_set_tooltip_text (self->usage_button,
                               usage.input_tokens >= 0 ? tooltip : _ ("Show What Was Sent"));
}

void
dba_chat_pane_update (DbaChatPane *self)
{
  dba_chat_pane_update_actions (self);
  update_usage (self);
  g_object_notify_by_pspec (G_OBJECT (self), title_property);
}

/* NULL unless the database is a CSV file. */
static DbaCsv *
dup_sheet (DbaChatPane *self)
{
  if (self->guard == NULL)
    return NULL;

  return dba_sheet_dup_surveyed (
      dba_connection_get_address (dba_guard_get_connection (self->guard)));
}

static void
update_welcome (DbaChatPane *self)
{
  g_autoptr (DbaCsv) sheet = dup_sheet (self);

  dba_chat_welcome_show_sheet (self->welcome, sheet);
  dba_chat_welcome_update (
      self->welcome, self->guard != NULL ? dba_guard_get_name (self->guard) : NULL,
      (const char *const *) self->starters,
      dba_model_button_needs_model (dba_composer_get_model_button (self->composer)));
}

static void
update_placeholder (DbaChatPane *self)
{
  g_autofree char *names = dba_databases_button_dup_names (self->databases_button);
  g_autofree char *text = g_strdup_printf (_ ("Ask about %s"), names);

  dba_composer_set_placeholder (self->composer, self->guard != NULL ? text : _ ("Ask a question"));
}

/* The choice is saved with the next question. Until then the conversation's object holds it. */
static void
others_changed_cb (DbaChatPane *self)
{
  g_object_set_data_full (
      G_OBJECT (self->conversation), OTHERS,
      g_strdupv ((GStrv) dba_databases_button_get_others (self->databases_button)),
      (GDestroyNotify) g_strfreev);
  update_placeholder (self);
}

static void
load_others (DbaChatPane *self)
{
  g_auto (GStrv) others = g_strdupv (g_object_get_data (G_OBJECT (self->conversation), OTHERS))
                              ?: dba_conversation_dup_others (self->conversation);

  g_clear_pointer (&self->asked, g_ptr_array_unref);
  dba_databases_button_set_others (self->databases_button, (const char *const *) others);
  update_placeholder (self);
}

static void
items_changed_cb (DbaChatPane *self, guint position, guint removed, guint added, GListModel *items)
{
  gtk_widget_set_visible (GTK_WIDGET (self->welcome), g_list_model_get_n_items (items) == 0);
}

static void
scrolled_cb (DbaChatPane *self, GtkAdjustment *adjustment)
{
  double below = gtk_adjustment_get_upper (adjustment) - gtk_adjustment_get_page_size (adjustment)
                 - gtk_adjustment_get_value (adjustment);

  gtk_widget_set_visible (self->latest_button, below > 120);
}

static void
catalog_worker (GTask *task, gpointer source, gpointer guard, GCancellable *cancellable)
{
  GError *error = NULL;
  DbaCatalog *catalog = dba_guard_load_catalog (guard, FALSE, cancellable, &error);

  if (catalog != NULL)
    g_object_set_data_full (G_OBJECT (task), "starters", dba_chat_suggest_questions (catalog),
                            (GDestroyNotify) g_strfreev);
  dba_task_return (task, catalog, (GDestroyNotify) dba_catalog_unref, error);
}

/* A failure is the schema pane's to report. */
static void
catalog_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  DbaChatPane *self = data;
  g_autoptr (DbaCatalog) catalog = g_task_propagate_pointer (G_TASK (result), NULL);

  if (catalog == NULL)
    return;

  g_strfreev (self->starters);
  self->starters = g_object_steal_data (G_OBJECT (result), "starters");
  dba_composer_set_catalog (self->composer, catalog);
  update_welcome (self);
}

static void
load_catalog (DbaChatPane *self)
{
  dba_cancel_and_clear (&self->catalog_cancellable);
  if (self->guard == NULL)
    return;

  self->catalog_cancellable = g_cancellable_new ();
  dba_task_run (NULL, catalog_worker, g_object_ref (self->guard), g_object_unref,
                self->catalog_cancellable, catalog_cb, self);
}

static void
list_worker (GTask *task, gpointer source, gpointer core, GCancellable *cancellable)
{
  GError *error = NULL;
  GPtrArray *saved = dba_conversations_list (core, NULL, &error);

  dba_task_return (task, saved, (GDestroyNotify) g_ptr_array_unref, error);
}

static void
list_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaChatPane *self = DBA_CHAT_PANE (source);
  g_autoptr (GPtrArray) saved = g_task_propagate_pointer (G_TASK (result), NULL);

  for (guint i = 0; saved != NULL && i < saved->len; i++)
    {
      DbaConversationInfo *info = saved->pdata[i];

      if (g_str_equal (info->id, dba_conversation_get_id (self->conversation)))
        {
          g_free (self->stored_title);
          self->stored_title = g_strdup (info->title);
          g_object_notify_by_pspec (source, title_property);
        }
    }
}

static void
load_title (DbaChatPane *self)
{
  dba_task_run (self, list_worker, g_object_ref (self->core), g_object_unref, NULL, list_cb, NULL);
}

static void
drop_database (DbaChatPane *self)
{
  if (self->guard != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->guard, self);
      g_signal_handlers_disconnect_by_data (dba_guard_get_connection (self->guard), self);
    }
  g_clear_object (&self->guard);
  g_clear_pointer (&self->asked, g_ptr_array_unref);
  g_clear_pointer (&self->starters, g_strfreev);
  load_catalog (self);
}

/* Page Up and Page Down move the conversation, although the composer has the focus. */
static gboolean
page_cb (GtkWidget *widget, GVariant *direction, gpointer unused)
{
  GtkAdjustment *adjustment =
      gtk_scrolled_window_get_vadjustment (DBA_CHAT_PANE (widget)->scroller);
  double page = g_variant_get_int32 (direction) * gtk_adjustment_get_page_increment (adjustment);

  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment) + page);

  return GDK_EVENT_STOP;
}

static gboolean
dba_chat_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (DBA_CHAT_PANE (widget)->composer));
}

static void
dba_chat_pane_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  DbaChatPane *self = DBA_CHAT_PANE (object);

  g_value_take_string (value, g_strdup (self->stored_title)
                                  ?: dba_conversation_dup_title (self->conversation));
}

static void
dba_chat_pane_dispose (GObject *object)
{
  DbaChatPane *self = DBA_CHAT_PANE (object);

  dba_chat_pane_abandon (self);
  drop_database (self);

  G_OBJECT_CLASS (dba_chat_pane_parent_class)->dispose (object);
}

static void
dba_chat_pane_finalize (GObject *object)
{
  DbaChatPane *self = DBA_CHAT_PANE (object);

  dba_transcript_free (self->transcript);
  g_ptr_array_unref (self->requests);
  g_free (self->unsaved_question);
  g_free (self->stored_title);
  g_clear_object (&self->conversation);
  g_clear_object (&self->core);

  G_OBJECT_CLASS (dba_chat_pane_parent_class)->finalize (object);
}

static void
dba_chat_pane_class_init (DbaChatPaneClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = dba_chat_pane_dispose;
  object_class->finalize = dba_chat_pane_finalize;
  object_class->get_property = dba_chat_pane_get_property;
  widget_class->grab_focus = dba_chat_pane_grab_focus;

  title_property = g_param_spec_string ("title", NULL, NULL, NULL, G_PARAM_READABLE);
  g_object_class_install_property (object_class, 1, title_property);
  g_signal_new ("show-result", DBA_TYPE_CHAT_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 3, G_TYPE_STRING, G_TYPE_POINTER, G_TYPE_BOOLEAN);
  g_signal_new ("show-rows", DBA_TYPE_CHAT_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 3, G_TYPE_STRING, G_TYPE_POINTER, G_TYPE_BOOLEAN);
  g_signal_new ("show-cell", DBA_TYPE_CHAT_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_UINT);

  g_type_ensure (DBA_TYPE_CHAT_WELCOME);
  g_type_ensure (DBA_TYPE_COMPOSER);
  g_type_ensure (DBA_TYPE_DATABASES_BUTTON);
  g_type_ensure (DBA_TYPE_LAZY_LIST);
  g_type_ensure (DBA_TYPE_MODE_BUTTON);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/chat/dba-chat-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaChatPane, welcome);
  gtk_widget_class_bind_template_child (widget_class, DbaChatPane, scroller);
  gtk_widget_class_bind_template_child (widget_class, DbaChatPane, list);
  gtk_widget_class_bind_template_child (widget_class, DbaChatPane, latest_button);
  gtk_widget_class_bind_template_child (widget_class, DbaChatPane, composer);
  gtk_widget_class_bind_template_child (widget_class, DbaChatPane, mode_button);
  gtk_widget_class_bind_template_child (widget_class, DbaChatPane, databases_button);
  gtk_widget_class_bind_template_child (widget_class, DbaChatPane, usage_button);
  gtk_widget_class_bind_template_child (widget_class, DbaChatPane, usage_label);
  dba_chat_pane_install_actions (widget_class);
}

static void
add_page_keys (DbaChatPane *self)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  for (int direction = -1; direction <= 1; direction += 2)
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (keys),
        gtk_shortcut_new_with_arguments (
            gtk_keyval_trigger_new (direction < 0 ? GDK_KEY_Page_Up : GDK_KEY_Page_Down, 0),
            gtk_callback_action_new (page_cb, NULL, NULL), "i", direction));
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

static void
follow (DbaChatPane *self, gpointer object, const char *signal, GCallback callback)
{
  g_signal_connect_object (object, signal, callback, self, G_CONNECT_SWAPPED);
}

static void
dba_chat_pane_init (DbaChatPane *self)
{
  GtkAdjustment *adjustment = NULL;
  GListModel *items = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  self->transcript = dba_transcript_new ();
  self->requests = dba_request_log_new ();
  items = dba_transcript_get_items (self->transcript);
  adjustment = gtk_scrolled_window_get_vadjustment (self->scroller);

  gtk_widget_set_layout_manager (gtk_widget_get_parent (self->usage_button),
                                 dba_wrap_layout_new ());
  dba_lazy_list_bind (self->list, items, &dba_chat_row_factory);
  add_page_keys (self);
  follow (self, items, "items-changed", G_CALLBACK (items_changed_cb));
  follow (self, adjustment, "changed", G_CALLBACK (scrolled_cb));
  follow (self, adjustment, "value-changed", G_CALLBACK (scrolled_cb));
  follow (self, self->databases_button, "changed", G_CALLBACK (others_changed_cb));
  follow (self, self->composer, "notify::has-text", G_CALLBACK (dba_chat_pane_update_actions));
  follow (self, dba_composer_get_model_button (self->composer), "model-changed",
          G_CALLBACK (update_welcome));
}

GtkWidget *
dba_chat_pane_new (DbaCore *core)
{
  DbaChatPane *self = g_object_new (DBA_TYPE_CHAT_PANE, NULL);

  self->core = g_object_ref (core);
  dba_model_button_set_core (dba_composer_get_model_button (self->composer), core);
  dba_role_button_set_settings (dba_composer_get_role_button (self->composer),
                                dba_core_get_settings (core));
  dba_composer_set_core (self->composer, core);
  dba_mode_button_set_core (self->mode_button, core);
  dba_draft_attach (self->composer, core);
  dba_chat_pane_set_conversation (self, NULL);
  dba_chat_pane_set_database (self, NULL);
  follow (self, core, "conversations-changed", G_CALLBACK (load_title));

  return GTK_WIDGET (self);
}

void
dba_chat_pane_set_database (DbaChatPane *self, DbaGuard *guard)
{
  g_autoptr (DbaGuard) kept = guard != NULL ? g_object_ref (guard) : NULL;
  g_autoptr (DbaCsv) sheet = NULL;

  drop_database (self);
  self->guard = g_steal_pointer (&kept);
  if (guard != NULL)
    {
      follow (self, guard, "changed", G_CALLBACK (load_catalog));
      follow (self, dba_guard_get_connection (guard), "catalog-changed", G_CALLBACK (load_catalog));
    }

  /* Whoever brings a spreadsheet's file is likelier to want answers than queries. */
  sheet = dup_sheet (self);
  dba_role_button_suggest (dba_composer_get_role_button (self->composer),
                           sheet != NULL ? "business_user" : NULL);

  dba_databases_button_set_database (self->databases_button, self->core, guard);
  update_placeholder (self);
  dba_composer_set_catalog (self->composer, NULL);
  dba_mode_button_set_database (self->mode_button, guard);
  update_welcome (self);
  load_catalog (self);
}

void
dba_chat_pane_load_transcript (DbaChatPane *self)
{
  dba_transcript_load (self->transcript, dba_conversation_dup_steps (self->conversation));
  dba_lazy_list_follow (self->list);
  dba_chat_pane_offer_retry (self);
}

void
dba_chat_pane_add_database (DbaChatPane *self, const char *id)
{
  dba_databases_button_add (self->databases_button, id);
}

void
dba_chat_pane_set_conversation (DbaChatPane *self, DbaConversation *conversation)
{
  g_autoptr (DbaConversation) previous = self->conversation;
  g_autofree char *unsaved = g_steal_pointer (&self->unsaved_question);
  GPtrArray *steps = NULL;

  dba_chat_pane_end_edit (self);
  if (self->job != NULL && unsaved != NULL)
    dba_composer_restore (self->composer, unsaved);
  dba_chat_pane_abandon (self);

  self->conversation =
      conversation != NULL ? g_object_ref (conversation) : dba_conversation_new (self->core);
  self->n_kept = DBA_KEEP_ALL;
  g_ptr_array_set_size (self->requests, 0);
  g_clear_pointer (&self->stored_title, g_free);
  if (conversation != NULL)
    {
      load_title (self);
      dba_code_view_prepare ();
    }
  load_others (self);
  dba_chat_pane_load_transcript (self);

  steps = dba_transcript_get_steps (self->transcript);
  for (guint i = 0; i < steps->len; i++)
    if (((DbaStep *) steps->pdata[i])->kind == DBA_STEP_QUESTION)
      dba_composer_remember (self->composer, ((DbaStep *) steps->pdata[i])->message->text);

  dba_chat_pane_update (self);
}

DbaConversation *
dba_chat_pane_get_conversation (DbaChatPane *self)
{
  return self->conversation;
}
