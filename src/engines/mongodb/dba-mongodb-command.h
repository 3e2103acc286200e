#pragma once

#include "db/dba-connection.h"
#include "engines/mongodb/dba-bson.h"

/* A statement as the one command that the server gets. The guard and the driver both come by it
 * here, so what is sent is what was checked. */
typedef struct
{
  bson_t *body;              /* its first key is the command's name */
  char *database;            /* NULL for the connection's */
  gboolean lacks_collection; /* a filter or a pipeline alone; the collection's name is empty */
  guint n_placeholders;
} DbaMongodbCommand;

/* Reads a command in JSON, a call in the shell's syntax, or a filter or pipeline alone. Errors are
 * DBA_ERROR_QUERY. A placeholder that has no parameter is of the type undefined, as nothing else
 * is. */
DbaMongodbCommand *dba_mongodb_command_parse (const DbaStatement *statement, GError **error);
void dba_mongodb_command_free (DbaMongodbCommand *self);

const char *dba_mongodb_command_get_name (const DbaMongodbCommand *self);
DbaBson dba_mongodb_command_get (const DbaMongodbCommand *self, const char *key);

/* Whether its name is among @names, which are separated by spaces. */
gboolean dba_mongodb_command_is (const DbaMongodbCommand *self, const char *names);

/* NULL for a command that is not about one. */
const char *dba_mongodb_command_get_collection (const DbaMongodbCommand *self);
void dba_mongodb_command_set (DbaMongodbCommand *self, const char *key, DbaBson value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaMongodbCommand, dba_mongodb_command_free)
