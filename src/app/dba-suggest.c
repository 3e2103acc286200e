#include "app/dba-suggest-private.h"

#include "app/dba-vocabulary.h"
#include "sql/dba-query-scope.h"
#include "sql/dba-quote.h"

#include <string.h>

#define MAX_DEPTH 8

/* After these a value begins; after any other word, one has just ended. */
#define VALUE_OPENERS                                                                              \
  "SELECT DISTINCT WHERE AND OR NOT ON BY HAVING SET CASE WHEN THEN ELSE BETWEEN LIKE ILIKE IS "   \
  "RETURNING FROM UPDATE COLUMN PREWHERE QUALIFY PRIOR ( [ ,"

typedef struct
{
  const DbaDialect *dialect;
  DbaCatalog *catalog;
  DbaQueryScope *scope;
  guint at;
  GPtrArray *out;
} Suggester;

static void
suggestion_free (gpointer data)
{
  DbaSuggestion *suggestion = data;

  g_free (suggestion->sql);
  g_free (suggestion->detail);
  g_free (suggestion->key);
  g_free (suggestion);
}

DbaSuggestion *
dba_suggestions_add (GPtrArray *suggestions, DbaSuggestionKind kind, const char *name, char *sql,
                     const char *detail)
{
  DbaSuggestion *suggestion = g_new (DbaSuggestion, 1);

  *suggestion = (DbaSuggestion){ kind, sql, g_strdup (detail), g_utf8_casefold (name, -1) };
  g_ptr_array_add (suggestions, suggestion);
  return suggestion;
}

static void
add_name (Suggester *self, DbaSuggestionKind kind, const char *name, const char *detail)
{
  dba_suggestions_add (self->out, kind, name, dba_sql_quote_name (self->dialect, name), detail);
}

static gboolean
is_lacking (GPtrArray *lists, const char *word)
{
  for (guint i = 0; i < lists->len; i++)
    {
      const DbaWordList *list = lists->pdata[i];

      if (g_str_equal (list->heading, "lacks")
          && g_ptr_array_find_with_equal_func (list->entries, word, g_str_equal, NULL))
        return TRUE;
    }

  return FALSE;
}

static void
add_words (Suggester *self, DbaSuggestionKind kind, const char *heading)
{
  g_autoptr (GPtrArray) lists = dba_vocabulary_load ("sql");

  if (self->dialect->vocabulary != NULL)
    g_ptr_array_extend_and_steal (lists, dba_vocabulary_load (self->dialect->vocabulary));

  for (guint i = 0; i < lists->len; i++)
    {
      const DbaWordList *list = lists->pdata[i];

      for (guint j = 0; g_str_equal (list->heading, heading) && j < list->entries->len; j++)
        if (!is_lacking (lists, list->entries->pdata[j]))
          dba_suggestions_add (self->out, kind, list->entries->pdata[j],
                               g_strdup (list->entries->pdata[j]), NULL);
    }
}

static gboolean
same_name (const char *a, const char *b)
{
  return a != NULL && b != NULL && g_ascii_strcasecmp (a, b) == 0;
}

static const DbaQuerySource *
find_named_query (Suggester *self, const DbaQuerySource *source)
{
  for (guint i = 0; source->schema == NULL && i < self->scope->named_queries->len; i++)
    if (same_name (((DbaQuerySource *) self->scope->named_queries->pdata[i])->name, source->name))
      return self->scope->named_queries->pdata[i];

  return NULL;
}

static const DbaTable *
find_table (Suggester *self, const DbaQuerySource *source)
{
  g_autofree char *written = NULL;

  if (self->catalog == NULL || source->name == NULL || source->position == self->at)
    return NULL;

  written = dba_sql_quote_table (self->dialect, source->schema, source->name);
  return dba_catalog_find_table (self->catalog, written, NULL);
}

static void
add_columns (Suggester *self, const DbaQuerySource *source, guint depth)
{
  const DbaQuerySource *query = source->columns != NULL ? source : find_named_query (self, source);
  const DbaTable *table = query == NULL ? find_table (self, source) : NULL;

  for (guint i = 0; table != NULL && i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      add_name (self, column->primary_key ? DBA_SUGGESTION_KEY_COLUMN : DBA_SUGGESTION_COLUMN,
                column->name, column->type);
    }

  for (guint i = 0; query != NULL && i < query->columns->len; i++)
    add_name (self, DBA_SUGGESTION_COLUMN, query->columns->pdata[i], NULL);

  /* A WITH query may have the name of the table that it reads. */
  for (guint i = 0; query != NULL && depth < MAX_DEPTH && i < query->starred->len; i++)
    {
      const DbaQuerySource *inner = query->starred->pdata[i];

      if (find_named_query (self, inner) != query)
        add_columns (self, inner, depth + 1);
    }
}

