#pragma once

#include "table/dba-result.h"

/* The last column of documents that have more fields than there are columns: NULL, or a JSON object
 * of the rest, by their dotted names. */
#define DBA_OTHER_FIELDS "(other fields)"

/* Whether its rows were made of documents. */
gboolean dba_result_holds_documents (DbaResult *self);

/* Appends a row as the document that it was, in JSON: dotted columns nest again. A row does not
 * tell a field that is null from one that is missing, so both are left out. */
void dba_row_append_document (const DbaCell *row, const DbaColumn *columns, guint n_columns,
                              GString *out);
