#include "engines/elasticsearch/dba-elastic-client.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

#define REPLY_LIMIT (256 << 20)

static const DbaHint hints[] = {
  { "Text fields are not optimised",
    N_ ("Sort and aggregate by its keyword field, such as city.keyword.") },
  { "Fielddata is disabled",
    N_ ("Sort and aggregate by its keyword field, such as city.keyword.") },
  { "too many buckets", N_ ("Use a wider interval, a smaller size or a composite aggregation.") },
  { "failed to parse date", N_ ("Write a date as 2024-01-31T12:00:00Z, or as now-1d.") },
  { "expected [END_OBJECT]", N_ ("Put several queries into the must or filter of a bool query.") },
  { "doesn't support multiple fields",
    N_ ("Put several queries into the must or filter of a bool query.") },
  { "unknown field [interval]", N_ ("Use calendar_interval or fixed_interval.") },
  { "no such index", N_ ("GET /_cat/indices lists the indices.") },
  { 0 },
};

void
dba_elastic_reply_free (DbaElasticReply *self)
{
  if (self->text != NULL)
    g_string_free (self->text, TRUE);
  g_free (self);
}

/* The outer layers say no more than that the search failed. */
static DbaJsonSpan
find_cause (DbaJsonSpan failure)
{
  DbaJsonSpan shard = dba_json_span_get_element (dba_json_span_get (failure, "failed_shards"), 0);

  if (shard.length > 0)
    return dba_json_span_get (shard, "reason");
  if (dba_json_span_equals (dba_json_span_get (failure, "type"), "search_phase_execution_exception")
      && dba_json_span_get (failure, "caused_by").length > 0)
    return dba_json_span_get (failure, "caused_by");

  return failure;
}

gboolean
dba_elastic_fail (DbaJsonSpan failure, GError **error)
{
  g_autoptr (GString) message = g_string_new (NULL);
  g_autofree char *code = NULL;

  for (DbaJsonSpan cause = find_cause (failure); cause.length > 0;
       cause = dba_json_span_get (cause, "caused_by"))
    {
      DbaJsonSpan type = dba_json_span_get (cause, "type");
      g_autofree char *reason =
          dba_json_span_dup_text (type.length > 0 ? dba_json_span_get (cause, "reason") : cause);

      /* A script can say anything, however its failure is wrapped. */
      if (code == NULL || dba_json_span_equals (type, "script_exception"))
        {
          g_free (code);
          code = dba_json_span_dup_text (type);
        }
      if (reason != NULL && strstr (message->str, reason) == NULL)
        g_string_append_printf (message, "%s%s", message->len > 0 ? ": " : "", reason);
    }

  dba_driver_fail (error, DBA_ERROR_QUERY, message->len > 0 ? message->str : code ?: "", code, 0);
  dba_driver_add_hint (error, hints);

  return FALSE;
}

static gboolean
check_whole (DbaJsonSpan json, GError **error)
{
  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (json, &key, &value) && key.length > 0
                                       && !dba_json_span_equals (key, "hits");)
    if (dba_json_span_equals (key, "timed_out") && dba_json_span_equals (value, "true"))
      return dba_driver_fail (error, DBA_ERROR_QUERY,
                              _ ("The server ran out of time, so its answer is incomplete"),
                              "timed_out", 0);
    else if (dba_json_span_equals (key, "_shards"))
      {
        DbaJsonSpan first = dba_json_span_get_element (dba_json_span_get (value, "failures"), 0);

        return first.length == 0 || dba_elastic_fail (dba_json_span_get (first, "reason"), error);
      }

  return TRUE;
}

static DbaElasticReply *
fetch (DbaElastic *self, const DbaWebRequest *request, guint *status, GError **error)
{
  g_autoptr (DbaElasticReply) reply = g_new0 (DbaElasticReply, 1);
  DbaWebRequest asking = *request;

  asking.accept = "application/json";
  if ((reply->text = dba_web_fetch (self->web, &asking, REPLY_LIMIT, status, error)) == NULL)
    return NULL;

  dba_json_span_parse (&reply->json, reply->text->str, reply->text->len, NULL);
  return g_steal_pointer (&reply);
}

static gboolean
fail_status (DbaElastic *self, guint status, DbaJsonSpan json, GError **error)
{
  g_autofree char *reason =
      dba_json_span_dup_text (dba_json_span_find (json, "error", "reason", NULL));

  return dba_web_fail_status (self->web, status, reason, error);
}

