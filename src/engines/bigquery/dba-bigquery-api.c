/* Requests to the REST API. */

#include "engines/bigquery/dba-bigquery.h"

#include "base/dba-error.h"
#include "base/dba-json.h"

#include <glib/gi18n.h>

#define REPLY_LIMIT (256 << 20) /* one row may be 100 MB */
#define MAX_TRIES 5
#define FIRST_PAUSE_MS 250
#define PASSING_REASONS "rateLimitExceeded backendError internalError badGateway"

DbaBigquery *
dba_bigquery_new (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  g_autoptr (DbaBigquery) self = g_new0 (DbaBigquery, 1);
  const char *path = dba_address_get_option (target->address, "credentials_file");
  const DbaAddress *address = NULL;
  const char *quota_project = NULL;

  self->watch = watch;
  if ((self->web = dba_web_new (target, watch, error)) == NULL
      || (path != NULL
          && (self->credentials = dba_bigquery_load_credentials (path, error)) == NULL))
    return NULL;

  address = dba_web_get_target (self->web)->address;
  self->project = dba_address_get_option (address, "project");
  self->billing_project = dba_address_get_option (address, "billing_project");
  self->dataset = address->database;
  self->cap = g_ascii_strtoll (dba_address_get_option (address, "maximum_bytes_billed"), NULL, 10);

  quota_project = dba_json_get_string (self->credentials, "quota_project_id");
  if (quota_project != NULL
      && !dba_web_set_header (self->web, "X-Goog-User-Project", quota_project, error))
    return NULL;

  return g_steal_pointer (&self);
}

void
dba_bigquery_free (DbaBigquery *self)
{
  g_clear_pointer (&self->web, dba_web_free);
  g_clear_pointer (&self->credentials, json_object_unref);
  g_clear_pointer (&self->dry_reply, dba_bigquery_reply_free);
  g_free (self->dry_request);
  g_free (self->session_id);
  g_free (self->session_location);
  g_free (self);
}

DbaBigquery *
dba_bigquery_enter (DbaSession *session, guint timeout_ms, GCancellable *cancellable)
{
  DbaBigquery *self = dba_session_get_native (session);

  dba_watch_start (self->watch, cancellable, timeout_ms ?: DBA_DEFAULT_TIMEOUT_MS);
  return self;
}

void
dba_bigquery_leave (DbaBigquery *self, GError **error)
{
  if (error != NULL && *error != NULL && dba_watch_is_due (self->watch))
    dba_watch_explain (self->watch, error);
  dba_watch_clear (self->watch);
}

void
dba_bigquery_reply_free (DbaBigqueryReply *self)
{
  g_string_free (self->text, TRUE);
  g_free (self);
}

GString *
dba_bigquery_build_path (const char *project, ...)
{
  GString *path = g_string_new ("/bigquery/v2/projects");
  va_list segments;

  /* A segment that is empty or only dots would name another resource. No name holds a "~". */
  va_start (segments, project);
  for (const char *name = project; name != NULL; name = va_arg (segments, const char *))
    g_string_append_uri_escaped (g_string_append_c (path, '/'),
                                 name[strspn (name, ".")] != '\0' ? name : "~", ":", FALSE);
  va_end (segments);

  return path;
}

/* @token is the last one that was sent, if that was refused, and becomes the new one. */
static gboolean
authorize (DbaBigquery *self, char **token, GError **error)
{
  g_autofree char *refused = g_steal_pointer (token);
  g_autofree char *header = NULL;

  if (self->credentials == NULL)
    return TRUE;

  *token = dba_bigquery_dup_token (self->credentials, refused, self->watch->cancellable, error);
  if (*token == NULL)
    return FALSE;

  header = g_strconcat ("Bearer ", *token, NULL);
  return dba_web_set_header (self->web, "Authorization", header, error);
}

static DbaBigqueryReply *
call_once (DbaBigquery *self, const DbaWebRequest *request, guint *status, GError **error)
{
  GString *text = dba_web_fetch (self->web, request, REPLY_LIMIT, status, error);
  g_autoptr (DbaBigqueryReply) reply = NULL;
  DbaJsonSpan failure = { 0 };

  /* A tunnel may have gone, or the host have moved. */
  self->is_broken |= text == NULL && self->session_id == NULL;
  if (text == NULL)
    return NULL;

  reply = g_new0 (DbaBigqueryReply, 1);
  reply->text = text;
  if (dba_json_span_parse (&reply->json, text->str, text->len, NULL) && *status == 200)
    return g_steal_pointer (&reply);

  failure = dba_json_span_get (reply->json, "error");
  if (dba_json_span_get_type (failure) != DBA_JSON_OBJECT)
    dba_web_fail_status (self->web, *status,
                         *status == 200 ? _ ("What answers is not BigQuery.") : NULL, error);
  else
    dba_bigquery_fail (
        error,
        dba_json_span_get (dba_json_span_get_element (dba_json_span_get (failure, "errors"), 0),
                           "reason"),
        dba_json_span_get (failure, "message"));

  return NULL;
}

/* The reason decides. Only a gateway's own page has none. */
static gboolean
is_passing (const GError *error)
{
  return dba_bigquery_has_reason (error, PASSING_REASONS)
         || g_regex_match_simple ("^HTTP 50[234]$", dba_error_get_engine_code (error) ?: "", 0, 0);
}

DbaBigqueryReply *
dba_bigquery_call (DbaBigquery *self, const char *path, const char *body, GError **error)
{
  DbaWebRequest request = { NULL, path, body };
  g_autofree char *token = NULL;
  guint status = 0;

  for (guint n_tries = 1;; n_tries++)
    {
      g_autoptr (GError) cause = NULL;
      DbaBigqueryReply *reply = NULL;

      if ((n_tries == 1 || status == 401) && !authorize (self, &token, error))
        return NULL;
      if ((reply = call_once (self, &request, &status, &cause)) != NULL)
        return reply;

      /* A token can be withdrawn before its time. */
      if (status == 401 ? n_tries > 1 || token == NULL
                        : !is_passing (cause) || n_tries == MAX_TRIES
                              || !dba_web_pause (self->web, FIRST_PAUSE_MS << (n_tries - 1)))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return NULL;
        }
    }
}

gboolean
dba_bigquery_list (DbaBigquery *self, const char *path, const char *member,
                   DbaBigqueryItemFunc func, gpointer data, GError **error)
{
  g_autofree char *token = NULL;

  do
    {
      g_autoptr (GString) page = g_string_new (path);
      g_autoptr (DbaBigqueryReply) reply = NULL;
      DbaJsonSpan items = { 0 };

      dba_web_add_option (page, "maxResults", "1000");
      dba_web_add_option (page, "pageToken", token);
      if ((reply = dba_bigquery_call (self, page->str, NULL, error)) == NULL)
        return FALSE;

      items = dba_json_span_get (reply->json, member);
      for (DbaJsonSpan item = { 0 }; dba_json_span_next (items, NULL, &item);)
        func (item, data);

      g_free (token);
      token = dba_json_span_dup_text (dba_json_span_get (reply->json, "nextPageToken"));
    }
  while (token != NULL && *token != '\0');

  return TRUE;
}
