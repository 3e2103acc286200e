/* A health report as text and as JSON. */

#include "db/dba-health.h"

#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "table/dba-row-writer.h"

#include <glib/gi18n.h>

#define MAX_ROWS 10
#define MAX_QUERY_CHARS 600

/* Within a budget, so that hundreds of one kind do not crowd out the others. */
#define MAX_OF_A_KIND 5
#define BYTES_FOR_OMISSIONS 300

static const char *const status_names[] = { "complete", "partial", "unavailable", "skipped" };

static void
append_line (GString *text, const char *label, const char *value)
{
  g_autoptr (GString) indented = g_string_new (value);

  g_string_replace (indented, "\n", "\n     ", 0);
  if (value != NULL)
    g_string_append_printf (text, "   %s %s\n", label, indented->str);
}

static void
append_finding (GString *text, const DbaHealthFinding *finding, const DbaHealthFinding *previous,
                guint number)
{
  g_autoptr (GString) query = g_string_new (NULL);

  if (finding->query != NULL)
    dba_cell_append_display (&(DbaCell){ finding->query, strlen (finding->query), DBA_KIND_TEXT },
                             query, MAX_QUERY_CHARS);

  g_string_append_printf (text, "\n%u. [%s] %s\n   %s\n", number,
                          dba_severity_get_name (finding->severity), finding->title,
                          finding->evidence);
  append_line (text, _ ("Statement:"), query->len > 0 ? query->str : NULL);
  append_line (text, _ ("Fix:"), finding->sql);
  append_line (text, _ ("Trade-off:"),
               previous != NULL && g_str_equal (previous->trade_off, finding->trade_off)
                   ? _ ("As above.")
                   : finding->trade_off);
}

static void
append_findings (GString *text, const DbaHealthReport *report, gsize max_bytes)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) kinds = g_string_new (NULL);
  const DbaHealthFinding *previous = NULL;
  guint n_shown = 0;
  gboolean is_full = FALSE;

  for (guint i = 0; i < report->findings->len; i++)
    {
      const DbaHealthFinding *finding = report->findings->pdata[i];
      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, finding->kind)) + 1;
      gsize before = text->len;

      g_hash_table_insert (counts, (gpointer) finding->kind, GUINT_TO_POINTER (count));
      if (max_bytes == 0 || (!is_full && count <= MAX_OF_A_KIND))
        append_finding (text, finding, previous, n_shown + 1);
      if (max_bytes > 0 && text->len > max_bytes && n_shown > 0)
        {
          is_full |= text->len > before;
          g_string_truncate (text, before);
        }

      if (text->len > before)
        {
          previous = finding;
          n_shown++;
        }
      else if (strstr (kinds->str, finding->kind) == NULL)
        g_string_append_printf (kinds, "%s%s", kinds->len > 0 ? ", " : "", finding->kind);
    }

  if (n_shown < report->findings->len)
    g_string_append_printf (text, "\nLeft out for length, but on the Health page: %u more (%s).\n",
                            report->findings->len - n_shown, kinds->str);
}

static void
append_record (GString *text, DbaResult *rows)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  const DbaCell *cells = dba_row_reader_get (reader, 0);

  for (guint i = 0; i < dba_result_get_n_columns (rows); i++)
    if (cells[i].kind != DBA_KIND_NULL)
      {
        const char *name = dba_result_get_columns (rows)[i].name;
        g_autofree char *value = dba_cell_dup_text (&cells[i]);
        g_autofree char *shown = dba_health_format_value (name, value);

        g_string_append_printf (text, "%s: %s\n", dba_health_get_figure_title (name), shown);
      }
}

static void
append_table (GString *text, DbaResult *rows, const char *format)
{
  guint64 n_rows = dba_result_get_n_rows (rows);
  g_autofree char *table =
      dba_result_head_to_string (rows, dba_format_find (format), NULL, MAX_ROWS);

  g_string_append (text, table);
  if (n_rows > MAX_ROWS)
    g_string_append_printf (text,
                            ngettext ("These are the first %u of %'u row.\n",
                                      "These are the first %u of %'u rows.\n", n_rows),
                            MAX_ROWS, (guint) n_rows);
}

