/* dbagent plan: a statement's plan, or a saved one, with its findings. */

#include "cli/dba-cli.h"

#include "app/dba-plan-file.h"
#include "base/dba-error.h"
#include "base/dba-json.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"
#include "guard/dba-guard-plan.h"

#include <glib/gi18n.h>

static DbaPlan *
load_file (DbaCli *self, const char *path, GError **error)
{
  /* The default file system would start a session bus. */
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  g_autofree char *text = NULL;

  if (!g_str_equal (path, "-"))
    return dba_plan_load (file, self->cancellable, error);

  text = dba_cli_read_input (self, error);
  return text != NULL ? dba_plan_parse (text, error) : NULL;
}

static DbaPlan *
explain (DbaCli *self, GError **error)
{
  g_autofree char *sql = dba_cli_read_operand (self, error);
  g_autoptr (DbaGuard) guard = sql != NULL ? dba_cli_open_database (self, error) : NULL;

  if (guard == NULL)
    return NULL;
  return dba_guard_explain_own (guard, &(DbaStatement){ sql },
                                dba_options_has (self->options, "analyze"), self->cancellable,
                                error);
}

static gboolean
check_usage (DbaCli *self, const char *format, GError **error)
{
  gboolean has_file = dba_options_has (self->options, "file");
  const char *mistake = NULL;

  if (has_file == (self->operands[0] != NULL))
    mistake = _ ("“dbagent plan” takes either a statement or --file");
  else if (has_file && dba_options_has (self->options, "analyze"))
    mistake = _ ("--analyze runs a statement, and a saved plan cannot be run");
  else if (!g_strv_contains ((const char *const[]){ "table", "json", "jsonl", NULL }, format))
    mistake = _ ("A plan prints as text or, with --json, as JSON");

  if (mistake != NULL)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, mistake);
  return mistake == NULL;
}

gboolean
dba_cli_run_plan (DbaCli *self, GError **error)
{
  const char *format = dba_output_get_format (self->options, error);
  const char *path = dba_options_get (self->options, "file");
  g_autoptr (DbaPlan) plan = NULL;
  g_autoptr (JsonObject) object = NULL;

  if (format == NULL || !check_usage (self, format, error))
    return FALSE;
  if ((plan = path != NULL ? load_file (self, path, error) : explain (self, error)) == NULL)
    return FALSE;

  if (g_str_equal (format, "table"))
    {
      g_autofree char *text = dba_plan_to_text (plan, 0);

      return dba_output_print_text (text, error);
    }

  object = dba_plan_to_json (plan);

  return dba_output_print_json (object, error);
}
