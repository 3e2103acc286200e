/* What the guard lets through in Oracle. */

#include "db/dba-statements.h"
#include "engines/oracle/dba-oracle.h"

/* A function needs no parentheses, so a name must be known for a column. */
static const DbaGrammar grammar = {
  .strict = TRUE,
  .features =
      DBA_GRAMMAR_DUAL | DBA_GRAMMAR_NAMES_CALL | DBA_GRAMMAR_PATHS_CALL | DBA_GRAMMAR_ODBC_ESCAPES,
  .max_name_parts = 2,
  .select_modifiers = "ALL DISTINCT UNIQUE",
  .join_modifiers = "NATURAL LEFT RIGHT FULL OUTER INNER CROSS",
  .clauses = "MINUS START CONNECT FETCH SAMPLE PARTITION PIVOT UNPIVOT",
  .operators = "^=",
  .prefixes = "PRIOR CONNECT_BY_ROOT",
  .constants = "ROWNUM ROWID LEVEL SYSDATE SYSTIMESTAMP USER UID DBTIMEZONE SESSIONTIMEZONE "
               "CONNECT_BY_ISLEAF CONNECT_BY_ISCYCLE ORA_ROWSCN COLUMN_VALUE",
};

const DbaStatementRules dba_oracle_rules = {
  .dialect = &dba_dialect_oracle,
  .grammar = &grammar,
  .functions = "guard/oracle-functions.txt",
  .writes = TRUE,
  .refused_words = "INTO",
  .refused_phrases = (const char *const[]){ "FOR UPDATE", ". NEXTVAL", ". \"NEXTVAL\"",
                                            "WITH FUNCTION", "WITH PROCEDURE", "{ CALL", NULL },
};
