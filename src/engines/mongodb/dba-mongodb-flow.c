#include "engines/mongodb/dba-mongodb-flow.h"

#include "db/dba-documents.h"

#define MAX_WORK 5000000
#define WORK_OF_A_FLOW 25
#define MAX_DEPTH 3000

/* The origin that stands for a whole document, with the fields that no sample has shown. */
#define WHOLE "*"

typedef enum
{
  STORED, /* the field @name of @source, or with no name its document */
  MEMBER, /* as @second, but with @first under the key @name */
  EITHER,
  BLEND, /* of @first */
} Kind;

struct _DbaMongodbFlow
{
  Kind kind;
  DbaMongodbSource *source;
  char *name;
  DbaMongodbFlow *first;
  DbaMongodbFlow *second;

  guint depth;
  gboolean is_computed;
  GHashTable *members; /* those that have been asked for, since flows share their parts */
  guint visited_by;
};

struct _DbaMongodbFlows
{
  GPtrArray *flows;
  GPtrArray *sources;
  guint64 work;
  guint n_walks;
};

static void
flow_free (gpointer data)
{
  DbaMongodbFlow *flow = data;

  g_free (flow->name);
  g_clear_pointer (&flow->members, g_hash_table_unref);
  g_free (flow);
}

static void
source_free (gpointer data)
{
  DbaMongodbSource *source = data;

  g_clear_pointer (&source->sample, dba_mongodb_sample_free);
  bson_destroy (source->options);
  g_hash_table_unref (source->origins);
  g_free (source);
}

DbaMongodbFlows *
dba_mongodb_flows_new (void)
{
  DbaMongodbFlows *self = g_new0 (DbaMongodbFlows, 1);

  self->flows = g_ptr_array_new_with_free_func (flow_free);
  self->sources = g_ptr_array_new_with_free_func (source_free);
  return self;
}

void
dba_mongodb_flows_free (DbaMongodbFlows *self)
{
  g_ptr_array_unref (self->flows);
  g_ptr_array_unref (self->sources);
  g_free (self);
}

gboolean
dba_mongodb_flows_are_spent (DbaMongodbFlows *self)
{
  return self->work > MAX_WORK;
}

void
dba_mongodb_flows_add_source (DbaMongodbFlows *self, DbaRelation *relation, bson_t *options,
                              DbaMongodbSample *sample)
{
  DbaMongodbSource source = { relation, sample, options,
                              g_hash_table_new (g_str_hash, g_str_equal) };

  g_ptr_array_add (self->sources, g_memdup2 (&source, sizeof source));
}

DbaMongodbSource *
dba_mongodb_flows_get_source (DbaMongodbFlows *self, const char *database, const char *name)
{
  for (guint i = 0; i < self->sources->len; i++)
    {
      DbaMongodbSource *source = self->sources->pdata[i];

      if (g_str_equal (source->relation->schema, database)
          && g_str_equal (source->relation->name, name))
        return source;
    }

  return NULL;
}

static DbaMongodbFlow *
make (DbaMongodbFlows *flows, Kind kind, const char *name, DbaMongodbFlow *first,
      DbaMongodbFlow *second)
{
  DbaMongodbFlow *flow = g_new0 (DbaMongodbFlow, 1);

  *flow = (DbaMongodbFlow){ kind, NULL, g_strdup (name), first, second };
  flow->depth = 1 + MAX (first != NULL ? first->depth : 0, second != NULL ? second->depth : 0);
  flow->is_computed =
      kind == BLEND || (kind == EITHER && (first->is_computed || second->is_computed));
  flows->work += flow->depth > MAX_DEPTH ? MAX_WORK : WORK_OF_A_FLOW + strlen (name ?: "") / 8;
  g_ptr_array_add (flows->flows, flow);
  return flow;
}

static DbaMongodbFlow *
make_stored (DbaMongodbFlows *flows, DbaMongodbSource *source, const char *path)
{
  DbaMongodbFlow *flow = make (flows, STORED, path, NULL, NULL);

  flow->source = source;
  return flow;
}

