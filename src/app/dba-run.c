#include "app/dba-run.h"

#include "app/dba-history.h"
#include "app/dba-run-values.h"
#include "base/dba-task.h"
#include "db/dba-engine.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>

#define SMALL_FILE_BYTES (256L * 1024 * 1024)
#define SMALL_FILE_ROWS 1000000
#define MAX_HISTORY_BYTES (256L * 1024)

G_DEFINE_FINAL_TYPE (DbaOutcome, dba_outcome, G_TYPE_OBJECT)

static void
dba_outcome_finalize (GObject *object)
{
  DbaOutcome *self = DBA_OUTCOME (object);

  g_clear_object (&self->rows);
  g_clear_error (&self->error);
  g_free ((gpointer) self->statement.parameters);

  G_OBJECT_CLASS (dba_outcome_parent_class)->finalize (object);
}

static void
dba_outcome_class_init (DbaOutcomeClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_outcome_finalize;
}

static void
dba_outcome_init (DbaOutcome *self)
{
  self->n_affected = -1;
}

/* How far a run has come. Its outcomes are only lent. */
typedef struct
{
  DbaOutcome *latest_rows;
  DbaOutcome *failure;
  guint n_ended;
  gboolean over;
} Progress;

struct _DbaRun
{
  GObject parent_instance;

  DbaRunRequest request;
  GCancellable *cancellable;
  DbaOutcome **outcomes; /* one for each statement, made by the worker as it gets there */

  GMutex mutex;
  Progress made; /* by the worker, under the mutex */

  Progress seen; /* by the main loop, as of the last "changed" */
  GListStore *ended;
};

G_DEFINE_FINAL_TYPE (DbaRun, dba_run, G_TYPE_OBJECT)

static guint changed_signal;

static DbaOutcome *
new_outcome (const DbaRunRequest *request, guint index)
{
  DbaOutcome *outcome = g_object_new (DBA_TYPE_OUTCOME, NULL);

  outcome->index = index;
  outcome->statement.timeout_ms = request->untimed ? G_MAXUINT : 0;
  dba_run_bind_values (&outcome->statement, request->script->statements[index].parameters,
                       request->values, &outcome->error);

  return outcome;
}

static void
publish (DbaRun *self, const Progress *progress)
{
  g_mutex_lock (&self->mutex);
  self->made = *progress;
  g_mutex_unlock (&self->mutex);

  dba_signal_emit_on_main (self, changed_signal);
}

static guint64
choose_row_limit (const DbaRunRequest *request, guint index)
{
  const DbaAddress *address =
      dba_connection_get_address (dba_guard_get_connection (request->guard));
  GStatBuf status;

  /* Cutting the rows of DELETE ... RETURNING short would cancel the write. */
  if (request->max_rows == 0 || request->script->statements[index].risk != DBA_RISK_NONE)
    return 0;

  if (request->browsing && address->engine->is_file && g_stat (address->database, &status) == 0
      && status.st_size <= SMALL_FILE_BYTES)
    return MAX (request->max_rows, SMALL_FILE_ROWS);

  return request->max_rows;
}

static void
execute (DbaRun *self, DbaOutcome *outcome, Progress *progress)
{
  g_autoptr (DbaCursor) cursor = NULL;

  if (outcome->error != NULL
      || g_cancellable_set_error_if_cancelled (self->cancellable, &outcome->error))
    return;

  cursor = dba_guard_execute_own (self->request.guard, &outcome->statement, self->cancellable,
                                  &outcome->error);
  if (cursor == NULL)
    return;

  if (dba_cursor_get_n_columns (cursor) == 0)
    dba_cursor_next (cursor, &outcome->error);
  else
    {
      outcome->rows =
          dba_result_new (dba_cursor_get_columns (cursor), dba_cursor_get_n_columns (cursor));
      progress->latest_rows = outcome;
      publish (self, progress);
      dba_cursor_fill (cursor, outcome->rows, choose_row_limit (&self->request, outcome->index),
                       &outcome->error);
    }

  outcome->n_affected = dba_cursor_get_n_affected (cursor);
}

/* A script is one entry, so that it comes back whole. */
static void
record_history (DbaRun *self, const Progress *progress)
{
  const DbaRunRequest *request = &self->request;
  const DbaScriptStatement *statements = request->script->statements + request->first;
  const DbaOutcome *last = self->outcomes[progress->n_ended - 1];
  g_autoptr (GError) error = NULL;
  DbaHistoryEntry entry = {
    .database = (char *) dba_guard_get_name (request->guard),
    .sql = request->count == 1 ? statements->sql : request->script->text,
    .time = g_get_real_time (),
    .n_rows = last->rows != NULL ? (gint64) dba_result_get_n_rows (last->rows) : last->n_affected,
    .failed = progress->failure != NULL,
  };

  if (strlen (entry.sql) > MAX_HISTORY_BYTES)
    return;

  for (guint i = 0; i < progress->n_ended; i++)
    entry.elapsed_us += self->outcomes[i]->elapsed_us;

  if (!dba_history_add (request->history, &entry, &error))
    g_message ("Cannot add to the history: %s", error->message);
}

