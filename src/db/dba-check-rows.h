#pragma once

#include "db/dba-health.h"

/* Rows for a DbaCheck's fetch(). @names are separated by spaces. */
DbaResult *dba_check_rows_new (const char *names);

/* Takes a string, or NULL, for each column, and frees them. */
void dba_check_rows_take (DbaResult *self, ...);

/* Gives back @self. */
DbaResult *dba_check_rows_finish (DbaResult *self);

/* Cells for those rows. A negative number is NULL, and so is the grade of a row that is well. */
char *dba_check_dup_number (gint64 number);
char *dba_check_dup_grade (gboolean is_ill, DbaSeverity severity);
