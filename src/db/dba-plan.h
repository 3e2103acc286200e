#pragma once

#include <json-glib/json-glib.h>
#include <math.h>

/* How an engine runs, or ran, one statement. A figure that the plan does not give is NAN. */

#define DBA_PLAN_MAX_NODES 20000
#define DBA_PLAN_MAX_DEPTH 250

typedef enum
{
  DBA_PLAN_OTHER,
  DBA_PLAN_FULL_SCAN,  /* reads every row of a stored table, or every entry of one of its indexes */
  DBA_PLAN_INDEX_SCAN, /* finds a table's rows through an index or its key */
  DBA_PLAN_OTHER_SCAN, /* of a CTE, a subquery, a function or a list of values */
  DBA_PLAN_NESTED_LOOP, /* runs its later children once for each row of those before */
  DBA_PLAN_JOIN,
  DBA_PLAN_SORT,
  DBA_PLAN_AGGREGATE,
  DBA_PLAN_STORE, /* keeps rows for reuse: a hash, a cache or a temporary table */
  DBA_PLAN_GATHER,
  DBA_PLAN_LIMIT,
  DBA_PLAN_WRITE,
} DbaPlanKind;

/* What a node is to its parent. */
typedef enum
{
  DBA_PLAN_INPUT,
  DBA_PLAN_INIT,     /* a CTE or a subquery that runs once, when its rows are first needed */
  DBA_PLAN_SUBQUERY, /* may run for each row */
} DbaPlanRole;

typedef struct
{
  char *name;
  char *value;
} DbaPlanDetail;

typedef struct _DbaPlanNode DbaPlanNode;

/* Any of its strings but @operation may be NULL. */
struct _DbaPlanNode
{
  guint id; /* its place in the plan's nodes */
  guint depth;
  DbaPlanNode *parent;
  GPtrArray *children; /* of DbaPlanNode, which the plan owns */

  DbaPlanKind kind;
  DbaPlanRole role;
  char *operation; /* in the engine's words, such as "Hash Left Join" */
  char *label;     /* of the CTE or subquery that starts here */

  /* Unquoted. SQLite and MySQL print only the alias, which is looked up in the statement. */
  char *schema;
  char *relation;
  char *alias;
  char *index;

  /* As the engine prints them. SQLite prints no filters or keys, and MySQL no keys. */
  char *filter;
  char *index_condition;
  char *join_condition;
  GStrv sort_keys;
  GStrv group_keys;

  /* Rows and times are totals over all loops; a time is elapsed, not summed over workers. */
  double estimated_rows; /* for one loop where the plan has no loops */
  double rows;
  double rows_removed; /* by its filters */
  double table_rows;   /* that the relation holds, by the engine's statistics */
  double loops;        /* 0 if it never ran */
  guint processes;     /* that shared the loops: 1, or the workers and their leader */
  double total_ms;
  double self_ms;
  double total_cost;
  double self_cost;
  double buffers; /* pages touched, with its children's */
  double self_buffers;
  double buffers_read; /* of its own, those that were not in memory */
  double share;        /* its own part of the work, from 0 to 1, by the best measure at hand */

  gboolean spills;          /* to disk */
  double spilled_kb;        /* how much */
  gboolean automatic_index; /* the engine builds @index_condition's index anew for each run */

  GArray *details; /* of DbaPlanDetail: all that the engine says of it */
};

typedef enum
{
  DBA_PLAN_FINDING_FULL_SCAN,
  DBA_PLAN_FINDING_BAD_ESTIMATE,
  DBA_PLAN_FINDING_WASTEFUL_FILTER,
  DBA_PLAN_FINDING_DISK_SPILL,
  DBA_PLAN_FINDING_REPEATED_SCAN,
  DBA_PLAN_FINDING_TEMPORARY_SORT,
} DbaPlanFindingKind;

/* It names tables and figures, and quotes no condition. */
typedef struct
{
  DbaPlanFindingKind kind;
  const DbaPlanNode *node;
  char *message; /* translated sentences: what happens, and what may help */
  double weight; /* the part of the plan's work that is at stake, from 0 to 1 */
} DbaPlanFinding;

/* Reference-counted, and not changed once it is shared. */
typedef struct
{
  char *engine; /* its id */
  char *sql;    /* or NULL */
  char *raw;    /* as the engine gave it, or NULL */
  gboolean analyzed;
  gboolean stops_early; /* a LIMIT that the plan does not show ends its scans */
  double execution_ms;
  double planning_ms;
  double rows;      /* that the statement gave */
  GArray *details;  /* of DbaPlanDetail: settings, triggers and the like */
  GPtrArray *nodes; /* of DbaPlanNode: the root, and then each node before its children */
  GArray *findings; /* of DbaPlanFinding, weightiest first */
} DbaPlan;

DbaPlan *dba_plan_ref (DbaPlan *self);
void dba_plan_unref (DbaPlan *self);
DbaPlanNode *dba_plan_get_root (const DbaPlan *self);

/* The operation and what it works on, such as "Index Scan on orders o using orders_pkey". */
char *dba_plan_node_dup_title (const DbaPlanNode *node);

/* Whether a node reads through the index of that name, alone or merged with others. */
gboolean dba_plan_uses_index (const DbaPlan *self, const char *name);

/* A stable word for scripts, such as "full_scan"; and a translated heading. */
const char *dba_plan_finding_kind_get_name (DbaPlanFindingKind kind);
const char *dba_plan_finding_kind_get_title (DbaPlanFindingKind kind);

/* The findings and an indented line for each node, for a model or a terminal. To fit @max_bytes
 * (0 for no limit) it leaves the lightest nodes out, and says so. */
char *dba_plan_to_text (const DbaPlan *self, gsize max_bytes);

/* What `dbagent plan --json` prints. It is also the stored form, so members are only ever added. */
JsonObject *dba_plan_to_json (const DbaPlan *self);
DbaPlan *dba_plan_from_json (JsonObject *object, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaPlan, dba_plan_unref)
