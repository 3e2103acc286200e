#include "db/dba-row-estimate.h"

#include "db/dba-table-indexes.h"
#include "sql/dba-quote.h"

#define SAMPLE_ROWS 20000
#define TESTED_ROWS 200000
#define MAX_JOIN_DEPTH 3

/* The usual guesses, for what a sample of distinct values cannot tell. */
#define UNKNOWN_SHARE 0.1
#define RANGE_SHARE 0.25
#define PATTERN_SHARE 0.05

/* What a row costs, next to reading it in a scan. */
#define LOOKUP_WEIGHT 4
#define SORT_WEIGHT 1

struct _DbaRowEstimate
{
  DbaIndexLab *lab;
  DbaQueryNeeds *needs;
  GHashTable *samples; /* a SELECT -> its Sample */
  GHashTable *indexes; /* a DbaTable -> its DbaIndexSpecs */
};

typedef struct
{
  double n_rows;
  double n_values;
  double n_matches;
} Sample;

/* How one index would serve one mention of a table. */
typedef struct
{
  double share; /* of the table's rows that it leads to */
  gboolean gives_order;
} Service;

DbaRowEstimate *
dba_row_estimate_new (DbaIndexLab *lab, DbaQueryNeeds *needs)
{
  DbaRowEstimate *self = g_new0 (DbaRowEstimate, 1);

  self->lab = lab;
  self->needs = needs;
  self->samples = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->indexes = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  return self;
}

void
dba_row_estimate_free (DbaRowEstimate *self)
{
  g_hash_table_unref (self->samples);
  g_hash_table_unref (self->indexes);
  g_free (self);
}

GPtrArray *
dba_row_estimate_get_indexes (DbaRowEstimate *self, const DbaTable *table)
{
  if (!g_hash_table_contains (self->indexes, table))
    g_hash_table_insert (self->indexes, (gpointer) table,
                         dba_table_indexes_load (self->lab, table));

  return g_hash_table_lookup (self->indexes, table);
}

/* Only counts leave the server. A sample that cannot be had has no rows. */
static const Sample *
take_sample (DbaRowEstimate *self, const char *format, const char *value, const DbaTable *table)
{
  DbaIndexLab *lab = self->lab;
  g_autofree char *name = dba_sql_quote_table (lab->engine->dialect, table->schema, table->name);
  g_autofree char *sql = g_strdup_printf (format, value, name);
  Sample *sample = g_hash_table_lookup (self->samples, sql);
  g_autoptr (DbaCursor) cursor = NULL;
  const DbaCell *row = NULL;

  if (sample != NULL)
    return sample;

  sample = g_new0 (Sample, 1);
  cursor = dba_session_execute (lab->session,
                                &(DbaStatement){ sql, .timeout_ms = lab->query.timeout_ms },
                                lab->cancellable, NULL);
  while (cursor != NULL && (row = dba_cursor_next (cursor, NULL)) != NULL)
    if (!dba_cell_to_double (&row[0], &sample->n_rows)
        || !dba_cell_to_double (&row[1], &sample->n_values)
        || !dba_cell_to_double (&row[2], &sample->n_matches))
      *sample = (Sample){ 0 };

  g_hash_table_insert (self->samples, g_steal_pointer (&sql), sample);
  return sample;
}

/* Its matches are the ordered pairs of rows that have the same value. */
static const Sample *
get_sample (DbaRowEstimate *self, const DbaTable *table, const char *value)
{
  return take_sample (
      self,
      "SELECT sum(n), count(*), sum(n * (n - 1)) FROM (SELECT count(*) AS n FROM "
      "(SELECT %s AS v FROM %s LIMIT " G_STRINGIFY (SAMPLE_ROWS) ") AS s GROUP BY v) AS g",
      value, table);
}

/* Its matches are the rows that pass. */
static const Sample *
get_test (DbaRowEstimate *self, const DbaNeed *need)
{
  static const Sample none;

  if (need->test == NULL || !self->lab->tests_values)
    return &none;

  return take_sample (self,
                      "SELECT count(*), 0, sum(v) FROM (SELECT CASE WHEN %s THEN 1 ELSE 0 END AS v "
                      "FROM %s LIMIT " G_STRINGIFY (TESTED_ROWS) ") AS s",
                      need->test, need->source->table);
}

