#include "ui/diagram/dba-scene.h"
#include "ui/schema/dba-schema-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define RADIUS 8.0
#define STUB 12.0 /* a line leaves a box level, for this far */
#define MIN_BEND 26.0
/* Further out than these, rows and then names would be too small to read, and are left out. */
#define MIN_ROWS_ZOOM 0.5
#define MIN_NAME_PIXELS 6.0
#define FAR_NAME_PIXELS 12.0
#define MAX_LIT_LINES 40

typedef struct
{
  const DbaScene *scene;
  DbaPen *pen;
  graphene_rect_t view;
  double hairline;
  double zoom; /* as it looks to the person, whose text may be large */
} Drawing;

/* Where a line meets a box. @side is 1 on the right and -1 on the left. */
typedef struct
{
  double x, y;
  int side;
} Port;

static Port
get_port (const graphene_rect_t *frame, double y, int side)
{
  return (Port){ frame->origin.x + (side > 0 ? frame->size.width : 0), frame->origin.y + y, side };
}

/* From the current point, which a line leaves towards @side, to a port. */
static void
curve_to (cairo_t *cr, int side, Port to)
{
  double x = 0, y = 0, bend = 0;

  cairo_get_current_point (cr, &x, &y);
  bend = MAX (fabs (to.x - x) / 2, MIN_BEND);
  if (side == to.side)
    bend = MIN_BEND + (to.x - x) * side * ((to.x - x) * side > 0);
  cairo_curve_to (cr, x + side * bend, y, side == to.side ? x + side * bend : to.x + to.side * bend,
                  to.y, to.x, to.y);
}

static void
trace_line (cairo_t *cr, Port left, Port right, GArray *lanes)
{
  cairo_move_to (cr, left.x, left.y);
  cairo_rel_line_to (cr, left.side * STUB, 0);
  for (guint i = 0; lanes != NULL && i < lanes->len; i++)
    {
      curve_to (cr, 1, get_port (DBA_FRAME (lanes, i), 0, -1));
      cairo_rel_line_to (cr, DBA_FRAME (lanes, i)->size.width, 0);
    }
  curve_to (cr, left.side, (Port){ right.x + right.side * STUB, right.y, right.side });
  cairo_line_to (cr, right.x, right.y);
}

/* A crow's foot for many rows, and a bar for one. */
static void
trace_end (cairo_t *cr, Port port, gboolean many)
{
  cairo_move_to (cr, port.x + (many ? 0 : port.side * 7), port.y - 5);
  if (many)
    cairo_line_to (cr, port.x + port.side * 10, port.y);
  cairo_line_to (cr, port.x + (many ? 0 : port.side * 7), port.y + 5);
}

static gboolean
is_one_to_one (const DbaTable *table, const DbaForeignKey *key)
{
  guint n_primary = 0, n_shared = 0;

  for (guint i = 0; i < table->indexes->len; i++)
    {
      const DbaIndex *index = table->indexes->pdata[i];

      if (index->unique && index->columns->len == 1
          && g_ptr_array_find_with_equal_func (key->columns, index->columns->pdata[0], g_str_equal,
                                               NULL))
        return TRUE;
    }
  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      n_primary += column->primary_key;
      n_shared +=
          column->primary_key
          && g_ptr_array_find_with_equal_func (key->columns, column->name, g_str_equal, NULL);
    }

  return n_primary > 0 && n_shared == n_primary;
}

static gboolean
has_moved (const DbaScene *scene, guint box)
{
  return !graphene_rect_equal (DBA_FRAME (scene->frames, box),
                               DBA_FRAME (scene->diagram->frames, box));
}

static void
draw_edge (const Drawing *self, guint index)
{
  const DbaScene *scene = self->scene;
  const DbaEdge *edge = DBA_EDGE (scene->diagram->edges, index);
  const graphene_rect_t *a = DBA_FRAME (scene->frames, edge->from);
  const graphene_rect_t *b = DBA_FRAME (scene->frames, edge->to);
  /* Boxes above each other are joined by a loop on their right. */
  Port from = get_port (a, edge->from_y, a->origin.x > b->origin.x + b->size.width ? -1 : 1);
  Port to = get_port (b, edge->to_y, b->origin.x > a->origin.x + a->size.width ? -1 : 1);
  GArray *lanes = has_moved (scene, edge->from) || has_moved (scene, edge->to) ? NULL : edge->lanes;
  cairo_t *cr = self->pen->cr;

  if (edge->from == edge->to && from.y == to.y)
    {
      from.y += 8;
      to.y -= 8;
    }
  trace_line (cr, from.side > 0 ? from : to, from.side > 0 ? to : from, lanes);
  trace_end (cr, to, FALSE);
  trace_end (cr, from,
             !is_one_to_one (DBA_BOX (scene->diagram, edge->from)->table,
                             scene->diagram->keys->pdata[index]));
  cairo_stroke (cr);
}

