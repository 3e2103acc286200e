/* dbagent models: what a provider offers, and the files of the "local" one. */

#include "cli/dba-cli.h"

#include "cli/dba-output.h"
#include "cli/dba-terminal.h"
#include "llm/dba-download.h"
#include "llm/dba-llama.h"
#include "llm/dba-local.h"

#include <glib/gi18n.h>

static gboolean
list_local (DbaCli *self, GError **error)
{
  g_autofree char *chosen = dba_settings_dup_for_provider (dba_core_get_settings (self->core),
                                                           "llm.model", DBA_PROVIDER_LOCAL);
  g_autoptr (DbaResult) list = dba_output_new_list ("name current installed memory license");
  g_auto (GStrv) installed = dba_local_list_installed ();

  for (const DbaLocalModel *const *model = dba_local_get_catalog (); *model != NULL; model++)
    {
      g_autofree char *memory = g_strdup_printf ("%u GB", (*model)->memory_gb);

      dba_output_add_item (list, (*model)->id,
                           dba_output_get_boolean (g_strcmp0 ((*model)->id, chosen) == 0),
                           dba_output_get_boolean (dba_local_is_installed ((*model)->id)), memory,
                           (*model)->license);
    }
  for (char **name = installed; *name != NULL; name++)
    if (dba_local_find (*name) == NULL)
      dba_output_add_item (list, *name, dba_output_get_boolean (g_strcmp0 (*name, chosen) == 0),
                           dba_output_get_boolean (TRUE), NULL, NULL);

  if (installed[0] == NULL)
    dba_terminal_note (_ ("“dbagent models pull” downloads %s, which suits this computer."),
                       dba_local_recommend ()->id);
  return dba_output_print_list (list, self->options, error);
}

static gboolean
list_offered (DbaCli *self, GError **error)
{
  g_autoptr (DbaModel) model =
      dba_core_open_model (self->core, NULL, NULL, self->cancellable, error);
  g_auto (GStrv) names = model != NULL ? dba_model_list (model, self->cancellable, error) : NULL;
  g_autoptr (DbaResult) list = dba_output_new_list ("name current");

  if (names == NULL)
    return FALSE;

  for (char **name = names; *name != NULL; name++)
    dba_output_add_item (
        list, *name,
        dba_output_get_boolean (g_strcmp0 (*name, dba_model_get_config (model)->model) == 0));

  return dba_output_print_list (list, self->options, error);
}

gboolean
dba_cli_run_models (DbaCli *self, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self->core);
  g_autofree char *provider = NULL;

  if (self->operands[0] != NULL
      && !dba_settings_override (settings, "llm.provider", self->operands[0], error))
    return FALSE;

  provider = dba_settings_dup_string (settings, "llm.provider");
  return provider == NULL || g_str_equal (provider, DBA_PROVIDER_LOCAL)
             ? list_local (self, error)
             : list_offered (self, error);
}

/* A terminal gets one line that is rewritten, and a log a line for each tenth. */
static void
progress_cb (goffset done, goffset size, gpointer data)
{
  int *shown = data;
  int percent = (int) (100 * done / MAX (size, 1));
  g_autofree char *amount = g_format_size (done);

  if (isatty (STDERR_FILENO))
    g_printerr ("\r%3d%%  %s\033[K", percent, amount);
  else if (*shown < 0 || percent / 10 > *shown / 10)
    dba_terminal_say ("%3d%%  %s", percent, amount);
  *shown = percent;
}

static gboolean
fetch (const DbaDownload *download, GCancellable *cancellable, GError **error)
{
  g_autofree char *size = g_format_size (download->size);
  int shown = -1;
  gboolean done = FALSE;

  dba_terminal_say (_ ("%s is %s. It goes to “%s”."), download->model, size, download->path);
  done = dba_download_run (download, progress_cb, &shown, cancellable, error);
  if (shown >= 0 && isatty (STDERR_FILENO))
    g_printerr ("\n");
  if (!done && g_cancellable_is_cancelled (cancellable))
    dba_terminal_note (_ ("The same command continues the download."));

  return done;
}

/* A provider that the person has chosen stays chosen. */
static gboolean
adopt (DbaCli *self, const char *model, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self->core);

  if (dba_settings_get_source (settings, "llm.provider") != DBA_SOURCE_DEFAULT)
    {
      dba_terminal_say (_ ("It is ready. To use it: --provider local --model %s"), model);
      return TRUE;
    }
  if (!dba_core_save_model (self->core, DBA_PROVIDER_LOCAL, model, error))
    return FALSE;

  dba_terminal_say (_ ("It is ready, and is now the model in use."));
  return TRUE;
}

gboolean
dba_cli_run_models_pull (DbaCli *self, GError **error)
{
  g_autoptr (DbaDownload) download =
      dba_download_prepare (self->operands[0], self->cancellable, error);
  g_autoptr (GError) missing = NULL;
  g_autofree char *server = NULL;

  if (download == NULL || !fetch (download, self->cancellable, error)
      || !adopt (self, download->model, error))
    return FALSE;

  if ((server = dba_llama_find_program (&missing)) == NULL)
    dba_terminal_report (missing);
  return TRUE;
}

gboolean
dba_cli_run_models_remove (DbaCli *self, GError **error)
{
  if (!dba_local_remove (self->operands[0], error))
    return FALSE;

  dba_terminal_say (_ ("Removed “%s”."), self->operands[0]);
  return TRUE;
}
