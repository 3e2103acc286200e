#pragma once

#include "knowledge/dba-joins.h"

/* For dba_joins_new(): the columns that look like foreign keys, though none is declared. It goes by
 * names alone, within each schema. Returns: (element-type DbaJoin): without their arrays. */
GArray *dba_likely_joins_find (DbaCatalog *catalog);
