#include "base/dba-markdown-text.h"

#include <string.h>

/* GitHub's Markdown makes a link of a bare address. */
static gboolean
makes_address (const char *text, const char *at)
{
  return g_str_has_prefix (at, "://")
         || (*at == '.' && at - text >= 3 && g_ascii_strncasecmp (at - 3, "www", 3) == 0);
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
