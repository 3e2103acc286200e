#include "tools/mcp/dba-mcp-transport.h"

/* We declare no capability, so a server may ask for nothing but a sign of life. */
static char *
dup_answer (DbaJsonSpan id, DbaJsonSpan method)
{
  return g_strdup_printf ("{\"jsonrpc\":\"2.0\",\"id\":%.*s,%s}", (int) id.length, id.text,
                          dba_json_span_equals (method, "ping")
                              ? "\"result\":{}"
                              : "\"error\":{\"code\":-32601,\"message\":\"Method not found\"}");
}

/* What is not JSON is passed over, as many servers print a greeting. */
gboolean
dba_mcp_is_reply (const char *text, gint64 id, char **answer)
{
  DbaJsonSpan message = { 0 }, method, its_id;

  if (!dba_json_span_parse (&message, text, -1, NULL))
    return FALSE;

  method = dba_json_span_get (message, "method");
  its_id = dba_json_span_get (message, "id");
  if (method.text == NULL)
    return dba_json_span_get_int (its_id, -1) == id;

  if (dba_json_span_get_type (its_id) == DBA_JSON_NUMBER
      || dba_json_span_get_type (its_id) == DBA_JSON_STRING)
    *answer = dup_answer (its_id, method);
  return FALSE;
}
