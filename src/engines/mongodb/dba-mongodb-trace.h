#pragma once

#include "engines/mongodb/dba-mongodb-flow.h"

/* Follows stored values through one command, and opens each collection that it meets. It is an
 * analysis's notes. Once @error is set, what the functions give means nothing. */
typedef struct
{
  DbaAnalysis *analysis;
  const char *database;       /* where a bare name is looked for now */
  const char *usual_database; /* the connection's */
  GError *error;
  guint n_stages;
  guint view_depth;
  guint n_probes;

  DbaMongodbFlows *flows;
  DbaMongodbFlow *result;
} DbaMongodbTrace;

/* A variable of an expression, and through @outer the others in sight. Variables live on the stack
 * or, for a "let", in an array. */
typedef struct _DbaMongodbVariable DbaMongodbVariable;

struct _DbaMongodbVariable
{
  const char *name;
  DbaMongodbFlow *value;
  const DbaMongodbVariable *outer;
};

/* Declares @name as the variables of a stage whose input is @documents. */
#define DBA_MONGODB_IN_STAGE(name, documents, outer)                                               \
  const DbaMongodbVariable name##_root = { "ROOT", documents, outer };                             \
  const DbaMongodbVariable name = { "CURRENT", documents, &name##_root }

/* In dba-mongodb-stages.c. */

/* The documents of a collection or a view. @database may be NULL. */
DbaMongodbFlow *dba_mongodb_trace_open (DbaMongodbTrace *self, const char *database, DbaBson name);
DbaMongodbFlow *dba_mongodb_trace_pipeline (DbaMongodbTrace *self, DbaMongodbFlow *input,
                                            DbaBson pipeline, const DbaMongodbVariable *variables);
DbaMongodbFlow *dba_mongodb_trace_projection (DbaMongodbTrace *self, DbaMongodbFlow *input,
                                              DbaBson projection,
                                              const DbaMongodbVariable *variables);

/* Whether the stage only reads what its collection and its own arguments name. */
gboolean dba_mongodb_stage_is_known (const char *name);

/* Lends the known stage that @name may be a slip for, or NULL. */
const char *dba_mongodb_stage_find_near (const char *name);

/* In dba-mongodb-expressions.c. */

gboolean dba_mongodb_trace_goes_on (DbaMongodbTrace *self);

/* The text of what must be a name. A parameter could be any, and is refused. */
const char *dba_mongodb_trace_name (DbaMongodbTrace *self, DbaBson value, const char *what);

/* Notes that the field is read, and gives it. */
DbaMongodbFlow *dba_mongodb_trace_field (DbaMongodbTrace *self, DbaMongodbFlow *documents,
                                         const char *path);
DbaMongodbFlow *dba_mongodb_trace_expression (DbaMongodbTrace *self, DbaBson expression,
                                              const DbaMongodbVariable *variables);
void dba_mongodb_trace_filter (DbaMongodbTrace *self, DbaMongodbFlow *documents, DbaBson filter,
                               const DbaMongodbVariable *variables);

/* The variables of a "let", worked out among @variables. Free it after use.
 * Returns: an array whose first has in sight the others, and then @outer. */
DbaMongodbVariable *dba_mongodb_trace_let (DbaMongodbTrace *self, DbaBson definitions,
                                           const DbaMongodbVariable *variables,
                                           const DbaMongodbVariable *outer);

/* In dba-mongodb-slips.c. The server answers these mistakes with no rows, and no error. */

void dba_mongodb_trace_check_spelling (DbaMongodbTrace *self, DbaMongodbFlow *field);
void dba_mongodb_trace_check_comparison (DbaMongodbTrace *self, DbaMongodbFlow *field,
                                         DbaBson condition);
