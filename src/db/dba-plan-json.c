/* A plan as scripts read it and as it is stored. */

#include "db/dba-plan-build.h"

#include "base/dba-error.h"
#include "base/dba-json.h"

#include <glib/gi18n.h>

typedef enum
{
  TEXT,
  TEXTS,
  FIGURE,
  FLAG,
  DETAILS,
} Type;

typedef struct
{
  const char *name;
  gsize offset;
  Type type;
  gboolean always; /* null where it is unknown; the others are left out */
} Field;

/* clang-format off */
#define PLAN(member, ...) { #member, offsetof (DbaPlan, member), __VA_ARGS__ }
#define NODE(member, ...) { #member, offsetof (DbaPlanNode, member), __VA_ARGS__ }
/* clang-format on */

static const Field plan_fields[] = {
  PLAN (engine, TEXT),
  PLAN (sql, TEXT),
  PLAN (analyzed, FLAG, TRUE),
  PLAN (stops_early, FLAG),
  PLAN (execution_ms, FIGURE, TRUE),
  PLAN (planning_ms, FIGURE, TRUE),
  PLAN (rows, FIGURE, TRUE),
  PLAN (details, DETAILS),
  { 0 },
};

static const Field node_fields[] = {
  NODE (operation, TEXT, TRUE),
  NODE (label, TEXT),
  NODE (schema, TEXT),
  NODE (relation, TEXT, TRUE),
  NODE (alias, TEXT),
  NODE (index, TEXT),
  NODE (filter, TEXT),
  NODE (index_condition, TEXT),
  NODE (join_condition, TEXT),
  NODE (sort_keys, TEXTS),
  NODE (group_keys, TEXTS),
  NODE (estimated_rows, FIGURE, TRUE),
  NODE (rows, FIGURE, TRUE),
  NODE (rows_removed, FIGURE),
  NODE (table_rows, FIGURE),
  NODE (loops, FIGURE, TRUE),
  NODE (total_ms, FIGURE, TRUE),
  NODE (self_ms, FIGURE, TRUE),
  NODE (total_cost, FIGURE),
  NODE (self_cost, FIGURE),
  NODE (buffers, FIGURE),
  NODE (self_buffers, FIGURE),
  NODE (buffers_read, FIGURE),
  NODE (spills, FLAG),
  NODE (spilled_kb, FIGURE),
  NODE (automatic_index, FLAG),
  NODE (details, DETAILS),
  { 0 },
};

static const char *const kinds[] = {
  [DBA_PLAN_OTHER] = "other",
  [DBA_PLAN_FULL_SCAN] = "full_scan",
  [DBA_PLAN_INDEX_SCAN] = "index_scan",
  [DBA_PLAN_OTHER_SCAN] = "other_scan",
  [DBA_PLAN_NESTED_LOOP] = "nested_loop",
  [DBA_PLAN_JOIN] = "join",
  [DBA_PLAN_SORT] = "sort",
  [DBA_PLAN_AGGREGATE] = "aggregate",
  [DBA_PLAN_STORE] = "store",
  [DBA_PLAN_GATHER] = "gather",
  [DBA_PLAN_LIMIT] = "limit",
  [DBA_PLAN_WRITE] = "write",
  NULL,
};

static const char *const roles[] = {
  [DBA_PLAN_INPUT] = "input",
  [DBA_PLAN_INIT] = "init",
  [DBA_PLAN_SUBQUERY] = "subquery",
  NULL,
};

/* Six decimals are a nanosecond, and drop the noise that subtraction leaves. */
static void
write_figure (JsonObject *object, const char *name, double figure)
{
  if (figure < 1e15 && figure == floor (figure))
    json_object_set_int_member (object, name, (gint64) figure);
  else
    json_object_set_double_member (object, name, round (figure * 1e6) / 1e6);
}

/* As pairs, since a name may come twice. */
static void
write_details (JsonArray *array, GArray *details)
{
  for (guint i = 0; i < details->len; i++)
    {
      const DbaPlanDetail *detail = &g_array_index (details, DbaPlanDetail, i);
      JsonObject *pair = dba_json_array_add_object (array);

      dba_json_set_string (pair, "name", detail->name);
      dba_json_set_string (pair, "value", detail->value);
    }
}

static void
write_fields (JsonObject *object, gconstpointer from, const Field *field)
{
  for (; field->name != NULL; field++)
    {
      gconstpointer at = (const char *) from + field->offset;

      if (field->always)
        json_object_set_null_member (object, field->name);

      if (field->type == TEXT)
        dba_json_set_string (object, field->name, *(char *const *) at);
      else if (field->type == TEXTS)
        dba_json_set_strv (object, field->name, *(const char *const *const *) at);
      else if (field->type == FIGURE && !isnan (*(const double *) at))
        write_figure (object, field->name, *(const double *) at);
      else if (field->type == FLAG && (field->always || *(const gboolean *) at))
        json_object_set_boolean_member (object, field->name, *(const gboolean *) at);
      else if (field->type == DETAILS && (*(GArray *const *) at)->len > 0)
        write_details (dba_json_add_array (object, field->name), *(GArray *const *) at);
    }
}

