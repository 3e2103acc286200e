/* hiredis writes and parses the protocol, but GIO carries it: hiredis's own sockets cannot be
 * cancelled, time each read rather than a reply, and in Debian 12 lack TLS. */

#include "knowledge/dba-redis.h"

#include "base/dba-deadline.h"
#include "base/dba-error.h"
#include "base/dba-secrets.h"
#include "db/dba-hosts.h"

#include <gio/gunixsocketaddress.h>
#include <glib/gi18n.h>
#include <hiredis/hiredis.h>

#define DEFAULT_PORT 6379
#define STEP_MS 1000
#define MAX_CALL_US (2 * G_TIME_SPAN_SECOND)
#define PAUSE_US G_TIME_SPAN_MINUTE
#define BATCH 250
#define MAX_BATCH_BYTES (8 << 20)

struct _DbaRedis
{
  char *url;

  GMutex lock;       /* held during I/O */
  GIOStream *stream; /* or NULL */
  GError *failure;   /* the last */
  gint64 pause_end;
};

/* Commands that are sent together. */
typedef struct
{
  GString *text;
  guint n_commands;
} Pipeline;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (redisReader, redisReaderFree)

DbaRedis *
dba_redis_new (const char *url)
{
  DbaRedis *self = g_new0 (DbaRedis, 1);

  self->url = g_strstrip (g_strdup (url));
  g_mutex_init (&self->lock);

  return self;
}

void
dba_redis_free (DbaRedis *self)
{
  g_free (self->url);
  g_clear_object (&self->stream);
  g_clear_error (&self->failure);
  g_mutex_clear (&self->lock);
  g_free (self);
}

char *
dba_redis_dup_secret_id (const char *url)
{
  return g_strchomp (g_strconcat ("redis/", url + strspn (url, " \t"), NULL));
}

static gboolean
fail (GError **error, const char *cause)
{
  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_CONNECT, cause);
  return FALSE;
}

static void
add_command (Pipeline *pipeline, const char *format, ...)
{
  char *command = NULL;
  int length = 0;
  va_list values;

  va_start (values, format);
  length = redisvFormatCommand (&command, format, values);
  va_end (values);

  g_string_append_len (pipeline->text, command, length);
  pipeline->n_commands++;
  redisFreeCommand (command);
}

/* None of our commands is answered with an array, and hiredis would allocate one of any length. */
static void *
refuse_array (void)
{
  return NULL;
}

static gboolean
read_replies (GInputStream *input, guint n_wanted, GPtrArray *replies, GCancellable *cancellable,
              GError **error)
{
  redisReplyObjectFunctions functions;
  g_autoptr (redisReader) reader = redisReaderCreate ();
  char buffer[16384];
  gssize length = 0;

  functions = *reader->fn;
  functions.createArray = (gpointer) refuse_array;
  reader->fn = &functions;

  for (gsize total = 0; replies->len < n_wanted; total += length)
    {
      void *reply = NULL;

      if ((length = g_input_stream_read (input, buffer, sizeof buffer, cancellable, error)) < 0)
        return FALSE;
      if (length == 0)
        return fail (error, _ ("it closed the connection"));

      redisReaderFeed (reader, buffer, length);
      while (redisReaderGetReply (reader, &reply) == REDIS_OK && reply != NULL)
        g_ptr_array_add (replies, reply);
      if (reader->err != 0 || total > MAX_BATCH_BYTES || replies->len > n_wanted)
        return fail (error, _ ("its reply makes no sense"));
    }

  return TRUE;
}

/* Returns: (element-type redisReply): one for each command. */
static GPtrArray *
exchange (GIOStream *stream, const Pipeline *pipeline, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaDeadline) deadline = dba_deadline_new (STEP_MS, cancellable);
  GCancellable *limited = dba_deadline_get_cancellable (deadline);
  g_autoptr (GPtrArray) replies = g_ptr_array_new_with_free_func (freeReplyObject);

  if (!g_output_stream_write_all (g_io_stream_get_output_stream (stream), pipeline->text->str,
                                  pipeline->text->len, NULL, limited, error)
      || !read_replies (g_io_stream_get_input_stream (stream), pipeline->n_commands, replies,
                        limited, error))
    return NULL;

  return g_steal_pointer (&replies);
}

