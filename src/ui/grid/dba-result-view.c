#include "ui/grid/dba-result-view-private.h"

#include "ui/common/dba-menus.h"

/* Narrower than this, the details go under the rows and not beside them. */
#define SIDE_BY_SIDE_WIDTH 680
#define DETAILS_WIDTH 320

enum
{
  PROP_EXACT = 1,
  PROP_LOADED_ONLY,
  PROP_SHOW_DETAILS
};

G_DEFINE_FINAL_TYPE (DbaResultView, dba_result_view, ADW_TYPE_BIN)

static gboolean
is_showing_details (DbaResultView *self)
{
  return self->details != NULL && gtk_widget_get_visible (GTK_WIDGET (self->details));
}

static void
place_details (DbaResultView *self, gboolean reset)
{
  GtkWidget *paned = GTK_WIDGET (self->paned);
  GtkOrientation before = gtk_orientable_get_orientation (GTK_ORIENTABLE (paned));
  gboolean beside = gtk_widget_get_width (paned) >= SIDE_BY_SIDE_WIDTH;
  GtkOrientation orientation = beside ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL;
  int length = gtk_widget_get_size (paned, before);

  if (!reset && orientation == before)
    return;

  /* Beside the rows the details keep their width, and under them their share. A paned that has
   * just turned reckons either along its last length. */
  gtk_orientable_set_orientation (GTK_ORIENTABLE (paned), orientation);
  gtk_paned_set_resize_end_child (self->paned, !beside);
  gtk_paned_set_position (self->paned, beside ? MAX (length - DETAILS_WIDTH, 0) : length / 2);
  dba_grid_reveal_cursor (self->grid);
}

static gboolean
adapt_cb (gpointer data)
{
  DbaResultView *self = data;

  self->adapt_id = 0;
  place_details (self, FALSE);

  return G_SOURCE_REMOVE;
}

/* This comes in the middle of an allocation, where the orientation must not change. */
static void
resized_cb (DbaResultView *self)
{
  if (self->adapt_id == 0 && is_showing_details (self))
    self->adapt_id = g_idle_add (adapt_cb, self);
}

static void
set_show_details (DbaResultView *self, gboolean show)
{
  if (show == is_showing_details (self))
    return;

  if (self->details == NULL)
    {
      self->details = dba_details_panel_new (self->grid);
      gtk_paned_set_end_child (self->paned, GTK_WIDGET (self->details));
    }

  if (show)
    place_details (self, TRUE);
  else
    gtk_widget_grab_focus (GTK_WIDGET (self->grid));

  gtk_widget_set_visible (GTK_WIDGET (self->details), show);
  dba_grid_reveal_cursor (self->grid);
  g_object_notify (G_OBJECT (self), "show-details");
}

static void
show_details (DbaResultView *self, const char *page)
{
  set_show_details (self, TRUE);
  dba_details_panel_show_page (self->details, page);
}

static void
inspect_cb (GtkWidget *widget, const char *action, GVariant *page)
{
  show_details (DBA_RESULT_VIEW (widget), g_variant_get_string (page, NULL));
}

static void
cell_activated_cb (DbaResultView *self)
{
  show_details (self, "value");
}

static void
link_activated_cb (GtkWidget *widget)
{
  gtk_widget_activate_action (widget, "result.follow", NULL);
}

static void
selection_changed_cb (DbaResultView *self)
{
  dba_result_view_summarize (self);
  if (self->details != NULL)
    dba_details_panel_update (self->details);
}

/* GTK would give the focus to the window's first widget. An item's action may still move it. */
static void
menu_closed_cb (DbaResultView *self)
{
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) == self->popover)
    gtk_widget_grab_focus (GTK_WIDGET (self->grid));
}

static void
context_menu_cb (DbaResultView *self, const GdkRectangle *area, gboolean on_header)
{
  double x = 0, y = 0;

  dba_result_view_list_links (self);
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  self->popover = gtk_popover_menu_new_from_model (on_header ? self->header_menu : self->cell_menu);
  gtk_widget_set_parent (self->popover, GTK_WIDGET (self));
  g_signal_connect_object (self->popover, "closed", G_CALLBACK (menu_closed_cb), self,
                           G_CONNECT_SWAPPED);

  gtk_widget_translate_coordinates (GTK_WIDGET (self->grid), GTK_WIDGET (self), area->x, area->y,
                                    &x, &y);
  gtk_popover_set_pointing_to (GTK_POPOVER (self->popover),
                               &(GdkRectangle){ (int) x, (int) y, area->width, area->height });
  gtk_popover_set_has_arrow (GTK_POPOVER (self->popover), FALSE);
  gtk_widget_set_halign (self->popover, GTK_ALIGN_START);
  gtk_popover_popup (GTK_POPOVER (self->popover));
}

