#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* What the rows of the model dialog share. They name the dialog's actions:
 *
 *   models.use (ss)    saves this provider and model
 *   models.open (s)    shows a provider's page; an empty name adds a server
 *   models.delete (s)  deletes a downloaded model, after asking
 *   models.remove (s)  forgets a saved server and its key, after asking
 *   models.back        returns to the overview
 */

/* The buttons of many rows read alike, so a screen reader gets @label. */
GtkWidget *dba_model_row_add_icon (gpointer row, const char *icon_name, const char *label,
                                   const char *action, const char *target);

/* Adds a Use button, or a mark if this is the model in use. */
void dba_model_row_add_use (gpointer row, DbaCore *core, const char *provider, const char *model,
                            const char *title);

/* Any thread. Whether the settings name this model; NULL stands for any of the provider's. */
gboolean dba_model_is_chosen (DbaCore *core, const char *provider, const char *model);

/* Any thread. The variable that the key in @config came from; NULL if it was typed, or is absent.
 */
const char *dba_model_find_key_variable (DbaCore *core, const DbaModelConfig *config,
                                         const char *own_variable);
