#include "db/dba-query-needs.h"

#include "sql/dba-query-scope.h"
#include "sql/dba-quote.h"

#include <string.h>

#define MAX_CLAUSES 200
#define MAX_DEPTH 24

#define COMPARISONS "= == <=> < <= > >= IN BETWEEN LIKE ~~ IS"
#define LITERAL_WORDS "( ) , + - :: AND NULL TRUE FALSE DATE TIMESTAMP"
#define TIME_WORDS "INTERVAL CURRENT_DATE CURRENT_TIMESTAMP LOCALTIMESTAMP TIMESTAMPTZ"
#define TIME_UNITS "SECOND MINUTE HOUR DAY WEEK MONTH QUARTER YEAR"
#define TIME_FUNCTIONS                                                                             \
  "NOW CURDATE CURRENT_DATE CURRENT_TIMESTAMP UTC_TIMESTAMP UNIX_TIMESTAMP UNIXEPOCH DATE "        \
  "DATETIME "                                                                                      \
  "STRFTIME DATE_ADD DATE_SUB DATE_TRUNC"
#define CLAUSE_ENDS                                                                                \
  ") WHERE GROUP HAVING WINDOW ORDER LIMIT OFFSET FETCH FOR WITH UNION INTERSECT EXCEPT JOIN ON"

typedef struct
{
  DbaQueryNeeds *needs;
  const DbaIndexLab *lab;
  const DbaTokens *tokens;
  DbaQueryScope *scope; /* of the clause being read */
  guint n_clauses;
  gboolean is_printed; /* by a plan, and so perhaps not SQL that would run */
} Reader;

/* The tokens from @from up to @to. */
typedef struct
{
  guint from, to;
} Range;

static void
need_free (gpointer data)
{
  g_free (((DbaNeed *) data)->value);
  g_free (((DbaNeed *) data)->test);
  g_free (data);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaNeed, need_free)

static void
source_free (gpointer data)
{
  DbaNeedSource *source = data;

  g_free (source->alias);
  g_ptr_array_unref (source->needs);
  g_free (source);
}

void
dba_query_needs_free (DbaQueryNeeds *self)
{
  g_ptr_array_unref (self->sources);
  g_free (self);
}

static const DbaTable *
find_table (DbaCatalog *catalog, const char *schema, const char *name)
{
  g_autofree char *written = name ? dba_sql_quote_table (catalog->dialect, schema, name) : NULL;

  return written != NULL ? dba_catalog_find_table (catalog, written, NULL) : NULL;
}

static DbaNeedSource *
ensure_source (DbaQueryNeeds *self, const DbaTable *table, const char *alias)
{
  DbaNeedSource *source = NULL;

  if (table == NULL || table->kind == DBA_TABLE_VIEW || table->kind == DBA_TABLE_FOREIGN)
    return NULL;

  for (guint i = 0; i < self->sources->len; i++)
    {
      source = self->sources->pdata[i];
      if (source->table == table && g_ascii_strcasecmp (source->alias, alias ?: table->name) == 0)
        return source;
    }

  source = g_new0 (DbaNeedSource, 1);
  *source = (DbaNeedSource){ table, g_strdup (alias ?: table->name),
                             g_ptr_array_new_with_free_func (need_free) };
  g_ptr_array_add (self->sources, source);
  return source;
}

DbaNeedSource *
dba_query_needs_get_source (DbaQueryNeeds *self, const DbaPlanNode *node)
{
  for (guint i = 0; node->relation != NULL && i < self->sources->len; i++)
    {
      DbaNeedSource *source = self->sources->pdata[i];

      if (g_ascii_strcasecmp (source->table->name, node->relation) == 0
          && g_ascii_strcasecmp (source->alias, node->alias ?: node->relation) == 0)
        return source;
    }

  return NULL;
}

static gboolean
is (Reader *self, guint index, const char *words)
{
  return dba_tokens_are (self->tokens, index, words);
}

static char *
dup_name (Reader *self, guint index)
{
  return dba_token_dup_name (dba_tokens_get (self->tokens, index), self->tokens->dialect);
}

static Range
unwrap (Reader *self, Range range)
{
  while (is (self, range.from, "(") && dba_tokens_skip (self->tokens, range.from) == range.to
         && range.from + 2 < range.to)
    range = (Range){ range.from + 1, range.to - 1 };

  return range;
}

