#include "engines/influxdb/dba-influxql-catalog.h"

#include "db/dba-check-rows.h"
#include "db/dba-doctor.h"
#include "engines/influxdb/dba-go-duration.h"

#include <glib/gi18n.h>
#include <math.h>

/* The server's default limits are ten times the second, and a quarter more than the first. */
#define MANY_SERIES 800000
#define MANY_SERIES_IN_ONE 100000

static char *
dup_text (GPtrArray *rows, guint index, const char *column)
{
  return g_strdup (g_hash_table_lookup (rows->pdata[index], column));
}

static gint64
get_seconds (GPtrArray *rows, guint index, const char *column)
{
  double ms = dba_go_duration_to_ms (dba_influxql_get (rows, index, column));

  return isnan (ms) ? -1 : (gint64) (ms / 1000);
}

/* Only an administrator may ask for the uptime. */
static DbaResult *
fetch_server (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  DbaInflux *client = dba_session_get_native (session);
  g_autoptr (GPtrArray) system = dba_influxql_ask (
      &(DbaInfluxAsker){ session, timeout_ms, cancellable }, "SHOW DIAGNOSTICS FOR 'system'");
  DbaResult *rows = dba_check_rows_new ("version uptime_seconds _default_schema");

  dba_check_rows_take (rows, g_strdup (client->version),
                       dba_check_dup_number (system != NULL && system->len > 0
                                                 ? get_seconds (system, 0, "uptime")
                                                 : -1),
                       g_strdup (client->address->database));
  return dba_check_rows_finish (rows);
}

typedef void (*RowFunc) (DbaResult *rows, const char *database, GPtrArray *answer, guint index);

static DbaResult *
fetch_each (const DbaInfluxAsker *asker, const char *columns, const char *subject, RowFunc add)
{
  g_auto (GStrv) databases = dba_influxql_list_databases (asker);
  g_autoptr (DbaResult) rows = dba_check_rows_new (columns);

  for (char **database = databases; database != NULL && *database != NULL; database++)
    {
      g_autofree char *on = dba_influxql_quote (*database);
      g_autoptr (GPtrArray) answer = dba_influxql_ask (asker, "SHOW %s ON %s", subject, on);

      if (answer == NULL)
        return NULL;
      for (guint i = 0; i < answer->len; i++)
        add (rows, *database, answer, i);
    }

  return databases != NULL ? dba_check_rows_finish (g_steal_pointer (&rows)) : NULL;
}

static void
add_policy (DbaResult *rows, const char *database, GPtrArray *answer, guint index)
{
  gint64 seconds = get_seconds (answer, index, "duration");
  gboolean is_default = g_str_equal (dba_influxql_get (answer, index, "default"), "true");

  dba_check_rows_take (
      rows, g_strdup (database), g_strdup (database), dup_text (answer, index, "name"),
      dba_check_dup_number (seconds > 0 ? seconds : -1), dup_text (answer, index, "default"),
      dba_check_dup_grade (seconds == 0 && is_default, DBA_SEVERITY_NOTICE));
}

static DbaResult *
fetch_policies (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  return fetch_each (&(DbaInfluxAsker){ session, timeout_ms, cancellable, error },
                     "database_name _object policy_name kept_seconds is_default grade_kept_forever",
                     "RETENTION POLICIES", add_policy);
}

static void
add_estimate (DbaResult *rows, const char *database, GPtrArray *answer, guint index)
{
  gint64 n_series = atoll (dba_influxql_get (answer, index, "cardinality estimation"));

  dba_check_rows_take (rows, g_strdup (database), g_strdup (database),
                       dba_check_dup_number (n_series),
                       dba_check_dup_grade (n_series >= MANY_SERIES, DBA_SEVERITY_WARNING));
}

static DbaResult *
fetch_series (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  return fetch_each (&(DbaInfluxAsker){ session, timeout_ms, cancellable, error },
                     "database_name _object series grade_many_series", "SERIES CARDINALITY",
                     add_estimate);
}

