/* EXPLAIN PLAN, which leaves a row for each step in PLAN_TABLE. It measures nothing. */

#include "engines/oracle/dba-oracle.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "db/dba-plan-build.h"

#include <glib/gi18n.h>

#define EXPLAIN "EXPLAIN PLAN SET STATEMENT_ID = 'dbagent' FOR "

/* The columns of plan.sql. From COST on they are also details, under these names. */
enum
{
  ID,
  PARENT_ID,
  OPERATION,
  OPTIONS,
  OWNER,
  OBJECT,
  ALIAS,
  INDEXED_TABLE,
  ACCESS,
  FILTER,
  COST,
  CARDINALITY,
  N_COLUMNS = CARDINALITY + 6,
};

static const char *const detail_names[] = {
  "Cost", "Cardinality", "Bytes", "Temp Space", "Partition Start", "Partition Stop", "Projection",
};

G_STATIC_ASSERT (COST + G_N_ELEMENTS (detail_names) == N_COLUMNS);

/* By a pattern for the operation and its options; the first that fits. */
static const struct
{
  const char *pattern;
  DbaPlanKind kind;
} kinds[] = {
  { "FIXED TABLE*", DBA_PLAN_OTHER_SCAN },
  { "* ACCESS*FULL*", DBA_PLAN_FULL_SCAN },
  { "INDEX*MIN/MAX*", DBA_PLAN_INDEX_SCAN },
  { "*INDEX*FULL SCAN*", DBA_PLAN_FULL_SCAN },
  { "*INDEX*", DBA_PLAN_INDEX_SCAN },
  { "* ACCESS*", DBA_PLAN_INDEX_SCAN },
  { "VIEW*", DBA_PLAN_OTHER_SCAN },
  { "NESTED LOOPS*", DBA_PLAN_NESTED_LOOP },
  { "HASH JOIN*", DBA_PLAN_JOIN },
  { "MERGE JOIN*", DBA_PLAN_JOIN },
  { "*GROUP BY*", DBA_PLAN_AGGREGATE },
  { "SORT AGGREGATE", DBA_PLAN_AGGREGATE },
  { "HASH UNIQUE", DBA_PLAN_AGGREGATE },
  { "BUFFER*", DBA_PLAN_STORE },
  { "SORT*", DBA_PLAN_SORT },
  { "COUNT STOPKEY", DBA_PLAN_LIMIT },
  { "WINDOW*STOPKEY", DBA_PLAN_LIMIT },
  { "WINDOW*", DBA_PLAN_AGGREGATE },
  { "PX COORDINATOR*", DBA_PLAN_GATHER },
  { "UPDATE", DBA_PLAN_WRITE },
  { "DELETE", DBA_PLAN_WRITE },
  { "LOAD TABLE*", DBA_PLAN_WRITE },
};

static DbaPlanKind
find_kind (const char *operation)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_pattern_match_simple (kinds[i].pattern, operation))
      return kinds[i].kind;

  return DBA_PLAN_OTHER;
}

static char *
dup_unless_empty (const char *text)
{
  return *text != '\0' ? g_strdup (text) : NULL;
}

static double
read_figure (const char *text)
{
  return g_ascii_isdigit (*text) ? g_ascii_strtod (text, NULL) : NAN;
}

/* An alias comes as "O"@"SEL$1", or without the quotes. */
static void
read_names (DbaPlanNode *node, char **row)
{
  gboolean is_index = strstr (row[OPERATION], "INDEX") != NULL;
  const char *alias = row[ALIAS] + (*row[ALIAS] == '"');

  if (node->kind == DBA_PLAN_OTHER_SCAN)
    {
      node->alias = dup_unless_empty (row[OBJECT]);
      return;
    }

  node->schema = dup_unless_empty (row[OWNER]);
  node->relation = dup_unless_empty (row[is_index ? INDEXED_TABLE : OBJECT]);
  node->index = is_index ? dup_unless_empty (row[OBJECT]) : NULL;
  node->alias = *alias != '\0' ? g_strndup (alias, strcspn (alias, "\"@")) : NULL;
}

static DbaPlanNode *
read_step (DbaPlan *plan, char **row)
{
  g_autofree char *operation = g_strstrip (g_strjoin (" ", row[OPERATION], row[OPTIONS], NULL));
  DbaPlanNode *node = dba_plan_add_node (plan, find_kind (operation), operation);
  gboolean joins = node->kind == DBA_PLAN_JOIN || node->kind == DBA_PLAN_NESTED_LOOP;

  read_names (node, row);
  *(joins ? &node->join_condition : &node->index_condition) = dup_unless_empty (row[ACCESS]);
  node->filter = dup_unless_empty (row[FILTER]);
  node->estimated_rows = read_figure (row[CARDINALITY]);
  node->total_cost = read_figure (row[COST]);
  for (gsize i = 0; i < G_N_ELEMENTS (detail_names); i++)
    if (*row[COST + i] != '\0')
      dba_plan_add_detail (node->details, detail_names[i], row[COST + i]);

  return node;
}

DbaPlan *
dba_oracle_read_plan (GPtrArray *rows, GError **error)
{
  g_autoptr (GHashTable) steps = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (DbaPlan) plan = dba_plan_new ("oracle");
  gboolean is_whole = rows->len > 0;

  for (guint i = 0; is_whole && i < rows->len; i++)
    {
      char **row = rows->pdata[i];
      DbaPlanNode *parent = g_hash_table_lookup (steps, row[PARENT_ID]);
      DbaPlanNode *node = read_step (plan, row);

      is_whole = i == 0 || parent != NULL;
      if (parent != NULL)
        dba_plan_node_adopt (parent, node);
      g_hash_table_insert (steps, row[ID], node);
    }

  if (!is_whole)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED,
                         _ ("PLAN_TABLE does not hold one whole plan"));
  if (!is_whole || !dba_plan_arrange (plan, error))
    return NULL;

  dba_plan_share_out (plan, offsetof (DbaPlanNode, total_cost), offsetof (DbaPlanNode, self_cost));
  return g_steal_pointer (&plan);
}

/* EXPLAIN PLAN inserts rows, so it gets a transaction of its own in place of the reader's. That
 * never runs the statement, and is rolled back too. */
GPtrArray *
dba_oracle_fetch_plan (DbaSession *session, const DbaStatement *statement,
                       GCancellable *cancellable, GError **error)
{
  g_autofree char *sql = g_strconcat (EXPLAIN, statement->sql, NULL);
  const DbaStatement explaining = { sql, statement->parameters, statement->n_parameters,
                                    statement->timeout_ms };
  const DbaStatement reading = { dba_data_get_text ("engines/oracle/plan.sql") };
  g_autoptr (GPtrArray) none = NULL;
  GPtrArray *rows = NULL;

  if (dba_odbc_tell (session, "ROLLBACK", cancellable, error))
    none = dba_odbc_ask (session, DBA_ODBC_RUN, &explaining, cancellable, error);
  if (none != NULL)
    rows = dba_odbc_ask (session, DBA_ODBC_RUN, &reading, cancellable, error);

  dba_odbc_restore (session, "ROLLBACK");
  dba_odbc_restore (session, DBA_ORACLE_READ_ONLY);
  return rows;
}

static DbaPlan *
explain (DbaSession *session, const DbaStatement *statement, gboolean analyze,
         GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) rows = dba_oracle_fetch_plan (session, statement, cancellable, error);

  return rows != NULL ? dba_oracle_read_plan (rows, error) : NULL;
}

const DbaPlanner dba_oracle_planner = {
  .explain = explain,
};
