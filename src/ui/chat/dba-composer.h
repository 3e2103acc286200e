#pragma once

#include "db/dba-catalog.h"
#include "ui/chat/dba-model-button.h"
#include "ui/chat/dba-role-button.h"

#include <adwaita.h>

/* Where questions are typed. Its buttons and keys activate chat.send, chat.stop and
 * chat.cancel-edit. "has-text" is a notifying property. */
#define DBA_TYPE_COMPOSER (dba_composer_get_type ())
G_DECLARE_FINAL_TYPE (DbaComposer, dba_composer, DBA, COMPOSER, AdwBin)

DbaModelButton *dba_composer_get_model_button (DbaComposer *self);
DbaRoleButton *dba_composer_get_role_button (DbaComposer *self);

/* Without the space round it. */
char *dba_composer_dup_text (DbaComposer *self);
gboolean dba_composer_has_text (DbaComposer *self);
void dba_composer_set_text (DbaComposer *self, const char *text);

/* At the cursor, apart from the word before it. */
void dba_composer_insert (DbaComposer *self, const char *text);

/* Puts back what could not be sent, ahead of anything typed since. */
void dba_composer_restore (DbaComposer *self, const char *text);

/* These add to what the arrow keys recall, as its newest and its oldest. */
void dba_composer_remember (DbaComposer *self, const char *text);
void dba_composer_remember_older (DbaComposer *self, const char *text);

void dba_composer_set_placeholder (DbaComposer *self, const char *text);

/* These give the skills and the tables that it suggests. */
void dba_composer_set_core (DbaComposer *self, DbaCore *core);
void dba_composer_set_catalog (DbaComposer *self, DbaCatalog *catalog);

/* Stop takes the place of Send. */
void dba_composer_set_busy (DbaComposer *self, gboolean busy);

/* Shows an earlier question for editing. What was being typed comes back when that ends. */
void dba_composer_begin_edit (DbaComposer *self, const char *question);
void dba_composer_end_edit (DbaComposer *self);
