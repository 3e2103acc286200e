/* dbagent health: the person's own report. */

#include "cli/dba-cli.h"

#include "base/dba-error.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"
#include "guard/dba-guard-health.h"

#include <glib/gi18n.h>

/* A row for each finding. What was not checked has no place there, so it goes to standard error. */
static gboolean
print_findings (DbaCli *self, const DbaHealthReport *report, GError **error)
{
  g_autoptr (DbaResult) list = dba_output_new_list (
      "severity kind section schema table object title evidence query sql trade_off");

  for (guint i = 0; i < report->findings->len; i++)
    {
      const DbaHealthFinding *f = report->findings->pdata[i];

      dba_output_add_item (list, dba_severity_get_name (f->severity), f->kind, f->section,
                           f->schema, f->table, f->object, f->title, f->evidence, f->query, f->sql,
                           f->trade_off);
    }

  for (guint i = 0; i < report->sections->len; i++)
    {
      const DbaHealthSection *section = report->sections->pdata[i];

      if (section->status == DBA_SECTION_PARTIAL || section->status == DBA_SECTION_UNAVAILABLE)
        dba_terminal_note ("%s: %s", section->title, section->note);
    }

  return dba_output_print_list (list, self->options, error);
}

gboolean
dba_cli_run_health (DbaCli *self, GError **error)
{
  const char *format = dba_output_get_format (self->options, error);
  DbaHealthOptions options = { .deep = dba_options_has (self->options, "deep") };
  g_autoptr (DbaGuard) guard = format != NULL ? dba_cli_open_database (self, error) : NULL;
  g_autoptr (DbaHealthReport) report = NULL;
  g_autofree char *text = NULL;

  if (guard == NULL)
    return FALSE;

  report = dba_guard_check_own_health (guard, &options, self->cancellable, error);
  if (report == NULL)
    return FALSE;

  if (g_str_equal (format, "json"))
    {
      text = dba_health_report_to_json (report, TRUE);
      return dba_output_print (text, error) && dba_output_print ("\n", error);
    }
  if (!g_str_equal (format, "table"))
    return print_findings (self, report, error);

  text = dba_health_report_to_text (report, format, 0);

  return dba_output_print_text (text, error);
}
