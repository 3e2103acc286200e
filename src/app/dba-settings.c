#include "app/dba-settings.h"

#include "app/dba-config-file.h"
#include "app/dba-config.h"
#include "app/dba-text.h"
#include "app/dba-trust.h"
#include "base/dba-error.h"
#include "base/dba-task.h"
#include "llm/dba-model.h"

#include <glib/gi18n.h>

struct _DbaSettings
{
  GObject parent_instance;

  /* Set once, by dba_settings_load(). */
  char *folder;
  char *config_path;

  GMutex file_lock; /* keeps a reading of the files from overtaking a save */
  GMutex lock;      /* never held during I/O, so the main loop can read at any time */
  DbaConfig *config;
};

G_DEFINE_FINAL_TYPE (DbaSettings, dba_settings, G_TYPE_OBJECT)

static guint changed_signal;

static void
dba_settings_finalize (GObject *object)
{
  DbaSettings *self = DBA_SETTINGS (object);

  g_free (self->folder);
  g_free (self->config_path);
  g_mutex_clear (&self->file_lock);
  g_mutex_clear (&self->lock);
  dba_config_free (self->config);

  G_OBJECT_CLASS (dba_settings_parent_class)->finalize (object);
}

static void
dba_settings_class_init (DbaSettingsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_settings_finalize;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
dba_settings_init (DbaSettings *self)
{
  g_mutex_init (&self->file_lock);
  g_mutex_init (&self->lock);
  self->config = dba_config_new ();
}

DbaSettings *
dba_settings_new (void)
{
  return g_object_new (DBA_TYPE_SETTINGS, NULL);
}

static const DbaSettingKey *
get_key (const char *name)
{
  const DbaSettingKey *key = dba_setting_keys_find (name, NULL);

  if (key == NULL)
    g_error ("There is no setting %s", name);
  return key;
}

/* The strongest value that is tied to @provider, or with @untied to none. Needs the lock, as do the
 * three below. */
static const DbaConfigValue *
find_value (DbaSettings *self, const char *name, const char *provider, gboolean untied)
{
  const DbaSettingKey *key = get_key (name);

  for (guint i = self->config->values->len; i-- > 0;)
    {
      const DbaConfigValue *value = self->config->values->pdata[i];

      if (value->key == key
          && (value->provider == NULL ? untied : g_strcmp0 (value->provider, provider) == 0))
        return value;
    }

  return NULL;
}

static const char *
get_provider (DbaSettings *self)
{
  const DbaConfigValue *value = find_value (self, "llm.provider", NULL, TRUE);

  /* An address alone means a compatible server, which must not get a key that we merely found. */
  if ((value == NULL || value->source == DBA_SOURCE_DEFAULT)
      && find_value (self, "llm.base_url", NULL, TRUE) != NULL)
    return DBA_PROVIDER_COMPATIBLE;

  return value != NULL ? value->text : NULL;
}

static const DbaConfigValue *
get_value (DbaSettings *self, const char *name)
{
  return find_value (self, name, get_provider (self), TRUE);
}

/* Keeps the model, key and address in use from passing to the provider that comes next. */
static void
tie_to_provider (DbaSettings *self)
{
  const char *provider = get_provider (self);

  for (guint i = 0; i < self->config->values->len; i++)
    {
      DbaConfigValue *value = self->config->values->pdata[i];

      if ((value->key->flags & DBA_SETTING_OF_PROVIDER) && value->provider == NULL)
        value->provider = g_strdup (provider);
    }
}

static gboolean
is_still_saved (const DbaConfig *config, const DbaConfigValue *saved)
{
  for (guint i = 0; i < config->values->len; i++)
    {
      const DbaConfigValue *value = config->values->pdata[i];

      if (value->key == saved->key && value->source == DBA_SOURCE_USER_FILE)
        return g_str_equal (value->text, saved->text);
    }

  return FALSE;
}

gboolean
dba_settings_reload (DbaSettings *self, GError **error)
{
  g_autoptr (GMutexLocker) file_locker = g_mutex_locker_new (&self->file_lock);
  g_autoptr (GMutexLocker) locker = NULL;
  DbaConfig *config = NULL;

  g_return_val_if_fail (self->folder != NULL, FALSE);

  if ((config = dba_config_load (self->folder, self->config_path, error)) == NULL)
    return FALSE;

  locker = g_mutex_locker_new (&self->lock);
  for (guint i = 0; i < self->config->values->len; i++)
    {
      DbaConfigValue *value = self->config->values->pdata[i];

      if (value->source == DBA_SOURCE_FLAG
          || (value->source == DBA_SOURCE_SAVED && is_still_saved (config, value)))
        dba_config_set (config, value->key, value->source, value->text)->provider =
            g_strdup (value->provider);
    }

  dba_config_free (self->config);
  self->config = config;
  dba_signal_emit_on_main (self, changed_signal);
  return TRUE;
}

gboolean
dba_settings_load (DbaSettings *self, const char *folder, const char *config_path, GError **error)
{
  g_return_val_if_fail (self->folder == NULL, FALSE);

  self->folder = g_strdup (folder);
  self->config_path = g_strdup (config_path);
  return dba_settings_reload (self, error);
}

DbaSource
dba_settings_get_source (DbaSettings *self, const char *key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const DbaConfigValue *value = get_value (self, key);

  return value != NULL ? value->source : DBA_SOURCE_DEFAULT;
}

char *
dba_settings_dup_origin (DbaSettings *self, const char *key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const DbaConfigValue *value = get_value (self, key);

  return value != NULL ? g_strdup (value->origin) : NULL;
}

char *
dba_settings_dup_string (DbaSettings *self, const char *key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const DbaConfigValue *value = get_value (self, key);

  if (g_str_equal (key, "llm.provider"))
    return g_strdup (get_provider (self));

  return g_strdup (value != NULL ? value->text : get_key (key)->fallback);
}

gint64
dba_settings_get_int (DbaSettings *self, const char *key)
{
  g_autofree char *text = dba_settings_dup_string (self, key);

  return text != NULL ? g_ascii_strtoll (text, NULL, 10) : 0;
}

gboolean
dba_settings_get_boolean (DbaSettings *self, const char *key)
{
  g_autofree char *text = dba_settings_dup_string (self, key);

  return g_strcmp0 (text, "true") == 0;
}

char *
dba_settings_dup_union (DbaSettings *self, const char *key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < self->config->values->len; i++)
    {
      const DbaConfigValue *value = self->config->values->pdata[i];

      if (g_str_equal (value->key->name, key))
        g_string_append_printf (list, "%s%s", list->len > 0 ? "," : "", value->text);
    }

  return list->len > 0 ? g_strdup (list->str) : NULL;
}

