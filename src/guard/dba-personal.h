#pragma once

#include "table/dba-cell.h"

/* Tells personal data by its look: e-mail and street addresses, telephone, national, bank and card
 * numbers, passwords and tokens. */

gboolean dba_personal_name_matches (const char *column, const char *type);

/* What some values of one column say of it. Start from zero. */
typedef struct
{
  guint n_values;
  guint n_certain;  /* that hold something that can hardly be anything else */
  guint n_possible; /* that could also be a code or an identifier */
} DbaPersonalTally;

void dba_personal_tally_add (DbaPersonalTally *self, const DbaCell *cell);
gboolean dba_personal_tally_is_personal (const DbaPersonalTally *self);

/* Finds the next unmistakable value within a cell's text, at or after *@end. */
gboolean dba_personal_find (const DbaCell *cell, int *start, int *end);

/* Whether the text has one. */
gboolean dba_personal_is_in_text (const char *text);
