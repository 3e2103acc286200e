/* With no read-only mode, an account's privileges are the only layer behind the guard. */

#include "engines/mongodb/dba-mongodb.h"

#define WRITING_ACTIONS                                                                            \
  "insert update remove createCollection dropCollection dropDatabase dropIndex collMod "           \
  "createUser "                                                                                    \
  "grantRole anyAction"

/* A server that lets in a client with no account checks nothing, if it lets it read at all. */
gboolean
dba_mongodb_can_write (DbaSession *session, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) reply =
      dba_mongodb_ask (dba_mongodb_borrow (session, 0, cancellable), "admin", error,
                       "{connectionStatus: 1, showPrivileges: true}", NULL);
  DbaBson login;

  if (reply == NULL)
    return FALSE;

  login = dba_bson_get (dba_bson_of (reply->pdata[0]), "authInfo");
  DBA_BSON_FOREACH (privilege, dba_bson_get (login, "authenticatedUserPrivileges"))
    DBA_BSON_FOREACH (action, dba_bson_get (privilege.value, "actions"))
      if (dba_bson_key_is_any (dba_bson_as_text (action.value), WRITING_ACTIONS))
        return TRUE;

  return !dba_bson_exists (dba_bson_get_path (login, "authenticatedUsers.0"));
}

/* A role of its own holds the account to the collections in scope. */
void
dba_mongodb_append_grants (GString *script, DbaCatalog *catalog, const char *database,
                           gboolean writes)
{
  g_string_append (script, "db.adminCommand({createRole: \"dbagent\", roles: [], privileges: [\n");
  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];
      g_autoptr (bson_t) resource =
          BCON_NEW ("db", BCON_UTF8 (table->schema), "collection", BCON_UTF8 (table->name));

      dba_bson_append_shell (g_string_append (script, "  {resource: "), dba_bson_of (resource));
      g_string_append (script, ", actions: [\"find\", \"listIndexes\", \"collStats\"]},\n");
    }

  for (guint i = 0; i < catalog->schemas->len; i++)
    {
      dba_bson_append_shell (g_string_append (script, "  {resource: {db: "),
                             dba_bson_of_text (catalog->schemas->pdata[i]));
      g_string_append (script, ", collection: \"\"}, actions: [\"listCollections\"]},\n");
    }

  g_string_append (script, "]});\ndb.adminCommand({createUser: \"dbagent\", pwd: \"choose a "
                           "password\", roles: [\"dbagent\"]});\n");
}
