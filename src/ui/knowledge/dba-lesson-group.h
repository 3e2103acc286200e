#pragma once

#include "knowledge/dba-lessons.h"

#include <adwaita.h>

/* The lessons of one kind as a list, a few at a time, with the ways to add, edit and delete them.
 * Each row says so if the model is not shown it. */
#define DBA_TYPE_LESSON_GROUP (dba_lesson_group_get_type ())
G_DECLARE_FINAL_TYPE (DbaLessonGroup, dba_lesson_group, DBA, LESSON_GROUP, AdwPreferencesGroup)

DbaLessonGroup *dba_lesson_group_new (DbaGuard *guard, DbaLessonKind kind);

/* Takes @lessons, which are of DbaLesson. @searching says that they are only those that match. */
void dba_lesson_group_show (DbaLessonGroup *self, GPtrArray *lessons, gboolean searching);
