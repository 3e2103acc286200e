#include "base/dba-task.h"

#define N_TASKS 3000

static GThread *main_thread;
static int n_freed, n_freed_elsewhere, n_heard;

static void
freed_cb (gpointer data)
{
  g_atomic_int_inc (&n_freed);
  if (g_thread_self () != main_thread)
    g_atomic_int_inc (&n_freed_elsewhere);
  g_main_context_wakeup (NULL);
}

static void
worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  dba_task_return (task, data, NULL, NULL);
}

static void
done_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_assert_true (g_task_is_valid (result, source));
  g_assert_true (g_task_propagate_pointer (G_TASK (result), NULL) == data);
  n_heard++;
}

/* A task is often the last to hold a widget whose tab was closed. */
static void
test_freed_on_the_main_thread (void)
{
  for (int i = 1; i <= N_TASKS; i++)
    {
      GObject *source = g_object_new (G_TYPE_OBJECT, NULL);

      g_object_set_data_full (source, "watch", source, freed_cb);
      dba_task_run (source, worker, &n_heard, freed_cb, NULL, done_cb, &n_heard);
      g_object_unref (source);
      g_assert_true (dba_tasks_are_running ());
      while (g_atomic_int_get (&n_freed) < 2 * i)
        g_main_context_iteration (NULL, TRUE);
    }

  g_assert_cmpint (n_heard, ==, N_TASKS);
  g_assert_cmpint (n_freed_elsewhere, ==, 0);
  g_assert_false (dba_tasks_are_running ());
}

int
main (int argc, char *argv[])
{
  g_test_init (&argc, &argv, NULL);
  main_thread = g_thread_self ();
  g_test_add_func ("/task/freed-on-the-main-thread", test_freed_on_the_main_thread);

  return g_test_run ();
}
