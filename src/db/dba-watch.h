#pragma once

#include <gio/gio.h>

typedef enum
{
  DBA_STOP_NONE,
  DBA_STOP_CANCELLED,
  DBA_STOP_TIMED_OUT,
  DBA_STOP_UNWANTED, /* the reader has all the rows that it wants */
} DbaStop;

/* Keeps one job on a connection to its cancellable and its time limit. There is no watchdog: the
 * thread that works is the one that notices, because every wait goes through here. */
typedef struct
{
  GCancellable *cancellable;
  guint timeout_ms;
  gint64 left_us;
  gint64 resumed_at;
  DbaStop stop;

  /* Set by a driver while a statement runs: asks the server to end it. A request that
   * failed may yet arrive, and end another, so the connection is then given up. */
  gboolean (*interrupt) (gpointer data);
  gpointer interrupt_data;
  gint64 give_up_at; /* 0 until the server has been asked */
  gint64 remind_at;  /* 0 unless it is to be asked again */
  gboolean gave_up;
} DbaWatch;

/* G_MAXUINT is no limit. The clock starts at once. */
void dba_watch_start (DbaWatch *self, GCancellable *cancellable, guint timeout_ms);
void dba_watch_clear (DbaWatch *self);

/* Time between these two is the reader's, and does not count. */
void dba_watch_pause (DbaWatch *self);
void dba_watch_resume (DbaWatch *self);

/* Whether the job should end. Cheap enough for every row. */
gboolean dba_watch_is_due (DbaWatch *self);

/* Interrupts the statement if that is due, and tells whether the server is still worth waiting
 * for. After FALSE the connection is in an unknown state, and must be closed. */
gboolean dba_watch_keep_waiting (DbaWatch *self);

/* Waits until @fd is ready, by the rule above. */
gboolean dba_watch_wait (DbaWatch *self, int fd, GIOCondition condition);

/* Ends the statement, unless it ends by itself within a moment. */
void dba_watch_abandon (DbaWatch *self);

/* If the job was cancelled or timed out, replaces any error with that, and returns TRUE. */
gboolean dba_watch_explain (DbaWatch *self, GError **error);

/* Whether an idle connection has heard from its server, which then can only be a goodbye. */
gboolean dba_socket_is_readable (int fd);
