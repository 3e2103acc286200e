/* dbagent ask: one turn of the agent. */

#include "cli/dba-cli.h"

#include "base/dba-error.h"
#include "cli/dba-output.h"
#include "cli/dba-turn-printer.h"

#include <glib/gi18n.h>

gboolean
dba_cli_run_ask (DbaCli *self, GError **error)
{
  const char *format = dba_output_get_format (self->options, error);
  g_autofree char *question = format != NULL ? dba_cli_read_question (self, error) : NULL;
  g_autoptr (DbaConversation) conversation = NULL;
  g_autoptr (GPtrArray) guards = NULL;

  return question != NULL && (conversation = dba_cli_open_conversation (self, error)) != NULL
         && (guards = dba_cli_open_databases (self, conversation, error)) != NULL
         && dba_turn_printer_run (self, conversation, guards, question, format, error);
}