static void
append_section (GString *text, const DbaHealthSection *section, const char *format)
{
  g_string_append_printf (text, "\n## %s\n", section->title);
  if (section->status == DBA_SECTION_COMPLETE && section->note != NULL)
    g_string_append_printf (text, "%s\n", section->note);

  if (dba_result_get_n_rows (section->rows) == 0)
    g_string_append_printf (text, "%s\n", _ ("Nothing to list."));
  else if (section->is_record)
    append_record (text, section->rows);
  else
    append_table (text, section->rows, format);
}

/* What was not seen matters as much as what was found, so it is never cut. */
static char *
list_gaps (const DbaHealthReport *report)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < report->sections->len; i++)
    {
      const DbaHealthSection *section = report->sections->pdata[i];

      if (section->status == DBA_SECTION_COMPLETE)
        continue;
      if (text->len == 0)
        g_string_append_printf (text, "\n## %s\n", _ ("Not checked, or only in part"));
      g_string_append_printf (text, "- %s: %s\n", section->title, section->note);
    }

  return g_string_free (text, FALSE);
}

char *
dba_health_report_to_text (const DbaHealthReport *self, const char *format, gsize max_bytes)
{
  g_autofree char *summary = dba_health_report_dup_summary (self);
  g_autofree char *gaps = list_gaps (self);
  g_autoptr (GString) omitted = g_string_new (NULL);
  gsize room = max_bytes - MIN (max_bytes / 2, BYTES_FOR_OMISSIONS);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s: %s\n", self->server, summary);
  append_findings (text, self, room - MIN (room * 3 / 4, strlen (gaps) + BYTES_FOR_OMISSIONS));
  g_string_append (text, gaps);

  for (guint i = 0; i < self->sections->len; i++)
    {
      const DbaHealthSection *section = self->sections->pdata[i];
      gsize before = text->len;

      if (section->rows == NULL)
        continue;

      append_section (text, section, format);
      if (max_bytes > 0 && text->len > room)
        {
          g_string_truncate (text, before);
          g_string_append_printf (omitted, "%s%s", omitted->len > 0 ? ", " : "", section->id);
        }
    }

  if (omitted->len > 0)
    g_string_append_printf (text, "\nChecked, with figures left out for length: %s.\n",
                            omitted->str);

  return g_string_free (text, FALSE);
}

/* The names and values come in pairs, up to a NULL name. The object is left open. */
G_GNUC_NULL_TERMINATED static void
open_object (GString *json, ...)
{
  const char *name = NULL;
  va_list pairs;

  g_string_append (json, json->len > 0 && json->str[json->len - 1] == '}' ? ",{" : "{");
  va_start (pairs, json);
  while ((name = va_arg (pairs, const char *)) != NULL)
    {
      const char *value = va_arg (pairs, const char *);

      g_string_append_printf (json, "%s\"%s\":", json->str[json->len - 1] == '{' ? "" : ",", name);
      if (value != NULL)
        dba_json_append_string (json, value, -1);
      else
        g_string_append (json, "null");
    }
  va_end (pairs);
}

char *
dba_health_report_to_json (const DbaHealthReport *self, gboolean with_rows)
{
  GString *json = g_string_new (NULL);

  open_object (json, "driver", self->engine->id, "server", self->server, NULL);
  g_string_append_printf (json, ",\"deep\":%s,\"execution_time_ms\":%u,\"findings\":[",
                          self->deep ? "true" : "false", (guint) (self->elapsed_us / 1000));
  for (guint i = 0; i < self->findings->len; i++)
    {
      const DbaHealthFinding *f = self->findings->pdata[i];

      open_object (json, "kind", f->kind, "severity", dba_severity_get_name (f->severity),
                   "section", f->section, "schema", f->schema, "table", f->table, "object",
                   f->object, "title", f->title, "evidence", f->evidence, "query", f->query, "sql",
                   f->sql, "trade_off", f->trade_off, NULL);
      g_string_append_c (json, '}');
    }

  g_string_append (json, "],\"sections\":[");
  for (guint i = 0; i < self->sections->len; i++)
    {
      const DbaHealthSection *section = self->sections->pdata[i];
      g_autofree char *rows = NULL;

      open_object (json, "id", section->id, "title", section->title, "status",
                   status_names[section->status], "note", section->note, NULL);
      if (with_rows && section->rows != NULL)
        rows = dba_result_to_string (section->rows, dba_format_find ("json"), NULL);
      if (with_rows)
        g_string_append_printf (json, ",\"rows\":%s", rows != NULL ? g_strchomp (rows) : "null");
      g_string_append_c (json, '}');
    }

  return g_string_free (g_string_append (json, "]}"), FALSE);
}
