#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* Shows the folder in effect, which @dup_folder gives, and saves a chosen one under @key. */
GtkWidget *dba_folder_row_new (DbaCore *core, const char *title, const char *key,
                               char *(*dup_folder) (DbaCore *core));
