#include "engines/mongodb/dba-mongodb-batches.h"

#include "engines/mongodb/dba-mongodb-reader.h"

#define BATCH_DOCUMENTS 5000
#define CLOSE_WAIT_MS 2000

struct _DbaMongodbBatches
{
  DbaMongodbClient *client;
  bson_t *reply;
  GArray *documents; /* of DbaBson, in the reply */
  guint next;

  gint64 cursor; /* 0 once the server has no more */
  char *database;
  char *collection;
};

static void
take_reply (DbaMongodbBatches *self, bson_t *reply, const char *command)
{
  DbaBson whole = dba_bson_of (reply);
  DbaBson cursor = dba_bson_get (whole, "cursor");
  DbaBson list = g_str_equal (command, "getMore")         ? dba_bson_get (cursor, "nextBatch")
                 : g_str_equal (command, "distinct")      ? dba_bson_get (whole, "values")
                 : g_str_equal (command, "listDatabases") ? dba_bson_get (whole, "databases")
                                                          : dba_bson_get (cursor, "firstBatch");

  g_clear_pointer (&self->reply, bson_destroy);
  self->reply = reply;
  self->cursor = dba_bson_get_int (cursor, "id", 0);
  self->next = 0;
  g_array_set_size (self->documents, 0);

  if (!dba_bson_is_array (list))
    g_array_append_val (self->documents, whole);
  DBA_BSON_FOREACH (item, list)
    g_array_append_val (self->documents, item.value);
}

DbaMongodbBatches *
dba_mongodb_batches_open (DbaMongodbClient *client, const char *database, const bson_t *command,
                          GError **error)
{
  bson_t *reply = dba_mongodb_client_run (client, database, command, error);
  DbaMongodbBatches *self = NULL;
  const char *place = NULL;

  if (reply == NULL)
    return NULL;

  self = g_new0 (DbaMongodbBatches, 1);
  self->client = client;
  self->documents = g_array_new (FALSE, FALSE, sizeof (DbaBson));
  take_reply (self, reply, dba_bson_get_first_key (dba_bson_of (command)));

  place = dba_bson_get_text (dba_bson_get (dba_bson_of (reply), "cursor"), "ns") ?: "";
  self->database = g_strndup (place, strcspn (place, "."));
  self->collection = g_strdup ((strchr (place, '.') ?: ".") + 1);

  return self;
}

/* The statement's own time may be up, so this has some of its own. */
static void
close_cursor (DbaMongodbBatches *self)
{
  DbaWatch *watch = dba_mongodb_client_get_watch (self->client);
  DbaWatch saved = *watch;
  g_autoptr (bson_t) command = BCON_NEW ("killCursors", BCON_UTF8 (self->collection), "cursors",
                                         "[", BCON_INT64 (self->cursor), "]");
  g_autoptr (bson_t) reply = NULL;

  *watch = (DbaWatch){ 0 };
  dba_watch_start (watch, NULL, CLOSE_WAIT_MS);
  reply = dba_mongodb_client_run (self->client, self->database, command, NULL);
  *watch = saved;
}

void
dba_mongodb_batches_free (DbaMongodbBatches *self)
{
  if (self->cursor != 0 && dba_mongodb_client_is_usable (self->client))
    close_cursor (self);

  bson_destroy (self->reply);
  g_array_unref (self->documents);
  g_free (self->database);
  g_free (self->collection);
  g_free (self);
}

DbaBson
dba_mongodb_batches_get_reply (DbaMongodbBatches *self)
{
  return dba_bson_of (self->reply);
}

gboolean
dba_mongodb_batches_are_empty (DbaMongodbBatches *self)
{
  return self->documents->len == 0 && self->cursor == 0;
}

/* A server that answers at once never makes the watch wait, so it is asked here. */
static gboolean
get_more (DbaMongodbBatches *self, GError **error)
{
  g_autoptr (bson_t) command =
      BCON_NEW ("getMore", BCON_INT64 (self->cursor), "collection", BCON_UTF8 (self->collection),
                "batchSize", BCON_INT32 (BATCH_DOCUMENTS));
  DbaWatch *watch = dba_mongodb_client_get_watch (self->client);
  bson_t *reply = NULL;

  if (dba_watch_is_due (watch) && dba_watch_explain (watch, error))
    return FALSE;

  reply = dba_mongodb_client_run (self->client, self->database, command, error);
  if (reply != NULL)
    take_reply (self, reply, "getMore");

  return reply != NULL;
}

gboolean
dba_mongodb_batches_next (DbaMongodbBatches *self, DbaBson *document, GError **error)
{
  while (self->next == self->documents->len)
    if (self->cursor == 0 || !get_more (self, error))
      return FALSE;

  *document = g_array_index (self->documents, DbaBson, self->next++);
  return TRUE;
}

GPtrArray *
dba_mongodb_ask (DbaMongodbClient *client, const char *database, GError **error,
                 const char *command, ...)
{
  g_autoptr (GPtrArray) documents = g_ptr_array_new_with_free_func ((GDestroyNotify) bson_destroy);
  g_auto (DbaMongodbReader) reader = { 0 };
  g_autoptr (DbaMongodbBatches) batches = NULL;
  g_autoptr (bson_t) body = NULL;
  DbaCell parameters[4] = { 0 };
  GError *failure = NULL;
  const char *text = NULL;
  DbaBson value;
  va_list arguments;

  dba_mongodb_reader_init (&reader, command);
  reader.parameters = parameters;
  va_start (arguments, command);
  while (reader.n_parameters < G_N_ELEMENTS (parameters)
         && (text = va_arg (arguments, const char *)) != NULL)
    parameters[reader.n_parameters++] = (DbaCell){ text, strlen (text), DBA_KIND_TEXT };
  va_end (arguments);

  body = dba_bson_dup (dba_mongodb_reader_read_value (&reader));
  failure = g_steal_pointer (&reader.error);
  if (failure == NULL)
    batches = dba_mongodb_batches_open (client, database, body, &failure);
  while (batches != NULL && dba_mongodb_batches_next (batches, &value, &failure))
    g_ptr_array_add (documents, dba_bson_dup (value));

  if (failure == NULL)
    return g_steal_pointer (&documents);

  dba_watch_explain (dba_mongodb_client_get_watch (client), &failure);
  g_propagate_error (error, failure);
  return NULL;
}
