#pragma once

#include "ui/editor/dba-find-bar.h"
#include "ui/editor/dba-parameter-bar.h"
#include "ui/editor/dba-sql-document.h"
#include "ui/editor/dba-sql-view.h"
#include "ui/plan/dba-plan-page.h"
#include "ui/workspace/dba-output-view.h"
#include "ui/workspace/dba-query-page.h"

#define DEFAULT_EDITOR_HEIGHT 220

/* dba-query-page.c is the widget and its file. dba-query-page-run.c acts on its statements: it runs
 * or explains them, or asks the agent about them. */
struct _DbaQueryPage
{
  AdwBin parent_instance;

  GtkPaned *paned;
  GtkBox *editor_box;
  DbaSqlView *view;
  DbaSqlDocument *document;
  DbaParameterBar *parameters;
  GtkStack *run_stack;
  GtkWidget *run_button;
  GtkWidget *stop_button;
  GtkWidget *transaction_bar;
  DbaOutputView *output;
  DbaPlanPage *plan;    /* made when it is first wanted */
  DbaFindBar *find_bar; /* likewise */

  DbaCore *core;
  DbaGuard *guard;
  char *label; /* the agent's name for it, or NULL */
  gboolean is_agents;
  guint run_revision; /* of the text that the output came from */
};

gboolean dba_query_page_is_busy (DbaQueryPage *self);

/* These add the actions and template callbacks of dba-query-page-run.c, and set up the output. */
void dba_query_page_class_init_run (GtkWidgetClass *widget_class);
void dba_query_page_init_run (DbaQueryPage *self);
