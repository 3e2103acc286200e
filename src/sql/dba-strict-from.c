#include "sql/dba-strict-private.h"

#include <glib/gi18n.h>
#include <string.h>

/* The FROM clause. */

/* One part may hold several, as `project.dataset`.t does, or be my-project without quotes. */
static void
read_dotted_part (DbaParser *self, GPtrArray *parts)
{
  guint start = self->at;
  g_autofree char *name = dba_strict_read_name (self);
  g_autofree char **pieces = NULL;

  /* In my-project-1.shop, the number takes the dot. */
  while (dba_strict_touches (self, 0) && peek (self, -1)->kind != DBA_TOKEN_QUOTED_NAME
         && (sees (self, 0, "-") || peek (self, 0)->kind == DBA_TOKEN_WORD
             || peek (self, 0)->kind == DBA_TOKEN_NUMBER))
    self->at++;
  if (self->at > start + 1)
    {
      g_free (name);
      name = dba_tokens_dup_text (self->tokens, start, self->at);
    }

  require (self, strpbrk (name, "$@") == NULL, _ ("Name the table without a decorator."));
  pieces = g_strsplit (name, ".", -1);
  for (char **piece = pieces; *piece != NULL; piece++)
    g_ptr_array_add (parts, *piece);
}

static GPtrArray *
read_parts (DbaParser *self)
{
  GPtrArray *parts = g_ptr_array_new_with_free_func (g_free);
  guint limit = self->grammar->max_name_parts;

  require (self, peek (self, 0)->kind != DBA_TOKEN_STRING,
           _ ("Name a table. Files cannot be read."));
  require (self, dba_strict_sees_name (self, 0), NULL);
  do
    if (has (self, DBA_GRAMMAR_DOTTED_PATHS))
      read_dotted_part (self, parts);
    else /* T-SQL's shop..orders is in the default schema. */
      g_ptr_array_add (parts, sees (self, 0, ".") ? g_strdup ("") : dba_strict_read_name (self));
  while (take (self, "."));

  require (self, !sees (self, 0, "@"),
           _ ("Read only the tables of this database, without a link."));
  require (self, parts->len > 0, NULL);
  if (parts->len == 0)
    g_ptr_array_add (parts, g_strdup (""));

  /* The parts before the last are joined with dots, so they may have none of their own. */
  for (guint i = 0; i + 1 < parts->len; i++)
    {
      require (self, strchr (parts->pdata[i], '.') == NULL,
               _ ("A schema's name may not contain a dot."));
      limit += i == 2 && has (self, DBA_GRAMMAR_DOTTED_PATHS)
               && g_str_equal (parts->pdata[i], "INFORMATION_SCHEMA");
    }
  require (self, parts->len <= limit, _ ("Read only the tables of this server, as schema.table."));
  return parts;
}

/* With three parts, its schema is the first two. */
void
dba_strict_read_table_name (DbaParser *self, DbaNode *table)
{
  g_autoptr (GPtrArray) parts = read_parts (self);

  table->schema = dba_strict_join (parts, parts->len - 1);
  table->name = g_strdup (parts->pdata[parts->len - 1]);
}

DbaNode *
dba_parse_mention (const DbaGrammar *grammar, const DbaTokens *tokens, guint from, GError **error)
{
  DbaParser self = { grammar, tokens, from };
  DbaNode *mention = dba_node_new (DBA_NODE_MENTION);

  dba_strict_read_table_name (&self, mention);
  return dba_parser_finish (&self, mention, error);
}

/* From here on, a star's columns are not simply those of the sources. Takes @alias, which names
 * them all and may be NULL. */
void
dba_strict_unsettle (DbaNode *parent, char *alias)
{
  DbaNode *shared = dba_node_add (parent, DBA_NODE_SHARED);

  shared->alias = alias;
  g_ptr_array_add (shared->columns, g_strdup (""));
}

/* T-SQL's older way to write that hint, without WITH. */
static gboolean
sees_bare_hint (const DbaParser *self)
{
  return self->grammar->table_hints != NULL && sees (self, 0, "(") && sees (self, 1, "NOLOCK")
         && sees (self, 2, ")");
}

