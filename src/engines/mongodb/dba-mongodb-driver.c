#include "engines/mongodb/dba-mongodb.h"

#include "base/dba-error.h"
#include "db/dba-documents.h"

#include <glib/gi18n.h>

/* The server's own limit is for when we are no longer there to stop it. */
#define SERVER_GRACE_MS 5000

#define READS "find aggregate count distinct"
#define ROW_WRITES "insert update delete"
#define SILENT                                                                                     \
  "create createIndexes drop dropIndexes dropDatabase renameCollection collMod createUser "        \
  "updateUser dropUser"

/* What every reply of a replica set has, whatever was asked. */
#define ENVELOPE "$clusterTime operationTime"

typedef struct
{
  DbaMongodbClient *client;
  GString *buffer;

  /* The running statement. */
  DbaMongodbCommand *command;
  DbaMongodbBatches *batches;
  DbaDocuments *documents;
} Handle;

static gboolean
mongodb_complete (DbaAddress *address, GError **error)
{
  const char *mode = dba_address_get_option (address, "sslmode");
  gboolean is_documentdb = g_str_equal (address->engine->id, "documentdb");
  gboolean is_listing = address->engine->default_port == 0;

  if (is_listing
      && (address->host == NULL || dba_address_is_socket (address) || address->port != 0))
    return dba_fail_usage (error, _ ("A mongodb+srv:// URL takes a cluster’s name, and no port."));
  if (is_listing && dba_address_get_option (address, "ssh") != NULL)
    return dba_fail_usage (error,
                           _ ("An SSH tunnel leads to one server. Name a member of the cluster "
                              "in a mongodb:// URL."));
  if (is_documentdb
      && (dba_address_is_socket (address) || dba_bson_key_is_any (mode, "disable allow prefer")))
    return dba_fail_usage (error,
                           _ ("DocumentDB is reached only with TLS. Choose the mode verify-full, "
                              "with Amazon’s global-bundle.pem as the authority."));

  if (mode == NULL && (is_documentdb || is_listing))
    dba_address_set_option (address, "sslmode", "verify-full");
  if (address->host == NULL)
    address->host = g_strdup ("localhost");

  return TRUE;
}

/* A server that wants an account lets anyone in, and complains only at the first query. */
static gboolean
check_admission (DbaMongodbClient *client, const DbaTarget *target, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GPtrArray) found = dba_mongodb_describe_collections (
      client, dba_mongodb_get_default_database (target->address), "none", &failure);

  if (failure == NULL
      || g_strcmp0 (dba_error_get_engine_code (failure), DBA_MONGODB_UNAUTHORIZED) != 0)
    return TRUE;

  dba_target_fail (target, DBA_ERROR_CONNECT, _ ("The server asks for an account."),
                   DBA_MONGODB_UNAUTHORIZED, error);
  dba_error_set_hint (error, _ ("Give a user name and a password."));
  return FALSE;
}

static gpointer
mongodb_open (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  g_autoptr (DbaMongodbClient) client = dba_mongodb_client_open (target, watch, error);
  Handle *self = NULL;

  if (client == NULL || (target->address->user == NULL && !check_admission (client, target, error)))
    return NULL;

  self = g_new0 (Handle, 1);
  self->client = g_steal_pointer (&client);
  self->buffer = g_string_new (NULL);
  return self;
}

static void
mongodb_close (gpointer handle)
{
  Handle *self = handle;

  dba_mongodb_client_close (self->client);
  g_string_free (self->buffer, TRUE);
  g_free (self);
}

static gpointer
mongodb_get_native (gpointer handle)
{
  return ((Handle *) handle)->client;
}

static gboolean
mongodb_is_encrypted (gpointer handle)
{
  return dba_mongodb_client_is_encrypted (((Handle *) handle)->client);
}

static gboolean
mongodb_is_usable (gpointer handle)
{
  return dba_mongodb_client_is_usable (((Handle *) handle)->client);
}

DbaMongodbClient *
dba_mongodb_borrow (DbaSession *session, guint timeout_ms, GCancellable *cancellable)
{
  DbaMongodbClient *client = dba_session_get_native (session);

  dba_watch_start (dba_mongodb_client_get_watch (client), cancellable,
                   timeout_ms ?: DBA_DEFAULT_TIMEOUT_MS);
  return client;
}

static gboolean
name_only_collection (DbaMongodbClient *client, DbaMongodbCommand *command, GError **error)
{
  g_autoptr (GPtrArray) names = dba_mongodb_list_collections (client, command->database, error);

  if (names == NULL)
    return FALSE;

  if (names->len != 1)
    {
      dba_driver_fail (error, DBA_ERROR_QUERY, _ ("The query names no collection"), NULL, 0);
      dba_error_set_hint (error, _ ("Write it as db.NAME.%s(…)."),
                          dba_mongodb_command_get_name (command));
      return FALSE;
    }

  dba_mongodb_command_set (command, dba_mongodb_command_get_name (command),
                           dba_bson_of_text (names->pdata[0]));
  return TRUE;
}

