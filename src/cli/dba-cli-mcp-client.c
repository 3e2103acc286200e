/* dbagent mcp list and test: the servers whose tools our agent may use. */

#include "cli/dba-cli.h"

#include "app/dba-core-mcp.h"
#include "app/dba-mcp-file.h"
#include "app/dba-text.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"

#include <glib/gi18n.h>

#define MAX_DESCRIPTION_CHARS 200

gboolean
dba_cli_run_mcp_list (DbaCli *self, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self->core);
  g_autoptr (GPtrArray) entries = dba_mcp_file_read (settings, error);
  g_autoptr (DbaResult) list = dba_output_new_list ("name transport target enabled problem");
  g_autofree char *path = dba_mcp_file_find (settings);

  if (entries == NULL)
    return FALSE;

  for (guint i = 0; i < entries->len; i++)
    {
      const DbaMcpEntry *entry = entries->pdata[i];

      dba_output_add_item (list, entry->name, entry->is_http ? "http" : "stdio", entry->shown,
                           dba_output_get_boolean (!entry->disabled), entry->problem);
    }

  if (entries->len == 0)
    dba_terminal_note (_ ("There are no servers in %s."), path);
  return dba_output_print_list (list, self->options, error);
}

gboolean
dba_cli_run_mcp_test (DbaCli *self, GError **error)
{
  g_autofree char *version = NULL;
  g_autoptr (DbaMcpHub) hub =
      dba_core_test_mcp_server (self->core, self->operands[0], &version, self->cancellable, error);
  g_autoptr (DbaResult) list = dba_output_new_list ("name description");

  if (hub == NULL)
    return FALSE;

  dba_terminal_note (_ ("“%s” answers, in version %s of the protocol."), self->operands[0],
                     version);
  for (guint i = 0; i < hub->problems->len; i++)
    dba_terminal_say (_ ("Warning: %s"), (char *) hub->problems->pdata[i]);
  for (guint i = 0; i < hub->tools->len; i++)
    {
      const DbaMcpTool *tool = hub->tools->pdata[i];
      g_autofree char *description = dba_text_shorten (tool->description, MAX_DESCRIPTION_CHARS);

      dba_output_add_item (list, tool->name, description);
    }

  return dba_output_print_list (list, self->options, error);
}
