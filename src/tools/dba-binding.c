#include "tools/dba-binding.h"

#include "base/dba-error.h"
#include "base/dba-json-span.h"
#include "db/dba-engine.h"

/* A placeholder is :name, @name, $name or {name:Type}, or has a number in the name's place. */
static DbaJsonSpan
find_value (DbaJsonSpan values, const char *placeholder)
{
  g_autofree char *name = g_strndup (placeholder + 1, strcspn (placeholder + 1, ":}"));
  guint64 number = 0;

  if (dba_json_span_get_type (values) == DBA_JSON_OBJECT)
    return dba_json_span_get (values, name);
  if (g_ascii_string_to_unsigned (name, 10, 1, G_MAXUINT, &number, NULL))
    return dba_json_span_get_element (values, number - 1);

  return (DbaJsonSpan){ 0 };
}

static DbaCell
make_cell (DbaBinding *self, DbaJsonSpan value)
{
  static const DbaKind kinds[] = {
    [DBA_JSON_NULL] = DBA_KIND_NULL,     [DBA_JSON_BOOLEAN] = DBA_KIND_BOOLEAN,
    [DBA_JSON_NUMBER] = DBA_KIND_NUMBER, [DBA_JSON_STRING] = DBA_KIND_TEXT,
    [DBA_JSON_ARRAY] = DBA_KIND_JSON,    [DBA_JSON_OBJECT] = DBA_KIND_JSON,
  };
  DbaKind kind = kinds[dba_json_span_get_type (value)];
  g_autoptr (GString) text = g_string_new (NULL);

  if (kind == DBA_KIND_NULL)
    return (DbaCell){ 0 };

  dba_json_span_append_text (value, text);
  return (DbaCell){ g_string_chunk_insert_len (self->texts, text->str, text->len), text->len,
                    kind };
}

gboolean
dba_binding_init (DbaBinding *self, DbaGuard *guard, DbaGuardRequest *request, const char *values,
                  GError **error)
{
  const DbaEngine *engine = dba_connection_get_engine (dba_guard_get_connection (guard));
  GPtrArray *names = NULL;
  DbaJsonSpan given;

  if (!dba_json_span_parse (&given, values, -1, error))
    return FALSE;

  self->parameters = dba_parameters_new (engine->dialect, request->sql);
  names = self->parameters->names;
  self->cells = g_new0 (DbaCell, names->len);
  self->texts = g_string_chunk_new (256);

  for (guint i = 0; i < names->len; i++)
    {
      DbaJsonSpan value = find_value (given, names->pdata[i]);

      if (dba_json_span_get_type (value) == DBA_JSON_ABSENT)
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "\"params\" has no value for %s.",
                       (const char *) names->pdata[i]);
          return FALSE;
        }
      self->cells[i] = make_cell (self, value);
    }

  if (names->len == 0 && dba_json_span_count (given) > 0)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                   "The statement has no placeholder for the values in \"params\".");
      dba_error_set_hint (error, "Write :name where the value of that name belongs.");
      return FALSE;
    }

  request->sql = self->parameters->sql;
  request->parameters = self->cells;
  request->n_parameters = names->len;
  return TRUE;
}

void
dba_binding_clear (DbaBinding *self)
{
  g_clear_pointer (&self->parameters, dba_parameters_free);
  g_clear_pointer (&self->cells, g_free);
  g_clear_pointer (&self->texts, g_string_chunk_free);
}
