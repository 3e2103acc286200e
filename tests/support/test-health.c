#include "support/test-health.h"

#include "db/dba-engine.h"
#include "sql/dba-split.h"

#define OFTEN 12

/* InnoDB refreshes its list of transactions only when nobody has read it for a tenth of a second.
 */
#define TRANSACTION_CACHE_US (200 * G_TIME_SPAN_MILLISECOND)

static const char *
get_numbers (DbaTestDatabase *database)
{
  if (dba_test_database_is (database, "postgres"))
    return "generate_series(1, 12000) AS n";
  if (dba_test_database_is (database, "mysql"))
    return "(SELECT seq AS n FROM seq_1_to_12000) AS numbers";

  return "(WITH c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT 12000) SELECT n FROM c)";
}

void
dba_test_health_run (DbaTestDatabase *database, const char *script)
{
  g_autoptr (GString) text = g_string_new (script);
  g_autoptr (GArray) spans = NULL;

  g_string_replace (text, "{numbers}", get_numbers (database), 0);
  g_string_replace (text, "-- fails\n", "FAILS ", 0);
  g_string_replace (text, "-- often\n", "OFTEN ", 0);
  spans = dba_sql_split (database->address->engine->dialect, text->str, -1);
  for (guint i = 0; i < spans->len; i++)
    {
      const DbaSpan *span = &g_array_index (spans, DbaSpan, i);
      g_autofree char *sql = g_strndup (text->str + span->start, span->length);
      const char *failing = strstr (sql, "FAILS ");
      const char *repeated = strstr (sql, "OFTEN ");

      if (failing != NULL)
        g_assert_null (dba_test_run (database->connection, DBA_SESSION_OWN,
                                     &(DbaStatement){ failing + strlen ("FAILS ") }, NULL, NULL));
      else if (repeated == NULL)
        dba_test_execute (database->connection, "%s", sql);

      for (int j = 0; repeated != NULL && j < OFTEN; j++)
        dba_test_execute (database->connection, "%s", repeated + strlen ("OFTEN "));
    }

  /* The counters are sent before the reply to the statement that asks for it. */
  if (dba_test_database_is (database, "postgres"))
    dba_test_execute (database->connection, "SELECT pg_catalog.pg_stat_force_next_flush()");
}

char *
dba_test_health_read (const char *name)
{
  g_autofree char *file = g_strdup_printf ("db/health/%s.sql", name);
  g_autofree char *path = dba_test_build_path (file);
  char *script = NULL;

  g_assert_true (g_file_get_contents (path, &script, NULL, NULL));
  return script;
}

gboolean
dba_test_health_has_counters (DbaTestDatabase *database)
{
  g_autofree char *setting = NULL;

  if (dba_test_database_is (database, "mysql"))
    setting = dba_test_run (database->connection, DBA_SESSION_READ,
                            &(DbaStatement){ "SELECT @@performance_schema" }, NULL, NULL);
  if (g_strcmp0 (setting, "0") != 0)
    return TRUE;

  g_assert_cmpstr (g_getenv ("CI"), !=, "true");
  g_test_skip ("the server runs without performance_schema");
  return FALSE;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char **) a, *(char **) b);
}

char *
dba_test_health_join_sorted (GPtrArray *lines)
{
  g_ptr_array_sort (lines, compare_lines);
  return g_strjoinv ("\n", (GStrv) lines->pdata);
}

char *
dba_test_health_list (const DbaHealthReport *report)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (guint i = 0; i < report->findings->len; i++)
    {
      const DbaHealthFinding *f = report->findings->pdata[i];

      /* On a busy machine any statement may be slow, and other tests make temporary tables. */
      if (!g_str_equal (f->kind, "slow_query") && !g_str_equal (f->kind, "temporary_tables"))
        g_ptr_array_add (lines, g_strjoin ("|", f->kind, f->table ?: "", f->object ?: "", NULL));
    }

  return dba_test_health_join_sorted (lines);
}

const DbaHealthFinding *
dba_test_health_find (const DbaHealthReport *report, const char *kind)
{
  g_autofree char *found = NULL;

  for (guint i = 0; i < report->findings->len; i++)
    if (g_str_equal (((DbaHealthFinding *) report->findings->pdata[i])->kind, kind))
      return report->findings->pdata[i];

  found = dba_health_report_to_text (report, "table", 0);
  g_error ("There is no %s in:\n%s", kind, found);
}

char *
dba_test_health_list_sections (const DbaHealthReport *report, DbaSectionStatus status)
{
  GString *ids = g_string_new (NULL);

  for (guint i = 0; i < report->sections->len; i++)
    {
      const DbaHealthSection *section = report->sections->pdata[i];

      if (section->status != status)
        continue;

      g_assert_nonnull (section->note);
      g_test_message ("%s: %s", section->id, section->note);
      g_string_append_printf (ids, "%s%s", ids->len > 0 ? " " : "", section->id);
    }

  return g_string_free (ids, FALSE);
}

DbaTestJob *
dba_test_health_block (DbaTestDatabase *database, DbaConnection *holder, const char *hold,
                       const char *sql)
{
  DbaTestJob *job = NULL;

  dba_test_execute (holder, "BEGIN");
  dba_test_execute (holder, "%s", hold);
  job = dba_test_job_start (database->connection, DBA_SESSION_WRITE, sql, NULL);
  dba_test_await_rows (holder,
                       dba_test_database_is (database, "postgres")
                           ? "SELECT count(*) FROM pg_catalog.pg_stat_activity"
                             " WHERE datname = current_database() AND wait_event_type = 'Lock'"
                           : "SELECT count(*) FROM information_schema.processlist"
                             " WHERE db = DATABASE() AND id <> CONNECTION_ID() AND time >= 1"
                             " AND command = 'Query'",
                       "1");
  g_usleep (TRANSACTION_CACHE_US);

  return job;
}
