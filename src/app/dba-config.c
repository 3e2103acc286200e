#include "app/dba-config.h"

#include "app/dba-config-file.h"
#include "app/dba-dotenv.h"
#include "app/dba-text.h"
#include "app/dba-trust.h"
#include "base/dba-error.h"
#include "llm/dba-model.h"

#include <glib/gi18n.h>

#define MAX_SHOWN_CHARS 300

/* One source, while it is being read. */
typedef struct
{
  DbaConfig *config;
  DbaSource source;
  const char *path;
  gboolean trusted;
  GHashTable *variables; /* that ${NAME} may use besides the environment's */
  char *provider;        /* that this source names, even if that is held back */
} Reading;

static void
reading_clear (Reading *reading)
{
  g_free (reading->provider);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reading, reading_clear)

static void
value_free (gpointer data)
{
  DbaConfigValue *value = data;

  g_free (value->text);
  g_free (value->origin);
  g_free (value->provider);
  g_free (value);
}

static GHashTable *
new_variables (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

DbaConfig *
dba_config_new (void)
{
  DbaConfig *self = g_new0 (DbaConfig, 1);

  self->values = g_ptr_array_new_with_free_func (value_free);
  self->dotenv = new_variables ();
  self->held_back = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->warnings = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  return self;
}

void
dba_config_free (DbaConfig *self)
{
  g_ptr_array_unref (self->values);
  g_hash_table_unref (self->dotenv);
  g_ptr_array_unref (self->held_back);
  g_ptr_array_unref (self->warnings);
  g_free (self);
}

DbaConfigValue *
dba_config_set (DbaConfig *self, const DbaSettingKey *key, DbaSource source, const char *text)
{
  DbaConfigValue *value = NULL;
  guint position = 0;

  while (position < self->values->len && (value = self->values->pdata[position])->source <= source)
    {
      if (value->key == key && value->source == source)
        g_ptr_array_remove_index (self->values, position);
      else
        position++;
    }
  if (text == NULL)
    return NULL;

  value = g_new (DbaConfigValue, 1);
  *value = (DbaConfigValue){ .key = key, .text = g_strdup (text), .source = source };
  g_ptr_array_insert (self->values, position, value);
  return value;
}

static char *
lookup_cb (const char *name, gpointer variables)
{
  const char *value = g_getenv (name);

  if (value == NULL || *value == '\0')
    value = g_hash_table_lookup (variables, name);

  return value != NULL && *value != '\0' ? g_strdup (value) : NULL;
}

char *
dba_config_dup_variable (DbaConfig *self, const char *name)
{
  return lookup_cb (name, self->dotenv);
}

/* @written is as the file has it, so that the person sees which variables it reaches for. */
static void
hold_back (Reading *reading, const char *name, const char *written, gboolean secret)
{
  gboolean is_reference = g_regex_match_simple ("^\\$\\{\\w+\\}$", written, 0, 0);
  g_autofree char *shown =
      secret && !is_reference ? g_strdup ("…") : dba_text_hide_secrets (written);
  g_autofree char *line = dba_text_shorten (shown, MAX_SHOWN_CHARS);

  g_ptr_array_add (reading->config->held_back, g_strdup_printf ("%s = %s", name, line));
}

/* @line is 0 for the environment. @name is the key or its variable, whichever was written. */
static gboolean
add_value (Reading *reading, const DbaSettingKey *key, const char *name, const char *written,
           const char *text, guint line, GError **error)
{
  g_autofree char *origin =
      line > 0 ? g_strdup_printf (_ ("%s, line %u"), reading->path, line) : g_strdup (name);
  g_autofree char *normal = NULL;

  /* An empty variable counts as unset, but "scope = []" does not mean everything. */
  if (*text == '\0' && (key->type != DBA_SETTING_LIST || reading->source >= DBA_SOURCE_DOTENV))
    return TRUE;

  normal = dba_setting_key_normalize (key, text, name, error);
  if (normal == NULL)
    {
      if (line > 0)
        g_prefix_error (error, "%s: ", origin);
      return FALSE;
    }

  if (g_str_equal (key->name, "llm.provider"))
    {
      g_free (reading->provider);
      reading->provider = g_strdup (normal);
    }

  if (!reading->trusted && (key->is_harmless == NULL || !key->is_harmless (key, normal)))
    hold_back (reading, name, written, key->flags & DBA_SETTING_SECRET);
  else
    dba_config_set (reading->config, key, reading->source, normal)->origin =
        g_steal_pointer (&origin);

  return TRUE;
}

static void
tie_to_provider (Reading *reading)
{
  for (guint i = 0; i < reading->config->values->len; i++)
    {
      DbaConfigValue *value = reading->config->values->pdata[i];

      if (value->source == reading->source && (value->key->flags & DBA_SETTING_OF_PROVIDER))
        value->provider = g_strdup (reading->provider);
    }
}

/* A value that lacks a variable is left out; a missing key gets its own message when it is needed.
 * Leaving out a scope or a mask would show the model more, so there it is a mistake. */
static char *
expand (Reading *reading, const DbaSettingKey *key, const char *written, guint line, GError **error)
{
  g_autofree char *unset = NULL;
  char *text = dba_dotenv_expand (written, lookup_cb, reading->variables, &unset);

  if (text == NULL && key != NULL && key->type == DBA_SETTING_LIST)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("%s, line %u: the variable %s is not set"),
                   reading->path, line, unset);
      return NULL;
    }

  if (text == NULL && key != NULL && !(key->flags & DBA_SETTING_SECRET))
    g_ptr_array_add (
        reading->config->warnings,
        g_strdup_printf (_ ("%s, line %u: “%s” is left out, because the variable %s is not set"),
                         reading->path, line, key->name, unset));

  return text ?: g_strdup ("");
}

