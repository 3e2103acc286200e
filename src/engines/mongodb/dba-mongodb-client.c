#include "engines/mongodb/dba-mongodb-client.h"

#include "base/dba-error.h"
#include "db/dba-hosts.h"
#include "engines/mongodb/dba-mongodb-stream.h"

#include <gio/gunixsocketaddress.h>
#include <glib/gi18n.h>

#define KILL_WAIT_MS 4000

/* So that a member of a replica set that is down leaves time for the others. */
#define MEMBER_WAIT_MS 3000

#define AUTHENTICATION_FAILED 18

/* The URL's options that libmongoc gets. The others are ours, or would undo our settings. */
#define PASSED_OPTIONS                                                                             \
  "authsource authmechanism authmechanismproperties replicaset readpreference readpreferencetags " \
  "directconnection loadbalanced compressors srvservicename"

struct _DbaMongodbClient
{
  DbaAddress *address;
  char *ip;
  DbaTarget target;
  DbaWatch *watch;
  gboolean uses_tls;
  mongoc_ssl_opt_t tls;
  GPtrArray *sockets;
  GError *dial_error; /* libmongoc keeps only the words */

  mongoc_client_t *client;
  mongoc_client_session_t *session; /* NULL on a server that has none */
  bson_t *options;                  /* they tie each command to the server and the session */
  char *server;                     /* its host and port */
  gboolean is_broken;
};

static gboolean
is_srv (const DbaAddress *address)
{
  return g_strv_contains (address->engine->schemes, "mongodb+srv");
}

static gboolean
is_seed (DbaMongodbClient *self, const mongoc_host_list_t *host)
{
  return g_ascii_strcasecmp (host->host, self->address->host) == 0
         && host->port == (self->address->port ?: self->address->engine->default_port);
}

/* The dialer has judged the seed. Any other member is judged here. */
static mongoc_stream_t *
dial (DbaMongodbClient *self, const mongoc_host_list_t *host, GError **error)
{
  g_autoptr (GSocketAddress) place = NULL;
  g_auto (GStrv) ips = NULL;
  mongoc_stream_t *stream = NULL;

  if (dba_address_is_socket (self->address))
    place = g_unix_socket_address_new (self->address->host);
  else if (self->ip != NULL && is_seed (self, host))
    place = g_inet_socket_address_new_from_string (self->ip, self->target.port);
  if (place != NULL)
    return dba_mongodb_stream_open (
        place, self->watch, self->sockets,
        dba_address_get_option (self->address, "hosts") != NULL ? MEMBER_WAIT_MS : G_MAXINT, error);

  ips = dba_hosts_resolve (host->host, self->watch->cancellable, error);
  for (gsize i = 0; ips != NULL && ips[i] != NULL && stream == NULL; i++)
    {
      g_autoptr (GSocketAddress) member =
          g_inet_socket_address_new_from_string (ips[i], host->port);

      g_clear_error (error);
      stream = dba_mongodb_stream_open (member, self->watch, self->sockets, MEMBER_WAIT_MS, error);
    }

  return stream;
}

static mongoc_stream_t *
initiate_cb (const mongoc_uri_t *uri, const mongoc_host_list_t *host, void *user_data,
             bson_error_t *error)
{
  DbaMongodbClient *self = user_data;
  mongoc_stream_t *plain = NULL;
  mongoc_stream_t *secure = NULL;

  g_clear_error (&self->dial_error);
  plain = dial (self, host, &self->dial_error);
  if (plain == NULL)
    bson_set_error (error, MONGOC_ERROR_STREAM, MONGOC_ERROR_STREAM_CONNECT, "%s",
                    self->dial_error->message);
  if (plain == NULL || !self->uses_tls)
    return plain;

  secure = dba_mongoc.stream_tls_new_with_hostname (plain, host->host, &self->tls, TRUE);
  if (secure == NULL)
    bson_set_error (error, MONGOC_ERROR_STREAM, MONGOC_ERROR_STREAM_SOCKET, "%s",
                    _ ("A certificate file cannot be read."));
  else if (dba_mongoc.stream_tls_handshake_block (secure, host->host, G_MAXINT32, error))
    return secure;

  self->dial_error = g_error_new_literal (DBA_ERROR, DBA_ERROR_CONNECT, error->message);
  dba_mongoc.stream_destroy (secure ?: plain);
  return NULL;
}

