#include "tools/mcp/dba-mcp-client.h"

#include "base/dba-deadline.h"
#include "base/dba-error.h"
#include "tools/mcp/dba-mcp-session.h"

#include <glib/gi18n.h>

#define TURN_POLL_MS 10

struct _DbaMcpClient
{
  DbaMcpEntry *entry;

  GMutex turn; /* held while talking to the server */
  DbaMcpSession *session;

  GMutex lock; /* for what the last listing gave; never held for long */
  char *tools;
  char *version;
  GError *failure;
};

typedef struct
{
  DbaJsonSpan tool; /* absent for a listing */
  DbaJsonSpan arguments;
} Job;

DbaMcpClient *
dba_mcp_client_new (DbaMcpEntry *entry)
{
  DbaMcpClient *self = g_atomic_rc_box_new0 (DbaMcpClient);

  self->entry = dba_mcp_entry_ref (entry);
  g_mutex_init (&self->turn);
  g_mutex_init (&self->lock);
  return self;
}

DbaMcpClient *
dba_mcp_client_ref (DbaMcpClient *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  DbaMcpClient *self = data;

  g_clear_pointer (&self->session, dba_mcp_session_free);
  dba_mcp_entry_unref (self->entry);
  g_mutex_clear (&self->turn);
  g_mutex_clear (&self->lock);
  g_free (self->tools);
  g_free (self->version);
  g_clear_error (&self->failure);
}

void
dba_mcp_client_unref (DbaMcpClient *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

const DbaMcpEntry *
dba_mcp_client_get_entry (DbaMcpClient *self)
{
  return self->entry;
}

static gboolean
take_turn (DbaMcpClient *self, DbaDeadline *deadline, GError **error)
{
  GCancellable *cancellable = dba_deadline_get_cancellable (deadline);

  while (!g_mutex_trylock (&self->turn))
    {
      if (dba_deadline_has_passed (deadline))
        g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_BUSY,
                             _ ("It is busy with another call."));
      else if (!g_cancellable_set_error_if_cancelled (cancellable, error))
        {
          g_usleep (TURN_POLL_MS * G_TIME_SPAN_MILLISECOND);
          continue;
        }
      return FALSE;
    }

  return TRUE;
}

static char *
try_once (DbaMcpClient *self, const Job *job, GCancellable *cancellable, GError **error)
{
  if (self->entry->problem != NULL)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, self->entry->problem);
  else if (self->session == NULL)
    self->session = dba_mcp_session_open (self->entry, cancellable, error);
  if (self->session == NULL)
    return NULL;

  return job->tool.text != NULL
             ? dba_mcp_session_call (self->session, job->tool, job->arguments, cancellable, error)
             : dba_mcp_session_list_tools (self->session, cancellable, error);
}

/* A server is kept only if it has answered, or if it was the person who gave up. */
static char *
perform (DbaMcpClient *self, const Job *job, DbaDeadline *deadline, guint timeout_ms,
         GError **error)
{
  gboolean was_running = self->session != NULL;
  g_autoptr (GError) failure = NULL;
  char *result = try_once (self, job, dba_deadline_get_cancellable (deadline), &failure);

  if (result != NULL)
    return result;

  if (dba_deadline_has_passed (deadline))
    {
      g_clear_error (&failure);
      g_set_error (&failure, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                   _ ("It timed out, with no answer in %u ms."), timeout_ms);
    }
  if (!dba_error_is_cancelled (failure) && !g_error_matches (failure, DBA_ERROR, DBA_ERROR_QUERY))
    g_clear_pointer (&self->session, dba_mcp_session_free);

  if (was_running
      && (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED)
          || (job->tool.text == NULL
              && g_error_matches (failure, DBA_ERROR, DBA_ERROR_DISCONNECTED))))
    return perform (self, job, deadline, timeout_ms, error);

  dba_mcp_entry_hide_secrets (self->entry, failure);
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

/* Needs the turn. */
static void
refresh (DbaMcpClient *self, DbaDeadline *deadline, guint timeout_ms)
{
  g_autoptr (GError) failure = NULL;
  g_autofree char *tools = NULL;
  g_autoptr (GMutexLocker) locker = NULL;

  if (g_error_matches (self->failure, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    return;

  tools = perform (self, &(Job){ 0 }, deadline, timeout_ms, &failure);
  if (dba_error_is_cancelled (failure))
    return;

  locker = g_mutex_locker_new (&self->lock);
  g_free (self->version);
  g_free (self->tools);
  g_clear_error (&self->failure);
  self->version = tools != NULL ? g_strdup (dba_mcp_session_get_version (self->session)) : NULL;
  self->tools = g_steal_pointer (&tools);
  self->failure = g_steal_pointer (&failure);
}

static char *
dup_tools (DbaMcpClient *self, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->failure != NULL)
    g_propagate_error (error, g_error_copy (self->failure));
  return g_strdup (self->tools);
}

/* While another conversation's call runs, the last list will do. */
char *
dba_mcp_client_list_tools (DbaMcpClient *self, guint timeout_ms, GCancellable *cancellable,
                           GError **error)
{
  g_autoptr (DbaDeadline) deadline = dba_deadline_new (timeout_ms, cancellable);
  g_autofree char *last = dup_tools (self, NULL);

  if (last != NULL ? !g_mutex_trylock (&self->turn) : !take_turn (self, deadline, error))
    return g_steal_pointer (&last);

  refresh (self, deadline, timeout_ms);
  g_mutex_unlock (&self->turn);

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : dup_tools (self, error);
}

char *
dba_mcp_client_dup_version (DbaMcpClient *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_strdup (self->version);
}

char *
dba_mcp_client_dup_failure (DbaMcpClient *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->failure != NULL ? g_strdup (self->failure->message) : NULL;
}

char *
dba_mcp_client_call (DbaMcpClient *self, DbaJsonSpan tool, DbaJsonSpan arguments, guint timeout_ms,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaDeadline) deadline = dba_deadline_new (timeout_ms, cancellable);
  char *result = NULL;

  if (!take_turn (self, deadline, error))
    return NULL;

  result = perform (self, &(Job){ tool, arguments }, deadline, timeout_ms, error);
  g_mutex_unlock (&self->turn);
  return result;
}
