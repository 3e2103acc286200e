#include "agent/dba-step.h"

#include "agent/dba-parts.h"
#include "agent/dba-review.h"
#include "base/dba-json.h"

static const char *const kind_names[] = {
  [DBA_STEP_QUESTION] = "question", [DBA_STEP_REPLY] = "reply",       [DBA_STEP_TOOL] = "tool",
  [DBA_STEP_SUMMARY] = "summary",   [DBA_STEP_BRIEFING] = "briefing",
};

static const char *const from_names[] = { [DBA_FROM_FIRST] = "first", [DBA_FROM_OTHER] = "other" };

DbaStep *
dba_step_new (DbaStepKind kind, DbaMessage *message)
{
  DbaStep *self = g_atomic_rc_box_new0 (DbaStep);

  self->kind = kind;
  self->message = message;
  self->time = g_get_real_time ();

  return self;
}

DbaStep *
dba_step_ref (DbaStep *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  DbaStep *self = data;

  dba_message_unref (self->message);
  g_clear_pointer (&self->result, dba_tool_result_unref);
  g_clear_pointer (&self->route, dba_route_free);
  g_free (self->database);
  g_strfreev (self->others);
  g_clear_pointer (&self->parts, dba_parts_free);
  g_clear_pointer (&self->review, dba_review_free);
}

void
dba_step_unref (DbaStep *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

JsonObject *
dba_step_to_json (const DbaStep *self)
{
  JsonObject *object = json_object_new ();

  dba_json_set_string (object, "kind", kind_names[self->kind]);
  json_object_set_object_member (object, "message", dba_message_to_json (self->message));
  json_object_set_int_member (object, "time", self->time);
  json_object_set_int_member (object, "elapsed_us", self->elapsed_us);
  dba_json_set_string (object, "database", self->database);
  dba_json_set_strv (object, "others", (const char *const *) self->others);
  dba_json_set_string (object, "from", from_names[self->from]);
  if (self->result != NULL)
    json_object_set_object_member (object, "result", dba_tool_result_to_json (self->result));
  if (self->route != NULL)
    json_object_set_object_member (object, "route", dba_route_to_json (self->route));
  if (self->parts != NULL)
    json_object_set_object_member (object, "parts", dba_parts_to_json (self->parts));
  if (self->review != NULL)
    json_object_set_object_member (object, "review", dba_review_to_json (self->review));
  if (self->kind == DBA_STEP_SUMMARY)
    json_object_set_int_member (object, "n_summarized", self->n_summarized);

  return object;
}

DbaStep *
dba_step_from_json (JsonObject *object)
{
  JsonObject *stored = dba_json_get_object (object, "message");
  DbaMessage *message = NULL;
  DbaStep *self = NULL;
  guint kind = 0;

  while (kind < G_N_ELEMENTS (kind_names)
         && g_strcmp0 (kind_names[kind], dba_json_get_string (object, "kind")) != 0)
    kind++;
  if (kind == G_N_ELEMENTS (kind_names) || stored == NULL
      || (message = dba_message_from_json (stored)) == NULL)
    return NULL;

  self = dba_step_new (kind, message);
  self->time = dba_json_get_int (object, "time", 0);
  self->elapsed_us = dba_json_get_int (object, "elapsed_us", 0);
  self->n_summarized = dba_json_get_int (object, "n_summarized", 0);
  self->route = dba_route_from_json (dba_json_get_object (object, "route"));
  self->database = g_strdup (dba_json_get_string (object, "database"));
  self->others = dba_json_dup_strv (object, "others");
  for (guint i = 0; i < G_N_ELEMENTS (from_names); i++)
    if (g_strcmp0 (from_names[i], dba_json_get_string (object, "from")) == 0)
      self->from = i;
  self->parts = dba_parts_from_json (dba_json_get_object (object, "parts"));
  self->review = dba_review_from_json (dba_json_get_object (object, "review"));
  if (kind == DBA_STEP_TOOL)
    self->result = dba_tool_result_from_json (dba_json_get_object (object, "result"));

  return self;
}
