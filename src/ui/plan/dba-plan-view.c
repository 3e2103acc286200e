#include "ui/plan/dba-plan-view.h"

#include "app/dba-plan-file.h"
#include "base/dba-replace.h"
#include "base/dba-task.h"
#include "db/dba-plan-words.h"
#include "ui/common/dba-ui.h"
#include "ui/plan/dba-plan-inspector.h"
#include "ui/plan/dba-plan-pane.h"
#include "ui/plan/dba-plan-split.h"

#include <glib/gi18n.h>

/* Two runs of one plan differ by about this much. */
#define SAME_RATIO 1.1

enum
{
  BEFORE,
  AFTER, /* where a single plan goes */
  N_SIDES
};

struct _DbaPlanView
{
  AdwBin parent_instance;

  GtkWidget *box;
  GtkLabel *headline;
  GtkLabel *summary;
  GtkMenuButton *metric_button;
  GMenu *menu;
  GtkWidget *split;
  GtkWidget *halves;
  DbaPlanPane *before;
  DbaPlanPane *after;
  DbaPlanInspector *inspector;

  DbaPlan *plans[N_SIDES];
  guint side; /* that is saved or copied: the last that the person chose a step in */
  GSimpleAction *metric_action;
  gboolean metric_is_chosen;
};

G_DEFINE_FINAL_TYPE (DbaPlanView, dba_plan_view, ADW_TYPE_BIN)

static DbaPlanPane *
get_pane (DbaPlanView *self, guint side)
{
  return side == BEFORE ? self->before : self->after;
}

static void
show_node (DbaPlanView *self, guint side, int id, gboolean raise)
{
  self->side = side;
  dba_plan_pane_select (get_pane (self, !side), -1);
  dba_plan_inspector_show_node (self->inspector, self->plans[side],
                                id >= 0 ? self->plans[side]->nodes->pdata[id] : NULL, raise);
}

static void
node_chosen_cb (DbaPlanView *self, int id, DbaPlanPane *pane)
{
  show_node (self, pane == self->before ? BEFORE : AFTER, id, TRUE);
}

static void
finding_chosen_cb (DbaPlanView *self, guint side, int id)
{
  dba_plan_pane_select (get_pane (self, side), id);
  show_node (self, side, id, FALSE);
}

static void
mode_cb (GSimpleAction *action, GVariant *mode, gpointer data)
{
  g_simple_action_set_state (action, mode);
  for (guint side = 0; side < N_SIDES; side++)
    dba_plan_pane_set_mode (get_pane (data, side), g_variant_get_string (mode, NULL));
}

static void
set_metric (DbaPlanView *self, DbaPlanMetric metric)
{
  g_simple_action_set_state (self->metric_action, g_variant_new_uint32 (metric));
  gtk_menu_button_set_label (self->metric_button, dba_plan_metric_get_title (metric));
  for (guint side = 0; side < N_SIDES; side++)
    dba_plan_pane_set_metric (get_pane (self, side), metric);
}

static void
metric_cb (GSimpleAction *action, GVariant *metric, gpointer data)
{
  DBA_PLAN_VIEW (data)->metric_is_chosen = TRUE;
  set_metric (data, MIN (g_variant_get_uint32 (metric), DBA_PLAN_N_METRICS - 1));
}

static gboolean
has_metric (DbaPlanView *self, DbaPlanMetric metric)
{
  for (guint side = 0; side < N_SIDES; side++)
    if (self->plans[side] != NULL && isnan (dba_plan_metric_get_scale (metric, self->plans[side])))
      return FALSE;

  return TRUE;
}

/* The person's choice stays for as long as the plans have it. */
static void
offer_metrics (DbaPlanView *self)
{
  const DbaPlanMetric liked[] = { DBA_PLAN_METRIC_TIME, DBA_PLAN_METRIC_BUFFERS,
                                  DBA_PLAN_METRIC_COST, DBA_PLAN_METRIC_ROWS };
  DbaPlanMetric chosen = dba_plan_pane_get_scene (self->after)->metric;
  g_autoptr (GMenu) menu = g_menu_new ();
  guint best = 0;

  for (DbaPlanMetric metric = 0; metric < DBA_PLAN_N_METRICS; metric++)
    {
      g_autofree char *action = g_strdup_printf ("plan-view.metric(uint32 %u)", metric);

      if (has_metric (self, metric))
        g_menu_append (menu, dba_plan_metric_get_title (metric), action);
    }
  gtk_menu_button_set_menu_model (self->metric_button, G_MENU_MODEL (menu));
  gtk_widget_set_visible (GTK_WIDGET (self->metric_button),
                          g_menu_model_get_n_items (G_MENU_MODEL (menu)) > 1);

  while (best < G_N_ELEMENTS (liked) - 1 && !has_metric (self, liked[best]))
    best++;
  set_metric (self, self->metric_is_chosen && has_metric (self, chosen) ? chosen : liked[best]);
}

