#include "db/dba-check-rows.h"
#include "engines/mongodb/dba-mongodb.h"

#include <glib/gi18n.h>

#define BLOATED_BYTES (100 << 20)
#define COLD_CACHE_BYTES (1 << 30)
#define DROP_INDEX "{=_handle}.dropIndex({=_index});"

/* Gathers the rows of a check. Their values are given in the order of the columns. */
typedef struct
{
  DbaMongodbClient *client;
  DbaResult *rows;
  GError *error;
} Sheet;

static gint64
get_figure (const bson_t *reply, const char *path)
{
  return reply != NULL ? dba_bson_as_int (dba_bson_get_path (dba_bson_of (reply), path), -1) : -1;
}

static const char *
get_text (const bson_t *reply, const char *path)
{
  return reply != NULL ? dba_bson_as_text (dba_bson_get_path (dba_bson_of (reply), path)) : NULL;
}

static gint64
get_percent (gint64 part, gint64 whole)
{
  return part >= 0 && whole > 0 ? llround (100.0 * (double) part / (double) whole) : -1;
}

static bson_t *
ask_one (Sheet *sheet, const char *database, const char *command, const char *name, GError **error)
{
  g_autoptr (GPtrArray) reply =
      dba_mongodb_ask (sheet->client, database, error, command, name, NULL);

  return reply != NULL ? g_ptr_array_steal_index (reply, 0) : NULL;
}

/* An account that only reads may not ask for the server's status. */
static void
fill_server (Sheet *sheet)
{
  const DbaAddress *address = dba_mongodb_client_get_address (sheet->client);
  g_autofree char *version = dba_mongodb_load_version (sheet->client, &sheet->error);
  g_autoptr (bson_t) status = ask_one (sheet, "admin", "{serverStatus: 1}", NULL, NULL);
  g_autoptr (bson_t) hello = ask_one (sheet, "admin", "{isMaster: 1}", NULL, NULL);
  const char *role = get_text (hello, "msg") != NULL       ? _ ("router")
                     : get_text (hello, "setName") == NULL ? _ ("standalone")
                     : get_figure (hello, "ismaster") > 0  ? _ ("primary")
                                                           : _ ("secondary");

  dba_check_rows_take (
      sheet->rows, g_strdup (version), g_strdup (role),
      dba_check_dup_number (get_figure (status, "uptime")),
      g_strdup (dba_mongodb_get_default_database (address)), dba_check_dup_number (status != NULL),
      dba_check_dup_number (get_figure (status, "wiredTiger.cache.maximum bytes configured") > 0));
}

static void
fill_connections (Sheet *sheet)
{
  g_autoptr (bson_t) status = ask_one (sheet, "admin", "{serverStatus: 1}", NULL, &sheet->error);
  gint64 n_open = get_figure (status, "connections.current");
  gint64 n_active = get_figure (status, "connections.active");
  gint64 limit = n_open + get_figure (status, "connections.available");
  gint64 used = get_percent (n_open, limit);

  dba_check_rows_take (sheet->rows, dba_check_dup_number (n_open), dba_check_dup_number (limit),
                       dba_check_dup_number (used), dba_check_dup_number (n_active),
                       dba_check_dup_number (n_open - MAX (n_active, 0)),
                       dba_check_dup_number (used >= 95   ? DBA_SEVERITY_CRITICAL
                                             : used >= 80 ? DBA_SEVERITY_WARNING
                                                          : -1));
}

static void
fill_cache (Sheet *sheet)
{
  g_autoptr (bson_t) status = ask_one (sheet, "admin", "{serverStatus: 1}", NULL, &sheet->error);
  gint64 size = get_figure (status, "wiredTiger.cache.maximum bytes configured");
  gint64 n_bytes_read = get_figure (status, "wiredTiger.cache.bytes read into cache");
  gint64 n_asked = get_figure (status, "wiredTiger.cache.pages requested from the cache");
  gint64 hits = get_percent (
      n_asked - get_figure (status, "wiredTiger.cache.pages read into cache"), n_asked);
  gboolean is_cold = hits >= 0 && hits < 90 && n_bytes_read > MAX (2 * size, COLD_CACHE_BYTES);

  dba_check_rows_take (
      sheet->rows, dba_check_dup_number (size),
      dba_check_dup_number (
          get_percent (get_figure (status, "wiredTiger.cache.bytes currently in the cache"), size)),
      dba_check_dup_number (hits), dba_check_dup_number (n_bytes_read),
      dba_check_dup_number (is_cold ? DBA_SEVERITY_WARNING : -1));
}

