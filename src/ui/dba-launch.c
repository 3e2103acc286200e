#include "config.h"

#include "ui/dba-launch.h"

#include "base/dba-right-of-way.h"
#include "base/dba-task.h"
#include "ui/common/dba-toolkit.h"
#include "ui/preferences/dba-mistake-dialog.h"
#include "ui/shell/dba-open-database.h"
#include "ui/shell/dba-window.h"
#include "ui/theme/dba-theme.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#define CLEARING_UP_SECONDS 30
#define CLEARING_UP_POLL_MS 20

/* A database that opens this soon is in the window's first frame. */
#define OPENING_WAIT_MS 100
#define FIRST_FRAME_MS 400

typedef struct
{
  DbaCore *core;
  const DbaLaunch *launch;
  GSettings *state;
  GPtrArray *openings;
} Start;

static const struct
{
  const char *action;
  const char *keys[3];
} shortcuts[] = {
  { "win.ask-question", { "<Control>l" } },
  { "win.choose-file", { "<Control>o" } },
  { "win.choose-model", { "<Control>m" } },
  { "win.connect", { "<Control><Shift>n" } },
  { "win.new-conversation", { "<Control>n" } },
  { "win.new-query", { "<Control>t" } },
  { "win.search-schema", { "<Control>k" } },
  { "win.show-help", { "F1" } },
  { "win.show-preferences", { "<Control>comma" } },
  { "win.show-shortcuts", { "<Control>question" } },
  { "win.toggle-chat", { "F8" } },
  { "win.toggle-sidebar", { "F9" } },
  { "window.close", { "<Control>q" } },
};

/* The schema lies beside the program, in a build folder or under any prefix. */
static GSettings *
open_window_state (void)
{
  const char *const folders[] = { "../data", "../share/glib-2.0/schemas" };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *base = g_path_get_dirname (program ?: ".");

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *folder = g_build_filename (base, folders[i], NULL);
      GSettingsSchemaSource *source =
          g_settings_schema_source_new_from_directory (folder, NULL, TRUE, NULL);
      g_autoptr (GSettingsSchema) schema = NULL;

      if (source == NULL)
        continue;

      schema = g_settings_schema_source_lookup (source, APP_ID, FALSE);
      g_settings_schema_source_unref (source);
      if (schema != NULL)
        return g_settings_new_full (schema, NULL, NULL);
    }

  return g_settings_new (APP_ID);
}

static gboolean
quit_cb (gpointer application)
{
  g_application_quit (application);

  return G_SOURCE_REMOVE;
}

static gboolean
cleared_up_cb (gpointer application)
{
  if (dba_tasks_are_running ())
    return G_SOURCE_CONTINUE;

  g_application_release (application);
  return G_SOURCE_REMOVE;
}

/* Closing has cancelled all work, which still has to stop its statements on the server, take back
 * half an index or a draft, and save what it has. */
static void
window_removed_cb (GtkApplication *application, GtkWindow *window)
{
  if (!DBA_IS_WINDOW (window))
    return;

  g_timeout_add (CLEARING_UP_POLL_MS, cleared_up_cb, application);
  g_timeout_add_seconds (CLEARING_UP_SECONDS, quit_cb, application);
}

/* Ending the session closes the window as its button does, so that open tabs are saved. */
static gboolean
terminate_cb (gpointer application)
{
  for (GList *l = gtk_application_get_windows (application); l != NULL; l = l->next)
    if (DBA_IS_WINDOW (l->data))
      {
        gtk_window_close (l->data);
        break;
      }

  /* With no window left it ends by itself, once any cancelled work has cleared up. */
  g_timeout_add_seconds_full (G_PRIORITY_DEFAULT, gtk_application_get_windows (application) ? 0 : 5,
                              quit_cb, g_object_ref (application), g_object_unref);

  return G_SOURCE_CONTINUE;
}

/* What the command line names, or else the default or the last database. The first that is named
 * is opened last, so that it is the one that shows. */
static GPtrArray *
list_openings (DbaCore *core, const DbaLaunch *launch, GSettings *state)
{
  g_autofree char *last = g_settings_get_string (state, "last-database");
  GPtrArray *openings = g_ptr_array_new ();
  DbaOpening *first = dba_opening_new (core, NULL);

  for (const char *const *name = launch->databases; name != NULL && *name != NULL; name++)
    if (dba_opens_as (*name) != DBA_OPENS_AS_DATABASE)
      continue;
    else if (first->database == NULL)
      first->database = g_strdup (*name);
    else
      g_ptr_array_add (openings, dba_opening_new (core, *name));

  first->gathers = openings->len > 0 && launch->resume == NULL;
  first->demo = launch->demo;
  first->table = g_strdup (launch->table);
  first->conversation = g_strdup (launch->resume);
  first->fallback = *last != '\0' ? g_steal_pointer (&last) : NULL;
  g_ptr_array_add (openings, first);

  return openings;
}

