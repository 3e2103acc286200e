#pragma once

#include "db/dba-catalog.h"
#include "knowledge/dba-skills.h"

typedef struct
{
  char *text;   /* takes the place of what is being typed */
  char *detail; /* for the person; may be empty */
} DbaCompletion;

/* What may finish the slash command or @table mention that @typed ends in, best first. @catalog and
 * @skills may be NULL. @n_replaced is the number of characters that a completion takes the place
 * of. Returns: (element-type DbaCompletion) */
GPtrArray *dba_chat_complete (const char *typed, DbaCatalog *catalog, const DbaSkills *skills,
                              guint *n_replaced);
