/* Only readers' links are reused. A write gets a new one and closes it, so that it neither meets
 * nor leaves any state. No statement is ever sent twice: all that is retried is a reader's BEGIN.
 */

#include "db/dba-pool.h"

#include "base/dba-error.h"
#include "db/dba-dialer.h"

#include <glib/gi18n.h>

#define MAX_LENT 8
#define MAX_IDLE 3

/* After a suspend or a change of network, an idle link looks open and never answers. */
#define HOUSEKEEPING_MS 3000

struct _DbaPool
{
  DbaDialer *dialer;

  GMutex lock;
  GCond freed;
  GQueue idle;
  guint n_lent;
  guint n_own_lent;
  DbaLink *own;           /* belongs to whoever has it on loan */
  int own_in_transaction; /* atomic */
};

static gboolean
is_usable (DbaLink *link)
{
  return link->driver->is_usable == NULL || link->driver->is_usable (link->handle);
}

DbaPool *
dba_pool_new (const DbaAddress *address)
{
  DbaPool *self = g_new0 (DbaPool, 1);

  self->dialer = dba_dialer_new (address);
  g_mutex_init (&self->lock);
  g_cond_init (&self->freed);

  return self;
}

void
dba_pool_free (DbaPool *self)
{
  g_queue_clear_full (&self->idle, (GDestroyNotify) dba_link_close);
  g_clear_pointer (&self->own, dba_link_close);
  dba_dialer_free (self->dialer);
  g_cond_clear (&self->freed);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static guint *
get_count (DbaPool *self, DbaSessionMode mode)
{
  return mode == DBA_SESSION_OWN ? &self->n_own_lent : &self->n_lent;
}

static void
cancelled_cb (GCancellable *cancellable, DbaPool *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_cond_broadcast (&self->freed);
}

static gboolean
reserve (DbaPool *self, DbaSessionMode mode, GCancellable *cancellable, GError **error)
{
  guint *count = get_count (self, mode);
  guint limit = mode == DBA_SESSION_OWN ? 1 : MAX_LENT;
  gulong handler = cancellable != NULL
                       ? g_cancellable_connect (cancellable, G_CALLBACK (cancelled_cb), self, NULL)
                       : 0;
  gboolean reserved = FALSE;

  g_mutex_lock (&self->lock);
  while (*count >= limit && !g_cancellable_is_cancelled (cancellable))
    g_cond_wait (&self->freed, &self->lock);
  reserved = !g_cancellable_set_error_if_cancelled (cancellable, error);
  *count += reserved;
  g_mutex_unlock (&self->lock);
  g_cancellable_disconnect (cancellable, handler);

  return reserved;
}

static void
release (DbaPool *self, DbaSessionMode mode)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  (*get_count (self, mode))--;
  g_cond_broadcast (&self->freed);
}

static DbaLink *
pop_idle (DbaPool *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_queue_pop_head (&self->idle);
}

static gboolean
push_idle (DbaPool *self, DbaLink *link)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->idle.length >= MAX_IDLE)
    return FALSE;

  g_queue_push_head (&self->idle, link);
  return TRUE;
}

static DbaLink *
take_idle (DbaPool *self, GCancellable *cancellable)
{
  DbaLink *link = pop_idle (self);

  if (link == NULL)
    return NULL;

  dba_watch_start (&link->watch, cancellable, HOUSEKEEPING_MS);
  if (is_usable (link) && dba_link_begin (link, NULL))
    return link;

  /* Whatever ended this one has most likely ended the others too. */
  for (; link != NULL; link = pop_idle (self))
    dba_link_close (link);

  return NULL;
}

static DbaLink *
take_new (DbaPool *self, DbaSessionMode mode, GCancellable *cancellable, GError **error)
{
  DbaLink *link = dba_dialer_open (self->dialer, mode, cancellable, error);

  if (link == NULL)
    return NULL;

  dba_watch_start (&link->watch, cancellable, DBA_DEFAULT_TIMEOUT_MS);
  if (dba_link_begin (link, error))
    return link;

  dba_watch_explain (&link->watch, error);
  dba_link_close (link);
  return NULL;
}

/* A statement meant for an open transaction, or for the schema chosen earlier, must not run on a
 * new session as if nothing had happened. */
static DbaLink *
take_own (DbaPool *self, GCancellable *cancellable, GError **error)
{
  gboolean lost_state = FALSE;

  if (self->own != NULL && !is_usable (self->own))
    {
      lost_state = self->own->may_hold_state;
      g_clear_pointer (&self->own, dba_link_close);
      g_atomic_int_set (&self->own_in_transaction, FALSE);
    }

  if (lost_state)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_DISCONNECTED,
                           _ ("The connection was lost, and with it any open transaction, settings "
                              "and temporary tables. This statement was not run."));
      dba_error_set_hint (error, _ ("Run it again to use a new connection."));
      return NULL;
    }

  if (self->own == NULL)
    self->own = dba_dialer_open (self->dialer, DBA_SESSION_OWN, cancellable, error);

  return self->own;
}

DbaLink *
dba_pool_take (DbaPool *self, DbaSessionMode mode, GCancellable *cancellable, GError **error)
{
  DbaLink *link = NULL;

  if (!reserve (self, mode, cancellable, error))
    return NULL;

  if (mode == DBA_SESSION_OWN)
    link = take_own (self, cancellable, error);
  else if (mode == DBA_SESSION_WRITE || (link = take_idle (self, cancellable)) == NULL)
    link = take_new (self, mode, cancellable, error);

  if (link == NULL)
    release (self, mode);
  else
    dba_watch_clear (&link->watch);

  return link;
}

static gboolean
roll_back (DbaLink *link)
{
  dba_watch_start (&link->watch, NULL, HOUSEKEEPING_MS);

  return gda_connection_get_transaction_status (link->gda) != NULL && is_usable (link)
         && dba_link_rollback (link, NULL);
}

void
dba_pool_give_back (DbaPool *self, DbaSessionMode mode, DbaLink *link)
{
  if (mode == DBA_SESSION_OWN)
    g_atomic_int_set (&self->own_in_transaction,
                      link->driver->is_in_transaction != NULL
                          && link->driver->is_in_transaction (link->handle));
  else if (!roll_back (link) || mode == DBA_SESSION_WRITE || !push_idle (self, link))
    dba_link_close (link);

  release (self, mode);
}

gboolean
dba_pool_is_own_in_transaction (DbaPool *self)
{
  return g_atomic_int_get (&self->own_in_transaction);
}
