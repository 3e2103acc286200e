#pragma once

#include <glib.h>

/* For reading a URL, and for an engine's rewrite_url(). */

/* Matches byte by byte and in any case. NULL if it does not match. */
GMatchInfo *dba_url_match (const char *pattern, const char *text);

/* Empty for a group that took no part. */
char *dba_url_dup_group (GMatchInfo *info, int group);
void dba_url_append_group (GString *out, GMatchInfo *info, int group);

/* Adds name=value, escaped, to a query that starts empty. An empty @value adds nothing. */
void dba_url_append_option (GString *options, const char *name, const char *value);
