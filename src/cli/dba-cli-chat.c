/* dbagent chat --plain: the conversation at a terminal's prompt. */

#include "cli/dba-cli.h"

#include "app/dba-slash.h"
#include "base/dba-error.h"
#include "cli/dba-line-editor.h"
#include "cli/dba-terminal.h"
#include "cli/dba-turn-printer.h"

#include <glib/gi18n.h>

typedef struct
{
  DbaCli *cli;
  DbaConversation *conversation;
  GPtrArray *guards;
  gboolean over;
} Chat;

static void
chat_clear (Chat *chat)
{
  g_clear_object (&chat->conversation);
  g_clear_pointer (&chat->guards, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Chat, chat_clear)

/* A command's Markdown is lists with code spans and escapes, which read better without the marks.
 */
static void
print_markdown (const char *markdown)
{
  g_autoptr (GRegex) marks = g_regex_new ("\\\\([[:punct:]])|`([^`\\n]*)`", 0, 0, NULL);
  g_autofree char *plain = g_regex_replace (marks, markdown, -1, 0, "\\1\\2", 0, NULL);

  dba_terminal_write (stdout, plain);
  dba_terminal_write (stdout, *plain != '\0' ? "\n" : "");
}

/* Whether the line is still to be asked, as it names a skill. */
static gboolean
run_command (Chat *chat, const char *line, GError **error)
{
  DbaSlashContext context = { chat->cli->core, chat->conversation, chat->guards };
  DbaSlashEffect effect = DBA_SLASH_SHOW;
  g_autofree char *text = dba_slash_run (&context, line, &effect, chat->cli->cancellable, error);

  if (text == NULL)
    return FALSE;

  print_markdown (text);
  chat->over = effect == DBA_SLASH_EXIT;
  if (effect == DBA_SLASH_CLEAR && dba_terminal_is_interactive ())
    fputs ("\033[H\033[2J", stderr);
  else if (effect == DBA_SLASH_RESET)
    {
      g_object_unref (chat->conversation);
      chat->conversation = dba_conversation_new (chat->cli->core);
      dba_terminal_note (_ ("This is a new conversation."));
    }

  return effect == DBA_SLASH_ASK;
}

static void
greet (Chat *chat, DbaLineEditor *editor)
{
  g_autoptr (GPtrArray) steps = dba_conversation_dup_steps (chat->conversation);
  g_autofree char *title = dba_conversation_dup_title (chat->conversation);

  for (guint i = 0; i < steps->len; i++)
    if (((DbaStep *) steps->pdata[i])->kind == DBA_STEP_QUESTION)
      dba_line_editor_remember (editor, ((DbaStep *) steps->pdata[i])->message->text);

  if (title != NULL)
    dba_terminal_note (_ ("Continuing “%s”."), title);
  if (dba_terminal_is_interactive ())
    dba_terminal_note (_ ("Ask about %s. /help lists the commands, and Ctrl+D quits."),
                       dba_guard_get_name (chat->guards->pdata[0]));
}

/* At a terminal, a failure or Ctrl+C ends only the turn. Piped questions build on each other, so
 * there it ends the chat. */
static gboolean
converse (Chat *chat, DbaLineEditor *editor, GError **error)
{
  while (!chat->over)
    {
      g_autofree char *line = dba_line_editor_read (editor, chat->cli->cancellable);
      g_autoptr (GError) cause = NULL;

      if (line == NULL)
        break;
      if (*g_strstrip (line) == '\0')
        continue;

      dba_line_editor_remember (editor, line);
      if ((!dba_slash_is_command (line) || run_command (chat, line, &cause))
          && !dba_turn_printer_run (chat->cli, chat->conversation, chat->guards, line, "table",
                                    &cause)
          && !dba_terminal_is_interactive ())
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return FALSE;
        }

      if (cause != NULL)
        dba_terminal_report (cause);
      if (dba_terminal_is_interactive () && !dba_terminal_is_terminated ())
        g_cancellable_reset (chat->cli->cancellable);
    }

  return TRUE;
}

gboolean
dba_cli_run_chat (DbaCli *self, GError **error)
{
  g_auto (Chat) chat = { self, dba_cli_open_conversation (self, error) };
  g_autoptr (DbaLineEditor) editor = NULL;
  g_autofree char *title = NULL;

  if (chat.conversation == NULL
      || (chat.guards = dba_cli_open_databases (self, chat.conversation, error)) == NULL)
    return FALSE;

  editor = dba_line_editor_new (self->core);
  greet (&chat, editor);
  if (!converse (&chat, editor, error) || !dba_conversation_save (chat.conversation, NULL, error))
    return FALSE;

  if ((title = dba_conversation_dup_title (chat.conversation)) != NULL)
    dba_terminal_note (_ ("To continue: dbagent chat --plain --resume %s"),
                       dba_conversation_get_id (chat.conversation));
  return TRUE;
}
