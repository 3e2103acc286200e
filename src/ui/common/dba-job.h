#pragma once

#include "table/dba-progress.h"

/* Blocking work on a thread, for a widget that wants only the latest answer. The widget keeps the
 * job in a slot, and abandons it in dispose. The job holds no reference to the widget, so closing a
 * tab stops its work at once. */
typedef struct _DbaJob DbaJob;

typedef struct
{
  /* On the thread. It leaves what it makes in @data. */
  gboolean (*run) (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error);

  /* On the main loop, after the slot is emptied. Only on success; a failure is shown as a toast,
   * and then failed() is called if it is set. Neither is called for an abandoned job. */
  void (*done) (gpointer widget, gpointer data);
  void (*failed) (gpointer widget);

  GDestroyNotify free_data; /* on the main loop */
} DbaJobType;

/* Abandons whatever is in @slot. Takes @data. */
void dba_job_start (DbaJob **slot, const DbaJobType *type, gpointer widget, gpointer data);
void dba_job_abandon (DbaJob **slot);

/* The job fails soon after, without a toast. */
void dba_job_cancel (DbaJob *self);
double dba_job_get_fraction (DbaJob *self);
