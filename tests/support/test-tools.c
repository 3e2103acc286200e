#include "support/test-tools.h"

#include "base/dba-json.h"

static DbaToolResult *
run (DbaGuard *guard, const char *tool, const char *arguments)
{
  g_autoptr (GPtrArray) guards = g_ptr_array_new ();
  DbaToolContext context = { guards, .max_rows = 3, .data_limit = 1000 };

  g_ptr_array_add (guards, guard);
  return dba_tools_run (&context, tool, arguments, NULL);
}

DbaToolResult *
dba_test_call (DbaGuard *guard, const char *tool, const char *arguments)
{
  g_autofree char *json = g_strdelimit (g_strdup (arguments), "`", '"');

  return run (guard, tool, json);
}

DbaToolResult *
dba_test_call_with_sql (DbaGuard *guard, const char *tool, const char *sql)
{
  g_autoptr (GString) json = g_string_new ("{\"sql\": ");

  dba_json_append_string (json, sql, -1);
  return run (guard, tool, g_string_append_c (json, '}')->str);
}