/* The time at which a table is read. */
static void
read_period (DbaParser *self, DbaNode *filter)
{
  if (take (self, "ALL"))
    return;

  require (self,
           take_pair (self, "AS", "OF") || take_pair (self, "CONTAINED", "IN")
               || take (self, "BETWEEN FROM"),
           NULL);
  if (has (self, DBA_GRAMMAR_DUAL))
    expect (self, "TIMESTAMP SCN");
  do
    dba_strict_read_value (self, filter);
  while (take (self, "TO"));
}

/* Returns: whether there was one. */
static gboolean
read_table_option (DbaParser *self, DbaNode *select)
{
  if (self->grammar->table_hints != NULL && sees (self, 1, "(") && take (self, "WITH"))
    dba_strict_skip_inert (
        self, self->grammar->table_hints,
        _ ("Leave out the hints that take locks. NOLOCK and INDEX are allowed."));
  else if (sees_bare_hint (self))
    self->at += 3;
  else if (take_pair (self, "FOR", "SYSTEM_TIME")
           || (has (self, DBA_GRAMMAR_DUAL) && sees (self, 0, "AS") && sees (self, 1, "OF")))
    read_period (self, dba_node_add (select, DBA_NODE_FILTER));
  else if (take_own (self, "TABLESAMPLE SAMPLE"))
    dba_strict_read_sample (self);
  else if (take_own (self, "PARTITION"))
    dba_strict_skip_inert (self, NULL, NULL);
  else
    return take_own (self, "FINAL");

  return TRUE;
}

/* The alias, and the options on either side of it. */
void
dba_strict_read_table_end (DbaParser *self, DbaNode *source, DbaNode *select)
{
  while (read_table_option (self, select))
    ;

  source->alias = dba_strict_read_alias (self);
  if (source->alias != NULL && has (self, DBA_GRAMMAR_COLUMN_LISTS) && sees (self, 0, "(")
      && !(source->kind == DBA_NODE_TABLE && sees_bare_hint (self)))
    {
      /* T-SQL takes these for hints. */
      require (self, source->kind != DBA_NODE_TABLE || self->grammar->table_hints == NULL,
               _ ("Write a table's hints after WITH."));
      dba_strict_read_names (self, source->columns);
    }

  while (read_table_option (self, select))
    ;
  if (source->kind == DBA_NODE_FUNCTION && take_pair (self, "WITH", "OFFSET"))
    g_free (dba_strict_read_alias (self));
}

static void
read_function (DbaParser *self, DbaNode *source)
{
  DbaNode *call = dba_node_add (source, DBA_NODE_CALL);

  source->kind = DBA_NODE_FUNCTION;
  call->schema = g_strdup (source->schema);
  call->name = g_strdup (source->name);
  call->flags = DBA_NODE_GIVES_ROWS;
  dba_strict_read_call (self, call);

  if (has (self, DBA_GRAMMAR_FOR_XML) && sees (self, 1, "(") && take (self, "WITH"))
    dba_strict_read_definitions (self, call->columns);
  take_pair (self, "WITH", "ORDINALITY");
  if (has (self, DBA_GRAMMAR_DUAL) && g_str_equal (call->name, "TABLE"))
    g_ptr_array_add (call->columns, g_strdup ("COLUMN_VALUE"));
  for (guint i = 0; has (self, DBA_GRAMMAR_NAMES_CALL) && i < call->columns->len; i++)
    g_ptr_array_add (source->columns, g_strdup (call->columns->pdata[i]));
}

static void
read_named_source (DbaParser *self, DbaNode *source)
{
  dba_strict_read_table_name (self, source);
  if (sees (self, 0, "(") && !sees_bare_hint (self))
    read_function (self, source);
  else if (has (self, DBA_GRAMMAR_DUAL) && g_str_equal (source->name, "DUAL")
           && g_str_equal (source->schema ?: "SYS", "SYS"))
    {
      source->kind = DBA_NODE_FUNCTION;
      g_ptr_array_add (source->columns, g_strdup ("DUMMY"));
    }
  else if (has (self, DBA_GRAMMAR_DOTTED_PATHS) && source->schema != NULL)
    source->flags = DBA_NODE_PATH;
}