DbaMongodbFlow *
dba_mongodb_flow_stored (DbaMongodbFlows *flows, DbaMongodbSource *source)
{
  return make_stored (flows, source, NULL);
}

DbaMongodbFlow *
dba_mongodb_flow_either (DbaMongodbFlows *flows, DbaMongodbFlow *a, DbaMongodbFlow *b)
{
  return a == NULL || b == NULL || a == b ? a ?: b : make (flows, EITHER, NULL, a, b);
}

DbaMongodbFlow *
dba_mongodb_flow_blend (DbaMongodbFlows *flows, DbaMongodbFlow *flow)
{
  return flow == NULL || flow->kind == BLEND ? flow : make (flows, BLEND, NULL, flow, NULL);
}

DbaMongodbFlow *
dba_mongodb_flow_measure (DbaMongodbFlows *flows, DbaMongodbFlow *flow)
{
  return flow != NULL && flow->is_computed ? dba_mongodb_flow_blend (flows, flow) : NULL;
}

static DbaMongodbFlow *
find_member (DbaMongodbFlows *flows, DbaMongodbFlow *flow, const char *key)
{
  g_autofree char *path = NULL;

  if (flow->kind == EITHER)
    return dba_mongodb_flow_either (flows, dba_mongodb_flow_get_member (flows, flow->first, key),
                                    dba_mongodb_flow_get_member (flows, flow->second, key));

  path = flow->name != NULL ? g_strjoin (".", flow->name, key, NULL) : g_strdup (key);
  return make_stored (flows, flow->source, path);
}

DbaMongodbFlow *
dba_mongodb_flow_get_member (DbaMongodbFlows *flows, DbaMongodbFlow *flow, const char *key)
{
  gpointer member = NULL;

  for (; flow != NULL && flow->kind == MEMBER; flow = flow->second)
    if (g_str_equal (flow->name, key))
      return flow->first;

  if (flow == NULL || flow->kind == BLEND)
    return flow;

  if (flow->members == NULL)
    flow->members = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (!g_hash_table_lookup_extended (flow->members, key, NULL, &member))
    {
      flows->work += WORK_OF_A_FLOW + strlen (key) / 8;
      member = find_member (flows, flow, key);
      g_hash_table_insert (flow->members, g_strdup (key), member);
    }

  return member;
}

DbaMongodbFlow *
dba_mongodb_flow_get (DbaMongodbFlows *flows, DbaMongodbFlow *flow, const char *path)
{
  g_auto (GStrv) keys = g_strsplit (path, ".", -1);

  for (char **key = keys; *key != NULL && !dba_mongodb_flows_are_spent (flows); key++)
    flow = dba_mongodb_flow_get_member (flows, flow, *key);

  return flow;
}

DbaMongodbFlow *
dba_mongodb_flow_set (DbaMongodbFlows *flows, DbaMongodbFlow *flow, const char *path,
                      DbaMongodbFlow *value)
{
  g_auto (GStrv) keys = g_strsplit (path, ".", -1);
  g_autoptr (GPtrArray) holders = g_ptr_array_new ();

  for (char **key = keys; *key != NULL && !dba_mongodb_flows_are_spent (flows); key++)
    {
      g_ptr_array_add (holders, flow);
      flow = dba_mongodb_flow_get_member (flows, flow, *key);
    }

  for (guint i = holders->len; i-- > 0;)
    value = make (flows, MEMBER, keys[i], value, holders->pdata[i]);

  return value;
}

DbaMongodbSource *
dba_mongodb_flow_get_place (DbaMongodbFlow *flow, const char **path)
{
  if (flow == NULL || flow->kind != STORED || flow->name == NULL || flow->source->sample == NULL)
    return NULL;

  *path = flow->name;
  return flow->source;
}

static const DbaMongodbField *
get_field (DbaMongodbSource *source, const char *path)
{
  return source->sample != NULL ? g_hash_table_lookup (source->sample->by_path, path) : NULL;
}

