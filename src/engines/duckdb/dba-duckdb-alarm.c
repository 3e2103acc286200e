#include "engines/duckdb/dba-duckdb-alarm.h"

#define CHECK_US (20 * G_TIME_SPAN_MILLISECOND)
#define REST_US (2 * G_TIME_SPAN_SECOND)

struct _DbaDuckdbAlarm
{
  DbaWatch *watch;
  GDestroyNotify rest;
  gpointer data;
  GThread *thread;

  GMutex lock;
  GCond changed;
  DuckConnection *connection;
  gint64 set_at; /* 0 while it rests */
  gboolean quits;
};

static gpointer
mind (gpointer data)
{
  DbaDuckdbAlarm *self = data;

  g_mutex_lock (&self->lock);
  while (!self->quits)
    if (self->set_at == 0)
      g_cond_wait (&self->changed, &self->lock);
    else if (self->connection == NULL && g_get_monotonic_time () - self->set_at > REST_US)
      {
        self->set_at = 0;
        g_mutex_unlock (&self->lock);
        self->rest (self->data);
        g_mutex_lock (&self->lock);
      }
    else
      {
        /* Each stage of a statement forgets an earlier interrupt, so it is repeated. */
        if (self->connection != NULL && dba_watch_is_due (self->watch))
          dba_duckdb.interrupt (self->connection);
        g_cond_wait_until (&self->changed, &self->lock, g_get_monotonic_time () + CHECK_US);
      }
  g_mutex_unlock (&self->lock);

  return NULL;
}

DbaDuckdbAlarm *
dba_duckdb_alarm_new (DbaWatch *watch, GDestroyNotify rest, gpointer data)
{
  DbaDuckdbAlarm *self = g_new0 (DbaDuckdbAlarm, 1);

  *self = (DbaDuckdbAlarm){ watch, rest, data };
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  self->thread = g_thread_new ("duckdb-alarm", mind, self);

  return self;
}

void
dba_duckdb_alarm_free (DbaDuckdbAlarm *self)
{
  g_mutex_lock (&self->lock);
  self->quits = TRUE;
  g_cond_signal (&self->changed);
  g_mutex_unlock (&self->lock);

  g_thread_join (self->thread);
  g_cond_clear (&self->changed);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
dba_duckdb_alarm_set (DbaDuckdbAlarm *self, DuckConnection *connection)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->set_at == 0)
    g_cond_signal (&self->changed);
  self->connection = connection;
  self->set_at = g_get_monotonic_time ();
}
