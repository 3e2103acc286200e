/* dbagent [FILE], and dbagent chat: the window. */

#include "cli/dba-cli.h"

#include "ui/dba-launch.h"

void
dba_cli_report_window (DbaCli *self, const GError *error)
{
  dba_launch_report (error);
}

gboolean
dba_cli_run_window (DbaCli *self, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self->core);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) databases = NULL;
  DbaLaunch launch = {
    .table = dba_options_get (self->options, "table"),
    .resume = dba_options_get (self->options, "resume"),
    .demo = dba_options_has (self->options, "demo"),
  };

  g_strv_builder_addv (builder, (const char **) dba_options_get_all (self->options, "db"));
  g_strv_builder_addv (builder, (const char **) self->operands);

  /* What this folder or this shell names comes before the database that was open last time. */
  if (self->operands[0] == NULL && !dba_options_has (self->options, "db") && !launch.demo
      && launch.resume == NULL
      && dba_settings_get_source (settings, "database.url") > DBA_SOURCE_USER_FILE)
    {
      g_autofree char *configured = dba_settings_dup_string (settings, "database.url");

      g_strv_builder_add (builder, configured);
    }

  databases = g_strv_builder_end (builder);
  launch.databases = databases[0] != NULL ? (const char *const *) databases : NULL;
  self->status = dba_launch_window (self->core, &launch);
  return TRUE;
}
