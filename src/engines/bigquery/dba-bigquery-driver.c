/* Reads the pages of a job's results, or of a preview. One page is in memory at a time. */

#include "engines/bigquery/dba-bigquery.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

/* BigQuery also ends a page at some megabytes. */
#define FIRST_PAGE_ROWS 2000
#define PAGE_ROWS 50000

typedef struct
{
  DbaBigquery *api;

  GString *path; /* of the pages; NULL if there are no rows to come */
  GPtrArray *fields;
  GArray *places; /* as in a preview; NULL for their own order */
  guint64 n_left;
  DbaBigqueryReply *page;
  DbaJsonSpan rows;
  DbaJsonSpan row;
} Bigquery;

static void
close_handle (gpointer handle)
{
  Bigquery *self = handle;

  g_clear_pointer (&self->api, dba_bigquery_free);
  g_free (self);
}

/* Tries the sign-in, the project and any dataset. */
static gboolean
greet (DbaBigquery *api, GError **error)
{
  g_autoptr (GString) path = dba_bigquery_build_path (api->project, "datasets", api->dataset, NULL);
  g_autoptr (DbaBigqueryReply) reply = NULL;
  GError *cause = NULL;

  dba_web_add_option (path, "maxResults", api->dataset == NULL ? "1" : NULL);
  if ((reply = dba_bigquery_call (api, path->str, NULL, &cause)) != NULL)
    return TRUE;

  if (cause->domain == DBA_ERROR && cause->code == DBA_ERROR_QUERY)
    {
      cause->code = DBA_ERROR_CONNECT;
      g_prefix_error (&cause, _ ("Cannot connect to the BigQuery project %s: "), api->project);
    }

  g_propagate_error (error, cause);
  return FALSE;
}

static gpointer
open_handle (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  Bigquery *self = g_new0 (Bigquery, 1);

  self->api = dba_bigquery_new (target, watch, error);
  if (self->api == NULL || !greet (self->api, error))
    g_clear_pointer (&self, close_handle);

  return self;
}

static gpointer
get_native (gpointer handle)
{
  return ((Bigquery *) handle)->api;
}

static gboolean
is_encrypted (gpointer handle)
{
  return dba_web_is_encrypted (((Bigquery *) handle)->api->web);
}

static gboolean
is_usable (gpointer handle)
{
  return !((Bigquery *) handle)->api->is_broken;
}

static void
take_page (Bigquery *self, DbaBigqueryReply *page)
{
  g_clear_pointer (&self->page, dba_bigquery_reply_free);
  self->page = page;
  self->row = (DbaJsonSpan){ 0 };
  self->rows = page != NULL ? dba_json_span_get (page->json, "rows") : self->row;
}

static gboolean
load_page (Bigquery *self, const char *token, GError **error)
{
  g_autoptr (GString) path = g_string_new (self->path->str);

  dba_bigquery_add_page_options (path, MIN (self->n_left, token ? PAGE_ROWS : FIRST_PAGE_ROWS));
  dba_web_add_option (path, "pageToken", token);
  take_page (self, NULL);
  take_page (self, dba_bigquery_call (self->api, path->str, NULL, error));

  return self->page != NULL;
}

static guint
get_place (Bigquery *self, guint index)
{
  return self->places != NULL ? g_array_index (self->places, guint, index) : index;
}

static void
set_columns (Bigquery *self, DbaRun *run)
{
  dba_run_set_n_columns (run, self->fields->len);
  for (guint i = 0; i < self->fields->len; i++)
    {
      DbaColumn column = dba_bigquery_field_get_column (self->fields->pdata[i]);

      run->columns[get_place (self, i)] =
          (DbaColumn){ dba_run_keep (run, column.name), dba_run_keep (run, column.type),
                       column.kind };
    }
}

static void
forget_rows (Bigquery *self)
{
  take_page (self, NULL);
  if (self->path != NULL)
    g_string_free (g_steal_pointer (&self->path), TRUE);
  g_clear_pointer (&self->fields, g_ptr_array_unref);
  g_clear_pointer (&self->places, g_array_unref);
}

