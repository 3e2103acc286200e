#include "db/dba-doctor.h"

#include <glib/gi18n.h>

#define TABLE "{schema_name}.{table_name}"
#define CONCURRENTLY "[[{!_is_partitioned}CONCURRENTLY ]]"
#define CREATE_INDEX                                                                               \
  "CREATE INDEX " CONCURRENTLY "{_new_index} ON " TABLE " ({=_new_columns});",                     \
      .caveat =                                                                                    \
          N_ ("[[{?_is_partitioned}The table is partitioned, so writes wait during the build.]]")
#define DROP_INDEX                                                                                 \
  "DROP INDEX " CONCURRENTLY "{schema_name}.{index_name};",                                        \
      .caveat =                                                                                    \
          N_ ("[[{?_is_partitioned}The table is partitioned, so dropping locks it briefly.]]")

#define SEES_OWN_SESSIONS                                                                          \
  .limited_by = "_lacks_monitoring",                                                               \
  .limit =                                                                                         \
      N_ ("This account sees little of other accounts’ sessions. The role pg_monitor sees all.")
#define SEES_OWN_TABLES                                                                            \
  .limited_by = "_lacks_tables",                                                                   \
  .limit = N_ ("Tables that this account cannot read are not judged.")
#define NEEDS_COUNTERS                                                                             \
  .needs = "_counts",                                                                              \
  .unmet = N_ ("This takes the counters of a primary server, with track_counts on.")

static const DbaCheck checks[] = {
  { "server", N_ ("Server"), .is_record = TRUE },
  { "blocking", N_ ("Blocked Sessions"), SEES_OWN_SESSIONS },
  { "sessions", N_ ("Running Statements and Open Transactions"), SEES_OWN_SESSIONS },
  { "waits", N_ ("Waits"), N_ ("What running statements wait for at this moment."),
    SEES_OWN_SESSIONS },
  { "connections", N_ ("Connections"), .is_record = TRUE, SEES_OWN_SESSIONS },
  { "statements", N_ ("Top Statements"),
    N_ ("By total time, since pg_stat_statements was last reset."), .is_about_statements = TRUE,
    .needs = "_statements_schema",
    .unmet = N_ ("This takes the extension pg_stat_statements: add it to shared_preload_libraries, "
                 "restart, and run CREATE EXTENSION pg_stat_statements."),
    .limited_by = "_lacks_monitoring",
    .limit = N_ ("This account sees only its own statements. The role pg_monitor sees all.") },
  { "scans", N_ ("Full Scans"), "{=counters}", NEEDS_COUNTERS, .judge = dba_judge_scans },
  { "indexes", N_ ("Indexes"), .judge = dba_judge_indexes },
  { "index_use", N_ ("Use of Indexes"), "{=counters}", NEEDS_COUNTERS },
  { "foreign_keys", N_ ("Foreign Keys"), .judge = dba_judge_foreign_keys },
  { "constraints", N_ ("Unvalidated Constraints") },
  { "cache", N_ ("Cache and Temporary Files"), "{=counters}", .is_record = TRUE },
  { "vacuum", N_ ("Dead Rows"), NEEDS_COUNTERS },
  { "statistics", N_ ("Planner Statistics"), NEEDS_COUNTERS, SEES_OWN_TABLES },
  { "fragmentation", N_ ("Measured Bloat"), N_ ("The 50 largest tables and B-tree indexes."),
    .is_deep = TRUE, .needs = "_pgstattuple_schema",
    .unmet = N_ ("This takes the extension pgstattuple: run CREATE EXTENSION pgstattuple.") },
  { "bloat", N_ ("Estimated Bloat"),
    N_ ("Analysed tables and B-tree indexes from 1 MB, as of their last vacuum or analysis."),
    SEES_OWN_TABLES },
  { "wraparound", N_ ("Transaction ID Wraparound"),
    N_ ("Tables with unfrozen rows that are over ten million transactions old.") },
  { "sequences", N_ ("Sequences"), N_ ("Those narrow enough to run out; at most 1,000."),
    .limited_by = "_lacks_sequences",
    .limit = N_ ("Sequences that this account cannot read are left out.") },
  { "replication", N_ ("Replication"), .limited_by = "_lacks_monitoring",
    .limit = N_ ("This account cannot see how far replicas lag. The role pg_monitor can.") },
  { 0 },
};

static const DbaRemedy remedies[] = {
  { "autovacuum_off", "ALTER SYSTEM SET autovacuum = on;\nSELECT pg_reload_conf();" },
  { "blocked", "[[SELECT pg_terminate_backend({=blocker});]]" },
  { "dead_rows", "VACUUM (ANALYZE) " TABLE ";" },
  { "duplicate_index", DROP_INDEX },
  { "idle_transaction", "SELECT pg_terminate_backend({=session});" },
  { "inactive_slot", "SELECT pg_drop_replication_slot('{=link_name}');" },
  { "index_bloat", "REINDEX INDEX CONCURRENTLY {schema_name}.{index_name};" },
  { "invalid_constraint", "ALTER TABLE " TABLE " VALIDATE CONSTRAINT {constraint_name};" },
  { "invalid_index", "[[REINDEX INDEX CONCURRENTLY {schema_name}.{_to_rebuild};]]"
                     "[[DROP INDEX CONCURRENTLY {schema_name}.{_to_drop};]]" },
  { "long_query", "SELECT pg_cancel_backend({=session});" },
  { "missing_index", CREATE_INDEX },
  { "no_statistics", "ANALYZE " TABLE ";" },
  { "redundant_index", DROP_INDEX },
  { "sequence_limit",
    "[[{!_is_held}ALTER TABLE " TABLE " ALTER COLUMN {_narrow_column} TYPE bigint;\n]]"
    "[[{!_is_held}ALTER SEQUENCE {schema_name}.{sequence_name} AS bigint NO MAXVALUE;]]",
    .caveat = N_ ("[[{?_is_held}A view, a policy or a trigger uses this column. Drop that, change "
                  "the column and its sequence to bigint, and create it again.]]") },
  { "stale_statistics", "ANALYZE " TABLE ";" },
  { "table_bloat", "VACUUM (FULL, ANALYZE) " TABLE ";",
    N_ ("VACUUM FULL blocks all reads and writes of the table until it ends, and needs room for a "
        "copy; pg_repack avoids the lock. New rows reuse the space anyway.") },
  { "unindexed_foreign_key", CREATE_INDEX },
  { "unused_index", DROP_INDEX },
  { "wraparound", "VACUUM (FREEZE) " TABLE ";" },
  { 0 },
};

const DbaDoctor dba_postgres_doctor = {
  .checks = checks,
  .remedies = remedies,
  .has_setup = TRUE,
  .counters =
      N_ ("[[The counters were reset {_reset_seconds} ago.]][[{!_reset_seconds}The counters "
          "were never reset, and the server started {uptime_seconds} ago.]]"),
};
