#include "sql/dba-index-spec.h"

#include "sql/dba-quote.h"

#include <string.h>

static void
key_free (gpointer data)
{
  DbaIndexKey *key = data;

  g_free (key->column);
  g_free (key->expression);
  g_free (key->traits);
  g_free (key->nulls);
  g_free (key);
}

DbaIndexSpec *
dba_index_spec_new (const DbaIndexGrammar *grammar, const char *schema, const char *table)
{
  DbaIndexSpec *self = g_new0 (DbaIndexSpec, 1);

  self->grammar = grammar;
  self->schema = g_strdup (schema);
  self->table = g_strdup (table);
  self->keys = g_ptr_array_new_with_free_func (key_free);
  self->included = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
dba_index_spec_free (DbaIndexSpec *self)
{
  g_free (self->name);
  g_free (self->schema);
  g_free (self->table);
  g_free (self->method);
  g_ptr_array_unref (self->keys);
  g_ptr_array_unref (self->included);
  g_free (self->storage);
  g_free (self->where);
  g_free (self);
}

DbaIndexKey *
dba_index_spec_add_key (DbaIndexSpec *self)
{
  DbaIndexKey *key = g_new0 (DbaIndexKey, 1);

  g_ptr_array_add (self->keys, key);
  return key;
}

char *
dba_index_key_dup_value (const DbaIndexKey *key, const DbaDialect *dialect)
{
  return key->column != NULL ? dba_sql_quote_name (dialect, key->column)
                             : g_strdup (key->expression);
}

static void
append_clause (GString *sql, const char *format, const char *text)
{
  if (text != NULL)
    g_string_append_printf (sql, format, text);
}

static void
append_keys (GString *sql, const DbaIndexSpec *self)
{
  for (guint i = 0; i < self->keys->len; i++)
    {
      const DbaIndexKey *key = self->keys->pdata[i];
      g_autofree char *value = dba_index_key_dup_value (key, self->grammar->dialect);

      g_string_append_printf (sql, "%s%s", i > 0 ? ", " : " (", value);
      if (key->prefix > 0)
        g_string_append_printf (sql, "(%u)", key->prefix);
      append_clause (sql, " %s", key->traits);
      append_clause (sql, " %s", key->descending ? "DESC" : NULL);
      append_clause (sql, " %s", key->nulls);
    }

  g_string_append_c (sql, ')');
}

static void
append_included (GString *sql, const DbaIndexSpec *self, const char *opening, const char *closing)
{
  for (guint i = 0; i < self->included->len; i++)
    {
      g_autofree char *name = dba_sql_quote_name (self->grammar->dialect, self->included->pdata[i]);

      g_string_append_printf (sql, "%s%s%s", i > 0 ? ", " : opening, name,
                              i + 1 == self->included->len ? closing : "");
    }
}

char *
dba_index_spec_to_sql (const DbaIndexSpec *self, gboolean online)
{
  const DbaIndexGrammar *grammar = self->grammar;
  g_autofree char *name = dba_sql_quote_name (grammar->dialect, self->name);
  g_autofree char *table = dba_sql_quote_table (
      grammar->dialect, grammar->qualifies_index ? NULL : self->schema, self->table);
  GString *sql = g_string_new (self->unique ? "CREATE UNIQUE INDEX" : "CREATE INDEX");

  append_clause (sql, " %s", online ? grammar->online_word : NULL);
  g_string_append_printf (sql, " %s ON %s", name, table);
  append_clause (sql, " USING %s", grammar->has_prefixes ? NULL : self->method);
  append_keys (sql, self);
  append_clause (sql, " USING %s", grammar->has_prefixes ? self->method : NULL);
  append_included (sql, self, " INCLUDE (", ")");
  append_clause (sql, " WITH (%s)", self->storage);
  append_clause (sql, " WHERE %s", self->where);
  append_clause (sql, " %s", online ? grammar->online_clause : NULL);

  return g_string_free (sql, FALSE);
}

char *
dba_index_spec_dup_probe (const DbaIndexSpec *self)
{
  const DbaDialect *dialect = self->grammar->dialect;
  g_autofree char *table = dba_sql_quote_table (dialect, self->schema, self->table);
  GString *sql = g_string_new ("SELECT ");

  for (guint i = 0; i < self->keys->len; i++)
    {
      g_autofree char *value = dba_index_key_dup_value (self->keys->pdata[i], dialect);

      g_string_append_printf (sql, "%s(%s)", i > 0 ? ", " : "", value);
    }

  append_included (sql, self, ", ", "");
  append_clause (sql, " FROM %s", table);
  append_clause (sql, " WHERE (%s)", self->where);

  /* So the server says if a B-tree's key is of a type that has no order. */
  for (guint i = 0, n = 0; self->grammar->has_classes && !self->method && i < self->keys->len; i++)
    if (((DbaIndexKey *) self->keys->pdata[i])->traits == NULL)
      g_string_append_printf (sql, "%s %u", n++ > 0 ? "," : " ORDER BY", i + 1);

  return g_string_free (g_string_append (sql, " LIMIT 0"), FALSE);
}

char *
dba_index_spec_dup_title (const DbaIndexSpec *self)
{
  GString *title = g_string_new (self->table);

  append_keys (title, self);
  append_included (title, self, " INCLUDE (", ")");
  append_clause (title, " WHERE %s", self->where);

  return g_string_free (title, FALSE);
}

/* PostgreSQL prints what it stores with casts and parentheses of its own. Only in arithmetic and
 * around OR can parentheses change the meaning, so there they count. */
static char *
normalize (const DbaDialect *dialect, const char *expression)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (dialect, expression ?: "");
  GString *text = g_string_new (NULL);
  gboolean groups = FALSE;

  for (guint i = 0; i < tokens->length; i++)
    groups |= dba_tokens_are (tokens, i, "OR * / %");

  for (guint i = 0; i < tokens->length; i++)
    {
      const DbaToken *token = dba_tokens_get (tokens, i);
      g_autofree char *word = dba_token_is_name (token) ? dba_token_dup_name (token, dialect)
                                                        : g_strndup (token->start, token->length);
      g_autofree char *lower = g_ascii_strdown (word, -1);

      if (dba_token_is (token, "::") && dba_tokens_are (tokens, i + 1, "text bpchar numeric"))
        i++;
      else if (groups || !dba_token_is_any (token, "( )"))
        g_string_append_printf (
            text, "%s ", dba_token_is_name (token) && !dialect->folds_to_lower ? lower : word);
    }

  return g_string_free (text, FALSE);
}

