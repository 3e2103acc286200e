#include "ui/plan/dba-plan-facts.h"

#include "app/dba-text.h"
#include "db/dba-plan-words.h"

#include <glib/gi18n.h>

#define MAX_DETAILS 60
#define MAX_CHARS 1500
#define SHORT_CHARS 18

/* These are shown as figures or conditions already. */
static const char *const repeated[] = {
  "Alias",        "Relation Name", "Index Name",         "Filter",     "Index Cond",
  "Hash Cond",    "Merge Cond",    "Join Filter",        "Sort Key",   "Group Key",
  "Actual Loops", "Total Cost",    "attached_condition", "table_name", "sort_key",
  NULL,
};

static GtkWidget *
new_label (const char *text, const char *style)
{
  g_autofree char *cut =
      g_utf8_strlen (text, -1) > MAX_CHARS ? dba_text_shorten (text, MAX_CHARS) : NULL;
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", cut ?: text, "xalign", 0.0, "yalign",
                                   0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  return label;
}

GtkBox *
dba_plan_facts_new_box (void)
{
  return g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 8,
                       "css-classes", (const char *[]){ "plan-facts", "vertical", NULL }, NULL);
}

void
dba_plan_facts_add_text (GtkBox *box, const char *text, const char *style)
{
  gtk_box_append (box, new_label (text, style));
}

GtkWidget *
dba_plan_facts_new_finding (const DbaPlanFinding *finding, const char *place)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 3));
  GtkBox *title = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));

  gtk_box_append (title, g_object_new (GTK_TYPE_IMAGE, "icon-name", "dialog-warning-symbolic",
                                       "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION,
                                       "css-classes", (const char *[]){ "warning", NULL }, NULL));
  dba_plan_facts_add_text (title, dba_plan_finding_kind_get_title (finding->kind), "heading");
  gtk_box_append (box, GTK_WIDGET (title));
  if (place != NULL)
    gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", place, "xalign", 0.0, "ellipsize",
                                       PANGO_ELLIPSIZE_END, "single-line-mode", TRUE, "css-classes",
                                       (const char *[]){ "caption", "dim-label", NULL }, NULL));
  dba_plan_facts_add_text (box, finding->message, "plan-message");

  return GTK_WIDGET (box);
}

/* A short value goes beside its name, and a long one beneath. */
static void
add_fact (GtkBox *box, const char *name, const char *value, gboolean is_code)
{
  gboolean beside = !is_code && g_utf8_strlen (value ?: "", -1) <= SHORT_CHARS;
  GtkWidget *row = NULL;
  GtkWidget *label = NULL;

  if (value == NULL || *value == '\0')
    return;

  row =
      gtk_box_new (beside ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL, beside ? 12 : 2);
  label = new_label (value, is_code ? "plan-code" : "numeric");
  g_object_set (label, "selectable", !beside, "wrap", !beside, "hexpand", beside, "xalign",
                beside ? 1.0 : 0.0, NULL);
  dba_plan_facts_add_text (GTK_BOX (row), name, "dim-label");
  gtk_box_append (GTK_BOX (row), label);
  gtk_widget_set_hexpand (row, FALSE);
  gtk_box_append (box, row);
}

static void
add_figure (GtkBox *box, const char *name, char *(*spell) (double), double figure)
{
  g_autofree char *value = spell (figure);

  add_fact (box, name, value, FALSE);
}

static void
add_keys (GtkBox *box, const char *name, GStrv keys)
{
  g_autofree char *list = keys != NULL ? g_strjoinv (", ", keys) : NULL;

  add_fact (box, name, list, TRUE);
}

static GtkBox *
add_group (GtkBox *box)
{
  GtkWidget *group = gtk_box_new (GTK_ORIENTATION_VERTICAL, 5);

  gtk_widget_add_css_class (group, "card");
  gtk_widget_add_css_class (group, "plan-group");
  gtk_box_append (box, group);
  return GTK_BOX (group);
}

static void
close_group (GtkBox *group)
{
  gtk_widget_set_visible (GTK_WIDGET (group),
                          gtk_widget_get_first_child (GTK_WIDGET (group)) != NULL);
}

