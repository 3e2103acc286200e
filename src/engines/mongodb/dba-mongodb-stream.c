#include "engines/mongodb/dba-mongodb-stream.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

/* Any number that is none of libmongoc's own kinds. */
#define STREAM_TYPE 0xDBA
#define SLICE_MS 50

typedef struct
{
  mongoc_stream_t methods;
  GSocket *socket;
  DbaWatch *watch;
  GPtrArray *sockets;
} Stream;

static int
get_fd (mongoc_stream_t *stream)
{
  return g_socket_get_fd (((Stream *) stream)->socket);
}

/* Moves at least @min_bytes, or all that there is room for. libmongoc gives no time when it is
 * asking several servers at once, and then it is not kept waiting. */
static ssize_t
transfer (mongoc_stream_t *stream, GIOCondition direction, mongoc_iovec_t *parts, size_t n_parts,
          size_t min_bytes, gboolean waits)
{
  size_t total = 0;

  for (size_t i = 0; i < n_parts; i++)
    for (size_t done = 0; done < parts[i].iov_len && total < min_bytes;)
      {
        char *at = (char *) parts[i].iov_base + done;
        size_t left = parts[i].iov_len - done;
        ssize_t n = direction == G_IO_IN ? recv (get_fd (stream), at, left, 0)
                                         : send (get_fd (stream), at, left, MSG_NOSIGNAL);

        if (n > 0)
          done += n, total += n;
        else if (n == 0 || (errno != EAGAIN && errno != EINTR) || !waits)
          return total > 0 ? (ssize_t) total : n;
        else if (!dba_watch_wait (((Stream *) stream)->watch, get_fd (stream), direction))
          return errno = ETIMEDOUT, -1;
      }

  return total;
}

static ssize_t
read_cb (mongoc_stream_t *stream, mongoc_iovec_t *parts, size_t n_parts, size_t min_bytes,
         int32_t timeout_ms)
{
  return transfer (stream, G_IO_IN, parts, n_parts, MAX (min_bytes, 1), timeout_ms != 0);
}

static ssize_t
write_cb (mongoc_stream_t *stream, mongoc_iovec_t *parts, size_t n_parts, int32_t timeout_ms)
{
  return transfer (stream, G_IO_OUT, parts, n_parts, G_MAXSIZE, TRUE);
}

/* Once the watch has given up, every socket is said to have failed. */
static ssize_t
poll_cb (mongoc_stream_poll_t *streams, size_t n_streams, int32_t timeout_ms)
{
  g_autofree struct pollfd *fds = g_new0 (struct pollfd, n_streams);
  gboolean goes_on = TRUE;
  int n_ready = 0;

  for (size_t i = 0; i < n_streams; i++)
    fds[i] = (struct pollfd){ get_fd (streams[i].stream), streams[i].events };

  do
    n_ready = poll (fds, n_streams, CLAMP (timeout_ms, 0, SLICE_MS));
  while (n_ready <= 0 && (goes_on = dba_watch_keep_waiting (((Stream *) streams->stream)->watch))
         && (timeout_ms -= SLICE_MS) > 0);

  for (size_t i = 0; i < n_streams; i++)
    streams[i].revents = goes_on ? fds[i].revents : POLLERR;

  return goes_on ? n_ready : (ssize_t) n_streams;
}

static int
do_nothing_cb (mongoc_stream_t *stream)
{
  return 0;
}

static bool
is_closed_cb (mongoc_stream_t *stream)
{
  char byte = 0;
  ssize_t n = recv (get_fd (stream), &byte, 1, MSG_PEEK);

  return n == 0 || (n < 0 && errno != EAGAIN);
}

static bool
should_retry_cb (mongoc_stream_t *stream)
{
  return errno == EAGAIN || errno == EINTR;
}

static void
destroy_cb (mongoc_stream_t *stream)
{
  Stream *self = (Stream *) stream;

  g_ptr_array_remove (self->sockets, self->socket);
  g_object_unref (self->socket);
  g_free (self);
}

static gboolean
connect_socket (Stream *self, GSocketAddress *address, guint timeout_ms, GError **error)
{
  mongoc_stream_poll_t writable = { &self->methods, POLLOUT };
  g_autoptr (GError) cause = NULL;

  if (g_socket_connect (self->socket, address, NULL, &cause))
    return TRUE;

  if (!g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_PENDING))
    g_propagate_error (error, g_steal_pointer (&cause));
  else if (poll_cb (&writable, 1, timeout_ms) <= 0 || self->watch->gave_up)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, _ ("It did not answer."));
  else
    return g_socket_check_connect_result (self->socket, error);

  return FALSE;
}

mongoc_stream_t *
dba_mongodb_stream_open (GSocketAddress *address, DbaWatch *watch, GPtrArray *sockets,
                         guint timeout_ms, GError **error)
{
  GSocket *socket = g_socket_new (g_socket_address_get_family (address), G_SOCKET_TYPE_STREAM,
                                  G_SOCKET_PROTOCOL_DEFAULT, error);
  Stream *self = NULL;

  if (socket == NULL)
    return NULL;

  g_socket_set_blocking (socket, FALSE);
  g_socket_set_keepalive (socket, TRUE);
  g_socket_set_option (socket, IPPROTO_TCP, TCP_NODELAY, TRUE, NULL);

  self = g_new0 (Stream, 1);
  *self = (Stream){ { .type = STREAM_TYPE,
                      .destroy = destroy_cb,
                      .close = do_nothing_cb,
                      .flush = do_nothing_cb,
                      .writev = write_cb,
                      .readv = read_cb,
                      .check_closed = is_closed_cb,
                      .poll = poll_cb,
                      .should_retry = should_retry_cb },
                    socket,
                    watch,
                    sockets };
  g_ptr_array_add (sockets, socket);
  if (connect_socket (self, address, timeout_ms, error))
    return &self->methods;

  destroy_cb (&self->methods);
  return NULL;
}
