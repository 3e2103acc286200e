#pragma once

#include "knowledge/dba-lessons.h"
#include "knowledge/dba-summaries.h"

/* The summaries in words: what a database is for, how its tables relate and what deserves care. */
typedef struct
{
  DbaGuard *guard;
  DbaSummaries *summaries;
  DbaLessons *lessons;  /* or NULL */
  const char *question; /* the tables that it names come first; or NULL */
} DbaInsights;

/* Blocks; any thread. A list has at most @max_items, and says how many more there are.
 * Returns: (element-type utf8): Markdown; the opening, and then a piece for each topic. */
GPtrArray *dba_insights_write (const DbaInsights *insights, guint max_items);

/* The same for scripts. */
JsonObject *dba_insights_to_json (const DbaInsights *self, guint max_items);
