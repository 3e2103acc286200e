/* Duplicate, redundant and unused indexes, and foreign keys without one, on any engine. The advice
 * is consistent: all of it can be taken together. It reads three checks, joined by _table_id:
 *
 *   indexes       _columns      the keys' column names; empty for an expression or a prefix
 *                 _keys         what each key holds and how it compares, without its direction
 *                 _directions   a digit for each key, which read backwards becomes 3 minus it
 *                 _included, _predicate, _uniqueness, method    compared as text; may be NULL
 *                 _is_pinned    it backs a constraint, or cannot be dropped by itself
 *                 _is_uncounted its readers leave no trace in the counters
 *                 _is_usable, _is_ordered, _finds_equal
 *   foreign_keys  _columns, and table_rows or _rows
 *   index_use     index_name, uses, table_rows
 *
 * The items of a list are separated by byte 0x1F. */

#include "db/dba-doctor.h"

#include "sql/dba-lexer.h"

/* Below this a planner rightly ignores an index, and its absence costs little. */
#define SMALL_TABLE_ROWS 1000

/* Counters younger than this have not seen a weekly job. */
#define TRUSTED_SECONDS (7 * 86400)

typedef struct
{
  DbaExamRow *row;
  GStrv columns;
  GStrv keys;
  guint n_keys;
  gint64 uses; /* -1 if unknown */
  gint64 table_rows;
  gboolean is_dropped;
  DbaExamRow *keeper; /* the index that makes it needless */
  gboolean is_duplicate;
} Index;

static gboolean
is (const Index *index, const char *name)
{
  return dba_exam_row_get_int (index->row, name, FALSE);
}

static const char *
get (const Index *index, const char *name)
{
  return dba_exam_row_get (index->row, name);
}

static gboolean
agree (const Index *a, const Index *b, const char *name)
{
  return g_strcmp0 (get (a, name), get (b, name)) == 0;
}

static GStrv
split_list (DbaExamRow *row, const char *name)
{
  const char *list = dba_exam_row_get (row, name) ?: "";

  return *list != '\0' ? g_strsplit (list, "\x1f", -1) : g_strdupv ((char *[]){ "", NULL });
}

static void
index_free (gpointer data)
{
  Index *index = data;

  g_strfreev (index->columns);
  g_strfreev (index->keys);
  g_free (index);
}

/* Returns: each _table_id -> a GPtrArray of its rows. */
static GHashTable *
group_by_table (GPtrArray *rows)
{
  GHashTable *tables =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      const char *id = dba_exam_row_get (rows->pdata[i], "_table_id");

      if (!g_hash_table_contains (tables, id))
        g_hash_table_insert (tables, (gpointer) id, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (tables, id), rows->pdata[i]);
    }

  return tables;
}

/* Of two that could stand in for each other, the one to keep comes first. */
static int
compare_worth (gconstpointer first, gconstpointer second)
{
  const Index *a = *(Index **) first;
  const Index *b = *(Index **) second;
  const gint64 merits[] = {
    (gint64) b->n_keys - a->n_keys,
    (get (b, "_included") != NULL) - (get (a, "_included") != NULL),
    is (b, "_is_pinned") - is (a, "_is_pinned"),
    (get (b, "_uniqueness") != NULL) - (get (a, "_uniqueness") != NULL),
    b->uses - a->uses,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (merits); i++)
    if (merits[i] != 0)
      return merits[i] > 0 ? 1 : -1;

  return g_strcmp0 (get (a, "index_name"), get (b, "index_name"));
}

/* One table's usable indexes. Both arguments may be NULL. */
static GPtrArray *
read_indexes (GPtrArray *rows, GPtrArray *uses)
{
  GPtrArray *indexes = g_ptr_array_new_with_free_func (index_free);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      Index index = { rows->pdata[i], .uses = -1 };

      if (!is (&index, "_is_usable"))
        continue;

      index.columns = split_list (index.row, "_columns");
      index.keys = split_list (index.row, "_keys");
      index.n_keys = MIN (g_strv_length (index.keys), g_strv_length (index.columns));
      for (guint j = 0; uses != NULL && j < uses->len; j++)
        if (g_strcmp0 (dba_exam_row_get (uses->pdata[j], "index_name"), get (&index, "index_name"))
            == 0)
          {
            index.uses = dba_exam_row_get_int (uses->pdata[j], "uses", -1);
            index.table_rows = dba_exam_row_get_int (uses->pdata[j], "table_rows", 0);
          }
      g_ptr_array_add (indexes, g_memdup2 (&index, sizeof index));
    }

  g_ptr_array_sort (indexes, compare_worth);
  return indexes;
}

