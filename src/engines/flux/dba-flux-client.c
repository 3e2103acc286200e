#include "engines/flux/dba-flux-client.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-json-cells.h"
#include "sql/dba-lexer.h"

#include <glib/gi18n.h>

#define ANALYSIS_LIMIT (1 << 20)

static const DbaHint hints[] = {
  { "unbounded read", N_ ("Follow from() with range(), as in |> range(start: -24h).") },
  { "unsupported input type", N_ ("Filter by _field first, so that every value is a number.") },
  { "schema collision", N_ ("Fields of different types cannot share a table. Filter by _field, or "
                            "pivot before grouping.") },
  { "type conflict", N_ ("Flux never mixes integers and floats: write 2.0, or use float(v: …).") },
  { "no streaming data", N_ ("End the script with a pipeline that is not given a name.") },
  { "more than one result", N_ ("End each pipeline with a yield(name: …) of its own.") },
  { 0 },
};

GString *
dba_flux_build_path (DbaInflux *client, const char *path)
{
  GString *whole = g_string_new (path);

  dba_web_add_option (whole, "org", dba_address_get_option (client->address, "org") ?: "default");
  return whole;
}

/* The server writes a place as @line:column. */
static void
explain (const char *script, GError **error)
{
  const char *place = NULL;
  char *end = NULL;
  int line = 0;

  if (error == NULL || *error == NULL || !g_error_matches (*error, DBA_ERROR, DBA_ERROR_QUERY))
    return;

  place = strstr ((*error)->message, " @");
  if (place != NULL && (line = strtol (place + 2, &end, 10)) > 0 && *end == ':')
    dba_error_set_position (error, dba_influx_find_position (script, line, atoi (end + 1)));
  dba_driver_add_hint (error, hints);
}

/* An integer goes as text, which keeps its digits. */
static gboolean
append_literal (GString *out, const DbaCell *cell)
{
  g_autoptr (GString) json = g_string_new (NULL);
  gboolean is_integer = FALSE;

  dba_json_append_parameter (json, cell);
  is_integer = json->str[strspn (json->str, "-0123456789")] == '\0';
  g_string_append_printf (out, "{\"type\":\"%sLiteral\",\"value\":%s%s%s}",
                          *json->str == '"'           ? "String"
                          : strchr ("tf", *json->str) ? "Boolean"
                          : is_integer                ? "Integer"
                                                      : "Float",
                          is_integer ? "\"" : "", json->str, is_integer ? "\"" : "");
  return cell->kind != DBA_KIND_NULL;
}

/* Only the hosted service takes "params". Every server takes a syntax tree of options, which is how
 * the vendor's clients bind values. */
static gboolean
append_values (GString *body, const DbaStatement *statement, GError **error)
{
  g_string_append (body, ",\"extern\":{\"imports\":[],\"body\":[");
  for (guint i = 0; i < statement->n_parameters; i++)
    {
      g_string_append_printf (body,
                              "%s{\"type\":\"OptionStatement\",\"assignment\":{\"type\":"
                              "\"VariableAssignment\",\"id\":{\"type\":\"Identifier\",\"name\":"
                              "\"_p%u\"},\"init\":",
                              i > 0 ? "," : "", i + 1);
      if (!append_literal (body, &statement->parameters[i]))
        return dba_driver_fail (error, DBA_ERROR_QUERY, _ ("Flux takes no NULL as a parameter"),
                                NULL, 0);
      g_string_append (body, "}}");
    }

  g_string_append (body, "]}");
  return TRUE;
}

static DbaWebReply *
post (DbaInflux *client, const char *endpoint, const DbaStatement *statement, GError **error)
{
  g_autoptr (GString) path = dba_flux_build_path (client, endpoint);
  g_autoptr (GString) script = g_string_new (NULL);
  g_autoptr (GString) body = g_string_new ("{\"type\":\"flux\",\"query\":");
  guint n = 0;
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, &dba_dialect_flux, statement->sql, -1);
  while (dba_lexer_next (&lexer, &token))
    if (token.kind == DBA_TOKEN_PARAMETER && *token.start == '?')
      g_string_append_printf (script, " _p%u ", ++n);
    else if (!dba_token_is (&token, ";"))
      g_string_append_len (script, token.start, token.length);

  dba_json_append_string (body, script->str, script->len);
  if ((n != statement->n_parameters
       && !dba_driver_fail_parameters (error, n, statement->n_parameters))
      || (n > 0 && !append_values (body, statement, error)))
    return NULL;

  g_string_append (body, ",\"dialect\":{\"header\":true,\"dateTimeFormat\":\"RFC3339Nano\","
                         "\"annotations\":[\"datatype\",\"group\",\"default\"]}}");
  return dba_influx_send (client, &(DbaWebRequest){ NULL, path->str, body->str }, error);
}

DbaFluxReader *
dba_flux_send (DbaInflux *client, const DbaStatement *statement, GError **error)
{
  DbaWebReply *reply = post (client, "/api/v2/query", statement, error);

  explain (statement->sql, error);
  return reply != NULL ? dba_flux_reader_new (reply) : NULL;
}

static gboolean
end_asking (DbaInflux *client, GError *failure, GError **error)
{
  dba_watch_explain (client->watch, &failure);
  dba_watch_clear (client->watch);
  if (failure != NULL)
    g_propagate_error (error, failure);

  return failure == NULL;
}

gboolean
dba_flux_ask (DbaSession *session, const DbaStatement *statement, DbaFluxRowFunc func,
              gpointer user_data, GCancellable *cancellable, GError **error)
{
  DbaInflux *client = dba_session_get_native (session);
  g_autoptr (DbaFluxReader) reader = NULL;
  GError *failure = NULL;

  dba_watch_start (client->watch, cancellable, statement->timeout_ms ?: DBA_DEFAULT_TIMEOUT_MS);
  reader = dba_flux_send (client, statement, &failure);
  while (reader != NULL && dba_flux_reader_next (reader, &failure))
    func (reader, user_data);

  return end_asking (client, failure, error);
}

static void
read_faults (DbaWebReply *reply, const char *script, GError **error)
{
  g_autoptr (GString) body = dba_web_reply_read_all (reply, ANALYSIS_LIMIT, error);
  g_autofree char *message = NULL;
  DbaJsonSpan fault = { 0 };

  if (body == NULL || !dba_json_span_parse (&fault, body->str, body->len, error))
    return;

  fault = dba_json_span_get_element (dba_json_span_get (fault, "errors"), 0);
  if ((message = dba_json_span_dup_text (dba_json_span_get (fault, "message"))) != NULL)
    dba_driver_fail (error, DBA_ERROR_QUERY, message, NULL,
                     dba_influx_find_position (
                         script, dba_json_span_get_int (dba_json_span_get (fault, "line"), 0),
                         dba_json_span_get_int (dba_json_span_get (fault, "column"), 0)));
}

gboolean
dba_flux_compile (DbaSession *session, const DbaStatement *statement, GCancellable *cancellable,
                  GError **error)
{
  DbaInflux *client = dba_session_get_native (session);
  g_autoptr (DbaWebReply) reply = NULL;
  GError *failure = NULL;

  dba_watch_start (client->watch, cancellable, statement->timeout_ms ?: DBA_DEFAULT_TIMEOUT_MS);
  if ((reply = post (client, "/api/v2/query/analyze", statement, &failure)) != NULL)
    read_faults (reply, statement->sql, &failure);

  return end_asking (client, failure, error);
}
