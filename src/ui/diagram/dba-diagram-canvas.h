#pragma once

#include "ui/diagram/dba-scene.h"

/* Shows a diagram, to pan, zoom and rearrange by pointer or keyboard.
 *
 *   "activated"                the selected table was double-clicked, or Enter pressed
 *   "selected"                 another table is selected, or none
 *   "moved"                    the person has moved a table
 *   "menu" (GdkRectangle)      a menu was asked for, at that place */
#define DBA_TYPE_DIAGRAM_CANVAS (dba_diagram_canvas_get_type ())
G_DECLARE_FINAL_TYPE (DbaDiagramCanvas, dba_diagram_canvas, DBA, DIAGRAM_CANVAS, GtkWidget)

/* @diagram has at least one box. @places is as dba_scene_set_places() takes it, or NULL. */
void dba_diagram_canvas_set_diagram (DbaDiagramCanvas *self, DbaDiagram *diagram,
                                     JsonObject *places);

/* Its diagram is NULL until one is set. */
const DbaScene *dba_diagram_canvas_get_scene (DbaDiagramCanvas *self);

/* Selects a box, and brings it to the middle at a size that can be read. */
void dba_diagram_canvas_go_to (DbaDiagramCanvas *self, guint box);

void dba_diagram_canvas_zoom (DbaDiagramCanvas *self, double factor);

/* Keeps all of it in view, until the person next moves something. */
void dba_diagram_canvas_fit (DbaDiagramCanvas *self);
