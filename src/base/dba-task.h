#pragma once

#include <gio/gio.h>

/* g_task_new(), g_task_set_task_data() and g_task_run_in_thread() in one call. Unlike
 * theirs, its @source and @data are always let go of on the calling thread. */
void dba_task_run (gpointer source, GTaskThreadFunc worker, gpointer data,
                   GDestroyNotify destroy_data, GCancellable *cancellable,
                   GAsyncReadyCallback callback, gpointer user_data);

/* Whether any of those has yet to call back. */
gboolean dba_tasks_are_running (void);

/* Returns @error from the task if it is set, otherwise @value. Takes both. */
void dba_task_return (GTask *task, gpointer value, GDestroyNotify destroy_value, GError *error);

/* Any thread. Emits a signal without arguments from the main loop, once however often it is asked
 * for meanwhile. The object is not kept alive for it. */
void dba_signal_emit_on_main (gpointer object, guint signal_id);
