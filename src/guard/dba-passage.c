#include "guard/dba-passage.h"

#include "base/dba-error.h"
#include "db/dba-analyzer.h"
#include "db/dba-driver.h"
#include "guard/dba-personal.h"
#include "guard/dba-scope.h"
#include "sql/dba-redact.h"

#include <glib/gi18n.h>
#include <string.h>

DbaPassage *
dba_passage_new (DbaGuard *guard, DbaIntent intent, const char *sql, GCancellable *cancellable)
{
  DbaPassage *self = g_new0 (DbaPassage, 1);

  self->guard = guard;
  self->intent = intent;
  self->cancellable = cancellable;
  self->sql = g_strdup (sql);
  self->policy = dba_guard_dup_policy (guard);
  return self;
}

void
dba_passage_release (DbaPassage *self)
{
  g_clear_pointer (&self->session, dba_session_unref);
}

static void
forget_check (DbaPassage *self)
{
  dba_passage_release (self);
  self->passed = FALSE;
  g_clear_pointer (&self->analysis, dba_analysis_free);
  g_clear_pointer (&self->tokens, dba_tokens_free);
  g_clear_pointer (&self->policy, dba_policy_free);
}

void
dba_passage_free (DbaPassage *self)
{
  forget_check (self);
  g_free (self->sql);
  g_free (self);
}

gboolean
dba_passage_analyze (DbaPassage *self, gboolean is_scoped, GError **error)
{
  g_autoptr (DbaScope) scope = NULL;

  if (is_scoped)
    scope = dba_scope_new (self->policy, dba_guard_get_connection (self->guard));

  g_clear_pointer (&self->analysis, dba_analysis_free);
  self->analysis = dba_analysis_new (dba_guard_get_engine (self->guard), self->intent);
  self->analysis->in_scope = scope != NULL ? dba_scope_has : NULL;
  self->analysis->scope_data = scope;
  self->analysis->has_values = self->n_parameters > 0;
  self->passed =
      dba_analysis_run (self->analysis, self->session, self->tokens, self->cancellable, error);
  return self->passed;
}

gboolean
dba_passage_check (DbaPassage *self, DbaSessionMode mode, GError **error)
{
  forget_check (self);
  self->policy = dba_guard_dup_policy (self->guard);
  if (self->intent == DBA_INTENT_WRITE && !self->policy->allow_writes)
    return dba_analysis_refuse (
        error,
        _ ("The person can allow writes in the connection's safety settings "
           "or with --allow-writes."),
        _ ("This connection is read-only"));

  if (self->intent == DBA_INTENT_WRITE && dba_guard_get_engine (self->guard)->lacks_transactions)
    return dba_analysis_refuse (error, _ ("The person can run the statement in the editor."),
                                _ ("The agent does not write on %s, where nothing can be undone"),
                                dba_guard_get_engine (self->guard)->title);

  self->tokens = dba_tokens_new (dba_guard_get_engine (self->guard)->dialect, self->sql, error);
  if (self->tokens != NULL)
    self->session = dba_connection_begin (dba_guard_get_connection (self->guard), mode,
                                          self->cancellable, error);

  return self->session != NULL
         && dba_passage_analyze (self, self->intent != DBA_INTENT_OWN_READ, error);
}

gboolean
dba_passage_check_in (DbaPassage *self, DbaSession *session, GError **error)
{
  forget_check (self);
  self->policy = dba_guard_dup_policy (self->guard);
  self->session = dba_session_ref (session);
  self->tokens = dba_tokens_new (dba_guard_get_engine (self->guard)->dialect, self->sql, error);

  return self->tokens != NULL
         && dba_passage_analyze (self, self->intent != DBA_INTENT_OWN_READ, error);
}

DbaResult *
dba_passage_fetch (DbaPassage *self, guint64 limit, GError **error)
{
  DbaStatement statement = { self->sql, self->parameters, self->n_parameters,
                             .timeout_ms = self->policy->timeout_ms ?: self->timeout_ms,
                             .is_unasked = self->is_unasked };
  DbaResult *rows = dba_session_fetch (self->session, &statement, limit, self->cancellable, error);

  dba_passage_release (self);
  return rows;
}

void
dba_passage_sample (DbaPassage *self)
{
  if (dba_findings_sample (dba_guard_get_findings (self->guard),
                           dba_guard_get_connection (self->guard), self->policy,
                           self->analysis->reads, self->cancellable))
    dba_guard_emit_changed (self->guard);
}

char *
dba_passage_list_masked (DbaPassage *self, GHashTable *origins)
{
  dba_passage_release (self);
  dba_passage_sample (self);

  return dba_findings_list_masked (dba_guard_get_findings (self->guard), self->policy, origins);
}

gboolean
dba_passage_log (DbaPassage *self, DbaAuditEvent event, gint64 n_rows, const char *detail,
                 GError **error)
{
  static int mentioned;
  gsize length = strnlen (self->sql, DBA_MAX_STATEMENT_BYTES);
  g_autofree char *sql =
      dba_sql_redact_passwords (dba_guard_get_engine (self->guard)->dialect, self->sql, length);
  const char *path = dba_guard_get_audit_path (self->guard);
  g_autoptr (GError) failure = NULL;
  DbaAuditEntry entry = {
    .event = event,
    .by_person = self->intent == DBA_INTENT_OWN_READ,
    .database = dba_guard_get_name (self->guard),
    .sql = sql,
    /* A complaint about a statement may quote it. */
    .detail = strlen (sql) == length && memcmp (sql, self->sql, length) == 0 ? detail : NULL,
    .n_rows = n_rows,
  };

  if (path == NULL || dba_audit_append (path, &entry, &failure))
    return TRUE;

  if (error != NULL)
    dba_analysis_refuse (error, _ ("Make it writable, or move it with DBAGENT_AUDIT_FILE."),
                         _ ("What cannot be logged does not run. %s"), failure->message);
  else if (g_atomic_int_compare_and_exchange (&mentioned, FALSE, TRUE))
    g_message ("%s", failure->message);

  return FALSE;
}

