/* A libFuzzer target for InfluxDB's two languages, as the guard reads them. */

#include "engines/flux/dba-flux-flow.h"
#include "engines/flux/dba-flux-rules.h"
#include "engines/influxdb/dba-go-duration.h"
#include "engines/influxdb/dba-influxql-parser.h"
#include "fuzz.h"

extern const DbaEngine dba_flux_engine;
extern const DbaEngine dba_influxdb_engine;

static void
check_influxql (const char *text)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (dba_influxdb_engine.dialect, text, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaInfluxSelect) select = NULL;
  DbaInfluxVerb verb;

  if (tokens == NULL || !dba_tokens_are (tokens, 0, "SELECT EXPLAIN SHOW"))
    return;

  select = dba_influxql_parse (tokens, &verb, &error);
  check_outcome (select != NULL, &error);
}

/* What the agent may run, a person may. */
static void
check_flux (const char *text)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (dba_flux_engine.dialect, text, NULL);
  g_autoptr (DbaAnalysis) agent = dba_analysis_new (&dba_flux_engine, DBA_INTENT_READ);
  g_autoptr (DbaAnalysis) person = dba_analysis_new (&dba_flux_engine, DBA_INTENT_OWN_READ);
  g_autoptr (GError) error = NULL;
  g_autoptr (GHashTable) defined = NULL;
  g_autoptr (GHashTable) own = NULL;
  g_autoptr (DbaFluxFlow) flow = NULL;

  if (tokens == NULL)
    return;

  defined = dba_flux_check (agent, tokens, &error);
  check_outcome (defined != NULL, &error);
  if (defined == NULL)
    return;

  own = dba_flux_check (person, tokens, &error);
  g_assert_no_error (error);
  flow = dba_flux_flow_new (tokens, defined, &error);
  check_outcome (flow != NULL, &error);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_utf8_make_valid ((const char *) data, (gssize) size);

  check_influxql (text);
  check_flux (text);
  dba_go_duration_to_ms (text);
  return 0;
}
