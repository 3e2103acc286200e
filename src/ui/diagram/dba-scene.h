#pragma once

#include "base/dba-json.h"
#include "ui/diagram/dba-diagram.h"
#include "ui/theme/dba-picture.h"

/* A diagram as a person has it: with boxes moved, one selected, and a part of it in view. */
typedef struct
{
  DbaDiagram *diagram;
  GArray *frames; /* as the diagram's own, until boxes are dragged */
  int selected;   /* or -1 */
  double x, y;    /* the point of the diagram at the top left */
  double zoom;
} DbaScene;

void dba_scene_init (DbaScene *self, DbaDiagram *diagram);
void dba_scene_clear (DbaScene *self);

/* Where each box is, by its title. Boxes that @places does not know go to the right of the rest. */
JsonObject *dba_scene_dup_places (const DbaScene *self);
void dba_scene_set_places (DbaScene *self, JsonObject *places);

/* Of the boxes and lines, with a margin. */
graphene_rect_t dba_scene_get_bounds (const DbaScene *self);

/* The box at a point of the view, or -1. */
int dba_scene_pick (const DbaScene *self, double x, double y);

/* The nearest box in a direction from the selected one, or -1. */
int dba_scene_find_next (const DbaScene *self, int dx, int dy);

/* The picture's data is a copy of the scene. */
DbaPicture *dba_scene_new_picture (const DbaScene *self, GtkWidget *widget, int width, int height);

/* The whole scene at full size, with nothing selected. */
DbaPicture *dba_scene_new_export (const DbaScene *self, GtkWidget *widget);

void dba_scene_draw (DbaPicture *picture, DbaPen *pen);
