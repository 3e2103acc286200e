#include "bench/stalls.h"

#include <time.h>

#define TARGET_MS 50.0

static DbaStall awoke;
DbaStall dba_stalls_longest;

static double
read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);

  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static int
poll_cb (GPollFD *fds, guint n_fds, int timeout)
{
  int n_ready = 0;

  dba_stalls_longest.wall =
      MAX (dba_stalls_longest.wall, read_clock (CLOCK_MONOTONIC) - awoke.wall);
  dba_stalls_longest.cpu =
      MAX (dba_stalls_longest.cpu, read_clock (CLOCK_THREAD_CPUTIME_ID) - awoke.cpu);
  n_ready = g_poll (fds, n_fds, timeout);
  awoke.wall = read_clock (CLOCK_MONOTONIC);
  awoke.cpu = read_clock (CLOCK_THREAD_CPUTIME_ID);

  return n_ready;
}

static gboolean
count_frame_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer n_left)
{
  return --*(int *) n_left > 0;
}

void
dba_stalls_run_frames (GtkWidget *widget, int n_frames)
{
  gtk_widget_add_tick_callback (widget, count_frame_cb, &n_frames, NULL);
  while (n_frames > 0)
    g_main_context_iteration (NULL, TRUE);
}

void
dba_stalls_start (GtkWidget *widget)
{
  g_main_context_set_poll_func (NULL, poll_cb);
  dba_stalls_run_frames (widget, 5);
  dba_stalls_longest.wall = dba_stalls_longest.cpu = 0;
}

gboolean
dba_stalls_report (const char *name, double peer_ms)
{
  g_print ("%-24s longest stall %6.1f ms (%6.1f ms of CPU), %.2f of the target, %.3f of the peer\n",
           name, dba_stalls_longest.wall, dba_stalls_longest.cpu,
           dba_stalls_longest.wall / TARGET_MS, dba_stalls_longest.wall / peer_ms);

  return dba_stalls_longest.wall <= TARGET_MS;
}

GtkWidget *
dba_stalls_show_window (GtkWidget *child)
{
  GtkWidget *window = g_object_new (ADW_TYPE_WINDOW, "content", child, "default-width", 700,
                                    "default-height", 800, NULL);

  gtk_window_present (GTK_WINDOW (window));

  return window;
}

double
dba_stalls_time_peer (GtkWidget *(*build) (gpointer data), gpointer data)
{
  GtkWidget *scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, NULL);
  GtkWidget *window = dba_stalls_show_window (scroller);
  double stall = 0;

  dba_stalls_start (window);
  gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (scroller), build (data));
  dba_stalls_run_frames (window, 3);
  stall = dba_stalls_longest.wall;
  gtk_window_destroy (GTK_WINDOW (window));

  return stall;
}
