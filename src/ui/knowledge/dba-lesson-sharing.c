#include "ui/knowledge/dba-lesson-sharing.h"

#include "app/dba-lesson-files.h"
#include "base/dba-error.h"
#include "base/dba-task.h"
#include "ui/common/dba-ui.h"
#include "ui/knowledge/dba-knowledge-widgets.h"

#include <glib/gi18n.h>

#define MAX_WARNINGS 8

typedef struct
{
  DbaCore *core;
  DbaGuard *guard;
  char *folder;
  int n_exported;
  DbaLessonImport *import;
} Transfer;

static void
transfer_free (gpointer data)
{
  Transfer *self = data;

  g_object_unref (self->core);
  g_object_unref (self->guard);
  g_free (self->folder);
  g_clear_pointer (&self->import, dba_lesson_import_free);
  g_free (self);
}

/* The callback owns the transfer, as an import outlives its task for Undo. */
static void
start (GtkWidget *widget, Transfer transfer, GTaskThreadFunc worker, GAsyncReadyCallback callback)
{
  Transfer *self = g_memdup2 (&transfer, sizeof transfer);

  g_object_ref (self->core);
  g_object_ref (self->guard);
  if (self->folder != NULL)
    dba_task_run (widget, worker, self, NULL, NULL, callback, self);
  else
    {
      dba_ui_toast (widget, _ ("Choose a folder on this computer"));
      transfer_free (self);
    }
}

static gboolean
succeeded (GtkWidget *widget, GAsyncResult *result, const char *failure_heading)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;

  g_task_propagate_pointer (G_TASK (result), &error);
  if (error == NULL)
    return TRUE;

  text = dba_error_describe (error);
  dba_ui_tell (widget, failure_heading, text);
  return FALSE;
}

static void
export_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Transfer *self = data;
  GError *error = NULL;

  self->n_exported = dba_lesson_files_export (self->core, self->guard, self->folder, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
exported_cb (GObject *widget, GAsyncResult *result, gpointer data)
{
  Transfer *self = data;
  g_autofree char *name = g_filename_display_basename (self->folder);

  if (succeeded (GTK_WIDGET (widget), result, _ ("Could Not Export")))
    dba_ui_toast (GTK_WIDGET (widget),
                  ngettext ("Exported %d file to %s", "Exported %d files to %s", self->n_exported),
                  self->n_exported, name);
  transfer_free (self);
}

void
dba_lesson_sharing_export (GtkWidget *widget, DbaCore *core, DbaGuard *guard, GFile *folder)
{
  start (widget, (Transfer){ core, guard, g_file_get_path (folder) }, export_worker, exported_cb);
}

static void
import_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Transfer *self = data;
  GError *error = NULL;

  self->import = dba_lesson_files_import (self->core, self->guard, self->folder, NULL, &error);
  dba_task_return (task, NULL, NULL, error);
}

static gboolean
undo_import (gpointer data, GError **error)
{
  Transfer *self = data;

  return dba_lesson_import_undo (self->import, self->core, self->guard, error);
}

static void
tell_warnings (GtkWidget *widget, GPtrArray *warnings)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < MIN (warnings->len, MAX_WARNINGS); i++)
    g_string_append_printf (text, "%s\n", (char *) warnings->pdata[i]);
  if (warnings->len > MAX_WARNINGS)
    g_string_append_printf (text,
                            ngettext ("and %'u more", "and %'u more", warnings->len - MAX_WARNINGS),
                            warnings->len - MAX_WARNINGS);
  if (warnings->len > 0)
    dba_ui_tell (widget, _ ("Imported With Warnings"), g_strchomp (text->str));
}

static void
imported_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  GtkWidget *widget = GTK_WIDGET (source);
  Transfer *self = data;
  const DbaLessonImport *import = self->import;
  g_autofree char *summary = import != NULL ? dba_lesson_import_describe (import) : NULL;

  if (succeeded (widget, result, _ ("Nothing Was Imported")) && import != NULL)
    {
      tell_warnings (widget, import->warnings);
      if (import->added->len > 0 || import->replaced->len > 0 || import->described)
        dba_knowledge_offer_undo (widget, summary, undo_import, g_steal_pointer (&self),
                                  transfer_free);
      else
        dba_ui_toast (widget, "%s", summary);
    }
  g_clear_pointer (&self, transfer_free);
}

void
dba_lesson_sharing_import (GtkWidget *widget, DbaCore *core, DbaGuard *guard, GFile *folder)
{
  start (widget, (Transfer){ core, guard, g_file_get_path (folder) }, import_worker, imported_cb);
}
