#include "engines/mongodb/dba-mongodb-command.h"

#include "base/dba-error.h"
#include "engines/mongodb/dba-mongodb-reader.h"

#include <glib/gi18n.h>

/* Each call after the first copies the whole command. */
#define MAX_CHAINED 50

/* By these a command is told from a filter. Any other takes db.runCommand(). */
#define COMMANDS                                                                                   \
  "find aggregate count distinct explain getMore killCursors insert update delete findAndModify "  \
  "findandmodify bulkWrite mapReduce mapreduce eval $eval create createIndexes drop dropIndexes "  \
  "dropDatabase renameCollection collMod compact convertToCapped cloneCollectionAsCapped reIndex " \
  "validate applyOps listCollections listIndexes listDatabases dbStats collStats dataSize dbHash " \
  "serverStatus buildInfo hostInfo hello isMaster ping connectionStatus currentOp top killOp "     \
  "killSessions killAllSessions getLog getParameter setParameter getCmdLineOpts profile fsync "    \
  "shutdown logRotate createUser updateUser dropUser usersInfo grantRolesToUser createRole "       \
  "revokeRolesFromUser updateRole dropRole rolesInfo replSetGetStatus replSetStepDown sleep "      \
  "planCacheClear"

/* The shell's calls, as commands. #0 is the collection, and #1 the first argument. */
typedef struct
{
  const char *names;
  const char *template;
  guint max_arguments;
  gboolean is_for_admin;
} Method;

static const Method collection_methods[] = {
  { "find", "{find: #0, filter: #1, projection: #2, ...#3}", 3 },
  { "findOne find_one", "{find: #0, filter: #1, projection: #2, limit: 1, ...#3}", 3 },
  { "aggregate", "{aggregate: #0, pipeline: #1, ...#2}", 2 },
  { "countDocuments count_documents count", "{count: #0, query: #1, ...#2}", 2 },
  { "estimatedDocumentCount", "{count: #0}", 0 },
  { "distinct", "{distinct: #0, key: #1, query: #2, ...#3}", 3 },
  { "getIndexes", "{listIndexes: #0}", 0 },
  { "stats", "{collStats: #0}", 0 },
  { "insertOne", "{insert: #0, documents: [#1], ...#2}", 2 },
  { "insertMany insert", "{insert: #0, documents: #1, ...#2}", 2 },
  { "updateOne replaceOne update", "{update: #0, updates: [{q: #1, u: #2, ...#3}]}", 3 },
  { "updateMany", "{update: #0, updates: [{q: #1, u: #2, multi: true, ...#3}]}", 3 },
  { "deleteOne", "{delete: #0, deletes: [{q: #1, limit: 1, ...#2}]}", 2 },
  { "deleteMany", "{delete: #0, deletes: [{q: #1, limit: 0, ...#2}]}", 2 },
  { "remove", "{delete: #0, deletes: [{q: #1, limit: 0}]}", 1 },
  { "findAndModify", "{findAndModify: #0, ...#1}", 1 },
  { "findOneAndUpdate findOneAndReplace", "{findAndModify: #0, query: #1, update: #2, ...#3}", 3 },
  { "findOneAndDelete", "{findAndModify: #0, query: #1, remove: true, ...#2}", 2 },
  { "mapReduce", "{mapReduce: #0, map: #1, reduce: #2, ...#3}", 3 },
  { "createIndex", "{createIndexes: #0, indexes: [{key: #1, ...#2}]}", 2 },
  { "dropIndex", "{dropIndexes: #0, index: #1}", 1 },
  { "dropIndexes", "{dropIndexes: #0, index: '*'}", 0 },
  { "drop", "{drop: #0}", 0 },
  { 0 },
};

static const Method database_methods[] = {
  { "runCommand", "{...#1}", 1 },
  { "adminCommand", "{...#1}", 1, TRUE },
  { "aggregate", "{aggregate: 1, pipeline: #1, ...#2}", 2 },
  { "getCollectionNames collections tables",
    "{listCollections: 1, nameOnly: true, authorizedCollections: true}", 0 },
  { "getCollectionInfos", "{listCollections: 1, filter: #1}", 1 },
  { "dbs databases", "{listDatabases: 1}", 0, TRUE },
  { "stats", "{dbStats: 1}", 0 },
  { "serverStatus", "{serverStatus: 1}", 0 },
  { "version", "{buildInfo: 1}", 0 },
  { "currentOp", "{currentOp: 1, ...#1}", 1, TRUE },
  { "killOp", "{killOp: 1, op: #1}", 1, TRUE },
  { "createCollection", "{create: #1, ...#2}", 2 },
  { "createView", "{create: #1, viewOn: #2, pipeline: #3, ...#4}", 4 },
  { "dropDatabase", "{dropDatabase: 1}", 0 },
  { 0 },
};

