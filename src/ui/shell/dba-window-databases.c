/* Opening, switching and closing the window's databases. One opens at a time, off the main loop. */

#include "ui/shell/dba-window-private.h"

#include "base/dba-error.h"
#include "base/dba-task.h"
#include "ui/common/dba-ui.h"
#include "ui/connect/dba-connect-dialog.h"

#include <glib/gi18n.h>

#define PROGRESS_DELAY_MS 300

static void open_next (DbaWindow *self);

static DbaOpenDatabase *
find_open (DbaWindow *self, const char *id)
{
  for (guint i = 0; id != NULL && i < self->open->len; i++)
    if (g_str_equal (dba_open_database_get_id (self->open->pdata[i]), id))
      return self->open->pdata[i];

  return NULL;
}

static void
open_scripts (DbaWindow *self)
{
  for (guint i = 0; i < self->scripts->len; i++)
    {
      dba_workspace_open_file (self->workspace, self->scripts->pdata[i]);
      dba_panes_show_workspace (self->panes);
    }
  g_ptr_array_set_size (self->scripts, 0);
}

/* Takes @database. One that was open already is replaced, and keeps its conversation. */
static void
add_database (DbaWindow *self, DbaOpenDatabase *database, gboolean gathers)
{
  DbaOpenDatabase *old = find_open (self, dba_open_database_get_id (database));

  if (old != NULL)
    {
      DbaConversation *shown = dba_chat_pane_get_conversation (self->chat);

      g_set_object (&database->conversation, (old == self->current ? shown : old->conversation));
      dba_workspace_close_database (self->workspace, old->guard);
    }

  g_ptr_array_add (self->open, database);
  dba_window_show_database (self, database);
  g_ptr_array_remove (self->open, old);
  for (guint i = 0; gathers && i < self->open->len; i++)
    dba_chat_pane_add_database (self->chat, dba_open_database_get_id (self->open->pdata[i]));
  dba_chat_pane_draft (self->chat, "");
  open_scripts (self);
}

static void
report_failure (DbaWindow *self, const DbaOpening *opening, const GError *error)
{
  gboolean needs_password =
      opening->database != NULL && g_error_matches (error, DBA_ERROR, DBA_ERROR_AUTH);
  gboolean needs_secret = dba_error_get_secret_id (error) != NULL;
  gboolean is_asked = dba_window_ask_about_file (self, opening->database, error);

  g_free (self->failed_database);
  self->failed_database = g_strdup (opening->database);

  if (self->current == NULL && opening->loaded == NULL)
    dba_window_show_welcome (self, is_asked || dba_error_is_cancelled (error) ? NULL : error);
  else if (!needs_password && !needs_secret && !is_asked)
    dba_ui_report (GTK_WIDGET (self), error);

  if (needs_password)
    dba_password_dialog_present (GTK_WIDGET (self), self->core, opening->database, error);
  else if (needs_secret)
    dba_secret_dialog_present (GTK_WIDGET (self), error, "win.retry-opening");
}

static void
hide_progress (DbaWindow *self)
{
  g_clear_handle_id (&self->progress_id, g_source_remove);
  if (self->progress != NULL)
    adw_toast_dismiss (self->progress);
  g_clear_object (&self->progress);
}

static gboolean
show_progress_cb (gpointer data)
{
  DbaWindow *self = data;

  self->progress_id = 0;
  if (self->current == NULL)
    {
      gtk_stack_set_visible_child_name (self->stack, "opening");
      return G_SOURCE_REMOVE;
    }

  self->progress =
      g_object_new (ADW_TYPE_TOAST, "title", _ ("Opening the database…"), "timeout", 0,
                    "button-label", _ ("Cancel"), "action-name", "win.cancel-opening", NULL);
  adw_toast_overlay_add_toast (self->toasts, g_object_ref (self->progress));

  return G_SOURCE_REMOVE;
}

static gboolean
present_cb (gpointer window)
{
  if (!gtk_widget_get_visible (window) && gtk_window_get_application (window) != NULL)
    gtk_window_present (window);

  return G_SOURCE_REMOVE;
}

/* At a low priority, so that rows which have come by then are put in their grid first. */
void
dba_window_present_within (DbaWindow *self, guint milliseconds)
{
  g_timeout_add_full (G_PRIORITY_LOW, milliseconds, present_cb, g_object_ref (self),
                      g_object_unref);
}

static void
opened_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaWindow *self = DBA_WINDOW (source);
  DbaOpening *opening = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;

  g_task_propagate_pointer (G_TASK (result), &error);
  g_clear_object (&self->cancellable);
  if (gtk_window_get_application (GTK_WINDOW (self)) == NULL)
    return; /* it was closed meanwhile */

  hide_progress (self);
  if (opening->opened != NULL && !dba_error_is_cancelled (error))
    add_database (self, g_steal_pointer (&opening->opened), opening->gathers);
  else if (opening->loaded != NULL)
    dba_window_show_database (self, NULL); /* it can still be read, but asks no other database */
  else if (self->current == NULL && error == NULL && dba_panes_get_workspace_alone (self->panes))
    dba_window_show_workspace (self);
  else if (self->current == NULL && error == NULL)
    dba_window_show_welcome (self, NULL);

  if (opening->loaded != NULL)
    dba_window_show_conversation (self, opening->loaded);

  if (error != NULL)
    {
      present_cb (self); /* before any dialog of its own */
      report_failure (self, opening, error);
    }
  else if (opening->table_schema != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.browse-table", "(ss)",
                                opening->table_schema, opening->table);

  /* A table's first rows are read while a new window gets its surface. */
  gtk_widget_realize (GTK_WIDGET (self));
  dba_window_present_within (self, 0);
  open_next (self);
}

