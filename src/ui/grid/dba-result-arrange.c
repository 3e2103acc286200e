/* The result view's sorting, filters and search. */

#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/grid/dba-filter-editor.h"
#include "ui/grid/dba-result-view-private.h"

#include <glib/gi18n.h>

typedef struct
{
  DbaArrangement *arrangement;
  DbaResult *source;
  guint64 n_rows;
  DbaResult *arranged;
} Arranging;

static void
arranging_free (gpointer data)
{
  Arranging *work = data;

  dba_arrangement_free (work->arrangement);
  g_object_unref (work->source);
  g_clear_object (&work->arranged);
  g_free (work);
}

static GtkWidget *
new_chip_button (const char *action, guint index)
{
  GtkWidget *button = gtk_button_new ();

  gtk_widget_add_css_class (button, "flat");
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", index);

  return button;
}

static GtkWidget *
new_chip (DbaResultView *self, guint index)
{
  const DbaFilter *filter = self->wanted->filters->pdata[index];
  const DbaColumn *column = &dba_result_get_columns (self->source)[dba_filter_get_column (filter)];
  g_autofree char *phrase = dba_filter_describe (filter, column->name);
  GtkWidget *chip = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *edit = new_chip_button ("result.edit-filter", index);
  GtkWidget *remove = new_chip_button ("result.remove-filter", index);

  gtk_button_set_label (GTK_BUTTON (edit), phrase);
  gtk_button_set_icon_name (GTK_BUTTON (remove), "window-close-symbolic");
  dba_ui_set_label (remove, _ ("Remove Filter"));

  gtk_widget_add_css_class (chip, "filter-chip");
  gtk_box_append (GTK_BOX (chip), edit);
  gtk_box_append (GTK_BOX (chip), remove);
  return chip;
}

static void
show_wanted (DbaResultView *self)
{
  if (gtk_widget_get_focus_child (self->chips_bar) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->grid));
  dba_widget_empty (self->chips);
  for (guint i = 0; i < self->wanted->filters->len; i++)
    gtk_box_append (self->chips, new_chip (self, i));

  gtk_widget_set_visible (self->chips_bar, self->wanted->filters->len > 0);
  dba_result_view_update_status (self);
}

/* The header's marks change with the rows, so the two never disagree. */
static void
show_rows (DbaResultView *self, DbaResult *rows, const DbaArrangement *arrangement)
{
  dba_arrangement_free (self->applied);
  self->applied = dba_arrangement_copy (arrangement);

  dba_grid_set_marks (self->grid, arrangement);
  if (rows != dba_grid_get_result (self->grid))
    dba_grid_set_result (self->grid, rows);
  dba_result_view_update_status (self);
}

static gboolean
arranging_run (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Arranging *work = data;

  work->arranged = dba_arrangement_apply (work->arrangement, work->source, work->n_rows, progress,
                                          cancellable, error);
  return work->arranged != NULL;
}

static void
arranging_done (gpointer widget, gpointer data)
{
  Arranging *work = data;

  show_rows (widget, work->arranged, work->arrangement);
}

/* Back to the rows as they came, which is the one state that takes no work to reach. */
static void
arranging_failed (gpointer widget)
{
  dba_result_view_reset_arrangement (widget);
}

static const DbaJobType arranging_job = { arranging_run, arranging_done, arranging_failed,
                                          arranging_free };

void
dba_result_view_arrange (DbaResultView *self)
{
  Arranging *work = NULL;

  dba_job_abandon (&self->arranging);
  self->n_arranged = dba_result_get_n_rows (self->source);

  if (dba_arrangement_is_empty (self->wanted))
    show_rows (self, self->source, self->wanted);
  else
    {
      work = g_new (Arranging, 1);
      *work = (Arranging){ dba_arrangement_copy (self->wanted), g_object_ref (self->source),
                           self->n_arranged };
      dba_job_start (&self->arranging, &arranging_job, self, work);
      dba_job_bar_watch (self->work_bar, &self->arranging,
                         self->wanted->sort->len > 0 ? _ ("Sorting…") : _ ("Filtering…"));
    }

  show_wanted (self);
}

static void
close_editor (DbaResultView *self)
{
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->filter_slot)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->grid));

  adw_bin_set_child (self->filter_slot, NULL);
}

void
dba_result_view_reset_arrangement (DbaResultView *self)
{
  dba_arrangement_free (self->wanted);
  self->wanted = dba_arrangement_new ();

  close_editor (self);
  dba_result_view_arrange (self);
  if (gtk_search_bar_get_search_mode (self->search_bar))
    gtk_search_bar_set_search_mode (self->search_bar, FALSE);
}

static void
header_clicked_cb (DbaResultView *self, gboolean keep_others)
{
  dba_arrangement_cycle_sort (self->wanted, dba_grid_get_column (self->grid), keep_others);
  dba_result_view_arrange (self);
}

