#pragma once

#include "ui/common/dba-ui.h"

/* As dba_ui_choose_file(). @verb labels the button. */
void dba_ui_choose_folder (GtkWidget *widget, const char *title, const char *verb,
                           DbaFileFunc func);
