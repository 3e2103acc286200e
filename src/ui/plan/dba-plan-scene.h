#pragma once

#include "ui/plan/dba-plan-metric.h"
#include "ui/theme/dba-picture.h"

#define DBA_PLAN_CARD_WIDTH 188
#define DBA_PLAN_CARD_HEIGHT 68
#define DBA_PLAN_LEVEL_GAP 38

/* A plan laid out as a tree with its root on top, and the part of it that is in view. */
typedef struct
{
  DbaPlan *plan;
  GArray *lefts; /* of double, for each node; not changed once made */
  double width, height;

  DbaPlanMetric metric;
  int selected; /* or -1 */
  double x, y;  /* the point at the top left of the view */
  double zoom;
} DbaPlanScene;

void dba_plan_scene_init (DbaPlanScene *self, DbaPlan *plan);
void dba_plan_scene_clear (DbaPlanScene *self);

graphene_rect_t dba_plan_scene_get_card (const DbaPlanScene *self, guint id);

/* The node at a point of the view, or -1. */
int dba_plan_scene_pick (const DbaPlanScene *self, double x, double y);

/* From the selected node: its parent, its busiest child, or its neighbour on that level; or -1. */
int dba_plan_scene_find_next (const DbaPlanScene *self, int dx, int dy);

/* Where a view of that size shows a map of the whole. FALSE if it has no need of one. */
gboolean dba_plan_scene_get_map (const DbaPlanScene *self, int width, int height,
                                 graphene_rect_t *map);

/* The picture's data is a copy of the scene. */
DbaPicture *dba_plan_scene_new_picture (const DbaPlanScene *self, GtkWidget *widget, int width,
                                        int height);

/* The whole scene with nothing selected, at full size unless that is more than a picture holds. */
DbaPicture *dba_plan_scene_new_export (const DbaPlanScene *self, GtkWidget *widget);

void dba_plan_scene_draw (DbaPicture *picture, DbaPen *pen);
