#include "ui/operations/dba-import-dialog-private.h"

#include "base/dba-error.h"
#include "ui/common/dba-ui.h"
#include "ui/safety/dba-safety.h"

#include <glib/gi18n.h>

#define MAX_NOTES 3
#define NARROW_WIDTH 640

G_DEFINE_FINAL_TYPE (DbaImportDialog, dba_import_dialog, ADW_TYPE_WINDOW)

static void
update_permission (DbaImportDialog *self)
{
  gboolean is_allowed = dba_guard_check_import (self->guard, NULL);

  gtk_widget_set_visible (self->locked_bar, !is_allowed);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "import.run",
                                 is_allowed && self->import != NULL);
}

static void
show_text (DbaImportDialog *self, const char *problem, GtkWidget *answers)
{
  g_autofree char *valid = g_utf8_make_valid (problem ?: "", -1);

  gtk_label_set_text (self->problem_label, valid);
  gtk_widget_set_visible (self->problem_bar, problem != NULL);
  gtk_widget_set_css_classes (
      self->problem_bar, (const char *[]){ "import-bar", answers != NULL ? NULL : "fault", NULL });
  gtk_widget_set_visible (self->mark_buttons, answers == self->mark_buttons);
  gtk_widget_set_visible (self->order_buttons, answers == self->order_buttons);
  update_permission (self);
}

void
dba_import_dialog_show_problem (DbaImportDialog *self, const GError *error)
{
  g_autofree char *text = error != NULL ? dba_error_describe (error) : NULL;

  show_text (self, text, NULL);
}

/* With a NULL @import, there is nothing to say. */
static void
show_summary (DbaImportDialog *self, const DbaImport *import)
{
  gulong n_rows = import != NULL ? import->csv->n_rows : 0;
  g_auto (GStrv) notes = import != NULL ? dba_csv_dup_notes (import->csv) : g_new0 (char *, 1);
  g_autoptr (GString) shown = g_string_new (NULL);
  g_autofree char *all = g_strjoinv ("\n", notes);
  g_autofree char *summary = g_strdup_printf (
      import != NULL && import->table != NULL
          ? ngettext ("Adds %'lu row to the table that exists, with its types",
                      "Adds %'lu rows to the table that exists, with its types", n_rows)
          : ngettext ("Creates a table with %'lu row", "Creates a table with %'lu rows", n_rows),
      n_rows);

  for (guint i = 0; i <= MAX_NOTES && notes[i] != NULL; i++)
    g_string_append_printf (shown, "%s%s", i > 0 ? " " : "", i < MAX_NOTES ? notes[i] : "…");

  gtk_label_set_text (self->summary_label, import != NULL ? summary : "");
  gtk_label_set_text (self->notes_label, shown->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->notes_label),
                               g_strv_length (notes) > MAX_NOTES ? all : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->notes_label), shown->len > 0);
}

static DbaImport *
new_import (DbaImportDialog *self, GError **error)
{
  g_autoptr (DbaImport) import =
      dba_import_new (dba_guard_get_connection (self->guard), self->catalog, self->csv,
                      gtk_editable_get_text (self->table_row), error);
  gpointer wish = NULL;

  for (guint i = 0; import != NULL && import->table == NULL && i < self->csv->n_columns; i++)
    if (g_hash_table_lookup_extended (self->wishes, self->csv->columns[i].name, NULL, &wish))
      g_array_index (import->wishes, DbaValueType, i) = GPOINTER_TO_UINT (wish);

  return import != NULL && dba_import_plan (import, error) ? g_steal_pointer (&import) : NULL;
}

/* The preview shows a column that is in doubt as it is written. Returns the first of those. */
static const DbaCsvColumn *
show_preview (DbaImportDialog *self, const DbaImport *import)
{
  g_autofree DbaValueType *types = g_new0 (DbaValueType, self->csv->n_columns);
  const DbaCsvColumn *doubtful = NULL;

  for (guint i = 0; import != NULL && i < self->csv->n_columns; i++)
    {
      DbaValueType type = g_array_index (import->types, DbaValueType, i);

      if (dba_csv_column_needs_answer (&self->csv->columns[i], type))
        doubtful = doubtful ?: &self->csv->columns[i];
      else
        types[i] = type;
    }

  dba_import_dialog_load_preview (self, types);
  return doubtful;
}

void
dba_import_dialog_plan (DbaImportDialog *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaImport) import = self->csv != NULL ? new_import (self, &error) : NULL;
  const DbaCsvColumn *doubtful = self->csv != NULL ? show_preview (self, import) : NULL;
  g_autofree char *question = doubtful != NULL ? dba_csv_column_dup_question (doubtful) : NULL;

  if (self->csv != NULL)
    dba_import_columns_show (self->columns, import);
  show_summary (self, import);
  g_clear_pointer (&self->import, dba_import_free);

  if (doubtful != NULL)
    {
      show_text (self, question,
                 dba_csv_column_has_numbers (doubtful) ? self->mark_buttons : self->order_buttons);
      return;
    }

  self->import = g_steal_pointer (&import);
  dba_import_dialog_show_problem (self, error);
}

static void
table_changed_cb (DbaImportDialog *self)
{
  if (self->csv != NULL)
    dba_import_dialog_plan (self);
}

static void
type_chosen_cb (DbaImportDialog *self, guint column, guint type)
{
  if (self->csv == NULL)
    return;

  g_hash_table_insert (self->wishes, g_strdup (self->csv->columns[column].name),
                       GUINT_TO_POINTER (type));
  dba_import_dialog_plan (self);
}

