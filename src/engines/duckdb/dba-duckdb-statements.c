/* What the guard lets through in DuckDB. */

#include "db/dba-statements.h"
#include "engines/duckdb/dba-duckdb.h"

static DbaNode *parse_report (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error);

static const DbaGrammar grammar = {
  .strict = TRUE,
  .features = DBA_GRAMMAR_FROM_FIRST | DBA_GRAMMAR_LAMBDAS | DBA_GRAMMAR_METHODS
              | DBA_GRAMMAR_STAR_OPTIONS | DBA_GRAMMAR_ALWAYS_LATERAL | DBA_GRAMMAR_COLUMN_LISTS
              | DBA_GRAMMAR_PIVOT_QUERIES,
  .max_name_parts = 3,
  .select_modifiers = "ALL DISTINCT",
  .join_modifiers = "NATURAL LEFT RIGHT FULL OUTER INNER CROSS SEMI ANTI ASOF POSITIONAL",
  .reserved = "DESCRIBE SHOW SUMMARIZE TABLE PIVOT_LONGER PIVOT_WIDER",
  .clauses = "QUALIFY LIMIT FETCH TABLESAMPLE PIVOT UNPIVOT RETURNING ISNULL NOTNULL",
  .operators =
      "ILIKE GLOB SIMILAR == // ** << >> -> ->> ~ !~ ~~ !~~ ~~* !~~* ~~~ ^@ @> <@ && <-> <=>",
  .prefixes = "@",
  .constants = "CURRENT_USER CURRENT_SCHEMA CURRENT_CATALOG LOCALTIME USER",
  .wide_functions = "unnest unlist unpack",
  .current_schema = "current_schema",
};

const DbaStatementRules dba_duckdb_rules = {
  .dialect = &dba_dialect_duckdb,
  .grammar = &grammar,
  .functions = "guard/duckdb-functions.txt",
  .writes = TRUE,
  .quotes_builtins = TRUE,
  .report_verbs = "EXPLAIN DESCRIBE DESC SHOW SUMMARIZE PRAGMA",
  .refused_phrases = (const char *const[]){ "( INSERT INTO", "( DELETE FROM", "( MERGE INTO",
                                            "AS ( UPDATE", "AS ( COPY", "FOR UPDATE", NULL },
  .parse_report = parse_report,
};

/* A plan's filters are narrowed to each column's least and greatest value. */
static DbaNode *
parse_explain (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  guint at = 1;

  if (dba_tokens_are (tokens, 1, "(") && dba_tokens_are (tokens, 2, "ANALYZE ANALYSE FORMAT"))
    at = dba_tokens_skip (tokens, 1);
  else if (dba_tokens_are (tokens, 1, "ANALYZE ANALYSE"))
    at = 2;

  return dba_statements_parse_plan (&dba_duckdb_rules, analysis, tokens, at, DBA_NODE_SHOWS_VALUES,
                                    error);
}

/* Each row gives a column's least and greatest value. */
static DbaNode *
parse_summary (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  g_autoptr (DbaNode) root = NULL;
  DbaNode *source = NULL;

  if (dba_statements_sees_query (&dba_duckdb_rules, tokens, 1))
    {
      root = dba_statements_parse_plan (&dba_duckdb_rules, analysis, tokens, 1, 0, error);
      if (root != NULL)
        root->kind = DBA_NODE_QUERY;
    }
  else if ((source = dba_parse_mention (&grammar, tokens, 1, error)) != NULL)
    {
      source->kind = DBA_NODE_TABLE;
      root = dba_node_new (DBA_NODE_SELECT);
      g_ptr_array_add (root->children, source);
      dba_node_add (root, DBA_NODE_STAR);
    }

  if (root != NULL)
    root->flags = DBA_NODE_BLENDED;
  return g_steal_pointer (&root);
}

static DbaNode *
parse_pragma (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  const DbaToken *argument = dba_tokens_get (tokens, 3);
  g_autofree char *name = NULL;
  g_autoptr (DbaTokens) table = NULL;

  if (tokens->length == 2
      && dba_tokens_are (tokens, 1, "version platform collations database_size"))
    return dba_node_new (DBA_NODE_REPORT);
  if (tokens->length == 2
      && dba_tokens_are (tokens, 1, "show_tables show_tables_expanded show_databases"))
    return dba_statements_new_listing (tokens);
  if (analysis->intent == DBA_INTENT_OWN_READ
      && dba_tokens_are (tokens, 1,
                         "table_info show storage_info database_list functions metadata_info")
      && !dba_tokens_are (tokens, 2, "="))
    return dba_node_new (DBA_NODE_REPORT);
  if (tokens->length != 5 || !dba_tokens_are (tokens, 1, "table_info show")
      || !dba_tokens_are (tokens, 2, "("))
    return dba_statements_refuse (analysis, tokens, 0, 2, error);

  name = dba_token_dup_name (argument, tokens->dialect);
  table = dba_tokens_new (tokens->dialect, name, error);
  return table != NULL ? dba_statements_parse_description (&dba_duckdb_rules, table, 0, error)
                       : NULL;
}

static DbaNode *
parse_report (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  if (dba_tokens_are (tokens, 0, "EXPLAIN"))
    return parse_explain (analysis, tokens, error);
  if (dba_tokens_are (tokens, 0, "PRAGMA"))
    return parse_pragma (analysis, tokens, error);
  if (analysis->intent == DBA_INTENT_OWN_READ)
    return dba_node_new (DBA_NODE_REPORT);
  if (dba_tokens_are (tokens, 0, "SUMMARIZE"))
    return parse_summary (analysis, tokens, error);
  if (dba_statements_sees_query (&dba_duckdb_rules, tokens, 1))
    return dba_statements_parse_plan (&dba_duckdb_rules, analysis, tokens, 1, 0, error);
  if (tokens->length == 1
      || (tokens->length <= 3 && dba_tokens_are (tokens, tokens->length - 1, "TABLES DATABASES")
          && !dba_tokens_are (tokens, 1, "(")))
    return dba_statements_new_listing (tokens);

  return dba_statements_parse_description (&dba_duckdb_rules, tokens, 1, error);
}