static void
append_hosts (GString *uri, const DbaAddress *address, gboolean is_direct)
{
  const char *others = is_direct ? NULL : dba_address_get_option (address, "hosts");
  const char *host = dba_address_is_socket (address) ? "localhost" : address->host;

  g_string_append_printf (uri, strchr (host, ':') != NULL ? "[%s]" : "%s", host);
  if (!is_srv (address))
    g_string_append_printf (uri, ":%u", address->port ?: address->engine->default_port);
  if (others != NULL)
    g_string_append_uri_escaped (g_string_append_c (uri, ','), others, ",:[]", FALSE);
}

/* One host is taken as it is named, without looking for the rest of its replica set: their names
 * often mean nothing outside a container or beyond a tunnel. @server, if given, is the only one. */
static char *
build_uri (const DbaAddress *address, const char *server)
{
  GString *uri =
      g_string_new (is_srv (address) && server == NULL ? "mongodb+srv://" : "mongodb://");
  gboolean is_direct = server != NULL || dba_address_get_option (address, "ssh") != NULL;
  gboolean is_one = !is_srv (address) && dba_address_get_option (address, "hosts") == NULL;
  GHashTableIter iter;
  gpointer name = NULL;
  gpointer value = NULL;

  if (address->user != NULL)
    g_string_append (uri, "user:password@");
  if (server != NULL)
    g_string_append (uri, server);
  else
    append_hosts (uri, address, is_direct);
  g_string_append_uri_escaped (g_string_append_c (uri, '/'), address->database ?: "", NULL, FALSE);
  g_string_append (uri, "?appName=DB%20Agent&retryWrites=false&retryReads=false");

  g_hash_table_iter_init (&iter, address->options);
  while (g_hash_table_iter_next (&iter, &name, &value))
    {
      g_autofree char *lower = g_ascii_strdown (name, -1);
      gboolean is_topology =
          dba_bson_key_is_any (lower, "replicaset directconnection loadbalanced");

      if (!dba_bson_key_is_any (lower, PASSED_OPTIONS) || (is_direct && is_topology))
        continue;
      is_one &= !is_topology;
      g_string_append_printf (uri, "&%s=", lower);
      g_string_append_uri_escaped (uri, value, ":,", FALSE);
    }

  /* The name's DNS record would have said so. */
  if (server != NULL && is_srv (address) && strstr (uri->str, "&auth") == NULL)
    g_string_append (uri, "&authsource=admin");

  return g_string_free (g_string_append (uri, is_direct || is_one ? "&directConnection=true" : ""),
                        FALSE);
}

static gboolean
is_network_error (const bson_error_t *error)
{
  return error->domain == MONGOC_ERROR_STREAM || error->domain == MONGOC_ERROR_SERVER_SELECTION
         || (error->domain == MONGOC_ERROR_PROTOCOL
             && error->code == MONGOC_ERROR_PROTOCOL_INVALID_REPLY);
}

