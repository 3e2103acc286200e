#pragma once

#include "tools/dba-tool.h"

/* The most text that one result may give the model. */
gsize dba_tool_context_get_max_bytes (const DbaToolContext *context);

/* A request for @sql, which may be NULL, under the context's limits and with its approver. */
DbaGuardRequest dba_tool_context_make_request (const DbaToolContext *context, const char *sql);

/* The tool's JSON schema. @databases, which may be NULL, are the names that it may choose among. */
JsonObject *dba_tool_build_schema (const DbaTool *tool, const char *const *databases);

/* Checks a model's arguments against the tool's row. What is plainly meant, such as "5" for 5, is
 * put right; the names of arguments that the tool does not have are appended to @ignored. */
JsonObject *dba_tool_parse_arguments (const DbaTool *tool, const char *text, GString *ignored,
                                      GError **error);

/* A reading as the model gets it: a table within @max_bytes, and what was left out of it. */
char *dba_reading_to_text (const DbaReading *reading, gsize max_bytes);

/* What would help the model to repair @sql, which failed with @error or else gave @rows: the real
 * names near one that is wrong, or the real values near one that matches nothing. May be NULL. */
char *dba_repair_advise (const DbaInvocation *call, const char *sql, const GError *error,
                         DbaResult *rows);

/* The catalog that is in scope, and in it the table that the argument "table" names, if any. */
DbaCatalog *dba_invocation_load_table (const DbaInvocation *call, const DbaTable **table,
                                       GError **error);

/* Writes the foreign keys, all of them or those from and to @only, to @text and to @data. */
void dba_relations_describe (DbaCatalog *catalog, const DbaTable *only, GString *text,
                             JsonObject *data);
