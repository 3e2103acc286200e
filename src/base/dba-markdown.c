#include "base/dba-markdown.h"

static char *
make_line (const char *text)
{
  static GRegex *gaps;
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  if (g_once_init_enter (&gaps))
    g_once_init_leave (&gaps, g_regex_new ("[\\p{Z}\\p{Cc}]+", 0, 0, NULL));

  return g_strstrip (g_regex_replace_literal (gaps, valid, -1, 0, " ", 0, NULL));
}

void
dba_markdown_append_text (GString *out, const char *text)
{
  g_autofree char *line = make_line (text);

  for (const char *at = line; *at != '\0'; at++)
    {
      if (strchr ("\\`*_[]<&~|#", *at) != NULL)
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
  g_autofree char *line = make_line (text);
  g_autofree char *fence = make_fence (line, 1);
  const char *padding = fence[1] != '\0' ? " " : "";

  g_string_append_printf (out, "%s%s%s%s%s", fence, padding, line, padding, fence);
}

void
dba_markdown_append_block (GString *out, const char *language, const char *text)
{
  g_autofree char *valid = g_strchomp (g_utf8_make_valid (text, -1));
  g_autofree char *fence = make_fence (valid, 3);

  g_string_append_printf (out, "%s%s\n%s\n%s\n\n", fence, language, valid, fence);
}
