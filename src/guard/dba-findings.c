#include "guard/dba-findings.h"

#include "guard/dba-personal.h"
#include "guard/dba-scope.h"
#include "sql/dba-quote.h"
#include "sql/dba-selection.h"

#include <string.h>

#define SAMPLE_ROWS 200
#define SAMPLE_TIMEOUT_MS 3000
#define SAMPLE_LIFE (10 * G_TIME_SPAN_MINUTE)

/* One stored column. It lives as long as the findings. */
typedef struct
{
  char *name;
  char *bare;            /* table.column */
  char *qualified;       /* schema.table.column */
  gboolean is_container; /* of fields, as an object or an array is */
  gboolean by_name;
  gboolean by_values;
  gboolean sampled;
  gint64 fresh_until;
  GPtrArray *sources; /* of Finding */
} Finding;

struct _DbaFindings
{
  GMutex lock;
  GHashTable *columns; /* of Finding, by its names and type */
};

static void
free_finding (gpointer data)
{
  Finding *finding = data;

  g_free (finding->name);
  g_free (finding->bare);
  g_free (finding->qualified);
  g_ptr_array_unref (finding->sources);
  g_free (finding);
}

DbaFindings *
dba_findings_new (void)
{
  DbaFindings *self = g_new0 (DbaFindings, 1);

  g_mutex_init (&self->lock);
  self->columns = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_finding);
  return self;
}

void
dba_findings_free (DbaFindings *self)
{
  g_hash_table_unref (self->columns);
  g_mutex_clear (&self->lock);
  g_free (self);
}

/* These are called with the lock held. */

static Finding *
get_finding (DbaFindings *self, const char *schema, const char *table, const char *column,
             const char *type)
{
  g_autofree char *key = g_strjoin ("\xFF", schema, table, column, type, NULL);
  Finding *finding = g_hash_table_lookup (self->columns, key);

  if (finding != NULL)
    return finding;

  finding = g_new0 (Finding, 1);
  finding->name = g_strdup (column);
  finding->bare = g_strjoin (".", table, column, NULL);
  finding->qualified = g_strjoin (".", schema, table, column, NULL);
  finding->is_container = g_regex_match_simple ("^(array|object|nested|mixed)\\b", type, 0, 0)
                          || g_str_equal (column, "*");
  finding->by_name = dba_personal_name_matches (column, type);
  finding->sources = g_ptr_array_new ();
  g_hash_table_insert (self->columns, g_steal_pointer (&key), finding);
  return finding;
}

static Finding *
get_for_origin (DbaFindings *self, const DbaOrigin *origin)
{
  return get_finding (self, origin->relation->schema, origin->relation->name, origin->name,
                      origin->type);
}

static Finding *
get_for_table (DbaFindings *self, const DbaTable *table, const char *column)
{
  const DbaTableColumn *known = dba_table_get_column (table, column);
  g_autofree char *type = g_ascii_strdown (known != NULL ? known->type : "", -1);

  return get_finding (self, table->schema, table->name, column, type);
}

static gboolean
is_called (const Finding *finding, const char *name)
{
  return g_ascii_strcasecmp (name, finding->bare) == 0
         || g_ascii_strcasecmp (name, finding->qualified) == 0
         || g_ascii_strcasecmp (name, finding->name) == 0;
}

static gboolean
is_listed (const Finding *finding, char **entries)
{
  for (; entries != NULL && *entries != NULL; entries++)
    {
      g_autofree char *plain = dba_scope_unquote (*entries);

      if (is_called (finding, *entries) || is_called (finding, plain))
        return TRUE;
    }

  return FALSE;
}

/* Whether @path is a field below the first @length bytes of @parent. */
static gboolean
is_below (const char *path, const char *parent, gsize length)
{
  return g_ascii_strncasecmp (path, parent, length) == 0 && path[length] == '.';
}

/* In a document, to mask a field is to mask those below it, and whatever holds it. The column "*"
 * is the whole document. */
static gboolean
overlaps (const Finding *finding, const char *entry)
{
  const char *const names[] = { finding->name, finding->bare, finding->qualified };
  gsize n_own = strlen (finding->name);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      gsize length = strlen (names[i]);

      if (strlen (entry) > length - n_own && is_below (names[i], entry, strlen (entry)))
        return TRUE;
      if (finding->is_container
          && is_below (entry, names[i], length - (g_str_has_suffix (names[i], ".*") ? 2 : 0)))
        return TRUE;
    }

  return FALSE;
}

