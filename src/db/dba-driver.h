#pragma once

#include "db/dba-engine.h"
#include "db/dba-watch.h"

/* What a driver connects to. */
typedef struct
{
  const DbaAddress *address; /* completed; its host is for certificates and messages */
  const char *ip;            /* the only place to dial; NULL for a file or a socket */
  guint port;
  DbaSessionMode mode;
} DbaTarget;

/* Sets the error for a server that cannot be used, with the next step. @engine_code is for an
 * answer of the server's own. */
void dba_target_fail (const DbaTarget *self, int code, const char *cause, const char *engine_code,
                      GError **error);

/* One statement on its way through a driver. */
typedef struct
{
  const char *sql;
  const DbaCell *parameters;
  guint n_parameters;
  gboolean may_be_cut; /* it only reads, and its reader may leave early */
  DbaCatalog *catalog; /* or NULL */
  gboolean is_unasked; /* as in DbaStatement */

  /* The driver's answer. */
  guint n_columns;
  DbaColumn *columns;
  DbaCell *row;
  gint64 n_affected;
  const char *cost; /* where the engine bills for it */
  GStringChunk *strings;
} DbaRun;

/* Makes room for the columns and a row. */
void dba_run_set_n_columns (DbaRun *self, guint n_columns);

/* A copy in valid UTF-8 that lives as long as the columns. NULL gives NULL. */
const char *dba_run_keep (DbaRun *self, const char *text);

/* Sets an error from an engine's message, which need not be UTF-8. Returns FALSE. */
gboolean dba_driver_fail (GError **error, int code, const char *message, const char *engine_code,
                          int position);
gboolean dba_driver_fail_disconnected (GError **error, const char *cause);
gboolean dba_driver_fail_parameters (GError **error, guint n_wanted, guint n_given);

/* The next step after a message that holds @symptom. The hint is marked for translation. */
typedef struct
{
  const char *symptom;
  const char *hint;
} DbaHint;

/* Gives the error, if there is one, the first of @hints that fits. They end in a zeroed one. */
void dba_driver_add_hint (GError **error, const DbaHint *hints);

/* Fails unless @path is a file that can be read. An engine might create one that is missing. */
gboolean dba_driver_check_file (const char *path, GError **error);

/* A handle is one native connection, used by one thread at a time. It waits only through the watch
 * that it was opened with. A driver need not tell a stop from a failure: the watch knows. */
struct _DbaDriver
{
  /* Optional. Fills in what the address leaves to the environment, so that it can be judged. */
  gboolean (*complete) (DbaAddress *address, GError **error);

  gpointer (*open) (const DbaTarget *target, DbaWatch *watch, GError **error);
  void (*close) (gpointer handle);

  /* Optional, where dba_session_get_native() is to give something other than the handle. */
  gpointer (*get_native) (gpointer handle);

  /* Optional. Whether it uses TLS. */
  gboolean (*is_encrypted) (gpointer handle);

  /* These two ask the server nothing. The first is NULL for a handle that never goes bad. */
  gboolean (*is_usable) (gpointer handle);
  gboolean (*is_in_transaction) (gpointer handle);

  /* Read-only or not by the target's mode. A rollback also clears what the transaction left.
   * These three and is_in_transaction() are NULL on an engine that lacks transactions. */
  gboolean (*begin) (gpointer handle, GError **error);
  gboolean (*commit) (gpointer handle, GError **error);
  gboolean (*rollback) (gpointer handle, GError **error);

  /* next() fills the row, and is FALSE at the end or on a failure. finish() follows every
   * execute(), failed or not, and throws away what is unread. */
  gboolean (*execute) (gpointer handle, DbaRun *run, GError **error);
  gboolean (*next) (gpointer handle, DbaRun *run, GError **error);
  void (*finish) (gpointer handle);

  /* The catalog comes from those queries that data/engines/ID has; see dba-catalog-loader.c. If
   * this is set, they run once for each schema, which stands for each of their parameters. */
  gboolean catalog_by_schema;

  /* Optional, before those queries. Sets the server's version and the default schema. */
  gboolean (*describe_server) (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                               GError **error);

  /* Optional. Adds what those queries cannot tell. */
  gboolean (*complete_catalog) (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                                GError **error);

  /* Optional, in place of an analyzer's query. Whether the account can change anything. */
  gboolean (*can_write) (DbaSession *session, GCancellable *cancellable, GError **error);

  /* Optional. The statements that create the table, without their semicolons. */
  GStrv (*load_ddl) (DbaSession *session, const DbaTable *table, GCancellable *cancellable,
                     GError **error);
};
