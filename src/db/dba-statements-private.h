#pragma once

#include "db/dba-statements.h"

/* dba-statements-calls.c */
gboolean dba_statements_check_calls (const DbaStatementRules *rules, DbaNode *root, GError **error);
gboolean dba_statements_check_own_calls (const DbaStatementRules *rules, const DbaTokens *tokens,
                                         GError **error);

/* dba-statements-text.c */
gboolean dba_statements_check_text (const DbaStatementRules *rules, const DbaTokens *tokens,
                                    GError **error);
guint dba_statements_find_refused (const DbaStatementRules *rules, const DbaTokens *tokens,
                                   guint from, gboolean writes, guint *end);
