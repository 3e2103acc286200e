#pragma once

#include "guard/dba-guard.h"

/* We count tokens from bytes. SQL and identifiers take more of them than prose does. */
#define DBA_BYTES_PER_TOKEN 3

typedef struct
{
  const char *instructions; /* the name of a file in data/prompts */
  GPtrArray *guards;        /* of DbaGuard */
  const char *topic;        /* chooses the tables to show in full when not all can be */
  gint64 time;              /* when the conversation began */
  guint max_tables;         /* in full, for each database */
  gsize max_schema_bytes;   /* for all of them */
  gboolean can_combine;     /* the model has that tool */
} DbaPrompt;

/* Blocks. The system prompt: the instructions, and the schema that is in scope. The same input
 * gives the same text, so that providers can cache it. */
char *dba_prompt_build (const DbaPrompt *prompt, GCancellable *cancellable, GError **error);

/* "Friday, 2026-03-06", in the person's time zone. */
char *dba_prompt_format_day (gint64 time);
