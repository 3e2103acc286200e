#include "ui/markdown/dba-table-view.h"

#include "ui/markdown/dba-block-view.h"

/* Of a cell, with its padding in markdown.css. */
#define CELL_PADDING 22
#define MIN_COLUMN_CHARS 10

/* A GtkGrid sizes columns by its own cells, so the blocks of one table would not line up, and a
 * GtkScrolledWindow does not trade width for height. Hence the two layouts here. */
struct _DbaTableView
{
  GtkWidget parent_instance;

  DbaBlock *block;
  GtkWidget *scroller;
  GtkWidget *cells;
};

G_DEFINE_FINAL_TYPE (DbaTableView, dba_table_view, GTK_TYPE_WIDGET)

/* Shares out @width among the columns. Returns: their total, which is more when they do not fit. */
static int
fit_columns (DbaTableView *self, int width, GtkRequestedSize *sizes)
{
  PangoFontMetrics *metrics =
      pango_context_get_metrics (gtk_widget_get_pango_context (self->cells), NULL, NULL);
  double digit = pango_units_to_double (pango_font_metrics_get_approximate_digit_width (metrics));
  guint n_columns = self->block->columns->len;
  int total = 0, spare = 0;

  pango_font_metrics_unref (metrics);
  for (guint i = 0; i < n_columns; i++)
    {
      const DbaBlockColumn *column = &g_array_index (self->block->columns, DbaBlockColumn, i);
      guint least = MIN (column->n_chars, CLAMP (column->n_word_chars, MIN_COLUMN_CHARS, 28));

      sizes[i].minimum_size = (least + 1) * digit + CELL_PADDING;
      sizes[i].natural_size = (column->n_chars + 1) * digit + CELL_PADDING;
      total += sizes[i].minimum_size;
    }

  spare = gtk_distribute_natural_allocation (MAX (width - total, 0), n_columns, sizes);
  for (guint i = 0; i < n_columns; i++)
    {
      int share = spare / (int) (n_columns - i);

      sizes[i].minimum_size += share;
      spare -= share;
    }

  return MAX (total, width);
}

/* Returns: the height of the rows at @width. */
static int
lay_out (DbaTableView *self, int width, gboolean allocate)
{
  guint n_columns = self->block->columns->len;
  g_autofree GtkRequestedSize *sizes = g_new0 (GtkRequestedSize, n_columns);
  GtkWidget *row = gtk_widget_get_first_child (self->cells);
  int y = 0;

  fit_columns (self, width, sizes);
  while (row != NULL)
    {
      GtkWidget *cell = row;
      int x = 0, height = 0;

      for (guint i = 0; i < n_columns; i++, row = gtk_widget_get_next_sibling (row))
        {
          int needed = 0;

          gtk_widget_measure (row, GTK_ORIENTATION_VERTICAL, sizes[i].minimum_size, NULL, &needed,
                              NULL, NULL);
          height = MAX (height, needed);
        }

      for (guint i = 0; allocate && i < n_columns; i++, cell = gtk_widget_get_next_sibling (cell))
        {
          gtk_widget_size_allocate (cell, &(GtkAllocation){ x, y, sizes[i].minimum_size, height },
                                    -1);
          x += sizes[i].minimum_size;
        }
      y += height;
    }

  return y;
}

static DbaTableView *
get_table (GtkWidget *cells)
{
  return DBA_TABLE_VIEW (gtk_widget_get_ancestor (cells, DBA_TYPE_TABLE_VIEW));
}

/* The cells ask only for width: the table asks for their height. */
static void
measure_cells (GtkWidget *cells, GtkOrientation orientation, int for_size, int *minimum,
               int *natural, int *minimum_baseline, int *natural_baseline)
{
  DbaTableView *self = get_table (cells);
  g_autofree GtkRequestedSize *sizes = g_new0 (GtkRequestedSize, self->block->columns->len);

  *minimum = *natural =
      orientation == GTK_ORIENTATION_HORIZONTAL ? fit_columns (self, 0, sizes) : 0;
}

static void
allocate_cells (GtkWidget *cells, int width, int height, int baseline)
{
  lay_out (get_table (cells), width, TRUE);
}

static GtkSizeRequestMode
dba_table_view_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
dba_table_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  DbaTableView *self = DBA_TABLE_VIEW (widget);

  gtk_widget_measure (self->scroller, orientation, -1, minimum, natural, NULL, NULL);
  if (orientation == GTK_ORIENTATION_VERTICAL && for_size >= 0)
    *minimum = *natural = MAX (*minimum, lay_out (self, for_size, FALSE));
}

static void
dba_table_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  gtk_widget_allocate (DBA_TABLE_VIEW (widget)->scroller, width, height, -1, NULL);
}

static void
dba_table_view_dispose (GObject *object)
{
  DbaTableView *self = DBA_TABLE_VIEW (object);

  g_clear_pointer (&self->scroller, gtk_widget_unparent);
  g_clear_pointer (&self->block, dba_block_unref);

  G_OBJECT_CLASS (dba_table_view_parent_class)->dispose (object);
}

static void
dba_table_view_class_init (DbaTableViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_table_view_dispose;
  widget_class->get_request_mode = dba_table_view_get_request_mode;
  widget_class->measure = dba_table_view_measure;
  widget_class->size_allocate = dba_table_view_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "markdowntable");
}

static void
dba_table_view_init (DbaTableView *self)
{
  self->cells = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_widget_set_layout_manager (self->cells,
                                 gtk_custom_layout_new (NULL, measure_cells, allocate_cells));
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "vscrollbar-policy", GTK_POLICY_NEVER,
                                 "child", self->cells, NULL);
  gtk_widget_set_direction (self->scroller, GTK_TEXT_DIR_LTR);
  gtk_widget_set_parent (self->scroller, GTK_WIDGET (self));
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

GtkWidget *
dba_table_view_new (DbaBlock *block)
{
  DbaTableView *self = g_object_new (DBA_TYPE_TABLE_VIEW, NULL);
  guint n_columns = block->columns->len;

  self->block = dba_block_ref (block);
  for (guint i = 0; i < block->cells->len; i++)
    {
      GtkWidget *label = dba_prose_label_new (block->cells->pdata[i]);

      gtk_label_set_xalign (GTK_LABEL (label),
                            g_array_index (block->columns, DbaBlockColumn, i % n_columns).xalign);
      /* As in the grid, the columns run from left to right in every language. */
      gtk_widget_set_direction (label, GTK_TEXT_DIR_LTR);
      /* Within the least that fit_columns() gives. */
      if (gtk_label_get_width_chars (GTK_LABEL (label)) > 0)
        gtk_label_set_width_chars (GTK_LABEL (label), MIN_COLUMN_CHARS - 2);
      if (i < n_columns && !block->continues)
        gtk_widget_add_css_class (label, "header");
      gtk_widget_set_parent (label, self->cells);
    }

  return GTK_WIDGET (self);
}