static void
load_all_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_signal_emit_by_name (widget, "load-all");
}

/* What was sorted or filtered while rows were still arriving is done again when all are here. */
static void
source_changed_cb (DbaResultView *self)
{
  if (dba_result_get_state (self->source) != DBA_RESULT_LOADING)
    {
      if (!dba_arrangement_is_empty (self->wanted)
          && self->n_arranged != dba_result_get_n_rows (self->source))
        dba_result_view_arrange (self);
      if (self->details != NULL)
        dba_details_panel_update (self->details);
    }

  dba_result_view_update_status (self);
}

static void
forget_source (DbaResultView *self)
{
  dba_job_abandon (&self->arranging);
  dba_job_abandon (&self->summing);
  dba_job_abandon (&self->following);

  if (self->source != NULL)
    g_signal_handlers_disconnect_by_data (self->source, self);
  if (self->guard != NULL)
    g_signal_handlers_disconnect_by_data (dba_guard_get_connection (self->guard), self);

  g_clear_object (&self->source);
  g_clear_object (&self->guard);
  g_clear_pointer (&self->origin, dba_origin_unref);
  g_clear_pointer (&self->catalog, dba_catalog_unref);
}

/* Running a statement again keeps its sort and filters. They would only mislead on another. */
static gboolean
is_same_query (DbaResultView *self, DbaResult *result, DbaOrigin *origin)
{
  return self->origin != NULL && origin != NULL && dba_result_has_columns_of (result, self->source)
         && g_str_equal (dba_origin_get_statement (self->origin)->sql,
                         dba_origin_get_statement (origin)->sql);
}

void
dba_result_view_set_result (DbaResultView *self, DbaResult *result, DbaGuard *guard,
                            const DbaStatement *statement)
{
  DbaResult *source = result != NULL ? g_object_ref (result) : dba_result_new (NULL, 0);
  DbaOrigin *origin = guard != NULL && statement != NULL ? dba_origin_new (guard, statement) : NULL;
  gboolean same_query = is_same_query (self, source, origin);

  if (guard != NULL)
    g_object_ref (guard);
  forget_source (self);
  dba_result_view_close_linked (self);

  self->source = source;
  self->guard = guard;
  self->origin = origin;
  g_signal_connect_object (source, "changed", G_CALLBACK (source_changed_cb), self,
                           G_CONNECT_SWAPPED);
  if (guard != NULL)
    g_signal_connect_object (dba_guard_get_connection (guard), "catalog-changed",
                             G_CALLBACK (dba_result_view_mark_links), self, G_CONNECT_SWAPPED);

  g_clear_pointer (&self->popover, gtk_widget_unparent);
  gtk_menu_button_popdown (self->columns_button);
  if (same_query)
    dba_result_view_arrange (self);
  else
    dba_result_view_reset_arrangement (self);
  dba_result_view_mark_links (self);
}

void
dba_result_view_select_cell (DbaResultView *self, guint row, guint column)
{
  dba_result_view_close_linked (self);
  dba_result_view_reset_arrangement (self);
  dba_grid_select_cell (self->grid, row, column);
}

static gboolean
dba_result_view_grab_focus (GtkWidget *widget)
{
  DbaResultView *self = DBA_RESULT_VIEW (widget);

  return gtk_widget_grab_focus (self->linked != NULL ? GTK_WIDGET (self->linked)
                                                     : GTK_WIDGET (self->grid));
}

static void
dba_result_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  DbaResultView *self = DBA_RESULT_VIEW (object);

  if (id == PROP_EXACT)
    g_value_set_boolean (value, self->exact);
  else if (id == PROP_LOADED_ONLY)
    g_value_set_boolean (value, self->loaded_only);
  else
    g_value_set_boolean (value, is_showing_details (self));
}

static void
dba_result_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DbaResultView *self = DBA_RESULT_VIEW (object);

  if (id == PROP_EXACT)
    self->exact = g_value_get_boolean (value);
  else if (id == PROP_LOADED_ONLY)
    self->loaded_only = g_value_get_boolean (value);
  else
    set_show_details (self, g_value_get_boolean (value));
}

