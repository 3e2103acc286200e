#include "base/dba-markdown.h"

#include <string.h>

static char *
dup_line (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *line = g_string_new (NULL);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      if (!g_unichar_isspace (c) && !g_unichar_iscntrl (c))
        g_string_append_unichar (line, c);
      else if (line->len > 0 && line->str[line->len - 1] != ' ')
        g_string_append_c (line, ' ');
    }

  return g_strchomp (g_string_free (line, FALSE));
}

/* GitHub's Markdown makes a link of a bare address. */
static gboolean
makes_address (const char *text, const char *at)
{
  return g_str_has_prefix (at, "://")
         || (*at == '.' && at - text >= 3 && g_ascii_strncasecmp (at - 3, "www", 3) == 0);
}

/* A line may be a paragraph of its own, where these would begin a list or a quotation. */
static gboolean
opens_block (const char *line, const char *at)
{
  if (at == line)
    return *at == '>' || (strchr ("-+", *at) != NULL && !g_ascii_isalnum (at[1]));

  return strchr (".)", *at) != NULL && (at[1] == ' ' || at[1] == '\0')
         && at == line + strspn (line, "0123456789");
}

void
dba_markdown_append_text (GString *out, const char *text)
{
  g_autofree char *line = dup_line (text);

  for (const char *at = line; *at != '\0'; at++)
    {
      /* Within a word, an underscore is never emphasis. */
      gboolean joins_words =
          *at == '_' && at > line && g_ascii_isalnum (at[-1]) && g_ascii_isalnum (at[1]);

      if ((strchr ("\\`*_[]<&~|#", *at) != NULL && !joins_words) || makes_address (line, at)
          || opens_block (line, at))
        g_string_append_c (out, '\\');
      g_string_append_c (out, *at);
    }
}

/* More backticks in a row than @text has anywhere. */
static char *
make_fence (const char *text, gsize least)
{
  while ((text = strchr (text, '`')) != NULL)
    {
      gsize run = strspn (text, "`");

      least = MAX (least, run + 1);
      text += run;
    }

  return g_strnfill (least, '`');
}

void
dba_markdown_append_code (GString *out, const char *text)
{
  g_autofree char *line = dup_line (text);
  g_autofree char *fence = make_fence (line, 1);
  const char *padding = fence[1] != '\0' ? " " : "";

  g_string_append_printf (out, "%s%s%s%s%s", fence, padding, *line != '\0' ? line : " ", padding,
                          fence);
}

void
dba_markdown_append_cell_code (GString *out, const char *text)
{
  g_autoptr (GString) code = g_string_new (NULL);

  dba_markdown_append_code (code, text);
  g_string_replace (code, "|", "\\|", 0);
  g_string_append (out, code->str);
}

void
dba_markdown_append_block (GString *out, const char *language, const char *text)
{
  g_autofree char *valid = g_strchomp (g_utf8_make_valid (text, -1));
  g_autofree char *fence = make_fence (valid, 3);

  g_string_append_printf (out, "%s%s\n%s\n%s\n\n", fence, language, valid, fence);
}

void
dba_markdown_append_prose (GString *out, const char *markdown)
{
  for (const char *at = markdown; *at != '\0'; at++)
    {
      /* A fence that is left open would take in the rest of the document. */
      if (*at == '\\' || *at == '[' || (*at == '<' && at[1] != ' ') || makes_address (markdown, at)
          || g_str_has_prefix (at, "```") || g_str_has_prefix (at, "~~~"))
        g_string_append_c (out, '\\');
      g_string_append_c (out, *at);
    }
}
