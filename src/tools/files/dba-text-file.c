#include "tools/files/dba-text-file.h"

#include "base/dba-error.h"

#define CONTEXT_LINES 2

/* The most bytes of a character that a cut can leave behind. */
#define MAX_SPLIT_BYTES 3

char *
dba_text_file_read (const char *real, gboolean *is_cut, GError **error)
{
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), real);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autofree char *name = g_filename_display_basename (real);
  g_autofree char *bytes = g_malloc (DBA_TEXT_FILE_MAX_BYTES + 1);
  const char *end = NULL;
  gboolean too_long = FALSE;
  gsize length = 0;

  if (stream == NULL
      || !g_input_stream_read_all (G_INPUT_STREAM (stream), bytes, DBA_TEXT_FILE_MAX_BYTES + 1,
                                   &length, NULL, error))
    return NULL;

  too_long = length > DBA_TEXT_FILE_MAX_BYTES;
  length -= too_long;
  g_utf8_validate_len (bytes, length, &end);
  if (bytes + length - end > (too_long ? MAX_SPLIT_BYTES : 0))
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "\"%s\" is not UTF-8 text.", name);
  else if (too_long && is_cut == NULL)
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "\"%s\" is larger than 512 KB.", name);
  else
    {
      if (is_cut != NULL)
        *is_cut = too_long;
      return g_strndup (bytes, end - bytes);
    }

  return NULL;
}

char *
dba_text_file_take_line (char **at)
{
  char *line = *at;
  char *end = strchrnul (line, '\n');

  if (*line == '\0')
    return NULL;

  *at = end + (*end != '\0');
  *(end > line && end[-1] == '\r' ? end - 1 : end) = '\0';
  return line;
}

/* Cuts up @text. */
static GPtrArray *
split_lines (char *text)
{
  GPtrArray *lines = g_ptr_array_new ();

  for (char *line = NULL; (line = dba_text_file_take_line (&text)) != NULL;)
    g_ptr_array_add (lines, line);

  return lines;
}

static void
append_lines (GString *diff, char mark, GPtrArray *lines, guint from, guint to)
{
  for (guint i = from; i < MIN (to, lines->len); i++)
    g_string_append_printf (diff, "%c%s\n", mark, (char *) lines->pdata[i]);
}

/* Both ranges begin at @first. */
static void
append_hunk (GString *diff, GPtrArray *old, GPtrArray *new, guint first, guint old_end,
             guint new_end, guint n_context)
{
  guint start = first - MIN (first, n_context);
  guint n_after = MIN (n_context, old->len - old_end);

  g_string_append_printf (diff, "@@ -%u,%u +%u,%u @@\n", start + 1, old_end + n_after - start,
                          start + 1, new_end + n_after - start);
  append_lines (diff, ' ', old, start, first);
  append_lines (diff, '-', old, first, old_end);
  append_lines (diff, '+', new, first, new_end);
  append_lines (diff, ' ', old, old_end, old_end + n_after);
}

/* Replacements that keep the number of lines are shown one by one. */
static void
append_scattered (GString *diff, GPtrArray *old, GPtrArray *new)
{
  for (guint first = 0, end = 0; first < old->len; first = end + 1)
    {
      for (end = first; end < old->len && !g_str_equal (old->pdata[end], new->pdata[end]); end++)
        continue;
      if (end > first)
        append_hunk (diff, old, new, first, end, end, 0);
    }
}

char *
dba_text_file_diff (const char *before, const char *after)
{
  g_autofree char *old_text = g_strdup (before);
  g_autofree char *new_text = g_strdup (after);
  g_autoptr (GPtrArray) old = split_lines (old_text);
  g_autoptr (GPtrArray) new = split_lines (new_text);
  GString *diff = g_string_new (NULL);
  guint first = 0, old_end = old->len, new_end = new->len;

  while (first < MIN (old_end, new_end) && g_str_equal (old->pdata[first], new->pdata[first]))
    first++;
  for (; first < MIN (old_end, new_end)
         && g_str_equal (old->pdata[old_end - 1], new->pdata[new_end - 1]);
       new_end--)
    old_end--;

  if (old_end == new_end && old_end - first > 2 * CONTEXT_LINES)
    append_scattered (diff, old, new);
  else
    append_hunk (diff, old, new, first, old_end, new_end, CONTEXT_LINES);

  return g_string_free (diff, FALSE);
}