/* Without what a driver adds to every command, it can be run again. */
static char *
dup_statement (DbaBson command)
{
  g_autoptr (bson_t) own = bson_new ();

  DBA_BSON_FOREACH (member, command)
    if (*member.key != '$' && !dba_bson_key_is_any (member.key, "lsid txnNumber maxTimeMS"))
      dba_bson_add (own, member.key, member.value);

  return dba_bson_dup_shell (dba_bson_of (own));
}

static void
fill_sessions (Sheet *sheet)
{
  const DbaAddress *address = dba_mongodb_client_get_address (sheet->client);
  g_autofree char *prefix = dba_mongodb_spans_databases (address)
                                ? g_strdup ("")
                                : g_strconcat (address->database, ".", NULL);
  g_autoptr (GPtrArray) found =
      dba_mongodb_ask (sheet->client, "admin", &sheet->error,
                       "{aggregate: 1, cursor: {}, pipeline: [{$currentOp: {allUsers: true}}, "
                       "{$match: {active: true, "
                       "client: {$exists: true}, ns: {$regex: '^(?!(admin|config|local)[.]).'}}}, "
                       "{$sort: {secs_running: -1}}]}",
                       NULL);

  for (guint i = 0; found != NULL && i < found->len; i++)
    {
      const bson_t *operation = found->pdata[i];
      DbaBson whole = dba_bson_of (operation);
      DbaBson first = dba_bson_get_path (whole, "cursor.originatingCommand");
      g_autofree char *id = dba_bson_dup_json (dba_bson_get (whole, "opid"));

      if (g_str_has_prefix (get_text (operation, "ns") ?: "", prefix))
        dba_check_rows_take (
            sheet->rows, g_strdup (id),
            g_strdup (get_text (operation, "effectiveUsers.0.user") ?: "–"),
            g_strdup (get_figure (operation, "waitingForLock") > 0 ? _ ("waiting for a lock")
                                                                   : get_text (operation, "op")),
            dba_check_dup_number (get_figure (operation, "secs_running")),
            dup_statement (dba_bson_exists (first) ? first : dba_bson_get (whole, "command")),
            g_strdup (id));
    }
}

static void
judge_sessions (DbaExam *exam, GPtrArray *rows)
{
  gint64 limit = g_ascii_strtoll (dba_exam_look_up (exam, NULL, "long_seconds"), NULL, 10);

  for (guint i = 0; i < rows->len; i++)
    {
      gint64 seconds = dba_exam_row_get_int (rows->pdata[i], "state_seconds", 0);

      if (seconds >= limit)
        dba_exam_add_finding (exam, "long_query",
                              seconds >= 5 * limit ? DBA_SEVERITY_WARNING : DBA_SEVERITY_NOTICE,
                              rows->pdata[i]);
    }
}

typedef void (*CollectionFunc) (Sheet *sheet, const char *database, const char *name);

static void
for_each_collection (Sheet *sheet, CollectionFunc func)
{
  g_autoptr (GPtrArray) databases = dba_mongodb_list_databases (sheet->client, &sheet->error);

  for (guint i = 0; sheet->error == NULL && i < databases->len; i++)
    {
      g_autoptr (GPtrArray) found = dba_mongodb_describe_collections (
          sheet->client, databases->pdata[i], NULL, &sheet->error);

      for (guint j = 0; sheet->error == NULL && j < found->len; j++)
        {
          const char *name = get_text (found->pdata[j], "name") ?: "system.";

          if (g_strcmp0 (get_text (found->pdata[j], "type"), "collection") == 0
              && !g_str_has_prefix (name, "system."))
            func (sheet, databases->pdata[i], name);
        }
    }
}

/* What makes two indexes on the same keys serve different queries. */
static char *
dup_predicate (DbaBson index)
{
  g_autoptr (bson_t) options = bson_new ();

  DBA_BSON_FOREACH (member, index)
    if (!dba_bson_key_is_any (member.key,
                              "v key name ns unique background hidden expireAfterSeconds"))
      dba_bson_add (options, member.key, member.value);

  return bson_empty (options) ? NULL : dba_bson_dup_json (dba_bson_of (options));
}

