#pragma once

#include <glib.h>

/* Lets the window's first frame go before work that would keep a processor busy. On two cores,
 * loading a large table meanwhile holds that frame back by a fifth. Any thread. */

/* It lapses by itself, so a window that is never drawn holds nothing up for long. */
void dba_right_of_way_claim (guint milliseconds);
void dba_right_of_way_release (void);

/* Blocks while it is claimed. */
void dba_right_of_way_yield (void);
