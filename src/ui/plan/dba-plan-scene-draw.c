/* Draws a plan's graph, on any thread. Only what is in view is drawn. */

#include "ui/plan/dba-plan-scene.h"

#include "db/dba-plan-words.h"

#include <glib/gi18n.h>

#define PADDING 11
#define RADIUS 10
#define MIN_EDGE 1.5
#define MAX_EDGE 14
#define CAPTION_ZOOM 0.45 /* below which a card has only its operation */
#define TEXT_ZOOM 0.22

typedef struct
{
  const DbaPlanScene *scene;
  DbaPen *pen;
  graphene_rect_t view;
  const gboolean *flags;
  double scale;
  double most_rows;
} Drawing;

static double
get_fraction (const Drawing *self, const DbaPlanNode *node)
{
  double value = dba_plan_metric_get_value (self->scene->metric, node);

  return self->scale > 0 && !isnan (value) ? value / self->scale : 0;
}

static GdkRGBA
get_color (const Drawing *self, const DbaPlanNode *node)
{
  return dba_plan_metric_get_color (self->scene->metric, node, get_fraction (self, node),
                                    &self->pen->ink->accent);
}

/* Opaque, so that edges that overlap are no darker. */
static void
set_mix (DbaPen *pen, const GdkRGBA *under, const GdkRGBA *over, double part)
{
  part *= over->alpha;
  cairo_set_source_rgb (pen->cr, under->red + (over->red - under->red) * part,
                        under->green + (over->green - under->green) * part,
                        under->blue + (over->blue - under->blue) * part);
}

/* The area of an edge's cross-section stands for its rows. */
static double
measure_edge (const Drawing *self, const DbaPlanNode *node)
{
  double rows = dba_plan_metric_get_value (DBA_PLAN_METRIC_ROWS, node);

  return MIN_EDGE
         + (rows > 0 ? (MAX_EDGE - MIN_EDGE) * sqrt (rows / MAX (self->most_rows, 100)) : 0);
}

static void
draw_edge (const Drawing *self, const DbaPlanNode *node)
{
  graphene_rect_t from = dba_plan_scene_get_card (self->scene, node->id);
  graphene_rect_t to = dba_plan_scene_get_card (self->scene, node->parent->id);
  double x = from.origin.x + DBA_PLAN_CARD_WIDTH / 2.0, y = from.origin.y;
  double span = to.origin.x - from.origin.x;
  double end = x + span - CLAMP (span / 4, -48, 48);
  double middle = y - DBA_PLAN_LEVEL_GAP * 0.62;
  double bend = CLAMP ((end - x) / 2, -14, 14);
  double width = MAX (measure_edge (self, node), 1 / self->scene->zoom);
  cairo_t *cr = self->pen->cr;
  graphene_rect_t both;

  graphene_rect_union (&from, &to, &both);
  if (!graphene_rect_intersection (&both, &self->view, NULL))
    return;

  cairo_move_to (cr, x, y + 1);
  cairo_curve_to (cr, x, middle + 6, x, middle, x + bend, middle);
  cairo_line_to (cr, end - bend, middle);
  cairo_curve_to (cr, end, middle, end, middle - 4, end, y - DBA_PLAN_LEVEL_GAP - 1);

  /* A dashed line as long as a wide plan would take long to draw. */
  cairo_set_dash (cr, (double[]){ 5, 4 },
                  node->role != DBA_PLAN_INPUT && fabs (span) < 4000 ? 2 : 0, 0);
  cairo_set_line_width (cr, width);
  if ((int) node->id == self->scene->selected)
    set_mix (self->pen, &self->pen->ink->background, &self->pen->ink->accent, 0.7);
  else
    set_mix (self->pen, &self->pen->ink->background, &self->pen->ink->text,
             node->loops == 0 ? 0.12 : 0.28);
  cairo_stroke (cr);
  cairo_set_dash (cr, NULL, 0, 0);
}

/* Beside the edge: its rows, and the CTE or subquery that they are. */
static void
label_edge (const Drawing *self, const DbaPlanNode *node, double x, double y)
{
  g_autofree char *rows = dba_plan_metric_format (DBA_PLAN_METRIC_ROWS, node);
  double gap = measure_edge (self, node) / 2 + 5;
  double room = DBA_PLAN_CARD_WIDTH / 2.0 - gap + 6;

  dba_pen_set_font (self->pen, 11, FALSE);
  dba_pen_set_color (self->pen, &self->pen->ink->text, 0.72);
  if (node->loops != 0)
    dba_pen_write (self->pen, rows, x + gap, y - 9, 0, room);
  if (node->label != NULL)
    dba_pen_write (self->pen, node->label, x - gap, y - 9, 1, room);
}

