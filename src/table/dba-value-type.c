#include "table/dba-value-type.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

static const struct
{
  const char *name;
  const char *title;
} types[DBA_N_VALUE_TYPES] = {
  [DBA_VALUE_TEXT] = { "text", N_ ("Text") },
  [DBA_VALUE_INTEGER] = { "integer", N_ ("Whole Number") },
  [DBA_VALUE_DECIMAL] = { "decimal", N_ ("Decimal") },
  [DBA_VALUE_REAL] = { "real", N_ ("Floating Point") },
  [DBA_VALUE_BOOLEAN] = { "boolean", N_ ("True or False") },
  [DBA_VALUE_DATE] = { "date", N_ ("Date") },
  [DBA_VALUE_TIMESTAMP] = { "timestamp", N_ ("Date and Time") },
  [DBA_VALUE_ZONED] = { "timestamptz", N_ ("Time with Zone") },
  [DBA_VALUE_BINARY] = { "binary", N_ ("Binary") },
};

const char *
dba_value_type_get_name (DbaValueType type)
{
  return types[type].name;
}

const char *
dba_value_type_get_title (DbaValueType type)
{
  return _ (types[type].title);
}

gboolean
dba_value_type_parse (const char *name, DbaValueType *type, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (*type = 0; *type < DBA_N_VALUE_TYPES; (*type)++)
    {
      if (g_ascii_strcasecmp (name, types[*type].name) == 0)
        return TRUE;
      g_string_append_printf (names, "%s%s", *type > 0 ? ", " : "", types[*type].name);
    }

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("There is no type “%s”. The types are: %s."),
               name, names->str);
  return FALSE;
}