void
dba_mongodb_command_free (DbaMongodbCommand *self)
{
  g_clear_pointer (&self->body, bson_destroy);
  g_free (self->database);
  g_free (self);
}

const char *
dba_mongodb_command_get_name (const DbaMongodbCommand *self)
{
  return dba_bson_get_first_key (dba_bson_of (self->body)) ?: "";
}

DbaBson
dba_mongodb_command_get (const DbaMongodbCommand *self, const char *key)
{
  return dba_bson_get (dba_bson_of (self->body), key);
}

gboolean
dba_mongodb_command_is (const DbaMongodbCommand *self, const char *names)
{
  return dba_bson_key_is_any (dba_mongodb_command_get_name (self), names);
}

const char *
dba_mongodb_command_get_collection (const DbaMongodbCommand *self)
{
  return dba_bson_as_text (dba_mongodb_command_get (self, dba_mongodb_command_get_name (self)));
}

static void
set_body (DbaMongodbCommand *self, bson_t *body)
{
  bson_destroy (self->body);
  self->body = body;
}

void
dba_mongodb_command_set (DbaMongodbCommand *self, const char *key, DbaBson value)
{
  set_body (self, dba_bson_dup_with (dba_bson_of (self->body), key, value));
}

static DbaBson
expand (DbaMongodbReader *reader, const char *template, const DbaBson *values, guint n_values)
{
  g_autoptr (GArray) arguments = g_array_new (FALSE, FALSE, sizeof (DbaBson));
  DbaMongodbReader inner = { template, template, .documents = reader->documents,
                             .strings = reader->strings,
                             .arguments = g_array_append_vals (arguments, values, n_values) };
  DbaBson value = dba_mongodb_reader_read_value (&inner);

  if (inner.error != NULL)
    dba_mongodb_reader_fail (reader, "%s", inner.error->message);
  g_clear_error (&inner.error);

  return value;
}

#define EXPAND(reader, template, ...)                                                              \
  expand (reader, template, (const DbaBson[]){ __VA_ARGS__ },                                      \
          sizeof (const DbaBson[]){ __VA_ARGS__ } / sizeof (DbaBson))

static void
become (DbaMongodbCommand *self, DbaBson body)
{
  set_body (self, dba_bson_dup (body));
}

/* The shell names an index for its keys. */
static void
name_index (DbaMongodbCommand *self, DbaMongodbReader *reader)
{
  DbaBson index = dba_bson_get (dba_mongodb_command_get (self, "indexes"), "0");
  g_autoptr (GString) name = g_string_new (NULL);

  if (dba_bson_exists (dba_bson_get (index, "name")))
    return;

  DBA_BSON_FOREACH (key, dba_bson_get (index, "key"))
    {
      g_autofree char *order = dba_bson_dup_json (key.value);

      g_string_append_printf (name, "%s%s_%s", name->len > 0 ? "_" : "", key.key,
                              dba_bson_as_text (key.value) ?: order);
    }

  dba_mongodb_command_set (
      self, "indexes", EXPAND (reader, "[{name: #1, ...#0}]", index, dba_bson_of_text (name->str)));
}

static void
call (DbaMongodbCommand *self, DbaMongodbReader *reader, const char *collection, const char *name,
      GArray *arguments)
{
  const Method *method = collection != NULL ? collection_methods : database_methods;
  DbaBson first = arguments->len > 0 ? g_array_index (arguments, DbaBson, 0) : (DbaBson){ 0 };
  DbaBson subject = dba_bson_of_text (collection ?: "");

  while (method->names != NULL && !dba_bson_key_is_any (name, method->names))
    method++;

  /* These take what would be in an array one by one too. */
  if (dba_bson_key_is_any (name, "aggregate insert") && !dba_bson_is_array (first))
    {
      first = dba_mongodb_reader_keep_list (reader, arguments);
      g_array_append_val (g_array_set_size (arguments, 0), first);
    }

  if (method->names == NULL)
    dba_mongodb_reader_fail (reader, _ ("The method %s() is not known here"), name);
  else if (arguments->len > method->max_arguments)
    dba_mongodb_reader_fail (reader, _ ("%s() has too many arguments"), name);
  if (reader->error != NULL)
    return;

  g_array_prepend_val (arguments, subject);
  become (self, expand (reader, method->template, (DbaBson *) arguments->data, arguments->len));
  if (method->is_for_admin)
    dba_address_set_field (&self->database, "admin");
  if (g_str_equal (name, "createIndex"))
    name_index (self, reader);
}

