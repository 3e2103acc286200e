#include "db/dba-statements-private.h"

#include <glib/gi18n.h>
#include <string.h>

/* What is refused before a statement is parsed: words with an effect, and text that the server
 * might cut into other tokens than we do. */

/* To us any byte past ASCII is a letter. To a server it may be a space, a quote or a number. */
static gboolean
has_symbol (const DbaToken *word)
{
  for (const char *p = word->start; p < word->start + word->length; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (c >= 0x80 && !g_unichar_isalnum (c) && !g_unichar_ismark (c))
        return TRUE;
    }

  return FALSE;
}

/* Of the escapes in a name, we know only those that stand for the next character. */
static gboolean
has_coded_escape (const DbaToken *name)
{
  for (gsize i = 0; i + 1 < name->length; i++)
    if (name->start[i] == '\\' && strchr ("\\`\"'", name->start[++i]) == NULL)
      return TRUE;

  return FALSE;
}

/* Some servers end a line comment at a carriage return alone. */
static gboolean
has_inner_return (const DbaToken *comment)
{
  const char *end = comment->start + comment->length;
  const char *p = memchr (comment->start, '\r', comment->length);

  while (p != NULL && p < end && *p == '\r')
    p++;

  return p != NULL && p < end && strncmp (comment->start, "/*", 2) != 0;
}

static gboolean
is_ambiguous (const DbaStatementRules *rules, const DbaToken *token, const DbaToken *previous)
{
  return (token->kind == DBA_TOKEN_WORD && has_symbol (token))
         || (token->kind == DBA_TOKEN_VARIABLE && has_symbol (token))
         || (token->kind == DBA_TOKEN_QUOTED_NAME && rules->dialect->escapes_in_names
             && has_coded_escape (token))
         || (token->kind == DBA_TOKEN_COMMENT && has_inner_return (token))
         || (rules->is_ambiguous != NULL && rules->is_ambiguous (token, previous));
}

gboolean
dba_statements_check_text (const DbaStatementRules *rules, const DbaTokens *tokens, GError **error)
{
  DbaToken previous = { DBA_TOKEN_SPACE, "" };
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, tokens->dialect, tokens->sql, -1);
  for (; dba_lexer_next (&lexer, &token); previous = token)
    {
      g_autofree char *near = NULL;

      if (!token.unterminated && !is_ambiguous (rules, &token, &previous))
        continue;

      near = g_utf8_make_valid (token.start, MIN (token.length, 40));
      if (token.unterminated)
        return dba_analysis_refuse (error, _ ("Close the quote or the comment."),
                                    _ ("The statement ends within “%s”"), near);

      return dba_analysis_refuse (
          error,
          _ ("Write it with ordinary spaces, quotes and comments, and put a "
             "space between a word and what comes before it."),
          _ ("The server could read “%s” in another way than it was checked"), near);
    }

  return TRUE;
}

/* The number of tokens in @phrase, if it begins at @index. */
static guint
measure_phrase (const DbaTokens *tokens, guint index, const char *phrase)
{
  guint n = 0;

  for (const char *end = NULL; *phrase != '\0'; phrase = end + (*end == ' '), n++)
    {
      const DbaToken *token = dba_tokens_get (tokens, index + n);

      end = strchrnul (phrase, ' ');
      if (token->length != (gsize) (end - phrase)
          || g_ascii_strncasecmp (token->start, phrase, token->length) != 0)
        return 0;
    }

  return n;
}

/* The parser lets SET stand only where a write has it. */
static gboolean
belongs_to_write (const DbaTokens *tokens, guint index, guint verb)
{
  return index == verb || dba_tokens_are (tokens, index, "SET")
         || (dba_tokens_are (tokens, index, "INTO") && dba_tokens_are (tokens, verb, "INSERT")
             && (index == verb + 1
                 || (index == verb + 3 && dba_tokens_are (tokens, verb + 1, "OR"))))
         || (measure_phrase (tokens, index - 1, "DO UPDATE SET") > 0
             && dba_tokens_are (tokens, verb, "INSERT"));
}

/* The first refused word or phrase, which stops at *@end; otherwise the number of tokens. */
guint
dba_statements_find_refused (const DbaStatementRules *rules, const DbaTokens *tokens, guint from,
                             gboolean writes, guint *end)
{
  guint verb = dba_tokens_find_verb (tokens, from);

  for (guint i = from; i < tokens->length; i++)
    {
      for (const char *const *phrase = rules->refused_phrases; phrase != NULL && *phrase != NULL;
           phrase++)
        if ((*end = i + measure_phrase (tokens, i, *phrase)) > i)
          return i;

      /* MERGE JOIN is a hint. */
      *end = i + 1;
      if (dba_tokens_are (tokens, i, rules->refused_words ?: "")
          && measure_phrase (tokens, i, "MERGE JOIN") == 0
          && !(writes && belongs_to_write (tokens, i, verb)))
        return i;
    }

  return tokens->length;
}
