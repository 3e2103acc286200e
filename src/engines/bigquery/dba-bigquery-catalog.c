/* The API describes one table for each request, so several threads ask at once. */

#include "engines/bigquery/dba-bigquery.h"

#include "base/dba-error.h"
#include "db/dba-catalog-private.h"

#include <glib/gi18n.h>

#define N_THREADS 8
#define MAX_TABLES 5000

typedef struct
{
  DbaBigquery *api;
  DbaCatalog *catalog;
  const char *schema; /* the one being listed */

  GMutex lock; /* for the catalog and the error, once the threads run */
  GError *error;
} Loader;

typedef struct
{
  DbaTable *table;
  char *newest; /* the table that stands for it */
  guint n_shards;
} Task;

static const char *
keep (DbaCatalog *catalog, DbaJsonSpan value)
{
  g_autofree char *text = dba_json_span_dup_text (value);

  return text != NULL && *text != '\0' ? dba_catalog_keep (catalog, text, -1) : NULL;
}

static void
keep_all (DbaCatalog *catalog, GPtrArray *into, DbaJsonSpan list, const char *member)
{
  for (DbaJsonSpan item = { 0 }; dba_json_span_next (list, NULL, &item);)
    g_ptr_array_add (
        into, (gpointer) (keep (catalog, member ? dba_json_span_get (item, member) : item) ?: ""));
}

static void
read_columns (DbaCatalog *catalog, DbaTable *table, DbaJsonSpan list)
{
  g_autoptr (GPtrArray) fields = dba_bigquery_read_fields (list);
  DbaJsonSpan json = { 0 };

  for (guint i = 0; dba_json_span_next (list, NULL, &json); i++)
    {
      DbaColumn field = dba_bigquery_field_get_column (fields->pdata[i]);

      *dba_table_add_column (table) = (DbaTableColumn){
        .name = dba_catalog_keep (catalog, field.name, -1),
        .type = dba_catalog_keep (catalog, field.type, -1),
        .kind = field.kind,
        .nullable = !dba_json_span_equals (dba_json_span_get (json, "mode"), "REQUIRED"),
        .default_value = keep (catalog, dba_json_span_get (json, "defaultValueExpression")),
        .comment = keep (catalog, dba_json_span_get (json, "description")),
        .number = i + 1,
      };
    }
}

/* BigQuery enforces none of these, but they say how tables join. */
static void
read_keys (Loader *self, DbaTable *table, DbaJsonSpan constraints)
{
  DbaJsonSpan primary = dba_json_span_find (constraints, "primaryKey", "columns", NULL);
  DbaJsonSpan foreign = dba_json_span_get (constraints, "foreignKeys");

  for (DbaJsonSpan name = { 0 }; dba_json_span_next (primary, NULL, &name);)
    for (guint i = 0; i < table->columns->len; i++)
      {
        DbaTableColumn *column = table->columns->pdata[i];

        column->primary_key |= dba_json_span_equals (name, column->name);
      }

  for (DbaJsonSpan json = { 0 }; dba_json_span_next (foreign, NULL, &json);)
    {
      DbaJsonSpan target = dba_json_span_get (json, "referencedTable");
      DbaJsonSpan pairs = dba_json_span_get (json, "columnReferences");
      g_autofree char *schema = dba_bigquery_dup_schema (self->api, target);
      DbaForeignKey *key = dba_table_add_foreign_key (table);

      key->name = keep (self->catalog, dba_json_span_get (json, "name"));
      key->target_schema = dba_catalog_keep (self->catalog, schema, -1);
      key->target_table = keep (self->catalog, dba_json_span_get (target, "tableId")) ?: "";
      keep_all (self->catalog, key->columns, pairs, "referencingColumn");
      keep_all (self->catalog, key->target_columns, pairs, "referencedColumn");
    }
}

/* These are listed as indexes, since they are what a filter can use. Returns: the partitions'
 * column, or NULL. */
