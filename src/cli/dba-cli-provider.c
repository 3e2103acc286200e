/* dbagent provider: the built-in providers and the saved gateways. */

#include "cli/dba-cli.h"

#include "base/dba-error.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"

#include <glib/gi18n.h>

gboolean
dba_cli_run_provider_add (DbaCli *self, GError **error)
{
  DbaGateway gateway = {
    .name = self->operands[0],
    .base_url = (char *) dba_options_get (self->options, "base-url"),
    .model = (char *) dba_options_get (self->options, "model"),
    .key_env = (char *) dba_options_get (self->options, "api-key-env"),
  };

  if (gateway.base_url == NULL)
    return dba_fail_usage (error, _ ("Give the server’s address with --base-url"));
  if (!dba_core_save_gateway (self->core, &gateway, error))
    return FALSE;

  dba_terminal_say (_ ("Saved “%s”. Choose it with --provider."), gateway.name);
  return TRUE;
}

gboolean
dba_cli_run_provider_list (DbaCli *self, GError **error)
{
  g_autoptr (GPtrArray) gateways = dba_core_list_gateways (self->core, error);
  g_autoptr (DbaResult) list = dba_output_new_list ("name base_url model api_key_env default");
  DbaSettings *settings = dba_core_get_settings (self->core);
  g_autofree char *chosen = dba_settings_dup_string (settings, "llm.provider");

  if (gateways == NULL)
    return FALSE;

  for (const DbaProvider *const *row = dba_providers_get_all (); *row != NULL; row++)
    {
      const char *variable = (*row)->url_variable;
      g_autofree char *moved = variable ? dba_settings_dup_variable (settings, variable) : NULL;

      dba_output_add_item (list, (*row)->id,
                           g_str_equal ((*row)->id, DBA_PROVIDER_LOCAL) ? NULL : moved ?: (*row)->base_url,
                           NULL, (*row)->key_variable,
                           dba_output_get_boolean (g_strcmp0 ((*row)->id, chosen) == 0));
    }

  for (guint i = 0; i < gateways->len; i++)
    {
      const DbaGateway *gateway = gateways->pdata[i];

      dba_output_add_item (list, gateway->name, gateway->base_url, gateway->model, gateway->key_env,
                           dba_output_get_boolean (g_strcmp0 (gateway->name, chosen) == 0));
    }

  return dba_output_print_list (list, self->options, error);
}

gboolean
dba_cli_run_provider_remove (DbaCli *self, GError **error)
{
  if (!dba_core_remove_gateway (self->core, self->operands[0], error))
    return FALSE;

  dba_terminal_say (_ ("Removed “%s”."), self->operands[0]);
  return TRUE;
}
