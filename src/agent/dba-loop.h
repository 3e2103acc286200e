#pragma once

#include "agent/dba-agent.h"
#include "agent/dba-route.h"

/* One turn under way, for the files of this folder. Whatever takes a GError blocks. */
typedef struct
{
  DbaModel *model;   /* or NULL */
  GPtrArray *guards; /* that the model is given */
  const DbaLimits *limits;
  const DbaTurn *turn;
  GPtrArray *history;
  GCancellable *cancellable;
  GPtrArray *all_guards; /* of the conversation */
  const DbaRoute *route;
  DbaModelTraits traits;
  DbaToolContext tools;
  gboolean quiet; /* the text that is streaming in is not for the person */

  /* Of dba-rounds.c. */
  JsonArray *declarations; /* NULL for a model that cannot call tools */
  char *system;
} DbaLoop;

void dba_loop_report (DbaLoop *loop, const char *status);

const DbaStep *dba_loop_get_step (DbaLoop *loop, guint index);
const char *dba_loop_get_question (DbaLoop *loop);
gsize dba_loop_get_context_bytes (DbaLoop *loop);

/* The newest result that has rows, from the step at @from on. */
const DbaToolResult *dba_loop_find_rows (DbaLoop *loop, guint from);

/* A DbaModelFunc whose @data is the loop. */
void dba_loop_model_event_cb (DbaModelEvent event, const char *text, const char *url,
                              gpointer data);

gboolean dba_loop_load_traits (DbaLoop *loop, GError **error);
DbaMessage *dba_loop_complete (DbaLoop *loop, const DbaRequest *request, gboolean quiet,
                               GError **error);

/* Fails for the newest reply if it has neither a call nor an answer. */
gboolean dba_loop_check_reply (DbaLoop *loop, const DbaMessage *reply, GError **error);

/* These add a step that began at @start, and take @step and @result. An answer gets its parts, and
 * a model's is checked; one that is stopped meanwhile is kept. */
void dba_loop_add_step (DbaLoop *loop, DbaStep *step, gint64 start);
void dba_loop_add_reply (DbaLoop *loop, DbaMessage *reply, gint64 start);
void dba_loop_add_result (DbaLoop *loop, const DbaToolCall *call, DbaToolResult *result,
                          gint64 start);

/* Blocks. Returns: (transfer none): the result, which is now in the history. */
const DbaToolResult *dba_loop_run_call (DbaLoop *loop, const DbaToolCall *call);

/* Says that a small model keeps failing, and returns FALSE. */
gboolean dba_loop_give_up (const DbaToolResult *failure, GError **error);
