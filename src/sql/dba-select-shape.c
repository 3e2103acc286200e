#include "sql/dba-select-shape.h"

#define CLAUSES "FROM WHERE GROUP HAVING WINDOW ORDER LIMIT OFFSET FETCH FOR"
#define JOIN_WORDS "NATURAL INNER LEFT RIGHT FULL OUTER CROSS"

static gboolean
opens_query (const DbaTokens *tokens, guint at)
{
  return dba_tokens_are (tokens, at, "(") && dba_tokens_are (tokens, at + 1, "SELECT WITH VALUES");
}

static gboolean
names_agree (const DbaTokens *tokens, guint a, guint b)
{
  const DbaToken *left = dba_tokens_get (tokens, a), *right = dba_tokens_get (tokens, b);
  g_autofree char *first = NULL;
  g_autofree char *second = NULL;

  if (!dba_token_is_name (left) || !dba_token_is_name (right))
    return FALSE;

  first = dba_token_dup_name (left, tokens->dialect);
  second = dba_token_dup_name (right, tokens->dialect);

  return g_ascii_strcasecmp (first, second) == 0;
}

static gboolean
is_named_query (const DbaTokens *tokens, guint name)
{
  for (guint i = 1; i < name; i++)
    if (dba_tokens_are (tokens, i - 1, "WITH RECURSIVE ,"))
      {
        guint as = dba_tokens_are (tokens, i + 1, "(") ? dba_tokens_skip (tokens, i + 1) : i + 1;

        if (dba_tokens_are (tokens, as, "AS")
            && dba_tokens_are (tokens, as + 1, "( NOT MATERIALIZED")
            && names_agree (tokens, i, name))
          return TRUE;
      }

  return FALSE;
}

static void
add_terms (DbaSelectShape *self, const DbaTokens *tokens, guint from, guint to)
{
  gboolean either = dba_tokens_find (tokens, from, to, "OR") < to;

  while (from < to)
    {
      DbaTokenRange term = { from, either ? to : dba_tokens_find (tokens, from, to, "AND") };

      if (dba_tokens_are (tokens, from, "(") && !opens_query (tokens, from)
          && dba_tokens_skip (tokens, from) == term.to)
        add_terms (self, tokens, from + 1, term.to - 1);
      else
        g_array_append_val (self->terms, term);
      from = term.to + 1;
    }
}

static DbaJoinedSource
read_source (const DbaTokens *tokens, guint from, guint to)
{
  DbaJoinedSource source = { .label = G_MAXUINT };
  guint at = from + dba_tokens_are (tokens, from, "LATERAL ONLY");
  guint start = at;

  if (at < to && dba_token_is_name (dba_tokens_get (tokens, at)))
    {
      while (at + 2 < to && dba_tokens_are (tokens, at + 1, "."))
        at += 2;
      source.label = at++;
      if (!dba_tokens_are (tokens, at, "(") && !(at == start + 1 && is_named_query (tokens, start)))
        source.table = (DbaTokenRange){ start, at };
    }

  if (dba_tokens_are (tokens, at, "("))
    at = dba_tokens_skip (tokens, at);
  at += dba_tokens_are (tokens, at, "AS");
  if (at < to && dba_token_is_name (dba_tokens_get (tokens, at))
      && !dba_tokens_are (tokens, at, "USE FORCE IGNORE INDEXED NOT TABLESAMPLE PARTITION"))
    source.label = at;

  return source;
}

static void
add_sources (DbaSelectShape *self, const DbaTokens *tokens, guint from, guint to)
{
  gboolean natural = FALSE;

  while (from < to)
    {
      guint next = dba_tokens_find (tokens, from, to, ", JOIN STRAIGHT_JOIN");
      guint end = next, on = 0;

      while (end > from && dba_tokens_are (tokens, end - 1, JOIN_WORDS))
        end--;
      on = dba_tokens_find (tokens, from, end, "ON USING");

      if (dba_tokens_are (tokens, from, "(") && !opens_query (tokens, from))
        add_sources (self, tokens, from + 1, dba_tokens_skip (tokens, from) - 1);
      else
        {
          DbaJoinedSource source = read_source (tokens, from, on);

          source.natural = natural;
          if (on < end && dba_tokens_are (tokens, on, "USING"))
            source.shared = (DbaTokenRange){ on + 2, end - 1 };
          g_array_append_val (self->sources, source);
        }

      if (on < end && dba_tokens_are (tokens, on, "ON"))
        add_terms (self, tokens, on + 1, end);
      natural = dba_tokens_are (tokens, end, "NATURAL");
      from = next + 1;
    }
}

