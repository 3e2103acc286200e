#pragma once

#include "app/dba-core.h"

/* For the shells' scripts in data/install. @words are those after "dbagent", up to the one that is
 * being typed. Returns: what could stand there, one to a line. The line "/" asks for files too. */
char *dba_completion_list (DbaCore *core, char **words);
