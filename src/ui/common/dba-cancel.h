#pragma once

#include <gio/gio.h>

/* For a widget that keeps the cancellable of its latest task. @slot may hold NULL. */

void dba_cancel_and_clear (GCancellable **slot);

/* Cancels the last one, and makes the next. */
void dba_cancel_and_renew (GCancellable **slot);

/* For a GTask's callback, whose widget may then be gone. */
gboolean dba_was_cancelled (GAsyncResult *result);
