/* Own times and findings, of PostgreSQL plans that are written for the purpose. */

#include "support/test-support.h"

#include "app/dba-plan-file.h"

/* With ' for ". A node's time and rows are for one loop, as PostgreSQL gives them. */
#define RAN(type, ms, rows, loops, ...)                                                            \
  "{'Node Type': '" type "', 'Actual Total Time': " #ms ", 'Actual Rows': " #rows                  \
  ", 'Plan Rows': " #rows ", 'Actual Loops': " #loops __VA_ARGS__ "}"
#define GUESS(type, cost, rows, ...)                                                               \
  "{'Node Type': '" type "', 'Total Cost': " #cost ", 'Plan Rows': " #rows __VA_ARGS__ "}"
#define OVER(...) ", 'Plans': [" __VA_ARGS__ "]"
#define AND ", "
#define INIT(name) ", 'Parent Relationship': 'InitPlan', 'Subplan Name': '" name "'"
#define READS(cte) ", 'CTE Name': '" cte "'"
#define REMOVED(rows) ", 'Rows Removed by Filter': " #rows
#define EXPECTING(rows) ", 'Plan Rows': " #rows

/* clang-format off */
static const struct Case
{
  const char *name, *plan;
  const char *times; /* each node's own, or NULL */
  const char *findings;
} cases[] = {
  { "time/loops",
    RAN ("Nested Loop", 110, 50, 1,
         OVER (RAN ("Result", 4, 50, 1) AND RAN ("Index Scan", 2, 1, 50))),
    "6 4 100", "" },
  { "time/workers",
    RAN ("Gather", 95, 3, 1, ", 'Workers Launched': 2" OVER (RAN ("Seq Scan", 90, 1, 3))),
    "5 90", "" },
  { "time/leader-stands-by",
    RAN ("Gather", 95, 2, 1, ", 'Workers Launched': 2" OVER (RAN ("Seq Scan", 90, 1, 2))),
    "5 90", "" },
  { "time/loops-in-workers",
    RAN ("Gather", 100, 3, 1,
         OVER (RAN ("Nested Loop", 90, 1, 3,
                    OVER (RAN ("Seq Scan", 10, 20, 3) AND RAN ("Index Scan", 3, 1, 60))))),
    "10 20 10 60", "" },
  { "time/never-ran",
    RAN ("Nested Loop", 5, 0, 1,
         OVER (RAN ("Result", 4, 0, 1) AND RAN ("Seq Scan", 0, 0, 0, EXPECTING (900000)))),
    "1 4 0", "" },
  { "time/cte-comes-off-its-first-reader",
    RAN ("Hash Join", 100, 1, 1,
         OVER (RAN ("Result", 80, 1, 1, INIT ("CTE c")) AND RAN ("CTE Scan", 3, 1, 1, READS ("c"))
               AND RAN ("CTE Scan", 85, 1, 1, READS ("c")))),
    "12 80 3 5", "" },
  { "time/cte-reads-cte",
    RAN ("CTE Scan", 100, 1, 1, READS ("b")
         OVER (RAN ("Result", 60, 1, 1, INIT ("CTE a"))
               AND RAN ("CTE Scan", 90, 1, 1, INIT ("CTE b") READS ("a")))),
    "10 60 30", "" },
  { "time/inner-cte-of-the-same-name",
    RAN ("Append", 100, 1, 1,
         OVER (RAN ("Result", 10, 1, 1, INIT ("CTE c")) AND RAN ("CTE Scan", 12, 1, 1, READS ("c"))
               AND RAN ("CTE Scan", 80, 1, 1,
                        READS ("c") OVER (RAN ("Result", 5, 1, 1, INIT ("CTE c")))))),
    "8 10 2 75 5", "" },
  { "time/unread-write-runs-afterwards",
    RAN ("Result", 1, 1, 1, OVER (RAN ("ModifyTable", 50, 0, 1, INIT ("CTE gone")))), "1 50", "" },
  { "time/init-plan-comes-off-its-filter",
    RAN ("Sort", 100, 1, 1, ", 'Sort Key': ['$10']"
         OVER (RAN ("Result", 30, 1, 1, INIT ("InitPlan 1 (returns $1)"))
               AND RAN ("Seq Scan", 40, 1, 1, ", 'Filter': '(n > $1)'"))),
    "60 30 10", "" },
  { "time/init-plan-since-17",
    RAN ("Sort", 100, 1, 1,
         OVER (RAN ("Result", 30, 1, 1, INIT ("InitPlan 1"))
               AND RAN ("Seq Scan", 40, 1, 1, ", 'Filter': '(n > (InitPlan 1).col1)'"))),
    "60 30 10", "" },
  { "time/init-plan-with-no-reader-in-sight",
    RAN ("Limit", 41, 1, 1,
         OVER (RAN ("Result", 30, 1, 1, INIT ("InitPlan 1 (returns $0)"))
               AND RAN ("Seq Scan", 40, 1, 1))),
    "1 30 10", "" },

  { "findings/small-table", RAN ("Seq Scan", 0.1, 2, 1, REMOVED (400)), NULL, "" },
  { "findings/quick-scan", RAN ("Seq Scan", 0.3, 2, 1, REMOVED (4000)), NULL, "" },
  { "findings/filtered-scan", RAN ("Seq Scan", 40, 2, 1, REMOVED (400000)), NULL,
    "full_scan@0 wasteful_filter@0" },
  { "findings/scan-that-keeps-its-rows", RAN ("Seq Scan", 40, 400000, 1), NULL, "full_scan@0" },
  { "findings/scan-that-hardly-counts",
    RAN ("Result", 900, 1, 1, OVER (RAN ("Seq Scan", 2, 20000, 1))), NULL, "" },
  { "findings/repeated-scan",
    RAN ("Nested Loop", 210, 100, 1,
         OVER (RAN ("Result", 1, 100, 1) AND RAN ("Seq Scan", 2, 1, 100, REMOVED (9000)))),
    NULL, "repeated_scan@2" },
  { "findings/workers-are-no-repeat",
    RAN ("Gather", 95, 80000, 1, OVER (RAN ("Seq Scan", 90, 10000, 8))), NULL, "full_scan@1" },
  { "findings/estimate-where-it-starts",
    RAN ("Unique", 9, 50000, 1, EXPECTING (5) OVER (RAN ("Index Scan", 8, 50000, 1, EXPECTING (5)))),
    NULL, "bad_estimate@1" },
  { "findings/limit-is-no-bad-estimate",
    RAN ("Limit", 5, 1, 1,
         OVER (RAN ("Nested Loop", 5, 1, 1, EXPECTING (90000)
                    OVER (RAN ("Index Scan", 4, 1, 1, EXPECTING (90000)))))),
    NULL, "" },
  { "findings/sort", RAN ("Sort", 90, 50000, 1, OVER (RAN ("Index Scan", 9, 50000, 1))), NULL,
    "temporary_sort@0" },
  { "findings/small-sort", RAN ("Sort", 2, 50, 1, OVER (RAN ("Index Scan", 1, 50, 1))), NULL, "" },
  { "findings/sort-on-disk",
    RAN ("Sort", 90, 50000, 1, ", 'Sort Space Type': 'Disk', 'Sort Space Used': 900"
         OVER (RAN ("Index Scan", 9, 50000, 1))),
    NULL, "disk_spill@0" },
  { "findings/hash-in-batches", RAN ("Hash", 9, 10, 1, ", 'Hash Batches': 8"), NULL,
    "disk_spill@0" },
  { "findings/estimated-scan", GUESS ("Seq Scan", 9000, 400000), NULL, "full_scan@0" },
  { "findings/estimated-scan-under-a-limit",
    GUESS ("Limit", 1, 10, OVER (GUESS ("Seq Scan", 9000, 400000))), NULL, "" },
  { "findings/estimated-repeats",
    GUESS ("Nested Loop", 90000, 100,
           OVER (GUESS ("Index Scan", 9, 100) AND GUESS ("Seq Scan", 900, 40000))),
    NULL, "repeated_scan@2" },
};
/* clang-format on */

