/* Where skills are found. */

#include "app/dba-core-skills.h"

#include "app/dba-core-reach.h"
#include "app/dba-text.h"
#include "base/dba-files.h"
#include "base/dba-task.h"

#include <glib/gi18n.h>

#define MAX_SKILLS 500

/* A longer one would be cut when the model asks for it. */
#define MAX_BODY_BYTES 24000

/* The weaker first. Other agents share the first. */
static const char *const places[] = { ".agents/skills", ".dbagent/skills" };

G_GNUC_PRINTF (2, 3)
static void
add_problem (DbaSkills *skills, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_ptr_array_add (skills->problems, g_utf8_make_valid (text, -1));
}

static void
add_file (DbaSkills *skills, const char *path, const char *folder_name, DbaSkillSource source)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = dba_text_read_file (path, &error);
  g_autoptr (DbaSkill) skill = text != NULL ? dba_skill_parse (text, folder_name, &error) : NULL;

  if (text == NULL)
    add_problem (skills, "%s", error->message);
  else if (skill == NULL)
    add_problem (skills, "%s: %s", path, error->message);
  else if (strlen (skill->body) > MAX_BODY_BYTES)
    add_problem (skills,
                 _ ("%s: its instructions are longer than 24 kB; move some to files beside it"),
                 path);
  else
    {
      skill->source = source;
      skill->path = g_strdup (path);
      dba_skills_add (skills, g_steal_pointer (&skill));
    }
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
add_folder (DbaSkills *skills, const char *folder, DbaSkillSource source)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *name = NULL; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);

  if (names->len > MAX_SKILLS)
    add_problem (skills, _ ("%s: only the first %d skills are read"), folder, MAX_SKILLS);
  for (guint i = 0; i < MIN (names->len, MAX_SKILLS); i++)
    {
      g_autofree char *path = g_build_filename (folder, names->pdata[i], "SKILL.md", NULL);
      g_autofree char *lower = g_build_filename (folder, names->pdata[i], "skill.md", NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        add_file (skills, path, names->pdata[i], source);
      else if (g_file_test (lower, G_FILE_TEST_IS_REGULAR))
        add_file (skills, lower, names->pdata[i], source);
      else if (g_str_has_suffix (names->pdata[i], ".md")
               && !g_str_equal (names->pdata[i], "README.md"))
        add_problem (skills, _ ("%s/%s: a skill is a SKILL.md in a folder of its own"), folder,
                     (char *) names->pdata[i]);
    }
}

static void
add_places (DbaSkills *skills, const char *top, DbaSkillSource source)
{
  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *folder = g_build_filename (top, places[i], NULL);

      add_folder (skills, folder, source);
    }
}

/* Settings that were never loaded stand for the defaults, whatever any file says. */
DbaSkills *
dba_core_load_skills (DbaCore *self)
{
  g_autofree char *project = dba_core_dup_work_folder (self);
  g_autofree char *home = g_canonicalize_filename (g_get_home_dir (), NULL);
  g_autofree char *personal = dba_files_build_config_path ("skills");
  DbaSkills *skills = dba_skills_new ();

  if (dba_settings_get_folder (dba_core_get_settings (self)) == NULL)
    return skills;

  add_places (skills, home, DBA_SKILL_PERSONAL);
  add_folder (skills, personal, DBA_SKILL_PERSONAL);
  if (!g_str_equal (project, home))
    add_places (skills, project, DBA_SKILL_PROJECT);

  return skills;
}

static void
load_worker (GTask *task, gpointer self, gpointer unused, GCancellable *cancellable)
{
  dba_task_return (task, dba_core_load_skills (self), (GDestroyNotify) dba_skills_unref, NULL);
}

void
dba_core_load_skills_async (DbaCore *self, GCancellable *cancellable, GAsyncReadyCallback callback,
                            gpointer user_data)
{
  dba_task_run (self, load_worker, NULL, NULL, cancellable, callback, user_data);
}

DbaSkills *
dba_core_load_skills_finish (DbaCore *self, GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
