#include "guard/dba-scope-edit.h"

#include "guard/dba-scope.h"

/* An empty list would mean everything, so a scope without tables holds an entry that is no name. */
#define NOTHING ""

static void
add_entry (GPtrArray *entries, const char *schema, const char *name)
{
  g_ptr_array_add (entries, g_strjoin (".", schema, name, NULL));
}

static void
replace_scope (DbaPolicy *policy, GPtrArray *entries)
{
  if (entries->len == 0)
    g_ptr_array_add (entries, g_strdup (NOTHING));
  g_ptr_array_add (entries, NULL);

  g_strfreev (policy->scope);
  policy->scope = (GStrv) g_ptr_array_free (entries, FALSE);
}

void
dba_scope_set_limited (DbaPolicy *policy, DbaCatalog *catalog, gboolean limited)
{
  GPtrArray *entries = NULL;

  g_clear_pointer (&policy->scope, g_strfreev);
  if (!limited)
    return;

  entries = g_ptr_array_new ();
  for (guint i = 0; i < catalog->schemas->len; i++)
    add_entry (entries, catalog->schemas->pdata[i], "*");
  replace_scope (policy, entries);
}

/* Every entry, in lower case, that could be about @schema or one of its tables. */
static GHashTable *
list_spellings (const DbaPolicy *policy, DbaCatalog *catalog, const char *schema)
{
  GHashTable *spellings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *lower = g_ascii_strdown (schema, -1);
  gboolean takes_bare = g_strcmp0 (schema, catalog->default_schema) == 0
                        || g_strcmp0 (schema, policy->primary_schema) == 0;

  g_hash_table_add (spellings, g_strdup (NOTHING));
  g_hash_table_add (spellings, g_strconcat (lower, ".*", NULL));
  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];
      g_autofree char *name = g_ascii_strdown (table->name, -1);

      if (!g_str_equal (table->schema, schema))
        continue;
      g_hash_table_add (spellings, g_strconcat (lower, ".", name, NULL));
      if (takes_bare)
        g_hash_table_add (spellings, g_steal_pointer (&name));
    }

  return spellings;
}

static GPtrArray *
copy_other_entries (const DbaPolicy *policy, DbaCatalog *catalog, const char *schema)
{
  g_autoptr (GHashTable) spellings = list_spellings (policy, catalog, schema);
  GPtrArray *entries = g_ptr_array_new ();

  for (char **entry = policy->scope; *entry != NULL; entry++)
    {
      g_autofree char *plain = dba_scope_unquote (*entry);
      g_autofree char *lower_plain = g_ascii_strdown (plain, -1);
      g_autofree char *lower = g_ascii_strdown (*entry, -1);

      if (!g_hash_table_contains (spellings, lower)
          && !g_hash_table_contains (spellings, lower_plain))
        g_ptr_array_add (entries, g_strdup (*entry));
    }

  return entries;
}

void
dba_scope_set_schema (DbaPolicy *policy, DbaCatalog *catalog, const char *schema, gboolean listed)
{
  GPtrArray *entries = NULL;

  g_return_if_fail (dba_scope_is_set (policy));

  entries = copy_other_entries (policy, catalog, schema);
  if (listed)
    add_entry (entries, schema, "*");
  replace_scope (policy, entries);
}

void
dba_scope_set_table (DbaPolicy *policy, DbaCatalog *catalog, const DbaTable *table, gboolean listed)
{
  g_autoptr (DbaScope) scope = dba_scope_new_for_catalog (policy, catalog);
  GPtrArray *entries = NULL;

  g_return_if_fail (scope != NULL);

  entries = copy_other_entries (policy, catalog, table->schema);
  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *other = catalog->tables->pdata[i];

      if (other == table
              ? listed
              : g_str_equal (other->schema, table->schema) && dba_scope_has_table (scope, other))
        add_entry (entries, other->schema, other->name);
    }
  replace_scope (policy, entries);
}
