#include "ui/chat/dba-chat-pane-private.h"

#include "app/dba-slash.h"
#include "ui/chat/dba-request-window.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

void
dba_chat_pane_end_edit (DbaChatPane *self)
{
  self->editing = DBA_KEEP_ALL;
  dba_composer_end_edit (self->composer);
}

static void
submit (DbaChatPane *self, guint n_kept, const char *text)
{
  dba_composer_remember (self->composer, text);
  if (dba_slash_is_command (text))
    dba_chat_pane_start_command (self, n_kept, text);
  else
    dba_chat_pane_start_turn (self, n_kept, text, NULL);
}

static void
send_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  DbaChatPane *self = DBA_CHAT_PANE (widget);
  g_autofree char *text = dba_composer_dup_text (self->composer);
  guint n_kept = self->editing;

  dba_composer_set_text (self->composer, "");
  dba_chat_pane_end_edit (self);
  submit (self, n_kept, text);
}

static void
ask_cb (GtkWidget *widget, const char *action, GVariant *question)
{
  dba_chat_pane_ask (DBA_CHAT_PANE (widget), g_variant_get_string (question, NULL));
}

static void
stop_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  dba_chat_pane_stop (DBA_CHAT_PANE (widget));
}

/* A question that was never saved went back to the composer, where it may have been changed. */
static void
retry_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  DbaChatPane *self = DBA_CHAT_PANE (widget);
  g_autofree char *question = g_strdup (self->unsaved_question);

  gtk_widget_grab_focus (widget);
  if (question != NULL && dba_composer_has_text (self->composer))
    send_cb (widget, action, NULL);
  else
    dba_chat_pane_start_turn (self, self->n_kept, question, NULL);
}

/* The question that a step belongs to, or DBA_KEEP_ALL if there is no such step. */
static guint
find_question (DbaChatPane *self, GVariant *index)
{
  if (g_variant_get_uint32 (index) >= dba_transcript_get_steps (self->transcript)->len)
    return DBA_KEEP_ALL;

  return dba_transcript_find_question (self->transcript, g_variant_get_uint32 (index));
}

static void
edit_cb (GtkWidget *widget, const char *action, GVariant *index)
{
  DbaChatPane *self = DBA_CHAT_PANE (widget);
  GPtrArray *steps = dba_transcript_get_steps (self->transcript);

  self->editing = find_question (self, index);
  if (self->editing != DBA_KEEP_ALL)
    dba_composer_begin_edit (self->composer,
                             ((DbaStep *) steps->pdata[self->editing])->message->text);
}

static void
cancel_edit_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  dba_chat_pane_end_edit (DBA_CHAT_PANE (widget));
  gtk_widget_grab_focus (widget);
}

typedef struct
{
  guint question;
  const DbaRole *role; /* or NULL */
} Repeat;

/* The question is asked afresh, so that it gets the role and the format that are chosen now. */
static void
answer_again_cb (GtkWidget *widget, gpointer data)
{
  DbaChatPane *self = DBA_CHAT_PANE (widget);
  GPtrArray *steps = dba_transcript_get_steps (self->transcript);
  Repeat *repeat = data;
  g_autofree char *text = NULL;

  dba_chat_pane_end_edit (self);
  if (dba_chat_pane_is_busy (self) || repeat->question >= steps->len)
    return;

  text = g_strdup (((DbaStep *) steps->pdata[repeat->question])->message->text);
  gtk_widget_grab_focus (widget);
  dba_chat_pane_start_turn (self, repeat->question, text, repeat->role);
}

static void
answer_again (DbaChatPane *self, Repeat repeat)
{
  guint n_steps = dba_transcript_get_steps (self->transcript)->len;

  if (repeat.question >= n_steps)
    return;

  if (repeat.question == dba_transcript_find_question (self->transcript, n_steps - 1))
    answer_again_cb (GTK_WIDGET (self), &repeat);
  else
    dba_ui_confirm (
        GTK_WIDGET (self), _ ("Answer Again?"),
        _ ("This answer and all that follows it will be removed from the conversation."),
        _ ("_Answer Again"), answer_again_cb, g_memdup2 (&repeat, sizeof repeat), g_free);
}

