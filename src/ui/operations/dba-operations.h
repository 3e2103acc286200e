#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* Previews a CSV file, imports it, and then activates win.browse-table on @parent. With a NULL
 * @table, the file's name suggests one. */
void dba_import_dialog_present (GtkWidget *parent, DbaCore *core, DbaGuard *guard, const char *path,
                                const char *table);

/* Lists the servers and database files on this computer, and opens the one that is chosen. */
void dba_discovery_dialog_present (GtkWidget *parent, DbaCore *core);
