#pragma once

#include <adwaita.h>

/* The longest time that the main loop goes without polling. */
typedef struct
{
  double wall, cpu; /* in milliseconds */
} DbaStall;

extern DbaStall dba_stalls_longest;

GtkWidget *dba_stalls_show_window (GtkWidget *child);
void dba_stalls_run_frames (GtkWidget *widget, int n_frames);

/* Forgets the stalls so far. */
void dba_stalls_start (GtkWidget *widget);

/* Returns: the longest stall while what @build makes is shown all at once. */
double dba_stalls_time_peer (GtkWidget *(*build) (gpointer data), gpointer data);

/* Prints the longest since the start. Returns: whether the target was met. */
gboolean dba_stalls_report (const char *name, double peer_ms);
