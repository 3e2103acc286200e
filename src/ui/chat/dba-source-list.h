#pragma once

#include <adwaita.h>
#include <json-glib/json-glib.h>

/* Appends to @box a line for each passage that a tool's @data cites, which opens on its text.
 * @data may be NULL, or cite nothing. */
void dba_source_list_append (GtkBox *box, JsonObject *data);
