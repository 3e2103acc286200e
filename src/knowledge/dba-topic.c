#include "knowledge/dba-topic.h"

#include "knowledge/dba-join-path.h"
#include "knowledge/dba-name-words.h"
#include "knowledge/dba-table-search.h"
#include "knowledge/dba-values.h"
#include "sql/dba-quote.h"

#include <string.h>

#define MAX_CANDIDATES 30
#define MAX_WORDS 200
#define MIN_STEM_BYTES 3
#define MAX_MENTIONS 4
#define MAX_CODES 4
#define MAX_CODE_BYTES 20
#define VALUES_BUDGET_US G_TIME_SPAN_SECOND

/* How well a table accounts for a word, when all of a name's words are in the question. */
#define TABLE_WEIGHT 2.0
#define MENTION_WEIGHT 1.5
#define COLUMN_WEIGHT 1.0
#define GLUED_WEIGHT 0.8 /* a part of a name such as "orderline" */
#define MIN_GAIN 0.45

static gboolean
is_filler (const char *word)
{
  static const char *const fillers[] = { "a",    "an",  "and", "are",  "by", "for", "has",
                                         "have", "id",  "in",  "is",   "of", "on",  "or",
                                         "that", "the", "to",  "with", NULL };

  return *word == '\0' || g_strv_contains (fillers, word);
}

/* "city" and "price" lose a letter, to meet what is left of "cities" and "prices". */
static void
cut_ending (char *word)
{
  gsize length = dba_name_words_measure_stem (word, MIN_STEM_BYTES);

  if (word[length] == '\0' && length > MIN_STEM_BYTES && strchr ("ey", word[length - 1]) != NULL)
    length--;
  word[length] = '\0';
}

/* The distinct words of a name or a question, without their English endings. */
static GPtrArray *
list_stems (const char *text)
{
  g_autoptr (GString) spaced = g_string_new (NULL);
  g_auto (GStrv) words = NULL;
  GPtrArray *stems = g_ptr_array_new_with_free_func (g_free);

  dba_name_words_append (spaced, text);
  words = g_strsplit (spaced->str, " ", -1);
  for (char **word = words; *word != NULL && stems->len < MAX_WORDS; word++)
    {
      if (is_filler (*word))
        continue;

      cut_ending (*word);
      if (!g_ptr_array_find_with_equal_func (stems, *word, g_str_equal, NULL))
        g_ptr_array_add (stems, g_strdup (*word));
    }

  return stems;
}

/* Raises the score of each of the question's words that is in @name. */
static void
score_name (const char *name, GPtrArray *asked, double weight, double glued_weight, double *scores)
{
  g_autoptr (GPtrArray) parts = list_stems (name);
  guint n_asked = 0;

  for (guint i = 0; i < parts->len; i++)
    n_asked += g_ptr_array_find_with_equal_func (asked, parts->pdata[i], g_str_equal, NULL);

  for (guint i = 0; i < parts->len; i++)
    for (guint k = 0; k < asked->len; k++)
      {
        const char *part = parts->pdata[i];
        const char *word = asked->pdata[k];

        if (g_str_equal (part, word))
          scores[k] = MAX (scores[k], weight * n_asked / parts->len);
        else if (strlen (word) > 3 && strlen (part) > strlen (word) + 2
                 && (g_str_has_prefix (part, word) || g_str_has_suffix (part, word)))
          scores[k] = MAX (scores[k], glued_weight / parts->len);
      }
}

/* Such a column is named for another table. */
static gboolean
leads_elsewhere (const DbaTopic *self, const DbaTable *table, const char *column)
{
  GPtrArray *joins = dba_joins_get_from (self->joins, table);

  for (guint i = 0; i < joins->len; i++)
    if (g_strcmp0 (((DbaJoin *) joins->pdata[i])->column, column) == 0)
      return TRUE;

  return FALSE;
}

/* One score for each word that was asked, and then for each mention. */
static void
score_table (const DbaTopic *self, const DbaTable *table, GPtrArray *asked, double *scores)
{
  score_name (table->name, asked, TABLE_WEIGHT, GLUED_WEIGHT, scores);
  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      if (!leads_elsewhere (self, table, column->name))
        score_name (column->name, asked, COLUMN_WEIGHT, 0, scores);
    }

  for (guint i = 0; i < self->mentions->len; i++)
    {
      const DbaValueMention *mention = &g_array_index (self->mentions, DbaValueMention, i);
      guint first = 0;

      while (g_ascii_strcasecmp (g_array_index (self->mentions, DbaValueMention, first).value,
                                 mention->value))
        first++;
      if (mention->table == table)
        scores[asked->len + first] = MENTION_WEIGHT;
    }
}