static gboolean
is_masked_by_list (const Finding *finding, const DbaPolicy *policy)
{
  for (char **entry = policy->masked; entry != NULL && *entry != NULL; entry++)
    if (overlaps (finding, *entry))
      return TRUE;

  return is_listed (finding, policy->masked);
}

static DbaVerdict
judge_finding (const Finding *finding, const DbaPolicy *policy)
{
  if (is_masked_by_list (finding, policy))
    return DBA_VERDICT_MASKED;
  if (is_listed (finding, policy->unmasked))
    return DBA_VERDICT_CLEARED;
  if (finding->by_name || finding->by_values)
    return DBA_VERDICT_MASKED;

  return finding->sampled ? DBA_VERDICT_PLAIN : DBA_VERDICT_UNSAMPLED;
}

static DbaVerdict
judge_origin (DbaFindings *self, const DbaPolicy *policy, const DbaOrigin *origin)
{
  const Finding *finding = NULL;

  if (origin->relation->is_system)
    return origin->secret ? DBA_VERDICT_MASKED : DBA_VERDICT_PLAIN;

  /* What a view passes on is judged where it is stored, unless the person masks the view's. */
  finding = get_for_origin (self, origin);
  if (origin->secret && !is_listed (finding, policy->unmasked))
    return DBA_VERDICT_MASKED;
  if (origin->relation->definition != NULL && !origin->is_computed)
    return is_masked_by_list (finding, policy) ? DBA_VERDICT_MASKED : DBA_VERDICT_CLEARED;

  return judge_finding (finding, policy);
}

DbaVerdict
dba_findings_judge (DbaFindings *self, const DbaPolicy *policy, GHashTable *origins)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  DbaVerdict strictest = DBA_VERDICT_CLEARED;
  GHashTableIter iter;
  gpointer origin = NULL;

  g_hash_table_iter_init (&iter, origins);
  while (strictest != DBA_VERDICT_MASKED && g_hash_table_iter_next (&iter, &origin, NULL))
    {
      DbaVerdict verdict = judge_origin (self, policy, origin);

      strictest = MAX (strictest, verdict);
    }

  return strictest;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

char *
dba_findings_list_masked (DbaFindings *self, const DbaPolicy *policy, GHashTable *origins)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  GHashTableIter iter;
  gpointer origin = NULL;

  g_hash_table_iter_init (&iter, origins);
  while (g_hash_table_iter_next (&iter, &origin, NULL))
    if (judge_origin (self, policy, origin) == DBA_VERDICT_MASKED)
      g_ptr_array_add (names, get_for_origin (self, origin)->bare);

  g_ptr_array_sort (names, compare_names);
  return names->len > 0 ? g_strjoinv (", ", (char **) names->pdata) : NULL;
}

void
dba_findings_set_sources (DbaFindings *self, const DbaTable *table, const char *column,
                          GHashTable *origins)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Finding *finding = get_for_table (self, table, column);
  GHashTableIter iter;
  gpointer key = NULL;

  g_ptr_array_set_size (finding->sources, 0);
  g_hash_table_iter_init (&iter, origins);
  while (g_hash_table_iter_next (&iter, &key, NULL))
    {
      const DbaOrigin *origin = key;

      if (origin->relation->definition == NULL || origin->is_computed)
        g_ptr_array_add (finding->sources, get_for_origin (self, origin));
    }
}

gboolean
dba_findings_is_masked (DbaFindings *self, const DbaPolicy *policy, const DbaTable *table,
                        const char *column)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const Finding *finding = get_for_table (self, table, column);

  for (guint i = 0; i < finding->sources->len; i++)
    if (judge_finding (finding->sources->pdata[i], policy) == DBA_VERDICT_MASKED)
      return TRUE;

  return finding->sources->len > 0 ? is_listed (finding, policy->masked)
                                   : judge_finding (finding, policy) == DBA_VERDICT_MASKED;
}

void
dba_findings_expire (DbaFindings *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GHashTableIter iter;
  gpointer finding = NULL;

  g_hash_table_iter_init (&iter, self->columns);
  while (g_hash_table_iter_next (&iter, NULL, &finding))
    ((Finding *) finding)->fresh_until = 0;
}

static gboolean
can_be_sampled (const DbaOrigin *origin)
{
  return !origin->relation->is_system && origin->relation->definition == NULL
         && strstr (origin->type, "blob") == NULL && !g_str_equal (origin->type, "bytea")
         && !(origin->hidden && origin->expression != NULL);
}

