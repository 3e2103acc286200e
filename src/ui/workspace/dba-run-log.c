#include "ui/workspace/dba-run-log.h"

#include "base/dba-error.h"
#include "ui/common/dba-wording.h"
#include "ui/editor/dba-statement-row.h"

#include <glib/gi18n.h>

static void
append_changes (GString *text, gint64 n_affected)
{
  gulong n = n_affected;

  if (n_affected >= 0)
    g_string_append_printf (text, ngettext ("%'lu row changed · ", "%'lu rows changed · ", n), n);
}

static void
setup_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_list_item_set_child (item, dba_statement_row_new ());
}

static void
bind_cb (DbaRun *run, GtkListItem *item)
{
  DbaOutcome *outcome = gtk_list_item_get_item (item);
  const DbaScriptStatement *statement =
      &dba_run_get_request (run)->script->statements[outcome->index];
  g_autofree char *rows = outcome->rows != NULL ? dba_wording_rows (outcome->rows) : NULL;
  g_autofree char *duration = dba_wording_duration (outcome->elapsed_us);
  g_autoptr (GString) detail = g_string_new (NULL);

  g_string_printf (detail, _ ("Line %d · "), statement->start.line + 1);
  if (outcome->error != NULL)
    g_string_append_printf (detail, "%s · ",
                            dba_error_is_cancelled (outcome->error) ? _ ("Stopped")
                                                                    : outcome->error->message);
  else if (rows != NULL)
    g_string_append_printf (detail, "%s · ", rows);
  else
    append_changes (detail, outcome->n_affected);
  g_string_append (detail, duration);

  dba_statement_row_set (DBA_STATEMENT_ROW (gtk_list_item_get_child (item)), statement->sql,
                         detail->str, outcome->error != NULL);
}

GtkWidget *
dba_run_log_new (DbaRun *run)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkNoSelection *model = gtk_no_selection_new (g_object_ref (dba_run_get_outcomes (run)));
  GtkWidget *list = NULL;

  g_signal_connect (factory, "setup", G_CALLBACK (setup_cb), NULL);
  g_signal_connect_object (factory, "bind", G_CALLBACK (bind_cb), run, G_CONNECT_SWAPPED);

  list = gtk_list_view_new (GTK_SELECTION_MODEL (model), factory);
  gtk_list_view_set_single_click_activate (GTK_LIST_VIEW (list), TRUE);
  gtk_list_view_set_show_separators (GTK_LIST_VIEW (list), TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Statements that ran"), -1);

  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "child",
                       list, NULL);
}

char *
dba_run_log_summarize (DbaRun *run)
{
  GListModel *outcomes = dba_run_get_outcomes (run);
  guint n_ended = g_list_model_get_n_items (outcomes);
  guint n_ran = n_ended - (dba_run_get_failure (run) != NULL);
  GString *text = g_string_new (NULL);
  g_autofree char *duration = NULL;
  gint64 n_affected = -1;
  gint64 elapsed_us = 0;

  for (guint i = 0; i < n_ended; i++)
    {
      g_autoptr (DbaOutcome) outcome = g_list_model_get_item (outcomes, i);

      elapsed_us += outcome->elapsed_us;
      if (outcome->error == NULL && outcome->n_affected >= 0)
        n_affected = MAX (n_affected, 0) + outcome->n_affected;
    }

  if (dba_run_get_request (run)->count > 1)
    g_string_printf (text, ngettext ("%'u statement ran · ", "%'u statements ran · ", n_ran),
                     n_ran);
  append_changes (text, n_affected);
  g_string_append (text, duration = dba_wording_duration (elapsed_us));

  return g_string_free (text, FALSE);
}
