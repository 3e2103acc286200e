#include "agent/dba-agent.h"

#include "agent/dba-briefing.h"
#include "agent/dba-drafting.h"
#include "agent/dba-lookup.h"
#include "agent/dba-parts.h"
#include "agent/dba-rounds.h"
#include "agent/dba-transcript.h"
#include "base/dba-error.h"
#include "knowledge/dba-table-search.h"
#include "tools/dba-reach.h"

#include <glib/gi18n.h>

struct _DbaAgent
{
  DbaModel *model; /* or NULL */
  GPtrArray *guards;
  DbaLimits limits;
};

/* The model's rows are the first of those fetched, so a role's limit gives way to them. */
guint64
dba_limits_get_data_limit (const DbaLimits *self, const DbaRoute *route)
{
  if (self->data_limit_is_set || self->data_limit == 0)
    return self->data_limit;

  return MAX (dba_route_get_data_limit (route, self->data_limit), self->max_rows);
}

DbaAgent *
dba_agent_new (DbaModel *model, GPtrArray *guards, const DbaLimits *limits)
{
  DbaAgent *self = g_new0 (DbaAgent, 1);

  g_set_object (&self->model, model);
  self->guards = g_ptr_array_new_with_free_func (g_object_unref);
  self->limits = *limits;
  for (guint i = 0; guards != NULL && i < guards->len; i++)
    g_ptr_array_add (self->guards, g_object_ref (guards->pdata[i]));

  return self;
}

void
dba_agent_free (DbaAgent *self)
{
  g_clear_object (&self->model);
  g_ptr_array_unref (self->guards);
  g_free (self);
}

static void
follow_route (DbaLoop *loop, const DbaRoute *route)
{
  loop->route = route;
  loop->tools = (DbaToolContext){
    .guards = loop->guards,
    .max_rows = loop->limits->max_rows,
    .data_limit = dba_limits_get_data_limit (loop->limits, route),
    .approver = loop->turn->approver,
    .max_repairs = loop->limits->max_repairs,
    .timeout_ms = route->role->timeout_ms,
    .forbidding_role = dba_route_may_execute (route) ? NULL : route->role->title,
    .reach = loop->turn->reach,
  };
}

/* A turn that is carried on has had its briefing, or has got along without. */
static void
brief (DbaLoop *loop)
{
  const DbaStep *last = dba_loop_get_step (loop, loop->history->len - 1);
  const DbaSkills *skills = loop->tools.reach != NULL ? loop->tools.reach->skills : NULL;
  g_autofree char *skill = dba_skills_dup_invoked (skills, last->message->text);
  DbaBriefing briefing = { last->message->text, loop->route, loop->guards, &loop->traits, skill };
  gint64 start = g_get_monotonic_time ();
  g_autofree char *text =
      last->kind == DBA_STEP_QUESTION ? dba_briefing_build (&briefing, loop->cancellable) : NULL;

  if (text != NULL)
    dba_loop_add_step (
        loop, dba_step_new (DBA_STEP_BRIEFING, dba_message_new (DBA_MESSAGE_USER, text)), start);
}

/* Takes @route. */
static void
add_question (DbaLoop *loop, const char *question, DbaRoute *route)
{
  DbaStep *step = dba_step_new (DBA_STEP_QUESTION, dba_message_new (DBA_MESSAGE_USER, question));

  step->route = route;
  step->database = g_strdup (loop->turn->database);
  step->others = g_strdupv ((GStrv) loop->turn->others);
  dba_loop_add_step (loop, step, g_get_monotonic_time ());
}

static gboolean
answer_from_tools (DbaLoop *loop, DbaMessage *calls, GError **error)
{
  g_autoptr (DbaMessage) answer = NULL;
  g_autofree char *text = NULL;

  loop->model = NULL;
  dba_loop_add_reply (loop, calls, g_get_monotonic_time ());
  for (guint i = 0; i < calls->tool_calls->len; i++)
    dba_loop_run_call (loop, calls->tool_calls->pdata[i]);
  if (g_cancellable_set_error_if_cancelled (loop->cancellable, error))
    return FALSE;

  text = dba_lookup_dup_answer (loop->history);
  answer = dba_message_new (DBA_MESSAGE_ASSISTANT, text);
  dba_loop_add_reply (loop, answer, g_get_monotonic_time ());

  return TRUE;
}

