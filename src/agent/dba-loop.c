#include "agent/dba-loop.h"

#include "agent/dba-gathering.h"
#include "agent/dba-prompt.h"
#include "agent/dba-review.h"
#include "agent/dba-transcript.h"
#include "base/dba-error.h"
#include "tools/dba-combine-tool.h"

#include <glib/gi18n.h>

static void
emit (DbaLoop *loop, DbaEvent event)
{
  if (loop->turn->func != NULL)
    loop->turn->func (&event, loop->turn->user_data);
}

void
dba_loop_report (DbaLoop *loop, const char *status)
{
  emit (loop, (DbaEvent){ DBA_EVENT_STATUS, status });
}

static DbaStepFrom
find_from (DbaLoop *loop, const char *database)
{
  if (loop->all_guards->len < 2 || database == NULL)
    return DBA_FROM_ONLY;

  return g_str_equal (dba_guard_get_name (loop->all_guards->pdata[0]), database) ? DBA_FROM_FIRST
                                                                                 : DBA_FROM_OTHER;
}

void
dba_loop_add_step (DbaLoop *loop, DbaStep *step, gint64 start)
{
  step->elapsed_us = g_get_monotonic_time () - start;
  g_ptr_array_add (loop->history, step);
  emit (loop, (DbaEvent){ DBA_EVENT_STEP, .step = step });
}

const DbaStep *
dba_loop_get_step (DbaLoop *loop, guint index)
{
  return loop->history->pdata[index];
}

const char *
dba_loop_get_question (DbaLoop *loop)
{
  return dba_loop_get_step (loop, dba_transcript_find_turn (loop->history))->message->text;
}

gsize
dba_loop_get_context_bytes (DbaLoop *loop)
{
  return (gsize) loop->traits.context_tokens * DBA_BYTES_PER_TOKEN;
}

const DbaToolResult *
dba_loop_find_rows (DbaLoop *loop, guint from)
{
  for (guint i = loop->history->len; i-- > from;)
    if (dba_loop_get_step (loop, i)->result != NULL
        && dba_loop_get_step (loop, i)->result->rows != NULL)
      return dba_loop_get_step (loop, i)->result;

  return NULL;
}

void
dba_loop_model_event_cb (DbaModelEvent event, const char *text, const char *url, gpointer data)
{
  static const DbaEventKind kinds[] = {
    [DBA_MODEL_EVENT_TEXT] = DBA_EVENT_TEXT,
    [DBA_MODEL_EVENT_REASONING] = DBA_EVENT_REASONING,
    [DBA_MODEL_EVENT_STATUS] = DBA_EVENT_STATUS,
    [DBA_MODEL_EVENT_SENT] = DBA_EVENT_SENT,
  };
  DbaLoop *loop = data;

  if (event != DBA_MODEL_EVENT_TEXT || !loop->quiet)
    emit (loop, (DbaEvent){ kinds[event], text, url });
}

gboolean
dba_loop_load_traits (DbaLoop *loop, GError **error)
{
  return dba_model_warm_up (loop->model, dba_loop_model_event_cb, loop, loop->cancellable, error)
         && dba_model_load_traits (loop->model, &loop->traits, loop->cancellable, error);
}

DbaMessage *
dba_loop_complete (DbaLoop *loop, const DbaRequest *request, gboolean quiet, GError **error)
{
  loop->quiet = quiet;
  return dba_model_complete (loop->model, request, dba_loop_model_event_cb, loop, loop->cancellable,
                             error);
}

gboolean
dba_loop_check_reply (DbaLoop *loop, const DbaMessage *reply, GError **error)
{
  if (reply->tool_calls->len > 0 || (*reply->text != '\0' && !(reply->cut_short && loop->quiet)))
    return TRUE;

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_MODEL,
                       reply->cut_short
                           ? _ ("The model reached its output limit before it answered.")
                           : _ ("The model gave an empty reply."));
  dba_error_set_hint (error, _ ("Try again, or choose another model."));
  return FALSE;
}

void
dba_loop_add_reply (DbaLoop *loop, DbaMessage *reply, gint64 start)
{
  DbaStep *step = dba_step_new (DBA_STEP_REPLY, dba_message_ref (reply));
  GPtrArray *guards = loop->guards;

  if (reply->tool_calls->len == 0)
    {
      if (loop->route->chosen && loop->route->components & DBA_COMPONENT_PLAN)
        emit (loop, (DbaEvent){ DBA_EVENT_STATUS, _ ("Reading the plan…") });
      step->parts =
          dba_gathering_run (loop->history, reply->text, loop->route, guards, loop->cancellable);
      step->from = find_from (loop, step->parts->database);
      step->parts->without_model = loop->model == NULL;
      if (loop->model != NULL)
        step->review = dba_review_new (loop->history, reply->text, guards, loop->cancellable);
    }

  dba_loop_add_step (loop, step, start);
}

void
dba_loop_add_result (DbaLoop *loop, const DbaToolCall *call, DbaToolResult *result, gint64 start)
{
  DbaStep *step = dba_step_new (
      DBA_STEP_TOOL, dba_message_new_tool_result (call, result->text, result->error_code != NULL));

  step->result = result;
  step->from = find_from (loop, result->database);
  dba_loop_add_step (loop, step, start);
}

/* A sample or a first row is not what a total is made of. */
static gboolean
can_be_combined (const char *tool, const DbaToolResult *result)
{
  return g_strcmp0 (tool, "query") == 0 && result->error_code == NULL;
}

/* History is only appended to, so each keeps its place. */
static GPtrArray *
list_results (DbaLoop *loop)
{
  GPtrArray *results = g_ptr_array_new ();

  for (guint i = 0; i < loop->history->len; i++)
    {
      const DbaStep *step = dba_loop_get_step (loop, i);

      if (step->result != NULL && can_be_combined (step->message->tool_name, step->result))
        g_ptr_array_add (results, step->result);
    }

  return results;
}

const DbaToolResult *
dba_loop_run_call (DbaLoop *loop, const DbaToolCall *call)
{
  gint64 start = g_get_monotonic_time ();
  g_autoptr (GPtrArray) results = list_results (loop);
  DbaToolResult *result = NULL;

  emit (loop, (DbaEvent){ DBA_EVENT_TOOL_STARTED, .call = call });
  loop->tools.last_rows = dba_loop_find_rows (loop, 0);
  loop->tools.results = results;
  result = dba_tools_run (&loop->tools, call->name, call->arguments, loop->cancellable);
  if (loop->guards->len > 1 && !loop->traits.small && can_be_combined (call->name, result))
    dba_combine_name_result (&loop->tools, result);
  loop->tools.results = NULL;
  loop->tools.n_repairs += result->advice != NULL;
  dba_loop_add_result (loop, call, result, start);

  return result;
}

gboolean
dba_loop_give_up (const DbaToolResult *failure, GError **error)
{
  g_set_error (error, DBA_ERROR, DBA_ERROR_MODEL,
               _ ("The model could not write a query that works: %s"), failure->error_message);
  dba_error_set_hint (error, _ ("Name the tables that you mean, or choose a larger model."));
  return FALSE;
}
