#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* Chooses the further databases that a conversation asks. "changed" is emitted when the person adds
 * or removes one. */
#define DBA_TYPE_DATABASES_BUTTON (dba_databases_button_get_type ())
G_DECLARE_FINAL_TYPE (DbaDatabasesButton, dba_databases_button, DBA, DATABASES_BUTTON, AdwBin)

/* The conversation's own database, which may be NULL. */
void dba_databases_button_set_database (DbaDatabasesButton *self, DbaCore *core, DbaGuard *guard);

/* The further ones, by dba_core_get_database_id(). @ids may be NULL; what is lent never is. */
void dba_databases_button_set_others (DbaDatabasesButton *self, const char *const *ids);
const char *const *dba_databases_button_get_others (DbaDatabasesButton *self);

/* The names of all, as "shop, events". */
char *dba_databases_button_dup_names (DbaDatabasesButton *self);

/* As if the person had ticked it. */
void dba_databases_button_add (DbaDatabasesButton *self, const char *id);
