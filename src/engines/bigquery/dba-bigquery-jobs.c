/* A statement is a job. We choose its id, so that it can be cancelled before BigQuery has answered,
 * and so that a request that is repeated starts no second one. */

#include "engines/bigquery/dba-bigquery.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "sql/dba-tokens.h"

#include <glib/gi18n.h>

#define DOLLARS_PER_TIB 6.25 /* the list price on demand, in the US */
#define DRY_RUN_LIFE_US (5 * G_TIME_SPAN_SECOND)
#define POLL_PAUSE_US (100 * G_TIME_SPAN_MILLISECOND)
#define TIMEOUT_MARGIN_MS 5000

static void
set_digits (JsonObject *object, const char *name, gint64 number)
{
  g_autofree char *digits = g_strdup_printf ("%" G_GINT64_FORMAT, number);

  dba_json_set_string (object, name, digits);
}

static void
add_property (JsonArray *properties, const char *key, const char *value)
{
  JsonObject *property = dba_json_array_add_object (properties);

  dba_json_set_string (property, "key", key);
  dba_json_set_string (property, "value", value);
}

static void
add_surroundings (DbaBigquery *self, JsonObject *query)
{
  JsonArray *properties = dba_json_add_array (query, "connectionProperties");

  /* The default dataset does not say where other datasets are. */
  if (!g_str_equal (self->project, self->billing_project))
    add_property (properties, "dataset_project_id", self->project);
  if (self->session_id != NULL)
    add_property (properties, "session_id", self->session_id);
  if (self->dataset != NULL)
    {
      JsonObject *dataset = dba_json_add_object (query, "defaultDataset");

      dba_json_set_string (dataset, "projectId", self->project);
      dba_json_set_string (dataset, "datasetId", self->dataset);
    }
}

static const char *
get_location (DbaBigquery *self)
{
  return self->session_location
             ?: dba_address_get_option (dba_web_get_target (self->web)->address, "location");
}

static JsonObject *
build_job (DbaBigquery *self, const DbaStatement *statement, GError **error)
{
  g_autoptr (JsonObject) job = json_object_new ();
  JsonObject *reference = dba_json_add_object (job, "jobReference");
  JsonObject *query = dba_json_add_object (dba_json_add_object (job, "configuration"), "query");

  dba_json_set_string (reference, "projectId", self->billing_project);
  dba_json_set_string (reference, "location", get_location (self));
  dba_json_set_string (query, "query", statement->sql);
  json_object_set_boolean_member (query, "useLegacySql", FALSE);
  add_surroundings (self, query);

  return dba_bigquery_add_parameters (query, statement, error) ? g_steal_pointer (&job) : NULL;
}

static DbaBigqueryReply *
insert (DbaBigquery *self, const char *request, GError **error)
{
  g_autoptr (GString) path = dba_bigquery_build_path (self->billing_project, "jobs", NULL);
  g_autoptr (DbaBigqueryReply) job = dba_bigquery_call (self, path->str, request, error);
  DbaJsonSpan failure = { 0 };

  if (job == NULL)
    return NULL;

  failure = dba_json_span_find (job->json, "status", "errorResult", NULL);
  if (failure.text == NULL)
    return g_steal_pointer (&job);

  dba_bigquery_fail (error, dba_json_span_get (failure, "reason"),
                     dba_json_span_get (failure, "message"));
  return NULL;
}

static DbaBigqueryReply *
copy_reply (const DbaBigqueryReply *reply)
{
  DbaBigqueryReply *copy = g_new (DbaBigqueryReply, 1);

  copy->text = g_string_new_len (reply->json.text, reply->json.length);
  copy->json = (DbaJsonSpan){ copy->text->str, copy->text->len };
  return copy;
}

DbaBigqueryReply *
dba_bigquery_dry_run (DbaBigquery *self, const DbaStatement *statement, gboolean keep,
                      GError **error)
{
  g_autoptr (JsonObject) job = build_job (self, statement, error);
  g_autofree char *last_request = g_steal_pointer (&self->dry_request);
  g_autoptr (DbaBigqueryReply) last_reply = g_steal_pointer (&self->dry_reply);
  g_autofree char *request = NULL;
  DbaBigqueryReply *reply = NULL;
  GError *cause = NULL;

  if (job == NULL)
    return NULL;

  json_object_set_boolean_member (dba_json_get_object (job, "configuration"), "dryRun", TRUE);
  request = dba_json_object_to_string (job);
  if (!keep && g_strcmp0 (request, last_request) == 0 && g_get_monotonic_time () < self->dry_until)
    return g_steal_pointer (&last_reply);

  if ((reply = insert (self, request, &cause)) == NULL)
    {
      dba_bigquery_locate_error (&cause, statement->sql);
      g_propagate_error (error, cause);
    }
  else if (keep)
    {
      self->dry_request = g_steal_pointer (&request);
      self->dry_reply = copy_reply (reply);
      self->dry_until = g_get_monotonic_time () + DRY_RUN_LIFE_US;
    }

  return reply;
}

