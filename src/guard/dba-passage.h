#pragma once

#include "guard/dba-audit.h"
#include "guard/dba-findings.h"
#include "guard/dba-guard.h"

/* One statement on its way through a guard, for the files of this folder. Whatever takes a GError
 * blocks. */
typedef struct
{
  DbaGuard *guard;
  DbaIntent intent;
  GCancellable *cancellable;
  char *sql;
  guint timeout_ms; /* where the policy sets none; or 0 */
  gboolean is_unasked;
  const DbaCell *parameters;
  guint n_parameters;
  gboolean declined; /* by the person, which has been logged */

  /* Of the last check. */
  DbaPolicy *policy;
  DbaTokens *tokens;
  DbaAnalysis *analysis;
  gboolean passed;
  DbaSession *session; /* until dba_passage_release() */
} DbaPassage;

DbaPassage *dba_passage_new (DbaGuard *guard, DbaIntent intent, const char *sql,
                             GCancellable *cancellable);
void dba_passage_free (DbaPassage *self);

/* Judges the statement under the policy as it is now, in the session in which it may then run. */
gboolean dba_passage_check (DbaPassage *self, DbaSessionMode mode, GError **error);

/* The same in a session that the caller has begun, and may share between passages. */
gboolean dba_passage_check_in (DbaPassage *self, DbaSession *session, GError **error);

/* The judging alone, of the tokens and in the session that it has. */
gboolean dba_passage_analyze (DbaPassage *self, gboolean is_scoped, GError **error);

/* Ends the transaction, and with it any lock. */
void dba_passage_release (DbaPassage *self);

/* Runs a read that has passed, and ends the transaction. @limit is 0 for all rows. */
DbaResult *dba_passage_fetch (DbaPassage *self, guint64 limit, GError **error);

/* Samples whichever of the columns that it reads are in doubt. */
void dba_passage_sample (DbaPassage *self);

/* Ends the transaction, samples, and lists the masked ones of @origins for people; or NULL. */
char *dba_passage_list_masked (DbaPassage *self, GHashTable *origins);

/* Asks the person, and logs the answer. @edited_sql is NULL where no correction is taken. */
gboolean dba_passage_ask (DbaPassage *self, const DbaApprover *approver, DbaApproval *approval,
                          char **edited_sql, GError **error);

/* Without @error, a log that cannot be written is only mentioned on standard error. */
gboolean dba_passage_log (DbaPassage *self, DbaAuditEvent event, gint64 n_rows, const char *detail,
                          GError **error);
void dba_passage_log_error (DbaPassage *self, const GError *error);

/* Logs that it is about to run, as the person's or the agent's. @detail may be NULL. */
void dba_passage_log_start (DbaPassage *self, const char *detail);

/* Logs @failure, which it takes, and passes it on. */
void dba_passage_fail (DbaPassage *self, GError *failure, GError **error);

/* Turns the engine's complaint of a write in its read-only mode into a refusal. */
void dba_passage_explain_error (DbaPassage *self, GError **error);

/* Replaces an engine's message that may quote what the model must not see. */
void dba_passage_hide_error (DbaPassage *self, GError **error);

/* For a failure at any point: as the two above where it had passed, and then logs it. */
void dba_passage_report (DbaPassage *self, GError **error);

/* Replaces an engine's message and hint, and keeps its code. */
void dba_error_withhold (GError **error, const char *message, const char *hint);

/* dba-guard-read.c */

/* Checks a read and, where the agent's every query must be approved, asks. A statement that the
 * person edited is checked like any other. It leaves the passage in its session. */
gboolean dba_passage_admit (DbaPassage *self, const DbaApprover *approver, GError **error);

/* Some of the rows that it gave, with the first @max_rows as a model may read them. */
DbaReading *dba_passage_show (DbaPassage *self, DbaResult *rows, guint max_rows, GError **error);

/* dba-guard.c */
DbaFindings *dba_guard_get_findings (DbaGuard *self);
void dba_guard_emit_changed (DbaGuard *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaPassage, dba_passage_free)
