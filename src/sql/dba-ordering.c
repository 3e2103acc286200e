#include "sql/dba-ordering.h"

#include "sql/dba-index-spec.h"

#define NOWHERE G_MAXUINT

static guint
find_name (const DbaTokens *tokens, guint at, const char *const *names)
{
  g_autofree char *name = dba_token_dup_name (dba_tokens_get (tokens, at), tokens->dialect);
  guint found = NOWHERE;
  guint n_found = 0;

  for (guint i = 0; names[i] != NULL; i++)
    if (g_ascii_strcasecmp (names[i], name) == 0 && n_found++ == 0)
      found = i;

  return n_found == 1 ? found : NOWHERE;
}

/* The item of the select list that is this expression. Past a star, only its name can tell. */
static guint
find_item (const DbaTokens *tokens, guint first, guint from, guint to, const char *const *names)
{
  g_autofree char *key = dba_tokens_dup_text (tokens, from, to);
  guint start = dba_tokens_find (tokens, first, from, "SELECT") + 1;
  guint list_end = dba_tokens_find (tokens, start, from, "FROM ORDER");

  start += dba_tokens_are (tokens, start, "DISTINCT ALL");
  for (guint i = 0, end = 0; start < list_end && names[i] != NULL; i++, start = end + 1)
    {
      g_autofree char *item = NULL;

      end = dba_tokens_find (tokens, start, list_end, ",");
      if (dba_tokens_are (tokens, end - 1, "*"))
        return to == from + 3 && dba_tokens_are (tokens, from + 1, ".")
                   ? find_name (tokens, to - 1, names)
                   : NOWHERE;

      item = dba_tokens_dup_text (tokens, start, dba_tokens_find (tokens, start, end, "AS"));
      if (dba_sql_is_same_expression (tokens->dialect, item, key))
        return i;
    }

  return NOWHERE;
}

static guint
find_column (const DbaTokens *tokens, guint first, guint from, guint to, const char *const *names)
{
  const DbaToken *token = dba_tokens_get (tokens, from);
  guint64 position = g_ascii_strtoull (token->start, NULL, 10);

  if (to == from + 1 && token->kind == DBA_TOKEN_NUMBER)
    return position > 0 && position <= g_strv_length ((char **) names) ? position - 1 : NOWHERE;
  if (to == from + 1 && find_name (tokens, from, names) != NOWHERE)
    return find_name (tokens, from, names);

  return find_item (tokens, first, from, to, names);
}

static GArray *
find_columns (const DbaTokens *tokens, guint first, guint from, guint to, const char *const *names)
{
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (guint));

  for (; from < to; from = dba_tokens_find (tokens, from, to, ",") + 1)
    {
      guint end = dba_tokens_find (tokens, from, to, ", ASC DESC NULLS");
      guint column = find_column (tokens, first, from, end, names);

      if (column == NOWHERE)
        return NULL;
      g_array_append_val (columns, column);
    }

  return g_steal_pointer (&columns);
}

DbaOrdering *
dba_ordering_new (const DbaDialect *dialect, const char *sql, const char *const *names)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (dialect, sql);
  DbaOrdering *self = g_new0 (DbaOrdering, 1);
  guint first = 0;
  guint last = tokens->length;
  guint order = 0;
  guint cut = 0;

  while (dba_tokens_are (tokens, first, "(") && dba_tokens_skip (tokens, first) == last)
    first++, last--;

  order = dba_tokens_find (tokens, first, last, "ORDER");
  cut = dba_tokens_find (tokens, order < last ? order : first, last, "LIMIT OFFSET FETCH");
  self->is_cut = cut < last;
  if (order < last)
    {
      self->keys = dba_tokens_dup_text (tokens, order + 2, cut);
      self->columns = find_columns (tokens, first, order + 2, cut, names);
    }

  return self;
}

void
dba_ordering_free (DbaOrdering *self)
{
  g_free (self->keys);
  g_clear_pointer (&self->columns, g_array_unref);
  g_free (self);
}