static void read_joins (DbaParser *self, DbaNode *parent, DbaNode *select);

static void
read_source (DbaParser *self, DbaNode *parent, DbaNode *select)
{
  gboolean lateral =
      sees (self, -1, "APPLY") || take (self, "LATERAL") || has (self, DBA_GRAMMAR_ALWAYS_LATERAL);
  DbaNode *source = dba_node_add (parent, DBA_NODE_TABLE);

  if (dba_parser_opens_query (self, self->at))
    {
      source->kind = DBA_NODE_DERIVED;
      source->flags = lateral ? DBA_NODE_LATERAL : 0;
      expect (self, "(");
      dba_strict_read_query (self, dba_node_add (source, DBA_NODE_QUERY));
      expect (self, ")");
    }
  else if (take (self, "(")
           || (has (self, DBA_GRAMMAR_ODBC_ESCAPES) && take_pair (self, "{", "OJ")))
    {
      /* (SUMMARIZE orders) is no table with an alias. */
      source->kind = DBA_NODE_GROUP;
      read_joins (self, source, select);
      require (self,
               source->children->len > 1 || dba_node_get_child (source, 0)->kind == DBA_NODE_GROUP,
               NULL);
      expect (self, ") }");
    }
  else
    read_named_source (self, source);

  dba_strict_read_table_end (self, source, select);
}

/* The number of words from here to the end of JOIN or APPLY, or 0. */
static int
measure_join (const DbaParser *self)
{
  int n = 0;

  while (n < 5 && sees (self, n, self->grammar->join_modifiers))
    n++;

  return sees (self, n, "JOIN") || (n == 1 && sees (self, n, "APPLY")) ? n + 1 : 0;
}

static void
read_using (DbaParser *self, DbaNode *parent)
{
  DbaNode *shared = dba_node_add (parent, DBA_NODE_SHARED);
  gboolean is_bare = !sees (self, 0, "(");

  do
    dba_strict_read_names (self, shared->columns);
  while (is_bare && take (self, ","));
}

/* Returns: whether it keeps only the rows that meet its condition. */
static gboolean
read_join (DbaParser *self, DbaNode *parent, DbaNode *select)
{
  gboolean is_inner = TRUE;

  for (int n = MAX (measure_join (self), 1); n > 0; n--, self->at++)
    {
      is_inner = is_inner && sees (self, 0, ", JOIN INNER CROSS NATURAL GLOBAL");
      if (sees (self, 0, "NATURAL"))
        dba_node_add (parent, DBA_NODE_SHARED);
      else if (sees (self, 0, "SEMI ANTI ARRAY PASTE"))
        dba_strict_unsettle (parent, NULL);
    }

  if (sees (self, -2, "ARRAY") && sees (self, -1, "JOIN"))
    dba_strict_read_items (self, dba_node_add (select, DBA_NODE_FILTER));
  else
    read_source (self, parent, select);

  return is_inner;
}

static gboolean
sees_condition (const DbaParser *self, const DbaNode *parent)
{
  if (parent->children->len < 2)
    return FALSE;
  if (sees (self, 0, "USING"))
    return !sees (self, 1, "SAMPLE");

  return sees (self, 0, "ON") && !(sees (self, 1, "CONFLICT") && sees (self, 2, "( DO"));
}

static void
read_joins (DbaParser *self, DbaNode *parent, DbaNode *select)
{
  gboolean only_inner = TRUE;

  read_source (self, parent, select);
  for (;;)
    if (sees (self, 0, ",") || measure_join (self) > 0)
      only_inner &= read_join (self, parent, select);
    else if (sees_own (self, "PIVOT UNPIVOT"))
      dba_strict_read_pivot (self, parent, select);
    else if (sees_condition (self, parent) && take (self, "USING"))
      read_using (self, parent);
    else if (sees_condition (self, parent) && take (self, "ON"))
      {
        guint start = self->at;

        dba_strict_read_expression (self, dba_node_add (select, DBA_NODE_FILTER));
        if (only_inner)
          dba_parser_find_pins (self, start, self->at, select);
      }
    else
      break;
}

void
dba_strict_read_sources (DbaParser *self, DbaNode *select)
{
  read_joins (self, select, select);
}
