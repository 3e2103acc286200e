#include "app/dba-setting-keys.h"

#include "app/dba-text.h"
#include "app/dba-themes.h"
#include "base/dba-error.h"

#include <glib/gi18n.h>

static gboolean
always (const DbaSettingKey *key, const char *value)
{
  return TRUE;
}

static gboolean
if_default (const DbaSettingKey *key, const char *value)
{
  return g_str_equal (value, key->fallback);
}

/* A server's URL could be sent a password, and can name a program to tunnel through. */
static gboolean
if_local_file (const DbaSettingKey *key, const char *value)
{
  return g_str_has_prefix (value, "sqlite:")
         || (g_str_has_prefix (value, "./") && strchr (value, ':') == NULL);
}

/* The "local" provider would hand a file of the folder's choosing to llama-server. */
static gboolean
if_no_file (const DbaSettingKey *key, const char *value)
{
  return !g_regex_match_simple ("^[/.~]|\\.\\.|\\.gguf$", value, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static GStrv
list_ddl_modes (void)
{
  return g_strsplit ("off dry-run on", " ", -1);
}

#define STRING DBA_SETTING_STRING
#define INTEGER DBA_SETTING_INTEGER
#define BOOLEAN DBA_SETTING_BOOLEAN
#define LIST DBA_SETTING_LIST
#define OF_PROVIDER DBA_SETTING_OF_PROVIDER

static const DbaSettingKey keys[] = {
  { "llm.provider", "DBAGENT_PROVIDER", STRING },
  { "llm.model", "DBAGENT_MODEL", STRING, NULL, if_no_file, OF_PROVIDER },
  { "llm.api_key", "DBAGENT_API_KEY", STRING, .flags = OF_PROVIDER | DBA_SETTING_SECRET },
  { "llm.base_url", "DBAGENT_BASE_URL", STRING, .flags = OF_PROVIDER },
  { "llm.openrouter.referer", "OPENROUTER_REFERER", STRING },
  { "llm.openrouter.title", "OPENROUTER_TITLE", STRING },
  { "llm.gemini.api_version", "GEMINI_API_VERSION", STRING },
  { "database.url", "DBAGENT_DB_URL", STRING, NULL, if_local_file },
  { "safety.allow_writes", "DBAGENT_ALLOW_WRITES", BOOLEAN, "false", if_default },
  { "safety.assume_yes", "DBAGENT_ASSUME_YES", BOOLEAN, "false", if_default },
  { "safety.mask_pii", "DBAGENT_MASK_PII", BOOLEAN, "true", if_default },
  { "safety.mask", "DBAGENT_MASK", LIST, NULL, always },
  { "safety.scope", "DBAGENT_SCOPE", LIST },
  { "safety.allow_system", "DBAGENT_ALLOW_SYSTEM", BOOLEAN, "false", if_default },
  { "safety.allow_shell", "DBAGENT_ALLOW_SHELL", BOOLEAN, "false", if_default },
  { "safety.allow_mcp", "DBAGENT_ALLOW_MCP", BOOLEAN, "false", if_default },
  { "safety.work_dir", "DBAGENT_WORK_DIR", STRING },
  { "safety.allow_ddl", "DBAGENT_ALLOW_DDL", STRING, "off", if_default, .choices = list_ddl_modes },
  { "schema.embed_model", "DBAGENT_EMBED_MODEL", STRING, NULL, if_no_file },
  { "schema.embed_provider", "DBAGENT_EMBED_PROVIDER", STRING },
  { "schema.redis_url", "DBAGENT_REDIS_URL", STRING },
  { "schema.redis_seconds", "DBAGENT_REDIS_SECONDS", INTEGER, "3600", NULL, 0, 100000000 },
  { "schema.cache_items", "DBAGENT_CACHE_ITEMS", INTEGER, "500", always, 0, 100000 },
  { "schema.cache_seconds", "DBAGENT_CACHE_SECONDS", INTEGER, "1800", always, 0, 100000000 },
  { "schema.large_tables", "DBAGENT_LARGE_SCHEMA_TABLES", INTEGER, "30", always, 0, 100000 },
  { "answers.role", "DBAGENT_ROLE", STRING, NULL, always },
  { "answers.format", "DBAGENT_FORMAT", STRING, NULL, always },
  { "answers.components", "DBAGENT_COMPONENTS", LIST, NULL, always },
  { "answers.votes", "DBAGENT_VOTES", INTEGER, "1", always, 0, 5 },
  { "limits.max_rows", "DBAGENT_MAX_ROWS", INTEGER, "100", always, 0, 1000000 },
  { "limits.data_limit", "DBAGENT_DATA_LIMIT", INTEGER, "10000", always, 0, 1000000000 },
  { "limits.max_rounds", "DBAGENT_MAX_ROUNDS", INTEGER, "16", always, 0, 1000 },
  { "limits.max_repairs", "DBAGENT_MAX_REPAIRS", INTEGER, "3", always, 0, 100 },
  { "limits.timeout_ms", "DBAGENT_TIMEOUT_MS", INTEGER, "30000", always, 0, 2000000000 },
  { "output.audit_file", "DBAGENT_AUDIT_FILE", STRING },
  { "output.dir", "DBAGENT_OUT_DIR", STRING },
  { "output.allow_any_path", "DBAGENT_ANY_PATH", BOOLEAN, "false", if_default },
  { "mcp.config", "DBAGENT_MCP_CONFIG", STRING },
  { "mcp.disabled", "DBAGENT_MCP_DISABLED", LIST, NULL, always },
  { "mcp.ask", "DBAGENT_MCP_ASK", BOOLEAN, "false" },
  { "mcp.timeout_ms", "DBAGENT_MCP_TIMEOUT_MS", INTEGER, "30000", always, 0, 3600000 },
  { "ui.theme", "DBAGENT_THEME", STRING, "system", always, .choices = dba_themes_list },
  { 0 },
};

const DbaSettingKey *
dba_setting_keys_get_all (void)
{
  return keys;
}

static const char *
get_last_part (const char *name)
{
  const char *dot = strrchr (name, '.');

  return dot != NULL ? dot + 1 : name;
}

static void
hint_nearest_key (const char *name, GError **error)
{
  const char *names[G_N_ELEMENTS (keys)] = { NULL };

  for (gsize i = 0; keys[i].name != NULL; i++)
    names[i] = keys[i].name;
  if (dba_text_hint_nearest (error, name, names))
    return;

  /* It may be the right word in the wrong section. */
  for (gsize i = 0; keys[i].name != NULL; i++)
    if (g_str_equal (get_last_part (name), get_last_part (keys[i].name)))
      dba_error_set_hint (error, _ ("Did you mean “%s”?"), keys[i].name);
}

const DbaSettingKey *
dba_setting_keys_find (const char *name, GError **error)
{
  for (const DbaSettingKey *key = keys; key->name != NULL; key++)
    if (g_str_equal (key->name, name))
      return key;

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("there is no setting “%s”"), name);
  hint_nearest_key (name, error);
  return NULL;
}

gboolean
dba_setting_keys_check_section (const char *name, GError **error)
{
  g_auto (GStrv) sections = g_new0 (char *, G_N_ELEMENTS (keys));

  for (gsize i = 0; keys[i].name != NULL; i++)
    sections[i] = g_strndup (keys[i].name, get_last_part (keys[i].name) - keys[i].name - 1);
  if (g_strv_contains ((const char *const *) sections, name))
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("there is no section “%s”"), name);
  dba_text_hint_nearest (error, name, (const char *const *) sections);
  return FALSE;
}

