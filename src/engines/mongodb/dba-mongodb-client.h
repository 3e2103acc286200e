#pragma once

#include "db/dba-driver.h"
#include "engines/mongodb/dba-bson.h"

/* One logged-in session on one server. It is the driver's native handle. */
typedef struct _DbaMongodbClient DbaMongodbClient;

DbaMongodbClient *dba_mongodb_client_open (const DbaTarget *target, DbaWatch *watch,
                                           GError **error);
void dba_mongodb_client_close (DbaMongodbClient *self);

gboolean dba_mongodb_client_is_encrypted (DbaMongodbClient *self);
gboolean dba_mongodb_client_is_usable (DbaMongodbClient *self);
DbaWatch *dba_mongodb_client_get_watch (DbaMongodbClient *self);
const DbaAddress *dba_mongodb_client_get_address (DbaMongodbClient *self);

/* Sends @command as it is, and gives the reply. The watch can stop it on the server. A write that
 * failed in part is a failure. */
bson_t *dba_mongodb_client_run (DbaMongodbClient *self, const char *database, const bson_t *command,
                                GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaMongodbClient, dba_mongodb_client_close)
