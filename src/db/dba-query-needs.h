#pragma once

#include "db/dba-indexer.h"

/* What a query asks of its tables that an index could answer. It is read from the statement and
 * from the conditions in its plan, which see through views. It is a guess, for trials to test:
 * nothing may be allowed or refused by it. */

typedef enum
{
  DBA_NEED_EQUAL, /* to a constant, or to one of a list */
  DBA_NEED_RANGE,
  DBA_NEED_PATTERN, /* LIKE with a fixed start */
  DBA_NEED_JOIN,
  DBA_NEED_EITHER, /* a test on one side of an OR */
  DBA_NEED_ORDER,
  DBA_NEED_GROUP,
} DbaNeedKind;

/* One mention of a table. */
typedef struct
{
  const DbaTable *table;
  char *alias;      /* or else the table's name */
  GPtrArray *needs; /* of DbaNeed, in the query's order */
} DbaNeedSource;

typedef struct
{
  DbaNeedKind kind;
  DbaNeedSource *source;
  const DbaTableColumn *column;
  char *value;   /* as SQL: the column, or a function of it */
  gboolean bare; /* it is the column itself */
  char *test;    /* the whole condition, if all else in it is a literal; or NULL */
  guint clause;  /* that it was first found in, counted from 1 */
  gboolean descending;
  DbaNeedSource *partner; /* a join's other side, or NULL */
} DbaNeed;

typedef struct
{
  GPtrArray *sources; /* of DbaNeedSource */
  guint64 limit;      /* on the rows of the whole query; 0 for none */
} DbaQueryNeeds;

/* It borrows the lab's catalog. */
DbaQueryNeeds *dba_query_needs_new (const DbaIndexLab *lab, const DbaPlan *plan);
void dba_query_needs_free (DbaQueryNeeds *self);

/* What a plan's node reads, or NULL if that is not a table. */
DbaNeedSource *dba_query_needs_get_source (DbaQueryNeeds *self, const DbaPlanNode *node);

/* The indexes worth trying, without names. Returns: (element-type DbaIndexSpec) */
GPtrArray *dba_query_needs_suggest (DbaQueryNeeds *self, const DbaIndexer *indexer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaQueryNeeds, dba_query_needs_free)
