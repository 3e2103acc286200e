/* The agent's writes: previewed by reading alone, approved, logged, and only then run. */

#include "guard/dba-passage.h"

#include "base/dba-error.h"
#include "db/dba-analyzer.h"
#include "sql/dba-preview.h"

#include <glib/gi18n.h>

#define SAMPLE_ROWS 5

/* A derived SELECT passes the guard as any read does. One that cannot run only costs the preview.
 */
static DbaResult *
peek (DbaPassage *write, const char *sql, guint64 limit)
{
  g_autoptr (DbaPassage) passage = NULL;
  g_autoptr (GError) failure = NULL;

  if (sql == NULL)
    return NULL;

  passage = dba_passage_new (write->guard, DBA_INTENT_READ, sql, write->cancellable);
  if (!dba_passage_check (passage, DBA_SESSION_READ, &failure))
    return NULL;

  return dba_passage_fetch (passage, limit, &failure);
}

static gint64
count_rows (DbaPassage *passage, const DbaPreview *preview)
{
  g_autoptr (DbaResult) result = peek (passage, preview->count_sql, 0);
  g_autoptr (DbaRowReader) reader = NULL;
  g_autofree char *count = NULL;

  if (result == NULL || dba_result_get_n_rows (result) != 1)
    return preview->n_rows;

  reader = dba_row_reader_new (result);
  count = dba_cell_dup_text (dba_row_reader_get (reader, 0));
  return g_ascii_strtoll (count, NULL, 10);
}

static gboolean
has_view_target (const DbaAnalysis *analysis)
{
  for (guint i = 0; i < analysis->targets->len; i++)
    if (((DbaRelation *) analysis->targets->pdata[i])->is_view)
      return TRUE;

  return FALSE;
}

/* A write to a view may land in any table behind it. */
static GPtrArray *
get_written (const DbaAnalysis *analysis)
{
  return has_view_target (analysis) ? analysis->relations : analysis->targets;
}

static const DbaRelation *
find_irreversible (const DbaAnalysis *analysis)
{
  GPtrArray *written = get_written (analysis);

  for (guint i = 0; i < written->len; i++)
    if (((DbaRelation *) written->pdata[i])->cannot_roll_back)
      return written->pdata[i];

  return NULL;
}

static void
warn_of_keys (DbaApproval *approval, const DbaTable *table, const DbaRelation *target,
              DbaWriteKind kind)
{
  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = table->foreign_keys->pdata[i];
      const char *action = kind == DBA_WRITE_DELETE ? key->on_delete : key->on_update;

      if (action == NULL || g_str_equal (action, "RESTRICT")
          || g_strcmp0 (key->target_schema, target->schema) != 0
          || !g_str_equal (key->target_table, target->name))
        continue;

      if (kind == DBA_WRITE_DELETE && g_str_equal (action, "CASCADE"))
        dba_approval_warn (approval, _ ("Rows of “%s” that refer to these are deleted too."),
                           table->name);
      else
        dba_approval_warn (approval, _ ("Rows of “%s” that refer to these may change too."),
                           table->name);
      return;
    }
}

static void
warn_of_followers (DbaApproval *approval, DbaCatalog *catalog, const DbaRelation *target,
                   DbaWriteKind kind)
{
  for (guint i = 0; kind != DBA_WRITE_INSERT && i < catalog->tables->len; i++)
    warn_of_keys (approval, catalog->tables->pdata[i], target, kind);

  for (guint i = 0; i < catalog->routines->len; i++)
    {
      const DbaRoutine *routine = catalog->routines->pdata[i];

      if (g_strcmp0 (routine->table, target->name) == 0
          && g_str_equal (routine->schema, target->schema))
        {
          dba_approval_warn (approval, _ ("“%s” has triggers, which may change other rows."),
                             target->name);
          return;
        }
    }
}

static void
warn_of_copying (DbaApproval *approval, DbaPassage *passage)
{
  g_autoptr (GHashTable) stored = dba_analysis_dup_all_origins (passage->analysis);
  g_autofree char *masked = NULL;

  if (passage->policy->exposure != DBA_EXPOSURE_MASKED_ROWS || g_hash_table_size (stored) == 0)
    return;

  masked = dba_passage_list_masked (passage, stored);
  if (masked != NULL)
    dba_approval_warn (
        approval,
        _ ("It stores values of %s, which the model could then read in a column that "
           "is not masked."),
        masked);
}

