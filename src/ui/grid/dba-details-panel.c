#include "ui/grid/dba-details-panel.h"

#include "table/dba-row-document.h"
#include "ui/common/dba-widgets.h"
#include "ui/grid/dba-column-list.h"
#include "ui/grid/dba-stats-page.h"
#include "ui/grid/dba-value-page.h"

#include <glib/gi18n.h>

#define FIELD_CHARS 300
#define FIELD_LINES 4

struct _DbaDetailsPanel
{
  AdwBin parent_instance;

  GtkStack *pages;
  DbaValuePage *value;
  AdwBin *record;
  DbaStatsPage *stats;

  DbaGrid *grid;
};

G_DEFINE_FINAL_TYPE (DbaDetailsPanel, dba_details_panel, ADW_TYPE_BIN)

void
dba_details_panel_show_page (DbaDetailsPanel *self, const char *name)
{
  gtk_stack_set_visible_child_name (self->pages, name);
}

static GtkWidget *
new_field (const char *name, gpointer panel)
{
  GtkWidget *field = gtk_box_new (GTK_ORIENTATION_VERTICAL, 1);
  GtkWidget *title = g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "ellipsize",
                                   PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *value =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                    "lines", FIELD_LINES, "ellipsize", PANGO_ELLIPSIZE_END, NULL);

  gtk_widget_add_css_class (title, "caption");
  gtk_widget_add_css_class (title, "dim-label");
  gtk_box_append (GTK_BOX (field), title);
  gtk_box_append (GTK_BOX (field), value);

  return field;
}

static void
update_field (GtkWidget *field, guint column, gpointer panel)
{
  const DbaCell *row = dba_grid_get_cells (DBA_DETAILS_PANEL (panel)->grid);
  GtkWidget *label = gtk_widget_get_last_child (field);
  g_autoptr (GString) text = g_string_new (NULL);

  dba_widget_set_class (
      label, "absent-value",
      row != NULL && dba_grid_word_cell (&row[column], FIELD_CHARS, text) == DBA_TEXT_ABSENT);

  if (!g_str_equal (gtk_label_get_text (GTK_LABEL (label)), text->str))
    gtk_label_set_text (GTK_LABEL (label), text->str);
  gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_parent (field)),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text->str, -1);
}

static void
field_activated_cb (DbaDetailsPanel *self, guint column)
{
  dba_grid_select_cell (self->grid, dba_grid_get_row (self->grid), column);
  dba_details_panel_show_page (self, "value");
}

static GtkWidget *
new_field_list (DbaDetailsPanel *self)
{
  DbaColumnList *fields = dba_column_list_new (new_field, update_field, self);

  g_signal_connect_object (fields, "column-activated", G_CALLBACK (field_activated_cb), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (fields);
}

/* A document takes the place of the list of fields. */
static void
update_record (DbaDetailsPanel *self, gboolean is_document)
{
  GtkWidget *shown = adw_bin_get_child (self->record);

  if (is_document && !DBA_IS_VALUE_PAGE (shown))
    adw_bin_set_child (self->record, shown = g_object_new (DBA_TYPE_VALUE_PAGE, NULL));
  else if (!is_document && !DBA_IS_COLUMN_LIST (shown))
    adw_bin_set_child (self->record, shown = new_field_list (self));

  if (is_document)
    dba_value_page_show_document (DBA_VALUE_PAGE (shown), self->grid);
  else
    dba_column_list_set_result (DBA_COLUMN_LIST (shown), dba_grid_get_result (self->grid));
}

void
dba_details_panel_update (DbaDetailsPanel *self)
{
  GtkWidget *page = gtk_stack_get_visible_child (self->pages);
  DbaResult *result = NULL;
  gboolean is_document = FALSE;

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  result = dba_grid_get_result (self->grid);
  is_document = result != NULL && dba_result_holds_documents (result);
  gtk_stack_page_set_title (gtk_stack_get_page (self->pages, GTK_WIDGET (self->record)),
                            is_document ? _ ("Document") : _ ("Record"));

  if (page == GTK_WIDGET (self->value))
    dba_value_page_show (self->value, self->grid);
  else if (page == GTK_WIDGET (self->stats))
    dba_stats_page_show (self->stats, self->grid);
  else
    update_record (self, is_document);
}

static void
dba_details_panel_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (dba_details_panel_parent_class)->map (widget);
  dba_details_panel_update (DBA_DETAILS_PANEL (widget));
}

static void
dba_details_panel_class_init (DbaDetailsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->map = dba_details_panel_map;

  g_type_ensure (DBA_TYPE_STATS_PAGE);
  g_type_ensure (DBA_TYPE_VALUE_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/grid/dba-details-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaDetailsPanel, pages);
  gtk_widget_class_bind_template_child (widget_class, DbaDetailsPanel, value);
  gtk_widget_class_bind_template_child (widget_class, DbaDetailsPanel, record);
  gtk_widget_class_bind_template_child (widget_class, DbaDetailsPanel, stats);
}

static void
dba_details_panel_init (DbaDetailsPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  g_signal_connect_object (self->pages, "notify::visible-child",
                           G_CALLBACK (dba_details_panel_update), self, G_CONNECT_SWAPPED);
}

DbaDetailsPanel *
dba_details_panel_new (DbaGrid *grid)
{
  DbaDetailsPanel *self = g_object_new (DBA_TYPE_DETAILS_PANEL, "visible", FALSE, NULL);

  self->grid = grid;
  return self;
}
