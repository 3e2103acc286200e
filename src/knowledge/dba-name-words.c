#include "knowledge/dba-name-words.h"

static void
end_word (GString *out)
{
  if (out->len > 0 && out->str[out->len - 1] != ' ')
    g_string_append_c (out, ' ');
}

void
dba_name_words_append (GString *out, const char *text)
{
  gunichar previous = 0;

  for (const char *at = text ?: ""; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      if (!g_unichar_isalnum (c) || (g_unichar_isupper (c) && g_unichar_islower (previous)))
        end_word (out);
      if (g_unichar_isalnum (c))
        g_string_append_unichar (out, g_unichar_tolower (c));
      previous = c;
    }
  end_word (out);
}

char *
dba_name_words_dup_key (const char *name)
{
  GString *key = g_string_new (NULL);

  dba_name_words_append (key, name);
  g_string_replace (key, " ", "", 0);

  if (key->len > 4 && g_str_has_suffix (key->str, "ies"))
    g_string_append_c (g_string_truncate (key, key->len - 3), 'y');
  else if (g_str_has_suffix (key->str, "sses") || g_str_has_suffix (key->str, "xes"))
    g_string_truncate (key, key->len - 2);
  else if (key->len > 3 && g_str_has_suffix (key->str, "s") && !g_str_has_suffix (key->str, "ss"))
    g_string_truncate (key, key->len - 1);

  return g_string_free (key, FALSE);
}

gsize
dba_name_words_measure_stem (const char *word, gsize min_bytes)
{
  static const char *const endings[] = { "ies", "ing", "ed", "es", "s" };
  gsize length = strlen (word);

  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    if (g_str_has_suffix (word, endings[i]) && length >= min_bytes + strlen (endings[i]))
      return length - strlen (endings[i]);

  return length;
}
