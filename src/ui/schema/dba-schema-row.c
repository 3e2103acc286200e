#include "ui/schema/dba-schema-row.h"

#include <glib/gi18n.h>

#define ICON 16
#define SLOT 22 /* an icon and the gap after it */
#define INDENT 14
#define PADDING 4
#define MIN_DETAIL 28

struct _DbaSchemaRow
{
  GtkWidget parent_instance;

  DbaSchemaNode *node;
  DbaRowMark mark;
  GStrv words;
};

G_DEFINE_FINAL_TYPE (DbaSchemaRow, dba_schema_row, GTK_TYPE_WIDGET)

static const struct
{
  const char *icon_name, *text;
} marks[] = {
  [DBA_ROW_MARK_MASKED] = { "view-conceal-symbolic", N_ ("Masked from the model") },
  [DBA_ROW_MARK_OUT_OF_SCOPE] = { "action-unavailable-symbolic", N_ ("Out of the agent’s scope") },
};

/* Positions count from the side where reading starts. */
static double
mirror (GtkWidget *widget, double x, double width)
{
  return gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL
             ? gtk_widget_get_width (widget) - x - width
             : x;
}

static GdkRGBA
get_color (GtkWidget *widget, float alpha)
{
  GdkRGBA color;

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  color.alpha *= alpha;

  return color;
}

static void
move_to (GtkWidget *widget, GtkSnapshot *snapshot, int x, int width, int height)
{
  int top = (gtk_widget_get_height (widget) - height) / 2;

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (mirror (widget, x, width), top));
}

static void
draw_icon (GtkWidget *widget, GtkSnapshot *snapshot, const char *name, int x, float alpha)
{
  GdkRGBA color = get_color (widget, alpha);
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      gtk_icon_theme_get_for_display (gtk_widget_get_display (widget)), name, NULL, ICON,
      gtk_widget_get_scale_factor (widget), gtk_widget_get_direction (widget), 0);

  move_to (widget, snapshot, x, ICON, ICON);
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), snapshot, ICON, ICON,
                                            (GdkRGBA[]){ color, color, color, color }, 4);
  gtk_snapshot_restore (snapshot);
}

static int
get_width (PangoLayout *layout)
{
  int width = 0;

  pango_layout_get_pixel_size (layout, &width, NULL);

  return width;
}

static void
draw_text (GtkWidget *widget, GtkSnapshot *snapshot, PangoLayout *layout, int x, float alpha)
{
  GdkRGBA color = get_color (widget, alpha);
  int width = 0, height = 0;

  pango_layout_get_pixel_size (layout, &width, &height);
  move_to (widget, snapshot, x, width, height);
  gtk_snapshot_append_layout (snapshot, layout, &color);
  gtk_snapshot_restore (snapshot);
}

/* Takes @text. */
static PangoLayout *
new_layout (DbaSchemaRow *self, char *text, int room, gboolean small, gboolean bold)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_scale_new (small ? 0.85 : 1));
  if (bold)
    pango_attr_list_insert (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  for (guint i = 0; !small && self->words != NULL && self->words[i] != NULL; i++)
    {
      const char *match = strcasestr (text, self->words[i]);
      PangoAttribute *weight = NULL;

      if (match == NULL)
        continue;
      weight = pango_attr_weight_new (PANGO_WEIGHT_BOLD);
      weight->start_index = match - text;
      weight->end_index = weight->start_index + strlen (self->words[i]);
      pango_attr_list_insert (attributes, weight);
    }

  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_ellipsize (layout, small ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_width (layout, MAX (room, 1) * PANGO_SCALE);
  if (pango_layout_is_ellipsized (layout) == FALSE)
    pango_layout_set_width (layout, -1);
  g_free (text);

  return layout;
}

static gboolean
has_menu (DbaSchemaRow *self)
{
  return self->node->kind >= DBA_NODE_TABLE;
}

/* The name has first call on the room, and the detail takes what is left. */
static void
dba_schema_row_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  DbaSchemaRow *self = DBA_SCHEMA_ROW (widget);
  DbaSchemaNode *node = self->node;
  gboolean heading = dba_schema_node_is_heading (node);
  float alpha = self->mark == DBA_ROW_MARK_OUT_OF_SCOPE || heading ? 0.6 : 1;
  int x = node->indent * INDENT, end = gtk_widget_get_width (widget) - PADDING;
  int mark_width = self->mark != DBA_ROW_MARK_NONE ? SLOT : 0;
  gboolean hovered =
      has_menu (self) && gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_PRELIGHT;
  g_autoptr (PangoLayout) title = NULL;

  if (dba_schema_node_is_expandable (node))
    draw_icon (widget, snapshot, node->expanded ? "pan-down-symbolic" : "pan-end-symbolic", x + 3,
               0.55);
  x += SLOT;

  if (!heading)
    {
      draw_icon (widget, snapshot, dba_schema_node_get_icon_name (node), x,
                 alpha * (node->kind == DBA_NODE_COLUMN ? 0.5 : 0.8));
      x += SLOT;
    }

  title = new_layout (self, dba_schema_node_dup_title (node),
                      end - x - mark_width - (hovered ? SLOT : 0), heading,
                      node->kind < DBA_NODE_TABLE);
  draw_text (widget, snapshot, title, x, alpha);
  x += get_width (title) + SLOT - ICON;

  if (self->mark != DBA_ROW_MARK_NONE)
    draw_icon (widget, snapshot, marks[self->mark].icon_name, x, 0.55);
  x += mark_width;

  if (hovered)
    draw_icon (widget, snapshot, "view-more-symbolic", end - ICON, 0.8);
  else if (end - x >= MIN_DETAIL)
    {
      g_autoptr (PangoLayout) detail =
          new_layout (self, dba_schema_node_dup_detail (node), end - x, TRUE, FALSE);

      draw_text (widget, snapshot, detail, end - get_width (detail), 0.6);
    }
}