static void
add_index (Sheet *sheet, const char *database, const char *name, const bson_t *index)
{
  DbaBson keys = dba_bson_get (dba_bson_of (index), "key");
  g_autoptr (GString) fields = g_string_new (NULL);
  g_autoptr (GString) directions = g_string_new (NULL);
  const char *index_name = get_text (index, "name") ?: "";
  const char *method = NULL;
  gboolean is_hidden = get_figure (index, "hidden") > 0;
  gboolean is_unique = get_figure (index, "unique") > 0;
  gboolean expires = get_figure (index, "expireAfterSeconds") >= 0;
  gboolean is_primary = g_str_equal (index_name, "_id_");

  DBA_BSON_FOREACH (key, keys)
    {
      g_string_append_printf (fields, "%s%s", fields->len > 0 ? "\x1f" : "", key.key);
      g_string_append_c (directions, dba_bson_as_int (key.value, 1) < 0 ? '3' : '0');
      method = dba_bson_as_text (key.value)
                   ?: strstr (key.key, "$**") != NULL ? "wildcard"
                                                      : method;
    }

  dba_check_rows_take (
      sheet->rows, g_strdup (database), g_strdup (name), g_strdup (index_name),
      dba_bson_dup_shell (keys), g_strdup (method ?: "btree"),
      g_strdup (is_hidden    ? "hidden"
                : is_primary ? "primary"
                : is_unique  ? "unique"
                : expires    ? "expiring"
                             : ""),
      g_strjoin (".", database, name, NULL), g_strdup (fields->str), g_strdup (fields->str),
      g_strdup (directions->str), dup_predicate (dba_bson_of (index)),
      g_strdup (is_unique || is_primary ? "unique" : NULL),
      dba_check_dup_number (is_primary || expires || method != NULL),
      dba_check_dup_number (!is_hidden), dba_check_dup_number (method == NULL),
      dba_mongodb_dup_handle (database, name), dba_bson_dup_json (dba_bson_of_text (index_name)),
      dba_check_dup_number (is_hidden ? DBA_SEVERITY_NOTICE : -1));
}

static void
add_indexes (Sheet *sheet, const char *database, const char *name)
{
  g_autoptr (GPtrArray) found =
      dba_mongodb_ask (sheet->client, database, &sheet->error, "{listIndexes: ?}", name, NULL);

  for (guint i = 0; found != NULL && i < found->len; i++)
    add_index (sheet, database, name, found->pdata[i]);
}

/* A collection that no index has served since the counters began gives nothing to judge by. */
static void
add_index_use (Sheet *sheet, const char *database, const char *name)
{
  g_autoptr (GPtrArray) found = dba_mongodb_ask (
      sheet->client, database, &sheet->error,
      "{aggregate: ?, cursor: {}, pipeline: [{$indexStats: {}}, "
      "{$group: {_id: '$name', uses: {$sum: '$accesses.ops'}}}, {$sort: {uses: -1, _id: 1}}]}",
      name, NULL);
  g_autoptr (bson_t) count = NULL;

  if (found != NULL && found->len > 0 && get_figure (found->pdata[0], "uses") > 0)
    count = ask_one (sheet, database, "{count: ?}", name, &sheet->error);

  for (guint i = 0; count != NULL && i < found->len; i++)
    dba_check_rows_take (sheet->rows, g_strdup (database), g_strdup (name),
                         g_strdup (get_text (found->pdata[i], "_id")),
                         dba_check_dup_number (get_figure (found->pdata[i], "uses")),
                         dba_check_dup_number (get_figure (count, "n")),
                         g_strjoin (".", database, name, NULL));
}

static void
add_sizes (Sheet *sheet, const char *database, const char *name)
{
  g_autoptr (bson_t) sizes = ask_one (sheet, database, "{collStats: ?}", name, &sheet->error);
  gint64 n_free = get_figure (sizes, "freeStorageSize");
  gint64 share = get_percent (n_free, get_figure (sizes, "storageSize"));
  g_autofree char *place = dba_bson_dup_json (dba_bson_of_text (database));
  g_autofree char *subject = dba_bson_dup_json (dba_bson_of_text (name));

  dba_check_rows_take (
      sheet->rows, g_strdup (database), g_strdup (name),
      dba_check_dup_number (get_figure (sizes, "count")),
      dba_check_dup_number (get_figure (sizes, "storageSize")),
      dba_check_dup_number (get_figure (sizes, "totalIndexSize")), dba_check_dup_number (n_free),
      dba_check_dup_number (share),
      g_strdup_printf ("db.getSiblingDB(%s).runCommand({compact: %s})", place, subject),
      dba_check_dup_number (share >= 50 && n_free >= BLOATED_BYTES ? DBA_SEVERITY_NOTICE : -1));
}