/* Adding our icons' folders made the theme stale. GTK allows look-ups on any thread. */
static void
read_icons_worker (GTask *task, gpointer theme, gpointer data, GCancellable *cancellable)
{
  g_task_return_boolean (task, gtk_icon_theme_has_icon (theme, APP_ID));
}

static void
painted_cb (GdkFrameClock *clock)
{
  g_signal_handlers_disconnect_by_func (clock, painted_cb, NULL);
  dba_right_of_way_release ();
}

static void
realize_cb (GtkWidget *window)
{
  g_signal_connect (gtk_widget_get_frame_clock (window), "after-paint", G_CALLBACK (painted_cb),
                    NULL);
}

static void
activate_cb (GtkApplication *application, Start *start)
{
  DbaWindow *window = NULL;

  gtk_source_init ();
  dba_task_run (gtk_icon_theme_get_for_display (gdk_display_get_default ()), read_icons_worker,
                NULL, NULL, NULL, NULL, NULL);
  gtk_window_set_default_icon_name (APP_ID);
  dba_theme_init (dba_core_get_settings (start->core));
  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_application_set_accels_for_action (application, shortcuts[i].action, shortcuts[i].keys);

  g_unix_signal_add (SIGTERM, terminate_cb, application);
  g_unix_signal_add (SIGINT, terminate_cb, application);
  if (signal (SIGHUP, SIG_IGN) != SIG_IGN) /* as it is under nohup */
    g_unix_signal_add (SIGHUP, terminate_cb, application);

  g_application_hold (G_APPLICATION (application));
  g_signal_connect (application, "window-removed", G_CALLBACK (window_removed_cb), NULL);

  window = dba_window_new (application, start->core, start->state);
  g_signal_connect_after (window, "realize", G_CALLBACK (realize_cb), NULL);
  dba_right_of_way_claim (FIRST_FRAME_MS);
  dba_window_launch (window, start->launch, start->openings);
  dba_window_present_within (window, OPENING_WAIT_MS);
}

/* GTK would read the whole of its own theme, which libadwaita at once replaces. The variable is the
 * one way to name another in time, and must be gone again, or libadwaita would leave it be. */
static gboolean
start_toolkit (void)
{
  gboolean skips_theme = g_getenv ("GTK_THEME") == NULL;
  gboolean has_display = FALSE;

  if (skips_theme)
    g_setenv ("GTK_THEME", "Empty", FALSE);
  if ((has_display = gtk_init_check ()))
    gtk_settings_get_default ();
  if (skips_theme)
    g_unsetenv ("GTK_THEME");

  return has_display;
}

int
dba_launch_window (DbaCore *core, const DbaLaunch *launch)
{
  g_autoptr (AdwApplication) application = NULL;
  g_autoptr (GSettings) state = NULL;
  g_autoptr (GPtrArray) openings = NULL;
  Start start;
  int status = 0;

  /* GTK 4.8 loads the GL driver even for a renderer that has no use for it. */
  if (gtk_get_minor_version () < 10 && g_strcmp0 (g_getenv ("GSK_RENDERER"), "cairo") == 0)
    g_setenv ("GDK_DEBUG", "gl-disable", FALSE);

  dba_toolkit_mend ();
  g_set_application_name (_ ("DB Agent"));
  if (!start_toolkit ())
    {
      g_printerr ("%s\n", _ ("There is no display to open a window on. In a terminal, use "
                             "“dbagent chat --plain” or “dbagent ask”."));
      return 1;
    }

  /* The database opens while the toolkit reads its styles and the window is built. */
  state = open_window_state ();
  openings = list_openings (core, launch, state);
  dba_opening_start (openings->pdata[0]);
  start = (Start){ core, launch, state, openings };

  /* Each launch is its own process, as its flags decide what its agent may do. */
  application = adw_application_new (APP_ID, G_APPLICATION_NON_UNIQUE);
  g_signal_connect (application, "activate", G_CALLBACK (activate_cb), &start);
  status = g_application_run (G_APPLICATION (application), 0, NULL);
  g_settings_sync ();

  return status;
}

void
dba_launch_report (const GError *error)
{
  dba_mistake_dialog_run (error);
}