/* A tree can be read from either end, so what counts is whether the keys turn together. */
static gboolean
starts_with (const Index *wide, const Index *narrow)
{
  const char *a = get (wide, "_directions");
  const char *b = get (narrow, "_directions");
  gboolean same = TRUE;
  gboolean reversed = TRUE;

  for (guint i = 0; i < narrow->n_keys; i++)
    {
      if (i >= wide->n_keys || a[i] == '\0' || b[i] == '\0'
          || !g_str_equal (wide->keys[i], narrow->keys[i]))
        return FALSE;

      same &= a[i] == b[i];
      reversed &= (a[i] ^ b[i]) == 3;
    }

  return same || reversed;
}

static gboolean
can_replace (const Index *keeper, const Index *index)
{
  gboolean is_as_wide = keeper->n_keys == index->n_keys;

  return !keeper->is_dropped && !is (index, "_is_pinned") && agree (keeper, index, "method")
         && agree (keeper, index, "_predicate") && (is_as_wide || is (index, "_is_ordered"))
         && (get (index, "_included") == NULL || agree (keeper, index, "_included"))
         && (get (index, "_uniqueness") == NULL
             || (is_as_wide && agree (keeper, index, "_uniqueness")))
         && starts_with (keeper, index);
}

static void
find_keeper (GPtrArray *indexes, guint position)
{
  Index *index = indexes->pdata[position];

  /* The nearest in width is the closest match. */
  for (guint i = position; i-- > 0;)
    {
      Index *keeper = indexes->pdata[i];

      if (!can_replace (keeper, index))
        continue;

      index->is_dropped = TRUE;
      index->keeper = keeper->row;
      index->is_duplicate = keeper->n_keys == index->n_keys && agree (keeper, index, "_included");

      /* The keeper inherits the readers, so it must not go as unused. */
      if (keeper->uses == 0)
        keeper->uses = index->uses;
      return;
    }
}

/* A partial index serves a key only if it leaves out nothing but the key's NULLs. */
static gboolean
holds_every_value (const Index *index, GStrv columns, const DbaDialect *dialect)
{
  g_autoptr (GArray) tokens = NULL;
  g_autofree char *name = NULL;
  const DbaToken *words = NULL;
  guint n = 0;

  if (get (index, "_predicate") == NULL)
    return TRUE;

  tokens = dba_lexer_tokenize (dialect, get (index, "_predicate"), -1);
  for (guint i = 0; i < tokens->len; i++)
    if (dba_token_is (&g_array_index (tokens, DbaToken, i), "WHERE"))
      n = 0;
    else if (!dba_token_is_any (&g_array_index (tokens, DbaToken, i), "( )"))
      g_array_index (tokens, DbaToken, n++) = g_array_index (tokens, DbaToken, i);
  if (n != 4)
    return FALSE;

  words = &g_array_index (tokens, DbaToken, 0);
  name = dba_token_dup_name (words, dialect);
  return g_strv_contains ((const char *const *) columns, name) && dba_token_is (words + 1, "IS")
         && dba_token_is (words + 2, "NOT") && dba_token_is (words + 3, "NULL");
}

static guint
count_leading (const Index *index, GStrv columns)
{
  guint n = 0;

  while (n < index->n_keys && g_strv_contains ((const char *const *) columns, index->columns[n]))
    n++;

  return n;
}

/* An index other than @except that leads straight to the rows of one value of the key. */
static const Index *
find_index_for_key (GPtrArray *indexes, GStrv columns, const Index *except,
                    const DbaDialect *dialect)
{
  for (guint i = indexes->len; i-- > 0;)
    {
      const Index *index = indexes->pdata[i];
      guint n_leading = count_leading (index, columns);
      gboolean is_whole = n_leading == index->n_keys;

      if (index != except && !index->is_dropped && is (index, "_finds_equal")
          && (is_whole || is (index, "_is_ordered"))
          && (n_leading >= g_strv_length (columns)
              || (is_whole && get (index, "_uniqueness") != NULL))
          && holds_every_value (index, columns, dialect))
        return index;
    }

  return NULL;
}

static gboolean
is_needed_by_key (const Index *index, GPtrArray *indexes, GPtrArray *keys,
                  const DbaDialect *dialect)
{
  for (guint i = 0; keys != NULL && i < keys->len; i++)
    {
      g_auto (GStrv) columns = split_list (keys->pdata[i], "_columns");

      if (count_leading (index, columns) > 0
          && find_index_for_key (indexes, columns, index, dialect) == NULL)
        return TRUE;
    }

  return FALSE;
}

