#pragma once

#include "db/dba-analyzer.h"
#include "sql/dba-parser.h"

/* Which statements and functions the guard lets through, for the dialects with a strict grammar.
 *
 * The agent's statement must be parsed to its end, and call only listed functions. A person's read
 * is not traced, so it may use any syntax: it is judged by its verb and its words.
 *
 * The headings in a list of functions are made of these words:
 *
 *   value        only computes one            rows     may also stand where a table would
 *   aggregate    the same as value            counts   passes none of its arguments on
 *   names-table  describes the table named    lists    may tell of any table
 *   effects      changes or reaches something; a person's read may not call it, or into it */
struct _DbaStatementRules
{
  const DbaDialect *dialect;
  const DbaGrammar *grammar;
  const char *functions; /* a word list in data/ */
  gboolean writes;
  gboolean quotes_builtins; /* a quoted name finds the same function as a bare one */

  /* The rest is optional. */
  const char *report_verbs;           /* what begins a read that is no query */
  const char *refused_words;          /* anywhere, unless they are a write's own */
  const char *const *refused_phrases; /* runs of words; ends in NULL */

  /* The outline of a statement that has one of those verbs. */
  DbaNode *(*parse_report) (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error);

  /* Whether a server could read this token, which may be a comment, otherwise than we do. */
  gboolean (*is_ambiguous) (const DbaToken *token, const DbaToken *previous);

  /* Lends the heading of a call that the list lacks, or NULL. It may add to the call. */
  const char *(*classify) (DbaNode *call);
};

/* The parse() of an analyzer that has rules. */
DbaNode *dba_statements_parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error);

/* The QUERY of a view, from its CREATE statement or from the query alone. */
DbaNode *dba_statements_parse_view (const DbaStatementRules *rules, const char *definition,
                                    GError **error);

/* For parse_report(). Each reads from the token @from to the end. */

/* Whether a query begins there. */
gboolean dba_statements_sees_query (const DbaStatementRules *rules, const DbaTokens *tokens,
                                    guint from);

/* A PLAN of the query. */
DbaNode *dba_statements_parse_plan (const DbaStatementRules *rules, DbaAnalysis *analysis,
                                    const DbaTokens *tokens, guint from, DbaNodeFlags flags,
                                    GError **error);

/* A REPORT on the table that is named. */
DbaNode *dba_statements_parse_description (const DbaStatementRules *rules, const DbaTokens *tokens,
                                           guint from, GError **error);

/* A REPORT that may tell of any table. */
DbaNode *dba_statements_new_listing (const DbaTokens *tokens);

/* Refuses the statement, quoting the tokens [@from, @to). Returns: NULL */
DbaNode *dba_statements_refuse (DbaAnalysis *analysis, const DbaTokens *tokens, guint from,
                                guint to, GError **error);
