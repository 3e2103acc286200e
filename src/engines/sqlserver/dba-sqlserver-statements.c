/* What the guard lets through in T-SQL. */

#include "db/dba-statements.h"
#include "engines/odbc/dba-odbc.h"
#include "engines/sqlserver/dba-sqlserver.h"

static const DbaGrammar grammar = {
  .strict = TRUE,
  .features = DBA_GRAMMAR_TOP | DBA_GRAMMAR_ALIAS_EQUALS | DBA_GRAMMAR_ODBC_ESCAPES
              | DBA_GRAMMAR_COLUMN_LISTS | DBA_GRAMMAR_FOR_XML,
  .max_name_parts = 3,
  .select_modifiers = "ALL DISTINCT",
  .join_modifiers = "LEFT RIGHT FULL OUTER INNER CROSS HASH LOOP MERGE",
  .reserved = "END TOP",
  .clauses = "FETCH OPTION TABLESAMPLE PIVOT UNPIVOT",
  .operators = "!< !> << >>",
  .constants = "CURRENT_USER SESSION_USER SYSTEM_USER USER",
  .type_first =
      "CONVERT TRY_CONVERT DATEADD DATEDIFF DATEDIFF_BIG DATENAME DATEPART DATETRUNC DATE_BUCKET",
  .current_schema = "SCHEMA_NAME",
  .table_id = "OBJECT_ID",
  .table_hints =
      "NOLOCK READUNCOMMITTED READCOMMITTED READPAST NOWAIT INDEX FORCESEEK FORCESCAN NOEXPAND",
  .query_hints = "RECOMPILE MAXDOP MAXRECURSION FAST OPTIMIZE FOR UNKNOWN HASH LOOP MERGE CONCAT "
                 "JOIN GROUP UNION FORCE ORDER",
};

/* SELECT 1eDELETE t is the number 1e and a second statement, and so with 0x. */
static gboolean
is_ambiguous (const DbaToken *token, const DbaToken *previous)
{
  return previous->kind == DBA_TOKEN_NUMBER && token->kind == DBA_TOKEN_WORD;
}

/* A statement needs no semicolon before it, so every word that can begin one is refused wherever it
 * stands. Those that are not reserved, such as THROW and RECEIVE, do need one. */
const DbaStatementRules dba_sqlserver_rules = {
  .dialect = &dba_dialect_tsql,
  .grammar = &grammar,
  .functions = "guard/sqlserver-functions.txt",
  .writes = TRUE,
  .refused_words = DBA_TSQL_STATEMENT_WORDS " BREAK CLOSE CONTINUE IF OPEN RETURN WHILE",
  .refused_phrases = (const char *const[]){ "NEXT VALUE FOR", "END CONVERSATION", NULL },
  .is_ambiguous = is_ambiguous,
};
