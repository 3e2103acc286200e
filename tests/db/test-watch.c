#include "db/dba-watch.h"

static gboolean
count_cb (gpointer count)
{
  ++*(guint *) count;
  return TRUE;
}

static void
test_forgotten_interrupt (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  DbaWatch watch = { 0 };
  guint n_interrupts = 0;

  dba_watch_start (&watch, cancellable, G_MAXUINT);
  watch.interrupt = count_cb;
  watch.interrupt_data = &n_interrupts;
  g_cancellable_cancel (cancellable);
  while (dba_watch_keep_waiting (&watch))
    g_usleep (10000);

  g_assert_cmpuint (n_interrupts, ==, 2);
  dba_watch_clear (&watch);
}

int
main (int argc, char *argv[])
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/watch/forgotten-interrupt-is-repeated", test_forgotten_interrupt);

  return g_test_run ();
}
