/* No check reads the views of the Diagnostics Pack, whose use needs a licence. */

#include "engines/oracle/dba-oracle.h"

#include <glib/gi18n.h>

#define TABLE "{schema_name}.{table_name}"
#define INDEX "{_index_schema}.{index_name}"
#define ANALYSE "BEGIN DBMS_STATS.GATHER_TABLE_STATS({=_arguments}); END;"

#define NEEDS_VIEWS .needs = "_sees_state", .unmet = N_ ("This takes the role SELECT_CATALOG_ROLE.")

static const DbaCheck checks[] = {
  { "server", N_ ("Server"), .is_record = TRUE },
  { "blocking", N_ ("Blocked Sessions"), NEEDS_VIEWS },
  { "sessions", N_ ("Running Statements and Open Transactions"), NEEDS_VIEWS },
  { "waits", N_ ("Waits"), N_ ("For the whole server. {=counters}"), NEEDS_VIEWS },
  { "statements", N_ ("Top Statements"),
    N_ ("By total time, among those that are still in the shared pool."),
    .is_about_statements = TRUE, NEEDS_VIEWS },
  { "tablespaces", N_ ("Tablespaces"), N_ ("Against the size that each may grow to."),
    NEEDS_VIEWS },
  { "indexes", N_ ("Indexes"), .judge = dba_judge_indexes },
  { "foreign_keys", N_ ("Foreign Keys"), .judge = dba_judge_foreign_keys },
  { "cache", N_ ("Buffer Cache"), N_ ("For the whole server. {=counters}"), .is_record = TRUE,
    NEEDS_VIEWS },
  { "statistics", N_ ("Planner Statistics") },
  { 0 },
};

static const DbaAilment ailments[] = {
  { "full_tablespace", N_ ("Tablespace {tablespace} is nearly full"),
    N_ ("It holds {used_bytes} of at most {limit_bytes}, which is {used_percent}. At the limit, "
        "inserts fail."),
    N_ ("Adding a data file, or letting one grow further, takes room on the server’s disk.") },
  { "unusable_index", N_ ("Index {index_name} on {table_name} is unusable"),
    N_ ("No query can use it, as after its table was moved or loaded directly. If it is unique, "
        "writes to the table fail."),
    N_ ("Rebuilding reads the table, and blocks writes to it unless it is done ONLINE.") },
  { 0 },
};

static const DbaRemedy remedies[] = {
  { "blocked", "[[ALTER SYSTEM KILL SESSION '{=blocker},{=_blocker_serial}';]]" },
  { "duplicate_index", "DROP INDEX " INDEX ";" },
  { "idle_transaction", "ALTER SYSTEM KILL SESSION '{=session},{=_serial}';" },
  { "ignored_index", "ALTER INDEX " INDEX " VISIBLE;" },
  { "long_query", "ALTER SYSTEM CANCEL SQL '{=session},{=_serial}';" },
  { "no_statistics", ANALYSE },
  { "redundant_index", "DROP INDEX " INDEX ";" },
  { "stale_statistics", ANALYSE },
  { "unindexed_foreign_key", "CREATE INDEX {_new_index} ON " TABLE " ({=_new_columns});" },
  { "unusable_index", "ALTER INDEX " INDEX " REBUILD;" },
  { 0 },
};

const DbaDoctor dba_oracle_doctor = {
  .checks = checks,
  .remedies = remedies,
  .ailments = ailments,
  .counters = N_ ("The counters go back to the server’s start."),
};
