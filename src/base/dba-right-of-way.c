#include "base/dba-right-of-way.h"

static GMutex lock;
static GCond released;
static gint64 deadline;

void
dba_right_of_way_claim (guint milliseconds)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  deadline = g_get_monotonic_time () + milliseconds * G_TIME_SPAN_MILLISECOND;
  g_cond_broadcast (&released);
}

void
dba_right_of_way_release (void)
{
  dba_right_of_way_claim (0);
}

void
dba_right_of_way_yield (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  while (g_get_monotonic_time () < deadline)
    g_cond_wait_until (&released, &lock, deadline);
}
