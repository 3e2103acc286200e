#pragma once

#include "guard/dba-guard-import.h"
#include "ui/common/dba-job-bar.h"
#include "ui/common/dba-work-bar.h"
#include "ui/operations/dba-import-columns.h"
#include "ui/operations/dba-import-options.h"
#include "ui/operations/dba-operations.h"

#define DBA_IMPORT_PREVIEW_ROWS 6

G_DECLARE_FINAL_TYPE (DbaImportDialog, dba_import_dialog, DBA, IMPORT_DIALOG, AdwWindow)

struct _DbaImportDialog
{
  AdwWindow parent_instance;

  AdwWindowTitle *window_title;
  GtkWidget *form;
  GtkWidget *locked_bar;
  GtkWidget *problem_bar;
  GtkLabel *problem_label;
  GtkWidget *mark_buttons;
  GtkWidget *order_buttons;
  GtkEditable *table_row;
  GtkLabel *summary_label;
  GtkLabel *notes_label;
  AdwBin *preview;
  DbaImportOptions *options;
  DbaImportColumns *columns;
  DbaJobBar *reading_bar;
  DbaWorkBar *work_bar;

  DbaCore *core;
  DbaGuard *guard;
  char *path;
  DbaJob *job; /* that reads the file, or its first rows */

  DbaCsv *csv; /* whole; NULL while it is read, or if it cannot be */
  DbaCatalog *catalog;
  GHashTable *wishes;    /* the DbaValueType that the person chose, by the column's name */
  DbaImport *import;     /* ready to run; or NULL */
  DbaProgress *progress; /* of the import that runs */
};

/* dba-import-dialog.c. NULL takes the problem away. */
void dba_import_dialog_show_problem (DbaImportDialog *self, const GError *error);
void dba_import_dialog_plan (DbaImportDialog *self);

/* dba-import-dialog-jobs.c */
void dba_import_dialog_read (DbaImportDialog *self);
void dba_import_dialog_load_preview (DbaImportDialog *self, const DbaValueType *types);
void dba_import_dialog_run (DbaImportDialog *self);