static void
draw_gauge (const Drawing *self, const DbaPlanNode *node, double x, double y, double room)
{
  DbaPen *pen = self->pen;
  GdkRGBA color = get_color (self, node);
  double fraction = get_fraction (self, node);
  g_autofree char *value = dba_plan_metric_format (self->scene->metric, node);
  double length = room - 64;

  dba_pen_set_font (pen, 11.5, FALSE);
  dba_pen_set_color (pen, &pen->ink->text, node->loops == 0 ? 0.6 : 0.9);
  if (node->loops == 0)
    dba_pen_write (pen, _ ("Never ran"), x, y, 0, room);
  if (node->loops == 0 || *value == '\0')
    return;
  dba_pen_write (pen, value, x + room, y, 1, 62);

  dba_pen_trace_box (pen, x, y - 3, length, 6, 3);
  dba_pen_set_color (pen, &pen->ink->text, 0.1);
  cairo_fill (pen->cr);
  dba_pen_trace_box (pen, x, y - 3, fraction > 0.002 ? MAX (length * fraction, 4) : 0, 6, 3);
  dba_pen_set_color (pen, &color, 1);
  cairo_fill (pen->cr);
}

static void
draw_flag (DbaPen *pen, double x, double y)
{
  cairo_arc (pen->cr, x, y, 8, 0, 2 * G_PI);
  dba_pen_set_color (pen, &dba_plan_warning_color, 1);
  cairo_fill (pen->cr);
  dba_pen_trace_box (pen, x - 1, y - 4.5, 2, 5.5, 1);
  dba_pen_trace_box (pen, x - 1.1, y + 2.4, 2.2, 2.2, 1.1);
  cairo_set_source_rgba (pen->cr, 0, 0, 0, 0.8);
  cairo_fill (pen->cr);
}

static char *
dup_repeats (const DbaPlanNode *node)
{
  g_autofree char *loops = dba_plan_format_count (node->loops / node->processes);

  if (node->loops >= 2 * node->processes)
    return g_strconcat ("×", loops, NULL);

  /* Translators: a step that so many processes ran at once. Keep it short. */
  return node->processes > 1 ? g_strdup_printf (_ ("%u parallel"), node->processes) : g_strdup ("");
}

static void
write_card (const Drawing *self, const DbaPlanNode *node, double x, double y)
{
  DbaPen *pen = self->pen;
  double room = DBA_PLAN_CARD_WIDTH - 2 * PADDING;
  double strength = node->loops == 0 ? 0.55 : 1;
  g_autofree char *caption = NULL;
  g_autofree char *repeats = NULL;

  dba_pen_set_color (pen, &pen->ink->text, strength);
  if (self->scene->zoom < CAPTION_ZOOM)
    {
      dba_pen_set_font (pen, 24, TRUE);
      dba_pen_write (pen, node->operation, x + DBA_PLAN_CARD_WIDTH / 2.0,
                     y + DBA_PLAN_CARD_HEIGHT / 2.0, 0.5, room + 12);
      return;
    }

  dba_pen_set_font (pen, 13, TRUE);
  caption = dba_plan_node_dup_caption (node);
  if (*caption == '\0' && isnan (node->loops)
      && isnan (dba_plan_metric_get_value (self->scene->metric, node)))
    dba_pen_write (pen, node->operation, x + PADDING + room / 2, y + 34, 0.5, room);
  else
    dba_pen_write (pen, node->operation, x + PADDING, y + 17, 0, room);

  dba_pen_set_font (pen, 11.5, FALSE);
  dba_pen_set_color (pen, &pen->ink->text, 0.72 * strength);
  repeats = dup_repeats (node);
  dba_pen_write (pen, repeats, x + PADDING + room, y + 34, 1, room);
  dba_pen_write (pen, caption, x + PADDING, y + 34, 0,
                 room - (*repeats != '\0' ? dba_pen_measure (pen, repeats) + 8 : 0));

  draw_gauge (self, node, x + PADDING, y + 53, room);
  if (node->parent != NULL)
    label_edge (self, node, x + DBA_PLAN_CARD_WIDTH / 2.0, y);
}

