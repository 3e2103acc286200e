#include "serve/dba-rest-exchange.h"

#include "base/dba-error.h"
#include "base/dba-json.h"

#include <sys/socket.h>

struct _DbaExchange
{
  /* Not changed once it is made. */
  GMainContext *context;
  GBytes *body;
  gboolean accepts_events;
  GCancellable *cancellable;

  /* The worker's. */
  gboolean is_streaming;

  /* The server thread's. */
  SoupServerMessage *message;
  GCancellable *shutdown;
  gulong shutdown_handler;
  GSource *hangup;
  gboolean is_over; /* libsoup has done with the message */
};

/* A part of the reply, on its way to the server's thread. */
typedef struct
{
  DbaExchange *exchange;
  char *text;
  guint status; /* of a reply that is this one piece; 0 in a stream */
  gboolean is_last;
} Piece;

static const struct
{
  const char *code;
  guint status;
} statuses[] = {
  { "usage", SOUP_STATUS_BAD_REQUEST },
  { "refused", SOUP_STATUS_FORBIDDEN },
  { "not_found", SOUP_STATUS_NOT_FOUND },
  { "prompt_too_long", SOUP_STATUS_REQUEST_ENTITY_TOO_LARGE },
  { "auth", SOUP_STATUS_BAD_GATEWAY },
  { "connect", SOUP_STATUS_BAD_GATEWAY },
  { "disconnected", SOUP_STATUS_BAD_GATEWAY },
  { "model", SOUP_STATUS_BAD_GATEWAY },
  { "no_model", SOUP_STATUS_SERVICE_UNAVAILABLE },
  { "cancelled", SOUP_STATUS_SERVICE_UNAVAILABLE },
  { "timeout", SOUP_STATUS_GATEWAY_TIMEOUT },
};

static guint
get_status (const GError *error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (statuses); i++)
    if (g_str_equal (statuses[i].code, dba_error_get_name (error)))
      return statuses[i].status;

  return SOUP_STATUS_INTERNAL_SERVER_ERROR;
}

static char *
write_error (const char *code, const char *text)
{
  g_autoptr (JsonObject) object = json_object_new ();
  JsonObject *error = dba_json_add_object (object, "error");

  dba_json_set_string (error, "code", code);
  dba_json_set_string (error, "message", text);
  return dba_json_object_to_string (object);
}

static void
set_reply (SoupServerMessage *message, guint status, const char *json)
{
  soup_server_message_set_status (message, status, NULL);
  soup_server_message_set_response (message, "application/json", SOUP_MEMORY_COPY, json,
                                    strlen (json));
}

void
dba_exchange_refuse (SoupServerMessage *message, guint status, const char *code, const char *text)
{
  g_autofree char *json = write_error (code, text);

  set_reply (message, status, json);
}

static void
cancel_worker (GTask *task, gpointer cancellable, gpointer data, GCancellable *unused)
{
  g_cancellable_cancel (cancellable);
  g_task_return_boolean (task, TRUE);
}

/* Cancelling talks to the database, which other clients must not wait for. */
static void
abandon (DbaExchange *self)
{
  g_autoptr (GTask) task = g_task_new (self->cancellable, NULL, NULL, NULL);

  g_task_run_in_thread (task, cancel_worker);
}

static void
finished_cb (DbaExchange *self)
{
  self->is_over = TRUE;
  abandon (self);
}

/* libsoup does not look at the socket of a paused message. */
static gboolean
readable_cb (GSocket *socket, GIOCondition condition, gpointer self)
{
  char byte = 0;

  if (recv (g_socket_get_fd (socket), &byte, 1, MSG_PEEK | MSG_DONTWAIT) <= 0)
    abandon (self);

  return G_SOURCE_REMOVE;
}

static void
shutdown_cb (GCancellable *shutdown, gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
}