static gboolean
is_in_view (const Drawing *self, guint box)
{
  return graphene_rect_intersection (&self->view, DBA_FRAME (self->scene->frames, box), NULL);
}

static void
set_blend (DbaPen *pen, const GdkRGBA *color, double share)
{
  const GdkRGBA *base = &pen->ink->background;

  if (pen->ink->high_contrast)
    share = (1 + share) / 2;
  share *= color->alpha;
  cairo_set_source_rgb (pen->cr, base->red + (color->red - base->red) * share,
                        base->green + (color->green - base->green) * share,
                        base->blue + (color->blue - base->blue) * share);
}

static gboolean
is_lit (const DbaScene *scene, const DbaEdge *edge)
{
  return (int) edge->from == scene->selected || (int) edge->to == scene->selected;
}

static guint
count_lit (const DbaScene *scene)
{
  guint n = 0;

  for (guint i = 0; i < scene->diagram->edges->len; i++)
    n += is_lit (scene, DBA_EDGE (scene->diagram->edges, i));

  return n;
}

/* Colours are opaque, so that lines that share a lane are no darker. Lines that the layout did not
 * route may cross anything: those are fainter, and show only close up, with both ends in view.
 * The selected box shows all of its own, unless they are so many as to hide the rest. */
static void
draw_edges (const Drawing *self, gboolean of_selected)
{
  const DbaScene *scene = self->scene;
  const DbaInk *ink = self->pen->ink;
  gboolean shows_all = of_selected && count_lit (scene) <= MAX_LIT_LINES;

  cairo_set_line_width (self->pen->cr, MAX (self->hairline, 1.2) * (of_selected ? 1.5 : 1));
  for (guint i = 0; i < scene->diagram->edges->len; i++)
    {
      const DbaEdge *edge = DBA_EDGE (scene->diagram->edges, i);
      gboolean routed = edge->lanes != NULL || edge->from == edge->to;

      if (of_selected != is_lit (scene, edge)
          || !(routed || shows_all
               || (self->zoom >= MIN_ROWS_ZOOM && is_in_view (self, edge->from)
                   && is_in_view (self, edge->to))))
        continue;

      set_blend (self->pen, of_selected ? &ink->accent : &ink->text,
                 of_selected ? 1 : (routed ? 0.55 : 0.2));
      draw_edge (self, i);
    }
}

static void
draw_row (DbaPen *pen, const DbaBox *box, guint row, const graphene_rect_t *frame)
{
  const DbaTableColumn *column = box->columns->pdata[row];
  double x = frame->origin.x + DBA_BOX_PADDING, y = frame->origin.y + dba_box_get_row_y (row);
  double room = frame->size.width - 2 * DBA_BOX_PADDING - DBA_BOX_BADGE, name_width = 0;

  if (column->primary_key || dba_table_get_column_key (box->table, column->name) != NULL)
    {
      dba_pen_set_font (pen, 9.5, TRUE);
      dba_pen_set_color (pen, column->primary_key ? &pen->ink->accent : &pen->ink->text,
                         column->primary_key ? 1 : 0.7);
      /* Translators: two letters each, for primary key and foreign key. */
      dba_pen_write (pen, column->primary_key ? _ ("PK") : _ ("FK"), x, y + 0.5, 0, DBA_BOX_BADGE);
    }

  dba_pen_set_font (pen, DBA_BOX_FONT, FALSE);
  dba_pen_set_color (pen, &pen->ink->text, 1);
  name_width = dba_pen_measure (pen, column->name);
  dba_pen_write (pen, column->name, x + DBA_BOX_BADGE, y, 0, room);

  dba_pen_set_font (pen, DBA_BOX_SMALL_FONT, FALSE);
  dba_pen_set_color (pen, &pen->ink->text, 0.7);
  if (room - name_width > 32)
    dba_pen_write (pen, box->pointers->pdata[row] ?: column->type, x + DBA_BOX_BADGE + room,
                   y + 0.5, 1, room - name_width - 8);
}

static void
draw_contents (DbaPen *pen, const DbaBox *box, const graphene_rect_t *frame)
{
  double x = frame->origin.x + DBA_BOX_PADDING, room = frame->size.width - 2 * DBA_BOX_PADDING;

  dba_pen_set_font (pen, DBA_BOX_FONT, TRUE);
  dba_pen_set_color (pen, &pen->ink->text, 1);
  dba_pen_write (pen, box->title, x, frame->origin.y + DBA_BOX_HEADER / 2, 0, room);

  for (guint i = 0; i < box->columns->len; i++)
    draw_row (pen, box, i, frame);
  if (box->n_more > 0)
    {
      g_autofree char *more = g_strdup_printf (
          ngettext ("%u more column", "%u more columns", box->n_more), box->n_more);

      dba_pen_set_font (pen, DBA_BOX_SMALL_FONT, FALSE);
      dba_pen_set_color (pen, &pen->ink->text, 0.7);
      dba_pen_write (pen, more, x + DBA_BOX_BADGE,
                     frame->origin.y + dba_box_get_row_y (box->columns->len), 0,
                     room - DBA_BOX_BADGE);
    }
}