/* A server's count may date from when the table was empty. */
static double
count_rows (DbaRowEstimate *self, const DbaTable *table)
{
  return table->row_estimate >= SAMPLE_ROWS ? table->row_estimate
                                            : MAX (get_sample (self, table, "1")->n_rows, 1);
}

/* The chance that two rows agree is right for a column of many values, of which a sample misses
 * most. For a lopsided one, queries tend to ask for the rarer values. */
static double
guess_share (DbaRowEstimate *self, const DbaNeed *need)
{
  const DbaTable *table = need->source->table;
  const Sample *sample = NULL;

  if (need->kind == DBA_NEED_RANGE || need->kind == DBA_NEED_PATTERN)
    return need->kind == DBA_NEED_RANGE ? RANGE_SHARE : PATTERN_SHARE;

  sample = get_sample (self, table, need->value);
  if (sample->n_rows < 2)
    return UNKNOWN_SHARE;

  return MAX (MIN (1 / sample->n_values, sample->n_matches / sample->n_rows / (sample->n_rows - 1)),
              1 / count_rows (self, table));
}

/* A table's first rows are often its oldest, so that all or none of them pass says little. A range
 * that none passes is most likely the recent rows, and narrower than most. */
static double
get_share (DbaRowEstimate *self, const DbaNeed *need)
{
  const Sample *test = get_test (self, need);
  gboolean is_one_sided = test->n_matches == 0 || test->n_matches == test->n_rows;

  if (need->kind == DBA_NEED_RANGE && test->n_rows == TESTED_ROWS && test->n_matches == 0)
    return UNKNOWN_SHARE;
  if (test->n_rows == 0 || (test->n_rows == TESTED_ROWS && is_one_sided))
    return guess_share (self, need);

  return MAX (test->n_matches, 1) / test->n_rows;
}

static int
compare_needs (gconstpointer a, gconstpointer b, gpointer self)
{
  const DbaNeed *one = *(DbaNeed *const *) a;
  const DbaNeed *other = *(DbaNeed *const *) b;

  if (one->kind != DBA_NEED_EQUAL || other->kind != DBA_NEED_EQUAL)
    return (int) one->kind - (int) other->kind;

  return (get_share (self, one) > get_share (self, other))
         - (get_share (self, one) < get_share (self, other));
}

void
dba_row_estimate_rank_needs (DbaRowEstimate *self)
{
  for (guint i = 0; i < self->needs->sources->len; i++)
    g_ptr_array_sort_with_data (((DbaNeedSource *) self->needs->sources->pdata[i])->needs,
                                compare_needs, self);
}

static double get_reach (DbaRowEstimate *self, const DbaNeed *join, guint depth);

/* The share of a table that is left after its own tests and its joins, but that to @asker. */
static double
get_kept_share (DbaRowEstimate *self, const DbaNeedSource *source, const DbaNeedSource *asker,
                guint depth)
{
  double share = 1;

  for (guint i = 0; i < source->needs->len; i++)
    {
      const DbaNeed *need = source->needs->pdata[i];

      if (need->kind < DBA_NEED_JOIN)
        share *= get_share (self, need);
      else if (need->kind == DBA_NEED_JOIN && need->partner != asker && depth < MAX_JOIN_DEPTH)
        share *= get_reach (self, need, depth + 1);
    }

  return share;
}

static double
count_partner_rows (DbaRowEstimate *self, const DbaNeed *join, guint depth)
{
  return MAX (1, count_rows (self, join->partner->table)
                     * get_kept_share (self, join->partner, join->source, depth));
}

/* The share of a table that all of a join's look-ups lead to. */
static double
get_reach (DbaRowEstimate *self, const DbaNeed *join, guint depth)
{
  return MIN (1, count_partner_rows (self, join, depth) * get_share (self, join));
}