/* PostgreSQL prints a varchar as cast to text. Any other cast hides a column from its index. */
static Range
uncast (Reader *self, Range range)
{
  range = unwrap (self, range);
  if (range.from + 2 < range.to && is (self, range.to - 2, "::") && is (self, range.to - 1, "text"))
    return unwrap (self, (Range){ range.from, range.to - 2 });

  return range;
}

static DbaNeed *
new_need (DbaNeedSource *source, const char *name, const DbaDialect *dialect)
{
  const DbaTableColumn *column = source != NULL ? dba_table_get_column (source->table, name) : NULL;
  DbaNeed need = { .source = source, .column = column, .bare = TRUE };

  if (column == NULL)
    return NULL;

  need.value = dba_sql_quote_name (dialect, column->name);
  return g_memdup2 (&need, sizeof need);
}

static DbaNeedSource *
resolve_source (Reader *self, const DbaQuerySource *written)
{
  return ensure_source (
      self->needs, find_table (self->lab->catalog, written->schema, written->name), written->alias);
}

/* A view's or a subquery's column is taken for the one that has its name in the plan's tables. */
static DbaNeed *
resolve_column (Reader *self, const char *qualifier, const char *name)
{
  const DbaDialect *dialect = self->tokens->dialect;
  DbaNeed *need = NULL;

  for (guint i = 0; need == NULL && i < self->scope->sources->len; i++)
    {
      const DbaQuerySource *source = self->scope->sources->pdata[i];

      if (qualifier == NULL || !g_ascii_strcasecmp (qualifier, source->alias ?: source->name ?: ""))
        need = new_need (resolve_source (self, source), name, dialect);
    }
  for (guint i = 0; need == NULL && i < self->needs->sources->len; i++)
    need = new_need (self->needs->sources->pdata[i], name, dialect);

  return need;
}

static DbaNeed *
read_column (Reader *self, Range range)
{
  g_autofree char *name = dup_name (self, range.to - 1);
  g_autofree char *qualifier = range.from + 2 < range.to ? dup_name (self, range.to - 3) : NULL;

  if (range.from >= range.to || (range.to - range.from) % 2 == 0)
    return NULL;
  for (guint i = range.from; i < range.to; i++)
    if ((i - range.from) % 2 == 1 ? !is (self, i, ".")
                                  : !dba_token_is_name (dba_tokens_get (self->tokens, i)))
      return NULL;

  return resolve_column (self, qualifier, name);
}

/* NULL unless it is something that an index could hold. */
static DbaNeed *
read_value (Reader *self, Range whole)
{
  Range range = uncast (self, whole);
  const char *functions = self->lab->engine->indexer->key_functions;
  g_autofree char *function = NULL;
  g_autofree char *column = NULL;
  DbaNeed *need = NULL;

  if (functions == NULL || !is (self, range.from, functions) || !is (self, range.from + 1, "("))
    return read_column (self, range);
  if ((need = read_column (self, uncast (self, (Range){ range.from + 1, range.to }))) == NULL)
    return NULL;

  function = dup_name (self, range.from);
  column = need->value;
  need->value = g_strdup_printf ("%s(%s)", function, column);
  need->bare = FALSE;
  return need;
}

/* The two ends of a range are one need. */
static void
add_need (const DbaNeed *found, DbaNeedKind kind, DbaNeedSource *partner)
{
  GPtrArray *needs = found->source->needs;
  DbaNeed need = *found;

  for (guint i = 0; i < needs->len; i++)
    {
      DbaNeed *known = needs->pdata[i];
      g_autofree char *first = NULL;

      if (known->kind != kind || known->partner != partner
          || !g_str_equal (known->value, need.value))
        continue;
      if (known->clause != need.clause)
        return;

      first = g_steal_pointer (&known->test);
      if (first != NULL && need.test != NULL)
        known->test =
            g_strconcat (first, kind == DBA_NEED_EITHER ? " OR " : " AND ", need.test, NULL);
      return;
    }

  need.kind = kind;
  need.partner = partner;
  need.value = g_strdup (found->value);
  need.test = g_strdup (found->test);
  g_ptr_array_add (needs, g_memdup2 (&need, sizeof need));
}

