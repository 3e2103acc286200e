#include "support/test-support.h"
#include "ui/common/dba-lazy-list.h"

#define ROW_HEIGHT 50

typedef struct
{
  GtkWindow *window;
  GtkWidget *list;
  GtkAdjustment *adjustment;
  GtkStringList *names;
} Fixture;

static GtkWidget *
build_row (gpointer item)
{
  return g_object_new (GTK_TYPE_LABEL, "label", gtk_string_object_get_string (item),
                       "height-request", ROW_HEIGHT, NULL);
}

/* Wrong, as guesses are. */
static int
guess_height (gpointer item)
{
  return 20;
}

static const DbaRowFactory factory = { build_row, guess_height };

/* The row at that height in the viewport, or "". */
static const char *
get_name_at (Fixture *f, int y)
{
  GtkWidget *row = gtk_widget_pick (f->list, 100, y, GTK_PICK_DEFAULT);

  return GTK_IS_LABEL (row) ? gtk_label_get_text (GTK_LABEL (row)) : "";
}

static const char *
get_last_name (Fixture *f)
{
  return get_name_at (f, gtk_widget_get_height (f->list) - 30);
}

static gboolean
count_frame_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer n_left)
{
  return --*(int *) n_left > 0;
}

static void
settle (Fixture *f)
{
  int n_left = 30;

  gtk_widget_add_tick_callback (GTK_WIDGET (f->window), count_frame_cb, &n_left, NULL);
  while (n_left > 0)
    g_main_context_iteration (NULL, TRUE);
}

static void
set_up (Fixture *f, gconstpointer unused)
{
  GtkWidget *scroller = gtk_scrolled_window_new ();

  f->names = gtk_string_list_new (NULL);
  for (guint i = 0; i < 5000; i++)
    gtk_string_list_take (f->names, g_strdup_printf ("%u", i));

  f->list = g_object_new (DBA_TYPE_LAZY_LIST, NULL);
  dba_lazy_list_bind (DBA_LAZY_LIST (f->list), G_LIST_MODEL (f->names), &factory);
  gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (scroller), f->list);
  f->adjustment = gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scroller));
  f->window = g_object_new (GTK_TYPE_WINDOW, "child", scroller, "default-width", 300,
                            "default-height", 300, NULL);
  gtk_window_present (f->window);
  settle (f);
}

static void
tear_down (Fixture *f, gconstpointer unused)
{
  gtk_window_destroy (f->window);
  g_object_unref (f->names);
}

static void
test_builds_few (Fixture *f, gconstpointer unused)
{
  g_autoptr (GListModel) children = gtk_widget_observe_children (f->list);

  g_assert_cmpstr (get_name_at (f, 5), ==, "0");
  gtk_adjustment_set_value (f->adjustment, 50000);
  settle (f);
  g_assert_cmpint (g_ascii_strtoll (get_name_at (f, 5), NULL, 10), >, 2000);
  g_assert_cmpstr (get_last_name (f), !=, "");
  g_assert_cmpuint (g_list_model_get_n_items (children), <, 50);
}

static void
test_follows (Fixture *f, gconstpointer unused)
{
  dba_lazy_list_follow (DBA_LAZY_LIST (f->list));
  settle (f);
  g_assert_cmpstr (get_last_name (f), ==, "4999");
  gtk_string_list_append (f->names, "new");
  settle (f);
  g_assert_cmpstr (get_last_name (f), ==, "new");

  gtk_adjustment_set_value (f->adjustment, gtk_adjustment_get_value (f->adjustment) - ROW_HEIGHT);
  gtk_string_list_append (f->names, "unseen");
  settle (f);
  g_assert_cmpstr (get_last_name (f), ==, "4999");

  gtk_adjustment_set_value (f->adjustment, G_MAXINT);
  gtk_string_list_append (f->names, "seen");
  settle (f);
  g_assert_cmpstr (get_last_name (f), ==, "seen");
}

static void
test_keeps_its_place (Fixture *f, gconstpointer unused)
{
  g_autofree char *name = NULL;

  gtk_adjustment_set_value (f->adjustment, 50000);
  settle (f);
  name = g_strdup (get_name_at (f, 100));
  gtk_string_list_splice (f->names, 0, 700, (const char *[]){ "a", "b", NULL });
  settle (f);
  g_assert_cmpstr (get_name_at (f, 100), ==, name);

  gtk_string_list_splice (f->names, 0, g_list_model_get_n_items (G_LIST_MODEL (f->names)), NULL);
  gtk_string_list_append (f->names, "only");
  settle (f);
  g_assert_cmpstr (get_name_at (f, 5), ==, "only");
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  /* Mesa leaks as it is unloaded, and the tests draw with Cairo. */
  g_setenv ("GDK_DEBUG", "gl-disable", TRUE);
  gtk_init ();
  g_test_add ("/lazy-list/builds-few", Fixture, NULL, set_up, test_builds_few, tear_down);
  g_test_add ("/lazy-list/follows", Fixture, NULL, set_up, test_follows, tear_down);
  g_test_add ("/lazy-list/keeps-its-place", Fixture, NULL, set_up, test_keeps_its_place, tear_down);

  return g_test_run ();
}
