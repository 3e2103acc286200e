/* A libFuzzer target for JSON that is read in place, and the Elasticsearch requests made of it. */

#include "base/dba-json-span.h"
#include "engines/elasticsearch/dba-elastic-request.h"
#include "engines/elasticsearch/dba-elastic-rules.h"
#include "fuzz.h"

static void
walk (DbaJsonSpan span)
{
  guint count = 0;

  check_text (dba_json_span_dup_text (span));
  dba_json_span_get_int (span, 0);
  dba_json_span_get_double (span, 0);
  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (span, &key, &value); count++)
    {
      check_text (dba_json_span_dup_text (key));
      walk (value);
    }

  g_assert_cmpuint (dba_json_span_count (span), ==, count);
}

/* Indenting loses no token. */
static void
check_spacing (DbaJsonSpan span)
{
  g_autoptr (GString) tight = g_string_new (NULL);
  g_autoptr (GString) indented = g_string_new (NULL);
  g_autoptr (GString) again = g_string_new (NULL);

  dba_json_span_append (span, tight, FALSE);
  dba_json_span_append (span, indented, TRUE);
  g_assert_true (dba_json_span_parse (&span, indented->str, (gssize) indented->len, NULL));
  dba_json_span_append (span, again, FALSE);
  g_assert_true (g_string_equal (tight, again));
}

static void
check_request (const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaElasticRequest) request = dba_elastic_request_new (text, NULL, &error);
  g_autoptr (DbaElasticUse) use = NULL;
  g_autoptr (GString) body = NULL;
  DbaJsonSpan sent;

  check_outcome (request != NULL, &error);
  if (request == NULL || request->action != DBA_ELASTIC_SEARCH)
    return;

  dba_elastic_request_get_shape (request);
  use = dba_elastic_use_new (request->body, &error);
  check_outcome (use != NULL, &error);

  body = dba_elastic_request_open_body (request, (const char *[]){ "size", NULL });
  dba_elastic_close_object (body);
  g_assert_true (dba_json_span_parse (&sent, body->str, (gssize) body->len, NULL));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_utf8_make_valid ((const char *) data, (gssize) size);
  g_autoptr (GError) error = NULL;
  DbaJsonSpan span;

  if (dba_json_span_parse (&span, (const char *) data, (gssize) size, &error))
    {
      walk (span);
      check_spacing (span);
    }

  check_request (text);
  return 0;
}