static gboolean
fail_to_connect (DbaMongodbClient *self, const bson_error_t *cause, GError **error)
{
  gboolean is_login =
      cause->domain == MONGOC_ERROR_CLIENT && cause->code == MONGOC_ERROR_CLIENT_AUTHENTICATE;
  g_autofree char *code =
      is_login || cause->domain == MONGOC_ERROR_SERVER
          ? g_strdup_printf ("%u", is_login ? AUTHENTICATION_FAILED : cause->code)
          : NULL;
  const char *detail = strstr (cause->message, "[");

  if (g_error_matches (self->dial_error, DBA_ERROR, DBA_ERROR_REFUSED))
    g_propagate_error (error, g_steal_pointer (&self->dial_error));
  else if (g_error_matches (self->dial_error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED))
    dba_target_fail (&self->target, DBA_ERROR_CONNECT, _ ("No server accepts connections there."),
                     NULL, error);
  else
    dba_target_fail (&self->target, is_login ? DBA_ERROR_AUTH : DBA_ERROR_CONNECT,
                     self->dial_error != NULL && code == NULL ? self->dial_error->message
                     : code == NULL && detail != NULL         ? detail
                                                              : cause->message,
                     code, error);

  if (is_login)
    dba_error_set_hint (error, _ ("Check the user name and password, and the database that holds "
                                  "the account: for most accounts, authSource=admin."));
  else if (is_srv (self->address) && code == NULL)
    dba_error_set_hint (error, _ ("Check the cluster’s name, and that its IP access list has this "
                                  "computer’s address."));
  else if (dba_address_get_option (self->address, "replicaSet") != NULL && self->dial_error == NULL
           && code == NULL)
    dba_error_set_hint (error, _ ("Check the replica set’s name, and that it has a primary."));
  return FALSE;
}

/* MongoDB's own clients read its options in any case. */
static gboolean
is_set (const DbaAddress *address, const char *names)
{
  GHashTableIter iter;
  gpointer name = NULL;
  gpointer value = NULL;

  g_hash_table_iter_init (&iter, address->options);
  while (g_hash_table_iter_next (&iter, &name, &value))
    {
      g_autofree char *lower = g_ascii_strdown (name, -1);

      if (dba_bson_key_is_any (lower, names) && g_ascii_strcasecmp (value, "true") == 0)
        return TRUE;
    }

  return FALSE;
}

/* The modes mean what they do in PostgreSQL. Anyone can have a certificate from a public
 * authority, so with those the name must match. */
static void
set_up_tls (DbaMongodbClient *self)
{
  const char *mode = dba_address_get_option (self->address, "sslmode") ?: "";
  const char *authority = dba_address_get_option (self->address, "sslrootcert");

  self->tls.ca_file = g_strcmp0 (authority, "system") != 0 ? authority : NULL;
  self->tls.pem_file = dba_address_get_option (self->address, "sslcert");
  self->tls.pem_pwd = dba_address_get_option (self->address, "tlsCertificateKeyFilePassword");
  self->tls.weak_cert_validation =
      (*mode != 'v' && authority == NULL)
      || is_set (self->address, "tlsinsecure tlsallowinvalidcertificates");
  self->tls.allow_invalid_hostname =
      self->tls.weak_cert_validation || is_set (self->address, "tlsallowinvalidhostnames")
      || (!g_str_equal (mode, "verify-full") && self->tls.ca_file != NULL);
  dba_mongoc.client_set_ssl_opts (self->client, &self->tls);
}

static gboolean
create_client (DbaMongodbClient *self, const char *server, bson_error_t *cause)
{
  g_autofree char *text = build_uri (self->address, server);
  mongoc_uri_t *uri = dba_mongoc.uri_new_with_error (text, cause);

  if (uri == NULL)
    return FALSE;

  /* Apart from the text, which a message may quote. */
  if (self->address->user != NULL)
    {
      dba_mongoc.uri_set_username (uri, self->address->user);
      dba_mongoc.uri_set_password (uri, self->address->password ?: "");
    }
  self->client = dba_mongoc.client_new_from_uri_with_error (uri, cause);
  dba_mongoc.uri_destroy (uri);
  if (self->client == NULL)
    return FALSE;

  dba_mongoc.client_set_error_api (self->client, MONGOC_ERROR_API_VERSION_2);
  if (self->uses_tls)
    set_up_tls (self);
  dba_mongoc.client_set_stream_initiator (self->client, initiate_cb, self);
  return TRUE;
}

