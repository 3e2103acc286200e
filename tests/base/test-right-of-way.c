#include "base/dba-right-of-way.h"
#include "support/test-support.h"

static gpointer
yield_worker (gpointer is_released)
{
  dba_right_of_way_yield ();
  return GINT_TO_POINTER (g_atomic_int_get ((int *) is_released));
}

static void
test_release (void)
{
  int is_released = FALSE;
  GThread *thread = NULL;

  dba_right_of_way_claim (G_MAXUINT);
  thread = g_thread_new ("yielding", yield_worker, &is_released);
  g_usleep (20000);
  g_atomic_int_set (&is_released, TRUE);
  dba_right_of_way_release ();
  g_assert_true (g_thread_join (thread));
}

static void
test_lapse (void)
{
  gint64 start = g_get_monotonic_time ();

  dba_right_of_way_claim (20);
  dba_right_of_way_yield ();
  g_assert_cmpint (g_get_monotonic_time () - start, >=, 20000);
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  g_test_add_func ("/right-of-way/release", test_release);
  g_test_add_func ("/right-of-way/lapse", test_lapse);

  return g_test_run ();
}
