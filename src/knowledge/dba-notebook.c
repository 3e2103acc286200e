/* A notebook is kept with a guard, and is its way to the lessons in the store. */

#include "knowledge/dba-lessons-private.h"

#include "base/dba-error.h"
#include "base/dba-task.h"

#include <glib/gi18n.h>

#define NOTEBOOK "dba-notebook"

G_DECLARE_FINAL_TYPE (DbaNotebook, dba_notebook, DBA, NOTEBOOK, GObject)

struct _DbaNotebook
{
  GObject parent_instance;

  char *database;
  DbaStoreFunc get_store; /* NULL until attached */
  GObject *owner;

  GMutex lock; /* for the rest. Never held during I/O */
  char *revision;
  DbaLessons *all;
  DbaLessons *visible; /* of those, under the next; or NULL */
  DbaCatalog *scoped;
};

G_DEFINE_FINAL_TYPE (DbaNotebook, dba_notebook, G_TYPE_OBJECT)

static guint changed_signal;

static void
dba_notebook_finalize (GObject *object)
{
  DbaNotebook *self = DBA_NOTEBOOK (object);

  g_free (self->database);
  g_clear_object (&self->owner);
  g_free (self->revision);
  dba_lessons_unref (self->all);
  g_clear_pointer (&self->visible, dba_lessons_unref);
  g_clear_pointer (&self->scoped, dba_catalog_unref);
  g_mutex_clear (&self->lock);

  G_OBJECT_CLASS (dba_notebook_parent_class)->finalize (object);
}

static void
dba_notebook_class_init (DbaNotebookClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_notebook_finalize;
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
dba_notebook_init (DbaNotebook *self)
{
  g_mutex_init (&self->lock);
  self->all = dba_lessons_new (NULL);
}

static DbaNotebook *
get_notebook (DbaGuard *guard)
{
  static GMutex lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (g_object_get_data (G_OBJECT (guard), NOTEBOOK) == NULL)
    g_object_set_data_full (G_OBJECT (guard), NOTEBOOK,
                            g_object_new (dba_notebook_get_type (), NULL), g_object_unref);

  return g_object_get_data (G_OBJECT (guard), NOTEBOOK);
}

void
dba_lessons_attach (DbaGuard *guard, const char *database, DbaStoreFunc get_store, GObject *owner)
{
  DbaNotebook *self = get_notebook (guard);

  g_return_if_fail (self->get_store == NULL);

  self->database = g_strdup (database);
  self->get_store = get_store;
  self->owner = g_object_ref (owner);
}

void
dba_lessons_watch (DbaGuard *guard, GCallback callback, gpointer object)
{
  g_signal_connect_object (get_notebook (guard), "changed", callback, object, G_CONNECT_SWAPPED);
}

static gpointer
read_lesson (sqlite3_stmt *row)
{
  const char *texts[5] = { NULL };
  DbaLessonKind kind = DBA_LESSON_TERM;

  for (int i = 0; i < 5; i++)
    texts[i] = (const char *) sqlite3_column_text (row, i);
  while (kind < DBA_LESSON_EXAMPLE && g_strcmp0 (dba_lesson_kind_get_name (kind), texts[0]) != 0)
    kind++;

  return dba_lesson_new (kind, texts[1], texts[2], texts[3], texts[4]);
}

static DbaLessons *
read_lessons (DbaNotebook *self, DbaStore *store, GError **error)
{
  g_autofree char *uri = dba_store_select_text (
      store, NULL, "SELECT documents FROM notebooks WHERE database = ?", "s", self->database);
  g_autofree char *folder = uri != NULL ? g_filename_from_uri (uri, NULL, NULL) : NULL;
  g_autoptr (GPtrArray) rows =
      dba_store_select (store, read_lesson, (GDestroyNotify) dba_lesson_unref, error,
                        "SELECT kind, schema_name, subject, column_name, text FROM lessons"
                        " WHERE database = ? ORDER BY kind, schema_name, key, column_name",
                        "s", self->database);
  DbaLessons *lessons = rows != NULL ? dba_lessons_new (folder) : NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    dba_lessons_add (lessons, rows->pdata[i]);

  return lessons;
}

/* NULL if the store has changed since they were read. */
static DbaLessons *
recall_lessons (DbaNotebook *self, const char *revision)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_strcmp0 (revision, self->revision) == 0 ? dba_lessons_ref (self->all) : NULL;
}

static void
keep_lessons (DbaNotebook *self, const char *revision, DbaLessons *lessons)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_free (self->revision);
  dba_lessons_unref (self->all);
  g_clear_pointer (&self->visible, dba_lessons_unref);
  self->revision = g_strdup (revision);
  self->all = dba_lessons_ref (lessons);
}

/* The revision is read first, so a change in between only costs one more reading later. */
DbaLessons *
dba_lessons_load (DbaGuard *guard, GError **error)
{
  DbaNotebook *self = get_notebook (guard);
  g_autoptr (GError) cause = NULL;
  g_autofree char *revision = NULL;
  DbaStore *store = self->get_store != NULL ? self->get_store (self->owner, FALSE, &cause) : NULL;
  DbaLessons *lessons = NULL;

  if (store != NULL)
    revision = dba_store_select_text (
        store, &cause, "SELECT revision FROM notebooks WHERE database = ?", "s", self->database);
  if (cause != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return NULL;
    }

  if ((lessons = recall_lessons (self, revision)) != NULL)
    return lessons;

  lessons = store != NULL ? read_lessons (self, store, error) : dba_lessons_new (NULL);
  if (lessons != NULL)
    keep_lessons (self, revision, lessons);

  return lessons;
}