static void
dba_result_view_dispose (GObject *object)
{
  DbaResultView *self = DBA_RESULT_VIEW (object);

  forget_source (self);
  dba_job_abandon (&self->copying);
  dba_job_abandon (&self->exporting);
  g_clear_handle_id (&self->adapt_id, g_source_remove);
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  self->details = NULL;
  self->linked = NULL;

  G_OBJECT_CLASS (dba_result_view_parent_class)->dispose (object);
}

static void
dba_result_view_finalize (GObject *object)
{
  DbaResultView *self = DBA_RESULT_VIEW (object);

  dba_arrangement_free (self->wanted);
  dba_arrangement_free (self->applied);
  g_free (self->summary);

  G_OBJECT_CLASS (dba_result_view_parent_class)->finalize (object);
}

static void
bind_template (GtkWidgetClass *widget_class)
{
  g_type_ensure (DBA_TYPE_GRID);
  g_type_ensure (DBA_TYPE_JOB_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/grid/dba-result-view.ui");

  gtk_widget_class_bind_template_child (widget_class, DbaResultView, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, content);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, back_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, back_title);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, search_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, search_entry);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, filter_slot);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, chips_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, chips);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, paned);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, scroller);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, grid);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, empty);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, notice);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, work_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, export_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, status);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, load_all);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, columns_button);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, export_button);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, cell_menu);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, header_menu);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, export_menu);
  gtk_widget_class_bind_template_child (widget_class, DbaResultView, links_menu);
  gtk_widget_class_bind_template_callback (widget_class, cell_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, context_menu_cb);
  gtk_widget_class_bind_template_callback (widget_class, link_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, selection_changed_cb);
}

static void
dba_result_view_class_init (DbaResultViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = dba_result_view_dispose;
  object_class->finalize = dba_result_view_finalize;
  object_class->get_property = dba_result_view_get_property;
  object_class->set_property = dba_result_view_set_property;
  widget_class->grab_focus = dba_result_view_grab_focus;
  bind_template (widget_class);

  g_signal_new ("load-all", DBA_TYPE_RESULT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_object_class_install_property (
      object_class, PROP_EXACT,
      g_param_spec_boolean ("exact", NULL, NULL, FALSE, G_PARAM_READWRITE));
  g_object_class_install_property (
      object_class, PROP_LOADED_ONLY,
      g_param_spec_boolean ("loaded-only", NULL, NULL, FALSE, G_PARAM_READWRITE));
  g_object_class_install_property (
      object_class, PROP_SHOW_DETAILS,
      g_param_spec_boolean ("show-details", NULL, NULL, FALSE, G_PARAM_READWRITE));

  gtk_widget_class_install_property_action (widget_class, "result.exact", "exact");
  gtk_widget_class_install_property_action (widget_class, "result.loaded-only", "loaded-only");
  gtk_widget_class_install_property_action (widget_class, "result.details", "show-details");
  gtk_widget_class_install_action (widget_class, "result.inspect", "s", inspect_cb);
  gtk_widget_class_install_action (widget_class, "result.load-all", NULL, load_all_cb);
  dba_result_view_install_arranging (widget_class);
  dba_result_view_install_columns (widget_class);
  dba_result_view_install_export (widget_class);
  dba_result_view_install_links (widget_class);
}

static void
dba_result_view_init (DbaResultView *self)
{
  self->wanted = dba_arrangement_new ();
  self->applied = dba_arrangement_new ();
  gtk_widget_init_template (GTK_WIDGET (self));

  gtk_search_bar_connect_entry (self->search_bar, self->search_entry);
  gtk_menu_button_set_create_popup_func (self->columns_button, dba_result_view_create_chooser, self,
                                         NULL);
  dba_menu_button_defer_model (self->export_button, self->export_menu);
  gtk_widget_set_direction (self->scroller, GTK_TEXT_DIR_LTR);
  g_signal_connect_object (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->grid)), "changed",
                           G_CALLBACK (resized_cb), self, G_CONNECT_SWAPPED);
  dba_result_view_set_result (self, NULL, NULL, NULL);
}

GtkWidget *
dba_result_view_new (void)
{
  return g_object_new (DBA_TYPE_RESULT_VIEW, NULL);
}
