#include "knowledge/dba-extract.h"

#include "knowledge/dba-sections.h"

#include <string.h>

#define MAX_TEXT_BYTES 1500
#define MAX_HEADING_CHARS 80
#define N_LEVELS 7

void
dba_extract_free (DbaExtract *self)
{
  g_free (self->file);
  g_free (self->heading);
  g_free (self->text);
  g_free (self);
}

/* The end of the first piece of @text: at a paragraph if it can, or else at a line or a word. */
static const char *
find_cut (const char *text)
{
  static const char *const gaps[] = { "\n\n", "\n", " " };
  const char *cut = NULL;

  if (strnlen (text, MAX_TEXT_BYTES + 1) <= MAX_TEXT_BYTES)
    return text + strlen (text);

  for (gsize i = 0; cut == NULL && i < G_N_ELEMENTS (gaps); i++)
    cut = g_strrstr_len (text + MAX_TEXT_BYTES / 3, MAX_TEXT_BYTES * 2 / 3, gaps[i]);

  return cut ?: g_utf8_prev_char (text + MAX_TEXT_BYTES);
}

static void
add_pieces (GPtrArray *extracts, const char *file, const char *heading, guint line,
            const char *text)
{
  for (const char *end = text; *text != '\0'; line += *text++ == '\n')
    if (text >= end && !g_ascii_isspace (*text))
      {
        DbaExtract *extract = g_new (DbaExtract, 1);

        end = find_cut (text);
        *extract = (DbaExtract){ g_strdup (file), g_strdup (heading), line,
                                 g_strchomp (g_strndup (text, end - text)) };
        g_ptr_array_add (extracts, extract);
      }
}

static char *
join_headings (const char *const *above)
{
  GString *path = g_string_new (NULL);

  for (int level = 1; level < N_LEVELS; level++)
    if (above[level] != NULL && *above[level] != '\0')
      {
        g_autofree char *part = g_utf8_substring (
            above[level], 0,
            MIN (g_utf8_strlen (above[level], 4L * MAX_HEADING_CHARS), MAX_HEADING_CHARS));

        g_string_append_printf (path, "%s%s", path->len > 0 ? " > " : "", part);
      }

  return g_strdelimit (g_string_free (path, FALSE), "\r\n", ' ');
}

/* Blanks the delimiters of a block of YAML at the top, which would make a heading of it. */
static char *
dup_without_front_matter_marks (const char *text)
{
  char *copy = g_strdup (text);
  char *end = g_str_has_prefix (copy, "---\n") ? strstr (copy, "\n---\n") : NULL;

  for (int i = 0; end != NULL && i < 3; i++)
    copy[i] = end[i + 1] = ' ';

  return copy;
}

GPtrArray *
dba_extracts_cut (const char *file, const char *text, gboolean is_markdown)
{
  GPtrArray *extracts = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_extract_free);
  g_autofree char *name = g_strdelimit (g_utf8_make_valid (file, -1), "\r\n", ' ');
  g_autofree char *markdown = is_markdown ? dup_without_front_matter_marks (text) : NULL;
  g_autoptr (GPtrArray) sections = is_markdown ? dba_sections_split (markdown) : NULL;
  const char *above[N_LEVELS] = { NULL };

  if (sections == NULL)
    add_pieces (extracts, name, "", 1, text);

  for (guint i = 0; sections != NULL && i < sections->len; i++)
    {
      const DbaSection *section = sections->pdata[i];
      g_autofree char *heading = NULL;

      for (int level = section->level; level < N_LEVELS; level++)
        above[level] = level == section->level ? section->heading : NULL;
      heading = join_headings (above);
      add_pieces (extracts, name, heading, section->body_line, section->body);
    }

  return extracts;
}

/* With a mark before every line, a document cannot pass for anything but a quotation. */
void
dba_extract_append (GString *out, const DbaExtract *self)
{
  g_auto (GStrv) lines = g_strsplit (self->text, "\n", -1);

  g_string_append_printf (out, "Source: %s%s%s\n", self->file, *self->heading ? ", " : "",
                          self->heading);
  for (char **line = lines; *line != NULL; line++)
    g_string_append_printf (out, ">%s%s\n", **line != '\0' ? " " : "", *line);
}
