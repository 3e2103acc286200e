#pragma once

#include "db/dba-analyzer.h"
#include "db/dba-doctor.h"
#include "db/dba-planner.h"
#include "engines/mongodb/dba-mongodb-batches.h"
#include "engines/mongodb/dba-mongodb-command.h"

#define DBA_MONGODB_UNAUTHORIZED "13"

extern const DbaDialect dba_dialect_mongodb;
extern const DbaDriver dba_mongodb_driver;
extern const DbaAnalyzer dba_mongodb_analyzer;
extern const DbaPlanner dba_mongodb_planner;
extern const DbaDoctor dba_mongodb_doctor;

/* In dba-mongodb-dialect.c. */

/* Such as db.orders. @database may be NULL. */
char *dba_mongodb_dup_handle (const char *database, const char *collection);

/* In dba-mongodb-driver.c. */

/* For replies that are wanted as documents and not as rows. Lends the session's client, whose
 * commands keep to @cancellable and to the time, which may be 0, until the next call. */
DbaMongodbClient *dba_mongodb_borrow (DbaSession *session, guint timeout_ms,
                                      GCancellable *cancellable);

/* The statement's command, with its database and collection filled in. */
DbaMongodbCommand *dba_mongodb_prepare (DbaMongodbClient *client, const DbaStatement *statement,
                                        GError **error);

/* In dba-mongodb-catalog.c. */

const char *dba_mongodb_get_default_database (const DbaAddress *address);

/* Whether the address names no database of data, and so stands for them all. */
gboolean dba_mongodb_spans_databases (const DbaAddress *address);

/* The databases that the connection stands for, and the collections and views of one. Neither has
 * the server's own. Returns: (element-type utf8) */
GPtrArray *dba_mongodb_list_databases (DbaMongodbClient *client, GError **error);
GPtrArray *dba_mongodb_list_collections (DbaMongodbClient *client, const char *database,
                                         GError **error);

/* What listCollections says of each, or of @name alone; without the options if the account may not
 * see them. Returns: (element-type bson_t) */
GPtrArray *dba_mongodb_describe_collections (DbaMongodbClient *client, const char *database,
                                             const char *name, GError **error);

char *dba_mongodb_load_version (DbaMongodbClient *client, GError **error);
gboolean dba_mongodb_describe_server (DbaSession *session, DbaCatalog *catalog,
                                      GCancellable *cancellable, GError **error);
gboolean dba_mongodb_complete_catalog (DbaSession *session, DbaCatalog *catalog,
                                       GCancellable *cancellable, GError **error);
GStrv dba_mongodb_load_ddl (DbaSession *session, const DbaTable *table, GCancellable *cancellable,
                            GError **error);

/* In dba-mongodb-account.c. */

gboolean dba_mongodb_can_write (DbaSession *session, GCancellable *cancellable, GError **error);
void dba_mongodb_append_grants (GString *script, DbaCatalog *catalog, const char *database,
                                gboolean writes);

/* In dba-mongodb-planner.c. Gives the reply to an explain of @command. */
bson_t *dba_mongodb_explain (DbaMongodbClient *client, const DbaMongodbCommand *command,
                             gboolean analyze, GError **error);
