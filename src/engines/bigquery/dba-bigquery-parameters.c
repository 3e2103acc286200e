/* Values for "?", or for each "@name" in the order in which the names first appear. */

#include "engines/bigquery/dba-bigquery.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "sql/dba-tokens.h"

#include <glib/gi18n.h>

static gboolean
matches (const char *pattern, const char *text)
{
  return g_regex_match_simple (pattern, text, G_REGEX_RAW, 0);
}

/* The narrowest that holds it exactly. Text becomes a date or a time where one is expected. */
static const char *
choose_type (DbaKind kind, const char *text)
{
  if (kind != DBA_KIND_NUMBER || !matches ("\\A-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?\\z", text))
    return "STRING";
  if (g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, NULL, NULL))
    return "INT64";
  if (matches ("\\A-?\\d{1,29}(\\.\\d{1,9})?\\z", text))
    return "NUMERIC";

  return matches ("\\A-?\\d{1,38}(\\.\\d{1,38})?\\z", text) ? "BIGNUMERIC" : "FLOAT64";
}

static gboolean
add_parameter (JsonArray *list, const char *name, const DbaCell *cell, GError **error)
{
  JsonObject *parameter = dba_json_array_add_object (list);
  JsonObject *type = dba_json_add_object (parameter, "parameterType");
  JsonObject *value = dba_json_add_object (parameter, "parameterValue");
  gboolean is_binary = cell->kind == DBA_KIND_BINARY;
  g_autofree char *text = is_binary ? g_base64_encode ((const guchar *) cell->text, cell->length)
                                    : dba_cell_dup_text (cell);
  gboolean truth = FALSE;
  gboolean is_truth = cell->kind == DBA_KIND_BOOLEAN && dba_cell_to_boolean (cell, &truth);

  if (!is_binary && text != NULL && !g_utf8_validate_len (cell->text, cell->length, NULL))
    return dba_driver_fail (error, DBA_ERROR_QUERY,
                            _ ("A text parameter must be UTF-8, without NUL characters."), NULL, 0);

  dba_json_set_string (parameter, "name", name);
  dba_json_set_string (type, "type",
                       is_binary  ? "BYTES"
                       : is_truth ? "BOOL"
                                  : choose_type (cell->kind, text));
  if (text == NULL)
    json_object_set_null_member (value, "value");
  else
    dba_json_set_string (value, "value", !is_truth ? text : truth ? "true" : "false");

  return TRUE;
}

static gboolean
is_same_name (gconstpointer a, gconstpointer b)
{
  return a != NULL && g_ascii_strcasecmp (a, b) == 0;
}

/* A question mark's name is NULL. */
static GPtrArray *
list_names (const char *sql)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (&dba_dialect_bigquery, sql);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < tokens->length; i++)
    {
      const DbaToken *token = dba_tokens_get (tokens, i);
      g_autofree char *name = NULL;

      if (token->kind != DBA_TOKEN_PARAMETER)
        continue;

      name = *token->start == '@' ? g_strndup (token->start + 1, token->length - 1) : NULL;
      if (name == NULL || !g_ptr_array_find_with_equal_func (names, name, is_same_name, NULL))
        g_ptr_array_add (names, g_steal_pointer (&name));
    }

  return names;
}

gboolean
dba_bigquery_add_parameters (JsonObject *query, const DbaStatement *statement, GError **error)
{
  g_autoptr (GPtrArray) names = NULL;
  JsonArray *list = NULL;

  if (statement->n_parameters == 0)
    return TRUE;

  names = list_names (statement->sql);
  if (names->len != statement->n_parameters)
    return dba_driver_fail_parameters (error, names->len, statement->n_parameters);

  dba_json_set_string (query, "parameterMode", names->pdata[0] != NULL ? "NAMED" : "POSITIONAL");
  list = dba_json_add_array (query, "queryParameters");
  for (guint i = 0; i < names->len; i++)
    if (!add_parameter (list, names->pdata[i], &statement->parameters[i], error))
      return FALSE;

  return TRUE;
}
