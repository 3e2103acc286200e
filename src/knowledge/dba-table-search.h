#pragma once

#include "guard/dba-guard.h"
#include "knowledge/dba-joins.h"
#include "knowledge/dba-schema-cache.h"
#include "llm/dba-model.h"
#include "table/dba-progress.h"

/* Finding the tables that would serve a question. Whatever takes a cancellable blocks, on any
 * thread. Every table that is found is one of the live catalog's, whatever a cache holds. */

typedef struct
{
  DbaCatalog *catalog; /* which owns the tables */
  GPtrArray *tables;   /* of DbaTable, best first */
  DbaJoins *joins;     /* the catalog's; NULL after dba_table_search_prepare() */
  guint n_words;       /* the most of the question's that one of them has */

  /* How it went. A tier is DBA_TIER_NONE for what had to be made, or was not needed. */
  DbaTier ranking_tier;
  DbaTier words_tier;
  gboolean blended;    /* with embeddings */
  guint n_embedded;    /* tables that were sent to the model */
  gint64 waited_us;    /* for the model */
  GPtrArray *problems; /* of sentences, about what it did without */
} DbaFound;

void dba_found_free (DbaFound *self);

typedef enum
{
  DBA_SEARCH_STEADY, /* the same text finds the same tables, as a provider's prompt cache needs */
  DBA_SEARCH_FAVOUR_HOT,
} DbaSearchMode;

/* The guard's catalog, read again first if anyone has changed the schema. */
DbaCatalog *dba_table_search_load_catalog (DbaGuard *guard, GCancellable *cancellable,
                                           GError **error);

/* Finds at most @limit tables of @catalog, which is the guard's. A @text that is NULL or blank
 * finds them all. A cache or an embedding model that fails is a problem, not an error. */
DbaFound *dba_table_search_run (DbaGuard *guard, DbaCatalog *catalog, const char *text, guint limit,
                                DbaSearchMode mode, GCancellable *cancellable, GError **error);

/* Makes all that searches need, however long it takes, and finds no tables. @progress may be NULL.
 * Here an embedding model that fails is an error. */
DbaFound *dba_table_search_prepare (DbaGuard *guard, DbaProgress *progress,
                                    GCancellable *cancellable, GError **error);

/* Has @func hear of the progress of this thread's searches, and of what they send to an embedding
 * model, until it is called with NULL. */
void dba_table_search_listen (DbaModelFunc func, gpointer user_data);

/* Counts a use of each of @tables, which are of DbaTable. */
void dba_table_search_note_use (DbaGuard *guard, GPtrArray *tables, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaFound, dba_found_free)
