#include "engines/elasticsearch/dba-elastic-buckets.h"

#include "base/dba-error.h"
#include "db/dba-json-cells.h"
#include "engines/elasticsearch/dba-elastic-catalog.h"
#include "engines/elasticsearch/dba-elastic-hits.h"

#include <glib/gi18n.h>

/* A statement's rows: its hits, or the elements of a JSON array. */
typedef struct
{
  DbaElastic *client;
  DbaElasticRequest *request;
  DbaDocuments *documents;
  DbaElasticHits *hits;
  GString *list;
  DbaJsonSpan element;
  GString *scratch;

  DbaJsonSpan composite; /* the settings of an aggregation that is read a page at a time */
  char *after;           /* the key that the next page follows, or NULL */
} Rows;

static gpointer
open_client (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  return dba_elastic_open (target, watch, error);
}

static void
close_client (gpointer handle)
{
  dba_elastic_close (handle);
}

static gboolean
is_encrypted (gpointer handle)
{
  return dba_web_is_encrypted (((DbaElastic *) handle)->web);
}

static DbaElasticReply *
search (Rows *self, const char *endpoint, GString *body, GError **error)
{
  const char *options = self->request->options;
  g_autofree char *rest = g_strconcat (endpoint, options != NULL ? "?" : NULL, options, NULL);
  g_autofree char *path = dba_elastic_build_path (self->client, self->request->index, rest);

  dba_elastic_close_object (body);
  return dba_elastic_send (self->client, &(DbaWebRequest){ NULL, path, body->str }, error);
}

/* As with hits, no size means all. */
static DbaJsonSpan
find_composite (DbaJsonSpan asked)
{
  DbaJsonSpan settings = dba_json_span_get (dba_json_span_get_element (asked, 0), "composite");

  if (dba_json_span_count (asked) != 1 || dba_json_span_get (settings, "size").length > 0
      || dba_json_span_get (settings, "after").length > 0 || dba_json_span_count (settings) == 0)
    return (DbaJsonSpan){ 0 };

  return settings;
}

static gboolean
fetch_buckets (Rows *self, GError **error)
{
  static const char *const skipped[] = { "size", "from", "aggs", "aggregations", NULL };
  DbaJsonSpan asked = dba_elastic_get_aggregations (self->request->body);
  const char *split = self->composite.length > 0 ? self->composite.text + 1 : asked.text;
  g_autoptr (GString) body = dba_elastic_request_open_body (self->request, skipped);
  g_autofree char *after = g_steal_pointer (&self->after);
  g_autoptr (DbaElasticReply) reply = NULL;
  DbaJsonSpan answer = { 0 };

  g_string_append_printf (body, "\"size\":0,\"aggs\":%.*s", (int) (split - asked.text), asked.text);
  if (self->composite.length > 0)
    g_string_append_printf (body, "\"size\":%d,", DBA_ELASTIC_PAGE);
  if (after != NULL)
    g_string_append_printf (body, "\"after\":%s,", after);
  g_string_append_len (body, split, asked.text + asked.length - split);
  if ((reply = search (self, "/_search", body, error)) == NULL)
    return FALSE;

  answer = dba_json_span_get (reply->json, "aggregations");
  g_string_free (self->list, TRUE);
  self->list = dba_elastic_flatten_buckets (asked, answer);
  self->element = (DbaJsonSpan){ 0 };
  if (self->composite.length > 0)
    self->after = dba_json_span_dup_text (
        dba_json_span_get (dba_json_span_get_element (answer, 0), "after_key"));

  return TRUE;
}

static gboolean
read_element (DbaDocuments *documents, gpointer data, GError **error)
{
  Rows *self = data;

  while (
      !dba_json_span_next ((DbaJsonSpan){ self->list->str, self->list->len }, NULL, &self->element))
    if (self->after == NULL || !fetch_buckets (self, error))
      return FALSE;

  if (dba_json_span_get_type (self->element) == DBA_JSON_OBJECT)
    dba_documents_add_members (documents, self->element, self->scratch);
  else
    dba_documents_add_json (documents, "value", self->element, self->scratch);

  return TRUE;
}

static gboolean
start_buckets (Rows *self, DbaRun *run, GError **error)
{
  DbaJsonSpan asked = dba_elastic_get_aggregations (self->request->body);
  DbaJsonSpan key = { 0 };
  g_autofree char *name = NULL;

  self->composite = find_composite (asked);
  if (!fetch_buckets (self, error))
    return FALSE;

  /* A result with no columns would pass for that of a write. */
  dba_json_span_next (asked, &key, &(DbaJsonSpan){ 0 });
  name = dba_json_span_dup_text (key);
  if (g_str_equal (self->list->str, "[]"))
    dba_documents_declare (self->documents, name ?: "", NULL, DBA_KIND_NULL);

  return TRUE;
}