gboolean
dba_sql_is_same_expression (const DbaDialect *dialect, const char *one, const char *other)
{
  g_autofree char *first = normalize (dialect, one);
  g_autofree char *second = normalize (dialect, other);

  return g_str_equal (first, second);
}

static gboolean
is_same_key (const DbaDialect *dialect, const DbaIndexKey *key, const DbaIndexKey *other)
{
  g_autofree char *value = dba_index_key_dup_value (key, dialect);
  g_autofree char *other_value = dba_index_key_dup_value (other, dialect);

  return dba_sql_is_same_expression (dialect, value, other_value)
         && dba_sql_is_same_expression (dialect, key->traits, other->traits)
         && g_strcmp0 (key->nulls, other->nulls) == 0
         && (key->prefix == 0 || (other->prefix > 0 && key->prefix >= other->prefix));
}

static gboolean
holds_column (const DbaIndexSpec *self, const char *column)
{
  for (guint i = 0; i < self->keys->len; i++)
    if (g_strcmp0 (((DbaIndexKey *) self->keys->pdata[i])->column, column) == 0)
      return TRUE;

  return g_ptr_array_find_with_equal_func (self->included, column, g_str_equal, NULL);
}

/* An index can be read backwards, so only a key's direction relative to the first one matters. */
static gboolean
is_reversed (const DbaIndexSpec *self, guint key)
{
  return ((DbaIndexKey *) self->keys->pdata[key])->descending
         != ((DbaIndexKey *) self->keys->pdata[0])->descending;
}

gboolean
dba_index_spec_covers (const DbaIndexSpec *self, const DbaIndexSpec *other)
{
  const DbaDialect *dialect = self->grammar->dialect;

  if (g_strcmp0 (self->schema, other->schema) != 0 || !g_str_equal (self->table, other->table)
      || g_strcmp0 (self->method, other->method) != 0 || self->keys->len < other->keys->len
      || (other->unique && (!self->unique || self->keys->len > other->keys->len))
      || (self->where != NULL && !dba_sql_is_same_expression (dialect, self->where, other->where)))
    return FALSE;

  for (guint i = 0; i < other->keys->len; i++)
    if (!is_same_key (dialect, self->keys->pdata[i], other->keys->pdata[i])
        || is_reversed (self, i) != is_reversed (other, i))
      return FALSE;
  for (guint i = 0; i < other->included->len; i++)
    if (!holds_column (self, other->included->pdata[i]))
      return FALSE;

  return TRUE;
}
