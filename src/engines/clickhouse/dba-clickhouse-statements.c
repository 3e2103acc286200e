/* What the guard lets through in ClickHouse. */

#include "db/dba-statements.h"
#include "engines/clickhouse/dba-clickhouse.h"

#include <string.h>

#define FUNCTIONS "guard/clickhouse-functions.txt"

static DbaNode *parse_report (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error);

static const DbaGrammar grammar = {
  .strict = TRUE,
  .features = DBA_GRAMMAR_FROM_FIRST | DBA_GRAMMAR_ALIASES_ANYWHERE | DBA_GRAMMAR_IN_TABLE
              | DBA_GRAMMAR_LAMBDAS | DBA_GRAMMAR_STAR_OPTIONS | DBA_GRAMMAR_TOP
              | DBA_GRAMMAR_COLUMN_LISTS | DBA_GRAMMAR_LOSES_CTES | DBA_GRAMMAR_PARAMETRIC,
  .max_name_parts = 2,
  .select_modifiers = "ALL DISTINCT",
  .join_modifiers =
      "GLOBAL NATURAL LEFT RIGHT FULL OUTER INNER CROSS SEMI ANTI ASOF ANY ALL ARRAY PASTE",
  .clauses = "PREWHERE QUALIFY LIMIT FETCH SAMPLE FINAL SETTINGS FORMAT",
  .operators = "ILIKE REGEXP DIV MOD == -> <=>",
  .constants = "INF NAN " DBA_TIME_UNITS,
  .wide_functions = "untuple",
  .current_schema = "currentDatabase database",
};

/* Older servers end a comment at its first close. A parameter of this type becomes a name. */
static gboolean
is_ambiguous (const DbaToken *token, const DbaToken *previous)
{
  if (token->kind == DBA_TOKEN_PARAMETER)
    return g_strstr_len (token->start, token->length, "Identifier") != NULL;

  return token->kind == DBA_TOKEN_COMMENT && token->length > 2 && token->start[1] == '*'
         && g_strstr_len (token->start + 2, token->length - 2, "/*") != NULL;
}

/* The string that is the whole of that argument, or NULL. */
static const char *
get_text (const DbaNode *call, guint index)
{
  const DbaNode *argument = dba_node_get_child (call, index);
  const DbaNode *only =
      argument != NULL && argument->children->len == 1 ? argument->children->pdata[0] : NULL;

  return only != NULL && only->kind == DBA_NODE_TEXT
                 && g_regex_match_simple ("\\A\\w+(\\.\\w+)?\\z", only->name, 0, 0)
             ? only->name
             : NULL;
}

/* dictGet ('shop.people', 'email', id) reads as (SELECT email FROM shop.people) does. */
static const char *
classify_look_up (DbaNode *call)
{
  const char *written = get_text (call, 0);
  const char *attribute = get_text (call, 1);
  const char *dot = written != NULL ? strchr (written, '.') : NULL;
  DbaNode *select = NULL;
  DbaNode *node = NULL;

  if (written == NULL)
    return NULL;

  select = dba_node_add (dba_node_add (call, DBA_NODE_QUERY), DBA_NODE_SELECT);
  node = dba_node_add (select, DBA_NODE_TABLE);
  node->schema = dot != NULL ? g_strndup (written, dot - written) : NULL;
  node->name = g_strdup (dot != NULL ? dot + 1 : written);

  if (attribute == NULL || g_str_equal (call->name, "dictHas"))
    dba_node_add (select, DBA_NODE_STAR);
  else
    dba_node_add (dba_node_add (select, DBA_NODE_ITEM), DBA_NODE_COLUMN)->name =
        g_strdup (attribute);

  return "value";
}

/* Takes one suffix such as If or OrNull off @name. */
static gboolean
drop_combinator (char *name)
{
  static const char *const combinators[] = { "SimpleState", "OrDefault", "Distinct", "Resample",
                                             "ForEach",     "ArgMax",    "ArgMin",   "OrNull",
                                             "Merge",       "State",     "Array",    "Map",
                                             "If" };

  for (gsize i = 0; i < G_N_ELEMENTS (combinators); i++)
    if (g_str_has_suffix (name, combinators[i]))
      {
        name[strlen (name) - strlen (combinators[i])] = '\0';
        return TRUE;
      }

  return FALSE;
}

