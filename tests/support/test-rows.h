#pragma once

#include "table/dba-result.h"

/* A cell written as a letter for its kind and then its text, with C's escapes: "n1.5", "tword",
 * "d2024-01-31", "ytrue", "b\\377" or "j{}". The empty string is NULL. The text lasts for good. */
DbaCell dba_test_cell (const char *written);

/* A complete result. Names and cells are separated by |, and rows by line ends. */
DbaResult *dba_test_result_new (const char *names, const char *rows);

/* One column's values as they display, separated by spaces. */
char *dba_test_dup_column (DbaResult *result, guint column);

/* Its cells as they display, joined by "|", and its rows by " ". */
char *dba_test_join_rows (DbaResult *result);
