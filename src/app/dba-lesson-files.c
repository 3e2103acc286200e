#include "app/dba-lesson-files.h"

#include "app/dba-core-lessons.h"
#include "app/dba-lesson-formats.h"
#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-replace.h"
#include "knowledge/dba-sections.h"

#include <errno.h>
#include <glib/gi18n.h>

#define MAX_FILE_BYTES 50000000

/* The files of one folder, in the order of the formats. */
typedef struct
{
  DbaStore *store;
  const char *database;
  char *paths[DBA_N_LESSON_FORMATS];
  char *texts[DBA_N_LESSON_FORMATS]; /* NULL for one that is not there */
} Folder;

static void
folder_clear (Folder *self)
{
  for (int i = 0; i < DBA_N_LESSON_FORMATS; i++)
    {
      g_free (self->paths[i]);
      g_free (self->texts[i]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Folder, folder_clear)

/* With one kind of line end, so that a checkout on another system counts as the same file. */
static char *
read_text (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  g_autoptr (GFileInputStream) stream = NULL;
  g_autofree char *raw = NULL;
  GString *text = NULL;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("“%s” is not a plain file"), path);
  else if ((stream = g_file_read (file, NULL, error)) != NULL)
    raw = dba_text_read_stream (G_INPUT_STREAM (stream), path, MAX_FILE_BYTES, NULL, error);
  if (raw == NULL)
    return NULL;

  text = g_string_new (raw);
  dba_sections_unify_line_ends (text);
  return g_string_free (text, FALSE);
}

/* These files are for sharing, so they keep their permissions, and new ones get the usual ones. */
static gboolean
write_text (const char *path, const char *text, GError **error)
{
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  g_autofree char *folder = g_path_get_dirname (path);

  if (g_mkdir_with_parents (folder, 0777) == 0)
    return dba_file_replace_bytes (file, text, strlen (text), NULL, error);

  g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("Cannot create “%s”: %s"), folder,
               g_strerror (errno));
  return FALSE;
}

static gboolean
open_folder (Folder *self, DbaCore *core, DbaGuard *guard, const char *path, GError **error)
{
  for (int i = 0; i < DBA_N_LESSON_FORMATS; i++)
    {
      self->paths[i] = g_build_filename (path, dba_lesson_formats[i].name, NULL);
      if ((g_file_test (self->paths[i], G_FILE_TEST_EXISTS)
           || g_file_test (self->paths[i], G_FILE_TEST_IS_SYMLINK))
          && (self->texts[i] = read_text (self->paths[i], error)) == NULL)
        return FALSE;
    }

  self->database = dba_core_get_database_id (guard);
  self->store = dba_core_get_store (core, error);
  return self->store != NULL;
}

static char *
dup_uri (const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  return g_filename_to_uri (absolute, NULL, NULL);
}

static char *
dup_digest (const char *text)
{
  g_autoptr (GString) unified = g_string_new (text);

  dba_sections_unify_line_ends (unified);
  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, unified->str, -1);
}

static gboolean
remember_file (Folder *self, int index, const char *text, GError **error)
{
  g_autofree char *uri = dup_uri (self->paths[index]);
  g_autofree char *digest = dup_digest (text);

  return dba_store_change (self->store, error, "REPLACE INTO lesson_files VALUES (?, ?, ?)", "sss",
                           self->database, uri, digest)
         >= 0;
}

/* By its contents and not its place, so that the folder may be moved or cloned. */
static gboolean
check_is_ours (Folder *self, int index, const char *new_text, GError **error)
{
  g_autofree char *digest = dup_digest (self->texts[index]);
  g_autofree char *known = dba_store_select_text (
      self->store, NULL, "SELECT 1 FROM lesson_files WHERE database = ? AND sha256 = ?", "ss",
      self->database, digest);

  if (known != NULL || g_str_equal (self->texts[index], new_text))
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
               _ ("“%s” holds text that has not been imported, so nothing was written"),
               self->paths[index]);
  dba_error_set_hint (error, _ ("Import the folder first, move that file away, or choose another "
                                "folder."));
  return FALSE;
}

/* Fills in the texts of the files to write. A file with nothing to say is not created. */
static gboolean
plan_export (Folder *self, const DbaSyllabus *syllabus, Folder *planned, GError **error)
{
  for (int i = 0; i < DBA_N_LESSON_FORMATS; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      if (!dba_lesson_formats[i].write (text, syllabus) && self->texts[i] == NULL)
        continue;
      if (self->texts[i] != NULL && !check_is_ours (self, i, text->str, error))
        return FALSE;
      planned->texts[i] = g_strdup (text->str);
    }

  return TRUE;
}

int
dba_lesson_files_export (DbaCore *core, DbaGuard *guard, const char *path, GError **error)
{
  g_autoptr (DbaLessons) lessons = dba_lessons_load (guard, error);
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  DbaSyllabus syllabus = { .description = policy->description };
  g_auto (Folder) folder = { 0 };
  g_auto (Folder) planned = { 0 };
  int n_files = 0;

  if (lessons == NULL || !open_folder (&folder, core, guard, path, error))
    return -1;

  for (int i = 0; i < DBA_N_LESSON_KINDS; i++)
    syllabus.lessons[i] = lessons->of_kind[i];
  if (!plan_export (&folder, &syllabus, &planned, error))
    return -1;

  for (int i = 0; i < DBA_N_LESSON_FORMATS; i++)
    {
      const char *text = planned.texts[i];

      if (text == NULL)
        continue;
      if ((g_strcmp0 (text, folder.texts[i]) != 0 && !write_text (folder.paths[i], text, error))
          || !remember_file (&folder, i, text, error))
        return -1;
      n_files++;
    }
  if (n_files > 0)
    return n_files;

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
               _ ("The agent has been taught nothing about “%s”"), dba_guard_get_name (guard));
  return -1;
}

