#include "ui/diagram/dba-scene.h"

#include <math.h>

#define MARGIN 48

void
dba_scene_init (DbaScene *self, DbaDiagram *diagram)
{
  *self = (DbaScene){ dba_diagram_ref (diagram), g_array_copy (diagram->frames), diagram->focus,
                      .zoom = 1 };
}

void
dba_scene_clear (DbaScene *self)
{
  g_clear_pointer (&self->diagram, dba_diagram_unref);
  g_clear_pointer (&self->frames, g_array_unref);
}

static void
scene_free (gpointer self)
{
  dba_scene_clear (self);
  g_free (self);
}

JsonObject *
dba_scene_dup_places (const DbaScene *self)
{
  JsonObject *places = json_object_new ();

  for (guint i = 0; i < self->frames->len; i++)
    {
      JsonObject *place = dba_json_add_object (places, DBA_BOX (self->diagram, i)->title);

      json_object_set_double_member (place, "x", DBA_FRAME (self->frames, i)->origin.x);
      json_object_set_double_member (place, "y", DBA_FRAME (self->frames, i)->origin.y);
    }

  return places;
}

void
dba_scene_set_places (DbaScene *self, JsonObject *places)
{
  g_autoptr (GArray) unknown = g_array_new (FALSE, FALSE, sizeof (guint));
  graphene_point_t next = { -INFINITY, INFINITY };

  for (guint i = 0; i < self->frames->len; i++)
    {
      JsonObject *place = dba_json_get_object (places, DBA_BOX (self->diagram, i)->title);
      graphene_rect_t *frame = DBA_FRAME (self->frames, i);

      if (place == NULL)
        {
          g_array_append_val (unknown, i);
          continue;
        }

      frame->origin.x = dba_json_get_double (place, "x", 0);
      frame->origin.y = dba_json_get_double (place, "y", 0);
      next.x = MAX (next.x, frame->origin.x + frame->size.width + 2 * MARGIN);
      next.y = MIN (next.y, frame->origin.y);
    }

  for (guint i = 0; unknown->len < self->frames->len && i < unknown->len; i++)
    {
      graphene_rect_t *frame = DBA_FRAME (self->frames, DBA_INDEX (unknown, i));

      frame->origin = next;
      next.y += frame->size.height + MARGIN;
    }
}

graphene_rect_t
dba_scene_get_bounds (const DbaScene *self)
{
  graphene_rect_t bounds = *DBA_FRAME (self->frames, 0);

  for (guint i = 1; i < self->frames->len; i++)
    graphene_rect_union (&bounds, DBA_FRAME (self->frames, i), &bounds);
  for (guint i = 0; i < self->diagram->edges->len; i++)
    {
      GArray *lanes = DBA_EDGE (self->diagram->edges, i)->lanes;

      for (guint j = 0; lanes != NULL && j < lanes->len; j++)
        graphene_rect_union (&bounds, DBA_FRAME (lanes, j), &bounds);
    }

  return *graphene_rect_inset (&bounds, -MARGIN, -MARGIN);
}

int
dba_scene_pick (const DbaScene *self, double x, double y)
{
  graphene_point_t point = { self->x + x / self->zoom, self->y + y / self->zoom };

  /* From the top down: the selected box is drawn last. */
  if (self->selected >= 0
      && graphene_rect_contains_point (DBA_FRAME (self->frames, self->selected), &point))
    return self->selected;
  for (guint i = self->frames->len; i-- > 0;)
    if (graphene_rect_contains_point (DBA_FRAME (self->frames, i), &point))
      return i;

  return -1;
}

int
dba_scene_find_next (const DbaScene *self, int dx, int dy)
{
  double nearest = INFINITY;
  int found = -1;

  if (self->selected < 0)
    return 0;

  for (guint i = 0; i < self->frames->len; i++)
    {
      const graphene_point_t *from = &DBA_FRAME (self->frames, self->selected)->origin;
      double x = DBA_FRAME (self->frames, i)->origin.x - from->x;
      double y = DBA_FRAME (self->frames, i)->origin.y - from->y;
      double ahead = x * dx + y * dy, distance = ahead + 2 * fabs (x * dy + y * dx);

      if (ahead > 0 && distance < nearest)
        {
          nearest = distance;
          found = i;
        }
    }

  return found;
}

DbaPicture *
dba_scene_new_picture (const DbaScene *self, GtkWidget *widget, int width, int height)
{
  DbaScene *copy = g_memdup2 (self, sizeof *self);

  dba_diagram_ref (copy->diagram);
  copy->frames = g_array_copy (self->frames);

  return dba_picture_new (widget, (DbaPicture){ width, height, .draw = dba_scene_draw, .data = copy,
                                                .destroy_data = scene_free });
}

DbaPicture *
dba_scene_new_export (const DbaScene *self, GtkWidget *widget)
{
  graphene_rect_t bounds = dba_scene_get_bounds (self);
  DbaScene whole = { self->diagram, self->frames, -1, bounds.origin.x, bounds.origin.y, 1 };

  return dba_scene_new_picture (&whole, widget, ceilf (bounds.size.width),
                                ceilf (bounds.size.height));
}
