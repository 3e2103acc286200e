#include "support/test-guard.h"

#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "sql/dba-split.h"
#include "support/test-rows.h"

#include <glib/gstdio.h>

static void
run_script (DbaTestDatabase *database, const char *name, const char *ending)
{
  g_autofree char *file = g_strdup_printf ("guard/data/%s.%s", name, ending);
  g_autofree char *path = dba_test_build_path (file);
  g_autoptr (DbaConnection) connection = dba_connection_new (database->address);
  g_autofree char *script = NULL;
  g_autoptr (GArray) spans = NULL;

  g_assert_true (g_file_get_contents (path, &script, NULL, NULL));
  spans = dba_sql_split (database->address->engine->dialect, script, -1);
  for (guint i = 0; i < spans->len; i++)
    {
      const DbaSpan *span = &g_array_index (spans, DbaSpan, i);

      dba_test_execute (connection, "%.*s", (int) span->length, script + span->start);
    }
}

DbaGuard *
dba_test_guard_new (DbaTestDatabase *database)
{
  g_autofree char *ending = g_strconcat (database->engine->id, ".sql", NULL);
  g_autofree char *audit_path = dba_test_build_scratch_path ("audit.jsonl");
  DbaGuard *guard = dba_guard_new ("shop", database->connection, NULL, audit_path);

  run_script (database, "fixture", ending);
  run_script (database, "more", "sql");
  run_script (database, "more", ending);
  dba_test_guard_change (guard, "{'scope': ['customers', 'orders', 'audit log', 't', 'members', "
                                "'member_keys', 'key_hints', 'leads', 'customer_contacts', "
                                "'staff_costs', 'staff_totals', 'archive.*', 'documents']}");
  return guard;
}

void
dba_test_guard_change (DbaGuard *guard, const char *json)
{
  g_autofree char *text = g_strdelimit (g_strdup (json), "'", '"');
  g_autoptr (JsonObject) changes = dba_json_parse_object (text, -1, NULL);
  g_autoptr (GList) names = json_object_get_members (changes);
  g_autoptr (DbaPolicy) before = dba_guard_dup_policy (guard);
  g_autoptr (JsonObject) object = dba_policy_to_json (before);
  g_autoptr (DbaPolicy) after = NULL;

  for (GList *name = names; name != NULL; name = name->next)
    json_object_set_member (object, name->data, json_object_dup_member (changes, name->data));
  after = dba_policy_from_json (object);
  dba_guard_set_policy (guard, after);
}

char *
dba_test_show_rows (DbaResult *rows)
{
  g_autoptr (GRegex) placeholder = g_regex_new ("\\[masked:[0-9a-f]+\\]", 0, 0, NULL);
  g_autofree char *text = dba_test_join_rows (rows);

  return g_regex_replace_literal (placeholder, text, -1, 0, "#", 0, NULL);
}

char *
dba_test_guard_read (DbaGuard *guard, const DbaGuardRequest *request)
{
  DbaGuardRequest capped = *request;
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaReading) reading = NULL;
  g_autofree char *message = NULL;

  capped.max_rows = 100;
  reading = dba_guard_read (guard, &capped, NULL, &error);
  if (reading != NULL)
    return reading->model_rows != NULL ? dba_test_show_rows (reading->model_rows) : g_strdup ("");

  message = dba_error_describe (error);
  return g_strconcat (dba_error_get_name (error), ": ", message, NULL);
}

char *
dba_test_guard_take_events (DbaGuard *guard)
{
  g_autofree char *log = NULL;
  g_auto (GStrv) lines = NULL;
  GString *events = g_string_new (NULL);

  g_assert_true (g_file_get_contents (dba_guard_get_audit_path (guard), &log, NULL, NULL));
  lines = g_strsplit (g_strchomp (log), "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    {
      g_autoptr (JsonObject) entry = dba_json_parse_object (*line, -1, NULL);

      g_string_append_printf (events, "%s%s", events->len > 0 ? " " : "",
                              dba_json_get_string (entry, "event"));
    }

  g_unlink (dba_guard_get_audit_path (guard));
  return g_string_free (events, FALSE);
}
