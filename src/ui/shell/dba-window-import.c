/* CSV files in the window: the ways to the import dialog, and the questions that one may raise as
 * it opens by itself. */

#include "ui/shell/dba-window-private.h"

#include "base/dba-error.h"
#include "db/dba-engine-parts.h"
#include "db/dba-sheet.h"
#include "engines/dba-engines.h"
#include "ui/common/dba-ui.h"
#include "ui/operations/dba-operations.h"

#include <glib/gi18n.h>

static gboolean
is_sheet (const DbaAddress *address)
{
  return address != NULL && address->engine->is_file && dba_sheet_is_path (address->database ?: "");
}

static gboolean
check_takes_rows (DbaWindow *self, GError **error)
{
  const DbaAddress *address =
      dba_connection_get_address (dba_guard_get_connection (self->current->guard));

  if (!is_sheet (address))
    return dba_engine_require (address->engine, address->engine->importer != NULL, _ ("Importing"),
                               error);

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                       _ ("A data file is read-only. Open a database to import into."));
  return FALSE;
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
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();
  g_autoptr (GError) error = NULL;

  if (!check_takes_rows (self, &error))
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

void
dba_window_offer_import (DbaWindow *self, const char *path)
{
  g_autofree char *title = NULL;
  const char *id = self->current != NULL ? dba_open_database_get_id (self->current) : NULL;

  if (id == NULL || !dba_sheet_is_path (path) || !check_takes_rows (self, NULL))
    return;

  title = g_markup_printf_escaped (_ ("The file opens by itself, and “%s” is not changed"),
                                   dba_guard_get_name (self->current->guard));
  adw_toast_overlay_add_toast (
      self->toasts, g_object_new (ADW_TYPE_TOAST, "title", title, "timeout", 10, "button-label",
                                  _ ("_Import Instead…"), "action-name", "win.import-file",
                                  "action-target", g_variant_new ("(s^ay)", id, path), NULL));
}

static const struct Question
{
  const char *option, *heading;
  const char *answers[2][2];
} questions[] = {
  { "date-order",
    N_ ("Which Comes First?"),
    { { "dmy", N_ ("_Day First") }, { "mdy", N_ ("_Month First") } } },
  { "decimal-mark",
    N_ ("Which Is the Decimal Mark?"),
    { { "point", N_ ("Decimal _Point") }, { "comma", N_ ("Decimal C_omma") } } },
};

static void
answered_cb (DbaWindow *self, const char *url)
{
  if (!g_str_equal (url, "close"))
    dba_window_open (self, dba_opening_new (self->core, url));
}

/* Each response is named by the URL that it opens. */
static void
ask (DbaWindow *self, const struct Question *question, DbaAddress *address, const char *body)
{
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (GTK_WINDOW (self), _ (question->heading), body));

  adw_message_dialog_add_response (dialog, "close", _ ("_Cancel"));
  for (gsize i = 0; i < G_N_ELEMENTS (question->answers); i++)
    {
      g_autofree char *url = NULL;

      dba_address_set_option (address, question->option, question->answers[i][0]);
      url = dba_address_to_url (address);
      adw_message_dialog_add_response (dialog, url, _ (question->answers[i][1]));
    }

  g_signal_connect_object (dialog, "response", G_CALLBACK (answered_cb), self, G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

gboolean
dba_window_ask_about_file (DbaWindow *self, const char *database, const GError *error)
{
  g_autoptr (DbaAddress) address = database != NULL ? dba_engines_parse_url (database, NULL) : NULL;
  const char *option = dba_error_get_engine_code (error);

  if (!is_sheet (address) || option == NULL || !g_strv_contains (dba_csv_option_names, option))
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (questions); i++)
    if (g_str_equal (option, questions[i].option))
      {
        ask (self, &questions[i], address, error->message);
        return TRUE;
      }

  dba_sheet_dialog_present (GTK_WIDGET (self), address, error);
  return TRUE;
}

void
dba_window_adjust_sheet (DbaWindow *self, GVariant *unused)
{
  const DbaAddress *address =
      dba_connection_get_address (dba_guard_get_connection (self->current->guard));

  if (is_sheet (address))
    dba_sheet_dialog_present (GTK_WIDGET (self), address, NULL);
}

/* One file under two URLs would be listed as two databases of the same name. */
void
dba_window_open_sheet (DbaWindow *self, GVariant *parameter)
{
  const char *before = NULL;
  const char *after = NULL;

  g_variant_get (parameter, "(&s&s)", &before, &after);
  if (!g_str_equal (before, after))
    dba_window_close_database (self, before);
  dba_window_switch_database (self, after);
}