/* One run each is no benchmark, so the words say what was seen and claim no more. */
static void
sum_up_change (DbaPlanView *self)
{
  const DbaPlan *before = self->plans[BEFORE], *after = self->plans[AFTER];
  gboolean is_timed = before->execution_ms > 0 && after->execution_ms > 0;
  double ratio =
      is_timed ? before->execution_ms / after->execution_ms
               : dba_plan_get_root (before)->total_cost / dba_plan_get_root (after)->total_cost;
  double factor = MAX (ratio, 1 / ratio);
  g_autofree char *times =
      factor < 10 ? g_strdup_printf ("%.1f", factor) : dba_plan_format_count (factor);
  g_autofree char *headline = NULL;

  if (!isfinite (factor))
    headline = g_strdup (_ ("Two Plans"));
  else if (factor < SAME_RATIO)
    headline = g_strdup (_ ("About the same"));
  else if (is_timed)
    headline = g_strdup_printf (ratio > 1 ? _ ("%s× faster") : _ ("%s× slower"), times);
  else
    headline = g_strdup_printf (ratio > 1 ? _ ("%s× cheaper") : _ ("%s× dearer"), times);

  gtk_label_set_text (self->headline, headline);
  if (isfinite (factor))
    gtk_label_set_text (self->summary, is_timed ? _ ("on the server, in one run of each")
                                                : _ ("by the planner’s estimate"));
  else
    gtk_label_set_text (self->summary, "");
}

/* Saving and copying */

typedef struct
{
  DbaPlan *plan;
  GFile *file; /* NULL for the clipboard */
  gboolean as_text;
} Export;

static void
free_export (gpointer data)
{
  Export *export = data;

  dba_plan_unref (export->plan);
  g_clear_object (&export->file);
  g_free (export);
}

static void
export_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Export *export = data;
  char *text =
      export->as_text ? dba_plan_to_text (export->plan, 0) : dba_plan_export (export->plan);
  GError *error = NULL;

  if (export->file != NULL)
    dba_file_replace_bytes (export->file, text, strlen (text), cancellable, &error);
  dba_task_return (task, text, g_free, error);
}

static void
exported_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  GtkWidget *widget = GTK_WIDGET (source);
  Export *export = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autofree char *text = g_task_propagate_pointer (G_TASK (result), &error);

  if (error != NULL)
    dba_ui_report (widget, error);
  else if (export->file != NULL)
    dba_ui_toast (widget, _ ("Saved the plan"));
  else
    {
      gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
      dba_ui_toast (widget, _ ("Copied the plan"));
    }
}

static void
start_export (DbaPlanView *self, GFile *file, gboolean as_text)
{
  Export export = { self->plans[self->side], file, as_text };

  if (export.plan == NULL)
    return;

  dba_plan_ref (export.plan);
  if (file != NULL)
    g_object_ref (file);
  dba_task_run (self, export_worker, g_memdup2 (&export, sizeof export), free_export, NULL,
                exported_cb, NULL);
}

static void
plan_file_chosen_cb (GtkWidget *widget, GFile *file)
{
  start_export (DBA_PLAN_VIEW (widget), file, FALSE);
}

static void
picture_file_chosen_cb (GtkWidget *widget, GFile *file)
{
  DbaPlanView *self = DBA_PLAN_VIEW (widget);
  const DbaPlanScene *scene = dba_plan_pane_get_scene (get_pane (self, self->side));

  dba_picture_save (dba_plan_scene_new_export (scene, widget), widget, file);
}

