#pragma once

#include "llm/dba-message.h"
#include "tools/dba-tool.h"

typedef enum
{
  DBA_STEP_QUESTION,
  DBA_STEP_REPLY,    /* text, tool calls or both; the turn's answer is a reply without calls */
  DBA_STEP_TOOL,     /* the result of one of the last reply's calls */
  DBA_STEP_SUMMARY,  /* stands in, for the model, for the steps before n_summarized */
  DBA_STEP_BRIEFING, /* what the model reads with the question before it, such as examples */
} DbaStepKind;

/* Which of its turn's databases a result or an answer is of. */
typedef enum
{
  DBA_FROM_ONLY,  /* there was only one, or the step is of none */
  DBA_FROM_FIRST, /* the conversation's own, among several */
  DBA_FROM_OTHER, /* another, or several combined */
} DbaStepFrom;

/* How a question is to be answered; see dba-route.h. */
typedef struct _DbaRoute DbaRoute;

/* What an answer's role or format asks for besides its text and rows; see dba-parts.h. */
typedef struct _DbaParts DbaParts;

/* What checking an answer against its results found; see dba-review.h. */
typedef struct _DbaReview DbaReview;

/* A finished piece of a conversation. Reference-counted, and not changed once it is emitted. */
typedef struct
{
  DbaStepKind kind;
  DbaMessage *message;   /* as the model wrote it or will read it */
  DbaToolResult *result; /* DBA_STEP_TOOL only */
  guint n_summarized;    /* DBA_STEP_SUMMARY only */
  DbaRoute *route;       /* DBA_STEP_QUESTION only; may be NULL */
  char *database;        /* DBA_STEP_QUESTION only: these two as in DbaTurn */
  GStrv others;
  DbaStepFrom from;
  DbaParts *parts;   /* an answer only; may be NULL */
  DbaReview *review; /* an answer only; may be NULL */
  gint64 time;       /* when it ended, as g_get_real_time() counts */
  gint64 elapsed_us;
} DbaStep;

/* Takes @message. */
DbaStep *dba_step_new (DbaStepKind kind, DbaMessage *message);
DbaStep *dba_step_ref (DbaStep *self);
void dba_step_unref (DbaStep *self);

/* The stored form, without a result's rows. NULL if @object is no step. */
JsonObject *dba_step_to_json (const DbaStep *self);
DbaStep *dba_step_from_json (JsonObject *object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaStep, dba_step_unref)
