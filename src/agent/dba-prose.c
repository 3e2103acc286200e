#include "agent/dba-prose.h"

#include <string.h>

#define FENCED "^[ \\t>]*(`{3,}|~{3,})[^`\\n]*\\n((?s:.*?))(?:^[ \\t>]*\\1|\\z)"

/* In this order, since a later one could begin inside an earlier. */
static const char *const not_prose[] = {
  FENCED,
  "(`+)[^`\\n](?:[^\\n]*?[^`\\n])?\\1(?!`)",
  /* Indented code that a list does not own. */
  "^(?![ \\t]|[-*+] |\\d+[.)] )[^\\n]+\\n\\n\\K(?:(?: {4}|\\t)[^\\n]*\\n?)+",
  "\\]\\([^)\\n]*\\)|\\b(?:https?://|www\\.)\\S+|&#\\w+;|\\[\\^?\\d+\\]",
  "^[ \\t>#*_+-]*\\K\\d{1,3}(?:\\.\\d{1,2})?[.)](?=[*_]*[ \\t]+\\S)",
  "(?:^|[:;,] |\\b(?:and|or) )\\K\\(\\d\\)(?= \\w)",
};

static GRegex *
new_regex (const char *pattern)
{
  return g_regex_new (pattern, G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
}

static void
blank (char *text, gsize from, gsize to)
{
  for (gsize i = from; i < to; i++)
    text[i] = text[i] == '\n' ? '\n' : ' ';
}

static void
blank_matches (char *text, const char *pattern)
{
  g_autoptr (GRegex) regex = new_regex (pattern);
  g_autofree char *subject = g_strdup (text);
  g_autoptr (GMatchInfo) match = NULL;
  int from = 0, to = 0;

  for (g_regex_match (regex, subject, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    if (g_match_info_fetch_pos (match, 0, &from, &to))
      blank (text, from, to);
}

/* A first column that counts 1, 2, 3 only numbers the rows. */
static void
blank_ranks (char *text)
{
  guint64 expected = 1;

  for (char *line = text; *line != '\0'; line += strcspn (line, "\n"), line += *line == '\n')
    {
      char *cell = line + strspn (line, "| *");
      char *end = cell + strspn (cell, "0123456789");

      if (*line != '|')
        expected = 1;
      else if (end > cell && end[strspn (end, " .*")] == '|'
               && g_ascii_strtoull (cell, NULL, 10) == expected++)
        blank (cell, 0, end - cell);
    }
}

char *
dba_prose_extract (const char *markdown)
{
  char *prose = g_strdup (markdown);
  const char *bad = prose;

  for (gsize i = 0; i < G_N_ELEMENTS (not_prose); i++)
    blank_matches (prose, not_prose[i]);
  blank_ranks (prose);
  while (!g_utf8_validate (bad, -1, &bad))
    prose[bad - prose] = ' ';

  return prose;
}

char *
dba_prose_dup_last_query (const char *markdown)
{
  g_autoptr (GRegex) fenced = new_regex (FENCED);
  g_autoptr (GRegex) query = new_regex ("\\A(?:\\s|--[^\\n]*)*+(?:select|with)\\b");
  g_autoptr (GMatchInfo) match = NULL;
  char *last = NULL;

  for (g_regex_match (fenced, markdown, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *code = g_match_info_fetch (match, 2);

      if (g_regex_match (query, code, 0, NULL))
        {
          g_free (last);
          last = g_steal_pointer (&code);
        }
    }

  return last;
}

gboolean
dba_prose_says (const char *prose, const char *pattern)
{
  g_autofree char *whole = g_strdup_printf ("\\b(?:%s)\\b", pattern);

  return g_regex_match_simple (whole, prose, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}