static void
test_case (gconstpointer data)
{
  const struct Case *c = data;
  g_autofree char *text = g_strdelimit (g_strconcat ("{'Plan': ", c->plan, "}", NULL), "'", '"');
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaPlan) plan = dba_plan_parse (text, &error);
  g_autoptr (GString) times = g_string_new (NULL);
  g_autoptr (GString) findings = g_string_new (NULL);

  g_assert_no_error (error);
  for (guint i = 0; i < plan->nodes->len; i++)
    g_string_append_printf (times, "%g ", ((DbaPlanNode *) plan->nodes->pdata[i])->self_ms);
  for (guint i = 0; i < plan->findings->len; i++)
    {
      const DbaPlanFinding *finding = &g_array_index (plan->findings, DbaPlanFinding, i);

      g_string_append_printf (findings, "%s@%u ", dba_plan_finding_kind_get_name (finding->kind),
                              finding->node->id);
    }

  if (c->times != NULL)
    g_assert_cmpstr (g_strchomp (times->str), ==, c->times);
  g_assert_cmpstr (g_strchomp (findings->str), ==, c->findings);
}

static void
test_one_row_among_workers (void)
{
  char text[] = "{'Plan': " RAN ("Gather", 95, 1, 1, OVER (RAN ("Seq Scan", 90, 0, 3))) "}";
  g_autoptr (DbaPlan) plan = dba_plan_parse (g_strdelimit (text, "'", '"'), NULL);

  g_assert_cmpfloat (((DbaPlanNode *) plan->nodes->pdata[1])->rows, ==, 1);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/db/plan-review/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/db/plan-review/one-row-among-workers", test_one_row_among_workers);

  return g_test_run ();
}
