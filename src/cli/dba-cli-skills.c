/* dbagent skills */

#include "cli/dba-cli.h"

#include "app/dba-core-skills.h"
#include "base/dba-error.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"

#include <glib/gi18n.h>

static DbaSkills *
load_skills (DbaCli *self)
{
  DbaSkills *skills = dba_core_load_skills (self->core);

  for (guint i = 0; i < skills->problems->len; i++)
    dba_terminal_say (_ ("Warning: %s"), (char *) skills->problems->pdata[i]);

  return skills;
}

gboolean
dba_cli_run_skills_list (DbaCli *self, GError **error)
{
  g_autoptr (DbaSkills) skills = load_skills (self);
  g_autoptr (DbaResult) list = dba_output_new_list ("name source description path");

  for (guint i = 0; i < skills->all->len; i++)
    {
      const DbaSkill *skill = skills->all->pdata[i];

      dba_output_add_item (list, skill->name, dba_skill_get_source_id (skill), skill->description,
                           skill->path);
    }

  return dba_output_print_list (list, self->options, error);
}

gboolean
dba_cli_run_skills_show (DbaCli *self, GError **error)
{
  g_autoptr (DbaSkills) skills = load_skills (self);
  const DbaSkill *skill = dba_skills_find (skills, self->operands[0]);

  if (skill == NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("There is no skill “%s”"),
                   self->operands[0]);
      dba_error_set_hint (error, _ ("“dbagent skills” lists them."));
      return FALSE;
    }

  return dba_output_print_text (skill->body, error) && dba_output_print ("\n", error);
}
