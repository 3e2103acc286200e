#pragma once

#include <glib.h>

/* From the weakest to the strongest. */
typedef enum
{
  DBA_SKILL_BUNDLED,
  DBA_SKILL_PERSONAL,
  DBA_SKILL_PROJECT,
} DbaSkillSource;

/* One SKILL.md. It is only text for the model, and grants nothing. */
typedef struct
{
  char *name;
  char *description; /* on one line */
  char *body;
  gboolean only_by_name; /* the model is not told of it */
  DbaSkillSource source;
  char *path; /* NULL for a bundled one */
} DbaSkill;

/* @text is UTF-8. @folder_name names a skill that does not name itself. Its maker fills in the
 * source and path. A mistake is DBA_ERROR_USAGE. */
DbaSkill *dba_skill_parse (const char *text, const char *folder_name, GError **error);
void dba_skill_free (DbaSkill *self);

/* What the model reads when the skill is used. @arguments may be NULL. */
char *dba_skill_dup_instructions (const DbaSkill *self, const char *arguments);

/* "bundled", "personal" or "project"; and the same for a person, translated. */
const char *dba_skill_get_source_id (const DbaSkill *self);
const char *dba_skill_get_source_title (const DbaSkill *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaSkill, dba_skill_free)
