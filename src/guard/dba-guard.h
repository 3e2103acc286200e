#pragma once

#include "db/dba-connection.h"
#include "guard/dba-approval.h"
#include "guard/dba-policy.h"

/* An open database: a named connection under a policy, and the only way to it for a tool.
 * Whatever takes a cancellable blocks, on any thread. A refusal is DBA_ERROR_REFUSED.
 * "changed" is emitted on the main loop when the policy or the masked columns change. */
#define DBA_TYPE_GUARD (dba_guard_get_type ())
G_DECLARE_FINAL_TYPE (DbaGuard, dba_guard, DBA, GUARD, GObject)

DbaGuard *dba_guard_new (const char *name, DbaConnection *connection, const DbaPolicy *policy,
                         const char *audit_path);
const char *dba_guard_get_name (DbaGuard *self);
const char *dba_guard_get_audit_path (DbaGuard *self);
DbaPolicy *dba_guard_dup_policy (DbaGuard *self);
void dba_guard_set_policy (DbaGuard *self, const DbaPolicy *policy);

const DbaEngine *dba_guard_get_engine (DbaGuard *self);

/* For what the person does. A tool must run nothing through it. */
DbaConnection *dba_guard_get_connection (DbaGuard *self);

/* Lends the one of @guards that has @name, in any case; otherwise NULL. @name may be NULL. */
DbaGuard *dba_guards_find (GPtrArray *guards, const char *name);

/* The part of the catalog that is in scope, without the views that reach outside it. */
DbaCatalog *dba_guard_load_catalog (DbaGuard *self, gboolean refresh, GCancellable *cancellable,
                                    GError **error);

/* Samples the table's values, once, to find the personal columns that their names do not betray. */
gboolean dba_guard_inspect_table (DbaGuard *self, const DbaTable *table, GCancellable *cancellable,
                                  GError **error);

/* By the policy, the column's name, and what inspection has found so far. Does not block. */
gboolean dba_guard_is_masked (DbaGuard *self, const DbaTable *table, const char *column);

/* Whether the account could change anything if the guard let it. An engine without accounts says
 * no, and so does a failure. */
gboolean dba_guard_check_account_can_write (DbaGuard *self, GCancellable *cancellable,
                                            GError **error);

/* Whether the engine has accounts, and the statements that make one that reaches only the scope. */
gboolean dba_guard_has_accounts (DbaGuard *self);
char *dba_guard_build_grants (DbaGuard *self, GCancellable *cancellable, GError **error);

/* A statement of the agent's. */
typedef struct
{
  const char *sql;
  gboolean unmask;
  guint64 data_limit;          /* rows fetched for the person; 0 for all */
  guint max_rows;              /* of those, rows for the model */
  const DbaApprover *approver; /* NULL refuses whatever needs approval */
  guint timeout_ms;            /* in place of the default, where the policy sets none; or 0 */
  const DbaCell *parameters;   /* of a read, in the engine's own order and spelling */
  guint n_parameters;
  gboolean is_unasked; /* as in DbaStatement */
} DbaGuardRequest;

typedef struct
{
  char *sql;             /* what ran: the person may have edited it */
  DbaResult *rows;       /* real values, for the person */
  DbaResult *model_rows; /* the first max_rows, masked; NULL if the model may see no rows */
  GStrv masked_columns;  /* names of the result's columns that were masked; never NULL */
} DbaReading;

void dba_reading_free (DbaReading *self);

/* The errors of these two are fit for the model: masked values are taken out. */
DbaReading *dba_guard_read (DbaGuard *self, const DbaGuardRequest *request,
                            GCancellable *cancellable, GError **error);
gboolean dba_guard_write (DbaGuard *self, const DbaGuardRequest *request, gint64 *n_affected,
                          GCancellable *cancellable, GError **error);

/* One statement of the person's own: audited, but not scoped or masked. It must be a read unless
 * the policy allows writes. A timeout of 0 takes the policy's. */
DbaCursor *dba_guard_execute_own (DbaGuard *self, const DbaStatement *statement,
                                  GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaReading, dba_reading_free)
