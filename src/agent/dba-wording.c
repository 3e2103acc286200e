#include "agent/dba-wording.h"

#include "agent/dba-mentions.h"
#include "base/dba-files.h"
#include "knowledge/dba-name-words.h"

#include <math.h>
#include <stdlib.h>

/* What a question wants is said early; the rest of a long one is pasted material. */
#define MAX_WORDS 400
#define MAX_GAP_WORDS 6
#define MAX_PHRASES 3

/* Below this weight a question may well be an ordinary one about data. */
#define SURE_WEIGHT 5

typedef struct
{
  int weight;
  GStrv slots;
} Phrase;

typedef struct
{
  const DbaQuestionIntent *intent;
  char *guidance;
  GArray *phrases;
} Kind;

/* Read once, and kept for the life of the process. */
typedef struct
{
  GHashTable *lists; /* "@name" -> a set of words */
  GArray *kinds;
} Table;

static void
add_list (Table *table, GStrv fields)
{
  GHashTable *list = g_hash_table_lookup (table->lists, fields[0]);

  if (list == NULL)
    {
      list = g_hash_table_new (g_str_hash, g_str_equal);
      g_hash_table_insert (table->lists, g_strdup (fields[0]), list);
    }
  for (char **word = fields + 1; *word != NULL; word++)
    g_hash_table_add (list, (char *) g_intern_string (*word));
}

static void
add_line (Table *table, const char *line)
{
  g_auto (GStrv) fields = g_strsplit (line, " ", -1);

  if (*line == '@')
    add_list (table, fields);
  else if (*line == '=')
    {
      Kind kind = { dba_intents_find (fields[1], NULL), g_strdup (fields[2]),
                    g_array_new (FALSE, FALSE, sizeof (Phrase)) };

      g_assert (kind.intent != NULL);
      g_array_append_val (table->kinds, kind);
    }
  else if (g_ascii_isdigit (*line))
    {
      Phrase phrase = { atoi (fields[0]), g_strdupv (fields + 1) };

      g_array_append_val (g_array_index (table->kinds, Kind, table->kinds->len - 1).phrases,
                          phrase);
    }
}

static const Table *
get_table (void)
{
  static Table table;
  static gsize ready;

  if (g_once_init_enter (&ready))
    {
      g_auto (GStrv) lines = g_strsplit (dba_data_get_text ("routing/phrases.txt"), "\n", -1);

      table.lists = g_hash_table_new (g_str_hash, g_str_equal);
      table.kinds = g_array_new (FALSE, FALSE, sizeof (Kind));
      for (char **line = lines; *line != NULL; line++)
        add_line (&table, *line);
      g_once_init_leave (&ready, 1);
    }

  return &table;
}

gboolean
dba_wording_is_listed (const char *name, const char *word)
{
  return g_hash_table_contains (g_hash_table_lookup (get_table ()->lists, name), word);
}

static gboolean
fits (const char *slot, const char *word)
{
  while (*slot != '\0')
    {
      gsize length = strcspn (slot, "|?");
      char choice[32];

      g_strlcpy (choice, slot, MIN (length + 1, sizeof choice));
      if (*choice == '@' ? dba_wording_is_listed (choice, word)
                         : *choice == '*' || g_str_equal (choice, word))
        return TRUE;
      slot += length + (slot[length] != '\0');
    }

  return FALSE;
}

/* Returns: the index after the words that @slots match from @at on, or -1. */
static int
match (char **slots, char **words, int at)
{
  const char *slot = *slots;
  int end = -1;

  if (slot == NULL)
    return at;
  if (*slot == '^')
    return at == 0 ? match (slots + 1, words, at) : -1;
  if (words[at] == NULL && g_str_has_suffix (slot, "$"))
    return at;

  if (*slot == '.')
    {
      for (int gap = 0; end < 0 && gap <= MAX_GAP_WORDS && words[at + gap] != NULL; gap++)
        end = match (slots + 1, words, at + gap);
      return end;
    }

  if (words[at] != NULL && fits (slot, words[at]))
    end = match (slots + 1, words, at + 1);

  return end < 0 && g_str_has_suffix (slot, "?") ? match (slots + 1, words, at) : end;
}

