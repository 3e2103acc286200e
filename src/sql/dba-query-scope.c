#include "sql/dba-query-scope.h"

#define MAX_DEPTH 24
#define SET_OPERATORS "UNION INTERSECT EXCEPT"
#define SOURCE_OPENERS                                                                             \
  "FROM JOIN STRAIGHT_JOIN APPLY INTO UPDATE TABLE TRUNCATE DESCRIBE SUMMARIZE REFERENCES"
#define CLAUSES                                                                                    \
  "SELECT FROM WHERE GROUP HAVING WINDOW ORDER LIMIT OFFSET SET VALUES RETURNING UPDATE INTO "     \
  "PREWHERE QUALIFY"

/* The tokens from @start up to @end. */
typedef struct
{
  const DbaDialect *dialect;
  GArray *tokens;
  guint start;
  guint end;
  guint depth;
} Range;

static void read_sources (const Range *range, GPtrArray *sources);

static gboolean
is (const Range *range, guint i, const char *words)
{
  return i >= range->start && i < range->end && dba_words_match (range->tokens, i, words);
}

static const DbaToken *
get_token (const Range *range, guint i)
{
  return &g_array_index (range->tokens, DbaToken, i);
}

/* Many a table or column has a name that some other dialect reserves, so any word will do. */
static char *
dup_name (const Range *range, guint i)
{
  if (i >= range->end || !dba_token_is_name (get_token (range, i)))
    return NULL;

  return dba_token_dup_name (get_token (range, i), range->dialect);
}

static Range
enter (const Range *range, guint opening)
{
  guint closing = MIN (dba_words_find_closing (range->tokens, opening), range->end);

  return (Range){ range->dialect, range->tokens, opening + 1, closing, range->depth + 1 };
}

/* The next token that is not within parentheses. */
static guint
step (const Range *range, guint i)
{
  return (is (range, i, "(") ? enter (range, i).end : i) + 1;
}

static guint
find (const Range *range, guint from, const char *words)
{
  while (from < range->end && !is (range, from, words))
    from = step (range, from);

  return MIN (from, range->end);
}

static void
source_free (gpointer data)
{
  DbaQuerySource *source = data;

  g_free (source->schema);
  g_free (source->name);
  g_free (source->alias);
  g_free (source->qualifier);
  g_clear_pointer (&source->columns, g_ptr_array_unref);
  g_ptr_array_unref (source->starred);
  g_free (source);
}

static DbaQuerySource *
add_source (GPtrArray *sources, guint position)
{
  DbaQuerySource *source = g_new0 (DbaQuerySource, 1);

  source->position = position;
  source->starred = g_ptr_array_new_with_free_func (source_free);
  g_ptr_array_add (sources, source);

  return source;
}

/* Adds the last word of each item of a list, which is its name. Returns: whether one is "*". */
static gboolean
read_list (const Range *range, GPtrArray *names)
{
  gboolean has_star = FALSE;

  for (guint i = range->start; i < range->end; i++)
    {
      i = find (range, i, ",");
      has_star |= is (range, i - 1, "*");
      if (i > range->start && dba_token_is_name (get_token (range, i - 1))
          && !is (range, i - 1, "END NULL"))
        g_ptr_array_add (names, dup_name (range, i - 1));
    }

  return has_star;
}

static gboolean
read_select_list (const Range *query, GPtrArray *names)
{
  Range list = *query;

  list.start = find (query, query->start, "SELECT RETURNING") + 1;
  list.end = find (query, list.start, "FROM WHERE " SET_OPERATORS);
  return read_list (&list, names);
}

static void
read_query (Range query, DbaQuerySource *source)
{
  source->columns = g_ptr_array_new_with_free_func (g_free);
  query.end = find (&query, query.start, SET_OPERATORS);
  if (query.depth < MAX_DEPTH && read_select_list (&query, source->columns))
    read_sources (&query, source->starred);
}

/* As in "AS t (a, b)". */
static void
rename_columns (Range list, DbaQuerySource *source)
{
  g_clear_pointer (&source->columns, g_ptr_array_unref);
  g_ptr_array_set_size (source->starred, 0);
  source->columns = g_ptr_array_new_with_free_func (g_free);
  read_list (&list, source->columns);
}

/* GoogleSQL quotes a whole path, as in `project.dataset.table`. */
static void
split_path (const DbaDialect *dialect, DbaQuerySource *source)
{
  g_auto (GStrv) parts = g_strsplit (source->name ?: "", ".", -1);
  guint n = g_strv_length (parts);

  if (!dialect->triple_quotes || n < 2)
    return;

  g_free (source->schema);
  g_free (source->name);
  source->schema = g_strdup (parts[n - 2]);
  source->name = g_strdup (parts[n - 1]);
}

