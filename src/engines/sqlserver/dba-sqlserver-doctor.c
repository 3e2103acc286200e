#include "engines/sqlserver/dba-sqlserver.h"

#include <glib/gi18n.h>

#define TABLE "{schema_name}.{table_name}"
#define DROP_INDEX "DROP INDEX {index_name} ON " TABLE ";"
#define REBUILD "ALTER INDEX {index_name} ON " TABLE " REBUILD;"

#define NEEDS_STATE                                                                                \
  .needs = "_sees_state",                                                                          \
  .unmet = N_ ("This takes the permission VIEW SERVER STATE or, on Azure SQL Database, VIEW "      \
               "DATABASE STATE.")
#define SEES_OWN_TABLES                                                                            \
  .limited_by = "_lacks_tables",                                                                   \
  .limit = N_ ("Tables that this account has no right to are left out.")

static const DbaCheck checks[] = {
  { "server", N_ ("Server"), .is_record = TRUE },
  { "blocking", N_ ("Blocked Sessions"), NEEDS_STATE },
  { "sessions", N_ ("Running Statements and Open Transactions"), NEEDS_STATE },
  { "waits", N_ ("Waits"), N_ ("For the whole server. {=counters}"), NEEDS_STATE },
  { "statements", N_ ("Top Statements"),
    N_ ("By pages read, among the plans that are still in the cache."), .is_about_statements = TRUE,
    NEEDS_STATE },
  { "missing_indexes", N_ ("Missing Indexes"), "{=counters}", NEEDS_STATE },
  { "indexes", N_ ("Indexes"), SEES_OWN_TABLES, .judge = dba_judge_indexes },
  { "index_use", N_ ("Use of Indexes"), "{=counters}", NEEDS_STATE, SEES_OWN_TABLES },
  { "foreign_keys", N_ ("Foreign Keys"), SEES_OWN_TABLES, .judge = dba_judge_foreign_keys },
  { "cache", N_ ("Buffer Cache"), N_ ("For the whole server. {=counters}"), .is_record = TRUE,
    NEEDS_STATE },
  { "statistics", N_ ("Planner Statistics"), SEES_OWN_TABLES },
  { "fragmentation", N_ ("Fragmentation"), N_ ("Indexes of 1,000 pages or more."), .is_deep = TRUE,
    NEEDS_STATE },
  { 0 },
};

static const DbaAilment ailments[] = {
  { "suggested_index", N_ ("The optimizer misses an index on {table_name} ({columns})"),
    N_ ("{calls} runs could have used it, each for about {saving_percent} less work. {=counters}"),
    N_ ("An index takes space and slows writes a little. The optimizer weighs neither the order of "
        "its columns nor the indexes that it overlaps, so try it on a statement first."),
    .creates_index = TRUE },
  { "switched_off_index", N_ ("Index {index_name} on {table_name} is disabled"),
    N_ ("No query can use it.[[{?_is_clustered} It is the clustered index, so the table cannot be "
        "read at all.]]"),
    N_ ("Rebuilding reads the table, and blocks writes to it meanwhile. If it was disabled for a "
        "bulk load, wait for that to end.") },
  { "fragmented_index", N_ ("Index {index_name} on {table_name} is fragmented"),
    N_ ("{fragmented_percent} of its {size_bytes} are out of order, which slows long scans."),
    N_ ("Rebuilding needs room for a copy, and blocks the table unless it is done with ONLINE = "
        "ON. On solid-state disks it gains little.") },
  { 0 },
};

static const DbaRemedy remedies[] = {
  { "blocked", "[[KILL {=blocker};]]" },
  { "duplicate_index", DROP_INDEX },
  { "fragmented_index", REBUILD },
  { "idle_transaction", "KILL {=session};" },
  { "long_query", "KILL {=session};" },
  { "redundant_index", DROP_INDEX },
  { "stale_statistics", "UPDATE STATISTICS " TABLE ";" },
  { "suggested_index",
    "CREATE INDEX {_new_index} ON " TABLE " ({=columns})[[ INCLUDE ({=included})]];" },
  { "switched_off_index", REBUILD },
  { "unindexed_foreign_key", "CREATE INDEX {_new_index} ON " TABLE " ({=_new_columns});" },
  { "unused_index", DROP_INDEX },
  { 0 },
};

const DbaDoctor dba_sqlserver_doctor = {
  .checks = checks,
  .remedies = remedies,
  .ailments = ailments,
  .counters = N_ ("The counters go back at most to the server’s start[[, {uptime_seconds} ago]]."),
};
