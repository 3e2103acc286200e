#pragma once

#include "base/dba-json-span.h"
#include "db/dba-documents.h"

/* Between a server's JSON and cells, with every digit kept. */

/* The cell borrows from the JSON, or from @scratch. An array or an object is a JSON cell. */
DbaCell dba_json_to_cell (DbaJsonSpan value, GString *scratch);

/* Such as "number"; NULL for null. */
const char *dba_json_get_type_name (DbaJsonSpan value);

/* A parameter, as a JSON string, number, truth value or null. */
void dba_json_append_parameter (GString *out, const DbaCell *cell);

/* Adds each member of @object, and those of the objects within it. */
void dba_documents_add_members (DbaDocuments *documents, DbaJsonSpan object, GString *scratch);
void dba_documents_add_json (DbaDocuments *documents, const char *key, DbaJsonSpan value,
                             GString *scratch);
