/* Every row of the table of tools, under every combination of the tiers. */

#include "base/dba-json.h"
#include "support/test-tools.h"
#include "tools/dba-reach.h"

static gboolean
is_declared (const DbaToolContext *context, const char *name)
{
  g_autoptr (JsonArray) declarations = dba_tools_declare (context, FALSE);

  for (guint i = 0; i < json_array_get_length (declarations); i++)
    if (g_str_equal (dba_json_get_string (dba_json_array_get_object (declarations, i), "name"),
                     name))
      return TRUE;

  return FALSE;
}

static void
check_tool (const DbaToolContext *context, const DbaTool *tool)
{
  const DbaReach *reach = context->reach;
  gboolean is_on = tool->access == DBA_ACCESS_SHELL ? reach->allow_shell : reach->allow_system;
  g_autoptr (DbaToolResult) result = NULL;

  g_test_message ("%s, with its tier %s", tool->name, is_on ? "on" : "off");
  if (!is_on || tool->applies == NULL)
    g_assert_cmpint (is_declared (context, tool->name), ==, is_on);

  /* Arguments that no tool takes keep one that is allowed from doing anything. */
  result = dba_tools_run (context, tool->name, "[]", NULL);
  g_assert_cmpstr (result->error_code, ==, is_on ? "usage" : "refused");
}

static void
test_tiers (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (GPtrArray) guards = g_ptr_array_new ();

  g_ptr_array_add (guards, guard);
  dba_test_guard_change (guard, "{'allow_writes': true}");
  for (guint tiers = 0; tiers < 4; tiers++)
    {
      DbaReach reach = { .allow_system = tiers & 1, .allow_shell = tiers >> 1 };
      DbaToolContext context = { guards, .reach = &reach };

      for (const DbaTool *const *tool = dba_tools_get_all (); *tool != NULL; tool++)
        if ((*tool)->only_for_outsiders)
          g_assert_false (is_declared (&context, (*tool)->name));
        else if ((*tool)->access == DBA_ACCESS_SYSTEM || (*tool)->access == DBA_ACCESS_SYSTEM_WRITE
                 || (*tool)->access == DBA_ACCESS_SHELL)
          check_tool (&context, *tool);
    }
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/tiers", "sqlite", test_tiers);

  return g_test_run ();
}