/* A name that two sources share would be ambiguous, so it comes with its source's. */
static void
add_all_columns (Suggester *self)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) owners = g_ptr_array_new ();
  guint first = self->out->len;

  for (guint i = 0; i < self->scope->sources->len; i++)
    {
      add_columns (self, self->scope->sources->pdata[i], 0);
      while (first + owners->len < self->out->len)
        {
          char *key = ((DbaSuggestion *) self->out->pdata[first + owners->len])->key;

          g_hash_table_insert (counts, key, g_hash_table_contains (counts, key) ? key : NULL);
          g_ptr_array_add (owners, self->scope->sources->pdata[i]);
        }
    }

  for (guint i = 0; i < owners->len; i++)
    {
      DbaSuggestion *column = self->out->pdata[first + i];
      const DbaQuerySource *owner = owners->pdata[i];

      if (g_hash_table_lookup (counts, column->key) != NULL && owner->qualifier != NULL)
        {
          g_autofree char *bare = column->sql;

          column->sql = g_strconcat (owner->qualifier, ".", bare, NULL);
        }
    }

  for (guint i = 0; i < self->scope->outputs->len; i++)
    {
      g_autofree char *key = g_utf8_casefold (self->scope->outputs->pdata[i], -1);

      if (!g_hash_table_contains (counts, key))
        add_name (self, DBA_SUGGESTION_ALIAS, self->scope->outputs->pdata[i], NULL);
    }
}

static gboolean
leads_to (const DbaForeignKey *key, const DbaTable *table)
{
  return table != NULL && same_name (key->target_table, table->name)
         && same_name (key->target_schema, table->schema);
}

static void
add_joins_from (Suggester *self, const DbaQuerySource *from, const DbaQuerySource *to)
{
  const DbaTable *table = find_table (self, from);
  const DbaTable *target = find_table (self, to);

  for (guint i = 0; table != NULL && i < table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = table->foreign_keys->pdata[i];
      g_autoptr (GString) sql = g_string_new (NULL);

      for (guint j = 0; j < MIN (key->columns->len, key->target_columns->len); j++)
        {
          g_autofree char *own = dba_sql_quote_name (self->dialect, key->columns->pdata[j]);
          g_autofree char *other =
              dba_sql_quote_name (self->dialect, key->target_columns->pdata[j]);

          g_string_append_printf (sql, "%s%s.%s = %s.%s", j > 0 ? " AND " : "", from->qualifier,
                                  own, to->qualifier, other);
        }

      if (leads_to (key, target) && sql->len > 0)
        dba_suggestions_add (self->out, DBA_SUGGESTION_JOIN, sql->str, g_strdup (sql->str), NULL);
    }
}

/* Between the source that has just been joined and each one before it. */
static void
add_joins (Suggester *self)
{
  DbaQuerySource **sources = (DbaQuerySource **) self->scope->sources->pdata;
  guint last = 0;

  for (guint i = 1; i < self->scope->sources->len; i++)
    if (sources[i]->position < self->at && sources[i]->position > sources[last]->position)
      last = i;

  for (guint i = 0; i < last; i++)
    {
      add_joins_from (self, sources[last], sources[i]);
      add_joins_from (self, sources[i], sources[last]);
    }
}

/* Those of @schema by their bare names; for NULL, all of them. */
static void
add_tables (Suggester *self, const char *schema)
{
  for (guint i = 0; self->catalog != NULL && i < self->catalog->tables->len; i++)
    {
      const DbaTable *table = self->catalog->tables->pdata[i];
      DbaSuggestionKind kind =
          table->kind == DBA_TABLE_VIEW ? DBA_SUGGESTION_VIEW : DBA_SUGGESTION_TABLE;

      if (schema == NULL)
        dba_suggestions_add (self->out, kind, table->name,
                             dba_catalog_dup_table_name (self->catalog, table), NULL);
      else if (same_name (schema, table->schema))
        add_name (self, kind, table->name, NULL);
    }
}

static void
suggest_table (Suggester *self)
{
  for (guint i = 0; i < self->scope->named_queries->len; i++)
    add_name (self, DBA_SUGGESTION_VIEW,
              ((DbaQuerySource *) self->scope->named_queries->pdata[i])->name, NULL);

  add_tables (self, NULL);
  for (guint i = 0; self->catalog != NULL && i < self->catalog->schemas->len; i++)
    if (g_strcmp0 (self->catalog->schemas->pdata[i], self->catalog->default_schema) != 0)
      add_name (self, DBA_SUGGESTION_SCHEMA, self->catalog->schemas->pdata[i], NULL);
}

static void
suggest_member (Suggester *self, const DbaToken *owner)
{
  g_autofree char *name = dba_token_dup_name (owner, self->dialect);

  for (guint i = 0; !self->scope->wants_table && i < self->scope->sources->len; i++)
    {
      const DbaQuerySource *source = self->scope->sources->pdata[i];

      if (same_name (source->alias ?: source->name, name))
        {
          add_columns (self, source, 0);
          return;
        }
    }

  /* FROM has yet to be written. */
  if (!self->scope->wants_table)
    add_columns (self, &(DbaQuerySource){ .name = name }, 0);
  add_tables (self, name);
}

