#pragma once

#include "ui/diagram/dba-scene.h"

#include <adwaita.h>

/* Below a diagram: the choice of a schema, and a line on what is selected. It emits "chosen" when
 * the person picks another schema. */
#define DBA_TYPE_DIAGRAM_BAR (dba_diagram_bar_get_type ())
G_DECLARE_FINAL_TYPE (DbaDiagramBar, dba_diagram_bar, DBA, DIAGRAM_BAR, AdwBin)

/* The choice stays if that schema still has tables. */
void dba_diagram_bar_set_catalog (DbaDiagramBar *self, DbaCatalog *catalog);

/* NULL for all of them. */
const char *dba_diagram_bar_get_schema (DbaDiagramBar *self);

void dba_diagram_bar_describe (DbaDiagramBar *self, const DbaScene *scene);