static void
add_join (const DbaNeed *one, const DbaNeed *other)
{
  if (one->source == other->source)
    return;

  add_need (one, DBA_NEED_JOIN, other->source);
  add_need (other, DBA_NEED_JOIN, one->source);
}

static gboolean
has_fixed_start (Reader *self, guint pattern)
{
  const DbaToken *token = dba_tokens_get (self->tokens, pattern);

  return token->kind == DBA_TOKEN_STRING && token->length > 2 && !strchr ("%_", token->start[1]);
}

static gboolean
is_constant_word (Reader *self, guint at)
{
  if (dba_tokens_get (self->tokens, at)->kind == DBA_TOKEN_WORD && is (self, at + 1, "("))
    return is (self, at, TIME_FUNCTIONS);

  return is (self, at, LITERAL_WORDS " " TIME_WORDS)
         || (is (self, at, TIME_UNITS) && is (self, at - 2, "INTERVAL"));
}

/* What passes here is run on a sample, so it can read nothing but the clock, and that by a call
 * that the query itself makes. */
static gboolean
is_literal (Reader *self, Range range)
{
  for (guint i = range.from; i < range.to; i++)
    {
      DbaTokenKind kind = dba_tokens_get (self->tokens, i)->kind;

      if (kind != DBA_TOKEN_STRING && kind != DBA_TOKEN_NUMBER && !is_constant_word (self, i))
        return FALSE;
    }

  return range.from < range.to && !self->is_printed;
}

/* The engine then turns each row's text into a number, which no index on the text can do for it. */
static gboolean
compares_text_as_number (Reader *self, const DbaNeed *need, Range operand)
{
  guint first = operand.from;

  while (first < operand.to && is (self, first, "( + -"))
    first++;

  return self->tokens->dialect->coerces_text
         && dba_tokens_get (self->tokens, first)->kind == DBA_TOKEN_NUMBER
         && !g_str_has_prefix (dba_tokens_get (self->tokens, first)->start, "0x")
         && g_regex_match_simple ("^\\w*(char|text)", need->column->type, 0, 0);
}

/* @rest is the condition without @need's value, which comes before it or after. */
static void
add_test (Reader *self, DbaNeed *need, DbaNeedKind kind, Range rest, gboolean value_is_first)
{
  g_autofree char *text = dba_tokens_dup_text (self->tokens, rest.from, rest.to);
  Range operand = { rest.from + value_is_first, rest.to - !value_is_first };

  if (compares_text_as_number (self, need, operand))
    return;

  need->clause = self->n_clauses;
  if (is_literal (self, operand))
    need->test = g_strjoin (" ", value_is_first ? need->value : text,
                            value_is_first ? text : need->value, NULL);
  add_need (need, kind, NULL);
}

static void
read_comparison (Reader *self, Range range, gboolean is_alternative)
{
  guint sign = dba_tokens_find (self->tokens, range.from, range.to, COMPARISONS);
  gboolean equals = is (self, sign, "= == <=> IN IS");
  gboolean matches = is (self, sign, "LIKE ~~");
  DbaNeedKind kind = is_alternative ? DBA_NEED_EITHER
                     : matches      ? DBA_NEED_PATTERN
                     : equals       ? DBA_NEED_EQUAL
                                    : DBA_NEED_RANGE;
  g_autoptr (DbaNeed) left = NULL;
  g_autoptr (DbaNeed) right = NULL;

  if (sign >= range.to || is (self, sign + 1, "NOT DISTINCT")
      || (matches && (is_alternative || !has_fixed_start (self, sign + 1))))
    return;

  left = read_value (self, (Range){ range.from, sign });
  right = read_value (self, (Range){ sign + 1, range.to });
  if (left != NULL && right != NULL && equals)
    add_join (left, right);
  else if (left != NULL && right == NULL)
    add_test (self, left, kind, (Range){ sign, range.to }, TRUE);
  else if (left == NULL && right != NULL)
    add_test (self, right, kind, (Range){ range.from, sign + 1 }, FALSE);
}

