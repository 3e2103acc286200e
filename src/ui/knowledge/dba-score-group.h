#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* Scores the chosen model on a database's examples, and lists the ones that it missed. */
#define DBA_TYPE_SCORE_GROUP (dba_score_group_get_type ())
G_DECLARE_FINAL_TYPE (DbaScoreGroup, dba_score_group, DBA, SCORE_GROUP, AdwPreferencesGroup)

DbaScoreGroup *dba_score_group_new (DbaCore *core, DbaGuard *guard);

/* @examples are of DbaLesson. A run that is under way keeps the ones that it began with. */
void dba_score_group_set_examples (DbaScoreGroup *self, GPtrArray *examples);
