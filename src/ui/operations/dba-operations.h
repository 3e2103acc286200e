#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* Previews a CSV file, imports it, and then activates win.browse-table on @parent. With a NULL
 * @table, the file's name suggests one. */
void dba_import_dialog_present (GtkWidget *parent, DbaCore *core, DbaGuard *guard, const char *path,
                                const char *table);

/* Lists the servers and database files on this computer, and opens the one that is chosen. */
void dba_discovery_dialog_present (GtkWidget *parent, DbaCore *core);

/* Previews a CSV file under the options of @address, lets the person change them, and then
 * activates win.open-sheet on @parent. @failure is why the file would not open, or NULL. */
void dba_sheet_dialog_present (GtkWidget *parent, const DbaAddress *address, const GError *failure);
