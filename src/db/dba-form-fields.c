#include "db/dba-form-fields.h"

const DbaFormField *
dba_engine_get_field (const DbaEngine *engine, const char *name)
{
  for (const DbaFormField *field = engine->fields; field != NULL && field->name != NULL; field++)
    if (g_ascii_strcasecmp (field->name, name) == 0)
      return field;

  return NULL;
}

gboolean
dba_engine_shows_field (const DbaEngine *engine, const char *name)
{
  const DbaFormField *field = dba_engine_get_field (engine, name);

  return !engine->is_file && (field == NULL || field->kind != DBA_FIELD_HIDDEN);
}
