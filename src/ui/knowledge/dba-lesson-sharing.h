#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* Export and import from the window. They run on a thread, and tell @widget's window how it went.
 */
void dba_lesson_sharing_export (GtkWidget *widget, DbaCore *core, DbaGuard *guard, GFile *folder);
void dba_lesson_sharing_import (GtkWidget *widget, DbaCore *core, DbaGuard *guard, GFile *folder);
