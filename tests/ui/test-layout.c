#include "support/test-support.h"
#include "ui/diagram/dba-layout.h"

typedef enum
{
  LOOSE,
  CHAIN,
  STAR,
  RING,
  TREE,
  TANGLE,
  FAMILIES, /* of ten, and every box refers to the first as well */
} Shape;

static const struct Case
{
  const char *path;
  Shape shape;
  guint n_boxes;
  gboolean routed;
} cases[] = {
  { "/layout/nothing", LOOSE, 0 },
  { "/layout/loose-tables", LOOSE, 300 },
  { "/layout/chain", CHAIN, 8, TRUE },
  { "/layout/chain-too-long-for-layers", CHAIN, 100 },
  { "/layout/star", STAR, 80, TRUE },
  { "/layout/star-of-thousands", STAR, 2000 },
  { "/layout/cycle", RING, 5, TRUE },
  { "/layout/two-that-refer-to-each-other", RING, 2, TRUE },
  { "/layout/tree", TREE, 60, TRUE },
  { "/layout/cycles-loops-and-double-keys", TANGLE, 25, TRUE },
  { "/layout/tangle-of-thousands", TANGLE, 2000 },
};

typedef struct
{
  GArray *frames, *edges;
} Drawing;

static void
drawing_clear (Drawing *self)
{
  for (guint i = 0; i < self->edges->len; i++)
    g_clear_pointer (&DBA_EDGE (self->edges, i)->lanes, g_array_unref);
  g_array_unref (self->frames);
  g_array_unref (self->edges);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Drawing, drawing_clear)

static void
join (Drawing *self, guint from, guint to)
{
  g_array_append_vals (self->edges, &(DbaEdge){ from, to, 40 + 10 * (to % 3), 40 }, 1);
}

static Drawing
arrange (Shape shape, guint n_boxes, guint seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Drawing self = { g_array_new (FALSE, FALSE, sizeof (graphene_rect_t)),
                   g_array_new (FALSE, FALSE, sizeof (DbaEdge)) };

  for (guint i = 0; i < n_boxes; i++)
    {
      graphene_rect_t frame = { 0 };

      frame.size.width = g_rand_int_range (random, 140, 300);
      frame.size.height = g_rand_int_range (random, 70, 400);
      g_array_append_val (self.frames, frame);
      if (shape == RING || (shape == CHAIN && i > 0))
        join (&self, i, (i + n_boxes - 1) % n_boxes);
      else if (shape == FAMILIES)
        {
          join (&self, i, 0);
          if (i > 10 && i % 10 != 0)
            join (&self, i, i - i % 10);
        }
      else if (shape != LOOSE && i > 0)
        join (&self, i, shape == STAR ? 0 : g_rand_int_range (random, 0, i));
      if (shape == TANGLE)
        join (&self, i, g_rand_int_range (random, 0, n_boxes));
    }
  dba_layout_arrange (self.frames, self.edges);

  return self;
}

/* A lane has no height, and so is nothing to graphene. */
static gboolean
touch (const graphene_rect_t *a, const graphene_rect_t *b)
{
  return a->origin.x <= b->origin.x + b->size.width && b->origin.x <= a->origin.x + a->size.width
         && a->origin.y <= b->origin.y + b->size.height
         && b->origin.y <= a->origin.y + a->size.height;
}

static void
check_clear (GArray *frames, const graphene_rect_t *area)
{
  for (guint i = 0; i < frames->len; i++)
    g_assert_true (DBA_FRAME (frames, i) == area || !touch (DBA_FRAME (frames, i), area));
}