static void
append_stage (DbaMongodbCommand *self, DbaMongodbReader *reader, const char *name, DbaBson value)
{
  g_autoptr (GArray) stages = g_array_new (FALSE, FALSE, sizeof (DbaBson));
  g_autofree char *template = g_strdup_printf ("{$%s: #0}", name);
  DbaBson last = EXPAND (reader, template, value);

  DBA_BSON_FOREACH (stage, dba_mongodb_command_get (self, "pipeline"))
    g_array_append_val (stages, stage.value);
  dba_mongodb_command_set (
      self, "pipeline", dba_mongodb_reader_keep_list (reader, g_array_append_val (stages, last)));
}

/* An aggregate must ask for a cursor. */
static void
complete (DbaMongodbCommand *self, DbaMongodbReader *reader)
{
  if (dba_mongodb_command_is (self, "aggregate")
      && !dba_bson_exists (dba_mongodb_command_get (self, "cursor")))
    dba_mongodb_command_set (self, "cursor", dba_mongodb_reader_keep (reader, bson_new ()));
}

/* What follows a call, such as .sort({total: -1}). */
static void
chain (DbaMongodbCommand *self, DbaMongodbReader *reader, const char *name, GArray *arguments)
{
  DbaBson value = arguments->len > 0 ? g_array_index (arguments, DbaBson, 0) : (DbaBson){ 0 };
  gboolean has_value = arguments->len == 1;

  if (dba_bson_key_is_any (name, "toArray pretty") && arguments->len == 0)
    return;

  complete (self, reader);
  if (g_str_equal (name, "explain"))
    become (self, EXPAND (reader, "{explain: #0, verbosity: #1}", dba_bson_of (self->body),
                          has_value ? value : dba_bson_of_text ("queryPlanner")));
  else if (dba_mongodb_command_is (self, "find") && g_str_equal (name, "count")
           && arguments->len == 0)
    become (self, EXPAND (reader, "{count: #0, query: #1, collation: #2}",
                          dba_mongodb_command_get (self, "find"),
                          dba_mongodb_command_get (self, "filter"),
                          dba_mongodb_command_get (self, "collation")));
  else if (dba_mongodb_command_is (self, "find") && has_value
           && dba_bson_key_is_any (name, "project projection"))
    dba_mongodb_command_set (self, "projection", value);
  else if (dba_mongodb_command_is (self, "aggregate") && has_value
           && dba_bson_key_is_any (name, "sort limit skip"))
    append_stage (self, reader, name, value);
  else if (dba_mongodb_command_is (self, "find") && has_value
           && dba_bson_key_is_any (name, "sort limit skip hint collation comment maxTimeMS "
                                         "batchSize min max allowDiskUse"))
    dba_mongodb_command_set (self, name, value);
  else
    dba_mongodb_reader_fail (reader, _ (".%s() cannot follow here, or not with those arguments"),
                             name);
}

static const char *
read_name (DbaMongodbReader *reader, const char *closer)
{
  const char *name = dba_bson_as_text (dba_mongodb_reader_read_value (reader));

  dba_mongodb_reader_expect (reader, closer);
  if (name == NULL || *name == '\0')
    dba_mongodb_reader_fail (reader, _ ("A name in quotes is missing"));

  return name ?: "";
}

/* A collection's name may hold dots, and people write hyphens in it too. */
static void
add_part (GString *collection, const char *separator, const char *part)
{
  g_string_append_printf (collection, "%s%s", collection->len > 0 ? separator : "", part ?: "");
}

static void
read_calls (DbaMongodbCommand *self, DbaMongodbReader *reader)
{
  g_autoptr (GString) collection = g_string_new (NULL);
  gboolean was_called = FALSE;
  guint n_chained = 0;

  while (reader->error == NULL && (!was_called || dba_mongodb_reader_peek (reader) == '.'))
    {
      g_autoptr (GArray) arguments = NULL;
      const char *word = NULL;

      if (dba_mongodb_reader_take (reader, "["))
        add_part (collection, ".", read_name (reader, "]"));
      else if (dba_mongodb_reader_take (reader, "-"))
        add_part (collection, "-", dba_mongodb_reader_take_word (reader));
      else if (!dba_mongodb_reader_take (reader, ".")
               || (word = dba_mongodb_reader_take_word (reader)) == NULL
               || (was_called && dba_mongodb_reader_peek (reader) != '('))
        dba_mongodb_reader_fail (reader, _ ("A call such as .find() is missing"));
      else if (!dba_mongodb_reader_take (reader, "("))
        add_part (collection, ".", word);
      else if (!was_called && collection->len == 0 && g_str_equal (word, "getSiblingDB"))
        dba_address_set_field (&self->database, read_name (reader, ")"));
      else if (!was_called && dba_bson_key_is_any (word, "getCollection collection"))
        add_part (collection, ".", read_name (reader, ")"));
      else if (was_called && ++n_chained > MAX_CHAINED)
        dba_mongodb_reader_fail (reader, _ ("The query chains more than %d calls"), MAX_CHAINED);
      else
        {
          arguments = dba_mongodb_reader_read_list (reader, ")");
          if (was_called)
            chain (self, reader, word, arguments);
          else
            call (self, reader, collection->len > 0 ? collection->str : NULL, word, arguments);
          was_called = TRUE;
        }
    }
}

