#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* Indexes the open databases for the table search, and tells how that went. Closing its window
 * stops the work. */
GtkWidget *dba_indexing_row_new (DbaCore *core);
