#include "engines/odbc/dba-odbc-relations.h"

#include "base/dba-error.h"
#include "db/dba-driver.h"

#include <glib/gi18n.h>

void
dba_odbc_fail_no_table (const char *schema, const char *name, const char *code, GError **error)
{
  g_autofree char *written = g_strconcat (schema ?: "", schema != NULL ? "." : "", name, NULL);
  g_autofree char *message = g_strdup_printf (_ ("Table “%s” does not exist"), written);

  dba_driver_fail (error, DBA_ERROR_QUERY, message, code, 0);
}

void
dba_odbc_mark_opaque (DbaRelation *view)
{
  view->is_view = TRUE;
  g_clear_pointer (&view->definition, dba_node_free);
  for (guint i = 0; i < view->origins->len; i++)
    ((DbaOrigin *) view->origins->pdata[i])->secret = TRUE;
}

static gboolean
has_namesake (GPtrArray *nodes, const char *name)
{
  for (guint i = 0; i < nodes->len; i++)
    if (g_ascii_strcasecmp (((DbaNode *) nodes->pdata[i])->name, name) == 0)
      return TRUE;

  return FALSE;
}

gboolean
dba_odbc_qualify_view (DbaAnalysis *analysis, DbaRelation *view, DbaOdbcHasFunc has,
                       const char *fallback, GError **error)
{
  g_autoptr (GPtrArray) tables = dba_node_collect (view->definition, DBA_NODE_TABLE);
  g_autoptr (GPtrArray) ctes = dba_node_collect (view->definition, DBA_NODE_CTE);
  GError *cause = NULL;

  for (guint i = 0; cause == NULL && view->definition != NULL && i < tables->len; i++)
    {
      DbaNode *table = tables->pdata[i];
      gboolean is_own = table->schema == NULL && has (analysis, view->schema, table->name, &cause);

      if (table->schema != NULL || cause != NULL)
        continue;

      /* Where a CTE and a table share a name, which is meant depends on the place. */
      if (!has_namesake (ctes, table->name))
        table->schema = g_strdup (is_own ? view->schema : fallback);
      else if (is_own || has (analysis, fallback, table->name, &cause))
        dba_odbc_mark_opaque (view);
    }

  if (cause == NULL)
    return TRUE;

  g_propagate_error (error, cause);
  return FALSE;
}
