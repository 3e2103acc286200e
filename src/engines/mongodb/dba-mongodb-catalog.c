/* Databases are the schemas, collections the tables, and a sample's fields the columns. */

#include "engines/mongodb/dba-mongodb.h"

#include "base/dba-error.h"
#include "db/dba-catalog-private.h"
#include "engines/mongodb/dba-mongodb-sample.h"

#define MAX_COLUMNS 500

const char *
dba_mongodb_get_default_database (const DbaAddress *address)
{
  return address->database ?: "test";
}

gboolean
dba_mongodb_spans_databases (const DbaAddress *address)
{
  return address->database == NULL || g_str_equal (address->database, "admin");
}

static const char *
get_name (const bson_t *description)
{
  return dba_bson_get_text (dba_bson_of (description), "name") ?: "";
}

static gboolean
is_system (const char *collection)
{
  return g_str_has_prefix (collection, "system.");
}

GPtrArray *
dba_mongodb_list_databases (DbaMongodbClient *client, GError **error)
{
  const DbaAddress *address = dba_mongodb_client_get_address (client);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) found = NULL;

  if (!dba_mongodb_spans_databases (address))
    g_ptr_array_add (names, g_strdup (address->database));
  else if ((found = dba_mongodb_ask (client, "admin", error, "{listDatabases: 1, nameOnly: true}",
                                     NULL))
           == NULL)
    return NULL;

  for (guint i = 0; found != NULL && i < found->len; i++)
    if (!dba_bson_key_is_any (get_name (found->pdata[i]), "admin config local"))
      g_ptr_array_add (names, g_strdup (get_name (found->pdata[i])));

  return g_steal_pointer (&names);
}

GPtrArray *
dba_mongodb_describe_collections (DbaMongodbClient *client, const char *database, const char *name,
                                  GError **error)
{
  const char *filter = name != NULL ? "{name: ?}" : "{}";
  g_autofree char *whole = g_strdup_printf ("{listCollections: 1, filter: %s}", filter);
  g_autofree char *names = g_strdup_printf (
      "{listCollections: 1, filter: %s, nameOnly: true, authorizedCollections: true}", filter);
  g_autoptr (GError) failure = NULL;
  GPtrArray *found = dba_mongodb_ask (client, database, &failure, whole, name, NULL);

  if (failure != NULL
      && g_strcmp0 (dba_error_get_engine_code (failure), DBA_MONGODB_UNAUTHORIZED) == 0)
    return dba_mongodb_ask (client, database, error, names, name, NULL);
  if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));

  return found;
}

GPtrArray *
dba_mongodb_list_collections (DbaMongodbClient *client, const char *database, GError **error)
{
  g_autoptr (GPtrArray) found = dba_mongodb_describe_collections (client, database, NULL, error);
  GPtrArray *names = found != NULL ? g_ptr_array_new_with_free_func (g_free) : NULL;

  for (guint i = 0; found != NULL && i < found->len; i++)
    if (!is_system (get_name (found->pdata[i])))
      g_ptr_array_add (names, g_strdup (get_name (found->pdata[i])));

  return names;
}

char *
dba_mongodb_load_version (DbaMongodbClient *client, GError **error)
{
  g_autoptr (GPtrArray) reply = dba_mongodb_ask (client, "admin", error, "{buildInfo: 1}", NULL);

  return reply != NULL
             ? g_strjoin (" ", dba_mongodb_client_get_address (client)->engine->title,
                          dba_bson_get_text (dba_bson_of (reply->pdata[0]), "version"), NULL)
             : NULL;
}

gboolean
dba_mongodb_describe_server (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                             GError **error)
{
  DbaMongodbClient *client = dba_mongodb_borrow (session, 0, cancellable);
  const char *database = dba_mongodb_get_default_database (dba_mongodb_client_get_address (client));
  g_autofree char *version = dba_mongodb_load_version (client, error);

  catalog->server_version = dba_catalog_keep (catalog, version, -1);
  catalog->default_schema = dba_catalog_keep (catalog, database, -1);
  return version != NULL;
}