/* The first need from @first to @last, by kind, that the key can serve. */
static const DbaNeed *
find_need (DbaRowEstimate *self, const DbaNeedSource *source, const DbaIndexKey *key,
           DbaNeedKind first, DbaNeedKind last)
{
  const DbaDialect *dialect = self->lab->engine->dialect;
  g_autofree char *value = dba_index_key_dup_value (key, dialect);

  for (DbaNeedKind kind = first; kind <= last; kind++)
    for (guint i = 0; i < source->needs->len; i++)
      {
        const DbaNeed *need = source->needs->pdata[i];

        if (need->kind == kind && dba_sql_is_same_expression (dialect, need->value, value))
          return need;
      }

  return NULL;
}

/* Whether the keys from @at on are the source's order or grouping, forwards or backwards. */
static gboolean
gives_order (DbaRowEstimate *self, const DbaNeedSource *source, const DbaIndexSpec *spec, guint at,
             DbaNeedKind kind)
{
  guint first = at;
  gboolean backwards = FALSE;

  for (guint i = 0; i < source->needs->len; i++)
    {
      const DbaNeed *need = source->needs->pdata[i];
      const DbaIndexKey *key = at < spec->keys->len ? spec->keys->pdata[at] : NULL;

      if (need->kind != kind)
        continue;
      if (key == NULL || key->prefix > 0 || find_need (self, source, key, kind, kind) != need)
        return FALSE;

      backwards = at == first ? key->descending != need->descending : backwards;
      if (backwards != (key->descending != need->descending))
        return FALSE;
      at++;
    }

  return at > first;
}

/* One side of an OR counts only where a plan shows that the index @is_chosen for it. */
static Service
serve (DbaRowEstimate *self, const DbaNeedSource *source, const DbaIndexSpec *spec,
       gboolean is_chosen)
{
  Service service = { spec->where != NULL ? RANGE_SHARE : 1 };
  gboolean in_one_run = TRUE;

  for (guint i = 0; i < spec->keys->len; i++)
    {
      const DbaNeed *need = find_need (self, source, spec->keys->pdata[i], DBA_NEED_EQUAL,
                                       is_chosen ? DBA_NEED_EITHER : DBA_NEED_JOIN);

      service.gives_order |= in_one_run
                             && (gives_order (self, source, spec, i, DBA_NEED_ORDER)
                                 || gives_order (self, source, spec, i, DBA_NEED_GROUP));
      if (need == NULL)
        break;

      in_one_run &= need->kind == DBA_NEED_EQUAL;
      service.share *=
          need->kind == DBA_NEED_JOIN ? get_reach (self, need, 0) : get_share (self, need);
      if (need->kind != DBA_NEED_EQUAL && need->kind != DBA_NEED_JOIN)
        break;
    }

  return service;
}

/* Read in order, a table is left as soon as the limit is reached. */
static double
count_served (DbaRowEstimate *self, const DbaNeedSource *source, Service service)
{
  double rows = count_rows (self, source->table) * service.share;

  if (service.gives_order && self->needs->limit > 0)
    rows = MIN (rows, self->needs->limit * service.share / get_kept_share (self, source, NULL, 0));

  return MAX (rows, 1) * (service.share < 1 ? LOOKUP_WEIGHT : 1);
}

/* A scan inside a correlated subquery runs once for each row outside it. */
static double
count_scanned (DbaRowEstimate *self, const DbaNeedSource *source, const DbaPlanNode *node)
{
  double rows = count_rows (self, source->table) * (node->automatic_index ? 1 + SORT_WEIGHT : 1);
  gboolean repeats = FALSE;

  for (const DbaPlanNode *above = node; above != NULL; above = above->parent)
    repeats |= above->role == DBA_PLAN_SUBQUERY;

  for (guint i = 0; repeats && i < source->needs->len; i++)
    if (((DbaNeed *) source->needs->pdata[i])->kind == DBA_NEED_JOIN)
      return rows * count_partner_rows (self, source->needs->pdata[i], 0);

  return rows;
}

