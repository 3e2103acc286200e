/* What the guard lets through in standard SQL. */

#include "db/dba-statements.h"
#include "engines/odbc/dba-odbc-sources.h"

#include <string.h>

/* The source may be any engine, so each doubt is settled as the most dangerous of them would. */
static const DbaGrammar grammar = {
  .strict = TRUE,
  .features = DBA_GRAMMAR_TOP | DBA_GRAMMAR_ODBC_ESCAPES | DBA_GRAMMAR_COLUMN_LISTS
              | DBA_GRAMMAR_NAMES_CALL | DBA_GRAMMAR_PATHS_CALL | DBA_GRAMMAR_IN_TABLE
              | DBA_GRAMMAR_LOSES_CTES | DBA_GRAMMAR_ALIASES_ANYWHERE,
  .max_name_parts = 2,
  .select_modifiers = "ALL DISTINCT",
  .join_modifiers = "NATURAL LEFT RIGHT FULL OUTER INNER CROSS",
  .reserved = "TABLE ONLY DESCRIBE SHOW SUMMARIZE",
  .clauses = "MINUS LIMIT FETCH",
  .operators = "ILIKE",
  .constants = "CURRENT_USER LOCALTIME SQL_TSI_SECOND SQL_TSI_MINUTE SQL_TSI_HOUR SQL_TSI_DAY "
               "SQL_TSI_WEEK SQL_TSI_MONTH SQL_TSI_QUARTER SQL_TSI_YEAR",
};

static gboolean
matches (const DbaToken *token, const char *pattern)
{
  g_autofree char *text = g_strndup (token->start, token->length);

  return g_regex_match_simple (pattern, text, G_REGEX_DOTALL, 0);
}

/* Whatever opens a string, a name or a comment on one engine and not on another. */
static gboolean
is_ambiguous (const DbaToken *token, const DbaToken *previous)
{
  switch (token->kind)
    {
    case DBA_TOKEN_COMMENT:
      return matches (token, "\\A(--\\S|/\\*(M?!|\\+|.*/\\*))");

    case DBA_TOKEN_STRING:
    case DBA_TOKEN_QUOTED_NAME:
      return previous->kind == DBA_TOKEN_WORD || dba_token_is (previous, "&")
             || g_str_has_prefix (token->start, "'''")
             || (memchr (token->start, '\\', token->length) != NULL
                 && matches (token, "\\\\['\"]"));

    case DBA_TOKEN_WORD:
      return previous->kind == DBA_TOKEN_NUMBER;

    default:
      return dba_token_is_any (token, "` [ ] # $ \\")
             || (dba_token_is (token, "/") && dba_token_is (previous, "/"));
    }
}

const DbaStatementRules dba_odbc_rules = {
  .dialect = &dba_dialect_standard,
  .grammar = &grammar,
  .functions = "guard/odbc-functions.txt",
  .writes = TRUE,
  .refused_words = DBA_TSQL_STATEMENT_WORDS " :=",
  .refused_phrases = (const char *const[]){ "FOR SHARE", "FOR KEY SHARE", "LOCK IN",
                                            "NEXT VALUE FOR", "NEXTVAL FOR", ". NEXTVAL",
                                            "WITH FUNCTION", "{ CALL", "END CONVERSATION", NULL },
  .is_ambiguous = is_ambiguous,
};
