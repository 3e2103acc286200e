/* Rows on their way out of the result view: to the clipboard, and to files. */

#include "base/dba-error.h"
#include "db/dba-engine.h"
#include "engines/dba-export-formats.h"
#include "sql/dba-quote.h"
#include "ui/common/dba-ui.h"
#include "ui/grid/dba-clipboard.h"
#include "ui/grid/dba-result-view-private.h"

#include <glib/gi18n.h>

#define LOADING_POLL_US 20000

/* The table that every column comes from under its own name, or else a name to stand in. */
static const char *
get_table_name (DbaResultView *self)
{
  const DbaColumn *columns = dba_result_get_columns (self->source);
  const char *table = NULL;

  for (guint i = 0; i < dba_result_get_n_columns (self->source); i++)
    {
      if (g_strcmp0 (columns[i].source_column, columns[i].name) != 0
          || (i > 0 && g_strcmp0 (columns[i].source_table, table) != 0))
        return "result";
      table = columns[i].source_table;
    }

  return table != NULL ? table : "result";
}

/* The caller frees @table, to which the options point. */
static DbaWriteOptions
get_options (DbaResultView *self, char **table)
{
  const DbaDialect *dialect =
      self->guard != NULL
          ? dba_connection_get_engine (dba_guard_get_connection (self->guard))->dialect
          : DBA_DIALECT_ANY_NAMES;

  *table = dba_sql_quote_name (dialect, get_table_name (self));
  return (DbaWriteOptions){ .for_spreadsheet = !self->exact, .dialect = dialect, .table = *table };
}

static void
copy_cb (GtkWidget *widget, const char *action, GVariant *name)
{
  DbaResultView *self = DBA_RESULT_VIEW (widget);
  const DbaFormat *format =
      name != NULL ? dba_format_find (g_variant_get_string (name, NULL)) : NULL;
  g_autofree char *table = NULL;
  DbaWriteOptions options = get_options (self, &table);

  dba_clipboard_copy_selection (&self->copying, self->grid, format, &options);
}

static void
copy_value_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaResultView *self = DBA_RESULT_VIEW (widget);

  dba_clipboard_copy_value (&self->copying, self->grid);
}

typedef struct
{
  DbaResult *rows;
  DbaArrangement *arrangement; /* still to be applied to them; NULL if they are as shown */
  DbaOrigin *origin;           /* to fetch them all from, should they turn out to be cut off */
  GArray *columns;
  const DbaFormat *format;
  DbaWriteOptions options;
  char *table;
  GFile *file;
  gboolean partial;
} Export;

static void
export_free (gpointer data)
{
  Export *export = data;

  g_clear_object (&export->rows);
  g_clear_pointer (&export->arrangement, dba_arrangement_free);
  g_clear_pointer (&export->origin, dba_origin_unref);
  g_array_unref (export->columns);
  g_object_unref (export->file);
  g_free (export->table);
  g_free (export);
}

static gboolean
take_rows (Export *export, DbaResult *rows)
{
  g_object_unref (export->rows);
  export->rows = rows;

  return rows != NULL;
}

static gboolean
fetch_all (Export *export, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaResult) loaded = g_object_ref (export->rows);

  if (!take_rows (export, dba_origin_fetch (export->origin, 0, cancellable, error)))
    return FALSE;
  if (dba_result_has_columns_of (export->rows, loaded))
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED,
               _ ("The statement now gives other columns. Run it again, then export."));
  return FALSE;
}

static gboolean
gather_rows (Export *export, GCancellable *cancellable, GError **error)
{
  while (dba_result_get_state (export->rows) == DBA_RESULT_LOADING)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      g_usleep (LOADING_POLL_US);
    }

  if (export->origin != NULL && dba_result_get_state (export->rows) == DBA_RESULT_TRUNCATED
      && !fetch_all (export, cancellable, error))
    return FALSE;

  export->partial = dba_result_get_state (export->rows) != DBA_RESULT_COMPLETE;
  return export->arrangement == NULL
         || take_rows (export, dba_arrangement_apply (export->arrangement, export->rows,
                                                      dba_result_get_n_rows (export->rows), NULL,
                                                      cancellable, error));
}

