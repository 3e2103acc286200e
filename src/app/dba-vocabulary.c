#include "app/dba-vocabulary.h"

#include "base/dba-files.h"

#include <string.h>

static void
word_list_free (gpointer data)
{
  DbaWordList *list = data;

  g_free (list->heading);
  g_ptr_array_unref (list->entries);
  g_free (list);
}

static void
add_entries (DbaWordList *list, const char *line)
{
  g_autofree char **entries = g_strsplit (line, ", ", -1);

  for (char **entry = entries; *entry != NULL; entry++)
    g_ptr_array_add (list->entries, *entry);
}

GPtrArray *
dba_vocabulary_load (const char *name)
{
  g_autofree char *path = g_strdup_printf ("vocabulary/%s.txt", name);
  g_auto (GStrv) lines = g_strsplit (dba_data_get_text (path), "\n", -1);
  GPtrArray *lists = g_ptr_array_new_with_free_func (word_list_free);
  DbaWordList *list = NULL;

  for (char **line = lines; *line != NULL; line++)
    if (**line == '[')
      {
        list = g_new (DbaWordList, 1);
        list->heading = g_strndup (*line + 1, strlen (*line) - 2);
        list->entries = g_ptr_array_new_with_free_func (g_free);
        g_ptr_array_add (lists, list);
      }
    else if (list != NULL && **line != '#')
      add_entries (list, *line);

  return lists;
}