/* A table with a row access policy, for one, gives no preview. */
static gboolean
try_preview (Bigquery *self, DbaRun *run, const DbaStatement *statement)
{
  g_autoptr (DbaBigqueryPreview) preview = dba_bigquery_preview_new (self->api, statement);

  if (preview == NULL)
    return FALSE;

  self->path = g_steal_pointer (&preview->path);
  self->fields = g_steal_pointer (&preview->fields);
  self->places = g_steal_pointer (&preview->places);
  self->n_left = preview->limit;
  if (!load_page (self, NULL, NULL))
    {
      forget_rows (self);
      return FALSE;
    }

  set_columns (self, run);
  run->cost = _ ("free, as a preview");
  return TRUE;
}

/* The results of a write have the schema of its table, and no rows. */
static gboolean
has_result (Bigquery *self, DbaJsonSpan job)
{
  DbaJsonSpan type = dba_json_span_find (job, "statistics", "query", "statementType", NULL);

  return dba_json_span_count (self->rows) > 0 || dba_json_span_equals (type, "SELECT")
         || (type.text == NULL
             && dba_json_span_get (self->page->json, "numDmlAffectedRows").text == NULL);
}

static gboolean
execute (gpointer handle, DbaRun *run, GError **error)
{
  Bigquery *self = handle;
  DbaStatement statement = { run->sql, run->parameters, run->n_parameters,
                             .is_unasked = run->is_unasked };
  g_autoptr (DbaBigqueryReply) job = NULL;
  g_autofree char *cost = NULL;
  DbaJsonSpan page = { 0 };

  if (try_preview (self, run, &statement))
    return TRUE;
  if ((job = dba_bigquery_start_job (self->api, &statement, TRUE, error)) == NULL)
    return FALSE;

  take_page (self, dba_bigquery_await_job (self->api, FIRST_PAGE_ROWS, error));
  if (self->page == NULL)
    return FALSE;

  page = self->page->json;
  cost = dba_bigquery_dup_cost (self->api, page);
  run->cost = dba_run_keep (run, cost);
  run->n_affected = dba_json_span_get_int (
      dba_json_span_get (page, "numDmlAffectedRows"),
      dba_json_span_get_int (
          dba_json_span_find (job->json, "statistics", "query", "numDmlAffectedRows", NULL), -1));
  if (!has_result (self, job->json))
    return TRUE;

  self->path = dba_bigquery_build_job_path (self->api, "queries");
  self->fields = dba_bigquery_read_fields (dba_json_span_find (page, "schema", "fields", NULL));
  self->n_left = G_MAXUINT64;
  set_columns (self, run);
  return TRUE;
}

/* A page may be empty and yet have another after it. */
static gboolean
step (Bigquery *self, GError **error)
{
  while (!dba_json_span_next (self->rows, NULL, &self->row))
    {
      g_autofree char *token =
          dba_json_span_dup_text (dba_json_span_get (self->page->json, "pageToken"));

      if (token == NULL || *token == '\0' || !load_page (self, token, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
next (gpointer handle, DbaRun *run, GError **error)
{
  Bigquery *self = handle;
  DbaJsonSpan cells = { 0 };
  DbaJsonSpan cell = { 0 };

  if (self->path == NULL || self->n_left == 0 || !step (self, error))
    return FALSE;

  self->n_left--;
  cells = dba_json_span_get (self->row, "f");
  for (guint i = 0; i < self->fields->len; i++)
    {
      if (!dba_json_span_next (cells, NULL, &cell))
        return dba_driver_fail (error, DBA_ERROR_FAILED,
                                _ ("BigQuery sent a row that does not fit its columns."), NULL, 0);
      run->row[get_place (self, i)] =
          dba_bigquery_field_read (self->fields->pdata[i], dba_json_span_get (cell, "v"));
    }

  return TRUE;
}

static void
finish (gpointer handle)
{
  Bigquery *self = handle;

  forget_rows (self);
  dba_bigquery_end_job (self->api);
}

const DbaDriver dba_bigquery_driver = {
  .complete = dba_bigquery_complete,
  .open = open_handle,
  .close = close_handle,
  .get_native = get_native,
  .is_encrypted = is_encrypted,
  .is_usable = is_usable,
  .execute = execute,
  .next = next,
  .finish = finish,
  .describe_server = dba_bigquery_describe_server,
  .complete_catalog = dba_bigquery_complete_catalog,
  .load_ddl = dba_bigquery_load_ddl,
};
