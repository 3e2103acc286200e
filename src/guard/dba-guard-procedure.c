/* What a procedure does is not analysed, so it counts as a write to anything. The statement is our
 * own: a name from the catalog, and constants. */

#include "guard/dba-guard-procedure.h"

#include "base/dba-error.h"
#include "db/dba-analyzer.h"
#include "guard/dba-masking.h"
#include "guard/dba-passage.h"
#include "sql/dba-parser.h"

#include <glib/gi18n.h>

gboolean
dba_guard_has_procedures (DbaGuard *self)
{
  return dba_guard_get_engine (self)->analyzer->build_call != NULL;
}

static gboolean
check_permission (DbaGuard *guard, GError **error)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);

  if (!dba_guard_has_procedures (guard))
    return dba_analysis_refuse (error, _ ("The person can run it in the editor."),
                                _ ("The agent runs no procedures on %s"),
                                dba_guard_get_engine (guard)->title);

  return policy->allow_writes
         || dba_analysis_refuse (error,
                                 _ ("The person can allow writes in the connection's safety "
                                    "settings or with --allow-writes."),
                                 _ ("This connection is read-only"));
}

/* The exact spelling wins, for a server that tells cases apart. */
static const DbaRoutine *
find_procedure (DbaCatalog *catalog, const char *written, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (catalog->dialect, written);
  g_autoptr (DbaNode) name = dba_node_new (DBA_NODE_MENTION);
  gboolean is_name = dba_parse_table_name (tokens, 0, name) == tokens->length && name->name != NULL;
  const char *schema = name->schema ?: catalog->default_schema;
  const DbaRoutine *found = NULL;

  for (guint i = 0; is_name && i < catalog->routines->len; i++)
    {
      const DbaRoutine *routine = catalog->routines->pdata[i];

      if (routine->kind == DBA_ROUTINE_PROCEDURE
          && g_ascii_strcasecmp (routine->schema, schema) == 0
          && g_ascii_strcasecmp (routine->name, name->name) == 0
          && (found == NULL || g_str_equal (routine->name, name->name)))
        found = routine;
    }

  if (found == NULL)
    dba_analysis_refuse (error, _ ("Name one that list_routines gives, with its schema."),
                         _ ("“%s” is not among the procedures in scope"), written);

  return found;
}

/* Without the space and comments round it, which could hide the arguments that follow. */
static char *
dup_constant (const DbaDialect *dialect, const char *name, const char *value, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (dialect, value, NULL);
  guint n_signs = tokens != NULL && dba_tokens_are (tokens, 0, "-");
  const DbaToken *token = tokens != NULL ? dba_tokens_get (tokens, n_signs) : NULL;

  if (token != NULL && tokens->length == n_signs + 1 && !token->unterminated
      && (token->kind == DBA_TOKEN_NUMBER
          || (n_signs == 0 && (token->kind == DBA_TOKEN_STRING || dba_token_is (token, "NULL")))))
    return g_strdup_printf ("%s%.*s", n_signs > 0 ? "-" : "", (int) token->length, token->start);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("The value of %s is not one constant"), name);
  dba_error_set_hint (error, _ ("Write a number, NULL, or text in single quotes."));
  return NULL;
}

static char *
build_statement (DbaGuard *guard, const DbaProcedureCall *call, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (DbaCatalog) catalog = NULL;
  g_auto (GStrv) values = g_new0 (char *, g_strv_length ((GStrv) call->names) + 1);
  const DbaRoutine *procedure = NULL;

  if (check_permission (guard, error))
    catalog = dba_guard_load_catalog (guard, FALSE, cancellable, error);
  if (catalog == NULL || (procedure = find_procedure (catalog, call->procedure, error)) == NULL)
    return NULL;

  for (gsize i = 0; call->names[i] != NULL; i++)
    {
      values[i] = dup_constant (catalog->dialect, call->names[i], call->values[i], error);
      if (values[i] == NULL)
        return NULL;
    }

  return dba_guard_get_engine (guard)->analyzer->build_call (procedure, call->names,
                                                             (const char *const *) values, error);
}

/* The policy may change while the person thinks. */
static gboolean
obtain_approval (DbaPassage *passage, const DbaProcedureCall *call, const DbaApprover *approver,
                 GError **error)
{
  g_autoptr (DbaApproval) approval =
      dba_approval_new (DBA_APPROVAL_WRITE, dba_guard_get_name (passage->guard), passage->sql);
  g_autofree char *again = NULL;

  dba_approval_warn (approval, _ ("A procedure can read and change any table, in scope or not, and "
                                  "can commit by itself."));
  if (!dba_passage_ask (passage, approver, approval, NULL, error)
      || !dba_passage_log (passage, DBA_AUDIT_APPROVED, -1, NULL, error))
    return FALSE;

  g_clear_pointer (&passage->policy, dba_policy_free);
  passage->policy = dba_guard_dup_policy (passage->guard);
  again = build_statement (passage->guard, call, passage->cancellable, error);
  return again != NULL;
}