/* What the server refuses is left out. Any other failure ends the reading. */
static gboolean
tolerate (GError **failure, GError **error)
{
  if (g_error_matches (*failure, DBA_ERROR, DBA_ERROR_QUERY))
    g_clear_error (failure);
  if (*failure == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (failure));
  return FALSE;
}

/* As in a result, an object is there as its fields. An array is a column, and so are the fields of
 * its items, since queries name them. */
static gboolean
add_columns (DbaMongodbClient *client, DbaCatalog *catalog, DbaTable *table, GError **error)
{
  GError *failure = NULL;
  g_autoptr (DbaMongodbSample) sample = dba_mongodb_sample_take (
      client, table->schema, table->name, table->kind == DBA_TABLE_VIEW, &failure);

  for (guint i = 0; sample != NULL && i < sample->fields->len; i++)
    {
      const DbaMongodbField *field = sample->fields->pdata[i];
      g_autofree char *type = dba_mongodb_field_dup_type (field);

      if ((field->has_members && field->types->len == 1) || table->columns->len == MAX_COLUMNS)
        continue;

      *dba_table_add_column (table) = (DbaTableColumn){
        .name = dba_catalog_keep (catalog, field->path, -1),
        .type = dba_catalog_keep (catalog, type, -1),
        .kind = field->kind,
        .nullable = field->n_found < sample->n_documents,
        .primary_key =
            table->kind == DBA_TABLE_TABLE
            && (g_str_equal (field->path, "_id") || g_str_has_prefix (field->path, "_id.")),
        .number = (int) i + 1,
      };
    }

  return tolerate (&failure, error);
}

static char *
write_index (const DbaTable *table, DbaBson index)
{
  g_autofree char *handle = dba_mongodb_dup_handle (NULL, table->name);
  g_autofree char *keys = dba_bson_dup_shell (dba_bson_get (index, "key"));
  g_autoptr (bson_t) options = bson_new ();
  g_autofree char *rest = NULL;

  DBA_BSON_FOREACH (member, index)
    if (!dba_bson_key_is_any (member.key, "v key ns"))
      dba_bson_add (options, member.key, member.value);
  rest = dba_bson_dup_shell (dba_bson_of (options));

  return g_strdup_printf ("%s.createIndex(%s, %s)", handle, keys, rest);
}

static GPtrArray *
list_indexes (DbaMongodbClient *client, const DbaTable *table, GError **error)
{
  return dba_mongodb_ask (client, table->schema, error, "{listIndexes: ?}", table->name, NULL);
}

static gboolean
add_indexes (DbaMongodbClient *client, DbaCatalog *catalog, DbaTable *table, GError **error)
{
  GError *failure = NULL;
  g_autoptr (GPtrArray) found = list_indexes (client, table, &failure);

  for (guint i = 0; found != NULL && i < found->len; i++)
    {
      DbaBson description = dba_bson_of (found->pdata[i]);
      g_autofree char *definition = write_index (table, description);
      DbaIndex *index = dba_table_add_index (table);

      index->name = dba_catalog_keep (catalog, get_name (found->pdata[i]), -1);
      index->primary = g_str_equal (index->name, "_id_");
      index->unique = index->primary || dba_bson_get_int (description, "unique", FALSE);
      index->definition = dba_catalog_keep (catalog, definition, -1);
      DBA_BSON_FOREACH (key, dba_bson_get (description, "key"))
        g_ptr_array_add (index->columns, (gpointer) dba_catalog_keep (catalog, key.key, -1));
    }

  return tolerate (&failure, error);
}

static gboolean
add_sizes (DbaMongodbClient *client, DbaTable *table, GError **error)
{
  GError *failure = NULL;
  g_autoptr (GPtrArray) reply =
      dba_mongodb_ask (client, table->schema, &failure, "{collStats: ?}", table->name, NULL);

  if (reply != NULL)
    {
      DbaBson figures = dba_bson_of (reply->pdata[0]);

      table->row_estimate = dba_bson_get_int (figures, "count", -1);
      table->size_bytes = dba_bson_get_int (figures, "storageSize", -1)
                          + dba_bson_get_int (figures, "totalIndexSize", 0);
    }

  return tolerate (&failure, error);
}

