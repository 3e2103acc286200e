#include "db/dba-health.h"

#include "table/dba-number.h"

#include <glib/gi18n.h>

static void
finding_free (gpointer data)
{
  DbaHealthFinding *self = data;

  g_free (self->schema);
  g_free (self->table);
  g_free (self->object);
  g_free (self->title);
  g_free (self->evidence);
  g_free (self->trade_off);
  g_free (self->sql);
  g_free (self->query);
  g_free (self);
}

static void
section_free (gpointer data)
{
  DbaHealthSection *self = data;

  g_free (self->note);
  g_clear_object (&self->rows);
  g_free (self);
}

DbaHealthReport *
dba_health_report_new (void)
{
  DbaHealthReport *self = g_new0 (DbaHealthReport, 1);

  self->findings = g_ptr_array_new_with_free_func (finding_free);
  self->sections = g_ptr_array_new_with_free_func (section_free);
  return self;
}

void
dba_health_report_free (DbaHealthReport *self)
{
  g_free (self->server);
  g_ptr_array_unref (self->findings);
  g_ptr_array_unref (self->sections);
  g_free (self);
}

static guint
count_findings (const DbaHealthReport *self, DbaSeverity severity)
{
  guint count = 0;

  for (guint i = 0; i < self->findings->len; i++)
    count += ((DbaHealthFinding *) self->findings->pdata[i])->severity == severity;

  return count;
}

guint
dba_health_report_count_sections (const DbaHealthReport *self, DbaSectionStatus status)
{
  guint count = 0;

  for (guint i = 0; i < self->sections->len; i++)
    count += ((DbaHealthSection *) self->sections->pdata[i])->status == status;

  return count;
}

char *
dba_health_report_dup_summary (const DbaHealthReport *self)
{
  GString *text = g_string_new (NULL);

  for (DbaSeverity severity = DBA_SEVERITY_CRITICAL; severity > 0; severity--)
    {
      guint n = count_findings (self, severity);

      if (n == 0)
        continue;

      g_string_append (text, text->len > 0 ? ", " : "");
      g_string_append_printf (text,
                              severity == DBA_SEVERITY_CRITICAL
                                  ? ngettext ("%'u critical problem", "%'u critical problems", n)
                              : severity == DBA_SEVERITY_WARNING
                                  ? ngettext ("%'u warning", "%'u warnings", n)
                                  : ngettext ("%'u suggestion", "%'u suggestions", n),
                              n);
    }

  if (text->len == 0)
    g_string_append (text, _ ("No problems found"));

  return g_string_free (text, FALSE);
}

const char *
dba_severity_get_name (DbaSeverity severity)
{
  static const char *const names[] = { "notice", "warning", "critical" };

  return names[severity - DBA_SEVERITY_NOTICE];
}

static char *
format_seconds (double seconds)
{
  guint n = MAX (seconds, 0);

  if (n >= 2 * 86400)
    return g_strdup_printf (ngettext ("%'u day", "%'u days", n / 86400), n / 86400);
  if (n >= 2 * 3600)
    return g_strdup_printf (ngettext ("%u hour", "%u hours", n / 3600), n / 3600);
  if (n >= 2 * 60)
    return g_strdup_printf (ngettext ("%u minute", "%u minutes", n / 60), n / 60);

  return g_strdup_printf (ngettext ("%u second", "%u seconds", n), n);
}

static char *
format_milliseconds (double ms)
{
  if (ms >= 10000)
    return format_seconds (ms / 1000);

  return ms >= 1000 ? g_strdup_printf (_ ("%.1f seconds"), ms / 1000)
                    : g_strdup_printf (_ ("%.3g ms"), MIN (ms, 999));
}

char *
dba_health_format_value (const char *column, const char *value)
{
  double number = g_ascii_strtod (value, NULL);
  GString *text = NULL;
  DbaNumber parsed;

  if (g_str_has_suffix (column, "_name") || g_str_has_suffix (column, "_table")
      || !dba_number_parse (&parsed, value, strlen (value)))
    {
      text = g_string_new (NULL);
      dba_cell_append_display (&(DbaCell){ value, strlen (value), DBA_KIND_TEXT }, text, 300);
      return g_string_free (text, FALSE);
    }

  if (g_str_has_suffix (column, "_bytes"))
    return g_format_size (MAX (number, 0));
  if (g_str_has_suffix (column, "_seconds"))
    return format_seconds (number);
  if (g_str_has_suffix (column, "_ms"))
    return format_milliseconds (number);
  if (g_str_has_suffix (column, "_percent"))
    return g_strdup_printf (_ ("%.4g%%"), number);

  return g_strdup_printf ("%'.15g", number);
}

const char *
dba_health_get_figure_title (const char *column)
{
  static const char *const titles[][2] = {
    { "active", N_ ("Running a statement") },
    { "auto_vacuum", N_ ("Automatic vacuum") },
    { "autovacuum", N_ ("Automatic vacuum") },
    { "cache_bytes", N_ ("Size of the cache") },
    { "connection_limit", N_ ("Limit") },
    { "connections", N_ ("Connections") },
    { "deadlocks", N_ ("Deadlocks") },
    { "free_bytes", N_ ("Free space") },
    { "free_page_waits", N_ ("Waits for a free page") },
    { "free_percent", N_ ("Share that is free") },
    { "hit_percent", N_ ("Hit rate") },
    { "idle", N_ ("Idle") },
    { "idle_in_transaction", N_ ("Idle in a transaction") },
    { "index_hit_percent", N_ ("Hit rate of indexes") },
    { "joins_without_index", N_ ("Joins without an index") },
    { "journal_mode", N_ ("Journal mode") },
    { "log_buffer_waits", N_ ("Waits for the log buffer") },
    { "most_at_once", N_ ("Most at once") },
    { "nodes", N_ ("Nodes") },
    { "page_bytes", N_ ("Page size") },
    { "read_bytes", N_ ("Read past the cache") },
    { "role", N_ ("Role") },
    { "row_lock_longest_ms", N_ ("Longest wait for a row") },
    { "row_lock_total_ms", N_ ("Time waited for rows") },
    { "row_lock_waits", N_ ("Waits for a row") },
    { "shards", N_ ("Active shards") },
    { "size_bytes", N_ ("Size") },
    { "slow_queries", N_ ("Slow queries") },
    { "status", N_ ("Status") },
    { "table_hit_percent", N_ ("Hit rate of tables") },
    { "table_lock_waits", N_ ("Waits for a table") },
    { "temporary_bytes", N_ ("Written to temporary files") },
    { "temporary_files", N_ ("Temporary files") },
    { "temporary_tables", N_ ("Temporary tables") },
    { "temporary_tables_on_disk", N_ ("Temporary tables on disk") },
    { "unassigned_shards", N_ ("Unassigned shards") },
    { "uptime_seconds", N_ ("Running for") },
    { "used_percent", N_ ("Share in use") },
    { "version", N_ ("Version") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (titles); i++)
    if (g_str_equal (titles[i][0], column))
      return _ (titles[i][1]);

  return column;
}
