#pragma once

#include "base/dba-store.h"
#include "guard/dba-guard.h"
#include "knowledge/dba-lesson.h"

/* What a person has taught the agent about one database. A snapshot is not changed once loaded, so
 * threads share it. Loading gives the very same one until something changes: hold a reference and
 * compare pointers to notice. Whatever takes a GError blocks, on any thread. */
typedef struct
{
  GPtrArray *of_kind[DBA_N_LESSON_KINDS]; /* of DbaLesson, in the order of their subjects */
  char *documents;                        /* the path of the folder of documents, or NULL */
} DbaLessons;

/* All of it, for the person. It is empty for a guard that has no store. */
DbaLessons *dba_lessons_load (DbaGuard *guard, GError **error);

/* For text that a model reads: without examples, which dba_recall() vets one by one, and without
 * the notes and terms that are about a table outside the guard's scope, or name one. */
DbaLessons *dba_lessons_load_visible (DbaGuard *guard, GCancellable *cancellable, GError **error);

DbaLessons *dba_lessons_ref (DbaLessons *self);
void dba_lessons_unref (DbaLessons *self);

/* The note on a column, or on the table for a NULL @column; or NULL. @self may be NULL. */
const char *dba_lessons_get_note (DbaLessons *self, DbaCatalog *catalog, const DbaTable *table,
                                  const char *column);

/* The lesson that @lesson would replace, or NULL. */
DbaLesson *dba_lessons_find (DbaLessons *self, const DbaLesson *lesson);

/* Whether this question is saved with this SQL. */
gboolean dba_lessons_has_example (DbaLessons *self, const char *question, const char *sql);

/* Saving replaces the lesson with the same subject. Without a store it is DBA_ERROR_USAGE.
 * Removing one that is not there is no error. */
gboolean dba_lessons_save (DbaGuard *guard, const DbaLesson *lesson, GError **error);
gboolean dba_lessons_remove (DbaGuard *guard, const DbaLesson *lesson, GError **error);

/* Removes some and then saves some, all or nothing. Either array of DbaLesson may be NULL. */
gboolean dba_lessons_change (DbaGuard *guard, GPtrArray *removed, GPtrArray *saved, GError **error);

/* @folder is an absolute path, or NULL for none. */
gboolean dba_lessons_set_documents (DbaGuard *guard, const char *folder, GError **error);

/* Has the main loop call @callback (@object) after each change that is made through @guard, for as
 * long as @object lives. */
void dba_lessons_watch (DbaGuard *guard, GCallback callback, gpointer object);

/* Lends the store. Unless @create is set, NULL without an error means that there is none yet. */
typedef DbaStore *(*DbaStoreFunc) (GObject *owner, gboolean create, GError **error);

/* Keeps the lessons of a new guard under the name @database. It does not block. */
void dba_lessons_attach (DbaGuard *guard, const char *database, DbaStoreFunc get_store,
                         GObject *owner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaLessons, dba_lessons_unref)
