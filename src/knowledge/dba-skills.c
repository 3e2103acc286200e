#include "knowledge/dba-skills.h"

#include "base/dba-files.h"

/* Past the first of these a skill is listed by its name alone, and past the second not at all. */
#define MAX_DESCRIBED_BYTES 6000
#define MAX_LISTING_BYTES 8000

static void
add_bundled (DbaSkills *self)
{
  g_auto (GStrv) folders = g_resources_enumerate_children ("/org/dbagent/App/skills", 0, NULL);

  for (char **folder = folders; *folder != NULL; folder++)
    {
      g_autofree char *path = g_build_filename ("skills", *folder, "SKILL.md", NULL);
      g_autoptr (GError) error = NULL;
      DbaSkill *skill = dba_skill_parse (dba_data_get_text (path), "", &error);

      if (skill == NULL)
        g_error ("%s: %s", path, error->message);
      dba_skills_add (self, skill);
    }
}

DbaSkills *
dba_skills_new (void)
{
  DbaSkills *self = g_atomic_rc_box_new (DbaSkills);

  self->all = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_skill_free);
  self->problems = g_ptr_array_new_with_free_func (g_free);
  add_bundled (self);
  return self;
}

static void
clear (gpointer data)
{
  DbaSkills *self = data;

  g_ptr_array_unref (self->all);
  g_ptr_array_unref (self->problems);
}

void
dba_skills_unref (DbaSkills *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
dba_skills_add (DbaSkills *self, DbaSkill *skill)
{
  guint at = 0;
  int order = -1;

  while (at < self->all->len
         && (order = strcmp (((DbaSkill *) self->all->pdata[at])->name, skill->name)) < 0)
    at++;

  if (order == 0)
    g_ptr_array_remove_index (self->all, at);
  g_ptr_array_insert (self->all, (int) at, skill);
}

const DbaSkill *
dba_skills_find (const DbaSkills *self, const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  g_autofree char *lower = g_utf8_strdown (valid, -1);

  for (guint i = 0; self != NULL && i < self->all->len; i++)
    if (g_str_equal (((DbaSkill *) self->all->pdata[i])->name, lower))
      return self->all->pdata[i];

  return NULL;
}

char *
dba_skills_dup_invoked (const DbaSkills *self, const char *question)
{
  g_auto (GStrv) words = g_strsplit_set (*question == '/' ? question + 1 : "", " \t\r\n", 2);
  const DbaSkill *skill = words[0] != NULL ? dba_skills_find (self, words[0]) : NULL;
  g_autofree char *instructions = NULL;

  if (skill == NULL)
    return NULL;

  instructions =
      dba_skill_dup_instructions (skill, words[1] != NULL ? g_strstrip (words[1]) : NULL);
  return g_strconcat ("The person ran a skill. Follow it now, applied to whatever they wrote after "
                      "its name.\n",
                      instructions, NULL);
}

char *
dba_skills_dup_listing (const DbaSkills *self)
{
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint i = 0; self != NULL && i < self->all->len && lines->len < MAX_LISTING_BYTES; i++)
    {
      const DbaSkill *skill = self->all->pdata[i];

      if (!skill->only_by_name)
        g_string_append_printf (lines, lines->len < MAX_DESCRIBED_BYTES ? "- %s: %s\n" : "- %s\n",
                                skill->name, skill->description);
    }

  if (lines->len > 0)
    g_string_prepend (lines, "\nSkills. If a task matches one, first call `use_skill`.\n");
  return g_strdup (lines->str);
}
