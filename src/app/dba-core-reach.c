#include "app/dba-core-reach.h"

#include "app/dba-core-search.h"
#include "app/dba-core-skills.h"
#include "base/dba-files.h"
#include "db/dba-engine.h"

#include <glib/gi18n.h>

static char *
make_absolute (const char *path, const char *folder)
{
  g_autofree char *expanded = dba_files_expand_home (path);

  return g_canonicalize_filename (expanded, folder);
}

/* NULL if it is unset and there is no @fallback. */
static char *
dup_path (DbaCore *self, const char *key, const char *fallback, const char *folder)
{
  DbaSettings *settings = dba_core_get_settings (self);
  g_autofree char *path = dba_settings_dup_string (settings, key) ?: g_strdup (fallback);

  return path != NULL ? make_absolute (path, folder ?: dba_settings_get_folder (settings)) : NULL;
}

char *
dba_core_dup_work_folder (DbaCore *self)
{
  return dup_path (self, "safety.work_dir", ".", NULL);
}

char *
dba_core_dup_output_folder (DbaCore *self)
{
  g_autofree char *work_folder = dba_core_dup_work_folder (self);

  return dup_path (self, "output.dir", "dbagent-out", work_folder);
}

char *
dba_core_dup_audit_path (DbaCore *self)
{
  return dup_path (self, "output.audit_file", NULL, NULL)
             ?: dba_files_build_state_path ("audit.jsonl");
}

char *
dba_core_describe_tiers (DbaCore *self)
{
  static const char *const tiers[][2] = { { "safety.allow_system", N_ ("files") },
                                          { "safety.allow_shell", N_ ("shell") },
                                          { "safety.allow_mcp", N_ ("MCP") } };
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (tiers); i++)
    if (dba_settings_get_boolean (dba_core_get_settings (self), tiers[i][0]))
      g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", _ (tiers[i][1]));

  return g_string_free (text, text->len == 0);
}

/* Takes @path, which may be NULL. */
static void
add_path (GPtrArray *paths, char *path)
{
  if (path != NULL)
    g_ptr_array_add (paths, path);
}

/* The folder's own files are refused by name too. Here they stand for what they may link to. */
static GStrv
list_private_paths (DbaCore *self, const char *audit_path)
{
  static const char *const own[] = { ".env", "dbagent.toml", ".dbagent/mcp.json" };
  DbaSettings *settings = dba_core_get_settings (self);
  const char *named = dba_settings_get_config_path (settings);
  GPtrArray *paths = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  add_path (paths, dba_files_build_config_path (NULL));
  add_path (paths, dba_files_build_config_path ("config.toml"));
  add_path (paths, dba_files_build_config_path ("mcp.json"));
  add_path (paths, dba_files_build_data_path (NULL));
  add_path (paths, dba_files_build_state_path (NULL));
  add_path (paths, dba_files_build_cache_path (NULL));
  add_path (paths, make_absolute ("~/.dbagent", NULL));
  add_path (paths, dba_files_build_config_path ("skills"));
  add_path (paths, g_strdup (audit_path));
  add_path (paths, dup_path (self, "mcp.config", NULL, NULL));
  if (named != NULL && *named != '\0')
    add_path (paths, make_absolute (named, dba_settings_get_folder (settings)));
  for (gsize i = 0; i < G_N_ELEMENTS (own); i++)
    add_path (paths, make_absolute (own[i], dba_settings_get_folder (settings)));

  return (GStrv) g_ptr_array_free (paths, FALSE);
}

static GStrv
list_database_paths (DbaCore *self)
{
  g_autoptr (GPtrArray) guards = dba_core_list_open_databases (self);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (guint i = 0; i < guards->len; i++)
    {
      const DbaAddress *address =
          dba_connection_get_address (dba_guard_get_connection (guards->pdata[i]));

      if (address->engine->is_file && address->database != NULL)
        g_strv_builder_add (paths, address->database);
    }

  return g_strv_builder_end (paths);
}

/* Not a project's: its folder may come from anyone, and a link there could lead anywhere. */
static GStrv
list_skill_paths (const DbaSkills *skills)
{
  GPtrArray *paths = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < skills->all->len; i++)
    {
      const DbaSkill *skill = skills->all->pdata[i];

      if (skill->source == DBA_SKILL_PERSONAL)
        add_path (paths, g_path_get_dirname (skill->path));
    }

  return (GStrv) g_ptr_array_free (paths, FALSE);
}

DbaReach *
dba_core_load_reach (DbaCore *self)
{
  DbaSettings *settings = dba_core_get_settings (self);
  DbaReach *reach = g_new0 (DbaReach, 1);

  reach->allow_system = dba_settings_get_boolean (settings, "safety.allow_system");
  reach->allow_shell = dba_settings_get_boolean (settings, "safety.allow_shell");
  reach->any_path = dba_settings_get_boolean (settings, "output.allow_any_path");
  reach->work_folder = dba_core_dup_work_folder (self);
  reach->output_folder = dba_core_dup_output_folder (self);
  reach->audit_path = dba_core_dup_audit_path (self);
  reach->private_paths = list_private_paths (self, reach->audit_path);
  reach->database_paths = list_database_paths (self);
  reach->skills = dba_core_load_skills (self);
  reach->skill_paths = list_skill_paths (reach->skills);

  return reach;
}
