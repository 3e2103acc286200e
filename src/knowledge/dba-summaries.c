#include "knowledge/dba-summaries.h"

#include "knowledge/dba-name-words.h"

#define MIN_HUB_REFERRERS 3
#define MAX_LOOKUP_COLUMNS 3
#define MAX_LINK_EXTRAS 2
#define MAX_NAME_WORDS 12
#define MAX_QUESTION_WORDS 500

static void
summary_free (gpointer data)
{
  DbaSummary *summary = data;

  g_ptr_array_unref (summary->targets);
  g_ptr_array_unref (summary->referrers);
  g_free (summary->key);
  g_free (summary);
}

static const DbaTable *
get_other_end (const DbaJoin *link, const DbaTable *table)
{
  return link->table == table ? link->target : link->table;
}

static GPtrArray *
list_other_ends (GPtrArray *joins, const DbaTable *table)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  GPtrArray *others = g_ptr_array_new ();

  for (guint i = 0; i < joins->len; i++)
    {
      const DbaTable *other = get_other_end (joins->pdata[i], table);

      if (other != table && other->kind == DBA_TABLE_TABLE
          && g_hash_table_add (seen, (gpointer) other))
        g_ptr_array_add (others, (gpointer) other);
    }

  return others;
}

/* Its key is made of references; or nothing refers to it, and it holds little else. */
static gboolean
is_link (DbaJoins *joins, const DbaSummary *summary)
{
  const DbaTable *table = summary->table;
  guint n_extras = 0, n_referring_keys = 0, n_own_keys = 0;

  if (dba_joins_get_from (joins, table)->len < 2)
    return FALSE;

  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      if (dba_joins_use (joins, table, column->name))
        n_referring_keys += column->primary_key;
      else if (column->primary_key)
        n_own_keys++;
      else
        n_extras++;
    }

  return (n_referring_keys >= 2 && n_own_keys == 0)
         || (n_extras <= MAX_LINK_EXTRAS && summary->referrers->len == 0);
}

static gboolean
is_history (const char *name)
{
  static const char *const endings[] = { " log ",   " logs ",   " history ", " audit ",
                                         " trail ", " events ", " changes " };
  g_autoptr (GString) words = g_string_new (" ");

  dba_name_words_append (words, name);
  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    if (g_str_has_suffix (words->str, endings[i]) && !g_str_equal (words->str, " events "))
      return TRUE;

  return FALSE;
}

static DbaTablePart
judge (DbaJoins *joins, const DbaSummary *summary)
{
  const DbaTable *table = summary->table;

  if (table->kind == DBA_TABLE_VIEW || table->kind == DBA_TABLE_MATERIALIZED_VIEW)
    return DBA_PART_VIEW;
  if (is_history (table->name))
    return DBA_PART_HISTORY;
  if (is_link (joins, summary))
    return DBA_PART_LINK;
  if (summary->referrers->len >= MIN_HUB_REFERRERS)
    return DBA_PART_HUB;
  if (summary->targets->len > 0)
    return DBA_PART_ORDINARY;
  if (summary->referrers->len == 0)
    return DBA_PART_ALONE;

  return table->columns->len <= MAX_LOOKUP_COLUMNS ? DBA_PART_LOOKUP : DBA_PART_ORDINARY;
}

static int
compare_weight (gconstpointer a, gconstpointer b)
{
  const DbaSummary *left = *(DbaSummary *const *) a, *right = *(DbaSummary *const *) b;

  return ((int) right->referrers->len - (int) left->referrers->len)
             ?: (int) right->targets->len - (int) left->targets->len;
}

static DbaSummaries *
summarize (DbaCatalog *catalog)
{
  DbaSummaries *self = g_atomic_rc_box_new0 (DbaSummaries);

  self->catalog = dba_catalog_ref (catalog);
  self->joins = dba_joins_new (catalog);
  self->concerns = dba_concerns_find (catalog, self->joins);
  self->summaries = g_ptr_array_new_with_free_func (summary_free);
  self->by_table = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      DbaTable *table = catalog->tables->pdata[i];
      DbaSummary *summary = g_new0 (DbaSummary, 1);

      summary->table = table;
      summary->key = dba_name_words_dup_key (table->name);
      summary->targets = list_other_ends (dba_joins_get_from (self->joins, table), table);
      summary->referrers = list_other_ends (dba_joins_get_to (self->joins, table), table);
      summary->part = judge (self->joins, summary);
      g_ptr_array_add (self->summaries, summary);
      g_hash_table_insert (self->by_table, table, summary);
    }
  g_ptr_array_sort (self->summaries, compare_weight);

  return self;
}

static void
clear (gpointer data)
{
  DbaSummaries *self = data;

  g_hash_table_unref (self->by_table);
  g_ptr_array_unref (self->summaries);
  g_ptr_array_unref (self->concerns);
  dba_joins_unref (self->joins);
  dba_catalog_unref (self->catalog);
}

