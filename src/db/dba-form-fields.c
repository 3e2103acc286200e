#include "db/dba-form-fields.h"

const DbaFormField *
dba_engine_get_field (const DbaEngine *engine, const char *name)
{
  for (const DbaFormField *field = engine->fields; field != NULL && field->name != NULL; field++)
    if (g_str_equal (field->name, name))
      return field;

  return NULL;
}
