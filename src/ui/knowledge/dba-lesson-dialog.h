#pragma once

#include "knowledge/dba-lessons.h"

#include <adwaita.h>

/* The dialog in which a term, a note or an example is written. It saves by itself. */
#define DBA_TYPE_LESSON_DIALOG (dba_lesson_dialog_get_type ())
G_DECLARE_FINAL_TYPE (DbaLessonDialog, dba_lesson_dialog, DBA, LESSON_DIALOG, AdwWindow)

void dba_lesson_dialog_add (GtkWidget *parent, DbaGuard *guard, DbaLessonKind kind);
void dba_lesson_dialog_edit (GtkWidget *parent, DbaGuard *guard, DbaLesson *lesson);

/* Opens on the note that a table or its @column has, or else on a new one. */
void dba_lesson_dialog_annotate (GtkWidget *parent, DbaGuard *guard, DbaCatalog *catalog,
                                 const DbaTable *table, const char *column);

/* Opens on a new example, which replaces any with the same question. A menu offers the @others,
 * which end in NULL, in place of @question. */
void dba_lesson_dialog_propose (GtkWidget *parent, DbaGuard *guard, const char *question,
                                const char *sql, const char *const *others);