/* The first AND after a BETWEEN is its own. */
static guint
find_joint (Reader *self, Range range, const char *joint)
{
  guint at = dba_tokens_find (self->tokens, range.from, range.to, joint);

  return is (self, at, "AND") && dba_tokens_find (self->tokens, range.from, at, "BETWEEN") < at
             ? dba_tokens_find (self->tokens, at + 1, range.to, joint)
             : at;
}

static void
read_condition (Reader *self, Range whole, gboolean is_alternative, guint depth)
{
  Range range = unwrap (self, whole);
  gboolean has_or = find_joint (self, range, "OR") < range.to;
  const char *joint = has_or ? "OR" : "AND ,";

  if (depth > MAX_DEPTH || is (self, range.from, "SELECT WITH"))
    return;
  if (find_joint (self, range, joint) == range.to)
    {
      read_comparison (self, range, is_alternative);
      return;
    }

  for (guint from = range.from, to = 0; from < range.to; from = to + 1)
    {
      to = find_joint (self, (Range){ from, range.to }, joint);
      read_condition (self, (Range){ from, to }, is_alternative || has_or, depth + 1);
    }
}

static void
read_using (Reader *self, Range list)
{
  for (guint at = list.from; at < list.to; at += 2)
    {
      g_autofree char *name = dup_name (self, at);
      g_autoptr (DbaNeed) first = NULL;

      for (guint i = 0; i < self->scope->sources->len; i++)
        {
          g_autoptr (DbaNeed) need = new_need (
              resolve_source (self, self->scope->sources->pdata[i]), name, self->tokens->dialect);

          if (need != NULL && first != NULL)
            add_join (first, need);
          else if (need != NULL)
            first = g_steal_pointer (&need);
        }
    }
}

/* An index gives an order only if it holds every key, so they must all be of one table. */
static void
read_keys (Reader *self, Range list, DbaNeedKind kind)
{
  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (need_free);

  for (guint from = list.from, to = 0; from < list.to; from = to + 1)
    {
      guint end = dba_tokens_find (self->tokens, from, list.to, ", ASC DESC NULLS");
      DbaNeed *key = read_value (self, (Range){ from, end });

      if (key == NULL)
        return;

      g_ptr_array_add (keys, key);
      if (key->source != ((DbaNeed *) keys->pdata[0])->source)
        return;
      key->descending = is (self, end, "DESC");
      to = dba_tokens_find (self->tokens, end, list.to, ",");
    }

  for (guint i = 0; i < keys->len; i++)
    add_need (keys->pdata[i], kind, NULL);
}

static void
read_clause (Reader *self, guint at)
{
  const DbaTokens *tokens = self->tokens;
  g_autoptr (DbaQueryScope) scope = dba_query_scope_new (tokens->dialect, tokens->tokens, at);
  Range range = { at + 1, dba_tokens_find (tokens, at + 1, tokens->length, CLAUSE_ENDS) };

  while (is (self, range.to - 1, "LEFT RIGHT FULL INNER OUTER CROSS NATURAL"))
    range.to--;

  self->scope = scope;
  if (is (self, at, "USING"))
    read_using (self, (Range){ at + 2, dba_tokens_skip (tokens, at + 1) - 1 });
  else if (is (self, at, "MIN MAX"))
    read_keys (self, unwrap (self, (Range){ at + 1, dba_tokens_skip (tokens, at + 1) }),
               DBA_NEED_ORDER);
  else if (is (self, at, "BY"))
    read_keys (self, range, is (self, at - 1, "ORDER") ? DBA_NEED_ORDER : DBA_NEED_GROUP);
  else
    read_condition (self, range, FALSE, 0);
  self->scope = NULL;
}

/* SELECT max(x) FROM, alone, is the first row in that order. */
static gboolean
is_extreme (const DbaTokens *tokens, guint at)
{
  guint after = dba_tokens_skip (tokens, at + 1);

  return dba_tokens_are (tokens, at, "MIN MAX") && dba_tokens_are (tokens, at - 1, "SELECT")
         && dba_tokens_are (tokens, after + 2 * dba_tokens_are (tokens, after, "AS"), "FROM")
         && dba_tokens_find (tokens, after, tokens->length, "GROUP") == tokens->length;
}