static gboolean
read_toml (Reading *reading, GError **error)
{
  g_autoptr (GPtrArray) entries = dba_config_file_read (reading->path, error);

  for (guint i = 0; entries != NULL && i < entries->len; i++)
    {
      const DbaTomlEntry *entry = entries->pdata[i];
      const DbaSettingKey *key = dba_setting_keys_find (entry->key, NULL);
      g_autofree char *text = expand (reading, key, entry->value, entry->line, error);

      if (text == NULL
          || !add_value (reading, key, key->name, entry->value, text, entry->line, error))
        return FALSE;
    }

  tie_to_provider (reading);
  return entries != NULL;
}

static const DbaSettingKey *
find_by_variable (const char *name)
{
  for (const DbaSettingKey *key = dba_setting_keys_get_all (); key->name != NULL; key++)
    if (g_str_equal (key->variable, name))
      return key;

  return NULL;
}

static void
warn_of_unknown_variable (Reading *reading, const DbaDotenvEntry *entry)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (GError) error =
      g_error_new (DBA_ERROR, DBA_ERROR_USAGE, _ ("%s, line %u: there is no setting “%s”"),
                   reading->path, entry->line, entry->name);

  for (const DbaSettingKey *key = dba_setting_keys_get_all (); key->name != NULL; key++)
    g_ptr_array_add (names, (gpointer) key->variable);

  /* Any other may be the person's own name for a password. */
  if (dba_text_hint_nearest (&error, entry->name, (const char *const *) names->pdata))
    g_ptr_array_add (reading->config->warnings, dba_error_describe (error));
}

static gboolean
is_provider_variable (const char *name)
{
  for (const DbaProvider *const *provider = dba_providers_get_all (); *provider != NULL; provider++)
    if (g_strcmp0 (name, (*provider)->key_variable) == 0
        || g_strcmp0 (name, (*provider)->url_variable) == 0)
      return TRUE;

  return FALSE;
}

static gboolean
add_dotenv_entry (Reading *reading, const DbaDotenvEntry *entry, GError **error)
{
  const DbaSettingKey *key = find_by_variable (entry->name);
  gboolean of_provider = is_provider_variable (entry->name);
  char *text = NULL;

  if (entry->value == NULL && (key != NULL || of_provider))
    return dba_fail_usage (error, _ ("%s, line %u: expected %s=value, with any quotes closed"),
                           reading->path, entry->line, entry->name);
  if (entry->value == NULL)
    return TRUE;

  text = entry->literal ? g_strdup (entry->value)
                        : expand (reading, key, entry->value, entry->line, error);
  if (text == NULL)
    return FALSE;

  g_hash_table_insert (reading->variables, g_strdup (entry->name), text);

  if (key != NULL)
    return add_value (reading, key, entry->name, entry->value, text, entry->line, error);
  if (of_provider && !reading->trusted && *text != '\0')
    hold_back (reading, entry->name, entry->value, !g_str_has_suffix (entry->name, "_URL"));
  else if (g_str_has_prefix (entry->name, "DBAGENT_"))
    warn_of_unknown_variable (reading, entry);

  return TRUE;
}