static void
dba_schema_row_state_flags_changed (GtkWidget *widget, GtkStateFlags previous)
{
  gtk_widget_queue_draw (widget);

  GTK_WIDGET_CLASS (dba_schema_row_parent_class)->state_flags_changed (widget, previous);
}

static gboolean
dba_schema_row_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard,
                              GtkTooltip *tooltip)
{
  DbaSchemaRow *self = DBA_SCHEMA_ROW (widget);
  g_autofree char *title = dba_schema_node_dup_title (self->node);
  g_autofree char *description = dba_schema_node_dup_description (self->node);
  g_autofree char *markup = g_markup_printf_escaped (
      "<b>%s</b>\n%s\n%s", title, description,
      self->mark != DBA_ROW_MARK_NONE ? gettext (marks[self->mark].text) : "");

  gtk_tooltip_set_markup (tooltip, g_strchomp (markup));

  return !dba_schema_node_is_heading (self->node);
}

static void
dba_schema_row_finalize (GObject *object)
{
  DbaSchemaRow *self = DBA_SCHEMA_ROW (object);

  g_clear_object (&self->node);
  g_strfreev (self->words);

  G_OBJECT_CLASS (dba_schema_row_parent_class)->finalize (object);
}

static void
dba_schema_row_class_init (DbaSchemaRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_schema_row_finalize;
  widget_class->snapshot = dba_schema_row_snapshot;
  widget_class->state_flags_changed = dba_schema_row_state_flags_changed;
  widget_class->query_tooltip = dba_schema_row_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "schemarow");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TREE_ITEM);
}

static void
dba_schema_row_init (DbaSchemaRow *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

GtkWidget *
dba_schema_row_new (void)
{
  return g_object_new (DBA_TYPE_SCHEMA_ROW, NULL);
}

static void
update_accessible (DbaSchemaRow *self)
{
  g_autofree char *title = dba_schema_node_dup_title (self->node);
  g_autofree char *detail = dba_schema_node_dup_detail (self->node);
  g_autofree char *description =
      self->mark != DBA_ROW_MARK_NONE
          ? g_strconcat (gettext (marks[self->mark].text), ". ", detail, NULL)
          : g_strdup (detail);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description,
                                  GTK_ACCESSIBLE_PROPERTY_LEVEL, self->node->depth + 1, -1);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED,
                               dba_schema_node_is_expandable (self->node)
                                   ? self->node->expanded
                                   : GTK_ACCESSIBLE_VALUE_UNDEFINED,
                               -1);

  /* Focus goes to the list's own row, which a screen reader then names. */
  gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_parent (GTK_WIDGET (self))),
                                  GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
}

void
dba_schema_row_set_node (DbaSchemaRow *self, DbaSchemaNode *node, DbaRowMark mark,
                         const char *const *words)
{
  g_set_object (&self->node, node);
  self->mark = mark;
  g_strfreev (self->words);
  self->words = g_strdupv ((char **) words);

  update_accessible (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

DbaSchemaNode *
dba_schema_row_get_node (DbaSchemaRow *self)
{
  return self->node;
}

DbaRowPart
dba_schema_row_get_part_at (DbaSchemaRow *self, double x)
{
  x = mirror (GTK_WIDGET (self), x, 0);
  if (dba_schema_node_is_expandable (self->node) && x < self->node->indent * INDENT + SLOT)
    return DBA_ROW_PART_EXPANDER;
  if (has_menu (self) && x > gtk_widget_get_width (GTK_WIDGET (self)) - SLOT - PADDING)
    return DBA_ROW_PART_MENU;

  return DBA_ROW_PART_TITLE;
}