static void
draw_card (const Drawing *self, const DbaPlanNode *node)
{
  const DbaInk *ink = self->pen->ink;
  graphene_rect_t card = dba_plan_scene_get_card (self->scene, node->id);
  GdkRGBA color = get_color (self, node);
  gboolean is_hot = !gdk_rgba_equal (&color, &ink->accent);
  gboolean is_selected = (int) node->id == self->scene->selected;
  double zoom = self->scene->zoom;
  cairo_t *cr = self->pen->cr;

  if (!graphene_rect_intersection (&card, &self->view, NULL))
    return;

  dba_pen_trace_box (self->pen, card.origin.x + 0.5, card.origin.y + 0.5, card.size.width - 1,
                     card.size.height - 1, RADIUS);
  if (is_hot)
    set_mix (self->pen, &ink->raised, &color, zoom < CAPTION_ZOOM ? 0.55 : 0.11);
  else
    set_mix (self->pen, node->loops == 0 ? &ink->background : &ink->raised, &ink->text, 0.02);
  cairo_fill_preserve (cr);

  cairo_set_line_width (cr, (is_selected ? 2.5 : 1) / MIN (MAX (zoom, 0.1), 1));
  if (is_selected)
    dba_pen_set_color (self->pen, &ink->accent, 1);
  else
    dba_pen_set_color (self->pen, is_hot ? &color : &ink->text, is_hot ? 0.65 : 0.24);
  cairo_stroke (cr);

  if (zoom >= TEXT_ZOOM)
    write_card (self, node, card.origin.x, card.origin.y);
  if (self->flags[node->id])
    draw_flag (self->pen, card.origin.x + card.size.width - 4, card.origin.y + 4);
}

static void
draw_map (const Drawing *self, const graphene_rect_t *map)
{
  const DbaPlanScene *scene = self->scene;
  DbaPen *pen = self->pen;
  double across = map->size.width / scene->width, down = map->size.height / scene->height;
  graphene_rect_t shown = GRAPHENE_RECT_INIT (0, 0, scene->width, scene->height);

  cairo_translate (pen->cr, map->origin.x, map->origin.y);
  dba_pen_trace_box (pen, -4.5, -4.5, map->size.width + 9, map->size.height + 9, 7);
  dba_pen_set_color (pen, &pen->ink->raised, 0.96);
  cairo_fill_preserve (pen->cr);
  cairo_set_line_width (pen->cr, 1);
  dba_pen_set_color (pen, &pen->ink->text, 0.2);
  cairo_stroke (pen->cr);

  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < scene->plan->nodes->len; i++)
      {
        graphene_rect_t card = dba_plan_scene_get_card (scene, i);
        GdkRGBA color = get_color (self, scene->plan->nodes->pdata[i]);

        if (gdk_rgba_equal (&color, &pen->ink->accent) == (pass == 1))
          continue;
        cairo_rectangle (pen->cr, card.origin.x * across, card.origin.y * down,
                         MAX (card.size.width * across, 1 + pass * 2),
                         MAX (card.size.height * down, 1 + pass * 2));
        set_mix (pen, &pen->ink->raised, pass == 1 ? &color : &pen->ink->text,
                 pass == 1 ? 1 : 0.35);
        cairo_fill (pen->cr);
      }

  graphene_rect_intersection (&shown, &self->view, &shown);
  dba_pen_trace_box (pen, shown.origin.x * across, shown.origin.y * down,
                     MAX (shown.size.width * across, 2), MAX (shown.size.height * down, 2), 2);
  dba_pen_set_color (pen, &pen->ink->accent, 0.14);
  cairo_fill_preserve (pen->cr);
  dba_pen_set_color (pen, &pen->ink->accent, 0.9);
  cairo_stroke (pen->cr);
}

void
dba_plan_scene_draw (DbaPicture *picture, DbaPen *pen)
{
  const DbaPlanScene *scene = picture->data;
  GPtrArray *nodes = scene->plan->nodes;
  g_autofree gboolean *flags = dba_plan_dup_flags (scene->plan);
  graphene_rect_t map;
  Drawing self = {
    scene,
    pen,
    GRAPHENE_RECT_INIT (scene->x, scene->y, picture->width / scene->zoom,
                        picture->height / scene->zoom),
    flags,
    dba_plan_metric_get_scale (scene->metric, scene->plan),
    dba_plan_metric_get_scale (DBA_PLAN_METRIC_ROWS, scene->plan),
  };

  cairo_save (pen->cr);
  cairo_scale (pen->cr, scene->zoom, scene->zoom);
  cairo_translate (pen->cr, -scene->x, -scene->y);
  for (guint i = 1; i < nodes->len; i++)
    if ((int) i != scene->selected)
      draw_edge (&self, nodes->pdata[i]);
  if (scene->selected > 0)
    draw_edge (&self, nodes->pdata[scene->selected]);
  for (guint i = 0; i < nodes->len; i++)
    draw_card (&self, nodes->pdata[i]);
  cairo_restore (pen->cr);

  if (dba_plan_scene_get_map (scene, picture->width, picture->height, &map))
    draw_map (&self, &map);
}
