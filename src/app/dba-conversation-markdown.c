#include "app/dba-conversation.h"

#include "base/dba-json.h"
#include "base/dba-markdown.h"
#include "table/dba-row-writer.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#define MAX_ROWS 100

static void
append_rows (GString *out, DbaResult *rows)
{
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  g_autoptr (DbaRowWriter) writer =
      dba_row_writer_new (dba_format_find ("markdown"), &(DbaWriteOptions){ 0 },
                          dba_result_get_columns (rows), dba_result_get_n_columns (rows), memory);
  guint n_shown = MIN (dba_result_get_n_rows (rows), MAX_ROWS);

  for (guint row = 0; row < n_shown; row++)
    dba_row_writer_add (writer, dba_row_reader_get (reader, row), NULL);
  dba_row_writer_finish (writer, FALSE, 0, NULL);

  g_string_append_len (out, g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (memory)),
                       g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (memory)));
  g_string_append_c (out, '\n');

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

char *
dba_conversation_to_markdown (DbaConversation *self)
{
  g_autoptr (GPtrArray) steps = dba_conversation_dup_steps (self);
  g_autofree char *title = dba_conversation_dup_title (self);
  g_autofree char *database = dba_conversation_dup_database (self);
  GString *out = g_string_new ("# ");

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
    }

  return g_string_free (g_string_truncate (out, out->len - 1), FALSE);
}
