#include "app/dba-run-values.h"

#include <glib/gi18n.h>

/* NULL is NULL, plain numbers are numbers, and quotes force text. 007 is text, as codes are. */
static DbaCell
parse_value (const char *typed)
{
  gsize length = strlen (typed);

  if (g_ascii_strcasecmp (typed, "NULL") == 0)
    return (DbaCell){ "", 0, DBA_KIND_NULL };
  if (length >= 2 && typed[0] == '\'' && typed[length - 1] == '\'')
    return (DbaCell){ typed + 1, length - 2, DBA_KIND_TEXT };
  if (g_regex_match_simple ("^-?(0|[1-9][0-9]*)(\\.[0-9]+)?$", typed, 0, 0))
    return (DbaCell){ typed, length, DBA_KIND_NUMBER };

  return (DbaCell){ typed, length, DBA_KIND_TEXT };
}

gboolean
dba_run_bind_values (DbaStatement *statement, const DbaParameters *parameters, GHashTable *values,
                     GError **error)
{
  DbaCell *cells = g_new0 (DbaCell, parameters->names->len);

  statement->sql = parameters->sql;
  statement->parameters = cells;
  statement->n_parameters = parameters->names->len;

  for (guint i = 0; i < parameters->names->len; i++)
    {
      const char *name = parameters->names->pdata[i];
      const char *typed = values != NULL ? g_hash_table_lookup (values, name) : NULL;

      if (typed == NULL)
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                       _ ("The parameter %s has no value"), name);
          return FALSE;
        }
      cells[i] = parse_value (typed);
    }

  return TRUE;
}