static void
add_table (DbaTopic *self, const DbaTable *table)
{
  g_autoptr (GArray) path = dba_join_path_find (self->joins, self->tables, table);

  if (path == NULL)
    g_ptr_array_add (self->tables, (gpointer) table);
  for (guint i = 0; path != NULL && i < path->len; i++)
    g_ptr_array_add (self->tables, (gpointer) g_array_index (path, DbaJoin, i).target);
}

/* Again and again, takes the table that best accounts for what the others have left. */
static void
choose_tables (DbaTopic *self, const char *question)
{
  g_autoptr (GPtrArray) asked = list_stems (question);
  gsize width = asked->len + self->mentions->len;
  g_autofree double *scores = g_new0 (double, width * self->candidates->len + 1);
  g_autofree double *covered = g_new0 (double, width + 1);

  for (guint t = 0; t < self->candidates->len; t++)
    score_table (self, self->candidates->pdata[t], asked, scores + t * width);

  for (;;)
    {
      double best_gain = MIN_GAIN;
      guint best = G_MAXUINT;

      for (guint t = 0; t < self->candidates->len; t++)
        {
          double gain = 0;

          for (gsize k = 0; k < width; k++)
            gain += MAX (0, scores[t * width + k] - covered[k]);
          best = gain > best_gain ? t : best;
          best_gain = MAX (gain, best_gain);
        }
      if (best == G_MAXUINT)
        return;

      add_table (self, self->candidates->pdata[best]);
      for (gsize k = 0; k < width; k++)
        covered[k] = MAX (covered[k], scores[best * width + k]);
    }
}

/* " new york ", so that one such text holds another only as whole words. */
static char *
dup_phrase (const char *text)
{
  g_autofree char *lower = g_utf8_strdown (text, -1);
  GString *phrase = g_string_new (" ");

  dba_name_words_append (phrase, lower);
  return g_string_free (phrase, FALSE);
}

static gboolean
is_mentioned (const char *value, const char *question)
{
  g_autofree char *phrase = dup_phrase (value);
  g_autofree char *bare = g_strstrip (g_strdup (phrase));
  g_autofree char *plural = g_strdup_printf (" %ss ", bare);

  return strlen (bare) >= 3 && bare[strspn (bare, "0123456789 ")] != '\0' && !is_filler (bare)
         && (strstr (question, phrase) != NULL || strstr (question, plural) != NULL);
}

static void
find_mentions (DbaTopic *self, const DbaTable *table, const char *phrase, GCancellable *cancellable)
{
  g_autoptr (DbaValues) values = dba_values_load (self->guard, self->catalog, table, cancellable);

  for (guint c = 0; c < table->columns->len; c++)
    {
      const DbaTableColumn *column = table->columns->pdata[c];
      GPtrArray *texts = dba_values_get (values, column->name);

      for (guint i = 0; texts != NULL && i < texts->len; i++)
        if (self->mentions->len < MAX_WORDS && is_mentioned (texts->pdata[i], phrase))
          g_array_append_vals (
              self->mentions, &(DbaValueMention){ table, column->name, g_strdup (texts->pdata[i]) },
              1);
    }
}

/* "New York" mentions no "York". */
static void
drop_partial_mentions (GArray *mentions)
{
  for (guint i = mentions->len; i-- > 0;)
    for (guint k = 0; k < mentions->len; k++)
      {
        const char *part = g_array_index (mentions, DbaValueMention, i).value;
        const char *whole = g_array_index (mentions, DbaValueMention, k).value;

        if (strlen (whole) > strlen (part) + 1 && strcasestr (whole, part) != NULL)
          {
            g_array_remove_index (mentions, i);
            break;
          }
      }
}

static void
look_up_values (DbaTopic *self, const char *question, GCancellable *cancellable)
{
  gint64 deadline = g_get_monotonic_time () + VALUES_BUDGET_US;
  g_autofree char *phrase = dup_phrase (question);
  g_autoptr (GPtrArray) order = NULL;

  /* Where time runs out, the tables that the words point to should have had their turn. */
  choose_tables (self, question);
  order = g_steal_pointer (&self->tables);
  self->tables = g_ptr_array_new ();
  for (guint i = 0; i < self->candidates->len; i++)
    if (!g_ptr_array_find (order, self->candidates->pdata[i], NULL))
      g_ptr_array_add (order, self->candidates->pdata[i]);

  for (guint i = 0; i < order->len && g_get_monotonic_time () < deadline; i++)
    find_mentions (self, order->pdata[i], phrase, cancellable);

  drop_partial_mentions (self->mentions);
  g_array_set_size (self->mentions, MIN (self->mentions->len, MAX_MENTIONS));
}

