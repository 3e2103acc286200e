#pragma once

#include "knowledge/dba-lessons.h"

/* For whoever fills a snapshot, before it is shared. */
DbaLessons *dba_lessons_new (const char *documents);
void dba_lessons_add (DbaLessons *self, DbaLesson *lesson);

/* What a model may read of @self, when it reaches only the part @scoped of the catalog @whole. */
DbaLessons *dba_lessons_narrow (DbaLessons *self, DbaCatalog *whole, DbaCatalog *scoped);
