#pragma once

#include "sql/dba-tokens.h"

#define DBA_FLUX_FUNCTIONS "guard/flux-functions.txt"

/* Whether the tokens from @at on are those in @pattern, which are separated by spaces. Case counts.
 * NAME is any word and TEXT any string; the lexer splits |> and => in two. */
gboolean dba_flux_match (const DbaTokens *tokens, guint at, const char *pattern);

/* A word, or what a string says. NULL for anything else, and for a string with a rare escape. */
char *dba_flux_dup_name (const DbaTokens *tokens, guint at);

/* Whether it is a word that stands for a value: not a member, a key or the unit of a number. */
gboolean dba_flux_is_reference (const DbaTokens *tokens, guint at);

/* The heading of that word in DBA_FLUX_FUNCTIONS; empty if it has none. */
const char *dba_flux_classify (const DbaTokens *tokens, guint at);

/* The first @pattern in [@from, @to) outside brackets; otherwise @to. */
guint dba_flux_find (const DbaTokens *tokens, guint from, guint to, const char *pattern);