static void
clear_mention (gpointer data)
{
  g_free (((DbaValueMention *) data)->value);
}

DbaTopic *
dba_topic_new (DbaGuard *guard, const char *question, gboolean reads_values,
               GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCatalog) catalog = dba_table_search_load_catalog (guard, cancellable, error);
  g_autoptr (DbaFound) found = NULL;
  GPtrArray *candidates = NULL;
  DbaTopic *self = NULL;

  if (catalog != NULL && catalog->tables->len <= MAX_CANDIDATES)
    candidates = g_ptr_array_ref (catalog->tables);
  else if (catalog != NULL
           && (found = dba_table_search_run (guard, catalog, question, MAX_CANDIDATES / 3,
                                             DBA_SEARCH_STEADY, cancellable, error)))
    candidates = g_ptr_array_ref (found->tables);
  if (candidates == NULL)
    return NULL;

  self = g_new (DbaTopic, 1);
  *self = (DbaTopic){ g_object_ref (guard),
                      dba_catalog_ref (catalog),
                      dba_joins_new (catalog),
                      g_ptr_array_new (),
                      candidates,
                      g_array_new (FALSE, FALSE, sizeof (DbaValueMention)) };
  g_array_set_clear_func (self->mentions, clear_mention);
  if (reads_values)
    look_up_values (self, question, cancellable);
  choose_tables (self, question);

  return self;
}

void
dba_topic_free (DbaTopic *self)
{
  g_array_unref (self->mentions);
  g_ptr_array_unref (self->candidates);
  g_ptr_array_unref (self->tables);
  dba_joins_unref (self->joins);
  dba_catalog_unref (self->catalog);
  g_object_unref (self->guard);
  g_free (self);
}

void
dba_topic_append_mentions (GString *out, const DbaTopic *self)
{
  for (guint i = 0; i < self->mentions->len; i++)
    {
      const DbaValueMention *mention = &g_array_index (self->mentions, DbaValueMention, i);

      dba_join_path_append_column (g_string_append (out, i == 0 ? "(" : "; "), self->catalog,
                                   mention->table, mention->column);
      dba_sql_append_text (g_string_append (out, " has the value "), self->catalog->dialect,
                           mention->value, -1);
      g_string_append (out, i + 1 == self->mentions->len ? ")" : "");
    }
}

/* Values that repeat are codes; those that do not are just a small table's rows. */
static gboolean
are_codes (GPtrArray *texts, guint64 n_rows)
{
  for (guint i = 0; texts != NULL && i < texts->len; i++)
    if (strlen (texts->pdata[i]) >= MAX_CODE_BYTES)
      return FALSE;

  return texts != NULL && texts->len > 0 && texts->len <= MAX_CODES && texts->len < n_rows;
}

static gboolean
is_named (const char *column, const char *question)
{
  g_autoptr (GPtrArray) parts = list_stems (column);
  g_autoptr (GPtrArray) asked = list_stems (question);
  guint n_asked = 0;

  for (guint i = 0; i < parts->len; i++)
    n_asked += g_ptr_array_find_with_equal_func (asked, parts->pdata[i], g_str_equal, NULL);

  return n_asked > 0 && n_asked * 2 >= parts->len;
}

void
dba_topic_append_codes (GString *out, const DbaTopic *self, GPtrArray *tables, const char *question,
                        GCancellable *cancellable)
{
  for (guint t = 0; t < tables->len; t++)
    {
      const DbaTable *table = tables->pdata[t];
      g_autoptr (DbaValues) values =
          dba_values_load (self->guard, self->catalog, table, cancellable);

      for (guint c = 0; c < table->columns->len; c++)
        {
          const DbaTableColumn *column = table->columns->pdata[c];
          GPtrArray *texts = dba_values_get (values, column->name);

          if (!are_codes (texts, values->n_rows) || leads_elsewhere (self, table, column->name)
              || (question != NULL && !is_named (column->name, question)))
            continue;

          dba_join_path_append_column (g_string_append (out, "-- "), self->catalog, table,
                                       column->name);
          for (guint i = 0; i < texts->len; i++)
            dba_sql_append_text (g_string_append (out, i == 0 ? " has " : ", "),
                                 self->catalog->dialect, texts->pdata[i], -1);
          g_string_append_c (out, '\n');
        }
    }
}
