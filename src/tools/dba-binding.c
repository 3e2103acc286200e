#include "tools/dba-binding.h"

#include "base/dba-error.h"
#include "base/dba-json-span.h"
#include "db/dba-engine.h"
#include "sql/dba-lexer.h"

#define NTH ":_"

/* Python's drivers write %s and %(name)s. Elsewhere those are a remainder, so this is only for a
 * statement that has values and no other place for them. */
static char *
dup_without_percents (const DbaDialect *dialect, const char *sql)
{
  g_autoptr (GArray) tokens = dba_lexer_tokenize (dialect, sql, -1);
  g_autoptr (GRegex) percent = g_regex_new ("^%(?:\\((\\w+)\\))?s\\b", G_REGEX_RAW, 0, NULL);
  GString *out = g_string_new (NULL);
  const char *copied = sql;
  guint n_unnamed = 0;

  for (guint i = 0; i < tokens->len; i++)
    {
      const DbaToken *token = &g_array_index (tokens, DbaToken, i);
      const char *at = token->start + token->length - 1;
      g_autoptr (GMatchInfo) match = NULL;
      g_autofree char *name = NULL;
      int length = 0;

      if (token->kind != DBA_TOKEN_OPERATOR || *at != '%'
          || !g_regex_match (percent, at, 0, &match))
        continue;

      g_string_append_len (out, copied, at - copied);
      name = g_match_info_fetch (match, 1);
      if (name != NULL && *name != '\0')
        g_string_append_printf (out, " :%s", name);
      else
        g_string_append_printf (out, " " NTH "%u", ++n_unnamed);
      g_match_info_fetch_pos (match, 0, NULL, &length);
      copied = at + length;
    }

  return g_string_free (g_string_append (out, copied), FALSE);
}

/* A placeholder is :name, @name, $name or {name:Type}, or has a number in the name's place. An
 * object's members have no order, so a number finds one only if it is the only one. */
static DbaJsonSpan
find_value (DbaJsonSpan values, const char *placeholder)
{
  g_autofree char *name = g_strndup (placeholder + 1, strcspn (placeholder + 1, ":}"));
  DbaJsonSpan value = dba_json_span_get (values, name);
  guint64 number = 0;

  if (dba_json_span_get_type (value) != DBA_JSON_ABSENT
      || !g_ascii_string_to_unsigned (name + g_str_has_prefix (placeholder, NTH), 10, 1, G_MAXUINT,
                                      &number, NULL))
    return value;

  if (dba_json_span_get_type (values) == DBA_JSON_ARRAY)
    return dba_json_span_get_element (values, number - 1);
  if (number == 1 && dba_json_span_count (values) == 1)
    dba_json_span_next (values, NULL, &value);

  return value;
}

static gboolean
fail_to_find (const char *placeholder, GError **error)
{
  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "\"params\" has no value for %s.",
               g_str_has_prefix (placeholder, NTH) ? "a %s" : placeholder);
  dba_error_set_hint (error, "Give an object for placeholders with names, and else an array.");
  return FALSE;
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
  const DbaEngine *engine = dba_guard_get_engine (guard);
  GPtrArray *names = NULL;
  DbaJsonSpan given;

  if (!dba_json_span_parse (&given, values, -1, error))
    return FALSE;

  self->parameters = dba_parameters_new (engine->dialect, request->sql);
  if (self->parameters->names->len == 0 && dba_json_span_count (given) > 0)
    {
      g_autofree char *respelt = dup_without_percents (engine->dialect, request->sql);

      dba_parameters_free (self->parameters);
      self->parameters = dba_parameters_new (engine->dialect, respelt);
    }

  names = self->parameters->names;
  self->cells = g_new0 (DbaCell, names->len);
  self->texts = g_string_chunk_new (256);

  for (guint i = 0; i < names->len; i++)
    {
      DbaJsonSpan value = find_value (given, names->pdata[i]);

      if (dba_json_span_get_type (value) == DBA_JSON_ABSENT)
        return fail_to_find (names->pdata[i], error);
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
