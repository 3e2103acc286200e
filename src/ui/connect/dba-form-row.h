#pragma once

#include "db/dba-engine.h"

#include <adwaita.h>

/* What the entry rows of the connection form share. */

/* Without the space round it. */
char *dba_form_row_dup_text (GtkEditable *row);

/* @text may be NULL, and need not be UTF-8. */
void dba_form_row_set_text (GtkEditable *row, const char *text);

/* The field's own title or else @usual, with what holds when it is empty. @field may be NULL. */
char *dba_form_row_dup_title (const DbaFormField *field, const char *usual);

void dba_form_row_add_browse_button (GtkEditable *row, const char *label);

/* The files that its button offers; NULL for all. The list must outlive the row. */
void dba_form_row_set_extensions (GtkEditable *row, const char *const *extensions);
