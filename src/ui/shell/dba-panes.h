#pragma once

#include <adwaita.h>

/* The sidebar, the conversation and the workspace side by side, or as many of them as fit. */
#define DBA_TYPE_PANES (dba_panes_get_type ())
G_DECLARE_FINAL_TYPE (DbaPanes, dba_panes, DBA, PANES, GtkWidget)

/* A pane and the header bar at its top, to which the buttons that lead to the others are added. */
typedef struct
{
  GtkWidget *widget;
  AdwHeaderBar *header;
} DbaPane;

/* @state keeps the divider's place, and has the window's width before there is a window. */
GtkWidget *dba_panes_new (DbaPane sidebar, DbaPane chat, DbaPane workspace, GSettings *state);

/* An empty workspace takes no room. */
void dba_panes_set_workspace_filled (DbaPanes *self, gboolean filled);

/* With no database, the workspace may have the window to itself, and a way back. */
void dba_panes_set_workspace_alone (DbaPanes *self, gboolean alone);
gboolean dba_panes_get_workspace_alone (DbaPanes *self);

void dba_panes_show_sidebar (DbaPanes *self);
void dba_panes_show_chat (DbaPanes *self);
void dba_panes_show_workspace (DbaPanes *self);
void dba_panes_toggle_sidebar (DbaPanes *self);
void dba_panes_toggle_chat (DbaPanes *self);
