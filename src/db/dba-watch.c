#include "db/dba-watch.h"

#include <glib/gi18n.h>
#include <time.h>

/* How long a server may take to obey an interrupt before its connection is dropped. */
#define GRACE_US (2 * G_TIME_SPAN_SECOND)

/* PostgreSQL forgets an interrupt that comes as it prepares to run a statement. Dropping the
 * connection would not stop that statement either, so the server is asked once more. */
#define REMINDER_US (G_TIME_SPAN_SECOND / 2)

/* Unwanted rows that are already on their way can take longer, over a slow network. Nobody has
 * asked for haste then, and dropping the connection would lose the person's transaction. */
#define UNWANTED_GRACE_US (30 * G_TIME_SPAN_SECOND)
#define CANCEL_CHECK_MS 100

/* Reading a short remainder is cheaper than the second connection that an interrupt takes. */
#define REMAINDER_US (10 * G_TIME_SPAN_MILLISECOND)

/* The coarse clock costs next to nothing for each row, and its rounding evens out over many. */
static gint64
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC_COARSE, &time);

  return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

void
dba_watch_start (DbaWatch *self, GCancellable *cancellable, guint timeout_ms)
{
  dba_watch_clear (self);
  g_set_object (&self->cancellable, cancellable);
  self->timeout_ms = timeout_ms;
  self->left_us = timeout_ms * G_TIME_SPAN_MILLISECOND;
  dba_watch_resume (self);
}

void
dba_watch_clear (DbaWatch *self)
{
  g_clear_object (&self->cancellable);
  *self = (DbaWatch){ .left_us = G_MAXINT64 / 2 };
}

void
dba_watch_pause (DbaWatch *self)
{
  self->left_us -= now () - self->resumed_at;
}

void
dba_watch_resume (DbaWatch *self)
{
  self->resumed_at = now ();
}

gboolean
dba_watch_is_due (DbaWatch *self)
{
  if (self->stop != DBA_STOP_NONE)
    return TRUE;

  if (g_cancellable_is_cancelled (self->cancellable))
    self->stop = DBA_STOP_CANCELLED;
  else if (now () - self->resumed_at >= self->left_us)
    self->stop = DBA_STOP_TIMED_OUT;

  return self->stop != DBA_STOP_NONE;
}

void
dba_watch_abandon (DbaWatch *self)
{
  if (self->stop != DBA_STOP_NONE)
    return;

  self->stop = DBA_STOP_UNWANTED;
  self->left_us = REMAINDER_US;
  dba_watch_resume (self);
}

static gint64
get_deadline (DbaWatch *self)
{
  return self->give_up_at ?: self->resumed_at + self->left_us;
}

gboolean
dba_watch_keep_waiting (DbaWatch *self)
{
  if (self->gave_up || !dba_watch_is_due (self))
    return !self->gave_up;

  if (self->give_up_at != 0)
    {
      if (g_cancellable_is_cancelled (self->cancellable))
        self->give_up_at = MIN (self->give_up_at, now () + GRACE_US);
      if (self->remind_at != 0 && now () >= self->remind_at)
        {
          self->remind_at = 0;
          self->gave_up = self->interrupt != NULL && !self->interrupt (self->interrupt_data);
        }
      self->gave_up = self->gave_up || now () >= self->give_up_at;
    }
  else if (self->stop != DBA_STOP_UNWANTED || now () >= get_deadline (self))
    {
      self->gave_up = self->interrupt == NULL || !self->interrupt (self->interrupt_data);
      self->give_up_at = now () + (self->stop == DBA_STOP_UNWANTED ? UNWANTED_GRACE_US : GRACE_US);
      self->remind_at = self->stop == DBA_STOP_UNWANTED ? 0 : now () + REMINDER_US;
    }

  return !self->gave_up;
}

gboolean
dba_watch_wait (DbaWatch *self, int fd, GIOCondition condition)
{
  while (dba_watch_keep_waiting (self))
    {
      GPollFD fds[2] = { { fd, condition, 0 } };
      gint64 wait_ms = (get_deadline (self) - now ()) / 1000 + 1;
      gboolean can_cancel =
          self->stop == DBA_STOP_NONE && g_cancellable_make_pollfd (self->cancellable, &fds[1]);

      g_poll (fds, can_cancel ? 2 : 1,
              CLAMP (wait_ms, 1, self->stop == DBA_STOP_NONE ? G_MAXINT : CANCEL_CHECK_MS));
      if (can_cancel)
        g_cancellable_release_fd (self->cancellable);
      if (fds[0].revents != 0)
        return TRUE;
    }

  return FALSE;
}

gboolean
dba_watch_explain (DbaWatch *self, GError **error)
{
  if (self->stop != DBA_STOP_CANCELLED && self->stop != DBA_STOP_TIMED_OUT)
    return FALSE;

  g_clear_error (error);
  if (self->stop == DBA_STOP_CANCELLED)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("The statement was stopped."));
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                 _ ("The statement timed out after %g s and was stopped. Narrow it down, or raise "
                    "the time limit."),
                 self->timeout_ms / 1000.0);

  return TRUE;
}

gboolean
dba_socket_is_readable (int fd)
{
  GPollFD poll = { fd, G_IO_IN, 0 };

  return fd < 0 || g_poll (&poll, 1, 0) > 0;
}
