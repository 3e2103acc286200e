#include "base/dba-deadline.h"

struct _DbaDeadline
{
  GCancellable *own;
  GCancellable *parent;
  gint64 end;
  GThread *timer;
};

static gpointer
wait_and_cancel (gpointer data)
{
  DbaDeadline *self = data;
  GPollFD fds[2] = { { .fd = -1 }, { .fd = -1 } };
  gint64 left = 0;

  g_cancellable_make_pollfd (self->own, &fds[0]);
  g_cancellable_make_pollfd (self->parent, &fds[1]);
  while ((left = self->end - g_get_monotonic_time ()) > 0
         && g_poll (fds, 2, (int) (left / G_TIME_SPAN_MILLISECOND) + 1) <= 0)
    continue;
  g_cancellable_release_fd (self->parent);
  g_cancellable_release_fd (self->own);

  g_cancellable_cancel (self->own);
  return NULL;
}

DbaDeadline *
dba_deadline_new (guint milliseconds, GCancellable *parent)
{
  DbaDeadline *self = g_new0 (DbaDeadline, 1);

  self->own = g_cancellable_new ();
  self->parent = parent != NULL ? g_object_ref (parent) : NULL;
  self->end = g_get_monotonic_time () + milliseconds * G_TIME_SPAN_MILLISECOND;
  self->timer = g_thread_new ("deadline", wait_and_cancel, self);

  return self;
}

void
dba_deadline_free (DbaDeadline *self)
{
  g_cancellable_cancel (self->own);
  g_thread_join (self->timer);
  g_object_unref (self->own);
  g_clear_object (&self->parent);
  g_free (self);
}

GCancellable *
dba_deadline_get_cancellable (DbaDeadline *self)
{
  return self->own;
}

gboolean
dba_deadline_has_passed (DbaDeadline *self)
{
  return g_cancellable_is_cancelled (self->own) && !g_cancellable_is_cancelled (self->parent);
}
