#include "ui/tuning/dba-rewrite-page.h"

#include "base/dba-json.h"
#include "guard/dba-guard-compare.h"
#include "ui/common/dba-widgets.h"
#include "ui/common/dba-work-bar.h"
#include "ui/grid/dba-result-view.h"
#include "ui/tuning/dba-sql-field.h"
#include "ui/tuning/dba-verdict-card.h"

#include <glib/gi18n.h>

#define SHOWN_ROWS 10

#define DBA_TYPE_REWRITE_PAGE (dba_rewrite_page_get_type ())
G_DECLARE_FINAL_TYPE (DbaRewritePage, dba_rewrite_page, DBA, REWRITE_PAGE, GtkBox)

struct _DbaRewritePage
{
  GtkBox parent_instance;

  DbaWorkBar *work;
  GtkWidget *editors;
  DbaSqlField *original;
  DbaSqlField *rewrite;
  DbaVerdictCard *rows_card;
  DbaVerdictCard *speed_card;
  GtkBox *differences;

  DbaGuard *guard;
  JsonObject *state;
};

G_DEFINE_FINAL_TYPE (DbaRewritePage, dba_rewrite_page, GTK_TYPE_BOX)

typedef struct
{
  DbaGuard *guard;
  char *sql[2];
  DbaComparison *comparison;
} Job;

static void
update_actions (DbaRewritePage *self)
{
  gboolean is_idle = !dba_work_bar_get_busy (self->work);

  gtk_widget_set_sensitive (self->editors, is_idle);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "rewrite.compare",
                                 is_idle && dba_sql_field_get_text (self->original) != NULL
                                     && dba_sql_field_get_text (self->rewrite) != NULL);
}

/* Speed is no good news if the rows are not the same. */
static void
show_found (DbaRewritePage *self)
{
  JsonObject *found = dba_json_get_object (self->state, "found");
  const char *verdict = dba_json_get_string (found, "verdict");

  dba_verdict_card_set (self->rows_card, verdict, dba_json_get_string (found, "title"),
                        dba_json_get_string (found, "reason"));
  dba_verdict_card_set (
      self->speed_card, g_strcmp0 (verdict, "same") ? NULL : dba_json_get_string (found, "pace"),
      dba_json_get_string (found, "speed"), dba_json_get_string (found, "figures"));
  update_actions (self);
}

static void
forget_found (DbaRewritePage *self)
{
  dba_widget_empty (self->differences);
  json_object_remove_member (self->state, "found");
  show_found (self);
}

static void
add_difference (DbaRewritePage *self, const DbaComparison *comparison, guint side)
{
  unsigned long long n_rows = comparison->difference.n_rows[side];
  g_autofree char *count = g_strdup_printf (
      ngettext ("%'llu of its %'llu row", "%'llu of its %'llu rows", comparison->n_rows[side]),
      n_rows, (unsigned long long) comparison->n_rows[side]);
  GtkWidget *group = NULL;

  if (n_rows == 0)
    return;

  group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title",
                        side == 0 ? _ ("Only in the Original") : _ ("Only in the Rewrite"),
                        "description", count, NULL);
  adw_preferences_group_add (
      ADW_PREFERENCES_GROUP (group),
      dba_result_preview_new (comparison->difference.examples[side], SHOWN_ROWS));
  gtk_box_append (self->differences, group);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_object_unref (job->guard);
  g_free (job->sql[0]);
  g_free (job->sql[1]);
  g_clear_pointer (&job->comparison, dba_comparison_free);
  g_free (job);
}

static void
run_job (gpointer data, GCancellable *cancellable, GError **error)
{
  Job *job = data;
  DbaCompareRequest request = { { job->sql[0], job->sql[1] }, .by_person = TRUE };

  job->comparison = dba_guard_compare (job->guard, &request, NULL, cancellable, error);
}

static void
finish_job (gpointer page, gpointer data, const GError *error)
{
  DbaRewritePage *self = page;
  const DbaComparison *comparison = ((Job *) data)->comparison;
  g_autoptr (JsonObject) tab = NULL;

  if (error != NULL)
    {
      dba_verdict_card_set_error (self->rows_card, _ ("Could not compare them"), error);
      return;
    }

  tab = dba_comparison_to_tab_state (comparison);
  json_object_set_member (self->state, "found", json_object_dup_member (tab, "found"));
  show_found (self);
  add_difference (self, comparison, 0);
  add_difference (self, comparison, 1);
}

static void
compare_action (GtkWidget *widget, const char *action, GVariant *unused)
{
  static const DbaWork work = { run_job, finish_job, job_free };
  DbaRewritePage *self = DBA_REWRITE_PAGE (widget);
  Job job = { g_object_ref (self->guard),
              { g_strdup (dba_sql_field_get_text (self->original)),
                g_strdup (dba_sql_field_get_text (self->rewrite)) } };

  forget_found (self);
  dba_work_bar_start (self->work, _ ("Running both queries, several times…"), &work, self,
                      g_memdup2 (&job, sizeof job));
}

static void
dba_rewrite_page_finalize (GObject *object)
{
  DbaRewritePage *self = DBA_REWRITE_PAGE (object);

  g_clear_object (&self->guard);
  g_clear_pointer (&self->state, json_object_unref);

  G_OBJECT_CLASS (dba_rewrite_page_parent_class)->finalize (object);
}

static void
dba_rewrite_page_class_init (DbaRewritePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_rewrite_page_finalize;

  g_type_ensure (DBA_TYPE_SQL_FIELD);
  g_type_ensure (DBA_TYPE_VERDICT_CARD);
  g_type_ensure (DBA_TYPE_WORK_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/tuning/dba-rewrite-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaRewritePage, work);
  gtk_widget_class_bind_template_child (widget_class, DbaRewritePage, editors);
  gtk_widget_class_bind_template_child (widget_class, DbaRewritePage, original);
  gtk_widget_class_bind_template_child (widget_class, DbaRewritePage, rewrite);
  gtk_widget_class_bind_template_child (widget_class, DbaRewritePage, rows_card);
  gtk_widget_class_bind_template_child (widget_class, DbaRewritePage, speed_card);
  gtk_widget_class_bind_template_child (widget_class, DbaRewritePage, differences);
  gtk_widget_class_bind_template_callback (widget_class, forget_found);
  gtk_widget_class_bind_template_callback (widget_class, update_actions);
  gtk_widget_class_install_action (widget_class, "rewrite.compare", NULL, compare_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_CONTROL_MASK,
                                       "rewrite.compare", NULL);
}

static void
dba_rewrite_page_init (DbaRewritePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
dba_rewrite_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state)
{
  DbaRewritePage *self = g_object_new (DBA_TYPE_REWRITE_PAGE, NULL);

  self->guard = g_object_ref (guard);
  self->state = json_object_ref (state);

  /* A rewrite starts as a copy. */
  if (dba_json_get_string (state, "rewrite") == NULL)
    dba_json_set_string (state, "rewrite", dba_json_get_string (state, "sql"));
  dba_sql_field_bind (self->original, guard, state, "sql", _ ("Original Query"));
  dba_sql_field_bind (self->rewrite, guard, state, "rewrite", _ ("Rewritten Query"));

  show_found (self);
  if (g_strcmp0 (dba_json_get_string (dba_json_get_object (state, "found"), "match"),
                 dba_match_get_name (DBA_MATCH_OTHER_ROWS))
      == 0)
    dba_verdict_card_offer (self->rows_card, _ ("Compare Again to See Them"), "rewrite.compare");

  return GTK_WIDGET (self);
}
