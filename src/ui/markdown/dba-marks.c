#include "ui/markdown/dba-marks.h"

#include <string.h>

/* The last plane of Unicode is for private use, and only its characters begin with this byte. */
#define FIRST_STAND_IN 0x100000
#define MAX_MARKS 0xFFFD
#define LEAD_BYTE '\xF4'

static void
clear_mark (gpointer data)
{
  g_free (((DbaMark *) data)->action);
  g_free (((DbaMark *) data)->tooltip);
}

GArray *
dba_marks_new (void)
{
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (DbaMark));

  g_array_set_clear_func (marks, clear_mark);

  return marks;
}

char *
dba_marks_hide (GArray *marks, const char *markdown)
{
  GString *text = g_string_new (NULL);
  gsize length = strlen (markdown), at = 0;

  for (guint i = 0; marks != NULL && i < marks->len; i++)
    {
      const DbaMark *mark = &g_array_index (marks, DbaMark, i);

      /* They may have been stored, so they are not taken on trust. */
      if (i == MAX_MARKS || mark->start < at || mark->end <= mark->start || mark->end > length
          || !g_utf8_validate (markdown + mark->start, mark->end - mark->start, NULL))
        {
          g_array_set_size (marks, i);
          break;
        }

      g_string_append_len (text, markdown + at, mark->start - at);
      g_string_append_unichar (text, FIRST_STAND_IN + i);
      at = mark->end;
    }

  return g_string_free (g_string_append (text, markdown + at), FALSE);
}

static void
append_link (GString *out, const DbaMark *mark, const char *words)
{
  /* The title is read as markup a second time, when it becomes the tooltip. */
  g_autofree char *tooltip = g_markup_escape_text (mark->tooltip, -1);
  g_autofree char *link = g_markup_printf_escaped (
      mark->doubted ? "<a href=\"" DBA_ACTION_SCHEME "%s\" title=\"%s\" class=\"doubted\">%s"
                      "\u2060<span size=\"75%%\" rise=\"3pt\" weight=\"bold\">?</span></a>"
                    : "<a href=\"" DBA_ACTION_SCHEME "%s\" title=\"%s\" class=\"traced\">%s</a>",
      mark->action, tooltip, words);

  g_string_append (out, link);
}

char *
dba_marks_restore (GArray *marks, const char *markdown, char *text, gboolean is_markup)
{
  GString *out = NULL;
  gboolean in_link = FALSE;

  if (marks == NULL || strchr (text, LEAD_BYTE) == NULL)
    return text;

  out = g_string_new (NULL);
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    {
      guint index = g_utf8_get_char (at) - FIRST_STAND_IN;
      const DbaMark *mark = index < marks->len ? &g_array_index (marks, DbaMark, index) : NULL;
      g_autofree char *words =
          mark != NULL ? g_strndup (markdown + mark->start, mark->end - mark->start) : NULL;
      g_autofree char *escaped = mark != NULL ? g_markup_escape_text (words, -1) : NULL;

      /* A label cannot nest links. */
      if (*at == '<')
        in_link = (in_link && strncmp (at, "</a>", 4) != 0) || strncmp (at, "<a ", 3) == 0;

      if (mark == NULL)
        g_string_append_len (out, at, g_utf8_next_char (at) - at);
      else if (is_markup && !in_link)
        append_link (out, mark, words);
      else
        g_string_append (out, is_markup ? escaped : words);
    }

  g_free (text);

  return g_string_free (out, FALSE);
}
