#include "db/dba-doctor.h"

#include <glib/gi18n.h>

#define NEEDS_MODERN .needs = "_is_modern", .unmet = N_ ("This takes ClickHouse 21 or newer.")

static const DbaCheck checks[] = {
  { "server", N_ ("Server"), .is_record = TRUE },
  { "disks", N_ ("Disks"), NEEDS_MODERN },
  { "replicas", N_ ("Replicated Tables") },
  { "parts", N_ ("Parts"), N_ ("For each table, the partition that has the most.") },
  { "mutations", N_ ("Unfinished Mutations"), .variant = "_is_modern" },
  { "sessions", N_ ("Running Statements") },
  { "merges", N_ ("Running Merges") },
  { "statements", N_ ("Top Statements"), N_ ("By total time, over the last day."),
    .is_about_statements = TRUE, .needs = "_logs_queries",
    .unmet = N_ ("This takes system.query_log, on ClickHouse 21 or newer.") },
  { "sizes", N_ ("Sizes of Tables") },
  { 0 },
};

static const DbaAilment ailments[] = {
  { "disk_full", N_ ("Disk {disk} is nearly full"),
    N_ ("{used_percent} is in use, and {free_bytes} is free."),
    N_ ("A merge needs room for a copy of its parts, so merges stop before inserts do. Add space, "
        "or drop old partitions.") },
  { "read_only_replica", N_ ("The replica of {table_name} takes no writes"),
    N_ ("It has lost its session with Keeper, or its metadata there."),
    N_ ("Restarting the replica reconnects it, and helps only once Keeper can be reached.") },
  { "stale_replica", N_ ("The replica of {table_name} is {lag_seconds} behind"),
    N_ ("Tasks in its queue: {queued}."),
    N_ ("Reads there see old data. system.replication_queue says what holds it up.") },
  { "many_parts", N_ ("Table {table_name} has too many parts"),
    N_ ("One of its partitions has {parts}. Reads slow down, and at the server’s limit inserts "
        "fail."),
    N_ ("Merging rewrites much of the table, and the parts come back unless rows are inserted in "
        "larger batches.") },
  { "stuck_mutation", N_ ("A mutation of {table_name} has not finished in {age_seconds}"),
    N_ ("Parts left to rewrite: {parts_to_do}.[[ Its last failure: {message}]]"),
    N_ ("Later mutations wait for it. Killing it does not undo the parts that it has changed.") },
  { 0 },
};

static const DbaRemedy remedies[] = {
  { "long_query", "[[KILL QUERY WHERE query_id = '{=_safe_id}';]]" },
  { "many_parts", "OPTIMIZE TABLE {schema_name}.{table_name};" },
  { "read_only_replica", "SYSTEM RESTART REPLICA {schema_name}.{table_name};" },
  { 0 },
};

const DbaDoctor dba_clickhouse_doctor = {
  .checks = checks,
  .remedies = remedies,
  .ailments = ailments,
};
