#include "app/dba-choice.h"

static char *
dup_chosen (DbaSettings *settings, const char *key)
{
  g_autofree char *value = dba_settings_dup_string (settings, key);

  return value == NULL || *value == '\0' || g_ascii_strcasecmp (value, "auto") == 0
             ? NULL
             : g_steal_pointer (&value);
}

gboolean
dba_choice_set (DbaChoice *choice, const char *role, const char *format, const char *components,
                GError **error)
{
  return (role == NULL || (choice->role = dba_roles_find (role, error)) != NULL)
         && (format == NULL || (choice->format = dba_answer_formats_find (format, error)) != NULL)
         && (components == NULL
             || (choice->components = dba_components_parse (components, error)) != 0);
}

gboolean
dba_choice_load (DbaChoice *choice, DbaSettings *settings, GError **error)
{
  g_autofree char *role = dup_chosen (settings, "answers.role");
  g_autofree char *format = dup_chosen (settings, "answers.format");
  g_autofree char *components = dup_chosen (settings, "answers.components");

  *choice = (DbaChoice){ 0 };

  return dba_choice_set (choice, role, format, components, error);
}

void
dba_choice_fix_limits (DbaSettings *settings, DbaLimits *limits)
{
  limits->data_limit_is_set =
      dba_settings_get_source (settings, "limits.data_limit") != DBA_SOURCE_DEFAULT;
}