/* Returns: each table -> its origins that want sampling. */
static GHashTable *
find_doubts (DbaFindings *self, const DbaPolicy *policy, GHashTable *origins)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GHashTable *doubts = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  gint64 now = g_get_monotonic_time ();
  GHashTableIter iter;
  gpointer key = NULL;

  g_hash_table_iter_init (&iter, origins);
  while (g_hash_table_iter_next (&iter, &key, NULL))
    {
      DbaOrigin *origin = key;

      if (!can_be_sampled (origin) || get_for_origin (self, origin)->fresh_until > now
          || judge_origin (self, policy, origin) == DBA_VERDICT_MASKED)
        continue;
      if (!g_hash_table_contains (doubts, origin->relation))
        g_hash_table_insert (doubts, origin->relation, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (doubts, origin->relation), origin);
    }

  return doubts;
}

static char *
build_sample_sql (const DbaDialect *dialect, GPtrArray *origins)
{
  const DbaRelation *relation = ((DbaOrigin *) origins->pdata[0])->relation;
  g_autofree const char **names = g_new0 (const char *, origins->len + 1);

  for (guint i = 0; i < origins->len; i++)
    names[i] = ((DbaOrigin *) origins->pdata[i])->name;

  return dba_selection_dup_query (
      &(DbaSelection){ relation->schema, relation->name, names, SAMPLE_ROWS }, dialect);
}

/* Outside SQL a result's columns are whatever its rows have. Returns: -1 if it has no such one. */
static int
find_column (DbaCursor *cursor, const DbaDialect *dialect, GPtrArray *origins, guint index)
{
  if (dba_dialect_is_sql (dialect) && dba_cursor_get_n_columns (cursor) == origins->len)
    return index;

  for (guint i = 0; i < dba_cursor_get_n_columns (cursor); i++)
    if (g_str_equal (dba_cursor_get_columns (cursor)[i].name,
                     ((DbaOrigin *) origins->pdata[index])->name))
      return i;

  return -1;
}

/* In a session of its own, since on PostgreSQL a failure spoils the transaction. */
static void
tally_values (DbaConnection *connection, GPtrArray *origins, DbaPersonalTally *tallies,
              GCancellable *cancellable)
{
  const DbaDialect *dialect = dba_connection_get_engine (connection)->dialect;
  g_autofree char *sql = build_sample_sql (dialect, origins);
  g_autofree int *places = g_new (int, origins->len);
  DbaStatement statement = { sql, .timeout_ms = SAMPLE_TIMEOUT_MS, .is_unasked = TRUE };
  g_autoptr (DbaSession) session =
      dba_connection_begin (connection, DBA_SESSION_READ, cancellable, NULL);
  g_autoptr (DbaCursor) cursor =
      session != NULL ? dba_session_execute (session, &statement, cancellable, NULL) : NULL;
  const DbaCell *row = NULL;

  if (cursor == NULL)
    return;

  for (guint i = 0; i < origins->len; i++)
    places[i] = find_column (cursor, dialect, origins, i);

  for (guint n = 0; n <= SAMPLE_ROWS && (row = dba_cursor_next (cursor, NULL)) != NULL; n++)
    for (guint i = 0; i < origins->len; i++)
      if (places[i] >= 0)
        dba_personal_tally_add (&tallies[i], &row[places[i]]);
}

static gboolean
keep_tallies (DbaFindings *self, GPtrArray *origins, const DbaPersonalTally *tallies)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gboolean found = FALSE;

  for (guint i = 0; i < origins->len; i++)
    {
      Finding *finding = get_for_origin (self, origins->pdata[i]);

      finding->by_values |= dba_personal_tally_is_personal (&tallies[i]);
      finding->sampled = tallies[i].n_values > 0;
      finding->fresh_until = g_get_monotonic_time () + SAMPLE_LIFE;
      found |= finding->by_values;
    }

  return found;
}

gboolean
dba_findings_sample (DbaFindings *self, DbaConnection *connection, const DbaPolicy *policy,
                     GHashTable *origins, GCancellable *cancellable)
{
  g_autoptr (GHashTable) doubts = find_doubts (self, policy, origins);
  gboolean found = FALSE;
  GHashTableIter iter;
  gpointer columns = NULL;

  g_hash_table_iter_init (&iter, doubts);
  while (g_hash_table_iter_next (&iter, NULL, &columns))
    {
      g_autofree DbaPersonalTally *tallies =
          g_new0 (DbaPersonalTally, ((GPtrArray *) columns)->len);

      tally_values (connection, columns, tallies, cancellable);
      if (g_cancellable_is_cancelled (cancellable))
        break;
      found |= keep_tallies (self, columns, tallies);
    }

  return found;
}