static const char *
classify (DbaNode *call)
{
  g_autofree char *name = g_strdup (call->name);

  if (call->schema != NULL)
    return NULL;
  if (g_regex_match_simple ("\\A(dictHas|joinGet(OrNull)?|dictGet(U?Int\\d+|Float\\d+|String|Date|"
                            "DateTime|UUID)?(OrDefault|OrNull)?)\\z",
                            name, 0, 0))
    return classify_look_up (call);

  for (guint n = 0; n < 8 && drop_combinator (name); n++)
    {
      const char *heading = dba_analysis_look_up (FUNCTIONS, name);

      if (heading == NULL || !g_str_has_prefix (heading, "aggregate"))
        continue;
      if (n > 0 || !g_str_has_suffix (call->name, "If"))
        return "value"; /* a state holds the very values that were counted */

      /* The condition only chooses rows, as WHERE does. */
      if (call->children->len >= 2 && (g_str_equal (name, "sum") || g_str_equal (name, "avg")))
        dba_node_get_child (call, 1)->kind = DBA_NODE_FILTER;
      return heading;
    }

  return NULL;
}

const DbaStatementRules dba_clickhouse_rules = {
  .dialect = &dba_dialect_clickhouse,
  .grammar = &grammar,
  .functions = FUNCTIONS,
  .quotes_builtins = TRUE,
  .report_verbs = "EXPLAIN DESCRIBE DESC SHOW EXISTS",
  .refused_phrases = (const char *const[]){ "INTO OUTFILE", "INSERT INTO", "PARALLEL WITH", NULL },
  .parse_report = parse_report,
  .is_ambiguous = is_ambiguous,
  .classify = classify,
};

/* EXPLAIN PLAN indexes = 1, json = 1 SELECT ... shows the value of each scalar subquery. */
static DbaNode *
parse_explain (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  guint at = 1;

  while (dba_tokens_are (tokens, at, "AST SYNTAX QUERY TREE PLAN PIPELINE ESTIMATE"))
    at++;
  while (dba_tokens_are (tokens, at + 1, "=")
         && dba_tokens_get (tokens, at + 2)->kind == DBA_TOKEN_NUMBER)
    at += 3 + dba_tokens_are (tokens, at + 3, ",");

  return dba_statements_parse_plan (&dba_clickhouse_rules, analysis, tokens, at,
                                    DBA_NODE_SHOWS_VALUES, error);
}

/* SHOW CREATE is left to people: the arguments of a table's engine may hold a password. */
static DbaNode *
parse_show (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  guint end = 2;

  if (dba_tokens_are (tokens, end, "LIKE ILIKE")
      && dba_tokens_get (tokens, end + 1)->kind == DBA_TOKEN_STRING)
    end += 2;
  if (dba_tokens_are (tokens, 1, "TABLES DATABASES DICTIONARIES") && end == tokens->length)
    return dba_statements_new_listing (tokens);

  return dba_statements_refuse (analysis, tokens, 0, 3, error);
}

static DbaNode *
parse_report (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  guint at = 1 + (dba_tokens_are (tokens, 1, "TABLE") && tokens->length > 2);

  if (dba_tokens_are (tokens, 0, "EXPLAIN"))
    return parse_explain (analysis, tokens, error);
  if (analysis->intent == DBA_INTENT_OWN_READ)
    return dba_node_new (DBA_NODE_REPORT);
  if (dba_tokens_are (tokens, 0, "SHOW"))
    return parse_show (analysis, tokens, error);

  /* A type may be made from a value. */
  if (dba_tokens_are (tokens, at, "( SELECT WITH"))
    return dba_statements_parse_plan (&dba_clickhouse_rules, analysis, tokens, at,
                                      DBA_NODE_SHOWS_VALUES, error);

  return dba_statements_parse_description (&dba_clickhouse_rules, tokens, at, error);
}
