/* Turns a query's needs into indexes. A B-tree serves any number of equalities, and after them one
 * range or one order. */

#include "db/dba-query-needs.h"

#define MAX_KEYS 4
#define MAX_EQUALITIES 3
#define MAX_PER_SOURCE 16

typedef struct
{
  const DbaIndexer *indexer;
  const DbaNeedSource *source;
  GPtrArray *specs;
  guint first; /* of this source's */
} Maker;

static GPtrArray *
select_needs (const DbaNeedSource *source, DbaNeedKind kind)
{
  GPtrArray *needs = g_ptr_array_new ();

  for (guint i = 0; i < source->needs->len; i++)
    if (((DbaNeed *) source->needs->pdata[i])->kind == kind)
      g_ptr_array_add (needs, source->needs->pdata[i]);

  return needs;
}

static void
add_key (Maker *self, DbaIndexSpec *spec, const DbaNeed *need, gboolean descending)
{
  DbaIndexKey *key = NULL;

  for (guint i = 0; i < spec->keys->len; i++)
    {
      key = spec->keys->pdata[i];
      if (need->bare ? !g_strcmp0 (key->column, need->column->name)
                     : !g_strcmp0 (key->expression, need->value))
        return;
    }

  key = dba_index_spec_add_key (spec);
  key->column = need->bare ? g_strdup (need->column->name) : NULL;
  key->expression = need->bare ? NULL : g_strdup (need->value);
  key->traits = need->kind == DBA_NEED_PATTERN ? g_strdup (self->indexer->pattern_traits) : NULL;
  key->descending = descending;
}

static gboolean
is_known (Maker *self, const DbaIndexSpec *spec)
{
  for (guint i = 0; i < self->specs->len; i++)
    if (dba_index_spec_covers (self->specs->pdata[i], spec)
        && dba_index_spec_covers (spec, self->specs->pdata[i]))
      return TRUE;

  return FALSE;
}

/* An index of @head's keys and then @tail's. It can be read backwards, so the tail starts upwards.
 */
static void
add_index (Maker *self, gpointer *head, guint n_head, gpointer *tail, guint n_tail)
{
  const DbaTable *table = self->source->table;
  g_autoptr (DbaIndexSpec) spec =
      dba_index_spec_new (&self->indexer->grammar, table->schema, table->name);

  for (guint i = 0; i < n_head; i++)
    add_key (self, spec, head[i], FALSE);
  for (guint i = 0; i < n_tail; i++)
    add_key (self, spec, tail[i],
             ((DbaNeed *) tail[i])->descending != ((DbaNeed *) tail[0])->descending);

  if (spec->keys->len > 0 && spec->keys->len <= MAX_KEYS
      && self->specs->len - self->first < MAX_PER_SOURCE
      && (self->indexer->fit == NULL || self->indexer->fit (spec, table)) && !is_known (self, spec))
    g_ptr_array_add (self->specs, g_steal_pointer (&spec));
}

static void
add_indexes (Maker *self)
{
  GPtrArray *needs = self->source->needs;
  g_autoptr (GPtrArray) equal = select_needs (self->source, DBA_NEED_EQUAL);
  g_autoptr (GPtrArray) order = select_needs (self->source, DBA_NEED_ORDER);
  g_autoptr (GPtrArray) group = select_needs (self->source, DBA_NEED_GROUP);
  guint n_equal = MIN (equal->len, MAX_EQUALITIES);

  add_index (self, equal->pdata, n_equal, NULL, 0);
  add_index (self, equal->pdata, n_equal, order->pdata, order->len);
  add_index (self, equal->pdata, n_equal, group->pdata, group->len);

  for (guint i = 0; i < needs->len; i++)
    {
      DbaNeedKind kind = ((DbaNeed *) needs->pdata[i])->kind;
      gpointer *need = &needs->pdata[i];

      if (kind == DBA_NEED_ORDER || kind == DBA_NEED_GROUP)
        continue;

      add_index (self, need, 1, NULL, 0);
      if (kind == DBA_NEED_JOIN)
        {
          add_index (self, need, 1, equal->pdata, n_equal);
          add_index (self, need, 1, order->pdata, order->len);
        }
      else if (kind == DBA_NEED_RANGE || kind == DBA_NEED_PATTERN)
        add_index (self, equal->pdata, n_equal, need, 1);
    }

  add_index (self, NULL, 0, order->pdata, order->len);
}

GPtrArray *
dba_query_needs_suggest (DbaQueryNeeds *self, const DbaIndexer *indexer)
{
  GPtrArray *specs = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_index_spec_free);

  for (guint i = 0; i < self->sources->len; i++)
    add_indexes (&(Maker){ indexer, self->sources->pdata[i], specs, specs->len });

  return specs;
}
