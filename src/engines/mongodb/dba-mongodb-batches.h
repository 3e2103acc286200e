#pragma once

#include "engines/mongodb/dba-mongodb-client.h"

/* The documents that a command gives: all that its cursor has, batch by batch; the values of a
 * distinct, or the databases of their list; or else the reply itself. */
typedef struct _DbaMongodbBatches DbaMongodbBatches;

DbaMongodbBatches *dba_mongodb_batches_open (DbaMongodbClient *client, const char *database,
                                             const bson_t *command, GError **error);

/* Closes the cursor on the server too. */
void dba_mongodb_batches_free (DbaMongodbBatches *self);

/* Before the first is read: the whole reply, and whether there is nothing to read. */
DbaBson dba_mongodb_batches_get_reply (DbaMongodbBatches *self);
gboolean dba_mongodb_batches_are_empty (DbaMongodbBatches *self);

/* Lends the next. FALSE is the end, or a failure if @error is set. */
gboolean dba_mongodb_batches_next (DbaMongodbBatches *self, DbaBson *document, GError **error);

/* Runs a command of our own, in JSON with a ? for each text that follows, up to a NULL.
 * Returns: (element-type bson_t): its documents. */
GPtrArray *dba_mongodb_ask (DbaMongodbClient *client, const char *database, GError **error,
                            const char *command, ...) G_GNUC_NULL_TERMINATED;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaMongodbBatches, dba_mongodb_batches_free)
