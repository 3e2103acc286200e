#include "support/test-support.h"
#include "ui/common/dba-toolkit.h"

#include <adwaita.h>

static guint
count_mime_databases (void)
{
  g_autofree char *maps = NULL;
  guint n = 0;

  g_assert_true (g_file_get_contents ("/proc/self/maps", &maps, NULL, NULL));
  for (const char *at = maps; (at = strstr (at, "/mime.cache\n")) != NULL; at++)
    n++;

  return n;
}

/* GIO unloads a database that it has loaded twice, under whichever thread is reading it. */
static void
test_mime_database_is_loaded_once (void)
{
  guint before = 0;

  g_free (g_content_type_guess ("rows.csv", NULL, 0, NULL));
  before = count_mime_databases ();
  g_assert_cmpuint (before, >, 0);

  g_free (g_content_type_get_description ("text/csv"));
  g_free (g_content_type_guess ("rows.csv", NULL, 0, NULL));
  g_assert_cmpuint (count_mime_databases (), ==, before);
}

static void
run_for (guint milliseconds)
{
  gint64 end = g_get_monotonic_time () + milliseconds * G_TIME_SPAN_MILLISECOND;

  while (g_get_monotonic_time () < end)
    if (!g_main_context_iteration (NULL, FALSE))
      g_usleep (G_TIME_SPAN_MILLISECOND);
}

static void
move_pointer (int x, int y)
{
  g_autofree char *command = g_strdup_printf ("xdotool mousemove %d %d", x, y);

  g_assert_true (g_spawn_command_line_sync (command, NULL, NULL, NULL, NULL));
}

/* With no window manager, the window is in the screen's corner and its popover hangs below it. No
 * other surface of ours is under the pointer, to take the tooltip over. */
static void
test_popover_goes_from_under_the_pointer (void)
{
  GtkWidget *window = g_object_new (GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 200,
                                    "default-height", 50, NULL);
  GtkWidget *content = g_object_new (GTK_TYPE_LABEL, "width-request", 200, "height-request", 200,
                                     "tooltip-text", "Tip", NULL);
  g_autoptr (GtkWidget) popover = g_object_ref_sink (
      g_object_new (GTK_TYPE_POPOVER, "autohide", FALSE, "child", content, NULL));
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_window_set_child (GTK_WINDOW (window), box);
  gtk_widget_set_parent (popover, box);
  gtk_window_present (GTK_WINDOW (window));
  while (gtk_widget_get_width (box) == 0)
    run_for (10);

  gtk_popover_popup (GTK_POPOVER (popover));
  for (int i = 0; !(gtk_widget_get_state_flags (content) & GTK_STATE_FLAG_PRELIGHT); i++)
    {
      g_assert_cmpint (i, <, 500);
      move_pointer (100, 150 + i % 2);
      run_for (20);
    }

  gtk_widget_unparent (popover);
  g_assert_null (gtk_native_get_surface (GTK_NATIVE (popover)));

  /* Longer than a tooltip's delay. A critical is fatal. */
  run_for (700);
  gtk_window_destroy (GTK_WINDOW (window));
}

/* Themes drop icons from one release to the next. */
static void
test_every_icon_exists (void)
{
  const char *search[] = { "grep", "-rohE", "[a-z][a-z0-9.-]*-symbolic", "src/ui", NULL };
  GtkIconTheme *theme = gtk_icon_theme_get_for_display (gdk_display_get_default ());
  g_autofree char *found = NULL;
  g_auto (GStrv) names = NULL;

  g_assert_true (g_spawn_sync (g_getenv ("DBA_SOURCE_DIR"), (char **) search, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, &found, NULL, NULL, NULL));
  names = g_strsplit (g_strstrip (found), "\n", -1);
  g_assert_cmpuint (g_strv_length (names), >, 50);

  gtk_icon_theme_add_resource_path (theme, "/org/dbagent/App/icons");
  for (char **name = names; *name != NULL; name++)
    if (!gtk_icon_theme_has_icon (theme, *name))
      g_test_fail_printf ("There is no icon named %s", *name);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  /* Mesa leaks as it is unloaded, and the tests draw with Cairo. */
  g_setenv ("GDK_DEBUG", "gl-disable", TRUE);
  dba_toolkit_mend ();
  adw_init ();
  g_test_add_func ("/toolkit/mime-database-is-loaded-once", test_mime_database_is_loaded_once);
  g_test_add_func ("/toolkit/every-icon-exists", test_every_icon_exists);
  g_test_add_func ("/toolkit/popover-goes-from-under-the-pointer",
                   test_popover_goes_from_under_the_pointer);

  return g_test_run ();
}