char *
dba_settings_dup_for_provider (DbaSettings *self, const char *key, const char *provider)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gboolean in_use = g_strcmp0 (provider, get_provider (self)) == 0;
  const DbaConfigValue *value = find_value (self, key, provider, in_use);

  return value != NULL ? g_strdup (value->text) : NULL;
}

char *
dba_settings_dup_variable (DbaSettings *self, const char *name)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return dba_config_dup_variable (self->config, name);
}

/* Leaves @normal NULL for a value that unsets the key. */
static const DbaSettingKey *
check_change (const char *name, const char *value, char **normal, GError **error)
{
  const DbaSettingKey *key = dba_setting_keys_find (name, error);

  if (key == NULL || value == NULL || (*value == '\0' && key->type == DBA_SETTING_STRING))
    return key;

  *normal = dba_setting_key_normalize (key, value, name, error);
  return *normal != NULL ? key : NULL;
}

gboolean
dba_settings_override (DbaSettings *self, const char *key, const char *value, GError **error)
{
  g_autofree char *normal = NULL;
  const DbaSettingKey *row = check_change (key, value, &normal, error);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (row == NULL)
    return FALSE;

  dba_config_set (self->config, row, DBA_SOURCE_SAVED, NULL);
  dba_config_set (self->config, row, DBA_SOURCE_FLAG, normal);
  dba_signal_emit_on_main (self, changed_signal);
  return TRUE;
}

static gboolean
file_names_provider (const char *provider)
{
  g_autofree char *path = dba_config_file_find ();
  g_autoptr (GPtrArray) entries = dba_config_file_read (path, NULL);

  for (guint i = 0; entries != NULL && i < entries->len; i++)
    {
      const DbaTomlEntry *entry = entries->pdata[i];

      if (g_str_equal (entry->key, "llm.provider"))
        return g_strcmp0 (entry->value, provider) == 0;
    }

  return FALSE;
}

/* Left in the file, the old provider's key would go to the new one, and the new key to the old
 * address. */
static gboolean
retire_provider (DbaSettings *self, const char *next, GError **error)
{
  g_mutex_lock (&self->lock);
  tie_to_provider (self);
  g_mutex_unlock (&self->lock);

  if (file_names_provider (next))
    return TRUE;

  for (const DbaSettingKey *key = dba_setting_keys_get_all (); key->name != NULL; key++)
    if ((key->flags & DBA_SETTING_OF_PROVIDER) && !dba_config_file_save (key, NULL, error))
      return FALSE;

  return TRUE;
}

static gboolean
check_holds_no_secret (const DbaSettingKey *key, const char *value, GError **error)
{
  if (!(key->flags & DBA_SETTING_SECRET) && !dba_text_holds_secret (value))
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("A password or key is not saved in a file"));
  dba_error_set_hint (error, _ ("Set the variable %s instead."), key->variable);
  return FALSE;
}

gboolean
dba_settings_save (DbaSettings *self, const char *key, const char *value, GError **error)
{
  g_autofree char *normal = NULL;
  const DbaSettingKey *row = check_change (key, value, &normal, error);
  g_autoptr (GMutexLocker) file_locker = g_mutex_locker_new (&self->file_lock);
  g_autoptr (GMutexLocker) locker = NULL;

  if (row == NULL || (normal != NULL && !check_holds_no_secret (row, normal, error)))
    return FALSE;

  if (g_str_equal (key, "llm.provider") && !retire_provider (self, normal, error))
    return FALSE;
  if (!dba_config_file_save (row, normal, error))
    return FALSE;

  locker = g_mutex_locker_new (&self->lock);
  dba_config_set (self->config, row, DBA_SOURCE_USER_FILE, NULL);
  dba_config_set (self->config, row, DBA_SOURCE_FLAG, NULL);
  dba_config_set (self->config, row, DBA_SOURCE_SAVED, normal);
  dba_signal_emit_on_main (self, changed_signal);
  return TRUE;
}

GStrv
dba_settings_dup_warnings (DbaSettings *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_strdupv ((char **) self->config->warnings->pdata);
}

GStrv
dba_settings_dup_held_back (DbaSettings *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_strdupv ((char **) self->config->held_back->pdata);
}

const char *
dba_settings_get_folder (DbaSettings *self)
{
  return self->folder;
}

const char *
dba_settings_get_config_path (DbaSettings *self)
{
  return self->config_path ?: g_getenv ("DBAGENT_CONFIG");
}

gboolean
dba_settings_trust_folder (DbaSettings *self, gboolean trusted, GError **error)
{
  g_return_val_if_fail (self->folder != NULL, FALSE);

  return dba_trust_set (self->folder, trusted, error) && dba_settings_reload (self, error);
}
