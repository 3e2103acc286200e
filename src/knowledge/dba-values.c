#include "knowledge/dba-values.h"

#include "base/dba-json.h"
#include "db/dba-catalog-queries.h"
#include "sql/dba-quote.h"

#define MAX_ROWS 5000
#define MAX_COLUMNS 40
#define MAX_CHARS 60
#define TIMEOUT_MS 2000

#define CACHE "dba-values"
#define MAX_CACHED_TABLES 64
#define LIFETIME_US (30 * G_TIME_SPAN_MINUTE)

typedef struct
{
  DbaValues values;
  gint64 expiry;
} Entry;

/* For the caches of all guards. */
static GMutex lock;

static void
clear (gpointer data)
{
  g_hash_table_unref (((DbaValues *) data)->of_column);
}

void
dba_values_unref (DbaValues *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

GPtrArray *
dba_values_get (DbaValues *self, const char *column)
{
  return g_hash_table_lookup (self->of_column, column);
}

/* Long texts stay on the server, in the dialects that have LIMIT, which all have length() too.
 * Other types that read as text, such as enums, have none. */
static char *
build_query (DbaGuard *guard, DbaCatalog *catalog, const DbaTable *table)
{
  g_autofree char *from = dba_catalog_dup_table_name (catalog, table);
  g_autoptr (GString) list = g_string_new (NULL);
  const char *names[MAX_COLUMNS + 1] = { NULL };
  guint n_columns = 0;

  for (guint i = 0; i < table->columns->len && n_columns < MAX_COLUMNS; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];
      g_autofree char *name = dba_sql_quote_name (catalog->dialect, column->name);

      if (column->kind != DBA_KIND_TEXT || dba_guard_is_masked (guard, table, column->name))
        continue;

      names[n_columns] = column->name;
      g_string_append (list, n_columns++ > 0 ? ", " : "");
      if (g_regex_match_simple ("^(?!enum|set)[^[]*(text|char|clob)[^[]*$", column->type,
                                G_REGEX_CASELESS, 0))
        g_string_append_printf (list, "CASE WHEN length(%s) <= %d THEN %s END AS ", name, MAX_CHARS,
                                name);
      g_string_append (list, name);
    }

  if (n_columns == 0)
    return NULL;
  if (!dba_dialect_is_sql (catalog->dialect) || catalog->dialect->limit_style != DBA_LIMIT_CLAUSE)
    return dba_catalog_dup_rows_query (catalog, table, names, MAX_ROWS);

  return g_strdup_printf ("SELECT %s FROM %s LIMIT %d", list->str, from, MAX_ROWS);
}

static GPtrArray *
list_distinct (DbaResult *rows, guint column)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *texts = g_ptr_array_new_with_free_func (g_free);

  for (guint64 row = 0; row < dba_result_get_n_rows (rows); row++)
    {
      const DbaCell *cell = &dba_row_reader_get (reader, row)[column];
      g_autofree char *text = cell->kind == DBA_KIND_TEXT ? dba_cell_dup_text (cell) : NULL;

      if (text != NULL && g_utf8_validate (text, -1, NULL) && g_utf8_strlen (text, -1) <= MAX_CHARS
          && strpbrk (text, "\r\n") == NULL && !g_hash_table_contains (seen, text))
        {
          g_hash_table_add (seen, text);
          g_ptr_array_add (texts, g_steal_pointer (&text));
        }
    }

  return texts;
}

static void
read_values (DbaValues *self, DbaGuard *guard, const char *sql, GCancellable *cancellable)
{
  DbaGuardRequest request = { sql, .data_limit = MAX_ROWS, .max_rows = MAX_ROWS,
                              .timeout_ms = TIMEOUT_MS, .is_unasked = TRUE };
  g_autoptr (DbaReading) reading = dba_guard_read (guard, &request, cancellable, NULL);
  DbaResult *rows = reading != NULL ? reading->model_rows : NULL;

  for (guint i = 0; rows != NULL && i < dba_result_get_n_columns (rows); i++)
    {
      const char *name = dba_result_get_columns (rows)[i].name;

      self->n_rows = dba_result_get_n_rows (rows);
      if (!g_strv_contains ((const char *const *) reading->masked_columns, name))
        g_hash_table_insert (self->of_column, g_strdup (name), list_distinct (rows, i));
    }
}

/* Needs the lock. */
static GHashTable *
get_cache (DbaGuard *guard)
{
  if (g_object_get_data (G_OBJECT (guard), CACHE) == NULL)
    g_object_set_data_full (
        G_OBJECT (guard), CACHE,
        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) dba_values_unref),
        (GDestroyNotify) g_hash_table_unref);

  return g_object_get_data (G_OBJECT (guard), CACHE);
}

static DbaValues *
recall (DbaGuard *guard, const char *key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Entry *entry = g_hash_table_lookup (get_cache (guard), key);

  if (entry == NULL || entry->expiry <= g_get_monotonic_time ())
    return NULL;

  return g_atomic_rc_box_acquire (&entry->values);
}

static void
remember (DbaGuard *guard, const char *key, Entry *entry)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (g_hash_table_size (get_cache (guard)) >= MAX_CACHED_TABLES)
    g_hash_table_remove_all (get_cache (guard));

  entry->expiry = g_get_monotonic_time () + LIFETIME_US;
  g_hash_table_insert (get_cache (guard), g_strdup (key), g_atomic_rc_box_acquire (entry));
}

/* What was read under one policy says nothing of what another lets the model see. */
static char *
build_key (const DbaPolicy *policy, const char *sql)
{
  g_autoptr (JsonObject) key = dba_policy_to_json (policy);

  dba_json_set_string (key, "sql", sql);
  return dba_json_object_to_string (key);
}

DbaValues *
dba_values_load (DbaGuard *guard, DbaCatalog *catalog, const DbaTable *table,
                 GCancellable *cancellable)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  gboolean may_read = table->kind == DBA_TABLE_TABLE && !policy->approve_reads
                      && policy->exposure != DBA_EXPOSURE_SCHEMA_ONLY;
  g_autofree char *sql = may_read ? build_query (guard, catalog, table) : NULL;
  g_autofree char *key = build_key (policy, sql);
  DbaValues *known = recall (guard, key);
  Entry *entry = NULL;

  if (known != NULL)
    return known;

  entry = g_atomic_rc_box_new0 (Entry);
  entry->values.of_column =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  if (sql != NULL)
    read_values (&entry->values, guard, sql, cancellable);
  if (!g_cancellable_is_cancelled (cancellable))
    remember (guard, key, entry);

  return &entry->values;
}
