/* An import has no statement to analyse: we write all of its SQL, for one table that is named. */

#include "guard/dba-guard-import.h"

#include "base/dba-error.h"
#include "db/dba-analyzer.h"
#include "guard/dba-guard-system.h"
#include "guard/dba-passage.h"
#include "guard/dba-scope.h"

#include <glib/gi18n.h>

#define SAMPLE_ROWS 5

gboolean
dba_guard_check_import (DbaGuard *self, GError **error)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self);

  return policy->allow_writes
         || dba_analysis_refuse (
             error, _ ("Allow writes in the connection's safety settings, or with --allow-writes."),
             _ ("This connection is read-only"));
}

DbaImport *
dba_guard_prepare_import (DbaGuard *self, DbaCsv *csv, const char *table, GCancellable *cancellable,
                          GError **error)
{
  DbaConnection *connection = dba_guard_get_connection (self);
  g_autoptr (DbaCatalog) catalog =
      dba_connection_load_catalog (connection, TRUE, cancellable, error);

  return catalog != NULL ? dba_import_new (connection, catalog, csv, table, error) : NULL;
}

/* The refusal is the same whether or not there is such a table. */
static gboolean
check_scope (DbaGuard *self, DbaImport *import, GError **error)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self);
  g_autoptr (DbaScope) scope = dba_scope_new_for_catalog (policy, import->catalog);
  gboolean is_default = g_strcmp0 (import->schema, import->catalog->default_schema) == 0;

  return scope == NULL || dba_scope_has (import->schema, import->name, is_default, scope)
         || dba_analysis_refuse (error,
                                 _ ("The person can widen the scope, or import it themselves."),
                                 _ ("A table of that name is outside the agent's scope"));
}

static DbaApproval *
new_approval (DbaPassage *passage, DbaImport *import)
{
  DbaApproval *approval =
      dba_approval_new (DBA_APPROVAL_IMPORT, dba_guard_get_name (passage->guard), passage->sql);
  g_auto (GStrv) notes = dba_csv_dup_notes (import->csv);

  approval->n_rows = import->csv->n_rows;
  approval->exact = TRUE;
  approval->sample = dba_csv_fetch_head (import->csv, (DbaValueType *) import->types->data,
                                         SAMPLE_ROWS, passage->cancellable, NULL);
  for (char **note = notes; *note != NULL; note++)
    dba_approval_warn (approval, "%s", *note);

  return approval;
}

static void
describe (DbaPassage *passage, DbaImport *import)
{
  g_free (passage->sql);
  passage->sql = dba_import_describe (import);
}

/* The whole file is read first, so that what is approved is what runs. */
static gboolean
admit (DbaPassage *passage, DbaImport *import, const DbaImportRequest *request, GError **error)
{
  DbaGuard *guard = passage->guard;
  g_autoptr (DbaApproval) approval = NULL;

  if (!dba_guard_check_import (guard, error)
      || (!request->by_person
          && (!check_scope (guard, import, error)
              || !dba_csv_survey (import->csv, request->progress, passage->cancellable, error)))
      || !dba_import_settle (import, request->progress, passage->cancellable, error))
    return FALSE;

  describe (passage, import);
  if (request->by_person)
    return dba_passage_log (passage, DBA_AUDIT_STATEMENT, -1, NULL, error);

  approval = new_approval (passage, import);
  if (request->warning != NULL)
    dba_approval_warn (approval, "%s", request->warning);

  return dba_passage_ask (passage, request->approver, approval, NULL, error)
         && dba_passage_log (passage, DBA_AUDIT_APPROVED, approval->n_rows, NULL, error)
         && dba_guard_check_import (guard, error) && check_scope (guard, import, error);
}

gboolean
dba_guard_import (DbaGuard *self, DbaImport *import, const DbaImportRequest *request,
                  guint64 *n_rows, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaPassage) passage = dba_passage_new (
      self, request->by_person ? DBA_INTENT_OWN_READ : DBA_INTENT_WRITE, "", cancellable);
  g_autoptr (DbaCatalog) catalog = NULL;
  GError *failure = NULL;

  describe (passage, import);
  if (!admit (passage, import, request, &failure)
      || !dba_import_run (import, n_rows, request->progress, cancellable, &failure))
    {
      dba_passage_log_error (passage, failure);

      /* A constraint or a trigger may quote the rows that are there. */
      if (!request->by_person && import->table != NULL)
        dba_guard_withhold_error (self, &failure);
      g_propagate_error (error, failure);
      return FALSE;
    }

  describe (passage, import);
  dba_passage_log (passage, DBA_AUDIT_COMMITTED, *n_rows, NULL, NULL);
  dba_findings_expire (dba_guard_get_findings (self));
  catalog = dba_connection_load_catalog (import->connection, TRUE, NULL, NULL);
  return TRUE;
}
