#include "knowledge/dba-search-words.h"

#include "knowledge/dba-name-words.h"

#include <string.h>

#define MAX_WORDS 64
#define MAX_TEXT_BYTES 20000

static const char filler[] =
    " a about all an and any are as at be been but by can could did do does each for from give had"
    " has have how i if in into is it its list many me much my of on or our per show so some such"
    " than that the their them then there these they this those to us was we were what when where"
    " which who whose why will with would you your ";

static GStrv
split (const char *text)
{
  g_autoptr (GString) spaced = g_string_new (NULL);

  dba_name_words_append (spaced, text);
  return g_strsplit_set (g_strchomp (spaced->str), " ", -1);
}

/* Its words in the singular, each between spaces. */
static char *
dup_phrase (const char *text)
{
  g_auto (GStrv) words = split (text);
  GString *phrase = g_string_new (" ");

  for (char **word = words; *word != NULL; word++)
    {
      g_autofree char *key = dba_name_words_dup_key (*word);

      g_string_append_printf (phrase, "%s ", key);
    }

  return g_string_free (phrase, FALSE);
}

/* Commas and parentheses separate a term's names. */
static gboolean
uses_term (const char *asked, const DbaLesson *term)
{
  g_auto (GStrv) names = g_strsplit_set (term->subject, ",()", -1);

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *phrase = dup_phrase (*name);

      if (strlen (phrase) > 1 && strstr (asked, phrase) != NULL)
        return TRUE;
    }

  return FALSE;
}

char *
dba_search_words_explain (const char *text, DbaLessons *lessons)
{
  g_autofree char *valid = g_utf8_make_valid (text, (gssize) strnlen (text, MAX_TEXT_BYTES));
  g_autofree char *asked = dup_phrase (valid);
  GString *explained = g_string_new (g_strstrip (valid));

  for (guint i = 0; lessons != NULL && i < lessons->of_kind[DBA_LESSON_TERM]->len; i++)
    {
      const DbaLesson *term = lessons->of_kind[DBA_LESSON_TERM]->pdata[i];

      if (uses_term (asked, term))
        g_string_append_printf (explained, "\n%s", term->text);
    }

  return g_string_free (explained, FALSE);
}

GPtrArray *
dba_search_words_split (const char *text)
{
  GPtrArray *words = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) all = split (text);

  for (char **word = all; *word != NULL && words->len < MAX_WORDS; word++)
    {
      g_autofree char *spaced = g_strconcat (" ", *word, " ", NULL);

      if (strstr (filler, spaced) == NULL
          && !g_ptr_array_find_with_equal_func (words, *word, g_str_equal, NULL))
        g_ptr_array_add (words, g_strdup (*word));
    }

  return words;
}
