#include "db/dba-plan-build.h"

#include "base/dba-error.h"
#include "base/dba-json.h"

#include <glib/gi18n.h>

/* PostgreSQL's own ceiling for an estimate. Products of such figures stay finite. */
#define MAX_FIGURE 1e100

/* Longer than any engine allows. */
#define MAX_NAME_CHARS 500

static void
clear_detail (gpointer data)
{
  DbaPlanDetail *detail = data;

  g_free (detail->name);
  g_free (detail->value);
}

static GArray *
new_details (void)
{
  GArray *details = g_array_new (FALSE, FALSE, sizeof (DbaPlanDetail));

  g_array_set_clear_func (details, clear_detail);
  return details;
}

static void
clear_finding (gpointer data)
{
  g_free (((DbaPlanFinding *) data)->message);
}

static void
free_node (gpointer data)
{
  DbaPlanNode *node = data;

  g_ptr_array_unref (node->children);
  g_array_unref (node->details);
  g_free (node->operation);
  g_free (node->label);
  g_free (node->schema);
  g_free (node->relation);
  g_free (node->alias);
  g_free (node->index);
  g_free (node->filter);
  g_free (node->index_condition);
  g_free (node->join_condition);
  g_strfreev (node->sort_keys);
  g_strfreev (node->group_keys);
  g_free (node);
}

DbaPlan *
dba_plan_new (const char *engine)
{
  DbaPlan *self = g_atomic_rc_box_new0 (DbaPlan);

  self->engine = g_strdup (engine);
  self->execution_ms = self->planning_ms = self->rows = NAN;
  self->details = new_details ();
  self->nodes = g_ptr_array_new_with_free_func (free_node);
  self->findings = g_array_new (FALSE, FALSE, sizeof (DbaPlanFinding));
  g_array_set_clear_func (self->findings, clear_finding);
  return self;
}

DbaPlan *
dba_plan_ref (DbaPlan *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_plan (gpointer data)
{
  DbaPlan *self = data;

  g_free (self->engine);
  g_free (self->sql);
  g_free (self->raw);
  g_array_unref (self->details);
  g_array_unref (self->findings);
  g_ptr_array_unref (self->nodes);
}

void
dba_plan_unref (DbaPlan *self)
{
  g_atomic_rc_box_release_full (self, clear_plan);
}

DbaPlanNode *
dba_plan_get_root (const DbaPlan *self)
{
  return self->nodes->pdata[0];
}

gboolean
dba_plan_uses_index (const DbaPlan *self, const char *name)
{
  for (guint i = 0; i < self->nodes->len; i++)
    {
      const char *index = ((DbaPlanNode *) self->nodes->pdata[i])->index ?: "";
      g_auto (GStrv) merged = g_strsplit_set (index, ", ", -1);

      if (g_str_equal (index, name) || g_strv_contains ((const char *const *) merged, name))
        return TRUE;
    }

  return FALSE;
}

DbaPlanNode *
dba_plan_add_node (DbaPlan *self, DbaPlanKind kind, const char *operation)
{
  DbaPlanNode *node = g_new0 (DbaPlanNode, 1);

  node->kind = kind;
  node->operation = g_strdup (operation);
  node->children = g_ptr_array_new ();
  node->details = new_details ();
  node->processes = 1;
  node->estimated_rows = node->rows = node->rows_removed = node->table_rows = node->loops = NAN;
  node->total_ms = node->self_ms = node->total_cost = node->self_cost = NAN;
  node->buffers = node->self_buffers = node->buffers_read = node->spilled_kb = NAN;
  g_ptr_array_add (self->nodes, node);
  return node;
}

void
dba_plan_node_adopt (DbaPlanNode *parent, DbaPlanNode *child)
{
  child->parent = parent;
  g_ptr_array_add (parent->children, child);
}

void
dba_plan_add_detail (GArray *details, const char *name, const char *value)
{
  DbaPlanDetail detail = { g_strdup (name), g_strdup (value) };

  g_array_append_val (details, detail);
}

static void
append_value (GString *text, JsonNode *value)
{
  if (json_node_get_value_type (value) == G_TYPE_STRING)
    g_string_append (text, json_node_get_string (value));
  else
    dba_json_append_node (text, value);
}

static void
add_value (GArray *details, const char *name, JsonNode *value)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (JSON_NODE_HOLDS_OBJECT (value))
    {
      JsonObjectIter iter;
      const char *member = NULL;
      JsonNode *inner = NULL;

      json_object_iter_init_ordered (&iter, json_node_get_object (value));
      while (json_object_iter_next_ordered (&iter, &member, &inner))
        {
          g_autofree char *outer = g_utf8_substring (name, 0, MIN (g_utf8_strlen (name, -1), 80));

          g_string_printf (text, "%s › %s", outer, member);
          add_value (details, text->str, inner);
        }
      return;
    }

  if (!JSON_NODE_HOLDS_ARRAY (value))
    append_value (text, value);
  else
    for (guint i = 0; i < json_array_get_length (json_node_get_array (value)); i++)
      {
        JsonNode *element = json_array_get_element (json_node_get_array (value), i);

        if (JSON_NODE_HOLDS_OBJECT (element))
          {
            g_autofree char *numbered = g_strdup_printf ("%s %u", name, i + 1);

            add_value (details, numbered, element);
          }
        else
          append_value (g_string_append (text, text->len > 0 ? ", " : ""), element);
      }

  if (text->len > 0)
    dba_plan_add_detail (details, name, text->str);
}

