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

/* Whether the key is a qualified column that the star at @star stands for. */
static gboolean
is_under_star (const DbaTokens *tokens, guint star, guint from, guint to)
{
  g_autofree char *owner = dba_tokens_dup_text (tokens, from, from + 1);
  g_autofree char *starred = NULL;

  if (to != from + 3 || !dba_tokens_are (tokens, from + 1, "."))
    return FALSE;
  if (*dba_tokens_get (tokens, star - 1)->start != '.')
    return TRUE;

  starred = dba_tokens_dup_text (tokens, star - 2, star - 1);
  return dba_sql_is_same_expression (tokens->dialect, owner, starred);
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
        return is_under_star (tokens, end - 1, from, to) ? find_name (tokens, to - 1, names)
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

static guint64
read_count (const DbaTokens *tokens, guint at, guint last)
{
  g_autofree char *digits = dba_tokens_dup_text (tokens, at, at + 1);
  guint64 count = 0;

  return (at + 1 == last || dba_tokens_are (tokens, at + 1, "OFFSET ROW ROWS"))
                 && g_ascii_string_to_unsigned (digits, 10, 0, G_MAXUINT64, &count, NULL)
             ? count
             : 0;
}

/* LIMIT m, n skips m rows and keeps n. */
static void
read_cut (DbaOrdering *self, const DbaTokens *tokens, guint cut, guint last)
{
  guint limit = dba_tokens_find (tokens, cut, last, "LIMIT FETCH");
  guint comma = dba_tokens_find (tokens, limit, last, ",");
  guint count = comma < last ? comma + 1 : limit + 1 + dba_tokens_are (tokens, limit, "FETCH");

  self->skips = comma < last || dba_tokens_find (tokens, cut, last, "OFFSET") < last;
  self->limit = limit < last ? read_count (tokens, count, last) : G_MAXUINT64;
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
  read_cut (self, tokens, cut, last);
  if (order < last)
    {
      guint first_end = dba_tokens_find (tokens, order + 2, cut, ", ASC DESC NULLS");

      self->first_key = dba_tokens_dup_text (tokens, order + 2, first_end);
      self->descends = dba_tokens_are (tokens, first_end, "DESC");
      self->keys = dba_tokens_dup_text (tokens, order + 2, cut);
      self->columns = find_columns (tokens, first, order + 2, cut, names);
    }

  return self;
}

void
dba_ordering_free (DbaOrdering *self)
{
  g_free (self->keys);
  g_free (self->first_key);
  g_clear_pointer (&self->columns, g_array_unref);
  g_free (self);
}
