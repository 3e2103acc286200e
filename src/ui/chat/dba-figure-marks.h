#pragma once

#include "agent/dba-review.h"

/* The figures of the answer at @index in @steps, as links that activate chat.show-figure.
 * Returns: (element-type DbaMark) */
GArray *dba_figure_marks_new (GPtrArray *steps, guint index);

/* Lends a figure of the answer at @index, or gives NULL. Whatever supports it is in @steps. */
const DbaFigure *dba_figure_find (GPtrArray *steps, guint index, guint number);

/* A sentence on where it comes from. */
char *dba_figure_describe (const DbaFigure *figure, GPtrArray *steps);
