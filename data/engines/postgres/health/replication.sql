-- The replicas of this server, its slots, and on a replica what it has yet to replay.
WITH head AS (SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn()
                          ELSE pg_current_wal_lsn() END AS lsn),
link AS (
  SELECT 'replica' AS kind, application_name AS link_name, state,
         pg_wal_lsn_diff(head.lsn, replay_lsn) AS behind, extract(epoch FROM replay_lag) AS lag
  FROM pg_stat_replication, head
  UNION ALL
  SELECT 'slot', slot_name::text, CASE WHEN active THEN 'active' ELSE 'inactive' END,
         pg_wal_lsn_diff(head.lsn, restart_lsn), NULL
  FROM pg_replication_slots, head
  UNION ALL
  SELECT 'this server', NULL, 'replaying',
         pg_wal_lsn_diff(pg_last_wal_receive_lsn(), head.lsn),
         CASE WHEN pg_last_wal_receive_lsn() > head.lsn
              THEN extract(epoch FROM now() - pg_last_xact_replay_timestamp()) ELSE 0 END
  FROM head
  WHERE pg_is_in_recovery()
)
SELECT kind, link_name, state, behind AS behind_bytes, lag::bigint AS lag_seconds,
       link_name AS _object,
       CASE WHEN state = 'inactive' AND behind IS NOT NULL
            THEN CASE WHEN behind >= 10e9 THEN 3 WHEN behind >= 1e9 THEN 2 ELSE 1 END
       END AS grade_inactive_slot,
       CASE WHEN lag >= {=long_seconds} AND behind >= 1e6 THEN 2 END AS grade_replica_lag
FROM link
ORDER BY behind DESC NULLS LAST