/* A question that tools alone cannot answer leaves the history as it was. */
static gboolean
look_up (DbaLoop *loop, const char *question, GError **error)
{
  GPtrArray *guards = loop->guards;
  g_autoptr (DbaRoute) route = dba_route_new (question, loop->turn->choice, guards);
  GError *failure = NULL;
  g_autoptr (DbaMessage) calls =
      dba_lookup_plan (question, route, guards, loop->cancellable, &failure);

  if (calls == NULL)
    {
      g_propagate_error (error, failure
                                    ?: g_error_new_literal (DBA_ERROR, DBA_ERROR_NO_MODEL,
                                                            _ ("No model has been set up")));
      return FALSE;
    }

  follow_route (loop, route);
  add_question (loop, question, g_steal_pointer (&route));
  return answer_from_tools (loop, calls, error);
}

/* The route's, or else that of the last answer, which a question such as "And in May?" follows. */
static DbaGuard *
choose_database (DbaLoop *loop)
{
  const char *name = loop->route->database;

  for (guint i = loop->history->len; name == NULL && i-- > 0;)
    if (dba_loop_get_step (loop, i)->parts != NULL)
      name = dba_loop_get_step (loop, i)->parts->database;

  return dba_route_find_guard (name, loop->guards);
}

/* A model without tools could only guess at a query for what they answer exactly. */
static gboolean
take_turn (DbaLoop *loop, GError **error)
{
  g_autoptr (DbaMessage) calls = NULL;
  g_autoptr (GPtrArray) one = g_ptr_array_new ();
  g_autoptr (DbaTopic) topic = NULL;

  if (!loop->traits.calls_tools)
    {
      const char *question = dba_loop_get_question (loop);
      g_autoptr (DbaRoute) route = dba_route_new (question, loop->turn->choice, loop->guards);

      calls = dba_lookup_plan (question, route, loop->guards, loop->cancellable, NULL);
    }
  if (calls != NULL)
    return answer_from_tools (loop, calls, error);

  /* Nor can it say which database its query is for. */
  if (!loop->traits.calls_tools && loop->guards->len > 1)
    {
      g_ptr_array_add (one, choose_database (loop));
      loop->guards = loop->tools.guards = one;
    }

  brief (loop);
  topic = dba_drafting_find_topic (loop);
  return topic != NULL ? dba_drafting_run (loop, topic, error) : dba_rounds_run (loop, error);
}

gboolean
dba_agent_ask (DbaAgent *self, const DbaTurn *turn, GCancellable *cancellable, GError **error)
{
  g_autofree char *question = turn->question ? g_utf8_make_valid (turn->question, -1) : NULL;
  g_autoptr (DbaRoute) late_route = NULL;
  DbaLoop loop = { self->model,   self->guards, &self->limits, turn,
                   turn->history, cancellable,  self->guards };
  const DbaStep *asked = NULL;
  gboolean answered = FALSE;

  g_return_val_if_fail (question != NULL || turn->history->len > 0, FALSE);

  if (self->model == NULL)
    return look_up (&loop, question ?: "", error);
  if (question != NULL)
    {
      DbaRoute *route = dba_route_new (question, turn->choice, self->guards);

      dba_route_match_database (route, question, self->guards, cancellable);
      add_question (&loop, question, route);
    }

  /* A question may have been stored without a route. */
  asked = dba_loop_get_step (&loop, dba_transcript_find_turn (loop.history));
  if (asked->route == NULL)
    late_route = dba_route_new (asked->message->text, turn->choice, self->guards);
  follow_route (&loop, asked->route ?: late_route);

  if (!dba_loop_load_traits (&loop, error))
    return FALSE;

  dba_table_search_listen (dba_loop_model_event_cb, &loop);
  answered = take_turn (&loop, error);
  dba_table_search_listen (NULL, NULL);

  return answered;
}
