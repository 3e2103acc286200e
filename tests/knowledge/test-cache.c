/* The tiers of the schema cache. tests/cli/test_search.py has them at work, with a real Redis. */

#include "base/dba-secrets.h"
#include "knowledge/dba-cache-file.h"
#include "knowledge/dba-lru.h"
#include "knowledge/dba-redis.h"
#include "knowledge/dba-schema-cache.h"
#include "support/test-database.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

static gboolean
holds (DbaLru *lru, const char *key, gint64 now)
{
  g_autoptr (GBytes) value = dba_lru_dup (lru, key, now);

  return value != NULL;
}

static void
test_lru (void)
{
  g_autoptr (DbaLru) lru = dba_lru_new (2, 100);
  g_autoptr (GBytes) value = g_bytes_new_static ("v", 1);

  dba_lru_set (lru, "a", value, 0);
  dba_lru_set (lru, "b", value, 0);
  g_assert_true (holds (lru, "a", 10));
  dba_lru_set (lru, "c", value, 20);
  g_assert_false (holds (lru, "b", 20));

  dba_lru_set (lru, "c", value, 50);
  g_assert_true (holds (lru, "a", 99));
  g_assert_false (holds (lru, "a", 100));
  g_assert_true (holds (lru, "c", 149));
}

/* With a @size of 0 it has no value. */
static GPtrArray *
new_entries (int number, gsize size)
{
  GPtrArray *entries = g_ptr_array_new_with_free_func (dba_cache_entry_free);
  DbaCacheEntry *entry = g_new0 (DbaCacheEntry, 1);

  entry->key = g_strdup_printf ("key %d", number);
  entry->value = size > 0 ? g_bytes_new_take (g_malloc0 (size), size) : NULL;
  g_ptr_array_add (entries, entry);

  return entries;
}

static gboolean
file_has (const char *path, int number)
{
  g_autoptr (GPtrArray) entries = new_entries (number, 0);

  g_assert_true (dba_cache_file_load (path, entries, NULL));
  return ((DbaCacheEntry *) entries->pdata[0])->value != NULL;
}