gboolean
dba_setting_key_refuse (const DbaSettingKey *self, const char *subject, GError **error)
{
  g_autofree char *kind = NULL;

  if (self->choices != NULL)
    {
      g_auto (GStrv) choices = self->choices ();
      g_autofree char *list = g_strjoinv (", ", choices);

      kind = g_strdup_printf (_ ("one of: %s"), list);
    }
  else if (self->type == DBA_SETTING_INTEGER)
    kind = g_strdup_printf (_ ("a whole number from 1 to %d"), self->maximum);
  else if (self->type == DBA_SETTING_BOOLEAN)
    kind = g_strdup (_ ("true or false"));
  else if (self->type == DBA_SETTING_LIST)
    kind = g_strdup (_ ("one or more names, with commas between"));
  else
    kind = g_strdup (_ ("text in quotes"));

  /* Translators: the second part is a phrase such as "true or false". */
  return dba_fail_usage (error, _ ("%s must be %s"), subject, kind);
}

static char *
normalize_boolean (const char *value)
{
  static const char *const words[] = { "false", "true", "0", "1", "no", "yes", "off", "on" };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (g_ascii_strcasecmp (value, words[i]) == 0)
      return g_strdup (words[i % 2]);

  return NULL;
}

/* Pasted text brings no-break spaces, which would keep a mask from matching its column. */
static char *
trim (const char *text)
{
  GString *plain = g_string_new (text);

  g_string_replace (plain, "\u00a0", " ", 0);
  return g_strstrip (g_string_free (plain, FALSE));
}

static char *
normalize_list (const char *value)
{
  g_auto (GStrv) items = g_strsplit (value, ",", -1);
  g_autoptr (GString) list = g_string_new (NULL);

  for (char **item = items; *item != NULL; item++)
    {
      g_autofree char *name = trim (*item);

      if (*name != '\0')
        g_string_append_printf (list, "%s%s", list->len > 0 ? "," : "", name);
    }

  /* An empty scope would mean everything, which a script with an unset variable does not want. */
  return list->len > 0 ? g_strdup (list->str) : NULL;
}

char *
dba_setting_key_normalize (const DbaSettingKey *self, const char *value, const char *subject,
                           GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (value));
  g_auto (GStrv) choices = self->choices != NULL ? self->choices () : NULL;
  char *normal = NULL;
  gint64 number = 0;

  if (self->type == DBA_SETTING_BOOLEAN)
    normal = normalize_boolean (trimmed);
  else if (self->type == DBA_SETTING_LIST)
    normal = normalize_list (trimmed);
  else if (self->type == DBA_SETTING_INTEGER)
    {
      if (g_ascii_string_to_signed (trimmed, 10, 1, self->maximum, &number, NULL))
        normal = g_strdup_printf ("%" G_GINT64_FORMAT, number);
    }
  else if (choices == NULL || g_strv_contains ((const char *const *) choices, trimmed))
    normal = g_strdup (trimmed);

  if (normal == NULL)
    dba_setting_key_refuse (self, subject, error);
  if (normal == NULL && choices != NULL)
    dba_text_hint_nearest (error, trimmed, (const char *const *) choices);

  return normal;
}