JsonObject *
dba_plan_to_json (const DbaPlan *self)
{
  JsonObject *object = json_object_new ();
  JsonArray *array = NULL;

  write_fields (object, self, plan_fields);

  array = dba_json_add_array (object, "nodes");
  for (guint i = 0; i < self->nodes->len; i++)
    {
      const DbaPlanNode *node = self->nodes->pdata[i];
      JsonObject *item = dba_json_array_add_object (array);

      json_object_set_int_member (item, "id", node->id);
      if (node->parent != NULL)
        json_object_set_int_member (item, "parent", node->parent->id);
      else
        json_object_set_null_member (item, "parent");
      dba_json_set_string (item, "kind", kinds[node->kind]);
      dba_json_set_string (item, "role", roles[node->role]);
      if (node->processes > 1)
        json_object_set_int_member (item, "processes", node->processes);
      write_fields (item, node, node_fields);
    }

  array = dba_json_add_array (object, "findings");
  for (guint i = 0; i < self->findings->len; i++)
    {
      const DbaPlanFinding *finding = &g_array_index (self->findings, DbaPlanFinding, i);
      JsonObject *item = dba_json_array_add_object (array);

      json_object_set_int_member (item, "node", finding->node->id);
      dba_json_set_string (item, "kind", dba_plan_finding_kind_get_name (finding->kind));
      dba_json_set_string (item, "message", finding->message);
    }

  dba_json_set_string (object, "raw", self->raw);
  return object;
}

static void
read_details (JsonArray *array, GArray *details)
{
  for (guint i = 0; i < dba_json_array_get_length (array); i++)
    {
      JsonObject *pair = dba_json_array_get_object (array, i);

      dba_plan_add_detail (details, dba_json_get_string (pair, "name") ?: "",
                           dba_json_get_string (pair, "value") ?: "");
    }
}

static void
read_fields (JsonObject *object, gpointer into, const Field *field)
{
  for (; field->name != NULL; field++)
    {
      gpointer at = (char *) into + field->offset;

      if (field->type == TEXT)
        *(char **) at = g_strdup (dba_json_get_string (object, field->name));
      else if (field->type == TEXTS && dba_json_get_array (object, field->name) != NULL)
        *(GStrv *) at = dba_json_dup_strv (object, field->name);
      else if (field->type == FIGURE)
        *(double *) at = dba_plan_read_figure (object, field->name);
      else if (field->type == FLAG)
        *(gboolean *) at = dba_json_get_boolean (object, field->name, FALSE);
      else if (field->type == DETAILS)
        read_details (dba_json_get_array (object, field->name), *(GArray **) at);
    }
}

/* A word from a later release is the first. */
static guint
read_word (JsonObject *object, const char *name, const char *const *words)
{
  for (guint i = 0; words[i] != NULL; i++)
    if (g_strcmp0 (dba_json_get_string (object, name), words[i]) == 0)
      return i;

  return 0;
}

DbaPlan *
dba_plan_from_json (JsonObject *object, GError **error)
{
  g_autoptr (DbaPlan) self = dba_plan_new (NULL);
  JsonArray *nodes = dba_json_get_array (object, "nodes");

  read_fields (object, self, plan_fields);
  self->raw = g_strdup (dba_json_get_string (object, "raw"));

  for (guint i = 0; i < MIN (dba_json_array_get_length (nodes), DBA_PLAN_MAX_NODES + 1); i++)
    {
      JsonObject *item = dba_json_array_get_object (nodes, i);
      DbaPlanNode *node = dba_plan_add_node (self, read_word (item, "kind", kinds), NULL);
      gint64 parent = dba_json_get_int (item, "parent", -1);

      read_fields (item, node, node_fields);
      node->role = read_word (item, "role", roles);
      node->processes = CLAMP (dba_json_get_int (item, "processes", 1), 1, G_MAXINT);
      if (node->operation == NULL || (i > 0 && (parent < 0 || parent >= i)))
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED,
                       _ ("Step %u of the plan has no operation, or no parent before it"), i);
          return NULL;
        }
      if (i > 0)
        dba_plan_node_adopt (self->nodes->pdata[parent], node);
    }

  if (!dba_plan_arrange (self, error))
    return NULL;

  dba_plan_review (self);
  return g_steal_pointer (&self);
}
