#pragma once

#include <gio/gio.h>

/* Configuration, by keys such as "llm.provider" or "limits.max_rows". A flag beats the environment,
 * which beats .env, the folder's dbagent.toml, the user's config.toml and the default, in that
 * order. Usable from any thread. "changed" is emitted on the main loop. */
#define DBA_TYPE_SETTINGS (dba_settings_get_type ())
G_DECLARE_FINAL_TYPE (DbaSettings, dba_settings, DBA, SETTINGS, GObject)

/* The defaults alone. */
DbaSettings *dba_settings_new (void);

/* Blocks. Reads the environment and the files, with @folder as the current one. @config_path, which
 * may be NULL, is read in place of the folder's dbagent.toml. A mistake is DBA_ERROR_USAGE. */
gboolean dba_settings_load (DbaSettings *self, const char *folder, const char *config_path,
                            GError **error);

/* Blocks. Reads them again. Flags stay, as does what this process saved unless that was edited. */
gboolean dba_settings_reload (DbaSettings *self, GError **error);

/* Translated sentences about what was read but has no effect. */
GStrv dba_settings_dup_warnings (DbaSettings *self);

/* From the weakest to the strongest. */
typedef enum
{
  DBA_SOURCE_DEFAULT,
  DBA_SOURCE_USER_FILE,
  DBA_SOURCE_FOLDER_FILE,
  DBA_SOURCE_DOTENV,
  DBA_SOURCE_ENVIRONMENT,
  DBA_SOURCE_FLAG,
  DBA_SOURCE_SAVED, /* by this process, a moment ago */
} DbaSource;

DbaSource dba_settings_get_source (DbaSettings *self, const char *key);

/* Where the value in effect was set: a file and its line, or a variable. Otherwise NULL. */
char *dba_settings_dup_origin (DbaSettings *self, const char *key);

/* NULL when it is unset. */
char *dba_settings_dup_string (DbaSettings *self, const char *key);
gint64 dba_settings_get_int (DbaSettings *self, const char *key);
gboolean dba_settings_get_boolean (DbaSettings *self, const char *key);

/* A list with what every source gives it, not only the strongest; NULL when none does. */
char *dba_settings_dup_union (DbaSettings *self, const char *key);

/* A model, key or address belongs to the provider that it was set with, and is NULL for others. */
char *dba_settings_dup_for_provider (DbaSettings *self, const char *key, const char *provider);

/* A variable of the environment or of a trusted .env; NULL if it is unset or empty. */
char *dba_settings_dup_variable (DbaSettings *self, const char *name);

/* Sets a value for this process, as a flag does. */
gboolean dba_settings_override (DbaSettings *self, const char *key, const char *value,
                                GError **error);

/* Blocks. Takes effect now, and is written to the user's config.toml. NULL unsets it. */
gboolean dba_settings_save (DbaSettings *self, const char *key, const char *value, GError **error);

/* What the folder's files ask for and do not get until it is trusted, one line each. */
GStrv dba_settings_dup_held_back (DbaSettings *self);

/* NULL before dba_settings_load(). */
const char *dba_settings_get_folder (DbaSettings *self);

/* The file that was named in place of the folder's dbagent.toml, or NULL. */
const char *dba_settings_get_config_path (DbaSettings *self);

/* Blocks. Takes effect now, and is remembered. */
gboolean dba_settings_trust_folder (DbaSettings *self, gboolean trusted, GError **error);
