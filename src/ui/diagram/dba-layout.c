#include "ui/diagram/dba-layout.h"

#include <math.h>

#define GAP 56.0f
#define ASPECT 1.5

/* Boxes that move as one. */
typedef struct
{
  GArray *members;
  GArray *joins; /* those with lanes to move as well */
  guint rank;    /* the size of the whole group, or 0 for a box that stands alone */
  graphene_rect_t bounds;
} Block;

static GArray *
new_indexes (void)
{
  return g_array_new (FALSE, FALSE, sizeof (guint));
}

static void
block_clear (gpointer data)
{
  Block *block = data;

  g_array_unref (block->members);
  g_array_unref (block->joins);
}

/* For each box, the indexes of its edges. */
static GPtrArray *
list_incident (guint n_boxes, GArray *edges)
{
  GPtrArray *incident = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint i = 0; i < n_boxes; i++)
    g_ptr_array_add (incident, new_indexes ());
  for (guint i = 0; i < edges->len; i++)
    if (DBA_EDGE (edges, i)->from != DBA_EDGE (edges, i)->to)
      {
        g_array_append_val (incident->pdata[DBA_EDGE (edges, i)->from], i);
        g_array_append_val (incident->pdata[DBA_EDGE (edges, i)->to], i);
      }

  return incident;
}

static Block
collect_group (guint first, GArray *edges, GPtrArray *incident, gboolean *seen)
{
  g_autoptr (GArray) pending = new_indexes ();
  Block group = { new_indexes (), new_indexes () };

  seen[first] = TRUE;
  g_array_append_val (pending, first);
  while (pending->len > 0)
    {
      guint box = DBA_INDEX (pending, pending->len - 1);
      GArray *own = incident->pdata[box];

      g_array_set_size (pending, pending->len - 1);
      g_array_append_val (group.members, box);
      for (guint i = own->len; i-- > 0;)
        {
          const DbaEdge *edge = DBA_EDGE (edges, DBA_INDEX (own, i));
          guint other = edge->from == box ? edge->to : edge->from;

          if (edge->from == box)
            g_array_append_val (group.joins, DBA_INDEX (own, i));
          if (!seen[other])
            g_array_append_val (pending, other);
          seen[other] = TRUE;
        }
    }

  group.rank = group.members->len;
  return group;
}

static void
measure_block (Block *block, GArray *frames, GArray *edges)
{
  block->bounds = *DBA_FRAME (frames, DBA_INDEX (block->members, 0));
  for (guint i = 1; i < block->members->len; i++)
    graphene_rect_union (&block->bounds, DBA_FRAME (frames, DBA_INDEX (block->members, i)),
                         &block->bounds);
  for (guint i = 0; i < block->joins->len; i++)
    {
      GArray *lanes = DBA_EDGE (edges, DBA_INDEX (block->joins, i))->lanes;

      for (guint j = 0; lanes != NULL && j < lanes->len; j++)
        graphene_rect_union (&block->bounds, DBA_FRAME (lanes, j), &block->bounds);
    }
}

static void
move_block (const Block *block, GArray *frames, GArray *edges, float x, float y)
{
  float dx = x - block->bounds.origin.x, dy = y - block->bounds.origin.y;

  for (guint i = 0; i < block->members->len; i++)
    graphene_rect_offset (DBA_FRAME (frames, DBA_INDEX (block->members, i)), dx, dy);
  for (guint i = 0; i < block->joins->len; i++)
    {
      GArray *lanes = DBA_EDGE (edges, DBA_INDEX (block->joins, i))->lanes;

      for (guint j = 0; lanes != NULL && j < lanes->len; j++)
        graphene_rect_offset (DBA_FRAME (lanes, j), dx, dy);
    }
}

static int
compare_blocks (gconstpointer a, gconstpointer b)
{
  return (int) ((const Block *) b)->rank - (int) ((const Block *) a)->rank;
}

/* In rows, the largest groups first. The sort is stable. */
static void
pack (GArray *blocks, GArray *frames, GArray *edges)
{
  double area = 0, width = 0;
  float x = 0, y = 0, bottom = 0;

  g_array_sort (blocks, compare_blocks);
  for (guint i = 0; i < blocks->len; i++)
    {
      Block *block = &g_array_index (blocks, Block, i);

      measure_block (block, frames, edges);
      area += (block->bounds.size.width + GAP) * (block->bounds.size.height + GAP);
      width = MAX (width, block->bounds.size.width);
    }
  width = MAX (width, sqrt (area * ASPECT));

  for (guint i = 0; i < blocks->len; i++)
    {
      const Block *block = &g_array_index (blocks, Block, i);

      if (x > 0 && x + block->bounds.size.width > width)
        {
          x = 0;
          y = bottom + GAP;
        }
      move_block (block, frames, edges, x, y);
      x += block->bounds.size.width + GAP;
      bottom = MAX (bottom, y + block->bounds.size.height);
    }
}

/* Takes @block if it can be drawn in layers. */
static gboolean
add_layered (GArray *blocks, const Block *block, GArray *frames, GArray *edges)
{
  if (block->members->len < 2 || block->members->len > DBA_MAX_LAYERED
      || !dba_layout_in_layers (frames, edges, block->members, block->joins))
    return FALSE;

  g_array_append_vals (blocks, block, 1);
  return TRUE;
}

/* Takes @block. */
static void
add_singly (GArray *blocks, Block *block)
{
  for (guint i = 0; i < block->members->len; i++)
    {
      Block single = { new_indexes (), new_indexes () };

      g_array_append_val (single.members, DBA_INDEX (block->members, i));
      g_array_append_val (blocks, single);
    }
  block_clear (block);
}

/* Takes @group. Its parts keep the order of the boxes, so that a schema's stay together. */
static void
add_in_parts (GArray *blocks, Block *group, GArray *frames, GArray *edges)
{
  g_autofree guint *leaders = dba_layout_find_parts (frames->len, edges, group->joins);
  g_autofree Block *parts = g_new0 (Block, frames->len);

  for (guint i = 0; i < group->members->len; i++)
    {
      Block *part = &parts[leaders[DBA_INDEX (group->members, i)]];

      if (part->members == NULL)
        *part = (Block){ new_indexes (), new_indexes (), group->rank };
      g_array_append_val (part->members, DBA_INDEX (group->members, i));
    }
  for (guint i = 0; i < group->joins->len; i++)
    {
      const DbaEdge *edge = DBA_EDGE (edges, DBA_INDEX (group->joins, i));

      if (leaders[edge->from] == leaders[edge->to])
        g_array_append_val (parts[leaders[edge->from]].joins, DBA_INDEX (group->joins, i));
    }

  for (guint i = 0; i < frames->len; i++)
    if (parts[i].members != NULL && !add_layered (blocks, &parts[i], frames, edges))
      add_singly (blocks, &parts[i]);
  block_clear (group);
}

void
dba_layout_arrange (GArray *frames, GArray *edges)
{
  g_autoptr (GPtrArray) incident = list_incident (frames->len, edges);
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  g_autofree gboolean *seen = g_new0 (gboolean, frames->len);

  g_array_set_clear_func (blocks, block_clear);
  for (guint i = 0; i < frames->len; i++)
    if (!seen[i])
      {
        Block group = collect_group (i, edges, incident, seen);

        if (group.members->len == 1)
          add_singly (blocks, &group);
        else if (!add_layered (blocks, &group, frames, edges))
          add_in_parts (blocks, &group, frames, edges);
      }

  pack (blocks, frames, edges);
}
