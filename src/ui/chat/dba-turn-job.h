#pragma once

#include "agent/dba-roles.h"
#include "app/dba-conversation.h"

/* One turn on a thread, heard from on the main loop. */
typedef struct _DbaTurnJob DbaTurnJob;

/* Called on the main loop, and never after dba_turn_job_free(). */
typedef struct
{
  void (*event) (const DbaEvent *event, gpointer user_data);

  /* The events come in batches, a few frames apart; this ends one. */
  void (*flush) (gpointer user_data);

  /* The turn waits for dba_turn_job_answer(). */
  void (*approve) (DbaApproval *approval, gpointer user_data);

  /* The last call, and the only one that may free the job. @error is NULL after an answer. */
  void (*done) (const GError *error, gpointer user_data);
} DbaTurnListener;

typedef struct
{
  DbaCore *core;
  DbaConversation *conversation;
  DbaGuard *guard;
  const char *question;      /* NULL carries on */
  guint n_kept;              /* the steps to keep; G_MAXUINT for all */
  const DbaRole *role;       /* for this turn, in place of what the settings choose; or NULL */
  const char *const *others; /* the ids of further databases, which the thread opens */
} DbaTurnOrder;

DbaTurnJob *dba_turn_job_start (const DbaTurnOrder *order, const DbaTurnListener *listener,
                                gpointer user_data);
void dba_turn_job_answer (DbaTurnJob *self, gboolean approved, const char *edited_sql);

/* Once it is done: lends the guards that it asked. */
GPtrArray *dba_turn_job_get_guards (DbaTurnJob *self);
void dba_turn_job_cancel (DbaTurnJob *self);

/* Cancels the turn, and leaves its thread to end by itself. */
void dba_turn_job_free (DbaTurnJob *self);