DbaMongodbCommand *
dba_mongodb_prepare (DbaMongodbClient *client, const DbaStatement *statement, GError **error)
{
  g_autoptr (DbaMongodbCommand) command = dba_mongodb_command_parse (statement, error);

  if (command == NULL)
    return NULL;

  if (command->database == NULL)
    command->database =
        g_strdup (dba_mongodb_get_default_database (dba_mongodb_client_get_address (client)));

  return !command->lacks_collection || name_only_collection (client, command, error)
             ? g_steal_pointer (&command)
             : NULL;
}

static void
add_value (Handle *self, const char *key, DbaBson value, guint depth)
{
  DbaCell cell;

  if (dba_bson_is_document (value) && depth < DBA_MAX_STATEMENT_DEPTH)
    {
      dba_documents_enter (self->documents, key);
      DBA_BSON_FOREACH (member, value)
        add_value (self, member.key, member.value, depth + 1);
      dba_documents_leave (self->documents);
      return;
    }

  cell = dba_bson_to_cell (value, self->buffer);
  dba_documents_add (self->documents, key, &cell, dba_bson_get_type_name (value));
}

static const char *
get_distinct_key (Handle *self)
{
  return dba_mongodb_command_is (self->command, "distinct")
             ? dba_bson_as_text (dba_mongodb_command_get (self->command, "key"))
             : NULL;
}

static gboolean
read_document_cb (DbaDocuments *documents, gpointer handle, GError **error)
{
  Handle *self = handle;
  DbaBson document;

  if (!dba_mongodb_batches_next (self->batches, &document, error))
    return FALSE;

  if (dba_mongodb_command_is (self->command, "count"))
    add_value (self, "count", dba_bson_get (document, "n"), 0);
  else if (get_distinct_key (self) != NULL)
    add_value (self, get_distinct_key (self), document, 0);
  else
    {
      gboolean is_reply = !dba_mongodb_command_is (self->command, READS);

      DBA_BSON_FOREACH (member, document)
        if (!is_reply || !dba_bson_key_is_any (member.key, ENVELOPE))
          add_value (self, member.key, member.value, 0);
    }

  return TRUE;
}

static void
limit_time (DbaMongodbCommand *command, guint timeout_ms)
{
  if (timeout_ms < G_MAXINT32 - SERVER_GRACE_MS && dba_mongodb_command_is (command, READS)
      && !dba_bson_exists (dba_mongodb_command_get (command, "maxTimeMS")))
    dba_mongodb_command_set (
        command, "maxTimeMS",
        (DbaBson){ BSON_TYPE_INT32, .value.v_int32 = (int) timeout_ms + SERVER_GRACE_MS });
}

static gboolean
mongodb_execute (gpointer handle, DbaRun *run, GError **error)
{
  Handle *self = handle;
  DbaStatement statement = { run->sql, run->parameters, run->n_parameters };

  self->command = dba_mongodb_prepare (self->client, &statement, error);
  if (self->command == NULL)
    return FALSE;
  if (self->command->n_placeholders != run->n_parameters)
    return dba_driver_fail_parameters (error, self->command->n_placeholders, run->n_parameters);

  limit_time (self->command, dba_mongodb_client_get_watch (self->client)->timeout_ms);
  self->batches =
      dba_mongodb_batches_open (self->client, self->command->database, self->command->body, error);
  if (self->batches == NULL)
    return FALSE;

  if (dba_mongodb_command_is (self->command, ROW_WRITES))
    run->n_affected = dba_bson_get_int (dba_mongodb_batches_get_reply (self->batches), "n", -1);
  if (dba_mongodb_command_is (self->command, ROW_WRITES " " SILENT))
    return TRUE;

  /* Without a column, a query that found nothing would pass for a write. */
  self->documents = dba_documents_new (read_document_cb, self);
  if (dba_mongodb_batches_are_empty (self->batches))
    dba_documents_declare (self->documents, get_distinct_key (self) ?: "_id", NULL, DBA_KIND_NULL);

  return dba_documents_start (self->documents, run, error);
}

static gboolean
mongodb_next (gpointer handle, DbaRun *run, GError **error)
{
  Handle *self = handle;

  return self->documents != NULL && dba_documents_next (self->documents, run, error);
}

static void
mongodb_finish (gpointer handle)
{
  Handle *self = handle;

  g_clear_pointer (&self->documents, dba_documents_free);
  g_clear_pointer (&self->batches, dba_mongodb_batches_free);
  g_clear_pointer (&self->command, dba_mongodb_command_free);
}

const DbaDriver dba_mongodb_driver = {
  .complete = mongodb_complete,
  .open = mongodb_open,
  .close = mongodb_close,
  .get_native = mongodb_get_native,
  .is_encrypted = mongodb_is_encrypted,
  .is_usable = mongodb_is_usable,
  .execute = mongodb_execute,
  .next = mongodb_next,
  .finish = mongodb_finish,
  .describe_server = dba_mongodb_describe_server,
  .complete_catalog = dba_mongodb_complete_catalog,
  .can_write = dba_mongodb_can_write,
  .load_ddl = dba_mongodb_load_ddl,
};
