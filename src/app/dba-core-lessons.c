#include "app/dba-core-lessons.h"

#include "knowledge/dba-lessons.h"

static DbaStore *
get_store_cb (GObject *owner, gboolean create, GError **error)
{
  DbaCore *self = DBA_CORE (owner);

  return create || dba_core_has_store (self) ? dba_core_get_store (self, error) : NULL;
}

void
dba_core_attach_lessons (DbaCore *self, DbaGuard *guard)
{
  dba_lessons_attach (guard, dba_core_get_database_id (guard), get_store_cb, G_OBJECT (self));
}

gboolean
dba_core_save_description (DbaCore *self, DbaGuard *guard, const char *text, GError **error)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  g_autofree char *stripped = g_strstrip (g_strdup (text ?: ""));

  g_free (policy->description);
  policy->description = *stripped != '\0' ? g_steal_pointer (&stripped) : NULL;
  return dba_core_save_policy (self, guard, policy, error);
}
