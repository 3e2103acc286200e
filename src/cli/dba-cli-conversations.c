/* dbagent conversations: those that the window and the command line have saved. */

#include "cli/dba-cli.h"

#include "cli/dba-output.h"

#include <glib/gi18n.h>

gboolean
dba_cli_run_conversations_list (DbaCli *self, GError **error)
{
  g_autoptr (GPtrArray) found = dba_conversations_list (self->core, self->operands[0], error);
  g_autoptr (DbaResult) list = dba_output_new_list ("id time title database");

  if (found == NULL)
    return FALSE;

  for (guint i = 0; i < found->len; i++)
    {
      const DbaConversationInfo *info = found->pdata[i];
      g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (info->time / G_USEC_PER_SEC);
      g_autofree char *stamp = g_date_time_format_iso8601 (time);

      dba_output_add_item (list, info->id, stamp, info->title, info->database);
    }

  return dba_output_print_list (list, self->options, error);
}

gboolean
dba_cli_run_conversations_export (DbaCli *self, GError **error)
{
  g_autoptr (DbaConversation) conversation =
      dba_conversation_load (self->core, self->operands[0], error);
  g_autofree char *markdown = NULL;

  if (conversation == NULL)
    return FALSE;

  markdown = dba_conversation_to_markdown (conversation);

  return dba_output_print_text (markdown, error);
}

gboolean
dba_cli_run_conversations_rename (DbaCli *self, GError **error)
{
  return dba_conversations_rename (self->core, self->operands[0], self->operands[1], error);
}

gboolean
dba_cli_run_conversations_remove (DbaCli *self, GError **error)
{
  return dba_conversations_delete (self->core, self->operands[0], error);
}
