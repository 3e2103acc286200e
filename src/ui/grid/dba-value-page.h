#pragma once

#include "ui/grid/dba-grid.h"

#include <adwaita.h>

/* One cell in full: long text, JSON laid out, a picture, or hex. */
#define DBA_TYPE_VALUE_PAGE (dba_value_page_get_type ())
G_DECLARE_FINAL_TYPE (DbaValuePage, dba_value_page, DBA, VALUE_PAGE, AdwBin)

/* The cell at the grid's cursor. */
void dba_value_page_show (DbaValuePage *self, DbaGrid *grid);

/* The row there, as the document that it was made of. */
void dba_value_page_show_document (DbaValuePage *self, DbaGrid *grid);
