#pragma once

#include "db/dba-catalog.h"

/* The statements and tables that a text mentions. These are guesses, which choose what an answer
 * shows; nothing is allowed or refused by them. Texts are UTF-8. */

/* The first fenced block that holds a statement, or NULL. */
char *dba_mentions_find_fenced_sql (const char *text);

/* The statement that a question quotes, fenced or not, or NULL. If there is one, it takes up the
 * bytes from @start to @end, with its fences. */
char *dba_mentions_find_sql (const char *question, gsize *start, gsize *end);

/* Whether @words, a DbaWording's, name @schema. */
gboolean dba_mentions_has_schema (char **words, const char *schema);

/* Adds to @tables, of DbaTable, those that it lacks. @words are a DbaWording's: "order lines" names
 * OrderLine. The words that name no table and no schema are lent to @others, which may be NULL. */
void dba_mentions_add_named_tables (GPtrArray *tables, DbaCatalog *catalog, char **words,
                                    GPtrArray *others);
