#pragma once

#include "tools/dba-tool.h"

/* The DbaParamType of an array of objects. Their members are the rows that follow, each named
 * "array.member". */
#define DBA_PARAM_OBJECTS ((DbaParamType) (DBA_PARAM_STRINGS + 1))