void
dba_summaries_unref (DbaSummaries *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static gpointer
share_cb (gpointer kept, gpointer catalog)
{
  return kept != NULL && ((DbaSummaries *) kept)->catalog == catalog
             ? g_atomic_rc_box_acquire (kept)
             : NULL;
}

DbaSummaries *
dba_summaries_load (DbaGuard *guard, DbaCatalog *catalog)
{
  DbaSummaries *self = g_object_dup_data (G_OBJECT (guard), "summaries", share_cb, catalog);

  if (self == NULL)
    {
      self = summarize (catalog);
      g_object_set_data_full (G_OBJECT (guard), "summaries", g_atomic_rc_box_acquire (self),
                              (GDestroyNotify) dba_summaries_unref);
    }

  return self;
}

static GStrv
split_words (const char *text)
{
  g_autoptr (GString) words = g_string_new (NULL);

  dba_name_words_append (words, text);
  return g_strsplit (g_strchomp (words->str), " ", MAX_QUESTION_WORDS);
}

/* The keys of its words, and of each run of them that could be a name. */
static GHashTable *
list_phrases (const char *question)
{
  GHashTable *keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (GStrv) words = split_words (question);

  for (char **first = words; *first != NULL; first++)
    {
      g_autoptr (GString) phrase = g_string_new (NULL);

      for (guint i = 0; i < MAX_NAME_WORDS && first[i] != NULL; i++)
        g_hash_table_add (keys, dba_name_words_dup_key (g_string_append (phrase, first[i])->str));
    }

  return keys;
}

static gboolean
shares_a_word (const char *name, GHashTable *phrases)
{
  /* Any question about a database may have these. */
  static const char *const common[] = { "table", "data",   "database", "schema", "design", "this",
                                        "what",  "column", "relation", "with",   "there",  NULL };
  g_auto (GStrv) words = split_words (name);

  for (char **word = words; *word != NULL; word++)
    {
      g_autofree char *key = dba_name_words_dup_key (*word);

      if (strlen (key) > 3 && !g_strv_contains (common, key)
          && g_hash_table_contains (phrases, key))
        return TRUE;
    }

  return FALSE;
}

GPtrArray *
dba_summaries_find_named (DbaSummaries *self, const char *question, guint limit)
{
  g_autoptr (GHashTable) phrases = list_phrases (question);
  GPtrArray *named = g_ptr_array_new ();

  for (guint i = 0; i < self->summaries->len && named->len < limit; i++)
    if (g_hash_table_contains (phrases, ((DbaSummary *) self->summaries->pdata[i])->key))
      g_ptr_array_add (named, self->summaries->pdata[i]);

  /* A word that is a whole name is spoken for. */
  for (guint i = 0; i < named->len; i++)
    {
      g_auto (GStrv) words = split_words (((DbaSummary *) named->pdata[i])->table->name);

      for (char **word = words; *word != NULL; word++)
        {
          g_autofree char *key = dba_name_words_dup_key (*word);

          g_hash_table_remove (phrases, key);
        }
    }

  for (guint i = 0; i < self->summaries->len && named->len < limit; i++)
    if (shares_a_word (((DbaSummary *) self->summaries->pdata[i])->table->name, phrases))
      g_ptr_array_add (named, self->summaries->pdata[i]);

  return named;
}

static void
visit (GPtrArray *joins, const DbaTable *table, GHashTable *onward, GPtrArray *queue)
{
  for (guint i = 0; i < joins->len; i++)
    {
      const DbaJoin *link = joins->pdata[i];
      DbaTable *other = (DbaTable *) get_other_end (link, table);

      if (!g_hash_table_contains (onward, other))
        {
          g_hash_table_insert (onward, other, (gpointer) link);
          if (other->kind == DBA_TABLE_TABLE)
            g_ptr_array_add (queue, other);
        }
    }
}

/* The search goes backwards, so that each table learns the link by which to go on. */
GPtrArray *
dba_summaries_find_way (DbaSummaries *self, const DbaTable *from, const DbaTable *to)
{
  g_autoptr (GHashTable) onward = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) queue = g_ptr_array_new ();
  GPtrArray *way = NULL;

  g_hash_table_insert (onward, (gpointer) to, NULL);
  g_ptr_array_add (queue, (gpointer) to);
  for (guint i = 0; i < queue->len && !g_hash_table_contains (onward, from); i++)
    {
      const DbaTable *table = queue->pdata[i];

      visit (dba_joins_get_from (self->joins, table), table, onward, queue);
      visit (dba_joins_get_to (self->joins, table), table, onward, queue);
    }

  if (!g_hash_table_contains (onward, from))
    return NULL;

  way = g_ptr_array_new ();
  for (; from != to; from = get_other_end (way->pdata[way->len - 1], from))
    g_ptr_array_add (way, g_hash_table_lookup (onward, from));

  return way;
}
