/* dbagent config, theme and trust: the settings. */

#include "cli/dba-cli.h"

#include "app/dba-setting-keys.h"
#include "app/dba-text.h"
#include "app/dba-themes.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"

#include <glib/gi18n.h>

gboolean
dba_cli_run_config_list (DbaCli *self, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self->core);
  g_autoptr (DbaResult) list = dba_output_new_list ("key value origin");

  for (const DbaSettingKey *key = dba_setting_keys_get_all (); key->name != NULL; key++)
    {
      g_autofree char *value = dba_settings_dup_string (settings, key->name);
      g_autofree char *origin = dba_settings_dup_origin (settings, key->name);
      g_autofree char *shown = NULL;

      if (value != NULL)
        shown = key->flags & DBA_SETTING_SECRET ? g_strdup ("…") : dba_text_hide_secrets (value);
      dba_output_add_item (list, key->name, shown, origin);
    }

  return dba_output_print_list (list, self->options, error);
}

gboolean
dba_cli_run_theme_list (DbaCli *self, GError **error)
{
  g_autofree char *chosen =
      dba_settings_dup_string (dba_core_get_settings (self->core), "ui.theme");
  g_autoptr (DbaResult) list = dba_output_new_list ("name current");
  g_auto (GStrv) themes = dba_themes_list ();

  for (char **theme = themes; *theme != NULL; theme++)
    dba_output_add_item (list, *theme, dba_output_get_boolean (g_str_equal (*theme, chosen)));

  return dba_output_print_list (list, self->options, error);
}

static gboolean
save (DbaCli *self, const char *key, const char *value, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self->core);
  g_autofree char *origin = dba_settings_dup_origin (settings, key);
  gboolean overridden = dba_settings_get_source (settings, key) > DBA_SOURCE_USER_FILE;

  if (!dba_settings_save (settings, key, value, error))
    return FALSE;

  if (overridden && origin != NULL)
    dba_terminal_say (_ ("Warning: %s overrides it here."), origin);
  return TRUE;
}

gboolean
dba_cli_run_theme_set (DbaCli *self, GError **error)
{
  return save (self, "ui.theme", self->operands[0], error);
}

/* With no value, this is "config unset". */
gboolean
dba_cli_run_config_set (DbaCli *self, GError **error)
{
  return dba_setting_keys_find (self->operands[0], error) != NULL
         && save (self, self->operands[0], self->operands[1], error);
}

static void
list_held_back (GStrv lines)
{
  for (char **line = lines; *line != NULL; line++)
    dba_terminal_say ("  %s", *line);
}

gboolean
dba_cli_run_trust (DbaCli *self, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self->core);
  g_auto (GStrv) held_back = dba_settings_dup_held_back (settings);
  gboolean trusted = !dba_options_has (self->options, "revoke");

  if (!dba_settings_trust_folder (settings, trusted, error))
    return FALSE;

  dba_terminal_say (trusted ? _ ("The settings in “%s” now apply in full.")
                            : _ ("“%s” is not trusted now."),
                    dba_settings_get_folder (settings));
  if (trusted)
    list_held_back (held_back);
  return TRUE;
}

gboolean
dba_cli_offer_trust (DbaCli *self, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self->core);
  g_auto (GStrv) held_back = dba_settings_dup_held_back (settings);

  if (held_back[0] == NULL)
    return TRUE;

  dba_terminal_say (
      _ ("Files in “%s” ask for settings that apply only once you trust that folder:"),
      dba_settings_get_folder (settings));
  list_held_back (held_back);

  if (!dba_terminal_is_interactive ())
    dba_terminal_say (_ ("They are ignored. “dbagent trust” allows them."));
  else if (dba_terminal_confirm (_ ("Trust this folder?"), self->cancellable))
    return dba_settings_trust_folder (settings, TRUE, error);

  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}
