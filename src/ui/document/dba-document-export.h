#pragma once

#include "ui/common/dba-job.h"
#include "ui/document/dba-document.h"

#include <gtk/gtk.h>

/* These work as a job in @slot, and report on a toast. */

void dba_document_copy (DbaDocument *self, GtkWidget *widget, DbaJob **slot);

/* One HTML file that needs no other if the name of @file says so, and otherwise Markdown, with a
 * PNG file beside it for each chart. */
void dba_document_export (DbaDocument *self, GtkWidget *widget, DbaJob **slot, const char *title,
                          GFile *file);
