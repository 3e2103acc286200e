#pragma once

#include "ui/common/dba-job.h"
#include "ui/grid/dba-grid.h"

/* Copies the grid's selection, on a job in @slot. With no @format it goes as a spreadsheet pastes
 * it: one cell as its bare text, and more as TSV. */
void dba_clipboard_copy_selection (DbaJob **slot, DbaGrid *grid, const DbaFormat *format,
                                   const DbaWriteOptions *options);

/* Copies the text of the cell at the cursor, whatever it looks like. */
void dba_clipboard_copy_value (DbaJob **slot, DbaGrid *grid);
