#include "ui/chat/dba-chat-pane-private.h"

#include "agent/dba-parts.h"
#include "app/dba-core-several.h"
#include "app/dba-slash.h"
#include "base/dba-error.h"
#include "base/dba-task.h"
#include "ui/chat/dba-approval-card.h"
#include "ui/chat/dba-request-log.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-ui.h"
#include "ui/markdown/dba-code-view.h"

#include <glib/gi18n.h>

gboolean
dba_chat_pane_is_busy (DbaChatPane *self)
{
  return self->job != NULL || self->command != NULL;
}

/* Parts that come unfolded, and an answer that came whole, must not push its beginning away. */
static void
keep_answer_in_view (DbaChatPane *self, const DbaStep *step, guint index)
{
  GListModel *items = dba_transcript_get_items (self->transcript);
  gboolean is_long = step->parts != NULL && step->parts->without_model;
  guint first = g_list_model_get_n_items (items);

  for (; first > 1; first--)
    {
      g_autoptr (DbaChatItem) item = g_list_model_get_item (items, first - 1);

      if (item->index != index && item->kind != DBA_ITEM_RESULT)
        break;
      is_long |= item->kind == DBA_ITEM_PART && item->expanded;
    }

  if (is_long)
    dba_lazy_list_stop_at (self->list, first - 1);
}

static void
event_cb (const DbaEvent *event, gpointer data)
{
  DbaChatPane *self = data;
  guint n_steps = dba_transcript_get_steps (self->transcript)->len;

  dba_transcript_add_event (self->transcript, event);
  if (event->kind == DBA_EVENT_SENT)
    dba_request_log_add (self->requests,
                         dba_transcript_find_question (self->transcript, MAX (n_steps, 1) - 1),
                         event->url, event->text);

  if (event->kind == DBA_EVENT_STEP)
    {
      g_clear_pointer (&self->unsaved_question, g_free);
      self->n_kept = DBA_KEEP_ALL;
      dba_chat_pane_update (self);
      dba_chat_pane_show_result (self, n_steps, FALSE);
      dba_chat_pane_open_tab (self, n_steps);
      keep_answer_in_view (self, event->step, n_steps);
    }
}

static void
flush_cb (gpointer data)
{
  dba_transcript_flush (((DbaChatPane *) data)->transcript);
}

static void
answered_cb (DbaChatPane *self, gboolean approved, const char *edited_sql)
{
  if (self->job == NULL)
    return;

  dba_turn_job_answer (self->job, approved, edited_sql);
  gtk_widget_grab_focus (GTK_WIDGET (self->composer));
  dba_transcript_set_card (self->transcript, NULL);
}

/* The card does not take the focus: a key meant for the composer must not approve a write. */
static void
approve_cb (DbaApproval *approval, gpointer data)
{
  DbaChatPane *self = data;
  GtkWidget *card = dba_approval_card_new (approval);

  gtk_widget_set_margin_top (card, 12);
  g_signal_connect_object (card, "answered", G_CALLBACK (answered_cb), self, G_CONNECT_SWAPPED);
  dba_transcript_set_card (self->transcript, card);
  dba_lazy_list_follow (self->list);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    dba_ui_toast (GTK_WIDGET (self), _ ("The conversation is waiting for your approval"));
}

void
dba_chat_pane_offer_retry (DbaChatPane *self)
{
  g_autoptr (GError) error = g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CANCELLED, "");

  if (dba_transcript_is_unanswered (self->transcript))
    dba_transcript_end_turn (self->transcript, error, TRUE);
}

static void
done_cb (const GError *error, gpointer data)
{
  DbaChatPane *self = data;
  g_autoptr (GPtrArray) steps = dba_conversation_dup_steps (self->conversation);

  g_clear_pointer (&self->asked, g_ptr_array_unref);
  if (self->job != NULL)
    self->asked = g_ptr_array_ref (dba_turn_job_get_guards (self->job));
  g_clear_pointer (&self->job, dba_turn_job_free);

  /* We showed a rewind that did not take place. */
  if (steps->len != dba_transcript_get_steps (self->transcript)->len)
    dba_chat_pane_load_transcript (self);
  else
    self->n_kept = DBA_KEEP_ALL;

  if (self->unsaved_question != NULL && self->n_kept != DBA_KEEP_ALL)
    {
      self->editing = self->n_kept;
      dba_composer_begin_edit (self->composer, self->unsaved_question);
    }
  else if (self->unsaved_question != NULL)
    dba_composer_restore (self->composer, self->unsaved_question);

  dba_transcript_end_turn (self->transcript, error,
                           self->unsaved_question != NULL || self->n_kept != DBA_KEEP_ALL
                               || dba_transcript_is_unanswered (self->transcript));
  dba_chat_pane_update (self);
}

static const DbaTurnListener listener = { event_cb, flush_cb, approve_cb, done_cb };

