#include "engines/elasticsearch/dba-elastic-request.h"

#include "base/dba-error.h"
#include "db/dba-json-cells.h"
#include "sql/dba-lexer.h"

#include <glib/gi18n.h>

void
dba_elastic_request_free (DbaElasticRequest *self)
{
  g_free (self->method);
  g_free (self->path);
  g_free (self->options);
  g_free (self->index);
  g_string_free (self->text, TRUE);
  g_free (self);
}

/* A blank for each character, so that a position in the body is one in the statement. */
static void
append_blanks (GString *text, const DbaToken *token)
{
  for (gsize i = 0; i < token->length; i++)
    if ((token->start[i] & 0xC0) != 0x80)
      g_string_append_c (text, ' ');
}

static void
set_path (DbaElasticRequest *self, const DbaToken *token)
{
  g_autofree char *written = g_strndup (token->start, token->length);
  g_autofree char *escaped =
      g_uri_escape_string (written, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "?%", FALSE);

  self->path = g_strconcat (*escaped == '/' ? "" : "/", escaped, NULL);
}

static gboolean
read_tokens (DbaElasticRequest *self, const char *statement, const DbaRun *run, GError **error)
{
  guint n_parameters = 0;
  gboolean in_body = FALSE;
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, &dba_dialect_elastic, statement, -1);
  while (dba_lexer_next (&lexer, &token))
    if (token.kind == DBA_TOKEN_SPACE)
      g_string_append_len (self->text, token.start, token.length);
    else if (token.kind == DBA_TOKEN_COMMENT || dba_token_is (&token, ";"))
      append_blanks (self->text, &token);
    else if (!in_body && self->method == NULL && dba_token_is_any (&token, DBA_REQUEST_METHODS))
      {
        self->method = g_ascii_strup (token.start, token.length);
        append_blanks (self->text, &token);
      }
    else if (!in_body && self->method != NULL && self->path == NULL && *token.start != '{')
      {
        set_path (self, &token);
        append_blanks (self->text, &token);
      }
    else
      {
        in_body = TRUE;
        if (token.kind != DBA_TOKEN_PARAMETER || token.length > 1)
          g_string_append_len (self->text, token.start, token.length);
        else if (n_parameters++ < (run != NULL ? run->n_parameters : 0))
          dba_json_append_parameter (self->text, &run->parameters[n_parameters - 1]);
        else
          g_string_append_c (self->text, '1');
      }

  return run == NULL || n_parameters == run->n_parameters
         || dba_driver_fail_parameters (error, n_parameters, run->n_parameters);
}

/* The whole path counts, never its end alone: POST /a/_doc/_search stores a document. */
static void
read_path (DbaElasticRequest *self)
{
  g_auto (GStrv) halves = g_strsplit (self->path, "?", 2);
  g_auto (GStrv) parts = g_strsplit (halves[0] + 1, "/", -1);
  guint n_parts = g_strv_length (parts);
  g_autofree char *index = n_parts == 2 ? g_uri_unescape_string (parts[0], NULL) : NULL;
  gboolean is_get = g_str_equal (self->method, "GET") || g_str_equal (self->method, "HEAD");
  gboolean may_search =
      (g_str_equal (self->method, "GET") || g_str_equal (self->method, "POST"))
      && (n_parts == 1 || (index != NULL && (*index != '_' || g_str_equal (index, "_all"))));

  self->action = is_get ? DBA_ELASTIC_LOOK : DBA_ELASTIC_OTHER;
  self->has_lines =
      g_str_has_suffix (halves[0], "/_bulk") || g_str_has_suffix (halves[0], "/_msearch");
  if (halves[1] != NULL && !g_str_equal (halves[1], "pretty"))
    self->options = g_strdup (halves[1]);

  if (may_search && g_str_equal (parts[n_parts - 1], "_search"))
    self->action = DBA_ELASTIC_SEARCH;
  else if (may_search && g_str_equal (parts[n_parts - 1], "_count"))
    self->action = DBA_ELASTIC_COUNT;
  if (self->action <= DBA_ELASTIC_COUNT)
    self->index = g_steal_pointer (&index);
}

static gboolean
fail_form (const char *message, GError **error)
{
  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_QUERY, message);
  dba_error_set_hint (error, "%s",
                      _ ("Write one JSON object, such as {\"index\": \"logs\", \"query\": "
                         "{\"match_all\": {}}}, or a request such as GET /logs/_search."));
  return FALSE;
}