static DbaJsonSpan
get_figures (DbaJsonSpan answer)
{
  DbaJsonSpan figures = dba_json_span_find (answer, "statistics", "query", NULL);

  return figures.text != NULL ? figures : answer;
}

/* -1 where BigQuery will not say, as under a row access policy. */
static gint64
get_bytes (DbaJsonSpan answer)
{
  return dba_json_span_get_int (dba_json_span_get (get_figures (answer), "totalBytesProcessed"),
                                -1);
}

char *
dba_bigquery_dup_cost (DbaBigquery *self, DbaJsonSpan answer)
{
  gint64 n_bytes = get_bytes (answer);
  double dollars = DOLLARS_PER_TIB * n_bytes / (double) (1LL << 40);
  g_autofree char *size = g_format_size (MAX (n_bytes, 0));
  g_autofree char *cap = g_format_size (self->cap);

  if (dba_json_span_equals (dba_json_span_get (get_figures (answer), "cacheHit"), "true"))
    return g_strdup (_ ("free, from BigQuery’s cache"));
  if (n_bytes < 0)
    return g_strdup (_ ("BigQuery does not tell how much it scans"));
  if (self->cap > 0 && n_bytes > self->cap)
    return g_strdup_printf (_ ("scans %s, about $%.2f, which is over the cap of %s"), size, dollars,
                            cap);
  if (dollars < 0.01)
    return g_strdup_printf (_ ("scans %s, under $0.01"), size);

  return g_strdup_printf (_ ("scans %s, about $%.2f"), size, dollars);
}

static gboolean
fail_cap (DbaBigquery *self, DbaJsonSpan foreseen, GError **error)
{
  static const char reason[] = "\"bytesBilledLimitExceeded\"";
  g_autofree char *cost = dba_bigquery_dup_cost (self, foreseen);
  g_autofree char *message = g_strdup_printf (_ ("The query was not run: it %s."), cost);
  g_autoptr (GString) json = g_string_new (NULL);

  dba_json_append_string (json, message, -1);
  return dba_bigquery_fail (error, (DbaJsonSpan){ reason, strlen (reason) },
                            (DbaJsonSpan){ json->str, json->len });
}

static gboolean
is_own (DbaBigquery *self)
{
  return dba_web_get_target (self->web)->mode == DBA_SESSION_OWN;
}

static gboolean
check_dry_run (DbaBigquery *self, const DbaStatement *statement, GError **error)
{
  g_autoptr (DbaBigqueryReply) job = dba_bigquery_dry_run (self, statement, FALSE, error);
  g_autofree char *type = NULL;

  if (job == NULL)
    return FALSE;

  type = dba_json_span_dup_text (dba_json_span_get (get_figures (job->json), "statementType"));
  if (!is_own (self) && g_strcmp0 (type, "SELECT") != 0)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_REFUSED,
                   _ ("Only a SELECT may run here, and BigQuery reads this statement as %s"),
                   type ?: _ ("something else"));
      return FALSE;
    }

  if (statement->is_unasked && get_bytes (job->json) != 0)
    return dba_driver_fail (error, DBA_ERROR_REFUSED,
                            _ ("A query that nobody asked for must be free, and this is not"), NULL,
                            0);
  if (self->cap > 0 && get_bytes (job->json) > self->cap)
    return fail_cap (self, job->json, error);

  self->job_location =
      dba_json_span_dup_text (dba_json_span_find (job->json, "jobReference", "location", NULL));
  return TRUE;
}

static GString *
build_path (DbaBigquery *self, const char *collection, const char *verb)
{
  GString *path =
      dba_bigquery_build_path (self->billing_project, collection, self->job_id, verb, NULL);

  dba_web_add_option (path, "location", self->job_location ?: get_location (self));
  return path;
}

GString *
dba_bigquery_build_job_path (DbaBigquery *self, const char *collection)
{
  return build_path (self, collection, NULL);
}

/* To hang up would leave the job running, and billing. */
static gboolean
interrupt_cb (gpointer data)
{
  DbaBigquery *self = data;
  g_autoptr (GString) path = build_path (self, "jobs", "cancel");
  guint status = 0;
  g_autoptr (GString) answer =
      dba_web_fetch_aside (self->web, &(DbaWebRequest){ NULL, path->str, "{}" }, &status);

  self->is_running = answer == NULL || status != 200;
  return !self->is_running;
}

/* Variables, temporary tables and transactions live in a session, and have no dry run outside a
 * script. The cap still holds for them. */
static gboolean
is_about_session (const char *sql)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (&dba_dialect_bigquery, sql);

  return dba_tokens_are (tokens, 0, "DECLARE SET COMMIT ROLLBACK")
         || (dba_tokens_are (tokens, 0, "BEGIN")
             && (tokens->length == 1 || dba_tokens_are (tokens, 1, "TRANSACTION")))
         || (dba_tokens_are (tokens, 0, "CREATE")
             && dba_tokens_are (tokens, dba_tokens_are (tokens, 1, "OR") ? 3 : 1,
                                "TEMP TEMPORARY"));
}

