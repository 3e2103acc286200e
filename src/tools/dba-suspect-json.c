#include "tools/dba-suspect-json.h"

#include "sql/dba-words.h"

/* The key of the value at @index, which it moves to the token before that key; or NULL. */
static char *
dup_key (const DbaSuspect *self, guint *index)
{
  if (*index < 3 || !dba_words_match (self->tokens, *index - 1, ":"))
    return NULL;

  *index -= 3;
  return dba_suspect_dup_name (self, *index + 1);
}

static char *
dup_field (const DbaSuspect *self, guint index)
{
  g_autofree char *key = NULL;

  while (index > 2 && dba_words_match (self->tokens, index - 1, ",")
         && dba_suspect_get_token (self, index - 2)->kind == DBA_TOKEN_STRING)
    index -= 2;
  index -= dba_words_match (self->tokens, index - 1, "[");

  key = dup_key (self, &index);
  if (g_strcmp0 (key, "$eq") == 0 || g_strcmp0 (key, "$in") == 0)
    return dup_key (self, &index);

  return g_steal_pointer (&key);
}

const DbaTableColumn *
dba_suspect_find_keyed (const DbaSuspect *self, guint index, const DbaTable **table)
{
  g_autofree char *field = dup_field (self, index);

  for (guint i = 0; field != NULL && i < index; i++)
    {
      g_autofree char *name = dba_suspect_dup_name (self, i);
      const DbaTableColumn *column = NULL;

      *table = dba_catalog_get_table (self->catalog, NULL, name);
      if (*table != NULL && (column = dba_table_get_column (*table, field)) != NULL)
        return column;
    }

  return NULL;
}