void
dba_passage_log_error (DbaPassage *self, const GError *error)
{
  gboolean refused = g_error_matches (error, DBA_ERROR, DBA_ERROR_REFUSED);

  if (!self->declined)
    dba_passage_log (self, refused ? DBA_AUDIT_REFUSED : DBA_AUDIT_FAILED, -1, error->message,
                     NULL);
}

void
dba_passage_log_start (DbaPassage *self, const char *detail)
{
  dba_passage_log (self, self->intent == DBA_INTENT_OWN_READ ? DBA_AUDIT_STATEMENT : DBA_AUDIT_READ,
                   -1, detail, NULL);
}

void
dba_passage_fail (DbaPassage *self, GError *failure, GError **error)
{
  dba_passage_log_error (self, failure);
  g_propagate_error (error, failure);
}

gboolean
dba_passage_ask (DbaPassage *self, const DbaApprover *approver, DbaApproval *approval,
                 char **edited_sql, GError **error)
{
  g_autofree char *edited = NULL;
  gboolean approved = FALSE;

  dba_passage_release (self);
  if (approver == NULL)
    return dba_analysis_refuse (error, _ ("Run it in the window or a terminal, or give --yes."),
                                _ ("This needs approval, and there is nobody to ask"));

  approved = approver->ask (approval, &edited, approver->user_data, self->cancellable);
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;

  if (edited_sql != NULL)
    *edited_sql = g_steal_pointer (&edited);
  if (approved)
    return TRUE;

  self->declined = TRUE;
  dba_passage_log (self, DBA_AUDIT_DECLINED, approval->n_rows, NULL, NULL);
  return dba_analysis_refuse (error, _ ("Do not send it again unless the person asks for it."),
                              _ ("The statement was not approved, and did not run"));
}

void
dba_passage_explain_error (DbaPassage *self, GError **error)
{
  const char *code = dba_guard_get_engine (self->guard)->analyzer->read_only_code;

  if (code == NULL || g_strcmp0 (code, dba_error_get_engine_code (*error)) != 0)
    return;

  g_clear_error (error);
  dba_analysis_refuse_statement (self->analysis, _ ("Writing"), error);
}

static gboolean
reads_hidden_values (DbaPassage *self)
{
  if (self->policy->exposure == DBA_EXPOSURE_SCHEMA_ONLY)
    return g_hash_table_size (self->analysis->reads) > 0;

  dba_passage_release (self);
  dba_passage_sample (self);
  return dba_findings_judge (dba_guard_get_findings (self->guard), self->policy,
                             self->analysis->reads)
             == DBA_VERDICT_MASKED
         || g_cancellable_is_cancelled (self->cancellable);
}

static gboolean
quotes_personal_value (const GError *error)
{
  g_autofree char *text = dba_error_describe (error);

  return dba_personal_is_in_text (text);
}

/* A mistake that the engine finds without running the statement is in its text. */
static gboolean
fails_to_compile (DbaPassage *self, const GError *error)
{
  const char *prefix = dba_guard_get_engine (self->guard)->analyzer->compile_prefix;
  g_autofree char *sql = g_strconcat (prefix ?: "", self->sql, NULL);
  DbaStatement statement = { sql, .timeout_ms = self->policy->timeout_ms };
  g_autoptr (DbaSession) session = NULL;
  g_autoptr (GError) failure = NULL;

  if (prefix != NULL)
    session = dba_connection_begin (dba_guard_get_connection (self->guard), DBA_SESSION_READ,
                                    self->cancellable, NULL);
  if (session != NULL)
    g_strfreev (dba_session_fetch_strings (session, &statement, self->cancellable, &failure));

  return failure != NULL && g_str_equal (failure->message, error->message);
}

static gboolean
is_plain (DbaPassage *self, const GError *error)
{
  const DbaAnalyzer *analyzer = dba_guard_get_engine (self->guard)->analyzer;
  guint n_selects = 0;

  for (guint i = 0; analyzer->folds_subqueries && i < self->tokens->length; i++)
    n_selects += dba_tokens_are (self->tokens, i, "SELECT");

  return n_selects <= 1 && analyzer->error_is_plain (error);
}

void
dba_error_withhold (GError **error, const char *message, const char *hint)
{
  g_autofree char *code = g_strdup (dba_error_get_engine_code (*error));

  g_clear_error (error);
  dba_driver_fail (error, DBA_ERROR_QUERY, message, code, 0);
  dba_error_set_hint (error, "%s", hint);
}

void
dba_passage_hide_error (DbaPassage *self, GError **error)
{
  if (!g_error_matches (*error, DBA_ERROR, DBA_ERROR_QUERY)
      || self->policy->exposure == DBA_EXPOSURE_ALL_ROWS || is_plain (self, *error)
      || !(reads_hidden_values (self) || quotes_personal_value (*error))
      || fails_to_compile (self, *error))
    return;

  dba_error_withhold (error,
                      _ ("The statement failed on a value. The engine's message is withheld, as it "
                         "may quote data that is hidden from the model"),
                      _ ("Check its casts and constraints. In the editor, the person sees the "
                         "whole message."));
}

void
dba_passage_report (DbaPassage *self, GError **error)
{
  dba_passage_release (self);
  if (self->passed)
    dba_passage_explain_error (self, error);
  if (self->passed && self->intent != DBA_INTENT_OWN_READ)
    dba_passage_hide_error (self, error);
  dba_passage_log_error (self, *error);
}
