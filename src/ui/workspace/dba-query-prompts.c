#include "ui/workspace/dba-query-prompts.h"

#include "app/dba-text.h"
#include "base/dba-markdown.h"

#include <glib/gi18n.h>

#define MAX_LISTED 4

char *
dba_query_prompts_warn (const DbaExcerpt *excerpt)
{
  g_autoptr (GString) body = g_string_new (NULL);
  guint n_found = 0;

  /* Those that touch every row come first, so that a long script cannot hide them. */
  for (DbaRisk risk = DBA_RISK_EVERY_ROW; risk >= DBA_RISK_HIGH; risk--)
    for (guint i = excerpt->first; i < excerpt->first + excerpt->count; i++)
      {
        const DbaScriptStatement *statement = &excerpt->script->statements[i];
        g_autofree char *line = NULL;

        if (statement->risk != risk || ++n_found > MAX_LISTED)
          continue;

        line = dba_text_shorten (statement->sql, 160);
        g_string_append_printf (body, "%s\n", line);
        if (risk == DBA_RISK_EVERY_ROW)
          g_string_append_printf (body, "%s\n", _ ("It has no WHERE, so it affects every row."));
        g_string_append_c (body, '\n');
      }

  if (n_found == 0)
    return NULL;

  if (n_found > MAX_LISTED)
    g_string_append_printf (body,
                            ngettext ("…and %u more statement.\n\n", "…and %u more statements.\n\n",
                                      n_found - MAX_LISTED),
                            n_found - MAX_LISTED);

  return g_strconcat (body->str, _ ("This can remove or overwrite data for good."), NULL);
}

static void
append_block (GString *out, const char *language, const char *text)
{
  dba_markdown_append_block (g_string_append (out, "\n\n"), language, text);
  g_string_truncate (out, out->len - strlen ("\n\n"));
}

char *
dba_query_prompts_ask (const char *request, const DbaExcerpt *excerpt)
{
  GString *question = g_string_new (request);

  append_block (question, "sql",
                excerpt->count == 1 ? excerpt->script->statements[excerpt->first].sql
                                    : excerpt->script->text);
  return g_string_free (question, FALSE);
}

char *
dba_query_prompts_ask_to_fix (DbaRun *run)
{
  const DbaRunRequest *request = dba_run_get_request (run);
  const DbaOutcome *failure = dba_run_get_failure (run);
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (request->guard);
  g_autoptr (GString) question =
      g_string_new (_ ("This statement fails. Fix it, and say what was wrong."));
  int start = 0, end = 0;

  append_block (question, "sql", request->script->statements[failure->index].sql);

  /* An error that points into the statement is about its text. Any other may quote a row, which
   * the model must get through the guard, masked, or not at all. */
  if (policy->exposure == DBA_EXPOSURE_ALL_ROWS
      || dba_script_locate_error (request->script, failure->index, failure->error, &start, &end))
    append_block (question, "", failure->error->message);

  return g_utf8_make_valid (question->str, -1);
}