static GIOStream *
dial_host (GSocketClient *client, GUri *uri, GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) ips = dba_hosts_resolve (g_uri_get_host (uri), cancellable, error);
  int port = g_uri_get_port (uri) > 0 ? g_uri_get_port (uri) : DEFAULT_PORT;
  g_autoptr (GSocketConnectable) identity = g_network_address_new (g_uri_get_host (uri), port);
  g_autoptr (GSocketConnection) plain = NULL;

  for (char **ip = ips; ip != NULL && *ip != NULL && plain == NULL; ip++)
    {
      g_autoptr (GSocketConnectable) address = g_network_address_new (*ip, port);

      plain = g_socket_client_connect (client, address, cancellable, ip[1] == NULL ? error : NULL);
    }

  if (plain != NULL && g_str_equal (g_uri_get_scheme (uri), "rediss"))
    return g_tls_client_connection_new (G_IO_STREAM (plain), identity, error);
  return (GIOStream *) g_steal_pointer (&plain);
}

static GIOStream *
dial (GUri *uri, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaDeadline) deadline = dba_deadline_new (STEP_MS, cancellable);
  GCancellable *limited = dba_deadline_get_cancellable (deadline);
  g_autoptr (GSocketClient) client = g_socket_client_new ();
  g_autoptr (GSocketAddress) path = NULL;

  g_socket_client_set_enable_proxy (client, FALSE);
  if (!g_str_equal (g_uri_get_scheme (uri), "unix"))
    return dial_host (client, uri, limited, error);

  path = g_unix_socket_address_new (g_uri_get_path (uri));
  return (GIOStream *) g_socket_client_connect (client, G_SOCKET_CONNECTABLE (path), limited,
                                                error);
}

static GUri *
parse_url (const char *url, GError **error)
{
  g_autoptr (GUri) uri = g_uri_parse (url, G_URI_FLAGS_HAS_PASSWORD, NULL);

  if (uri != NULL
      && g_regex_match_simple ("^(unix://([^/]*@)?/.+|rediss?://([^/]*@)?[^/@:][^/@]*(/\\d*)?)$",
                               url, G_REGEX_CASELESS | G_REGEX_RAW, 0))
    return g_steal_pointer (&uri);

  fail (error, _ ("its address must be like redis://HOST:PORT, rediss://HOST or unix:///PATH"));
  return NULL;
}

/* DBA_ERROR_AUTH if the server wants a password, or another one. */
static gboolean
greet (GIOStream *stream, GUri *uri, const char *password, GCancellable *cancellable,
       GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  Pipeline pipeline = { text };
  const char *user = g_uri_get_user (uri) ?: "";
  const char *path = g_uri_get_path (uri);
  g_autoptr (GPtrArray) replies = NULL;

  if (password != NULL && *user != '\0')
    add_command (&pipeline, "AUTH %s %s", user, password);
  else if (password != NULL)
    add_command (&pipeline, "AUTH %s", password);
  if (!g_str_equal (g_uri_get_scheme (uri), "unix") && strlen (path) > 1)
    add_command (&pipeline, "SELECT %s", path + 1);
  add_command (&pipeline, "GET dbagent:");

  if ((replies = exchange (stream, &pipeline, cancellable, error)) == NULL)
    return FALSE;

  for (guint i = 0; i < replies->len; i++)
    {
      const redisReply *reply = replies->pdata[i];

      if (reply->type != REDIS_REPLY_ERROR)
        continue;
      if (!g_str_has_prefix (reply->str, "NOAUTH") && (password == NULL || i > 0))
        return fail (error, _ ("it refuses to read that database"));

      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_AUTH,
                           password != NULL ? _ ("it refused the password")
                                            : _ ("it needs a password"));
      return FALSE;
    }

  return TRUE;
}

