#pragma once

#include "db/dba-engine.h"

#include <adwaita.h>

/* The rows of the connection form that one engine alone has. Emits "changed". */
#define DBA_TYPE_OPTION_ROWS (dba_option_rows_get_type ())
G_DECLARE_FINAL_TYPE (DbaOptionRows, dba_option_rows, DBA, OPTION_ROWS, AdwPreferencesGroup)

/* Makes an empty row for each of the engine's fields that the rest of the form has no place for. */
void dba_option_rows_set_engine (DbaOptionRows *self, const DbaEngine *engine);
void dba_option_rows_fill (DbaOptionRows *self, const DbaAddress *address);
void dba_option_rows_read (DbaOptionRows *self, DbaAddress *address);
