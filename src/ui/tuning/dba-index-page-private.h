#pragma once

#include "guard/dba-guard-index.h"
#include "ui/common/dba-work-bar.h"
#include "ui/plan/dba-plan-view.h"
#include "ui/tuning/dba-index-page.h"
#include "ui/tuning/dba-sql-field.h"
#include "ui/tuning/dba-verdict-card.h"

#define DBA_TYPE_INDEX_PAGE (dba_index_page_get_type ())
G_DECLARE_FINAL_TYPE (DbaIndexPage, dba_index_page, DBA, INDEX_PAGE, GtkBox)

typedef struct _DbaBuildJob DbaBuildJob;

struct _DbaIndexPage
{
  GtkBox parent_instance;

  DbaWorkBar *work;
  GtkStack *views;
  GtkScrolledWindow *scroller;
  GtkWidget *form;
  DbaVerdictCard *outcome;
  DbaSqlField *query;
  AdwPreferencesGroup *suggestions_group;
  GtkListBox *suggestions;
  DbaSqlField *index;
  DbaVerdictCard *effect;
  GtkStack *plans;
  DbaPlanView *plan_view;

  DbaGuard *guard;
  JsonObject *state;
  DbaIndexAdvice *suggested; /* or NULL */
  DbaIndexAdvice *tried;     /* or NULL */
  const DbaPlan *shown[2];   /* only to be compared */
  DbaBuildJob *building;     /* lent while it runs */
};

/* Shows what is known of the two texts as they are now. */
void dba_index_page_update (DbaIndexPage *self);

/* Shows the state's "built", after a build or from an earlier session. */
void dba_index_page_show_built (DbaIndexPage *self);

/* Puts a failure where it is seen. */
void dba_index_page_report (DbaIndexPage *self, const char *title, const GError *error);

/* dba-index-page-build.c */
void dba_index_page_confirm (DbaIndexPage *self, const DbaIndexProposal *proposal);
void dba_index_page_show_progress (DbaIndexPage *self);