static DbaLessons *
narrow (DbaNotebook *self, DbaLessons *all, DbaCatalog *whole, DbaCatalog *scoped)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (all != self->all)
    return dba_lessons_narrow (all, whole, scoped);

  if (self->visible == NULL || self->scoped != scoped)
    {
      g_clear_pointer (&self->visible, dba_lessons_unref);
      g_clear_pointer (&self->scoped, dba_catalog_unref);
      self->visible = dba_lessons_narrow (all, whole, scoped);
      self->scoped = dba_catalog_ref (scoped);
    }

  return dba_lessons_ref (self->visible);
}

DbaLessons *
dba_lessons_load_visible (DbaGuard *guard, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaLessons) all = dba_lessons_load (guard, error);
  g_autoptr (DbaCatalog) scoped = NULL;
  g_autoptr (DbaCatalog) whole = NULL;
  guint n_lessons = 0;

  for (int i = 0; all != NULL && i < DBA_N_LESSON_KINDS; i++)
    n_lessons += all->of_kind[i]->len;
  if (n_lessons == 0)
    return g_steal_pointer (&all);

  if ((scoped = dba_guard_load_catalog (guard, FALSE, cancellable, error)) != NULL)
    whole =
        dba_connection_load_catalog (dba_guard_get_connection (guard), FALSE, cancellable, error);

  return whole != NULL ? narrow (get_notebook (guard), all, whole, scoped) : NULL;
}

static DbaStore *
begin_change (DbaNotebook *self, GError **error)
{
  DbaStore *store = self->get_store != NULL ? self->get_store (self->owner, TRUE, error) : NULL;

  if (self->get_store == NULL)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                         _ ("Nothing can be saved for this database"));
  if (store == NULL || !dba_store_begin (store, error))
    return NULL;

  if (dba_store_change (store, error,
                        "INSERT INTO notebooks (database, revision) VALUES (?, hex(randomblob(8)))"
                        " ON CONFLICT (database) DO UPDATE SET revision = excluded.revision",
                        "s", self->database)
      >= 0)
    return store;

  dba_store_end (store, FALSE, NULL);
  return NULL;
}

static gboolean
end_change (DbaNotebook *self, DbaStore *store, gboolean keep, GError **error)
{
  if (!dba_store_end (store, keep, error))
    return FALSE;

  dba_signal_emit_on_main (self, changed_signal);
  return TRUE;
}

static gboolean
delete_lesson (DbaNotebook *self, DbaStore *store, const DbaLesson *lesson, GError **error)
{
  return dba_store_change (store, error,
                           "DELETE FROM lessons WHERE database = ? AND kind = ?"
                           " AND schema_name = ? AND key = ? AND column_name = ?",
                           "sssss", self->database, dba_lesson_kind_get_name (lesson->kind),
                           lesson->schema, lesson->key, lesson->column)
         >= 0;
}

static gboolean
write_lesson (DbaNotebook *self, DbaStore *store, const DbaLesson *lesson, GError **error)
{
  return dba_lesson_check (lesson, error)
         && dba_store_change (store, error, "REPLACE INTO lessons VALUES (?, ?, ?, ?, ?, ?, ?)",
                              "sssssss", self->database, dba_lesson_kind_get_name (lesson->kind),
                              lesson->schema, lesson->key, lesson->column, lesson->subject,
                              lesson->text)
                >= 0;
}

gboolean
dba_lessons_change (DbaGuard *guard, GPtrArray *removed, GPtrArray *saved, GError **error)
{
  DbaNotebook *self = get_notebook (guard);
  DbaStore *store = begin_change (self, error);
  gboolean done = TRUE;

  if (store == NULL)
    return FALSE;

  for (guint i = 0; done && removed != NULL && i < removed->len; i++)
    done = delete_lesson (self, store, removed->pdata[i], error);
  for (guint i = 0; done && saved != NULL && i < saved->len; i++)
    done = write_lesson (self, store, saved->pdata[i], error);

  return end_change (self, store, done, error);
}

gboolean
dba_lessons_save (DbaGuard *guard, const DbaLesson *lesson, GError **error)
{
  DbaNotebook *self = get_notebook (guard);
  DbaStore *store = begin_change (self, error);

  return store != NULL
         && end_change (self, store, write_lesson (self, store, lesson, error), error);
}

gboolean
dba_lessons_remove (DbaGuard *guard, const DbaLesson *lesson, GError **error)
{
  DbaNotebook *self = get_notebook (guard);
  DbaStore *store = begin_change (self, error);

  return store != NULL
         && end_change (self, store, delete_lesson (self, store, lesson, error), error);
}

gboolean
dba_lessons_set_documents (DbaGuard *guard, const char *folder, GError **error)
{
  DbaNotebook *self = get_notebook (guard);
  g_autofree char *uri = folder != NULL ? g_filename_to_uri (folder, NULL, error) : NULL;
  DbaStore *store = folder == NULL || uri != NULL ? begin_change (self, error) : NULL;
  int n_changed = 0;

  if (store == NULL)
    return FALSE;

  n_changed =
      dba_store_change (store, error, "UPDATE notebooks SET documents = ? WHERE database = ?", "ss",
                        uri, self->database);
  return end_change (self, store, n_changed >= 0, error);
}
