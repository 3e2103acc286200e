#pragma once

#include <gio/gio.h>

/* A time limit for blocking calls, which needs no main loop. */
typedef struct _DbaDeadline DbaDeadline;

/* @parent may be NULL. */
DbaDeadline *dba_deadline_new (guint milliseconds, GCancellable *parent);
void dba_deadline_free (DbaDeadline *self);

/* Fires when the time is up, or when the parent does. */
GCancellable *dba_deadline_get_cancellable (DbaDeadline *self);

/* Whether it has fired though the parent has not. */
gboolean dba_deadline_has_passed (DbaDeadline *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaDeadline, dba_deadline_free)