static void
read_source (const Range *range, guint i, GPtrArray *sources)
{
  DbaQuerySource *source = NULL;
  guint naming = G_MAXUINT;

  i += is (range, i, "LATERAL ONLY");
  if (is (range, i, "(") && !is (range, i + 1, "SELECT WITH VALUES"))
    {
      Range joined = enter (range, i);

      if (joined.depth < MAX_DEPTH)
        {
          read_source (&joined, joined.start, sources);
          read_sources (&joined, sources);
        }
      return;
    }
  if (i >= range->end || is (range, i, CLAUSES)
      || (!is (range, i, "(") && !dba_token_is_name (get_token (range, i))))
    return;

  source = add_source (sources, i);
  if (is (range, i, "("))
    read_query (enter (range, i), source);
  else
    {
      for (; is (range, i + 1, ".") && i + 2 < range->end; i += 2)
        {
          g_free (source->schema);
          source->schema = dup_name (range, i);
        }
      source->name = dup_name (range, i);
      split_path (range->dialect, source);
      naming = i;
      i += is (range, i + 1, "("); /* a function's arguments, or INSERT's columns */
    }

  i = step (range, i);
  i += is (range, i, "AS");
  if (i < range->end && dba_words_is_name (range->tokens, i)
      && !is (range, i, range->dialect->reserved ?: ""))
    {
      source->alias = dup_name (range, i);
      naming = i;
      if (is (range, i + 1, "("))
        rename_columns (enter (range, i + 1), source);
    }

  if (naming != G_MAXUINT)
    source->qualifier =
        g_strndup (get_token (range, naming)->start, get_token (range, naming)->length);
}

/* Whether a table comes after token @i. EXTRACT (year FROM d) and IS DISTINCT FROM have none. */
static gboolean
opens_source (const Range *range, guint i, guint clause)
{
  if (is (range, i, ","))
    return is (range, clause, "FROM UPDATE") && !is (range, clause - 1, "KEY");
  if (is (range, i, "USING"))
    return !is (range, i + 1, "(");
  if (is (range, i, "FROM") && range->depth > 0
      && dba_words_match (range->tokens, range->start - 2, "EXTRACT SUBSTRING TRIM OVERLAY"))
    return FALSE;

  return is (range, i, SOURCE_OPENERS) && !is (range, i - 1, "DISTINCT DO FOR KEY ARRAY .");
}

static void
read_sources (const Range *range, GPtrArray *sources)
{
  guint clause = G_MAXUINT;

  for (guint i = range->start; i < range->end; i = step (range, i))
    {
      if (is (range, i, CLAUSES))
        clause = i;
      if (opens_source (range, i, clause))
        read_source (range, i + 1, sources);
    }
}

/* name [(columns)] AS [[NOT] MATERIALIZED] (query) */
static void
read_named_queries (const Range *range, GPtrArray *sources)
{
  guint end = find (range, range->start, "SELECT INSERT UPDATE DELETE");

  if (is (range, end, "INSERT"))
    end = find (range, end, "SELECT");

  for (guint i = find (range, range->start, "WITH"); i < end; i = find (range, i + 1, ","))
    {
      guint name = i + 1 + is (range, i + 1, "RECURSIVE");
      guint body = find (range, find (range, name, "AS"), "(");
      DbaQuerySource *source = NULL;

      if (body >= end || !dba_token_is_name (get_token (range, name)))
        break;

      source = add_source (sources, name);
      source->name = dup_name (range, name);
      read_query (enter (range, body), source);
      if (is (range, name + 1, "("))
        rename_columns (enter (range, name + 1), source);
    }
}

/* The side of a UNION that @at is in. */
static Range
narrow (Range range, guint at)
{
  for (guint i = find (&range, range.start, SET_OPERATORS); i < range.end;
       i = find (&range, i + 1, SET_OPERATORS))
    if (i < at)
      range.start = i + 1;
    else
      range.end = i;

  return range;
}

static void
read_scope (DbaQueryScope *self, const Range *whole, guint at)
{
  Range range = narrow (*whole, at);
  guint clause = G_MAXUINT;
  guint i = range.start;
  guint name = at;

  for (; i < range.end && step (&range, i) <= at; i = step (&range, i))
    if (is (&range, i, CLAUSES))
      clause = i;

  while (is (&range, name - 1, "."))
    name -= MIN (name, 2);

  if (i < at && is (&range, i, "(") && range.depth < MAX_DEPTH)
    {
      Range inner = enter (&range, i);

      read_scope (self, &inner, at);
    }
  else if (is (&range, clause, "GROUP HAVING ORDER"))
    read_select_list (&range, self->outputs);
  else
    self->wants_table = opens_source (&range, name - 1, clause);

  read_named_queries (whole, self->named_queries);
  read_sources (&range, self->sources);
}

DbaQueryScope *
dba_query_scope_new (const DbaDialect *dialect, GArray *tokens, guint at)
{
  DbaQueryScope *self = g_new0 (DbaQueryScope, 1);
  Range statement = { dialect, tokens, at, at };

  self->sources = g_ptr_array_new_with_free_func (source_free);
  self->named_queries = g_ptr_array_new_with_free_func (source_free);
  self->outputs = g_ptr_array_new_with_free_func (g_free);

  /* A semicolon ends a statement even if a parenthesis has been left open. */
  while (statement.start > 0 && !dba_words_match (tokens, statement.start - 1, ";"))
    statement.start--;
  while (statement.end < tokens->len && !dba_words_match (tokens, statement.end, ";"))
    statement.end++;
  read_scope (self, &statement, at);

  return self;
}

void
dba_query_scope_free (DbaQueryScope *self)
{
  g_ptr_array_unref (self->sources);
  g_ptr_array_unref (self->named_queries);
  g_ptr_array_unref (self->outputs);
  g_free (self);
}
