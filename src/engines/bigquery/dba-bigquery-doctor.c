/* Google keeps the servers well, so these checks are about cost. None of them is billed. */

#include "db/dba-doctor.h"

#include "db/dba-catalog-loader.h"
#include "db/dba-check-rows.h"
#include "engines/bigquery/dba-bigquery.h"

#include <glib/gi18n.h>

#define LARGE_TABLE_BYTES (100LL * 1000 * 1000 * 1000)
#define LONG_SECONDS 600
#define N_TOP_JOBS 20

static DbaResult *
fetch_server (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  DbaBigquery *api = dba_session_get_native (session);
  DbaResult *rows = dba_check_rows_new ("version _default_schema");

  dba_check_rows_take (rows, g_strdup ("BigQuery"), g_strdup (api->dataset));

  return dba_check_rows_finish (rows);
}

typedef struct
{
  char *id;
  char *query;
  gint64 seconds; /* since it began */
  gint64 billed_bytes;
} Job;

static void
clear_job (gpointer job)
{
  g_free (((Job *) job)->id);
  g_free (((Job *) job)->query);
}

static Job
read_job (DbaJsonSpan json)
{
  DbaJsonSpan figures = dba_json_span_get (json, "statistics");
  gint64 now_ms = g_get_real_time () / 1000;
  gint64 start_ms = dba_json_span_get_int (dba_json_span_get (figures, "startTime"), now_ms);

  return (Job){
    dba_json_span_dup_text (dba_json_span_find (json, "jobReference", "jobId", NULL)),
    dba_json_span_dup_text (dba_json_span_find (json, "configuration", "query", "query", NULL)),
    MAX (now_ms - start_ms, 0) / 1000,
    dba_json_span_get_int (dba_json_span_find (figures, "query", "totalBytesBilled", NULL), 0),
  };
}

static int
put_larger_first (gint64 a, gint64 b)
{
  return (a < b) - (a > b);
}

static int
compare_jobs (gconstpointer a, gconstpointer b, gpointer offset)
{
  return put_larger_first (G_STRUCT_MEMBER (gint64, a, GPOINTER_TO_SIZE (offset)),
                           G_STRUCT_MEMBER (gint64, b, GPOINTER_TO_SIZE (offset)));
}

/* The account's newest Jobs, sorted by their member at @offset. */
static GArray *
list_jobs (DbaSession *session, const char *state, gsize offset, guint timeout_ms,
           GCancellable *cancellable, GError **error)
{
  DbaBigquery *api = dba_bigquery_enter (session, timeout_ms, cancellable);
  g_autoptr (GString) path = dba_bigquery_build_path (api->billing_project, "jobs", NULL);
  g_autoptr (DbaBigqueryReply) reply = NULL;
  DbaJsonSpan list = { 0 };
  GArray *jobs = NULL;

  g_string_append_printf (path, "?projection=full&maxResults=200&stateFilter=%s", state);
  reply = dba_bigquery_call (api, path->str, NULL, error);
  dba_bigquery_leave (api, error);
  if (reply == NULL)
    return NULL;

  list = dba_json_span_get (reply->json, "jobs");
  jobs = g_array_new (FALSE, FALSE, sizeof (Job));
  g_array_set_clear_func (jobs, clear_job);
  for (DbaJsonSpan json = { 0 }; dba_json_span_next (list, NULL, &json);)
    {
      Job job = read_job (json);

      g_array_append_val (jobs, job);
    }
  g_array_sort_with_data (jobs, compare_jobs, GSIZE_TO_POINTER (offset));

  return jobs;
}

static DbaResult *
fetch_running (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) jobs =
      list_jobs (session, "running", offsetof (Job, seconds), timeout_ms, cancellable, error);
  DbaResult *rows = NULL;

  if (jobs == NULL)
    return NULL;

  rows = dba_check_rows_new ("session _object query grade_long_job state_seconds");
  for (guint i = 0; i < jobs->len; i++)
    {
      const Job *job = &g_array_index (jobs, Job, i);

      dba_check_rows_take (rows, g_strdup (job->id), g_strdup (job->id), g_strdup (job->query),
                           dba_check_dup_grade (job->seconds >= LONG_SECONDS, DBA_SEVERITY_NOTICE),
                           dba_check_dup_number (job->seconds));
    }

  return dba_check_rows_finish (rows);
}

static DbaResult *
fetch_costliest (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) jobs =
      list_jobs (session, "done", offsetof (Job, billed_bytes), timeout_ms, cancellable, error);
  DbaResult *rows = NULL;

  if (jobs == NULL)
    return NULL;

  rows = dba_check_rows_new ("query billed_bytes");
  for (guint i = 0; i < MIN (jobs->len, N_TOP_JOBS); i++)
    {
      const Job *job = &g_array_index (jobs, Job, i);

      if (job->billed_bytes > 0)
        dba_check_rows_take (rows, g_strdup (job->query), dba_check_dup_number (job->billed_bytes));
    }

  return dba_check_rows_finish (rows);
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  return put_larger_first ((*(DbaTable *const *) a)->size_bytes,
                           (*(DbaTable *const *) b)->size_bytes);
}

static DbaResult *
fetch_sizes (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCatalog) catalog = dba_catalog_load (session, cancellable, error);
  DbaResult *rows = NULL;

  if (catalog == NULL)
    return NULL;

  rows = dba_check_rows_new ("schema_name table_name row_count grade_unpartitioned size_bytes");
  g_ptr_array_sort (catalog->tables, compare_sizes); /* nobody else has this catalog */
  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];
      gboolean is_ill = table->size_bytes >= LARGE_TABLE_BYTES && table->indexes->len == 0;

      if (table->size_bytes >= 0)
        dba_check_rows_take (rows, g_strdup (table->schema), g_strdup (table->name),
                             dba_check_dup_number (MAX (table->row_estimate, 0)),
                             dba_check_dup_grade (is_ill, DBA_SEVERITY_NOTICE),
                             dba_check_dup_number (table->size_bytes));
    }

  return dba_check_rows_finish (rows);
}

static const DbaCheck checks[] = {
  { "server", N_ ("Server"), .is_record = TRUE, .fetch = fetch_server },
  { "sessions", N_ ("Running Jobs"), N_ ("Those of this account."), .fetch = fetch_running },
  { "statements", N_ ("Costliest Statements"), N_ ("Among this account’s last 200 jobs."),
    .is_about_statements = TRUE, .fetch = fetch_costliest },
  { "sizes", N_ ("Sizes of Tables"), .fetch = fetch_sizes },
  { 0 },
};

static const DbaAilment ailments[] = {
  { "long_job", N_ ("Job {=session} has run for {state_seconds}"),
    N_ ("It holds slots that other jobs may be waiting for."),
    N_ ("A job that is cancelled may still be billed.") },
  { "unpartitioned", N_ ("Table {table_name} is neither partitioned nor clustered"),
    N_ ("It holds {size_bytes}, and no filter spares a query any of its rows."),
    N_ ("Partitions take a new copy of the table, which is billed as one scan of it.") },
  { 0 },
};

const DbaDoctor dba_bigquery_doctor = {
  .checks = checks,
  .remedies = (const DbaRemedy[]){ { 0 } },
  .ailments = ailments,
};