static GPtrArray *
new_lesson_array (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) dba_lesson_unref);
}

/* Forgets the texts that were not taken in whole, as an export must not replace those. */
static gboolean
read_files (Folder *self, const char *path, DbaLessonFile file, GError **error)
{
  gboolean found = FALSE;

  for (int i = 0; i < DBA_N_LESSON_FORMATS; i++)
    if (self->texts[i] != NULL)
      {
        found = TRUE;
        file.name = dba_lesson_formats[i].name;
        file.text = self->texts[i];
        file.partial = FALSE;
        if (!dba_lesson_formats[i].read (&file, error))
          return FALSE;
        if (!file.partial)
          continue;

        g_clear_pointer (&self->texts[i], g_free);
        g_ptr_array_add (file.warnings,
                         g_strdup_printf (_ ("%s: Its other titles or fields are not kept, so an "
                                             "export will not replace it"),
                                          file.name));
      }

  if (!found)
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                 _ ("“%s” holds no description.md, glossary.md, notes.md or examples.jsonl"), path);
  return found;
}

static gboolean
save_lessons (DbaLessonImport *self, DbaGuard *guard, GPtrArray *lessons, GError **error)
{
  g_autoptr (DbaLessons) before = dba_lessons_load (guard, error);
  g_autoptr (GPtrArray) changed = g_ptr_array_new ();

  for (guint i = 0; before != NULL && i < lessons->len; i++)
    {
      DbaLesson *lesson = lessons->pdata[i];
      DbaLesson *old = dba_lessons_find (before, lesson);

      if (old && g_str_equal (old->text, lesson->text)
          && g_str_equal (old->subject, lesson->subject))
        continue;
      g_ptr_array_add (old ? self->replaced : self->added, dba_lesson_ref (old ?: lesson));
      g_ptr_array_add (changed, lesson);
    }

  return before != NULL && dba_lessons_change (guard, NULL, changed, error);
}

static gboolean
save_syllabus (DbaLessonImport *self, DbaCore *core, DbaGuard *guard, Folder *folder,
               const DbaSyllabus *syllabus, GError **error)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  gboolean done = dba_store_begin (folder->store, error);

  if (!done)
    return FALSE;

  self->description = g_strdup (policy->description);
  self->described = syllabus->description && g_strcmp0 (syllabus->description, self->description);
  for (int i = 0; done && i < DBA_N_LESSON_KINDS; i++)
    done = save_lessons (self, guard, syllabus->lessons[i], error);
  for (int i = 0; done && i < DBA_N_LESSON_FORMATS; i++)
    done = folder->texts[i] == NULL || remember_file (folder, i, folder->texts[i], error);
  if (done && self->described)
    done = dba_core_save_description (core, guard, syllabus->description, error);

  return dba_store_end (folder->store, done, error);
}

DbaLessonImport *
dba_lesson_files_import (DbaCore *core, DbaGuard *guard, const char *path,
                         GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCatalog) catalog =
      dba_connection_load_catalog (dba_guard_get_connection (guard), FALSE, cancellable, error);
  g_autoptr (DbaLessonImport) self = g_new0 (DbaLessonImport, 1);
  DbaSyllabus syllabus = { 0 };
  g_auto (Folder) folder = { 0 };
  gboolean done = FALSE;

  *self = (DbaLessonImport){ new_lesson_array (), new_lesson_array (),
                             .warnings = g_ptr_array_new_with_free_func (g_free) };
  for (int i = 0; i < DBA_N_LESSON_KINDS; i++)
    syllabus.lessons[i] = new_lesson_array ();

  done = catalog != NULL && open_folder (&folder, core, guard, path, error)
         && read_files (&folder, path,
                        (DbaLessonFile){ NULL, NULL, catalog, &syllabus, self->warnings }, error)
         && !g_cancellable_set_error_if_cancelled (cancellable, error)
         && save_syllabus (self, core, guard, &folder, &syllabus, error);

  for (int i = 0; i < DBA_N_LESSON_KINDS; i++)
    g_ptr_array_unref (syllabus.lessons[i]);
  g_free (syllabus.description);

  return done ? g_steal_pointer (&self) : NULL;
}

char *
dba_lesson_import_describe (const DbaLessonImport *self)
{
  guint n_added = self->added->len + (self->described && self->description == NULL);
  guint n_replaced = self->replaced->len + (self->described && self->description != NULL);

  if (n_added + n_replaced == 0)
    return g_strdup (_ ("Nothing new to import"));

  return g_strdup_printf (_ ("Imported: %'u added, %'u replaced"), n_added, n_replaced);
}

/* The files now hold what the store does not, so an export must not replace them. */
gboolean
dba_lesson_import_undo (const DbaLessonImport *self, DbaCore *core, DbaGuard *guard, GError **error)
{
  DbaStore *store = dba_core_get_store (core, error);
  gboolean done = FALSE;

  if (store == NULL || !dba_store_begin (store, error))
    return FALSE;

  done = dba_store_change (store, error, "DELETE FROM lesson_files WHERE database = ?", "s",
                           dba_core_get_database_id (guard))
             >= 0
         && dba_lessons_change (guard, self->added, self->replaced, error)
         && (!self->described || dba_core_save_description (core, guard, self->description, error));

  return dba_store_end (store, done, error);
}

void
dba_lesson_import_free (DbaLessonImport *self)
{
  g_ptr_array_unref (self->added);
  g_ptr_array_unref (self->replaced);
  g_free (self->description);
  g_ptr_array_unref (self->warnings);
  g_free (self);
}