void
dba_plan_add_details (GArray *details, JsonObject *object, const char *const *skipped)
{
  JsonObjectIter iter;
  const char *name = NULL;
  JsonNode *value = NULL;

  json_object_iter_init_ordered (&iter, object);
  while (json_object_iter_next_ordered (&iter, &name, &value))
    if (!g_strv_contains (skipped, name) && !JSON_NODE_HOLDS_NULL (value))
      add_value (details, name, value);
}

double
dba_plan_read_figure (JsonObject *object, const char *name)
{
  const char *text = dba_json_get_string (object, name);
  double figure = dba_json_get_double (object, name, NAN);

  if (text != NULL && g_ascii_isdigit (*text))
    figure = g_ascii_strtod (text, NULL);

  return figure >= 0 ? MIN (figure, MAX_FIGURE) : NAN;
}

/* Names are drawn on the main loop, and a file may hold anything. */
static void
cut_names (DbaPlanNode *node)
{
  char *names[] = { node->operation, node->label, node->relation, node->alias, node->index };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (names[i] != NULL && g_utf8_strlen (names[i], -1) > MAX_NAME_CHARS)
      *g_utf8_offset_to_pointer (names[i], MAX_NAME_CHARS) = '\0';
}

static gboolean
number_nodes (DbaPlanNode *node, guint depth, guint *next_id)
{
  cut_names (node);
  node->id = (*next_id)++;
  node->depth = depth;
  if (depth >= DBA_PLAN_MAX_DEPTH)
    return FALSE;

  for (guint i = 0; i < node->children->len; i++)
    if (!number_nodes (node->children->pdata[i], depth + 1, next_id))
      return FALSE;

  return TRUE;
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  return (int) (*(DbaPlanNode *const *) a)->id - (int) (*(DbaPlanNode *const *) b)->id;
}

void
dba_plan_share_out (DbaPlan *self, gsize total_offset, gsize own_offset)
{
  g_autofree double *below = g_new0 (double, self->nodes->len);

  for (guint i = self->nodes->len; i-- > 0;)
    {
      DbaPlanNode *node = self->nodes->pdata[i];
      double *total = G_STRUCT_MEMBER_P (node, total_offset);

      *total = isnan (*total) ? below[i] : *total;
      G_STRUCT_MEMBER (double, node, own_offset) = MAX (*total - below[i], 0);
      if (node->parent != NULL)
        below[node->parent->id] += *total;
    }
}

void
dba_plan_share_time (DbaPlan *self)
{
  dba_plan_share_out (self, offsetof (DbaPlanNode, total_ms), offsetof (DbaPlanNode, self_ms));
  for (guint i = 0; i < self->nodes->len; i++)
    ((DbaPlanNode *) self->nodes->pdata[i])->loops = 1;
}

gboolean
dba_plan_arrange (DbaPlan *self, GError **error)
{
  DbaPlanNode *root = self->nodes->len > 0 ? self->nodes->pdata[0] : NULL;
  guint n_reached = 0;

  while (root != NULL && root->parent != NULL)
    root = root->parent;

  if (root == NULL)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("The plan has no steps"));
  else if (self->nodes->len > DBA_PLAN_MAX_NODES)
    g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("The plan has more than %'d steps"),
                 DBA_PLAN_MAX_NODES);
  else if (!number_nodes (root, 0, &n_reached))
    g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("The plan nests more than %d steps deep"),
                 DBA_PLAN_MAX_DEPTH);
  else if (n_reached != self->nodes->len)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED,
                         _ ("The plan’s steps do not form one tree"));
  else
    {
      g_ptr_array_sort (self->nodes, compare_ids);
      return TRUE;
    }

  return FALSE;
}