static void
open_worker (GTask *task, gpointer source, gpointer opening, GCancellable *cancellable)
{
  GError *error = NULL;

  dba_opening_run (opening, cancellable, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
open_next (DbaWindow *self)
{
  if (self->cancellable != NULL || g_queue_is_empty (&self->openings))
    return;

  self->cancellable = g_cancellable_new ();
  self->progress_id =
      g_timeout_add_full (G_PRIORITY_LOW, PROGRESS_DELAY_MS, show_progress_cb, self, NULL);
  dba_task_run (self, open_worker, g_queue_pop_head (&self->openings),
                (GDestroyNotify) dba_opening_free, self->cancellable, opened_cb, NULL);
}

void
dba_window_open (DbaWindow *self, DbaOpening *opening)
{
  g_queue_push_tail (&self->openings, opening);
  open_next (self);
}

void
dba_window_cancel_opening (DbaWindow *self)
{
  g_queue_clear_full (&self->openings, (GDestroyNotify) dba_opening_free);
  g_cancellable_cancel (self->cancellable);
  hide_progress (self);
}

void
dba_window_open_file (DbaWindow *self, GFile *file)
{
  const char *path = g_file_peek_path (file);

  if (path == NULL)
    dba_ui_toast (GTK_WIDGET (self), _ ("Only files on this computer can be opened"));
  else if (dba_opens_as (path) == DBA_OPENS_AS_PLAN)
    dba_window_open_plan (self, file);
  else if (dba_opens_as (path) == DBA_OPENS_AS_DATABASE)
    {
      dba_window_offer_import (self, path);
      dba_window_open (self, dba_opening_new (self->core, path));
    }
  else
    {
      g_ptr_array_add (self->scripts, g_object_ref (file));
      if (self->current != NULL)
        open_scripts (self);
      else
        dba_ui_toast (GTK_WIDGET (self), _ ("Choose a database, and the script will open on it"));
    }
}

void
dba_window_switch_database (DbaWindow *self, const char *id)
{
  DbaOpenDatabase *database = find_open (self, id);

  dba_sidebar_close_switcher (self->sidebar);
  if (database == NULL)
    dba_window_open (self, dba_opening_new (self->core, id));
  else if (database != self->current)
    dba_window_show_database (self, database);
}

void
dba_window_close_database (DbaWindow *self, const char *id)
{
  DbaOpenDatabase *database = find_open (self, id);
  guint index = 0;

  dba_sidebar_close_switcher (self->sidebar);
  if (!g_ptr_array_find (self->open, database, &index))
    return;

  dba_workspace_close_database (self->workspace, database->guard);
  g_ptr_array_steal_index (self->open, index);
  if (database == self->current)
    dba_window_show_database (self, self->open->len > 0 ? self->open->pdata[0] : NULL);
  if (self->open->len == 0)
    dba_window_show_welcome (self, NULL);
  dba_open_database_free (database);
}

static void
load_worker (GTask *task, gpointer source, gpointer id, GCancellable *cancellable)
{
  GError *error = NULL;
  DbaConversation *conversation = dba_conversation_load (DBA_WINDOW (source)->core, id, &error);

  dba_task_return (task, conversation, g_object_unref, error);
}

/* A conversation carries on about its own database, so that is shown with it. */
static void
loaded_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaWindow *self = DBA_WINDOW (source);
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaConversation) conversation = g_task_propagate_pointer (G_TASK (result), &error);
  g_autofree char *id = conversation ? dba_conversation_dup_database (conversation) : NULL;
  DbaOpening *opening = NULL;

  if (gtk_window_get_application (GTK_WINDOW (self)) == NULL)
    return;
  if (conversation == NULL)
    {
      dba_ui_report (GTK_WIDGET (self), error);
      return;
    }

  dba_panes_show_chat (self->panes);
  if (id != NULL && find_open (self, id) == NULL)
    {
      opening = dba_opening_new (self->core, id);
      opening->loaded = g_steal_pointer (&conversation);
      dba_window_open (self, opening);
      return;
    }

  if (id != NULL)
    dba_window_switch_database (self, id);
  dba_window_show_conversation (self, conversation);
}

void
dba_window_open_conversation (DbaWindow *self, const char *id)
{
  DbaConversation *shown = dba_chat_pane_get_conversation (self->chat);

  if (shown != NULL && g_str_equal (dba_conversation_get_id (shown), id))
    dba_panes_show_chat (self->panes);
  else
    dba_task_run (self, load_worker, g_strdup (id), g_free, NULL, loaded_cb, NULL);
}