/* "what's" was read as two words. */
static const char *
get_joint (const char *word)
{
  return dba_wording_is_listed ("@contracted", word) ? "’" : " ";
}

/* Returns: the first words that the phrase matches, as a person would read them; or NULL. */
static char *
find_phrase (const Phrase *phrase, char **words)
{
  for (int at = 0; words[at] != NULL; at++)
    {
      int end = match (phrase->slots, words, at);
      GString *found = end > at ? g_string_new (NULL) : NULL;

      if (found == NULL)
        continue;

      for (int i = at; i < end; i++)
        g_string_append_printf (found, "%s%s", i == at ? "" : get_joint (words[i]),
                                *words[i] == '<' ? "…" : words[i]);
      return g_string_free (found, FALSE);
    }

  return NULL;
}

/* Takes @text. Of two where one holds the other, the longer is kept. */
static void
note_phrase (GPtrArray *found, char *text)
{
  g_autofree char *unused = text;

  for (guint i = 0; i < found->len; i++)
    {
      if (strstr (text, found->pdata[i]) != NULL)
        {
          unused = found->pdata[i];
          found->pdata[i] = text;
          return;
        }
      if (strstr (found->pdata[i], text) != NULL)
        return;
    }

  if (found->len < MAX_PHRASES)
    g_ptr_array_add (found, g_steal_pointer (&unused));
}

/* The file has each kind's weightiest phrases first. */
static int
weigh (const Kind *kind, char **words, GPtrArray *found)
{
  int weight = 0;

  for (guint i = 0; i < kind->phrases->len; i++)
    {
      const Phrase *phrase = &g_array_index (kind->phrases, Phrase, i);
      char *text = find_phrase (phrase, words);

      if (text == NULL)
        continue;

      weight += phrase->weight;
      note_phrase (found, text);
    }

  return weight;
}

static void
judge (DbaWording *self)
{
  GArray *kinds = get_table ()->kinds;
  int best = 0;
  int rival = 0;

  self->phrases = g_new0 (char *, 1);
  for (guint i = 0; i < kinds->len; i++)
    {
      const Kind *kind = &g_array_index (kinds, Kind, i);
      g_autoptr (GPtrArray) found = g_ptr_array_new_null_terminated (1, g_free, TRUE);
      int weight = weigh (kind, self->words, found);

      if (kind->intent != self->intent)
        rival = MAX (rival, MIN (weight, best));
      if (weight <= best)
        continue;

      best = weight;
      self->intent = kind->intent;
      self->guidance = weight >= SURE_WEIGHT ? kind->guidance : NULL;
      g_strfreev (self->phrases);
      self->phrases = g_strdupv ((GStrv) found->pdata);
    }

  self->confidence = floor (100.0 * best / (best + rival + 1)) / 100;
}

static void
add_words (GPtrArray *words, const char *text, gsize length)
{
  g_autofree char *part = g_strndup (text, length);
  g_autoptr (GString) spaced = g_string_new (NULL);
  g_auto (GStrv) found = NULL;

  dba_name_words_append (spaced, part);
  found = g_strsplit (spaced->str, " ", MAX_WORDS + 1);
  for (guint i = 0; found[i] != NULL && found[i + 1] != NULL && words->len < MAX_WORDS; i++)
    g_ptr_array_add (words, g_strdup (found[i]));
}

DbaWording *
dba_wording_new (const char *question)
{
  DbaWording *self = g_new0 (DbaWording, 1);
  GPtrArray *words = g_ptr_array_new ();
  gsize start = strlen (question);
  gsize end = start;

  self->sql = dba_mentions_find_sql (question, &start, &end);
  add_words (words, question, start);
  if (self->sql != NULL)
    g_ptr_array_add (words, g_strdup ("<sql>"));
  add_words (words, question + end, strlen (question + end));
  g_ptr_array_add (words, NULL);
  self->words = (GStrv) g_ptr_array_free (words, FALSE);
  judge (self);

  return self;
}

void
dba_wording_free (DbaWording *self)
{
  g_free (self->sql);
  g_strfreev (self->words);
  g_strfreev (self->phrases);
  g_free (self);
}