/* The person's own session may write, and so needs the primary. */
static gboolean
log_in (DbaMongodbClient *self, bson_error_t *cause)
{
  const char *wish = dba_address_get_option (self->address, "readPreference") ?: "";
  gboolean writes = self->target.mode != DBA_SESSION_READ;
  mongoc_read_prefs_t *preference = dba_mongoc.read_prefs_new (g_str_has_prefix (wish, "secondary")
                                                                   ? MONGOC_READ_SECONDARY_PREFERRED
                                                                   : MONGOC_READ_PRIMARY_PREFERRED);
  mongoc_server_description_t *server =
      dba_mongoc.client_select_server (self->client, writes, writes ? NULL : preference, cause);
  g_autoptr (bson_t) ping = BCON_NEW ("ping", BCON_INT32 (1));

  dba_mongoc.read_prefs_destroy (preference);
  if (server == NULL)
    return FALSE;

  self->server = g_strdup (dba_mongoc.server_description_host (server)->host_and_port);
  self->options = BCON_NEW ("serverId", BCON_INT32 (dba_mongoc.server_description_id (server)));
  dba_mongoc.server_description_destroy (server);
  if (!dba_mongoc.client_command_with_opts (self->client, "admin", ping, NULL, self->options, NULL,
                                            cause))
    return FALSE;

  self->session = dba_mongoc.client_start_session (self->client, NULL, NULL);
  return self->session == NULL
         || dba_mongoc.client_session_append (self->session, self->options, cause);
}

static DbaMongodbClient *
open_client (const DbaTarget *target, DbaWatch *watch, gboolean uses_tls, const char *server,
             GError **error)
{
  g_autoptr (DbaMongodbClient) self = g_new0 (DbaMongodbClient, 1);
  bson_error_t cause = { 0 };

  self->address = dba_address_copy (target->address);
  self->ip = g_strdup (target->ip);
  self->target = (DbaTarget){ self->address, self->ip, target->port, target->mode };
  self->watch = watch;
  self->uses_tls = uses_tls;
  self->sockets = g_ptr_array_new ();
  if (create_client (self, server, &cause) && log_in (self, &cause))
    return g_steal_pointer (&self);

  fail_to_connect (self, &cause, error);
  return NULL;
}

DbaMongodbClient *
dba_mongodb_client_open (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  const char *mode = dba_address_get_option (target->address, "sslmode") ?: "disable";
  gboolean uses_tls =
      !dba_bson_key_is_any (mode, "disable allow") && !dba_address_is_socket (target->address);
  g_autoptr (GError) cause = NULL;
  DbaMongodbClient *self = NULL;

  if (!dba_mongoc_load (error))
    return NULL;

  self = open_client (target, watch, uses_tls, NULL, &cause);
  if (g_error_matches (cause, DBA_ERROR, DBA_ERROR_CONNECT)
      && dba_bson_key_is_any (mode, "allow prefer"))
    return open_client (target, watch, !uses_tls, NULL, error);
  if (self == NULL)
    g_propagate_error (error, g_steal_pointer (&cause));

  return self;
}

/* libmongoc ends its sessions on the way out, and would dial again for that. */
static mongoc_stream_t *
decline_cb (const mongoc_uri_t *uri, const mongoc_host_list_t *host, void *user_data,
            bson_error_t *error)
{
  bson_set_error (error, MONGOC_ERROR_STREAM, MONGOC_ERROR_STREAM_CONNECT, "closing");
  return NULL;
}

void
dba_mongodb_client_close (DbaMongodbClient *self)
{
  if (self->client != NULL)
    dba_mongoc.client_set_stream_initiator (self->client, decline_cb, NULL);
  g_clear_pointer (&self->session, dba_mongoc.client_session_destroy);
  g_clear_pointer (&self->client, dba_mongoc.client_destroy);
  g_clear_pointer (&self->options, bson_destroy);
  g_ptr_array_unref (self->sockets);
  g_clear_error (&self->dial_error);
  dba_address_free (self->address);
  g_free (self->server);
  g_free (self->ip);
  g_free (self);
}