DbaElasticReply *
dba_elastic_send (DbaElastic *self, const DbaWebRequest *request, GError **error)
{
  guint status = 0;
  g_autoptr (DbaElasticReply) reply = fetch (self, request, &status, error);
  g_autofree char *code = g_strdup_printf ("HTTP %u", status);

  if (reply == NULL)
    return NULL;
  if (status / 100 == 2)
    return check_whole (reply->json, error) ? g_steal_pointer (&reply) : NULL;

  if (status != 401 && dba_json_span_get (reply->json, "error").length > 0)
    dba_elastic_fail (dba_json_span_get (reply->json, "error"), error);
  else if (status == 404)
    dba_driver_fail (error, DBA_ERROR_QUERY, _ ("The server has no such thing"), code, 0);
  else
    fail_status (self, status, reply->json, error);

  return NULL;
}

DbaElasticReply *
dba_elastic_ask (DbaSession *session, const char *path, const char *body, guint timeout_ms,
                 GCancellable *cancellable, GError **error)
{
  DbaElastic *self = dba_session_get_native (session);
  DbaElasticReply *reply = NULL;

  dba_watch_start (self->watch, cancellable, timeout_ms ?: DBA_DEFAULT_TIMEOUT_MS);
  reply = dba_elastic_send (self, &(DbaWebRequest){ NULL, path, body }, error);
  if (reply == NULL)
    dba_watch_explain (self->watch, error);
  dba_watch_clear (self->watch);

  return reply;
}

const char *
dba_elastic_get_default_index (DbaElastic *self)
{
  return dba_web_get_target (self->web)->address->database ?: "*";
}

char *
dba_elastic_build_path (DbaElastic *self, const char *index, const char *rest)
{
  g_autofree char *escaped =
      g_uri_escape_string (index ?: dba_elastic_get_default_index (self), NULL, FALSE);

  return g_strconcat ("/", escaped, rest, NULL);
}

/* A password with no user is an API key. */
static gboolean
sign_in (DbaElastic *self, const DbaAddress *address, GError **error)
{
  g_autofree char *key = g_strconcat ("ApiKey ", address->password, NULL);

  if (address->user != NULL)
    dba_web_sign_in (self->web, address->user, address->password);

  return address->user != NULL || address->password == NULL
         || dba_web_set_header (self->web, "Authorization", key, error);
}

static gboolean
greet (DbaElastic *self, GError **error)
{
  guint status = 0;
  g_autoptr (DbaElasticReply) reply = fetch (self, &(DbaWebRequest){ NULL, "/" }, &status, error);
  DbaJsonSpan version = { 0 };
  g_autofree char *number = NULL;

  if (reply == NULL)
    return FALSE;

  /* An account may be let in to search, and not to learn the version. */
  if (status == 403
      && dba_json_span_equals (dba_json_span_find (reply->json, "error", "type", NULL),
                               "security_exception"))
    {
      self->version = g_strdup (dba_web_get_target (self->web)->address->engine->title);
      return TRUE;
    }
  if (status != 200)
    return fail_status (self, status, reply->json, error);

  version = dba_json_span_get (reply->json, "version");
  if ((number = dba_json_span_dup_text (dba_json_span_get (version, "number"))) == NULL)
    {
      dba_target_fail (dba_web_get_target (self->web), DBA_ERROR_CONNECT,
                       _ ("What answers there is another kind of server."), NULL, error);
      return FALSE;
    }

  self->version =
      g_strconcat (dba_json_span_equals (dba_json_span_get (version, "distribution"), "opensearch")
                       ? "OpenSearch "
                       : "Elasticsearch ",
                   number, NULL);
  return TRUE;
}

DbaElastic *
dba_elastic_open (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  g_autoptr (DbaElastic) self = g_new0 (DbaElastic, 1);

  self->watch = watch;
  self->web = dba_web_new (target, watch, error);
  if (self->web == NULL || !sign_in (self, target->address, error) || !greet (self, error))
    return NULL;

  return g_steal_pointer (&self);
}

void
dba_elastic_close (DbaElastic *self)
{
  g_clear_pointer (&self->web, dba_web_free);
  g_free (self->version);
  g_free (self);
}