/* @fill is called once, or else @add for each collection. */
static DbaResult *
fetch (DbaMongodbClient *client, const char *columns, void (*fill) (Sheet *sheet),
       CollectionFunc add, GError **error)
{
  g_autoptr (DbaResult) rows = dba_check_rows_new (columns);
  Sheet sheet = { client, rows };

  if (fill != NULL)
    fill (&sheet);
  else
    for_each_collection (&sheet, add);

  if (sheet.error == NULL)
    return dba_check_rows_finish (g_steal_pointer (&rows));

  g_propagate_error (error, sheet.error);
  return NULL;
}

#define DEFINE_FETCH(name, fill, add, columns)                                                     \
  static DbaResult *name (DbaSession *session, guint timeout_ms, GCancellable *cancellable,        \
                          GError **error)                                                          \
  {                                                                                                \
    return fetch (dba_mongodb_borrow (session, timeout_ms, cancellable), columns, fill, add,       \
                  error);                                                                          \
  }

DEFINE_FETCH (fetch_server, fill_server, NULL,
              "version role uptime_seconds _default_schema _monitors _has_cache")
DEFINE_FETCH (fetch_sessions, fill_sessions, NULL,
              "session account state state_seconds query _object")
DEFINE_FETCH (fetch_connections, fill_connections, NULL,
              "connections connection_limit used_percent active idle grade_connections")
DEFINE_FETCH (fetch_cache, fill_cache, NULL,
              "cache_bytes used_percent hit_percent read_bytes grade_cache_misses")
DEFINE_FETCH (fetch_indexes, NULL, add_indexes,
              "schema_name table_name index_name columns method kind _table_id _columns _keys "
              "_directions _predicate _uniqueness _is_pinned _is_usable _is_ordered _handle _index "
              "grade_ignored_index")
DEFINE_FETCH (fetch_index_use, NULL, add_index_use,
              "schema_name table_name index_name uses table_rows _table_id")
DEFINE_FETCH (fetch_sizes, NULL, add_sizes,
              "schema_name table_name table_rows size_bytes index_bytes free_bytes free_percent "
              "_remedy grade_table_bloat")

#define NEEDS_MONITOR .needs = "_monitors", .unmet = N_ ("It takes the role clusterMonitor.")

static const DbaCheck checks[] = {
  { "server", N_ ("Server"), .is_record = TRUE, .fetch = fetch_server },
  { "sessions", N_ ("Running Operations"), NEEDS_MONITOR, .judge = judge_sessions,
    .fetch = fetch_sessions },
  { "connections", N_ ("Connections"), .is_record = TRUE, NEEDS_MONITOR,
    .fetch = fetch_connections },
  { "indexes", N_ ("Indexes"), .judge = dba_judge_indexes, .fetch = fetch_indexes },
  { "index_use", N_ ("Use of Indexes"), "{=counters}", .fetch = fetch_index_use },
  { "sizes", N_ ("Sizes of Collections"), .fetch = fetch_sizes },
  { "cache", N_ ("Cache"), .is_record = TRUE, .needs = "_has_cache",
    .unmet = N_ ("It takes the role clusterMonitor, on a server that stores with WiredTiger."),
    .fetch = fetch_cache },
  { 0 },
};

/* A brace would begin a template's name, so those of a command come from the row. */
static const DbaRemedy remedies[] = {
  { "connections", NULL,
    N_ ("Smaller pools in the clients usually help more than a higher maxIncomingConnections, as "
        "each connection takes memory.") },
  { "duplicate_index", DROP_INDEX },
  { "ignored_index", DROP_INDEX },
  { "long_query", "db.killOp({=session});" },
  { "redundant_index", DROP_INDEX },
  { "table_bloat", "{=_remedy};",
    N_ ("Compacting adds I/O while it runs. New documents reuse the space anyway, so it pays only "
        "if the collection will stay smaller.") },
  { "unused_index", DROP_INDEX },
  { 0 },
};

const DbaDoctor dba_mongodb_doctor = {
  checks,
  remedies,
  .counters =
      N_ ("The counters are this server’s alone[[, and began at most {uptime_seconds} ago]]."),
};
