/* The kinds of health finding, and how each is put. */

#include "db/dba-doctor.h"

#include <glib/gi18n.h>

/* Translators: keep {names} as they are. Text in [[ ]] is left out when a name in it has no value.
 */
static const DbaAilment ailments[] = {
  { "damaged_file", N_ ("The file is damaged"),
    N_ ("SQLite found a part of it malformed.[[ Its first complaint: {message}]]"),
    N_ ("Stop writing to the file, and copy it. Restore a backup, or save what can be read with "
        "“.recover” in the sqlite3 program.") },
  { "damaged_index", N_ ("Index {index_name} does not match {table_name}"),
    N_ ("Queries that use it can miss rows.[[ SQLite says: {message}]]"),
    N_ ("Rebuilding locks the file against writers. Copy the file first, since whatever damaged "
        "the index may have damaged more.") },
  { "blocked", N_ ("[[Session {=blocker}]][[{!blocker}A prepared transaction]] blocks others"),
    N_ ("Session {=session} waits for a lock that it holds[[, after {waited_seconds}]]. Sessions "
        "in the queue: {_n_waiting}.[[ The blocker is {blocker_state}.]][[ Its transaction began "
        "{_open_seconds} ago.]][[ Its last statement: {blocker_query}]]"),
    N_ ("Ending the session rolls its transaction back, and its client gets an error. Refresh "
        "first, as the wait may be over.") },
  { "table_lock", N_ ("Session {=session} waits for a table"),
    N_ ("Its state is “{state}”, after {state_seconds}. The holder is usually the oldest open "
        "transaction among the sessions."),
    N_ ("Stopping the statement frees those queued behind it, but it must be run again once the "
        "holder has finished.") },
  { "wraparound", N_ ("Table {table_name} is nearing transaction ID wraparound"),
    N_ ("Its oldest rows may be {transaction_age} transactions old, {used_percent} of the age at "
        "which the server refuses writes."),
    N_ ("Freezing reads the table and writes much WAL, but blocks neither reads nor writes. An old "
        "transaction or replication slot keeps it from helping.") },
  { "sequence_limit",
    N_ ("[[Column {table_name}.{column_name}]][[{!table_name}Sequence {sequence_name}]] is running "
        "out of "
        "numbers"),
    N_ ("It has reached {reached} of {maximum}, which is {used_percent}. At the limit, inserts "
        "fail."),
    N_ ("Widening a column rewrites the table and blocks writes to it meanwhile. Widen the columns "
        "that refer to it too; views and keys on it may have to be made again.") },
  { "connections", N_ ("The server is running out of connections"),
    N_ ("{connections} of {connection_limit} are in use, of which {idle} are idle."),
    N_ ("A connection pool usually helps more than a higher max_connections, as each connection "
        "takes memory.") },
  { "inactive_slot", N_ ("Replication slot {link_name} is not in use"),
    N_ ("The server keeps {behind_bytes} of WAL for it, and will keep all that follows."),
    N_ ("Once the slot is dropped, the replica or subscriber that used it cannot catch up and must "
        "be set up again.") },
  { "replica_lag", N_ ("A replica is {lag_seconds} behind"),
    N_ ("It has {behind_bytes} of WAL left to replay.[[ Its name is “{link_name}”.]]"),
    N_ ("Reads there see old data, and a failover would take longer. Look for long queries on the "
        "replica, and at its disk and network.") },
  { "invalid_index", N_ ("Index {index_name} on {table_name} is invalid"),
    N_ ("Its build failed or was stopped. No query can use it, yet writes may still maintain "
        "it.[[ Its definition: {_definition}]]"),
    N_ ("[[{?_to_rebuild}Rebuilding reads the table twice, and does not block writes.]]"
        "[[{?_to_drop}Building it again would fail on the same rows, unless it is a spare from "
        "a rebuild. Drop it, correct the data, and create it again if it is needed.]]") },
  { "disabled_index", N_ ("The indexes of {table_name} are disabled"),
    N_ ("No query can use {index_name}, as after a bulk load that was not finished."),
    N_ ("Enabling them rebuilds each one, and locks the table meanwhile.") },
  { "orphaned_rows", N_ ("Rows of {table_name} refer to missing rows of {target_table}"),
    N_ ("Rows that break the foreign key: {orphaned_rows}. SQLite enforces keys only on "
        "connections that ask it to."),
    N_ ("The statement only lists them. Whether to delete them or restore what they refer to "
        "depends on the data.") },
  { "idle_transaction", N_ ("Session {=session} is idle in a transaction"),
    N_ ("It has done nothing for {state_seconds}. Meanwhile it keeps its locks, and old row "
        "versions cannot be cleared away."),
    N_ ("Ending the session rolls its transaction back. The lasting fix is in the client, which "
        "should commit before it waits.") },
  { "long_query", N_ ("Session {=session} has run one statement for {state_seconds}"),
    N_ ("It belongs to the account {account}."),
    N_ ("Stopping it loses its work so far. It may be a report or a migration that is meant to "
        "take this long."),
    .is_slow = TRUE },
  { "autovacuum_off", N_ ("Autovacuum is off"),
    N_ ("Nothing clears dead rows away or updates the planner’s statistics."),
    N_ ("It adds some background I/O. If it was turned off for a bulk load, wait for that to "
        "end.") },
  { "missing_index", N_ ("A frequent filter on {table_name} ({columns}) has no index"),
    N_ ("Full scans have read {rows_scanned} rows of a table of about {table_rows}. A statement "
        "that filters on this ran {calls} times, at {mean_ms} each."),
    N_ ("An index takes space and slows writes a little, and helps only if the filter keeps few "
        "rows. Try it on the statement first."),
    .creates_index = TRUE },
  { "slow_query", N_ ("A statement takes {time_percent} of all query time"),
    N_ ("It ran {calls} times, at {mean_ms} each and {total_ms} in all."),
    N_ ("Its plan shows where the time goes, and whether an index or a rewrite would help."),
    .is_slow = TRUE },
  { "unindexed_foreign_key", N_ ("The foreign key {table_name} ({columns}) has no index"),
    N_ ("Deleting a row of {target_table}, or joining from it, reads all of {table_name}[[, about "
        "{table_rows} rows]]."),
    N_ ("An index takes space and slows writes a little. It matters less if the table stays small, "
        "or what it refers to is never deleted."),
    .creates_index = TRUE },
  { "duplicate_index", N_ ("Index {index_name} on {table_name} is a duplicate"),
    N_ ("{_keeper_name} on ({_keeper_columns}) does the same job.[[ This one takes "
        "{size_bytes}.]]"),
    N_ ("Dropping it speeds up writes and loses nothing, unless a query or a migration names "
        "it.") },
  { "redundant_index", N_ ("Index {index_name} on {table_name} is redundant"),
    N_ ("{_keeper_name} on ({_keeper_columns}) can serve the same lookups.[[ This one takes "
        "{size_bytes}.]]"),
    N_ ("Dropping it speeds up writes. The other index is wider, so some reads and sorts become a "
        "little slower, and a query that names this one fails.") },
  { "unused_index", N_ ("Index {index_name} on {table_name} is not used"),
    N_ ("No query has read it, and it backs no constraint.[[ It takes {size_bytes}.]] {=counters}"),
    N_ ("Dropping it speeds up writes. It may be new, or serve a rare job or a replica, which has "
        "counters of its own; building it again takes time.") },
  { "ignored_index", N_ ("Index {index_name} on {table_name} is hidden from the planner"),
    N_ ("Every write maintains it, but no query can use it."),
    N_ ("Showing it again can change plans. If it was hidden as a trial and nothing missed it, "
        "drop it instead.") },
  { "incomplete_index", N_ ("Index {index_name} does not cover every partition of {table_name}"),
    N_ ("It stays invalid until each partition has a matching index attached."),
    N_ ("Build the missing ones with CREATE INDEX CONCURRENTLY, and add each with ALTER INDEX … "
        "ATTACH PARTITION.") },
  { "full_scans", N_ ("Table {table_name} is mostly read by full scans"),
    N_ ("They have read {rows_scanned} rows of a table of about {table_rows}. {=counters}"),
    N_ ("That is right for queries that need most of the table. For the others, a plan shows "
        "which filter could use an index.") },
  { "dead_rows", N_ ("Table {table_name} needs a vacuum"),
    N_ ("{dead_rows} of its rows are dead, which is {dead_percent}.[[ It was last vacuumed "
        "{since_vacuum_seconds} ago.]][[{?_is_manual} Autovacuum is off for this table.]]"),
    N_ ("VACUUM blocks neither reads nor writes, but adds I/O. It makes the space reusable without "
        "shrinking the file, and an old open transaction keeps it from helping.") },
  { "no_statistics", N_ ("Table {table_name} has never been analysed"),
    N_ ("The planner knows nothing of how its values are spread, and has to guess."),
    N_ ("Analysing is quick, and can change the plans of queries on the table.") },
  { "stale_statistics", N_ ("The statistics of {table_name} are out of date"),
    N_ ("[[Since the last analysis, {changed_rows} rows have changed in a table of about "
        "{table_rows}.]][[The last analysis found {analysed_rows} rows, and there are now at least "
        "{_rows}.]][[The last analysis found {analysed_rows} rows, and there are now about "
        "{table_rows}.]]"),
    N_ ("Analysing is quick, and can change the plans of queries on the table.") },
  { "table_bloat", N_ ("Table {table_name} is mostly empty space"),
    N_ ("{free_bytes} of its {size_bytes} hold no rows, which is {free_percent}.[[{?_is_estimate} "
        "This is estimated from statistics; a deep scan measures it.]]"),
    N_ ("Rebuilding needs room for a copy. New rows reuse the space anyway, so it pays only if the "
        "table will stay smaller.") },
  { "index_bloat", N_ ("Index {index_name} on {table_name} is mostly empty space"),
    N_ ("{free_bytes} of its {size_bytes} hold no entries, which is {free_percent}."
        "[[{?_is_estimate} This is estimated from statistics; a deep scan measures it.]]"),
    N_ ("Rebuilding needs room for a copy and reads the table twice, but does not block writes.") },
  { "free_pages", N_ ("{free_percent} of the file is free pages"),
    N_ ("{free_bytes} of {size_bytes} are left from deleted data."),
    N_ ("VACUUM rewrites the file, needs up to twice its size free and locks others out meanwhile. "
        "New rows reuse the pages anyway.") },
  { "invalid_constraint", N_ ("Constraint {constraint_name} on {table_name} is not validated"),
    N_ ("It holds for new rows, but those that were there before have not been checked."),
    N_ ("Validating reads the table without blocking writes, and fails if a row breaks the "
        "constraint.") },
  { "cache_misses", N_ ("The cache serves only {hit_percent} of reads"),
    N_ ("{read_bytes} have been read past a cache of {cache_bytes}. {=counters}"),
    N_ ("Deal with full scans first. A larger cache takes memory from the system’s own, which may "
        "be serving these reads already.") },
  { "temporary_files", N_ ("Sorts and joins often spill to disk"),
    N_ ("They have written {temporary_bytes} to {temporary_files} temporary files. {=counters}"),
    N_ ("Raise work_mem for the sessions that spill, not for all: each sort of each session may "
        "take that much.") },
  { "temporary_tables", N_ ("Temporary tables often go to disk"),
    N_ ("{temporary_tables_on_disk} of {temporary_tables} did, on the whole server. {=counters}"),
    N_ ("A higher tmp_table_size and max_heap_table_size take memory in every session, and may not "
        "help results with TEXT or BLOB columns.") },
};

const DbaAilment *
dba_ailments_find (const char *kind)
{
  for (gsize i = 0; i < G_N_ELEMENTS (ailments); i++)
    if (g_str_equal (ailments[i].kind, kind))
      return &ailments[i];

  return NULL;
}
