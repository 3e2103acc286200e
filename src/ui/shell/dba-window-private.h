#pragma once

#include "ui/chat/dba-chat-pane.h"
#include "ui/shell/dba-panes.h"
#include "ui/shell/dba-sidebar.h"
#include "ui/shell/dba-window.h"
#include "ui/workspace/dba-workspace.h"

struct _DbaWindow
{
  AdwApplicationWindow parent_instance;

  AdwToastOverlay *toasts;
  GtkStack *stack;
  GMenuModel *menu;
  GtkWidget *chat_column;
  AdwHeaderBar *chat_header;
  AdwWindowTitle *chat_title;
  GtkWidget *production_bar;
  GtkWidget *main_page;

  DbaPanes *panes;
  DbaSidebar *sidebar;
  DbaChatPane *chat;
  DbaWorkspace *workspace;
  GtkWidget *welcome; /* made when it is needed */

  DbaCore *core;
  GSettings *state;
  GPtrArray *open; /* of DbaOpenDatabase */
  DbaOpenDatabase *current;

  GQueue openings;           /* of DbaOpening, waiting for the one that runs */
  GCancellable *cancellable; /* of the one that runs, or NULL */
  AdwToast *progress;
  guint progress_id;
  char *failed_database;
  GPtrArray *scripts; /* of GFile: .sql files that wait for a database */

  GtkWidget *output_bar; /* made when it is needed */
  gpointer output;       /* the export or backup that runs, or NULL */
};

/* dba-window-actions.c */
void dba_window_add_actions (DbaWindow *self);
void dba_window_update_actions (DbaWindow *self);

/* dba-window-databases.c. The first takes @opening. */
void dba_window_open (DbaWindow *self, DbaOpening *opening);
void dba_window_open_file (DbaWindow *self, GFile *file);
void dba_window_cancel_opening (DbaWindow *self);
void dba_window_switch_database (DbaWindow *self, const char *id);
void dba_window_close_database (DbaWindow *self, const char *id);
void dba_window_open_conversation (DbaWindow *self, const char *id);

/* dba-window-import.c. The first takes a table's name as SQL, or NULL; the second a database's id
 * and a path. The third is for a file that is about to open as a database of its own. */
void dba_window_choose_import (DbaWindow *self, GVariant *table);
void dba_window_import_file (DbaWindow *self, GVariant *parameter);
void dba_window_offer_import (DbaWindow *self, const char *path);

/* The first asks how the CSV file that is showing should be read. The second takes the URL that a
 * file had and the one that it is to have. */
void dba_window_adjust_sheet (DbaWindow *self, GVariant *unused);
void dba_window_open_sheet (DbaWindow *self, GVariant *parameter);

/* Whether @database is a CSV file that failed to open for want of an option, which it then asks. */
gboolean dba_window_ask_about_file (DbaWindow *self, const char *database, const GError *error);

/* dba-window-output.c */
void dba_window_export_table (DbaWindow *self, GVariant *parameter);
void dba_window_back_up (DbaWindow *self, GVariant *unused);

/* dba-window-plans.c */
void dba_window_open_plan (DbaWindow *self, GFile *file);
void dba_window_choose_plan (DbaWindow *self, GVariant *unused);
void dba_window_paste_plan (DbaWindow *self, GVariant *unused);

/* dba-window.c. With no database, the workspace takes the place of the welcome page. */
void dba_window_show_workspace (DbaWindow *self);

/* The second argument of each may be NULL. */
void dba_window_show_database (DbaWindow *self, DbaOpenDatabase *database);
void dba_window_show_conversation (DbaWindow *self, DbaConversation *conversation);
void dba_window_show_welcome (DbaWindow *self, const GError *error);
