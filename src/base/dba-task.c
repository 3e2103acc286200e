#include "base/dba-task.h"

/* g_task_run_in_thread() lets go of its task on the thread, perhaps after the callback has run, and
 * would then dispose of a widget there. So the thread gets a task that holds nothing, and the
 * caller's is kept here until that one is over. */
typedef struct
{
  GTask *task;
  GTaskThreadFunc worker;
  GAsyncReadyCallback callback;
  gpointer user_data;
} Errand;

static int n_running; /* atomic */

static void
errand_worker (GTask *carrier, gpointer unused, gpointer data, GCancellable *no_cancellable)
{
  Errand *errand = data;
  GTask *task = errand->task;

  errand->worker (task, g_task_get_source_object (task), g_task_get_task_data (task),
                  g_task_get_cancellable (task));
  g_task_return_boolean (carrier, TRUE);
}

static void
errand_cb (GObject *unused, GAsyncResult *carrier, gpointer data)
{
  g_autofree Errand *errand = data;
  g_autoptr (GTask) task = errand->task;

  if (errand->callback != NULL)
    errand->callback (g_task_get_source_object (task), G_ASYNC_RESULT (task), errand->user_data);
  g_atomic_int_add (&n_running, -1);
}

void
dba_task_run (gpointer source, GTaskThreadFunc worker, gpointer data, GDestroyNotify destroy_data,
              GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  Errand *errand = g_new (Errand, 1);
  g_autoptr (GTask) carrier = g_task_new (NULL, NULL, errand_cb, errand);

  *errand = (Errand){ g_task_new (source, cancellable, NULL, NULL), worker, callback, user_data };
  g_task_set_task_data (errand->task, data, destroy_data);
  g_task_set_task_data (carrier, errand, NULL);
  g_atomic_int_inc (&n_running);
  g_task_run_in_thread (carrier, errand_worker);
}

gboolean
dba_tasks_are_running (void)
{
  return g_atomic_int_get (&n_running) > 0;
}

void
dba_task_return (GTask *task, gpointer value, GDestroyNotify destroy_value, GError *error)
{
  if (error == NULL)
    {
      g_task_return_pointer (task, value, destroy_value);
      return;
    }

  if (value != NULL && destroy_value != NULL)
    destroy_value (value);
  g_task_return_error (task, error);
}

typedef struct
{
  GWeakRef object;
  guint signal_id;
} Emission;

static void
emission_free (gpointer data)
{
  Emission *emission = data;

  g_weak_ref_clear (&emission->object);
  g_free (emission);
}

/* The signal's name doubles as the key of the object's "already queued" mark. */
static gboolean
emit_cb (gpointer data)
{
  Emission *emission = data;
  g_autoptr (GObject) object = g_weak_ref_get (&emission->object);

  if (object != NULL)
    {
      g_object_set_data (object, g_signal_name (emission->signal_id), NULL);
      g_signal_emit (object, emission->signal_id, 0);
    }

  return G_SOURCE_REMOVE;
}

void
dba_signal_emit_on_main (gpointer object, guint signal_id)
{
  Emission *emission = NULL;

  if (!g_object_replace_data (object, g_signal_name (signal_id), NULL, object, NULL, NULL))
    return;

  emission = g_new0 (Emission, 1);
  g_weak_ref_init (&emission->object, object);
  emission->signal_id = signal_id;
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, emit_cb, emission, emission_free);
}
