#pragma once

/* Steers round the faults of the oldest GLib, GTK and libadwaita that we run on. Call it once,
 * before GTK starts. */
void dba_toolkit_mend (void);
