#include "ui/connect/dba-form-row.h"

#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

char *
dba_form_row_dup_text (GtkEditable *row)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (row)));
}

void
dba_form_row_set_text (GtkEditable *row, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text ?: "", -1);

  gtk_editable_set_text (row, valid);
}

char *
dba_form_row_dup_title (const DbaFormField *field, const char *usual)
{
  const char *title = field != NULL && field->title != NULL ? _ (field->title) : usual;

  return field != NULL && field->fallback != NULL
             ? g_markup_printf_escaped (_ ("%s (%s if Empty)"), title, field->fallback)
             : g_markup_escape_text (title, -1);
}

static void
file_chosen_cb (GtkWidget *row, GFile *file)
{
  dba_form_row_set_text (GTK_EDITABLE (row), g_file_peek_path (file));
}

static void
browse_cb (GtkWidget *row)
{
  const char *const *extension = g_object_get_data (G_OBJECT (row), "extensions");
  g_autoptr (GtkFileFilter) filter = extension != NULL ? gtk_file_filter_new () : NULL;

  if (filter != NULL)
    gtk_file_filter_set_name (filter, _ ("Databases and Data Files"));
  for (; extension != NULL && *extension != NULL; extension++)
    gtk_file_filter_add_suffix (filter, *extension);

  dba_ui_choose_file (row, adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)), filter,
                      file_chosen_cb);
}

void
dba_form_row_add_browse_button (GtkEditable *row, const char *label)
{
  GtkWidget *button = gtk_button_new_from_icon_name ("document-open-symbolic");

  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_widget_add_css_class (button, "flat");
  dba_ui_set_label (button, label);
  g_signal_connect_object (button, "clicked", G_CALLBACK (browse_cb), row, G_CONNECT_SWAPPED);
  adw_entry_row_add_suffix (ADW_ENTRY_ROW (row), button);
}

void
dba_form_row_set_extensions (GtkEditable *row, const char *const *extensions)
{
  g_object_set_data (G_OBJECT (row), "extensions", (gpointer) extensions);
}
