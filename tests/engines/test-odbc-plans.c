/* The plans of SQL Server and Oracle. The samples follow the vendors' formats, and came from no
 * server. */

#include "engines/oracle/dba-oracle.h"
#include "engines/sqlserver/dba-sqlserver.h"
#include "support/test-database.h"

static DbaPlan *
read_showplan (void)
{
  g_autofree char *path = dba_test_build_path ("engines/plans/sqlserver.xml");
  g_autofree char *xml = NULL;
  g_autoptr (GError) error = NULL;
  DbaPlan *plan = NULL;

  g_assert_true (g_file_get_contents (path, &xml, NULL, NULL));
  plan = dba_sqlserver_read_plan (xml, &error);
  g_assert_no_error (error);
  g_assert_cmpuint (plan->nodes->len, ==, 4);
  return plan;
}

static void
test_showplan_steps (void)
{
  g_autoptr (DbaPlan) plan = read_showplan ();
  DbaPlanNode **nodes = (DbaPlanNode **) plan->nodes->pdata;

  g_assert_cmpstr (nodes[0]->sort_keys[0], ==, "[p].[city] DESC");
  g_assert_cmpfloat (nodes[0]->spilled_kb, ==, 80);
  g_assert_cmpstr (nodes[1]->operation, ==, "Nested Loops (Inner Join)");
  g_assert_null (nodes[1]->relation);
  g_assert_cmpint (nodes[2]->kind, ==, DBA_PLAN_FULL_SCAN);
  g_assert_cmpstr (nodes[2]->relation, ==, "orders");
  g_assert_cmpstr (nodes[2]->index, ==, "key]s");
  dba_test_assert_holds (nodes[2]->filter, "[state]='open'");
  g_assert_cmpstr (nodes[3]->index_condition, ==, "[p].[id] = [o].[person]");
  g_assert_true (nodes[3]->parent == nodes[1]);
}

static void
test_showplan_threads_and_loops (void)
{
  g_autoptr (DbaPlan) plan = read_showplan ();
  DbaPlanNode **nodes = (DbaPlanNode **) plan->nodes->pdata;

  g_assert_true (plan->analyzed);
  g_assert_cmpfloat (nodes[2]->total_ms, ==, 90);
  g_assert_cmpfloat (nodes[2]->rows, ==, 50);
  g_assert_cmpfloat (nodes[2]->estimated_rows, ==, 40);
  g_assert_cmpfloat (nodes[2]->rows_removed, ==, 199950);
  g_assert_cmpfloat (nodes[3]->estimated_rows, ==, 50);
  g_assert_cmpfloat (nodes[1]->self_ms, ==, 5);
  g_assert_cmpfloat (nodes[1]->self_cost, ==, 0.5);
  g_assert_cmpfloat (nodes[0]->buffers, ==, 1300);
}

static void
test_not_showplan (void)
{
  static const char *const texts[] = { "", "<a/>", "<a><StmtSimple>",
                                       "<!DOCTYPE a [<!ENTITY e 'x'>]><a><StmtSimple/></a>" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (dba_sqlserver_read_plan (texts[i], &error));
      g_assert_error (error, DBA_ERROR, DBA_ERROR_FAILED);
    }
}

static const char *const plan_table[] = {
  "0||SELECT STATEMENT||||||||70|40|||||",
  "1|0|HASH JOIN||||||\"P\".\"ID\"=\"O\".\"PERSON\"||70|40|||||",
  "2|1|TABLE ACCESS|FULL|SHOP|ORDERS|\"O\"@\"SEL$1\"|||\"STATE\"='open'|60|40|880||||",
  "3|1|INLIST ITERATOR||||||||||||||",
  "4|3|INDEX|RANGE SCAN|SHOP|BY_ID|P@SEL$1|PEOPLE|\"ID\"=1||4|2|||||",
};

static DbaPlan *
read_plan_table (gsize left_out, GError **error)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);

  for (gsize i = 0; i < G_N_ELEMENTS (plan_table); i++)
    if (i != left_out)
      g_ptr_array_add (rows, g_strsplit (plan_table[i], "|", -1));

  return dba_oracle_read_plan (rows, error);
}

static void
test_plan_table (void)
{
  g_autoptr (DbaPlan) plan = read_plan_table (G_MAXSIZE, NULL);
  DbaPlanNode **nodes = (DbaPlanNode **) plan->nodes->pdata;

  g_assert_cmpstr (nodes[1]->join_condition, ==, "\"P\".\"ID\"=\"O\".\"PERSON\"");
  g_assert_cmpfloat (nodes[1]->self_cost, ==, 6);
  g_assert_cmpint (nodes[2]->kind, ==, DBA_PLAN_FULL_SCAN);
  g_assert_cmpstr (nodes[2]->alias, ==, "O");
  g_assert_cmpfloat (nodes[2]->estimated_rows, ==, 40);
  g_assert_cmpstr (nodes[4]->operation, ==, "INDEX RANGE SCAN");
  g_assert_cmpstr (nodes[4]->relation, ==, "PEOPLE");
  g_assert_cmpstr (nodes[4]->index, ==, "BY_ID");
}

static void
test_broken_plan_table (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (read_plan_table (3, &error));
  g_assert_error (error, DBA_ERROR, DBA_ERROR_FAILED);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  g_test_add_func ("/odbc-plans/sqlserver/steps", test_showplan_steps);
  g_test_add_func ("/odbc-plans/sqlserver/threads-and-loops", test_showplan_threads_and_loops);
  g_test_add_func ("/odbc-plans/sqlserver/not-a-plan", test_not_showplan);
  g_test_add_func ("/odbc-plans/oracle/steps", test_plan_table);
  g_test_add_func ("/odbc-plans/oracle/missing-step", test_broken_plan_table);

  return g_test_run ();
}
