#include "engines/odbc/dba-odbc-worker.h"

#include <errno.h>
#include <locale.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* A request that reaches the server before the statement does is lost, so it is repeated. */
#define CANCEL_TRIES 6
#define CANCEL_PAUSE_US (300 * G_TIME_SPAN_MILLISECOND)

/* Enough for a goodbye to a server that answers. */
#define GOODBYE_US (250 * G_TIME_SPAN_MILLISECOND)

struct _DbaOdbcWorker
{
  gpointer data;
  DbaOdbcJob cancel;
  int done_fd;

  GMutex lock;
  GCond changed;
  DbaOdbcJob job; /* until it is done */
  DbaOdbcJob last;
  gboolean has_ended;
  gboolean is_stopping;
  gboolean allows_cancel;
  GThread *canceller;
};

static void
clear_worker (gpointer data)
{
  DbaOdbcWorker *self = data;

  close (self->done_fd);
  g_cond_clear (&self->changed);
  g_mutex_clear (&self->lock);
}

/* Drivers print and read numbers by the thread's locale, and convert names by its encoding. */
static locale_t
new_plain_locale (void)
{
  return newlocale (LC_CTYPE_MASK, "C.UTF-8", NULL) ?: newlocale (LC_ALL_MASK, "C", NULL);
}

static DbaOdbcJob
await_job (DbaOdbcWorker *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (self->job == NULL && self->last == NULL)
    g_cond_wait (&self->changed, &self->lock);

  return self->job;
}

static gpointer
work (gpointer data)
{
  DbaOdbcWorker *self = data;
  locale_t locale = new_plain_locale ();

  uselocale (locale);
  for (DbaOdbcJob job = NULL; (job = await_job (self)) != NULL;)
    {
      job (self->data);
      dba_odbc_worker_forbid_cancel (self);

      g_mutex_lock (&self->lock);
      self->job = NULL;
      g_mutex_unlock (&self->lock);
      eventfd_write (self->done_fd, 1);
    }

  self->last (self->data);
  uselocale (LC_GLOBAL_LOCALE);
  g_clear_pointer (&locale, freelocale);

  g_mutex_lock (&self->lock);
  self->has_ended = TRUE;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, clear_worker);

  return NULL;
}

DbaOdbcWorker *
dba_odbc_worker_new (gpointer data, DbaOdbcJob cancel, GError **error)
{
  int fd = eventfd (0, EFD_CLOEXEC);
  DbaOdbcWorker *self = NULL;

  if (fd < 0)
    {
      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
      return NULL;
    }

  self = g_atomic_rc_box_new0 (DbaOdbcWorker);
  self->data = data;
  self->cancel = cancel;
  self->done_fd = fd;
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  g_thread_unref (g_thread_new ("odbc", work, g_atomic_rc_box_acquire (self)));

  return self;
}

gboolean
dba_odbc_worker_run (DbaOdbcWorker *self, DbaWatch *watch, DbaOdbcJob job)
{
  gboolean is_due = dba_watch_is_due (watch);
  eventfd_t count = 0;

  g_mutex_lock (&self->lock);
  self->job = job;
  self->is_stopping = is_due;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);

  return dba_watch_wait (watch, self->done_fd, G_IO_IN)
         && eventfd_read (self->done_fd, &count) == 0;
}

static gpointer
keep_cancelling (gpointer data)
{
  DbaOdbcWorker *self = data;

  g_mutex_lock (&self->lock);
  for (int i = 0; i < CANCEL_TRIES && self->allows_cancel; i++)
    {
      gint64 next_try = 0;

      g_mutex_unlock (&self->lock);
      self->cancel (self->data);
      next_try = g_get_monotonic_time () + CANCEL_PAUSE_US;
      g_mutex_lock (&self->lock);

      while (self->allows_cancel && g_cond_wait_until (&self->changed, &self->lock, next_try))
        ;
    }
  g_mutex_unlock (&self->lock);

  return NULL;
}

void
dba_odbc_worker_interrupt (DbaOdbcWorker *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->is_stopping = TRUE;
  if (self->allows_cancel && self->canceller == NULL)
    self->canceller = g_thread_new ("odbc-cancel", keep_cancelling, self);
}

gboolean
dba_odbc_worker_allow_cancel (DbaOdbcWorker *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->allows_cancel = !self->is_stopping;
  return self->allows_cancel;
}

/* Waiting for the request also keeps it from hitting the next statement. */
void
dba_odbc_worker_forbid_cancel (DbaOdbcWorker *self)
{
  GThread *canceller = NULL;

  g_mutex_lock (&self->lock);
  self->allows_cancel = FALSE;
  canceller = g_steal_pointer (&self->canceller);
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);

  if (canceller != NULL)
    g_thread_join (canceller);
}

void
dba_odbc_worker_end (DbaOdbcWorker *self, DbaOdbcJob last)
{
  gint64 deadline = g_get_monotonic_time () + GOODBYE_US;

  g_mutex_lock (&self->lock);
  self->last = last;
  g_cond_broadcast (&self->changed);
  while (self->job == NULL && !self->has_ended
         && g_cond_wait_until (&self->changed, &self->lock, deadline))
    ;
  g_mutex_unlock (&self->lock);

  g_atomic_rc_box_release_full (self, clear_worker);
}
