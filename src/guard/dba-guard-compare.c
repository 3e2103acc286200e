#include "guard/dba-guard-compare.h"

#include "db/dba-indexer.h"
#include "guard/dba-passage.h"

#include <glib/gi18n.h>

static DbaSession *
begin_snapshot (DbaPassage *passage, GError **error)
{
  DbaConnection *connection = dba_guard_get_connection (passage->guard);
  const DbaIndexer *indexer = dba_connection_get_engine (connection)->indexer;
  const char *const *sql = indexer != NULL ? indexer->snapshot_statements : NULL;
  g_autoptr (DbaSession) session =
      dba_connection_begin (connection, DBA_SESSION_READ, passage->cancellable, error);

  for (; session != NULL && sql != NULL && *sql != NULL; sql++)
    if (!dba_indexer_run (session, *sql, 0, passage->cancellable, error))
      return NULL;

  return g_steal_pointer (&session);
}

/* Each is checked again in the session that runs it. */
static DbaComparison *
compare (DbaPassage **passages, const DbaCompareRequest *request, guint *culprit, GError **error)
{
  const DbaEngine *engine = dba_guard_get_engine (passages[0]->guard);
  g_autoptr (DbaSession) session = NULL;
  DbaStatement statements[2];

  for (guint i = 0; i < 2; i++)
    {
      *culprit = i;
      if (!dba_passage_admit (passages[i], request->approver, error))
        return NULL;
      dba_passage_release (passages[i]);
    }
  if ((session = begin_snapshot (passages[0], error)) == NULL)
    return NULL;

  for (guint i = 0; i < 2; i++)
    {
      *culprit = i;
      if (!dba_passage_check_in (passages[i], session, error))
        return NULL;

      dba_passage_release (passages[i]);
      dba_passage_log_start (passages[i], _ ("Run several times, to compare a rewrite"));
      statements[i] =
          (DbaStatement){ passages[i]->sql,
                          .timeout_ms = passages[i]->policy->timeout_ms ?: request->timeout_ms };
    }

  return dba_comparison_new (session, engine->dialect, statements, engine->bills_queries, culprit,
                             passages[0]->cancellable, error);
}

static gboolean
show_examples (DbaPassage **passages, DbaComparison *comparison, guint max_rows,
               DbaReading **examples, GError **error)
{
  for (guint i = 0; i < 2; i++)
    if (comparison->difference.n_rows[i] > 0
        && (examples[i] =
                dba_passage_show (passages[i], comparison->difference.examples[i], max_rows, error))
               == NULL)
      return FALSE;

  return TRUE;
}

DbaComparison *
dba_guard_compare (DbaGuard *self, const DbaCompareRequest *request, DbaReading *examples[2],
                   GCancellable *cancellable, GError **error)
{
  DbaIntent intent = request->by_person ? DBA_INTENT_OWN_READ : DBA_INTENT_READ;
  g_autoptr (DbaPassage) original = dba_passage_new (self, intent, request->sql[0], cancellable);
  g_autoptr (DbaPassage) rewrite = dba_passage_new (self, intent, request->sql[1], cancellable);
  DbaPassage *passages[] = { original, rewrite };
  GError *failure = NULL;
  guint culprit = 0;
  g_autoptr (DbaComparison) comparison = compare (passages, request, &culprit, &failure);

  if (comparison != NULL
      && (request->by_person
          || show_examples (passages, comparison, request->max_rows, examples, &failure)))
    return g_steal_pointer (&comparison);

  dba_passage_report (passages[culprit], &failure);
  g_propagate_prefixed_error (error, failure,
                              "%s: ", culprit == 0 ? _ ("The original") : _ ("The rewrite"));
  return NULL;
}