/* Without a name, or with one that is not known, the table's best index is taken. */
static double
count_node (DbaRowEstimate *self, const DbaNeedSource *source, const DbaPlanNode *node,
            GPtrArray *imagined)
{
  GPtrArray *indexes = dba_row_estimate_get_indexes (self, source->table);
  double fewest = count_rows (self, source->table);

  for (guint i = 0; imagined != NULL && i < imagined->len; i++)
    {
      const DbaIndexSpec *spec = imagined->pdata[i];
      Service service = { 0 };

      if (g_strcmp0 (node->index, spec->name) != 0)
        continue;

      /* The engine has found a use for it that we have not. */
      service = serve (self, source, spec, TRUE);
      if (node->kind == DBA_PLAN_INDEX_SCAN && service.share == 1
          && !find_need (self, source, spec->keys->pdata[0], DBA_NEED_EQUAL, DBA_NEED_EITHER))
        service.share = UNKNOWN_SHARE;
      return count_served (self, source, service);
    }

  if (node->automatic_index || (node->kind == DBA_PLAN_FULL_SCAN && node->index == NULL))
    return count_scanned (self, source, node);

  for (guint i = 0; i < indexes->len; i++)
    {
      const DbaIndexSpec *index = indexes->pdata[i];
      double rows = count_served (self, source,
                                  serve (self, source, index, node->kind == DBA_PLAN_INDEX_SCAN));

      if (g_strcmp0 (node->index, index->name) == 0)
        return rows;
      fewest = MIN (fewest, rows);
    }

  return fewest;
}

/* Those that an index on the table would also be built on; NULL if the engine has none. */
static GStrv
list_partitions (DbaRowEstimate *self, const DbaIndexSpec *spec)
{
  const char *path = self->lab->engine->indexer->partitions_sql;

  return spec != NULL && path != NULL ? dba_indexer_ask (self->lab->session, path, spec->schema,
                                                         spec->table, self->lab->cancellable, NULL)
                                      : NULL;
}

static gboolean
reaches (const DbaIndexSpec *spec, GStrv partitions, const DbaTable *table)
{
  g_autofree char *name = g_strconcat (table->schema, "\x1f", table->name, NULL);

  return (g_str_equal (table->name, spec->table) && g_str_equal (table->schema, spec->schema))
         || (partitions != NULL && g_strv_contains ((const char *const *) partitions, name));
}

static double
count_plan (DbaRowEstimate *self, const DbaPlan *plan, GPtrArray *imagined,
            const DbaIndexSpec *spec)
{
  g_auto (GStrv) partitions = list_partitions (self, spec);
  double n_read = 0;
  double n_kept = 0;
  double n_sorts = 0;

  for (guint i = 0; i < plan->nodes->len; i++)
    {
      const DbaPlanNode *node = plan->nodes->pdata[i];
      const DbaNeedSource *source = dba_query_needs_get_source (self->needs, node);
      double rows = 0;

      n_sorts += node->kind == DBA_PLAN_SORT;
      if (source == NULL || (node->kind != DBA_PLAN_FULL_SCAN && node->kind != DBA_PLAN_INDEX_SCAN))
        continue;

      rows = count_node (self, source, node, imagined);
      if (spec != NULL && reaches (spec, partitions, source->table))
        {
          Service service = serve (self, source, spec, FALSE);
          double served = count_served (self, source, service);

          n_sorts -= service.gives_order && served <= rows;
          rows = MIN (rows, served);
        }

      n_read += rows;
      n_kept =
          MAX (n_kept, count_rows (self, source->table) * get_kept_share (self, source, NULL, 0));
    }

  return n_read + MAX (n_sorts, 0) * n_kept * SORT_WEIGHT;
}

double
dba_row_estimate_count (DbaRowEstimate *self, const DbaPlan *plan, GPtrArray *imagined)
{
  return count_plan (self, plan, imagined, NULL);
}

double
dba_row_estimate_imagine (DbaRowEstimate *self, const DbaPlan *plan, const DbaIndexSpec *spec)
{
  return count_plan (self, plan, NULL, spec);
}
