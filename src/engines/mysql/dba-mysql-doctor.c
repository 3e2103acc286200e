#include "db/dba-doctor.h"
#include "engines/mysql/dba-mysql-digest.h"

#include <glib/gi18n.h>

#define TABLE "{schema_name}.{table_name}"
#define CREATE_INDEX "CREATE INDEX {_new_index} ON " TABLE " ({=_new_columns});"
#define DROP_INDEX "DROP INDEX {index_name} ON " TABLE ";"

#define SEES_OWN_SESSIONS                                                                          \
  .limited_by = "_lacks_process",                                                                  \
  .limit = N_ ("Without the PROCESS privilege, an account sees only its own sessions.")
#define SEES_OWN_TABLES                                                                            \
  .limited_by = "_lacks_tables",                                                                   \
  .limit = N_ ("Tables that this account has no right to are left out.")
#define NEEDS_INSTRUMENTS                                                                          \
  .needs = "_instrumented",                                                                        \
  .unmet = N_ ("This takes performance_schema: turn it on in the server’s options, and restart.")
#define NEEDS_COUNTERS                                                                             \
  .needs = "_counts", .variant = "_userstat",                                                      \
  .unmet = N_ ("This takes performance_schema or, on MariaDB and without a restart, "              \
               "SET GLOBAL userstat = ON.")

static const DbaCheck checks[] = {
  { "server", N_ ("Server"), .is_record = TRUE },
  { "blocking", N_ ("Blocked Sessions"), SEES_OWN_SESSIONS },
  { "sessions", N_ ("Running Statements and Open Transactions"), SEES_OWN_SESSIONS },
  { "waits", N_ ("Waits"), N_ ("For the whole server. {=counters}"), .is_record = TRUE },
  { "wait_events", N_ ("Wait Events"), N_ ("For the whole server. {=counters}"),
    NEEDS_INSTRUMENTS },
  { "connections", N_ ("Connections"), .is_record = TRUE },
  { "statements", N_ ("Top Statements"), N_ ("By total time. {=counters}"),
    .is_about_statements = TRUE, NEEDS_INSTRUMENTS, .limited_by = "_lost_statements",
    .limit = N_ ("The server’s list of statements filled up, and lacks some. Raise "
                 "performance_schema_digests_size.") },
  { "scans", N_ ("Full Scans"), "{=counters}", NEEDS_COUNTERS, SEES_OWN_TABLES,
    .judge = dba_judge_scans },
  { "indexes", N_ ("Indexes"), SEES_OWN_TABLES, .judge = dba_judge_indexes },
  { "index_use", N_ ("Use of Indexes"), "{=counters}", NEEDS_COUNTERS, SEES_OWN_TABLES },
  { "foreign_keys", N_ ("Foreign Keys"), SEES_OWN_TABLES, .judge = dba_judge_foreign_keys },
  { "cache", N_ ("Cache and Temporary Tables"), N_ ("For the whole server. {=counters}"),
    .is_record = TRUE },
  { "statistics", N_ ("Planner Statistics"), SEES_OWN_TABLES },
  { "free_space", N_ ("Free Space"), SEES_OWN_TABLES },
  { "sequences", N_ ("Auto-Increment Columns"), N_ ("Those narrow enough to run out."),
    SEES_OWN_TABLES },
  { "sizes", N_ ("Sizes of Indexes"), N_ ("InnoDB tables, as of their last analysis."),
    .is_deep = TRUE },
  { 0 },
};

static const DbaRemedy remedies[] = {
  { "blocked", "[[KILL CONNECTION {=blocker};]]" },
  { "disabled_index", "ALTER TABLE " TABLE " ENABLE KEYS;" },
  { "duplicate_index", DROP_INDEX },
  { "idle_transaction", "KILL CONNECTION {=session};" },
  { "ignored_index", "ALTER TABLE " TABLE " ALTER INDEX {index_name} {=_restore};" },
  { "long_query", "KILL QUERY {=session};" },
  { "missing_index", CREATE_INDEX },
  { "redundant_index", DROP_INDEX },
  { "sequence_limit",
    "[[{!_is_held}ALTER TABLE " TABLE
    " MODIFY {column_name} {=_wider_type} NOT NULL AUTO_INCREMENT;]]",
    .caveat = N_ ("[[{!_is_held}If the column has a comment, repeat it in the "
                  "statement.]][[{?_is_held}A foreign key leads to this column. Drop the key, "
                  "change both of its ends to {=_wider_type}, and add it again.]]") },
  { "stale_statistics", "ANALYZE TABLE " TABLE ";" },
  { "table_bloat", "OPTIMIZE TABLE " TABLE ";",
    N_ ("The table is rebuilt, which needs room for a copy and, except on InnoDB, blocks writes. "
        "New rows reuse the space anyway.") },
  { "table_lock", "KILL QUERY {=session};" },
  { "unindexed_foreign_key", CREATE_INDEX },
  { "unused_index", DROP_INDEX },
  { 0 },
};

const DbaDoctor dba_mysql_doctor = {
  .checks = checks,
  .remedies = remedies,
  .has_setup = TRUE,
  .counters = N_ ("The counters go back at most to the server’s start, {uptime_seconds} ago."),
  .mend_statement = dba_mysql_mend_digest,
};