/* After the separator that is nearest to the middle, or NULL. */
static const char *
find_break (const char *name)
{
  const char *middle = name + strlen (name) / 2, *best = NULL;

  for (const char *at = name; (at = strpbrk (at, "._ ")) != NULL && *++at != '\0';)
    if (best == NULL || ABS (at - middle) < ABS (best - middle))
      best = at;

  return best;
}

/* From afar a box is only its name, as large as fits on one line or two. */
static void
draw_far_name (const Drawing *self, const DbaBox *box, const graphene_rect_t *frame)
{
  double room = frame->size.width - DBA_BOX_PADDING, width = 0;
  double size = MIN (FAR_NAME_PIXELS / self->zoom, MIN (frame->size.height * 0.7, room / 4));
  g_autofree char *first = NULL;
  const char *second = NULL;
  graphene_point_t middle;

  if (size * self->zoom < MIN_NAME_PIXELS)
    return;

  dba_pen_set_font (self->pen, size, TRUE);
  if (dba_pen_measure (self->pen, box->title) > room && frame->size.height > 2.4 * size)
    second = find_break (box->title);
  first = second != NULL ? g_strndup (box->title, second - box->title) : g_strdup (box->title);
  width = MAX (dba_pen_measure (self->pen, first), dba_pen_measure (self->pen, second ?: ""));
  size = MAX (size * MIN (1, room / (width + 1)), MIN_NAME_PIXELS / self->zoom);

  graphene_rect_get_center (frame, &middle);
  dba_pen_set_font (self->pen, size, TRUE);
  dba_pen_set_color (self->pen, &self->pen->ink->text, 1);
  dba_pen_write (self->pen, first, middle.x, middle.y - (second != NULL) * 0.6 * size, 0.5, room);
  if (second != NULL)
    dba_pen_write (self->pen, second, middle.x, middle.y + 0.6 * size, 0.5, room);
}

static void
draw_box (const Drawing *self, guint index)
{
  const graphene_rect_t *frame = DBA_FRAME (self->scene->frames, index);
  gboolean selected = (int) index == self->scene->selected;
  gboolean far = self->zoom < MIN_ROWS_ZOOM;
  DbaPen *pen = self->pen;

  if (!is_in_view (self, index))
    return;

  dba_pen_trace_box (pen, frame->origin.x, frame->origin.y, frame->size.width, frame->size.height,
                     RADIUS);
  dba_pen_set_color (pen, &pen->ink->raised, 1);
  cairo_fill_preserve (pen->cr);

  dba_pen_set_color (pen, &pen->ink->accent, selected ? 0.28 : 0.12);
  if (far)
    cairo_fill_preserve (pen->cr);
  else
    {
      cairo_path_t *outline = cairo_copy_path (pen->cr);

      cairo_save (pen->cr);
      cairo_clip (pen->cr);
      cairo_rectangle (pen->cr, frame->origin.x, frame->origin.y, frame->size.width,
                       DBA_BOX_HEADER);
      cairo_fill (pen->cr);
      cairo_restore (pen->cr);
      cairo_append_path (pen->cr, outline);
      cairo_path_destroy (outline);
    }

  set_blend (pen, selected ? &pen->ink->accent : &pen->ink->text, selected ? 1 : 0.3);
  cairo_set_line_width (pen->cr, MAX (self->hairline, 1) * (selected ? 2 : 1));
  cairo_stroke (pen->cr);

  if (far)
    draw_far_name (self, DBA_BOX (self->scene->diagram, index), frame);
  else
    draw_contents (pen, DBA_BOX (self->scene->diagram, index), frame);
}

void
dba_scene_draw (DbaPicture *picture, DbaPen *pen)
{
  const DbaScene *scene = picture->data;
  Drawing drawing = { scene, pen, .hairline = 1 / scene->zoom,
                      .zoom = scene->zoom / dba_ink_get_text_scale (pen->ink) };

  graphene_rect_init (&drawing.view, scene->x, scene->y, picture->width / scene->zoom,
                      picture->height / scene->zoom);
  cairo_scale (pen->cr, scene->zoom, scene->zoom);
  cairo_translate (pen->cr, -scene->x, -scene->y);
  cairo_set_line_join (pen->cr, CAIRO_LINE_JOIN_ROUND);

  draw_edges (&drawing, FALSE);
  draw_edges (&drawing, TRUE);
  for (guint i = 0; i < scene->frames->len; i++)
    if ((int) i != scene->selected)
      draw_box (&drawing, i);
  if (scene->selected >= 0)
    draw_box (&drawing, scene->selected);
}