static void
export_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const char *name = g_action_get_name (G_ACTION (action));

  if (DBA_PLAN_VIEW (data)->plans[AFTER] == NULL)
    return;

  if (g_str_equal (name, "save"))
    dba_ui_choose_save_file (data, _ ("Save Plan"), _ ("plan.json"), plan_file_chosen_cb);
  else if (g_str_equal (name, "save-picture"))
    dba_ui_choose_save_file (data, _ ("Save Graph"), _ ("plan.png"), picture_file_chosen_cb);
  else
    start_export (data, NULL, g_str_equal (name, "copy-text"));
}

/* The widget */

static void
dba_plan_view_finalize (GObject *object)
{
  for (guint side = 0; side < N_SIDES; side++)
    g_clear_pointer (&DBA_PLAN_VIEW (object)->plans[side], dba_plan_unref);

  G_OBJECT_CLASS (dba_plan_view_parent_class)->finalize (object);
}

static void
dba_plan_view_class_init (DbaPlanViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_plan_view_finalize;

  g_type_ensure (DBA_TYPE_PLAN_INSPECTOR);
  g_type_ensure (DBA_TYPE_PLAN_PANE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/plan/dba-plan-view.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaPlanView, box);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanView, headline);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanView, summary);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanView, metric_button);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanView, menu);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanView, split);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanView, halves);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanView, before);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanView, after);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanView, inspector);
  gtk_widget_class_bind_template_callback (widget_class, node_chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, finding_chosen_cb);
}

static const GActionEntry actions[] = {
  { "mode", NULL, "s", "'graph'", mode_cb },
  { "metric", NULL, "u", "uint32 0", metric_cb },
  { "copy", export_cb },
  { "copy-text", export_cb },
  { "save", export_cb },
  { "save-picture", export_cb },
};

static void
dba_plan_view_init (DbaPlanView *self)
{
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  g_autoptr (GPropertyAction) panel = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  dba_plan_split_manage (self->halves, DBA_PLAN_SPLIT_HALVES);

  panel = g_property_action_new ("show-panel", self->inspector, "visible");
  g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (panel));
  g_action_map_add_action_entries (G_ACTION_MAP (group), actions, G_N_ELEMENTS (actions), self);
  self->metric_action =
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (group), "metric"));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "plan-view", G_ACTION_GROUP (group));
}

GtkWidget *
dba_plan_view_new (void)
{
  return g_object_new (DBA_TYPE_PLAN_VIEW, NULL);
}

void
dba_plan_view_add_menu (DbaPlanView *self, GMenuModel *section)
{
  g_menu_prepend_section (self->menu, NULL, section);
}

void
dba_plan_view_set_plan (DbaPlanView *self, DbaPlan *plan)
{
  dba_plan_view_set_plans (self, NULL, NULL, plan, NULL);
}

void
dba_plan_view_set_plans (DbaPlanView *self, DbaPlan *before, const char *before_title,
                         DbaPlan *after, const char *after_title)
{
  DbaPlan *plans[] = { after != NULL ? before : NULL, after ?: before };
  const char *titles[] = { before_title ?: _ ("Before"), after_title ?: _ ("After") };
  g_autoptr (DbaPlan) old_before = self->plans[BEFORE];
  g_autoptr (DbaPlan) old_after = self->plans[AFTER];
  g_autofree char *headline = NULL;
  g_autofree char *summary = NULL;

  self->side = AFTER;
  for (guint side = 0; side < N_SIDES; side++)
    {
      self->plans[side] = plans[side] != NULL ? dba_plan_ref (plans[side]) : NULL;
      gtk_widget_set_visible (GTK_WIDGET (get_pane (self, side)), plans[side] != NULL);
      if (plans[side] != NULL)
        dba_plan_pane_set_plan (get_pane (self, side), plans[side],
                                plans[BEFORE] != NULL ? titles[side] : NULL);
    }

  gtk_widget_set_visible (self->box, plans[AFTER] != NULL);
  if (plans[AFTER] == NULL)
    return;

  dba_plan_split_manage (self->split, plans[BEFORE] != NULL ? DBA_PLAN_SPLIT_PANEL_FOR_TWO
                                                            : DBA_PLAN_SPLIT_PANEL);
  offer_metrics (self);
  dba_plan_inspector_set_plans (self->inspector, plans, titles);
  gtk_label_set_text (self->headline, headline = dba_plan_dup_headline (plans[AFTER]));
  gtk_label_set_text (self->summary, summary = dba_plan_dup_summary (plans[AFTER]));
  if (plans[BEFORE] != NULL)
    sum_up_change (self);
}
