#pragma once

#include "table/dba-result.h"

/* A Python program that makes a pandas DataFrame, df, of these rows with their types. It reads the
 * whole result, so a large one is not for the main loop. */
char *dba_result_to_python (DbaResult *result);
