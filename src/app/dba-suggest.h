#pragma once

#include "db/dba-catalog.h"

typedef enum
{
  DBA_SUGGESTION_JOIN, /* a whole ON condition, from a foreign key */
  DBA_SUGGESTION_COLUMN,
  DBA_SUGGESTION_KEY_COLUMN,
  DBA_SUGGESTION_ALIAS,
  DBA_SUGGESTION_TABLE,
  DBA_SUGGESTION_VIEW,
  DBA_SUGGESTION_SCHEMA,
  DBA_SUGGESTION_FUNCTION,
  DBA_SUGGESTION_KEYWORD,
} DbaSuggestionKind;

typedef struct
{
  DbaSuggestionKind kind;
  char *sql;        /* to insert: quoted and qualified where that is needed */
  char *detail;     /* such as a column's type; or NULL */
  char *key;        /* private */
  guint n_replaced; /* how many characters before the word it takes the place of too */
} DbaSuggestion;

/* Whatever could stand in place of the word that lies between @before and @after, likeliest first.
 * There is nothing within a comment, or a string of SQL. Any thread; @catalog may be NULL.
 * Returns: (element-type DbaSuggestion) */
GPtrArray *dba_suggest (const DbaDialect *dialect, DbaCatalog *catalog, const char *before,
                        const char *after);

/* Returns: (transfer container): at most @limit of them: those that start with @typed, in any case,
 * and then those that have it inside. */
GPtrArray *dba_suggestions_filter (GPtrArray *suggestions, const char *typed, guint limit);
