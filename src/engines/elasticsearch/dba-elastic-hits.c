/* Pages come from a scroll: it sees one snapshot, needs no field to break ties, and is spelt the
 * same by both products, as a point in time is not. */

#include "engines/elasticsearch/dba-elastic-hits.h"

#include "base/dba-error.h"
#include "db/dba-json-cells.h"

#include <glib/gi18n.h>

#define KEEP_ALIVE "5m"
#define MAX_WINDOW 10000

struct _DbaElasticHits
{
  DbaElastic *client;
  const DbaElasticRequest *request;
  gboolean shows_index;
  gboolean shows_score;

  gboolean scrolls;
  gint64 to_skip;
  gint64 left;
  gint64 page_size;

  DbaElasticReply *page;
  DbaJsonSpan scroll_id;
  DbaJsonSpan hits;
  DbaJsonSpan hit;
  gint64 n_read; /* of this page */
  GString *scratch;
};

static gboolean
has (const DbaElasticRequest *request, const char *key)
{
  return dba_json_span_get (request->body, key).length > 0;
}

static gboolean
can_scroll (const DbaElasticRequest *request)
{
  static const char *const obstacles[] = { "collapse", "search_after",    "rescore",  "knn",
                                           "pit",      "terminate_after", "retriever" };

  for (gsize i = 0; i < G_N_ELEMENTS (obstacles); i++)
    if (has (request, obstacles[i]))
      return FALSE;

  return request->options == NULL;
}

DbaElasticHits *
dba_elastic_hits_new (DbaElastic *client, const DbaElasticRequest *request)
{
  DbaElasticHits *self = g_new0 (DbaElasticHits, 1);
  DbaJsonSpan sort = dba_json_span_get (request->body, "sort");
  gint64 size = dba_json_span_get_int (dba_json_span_get (request->body, "size"), G_MAXINT64);
  gint64 from = dba_json_span_get_int (dba_json_span_get (request->body, "from"), 0);

  self->client = client;
  self->request = request;
  self->scratch = g_string_new (NULL);
  self->shows_index = !!strpbrk (request->index ?: dba_elastic_get_default_index (client), "*,");
  self->shows_score = has (request, "track_scores") || has (request, "min_score")
                      || g_strstr_len (sort.text ?: "", sort.length, "\"_score\"") != NULL;

  /* What is no count is the server's to complain of. */
  self->scrolls = can_scroll (request) && size > 0 && from >= 0
                  && (size != G_MAXINT64 || !has (request, "size"))
                  && (size > DBA_ELASTIC_PAGE || from > MAX_WINDOW - size);
  self->left = self->scrolls ? size : G_MAXINT64;
  self->to_skip = self->scrolls ? from : 0;
  if (self->scrolls)
    self->page_size = DBA_ELASTIC_PAGE;
  else if (!has (request, "size") && request->options == NULL)
    self->page_size = MAX_WINDOW - CLAMP (from, 0, MAX_WINDOW - 1);

  return self;
}

static char *
dup_scroll_body (DbaElasticHits *self, const char *more)
{
  return g_strdup_printf ("{\"scroll_id\":%.*s%s}", (int) self->scroll_id.length,
                          self->scroll_id.text, more);
}

void
dba_elastic_hits_free (DbaElasticHits *self)
{
  if (self->scroll_id.length > 0)
    {
      g_autofree char *body = dup_scroll_body (self, "");
      g_autoptr (GString) ignored = dba_web_fetch_aside (
          self->client->web, &(DbaWebRequest){ "DELETE", "/_search/scroll", body }, NULL);
    }

  g_clear_pointer (&self->page, dba_elastic_reply_free);
  g_string_free (self->scratch, TRUE);
  g_free (self);
}

