#include "table/dba-json-text.h"

#include "base/dba-json-span.h"

gboolean
dba_json_text_respace (GString *out, const char *text, gsize length, gboolean indent)
{
  DbaJsonSpan span = { 0 };

  if (length == 0 || !g_utf8_validate_len (text, length, NULL)
      || !dba_json_span_parse (&span, text, length, NULL))
    return FALSE;

  dba_json_span_append (span, out, indent);
  return TRUE;
}
