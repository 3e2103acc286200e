#pragma once

#include <glib.h>

/* Values by name, which expire; when it is full, the one unused for longest goes. Any thread.
 * Times are in microseconds. */
typedef struct _DbaLru DbaLru;

DbaLru *dba_lru_new (guint max_items, gint64 lifetime);
void dba_lru_free (DbaLru *self);

/* NULL if there is none. Use does not put off its expiry. */
GBytes *dba_lru_dup (DbaLru *self, const char *key, gint64 now);
void dba_lru_set (DbaLru *self, const char *key, GBytes *value, gint64 now);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaLru, dba_lru_free)