static void
sort_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaResultView *self = DBA_RESULT_VIEW (widget);
  DbaSortColumn sort = { dba_grid_get_column (self->grid),
                         g_str_equal (action, "result.sort-descending") };

  g_array_set_size (self->wanted->sort, 0);
  if (!g_str_equal (action, "result.unsort") && dba_result_view_has_columns (self))
    g_array_append_val (self->wanted->sort, sort);
  dba_result_view_arrange (self);
}

static void
search_changed_cb (DbaResultView *self)
{
  const char *text = gtk_editable_get_text (self->search_entry);
  const char *search = *text != '\0' ? text : NULL;

  if (self->source == NULL || g_strcmp0 (search, self->wanted->search) == 0)
    return;

  g_free (self->wanted->search);
  self->wanted->search = g_strdup (search);
  dba_result_view_arrange (self);
}

static void
search_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaResultView *self = DBA_RESULT_VIEW (widget);

  gtk_search_bar_set_search_mode (self->search_bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->search_entry));
}

static void
leave_search_cb (DbaResultView *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->grid));
}

static void
editor_done_cb (DbaResultView *self, DbaFilter *filter, DbaFilter *replaced)
{
  guint index = self->wanted->filters->len;

  if (filter != NULL)
    {
      if (g_ptr_array_find (self->wanted->filters, replaced, &index))
        g_ptr_array_remove_index (self->wanted->filters, index);
      g_ptr_array_insert (self->wanted->filters, index, dba_filter_copy (filter));
      dba_result_view_arrange (self);
    }

  close_editor (self);
}

/* Only an existing filter has an @index. */
static void
edit_filter_cb (GtkWidget *widget, const char *action, GVariant *index)
{
  DbaResultView *self = DBA_RESULT_VIEW (widget);
  GPtrArray *filters = self->wanted->filters;
  DbaFilterEditor *editor = NULL;
  DbaFilter *filter = index != NULL && g_variant_get_uint32 (index) < filters->len
                          ? filters->pdata[g_variant_get_uint32 (index)]
                          : NULL;

  if (!dba_result_view_has_columns (self))
    return;

  editor = dba_filter_editor_new (self->grid, filter);
  g_signal_connect_object (editor, "done", G_CALLBACK (editor_done_cb), self, G_CONNECT_SWAPPED);
  adw_bin_set_child (self->filter_slot, GTK_WIDGET (editor));
  gtk_widget_grab_focus (GTK_WIDGET (editor));
}

static void
filter_by_cell_cb (GtkWidget *widget, const char *action, GVariant *same)
{
  DbaResultView *self = DBA_RESULT_VIEW (widget);
  const DbaCell *cells = dba_grid_get_cells (self->grid);
  guint column = dba_grid_get_column (self->grid);

  if (cells == NULL)
    return;

  g_ptr_array_add (self->wanted->filters,
                   dba_filter_new_for_cell (column, &cells[column], g_variant_get_boolean (same)));
  dba_result_view_arrange (self);
}

/* Without an @index, all of them. */
static void
remove_filter_cb (GtkWidget *widget, const char *action, GVariant *index)
{
  DbaResultView *self = DBA_RESULT_VIEW (widget);
  GPtrArray *filters = self->wanted->filters;

  if (index == NULL)
    g_ptr_array_set_size (filters, 0);
  else if (g_variant_get_uint32 (index) < filters->len)
    g_ptr_array_remove_index (filters, g_variant_get_uint32 (index));

  close_editor (self);
  dba_result_view_arrange (self);
}

void
dba_result_view_install_arranging (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "result.sort-ascending", NULL, sort_cb);
  gtk_widget_class_install_action (widget_class, "result.sort-descending", NULL, sort_cb);
  gtk_widget_class_install_action (widget_class, "result.unsort", NULL, sort_cb);
  gtk_widget_class_install_action (widget_class, "result.search", NULL, search_cb);
  gtk_widget_class_install_action (widget_class, "result.add-filter", NULL, edit_filter_cb);
  gtk_widget_class_install_action (widget_class, "result.edit-filter", "u", edit_filter_cb);
  gtk_widget_class_install_action (widget_class, "result.filter-by-cell", "b", filter_by_cell_cb);
  gtk_widget_class_install_action (widget_class, "result.remove-filter", "u", remove_filter_cb);
  gtk_widget_class_install_action (widget_class, "result.clear-filters", NULL, remove_filter_cb);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Up, GDK_ALT_MASK,
                                       "result.sort-ascending", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Down, GDK_ALT_MASK,
                                       "result.sort-descending", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "result.search",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_f, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "result.add-filter", NULL);

  gtk_widget_class_bind_template_callback (widget_class, header_clicked_cb);
  gtk_widget_class_bind_template_callback (widget_class, leave_search_cb);
  gtk_widget_class_bind_template_callback (widget_class, search_changed_cb);
}
