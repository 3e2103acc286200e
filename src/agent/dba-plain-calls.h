#pragma once

#include "llm/dba-message.h"
#include "sql/dba-dialect.h"

/* Small models often write a call into their text instead of making it. These move it from the
 * text of @reply, which is in no history yet, to its tool calls. Returns: whether they did. */

/* JSON that names one of our tools, or holds "sql": bare, fenced or in <tool_call> tags. A reply
 * that is only {"answer": text}, with or without a null "sql", becomes that text. */
gboolean dba_plain_calls_recover_json (DbaMessage *reply);

/* A query that is fenced or is the whole reply, with at most @max_prose bytes of text round it. */
gboolean dba_plain_calls_recover_sql (DbaMessage *reply, const DbaDialect *dialect,
                                      gsize max_prose);

/* Appends a call of the tool "query". */
void dba_plain_calls_add_query (DbaMessage *reply, const char *sql);
