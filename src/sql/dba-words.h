#pragma once

#include "sql/dba-lexer.h"

/* Looking about in the array from dba_lexer_tokenize(). An index may be out of range, even by
 * having wrapped below zero, and then matches nothing. */

/* Out of range, there is an empty token. */
const DbaToken *dba_words_get (GArray *tokens, guint index);

/* Whether the token is one of @words, which are separated by spaces. */
gboolean dba_words_match (GArray *tokens, guint index, const char *words);

/* Whether it is a quoted name, or a word that is not a keyword. */
gboolean dba_words_is_name (GArray *tokens, guint index);

/* The ")" that closes the "(" at @index, or the array's length if there is none. */
guint dba_words_find_closing (GArray *tokens, guint index);
