#pragma once

#include "db/dba-analysis-relation.h"
#include "db/dba-engine.h"

typedef enum
{
  DBA_INTENT_READ,
  DBA_INTENT_WRITE,    /* one INSERT, UPDATE or DELETE */
  DBA_INTENT_OWN_READ, /* a person's: it is not traced, and may call the database's functions */
} DbaIntent;

/* @name is NULL to ask for the whole schema. @is_default says that the bare name finds the table.
 */
typedef gboolean (*DbaScopeFunc) (const char *schema, const char *name, gboolean is_default,
                                  gpointer user_data);

typedef struct _DbaTrace DbaTrace;

/* What one statement would do, judged from the live catalog before it runs. */
typedef struct
{
  const DbaEngine *engine;
  DbaIntent intent;
  DbaScopeFunc in_scope; /* NULL without a scope */
  gpointer scope_data;
  gboolean has_values; /* for its parameters, which are refused otherwise */

  /* Only while it runs. */
  DbaSession *session;
  GCancellable *cancellable;
  char *default_schema; /* once the analyzer has had cause to learn it */

  /* For an analyzer that looks several names up at once. */
  GPtrArray *expected; /* of names */
  GHashTable *answers; /* a name -> its row, or NULL if it is nothing */

  GPtrArray *relations; /* of DbaRelation: all that it opens or describes, views' tables too */
  GPtrArray *targets;   /* of those, the ones that it writes to */
  GHashTable *reads;    /* the DbaOrigins that it reads, if only to filter by them */
  gboolean gives_rows;  /* of the user's tables, as opposed to their structure or a plan */
  char *cost;           /* where the engine bills for it, and the analyzer has learnt that */
  DbaTrace *trace;

  /* The analyzer's own, for its trace_column(). */
  gpointer notes;
  GDestroyNotify free_notes;
} DbaAnalysis;

DbaAnalysis *dba_analysis_new (const DbaEngine *engine, DbaIntent intent);
void dba_analysis_free (DbaAnalysis *self);

/* Blocks. Call it once. FALSE with DBA_ERROR_REFUSED means that the statement must not run. */
gboolean dba_analysis_run (DbaAnalysis *self, DbaSession *session, const DbaTokens *tokens,
                           GCancellable *cancellable, GError **error);

/* The DbaOrigins whose values may be in that column of the statement's result. Where there is
 * doubt it errs towards more. */
GHashTable *dba_analysis_dup_origins (DbaAnalysis *self, const DbaColumn *columns, guint n_columns,
                                      guint index);

/* The same from the outline's select list alone, without asking the analyzer's trace_column(). */
GHashTable *dba_analysis_dup_placed_origins (DbaAnalysis *self, const char *name, guint n_columns,
                                             guint index);

/* Those of the column that has this name. */
GHashTable *dba_analysis_dup_named_origins (DbaAnalysis *self, const char *name);

/* Those that may be in any column; for a write, in what it stores. */
GHashTable *dba_analysis_dup_all_origins (DbaAnalysis *self);

/* The engine saw a read that the trace did not, so any column may hold it. */
void dba_analysis_add_stray (DbaAnalysis *self, DbaOrigin *origin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaAnalysis, dba_analysis_free)
