#include "ui/plan/dba-plan-inspector.h"

#include "ui/plan/dba-plan-facts.h"

#include <glib/gi18n.h>

#define MAX_FINDINGS 30
#define CARDS_PER_FRAME 6

struct _DbaPlanInspector
{
  AdwBin parent_instance;

  GtkStack *stack;
  GtkScrolledWindow *findings;
  GtkScrolledWindow *step;
  GtkScrolledWindow *query;
};

G_DEFINE_FINAL_TYPE (DbaPlanInspector, dba_plan_inspector, ADW_TYPE_BIN)

static guint chosen_signal;

static GtkWidget *
new_status (const char *title, const char *text)
{
  return g_object_new (ADW_TYPE_STATUS_PAGE, "title", title, "description", text, "css-classes",
                       (const char *[]){ "compact", NULL }, NULL);
}

static void
finding_clicked_cb (DbaPlanInspector *self, GObject *button)
{
  g_signal_emit (self, chosen_signal, 0, GPOINTER_TO_UINT (g_object_get_data (button, "side")),
                 GPOINTER_TO_INT (g_object_get_data (button, "node")));
}

static void
add_findings (DbaPlanInspector *self, GtkBox *box, const DbaPlan *plan, guint side)
{
  guint n_more = plan->findings->len - MIN (plan->findings->len, MAX_FINDINGS);
  g_autofree char *more =
      g_strdup_printf (ngettext ("And %u lesser one", "And %u lesser ones", n_more), n_more);

  for (guint i = 0; i < plan->findings->len - n_more; i++)
    {
      const DbaPlanFinding *finding = &g_array_index (plan->findings, DbaPlanFinding, i);
      g_autofree char *title = dba_plan_node_dup_title (finding->node);
      g_autofree char *name =
          g_strdup_printf ("%s: %s", dba_plan_finding_kind_get_title (finding->kind), title);
      GtkWidget *button =
          g_object_new (GTK_TYPE_BUTTON, "child", dba_plan_facts_new_finding (finding, title),
                        "css-classes", (const char *[]){ "card", "plan-finding", NULL }, NULL);

      gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, finding->message, -1);
      g_object_set_data (G_OBJECT (button), "side", GUINT_TO_POINTER (side));
      g_object_set_data (G_OBJECT (button), "node", GUINT_TO_POINTER (finding->node->id));
      g_signal_connect_swapped (button, "clicked", G_CALLBACK (finding_clicked_cb), self);
      gtk_box_append (box, button);
    }

  if (n_more > 0 || plan->findings->len == 0)
    dba_plan_facts_add_text (box, n_more > 0 ? more : _ ("Nothing stands out"), "dim-label");
}

static gboolean
show_cards_cb (GtkWidget *box, GdkFrameClock *clock, gpointer unused)
{
  guint n_shown = 0;

  for (GtkWidget *card = gtk_widget_get_first_child (box); card != NULL;
       card = gtk_widget_get_next_sibling (card))
    {
      if (!gtk_widget_get_visible (card) && n_shown++ == CARDS_PER_FRAME)
        return G_SOURCE_CONTINUE;
      gtk_widget_set_visible (card, TRUE);
    }

  return G_SOURCE_REMOVE;
}

/* Styling and laying out all of them at once would add to the plan's first frame, its longest. */
static void
show_cards_gradually (GtkWidget *box)
{
  for (GtkWidget *card = gtk_widget_get_first_child (box); card != NULL;
       card = gtk_widget_get_next_sibling (card))
    gtk_widget_set_visible (card, FALSE);

  gtk_widget_add_tick_callback (box, show_cards_cb, NULL, NULL);
}

static void
dba_plan_inspector_class_init (DbaPlanInspectorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  chosen_signal = g_signal_new ("chosen", DBA_TYPE_PLAN_INSPECTOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_INT);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/plan/dba-plan-inspector.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaPlanInspector, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanInspector, findings);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanInspector, step);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanInspector, query);
}

static void
dba_plan_inspector_init (DbaPlanInspector *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
dba_plan_inspector_set_plans (DbaPlanInspector *self, DbaPlan *const *plans,
                              const char *const *titles)
{
  GtkBox *findings = dba_plan_facts_new_box ();
  GtkBox *query = dba_plan_facts_new_box ();

  for (guint side = plans[0] == NULL; side < 2; side++)
    {
      if (plans[0] != NULL)
        {
          dba_plan_facts_add_text (findings, titles[side], "heading");
          dba_plan_facts_add_text (query, titles[side], "heading");
        }
      add_findings (self, findings, plans[side], side);
      dba_plan_facts_add_plan (query, plans[side]);
    }

  show_cards_gradually (GTK_WIDGET (findings));
  gtk_scrolled_window_set_child (self->findings, GTK_WIDGET (findings));
  gtk_scrolled_window_set_child (self->query, GTK_WIDGET (query));
  if (plans[0] == NULL && plans[1]->findings->len == 0)
    gtk_scrolled_window_set_child (
        self->findings,
        new_status (_ ("Nothing Stands Out"),
                    plans[1]->analyzed ? _ ("No costly scan, sort or spill was found")
                                       : _ ("This is an estimate. Analyzing the statement shows "
                                            "what really happens")));

  dba_plan_inspector_show_node (self, NULL, NULL, FALSE);
  gtk_stack_set_visible_child_name (self->stack, "findings");
}

void
dba_plan_inspector_show_node (DbaPlanInspector *self, const DbaPlan *plan, const DbaPlanNode *node,
                              gboolean raise)
{
  GtkBox *box = node != NULL ? dba_plan_facts_new_box () : NULL;

  if (node != NULL)
    dba_plan_facts_add_node (box, plan, node);
  gtk_scrolled_window_set_child (
      self->step, node != NULL ? GTK_WIDGET (box)
                               : new_status (_ ("No Step Selected"),
                                             _ ("Choose one in the graph or the table")));
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->step), 0);
  if (raise)
    gtk_stack_set_visible_child_name (self->stack, node != NULL ? "step" : "findings");
}
