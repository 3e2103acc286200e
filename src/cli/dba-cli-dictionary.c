/* dbagent dictionary: the data dictionary of a database, or of some of its tables. */

#include "cli/dba-cli.h"

#include "base/dba-error.h"
#include "cli/dba-output.h"
#include "knowledge/dba-dictionary.h"

#include <glib/gi18n.h>

static char *
dup_dictionary (DbaCli *self, DbaGuard *guard, GError **error)
{
  g_autoptr (DbaCatalog) catalog = dba_guard_load_catalog (guard, FALSE, self->cancellable, error);
  g_autoptr (GPtrArray) tables = NULL;

  if (catalog == NULL)
    return NULL;
  if (self->operands[0] != NULL
      && !(tables = dba_dictionary_find_tables (catalog, (const char **) self->operands, error)))
    return NULL;

  return dba_dictionary_dup_documentation (guard, catalog, tables);
}

gboolean
dba_cli_run_dictionary (DbaCli *self, GError **error)
{
  g_autoptr (GPtrArray) guards = dba_cli_open_databases (self, NULL, error);

  if (guards != NULL && guards->len > 1 && self->operands[0] != NULL)
    return dba_fail_usage (error, _ ("Tables can be named only with a single database"));

  for (guint i = 0; guards != NULL && i < guards->len; i++)
    {
      g_autofree char *text = dup_dictionary (self, guards->pdata[i], error);

      if (text == NULL || !dba_output_print (i > 0 ? "\n" : "", error)
          || !dba_output_print_text (text, error))
        return FALSE;
    }

  return guards != NULL;
}
