#include "engines/flux/dba-flux-catalog.h"

#include "db/dba-check-rows.h"
#include "db/dba-doctor.h"

#include <glib/gi18n.h>

#define MANY_SERIES 1000000

typedef struct
{
  DbaResult *rows;
  const char *bucket; /* NULL for any */
} Listing;

static DbaResult *
fetch_server (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  DbaInflux *client = dba_session_get_native (session);
  DbaResult *rows = dba_check_rows_new ("version _default_schema");

  dba_check_rows_take (rows, g_strdup (client->version), g_strdup (client->address->database));
  return dba_check_rows_finish (rows);
}

static void
add_retention (DbaFluxReader *row, gpointer data)
{
  Listing *listing = data;
  const char *name = dba_flux_reader_get (row, "name");
  gint64 seconds = atoll (dba_flux_reader_get (row, "retentionPeriod")) / 1000000000;

  if (listing->bucket != NULL ? g_str_equal (name, listing->bucket) : *name != '_')
    dba_check_rows_take (listing->rows, g_strdup (name), g_strdup (name),
                         dba_check_dup_number (seconds > 0 ? seconds : -1),
                         dba_check_dup_grade (seconds == 0, DBA_SEVERITY_NOTICE));
}

static DbaResult *
fetch_retention (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  DbaInflux *client = dba_session_get_native (session);
  g_autoptr (DbaResult) rows =
      dba_check_rows_new ("bucket_name _object kept_seconds grade_kept_forever");

  if (!dba_flux_ask (session, &(DbaStatement){ "buckets()", .timeout_ms = timeout_ms },
                     add_retention, &(Listing){ rows, client->address->database }, cancellable,
                     error))
    return NULL;

  return dba_check_rows_finish (g_steal_pointer (&rows));
}

static void
add_series (DbaFluxReader *row, gpointer data)
{
  Listing *listing = data;
  gint64 n_series = atoll (dba_flux_reader_get (row, "_value"));

  dba_check_rows_take (listing->rows, g_strdup (listing->bucket), g_strdup (listing->bucket),
                       dba_check_dup_number (n_series),
                       dba_check_dup_grade (n_series >= MANY_SERIES, DBA_SEVERITY_WARNING));
}

static DbaResult *
fetch_series (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) buckets = dba_flux_list_buckets (session, cancellable, error);
  g_autoptr (DbaResult) rows = dba_check_rows_new ("bucket_name _object series grade_many_series");

  for (guint i = 0; buckets != NULL && i < buckets->len; i++)
    {
      g_autofree char *quoted = dba_flux_quote (buckets->pdata[i]);
      g_autofree char *script = g_strdup_printf (
          "import \"influxdata/influxdb\"\ninfluxdb.cardinality(bucket: %s, start: -30d)", quoted);

      if (!dba_flux_ask (session, &(DbaStatement){ script, .timeout_ms = timeout_ms }, add_series,
                         &(Listing){ rows, buckets->pdata[i] }, cancellable, error))
        return NULL;
    }

  return buckets != NULL ? dba_check_rows_finish (g_steal_pointer (&rows)) : NULL;
}

static const DbaCheck checks[] = {
  { "server", N_ ("Server"), N_ ("InfluxDB 2 does not list the queries that it is running."),
    .is_record = TRUE, .fetch = fetch_server },
  { "series", N_ ("Series"), N_ ("Those with points in the last thirty days."),
    .fetch = fetch_series },
  { "retention", N_ ("Retention"), .fetch = fetch_retention },
  { 0 },
};

static const DbaAilment ailments[] = {
  { "many_series", N_ ("Bucket {bucket_name} has {series} series"),
    N_ ("The index, and the memory that a query needs, grow with each."),
    N_ ("A tag with many values is better stored as a field, which is slower to filter by.") },
  { "kept_forever", N_ ("Bucket {bucket_name} keeps its points forever"),
    N_ ("It has no retention period, so it can only grow."),
    N_ ("Giving it one deletes all older points for good.") },
  { 0 },
};

const DbaDoctor dba_flux_doctor = { checks, (const DbaRemedy[]){ { 0 } }, ailments };
