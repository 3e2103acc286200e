#include "engines/elasticsearch/dba-elastic-client.h"

#include "db/dba-check-rows.h"
#include "db/dba-doctor.h"

#include <glib/gi18n.h>

/* The vendors' advice, and their default marks for disks. */
#define LARGE_SHARD_BYTES (G_GINT64_CONSTANT (50) << 30)
#define MANY_DELETED 100000
#define DISK_HIGH_PERCENT 85
#define DISK_FULL_PERCENT 95
#define HEAP_HIGH_PERCENT 90

static char *
dup_text (DbaJsonSpan row, const char *name)
{
  return dba_json_span_dup_text (dba_json_span_get (row, name));
}

static gint64
get_number (DbaJsonSpan row, const char *name)
{
  return dba_json_span_get_double (dba_json_span_get (row, name), -1);
}

static gboolean
has_colour (DbaJsonSpan row, const char *name, const char *colour)
{
  return dba_json_span_equals (dba_json_span_get (row, name), colour);
}

static DbaResult *
fetch_server (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  DbaElastic *client = dba_session_get_native (session);
  g_autoptr (DbaElasticReply) reply =
      dba_elastic_ask (session, "/_cluster/health", NULL, timeout_ms, cancellable, error);
  DbaResult *rows = NULL;

  if (reply == NULL)
    return NULL;

  rows = dba_check_rows_new ("version status nodes shards unassigned_shards _default_schema "
                             "grade_missing_shards grade_missing_replicas");
  dba_check_rows_take (
      rows, g_strdup (client->version), dup_text (reply->json, "status"),
      dup_text (reply->json, "number_of_nodes"), dup_text (reply->json, "active_shards"),
      dup_text (reply->json, "unassigned_shards"), g_strdup (DBA_ELASTIC_SCHEMA),
      dba_check_dup_grade (has_colour (reply->json, "status", "red"), DBA_SEVERITY_CRITICAL),
      dba_check_dup_grade (has_colour (reply->json, "status", "yellow"),
                           get_number (reply->json, "number_of_data_nodes") > 1
                               ? DBA_SEVERITY_WARNING
                               : DBA_SEVERITY_NOTICE));
  return dba_check_rows_finish (rows);
}

static DbaResult *
fetch_nodes (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaElasticReply) reply = dba_elastic_ask (
      session, "/_cat/nodes?h=name,heap.percent,disk.used_percent,disk.avail&bytes=b", NULL,
      timeout_ms, cancellable, error);
  DbaResult *rows = NULL;

  if (reply == NULL)
    return NULL;

  rows = dba_check_rows_new (
      "node_name _object heap_percent disk_percent free_bytes grade_full_disk grade_full_heap");
  for (DbaJsonSpan node = { 0 }; dba_json_span_next (reply->json, NULL, &node);)
    {
      gint64 disk = get_number (node, "disk.used_percent");

      dba_check_rows_take (
          rows, dup_text (node, "name"), dup_text (node, "name"), dup_text (node, "heap.percent"),
          dup_text (node, "disk.used_percent"), dup_text (node, "disk.avail"),
          dba_check_dup_grade (disk >= DISK_HIGH_PERCENT, disk >= DISK_FULL_PERCENT
                                                              ? DBA_SEVERITY_CRITICAL
                                                              : DBA_SEVERITY_WARNING),
          dba_check_dup_grade (get_number (node, "heap.percent") >= HEAP_HIGH_PERCENT,
                               DBA_SEVERITY_WARNING));
    }

  return dba_check_rows_finish (rows);
}

static DbaResult *
fetch_indices (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaElasticReply) reply =
      dba_elastic_ask (session,
                       "/_cat/indices?h=index,health,pri,rep,docs.count,docs.deleted,"
                       "pri.store.size&bytes=b&s=pri.store.size:desc",
                       NULL, timeout_ms, cancellable, error);
  DbaResult *rows = NULL;

  if (reply == NULL)
    return NULL;

  rows = dba_check_rows_new ("table_name health shards replicas documents deleted size_bytes "
                             "grade_red_index grade_large_shards grade_deleted_documents");
  for (DbaJsonSpan index = { 0 }; dba_json_span_next (reply->json, NULL, &index);)
    {
      gint64 shard_bytes =
          get_number (index, "pri.store.size") / MAX (get_number (index, "pri"), 1);
      gint64 tolerated = MAX (get_number (index, "docs.count") / 2, MANY_DELETED);

      dba_check_rows_take (
          rows, dup_text (index, "index"), dup_text (index, "health"), dup_text (index, "pri"),
          dup_text (index, "rep"), dup_text (index, "docs.count"), dup_text (index, "docs.deleted"),
          dup_text (index, "pri.store.size"),
          dba_check_dup_grade (has_colour (index, "health", "red"), DBA_SEVERITY_CRITICAL),
          dba_check_dup_grade (shard_bytes > LARGE_SHARD_BYTES, DBA_SEVERITY_NOTICE),
          dba_check_dup_grade (get_number (index, "docs.deleted") > tolerated,
                               DBA_SEVERITY_NOTICE));
    }

  return dba_check_rows_finish (rows);
}