/* A name is not suspect if its type is a number's or a date's, so a field of several has none. */
static DbaOrigin *
ensure_origin (DbaMongodbSource *source, const char *path)
{
  DbaOrigin *origin = g_hash_table_lookup (source->origins, path);
  const DbaMongodbField *field = get_field (source, path);
  g_autofree char *type = NULL;

  if (origin != NULL)
    return origin;

  if (field != NULL && field->types->len == 1)
    type = dba_mongodb_field_dup_type (field);
  origin = dba_relation_add_origin (source->relation, path, type ?: "mixed");
  g_hash_table_insert (source->origins, origin->name, origin);
  return origin;
}

/* A field holds those below it. And one within an array is judged with that array, since its
 * values can be sampled only as the one column. */
static void
collect_stored (DbaMongodbFlows *flows, DbaMongodbFlow *flow, GHashTable *origins)
{
  DbaMongodbSource *source = flow->source;
  g_autofree char *below = flow->name != NULL ? g_strconcat (flow->name, ".", NULL) : g_strdup ("");

  g_hash_table_add (origins, ensure_origin (source, flow->name ?: WHOLE));
  for (guint i = 0; source->sample != NULL && i < source->sample->fields->len; i++)
    {
      const DbaMongodbField *field = source->sample->fields->pdata[i];

      flows->work++;
      if (g_str_has_prefix (field->path, below)
          || (g_str_has_prefix (below, field->path) && below[strlen (field->path)] == '.'
              && dba_mongodb_field_has_type (field, "array")))
        g_hash_table_add (origins, ensure_origin (source, field->path));
    }
}

void
dba_mongodb_flow_collect (DbaMongodbFlows *flows, DbaMongodbFlow *flow, GHashTable *origins)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();
  guint walk = ++flows->n_walks;

  g_ptr_array_add (pending, flow);
  while (pending->len > 0)
    {
      flow = g_ptr_array_steal_index_fast (pending, pending->len - 1);
      if (flow == NULL || flow->visited_by == walk)
        continue;

      flows->work++;
      flow->visited_by = walk;
      if (flow->kind == STORED)
        collect_stored (flows, flow, origins);
      g_ptr_array_add (pending, flow->first);
      g_ptr_array_add (pending, flow->second);
    }
}

/* Where a stored object is passed on, that column may hold fields of any name, and is masked. */
static void
collect_other_fields (DbaMongodbFlows *flows, DbaMongodbFlow *documents, GHashTable *origins)
{
  g_autoptr (GList) known = NULL;

  dba_mongodb_flow_collect (flows, documents, origins);
  known = g_hash_table_get_keys (origins);
  for (GList *item = known; item != NULL; item = item->next)
    {
      const DbaOrigin *origin = item->data;
      DbaOrigin *others = NULL;

      if (!g_str_equal (origin->type, "mixed") && !g_str_has_suffix (origin->type, "object"))
        continue;

      others = ensure_origin (
          dba_mongodb_flows_get_source (flows, origin->relation->schema, origin->relation->name),
          DBA_OTHER_FIELDS);
      others->secret = TRUE;
      g_hash_table_add (origins, others);
    }
}

/* Any dot in the name may be a stored key's own, which no stage's path reaches. */
void
dba_mongodb_flow_collect_column (DbaMongodbFlows *flows, DbaMongodbFlow *documents,
                                 const char *name, GHashTable *origins)
{
  if (g_str_equal (name, DBA_OTHER_FIELDS))
    collect_other_fields (flows, documents, origins);

  for (const char *dot = NULL; documents != NULL; name = dot + 1)
    {
      g_autofree char *key = NULL;

      dba_mongodb_flow_collect (flows, dba_mongodb_flow_get_member (flows, documents, name),
                                origins);
      if ((dot = strchr (name, '.')) == NULL)
        break;

      key = g_strndup (name, dot - name);
      documents = dba_mongodb_flow_get_member (flows, documents, key);
    }
}
