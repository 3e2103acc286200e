#include "ui/plan/dba-plan-pane.h"

#include "db/dba-plan-words.h"
#include "ui/editor/dba-language.h"
#include "ui/plan/dba-plan-table.h"
#include "ui/theme/dba-theme.h"

#include <glib/gi18n.h>

#define MAX_RAW_BYTES 1000000
#define MAX_COLORED_BYTES 64000
#define MAX_LINE_BYTES 400

struct _DbaPlanPane
{
  AdwBin parent_instance;

  GtkWidget *heading;
  GtkLabel *title;
  GtkLabel *headline;
  GtkStack *stack;
  DbaPlanGraph *graph;
  AdwBin *table_bin;
  GtkScrolledWindow *raw_window;
};

G_DEFINE_FINAL_TYPE (DbaPlanPane, dba_plan_pane, ADW_TYPE_BIN)

static guint chosen_signal;

char *
dba_plan_dup_headline (const DbaPlan *plan)
{
  double cost = dba_plan_get_root (plan)->total_cost;
  g_autofree char *count = dba_plan_format_cost (cost);

  if (!isnan (plan->execution_ms))
    return dba_plan_format_time (plan->execution_ms);

  return isnan (cost) ? g_strdup (_ ("Estimated")) : g_strdup_printf (_ ("Cost %s"), count);
}

char *
dba_plan_dup_summary (const DbaPlan *plan)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (3, g_free, TRUE);
  g_autofree char *rows = dba_plan_format_count (plan->rows);
  g_autofree char *planning = dba_plan_format_time (plan->planning_ms);

  if (!plan->analyzed)
    g_ptr_array_add (parts, g_strdup (_ ("not run")));
  if (!isnan (plan->rows))
    g_ptr_array_add (
        parts,
        g_strdup_printf (ngettext ("%s row", "%s rows", (gulong) MIN (plan->rows, 1e9)), rows));
  if (!isnan (plan->planning_ms))
    g_ptr_array_add (parts, g_strdup_printf (_ ("planned in %s"), planning));

  return g_strjoinv (" · ", (char **) parts->pdata);
}

static DbaPlanTable *
get_table (DbaPlanPane *self)
{
  return DBA_PLAN_TABLE (adw_bin_get_child (self->table_bin));
}

static void
chosen_cb (DbaPlanPane *self, int id, gpointer source)
{
  if (source != self->graph)
    dba_plan_graph_select (self->graph, id);
  else if (get_table (self) != NULL)
    dba_plan_table_select (get_table (self), id);
  g_signal_emit (self, chosen_signal, 0, id);
}

/* A text view lays a whole line out at once, and compact JSON is one line. */
static char *
dup_raw_text (const char *raw)
{
  GString *text = g_string_new (NULL);
  gsize column = 0;

  for (; *raw != '\0' && text->len < MAX_RAW_BYTES; raw = g_utf8_next_char (raw))
    {
      g_string_append_len (text, raw, g_utf8_next_char (raw) - raw);
      column = *raw == '\n' ? 0 : column + 1;
      if (column > (*raw == ',' ? 1 : 4) * (gsize) MAX_LINE_BYTES)
        {
          g_string_append_c (text, '\n');
          column = 0;
        }
    }
  if (*raw != '\0')
    g_string_append_printf (text, "\n\n%s", _ ("… Save the plan to read the rest."));

  return g_string_free (text, FALSE);
}