static gboolean
add_table (DbaMongodbClient *client, DbaCatalog *catalog, const char *database,
           const bson_t *description, GError **error)
{
  DbaTable *table = dba_catalog_add_table (catalog, database, get_name (description), 0);
  DbaBson options = dba_bson_get (dba_bson_of (description), "options");

  if (g_strcmp0 (dba_bson_get_text (dba_bson_of (description), "type"), "view") != 0)
    return add_columns (client, catalog, table, error)
           && add_indexes (client, catalog, table, error) && add_sizes (client, table, error);

  table->kind = DBA_TABLE_VIEW;
  if (dba_bson_get_text (options, "viewOn") != NULL)
    {
      g_autofree char *source =
          dba_mongodb_dup_handle (NULL, dba_bson_get_text (options, "viewOn"));
      g_autofree char *pipeline = dba_bson_dup_shell (dba_bson_get (options, "pipeline"));
      g_autofree char *definition = g_strdup_printf ("%s.aggregate(%s)", source, pipeline);

      table->definition = dba_catalog_keep (catalog, definition, -1);
    }

  return add_columns (client, catalog, table, error);
}

/* Each collection has the time limit to itself. */
gboolean
dba_mongodb_complete_catalog (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                              GError **error)
{
  g_autoptr (GPtrArray) databases =
      dba_mongodb_list_databases (dba_mongodb_borrow (session, 0, cancellable), error);

  for (guint i = 0; databases != NULL && i < databases->len; i++)
    {
      const char *database = dba_catalog_keep (catalog, databases->pdata[i], -1);
      g_autoptr (GPtrArray) found = dba_mongodb_describe_collections (
          dba_mongodb_borrow (session, 0, cancellable), database, NULL, error);

      if (found == NULL)
        return FALSE;

      g_ptr_array_add (catalog->schemas, (gpointer) database);
      for (guint j = 0; j < found->len; j++)
        if (g_cancellable_set_error_if_cancelled (cancellable, error)
            || (!is_system (get_name (found->pdata[j]))
                && !add_table (dba_mongodb_borrow (session, 0, cancellable), catalog, database,
                               found->pdata[j], error)))
          return FALSE;
    }

  return databases != NULL;
}

static char *
write_creation (const DbaTable *table, const bson_t *description)
{
  DbaBson options = dba_bson_get (dba_bson_of (description), "options");
  GString *statement = g_string_new ("db.createCollection(");

  dba_bson_append_shell (statement, dba_bson_of_text (table->name));
  if (dba_bson_get_first_key (options) != NULL)
    dba_bson_append_shell (g_string_append (statement, ", "), options);

  return g_string_free (g_string_append_c (statement, ')'), FALSE);
}

GStrv
dba_mongodb_load_ddl (DbaSession *session, const DbaTable *table, GCancellable *cancellable,
                      GError **error)
{
  DbaMongodbClient *client = dba_mongodb_borrow (session, 0, cancellable);
  g_autoptr (GPtrArray) found =
      dba_mongodb_describe_collections (client, table->schema, table->name, error);
  g_autoptr (GPtrArray) statements = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) indexes = NULL;

  if (found == NULL
      || (found->len > 0 && table->kind == DBA_TABLE_TABLE
          && (indexes = list_indexes (client, table, error)) == NULL))
    return NULL;

  if (found->len > 0)
    g_ptr_array_add (statements, write_creation (table, found->pdata[0]));
  for (guint i = 0; indexes != NULL && i < indexes->len; i++)
    if (!g_str_equal (get_name (indexes->pdata[i]), "_id_"))
      g_ptr_array_add (statements, write_index (table, dba_bson_of (indexes->pdata[i])));

  g_ptr_array_add (statements, NULL);
  return (GStrv) g_ptr_array_free (g_steal_pointer (&statements), FALSE);
}