/* The expression of the select list that @group stands for; otherwise @group itself. */
static DbaTokenRange
resolve_group (const DbaTokens *tokens, DbaTokenRange items, DbaTokenRange group)
{
  const DbaToken *token = dba_tokens_get (tokens, group.from);
  guint64 position =
      token->kind == DBA_TOKEN_NUMBER ? g_ascii_strtoull (token->start, NULL, 10) : 0;

  for (guint from = items.from, n = 1; group.to == group.from + 1 && from < items.to; n++)
    {
      guint to = dba_tokens_find (tokens, from, items.to, ",");
      guint as = dba_tokens_find (tokens, from, to, "AS");

      if (n == position || (as < to && names_agree (tokens, as + 1, group.from)))
        return (DbaTokenRange){ from, as };
      from = to + 1;
    }

  return group;
}

static void
add_groups (DbaSelectShape *self, const DbaTokens *tokens, DbaTokenRange items, DbaTokenRange list)
{
  for (guint from = list.from; from < list.to;)
    {
      guint to = dba_tokens_find (tokens, from, list.to, ",");
      DbaTokenRange group = resolve_group (tokens, items, (DbaTokenRange){ from, to });

      g_array_append_val (self->groups, group);
      from = to + 1;
    }
}

static void
add_sums (DbaSelectShape *self, const DbaTokens *tokens, guint from, guint to)
{
  for (guint at = from; at < to;
       at = opens_query (tokens, at) ? dba_tokens_skip (tokens, at) : at + 1)
    if (dba_tokens_are (tokens, at, "SUM TOTAL AVG") && dba_tokens_are (tokens, at + 1, "(")
        && !dba_tokens_are (tokens, at + 2, "DISTINCT"))
      g_array_append_vals (self->sums, &(DbaTokenRange){ at, dba_tokens_skip (tokens, at + 1) }, 1);
}

/* What follows the clause's first word, up to the next clause. */
static DbaTokenRange
find_clause (const DbaTokens *tokens, guint from, guint to, const char *word)
{
  guint start = MIN (dba_tokens_find (tokens, from, to, word) + 1, to);

  return (DbaTokenRange){ start, dba_tokens_find (tokens, start, to, CLAUSES) };
}

DbaSelectShape *
dba_select_shape_new (const DbaTokens *tokens, guint select)
{
  DbaSelectShape *self = g_new0 (DbaSelectShape, 1);
  guint end = dba_tokens_find (tokens, select, tokens->length, ") UNION INTERSECT EXCEPT");
  DbaTokenRange items = find_clause (tokens, select, end, "SELECT");
  DbaTokenRange sources = find_clause (tokens, select, end, "FROM");
  DbaTokenRange filter = find_clause (tokens, sources.to, end, "WHERE");
  DbaTokenRange groups = find_clause (tokens, sources.to, end, "GROUP");

  self->sources = g_array_new (FALSE, FALSE, sizeof (DbaJoinedSource));
  self->terms = g_array_new (FALSE, FALSE, sizeof (DbaTokenRange));
  self->groups = g_array_new (FALSE, FALSE, sizeof (DbaTokenRange));
  self->sums = g_array_new (FALSE, FALSE, sizeof (DbaTokenRange));

  items.from += dba_tokens_are (tokens, items.from, "DISTINCT ALL");
  add_sources (self, tokens, sources.from, sources.to);
  add_terms (self, tokens, filter.from, filter.to);
  add_groups (self, tokens, items, (DbaTokenRange){ groups.from + 1, groups.to });
  add_sums (self, tokens, select, end);

  return self;
}

void
dba_select_shape_free (DbaSelectShape *self)
{
  g_array_unref (self->sources);
  g_array_unref (self->terms);
  g_array_unref (self->groups);
  g_array_unref (self->sums);
  g_free (self);
}
