/* Each word of the question votes for the database that knows it best. A question whose words vote
 * for two is about both, and the model is not nudged towards either. */

#include "agent/dba-destination.h"

#include "knowledge/dba-name-words.h"
#include "knowledge/dba-stems.h"

typedef enum
{
  UNKNOWN,
  COLUMN,
  SUBJECT, /* of the description, a schema or a table */
  NAME,
} Weight;

static void
add_words (GHashTable *weights, const char *text, Weight weight)
{
  g_auto (GStrv) stems = dba_stems_split (text);

  for (char **stem = stems; *stem != NULL; stem++)
    g_hash_table_insert (weights, g_strdup (*stem), GINT_TO_POINTER (weight));
}

/* Returns: a stem -> its Weight. A catalog that cannot be read fails the turn later. */
static GHashTable *
weigh_words (DbaGuard *guard, GCancellable *cancellable)
{
  GHashTable *weights = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (DbaCatalog) catalog = dba_guard_load_catalog (guard, FALSE, cancellable, NULL);
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GString) subjects = g_string_new (NULL);
  g_autoptr (GString) columns = g_string_new (NULL);

  dba_name_words_append (name, dba_guard_get_name (guard));
  dba_name_words_append (subjects, policy->description);
  for (guint i = 0; catalog != NULL && i < catalog->tables->len; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];

      dba_name_words_append (subjects, table->name);
      if (g_strcmp0 (table->schema, catalog->default_schema) != 0)
        dba_name_words_append (subjects, table->schema);
      for (guint k = 0; k < table->columns->len; k++)
        dba_name_words_append (columns, ((DbaTableColumn *) table->columns->pdata[k])->name);
    }

  add_words (weights, columns->str, COLUMN);
  add_words (weights, subjects->str, SUBJECT);
  add_words (weights, name->str, NAME);
  return weights;
}

/* Raises the claim of the one database that gives @stem the most weight, if there is one. */
static void
vote (GPtrArray *vocabularies, const char *stem, Weight *claims)
{
  Weight best = UNKNOWN;
  int winner = -1;

  for (guint i = 0; i < vocabularies->len; i++)
    {
      Weight weight = GPOINTER_TO_INT (g_hash_table_lookup (vocabularies->pdata[i], stem));

      if (weight >= best)
        winner = weight > best ? (int) i : -1;
      best = MAX (best, weight);
    }

  if (winner >= 0)
    claims[winner] = MAX (claims[winner], MIN (best, SUBJECT));
}

DbaGuard *
dba_destination_find (const char *question, GPtrArray *guards, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) vocabularies =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  g_autofree Weight *claims = g_new0 (Weight, guards->len + 1);
  g_autoptr (GString) words = g_string_new (NULL);
  g_auto (GStrv) stems = NULL;
  DbaGuard *found = NULL;
  Weight best = UNKNOWN;

  for (guint i = 0; i < guards->len; i++)
    g_ptr_array_add (vocabularies, weigh_words (guards->pdata[i], cancellable));

  dba_name_words_append (words, question);
  stems = dba_stems_split (words->str);
  for (char **stem = stems; *stem != NULL; stem++)
    if (!dba_stems_is_filler (*stem))
      vote (vocabularies, *stem, claims);

  for (guint i = 0; i < guards->len; i++)
    {
      if (claims[i] >= best)
        found = claims[i] > best ? guards->pdata[i] : NULL;
      best = MAX (best, claims[i]);
    }

  return found;
}