static DbaResult *
fetch_searches (DbaSession *session, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaElasticReply) reply = dba_elastic_ask (
      session, "/_cat/tasks?actions=indices:data/read/search&h=task_id,node,running_time_ns", NULL,
      timeout_ms, cancellable, error);
  DbaResult *rows = NULL;

  if (reply == NULL)
    return NULL;

  rows = dba_check_rows_new ("task _object node_name state_seconds");
  for (DbaJsonSpan task = { 0 }; dba_json_span_next (reply->json, NULL, &task);)
    dba_check_rows_take (rows, dup_text (task, "task_id"), dup_text (task, "task_id"),
                         dup_text (task, "node"),
                         dba_check_dup_number (get_number (task, "running_time_ns") / 1000000000));

  return dba_check_rows_finish (rows);
}

static void
judge_searches (DbaExam *exam, GPtrArray *rows)
{
  gint64 limit = g_ascii_strtoll (dba_exam_look_up (exam, NULL, "long_seconds"), NULL, 10);

  for (guint i = 0; i < rows->len; i++)
    if (dba_exam_row_get_int (rows->pdata[i], "state_seconds", 0) >= limit)
      dba_exam_add_finding (exam, "long_search", DBA_SEVERITY_WARNING, rows->pdata[i]);
}

static const DbaCheck checks[] = {
  { "server", N_ ("Cluster"), .is_record = TRUE, .fetch = fetch_server },
  { "nodes", N_ ("Nodes"), .fetch = fetch_nodes },
  { "indices", N_ ("Indices"), .fetch = fetch_indices },
  { "searches", N_ ("Running Searches"), .judge = judge_searches, .fetch = fetch_searches },
  { 0 },
};

static const DbaAilment ailments[] = {
  { "missing_shards", N_ ("Some data is not available"),
    N_ ("The cluster is red: no node holds one or more of its primary shards."),
    N_ ("Asking why changes nothing. The usual causes are a node that is down and a full disk.") },
  { "red_index", N_ ("Index {table_name} is missing a shard"),
    N_ ("Searches of it fail, and some of its documents cannot be written."),
    N_ ("If the node that held the shard is gone for good, it must come from a snapshot.") },
  { "missing_replicas", N_ ("Some shards have no copy"),
    N_ ("The cluster is yellow. Unassigned shards: {unassigned_shards}; nodes: {nodes}."),
    N_ ("A copy needs a second node. On a single one, set number_of_replicas to 0 and rely on "
        "snapshots.") },
  { "full_disk", N_ ("The disk of node {node_name} is {disk_percent} full"),
    N_ ("It has {free_bytes} free. By default a node takes no new shards from 85%, and its "
        "indices turn read-only at 95%."),
    N_ ("Deleting old indices frees space at once, and cannot be undone.") },
  { "full_heap", N_ ("The heap of node {node_name} is {heap_percent} full"),
    N_ ("If it stays there, the node pauses to collect garbage and turns requests away."),
    N_ ("One reading may come just before a collection, so check again first.") },
  { "large_shards", N_ ("The shards of {table_name} are large"),
    N_ ("It holds {size_bytes}; primary shards: {shards}. Past 50 GB a shard is slow to move and "
        "to recover."),
    N_ ("Splitting an index blocks writes to it meanwhile, and needs as much space again.") },
  { "deleted_documents", N_ ("Index {table_name} carries many deleted documents"),
    N_ ("It has {deleted} deleted documents beside {documents} live ones."),
    N_ ("Merging is heavy on the disk, and the server does it by itself in time.") },
  { "long_search", N_ ("A search has run for {state_seconds}"),
    N_ ("It is the task {task} on node {node_name}."),
    N_ ("Stopping it loses its work so far. It may be a report that is meant to take this long.") },
  { 0 },
};

static const DbaRemedy remedies[] = {
  { "missing_shards", "GET /_cluster/allocation/explain" },
  { "missing_replicas", "GET /_cluster/allocation/explain" },
  { "deleted_documents", "POST /{=table_name}/_forcemerge?only_expunge_deletes=true" },
  { "long_search", "POST /_tasks/{=task}/_cancel" },
  { 0 },
};

const DbaDoctor dba_elastic_doctor = { checks, remedies, ailments };