static GtkWidget *
new_raw_view (const DbaPlan *plan)
{
  g_autofree char *text =
      plan->raw != NULL ? dup_raw_text (plan->raw) : dba_plan_to_text (plan, MAX_RAW_BYTES);
  g_autoptr (GtkSourceBuffer) buffer = gtk_source_buffer_new (NULL);
  GtkWidget *view =
      g_object_new (GTK_SOURCE_TYPE_VIEW, "buffer", buffer, "editable", FALSE, "monospace", TRUE,
                    "left-margin", 12, "top-margin", 10, "bottom-margin", 10, NULL);

  dba_theme_bind_buffer (buffer);
  gtk_text_buffer_set_enable_undo (GTK_TEXT_BUFFER (buffer), FALSE);
  if ((*text == '[' || *text == '{') && strlen (text) <= MAX_COLORED_BYTES)
    gtk_source_buffer_set_language (buffer, dba_language_get_for_fence ("json", text));
  gtk_source_buffer_set_highlight_matching_brackets (buffer, FALSE);
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (buffer), text, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Raw Plan"), -1);
  return view;
}

/* A page is made only once it is looked at. */
static void
fill_page (DbaPlanPane *self)
{
  const DbaPlanScene *scene = dba_plan_pane_get_scene (self);
  GtkWidget *page = gtk_stack_get_visible_child (self->stack);

  if (scene->plan == NULL)
    return;

  if (page == GTK_WIDGET (self->table_bin) && get_table (self) == NULL)
    {
      adw_bin_set_child (self->table_bin, dba_plan_table_new (scene->plan));
      dba_plan_table_set_metric (get_table (self), scene->metric);
      dba_plan_table_select (get_table (self), scene->selected);
      g_signal_connect_swapped (get_table (self), "chosen", G_CALLBACK (chosen_cb), self);
    }
  if (page == GTK_WIDGET (self->raw_window)
      && gtk_scrolled_window_get_child (self->raw_window) == NULL)
    gtk_scrolled_window_set_child (self->raw_window, new_raw_view (scene->plan));
}

static void
zoom_cb (GtkWidget *widget, const char *action, GVariant *direction)
{
  dba_plan_graph_zoom (DBA_PLAN_PANE (widget)->graph, g_variant_get_int32 (direction));
}

static void
dba_plan_pane_class_init (DbaPlanPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  chosen_signal = g_signal_new ("chosen", DBA_TYPE_PLAN_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_INT);
  gtk_widget_class_install_action (widget_class, "graph.zoom", "i", zoom_cb);

  gtk_source_init ();
  g_type_ensure (DBA_TYPE_PLAN_GRAPH);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/plan/dba-plan-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPane, heading);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPane, title);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPane, headline);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPane, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPane, graph);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPane, table_bin);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPane, raw_window);
  gtk_widget_class_bind_template_callback (widget_class, chosen_cb);
}

static void
dba_plan_pane_init (DbaPlanPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
dba_plan_pane_set_plan (DbaPlanPane *self, DbaPlan *plan, const char *title)
{
  g_autofree char *headline = dba_plan_dup_headline (plan);

  gtk_widget_set_visible (self->heading, title != NULL);
  gtk_label_set_text (self->title, title ?: "");
  gtk_label_set_text (self->headline, headline);

  dba_plan_graph_set_plan (self->graph, plan);
  adw_bin_set_child (self->table_bin, NULL);
  gtk_scrolled_window_set_child (self->raw_window, NULL);
  fill_page (self);
}

void
dba_plan_pane_set_mode (DbaPlanPane *self, const char *mode)
{
  gtk_stack_set_visible_child_name (self->stack, mode);
  fill_page (self);
}

void
dba_plan_pane_set_metric (DbaPlanPane *self, DbaPlanMetric metric)
{
  dba_plan_graph_set_metric (self->graph, metric);
  if (get_table (self) != NULL)
    dba_plan_table_set_metric (get_table (self), metric);
}

void
dba_plan_pane_select (DbaPlanPane *self, int id)
{
  if (dba_plan_pane_get_scene (self)->plan != NULL)
    dba_plan_graph_select (self->graph, id);
  if (get_table (self) != NULL)
    dba_plan_table_select (get_table (self), id);
}

const DbaPlanScene *
dba_plan_pane_get_scene (DbaPlanPane *self)
{
  return dba_plan_graph_get_scene (self->graph);
}
