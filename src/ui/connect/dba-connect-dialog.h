#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* The form for a new connection, or one to edit or, with @duplicate, copy. It saves the profile
 * and its password, and then activates win.open-database on @parent. A profile without a name
 * only fills in the address. */
void dba_connect_dialog_present (GtkWidget *parent, DbaCore *core, const DbaProfile *profile,
                                 gboolean duplicate);

/* Asks for the password that @database (a saved name or a URL) turned out to need, saying @cause,
 * and then activates win.open-database on @parent. */
void dba_password_dialog_present (GtkWidget *parent, DbaCore *core, const char *database,
                                  const GError *cause);

/* Asks for the secret that @cause names, such as an SSH key's passphrase, and then activates
 * @action on @parent. */
void dba_secret_dialog_present (GtkWidget *parent, const GError *cause, const char *action);