static const char *
read_layout (DbaCatalog *catalog, DbaTable *table, DbaJsonSpan json)
{
  DbaJsonSpan by_time = dba_json_span_get (json, "timePartitioning");
  DbaJsonSpan clustering = dba_json_span_find (json, "clustering", "fields", NULL);
  const char *column =
      by_time.text != NULL
          ? keep (catalog, dba_json_span_get (by_time, "field")) ?: "_PARTITIONTIME"
          : keep (catalog, dba_json_span_find (json, "rangePartitioning", "field", NULL));
  DbaIndex *index = NULL;

  if (column != NULL)
    {
      index = dba_table_add_index (table);
      index->name = "partitioning";
      g_ptr_array_add (index->columns, (gpointer) column);
    }
  if (dba_json_span_count (clustering) > 0)
    {
      index = dba_table_add_index (table);
      index->name = "clustering";
      keep_all (catalog, index->columns, clustering, NULL);
    }

  return column;
}

/* The comment reaches the model with every listing, and these decide what a query costs. */
static void
read_comment (DbaCatalog *catalog, const Task *task, DbaJsonSpan json, const char *partitioning)
{
  g_autoptr (GString) text = g_string_new (keep (catalog, dba_json_span_get (json, "description")));
  gboolean is_required =
      dba_json_span_equals (dba_json_span_get (json, "requirePartitionFilter"), "true");

  if (text->len > 0 && g_ascii_isalnum (text->str[text->len - 1])
      && (task->n_shards > 1 || partitioning != NULL))
    g_string_append_c (text, '.');
  if (task->n_shards > 1)
    g_string_append_printf (text, " %u tables, one for each _TABLE_SUFFIX; the newest is %s.",
                            task->n_shards, task->newest);
  if (partitioning != NULL)
    g_string_append_printf (text, " Partitioned by %s%s.", partitioning,
                            is_required ? ", which every query must filter on" : "");
  if (text->len > 0)
    task->table->comment = dba_catalog_keep (catalog, g_strchug (text->str), -1);
}

static void
read_table (Loader *self, const Task *task, DbaJsonSpan json)
{
  DbaCatalog *catalog = self->catalog;
  DbaTable *table = task->table;
  DbaJsonSpan type = dba_json_span_get (json, "type");

  if (dba_json_span_equals (type, "VIEW"))
    table->kind = DBA_TABLE_VIEW;
  else if (dba_json_span_equals (type, "MATERIALIZED_VIEW"))
    table->kind = DBA_TABLE_MATERIALIZED_VIEW;
  else if (dba_json_span_equals (type, "EXTERNAL"))
    table->kind = DBA_TABLE_FOREIGN;
  else if (task->n_shards == 1)
    {
      table->row_estimate = dba_json_span_get_int (dba_json_span_get (json, "numRows"), -1);
      table->size_bytes = dba_json_span_get_int (dba_json_span_get (json, "numBytes"), -1);
    }

  table->definition = keep (catalog, dba_bigquery_get_view_query (json));
  read_columns (catalog, table, dba_json_span_find (json, "schema", "fields", NULL));
  read_keys (self, table, dba_json_span_get (json, "tableConstraints"));
  read_comment (catalog, task, json, read_layout (catalog, table, json));
}

static gboolean
has_failed (Loader *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->error != NULL;
}

/* On a thread of the pool, with a handle of its own. A table that has gone, or that the account
 * may only list, stays without columns. */
static void
load_table_cb (gpointer data, gpointer loader)
{
  const Task *task = data;
  Loader *self = loader;
  DbaWatch watch = { 0 };
  g_autoptr (DbaBigquery) api = NULL;
  g_autoptr (DbaBigqueryReply) reply = NULL;
  g_autoptr (GError) error = NULL;

  if (has_failed (self))
    return;

  dba_watch_start (&watch, self->api->watch->cancellable, DBA_DEFAULT_TIMEOUT_MS);
  if ((api = dba_bigquery_new (dba_web_get_target (self->api->web), &watch, &error)) != NULL)
    reply = dba_bigquery_load_table (api, task->table->schema, task->newest, &error);
  dba_watch_explain (&watch, &error);
  dba_watch_clear (&watch);

  g_mutex_lock (&self->lock);
  if (reply != NULL && error == NULL)
    read_table (self, task, reply->json);
  else if (self->error == NULL && !dba_bigquery_has_reason (error, "notFound accessDenied"))
    self->error = g_steal_pointer (&error);
  g_mutex_unlock (&self->lock);
}

static void
free_task (gpointer data)
{
  g_free (((Task *) data)->newest);
  g_free (data);
}

