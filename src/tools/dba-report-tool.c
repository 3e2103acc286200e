#include "tools/dba-tool-private.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "knowledge/dba-report.h"

/* Of the budget, for a section's heading and the line after its rows. */
#define SECTION_BYTES 400

static gboolean
check_sections (DbaReport *report, GError **error)
{
  guint n_statements = 0;

  for (guint i = 0; i < report->sections->len; i++)
    {
      const DbaReportSection *section = report->sections->pdata[i];

      n_statements += section->sql != NULL;
      if (section->wishes != NULL && section->sql == NULL)
        return dba_fail_usage (error, "Section %u: a chart needs \"sql\".", i + 1);
    }

  if (n_statements > 0 && report->sections->len <= DBA_REPORT_MAX_SECTIONS)
    return dba_report_check_figures (report, error);

  return dba_fail_usage (error, "A report has at most %d sections, and at least one with \"sql\".",
                         DBA_REPORT_MAX_SECTIONS);
}

static gboolean
run_sections (const DbaInvocation *call, DbaReport *report, GError **error)
{
  const DbaGuardRequest request = dba_tool_context_make_request (call->context, NULL);

  for (guint i = 0; i < report->sections->len; i++)
    {
      DbaReportSection *section = report->sections->pdata[i];

      if (dba_report_run_section (report, i, call->guard, &request, call->cancellable))
        continue;

      call->result->sql = g_strdup (section->sql);
      call->result->advice = dba_repair_advise (call, section->sql, section->error, NULL);
      g_propagate_prefixed_error (error, g_steal_pointer (&section->error), "Section %u: ", i + 1);
      return FALSE;
    }

  return dba_report_check_cells (report, error);
}

/* Without the prose, into which real values are filled. */
static char *
write_for_model (DbaReport *report, gsize max_bytes)
{
  GString *text = g_string_new ("The person now has the report. Do not repeat it. Its results:\n");
  gsize share = MAX (max_bytes / report->sections->len, 2 * SECTION_BYTES) - SECTION_BYTES;

  for (guint i = 0; i < report->sections->len; i++)
    {
      const DbaReportSection *section = report->sections->pdata[i];
      g_autofree char *rows =
          section->reading != NULL ? dba_reading_to_text (section->reading, share) : NULL;

      if (rows != NULL)
        g_string_append_printf (text, "\nSection %u: %s\n%s\n", i + 1, section->heading ?: "",
                                rows);
    }

  return g_string_free (text, FALSE);
}

static gboolean
run_report (const DbaInvocation *call, GError **error)
{
  g_autoptr (DbaReport) report = dba_report_new (call->arguments);
  g_autofree char *key = g_uuid_string_random ();
  g_autofree char *markdown = NULL;
  DbaToolResult *result = call->result;
  JsonObject *tab = NULL;

  g_free (report->database);
  report->database = g_strdup (result->database);
  if (!check_sections (report, error) || !run_sections (call, report, error))
    return FALSE;

  markdown = dba_report_to_markdown (report, NULL);
  result->text = write_for_model (report, dba_tool_context_get_max_bytes (call->context));
  result->data = json_object_new ();
  dba_json_set_string (result->data, "markdown", markdown);
  tab = dba_json_add_object (result->data, "tab");
  dba_json_set_string (tab, "kind", "document");
  dba_json_set_string (tab, "key", key);
  dba_report_save (report, tab);
  dba_report_keep (report, call->guard, key);

  return TRUE;
}

const DbaTool dba_report_tool = {
  .name = "report",
  .description = "Give the person a report made of several queries and charts.",
  .access = DBA_ACCESS_ROWS,
  .params =
      (const DbaParam[]){
          { "title", DBA_PARAM_STRING, .required = TRUE },
          { "sections", DBA_PARAM_OBJECTS, .required = TRUE },
          { "sections.heading", DBA_PARAM_STRING },
          { "sections.prose", DBA_PARAM_STRING,
            "Type no figures: {column} is filled in from the first row, {column:2} from the "
            "second" },
          { "sections.sql", DBA_PARAM_STRING, "A read-only statement" },
          { "sections.chart", DBA_PARAM_STRING,
            .choices = (const char *const[]){ "bar", "line", "area", "scatter", "pie", "histogram",
                                              NULL } },
          { "sections.x", DBA_PARAM_STRING, "As for the chart tool; likewise y and series" },
          { "sections.y", DBA_PARAM_STRINGS },
          { "sections.series", DBA_PARAM_STRING },
          { 0 },
      },
  .run = run_report,
  .needs_conversation = TRUE,
};