static void
change_file (const char *path, const char *sql)
{
  sqlite3 *db = NULL;

  sqlite3_open (path, &db);
  g_assert_cmpint (sqlite3_exec (db, sql, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (db);
}

static void
test_file_is_bounded (void)
{
  g_autofree char *path = dba_test_build_scratch_path ("search.db");
  g_autoptr (GPtrArray) huge = new_entries (99, 2 << 20);
  GStatBuf status;

  for (int i = 0; i < 30; i++)
    {
      g_autoptr (GPtrArray) entries = new_entries (i, 100000);

      g_assert_true (dba_cache_file_save (path, entries, TRUE, 1 << 20, NULL));
      change_file (path, "UPDATE entries SET used = used - 1");
      g_assert_true (file_has (path, 0));
    }

  g_assert_false (file_has (path, 1));
  g_assert_true (file_has (path, 29));
  g_assert_false (dba_cache_file_save (path, huge, TRUE, 1 << 20, NULL));
  g_assert_cmpint (g_stat (path, &status), ==, 0);
  g_assert_cmpint (status.st_size, <=, 1 << 20);
  g_assert_cmpint (status.st_mode & 0777, ==, 0600);
}

static DbaTier
find_in (const char *partition, const char *path)
{
  g_autoptr (DbaSchemaCache) cache =
      dba_schema_cache_new (partition, path, NULL, DBA_DEFAULT_CACHE_LIMITS);
  DbaTier tier = DBA_TIER_NONE;
  g_autoptr (GBytes) value =
      dba_schema_cache_load_one (cache, DBA_TIER_FILE, "k", "n", &tier, NULL);

  g_assert_true ((value != NULL) == (tier != DBA_TIER_NONE));
  return tier;
}

static void
test_partitions_and_damage (void)
{
  g_autofree char *path = dba_test_build_scratch_path ("search.db");
  g_autoptr (DbaSchemaCache) cache =
      dba_schema_cache_new ("ours", path, NULL, DBA_DEFAULT_CACHE_LIMITS);
  g_autoptr (GBytes) value = g_bytes_new_static ("value", 5);

  dba_schema_cache_save_one (cache, DBA_TIER_FILE, "k", "n", value, NULL);
  g_assert_cmpint (find_in ("ours", path), ==, DBA_TIER_FILE);
  g_assert_cmpint (find_in ("theirs", path), ==, DBA_TIER_NONE);

  change_file (path, "UPDATE entries SET value = value || 'x'");
  g_assert_cmpint (find_in ("ours", path), ==, DBA_TIER_NONE);

  change_file (path, "DROP TABLE entries; CREATE TABLE entries (other)");
  g_assert_cmpint (find_in ("ours", path), ==, DBA_TIER_NONE);
  dba_schema_cache_save_one (cache, DBA_TIER_FILE, "k", "n", value, NULL);
  g_assert_cmpint (find_in ("ours", path), ==, DBA_TIER_FILE);
}

static const struct Mistake
{
  const char *path, *url;
} mistakes[] = {
  { "/cache/redis/url/bare", "hunter2" },
  { "/cache/redis/url/scheme", "http://:hunter2@localhost" },
  { "/cache/redis/url/no-host", "redis://:hunter2@" },
  { "/cache/redis/url/slash-in-password", "redis://:hunter2/x@localhost" },
  { "/cache/redis/url/database", "redis://:hunter2@localhost/first" },
  { "/cache/redis/url/no-path", "unix://" },
};

static void
test_mistake (gconstpointer data)
{
  g_autoptr (DbaRedis) redis = dba_redis_new (((const struct Mistake *) data)->url);
  g_autoptr (GPtrArray) entries = new_entries (0, 0);
  g_autoptr (GError) error = NULL;

  g_assert_false (dba_redis_load (redis, entries, NULL, &error));
  dba_test_assert_holds (error->message, "must be like");
  g_assert_null (strstr (error->message, "hunter2"));
}

static GSubprocess *
start_redis (const char *path)
{
  GSubprocess *server =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL, "redis-server", "--port", "0",
                        "--save", "", "--unixsocket", path, "--requirepass", "hunter2", NULL);

  for (int i = 0; server != NULL && i < 3000 && !g_file_test (path, G_FILE_TEST_EXISTS); i++)
    g_usleep (10000);

  return server;
}

static void
stop_redis (GSubprocess *server, const char *path)
{
  g_subprocess_force_exit (server);
  g_subprocess_wait (server, NULL, NULL);
  g_object_unref (server);
  g_unlink (path);
}

static void
test_redis_restarts (void)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), "redis.sock", NULL);
  g_autofree char *url = g_strconcat ("unix://", path, NULL);
  g_autofree char *id = dba_redis_dup_secret_id (url);
  g_autoptr (DbaRedis) redis = dba_redis_new (url);
  g_autoptr (GPtrArray) entries = new_entries (0, 10);
  GSubprocess *server = start_redis (path);
  gboolean saved[4] = { FALSE };

  if (server == NULL)
    {
      g_assert_null (g_getenv ("CI"));
      g_test_skip ("redis-server is not installed");
      return;
    }

  dba_secrets_remember (id, "hunter2");
  saved[0] = dba_redis_save (redis, entries, 60, NULL, NULL);
  stop_redis (server, path);
  server = start_redis (path);
  saved[1] = dba_redis_save (redis, entries, 60, NULL, NULL);
  stop_redis (server, path);
  saved[2] = dba_redis_save (redis, entries, 60, NULL, NULL);

  /* Having failed, it is not asked again so soon. */
  server = start_redis (path);
  saved[3] = dba_redis_save (redis, entries, 60, NULL, NULL);
  stop_redis (server, path);

  g_assert_cmpmem (saved, sizeof saved, ((gboolean[]){ TRUE, TRUE, FALSE, FALSE }), sizeof saved);
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  g_test_add_func ("/cache/lru", test_lru);
  g_test_add_func ("/cache/file-is-bounded", test_file_is_bounded);
  g_test_add_func ("/cache/partitions-and-damage", test_partitions_and_damage);
  for (gsize i = 0; i < G_N_ELEMENTS (mistakes); i++)
    g_test_add_data_func (mistakes[i].path, &mistakes[i], test_mistake);
  g_test_add_func ("/cache/redis/restarts", test_redis_restarts);

  return g_test_run ();
}