void
dba_chat_pane_start_turn (DbaChatPane *self, guint n_kept, const char *question,
                          const DbaRole *role)
{
  DbaTurnOrder order = { self->core, self->conversation, self->guard, question, n_kept, role };

  order.others = dba_databases_button_get_others (self->databases_button);
  g_free (self->unsaved_question);
  self->unsaved_question = g_strdup (question);
  self->n_kept = n_kept;
  dba_transcript_begin_turn (self->transcript, n_kept, question);
  dba_lazy_list_follow (self->list);

  if (self->guard == NULL)
    {
      g_autoptr (GError) error =
          g_error_new_literal (DBA_ERROR, DBA_ERROR_USAGE, _ ("Open a database to ask about it"));

      done_cb (error, self);
      return;
    }

  self->job = dba_turn_job_start (&order, &listener, self);
  dba_code_view_prepare ();
  dba_chat_pane_update (self);
}

typedef struct
{
  DbaSlashContext context;
  GStrv others;
  char *line;
  guint n_kept; /* if it turns out to name a skill */
  DbaSlashEffect effect;
} Command;

static void
command_free (gpointer data)
{
  Command *command = data;

  g_object_unref (command->context.core);
  g_object_unref (command->context.conversation);
  g_ptr_array_unref (command->context.guards);
  g_strfreev (command->others);
  g_free (command->line);
  g_free (command);
}

static void
command_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Command *command = data;
  GError *error = NULL;
  char *markdown = NULL;

  /* One that does not open must not keep /help or /reset from working. A question reports it. */
  dba_core_add_databases (command->context.core, command->context.guards,
                          (const char *const *) command->others, cancellable, NULL);
  markdown =
      dba_slash_run (&command->context, command->line, &command->effect, cancellable, &error);
  dba_task_return (task, markdown, g_free, error);
}

static void
command_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  DbaChatPane *self = data;
  Command *command = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autofree char *markdown = g_task_propagate_pointer (G_TASK (result), &error);

  if (dba_was_cancelled (result))
    return;

  g_clear_object (&self->command);
  if (error != NULL)
    {
      dba_composer_restore (self->composer, command->line);
      dba_transcript_end_turn (self->transcript, error, FALSE);
    }
  else if (command->effect == DBA_SLASH_ASK)
    dba_chat_pane_start_turn (self, command->n_kept, command->line, NULL);
  else if (command->effect == DBA_SLASH_SHOW)
    {
      dba_transcript_end_turn (self->transcript, NULL, FALSE);
      dba_transcript_add_command (self->transcript, command->line, markdown ?: "");
      dba_chat_pane_offer_retry (self);
    }
  else
    dba_transcript_clear (self->transcript);

  dba_chat_pane_update (self);
  if (error == NULL && command->effect == DBA_SLASH_RESET)
    dba_chat_pane_set_conversation (self, NULL);
  else if (error == NULL && command->effect == DBA_SLASH_EXIT)
    gtk_widget_activate_action (GTK_WIDGET (self), "window.close", NULL);
}

void
dba_chat_pane_start_command (DbaChatPane *self, guint n_kept, const char *line)
{
  Command *command = g_new0 (Command, 1);

  command->context =
      (DbaSlashContext){ g_object_ref (self->core), g_object_ref (self->conversation),
                         g_ptr_array_new_with_free_func (g_object_unref) };
  command->others = g_strdupv ((GStrv) dba_databases_button_get_others (self->databases_button));
  command->line = g_strdup (line);
  command->n_kept = n_kept;
  if (self->guard != NULL)
    g_ptr_array_add (command->context.guards, g_object_ref (self->guard));

  self->command = g_cancellable_new ();
  dba_task_run (NULL, command_worker, command, command_free, self->command, command_cb, self);
  dba_lazy_list_follow (self->list);
  dba_chat_pane_update (self);
}

static void
save_worker (GTask *task, gpointer conversation, gpointer unused, GCancellable *cancellable)
{
  g_task_return_boolean (task, dba_conversation_save (conversation, NULL, NULL));
}

void
dba_chat_pane_abandon (DbaChatPane *self)
{
  /* The disk was full, as its turn reported. There may be room by now. */
  if (self->conversation != NULL && dba_conversation_has_unsaved (self->conversation))
    dba_task_run (self->conversation, save_worker, NULL, NULL, NULL, NULL, NULL);

  g_clear_pointer (&self->job, dba_turn_job_free);
  dba_cancel_and_clear (&self->command);
}

gboolean
dba_chat_pane_stop (DbaChatPane *self)
{
  if (!dba_chat_pane_is_busy (self))
    return FALSE;

  /* A turn stays busy until its thread has saved what it has. */
  if (self->job != NULL)
    dba_turn_job_cancel (self->job);
  else
    dba_chat_pane_abandon (self);
  dba_chat_pane_update (self);

  return TRUE;
}
