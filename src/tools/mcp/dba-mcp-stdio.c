/* A server that we start, with a message on each line of its input and output. */

#include "tools/mcp/dba-mcp-transport.h"

#include "base/dba-error.h"
#include "base/dba-event-stream.h"
#include "tools/dba-child.h"

#include <errno.h>
#include <glib/gi18n.h>

#define POLL_MS 50
#define GRACE_MS 1000
#define LOG_BYTES 4000
#define SHOWN_LOG_LINES 3

/* A server that asks and asks, and reads no answer, gets no more. */
#define MAX_UNSENT_BYTES 1000000

typedef struct
{
  DbaMcpTransport parent;
  DbaChild *child;
  DbaEventStream *lines;
  GString *unsent;
  GString *log; /* the end of its standard error */
  gint64 id;    /* that we wait for */
  char *reply;
} Stdio;

static gboolean
line_cb (const char *line, gpointer data, GError **error)
{
  Stdio *self = data;
  g_autofree char *answer = NULL;

  if (dba_mcp_is_reply (line, self->id, &answer) && self->reply == NULL)
    self->reply = g_strdup (line);
  else if (answer != NULL && self->unsent->len < MAX_UNSENT_BYTES)
    g_string_append_printf (self->unsent, "%s\n", answer);

  return TRUE;
}

static gboolean
read_log (Stdio *self)
{
  gboolean had_some = dba_child_read (&self->child->errors, self->log);

  if (self->log->len > LOG_BYTES)
    g_string_erase (self->log, 0, (gssize) (self->log->len - LOG_BYTES));
  return had_some;
}

static void
write_some (Stdio *self)
{
  gssize length = write (self->child->input, self->unsent->str, self->unsent->len);

  /* If it has stopped reading, its output will tell why. */
  if (length >= 0 || (errno != EAGAIN && errno != EINTR))
    g_string_erase (self->unsent, 0, length);
}

static gboolean
report_end (Stdio *self, GError **error)
{
  g_autofree char *log = NULL, *last = NULL;
  g_auto (GStrv) lines = NULL;
  int status = 0;
  gboolean ended = dba_child_wait (self->child, GRACE_MS, &status);

  read_log (self);
  log = g_strstrip (g_utf8_make_valid (self->log->str, (gssize) self->log->len));
  lines = g_strsplit (log, "\n", -1);
  last = g_strjoinv ("\n", lines + MAX (g_strv_length (lines), SHOWN_LOG_LINES) - SHOWN_LOG_LINES);
  if (ended)
    g_set_error (error, DBA_ERROR, DBA_ERROR_DISCONNECTED, _ ("It ended with exit code %d.%s%s"),
                 status, *last != '\0' ? " " : "", last);
  else
    g_set_error (error, DBA_ERROR, DBA_ERROR_DISCONNECTED, _ ("It closed its output. %s"), last);
  return FALSE;
}

static gboolean
pump (Stdio *self, GError **error)
{
  DbaChild *child = self->child;
  g_autoptr (GString) bytes = g_string_new (NULL);
  GPollFD fds[] = { { child->output, G_IO_IN },
                    { child->errors, G_IO_IN },
                    { self->unsent->len > 0 ? child->input : -1, G_IO_OUT } };
  gboolean ended = dba_child_wait (child, 0, NULL);

  g_poll (fds, G_N_ELEMENTS (fds), POLL_MS);
  if (self->unsent->len > 0)
    write_some (self);
  read_log (self);
  if (dba_child_read (&child->output, bytes))
    return dba_event_stream_feed (self->lines, bytes->str, bytes->len, error);

  return (child->output >= 0 && !ended) || report_end (self, error);
}

static char *
stdio_send (DbaMcpTransport *transport, const DbaMcpMessage *message, GCancellable *cancellable,
            GError **error)
{
  Stdio *self = (Stdio *) transport;

  g_clear_pointer (&self->reply, g_free);
  self->id = message->id;
  g_string_append_printf (self->unsent, "%s\n", message->text);
  while (message->id != 0 ? self->reply == NULL : self->unsent->len > 0)
    if (g_cancellable_set_error_if_cancelled (cancellable, error) || !pump (self, error))
      return NULL;

  return g_steal_pointer (&self->reply) ?: g_strdup ("");
}

static void
stdio_free (DbaMcpTransport *transport)
{
  Stdio *self = (Stdio *) transport;

  dba_child_close (&self->child->input);
  dba_child_wait (self->child, GRACE_MS, NULL);
  dba_child_free (self->child);
  dba_event_stream_free (self->lines);
  g_string_free (self->unsent, TRUE);
  g_string_free (self->log, TRUE);
  g_free (self->reply);
  g_free (self);
}

DbaMcpTransport *
dba_mcp_stdio_new (const DbaMcpEntry *entry, GError **error)
{
  g_auto (GStrv) environment = dba_child_dup_environment ();
  DbaChild *child = NULL;
  Stdio *self = NULL;

  for (char **pair = (char **) entry->pairs->pdata; *pair != NULL; pair += 2)
    environment = g_environ_setenv (environment, pair[0], pair[1], TRUE);
  child = dba_child_start ((const char *const *) entry->target->pdata, entry->folder, environment,
                           error);
  if (child == NULL)
    return NULL;

  self = g_new (Stdio, 1);
  *self = (Stdio){ { stdio_send, stdio_free },
                   child,
                   dba_event_stream_new (DBA_EVENT_FORMAT_LINES, line_cb, self),
                   g_string_new (NULL),
                   g_string_new (NULL) };
  return &self->parent;
}
