/* The longest time that the plan viewer keeps the main loop from polling, as it shows a saved plan
 * in each of its views. The peer is the plan's raw text in one GtkLabel.
 *
 * It needs a display, and the plan's file as its argument.
 * It exits with 1 if a stall is over the target. */

#include "bench/stalls.h"
#include "support/test-support.h"
#include "ui/plan/dba-plan-view.h"
#include "ui/theme/dba-theme.h"

#include "app/dba-plan-file.h"

#include <gtksourceview/gtksource.h>

static GtkWidget *
build_label (gpointer text)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, NULL);
}

int
main (int argc, char *argv[])
{
  static const char *const modes[] = { "graph", "table", "raw" };
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (argc > 1 ? argv[1] : "plan.json");
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaPlan) plan = NULL;
  g_autoptr (DbaSettings) settings = NULL;
  GtkWidget *view = NULL;
  gboolean met = TRUE;
  double peer_ms = 0;

  dba_test_init (&argc, &argv);
  g_log_set_default_handler (g_log_default_handler, NULL);
  g_setenv ("GTK_A11Y", "none", TRUE); /* there is no bus */
  adw_init ();
  gtk_source_init ();
  settings = dba_settings_new ();
  dba_theme_init (settings);
  plan = dba_plan_load (file, NULL, &error);
  g_assert_no_error (error);

  peer_ms = dba_stalls_time_peer (build_label, plan->raw);
  view = dba_plan_view_new ();
  dba_stalls_run_frames (dba_stalls_show_window (view), 30);
  for (gsize i = 0; i < G_N_ELEMENTS (modes); i++)
    {
      dba_stalls_start (view);
      if (i == 0)
        dba_plan_view_set_plan (DBA_PLAN_VIEW (view), plan);
      gtk_widget_activate_action (view, "plan-view.mode", "s", modes[i]);
      dba_stalls_run_frames (view, 60);
      met &= dba_stalls_report (modes[i], peer_ms);
    }

  return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
