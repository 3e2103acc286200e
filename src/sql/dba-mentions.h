#pragma once

#include "sql/dba-parameters.h"

/* What can be told of another session's statement, which may be of any kind, cut short, or have
 * marks in place of its values. */

typedef struct
{
  char *schema; /* or NULL */
  char *name;
  char *alias; /* or NULL */
} DbaMention;

/* The names that stand where a table would, other than its own CTEs. @tokens are from
 * dba_lexer_tokenize(). Returns: (element-type DbaMention) */
GPtrArray *dba_sql_list_mentions (const DbaDialect *dialect, GArray *tokens);

/* A copy on one line, with ? for every string and number and without comments. */
char *dba_sql_redact_literals (const DbaDialect *dialect, const char *sql);

/* The statement with a literal for each mark. @values has, by each parameter's name, what a person
 * typed: a number, NULL, or text, which may be in single quotes. */
char *dba_sql_fill_values (const DbaDialect *dialect, const DbaParameters *parameters,
                           GHashTable *values);
