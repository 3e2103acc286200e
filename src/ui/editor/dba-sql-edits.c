#include "ui/editor/dba-sql-edits.h"

/* Returns: whether the line has any text, which @iter is then at. */
static gboolean
find_first_word (GtkTextBuffer *buffer, int line, GtkTextIter *iter)
{
  gtk_text_buffer_get_iter_at_line (buffer, iter, line);
  while (!gtk_text_iter_ends_line (iter) && g_unichar_isspace (gtk_text_iter_get_char (iter)))
    gtk_text_iter_forward_char (iter);

  return !gtk_text_iter_ends_line (iter);
}

static gboolean
skip_char (GtkTextIter *iter, gunichar wanted)
{
  if (gtk_text_iter_get_char (iter) != wanted)
    return FALSE;

  gtk_text_iter_forward_char (iter);
  return TRUE;
}

static gboolean
skip_comment_mark (GtkTextIter *iter, const char *mark)
{
  for (int i = 0; i < 2; i++)
    if (!skip_char (iter, mark[i]))
      return FALSE;

  skip_char (iter, ' ');
  return TRUE;
}

void
dba_sql_edits_toggle_comment (GtkTextBuffer *buffer, const DbaDialect *dialect)
{
  const char *mark = dialect->dashes_are_plain ? "// " : "-- ";
  gboolean all_comments = TRUE;
  GtkTextIter start, end;
  int first = 0, last = 0;

  if (gtk_text_buffer_get_selection_bounds (buffer, &start, &end)
      && gtk_text_iter_starts_line (&end))
    gtk_text_iter_backward_char (&end);
  first = gtk_text_iter_get_line (&start);
  last = gtk_text_iter_get_line (&end);

  for (int line = first; line <= last && all_comments; line++)
    all_comments = !find_first_word (buffer, line, &start) || skip_comment_mark (&start, mark);

  gtk_text_buffer_begin_user_action (buffer);
  for (int line = first; line <= last; line++)
    {
      if (!find_first_word (buffer, line, &start))
        continue;

      end = start;
      if (all_comments && skip_comment_mark (&end, mark))
        gtk_text_buffer_delete (buffer, &start, &end);
      else
        gtk_text_buffer_insert (buffer, &start, mark, -1);
    }
  gtk_text_buffer_end_user_action (buffer);
}

void
dba_sql_edits_replace (GtkTextBuffer *buffer, int start, int end, const char *text)
{
  GtkTextIter from, to;

  gtk_text_buffer_get_iter_at_offset (buffer, &from, start);
  gtk_text_buffer_get_iter_at_offset (buffer, &to, end);

  gtk_text_buffer_begin_user_action (buffer);
  gtk_text_buffer_delete (buffer, &from, &to);
  gtk_text_buffer_insert (buffer, &from, text, -1);
  gtk_text_buffer_end_user_action (buffer);
}