static void
read_statement (Reader *self, const char *sql)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (self->lab->engine->dialect, sql);

  self->tokens = tokens;
  for (guint i = 0; i < tokens->length && self->n_clauses < MAX_CLAUSES; i++)
    if (is (self, i, "WHERE ON USING") || is_extreme (tokens, i)
        || (is (self, i, "BY") && is (self, i - 1, "ORDER GROUP")))
      {
        self->n_clauses++;
        read_clause (self, i);
      }
  self->tokens = NULL;
}

/* SQLite's plans print no conditions, so those inside a view come from its definition. */
static void
read_views (Reader *self)
{
  g_autoptr (DbaTokens) tokens =
      dba_tokens_new_trusted (self->lab->engine->dialect, self->lab->query.sql);

  for (guint i = 0; i < tokens->length; i++)
    if (dba_tokens_are (tokens, i, "FROM JOIN"))
      {
        g_autofree char *name = dba_tokens_dup_text (tokens, i + 1, i + 2);
        const DbaTable *table = dba_catalog_find_table (self->lab->catalog, name, NULL);

        if (table != NULL && table->kind == DBA_TABLE_VIEW && table->definition != NULL)
          read_statement (self, table->definition);
      }
}

static void
append_source (GString *sql, const DbaNeedSource *source, const DbaDialect *dialect)
{
  g_autofree char *table =
      dba_sql_quote_table (dialect, source->table->schema, source->table->name);
  g_autofree char *alias = dba_sql_quote_name (dialect, source->alias);

  g_string_append_printf (sql, "%s AS %s, ", table, alias);
}

/* Its conditions become a statement on the plan's tables, its own first for the bare names. */
static void
read_node (Reader *self, const DbaPlanNode *node)
{
  const char *conditions[] = { node->index_condition, node->filter, node->join_condition };
  DbaNeedSource *own = dba_query_needs_get_source (self->needs, node);
  g_autoptr (GString) sql = g_string_new ("SELECT 1 FROM ");
  gsize length = 0;

  if (own != NULL)
    append_source (sql, own, self->lab->engine->dialect);
  for (guint i = 0; i < self->needs->sources->len; i++)
    append_source (sql, self->needs->sources->pdata[i], self->lab->engine->dialect);

  length = sql->len;
  for (gsize i = 0; i < G_N_ELEMENTS (conditions); i++)
    if (conditions[i] != NULL)
      g_string_append_printf (sql, "%s (%s)", sql->len > length ? " AND" : "WHERE", conditions[i]);
  for (char **key = node->sort_keys; key != NULL && *key != NULL; key++)
    g_string_append_printf (sql, "%s %s", key > node->sort_keys ? "," : " ORDER BY", *key);

  if (sql->len > length)
    read_statement (self, sql->str);
}

static guint64
read_limit (const DbaIndexLab *lab)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (lab->engine->dialect, lab->query.sql);
  guint at = dba_tokens_find (tokens, 0, tokens->length, "LIMIT") + 1;

  return is_extreme (tokens, 1) ? 1
                                : g_ascii_strtoull (dba_tokens_get (tokens, at)->start, NULL, 10);
}

DbaQueryNeeds *
dba_query_needs_new (const DbaIndexLab *lab, const DbaPlan *plan)
{
  DbaQueryNeeds *self = g_new0 (DbaQueryNeeds, 1);
  Reader reader = { self, lab };
  guint n_planned = 0;

  self->sources = g_ptr_array_new_with_free_func (source_free);
  self->limit = read_limit (lab);
  for (guint i = 0; i < plan->nodes->len; i++)
    {
      const DbaPlanNode *node = plan->nodes->pdata[i];

      ensure_source (self, find_table (lab->catalog, node->schema, node->relation), node->alias);
    }

  n_planned = self->sources->len;
  read_statement (&reader, lab->query.sql);
  read_views (&reader);
  reader.is_printed = TRUE;
  for (guint i = 0; i < plan->nodes->len && reader.n_clauses < MAX_CLAUSES; i++)
    if (lab->engine->indexer->evidence != DBA_EVIDENCE_COPY)
      read_node (&reader, plan->nodes->pdata[i]);

  /* A partitioned table is not in the plan, and its partitions could use up all the trials. */
  for (guint i = n_planned; i < self->sources->len; i++)
    g_ptr_array_insert (self->sources, i - n_planned, g_ptr_array_steal_index (self->sources, i));

  return self;
}
