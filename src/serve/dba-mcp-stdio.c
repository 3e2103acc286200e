#include "serve/dba-mcp-stdio.h"

#include "serve/dba-mcp-answer.h"

#define MAX_MESSAGE_BYTES 4000000
#define MAX_RUNNING 4

typedef struct
{
  const DbaMcpLender *lender;
  GOutputStream *output;
  GThreadPool *pool;
  gboolean has_shaken_hands;

  GMutex output_lock;
  GMutex lock;
  GPtrArray *calls; /* of Call, which have no reply yet; under the lock */
} Server;

typedef struct
{
  char *message;
  char *id; /* as it was written */
  gboolean has_shaken_hands;
  GCancellable *cancellable;
} Call;

static void
call_free (Call *call)
{
  g_free (call->message);
  g_free (call->id);
  g_object_unref (call->cancellable);
  g_free (call);
}

/* Takes @reply. A client that has gone also closes our input, which ends the loop. */
static void
send_reply (Server *self, char *reply)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->output_lock);

  g_output_stream_printf (self->output, NULL, NULL, NULL, "%s\n", reply);
  g_free (reply);
}

static void
call_worker (gpointer data, gpointer user_data)
{
  Server *self = user_data;
  Call *call = data;
  DbaJsonSpan request = { call->message, strlen (call->message) };
  g_autofree char *reply = NULL;

  if (!g_cancellable_is_cancelled (call->cancellable))
    reply = dba_mcp_answer (self->lender, request, call->has_shaken_hands, call->cancellable);

  /* A request that was cancelled gets no reply. */
  if (!g_cancellable_is_cancelled (call->cancellable))
    send_reply (self, g_steal_pointer (&reply));

  g_mutex_lock (&self->lock);
  g_ptr_array_remove_fast (self->calls, call);
  g_mutex_unlock (&self->lock);
}

/* NULL cancels them all. */
static void
cancel_calls (Server *self, const char *id)
{
  g_autoptr (GPtrArray) chosen = g_ptr_array_new_with_free_func (g_object_unref);

  g_mutex_lock (&self->lock);
  for (guint i = 0; i < self->calls->len; i++)
    {
      Call *call = self->calls->pdata[i];

      if (id == NULL || g_str_equal (call->id, id))
        g_ptr_array_add (chosen, g_object_ref (call->cancellable));
    }
  g_mutex_unlock (&self->lock);

  for (guint i = 0; i < chosen->len; i++)
    g_cancellable_cancel (chosen->pdata[i]);
}

static void
interrupted_cb (GCancellable *cancellable, gpointer self)
{
  cancel_calls (self, NULL);
}

static void
start_call (Server *self, DbaJsonSpan request, DbaJsonSpan id)
{
  Call *call = g_new (Call, 1);

  *call = (Call){ g_strndup (request.text, request.length), g_strndup (id.text, id.length),
                  self->has_shaken_hands, g_cancellable_new () };

  g_mutex_lock (&self->lock);
  g_ptr_array_add (self->calls, call);
  g_mutex_unlock (&self->lock);
  g_thread_pool_push (self->pool, call, NULL);
}

static void
take_notice (Server *self, DbaJsonSpan notice)
{
  DbaJsonSpan id = dba_json_span_find (notice, "params", "requestId", NULL);
  g_autofree char *written = g_strndup (id.text, id.length);

  if (written != NULL
      && dba_json_span_equals (dba_json_span_get (notice, "method"), "notifications/cancelled"))
    cancel_calls (self, written);
}

static void
take_message (Server *self, DbaJsonSpan message)
{
  DbaJsonSpan id = dba_json_span_get (message, "id");
  DbaJsonSpan method = dba_json_span_get (message, "method");
  DbaJsonType id_type = dba_json_span_get_type (id);
  gboolean has_id = id_type == DBA_JSON_STRING || id_type == DBA_JSON_NUMBER;

  if (dba_json_span_get_type (method) != DBA_JSON_STRING || (!has_id && id.text != NULL))
    send_reply (self,
                dba_mcp_answer_failure (has_id ? id : (DbaJsonSpan){ 0 }, DBA_RPC_INVALID_REQUEST,
                                        "A request is one object, with a method and an id"));
  else if (!has_id)
    take_notice (self, message);
  else if (dba_json_span_equals (method, "tools/call"))
    start_call (self, message, id);
  else
    {
      self->has_shaken_hands |= dba_json_span_equals (method, "initialize");
      send_reply (self, dba_mcp_answer (self->lender, message, self->has_shaken_hands, NULL));
    }
}

static void
take_line (Server *self, GString *line)
{
  g_autoptr (GError) error = NULL;
  DbaJsonSpan message = { 0 };

  if (line->len > MAX_MESSAGE_BYTES)
    send_reply (self, dba_mcp_answer_failure (message, DBA_RPC_INVALID_REQUEST,
                                              "The message is over the limit of 4 MB"));
  else if (dba_json_span_parse (&message, line->str, line->len, &error))
    take_message (self, message);
  else if (*g_strchug (line->str) != '\0')
    send_reply (self,
                dba_mcp_answer_failure ((DbaJsonSpan){ 0 }, DBA_RPC_PARSE_ERROR, error->message));

  g_string_truncate (line, 0);
}

/* GDataInputStream would hold a line of any length. */
static gboolean
read_lines (Server *self, GInputStream *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) line = g_string_new (NULL);
  char buffer[16384];
  gssize length = 0;

  while ((length = g_input_stream_read (input, buffer, sizeof buffer, cancellable, error)) > 0)
    for (gssize i = 0; i < length; i++)
      if (buffer[i] == '\n')
        take_line (self, line);
      else if (line->len <= MAX_MESSAGE_BYTES)
        g_string_append_c (line, buffer[i]);

  if (length == 0)
    take_line (self, line);
  return length == 0;
}

gboolean
dba_mcp_serve (const DbaMcpLender *lender, GInputStream *input, GOutputStream *output,
               GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) calls = g_ptr_array_new_with_free_func ((GDestroyNotify) call_free);
  Server self = { .lender = lender, .output = output, .calls = calls };
  gulong handler = g_cancellable_connect (cancellable, G_CALLBACK (interrupted_cb), &self, NULL);
  gboolean done = FALSE;

  self.pool = g_thread_pool_new (call_worker, &self, MAX_RUNNING, FALSE, NULL);
  done = read_lines (&self, input, cancellable, error);
  g_thread_pool_free (self.pool, FALSE, TRUE);

  g_cancellable_disconnect (cancellable, handler);
  g_mutex_clear (&self.lock);
  g_mutex_clear (&self.output_lock);
  return done;
}
