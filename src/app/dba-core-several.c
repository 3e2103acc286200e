/* The databases of one conversation. */

#include "app/dba-core-several.h"

#include "app/dba-core-search.h"
#include "base/dba-error.h"

#include <glib/gi18n.h>

gboolean
dba_core_add_database (DbaCore *self, GPtrArray *guards, const char *database,
                       GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaGuard) guard = dba_core_open_database (self, database, cancellable, error);

  return guard != NULL && dba_core_add_to_databases (guards, guard, error);
}

/* The last is the one that was opened most recently. */
static DbaGuard *
find_guard (GPtrArray *guards, const char *id)
{
  for (guint i = guards->len; i-- > 0;)
    if (g_str_equal (dba_core_get_database_id (guards->pdata[i]), id))
      return guards->pdata[i];

  return NULL;
}

gboolean
dba_core_add_databases (DbaCore *self, GPtrArray *guards, const char *const *ids,
                        GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) open = dba_core_list_open_databases (self);

  for (; ids != NULL && *ids != NULL; ids++)
    {
      DbaGuard *guard = find_guard (open, *ids);

      if (find_guard (guards, *ids) != NULL
          || (guard != NULL ? dba_core_add_to_databases (guards, guard, error)
                            : dba_core_add_database (self, guards, *ids, cancellable, error)))
        continue;

      if (error != NULL && !dba_error_is_cancelled (*error))
        g_prefix_error (error, _ ("This conversation also asks “%s”. "), *ids);
      return FALSE;
    }

  return TRUE;
}
