#include "knowledge/dba-sections.h"

#include <cmark-gfm.h>
#include <string.h>

/* What can begin a heading, or a block that would swallow the next one. */
#define BLOCK_MARKS "#=-`~<"

static void
section_free (gpointer data)
{
  DbaSection *self = data;

  g_free (self->heading);
  g_free (self->body);
  g_free (self);
}

void
dba_sections_unify_line_ends (GString *text)
{
  gsize length = 0;

  for (gsize i = 0; i < text->len; i++)
    if (text->str[i] != '\r')
      text->str[length++] = text->str[i];
    else if (text->str[i + 1] != '\n')
      text->str[length++] = '\n';
  g_string_truncate (text, length);
}

static char *
dup_plain_text (cmark_node *heading)
{
  cmark_iter *iter = cmark_iter_new (heading);
  GString *text = g_string_new (NULL);

  while (cmark_iter_next (iter) != CMARK_EVENT_DONE)
    {
      cmark_node *node = cmark_iter_get_node (iter);

      g_string_append (text, cmark_node_get_type (node) == CMARK_NODE_SOFTBREAK
                                 ? " "
                                 : cmark_node_get_literal (node) ?: "");
    }
  cmark_iter_free (iter);

  return g_string_free (text, FALSE);
}

/* Where each line begins, and then where the text ends. */
static GPtrArray *
list_lines (const char *text)
{
  GPtrArray *lines = g_ptr_array_new ();
  const char *at = text;

  g_ptr_array_add (lines, (gpointer) at);
  for (; *at != '\0'; at++)
    if (*at == '\n')
      g_ptr_array_add (lines, (gpointer) (at + 1));
  g_ptr_array_add (lines, (gpointer) at);

  return lines;
}

static const char *
get_line (GPtrArray *lines, guint number)
{
  return lines->pdata[MIN (number, lines->len) - 1];
}

static gboolean
line_begins (GPtrArray *lines, guint number, const char *marks)
{
  const char *line = get_line (lines, number);
  gsize n_marks = strspn (line += strspn (line, " "), marks);

  return n_marks > 0 && strchr (" \t\n", line[n_marks]) != NULL;
}

/* cmark's own end for an underlined heading lies in the block after it. */
static guint
find_body_line (GPtrArray *lines, guint heading_line)
{
  guint number = heading_line + 1;

  if (line_begins (lines, heading_line, "#"))
    return number;
  while (number < lines->len && !line_begins (lines, number, "=-"))
    number++;

  return number + 1;
}

static DbaSection *
add_section (GPtrArray *sections, DbaSection section)
{
  g_ptr_array_add (sections, g_memdup2 (&section, sizeof section));
  return sections->pdata[sections->len - 1];
}

static void
end_section (DbaSection *self, GPtrArray *lines, guint next_line)
{
  const char *start = get_line (lines, self->body_line);

  self->body = g_strndup (start, get_line (lines, MAX (next_line, self->body_line)) - start);
}

GPtrArray *
dba_sections_split (const char *text)
{
  cmark_node *document = cmark_parse_document (text, strlen (text), CMARK_OPT_DEFAULT);
  g_autoptr (GPtrArray) lines = list_lines (text);
  GPtrArray *sections = g_ptr_array_new_with_free_func (section_free);
  DbaSection *last = add_section (sections, (DbaSection){ 0, 1, g_strdup (""), NULL, 1 });

  for (cmark_node *node = cmark_node_first_child (document); node; node = cmark_node_next (node))
    if (cmark_node_get_type (node) == CMARK_NODE_HEADING)
      {
        guint line = cmark_node_get_start_line (node);

        end_section (last, lines, line);
        last = add_section (sections, (DbaSection){ cmark_node_get_heading_level (node), line,
                                                    dup_plain_text (node), NULL,
                                                    find_body_line (lines, line) });
      }
  end_section (last, lines, lines->len);
  cmark_node_free (document);

  return sections;
}

/* @at is a line's first character that is not a space. */
static gboolean
is_escaped_mark (const char *at)
{
  const char *mark = at + strspn (at, "\\");

  return mark > at && *mark != '\0' && strchr (BLOCK_MARKS, *mark) != NULL;
}

char *
dba_section_dup_text (const DbaSection *self)
{
  g_auto (GStrv) lines = g_strsplit (self->body, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    {
      char *at = *line + strspn (*line, " \t");

      if (is_escaped_mark (at))
        memmove (at, at + 1, strlen (at));
    }

  return g_strstrip (g_strjoinv ("\n", lines));
}

static void
append_heading (GString *out, int level, const char *heading)
{
  g_string_append_len (out, "######", level);
  g_string_append_c (out, ' ');
  for (const char *at = heading; *at != '\0'; at++)
    {
      gboolean in_word = at > heading && g_ascii_isalnum (at[-1]) && g_ascii_isalnum (at[1]);

      if (g_ascii_iscntrl (*at) || (*at == ' ' && (at == heading || at[1] == '\0')))
        g_string_append_printf (out, "&#%d;", *at);
      else if (strchr ("\\`*[<#", *at) != NULL || (*at == '_' && !in_word)
               || (*at == '&' && strchr (at, ';') != NULL))
        g_string_append_printf (out, "\\%c", *at);
      else
        g_string_append_c (out, *at);
    }
  g_string_append_c (out, '\n');
}

gboolean
dba_sections_is_one_body (const char *text)
{
  g_autofree char *trial = g_strconcat (text, "\n\n# 1\n", NULL);
  g_autoptr (GPtrArray) sections = dba_sections_split (trial);

  return sections->len == 2 && strlen (((DbaSection *) sections->pdata[0])->body) > strlen (text);
}

void
dba_sections_append (GString *out, int level, const char *heading, const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  gboolean harmless =
      dba_sections_is_one_body (text)
      && !g_regex_match_simple (DBA_SECTIONS_CRAMPED_HEADING "|" DBA_SECTIONS_CONFLICT, text,
                                G_REGEX_MULTILINE, 0);

  append_heading (g_string_append (out, out->len > 0 ? "\n" : ""), level, heading);
  if (*text != '\0')
    g_string_append_c (out, '\n');

  for (char **line = lines; *line != NULL; line++)
    {
      gsize indent = strspn (*line, " \t");
      const char *at = *line + indent;
      gboolean escape =
          is_escaped_mark (at) || (!harmless && *at != '\0' && strchr (BLOCK_MARKS, *at) != NULL);

      g_string_append_printf (out, "%.*s%s%s\n", (int) indent, *line, escape ? "\\" : "", at);
    }
}