static void
add_warnings (DbaApproval *approval, DbaPassage *passage, const DbaPreview *preview)
{
  g_autoptr (DbaCatalog) catalog = dba_connection_load_catalog (
      dba_guard_get_connection (passage->guard), FALSE, passage->cancellable, NULL);
  const DbaRelation *irreversible = find_irreversible (passage->analysis);
  GPtrArray *written = get_written (passage->analysis);

  if (preview->lacks_where)
    dba_approval_warn (approval, _ ("It has no WHERE clause, so no row is left out."));
  if (irreversible != NULL)
    dba_approval_warn (approval,
                       _ ("“%s” cannot roll back: a failure would leave it half changed."),
                       irreversible->name);
  if (preview->replaces)
    dba_approval_warn (approval, _ ("It may overwrite rows that already exist."));
  for (guint i = 0; catalog != NULL && i < written->len; i++)
    warn_of_followers (approval, catalog, written->pdata[i], preview->kind);
  warn_of_copying (approval, passage);
}

static DbaApproval *
new_approval (DbaPassage *passage, const DbaPreview *preview)
{
  DbaApproval *approval =
      dba_approval_new (DBA_APPROVAL_WRITE, dba_guard_get_name (passage->guard), passage->sql);

  approval->n_rows = count_rows (passage, preview);
  approval->exact = preview->exact && approval->n_rows >= 0 && !has_view_target (passage->analysis);
  approval->sample = peek (passage, preview->sample_sql, SAMPLE_ROWS);
  add_warnings (approval, passage, preview);
  return approval;
}

static gboolean
check_count (const DbaApproval *approval, gint64 n_rows, gboolean undone, GError **error)
{
  if (!approval->exact || n_rows == approval->n_rows)
    return TRUE;

  if (undone)
    return dba_analysis_refuse (
        error, _ ("Send it again, to have the new count approved."),
        _ ("Rows approved: %ld. Rows it now matches: %ld. Nothing was changed"),
        (long) approval->n_rows, (long) n_rows);

  g_set_error (
      error, DBA_ERROR, DBA_ERROR_FAILED,
      _ ("Rows approved: %ld. Rows changed: %ld. The table cannot roll back, so the change "
         "stays"),
      (long) approval->n_rows, (long) n_rows);
  return FALSE;
}

/* What it returns is not shown: the model could not have it unmasked. */
static gboolean
run (DbaPassage *passage, gint64 *n_affected, GError **error)
{
  DbaStatement statement = { passage->sql, .timeout_ms = passage->policy->timeout_ms };
  g_autoptr (DbaCursor) cursor =
      dba_session_execute (passage->session, &statement, passage->cancellable, error);

  while (cursor != NULL && dba_cursor_next (cursor, error) != NULL)
    ;
  if (*error != NULL)
    return FALSE;

  *n_affected = dba_cursor_get_n_affected (cursor);
  return TRUE;
}

static gboolean
write_rows (DbaPassage *passage, const DbaApprover *approver, gint64 *n_affected, GError **error)
{
  g_autoptr (DbaPreview) preview = NULL;
  g_autoptr (DbaApproval) approval = NULL;
  gboolean reversible = FALSE;

  if (!dba_passage_check (passage, DBA_SESSION_READ, error))
    return FALSE;

  dba_passage_release (passage);
  preview = dba_preview_new (passage->tokens);
  approval = new_approval (passage, preview);
  if (g_cancellable_set_error_if_cancelled (passage->cancellable, error)
      || !dba_passage_ask (passage, approver, approval, NULL, error)
      || !dba_passage_log (passage, DBA_AUDIT_APPROVED, approval->n_rows, NULL, error))
    return FALSE;

  /* What cannot be undone is counted again beforehand. The policy, too, may have changed. */
  reversible = find_irreversible (passage->analysis) == NULL;
  if ((!reversible && !check_count (approval, count_rows (passage, preview), TRUE, error))
      || !dba_passage_check (passage, DBA_SESSION_WRITE, error))
    return FALSE;

  if (run (passage, n_affected, error) && check_count (approval, *n_affected, reversible, error)
      && dba_session_commit (passage->session, passage->cancellable, error))
    return TRUE;

  dba_passage_release (passage);
  dba_passage_hide_error (passage, error);
  return FALSE;
}

gboolean
dba_guard_write (DbaGuard *self, const DbaGuardRequest *request, gint64 *n_affected,
                 GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaPassage) passage =
      dba_passage_new (self, DBA_INTENT_WRITE, request->sql, cancellable);
  GError *failure = NULL;

  if (!write_rows (passage, request->approver, n_affected, &failure))
    {
      dba_passage_fail (passage, failure, error);
      return FALSE;
    }

  dba_passage_log (passage, DBA_AUDIT_COMMITTED, *n_affected, NULL, NULL);
  dba_findings_expire (dba_guard_get_findings (self));
  return TRUE;
}
