#include "app/dba-conversation.h"

#include "agent/dba-parts.h"
#include "base/dba-json.h"
#include "base/dba-markdown.h"
#include "table/dba-row-writer.h"

#include <glib/gi18n.h>

#define MAX_ROWS 100

static void
append_rows (GString *out, DbaResult *rows)
{
  g_autofree char *table =
      dba_result_head_to_string (rows, dba_format_find ("markdown"), NULL, MAX_ROWS);
  guint n_shown = MIN (dba_result_get_n_rows (rows), MAX_ROWS);

  g_string_append_printf (out, "%s\n", table);
  if (n_shown < dba_result_get_n_rows (rows) || dba_result_get_state (rows) != DBA_RESULT_COMPLETE)
    {
      g_string_append_printf (out,
                              ngettext ("Only the first %u row is shown.",
                                        "Only the first %u rows are shown.", n_shown),
                              n_shown);
      g_string_append (out, "\n\n");
    }
}

static void
append_result (GString *out, const DbaToolResult *result)
{
  const char *document = dba_json_get_string (result->data, "markdown");

  if (document != NULL)
    g_string_append_printf (out, "%s\n", document);
  if (result->sql == NULL)
    return;

  dba_markdown_append_block (out, "sql", result->sql);
  if (result->rows != NULL && dba_result_get_n_columns (result->rows) > 0)
    append_rows (out, result->rows);
  else
    {
      g_string_append (out, "> ");
      dba_markdown_append_text (out, result->error_message ?: result->text ?: "");
      g_string_append (out, "\n\n");
    }
}

/* A question that has several lines keeps them, since it may hold SQL. */
static void
append_question (GString *out, const char *question)
{
  g_auto (GStrv) parts = g_strsplit (question, "\n", 2);

  g_string_append (out, "## ");
  dba_markdown_append_text (out, parts[0] ?: "");
  g_string_append (out, "\n\n");
  if (parts[0] != NULL && parts[1] != NULL && *g_strchomp (parts[1]) != '\0')
    dba_markdown_append_block (out, "", parts[1]);
}

/* The queries that ran, and their rows, have been written with their own steps. */
static void
append_parts (GString *out, const DbaParts *parts, const DbaRoute *route)
{
  DbaComponents shown = dba_route_get_unfolded (route) & ~DBA_COMPONENT_SQL;

  for (const DbaComponentSet *set = dba_components_get_all (); set->id != NULL; set++)
    {
      g_autofree char *text =
          shown & set->components ? dba_parts_dup_markdown (parts, set->components) : NULL;

      if (text != NULL)
        g_string_append_printf (out, "**%s**\n\n%s\n\n", _ (set->title), text);
    }

  if (parts->without_model)
    g_string_append_printf (out, "*%s*\n\n", _ ("Made without a model."));
}

char *
dba_conversation_to_markdown (DbaConversation *self)
{
  g_autoptr (GPtrArray) steps = dba_conversation_dup_steps (self);
  g_autofree char *title = dba_conversation_dup_title (self);
  g_autofree char *database = dba_conversation_dup_database (self);
  GString *out = g_string_new ("# ");
  const DbaRoute *route = NULL;

  dba_markdown_append_text (out, title ?: _ ("New Conversation"));
  g_string_append (out, "\n\n");
  if (steps->len > 0 && database != NULL)
    {
      g_autoptr (GDateTime) start =
          g_date_time_new_from_unix_local (((DbaStep *) steps->pdata[0])->time / G_USEC_PER_SEC);
      g_autofree char *date = g_date_time_format (start, "%F %R");

      dba_markdown_append_code (out, database);
      g_string_append_printf (out, " · %s\n\n", date);
    }

  for (guint i = 0; i < steps->len; i++)
    {
      const DbaStep *step = steps->pdata[i];

      if (step->kind == DBA_STEP_QUESTION)
        append_question (out, step->message->text);
      else if (step->kind == DBA_STEP_REPLY && *step->message->text != '\0')
        g_string_append_printf (out, "%s\n\n", step->message->text);
      else if (step->kind == DBA_STEP_TOOL)
        append_result (out, step->result);

      route = step->kind == DBA_STEP_QUESTION ? step->route : route;
      if (step->parts != NULL && route != NULL)
        append_parts (out, step->parts, route);
    }

  return g_string_free (g_string_truncate (out, out->len - 1), FALSE);
}