static void
tick_cb (DbaImportDialog *self)
{
  dba_work_bar_set_progress (self->work_bar, _ ("Importing…"),
                             dba_progress_get_fraction (self->progress));
}

static void
action_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaImportDialog *self = DBA_IMPORT_DIALOG (widget);

  if (g_str_equal (action, "import.run"))
    dba_import_dialog_run (self);
  else if (g_str_equal (action, "import.show-safety"))
    dba_safety_dialog_present (widget, self->core, self->guard);
  else
    dba_import_options_choose (self->options, action + strlen ("import."),
                               g_variant_get_string (parameter, NULL));
}

static gboolean
stop (DbaImportDialog *self)
{
  if (self->progress != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self->work_bar), "work.cancel", NULL);

  return self->progress != NULL;
}

/* It stays until it can say whether the rows arrived. */
static gboolean
dba_import_dialog_close_request (GtkWindow *window)
{
  return stop (DBA_IMPORT_DIALOG (window))
         || GTK_WINDOW_CLASS (dba_import_dialog_parent_class)->close_request (window);
}

/* On a narrow screen the choices stand above the columns, and a question above its answers. */
static void
width_cb (DbaImportDialog *self, GParamSpec *unused, GdkSurface *surface)
{
  gboolean is_narrow = gdk_surface_get_width (surface) < NARROW_WIDTH;
  GtkWidget *boxes[] = { gtk_widget_get_parent (GTK_WIDGET (self->columns)), self->problem_bar };

  for (gsize i = 0; i < G_N_ELEMENTS (boxes); i++)
    gtk_orientable_set_orientation (GTK_ORIENTABLE (boxes[i]), is_narrow
                                                                   ? GTK_ORIENTATION_VERTICAL
                                                                   : GTK_ORIENTATION_HORIZONTAL);
}

static void
dba_import_dialog_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (dba_import_dialog_parent_class)->realize (widget);

  g_signal_connect_object (gtk_native_get_surface (GTK_NATIVE (widget)), "notify::width",
                           G_CALLBACK (width_cb), widget, G_CONNECT_SWAPPED);
}

static void
dba_import_dialog_unmap (GtkWidget *widget)
{
  stop (DBA_IMPORT_DIALOG (widget));
  dba_job_abandon (&DBA_IMPORT_DIALOG (widget)->job);

  GTK_WIDGET_CLASS (dba_import_dialog_parent_class)->unmap (widget);
}

static void
dba_import_dialog_finalize (GObject *object)
{
  DbaImportDialog *self = DBA_IMPORT_DIALOG (object);

  dba_job_abandon (&self->job);
  g_clear_pointer (&self->import, dba_import_free);
  g_clear_pointer (&self->csv, dba_csv_unref);
  g_clear_pointer (&self->catalog, dba_catalog_unref);
  g_hash_table_unref (self->wishes);
  g_object_unref (self->guard);
  g_object_unref (self->core);
  g_free (self->path);

  G_OBJECT_CLASS (dba_import_dialog_parent_class)->finalize (object);
}

static void
dba_import_dialog_class_init (DbaImportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_import_dialog_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = dba_import_dialog_close_request;
  widget_class->realize = dba_import_dialog_realize;
  widget_class->unmap = dba_import_dialog_unmap;

  g_type_ensure (DBA_TYPE_IMPORT_COLUMNS);
  g_type_ensure (DBA_TYPE_IMPORT_OPTIONS);
  g_type_ensure (DBA_TYPE_JOB_BAR);
  g_type_ensure (DBA_TYPE_WORK_BAR);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/dbagent/App/ui/operations/dba-import-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, window_title);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, form);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, locked_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, problem_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, problem_label);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, mark_buttons);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, order_buttons);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, table_row);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, summary_label);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, notes_label);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, preview);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, options);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, columns);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, reading_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaImportDialog, work_bar);
  gtk_widget_class_bind_template_callback (widget_class, dba_import_dialog_read);
  gtk_widget_class_bind_template_callback (widget_class, table_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, type_chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, tick_cb);
  gtk_widget_class_install_action (widget_class, "import.run", NULL, action_cb);
  gtk_widget_class_install_action (widget_class, "import.show-safety", NULL, action_cb);
  gtk_widget_class_install_action (widget_class, "import.decimal-mark", "s", action_cb);
  gtk_widget_class_install_action (widget_class, "import.date-order", "s", action_cb);
}

static void
dba_import_dialog_init (DbaImportDialog *self)
{
  self->wishes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
dba_import_dialog_present (GtkWidget *parent, DbaCore *core, DbaGuard *guard, const char *path,
                           const char *table)
{
  DbaImportDialog *self = g_object_new (dba_import_dialog_get_type (), NULL);
  g_autofree char *file = g_filename_display_basename (path);
  g_autofree char *title = g_strdup_printf (_ ("Import into %s"), dba_guard_get_name (guard));
  g_autofree char *suggested = dba_csv_dup_table_name (path);

  self->core = g_object_ref (core);
  self->guard = g_object_ref (guard);
  self->path = g_strdup (path);
  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_window_title_set_title (self->window_title, title);
  adw_window_title_set_subtitle (self->window_title, file);
  gtk_editable_set_text (self->table_row, table ?: suggested);
  g_signal_connect_object (guard, "changed", G_CALLBACK (update_permission), self,
                           G_CONNECT_SWAPPED);

  dba_import_dialog_read (self);
  dba_ui_present (parent, GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->table_row));
}
