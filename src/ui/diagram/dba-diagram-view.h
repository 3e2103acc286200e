#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* A database's tables and foreign keys. */
#define DBA_TYPE_DIAGRAM_VIEW (dba_diagram_view_get_type ())
G_DECLARE_FINAL_TYPE (DbaDiagramView, dba_diagram_view, DBA, DIAGRAM_VIEW, AdwBin)

GtkWidget *dba_diagram_view_new (DbaCore *core, DbaGuard *guard);

/* Shows only that table and its neighbours; everything, if @name is NULL or empty. */
void dba_diagram_view_focus (DbaDiagramView *self, const char *schema, const char *name);
