#include "cli/dba-turn-printer.h"

#include "agent/dba-response.h"
#include "app/dba-text.h"
#include "base/dba-json.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"
#include "knowledge/dba-recall.h"

#include <glib/gi18n.h>

/* Under an answer that is read rather than piped. */
#define MAX_TABLE_ROWS 20

typedef struct
{
  GPtrArray *steps;
  gboolean streams;
  GString *streamed; /* of the reply that is arriving */
} Printer;

static void
end_line (Printer *printer)
{
  if (printer->streamed->len > 0 && !g_str_has_suffix (printer->streamed->str, "\n"))
    {
      dba_terminal_write (stdout, "\n");
      g_string_append_c (printer->streamed, '\n');
    }
}

static void
end_stream (Printer *printer)
{
  end_line (printer);
  g_string_truncate (printer->streamed, 0);
}

/* The agent may have tidied the text since it streamed. */
static void
end_reply (Printer *printer, const DbaMessage *message)
{
  gboolean was_shown = strstr (printer->streamed->str, message->text) != NULL;

  if (!was_shown)
    {
      end_stream (printer);
      dba_terminal_write (stdout, g_string_assign (printer->streamed, message->text)->str);
    }
  end_stream (printer);
}

static void
note_sources (const DbaStep *step)
{
  JsonArray *sources = step->result ? dba_json_get_array (step->result->data, "sources") : NULL;
  g_autofree char *quoted =
      step->kind == DBA_STEP_BRIEFING ? dba_recall_dup_source (step->message->text) : NULL;

  if (quoted != NULL)
    dba_terminal_note ("%s", quoted);
  for (guint i = 0; i < dba_json_array_get_length (sources); i++)
    {
      JsonObject *source = dba_json_array_get_object (sources, i);
      const char *heading = dba_json_get_string (source, "heading") ?: "";

      dba_terminal_note ("  %s%s%s", dba_json_get_string (source, "file") ?: "",
                         *heading != '\0' ? ", " : "", heading);
    }
}

static void
note_result (const DbaStep *step)
{
  const DbaToolResult *result = step->result;
  g_autoptr (GString) sql = g_string_new (result->sql);

  g_string_replace (sql, "\n", "\n  ", 0);
  if (sql->len > 0)
    dba_terminal_note ("  %s", sql->str);

  if (result->error_code != NULL)
    dba_terminal_note ("  %s", result->error_message);
  else if (result->rows != NULL)
    {
      unsigned long long n_rows = dba_result_get_n_rows (result->rows);

      dba_terminal_note (ngettext ("  %'llu row, %'d ms", "  %'llu rows, %'d ms", n_rows), n_rows,
                         (int) (result->elapsed_us / 1000));
    }
}

static void
event_cb (const DbaEvent *event, gpointer data)
{
  Printer *printer = data;

  if (event->kind == DBA_EVENT_TEXT && printer->streams)
    {
      g_string_append (printer->streamed, event->text);
      dba_terminal_write (stdout, event->text);
    }
  else if (event->kind == DBA_EVENT_STATUS)
    {
      end_line (printer);
      dba_terminal_note ("%s", event->text);
    }
  else if (event->kind == DBA_EVENT_TOOL_STARTED)
    dba_terminal_note ("› %s", event->call->name);
  else if (event->kind == DBA_EVENT_STEP)
    {
      g_ptr_array_add (printer->steps, dba_step_ref (event->step));
      note_sources (event->step);
      if (event->step->route != NULL && event->step->route->format != NULL)
        printer->streams = printer->streams && event->step->route->format->shows_text;
      else if (event->step->kind == DBA_STEP_REPLY && printer->streams)
        end_reply (printer, event->step->message);
      else if (event->step->kind == DBA_STEP_TOOL)
        note_result (event->step);
    }
}

