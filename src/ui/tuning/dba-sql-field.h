#pragma once

#include "guard/dba-guard.h"

#include <adwaita.h>

/* A small SQL editor on a card, which grows with its text. "changed" is emitted for every edit. */
#define DBA_TYPE_SQL_FIELD (dba_sql_field_get_type ())
G_DECLARE_FINAL_TYPE (DbaSqlField, dba_sql_field, DBA, SQL_FIELD, AdwBin)

/* Call it once. The text is that of @state's @member from then on. @label is for screen readers. */
void dba_sql_field_bind (DbaSqlField *self, DbaGuard *guard, JsonObject *state, const char *member,
                         const char *label);

/* Without the space around it; NULL if nothing is left. It is lent until the next edit. */
const char *dba_sql_field_get_text (DbaSqlField *self);

/* It can be undone. */
void dba_sql_field_set_text (DbaSqlField *self, const char *text);
