#pragma once

#include "knowledge/dba-topic.h"
#include "llm/dba-message.h"

/* One way of putting a question. At a low temperature a model gives another query only when it is
 * asked differently. */
typedef struct
{
  gboolean has_examples;
  gboolean is_wide; /* also shows the tables that join the topic's */
  gboolean is_reversed;
} DbaDraftWay;

typedef struct
{
  const DbaTopic *topic;
  const char *question;         /* with its briefing */
  const char *earlier_question; /* the turn before, with its query; or both NULL */
  const char *earlier_sql;
  gint64 time;
  gsize max_schema_bytes;
} DbaDraftPrompt;

/* The same for every question of a day, as are the examples, so that a server reads them once. */
char *dba_draft_prompt_dup_system (const DbaDraftPrompt *self);

/* Blocks. Returns: (element-type DbaMessage) */
GPtrArray *dba_draft_prompt_build (const DbaDraftPrompt *self, const DbaDraftWay *way,
                                   GCancellable *cancellable);
