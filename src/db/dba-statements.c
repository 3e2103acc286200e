#include "db/dba-statements-private.h"

#include <glib/gi18n.h>

DbaNode *
dba_statements_refuse (DbaAnalysis *analysis, const DbaTokens *tokens, guint from, guint to,
                       GError **error)
{
  g_autofree char *what = dba_tokens_dup_text (tokens, MIN (from, tokens->length - 1), to);

  dba_analysis_refuse_statement (analysis, what, error);
  return NULL;
}

/* A CTE's own verb is in parentheses, so the one that counts follows a closing one. */
static guint
find_verb (const DbaTokens *tokens, guint from)
{
  guint verb = dba_tokens_find_verb (tokens, from);
  guint query = dba_tokens_find (tokens, from, verb, "FROM PIVOT UNPIVOT");

  return query < verb && dba_tokens_are (tokens, query - 1, ")")
                 && !dba_tokens_are (tokens, verb, "INSERT UPDATE DELETE MERGE")
             ? query
             : verb;
}

gboolean
dba_statements_sees_query (const DbaStatementRules *rules, const DbaTokens *tokens, guint from)
{
  DbaGrammarFeatures features = rules->grammar->features;
  guint verb = find_verb (tokens, from);

  return dba_tokens_are (tokens, verb, "SELECT VALUES WITH (")
         || (features & DBA_GRAMMAR_FROM_FIRST && dba_tokens_are (tokens, verb, "FROM"))
         || (features & DBA_GRAMMAR_PIVOT_QUERIES
             && dba_tokens_are (tokens, verb, "PIVOT UNPIVOT TABLE"));
}

static DbaNode *
refuse_verb (DbaAnalysis *analysis, const DbaTokens *tokens, guint from, GError **error)
{
  guint verb = find_verb (tokens, from);

  return dba_statements_refuse (analysis, tokens, verb, verb + 1, error);
}

static DbaNode *
parse_query (const DbaStatementRules *rules, DbaAnalysis *analysis, const DbaTokens *tokens,
             guint from, GError **error)
{
  if (!dba_statements_sees_query (rules, tokens, from))
    return refuse_verb (analysis, tokens, from, error);
  if (analysis->intent == DBA_INTENT_OWN_READ)
    return dba_node_new (DBA_NODE_QUERY);

  return dba_parse_query (rules->grammar, tokens, from, error);
}

DbaNode *
dba_statements_parse_plan (const DbaStatementRules *rules, DbaAnalysis *analysis,
                           const DbaTokens *tokens, guint from, DbaNodeFlags flags, GError **error)
{
  DbaNode *query = parse_query (rules, analysis, tokens, from, error);
  DbaNode *plan = NULL;

  if (query == NULL)
    return NULL;

  plan = dba_node_new (DBA_NODE_PLAN);
  plan->flags = flags;
  g_ptr_array_add (plan->children, query);
  return plan;
}

DbaNode *
dba_statements_parse_description (const DbaStatementRules *rules, const DbaTokens *tokens,
                                  guint from, GError **error)
{
  DbaNode *mention = dba_parse_mention (rules->grammar, tokens, from, error);
  DbaNode *report = NULL;

  if (mention == NULL)
    return NULL;

  report = dba_node_new (DBA_NODE_REPORT);
  g_ptr_array_add (report->children, mention);
  return report;
}

DbaNode *
dba_statements_new_listing (const DbaTokens *tokens)
{
  DbaNode *report = dba_node_new (DBA_NODE_REPORT);

  report->name = dba_tokens_dup_text (tokens, 0, 3);
  report->flags = DBA_NODE_LISTS_ALL;
  return report;
}

static gboolean
has_fit_verb (const DbaStatementRules *rules, DbaAnalysis *analysis, const DbaTokens *tokens)
{
  if (analysis->intent == DBA_INTENT_WRITE)
    return rules->writes && dba_tokens_are (tokens, find_verb (tokens, 0), "INSERT UPDATE DELETE");

  return dba_tokens_are (tokens, 0, rules->report_verbs ?: "")
         || dba_statements_sees_query (rules, tokens, 0);
}

DbaNode *
dba_statements_parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  const DbaStatementRules *rules = analysis->engine->analyzer->rules;
  gboolean writes = analysis->intent == DBA_INTENT_WRITE;
  g_autoptr (DbaNode) root = NULL;
  guint end = 0;
  guint refused = dba_statements_find_refused (rules, tokens, 0, writes, &end);

  if (!has_fit_verb (rules, analysis, tokens))
    return refuse_verb (analysis, tokens, 0, error);
  if (refused < tokens->length)
    return dba_statements_refuse (analysis, tokens, refused, end, error);
  if (!dba_statements_check_text (rules, tokens, error))
    return NULL;
  if (analysis->intent == DBA_INTENT_OWN_READ
      && !dba_statements_check_own_calls (rules, tokens, error))
    return NULL;

  if (writes)
    root = dba_parse_write (rules->grammar, tokens, error);
  else if (dba_tokens_are (tokens, 0, rules->report_verbs ?: ""))
    root = rules->parse_report (analysis, tokens, error);
  else
    root = parse_query (rules, analysis, tokens, 0, error);

  return root != NULL && dba_statements_check_calls (rules, root, error) ? g_steal_pointer (&root)
                                                                         : NULL;
}

/* WITH CHECK OPTION and WITH READ ONLY say only how the view may be written to. */
static void
drop_view_options (DbaTokens *tokens)
{
  for (guint i = 0; (i = dba_tokens_find (tokens, i + 1, tokens->length, "WITH")) < tokens->length;)
    {
      guint at = i + 1 + dba_tokens_are (tokens, i + 1, "CASCADED LOCAL");

      if (dba_tokens_are (tokens, at, "CHECK READ")
          && dba_tokens_are (tokens, at + 1, "OPTION ONLY") && at + 4 >= tokens->length)
        tokens->length = i;
    }
}

DbaNode *
dba_statements_parse_view (const DbaStatementRules *rules, const char *definition, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (rules->dialect, definition, error);
  g_autoptr (DbaNode) root = NULL;
  g_autofree char *what = NULL;
  guint from = 0;
  guint refused = 0;
  guint end = 0;

  if (tokens == NULL || !dba_statements_check_text (rules, tokens, error))
    return NULL;

  if (dba_tokens_are (tokens, 0, "CREATE ATTACH ALTER"))
    from = MIN (dba_tokens_find (tokens, 0, tokens->length, "AS") + 1, tokens->length);
  drop_view_options (tokens);

  refused = dba_statements_find_refused (rules, tokens, from, FALSE, &end);
  if (refused < tokens->length)
    {
      what = dba_tokens_dup_text (tokens, refused, end);
      dba_analysis_refuse (error, _ ("Read its tables directly."),
                           _ ("A view that uses %s is not allowed"), what);
      return NULL;
    }

  root = dba_parse_query (rules->grammar, tokens, from, error);
  return root != NULL && dba_statements_check_calls (rules, root, error) ? g_steal_pointer (&root)
                                                                         : NULL;
}
