#include "guard/dba-scope.h"

#include "sql/dba-lexer.h"

#include <string.h>

struct _DbaScope
{
  const DbaPolicy *policy;
  DbaConnection *connection;
  DbaCatalog *catalog; /* read when it is first needed */
  GHashTable *exact;   /* of entries */
  GHashTable *lower;   /* each entry in lower case -> the entry */
};

char *
dba_scope_unquote (const char *entry)
{
  g_autoptr (GString) plain = NULL;
  DbaLexer lexer;
  DbaToken token;

  if (strpbrk (entry, "\"`[") == NULL)
    return g_strstrip (g_strdup (entry));

  plain = g_string_new (NULL);
  dba_lexer_init (&lexer, DBA_DIALECT_ANY_NAMES, entry, -1);
  while (dba_lexer_next (&lexer, &token))
    {
      g_autofree char *name = dba_token_dup_name (&token, DBA_DIALECT_ANY_NAMES);

      if (dba_token_is_name (&token) || dba_token_is_any (&token, ". *"))
        g_string_append (plain, name);
      else if (token.kind != DBA_TOKEN_SPACE)
        return g_strstrip (g_strdup (entry));
    }

  return g_string_free (g_steal_pointer (&plain), FALSE);
}

static void
add_entry (DbaScope *self, char *entry)
{
  if (g_hash_table_contains (self->exact, entry))
    {
      g_free (entry);
      return;
    }

  g_hash_table_add (self->exact, entry);
  g_hash_table_insert (self->lower, g_ascii_strdown (entry, -1), entry);
}

DbaScope *
dba_scope_new (const DbaPolicy *policy, DbaConnection *connection)
{
  DbaScope *self = NULL;

  if (!dba_scope_is_set (policy))
    return NULL;

  self = g_new0 (DbaScope, 1);
  self->policy = policy;
  self->connection = connection;
  self->exact = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->lower = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  /* As it stands too, for a name that has quotes in it. */
  for (char **entry = policy->scope; *entry != NULL; entry++)
    {
      add_entry (self, g_strdup (*entry));
      add_entry (self, dba_scope_unquote (*entry));
    }

  return self;
}

DbaScope *
dba_scope_new_for_catalog (const DbaPolicy *policy, DbaCatalog *catalog)
{
  DbaScope *self = dba_scope_new (policy, NULL);

  if (self != NULL)
    self->catalog = dba_catalog_ref (catalog);

  return self;
}

void
dba_scope_free (DbaScope *self)
{
  g_clear_pointer (&self->catalog, dba_catalog_unref);
  g_hash_table_unref (self->lower);
  g_hash_table_unref (self->exact);
  g_free (self);
}

/* Where orders and "Orders" both exist, an entry that spells one of them is not about the other. */
static gboolean
spells_a_table (DbaScope *self, const char *entry, const char *bare_schema)
{
  DbaCatalog *catalog = NULL;

  if (self->catalog == NULL)
    self->catalog = dba_connection_load_catalog (self->connection, FALSE, NULL, NULL);
  if ((catalog = self->catalog) == NULL)
    return TRUE;
  if (bare_schema != NULL)
    return dba_catalog_get_table (catalog, bare_schema, entry) != NULL;

  for (guint i = 0; i < catalog->schemas->len; i++)
    {
      const char *schema = catalog->schemas->pdata[i];
      gsize n = strlen (schema);

      if (g_str_has_prefix (entry, schema) && entry[n] == '.'
          && (g_str_equal (entry + n, ".*")
              || dba_catalog_get_table (catalog, schema, entry + n + 1) != NULL))
        return TRUE;
    }

  return FALSE;
}

static gboolean
lists (DbaScope *self, const char *name, const char *bare_schema)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);
  const char *entry = g_hash_table_lookup (self->lower, lower);

  return entry != NULL
         && (g_hash_table_contains (self->exact, name)
             || !spells_a_table (self, entry, bare_schema));
}

gboolean
dba_scope_has (const char *schema, const char *name, gboolean is_default, gpointer scope)
{
  DbaScope *self = scope;
  g_autofree char *whole = g_strconcat (schema ?: "", ".*", NULL);
  g_autofree char *qualified = g_strconcat (schema ?: "", ".", name, NULL);

  if (schema != NULL
      && (lists (self, whole, NULL) || (name != NULL && lists (self, qualified, NULL))))
    return TRUE;

  return name != NULL && (is_default || g_strcmp0 (schema, self->policy->primary_schema) == 0)
         && lists (self, name, schema ?: "");
}

gboolean
dba_scope_has_table (DbaScope *self, const DbaTable *table)
{
  return dba_scope_has (table->schema, table->name,
                        g_strcmp0 (table->schema, self->catalog->default_schema) == 0, self);
}