/* No box lies in a lane, nor in the space that a curve takes from one level stretch to the next. */
static void
check_route (GArray *frames, const DbaEdge *edge)
{
  const graphene_rect_t *from = DBA_FRAME (frames, edge->from), *to = DBA_FRAME (frames, edge->to);
  graphene_rect_t ends[] = { { { to->origin.x, to->origin.y + edge->to_y }, { to->size.width } },
                             { { from->origin.x, from->origin.y + edge->from_y },
                               { from->size.width } } };
  gboolean flipped = from->origin.x < to->origin.x;
  const graphene_rect_t *last = &ends[flipped];

  for (guint i = 0; i <= edge->lanes->len; i++)
    {
      const graphene_rect_t *next =
          i < edge->lanes->len ? DBA_FRAME (edge->lanes, i) : &ends[!flipped];
      float left = last->origin.x + last->size.width + 1;

      g_assert_cmpfloat (left, <, next->origin.x - 1);
      check_clear (frames, &GRAPHENE_RECT_INIT (left, MIN (last->origin.y, next->origin.y),
                                                next->origin.x - 1 - left,
                                                ABS (last->origin.y - next->origin.y)));
      if (i < edge->lanes->len)
        check_clear (frames, next);
      last = next;
    }
}

static void
test_case (gconstpointer data)
{
  const struct Case *c = data;

  for (guint seed = 0; seed < (c->n_boxes > 50 ? 1 : 10); seed++)
    {
      g_auto (Drawing) drawing = arrange (c->shape, c->n_boxes, seed);
      graphene_rect_t bounds = { 0 };

      for (guint i = 0; i < c->n_boxes; i++)
        {
          check_clear (drawing.frames, DBA_FRAME (drawing.frames, i));
          graphene_rect_union (&bounds, DBA_FRAME (drawing.frames, i), &bounds);
        }
      for (guint i = 0; i < drawing.edges->len; i++)
        if (c->routed ? DBA_EDGE (drawing.edges, i)->from != DBA_EDGE (drawing.edges, i)->to
                      : DBA_EDGE (drawing.edges, i)->lanes != NULL)
          check_route (drawing.frames, DBA_EDGE (drawing.edges, i));

      if (c->n_boxes > 50)
        g_assert_cmpfloat (MAX (bounds.size.width, bounds.size.height), <,
                           3 * MIN (bounds.size.width, bounds.size.height));
    }
}

static void
test_direction (void)
{
  g_auto (Drawing) drawing = arrange (TREE, 30, 1), again = arrange (TREE, 30, 1);

  for (guint i = 0; i < drawing.edges->len; i++)
    g_assert_cmpfloat (DBA_FRAME (drawing.frames, DBA_EDGE (drawing.edges, i)->to)->origin.x, <,
                       DBA_FRAME (drawing.frames, DBA_EDGE (drawing.edges, i)->from)->origin.x);
  for (guint i = 0; i < drawing.frames->len; i++)
    g_assert_true (
        graphene_rect_equal (DBA_FRAME (drawing.frames, i), DBA_FRAME (again.frames, i)));
}

static void
test_families (void)
{
  g_auto (Drawing) drawing = arrange (FAMILIES, 400, 1);

  for (guint i = 0; i < drawing.edges->len; i++)
    if (DBA_EDGE (drawing.edges, i)->to != 0)
      {
        g_assert_nonnull (DBA_EDGE (drawing.edges, i)->lanes);
        check_route (drawing.frames, DBA_EDGE (drawing.edges, i));
      }
}

static void
test_straight (void)
{
  g_auto (Drawing) drawing = arrange (CHAIN, 6, 1);

  for (guint i = 0; i < drawing.edges->len; i++)
    {
      const DbaEdge *edge = DBA_EDGE (drawing.edges, i);

      g_assert_cmpfloat (DBA_FRAME (drawing.frames, edge->from)->origin.y + edge->from_y, ==,
                         DBA_FRAME (drawing.frames, edge->to)->origin.y + edge->to_y);
    }
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_case);
  g_test_add_func ("/layout/referenced-tables-are-left-every-time", test_direction);
  g_test_add_func ("/layout/a-large-group-is-cut-at-its-hub", test_families);
  g_test_add_func ("/layout/lines-are-level-where-they-can-be", test_straight);

  return g_test_run ();
}