static void
run_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  DbaRun *self = source;
  const DbaRunRequest *request = &self->request;
  g_autoptr (DbaCatalog) catalog = NULL;
  gboolean schema_changed = FALSE;
  Progress progress = { 0 };

  while (progress.n_ended < request->count && progress.failure == NULL)
    {
      DbaOutcome *outcome = new_outcome (request, request->first + progress.n_ended);
      gint64 started = g_get_monotonic_time ();

      self->outcomes[progress.n_ended] = outcome;
      execute (self, outcome, &progress);
      outcome->elapsed_us = g_get_monotonic_time () - started;

      if (outcome->error != NULL)
        progress.failure = outcome;
      else if (!schema_changed)
        schema_changed =
            dba_sql_may_change_schema (request->script->dialect, outcome->statement.sql);

      progress.n_ended++;
      progress.over = progress.n_ended == request->count || progress.failure != NULL;
      publish (self, &progress);
    }

  if (request->history != NULL)
    record_history (self, &progress);

  /* Whoever shows the catalog hears of the new one, and reports it if it cannot be read. */
  if (schema_changed)
    catalog =
        dba_connection_load_catalog (dba_guard_get_connection (request->guard), TRUE, NULL, NULL);

  g_task_return_boolean (task, TRUE);
}

static void
catch_up (DbaRun *self)
{
  guint n_listed = self->seen.n_ended;

  g_mutex_lock (&self->mutex);
  self->seen = self->made;
  g_mutex_unlock (&self->mutex);

  g_list_store_splice (self->ended, n_listed, 0, (gpointer *) self->outcomes + n_listed,
                       self->seen.n_ended - n_listed);
}

static void
dba_run_finalize (GObject *object)
{
  DbaRun *self = DBA_RUN (object);

  for (guint i = 0; i < self->request.count; i++)
    g_clear_object (&self->outcomes[i]);
  g_free (self->outcomes);
  g_clear_object (&self->ended);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->request.guard);
  g_clear_object (&self->request.history);
  g_clear_pointer (&self->request.script, dba_script_unref);
  g_clear_pointer (&self->request.values, g_hash_table_unref);
  g_mutex_clear (&self->mutex);

  G_OBJECT_CLASS (dba_run_parent_class)->finalize (object);
}

static void
dba_run_class_init (DbaRunClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_run_finalize;

  changed_signal =
      g_signal_new_class_handler ("changed", DBA_TYPE_RUN, G_SIGNAL_RUN_FIRST,
                                  G_CALLBACK (catch_up), NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
dba_run_init (DbaRun *self)
{
  g_mutex_init (&self->mutex);
  self->cancellable = g_cancellable_new ();
  self->ended = g_list_store_new (DBA_TYPE_OUTCOME);
}

static DbaRun *
new_run (const DbaRunRequest *request)
{
  DbaRun *self = g_object_new (DBA_TYPE_RUN, NULL);

  self->request = *request;
  self->outcomes = g_new0 (DbaOutcome *, request->count);
  dba_script_ref (request->script);
  if (request->guard != NULL)
    g_object_ref (request->guard);
  if (request->values != NULL)
    g_hash_table_ref (request->values);
  if (request->history != NULL)
    g_object_ref (request->history);

  return self;
}

DbaRun *
dba_run_start (const DbaRunRequest *request)
{
  DbaRun *self = NULL;

  g_return_val_if_fail (DBA_IS_GUARD (request->guard) && request->count > 0, NULL);

  self = new_run (request);
  dba_task_run (self, run_worker, NULL, NULL, NULL, NULL, NULL);

  return self;
}

DbaRun *
dba_run_new_finished (const DbaRunRequest *request, DbaResult *rows)
{
  DbaRun *self = NULL;

  g_return_val_if_fail (request->count == 1, NULL);

  self = new_run (request);
  self->outcomes[0] = new_outcome (request, request->first);
  self->outcomes[0]->rows = g_object_ref (rows);
  self->made = (Progress){ .latest_rows = self->outcomes[0], .n_ended = 1, .over = TRUE };
  catch_up (self);

  return self;
}

static void
stop_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  g_cancellable_cancel (DBA_RUN (source)->cancellable);
  g_task_return_boolean (task, TRUE);
}

void
dba_run_stop (DbaRun *self)
{
  /* Telling a server to stop takes a connection of its own, which must not hold up the caller. */
  if (!self->seen.over)
    dba_task_run (self, stop_worker, NULL, NULL, NULL, NULL, NULL);
}

const DbaRunRequest *
dba_run_get_request (DbaRun *self)
{
  return &self->request;
}

gboolean
dba_run_is_running (DbaRun *self)
{
  return !self->seen.over;
}

GListModel *
dba_run_get_outcomes (DbaRun *self)
{
  return G_LIST_MODEL (self->ended);
}

DbaOutcome *
dba_run_get_latest_rows (DbaRun *self)
{
  return self->seen.latest_rows;
}

DbaOutcome *
dba_run_get_failure (DbaRun *self)
{
  return self->seen.failure;
}

gboolean
dba_run_can_repeat (DbaRun *self)
{
  for (guint i = 0; i < self->request.count; i++)
    if (self->request.script->statements[self->request.first + i].risk != DBA_RISK_NONE)
      return FALSE;

  return TRUE;
}