static void
add_tasks (Loader *self, GPtrArray *entries, GPtrArray *tasks)
{
  g_autoptr (GHashTable) by_family = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < entries->len; i++)
    {
      const DbaBigqueryEntry *entry = entries->pdata[i];
      Task *task = g_hash_table_lookup (by_family, entry->family);

      if (task == NULL)
        {
          task = g_new0 (Task, 1);
          task->table = dba_catalog_add_table (self->catalog, self->schema, entry->family, 0);
          task->table->cannot_roll_back = TRUE;
          task->newest = g_strdup (entry->name);
          g_hash_table_insert (by_family, entry->family, task);
          g_ptr_array_add (tasks, task);
        }
      task->n_shards++;
    }
}

static void
add_dataset (DbaJsonSpan item, gpointer catalog)
{
  const char *name =
      keep (catalog, dba_json_span_find (item, "datasetReference", "datasetId", NULL));

  if (name != NULL)
    g_ptr_array_add (((DbaCatalog *) catalog)->schemas, (gpointer) name);
}

static void
add_routine (DbaJsonSpan item, gpointer loader)
{
  Loader *self = loader;
  DbaRoutine *routine = dba_catalog_add_routine (self->catalog);

  routine->schema = self->schema;
  routine->name =
      keep (self->catalog, dba_json_span_find (item, "routineReference", "routineId", NULL)) ?: "";
  routine->kind = dba_json_span_equals (dba_json_span_get (item, "routineType"), "PROCEDURE")
                      ? DBA_ROUTINE_PROCEDURE
                      : DBA_ROUTINE_FUNCTION;
  routine->signature = "";
}

/* A dataset that is closed to the account stays empty, unless it is the connection's. */
static gboolean
list_dataset (Loader *self, GPtrArray *tasks, GError **error)
{
  DbaBigquery *api = self->api;
  g_autoptr (GString) routines =
      dba_bigquery_build_path (api->project, "datasets", self->schema, "routines", NULL);
  g_autoptr (GError) cause = NULL;
  g_autoptr (GPtrArray) entries = dba_bigquery_list_tables (api, self->schema, "", &cause);

  if (entries == NULL
      && (api->dataset != NULL || !dba_bigquery_has_reason (cause, "notFound accessDenied")))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  if (entries != NULL)
    {
      add_tasks (self, entries, tasks);
      dba_bigquery_list (api, routines->str, "routines", add_routine, self, NULL);
    }
  if (tasks->len <= MAX_TABLES)
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("There are more than %d tables to read."),
               MAX_TABLES);
  if (api->dataset == NULL)
    dba_error_set_hint (error, _ ("Name a dataset in the connection."));
  return FALSE;
}

static gboolean
list_all (Loader *self, GPtrArray *tasks, GError **error)
{
  g_autoptr (GString) path = dba_bigquery_build_path (self->api->project, "datasets", NULL);
  GPtrArray *schemas = self->catalog->schemas;

  if (self->api->dataset != NULL)
    g_ptr_array_add (schemas, (gpointer) self->catalog->default_schema);
  else if (!dba_bigquery_list (self->api, path->str, "datasets", add_dataset, self->catalog, error))
    return FALSE;

  for (guint i = 0; i < schemas->len; i++)
    {
      self->schema = schemas->pdata[i];
      if (!list_dataset (self, tasks, error))
        return FALSE;
    }

  return TRUE;
}

gboolean
dba_bigquery_describe_server (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                              GError **error)
{
  DbaBigquery *api = dba_session_get_native (session);

  catalog->server_version = "BigQuery";
  catalog->default_schema = dba_catalog_keep (catalog, api->dataset ?: "", -1);
  return TRUE;
}

gboolean
dba_bigquery_complete_catalog (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                               GError **error)
{
  Loader self = { dba_bigquery_enter (session, 10 * DBA_DEFAULT_TIMEOUT_MS, cancellable), catalog };
  g_autoptr (GPtrArray) tasks = g_ptr_array_new_with_free_func (free_task);

  g_mutex_init (&self.lock);
  if (list_all (&self, tasks, &self.error))
    {
      GThreadPool *pool = g_thread_pool_new (load_table_cb, &self, N_THREADS, FALSE, NULL);

      for (guint i = 0; i < tasks->len; i++)
        g_thread_pool_push (pool, tasks->pdata[i], NULL);
      g_thread_pool_free (pool, FALSE, TRUE);
    }
  g_mutex_clear (&self.lock);

  dba_bigquery_leave (self.api, &self.error);
  if (self.error != NULL)
    g_propagate_error (error, self.error);
  return self.error == NULL;
}