static void
regenerate_cb (GtkWidget *widget, const char *action, GVariant *index)
{
  DbaChatPane *self = DBA_CHAT_PANE (widget);

  answer_again (self, (Repeat){ find_question (self, index) });
}

static void
answer_as_cb (GtkWidget *widget, const char *action, GVariant *target)
{
  const char *role = NULL;
  guint question = 0;

  g_variant_get (target, "(u&s)", &question, &role);
  answer_again (DBA_CHAT_PANE (widget), (Repeat){ question, dba_roles_find (role, NULL) });
}

static void
show_result_cb (GtkWidget *widget, const char *action, GVariant *index)
{
  /* The workspace keeps a tab that has the focus in front. */
  gtk_widget_grab_focus (widget);
  dba_chat_pane_show_result (DBA_CHAT_PANE (widget), g_variant_get_uint32 (index), TRUE);
}

static void
show_figure_cb (GtkWidget *widget, const char *action, GVariant *place)
{
  int index = 0, number = 0;

  g_variant_get (place, "(ii)", &index, &number);
  dba_chat_pane_show_figure (DBA_CHAT_PANE (widget), index, number);
}

static void
open_tab_cb (GtkWidget *widget, const char *action, GVariant *index)
{
  dba_chat_pane_open_tab (DBA_CHAT_PANE (widget), g_variant_get_uint32 (index));
}

static void
show_requests_cb (GtkWidget *widget, const char *action, GVariant *index)
{
  DbaChatPane *self = DBA_CHAT_PANE (widget);

  dba_request_window_present (widget, self->requests, find_question (self, index));
}

static void
show_latest_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  dba_lazy_list_follow (DBA_CHAT_PANE (widget)->list);
}

void
dba_chat_pane_update_actions (DbaChatPane *self)
{
  const char *const when_idle[] = { "chat.answer-as", "chat.ask", "chat.edit", "chat.regenerate",
                                    "chat.retry" };
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean busy = dba_chat_pane_is_busy (self);

  for (gsize i = 0; i < G_N_ELEMENTS (when_idle); i++)
    gtk_widget_action_set_enabled (widget, when_idle[i], !busy);
  gtk_widget_action_set_enabled (widget, "chat.send",
                                 !busy && dba_composer_has_text (self->composer));
  gtk_widget_action_set_enabled (widget, "chat.stop", busy);
  dba_composer_set_busy (self->composer, busy);
}

void
dba_chat_pane_install_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "chat.answer-as", "(us)", answer_as_cb);
  gtk_widget_class_install_action (widget_class, "chat.ask", "s", ask_cb);
  gtk_widget_class_install_action (widget_class, "chat.cancel-edit", NULL, cancel_edit_cb);
  gtk_widget_class_install_action (widget_class, "chat.edit", "u", edit_cb);
  gtk_widget_class_install_action (widget_class, "chat.open-tab", "u", open_tab_cb);
  gtk_widget_class_install_action (widget_class, "chat.regenerate", "u", regenerate_cb);
  gtk_widget_class_install_action (widget_class, "chat.retry", NULL, retry_cb);
  gtk_widget_class_install_action (widget_class, "chat.send", NULL, send_cb);
  gtk_widget_class_install_action (widget_class, "chat.show-figure", "(ii)", show_figure_cb);
  gtk_widget_class_install_action (widget_class, "chat.show-latest", NULL, show_latest_cb);
  gtk_widget_class_install_action (widget_class, "chat.show-requests", "u", show_requests_cb);
  gtk_widget_class_install_action (widget_class, "chat.show-result", "u", show_result_cb);
  gtk_widget_class_install_action (widget_class, "chat.stop", NULL, stop_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "chat.stop", NULL);
}

void
dba_chat_pane_ask (DbaChatPane *self, const char *question)
{
  g_autofree char *text = g_strstrip (g_utf8_make_valid (question, -1));

  dba_chat_pane_end_edit (self);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (dba_chat_pane_is_busy (self))
    dba_composer_insert (self->composer, text);
  else if (*text != '\0')
    submit (self, DBA_KEEP_ALL, text);
}

void
dba_chat_pane_draft (DbaChatPane *self, const char *text)
{
  dba_composer_insert (self->composer, text);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}
