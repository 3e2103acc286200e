#include "ui/plan/dba-plan-row.h"

#include "ui/theme/dba-pen.h"

#include <glib/gi18n.h>

#define HEIGHT 30
#define MARGIN 8
#define ARROW_WIDTH 20
#define MAX_INDENT 14.0
#define COLUMN_WIDTH 92
#define MIN_NAME_WIDTH 250

struct _DbaPlanRow
{
  GtkWidget parent_instance;

  DbaPlanSheet *sheet;
  int id;
};

G_DEFINE_FINAL_TYPE (DbaPlanRow, dba_plan_row, GTK_TYPE_WIDGET)

static void
clear_sheet (gpointer data)
{
  DbaPlanSheet *self = data;

  dba_plan_unref (self->plan);
  g_free (self->flags);
  g_free (self->folded);
}

DbaPlanSheet *
dba_plan_sheet_new (DbaPlan *plan)
{
  DbaPlanSheet *self = g_rc_box_new0 (DbaPlanSheet);

  self->plan = dba_plan_ref (plan);
  self->flags = dba_plan_dup_flags (plan);
  self->folded = g_new0 (gboolean, plan->nodes->len);

  for (DbaPlanMetric metric = 0; metric < DBA_PLAN_N_METRICS; metric++)
    self->scales[metric] = dba_plan_metric_get_scale (metric, plan);
  for (guint i = 0; i < plan->nodes->len; i++)
    self->depth = MAX (self->depth, ((DbaPlanNode *) plan->nodes->pdata[i])->depth);

  return self;
}

void
dba_plan_sheet_release (DbaPlanSheet *self)
{
  g_rc_box_release_full (self, clear_sheet);
}

static const DbaPlanNode *
get_node (DbaPlanRow *self)
{
  return self->id >= 0 ? self->sheet->plan->nodes->pdata[self->id] : NULL;
}

/* Returns: the width that is left for the names. */
static int
choose_columns (DbaPlanRow *self, gboolean *shown)
{
  int room = gtk_widget_get_width (GTK_WIDGET (self)) - MARGIN;

  for (int i = -1; i < DBA_PLAN_N_METRICS; i++)
    {
      DbaPlanMetric metric = i < 0 ? self->sheet->first : (DbaPlanMetric) i;

      if (!shown[metric] && !isnan (self->sheet->scales[metric])
          && (i < 0 || room - COLUMN_WIDTH >= MIN_NAME_WIDTH))
        {
          shown[metric] = TRUE;
          room -= COLUMN_WIDTH;
        }
    }

  return room;
}

/* A deep plan is indented less, so that its names still show. */
static double
get_indent (DbaPlanRow *self, int room)
{
  return MIN (MAX_INDENT, room * 0.45 / MAX (self->sheet->depth, 1));
}

static GdkRGBA
fade (GdkRGBA color, double strength)
{
  color.alpha *= strength;
  return color;
}

/* @x is the left of the text, or with @to_right its right. Returns: its width. */
static int
write_text (GtkWidget *widget, GtkSnapshot *snapshot, const char *text, GdkRGBA color, double x,
            double room, gboolean to_right)
{
  g_autoptr (PangoLayout) layout = NULL;
  int width = 0, height = 0;

  if (room < 16 || *text == '\0')
    return 0;

  layout = gtk_widget_create_pango_layout (widget, text);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_width (layout, (int) room * PANGO_SCALE);
  pango_layout_get_pixel_size (layout, &width, &height);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (
      snapshot, &GRAPHENE_POINT_INIT (round (to_right ? x - width : x),
                                      round ((gtk_widget_get_height (widget) - height) / 2.0)));
  gtk_snapshot_append_layout (snapshot, layout, &color);
  gtk_snapshot_restore (snapshot);
  return width;
}

static void
fill (GtkSnapshot *snapshot, GdkRGBA color, graphene_rect_t rect, double radius)
{
  GskRoundedRect outline;

  gtk_snapshot_push_rounded_clip (snapshot,
                                  gsk_rounded_rect_init_from_rect (&outline, &rect, radius));
  gtk_snapshot_append_color (snapshot, &color, &rect);
  gtk_snapshot_pop (snapshot);
}

static void
draw_branches (DbaPlanRow *self, GtkSnapshot *snapshot, const DbaInk *ink, double indent)
{
  const DbaPlanNode *node = get_node (self);
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  double x = MARGIN + round (node->depth * indent) + 7;
  GdkRGBA faint = fade (ink->text, 0.12);
  cairo_t *cr = NULL;

  for (guint level = 0; indent >= 5 && level < node->depth; level++)
    gtk_snapshot_append_color (
        snapshot, &faint, &GRAPHENE_RECT_INIT (MARGIN + round (level * indent) + 7, 0, 1, height));
  if (node->children->len == 0)
    return;

  cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (x - 7, 0, 15, height));
  cairo_translate (cr, x + 0.5, height / 2.0);
  cairo_rotate (cr, self->sheet->folded[node->id] ? -G_PI_2 : 0);
  cairo_move_to (cr, -4, -2);
  cairo_line_to (cr, 0, 2);
  cairo_line_to (cr, 4, -2);
  cairo_set_line_width (cr, 1.6);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_source_rgba (cr, ink->text.red, ink->text.green, ink->text.blue, 0.6);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

