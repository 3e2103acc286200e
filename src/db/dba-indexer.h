#pragma once

#include "db/dba-engine.h"
#include "db/dba-plan.h"
#include "sql/dba-index-spec.h"

/* What a claim about an index rests on. */
typedef enum
{
  DBA_EVIDENCE_NONE,         /* there was no query to try it on */
  DBA_EVIDENCE_HYPOTHETICAL, /* the server's plan and cost, with an index that it only imagines */
  DBA_EVIDENCE_COPY,         /* the engine's plan in an empty copy, and our count of rows */
  DBA_EVIDENCE_ESTIMATE,     /* our count of rows alone */
} DbaEvidence;

/* Where indexes are tried on one query. It owns only @data. Whatever takes a GError blocks. */
typedef struct
{
  const DbaEngine *engine;
  DbaSession *session; /* a reader's */
  DbaCatalog *catalog;
  DbaStatement query;
  GCancellable *cancellable;
  gboolean tests_values; /* the query's own conditions may be counted on a sample */
  gpointer data;         /* the engine's; NULL if it cannot try indexes in this database */
} DbaIndexLab;

/* One index about to be built. */
typedef struct
{
  DbaConnection *connection;
  const DbaIndexSpec *spec;
  const char *sql;
  gboolean online;
  guint timeout_ms; /* the connection's limit, which here bounds waiting but not working */
  GCancellable *cancellable;
} DbaIndexBuild;

/* While a lock that excludes writers is waited for, they queue up behind it. */
#define DBA_INDEX_LOCK_WAIT_MS 3000

struct _DbaIndexer
{
  DbaIndexGrammar grammar;

  /* Functions of one column that an index can always hold, separated by spaces; or NULL. */
  const char *key_functions;

  /* What a key needs in order to serve LIKE 'abc%'; or NULL. */
  const char *pattern_traits;

  /* Optional. Makes suggested keys ones that the engine accepts; FALSE if there are none. */
  gboolean (*fit) (DbaIndexSpec *spec, const DbaTable *table);

  /* Optional. The file in data/ of a SELECT, by schema and table, of the names of indexes that are
   * not what the catalog makes them seem. */
  const char *unusable_sql;

  /* Lists the partitions that plans name in place of a table; or NULL. */
  const char *partitions_sql;

  /* Optional, all three. try_out() gives the query's plan as if the @specs, of DbaIndexSpec, were
   * there, and the size of the first or -1. It leaves nothing behind, whatever happens. An index
   * that it cannot imagine is G_IO_ERROR_NOT_SUPPORTED. */
  DbaEvidence evidence;
  gboolean (*open_lab) (DbaIndexLab *lab, GError **error);
  DbaPlan *(*try_out) (DbaIndexLab *lab, GPtrArray *specs, gint64 *size_bytes, GError **error);
  GDestroyNotify close_lab;

  /* How to get a trial where open_lab() finds none, marked for translation; or NULL. */
  const char *trial_hint;

  /* Optional. Whether the table can be written to while an index is built. */
  gboolean (*can_build_online) (DbaIndexLab *lab, const DbaTable *table);

  /* After a failure, no part of the index is left unless the error says so. */
  gboolean (*build) (const DbaIndexBuild *build, GError **error);

  /* Optional. The file in data/ of a SELECT, by schema and table, of what a running build is doing
   * and how far that has come, from 0 to 1. */
  const char *progress_sql;

  /* Makes a reader's new session see one state of the data, and cache no results. Ends in NULL. */
  const char *const *snapshot_statements;
};

/* For indexers. These block. */

/* Runs a statement of our own that gives no rows worth having. */
gboolean dba_indexer_run (DbaSession *session, const char *sql, guint timeout_ms,
                          GCancellable *cancellable, GError **error);

/* Runs the SELECT in the file @path of data/ with two parameters; see dba_session_fetch_strings().
 */
GStrv dba_indexer_ask (DbaSession *session, const char *path, const char *schema, const char *name,
                       GCancellable *cancellable, GError **error);
