#pragma once

#include "app/dba-suggest.h"

/* Appends a suggestion and lends it. Takes @sql. @name is what the person would start to type. */
DbaSuggestion *dba_suggestions_add (GPtrArray *suggestions, DbaSuggestionKind kind,
                                    const char *name, char *sql, const char *detail);

/* For a language that is not SQL. @word points into @text, at a stand-in for what is being typed.
 */
void dba_suggest_by_patterns (const DbaDialect *dialect, DbaCatalog *catalog, const char *text,
                              const char *word, GPtrArray *suggestions);