/* Its variables never enter the environment, where child programs and libraries would obey them. */
static gboolean
read_dotenv (Reading *reading, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree char *text = dba_text_read_file (reading->path, &cause);
  g_autoptr (GPtrArray) entries = dba_dotenv_parse (text ?: "");

  /* Until the person trusts it, the file may well be another program's and not ours to mend. */
  if (text == NULL && !reading->trusted)
    g_ptr_array_add (reading->config->warnings,
                     g_strdup_printf (_ ("%s, so the file is ignored"), cause->message));
  else if (text == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  for (guint i = 0; i < entries->len; i++)
    if (!add_dotenv_entry (reading, entries->pdata[i], error))
      return FALSE;

  tie_to_provider (reading);
  return TRUE;
}

static gboolean
read_environment (DbaConfig *self, GError **error)
{
  g_auto (Reading) reading = { self, DBA_SOURCE_ENVIRONMENT, .trusted = TRUE };

  for (const DbaSettingKey *key = dba_setting_keys_get_all (); key->name != NULL; key++)
    if (!add_value (&reading, key, key->variable, NULL, g_getenv (key->variable) ?: "", 0, error))
      return FALSE;

  tie_to_provider (&reading);
  return TRUE;
}

/* Any one provider's variable is enough to get started. */
static void
detect_provider (DbaConfig *self)
{
  for (const DbaProvider *const *provider = dba_providers_get_all (); *provider != NULL; provider++)
    {
      const char *name = (*provider)->key_variable ?: (*provider)->url_variable;
      g_autofree char *value = name != NULL ? dba_config_dup_variable (self, name) : NULL;

      if (value != NULL && find_by_variable (name) == NULL)
        {
          dba_config_set (self, dba_setting_keys_find ("llm.provider", NULL), DBA_SOURCE_DEFAULT,
                          (*provider)->id)
              ->origin = g_strdup (name);
          return;
        }
    }
}

/* Python's virtual environments are often a folder called .env. */
static gboolean
is_absent (const Reading *reading)
{
  return !g_file_test (reading->path, G_FILE_TEST_IS_REGULAR);
}

static gboolean
read_files (DbaConfig *self, const char *folder, const char *named_path, GError **error)
{
  g_autofree char *dotenv_path = g_build_filename (folder, ".env", NULL);
  g_autofree char *folder_path = g_build_filename (folder, "dbagent.toml", NULL);
  g_autofree char *user_path = dba_config_file_find ();

  /* The variables of a .env that is not trusted reach only the file beside it. */
  g_autoptr (GHashTable) own = self->trusted ? g_hash_table_ref (self->dotenv) : new_variables ();
  g_auto (Reading) dotenv = { self, DBA_SOURCE_DOTENV, dotenv_path, self->trusted, own };
  g_auto (Reading) user = { self, DBA_SOURCE_USER_FILE, user_path, TRUE, self->dotenv };
  g_auto (Reading) beside = { self, DBA_SOURCE_FOLDER_FILE, folder_path, self->trusted, own };
  g_auto (Reading) named = { self, DBA_SOURCE_FOLDER_FILE, named_path, TRUE, self->dotenv };

  if (!is_absent (&dotenv) && !read_dotenv (&dotenv, error))
    return FALSE;
  if (!is_absent (&user) && !read_toml (&user, error))
    return FALSE;
  if (named_path != NULL && *named_path != '\0')
    return read_toml (&named, error);

  return is_absent (&beside) || read_toml (&beside, error);
}

DbaConfig *
dba_config_load (const char *folder, const char *config_path, GError **error)
{
  g_autoptr (DbaConfig) self = dba_config_new ();

  self->trusted = dba_trust_contains (folder);
  if (!read_files (self, folder, config_path ?: g_getenv ("DBAGENT_CONFIG"), error)
      || !read_environment (self, error))
    return NULL;

  detect_provider (self);
  return g_steal_pointer (&self);
}
