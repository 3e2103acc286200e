#pragma once

#include "ui/dba-launch.h"

#include <adwaita.h>

#define DBA_TYPE_WINDOW (dba_window_get_type ())
G_DECLARE_FINAL_TYPE (DbaWindow, dba_window, DBA, WINDOW, AdwApplicationWindow)

DbaWindow *dba_window_new (GtkApplication *application, DbaCore *core, GSettings *state);

/* Opens the command line's scripts, and takes each DbaOpening of @openings in turn. */
void dba_window_launch (DbaWindow *self, const DbaLaunch *launch, GPtrArray *openings);

/* Presents a new window once its first database has opened, or after that long at most. */
void dba_window_present_within (DbaWindow *self, guint milliseconds);