/* The keyring is asked only once the server has turned out to want a password. */
static GIOStream *
connect_to (const char *url, GCancellable *cancellable, GError **error)
{
  g_autoptr (GUri) uri = parse_url (url, error);
  g_autoptr (GIOStream) stream = uri != NULL ? dial (uri, cancellable, error) : NULL;
  g_autofree char *id = dba_redis_dup_secret_id (url);
  g_autofree char *saved = NULL;
  g_autoptr (GError) cause = NULL;

  if (stream == NULL || greet (stream, uri, g_uri_get_password (uri), cancellable, &cause))
    return g_steal_pointer (&stream);

  if (g_error_matches (cause, DBA_ERROR, DBA_ERROR_AUTH) && g_uri_get_password (uri) == NULL
      && (saved = dba_secrets_lookup (id, cancellable, NULL)) != NULL)
    return greet (stream, uri, saved, cancellable, error) ? g_steal_pointer (&stream) : NULL;

  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

static GPtrArray *
send_pipeline (DbaRedis *self, const Pipeline *pipeline, GCancellable *cancellable, GError **error)
{
  gboolean was_open = self->stream != NULL;
  g_autoptr (GError) cause = NULL;
  GPtrArray *replies = NULL;

  if (g_get_monotonic_time () < self->pause_end)
    {
      g_propagate_error (error, g_error_copy (self->failure));
      return NULL;
    }

  self->stream = self->stream ?: connect_to (self->url, cancellable, &cause);
  if (self->stream != NULL && (replies = exchange (self->stream, pipeline, cancellable, &cause)))
    return replies;

  g_clear_object (&self->stream);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  /* Servers close connections that lie idle, which is no reason to give up on them. */
  if (!was_open || dba_error_is_cancelled (cause))
    {
      g_clear_error (&self->failure);
      g_set_error (&self->failure, DBA_ERROR, DBA_ERROR_CONNECT, _ ("Cannot use Redis: %s"),
                   dba_error_is_cancelled (cause) ? _ ("it does not answer") : cause->message);
      self->pause_end = g_get_monotonic_time () + PAUSE_US;
    }

  return send_pipeline (self, pipeline, cancellable, error);
}

/* Saves the entries for that many @seconds, or with 0 loads them. */
static gboolean
transfer_batch (DbaRedis *self, DbaCacheEntry **entries, guint n_entries, guint seconds,
                GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  Pipeline pipeline = { text };
  g_autoptr (GPtrArray) replies = NULL;

  for (guint i = 0; i < n_entries; i++)
    if (seconds == 0)
      add_command (&pipeline, "GET dbagent:%s", entries[i]->key);
    else
      add_command (&pipeline, "SET dbagent:%s %b EX %u", entries[i]->key,
                   g_bytes_get_data (entries[i]->value, NULL), g_bytes_get_size (entries[i]->value),
                   seconds);

  if ((replies = send_pipeline (self, &pipeline, cancellable, error)) == NULL)
    return FALSE;

  for (guint i = 0; i < n_entries; i++)
    {
      const redisReply *reply = replies->pdata[i];

      if (seconds > 0 && reply->type == REDIS_REPLY_ERROR)
        return fail (error, _ ("Redis refuses to store more: it may be full or read-only"));
      if (seconds == 0 && reply->type == REDIS_REPLY_STRING)
        entries[i]->value = g_bytes_new (reply->str, reply->len);
    }

  return TRUE;
}

static gboolean
transfer (DbaRedis *self, GPtrArray *entries, guint seconds, GCancellable *cancellable,
          GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gint64 end = g_get_monotonic_time () + MAX_CALL_US;

  for (guint i = 0; i < entries->len && g_get_monotonic_time () < end; i += BATCH)
    if (!transfer_batch (self, (DbaCacheEntry **) entries->pdata + i, MIN (entries->len - i, BATCH),
                         seconds, cancellable, error))
      return FALSE;

  return TRUE;
}

gboolean
dba_redis_load (DbaRedis *self, GPtrArray *entries, GCancellable *cancellable, GError **error)
{
  return transfer (self, entries, 0, cancellable, error);
}

gboolean
dba_redis_save (DbaRedis *self, GPtrArray *entries, guint seconds, GCancellable *cancellable,
                GError **error)
{
  g_return_val_if_fail (seconds > 0, FALSE);

  return transfer (self, entries, seconds, cancellable, error);
}
