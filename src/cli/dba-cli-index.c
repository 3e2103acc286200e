/* dbagent index: makes now what searches would otherwise make bit by bit. */

#include "cli/dba-cli.h"

#include "cli/dba-output.h"
#include "cli/dba-terminal.h"
#include "knowledge/dba-table-search.h"

#include <glib/gi18n.h>

#define NOTE_EVERY_US (2 * G_TIME_SPAN_SECOND)

static void
status_cb (DbaModelEvent event, const char *text, const char *url, gpointer data)
{
  gint64 *next_note = data;

  if (event != DBA_MODEL_EVENT_STATUS || g_get_monotonic_time () < *next_note)
    return;

  dba_terminal_note ("%s", text);
  *next_note = g_get_monotonic_time () + NOTE_EVERY_US;
}

static gboolean
index_database (DbaCli *self, DbaGuard *guard, GError **error)
{
  g_autoptr (DbaFound) found = NULL;
  g_autofree char *line = NULL;
  gint64 next_note = 0;
  guint n_tables = 0;

  dba_table_search_listen (status_cb, &next_note);
  found = dba_table_search_prepare (guard, NULL, self->cancellable, error);
  dba_table_search_listen (NULL, NULL);
  if (found == NULL)
    return FALSE;

  for (guint i = 0; i < found->problems->len; i++)
    {
      dba_terminal_say ("%s", (char *) found->problems->pdata[i]);
      self->status = DBA_STATUS_FAILED;
    }

  n_tables = found->catalog->tables->len;
  if (found->blended)
    line = g_strdup_printf (ngettext ("%s: %u table, with embeddings (%u new)\n",
                                      "%s: %u tables, with embeddings (%u new)\n", n_tables),
                            dba_guard_get_name (guard), n_tables, found->n_embedded);
  else
    line = g_strdup_printf (ngettext ("%s: %u table, by keywords alone\n",
                                      "%s: %u tables, by keywords alone\n", n_tables),
                            dba_guard_get_name (guard), n_tables);

  return dba_output_print_text (line, error);
}

gboolean
dba_cli_run_index (DbaCli *self, GError **error)
{
  g_autoptr (GPtrArray) guards = dba_cli_open_databases (self, NULL, error);

  for (guint i = 0; guards != NULL && i < guards->len; i++)
    if (!index_database (self, guards->pdata[i], error))
      return FALSE;

  return guards != NULL;
}