DbaExchange *
dba_exchange_new (SoupServerMessage *message, GSocket *socket, GCancellable *shutdown)
{
  SoupMessageHeaders *headers = soup_server_message_get_request_headers (message);
  DbaExchange *self = g_new0 (DbaExchange, 1);

  self->context = g_main_context_ref_thread_default ();
  self->body = soup_message_body_flatten (soup_server_message_get_request_body (message));
  self->accepts_events =
      soup_message_headers_header_contains (headers, "Accept", "text/event-stream");
  self->cancellable = g_cancellable_new ();
  self->message = g_object_ref (message);
  self->shutdown = g_object_ref (shutdown);
  self->shutdown_handler =
      g_cancellable_connect (shutdown, G_CALLBACK (shutdown_cb), self->cancellable, NULL);

  self->hangup = g_socket_create_source (socket, G_IO_IN, NULL);
  g_source_set_callback (self->hangup, G_SOURCE_FUNC (readable_cb), self, NULL);
  g_source_attach (self->hangup, self->context);

  g_signal_connect_swapped (message, "finished", G_CALLBACK (finished_cb), self);
  soup_server_message_pause (message);
  return self;
}

static void
exchange_free (DbaExchange *self)
{
  g_signal_handlers_disconnect_by_data (self->message, self);
  g_cancellable_disconnect (self->shutdown, self->shutdown_handler);
  g_source_destroy (self->hangup);
  g_source_unref (self->hangup);
  g_object_unref (self->shutdown);
  g_object_unref (self->message);
  g_object_unref (self->cancellable);
  g_bytes_unref (self->body);
  g_main_context_unref (self->context);
  g_free (self);
}

GBytes *
dba_exchange_get_body (DbaExchange *self)
{
  return self->body;
}

GCancellable *
dba_exchange_get_cancellable (DbaExchange *self)
{
  return self->cancellable;
}

gboolean
dba_exchange_accepts_events (DbaExchange *self)
{
  return self->accepts_events;
}

static void
add_to_stream (SoupServerMessage *message, const Piece *piece)
{
  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);
  SoupMessageBody *body = soup_server_message_get_response_body (message);

  if (soup_server_message_get_status (message) == SOUP_STATUS_NONE)
    {
      soup_server_message_set_status (message, SOUP_STATUS_OK, NULL);
      soup_message_headers_set_encoding (headers, SOUP_ENCODING_CHUNKED);
      soup_message_headers_set_content_type (headers, "text/event-stream", NULL);
      soup_message_body_set_accumulate (body, FALSE);
    }

  soup_message_body_append (body, SOUP_MEMORY_COPY, piece->text, strlen (piece->text));
  if (piece->is_last)
    soup_message_body_complete (body);
}

static gboolean
deliver_cb (gpointer data)
{
  g_autofree Piece *piece = data;
  DbaExchange *self = piece->exchange;

  if (!self->is_over)
    {
      if (piece->status != 0)
        set_reply (self->message, piece->status, piece->text);
      else
        add_to_stream (self->message, piece);
      soup_server_message_unpause (self->message);
    }

  if (piece->is_last)
    exchange_free (self);
  g_free (piece->text);
  return G_SOURCE_REMOVE;
}

/* Sources of one priority run in the order in which they were attached. */
static void
post (Piece piece)
{
  g_autoptr (GSource) source = g_idle_source_new ();

  g_source_set_priority (source, G_PRIORITY_DEFAULT);
  g_source_set_callback (source, deliver_cb, g_memdup2 (&piece, sizeof piece), NULL);
  g_source_attach (source, piece.exchange->context);
}

static char *
write_event (const char *name, const char *json)
{
  /* A line break in JSON is only ever spacing. */
  g_autofree char *line = g_strchomp (g_strdelimit (g_strdup (json), "\r\n", ' '));

  return g_strdup_printf ("event: %s\ndata: %s\n\n", name, line);
}

void
dba_exchange_send_event (DbaExchange *self, const char *name, const char *json)
{
  self->is_streaming = TRUE;
  post ((Piece){ self, write_event (name, json) });
}

void
dba_exchange_finish (DbaExchange *self, const char *json, const GError *error)
{
  g_autofree char *message = json == NULL ? dba_error_describe (error) : NULL;
  g_autofree char *failure =
      json == NULL ? write_error (dba_error_get_name (error), message) : NULL;

  if (self->is_streaming)
    post ((Piece){ self, write_event (json ? "answer" : "error", json ?: failure), 0, TRUE });
  else
    post ((Piece){ self, g_strdup (json ?: failure), json ? SOUP_STATUS_OK : get_status (error),
                   TRUE });
}
