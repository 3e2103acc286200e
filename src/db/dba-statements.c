#include "db/dba-statements.h"

#include <glib/gi18n.h>

/* Takes @root. */
static DbaNode *
check_calls (const DbaStatementRules *rules, DbaNode *root, const GError *failure, GError **error)
{
  g_autoptr (DbaNode) owned = root;
  g_autoptr (GPtrArray) calls = NULL;

  if (root == NULL)
    {
      dba_analysis_refuse (error, _ ("Write it in plainer SQL."), "%s", failure->message);
      return NULL;
    }

  calls = dba_node_collect (root, DBA_NODE_CALL);
  for (guint i = 0; i < calls->len; i++)
    {
      const DbaNode *call = calls->pdata[i];

      if (call->schema != NULL || dba_analysis_look_up (rules->functions, call->name) == NULL)
        {
          dba_analysis_refuse_function (call->name, error);
          return NULL;
        }
    }

  return g_steal_pointer (&owned);
}

DbaNode *
dba_statements_parse (const DbaStatementRules *rules, DbaAnalysis *analysis,
                      const DbaTokens *tokens, GError **error)
{
  gboolean writes = analysis->intent == DBA_INTENT_WRITE;
  guint verb = dba_tokens_find_verb (tokens, 0);
  g_autofree char *what = dba_tokens_dup_text (tokens, verb, verb + 1);
  g_autoptr (GError) failure = NULL;
  DbaNode *root = NULL;

  if ((writes && !rules->writes)
      || !dba_tokens_are (tokens, verb, writes ? "INSERT UPDATE DELETE" : "SELECT VALUES ("))
    {
      dba_analysis_refuse_statement (analysis, what, error);
      return NULL;
    }

  root = writes ? dba_parse_write (rules->grammar, tokens, &failure)
                : dba_parse_query (rules->grammar, tokens, 0, &failure);
  return check_calls (rules, root, failure, error);
}

DbaNode *
dba_statements_parse_view (const DbaStatementRules *rules, const char *definition, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (rules->dialect, definition, error);
  g_autoptr (GError) failure = NULL;
  DbaNode *root = NULL;
  guint from = 0;

  if (tokens == NULL)
    return NULL;

  if (dba_tokens_are (tokens, 0, "CREATE ATTACH ALTER"))
    from = dba_tokens_find (tokens, 0, tokens->length, "AS") + 1;
  root = dba_parse_query (rules->grammar, tokens, from, &failure);
  return check_calls (rules, root, failure, error);
}
