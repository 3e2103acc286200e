/* The ways from the window to the import dialog. */

#include "ui/shell/dba-window-private.h"

#include "db/dba-engine-parts.h"
#include "ui/common/dba-ui.h"
#include "ui/operations/dba-operations.h"

#include <glib/gi18n.h>

static const DbaEngine *
get_engine (DbaWindow *self)
{
  return dba_connection_get_engine (dba_guard_get_connection (self->current->guard));
}

static void
chosen_cb (GtkWidget *widget, GFile *file)
{
  DbaWindow *self = DBA_WINDOW (widget);

  if (g_file_peek_path (file) == NULL)
    dba_ui_toast (widget, _ ("Only files on this computer can be imported"));
  else if (self->current != NULL)
    dba_import_dialog_present (widget, self->core, self->current->guard, g_file_peek_path (file),
                               g_object_get_data (G_OBJECT (self), "import-table"));
}

void
dba_window_choose_import (DbaWindow *self, GVariant *table)
{
  const DbaEngine *engine = get_engine (self);
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();
  g_autoptr (GError) error = NULL;

  if (!dba_engine_require (engine, engine->importer != NULL, _ ("Importing"), &error))
    {
      dba_ui_toast (GTK_WIDGET (self), "%s", error->message);
      return;
    }

  g_object_set_data_full (G_OBJECT (self), "import-table",
                          table != NULL ? g_variant_dup_string (table, NULL) : NULL, g_free);
  gtk_file_filter_set_name (filter, _ ("CSV and Text Files"));
  gtk_file_filter_add_suffix (filter, "csv");
  gtk_file_filter_add_suffix (filter, "tsv");
  gtk_file_filter_add_mime_type (filter, "text/plain");
  dba_ui_choose_file (GTK_WIDGET (self), _ ("Import a CSV File"), filter, chosen_cb);
}

void
dba_window_import_file (DbaWindow *self, GVariant *parameter)
{
  const char *id = NULL;
  const char *path = NULL;

  g_variant_get (parameter, "(&s^&ay)", &id, &path);
  dba_window_cancel_opening (self);
  dba_window_switch_database (self, id);
  if (self->current != NULL && g_str_equal (dba_open_database_get_id (self->current), id))
    dba_import_dialog_present (GTK_WIDGET (self), self->core, self->current->guard, path, NULL);
}

static gboolean
is_csv (const char *path)
{
  return g_regex_match_simple ("\\.[ct]sv$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

void
dba_window_offer_import (DbaWindow *self, const char *path)
{
  g_autofree char *title = NULL;
  const char *id = self->current != NULL ? dba_open_database_get_id (self->current) : NULL;

  if (id == NULL || !is_csv (path) || is_csv (id) || get_engine (self)->importer == NULL)
    return;

  title = g_markup_printf_escaped (_ ("The file opens by itself, and “%s” is not changed"),
                                   dba_guard_get_name (self->current->guard));
  adw_toast_overlay_add_toast (
      self->toasts, g_object_new (ADW_TYPE_TOAST, "title", title, "timeout", 10, "button-label",
                                  _ ("_Import Instead…"), "action-name", "win.import-file",
                                  "action-target", g_variant_new ("(s^ay)", id, path), NULL));
}
