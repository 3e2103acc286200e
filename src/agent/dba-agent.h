#pragma once

#include "agent/dba-route.h"
#include "llm/dba-model.h"

typedef enum
{
  DBA_EVENT_TEXT,         /* text: more of the reply. The step that follows has the final text */
  DBA_EVENT_REASONING,    /* text: more of its reasoning */
  DBA_EVENT_STATUS,       /* text: what we are waiting for */
  DBA_EVENT_SENT,         /* text and url: a request's exact body, and where it went */
  DBA_EVENT_TOOL_STARTED, /* call */
  DBA_EVENT_STEP,         /* step: finished, and now part of the history */
} DbaEventKind;

/* Lent for the length of the callback. */
typedef struct
{
  DbaEventKind kind;
  const char *text;
  const char *url;
  const DbaToolCall *call;
  DbaStep *step;
} DbaEvent;

typedef void (*DbaEventFunc) (const DbaEvent *event, gpointer user_data);

typedef struct
{
  guint max_rows;
  guint64 data_limit;
  guint max_rounds;   /* model calls a turn */
  guint max_repairs;  /* results a turn that come with advice; 0 for the default */
  guint large_schema; /* with more tables than this, the prompt has only the likely ones in full */
  gboolean data_limit_is_set; /* by the person, so that no role changes it */
  guint votes; /* queries that a small model writes for the rows that most agree on; or 0 */
} DbaLimits;

/* The rows that a query fetches for the person under @route. */
guint64 dba_limits_get_data_limit (const DbaLimits *self, const DbaRoute *route);

/* A model with the databases that it may use. It keeps nothing between turns. With NULL for the
 * model, it answers what the tools alone can, and fails with DBA_ERROR_NO_MODEL otherwise. */
typedef struct _DbaAgent DbaAgent;

DbaAgent *dba_agent_new (DbaModel *model, GPtrArray *guards, const DbaLimits *limits);
void dba_agent_free (DbaAgent *self);

typedef struct
{
  GPtrArray *history;   /* of DbaStep; the turn appends to it */
  const char *question; /* NULL carries on from where the history ends */
  const DbaApprover *approver;
  DbaEventFunc func; /* called on the thread that blocks */
  gpointer user_data;
  const DbaChoice *choice; /* NULL for none; dba_conversation_ask() then takes the settings' */
  const DbaReach *reach;   /* likewise */

  /* What opens the first database again, and those after it, kept with the question; or NULL.
   * dba_conversation_ask() sets them. */
  const char *database;
  const char *const *others;
} DbaTurn;

/* Blocks; any thread. On success the history ends in the answer. After a failure it has every step
 * that finished, the question first, and can be carried on from. */
gboolean dba_agent_ask (DbaAgent *self, const DbaTurn *turn, GCancellable *cancellable,
                        GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaAgent, dba_agent_free)