static gboolean
is_unused (const Index *index)
{
  return index->uses == 0 && index->table_rows >= SMALL_TABLE_ROWS && !index->is_dropped
         && !is (index, "_is_pinned") && get (index, "_uniqueness") == NULL
         && !is (index, "_is_uncounted");
}

/* Leaves the kind of each finding in its row's _verdict. */
static void
judge_table (DbaExam *exam, GPtrArray *indexes, GPtrArray *keys, gboolean knows_keys)
{
  for (guint i = 0; i < indexes->len; i++)
    find_keeper (indexes, i);

  for (guint i = 0; i < indexes->len; i++)
    {
      Index *index = indexes->pdata[i];

      if (index->keeper != NULL)
        {
          dba_exam_row_set (index->row, "_keeper_name",
                            dba_exam_row_get (index->keeper, "index_name"));
          dba_exam_row_set (index->row, "_keeper_columns",
                            dba_exam_row_get (index->keeper, "columns"));
          dba_exam_row_set (index->row, "_verdict",
                            index->is_duplicate ? "duplicate_index" : "redundant_index");
        }
      else if (knows_keys && is_unused (index)
               && !is_needed_by_key (index, indexes, keys, dba_exam_get_dialect (exam)))
        {
          index->is_dropped = TRUE;
          dba_exam_row_set (index->row, "_verdict", "unused_index");
        }
    }
}

void
dba_judge_indexes (DbaExam *exam, GPtrArray *rows)
{
  GPtrArray *key_rows = dba_exam_get_rows (exam, "foreign_keys");
  g_autoptr (GHashTable) tables = group_by_table (rows);
  g_autoptr (GHashTable) keys = group_by_table (key_rows);
  g_autoptr (GHashTable) uses = group_by_table (dba_exam_get_rows (exam, "index_use"));
  const char *age = dba_exam_look_up (exam, NULL, "_reset_seconds")
                        ?: dba_exam_look_up (exam, NULL, "uptime_seconds");
  gboolean is_trusted = age != NULL && g_ascii_strtoll (age, NULL, 10) >= TRUSTED_SECONDS;
  GHashTableIter iter;
  gpointer id = NULL;
  gpointer own = NULL;

  g_hash_table_iter_init (&iter, tables);
  while (g_hash_table_iter_next (&iter, &id, &own))
    {
      g_autoptr (GPtrArray) indexes = read_indexes (own, g_hash_table_lookup (uses, id));

      judge_table (exam, indexes, g_hash_table_lookup (keys, id), key_rows != NULL);
    }

  for (guint i = 0; i < rows->len; i++)
    {
      const char *kind = dba_exam_row_get (rows->pdata[i], "_verdict");

      if (kind != NULL)
        dba_exam_add_finding (exam, kind,
                              g_str_equal (kind, "duplicate_index")
                                      || (g_str_equal (kind, "unused_index") && is_trusted)
                                  ? DBA_SEVERITY_WARNING
                                  : DBA_SEVERITY_NOTICE,
                              rows->pdata[i]);
    }
}

void
dba_judge_foreign_keys (DbaExam *exam, GPtrArray *rows)
{
  GPtrArray *index_rows = dba_exam_get_rows (exam, "indexes");
  g_autoptr (GHashTable) tables = group_by_table (index_rows);

  for (guint i = 0; index_rows != NULL && i < rows->len; i++)
    {
      DbaExamRow *key = rows->pdata[i];
      g_auto (GStrv) columns = split_list (key, "_columns");
      g_autoptr (GPtrArray) indexes =
          read_indexes (g_hash_table_lookup (tables, dba_exam_row_get (key, "_table_id")), NULL);
      const Index *index = find_index_for_key (indexes, columns, NULL, dba_exam_get_dialect (exam));
      gint64 n_rows =
          dba_exam_row_get_int (key, "table_rows", dba_exam_row_get_int (key, "_rows", 0));

      if (index != NULL)
        dba_exam_row_set (key, "index_name", get (index, "index_name"));
      else if (!dba_exam_row_get_int (key, "_is_unlisted", FALSE) && !dba_exam_row_is_barred (key)
               && dba_exam_propose_index (exam, key, (const char *const *) columns))
        {
          dba_exam_row_set (key, "_object", dba_exam_row_get (key, "columns"));
          dba_exam_add_finding (
              exam, "unindexed_foreign_key",
              n_rows >= SMALL_TABLE_ROWS ? DBA_SEVERITY_WARNING : DBA_SEVERITY_NOTICE, key);
        }
    }
}
