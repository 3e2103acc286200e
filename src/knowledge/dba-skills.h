#pragma once

#include "knowledge/dba-skill.h"

/* The skills in effect. Reference-counted, and not changed once its maker has shared it. */
typedef struct _DbaSkills DbaSkills;

struct _DbaSkills
{
  GPtrArray *all;      /* of DbaSkill, by name */
  GPtrArray *problems; /* translated sentences about files that were left out */
};

/* With the bundled ones. */
DbaSkills *dba_skills_new (void);
void dba_skills_unref (DbaSkills *self);

/* Takes @skill, in the place of any of that name. */
void dba_skills_add (DbaSkills *self, DbaSkill *skill);

/* The calls below take NULL for no skills. */
const DbaSkill *dba_skills_find (const DbaSkills *self, const char *name);

/* For a question such as "/name arguments", what the model reads with it. Otherwise NULL. */
char *dba_skills_dup_invoked (const DbaSkills *self, const char *question);

/* The names and descriptions, for the end of a system prompt. May be empty. */
char *dba_skills_dup_listing (const DbaSkills *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaSkills, dba_skills_unref)
