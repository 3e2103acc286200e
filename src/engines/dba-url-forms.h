#pragma once

#include "db/dba-engine.h"

/* Takes what follows a scheme, in a form that only @engine's own clients write, and gives it as
 * login@host:port/database?options. Any other text comes back as it is. */
char *dba_url_forms_rewrite (const DbaEngine *engine, const char *text);

/* Whether the engine's clients take ssl=true for encryption alone, with no check of the server. */
gboolean dba_url_forms_is_trusting (const DbaEngine *engine);

/* Matches byte by byte and in any case. NULL if it does not match. */
GMatchInfo *dba_url_match (const char *pattern, const char *text);

/* Empty for a group that took no part. */
char *dba_url_dup_group (GMatchInfo *info, int group);
