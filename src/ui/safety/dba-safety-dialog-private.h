#pragma once

#include "ui/common/dba-catalog-loader.h"
#include "ui/safety/dba-account-page.h"
#include "ui/safety/dba-guard-notice.h"
#include "ui/safety/dba-safety.h"
#include "ui/safety/dba-scope-list.h"

#define DBA_TYPE_SAFETY_DIALOG (dba_safety_dialog_get_type ())
G_DECLARE_FINAL_TYPE (DbaSafetyDialog, dba_safety_dialog, DBA, SAFETY_DIALOG, AdwPreferencesWindow)

struct _DbaSafetyDialog
{
  AdwPreferencesWindow parent_instance;

  DbaGuardNotice *guard_notice;
  GtkWidget *account_warning;
  AdwPreferencesGroup *actions_group;
  AdwActionRow *writes_row;
  GtkSwitch *writes_switch;
  AdwComboRow *indexes_row;
  GtkSwitch *reads_switch;
  GtkCheckButton *schema_only_check;
  GtkCheckButton *masked_rows_check;
  GtkCheckButton *all_rows_check;
  AdwPreferencesGroup *corrections_group;

  GtkEditable *description_row;
  AdwComboRow *schema_row;
  AdwActionRow *limit_row;
  GtkSwitch *limit_switch;
  DbaScopeList *scope_list;

  DbaCore *core;
  DbaGuard *guard;
  DbaCatalogLoader *loader;
  DbaPolicy *policy; /* as the widgets show it; the guard's follows a moment later */
  gboolean filling;  /* the widgets are being set from the policy */
  gboolean saving, save_again;
};

/* Puts self->policy into effect and stores it, off the main loop. */
void dba_safety_dialog_save (DbaSafetyDialog *self);

/* dba-safety-dialog-scope.c */
void dba_safety_dialog_fill_scope (DbaSafetyDialog *self);