static char *
write_component (const DbaResponse *response, DbaComponents component, guint64 max_rows)
{
  const char *format = component == DBA_COMPONENT_DATA ? "table" : "dataframe";

  if (component == DBA_COMPONENT_SQL)
    return g_strdup (response->query);
  if (!(component & DBA_COMPONENTS_ROWS) || response->result == NULL)
    return dba_parts_dup_text (response->parts, component);

  return dba_result_head_to_string (response->result->rows, dba_format_find (format), NULL,
                                    max_rows);
}

/* Where the format leaves the text out, the rows are the answer, and all are printed. */
static gboolean
print_for_reading (const DbaResponse *response, gboolean streamed, GError **error)
{
  DbaComponents shown = response->unfolded;
  guint64 max_rows = response->shows_text ? MAX_TABLE_ROWS : G_MAXUINT64;
  g_autoptr (GString) out = g_string_new (NULL);
  gboolean follows = response->shows_text;

  if (response->shows_text && !streamed)
    g_string_printf (out, "%s\n", response->text);

  for (const DbaComponentSet *set = dba_components_get_all (); set->id != NULL; set++)
    {
      g_autofree char *text =
          shown & set->components ? write_component (response, set->components, max_rows) : NULL;

      if (text == NULL)
        continue;

      g_string_append (out, follows ? "\n" : "");
      if (dba_response_needs_heading (response, set->components))
        g_string_append_printf (out, "── %s ──\n", _ (set->title));
      g_string_append_printf (out, "%s%s", text, g_str_has_suffix (text, "\n") ? "" : "\n");
      follows = TRUE;
    }
  if (response->report != NULL)
    g_string_append_printf (out, "\n%s", response->report);

  if (!dba_output_print_text (out->str, error))
    return FALSE;

  if (shown & DBA_COMPONENTS_ROWS && response->result != NULL
      && dba_result_get_n_rows (response->result->rows) > max_rows)
    dba_terminal_note (_ ("These are the first %d rows; “ask --output %s” prints them all."),
                       MAX_TABLE_ROWS, shown & DBA_COMPONENT_DATA ? "csv" : "dataframe");
  return TRUE;
}

static gboolean
print_response (const DbaResponse *response, DbaConversation *conversation, const char *format,
                gboolean streamed, GError **error)
{
  g_autofree char *text = NULL;

  if (g_str_equal (format, "json"))
    {
      text = dba_response_to_json (response, dba_conversation_get_id (conversation));
      return dba_output_print (text, error);
    }

  if (response->parts->without_model)
    dba_terminal_note (_ ("Made without a model."));
  for (char **warning = response->warnings; *warning != NULL; warning++)
    dba_terminal_note ("%s", *warning);

  if (g_str_equal (format, "table"))
    return print_for_reading (response, streamed, error);
  if (g_str_equal (format, "markdown"))
    return dba_output_print_text (text = dba_response_to_markdown (response), error);

  /* These formats are for programs, which want nothing but the rows. */
  dba_terminal_say ("%s", response->text);
  return response->result == NULL
         || dba_output_print_rows (response->result->rows, format, G_MAXUINT64, error);
}

gboolean
dba_turn_printer_run (DbaCli *cli, DbaConversation *conversation, GPtrArray *guards,
                      const char *question, const char *format, GError **error)
{
  g_autoptr (GPtrArray) steps = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_step_unref);
  g_autoptr (GString) streamed = g_string_new (NULL);
  g_autofree char *valid = g_strstrip (g_utf8_make_valid (question, -1));
  g_auto (DbaResponse) response = { 0 };
  Printer printer = { steps, isatty (STDOUT_FILENO) && g_str_equal (format, "table"), streamed };
  DbaTurn turn = {
    .question = valid,
    .approver = dba_terminal_get_approver (dba_core_get_settings (cli->core)),
    .func = event_cb,
    .user_data = &printer,
  };
  gboolean done = dba_conversation_ask (conversation, guards, &turn, cli->cancellable, error);

  end_stream (&printer);

  /* An answer that could not be saved is still worth reading. */
  if (dba_response_init (&response, steps)
      && !print_response (&response, conversation, format, printer.streams, done ? error : NULL))
    return FALSE;

  return done;
}
