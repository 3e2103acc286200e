#pragma once

#include "agent/dba-review.h"

/* How many of a result's rows the model read. */
guint64 dba_evidence_count_rows_read (const DbaToolResult *result);

/* The step that fetched the rows of step @index, which a chart may only have borrowed. */
guint dba_evidence_find_origin (GPtrArray *history, guint index);

/* Appends the figures of @prose, from dba_prose_extract(), each with what best supports it in
 * @history. A number that was only repeated, from a question, a statement or a name, is left out.
 * @query, which may be NULL, is one that the answer quotes. */
void dba_evidence_trace (GPtrArray *history, const char *prose, const char *query, GArray *figures);