gboolean
dba_mongodb_client_is_encrypted (DbaMongodbClient *self)
{
  return self->uses_tls;
}

gboolean
dba_mongodb_client_is_usable (DbaMongodbClient *self)
{
  for (guint i = 0; i < self->sockets->len; i++)
    self->is_broken |= dba_socket_is_readable (g_socket_get_fd (self->sockets->pdata[i]));

  return !self->is_broken;
}

DbaWatch *
dba_mongodb_client_get_watch (DbaMongodbClient *self)
{
  return self->watch;
}

const DbaAddress *
dba_mongodb_client_get_address (DbaMongodbClient *self)
{
  return self->address;
}

/* Anyone may end a session of their own, while killOp takes a privilege and a search. */
static gboolean
interrupt_cb (gpointer data)
{
  DbaMongodbClient *self = data;
  DbaWatch watch = { 0 };
  g_autoptr (DbaMongodbClient) other = NULL;
  g_autoptr (bson_t) command = NULL;

  if (self->session == NULL)
    return FALSE;

  dba_watch_start (&watch, NULL, KILL_WAIT_MS);
  other = open_client (&self->target, &watch, self->uses_tls, self->server, NULL);
  command = BCON_NEW ("killSessions", "[",
                      BCON_DOCUMENT (dba_mongoc.client_session_get_lsid (self->session)), "]");

  return other != NULL
         && dba_mongoc.client_command_with_opts (other->client, "admin", command, NULL,
                                                 other->options, NULL, NULL);
}

static void
fail_from_server (DbaBson complaint, const char *fallback, GError **error)
{
  g_autofree char *code =
      g_strdup_printf ("%" G_GINT64_FORMAT, dba_bson_get_int (complaint, "code", 0));

  dba_driver_fail (error, DBA_ERROR_QUERY, dba_bson_get_text (complaint, "errmsg") ?: fallback,
                   code, 0);
}

/* Such a reply says ok. */
static gboolean
check_writes (DbaBson reply, GError **error)
{
  DbaBson complaint = dba_bson_get (dba_bson_get (reply, "writeErrors"), "0");

  if (!dba_bson_exists (complaint))
    complaint = dba_bson_get (reply, "writeConcernError");
  if (!dba_bson_exists (complaint))
    return TRUE;

  fail_from_server (complaint, "", error);
  dba_error_set_hint (error, _ ("Nothing is rolled back. Documents written all the same: %ld."),
                      (long) dba_bson_get_int (reply, "n", 0));
  return FALSE;
}

bson_t *
dba_mongodb_client_run (DbaMongodbClient *self, const char *database, const bson_t *command,
                        GError **error)
{
  mongoc_read_prefs_t *anywhere = dba_mongoc.read_prefs_new (MONGOC_READ_PRIMARY_PREFERRED);
  g_auto (bson_t) reply = BSON_INITIALIZER;
  bson_error_t cause = { 0 };
  gboolean is_done = FALSE;

  self->watch->interrupt = interrupt_cb;
  self->watch->interrupt_data = self;
  is_done = dba_mongoc.client_command_with_opts (self->client, database, command, anywhere,
                                                 self->options, &reply, &cause);
  self->watch->interrupt = NULL;
  dba_mongoc.read_prefs_destroy (anywhere);

  if (is_done)
    return check_writes (dba_bson_of (&reply), error) ? bson_copy (&reply) : NULL;

  self->is_broken |= is_network_error (&cause);
  if (is_network_error (&cause))
    dba_driver_fail_disconnected (error, cause.message);
  else
    fail_from_server (dba_bson_of (&reply), cause.message, error);

  return NULL;
}
