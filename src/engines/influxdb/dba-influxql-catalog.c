#include "engines/influxdb/dba-influxql-catalog.h"

#include "db/dba-catalog-private.h"

GPtrArray *
dba_influxql_ask (const DbaInfluxAsker *asker, const char *format, ...)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  g_autofree char *sql = NULL;
  g_autoptr (DbaCursor) cursor = NULL;
  const DbaCell *cells = NULL;
  GError *failure = NULL;
  va_list arguments;

  va_start (arguments, format);
  sql = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  cursor =
      dba_session_execute (asker->session, &(DbaStatement){ sql, .timeout_ms = asker->timeout_ms },
                           asker->cancellable, &failure);
  while (cursor != NULL && (cells = dba_cursor_next (cursor, &failure)) != NULL)
    {
      GHashTable *row = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

      for (guint i = 0; i < dba_cursor_get_n_columns (cursor); i++)
        if (cells[i].kind != DBA_KIND_NULL)
          g_hash_table_insert (row, g_strdup (dba_cursor_get_columns (cursor)[i].name),
                               g_utf8_make_valid (cells[i].text, cells[i].length));
      g_ptr_array_add (rows, row);
    }

  if (failure == NULL)
    return g_steal_pointer (&rows);

  g_propagate_error (asker->error, failure);
  return NULL;
}

const char *
dba_influxql_get (GPtrArray *rows, guint index, const char *column)
{
  return (const char *) g_hash_table_lookup (rows->pdata[index], column) ?: "";
}

GStrv
dba_influxql_list_databases (const DbaInfluxAsker *asker)
{
  DbaInflux *client = dba_session_get_native (asker->session);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (GPtrArray) rows = NULL;

  if (client->address->database != NULL)
    g_strv_builder_add (names, client->address->database);
  else if ((rows = dba_influxql_ask (asker, "SHOW DATABASES")) == NULL)
    return NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    if (!g_str_equal (dba_influxql_get (rows, i, "name"), "_internal"))
      g_strv_builder_add (names, dba_influxql_get (rows, i, "name"));

  return g_strv_builder_end (names);
}

static DbaTable *
get_table (DbaCatalog *catalog, const char *database, GPtrArray *rows, guint index)
{
  return (DbaTable *) dba_catalog_get_table (
      catalog, database, dba_influxql_get (rows, index, DBA_INFLUXQL_MEASUREMENT));
}

/* Returns: the rows that named the fields. */
static GPtrArray *
read_fields (const DbaInfluxAsker *asker, DbaCatalog *catalog, const char *database,
             const char *policy, const char *written)
{
  g_autofree char *on = dba_influxql_quote (database);
  g_autofree char *quoted = policy != NULL ? dba_influxql_quote (policy) : NULL;
  GPtrArray *rows = dba_influxql_ask (asker, "SHOW FIELD KEYS ON %s FROM %s%s%s", on, quoted ?: "",
                                      quoted != NULL ? "." : "", written);
  DbaTable *table = NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    if ((table = get_table (catalog, database, rows, i)) != NULL)
      dba_influx_add_column (catalog, table, dba_influxql_get (rows, i, "fieldKey"),
                             dba_influxql_get (rows, i, "fieldType"));

  return rows;
}

gboolean
dba_influxql_describe (const DbaInfluxAsker *asker, DbaCatalog *catalog, const char *database,
                       const char *policy, const char *written, GPtrArray *found)
{
  g_autofree char *on = dba_influxql_quote (database);
  g_autoptr (GPtrArray) names =
      dba_influxql_ask (asker, "SHOW MEASUREMENTS ON %s WITH MEASUREMENT %s %s", on,
                        *written == '/' ? "=~" : "=", written);
  g_autoptr (GPtrArray) tags =
      names != NULL ? dba_influxql_ask (asker, "SHOW TAG KEYS ON %s FROM %s", on, written) : NULL;
  g_autoptr (GPtrArray) fields = NULL;
  DbaTable *table = NULL;

  if (tags == NULL)
    return FALSE;

  for (guint i = 0; i < names->len; i++)
    g_ptr_array_add (found, dba_influx_add_measurement (
                                catalog, database, dba_influxql_get (names, i, "name"), "time"));
  for (guint i = 0; i < tags->len; i++)
    if ((table = get_table (catalog, database, tags, i)) != NULL)
      dba_influx_add_column (catalog, table, dba_influxql_get (tags, i, "tagKey"), "tag");

  fields = read_fields (asker, catalog, database, policy, written);
  return fields != NULL;
}

/* A query that names no policy sees only the default one, so the others are remarked on. */
static gboolean
read_policy (const DbaInfluxAsker *asker, DbaCatalog *catalog, const char *database,
             const char *policy)
{
  g_autoptr (GPtrArray) rows = read_fields (asker, catalog, database, policy, "/.*/");
  DbaTable *previous = NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      DbaTable *table = get_table (catalog, database, rows, i);
      g_autofree char *remark = NULL;

      if (table == NULL || table == previous)
        continue;

      remark = g_strconcat (table->comment ?: "Has points in the retention policy",
                            table->comment != NULL ? ", " : " ", policy, NULL);
      table->comment = dba_catalog_keep (catalog, remark, -1);
      previous = table;
    }

  return rows != NULL;
}

static gboolean
read_database (const DbaInfluxAsker *asker, DbaCatalog *catalog, const char *database)
{
  g_autofree char *on = dba_influxql_quote (database);
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  g_autoptr (GPtrArray) policies = dba_influxql_ask (asker, "SHOW RETENTION POLICIES ON %s", on);

  g_ptr_array_add (catalog->schemas, (gpointer) dba_catalog_keep (catalog, database, -1));
  if (policies == NULL || !dba_influxql_describe (asker, catalog, database, NULL, "/.*/", found))
    return FALSE;

  for (guint i = 0; i < policies->len; i++)
    if (!g_str_equal (dba_influxql_get (policies, i, "default"), "true")
        && !read_policy (asker, catalog, database, dba_influxql_get (policies, i, "name")))
      return FALSE;

  return TRUE;
}

gboolean
dba_influxql_complete_catalog (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                               GError **error)
{
  DbaInfluxAsker asker = { session, 0, cancellable, error };
  g_auto (GStrv) databases = dba_influxql_list_databases (&asker);

  for (char **database = databases; database != NULL && *database != NULL; database++)
    if (!read_database (&asker, catalog, *database))
      return FALSE;

  return databases != NULL;
}