/* {"collection": "orders", "filter": …} or "pipeline", as tools for models often take it. */
static void
read_request (DbaMongodbCommand *self, DbaMongodbReader *reader, DbaBson request)
{
  gboolean has_pipeline = dba_bson_exists (dba_bson_get (request, "pipeline"));

  dba_bson_add (self->body, has_pipeline ? "aggregate" : "find",
                dba_bson_get (request, "collection"));
  DBA_BSON_FOREACH (member, request)
    if (!g_str_equal (member.key, "collection"))
      dba_mongodb_command_set (self,
                               g_str_equal (member.key, "query")      ? "filter"
                               : g_str_equal (member.key, "database") ? "$db"
                                                                      : member.key,
                               member.value);
}

static void
read_json (DbaMongodbCommand *self, DbaMongodbReader *reader)
{
  DbaBson value = dba_mongodb_reader_read_value (reader);
  bson_type_t named = dba_bson_get (value, "collection").value_type;

  if (dba_bson_key_is_any (dba_bson_get_first_key (value), COMMANDS))
    become (self, value);
  else if (named == BSON_TYPE_UTF8 || named == BSON_TYPE_UNDEFINED)
    read_request (self, reader, value);
  else
    {
      self->lacks_collection = TRUE;
      become (self, EXPAND (reader,
                            dba_bson_is_array (value) ? "{aggregate: '', pipeline: #0}"
                                                      : "{find: '', filter: #0}",
                            value));
    }
}

static void
read_statement (DbaMongodbCommand *self, DbaMongodbReader *reader)
{
  g_autoptr (GArray) nothing = g_array_new (FALSE, FALSE, sizeof (DbaBson));
  char first = dba_mongodb_reader_peek (reader);
  const char *start = reader->at;
  const char *word = dba_mongodb_reader_take_word (reader);

  if (first == '{' || first == '[')
    read_json (self, reader);
  else if (g_strcmp0 (word, "db") == 0)
    read_calls (self, reader);
  else if (g_strcmp0 (word, "show") == 0
           && dba_bson_key_is_any (word = dba_mongodb_reader_take_word (reader),
                                   "collections tables dbs databases"))
    call (self, reader, NULL, word, nothing);
  else
    {
      reader->at = reader->error == NULL ? start : "";
      dba_mongodb_reader_fail (reader, _ ("A MongoDB query begins with “db.” or is JSON"));
    }

  while (dba_mongodb_reader_take (reader, ";"))
    ;
  if (dba_mongodb_reader_peek (reader) != '\0')
    dba_mongodb_reader_fail (reader, _ ("More follows the end of the query. Run one at a time"));
}

DbaMongodbCommand *
dba_mongodb_command_parse (const DbaStatement *statement, GError **error)
{
  g_autoptr (DbaMongodbCommand) self = g_new0 (DbaMongodbCommand, 1);
  g_auto (DbaMongodbReader) reader = { 0 };

  self->body = bson_new ();
  dba_mongodb_reader_init (&reader, statement->sql);
  reader.parameters = statement->parameters;
  reader.n_parameters = statement->n_parameters;
  if (!g_utf8_validate (statement->sql, -1, NULL))
    dba_mongodb_reader_fail (&reader, _ ("The statement is not valid UTF-8"));

  read_statement (self, &reader);
  complete (self, &reader);
  if (dba_bson_as_text (dba_mongodb_command_get (self, "$db")) != NULL)
    {
      dba_address_set_field (&self->database,
                             dba_bson_as_text (dba_mongodb_command_get (self, "$db")));
      dba_mongodb_command_set (self, "$db", (DbaBson){ 0 });
    }
  else if (dba_bson_exists (dba_mongodb_command_get (self, "$db")))
    dba_mongodb_reader_fail (&reader, _ ("A name in quotes is missing"));
  if (bson_empty (self->body))
    dba_mongodb_reader_fail (&reader, _ ("The command is empty"));

  self->n_placeholders = reader.n_placeholders;
  if (reader.error == NULL)
    return g_steal_pointer (&self);

  dba_error_set_hint (&reader.error,
                      _ ("Write one call, such as db.orders.find({total: {$gt: 5}}).limit(10) or "
                         "db.orders.aggregate([…]). Any other command takes db.runCommand({…})."));
  g_propagate_error (error, g_steal_pointer (&reader.error));
  return NULL;
}