/* It runs to its end whatever is kept, since a failure may come after the last row. */
static DbaResult *
run (DbaPassage *passage, guint64 limit, GError **error)
{
  DbaStatement statement = { passage->sql, .timeout_ms = passage->policy->timeout_ms };
  g_autoptr (DbaCursor) cursor =
      dba_session_execute (passage->session, &statement, passage->cancellable, error);
  g_autoptr (DbaResult) rows = NULL;
  const DbaCell *row = NULL;
  guint64 n_rows = 0;

  if (cursor == NULL)
    return NULL;

  rows = dba_result_new (dba_cursor_get_columns (cursor), dba_cursor_get_n_columns (cursor));
  while ((row = dba_cursor_next (cursor, error)) != NULL
         && (++n_rows > limit || dba_result_append (rows, row, error)))
    ;
  dba_result_finish (rows, n_rows > limit ? DBA_RESULT_TRUNCATED : DBA_RESULT_COMPLETE,
                     dba_cursor_get_elapsed_us (cursor));

  return *error == NULL ? g_steal_pointer (&rows) : NULL;
}

/* A procedure can put any value in an error of its own. */
static void
hide_error (DbaPassage *passage, GError **error)
{
  if (!g_error_matches (*error, DBA_ERROR, DBA_ERROR_QUERY)
      || passage->policy->exposure == DBA_EXPOSURE_ALL_ROWS
      || dba_guard_get_engine (passage->guard)->analyzer->error_is_plain (*error))
    return;

  dba_error_withhold (error,
                      _ ("The procedure failed. The engine's message is withheld, as it may quote "
                         "data that is hidden from the model"),
                      _ ("In the editor, the person sees the whole message."));
}

static gboolean
add_model_rows (DbaReading *reading, DbaExposure exposure, guint max_rows, GError **error)
{
  guint n_columns = dba_result_get_n_columns (reading->rows);
  g_autofree DbaVerdict *verdicts = g_new0 (DbaVerdict, n_columns + 1);

  reading->masked_columns = g_new0 (char *, n_columns + 1);
  for (guint i = 0; exposure != DBA_EXPOSURE_ALL_ROWS && i < n_columns; i++)
    {
      verdicts[i] = DBA_VERDICT_MASKED;
      reading->masked_columns[i] = g_strdup (dba_result_get_columns (reading->rows)[i].name);
    }

  if (n_columns == 0)
    g_clear_object (&reading->rows);
  if (n_columns == 0 || exposure == DBA_EXPOSURE_SCHEMA_ONLY)
    return TRUE;

  reading->model_rows = dba_masking_apply (reading->rows, max_rows, verdicts, error);
  return reading->model_rows != NULL;
}

static DbaReading *
call_procedure (DbaPassage *passage, const DbaProcedureCall *call, const DbaGuardRequest *request,
                GError **error)
{
  g_autoptr (DbaReading) reading = g_new0 (DbaReading, 1);

  reading->sql = build_statement (passage->guard, call, passage->cancellable, error);
  if (reading->sql == NULL)
    return NULL;

  g_free (passage->sql);
  passage->sql = g_strdup (reading->sql);
  if (obtain_approval (passage, call, request->approver, error))
    passage->session = dba_connection_begin (dba_guard_get_connection (passage->guard),
                                             DBA_SESSION_WRITE, passage->cancellable, error);
  if (passage->session != NULL)
    reading->rows = run (passage, request->data_limit ?: G_MAXUINT64, error);

  return reading->rows != NULL
                 && add_model_rows (reading, passage->policy->exposure, request->max_rows, error)
                 && dba_session_commit (passage->session, passage->cancellable, error)
             ? g_steal_pointer (&reading)
             : NULL;
}

DbaReading *
dba_guard_call_procedure (DbaGuard *self, const DbaProcedureCall *call,
                          const DbaGuardRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaPassage) passage =
      dba_passage_new (self, DBA_INTENT_WRITE, call->procedure, cancellable);
  GError *failure = NULL;
  DbaReading *reading = call_procedure (passage, call, request, &failure);

  dba_passage_release (passage);
  if (reading == NULL)
    {
      hide_error (passage, &failure);
      dba_passage_fail (passage, failure, error);
      return NULL;
    }

  dba_passage_log (passage, DBA_AUDIT_COMMITTED, -1, NULL, NULL);
  dba_findings_expire (dba_guard_get_findings (self));
  return reading;
}
