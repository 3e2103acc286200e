#include "ui/chat/dba-completion.h"

#include "app/dba-slash.h"

#include <glib/gi18n.h>

#define MAX_TABLES 6

static void
completion_free (gpointer data)
{
  DbaCompletion *self = data;

  g_free (self->text);
  g_free (self->detail);
  g_free (self);
}

/* Takes the strings. */
static void
add_completion (GPtrArray *completions, char *text, char *detail)
{
  g_ptr_array_add (completions,
                   g_memdup2 (&(DbaCompletion){ text, detail }, sizeof (DbaCompletion)));
}

static void
add_commands (GPtrArray *completions, const char *prefix, const DbaSkills *skills)
{
  g_auto (GStrv) commands = dba_slash_complete (prefix, skills);

  for (guint i = 0; commands != NULL && commands[i] != NULL; i++)
    add_completion (completions, g_strdup (commands[i]),
                    g_strdup (dba_slash_get_summary (commands[i], skills) ?: ""));
}

typedef enum
{
  MATCH_WHOLE,
  MATCH_START,
  MATCH_INSIDE,
  MATCH_NONE,
} Match;

static Match
match_table (const DbaTable *table, const char *folded)
{
  g_autofree char *qualified = g_strjoin (".", table->schema, table->name, NULL);
  g_autofree char *name = g_utf8_casefold (strchr (folded, '.') ? qualified : table->name, -1);
  const char *found = strstr (name, folded);

  if (found != name)
    return found != NULL ? MATCH_INSIDE : MATCH_NONE;

  return g_str_equal (name, folded) ? MATCH_WHOLE : MATCH_START;
}

typedef struct
{
  const DbaTable *table;
  Match match;
  gsize length; /* of its name, once something has been typed to compare with */
} Candidate;

static int
compare_candidates (gconstpointer left, gconstpointer right)
{
  const Candidate *a = left, *b = right;

  return a->match != b->match ? (int) a->match - (int) b->match : (int) a->length - (int) b->length;
}

static void
add_tables (GPtrArray *completions, DbaCatalog *catalog, const char *typed)
{
  g_autofree char *folded = g_utf8_casefold (typed, -1);
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];
      Candidate candidate = { table, match_table (table, folded),
                              *typed ? strlen (table->name) : 0 };

      if (candidate.match != MATCH_NONE)
        g_array_append_val (candidates, candidate);
    }
  g_array_sort (candidates, compare_candidates);

  for (guint i = 0; i < MIN (candidates->len, MAX_TABLES); i++)
    {
      const DbaTable *table = g_array_index (candidates, Candidate, i).table;
      g_autofree char *name = dba_catalog_dup_table_name (catalog, table);
      guint n = table->columns->len;

      add_completion (completions, g_strconcat ("@", name, NULL),
                      g_strdup (table->comment)
                          ?: g_strdup_printf (ngettext ("%u column", "%u columns", n), n));
    }
}

GPtrArray *
dba_chat_complete (const char *typed, DbaCatalog *catalog, const DbaSkills *skills,
                   guint *n_replaced)
{
  GPtrArray *completions = g_ptr_array_new_with_free_func (completion_free);
  const char *word = typed + strlen (typed);

  while (word > typed && strchr (" \t\n(,", word[-1]) == NULL)
    word--;

  *n_replaced = g_utf8_strlen (word, -1);
  if (*word == '/' && word == typed)
    add_commands (completions, word, skills);
  else if (*word == '@' && catalog != NULL)
    add_tables (completions, catalog, word + 1);

  return completions;
}
