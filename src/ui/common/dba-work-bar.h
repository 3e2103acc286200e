#pragma once

#include <adwaita.h>

/* Runs a page's slow work on a thread, and meanwhile shows its progress and a Cancel button.
 * "busy" notifies, and "tick" is emitted a few times a second while it is set. */
#define DBA_TYPE_WORK_BAR (dba_work_bar_get_type ())
G_DECLARE_FINAL_TYPE (DbaWorkBar, dba_work_bar, DBA, WORK_BAR, AdwBin)

typedef struct
{
  /* On a thread. It keeps what it finds in @job. */
  void (*run) (gpointer job, GCancellable *cancellable, GError **error);

  /* On the main loop, also after Cancel; but not if the page has gone, which cancels too. */
  void (*finish) (gpointer page, gpointer job, const GError *error);

  GDestroyNotify free_job; /* on the main loop */
} DbaWork;

/* It must not be busy. @page is an ancestor. */
void dba_work_bar_start (DbaWorkBar *self, const char *text, const DbaWork *work, gpointer page,
                         gpointer job);
gboolean dba_work_bar_get_busy (DbaWorkBar *self);

/* A negative @fraction is unknown. */
void dba_work_bar_set_progress (DbaWorkBar *self, const char *text, double fraction);
