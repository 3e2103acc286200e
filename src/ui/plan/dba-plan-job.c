#include "ui/plan/dba-plan-job.h"

#include "app/dba-plan-file.h"
#include "app/dba-run-values.h"
#include "base/dba-task.h"
#include "db/dba-engine.h"
#include "guard/dba-guard-plan.h"

/* Tabs are saved from the main loop. */
#define MAX_STORED_NODES 200

static void
free_job (gpointer data)
{
  DbaPlanJob *self = data;

  g_clear_object (&self->file);
  g_clear_object (&self->guard);
  g_clear_pointer (&self->values, g_hash_table_unref);
  g_clear_pointer (&self->plan, dba_plan_unref);
  g_clear_pointer (&self->before, dba_plan_unref);
  g_clear_pointer (&self->stored, json_object_unref);
  g_free (self->text);
  g_free (self->sql);
  g_free (self->before_text);
  g_free (self);
}

static DbaPlan *
explain (DbaPlanJob *self, GCancellable *cancellable, GError **error)
{
  const DbaEngine *engine = dba_connection_get_engine (dba_guard_get_connection (self->guard));
  g_autoptr (DbaParameters) parameters = dba_parameters_new (engine->dialect, self->sql);
  DbaStatement statement = { .timeout_ms = self->untimed ? G_MAXUINT : 0 };
  DbaPlan *plan = NULL;

  if (dba_run_bind_values (&statement, parameters, self->values, error))
    plan = dba_guard_explain_own (self->guard, &statement, self->analyze, cancellable, error);
  g_free ((gpointer) statement.parameters);

  if (plan != NULL && plan->nodes->len <= MAX_STORED_NODES)
    self->stored = dba_plan_to_json (plan);
  return plan;
}

static void
worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  DbaPlanJob *self = data;
  GError *error = NULL;

  if (self->file != NULL)
    self->plan = dba_plan_load (self->file, cancellable, &error);
  else if (self->text != NULL)
    self->plan = dba_plan_parse (self->text, &error);
  else
    self->plan = explain (self, cancellable, &error);

  if (self->plan != NULL && self->before_text != NULL)
    self->before = dba_plan_parse (self->before_text, &error);
  dba_task_return (task, NULL, NULL, error);
}

void
dba_plan_job_start (DbaPlanJob *self, gpointer source, GCancellable *cancellable,
                    GAsyncReadyCallback callback)
{
  dba_task_run (source, worker, self, free_job, cancellable, callback, NULL);
}
