#include "db/dba-statements-private.h"

#include <glib/gi18n.h>
#include <string.h>

/* Holds a statement's calls against its engine's list of functions. */

static gboolean
check_call (const DbaStatementRules *rules, DbaNode *call, GError **error)
{
  g_autofree char *name = call->schema != NULL ? g_strconcat (call->schema, ".", call->name, NULL)
                                               : g_strdup (call->name);
  const char *heading = dba_analysis_look_up (rules->functions, name);

  if (heading == NULL && rules->classify != NULL)
    heading = rules->classify (call);

  if (call->flags & DBA_NODE_GIVES_ROWS && !dba_word_is_any ("rows", heading))
    return dba_analysis_refuse (
        error, _ ("Read the tables of this database by their names."),
        _ ("The table function %s() could reach beyond the tables in scope"), name);
  if (heading == NULL || *call->name == '\0' || dba_word_is_any ("effects", heading)
      || (call->flags & DBA_NODE_LOOSE && !rules->quotes_builtins))
    return dba_analysis_refuse_function (name, error);

  if (dba_word_is_any ("names-table", heading))
    call->flags |= DBA_NODE_NAMES_TABLE;
  if (dba_word_is_any ("lists", heading))
    call->flags |= DBA_NODE_LISTS_ALL;
  if (dba_word_is_any ("counts", heading))
    dba_node_wrap (call, 0, DBA_NODE_FILTER);

  return TRUE;
}

gboolean
dba_statements_check_calls (const DbaStatementRules *rules, DbaNode *root, GError **error)
{
  g_autoptr (GPtrArray) calls = dba_node_collect (root, DBA_NODE_CALL);

  for (guint i = 0; i < calls->len; i++)
    if (!check_call (rules, calls->pdata[i], error))
      return FALSE;

  return TRUE;
}

/* Before a dot, a name may be one of Oracle's packages. */
gboolean
dba_statements_check_own_calls (const DbaStatementRules *rules, const DbaTokens *tokens,
                                GError **error)
{
  for (guint i = 0; i < tokens->length; i++)
    {
      const DbaToken *token = dba_tokens_get (tokens, i);
      g_autofree char *name = NULL;

      if (!dba_token_is_name (token)
          || !dba_tokens_are (tokens, i + 1,
                              rules->grammar->features & DBA_GRAMMAR_DUAL ? "( ." : "("))
        continue;

      name = dba_token_dup_name (token, tokens->dialect);
      if (dba_word_is_any ("effects", dba_analysis_look_up (rules->functions, name)))
        return dba_analysis_refuse_function (name, error);
    }

  return TRUE;
}
