#include "config.h"

#include "app/dba-text.h"
#include "base/dba-error.h"
#include "cli/dba-commands.h"
#include "cli/dba-completion.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <signal.h>

static int
get_status (const GError *error)
{
  if (g_error_matches (error, DBA_ERROR, DBA_ERROR_USAGE)
      || g_error_matches (error, DBA_ERROR, DBA_ERROR_NO_MODEL))
    return DBA_STATUS_USAGE;

  return g_error_matches (error, DBA_ERROR, DBA_ERROR_REFUSED) ? DBA_STATUS_REFUSED
                                                               : DBA_STATUS_FAILED;
}

/* Every user of the machine can list a process's arguments, for as long as the window is open. */
static void
wipe_passwords (char **argv)
{
  for (char **argument = argv + 1; *argument != NULL; argument++)
    if (dba_text_holds_secret (*argument))
      memset (*argument, '*', strlen (*argument));
}

static gboolean
load_settings (DbaCli *cli, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (cli->core);
  g_autofree char *folder = g_get_current_dir ();

  return dba_settings_load (settings, folder, dba_options_get (cli->options, "config"), error)
         && dba_options_apply (cli->options, settings, error);
}

/* The window asks about trust, and shows warnings, in its own way. */
static gboolean
prepare (DbaCli *cli, const DbaCommand *command, GError **error)
{
  g_auto (GStrv) warnings = NULL;

  if (!dba_command_check (command, cli->options, cli->operands, error)
      || !load_settings (cli, error))
    return FALSE;
  if (command->run == dba_cli_run_window)
    return TRUE;

  dba_terminal_catch_interrupts (cli->cancellable);
  if (command->run != dba_cli_run_trust && !dba_cli_offer_trust (cli, error))
    return FALSE;

  warnings = dba_settings_dup_warnings (dba_core_get_settings (cli->core));
  for (char **warning = warnings; *warning != NULL; warning++)
    dba_terminal_say (_ ("Warning: %s"), *warning);
  return TRUE;
}

static gboolean
run (DbaCli *cli, GError **error)
{
  const DbaCommand *command = dba_commands_find (cli->options, &cli->operands, error);
  g_autofree char *help = NULL;

  if (command == NULL)
    return FALSE;
  if (dba_options_has (cli->options, "version"))
    return dba_output_print ("dbagent " PACKAGE_VERSION "\n", error);

  if (*command->name == '\0' && cli->operands[0] != NULL
      && !dba_commands_check_is_database (cli->core, cli->operands[0], error))
    return FALSE;
  if (dba_options_has (cli->options, "help"))
    return dba_output_print (help = dba_command_dup_help (command), error);
  if (prepare (cli, command, error))
    return command->run (cli, error);

  if (command->report != NULL)
    command->report (cli, *error);
  return FALSE;
}

int
main (int argc, char *argv[])
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (DbaCore) core = dba_core_new (NULL);
  g_autoptr (DbaOptions) options = NULL;
  g_autoptr (GError) error = NULL;
  DbaCli cli = { .core = core, .cancellable = cancellable };

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, g_getenv ("TEXTDOMAINDIR") ?: LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

  /* GLib 2.74 makes its C locale on first use, inside the window in which its number parsers watch
   * errno. Waiting there for another thread can set errno, and a good port is then refused. */
  g_ascii_strtoull ("0", NULL, 10);

  /* A reader that goes away must not end us before the statement is cancelled on the server. */
  signal (SIGPIPE, SIG_IGN);

  /* A limit on the size of files is then an error like any full disk. */
  signal (SIGXFSZ, SIG_IGN);

  if (g_strcmp0 (argv[1], "--complete") == 0)
    {
      g_autofree char *offers = dba_completion_list (core, argv + 2);

      return dba_output_print (offers, NULL) ? 0 : DBA_STATUS_FAILED;
    }

  cli.options = options = dba_options_parse (argv, &error);
  wipe_passwords (argv);
  if (options != NULL && run (&cli, &error))
    return cli.status;

  if (g_cancellable_is_cancelled (cancellable))
    {
      dba_terminal_say ("dbagent: %s", _ ("Interrupted"));
      return DBA_STATUS_INTERRUPTED;
    }

  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    dba_terminal_report (error);
  return get_status (error);
}