static gboolean
start_count (Rows *self, DbaRun *run, GError **error)
{
  gboolean is_search = self->request->action == DBA_ELASTIC_SEARCH;
  g_autoptr (GString) body =
      dba_elastic_request_open_body (self->request, (const char *[]){ "track_total_hits", NULL });
  g_autoptr (DbaElasticReply) reply = NULL;
  DbaJsonSpan count = { 0 };

  g_string_append (body, is_search ? "\"track_total_hits\":true" : "");
  if ((reply = search (self, is_search ? "/_search" : "/_count", body, error)) == NULL)
    return FALSE;

  count = is_search ? dba_json_span_find (reply->json, "hits", "total", "value", NULL)
                    : dba_json_span_get (reply->json, "count");
  g_string_printf (self->list, "[{\"count\":%.*s}]", (int) (count.length ?: strlen ("null")),
                   count.text ?: "null");
  return TRUE;
}

/* A bulk request answers 200 whatever became of its items. */
static gboolean
check_items (DbaJsonSpan items, DbaRun *run, GError **error)
{
  DbaJsonSpan first = { 0 };
  guint n_failed = 0;

  run->n_affected = 0;
  for (DbaJsonSpan item = { 0 }; dba_json_span_next (items, NULL, &item); run->n_affected++)
    {
      DbaJsonSpan failure = dba_json_span_get (dba_json_span_get_element (item, 0), "error");

      if (failure.length > 0 && n_failed++ == 0)
        first = failure;
    }

  if (n_failed == 0)
    return TRUE;

  dba_elastic_fail (first, error);
  dba_error_set_hint (error,
                      ngettext ("%u of the %u item failed. The others were stored.",
                                "%u of the %u items failed. The others were stored.",
                                run->n_affected),
                      n_failed, (guint) run->n_affected);
  return FALSE;
}

static gboolean
start_other (Rows *self, DbaRun *run, GError **error)
{
  const DbaElasticRequest *request = self->request;
  gboolean has_body = request->has_lines || request->body.length > 0;
  g_autoptr (DbaElasticReply) reply = NULL;
  DbaJsonSpan items = { 0 };

  if (request->action == DBA_ELASTIC_OTHER
      && dba_web_get_target (self->client->web)->mode == DBA_SESSION_READ)
    return dba_driver_fail (error, DBA_ERROR_REFUSED, _ ("This connection is read-only"), NULL, 0);

  reply = dba_elastic_send (self->client,
                            &(DbaWebRequest){ request->method, request->path,
                                              has_body ? request->text->str : NULL,
                                              request->has_lines ? "application/x-ndjson" : NULL },
                            error);
  if (reply == NULL)
    return FALSE;

  if (request->has_lines && (items = dba_json_span_get (reply->json, "items")).length > 0)
    return check_items (items, run, error);

  if (dba_json_span_get_type (reply->json) == DBA_JSON_ARRAY)
    g_string_printf (self->list, "%.*s", (int) reply->json.length, reply->json.text);
  else if (reply->json.length > 0)
    g_string_printf (self->list, "[%s]", reply->text->str);
  else if (reply->text->len > 0)
    {
      dba_json_append_parameter (g_string_assign (self->list, "["),
                                 &(DbaCell){ reply->text->str, reply->text->len, DBA_KIND_TEXT });
      g_string_append_c (self->list, ']');
    }

  return TRUE;
}

static gboolean
start (Rows *self, DbaRun *run, GError **error)
{
  const DbaElasticRequest *request = self->request;
  DbaElasticShape shape = dba_elastic_request_get_shape (request);

  if (request->action == DBA_ELASTIC_SEARCH && shape == DBA_ELASTIC_HITS)
    {
      self->hits = dba_elastic_hits_new (self->client, request);
      self->documents = dba_documents_new (dba_elastic_hits_read, self->hits);
      dba_documents_declare (self->documents, "_id", "string", DBA_KIND_TEXT);
      return TRUE;
    }

  self->documents = dba_documents_new (read_element, self);
  if (request->action > DBA_ELASTIC_COUNT)
    return start_other (self, run, error);

  return (shape == DBA_ELASTIC_BUCKETS ? start_buckets : start_count) (self, run, error);
}

static gboolean
execute (gpointer handle, DbaRun *run, GError **error)
{
  Rows *self = g_new0 (Rows, 1);

  self->client = handle;
  self->client->rows = self;
  self->list = g_string_new ("[]");
  self->scratch = g_string_new (NULL);
  self->request = dba_elastic_request_new (run->sql, run, error);

  return self->request != NULL && start (self, run, error)
         && dba_documents_start (self->documents, run, error);
}

static gboolean
next (gpointer handle, DbaRun *run, GError **error)
{
  return dba_documents_next (((Rows *) ((DbaElastic *) handle)->rows)->documents, run, error);
}

static void
finish (gpointer handle)
{
  Rows *self = g_steal_pointer (&((DbaElastic *) handle)->rows);

  g_clear_pointer (&self->documents, dba_documents_free);
  g_clear_pointer (&self->hits, dba_elastic_hits_free);
  g_clear_pointer (&self->request, dba_elastic_request_free);
  g_string_free (self->list, TRUE);
  g_string_free (self->scratch, TRUE);
  g_free (self->after);
  g_free (self);
}

const DbaDriver dba_elastic_driver = {
  .complete = dba_web_complete,
  .open = open_client,
  .close = close_client,
  .is_encrypted = is_encrypted,
  .execute = execute,
  .next = next,
  .finish = finish,
  .describe_server = dba_elastic_describe_server,
  .complete_catalog = dba_elastic_complete_catalog,
  .load_ddl = dba_elastic_load_ddl,
};
