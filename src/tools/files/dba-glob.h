#pragma once

#include <glib.h>

/* A pattern with *, ?, [a-z], {a,b} and ** for any folders, to match against a relative path that
 * is UTF-8. One without a slash matches a name in any folder. */
GRegex *dba_glob_compile (const char *glob, GError **error);
