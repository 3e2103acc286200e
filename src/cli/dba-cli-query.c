/* dbagent query: the person's own statements, streamed. */

#include "cli/dba-cli.h"

#include "app/dba-text.h"
#include "base/dba-error.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"
#include "db/dba-engine.h"
#include "engines/dba-export-formats.h"
#include "sql/dba-split.h"

#include <glib/gi18n.h>
#include <unistd.h>

typedef struct
{
  DbaCli *cli;
  DbaGuard *guard;
  const DbaEngine *engine;
  const char *format;
  guint64 limit;
} Query;

static gboolean
print_rows (const Query *query, DbaCursor *cursor, GError **error)
{
  DbaWriteOptions options = { .driver = query->engine->id };
  g_autoptr (GError) cause = NULL;
  g_autoptr (DbaRowWriter) writer = dba_row_writer_new (
      dba_export_format_find (query->format), &options, dba_cursor_get_columns (cursor),
      dba_cursor_get_n_columns (cursor), dba_output_get_stream ());
  const DbaCell *row = NULL;
  guint64 n_rows = 0;

  while ((row = dba_cursor_next (cursor, &cause)) != NULL && n_rows++ < query->limit)
    if (!dba_row_writer_add (writer, row, error))
      return FALSE;

  /* The output is left unfinished, so that JSON that broke off does not parse as a short result. */
  if (cause != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  if (row != NULL)
    dba_terminal_note (_ ("There are more rows than the data limit lets through."));
  return dba_row_writer_finish (writer, row != NULL, dba_cursor_get_elapsed_us (cursor), error);
}

static gboolean
print_outcome (const Query *query, DbaCursor *cursor, GError **error)
{
  g_autoptr (GString) json = g_string_new ("{");
  g_autoptr (GError) cause = NULL;
  long long n_affected = 0;

  if (dba_cursor_next (cursor, &cause) == NULL && cause != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  n_affected = dba_cursor_get_n_affected (cursor);
  if (n_affected >= 0)
    dba_terminal_note (ngettext ("%'lld row affected", "%'lld rows affected", n_affected),
                       n_affected);
  if (!g_str_equal (query->format, "json"))
    return TRUE;

  dba_output_append_text (json, "driver", query->engine->id);
  g_string_append (json,
                   ",\"columns\":[],\"types\":[],\"rows\":[],\"row_count\":0,\"truncated\":false");
  dba_output_append_milliseconds (json, "execution_time_ms", dba_cursor_get_elapsed_us (cursor));
  dba_output_append_name (json, "rows_affected");
  g_string_append_printf (json, n_affected >= 0 ? "%lld}\n" : "null}\n", n_affected);
  return dba_output_print (json->str, error);
}

static gboolean
run_statement (const Query *query, const char *sql, GError **error)
{
  g_autoptr (DbaCursor) cursor = dba_guard_execute_own (query->guard, &(DbaStatement){ .sql = sql },
                                                        query->cli->cancellable, error);

  if (cursor == NULL)
    return FALSE;
  if (dba_cursor_get_cost (cursor) != NULL)
    dba_terminal_note (_ ("Cost: %s"), dba_cursor_get_cost (cursor));

  return dba_cursor_get_n_columns (cursor) > 0 ? print_rows (query, cursor, error)
                                               : print_outcome (query, cursor, error);
}

static gboolean
run_script (const Query *query, const char *script, GError **error)
{
  g_autoptr (GArray) spans = dba_sql_split (query->engine->dialect, script, -1);

  if (spans->len == 0)
    return dba_fail_usage (error, _ ("There is no statement to run"));

  for (guint i = 0; i < spans->len; i++)
    {
      const DbaSpan *span = &g_array_index (spans, DbaSpan, i);
      g_autofree char *sql = g_strndup (script + span->start, span->length);

      if (run_statement (query, sql, error))
        continue;

      if (spans->len > 1)
        g_prefix_error (error, _ ("Statement %u of %u, on line %u: "), i + 1, spans->len,
                        dba_text_get_line (script, script + span->start));
      return FALSE;
    }

  return TRUE;
}

/* Parquet is this command's alone: the others print lists and text. */
static const char *
choose_format (DbaCli *self, GError **error)
{
  if (g_strcmp0 (dba_options_get (self->options, "output"), "parquet") != 0
      || dba_options_has (self->options, "json"))
    return dba_output_get_format (self->options, error);
  if (!isatty (STDOUT_FILENO))
    return "parquet";

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                       _ ("Parquet is not text. Send it to a file, as in > rows.parquet"));
  return NULL;
}

gboolean
dba_cli_run_query (DbaCli *self, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self->core);
  Query query = { self, .format = choose_format (self, error), .limit = G_MAXUINT64 };
  g_autoptr (DbaGuard) guard = NULL;
  g_autofree char *script = NULL;

  if (query.format == NULL || (script = dba_cli_read_operand (self, error)) == NULL
      || (guard = dba_cli_open_database (self, error)) == NULL)
    return FALSE;

  /* The setting of that name is for the agent; only the flag caps the person's own rows. */
  if (dba_options_has (self->options, "data-limit"))
    query.limit = dba_settings_get_int (settings, "limits.data_limit");

  query.guard = guard;
  query.engine = dba_guard_get_engine (query.guard);
  return run_script (&query, script, error);
}