static gboolean
export_run (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Export *export = data;
  g_autoptr (DbaSlice) slice = NULL;

  if (!gather_rows (export, cancellable, error))
    return FALSE;

  slice = dba_slice_new (export->rows);
  dba_slice_add_rows (slice, 0, dba_result_get_n_rows (export->rows));
  g_array_append_vals (slice->columns, export->columns->data, export->columns->len);

  return dba_slice_export (slice, export->format, &export->options, export->file, progress,
                           cancellable, error);
}

static void
export_done (gpointer widget, gpointer data)
{
  Export *export = data;
  gulong n_rows = dba_result_get_n_rows (export->rows);
  g_autofree char *base = g_file_get_basename (export->file);
  g_autofree char *name = g_filename_display_name (base);

  dba_ui_toast (widget,
                export->partial
                    ? ngettext ("Exported only the %'lu loaded row to “%s”",
                                "Exported only the %'lu loaded rows to “%s”", n_rows)
                    : ngettext ("Exported %'lu row to “%s”", "Exported %'lu rows to “%s”", n_rows),
                n_rows, name);
}

static const DbaJobType export_job = { export_run, export_done, .free_data = export_free };

/* A known extension on the file's name outweighs the format that was picked from the menu. */
static const DbaFormat *
choose_format (DbaResultView *self, GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);
  const DbaFormat *format = dba_export_format_find_for_file (name);

  if (format != NULL && format != dba_format_find ("table"))
    return format;

  return self->export_format != NULL ? self->export_format : dba_format_find ("csv");
}

static gboolean
can_export (DbaResultView *self)
{
  if (self->exporting != NULL)
    dba_ui_toast (GTK_WIDGET (self), _ ("An export is still running"));

  return self->exporting == NULL && dba_result_view_has_columns (self);
}

static void
export_to_file (GtkWidget *widget, GFile *file)
{
  DbaResultView *self = DBA_RESULT_VIEW (widget);
  DbaGridColumns *columns = dba_grid_get_columns (self->grid);
  gboolean shown_is_final = self->arranging == NULL
                            && dba_result_get_state (self->source) == DBA_RESULT_COMPLETE
                            && self->n_arranged == dba_result_get_n_rows (self->source);
  Export *export = NULL;

  if (!can_export (self))
    return;

  export = g_new0 (Export, 1);
  export->rows = g_object_ref (shown_is_final ? dba_grid_get_result (self->grid) : self->source);
  if (!shown_is_final && !dba_arrangement_is_empty (self->wanted))
    export->arrangement = dba_arrangement_copy (self->wanted);
  if (self->origin != NULL && !self->loaded_only)
    export->origin = dba_origin_ref (self->origin);

  export->columns = g_array_new (FALSE, FALSE, sizeof (guint));
  g_array_append_vals (export->columns, columns->shown, columns->n_shown);
  export->format = choose_format (self, file);
  export->options = get_options (self, &export->table);
  export->file = g_object_ref (file);

  dba_job_start (&self->exporting, &export_job, self, export);
  dba_job_bar_watch (self->export_bar, &self->exporting, _ ("Exporting…"));
}

static void
export_cb (GtkWidget *widget, const char *action, GVariant *format)
{
  DbaResultView *self = DBA_RESULT_VIEW (widget);
  g_autofree char *name = NULL;

  self->export_format = dba_export_format_find (g_variant_get_string (format, NULL));
  if (self->export_format == NULL || !can_export (self))
    return;

  name = g_strconcat (get_table_name (self), ".", dba_format_get_extension (self->export_format),
                      NULL);
  dba_ui_choose_save_file (widget, _ ("Export Rows"), name, export_to_file);
}

void
dba_result_view_install_export (GtkWidgetClass *widget_class)
{
  GdkModifierType both = GDK_CONTROL_MASK | GDK_SHIFT_MASK;

  gtk_widget_class_install_action (widget_class, "result.copy", NULL, copy_cb);
  gtk_widget_class_install_action (widget_class, "result.copy-as", "s", copy_cb);
  gtk_widget_class_install_action (widget_class, "result.copy-value", NULL, copy_value_cb);
  gtk_widget_class_install_action (widget_class, "result.export", "s", export_cb);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "result.copy",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, both, "result.copy-as", "s", "tsv");
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_e, both, "result.export", "s", "csv");
}
