#pragma once

#include "ui/common/dba-job-bar.h"
#include "ui/grid/dba-details-panel.h"
#include "ui/grid/dba-origin.h"
#include "ui/grid/dba-result-view.h"

struct _DbaResultView
{
  AdwBin parent_instance;

  DbaResult *source; /* as it came; the grid shows it or an arranged copy */
  DbaGuard *guard;
  DbaOrigin *origin;
  DbaCatalog *catalog;

  DbaArrangement *wanted;  /* what the controls say */
  DbaArrangement *applied; /* what the grid shows */
  guint64 n_arranged;      /* the source's rows that it covers */
  gboolean exact;          /* leave text that looks like a formula as it is */
  gboolean loaded_only;    /* export a cut result as it is, without fetching the rest */
  char *summary;           /* of the selection; NULL for a single cell */
  const DbaFormat *export_format;

  DbaJob *arranging;
  DbaJob *summing;
  DbaJob *copying;
  DbaJob *exporting;
  DbaJob *following;

  GtkStack *stack; /* this result, or the one that a foreign key led to */
  GtkWidget *content;
  GtkWidget *back_bar;
  GtkLabel *back_title;
  GtkSearchBar *search_bar;
  GtkEditable *search_entry;
  AdwBin *filter_slot;
  GtkWidget *chips_bar;
  GtkBox *chips;
  GtkPaned *paned;
  GtkWidget *scroller;
  DbaGrid *grid;
  GtkLabel *empty;
  GtkLabel *notice;
  DbaJobBar *work_bar;
  DbaJobBar *export_bar;
  GtkInscription *status;
  GtkWidget *load_all;
  GtkMenuButton *columns_button;
  GtkMenuButton *export_button;
  GMenuModel *cell_menu;
  GMenuModel *header_menu;
  GMenuModel *export_menu;
  GMenu *links_menu;

  /* Made when first needed, so that rows show sooner. */
  DbaDetailsPanel *details;
  DbaResultView *linked;
  GtkWidget *popover;
  guint adapt_id;
};

/* dba-result-arrange.c */
void dba_result_view_install_arranging (GtkWidgetClass *widget_class);
void dba_result_view_arrange (DbaResultView *self);
void dba_result_view_reset_arrangement (DbaResultView *self);

/* dba-result-columns.c */
void dba_result_view_install_columns (GtkWidgetClass *widget_class);
void dba_result_view_create_chooser (GtkMenuButton *button, gpointer view);

/* dba-result-export.c */
void dba_result_view_install_export (GtkWidgetClass *widget_class);

/* dba-result-links.c */
void dba_result_view_install_links (GtkWidgetClass *widget_class);
void dba_result_view_mark_links (DbaResultView *self);
void dba_result_view_list_links (DbaResultView *self);
void dba_result_view_close_linked (DbaResultView *self);

/* dba-result-status.c */
void dba_result_view_update_status (DbaResultView *self);
void dba_result_view_summarize (DbaResultView *self);

static inline gboolean
dba_result_view_has_columns (DbaResultView *self)
{
  return dba_grid_get_columns (self->grid)->n_shown > 0;
}
