#pragma once

#include "guard/dba-guard.h"
#include "knowledge/dba-concerns.h"

/* The part that a table plays, judged by its keys and its name. */
typedef enum
{
  DBA_PART_HUB,
  DBA_PART_LINK,
  DBA_PART_LOOKUP,
  DBA_PART_HISTORY,
  DBA_PART_ORDINARY,
  DBA_PART_ALONE,
  DBA_PART_VIEW,
  DBA_N_PARTS
} DbaTablePart;

typedef struct
{
  const DbaTable *table;
  DbaTablePart part;
  GPtrArray *targets;   /* of DbaTable: the other tables that it refers to */
  GPtrArray *referrers; /* the other tables, and not views, that refer to it */
  char *key;            /* its name as dba_name_words_dup_key() gives it */
} DbaSummary;

/* What a catalog says of itself. Reference-counted and never changed, so threads share it. */
typedef struct
{
  DbaCatalog *catalog;
  DbaJoins *joins;
  GPtrArray *summaries; /* of DbaSummary, the most referred to first */
  GHashTable *by_table;
  GPtrArray *concerns; /* of DbaConcern */
} DbaSummaries;

/* Blocks; any thread. They are kept with @guard until it is asked for another catalog's. */
DbaSummaries *dba_summaries_load (DbaGuard *guard, DbaCatalog *catalog);
void dba_summaries_unref (DbaSummaries *self);

/* Returns: (element-type DbaSummary): at most @limit tables that @question names, whole names
 * before those of which it has one word. */
GPtrArray *dba_summaries_find_named (DbaSummaries *self, const char *question, guint limit);

/* Returns: (element-type DbaJoin): a shortest way between two tables, in order; or NULL. */
GPtrArray *dba_summaries_find_way (DbaSummaries *self, const DbaTable *from, const DbaTable *to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaSummaries, dba_summaries_unref)
