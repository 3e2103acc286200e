#include "ui/plan/dba-plan-scene.h"

#define MARGIN 20
#define STRIDE (DBA_PLAN_CARD_WIDTH + 18)
#define LEVEL (DBA_PLAN_CARD_HEIGHT + DBA_PLAN_LEVEL_GAP)
#define MAP_WIDTH 132
#define MAP_HEIGHT 96
#define MAP_MARGIN 12
#define MAX_EXPORT_SIDE 8000.0

/* How far a subtree reaches to each side of its root, on one of its levels. */
typedef struct
{
  double left, right;
} Reach;

/* Each subtree goes as close to those before it as every level allows, and the parent over the
 * middle. Leaves each child's offset from its parent in @lefts. Returns: (element-type Reach) */
static GArray *
place (const DbaPlanNode *node, double *lefts)
{
  GArray *outline = g_array_new (FALSE, TRUE, sizeof (Reach));
  double offset = 0;

  for (guint i = 0; i < node->children->len; i++)
    {
      const DbaPlanNode *child = node->children->pdata[i];
      g_autoptr (GArray) next = place (child, lefts);
      guint n_shared = MIN (outline->len, next->len);

      for (guint level = 0; level < n_shared; level++)
        offset = MAX (offset, g_array_index (outline, Reach, level).right + STRIDE
                                  - g_array_index (next, Reach, level).left);

      g_array_set_size (outline, MAX (outline->len, next->len));
      for (guint level = 0; level < next->len; level++)
        {
          Reach *reach = &g_array_index (outline, Reach, level);

          reach->right = g_array_index (next, Reach, level).right + offset;
          if (level >= n_shared)
            reach->left = g_array_index (next, Reach, level).left + offset;
        }
      lefts[child->id] = offset;
    }

  offset = round (offset / 2);
  for (guint i = 0; i < node->children->len; i++)
    lefts[((DbaPlanNode *) node->children->pdata[i])->id] -= offset;
  for (guint level = 0; level < outline->len; level++)
    {
      g_array_index (outline, Reach, level).left -= offset;
      g_array_index (outline, Reach, level).right -= offset;
    }

  return g_array_prepend_vals (outline, &(Reach){ 0 }, 1);
}

void
dba_plan_scene_init (DbaPlanScene *self, DbaPlan *plan)
{
  GArray *array = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (double)), plan->nodes->len);
  double *lefts = &g_array_index (array, double, 0);
  g_autoptr (GArray) outline = place (dba_plan_get_root (plan), lefts);
  Reach whole = { 0 };

  for (guint level = 0; level < outline->len; level++)
    {
      whole.left = MIN (whole.left, g_array_index (outline, Reach, level).left);
      whole.right = MAX (whole.right, g_array_index (outline, Reach, level).right);
    }

  lefts[0] = MARGIN - whole.left;
  for (guint i = 1; i < plan->nodes->len; i++)
    lefts[i] += lefts[((DbaPlanNode *) plan->nodes->pdata[i])->parent->id];

  *self = (DbaPlanScene){
    .plan = dba_plan_ref (plan),
    .lefts = array,
    .width = whole.right - whole.left + DBA_PLAN_CARD_WIDTH + 2 * MARGIN,
    .height = outline->len * LEVEL - DBA_PLAN_LEVEL_GAP + 2 * MARGIN,
    .selected = -1,
    .zoom = 1,
  };
}

void
dba_plan_scene_clear (DbaPlanScene *self)
{
  g_clear_pointer (&self->plan, dba_plan_unref);
  g_clear_pointer (&self->lefts, g_array_unref);
}

static const DbaPlanNode *
get_node (const DbaPlanScene *self, guint id)
{
  return self->plan->nodes->pdata[id];
}

graphene_rect_t
dba_plan_scene_get_card (const DbaPlanScene *self, guint id)
{
  return GRAPHENE_RECT_INIT (g_array_index (self->lefts, double, id),
                             MARGIN + get_node (self, id)->depth * LEVEL, DBA_PLAN_CARD_WIDTH,
                             DBA_PLAN_CARD_HEIGHT);
}

int
dba_plan_scene_pick (const DbaPlanScene *self, double x, double y)
{
  graphene_point_t point = { self->x + x / self->zoom, self->y + y / self->zoom };

  for (guint i = 0; i < self->lefts->len; i++)
    {
      graphene_rect_t card = dba_plan_scene_get_card (self, i);

      if (graphene_rect_contains_point (&card, &point))
        return i;
    }

  return -1;
}

/* In the plan's order, the nodes of one level come from left to right. */
int
dba_plan_scene_find_next (const DbaPlanScene *self, int dx, int dy)
{
  const DbaPlanNode *node = get_node (self, MAX (self->selected, 0));
  const DbaPlanNode *busiest = NULL;

  if (self->selected < 0)
    return 0;
  if (dy < 0)
    return node->parent != NULL ? (int) node->parent->id : -1;

  for (guint i = 0; dy > 0 && i < node->children->len; i++)
    {
      const DbaPlanNode *child = node->children->pdata[i];

      if (busiest == NULL || child->total_ms > busiest->total_ms)
        busiest = child;
    }
  if (busiest != NULL)
    return busiest->id;

  for (int i = self->selected + dx; dx != 0 && i >= 0 && i < (int) self->lefts->len; i += dx)
    if (get_node (self, i)->depth == node->depth)
      return i;

  return -1;
}

gboolean
dba_plan_scene_get_map (const DbaPlanScene *self, int width, int height, graphene_rect_t *map)
{
  double scale = MIN (MAP_WIDTH / self->width, MAP_HEIGHT / self->height);
  double map_width = MAX (round (self->width * scale), 24);
  double map_height = MAX (round (self->height * scale), 24);

  *map = GRAPHENE_RECT_INIT (MAP_MARGIN, height - MAP_MARGIN - map_height, map_width, map_height);
  return height > 2 * MAP_HEIGHT
         && ((self->width - 2 * MARGIN) * self->zoom > width
             || (self->height - 2 * MARGIN) * self->zoom > height);
}

static void
free_copy (gpointer scene)
{
  dba_plan_scene_clear (scene);
  g_free (scene);
}

DbaPicture *
dba_plan_scene_new_picture (const DbaPlanScene *self, GtkWidget *widget, int width, int height)
{
  dba_plan_ref (self->plan);
  g_array_ref (self->lefts);

  return dba_picture_new (widget, (DbaPicture){ width, height, .draw = dba_plan_scene_draw,
                                                .data = g_memdup2 (self, sizeof *self),
                                                .destroy_data = free_copy });
}

DbaPicture *
dba_plan_scene_new_export (const DbaPlanScene *self, GtkWidget *widget)
{
  DbaPlanScene whole = *self;

  whole.selected = -1;
  whole.x = whole.y = 0;
  whole.zoom = MIN (1, MAX_EXPORT_SIDE / MAX (self->width, self->height));

  return dba_plan_scene_new_picture (&whole, widget, ceil (self->width * whole.zoom),
                                     ceil (self->height * whole.zoom));
}
