#pragma once

#include <glib.h>

typedef enum
{
  DBA_SETTING_STRING,
  DBA_SETTING_INTEGER,
  DBA_SETTING_BOOLEAN,
  DBA_SETTING_LIST, /* with commas between */
} DbaSettingType;

typedef enum
{
  DBA_SETTING_OF_PROVIDER = 1 << 0, /* means nothing to another provider */
  DBA_SETTING_SECRET = 1 << 1,      /* never shown or saved */
} DbaSettingFlags;

/* A row of the table of settings. */
typedef struct _DbaSettingKey DbaSettingKey;
struct _DbaSettingKey
{
  const char *name;
  const char *variable;
  DbaSettingType type;
  const char *fallback;

  /* Whether a folder that is not trusted may set this value. NULL means never. */
  gboolean (*is_harmless) (const DbaSettingKey *key, const char *value);
  DbaSettingFlags flags;
  int maximum;             /* of an integer; the least is 1 */
  GStrv (*choices) (void); /* of a string; NULL for any */
};

/* Ends in a zeroed row. */
const DbaSettingKey *dba_setting_keys_get_all (void);

/* The errors below are DBA_ERROR_USAGE. These two suggest the nearest name. */
const DbaSettingKey *dba_setting_keys_find (const char *name, GError **error);
gboolean dba_setting_keys_check_section (const char *name, GError **error);

/* Checks a value, and spells it the one way: "Yes" gives "true". An error calls it @subject. */
char *dba_setting_key_normalize (const DbaSettingKey *self, const char *value, const char *subject,
                                 GError **error);

/* Says what kind of value @subject must have. Returns: FALSE. */
gboolean dba_setting_key_refuse (const DbaSettingKey *self, const char *subject, GError **error);
