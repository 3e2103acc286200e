#include "base/dba-error.h"
#include "base/dba-json.h"
#include "tools/dba-reach.h"

static gboolean
refuse (const DbaSkills *skills, const char *name, GError **error)
{
  g_autofree char *listing = dba_skills_dup_listing (skills);

  return dba_fail_usage (error, "There is no skill named \"%s\".%s", name, listing);
}

static gboolean
run_use_skill (const DbaInvocation *call, GError **error)
{
  const DbaSkills *skills = call->context->reach->skills;
  const char *name = dba_json_get_string (call->arguments, "name");
  const DbaSkill *skill = dba_skills_find (skills, name + (*name == '/'));

  if (skill == NULL || skill->only_by_name)
    return refuse (skills, name, error);

  call->result->text = dba_skill_dup_instructions (skill, NULL);
  call->result->data = json_object_new ();
  dba_json_set_string (call->result->data, "name", skill->name);
  dba_json_set_string (call->result->data, "source", dba_skill_get_source_id (skill));
  return TRUE;
}

const DbaTool dba_use_skill_tool = {
  .name = "use_skill",
  .description = "Get a skill's instructions.",
  .access = DBA_ACCESS_SKILL,
  .needs_no_database = TRUE,
  .params =
      (const DbaParam[]){
          { "name", DBA_PARAM_STRING, .required = TRUE },
          { 0 },
      },
  .run = run_use_skill,
};
