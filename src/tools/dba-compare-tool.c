#include "tools/dba-tool-private.h"

#include "base/dba-json.h"
#include "guard/dba-guard-compare.h"

#define MAX_EXAMPLES 5

static const char *const sides[] = { "original", "rewrite" };

static void
append_rows (const DbaInvocation *call, GString *text, const DbaComparison *comparison,
             DbaReading **examples)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (call->guard);

  /* Even a count would tell of the data. */
  if (policy->exposure == DBA_EXPOSURE_SCHEMA_ONLY)
    return;

  g_string_append_printf (
      text, "Rows: %" G_GUINT64_FORMAT " in the original, %" G_GUINT64_FORMAT " in the rewrite.\n",
      comparison->n_rows[0], comparison->n_rows[1]);
  for (guint i = 0; i < 2; i++)
    if (examples[i] != NULL)
      {
        g_autofree char *table =
            dba_reading_to_text (examples[i], dba_tool_context_get_max_bytes (call->context) / 4);

        g_string_append_printf (text, "\nOnly in the %s (%" G_GUINT64_FORMAT " in all):\n%s\n",
                                sides[i], comparison->difference.n_rows[i], table);
      }
}

static char *
describe (const DbaInvocation *call, const DbaComparison *comparison, DbaReading **examples)
{
  g_autofree char *reason = dba_comparison_dup_reason (comparison);
  g_autofree char *pace = dba_timing_dup_verdict (&comparison->timing[0], &comparison->timing[1]);
  g_autofree char *original = dba_timing_dup_figure (&comparison->timing[0]);
  g_autofree char *rewrite = dba_timing_dup_figure (&comparison->timing[1]);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < 2; i++)
    if (g_strcmp0 (comparison->sql[i],
                   dba_json_get_string (call->arguments, i ? "rewrite" : "sql")))
      g_string_append_printf (text, "The person changed the %s to:\n%s\n\n", sides[i],
                              comparison->sql[i]);

  g_string_append_printf (text, "%s. %s %s\nThe rewrite: %s. Original %s; rewrite %s.\n",
                          dba_match_get_title (comparison->match), reason,
                          comparison->match < DBA_MATCH_EMPTY ? "That holds for today's data."
                                                              : "Do not call it equivalent.",
                          pace, original, rewrite);
  append_rows (call, text, comparison, examples);
  return g_string_free (text, FALSE);
}

static JsonObject *
build_data (const DbaComparison *comparison)
{
  JsonObject *data = json_object_new ();

  dba_json_set_string (data, "verdict", dba_match_get_verdict (comparison->match));
  dba_json_set_string (data, "reason", dba_match_get_name (comparison->match));
  dba_json_set_string (
      data, "pace",
      dba_pace_get_name (dba_timing_compare (&comparison->timing[0], &comparison->timing[1])));
  for (guint i = 0; i < 2; i++)
    {
      JsonObject *side = dba_json_add_object (data, sides[i]);

      json_object_set_int_member (side, "row_count", comparison->n_rows[i]);
      json_object_set_int_member (side, "unmatched_rows", comparison->difference.n_rows[i]);
      json_object_set_double_member (side, "median_ms",
                                     dba_timing_get_median (&comparison->timing[i]));
      json_object_set_int_member (side, "runs", comparison->timing[i].n_runs);
    }

  json_object_set_object_member (data, "tab", dba_comparison_to_tab_state (comparison));
  return data;
}

static gboolean
run_compare_queries (const DbaInvocation *call, GError **error)
{
  DbaCompareRequest request = {
    .sql = { dba_json_get_string (call->arguments, "sql"),
             dba_json_get_string (call->arguments, "rewrite") },
    .approver = call->context->approver,
    .timeout_ms = call->context->timeout_ms,
    .max_rows = MIN (call->context->max_rows, MAX_EXAMPLES),
  };
  DbaReading *examples[2] = { NULL, NULL };
  g_autoptr (DbaComparison) comparison =
      dba_guard_compare (call->guard, &request, examples, call->cancellable, error);

  call->result->sql = g_strdup (comparison != NULL ? comparison->sql[1] : request.sql[1]);
  if (comparison != NULL)
    {
      call->result->text = describe (call, comparison, examples);
      call->result->data = build_data (comparison);
    }

  g_clear_pointer (&examples[0], dba_reading_free);
  g_clear_pointer (&examples[1], dba_reading_free);
  return comparison != NULL;
}

const DbaTool dba_compare_queries_tool = {
  .name = "compare_queries",
  .description = "Check that a rewritten query gives the same rows, and time both. Call a rewrite "
                 "faster only after this.",
  .access = DBA_ACCESS_ROWS,
  .params =
      (const DbaParam[]){
          { "sql", DBA_PARAM_STRING, "The original", .required = TRUE },
          { "rewrite", DBA_PARAM_STRING, "The rewrite", .required = TRUE },
          { 0 },
      },
  .run = run_compare_queries,
};
