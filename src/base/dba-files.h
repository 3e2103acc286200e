#pragma once

#include <gio/gio.h>

/* Lends the compiled-in text of data/@path, for the life of the process. It must exist. */
const char *dba_data_get_text (const char *path);
gboolean dba_data_has (const char *path);

/* @name inside our folder under the XDG base folder of that kind. */
char *dba_files_build_config_path (const char *name);
char *dba_files_build_data_path (const char *name);
char *dba_files_build_state_path (const char *name);
char *dba_files_build_cache_path (const char *name);

/* @path with the home folder in place of a first part that is ~. */
char *dba_files_expand_home (const char *path);

/* Creates the folders above @path, readable by the user alone. */
gboolean dba_files_make_parents (const char *path, GError **error);