static void
suggest_value (Suggester *self)
{
  add_all_columns (self);

  for (guint i = 0; i < self->scope->sources->len; i++)
    {
      const DbaQuerySource *source = self->scope->sources->pdata[i];

      if (source->qualifier != NULL)
        dba_suggestions_add (self->out, DBA_SUGGESTION_ALIAS, source->alias ?: source->name ?: "",
             g_strdup (source->qualifier), source->alias != NULL ? source->name : NULL);
    }

  add_words (self, DBA_SUGGESTION_FUNCTION, "functions");
  add_words (self, DBA_SUGGESTION_KEYWORD, "value");

  for (guint i = 0; self->catalog != NULL && i < self->catalog->routines->len; i++)
    {
      const DbaRoutine *routine = self->catalog->routines->pdata[i];
      gboolean is_near = g_strcmp0 (routine->schema, self->catalog->default_schema) == 0;

      if (routine->kind == DBA_ROUTINE_FUNCTION)
        dba_suggestions_add (
            self->out, DBA_SUGGESTION_FUNCTION, routine->name,
            dba_sql_quote_table (self->dialect, is_near ? NULL : routine->schema, routine->name),
            routine->signature);
    }
}

static gboolean
expects_value (GArray *tokens, guint at)
{
  /* TOP 5 comes before the first value. */
  if (dba_words_match (tokens, at - 2, "TOP")
      || (dba_words_match (tokens, at - 4, "TOP") && dba_words_match (tokens, at - 1, ")")))
    return g_array_index (tokens, DbaToken, at - 1).kind != DBA_TOKEN_WORD;

  /* A star multiplies, unless it stands for every column. */
  if (dba_words_match (tokens, at - 1, "*"))
    return !dba_words_match (tokens, at - 2, "SELECT DISTINCT , .");

  return dba_words_match (tokens, at - 1, VALUE_OPENERS)
         || g_array_index (tokens, DbaToken, at - 1).kind == DBA_TOKEN_OPERATOR;
}

static void
suggest_at (Suggester *self, GArray *tokens, guint at)
{
  if (at == 0 || dba_words_match (tokens, at - 1, "; EXPLAIN"))
    add_words (self, DBA_SUGGESTION_KEYWORD, "opening");
  else if (at >= 2 && dba_words_match (tokens, at - 1, "."))
    suggest_member (self, &g_array_index (tokens, DbaToken, at - 2));
  else if (self->scope->wants_table)
    suggest_table (self);
  else if (expects_value (tokens, at))
    {
      if (dba_words_match (tokens, at - 1, "ON"))
        add_joins (self);
      suggest_value (self);
    }
  else if (!dba_words_match (tokens, at - 1, "AS"))
    add_words (self, DBA_SUGGESTION_KEYWORD, "following");
}

GPtrArray *
dba_suggest (const DbaDialect *dialect, DbaCatalog *catalog, const char *before, const char *after)
{
  /* What has been typed so far could be a keyword, so a neutral word stands in for it. */
  g_autofree char *text = g_strconcat (before, "_ ", after, NULL);
  g_autoptr (GArray) tokens = dba_lexer_tokenize (dialect, text, -1);
  Suggester self = { dialect, catalog, .out = g_ptr_array_new_with_free_func (suggestion_free) };
  const char *word = text + strlen (before);

  if (!dba_dialect_is_sql (dialect))
    {
      dba_suggest_by_patterns (dialect, catalog, text, word, self.out);
      return self.out;
    }

  for (; self.at < tokens->len; self.at++)
    if (g_array_index (tokens, DbaToken, self.at).start == word)
      {
        g_autoptr (DbaQueryScope) scope = dba_query_scope_new (dialect, tokens, self.at);

        self.scope = scope;
        suggest_at (&self, tokens, self.at);
        break;
      }

  return self.out;
}

GPtrArray *
dba_suggestions_filter (GPtrArray *suggestions, const char *typed, guint limit)
{
  g_autofree char *key = g_utf8_casefold (typed, -1);
  GPtrArray *starting = g_ptr_array_new ();
  GPtrArray *holding = g_ptr_array_new ();

  for (guint i = 0; i < suggestions->len && starting->len < limit; i++)
    {
      DbaSuggestion *suggestion = suggestions->pdata[i];
      const char *found = strstr (suggestion->key, key);

      if (found == suggestion->key)
        g_ptr_array_add (starting, suggestion);
      else if (found != NULL && key[1] != '\0' && suggestion->kind < DBA_SUGGESTION_FUNCTION)
        g_ptr_array_add (holding, suggestion);
    }

  g_ptr_array_extend_and_steal (starting, holding);
  g_ptr_array_set_size (starting, MIN (starting->len, limit));
  return starting;
}
