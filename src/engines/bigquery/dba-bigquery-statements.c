/* What the guard lets through in GoogleSQL. */

#include "db/dba-statements.h"
#include "engines/bigquery/dba-bigquery.h"

#define FUNCTIONS "guard/bigquery-functions.txt"

static const DbaGrammar grammar = {
  .strict = TRUE,
  .features = DBA_GRAMMAR_FROM_FIRST | DBA_GRAMMAR_STAR_OPTIONS | DBA_GRAMMAR_DOTTED_PATHS,
  .max_name_parts = 3,
  .select_modifiers = "ALL DISTINCT",
  .join_modifiers = "LEFT RIGHT FULL OUTER INNER CROSS",
  .clauses = "QUALIFY LIMIT TABLESAMPLE PIVOT UNPIVOT",
  .operators = "<< >>",
  .constants = DBA_TIME_UNITS " ISOYEAR ISOWEEK DAYOFWEEK DAYOFYEAR CURRENT_DATETIME MONDAY "
                              "TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY NFC NFKC NFD NFKD",
};

/* SAFE.f () is f () with NULL in place of an error. */
static const char *
classify (DbaNode *call)
{
  g_autofree char *name = g_strconcat (call->schema ?: "", ".", call->name, NULL);

  return g_ascii_strncasecmp (name, "SAFE.", 5) == 0 ? dba_analysis_look_up (FUNCTIONS, name + 5)
                                                     : NULL;
}

const DbaStatementRules dba_bigquery_rules = {
  .dialect = &dba_dialect_bigquery,
  .grammar = &grammar,
  .functions = FUNCTIONS,
  .refused_phrases =
      (const char *const[]){ "| > CALL", "| > EXPORT", "| > INSERT", "| > CREATE", NULL },
  .classify = classify,
};
