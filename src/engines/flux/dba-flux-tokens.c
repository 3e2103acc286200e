#include "engines/flux/dba-flux-tokens.h"

#include "db/dba-analyzer.h"

static gboolean
matches (const DbaToken *token, const char *text, gsize length)
{
  if (length == 4 && memcmp (text, "NAME", 4) == 0)
    return token->kind == DBA_TOKEN_WORD;
  if (length == 4 && memcmp (text, "TEXT", 4) == 0)
    return token->kind == DBA_TOKEN_STRING && *token->start == '"';

  return token->length == length && memcmp (token->start, text, length) == 0;
}

gboolean
dba_flux_match (const DbaTokens *tokens, guint at, const char *pattern)
{
  while (*pattern != '\0')
    {
      const char *end = strchrnul (pattern, ' ');

      if (!matches (dba_tokens_get (tokens, at++), pattern, end - pattern))
        return FALSE;
      pattern = end + (*end != '\0');
    }

  return TRUE;
}

char *
dba_flux_dup_name (const DbaTokens *tokens, guint at)
{
  const DbaToken *token = dba_tokens_get (tokens, at);
  g_autoptr (GString) text = g_string_new (NULL);

  if (token->kind == DBA_TOKEN_WORD)
    return g_strndup (token->start, token->length);
  if (!dba_flux_match (tokens, at, "TEXT") || token->unterminated)
    return NULL;

  for (const char *c = token->start + 1; c < token->start + token->length - 1; c++)
    {
      if (*c == '"' || (*c == '\\' && *++c != '\\' && *c != '"'))
        return NULL;
      g_string_append_c (text, *c);
    }

  return g_string_free (g_steal_pointer (&text), FALSE);
}

/* A statement needs nothing before it, so 1to(…) is a number and a call. */
static gboolean
is_unit (const DbaTokens *tokens, guint at)
{
  const DbaToken *before = dba_tokens_get (tokens, at - 1);
  g_autofree char *word = NULL;

  if (before->kind != DBA_TOKEN_NUMBER
      || before->start + before->length != dba_tokens_get (tokens, at)->start)
    return FALSE;

  word = dba_flux_dup_name (tokens, at);
  return g_regex_match_simple ("^(Z|((mo|ms|us|µs|ns|[ywdhms])[0-9]*)+)$", word, 0, 0);
}

gboolean
dba_flux_is_reference (const DbaTokens *tokens, guint at)
{
  return dba_flux_match (tokens, at, "NAME") && !dba_flux_match (tokens, at - 1, ".")
         && !dba_flux_match (tokens, at + 1, ":") && !is_unit (tokens, at);
}

const char *
dba_flux_classify (const DbaTokens *tokens, guint at)
{
  g_autofree char *word =
      dba_flux_match (tokens, at, "NAME") ? dba_flux_dup_name (tokens, at) : NULL;

  return (word != NULL ? dba_analysis_look_up (DBA_FLUX_FUNCTIONS, word) : NULL) ?: "";
}

guint
dba_flux_find (const DbaTokens *tokens, guint from, guint to, const char *pattern)
{
  for (guint i = from; i < MIN (to, tokens->length); i = dba_tokens_skip (tokens, i))
    if (dba_flux_match (tokens, i, pattern))
      return i;

  return to;
}
