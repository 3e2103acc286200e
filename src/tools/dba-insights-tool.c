#include "tools/dba-tool-private.h"

#include "base/dba-json.h"
#include "knowledge/dba-insights.h"

#define MAX_ITEMS 32

/* Every topic stays, with lists as long as there is room for. */
static char *
write_within (const DbaInsights *insights, gsize max_bytes)
{
  char *text = NULL;

  for (guint n = MAX_ITEMS; n > 0 && (text == NULL || strlen (text) > max_bytes); n /= 2)
    {
      g_autoptr (GPtrArray) pieces = dba_insights_write (insights, n);

      g_ptr_array_add (pieces, NULL);
      g_free (text);
      text = g_strjoinv ("", (GStrv) pieces->pdata);
    }

  return text;
}

static gboolean
run_database_insights (const DbaInvocation *call, GError **error)
{
  g_autoptr (DbaCatalog) catalog =
      dba_guard_load_catalog (call->guard, FALSE, call->cancellable, error);
  g_autoptr (DbaSummaries) summaries = NULL;
  g_autoptr (DbaLessons) lessons = NULL;
  DbaInsights insights;

  if (catalog == NULL)
    return FALSE;

  summaries = dba_summaries_load (call->guard, catalog);
  lessons = dba_lessons_load_visible (call->guard, call->cancellable, NULL);
  insights = (DbaInsights){ call->guard, summaries, lessons,
                            dba_json_get_string (call->arguments, "query") };
  call->result->text = write_within (&insights, dba_tool_context_get_max_bytes (call->context));
  call->result->data = dba_insights_to_json (&insights, MAX_ITEMS);

  return TRUE;
}

const DbaTool dba_database_insights_tool = {
  .name = "database_insights",
  .description = "Learn the database's purpose, how its tables relate, and its design and "
                 "security concerns. Runs no query.",
  .access = DBA_ACCESS_READ,
  .params =
      (const DbaParam[]){
          { "query", DBA_PARAM_STRING, "The question" },
          { 0 },
      },
  .run = run_database_insights,
};