/* What is zero or off is left to the raw plan. */
static void
add_details (GtkBox *box, GArray *details)
{
  GtkBox *group = add_group (box);
  guint n_shown = 0;

  for (guint i = 0; i < details->len && n_shown <= MAX_DETAILS; i++)
    {
      const DbaPlanDetail *detail = &g_array_index (details, DbaPlanDetail, i);

      if (g_str_equal (detail->value, "0") || g_str_equal (detail->value, "false")
          || g_strv_contains (repeated, detail->name))
        continue;
      if (n_shown++ < MAX_DETAILS)
        add_fact (group, detail->name, detail->value, FALSE);
      else
        dba_plan_facts_add_text (group, _ ("The raw plan has the rest."), "dim-label");
    }

  close_group (group);
}

static void
add_figures (GtkBox *box, const DbaPlanNode *node)
{
  GtkBox *group = add_group (box);
  g_autofree char *time = dba_plan_format_time (node->self_ms);
  g_autofree char *share = dba_plan_format_share (node->share);
  g_autofree char *own = g_strdup_printf ("%s · %s", time, share);

  if (node->loops == 0)
    dba_plan_facts_add_text (group, _ ("Never ran"), NULL);
  else
    {
      add_fact (group, _ ("Own time"), isnan (node->self_ms) ? NULL : own, FALSE);
      if (node->children->len > 0)
        add_figure (group, _ ("With its inputs"), dba_plan_format_time, node->total_ms);
      add_figure (group, _ ("Rows"), dba_plan_format_count, node->rows);
    }

  add_figure (group, _ ("Estimated rows"), dba_plan_format_count, node->estimated_rows);
  if (node->rows_removed > 0)
    add_figure (group, _ ("Rows discarded"), dba_plan_format_count, node->rows_removed);
  add_figure (group, _ ("Rows in the table"), dba_plan_format_count, node->table_rows);
  if (node->loops > 1)
    add_figure (group, _ ("Loops"), dba_plan_format_count, node->loops);
  if (node->processes > 1)
    add_figure (group, _ ("Parallel processes"), dba_plan_format_count, node->processes);
  add_figure (group, _ ("Own cost"), dba_plan_format_cost, node->self_cost);
  if (node->children->len > 0)
    add_figure (group, _ ("Total cost"), dba_plan_format_cost, node->total_cost);
  if (node->self_buffers > 0)
    add_figure (group, _ ("Own buffers"), dba_plan_format_count, node->self_buffers);
  if (node->buffers_read > 0)
    add_figure (group, _ ("Of those, read in"), dba_plan_format_count, node->buffers_read);
  close_group (group);
}

void
dba_plan_facts_add_node (GtkBox *box, const DbaPlan *plan, const DbaPlanNode *node)
{
  g_autofree char *target = dba_plan_node_dup_target (node);
  GtkBox *group = NULL;

  dba_plan_facts_add_text (box, node->operation, "title-4");
  if (target != NULL || node->label != NULL)
    dba_plan_facts_add_text (box, target ?: node->label, "dim-label");
  add_figures (box, node);

  group = add_group (box);
  add_fact (group, _ ("Index"), node->index, TRUE);
  add_fact (group, _ ("Index condition"), node->index_condition, TRUE);
  add_fact (group, _ ("Join condition"), node->join_condition, TRUE);
  add_fact (group, _ ("Filter"), node->filter, TRUE);
  add_keys (group, _ ("Sorted by"), node->sort_keys);
  add_keys (group, _ ("Grouped by"), node->group_keys);
  close_group (group);

  for (guint i = 0; i < plan->findings->len; i++)
    {
      const DbaPlanFinding *finding = &g_array_index (plan->findings, DbaPlanFinding, i);

      if (finding->node == node)
        gtk_box_append (add_group (box), dba_plan_facts_new_finding (finding, NULL));
    }
  add_details (box, node->details);
}

void
dba_plan_facts_add_plan (GtkBox *box, const DbaPlan *plan)
{
  const DbaPlanNode *root = dba_plan_get_root (plan);
  GtkBox *group = add_group (box);

  add_figure (group, _ ("Run time"), dba_plan_format_time, plan->execution_ms);
  add_figure (group, _ ("Planning time"), dba_plan_format_time, plan->planning_ms);
  add_figure (group, _ ("Rows"), dba_plan_format_count, plan->rows);
  add_figure (group, _ ("Total cost"), dba_plan_format_cost, root->total_cost);
  add_figure (group, _ ("Buffers"), dba_plan_format_count, root->buffers);
  add_figure (group, _ ("Steps"), dba_plan_format_count, plan->nodes->len);

  group = add_group (box);
  add_fact (group, _ ("Statement"), plan->sql, TRUE);
  close_group (group);
  add_details (box, plan->details);
}
