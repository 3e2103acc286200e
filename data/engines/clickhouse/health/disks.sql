SELECT name AS disk, name AS _object, free_space AS free_bytes, total_space AS size_bytes,
       round(100 - 100 * free_space / total_space, 1) AS used_percent,
       multiIf(used_percent >= 95, 3, used_percent >= 85, 2, NULL) AS grade_disk_full
FROM system.disks
WHERE total_space > 0