static void
draw_name (DbaPlanRow *self, GtkSnapshot *snapshot, const DbaInk *ink, int room)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const DbaPlanNode *node = get_node (self);
  double indent = get_indent (self, room);
  double x = MARGIN + node->depth * indent + ARROW_WIDTH;
  gboolean is_flagged = self->sheet->flags[node->id];
  GdkRGBA color = fade (ink->text, node->loops == 0 ? 0.5 : 1);
  g_autofree char *caption = dba_plan_node_dup_caption (node);

  draw_branches (self, snapshot, ink, indent);
  room -= is_flagged ? 22 : 6;
  if (node->label != NULL)
    x += 8 + write_text (widget, snapshot, node->label, ink->accent, x, (room - x) / 2, FALSE);
  x += 8 + write_text (widget, snapshot, node->operation, color, x, room - x, FALSE);
  write_text (widget, snapshot, caption, fade (color, 0.65), x, room - x, FALSE);

  if (is_flagged)
    fill (snapshot, dba_plan_warning_color,
          GRAPHENE_RECT_INIT (room + 8, round (gtk_widget_get_height (widget) / 2.0) - 4, 8, 8), 4);
}

static void
draw_cell (DbaPlanRow *self, GtkSnapshot *snapshot, const DbaInk *ink, DbaPlanMetric metric, int x)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const DbaPlanNode *node = get_node (self);
  double fraction = dba_plan_metric_get_value (metric, node) / self->sheet->scales[metric];
  g_autofree char *text = node->loops == 0 && metric != DBA_PLAN_METRIC_COST
                              ? g_strdup ("–")
                              : dba_plan_metric_format (metric, node);
  graphene_rect_t bar =
      GRAPHENE_RECT_INIT (x + 4, 5, COLUMN_WIDTH - 4, gtk_widget_get_height (widget) - 10);

  fill (snapshot, fade (ink->text, 0.04), bar, 4);
  if (fraction > 0.005)
    {
      bar.size.width = MAX (round (bar.size.width * fraction), 2);
      fill (snapshot, fade (dba_plan_metric_get_color (metric, node, fraction, &ink->accent), 0.42),
            bar, MIN (4, bar.size.width / 2));
    }
  write_text (widget, snapshot, text, fade (ink->text, fraction > 0.005 ? 1 : 0.65),
              x + COLUMN_WIDTH - 6, COLUMN_WIDTH - 12, TRUE);
}

static void
dba_plan_row_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  DbaPlanRow *self = DBA_PLAN_ROW (widget);
  gboolean shown[DBA_PLAN_N_METRICS] = { 0 };
  const char *headings[] = { _ ("Own Time"), _ ("Rows"), _ ("Own Cost"), _ ("Buffers") };
  int x = choose_columns (self, shown);
  DbaInk ink;

  dba_ink_init (&ink, widget);
  if (self->id >= 0)
    draw_name (self, snapshot, &ink, x);
  else
    write_text (widget, snapshot, _ ("Step"), fade (ink.text, 0.65), MARGIN + 4, x, FALSE);

  for (DbaPlanMetric metric = 0; metric < DBA_PLAN_N_METRICS; metric++)
    {
      if (!shown[metric])
        continue;
      if (self->id >= 0)
        draw_cell (self, snapshot, &ink, metric, x);
      else
        write_text (widget, snapshot, headings[metric], fade (ink.text, 0.65), x + COLUMN_WIDTH - 6,
                    COLUMN_WIDTH - 12, TRUE);
      x += COLUMN_WIDTH;
    }
}

static void
dba_plan_row_finalize (GObject *object)
{
  dba_plan_sheet_release (DBA_PLAN_ROW (object)->sheet);

  G_OBJECT_CLASS (dba_plan_row_parent_class)->finalize (object);
}

static void
dba_plan_row_class_init (DbaPlanRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_plan_row_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = dba_plan_row_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
dba_plan_row_init (DbaPlanRow *self)
{
  self->id = -1;
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, HEIGHT);
}

GtkWidget *
dba_plan_row_new (DbaPlanSheet *sheet)
{
  DbaPlanRow *self = g_object_new (DBA_TYPE_PLAN_ROW, NULL);

  self->sheet = g_rc_box_acquire (sheet);
  return GTK_WIDGET (self);
}

void
dba_plan_row_set_node (DbaPlanRow *self, int id)
{
  g_autofree char *label = NULL;

  self->id = id;
  label = id >= 0 ? dba_plan_node_describe (get_node (self)) : NULL;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label ?: "",
                                  -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

int
dba_plan_row_pick_arrow (DbaPlanRow *self, double x)
{
  gboolean shown[DBA_PLAN_N_METRICS] = { 0 };
  double indent = get_indent (self, choose_columns (self, shown));

  return self->id >= 0 && fabs (x - (MARGIN + get_node (self)->depth * indent + 7)) <= 12 ? self->id
                                                                                          : -1;
}
