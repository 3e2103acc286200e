/* Google keeps the servers well, so these checks are about cost. None of them is billed. */

#include "db/dba-doctor.h"

#include "db/dba-catalog-loader.h"
#include "engines/bigquery/dba-bigquery.h"

#include <glib/gi18n.h>

#define LARGE_TABLE_BYTES (100LL * 1000 * 1000 * 1000)
#define LONG_SECONDS 600
#define N_TOP_JOBS 20

/* Rows are gathered as arrays of text, and sorted by the number in their first cell. */
static GPtrArray *
new_rows (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
}

static GPtrArray *
add_row (GPtrArray *rows, gint64 figure)
{
  GPtrArray *row = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (row, g_strdup_printf ("%" G_GINT64_FORMAT, figure));
  g_ptr_array_add (rows, row);
  return row;
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  gint64 left = g_ascii_strtoll ((*(GPtrArray *const *) a)->pdata[0], NULL, 10);
  gint64 right = g_ascii_strtoll ((*(GPtrArray *const *) b)->pdata[0], NULL, 10);

  return (left < right) - (left > right);
}

/* The first cell becomes the last column. */
static DbaResult *
finish_rows (GPtrArray *rows, const char *const *names, guint limit)
{
  guint n_columns = g_strv_length ((GStrv) names);
  g_autofree DbaColumn *columns = g_new0 (DbaColumn, n_columns);
  g_autofree DbaCell *cells = g_new0 (DbaCell, n_columns);
  DbaResult *result = NULL;

  for (guint i = 0; i < n_columns; i++)
    columns[i] = (DbaColumn){ names[i], "",
                              g_regex_match_simple ("_(bytes|count|seconds)$", names[i], 0, 0)
                                  ? DBA_KIND_NUMBER
                                  : DBA_KIND_TEXT };
  result = dba_result_new (columns, n_columns);

  g_ptr_array_sort (rows, compare_rows);
  for (guint i = 0; i < MIN (rows->len, limit); i++)
    {
      for (guint j = 0; j < n_columns; j++)
        {
          const char *text = ((GPtrArray *) rows->pdata[i])->pdata[(j + 1) % n_columns];

          cells[j] =
              text != NULL ? (DbaCell){ text, strlen (text), columns[j].kind } : (DbaCell){ 0 };
        }
      dba_result_append (result, cells, NULL);
    }

  dba_result_finish (result, DBA_RESULT_COMPLETE, 0);
  return result;
}

static DbaResult *
fetch_server (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  static const char *const names[] = { "version", "_default_schema", "_rank", NULL };
  DbaBigquery *api = dba_session_get_native (session);
  g_autoptr (GPtrArray) rows = new_rows ();
  GPtrArray *row = add_row (rows, 0);

  g_ptr_array_add (row, g_strdup ("BigQuery"));
  g_ptr_array_add (row, g_strdup (api->dataset));
  return finish_rows (rows, names, 1);
}

/* One page of the account's own jobs, newest first. */
static DbaBigqueryReply *
list_jobs (DbaSession *session, const char *state, guint timeout_ms, GCancellable *cancellable,
           GError **error)
{
  DbaBigquery *api = dba_bigquery_enter (session, timeout_ms, cancellable);
  g_autoptr (GString) path = dba_bigquery_build_path (api->billing_project, "jobs", NULL);
  DbaBigqueryReply *reply = NULL;

  g_string_append_printf (path, "?projection=full&maxResults=200&stateFilter=%s", state);
  reply = dba_bigquery_call (api, path->str, NULL, error);
  dba_bigquery_leave (api, error);
  return reply;
}

static char *
dup_query (DbaJsonSpan job)
{
  return dba_json_span_dup_text (dba_json_span_find (job, "configuration", "query", "query", NULL));
}

static void
add_running (GPtrArray *rows, DbaJsonSpan job)
{
  gint64 now_ms = g_get_real_time () / 1000;
  gint64 start_ms =
      dba_json_span_get_int (dba_json_span_find (job, "statistics", "startTime", NULL), now_ms);
  g_autofree char *id =
      dba_json_span_dup_text (dba_json_span_find (job, "jobReference", "jobId", NULL));
  GPtrArray *row = add_row (rows, MAX (now_ms - start_ms, 0) / 1000);

  g_ptr_array_add (row, g_strdup (id));
  g_ptr_array_add (row, g_strdup (id));
  g_ptr_array_add (row, dup_query (job));
  g_ptr_array_add (row, g_strdup (now_ms - start_ms >= LONG_SECONDS * 1000LL ? "1" : NULL));
}

static DbaResult *
fetch_running (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  static const char *const names[] = { "session",        "_object",       "query",
                                       "grade_long_job", "state_seconds", NULL };
  g_autoptr (DbaBigqueryReply) reply =
      list_jobs (session, "running", timeout_ms, cancellable, error);
  g_autoptr (GPtrArray) rows = new_rows ();
  DbaJsonSpan jobs = { 0 };

  if (reply == NULL)
    return NULL;

  jobs = dba_json_span_get (reply->json, "jobs");
  for (DbaJsonSpan job = { 0 }; dba_json_span_next (jobs, NULL, &job);)
    add_running (rows, job);
  return finish_rows (rows, names, G_MAXUINT);
}

static DbaResult *
fetch_costliest (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  static const char *const names[] = { "query", "billed_bytes", NULL };
  g_autoptr (DbaBigqueryReply) reply = list_jobs (session, "done", timeout_ms, cancellable, error);
  g_autoptr (GPtrArray) rows = new_rows ();
  DbaJsonSpan jobs = { 0 };

  if (reply == NULL)
    return NULL;

  jobs = dba_json_span_get (reply->json, "jobs");
  for (DbaJsonSpan job = { 0 }; dba_json_span_next (jobs, NULL, &job);)
    {
      gint64 n_bytes = dba_json_span_get_int (
          dba_json_span_find (job, "statistics", "query", "totalBytesBilled", NULL), 0);

      if (n_bytes > 0)
        g_ptr_array_add (add_row (rows, n_bytes), dup_query (job));
    }

  return finish_rows (rows, names, N_TOP_JOBS);
}

static void
add_size (GPtrArray *rows, const DbaTable *table)
{
  GPtrArray *row = add_row (rows, table->size_bytes);

  g_ptr_array_add (row, g_strdup (table->schema));
  g_ptr_array_add (row, g_strdup (table->name));
  g_ptr_array_add (row, g_strdup_printf ("%" G_GINT64_FORMAT, MAX (table->row_estimate, 0)));
  g_ptr_array_add (
      row,
      g_strdup (table->size_bytes >= LARGE_TABLE_BYTES && table->indexes->len == 0 ? "1" : NULL));
}

static DbaResult *
fetch_sizes (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  static const char *const names[] = { "schema_name",         "table_name", "row_count",
                                       "grade_unpartitioned", "size_bytes", NULL };
  g_autoptr (DbaCatalog) catalog = dba_catalog_load (session, cancellable, error);
  g_autoptr (GPtrArray) rows = new_rows ();

  if (catalog == NULL)
    return NULL;

  for (guint i = 0; i < catalog->tables->len; i++)
    if (((DbaTable *) catalog->tables->pdata[i])->size_bytes >= 0)
      add_size (rows, catalog->tables->pdata[i]);
  return finish_rows (rows, names, G_MAXUINT);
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