static DbaElasticReply *
fetch_first (DbaElasticHits *self, GError **error)
{
  static const char *const scrolled[] = { "size", "from", "track_total_hits", NULL };
  const DbaElasticRequest *request = self->request;
  g_autoptr (GString) body =
      dba_elastic_request_open_body (request, self->scrolls ? scrolled : NULL);
  g_autofree char *rest =
      g_strconcat ("/_search?", request->options ?: "allow_partial_search_results=false",
                   self->scrolls ? "&scroll=" KEEP_ALIVE : "", NULL);
  g_autofree char *path = dba_elastic_build_path (self->client, request->index, rest);

  if (self->page_size > 0)
    g_string_append_printf (body, "\"size\":%d,", (int) self->page_size);
  if (self->scrolls && !has (request, "sort") && !has (request, "query") && !self->shows_score)
    g_string_append (body, "\"sort\":[\"_doc\"]");
  dba_elastic_close_object (body);

  return dba_elastic_send (self->client, &(DbaWebRequest){ NULL, path, body->str }, error);
}

static DbaElasticReply *
fetch_next (DbaElasticHits *self, GError **error)
{
  g_autofree char *body = NULL;

  if (self->scrolls && self->scroll_id.length > 0)
    {
      body = dup_scroll_body (self, ",\"scroll\":\"" KEEP_ALIVE "\"");
      return dba_elastic_send (self->client, &(DbaWebRequest){ NULL, "/_search/scroll", body },
                               error);
    }

  g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY,
               _ ("This kind of search cannot be paged, and has more than %d hits"),
               (int) self->page_size - 1);
  dba_error_set_hint (error, _ ("Give it a size."));
  return NULL;
}

static gboolean
step (DbaElasticHits *self, GError **error)
{
  while (!dba_json_span_next (self->hits, NULL, &self->hit))
    {
      DbaElasticReply *page = NULL;

      if (self->page != NULL && (self->page_size == 0 || self->n_read < self->page_size))
        return FALSE;
      if ((page = (self->page == NULL ? fetch_first : fetch_next) (self, error)) == NULL)
        return FALSE;

      g_clear_pointer (&self->page, dba_elastic_reply_free);
      self->page = page;
      if (self->scrolls)
        self->scroll_id = dba_json_span_get (page->json, "_scroll_id");
      self->hits = dba_json_span_find (page->json, "hits", "hits", NULL);
      self->hit = (DbaJsonSpan){ 0 };
      self->n_read = 0;
    }

  self->n_read++;
  return TRUE;
}

/* Each of these fields is a list, mostly of one value. */
static void
add_lists (DbaElasticHits *self, DbaDocuments *documents, const char *prefix, DbaJsonSpan lists)
{
  for (DbaJsonSpan key, list = { 0 }; dba_json_span_next (lists, &key, &list);)
    {
      g_autofree char *field = dba_json_span_dup_text (key);
      g_autofree char *name = g_strconcat (prefix, field, NULL);

      dba_documents_add_json (documents, name,
                              dba_json_span_count (list) == 1 ? dba_json_span_get_element (list, 0)
                                                              : list,
                              self->scratch);
    }
}

gboolean
dba_elastic_hits_read (DbaDocuments *documents, gpointer data, GError **error)
{
  DbaElasticHits *self = data;

  for (; self->to_skip > 0; self->to_skip--)
    if (!step (self, error))
      return FALSE;
  if (self->left-- == 0 || !step (self, error))
    return FALSE;

  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (self->hit, &key, &value);)
    if (dba_json_span_equals (key, "_id"))
      dba_documents_add_json (documents, "_id", value, self->scratch);
    else if (dba_json_span_equals (key, "_source"))
      dba_documents_add_members (documents, value, self->scratch);
    else if (self->shows_index && dba_json_span_equals (key, "_index"))
      dba_documents_add_json (documents, "_index", value, self->scratch);
    else if (self->shows_score && dba_json_span_equals (key, "_score"))
      dba_documents_add_json (documents, "_score", value, self->scratch);
    else if (dba_json_span_equals (key, "fields"))
      add_lists (self, documents, "fields.", value);
    else if (dba_json_span_equals (key, "highlight"))
      add_lists (self, documents, "highlight.", value);

  return TRUE;
}