static void
add_count (DbaResult *rows, const char *database, GPtrArray *answer, guint index)
{
  gint64 n_series = atoll (dba_influxql_get (answer, index, "count"));

  dba_check_rows_take (rows, g_strdup (database),
                       dup_text (answer, index, DBA_INFLUXQL_MEASUREMENT),
                       dba_check_dup_number (n_series),
                       dba_check_dup_grade (n_series >= MANY_SERIES_IN_ONE, DBA_SEVERITY_NOTICE));
}

static DbaResult *
fetch_measurements (DbaSession *session, guint timeout_ms, GCancellable *cancellable,
                    GError **error)
{
  return fetch_each (&(DbaInfluxAsker){ session, timeout_ms, cancellable, error },
                     "schema_name table_name series grade_wide_measurement",
                     "SERIES EXACT CARDINALITY", add_count);
}

static DbaResult *
fetch_sessions (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) queries = dba_influxql_ask (
      &(DbaInfluxAsker){ session, timeout_ms, cancellable, error }, "SHOW QUERIES");
  DbaResult *rows = NULL;

  if (queries == NULL)
    return NULL;

  rows = dba_check_rows_new ("session _object state_seconds query");
  for (guint i = 0; i < queries->len; i++)
    if (!g_str_equal (dba_influxql_get (queries, i, "query"), "SHOW QUERIES"))
      dba_check_rows_take (rows, dup_text (queries, i, "qid"), dup_text (queries, i, "qid"),
                           dba_check_dup_number (get_seconds (queries, i, "duration")),
                           dup_text (queries, i, "query"));

  return dba_check_rows_finish (rows);
}

static void
judge_sessions (DbaExam *exam, GPtrArray *rows)
{
  gint64 limit = atoll (dba_exam_look_up (exam, NULL, "long_seconds"));

  for (guint i = 0; i < rows->len; i++)
    if (dba_exam_row_get_int (rows->pdata[i], "state_seconds", 0) >= limit)
      dba_exam_add_finding (exam, "long_query", DBA_SEVERITY_WARNING, rows->pdata[i]);
}

static const DbaCheck checks[] = {
  { "server", N_ ("Server"), .is_record = TRUE, .fetch = fetch_server },
  { "sessions", N_ ("Running Queries"), .judge = judge_sessions, .fetch = fetch_sessions },
  { "series", N_ ("Series"), N_ ("The counts are the server’s estimates."), .fetch = fetch_series },
  { "retention", N_ ("Retention Policies"), .fetch = fetch_policies },
  { "measurements", N_ ("Series of Each Measurement"), .is_deep = TRUE,
    .fetch = fetch_measurements },
  { 0 },
};

static const DbaAilment ailments[] = {
  { "long_query", N_ ("Query {=session} has run for {state_seconds}"),
    N_ ("It holds memory for each series that it reads."),
    N_ ("Stopping it loses its work so far. It may be a report that is meant to take this long.") },
  { "many_series", N_ ("Database {database_name} has about {series} series"),
    N_ ("The index grows with each. By default the one in memory takes no more than a million."),
    N_ ("A tag with many values is better stored as a field, which is slower to filter by. A deep "
        "scan finds the measurement.") },
  { "wide_measurement", N_ ("Measurement {table_name} has {series} series"),
    N_ ("One of its tags probably holds an identifier or another value that seldom repeats."),
    N_ ("Such a value is better stored as a field, which is slower to filter by.") },
  { "kept_forever", N_ ("Database {database_name} keeps its points forever"),
    N_ ("Its default retention policy, {policy_name}, has no duration, so it can only grow."),
    N_ ("Giving the policy a duration deletes all older points for good.") },
  { 0 },
};

static const DbaRemedy remedies[] = {
  { "long_query", "KILL QUERY {=session};" },
  { 0 },
};

const DbaDoctor dba_influxql_doctor = { checks, remedies, ailments };