static gboolean
read_index (DbaElasticRequest *self, GError **error)
{
  DbaJsonSpan given = dba_json_span_get (self->body, "index");
  g_autoptr (GString) names = g_string_new (NULL);
  gboolean is_text = TRUE;

  if (dba_json_span_get_type (given) == DBA_JSON_ABSENT)
    return TRUE;

  /* A number here may be a parameter, whose value the guard does not see. */
  if (dba_json_span_get_type (given) == DBA_JSON_STRING)
    dba_json_span_append_text (given, names);
  for (DbaJsonSpan name = { 0 }; dba_json_span_next (given, NULL, &name);)
    {
      is_text &= dba_json_span_get_type (name) == DBA_JSON_STRING;
      dba_json_span_append_text (name, g_string_append (names, names->len > 0 ? "," : ""));
    }

  if (!is_text || names->len == 0
      || (self->index != NULL && !g_str_equal (self->index, names->str)))
    return fail_form (_ ("The index must be named once, as text"), error);

  g_free (self->index);
  self->index = g_utf8_make_valid (names->str, names->len);
  return TRUE;
}

static gboolean
read_body (DbaElasticRequest *self, GError **error)
{
  char first = self->text->str[strspn (self->text->str, " \t\r\n")];

  if (self->has_lines)
    {
      g_string_erase (self->text, 0, strspn (self->text->str, " \t\r\n"));
      g_string_truncate (self->text, strlen (g_strchomp (self->text->str)));
      g_string_append_c (self->text, '\n');
      return TRUE;
    }

  if (first == '\0' && self->method != NULL)
    return TRUE;
  if (first != '{')
    return fail_form (_ ("This is neither a search nor a request"), error);

  return dba_json_span_parse (&self->body, self->text->str, self->text->len, error)
         && (self->action > DBA_ELASTIC_COUNT || read_index (self, error));
}

DbaElasticRequest *
dba_elastic_request_new (const char *statement, const DbaRun *run, GError **error)
{
  g_autoptr (DbaElasticRequest) self = g_new0 (DbaElasticRequest, 1);

  self->text = g_string_new (NULL);
  if (!read_tokens (self, statement, run, error)
      || (self->method != NULL && self->path == NULL
          && !fail_form (_ ("The request has no path"), error)))
    return NULL;

  if (self->path != NULL)
    read_path (self);

  return read_body (self, error) ? g_steal_pointer (&self) : NULL;
}

DbaElasticShape
dba_elastic_request_get_shape (const DbaElasticRequest *self)
{
  if (self->action == DBA_ELASTIC_COUNT)
    return DBA_ELASTIC_TOTAL;
  if (dba_json_span_count (dba_elastic_get_aggregations (self->body)) > 0)
    return DBA_ELASTIC_BUCKETS;

  return dba_json_span_get_int (dba_json_span_get (self->body, "size"), -1) == 0 ? DBA_ELASTIC_TOTAL
                                                                                 : DBA_ELASTIC_HITS;
}

GString *
dba_elastic_request_open_body (const DbaElasticRequest *self, const char *const *skipped)
{
  GString *text = g_string_new ("{");

  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (self->body, &key, &value);)
    {
      g_autofree char *name = dba_json_span_dup_text (key);

      if (g_str_equal (name, "index") || (skipped != NULL && g_strv_contains (skipped, name)))
        continue;

      g_string_append_len (text, key.text, value.text + value.length - key.text);
      g_string_append_c (text, ',');
    }

  return text;
}

void
dba_elastic_close_object (GString *text)
{
  g_string_truncate (text, text->len - (text->str[text->len - 1] == ','));
  g_string_append_c (text, '}');
}

DbaJsonSpan
dba_elastic_get_aggregations (DbaJsonSpan parent)
{
  DbaJsonSpan found = dba_json_span_get (parent, "aggs");

  return found.length > 0 ? found : dba_json_span_get (parent, "aggregations");
}

char *
dba_elastic_dup_aggregation_type (DbaJsonSpan aggregation, DbaJsonSpan *settings)
{
  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (aggregation, &key, &value);)
    if (key.length > 0 && !dba_json_span_equals (key, "aggs")
        && !dba_json_span_equals (key, "aggregations") && !dba_json_span_equals (key, "meta"))
      {
        if (settings != NULL)
          *settings = value;
        return dba_json_span_dup_text (key);
      }

  return g_strdup ("");
}