static void
prepare_to_run (DbaBigquery *self, JsonObject *job, gboolean uses_cache, gboolean opens_session)
{
  g_autofree char *uuid = g_uuid_string_random ();
  JsonObject *reference = dba_json_get_object (job, "jobReference");
  JsonObject *configuration = dba_json_get_object (job, "configuration");
  JsonObject *query = dba_json_get_object (configuration, "query");

  self->job_id = g_strconcat ("dbagent-", uuid, NULL);
  dba_json_set_string (reference, "jobId", self->job_id);
  dba_json_set_string (reference, "location", self->job_location);
  json_object_set_boolean_member (query, "useQueryCache", uses_cache);
  if (opens_session)
    json_object_set_boolean_member (query, "createSession", TRUE);
  if (self->cap > 0)
    set_digits (query, "maximumBytesBilled", self->cap);

  /* In case this computer is gone by then. */
  if (self->watch->timeout_ms != G_MAXUINT)
    set_digits (configuration, "jobTimeoutMs",
                (gint64) self->watch->timeout_ms + TIMEOUT_MARGIN_MS);
}

static void
learn_from_job (DbaBigquery *self, DbaJsonSpan job)
{
  g_free (self->job_location);
  self->job_location =
      dba_json_span_dup_text (dba_json_span_find (job, "jobReference", "location", NULL));
  if (self->session_id != NULL)
    return;

  self->session_id = dba_json_span_dup_text (
      dba_json_span_find (job, "statistics", "sessionInfo", "sessionId", NULL));
  if (self->session_id != NULL)
    self->session_location = g_strdup (self->job_location);
}

/* An answer of BigQuery's own means that the job has ended, or never began. */
static void
note_failure (DbaBigquery *self, GError *cause, GError **error)
{
  self->is_running &= !dba_bigquery_has_reason (cause, "invalid invalidQuery stopped");
  self->is_broken |= self->session_id != NULL && strstr (cause->message, self->session_id) != NULL;
  g_propagate_error (error, cause);
}

static DbaBigqueryReply *
start (DbaBigquery *self, const DbaStatement *statement, gboolean uses_cache, GError **error)
{
  gboolean needs_session = is_own (self) && is_about_session (statement->sql);
  g_autoptr (JsonObject) job = NULL;
  g_autofree char *request = NULL;
  g_autoptr (GString) path = NULL;
  DbaBigqueryReply *reply = NULL;

  if (!(needs_session || check_dry_run (self, statement, error))
      || (job = build_job (self, statement, error)) == NULL)
    return NULL;
  if (dba_watch_is_due (self->watch) && dba_watch_explain (self->watch, error))
    return NULL;

  prepare_to_run (self, job, uses_cache, needs_session && self->session_id == NULL);
  request = dba_json_object_to_string (job);
  self->is_running = TRUE;
  self->watch->interrupt = interrupt_cb;
  self->watch->interrupt_data = self;
  reply = insert (self, request, error);

  /* An earlier try got through after all. */
  if (!dba_bigquery_has_reason (*error, "duplicate")
      || strstr ((*error)->message, self->job_id) == NULL)
    return reply;

  g_clear_error (error);
  path = dba_bigquery_build_job_path (self, "jobs");
  return dba_bigquery_call (self, path->str, NULL, error);
}

DbaBigqueryReply *
dba_bigquery_start_job (DbaBigquery *self, const DbaStatement *statement, gboolean uses_cache,
                        GError **error)
{
  GError *cause = NULL;
  DbaBigqueryReply *job = start (self, statement, uses_cache, &cause);

  if (job != NULL)
    learn_from_job (self, job->json);
  else
    note_failure (self, cause, error);

  return job;
}

/* BigQuery holds each request for some seconds. A write is seen through to learn its outcome. */
DbaBigqueryReply *
dba_bigquery_await_job (DbaBigquery *self, guint n_rows, GError **error)
{
  g_autoptr (GString) path = dba_bigquery_build_job_path (self, "queries");

  dba_bigquery_add_page_options (path, n_rows);
  for (; dba_watch_keep_waiting (self->watch); g_usleep (POLL_PAUSE_US))
    {
      GError *cause = NULL;
      g_autoptr (DbaBigqueryReply) page = dba_bigquery_call (self, path->str, NULL, &cause);

      if (page == NULL)
        {
          note_failure (self, cause, error);
          return NULL;
        }
      if (dba_json_span_equals (dba_json_span_get (page->json, "jobComplete"), "true"))
        {
          self->is_running = FALSE;
          self->watch->interrupt = NULL;
          return g_steal_pointer (&page);
        }
      if (self->watch->give_up_at != 0 && !is_own (self))
        break;
    }

  dba_driver_fail_disconnected (error, _ ("BigQuery has not said how the job ended."));
  return NULL;
}

void
dba_bigquery_end_job (DbaBigquery *self)
{
  /* Also where a first request to cancel overtook the job. */
  if (self->is_running)
    interrupt_cb (self);

  self->is_running = FALSE;
  self->watch->interrupt = NULL;
  g_clear_pointer (&self->job_id, g_free);
  g_clear_pointer (&self->job_location, g_free);
}
