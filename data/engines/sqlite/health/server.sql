SELECT 'SQLite ' || sqlite_version() AS version, page_count * page_size AS size_bytes,
       freelist_count * page_size AS free_bytes,
       CAST(round(100.0 * freelist_count / max(page_count, 1)) AS integer) AS free_percent,
       page_size AS page_bytes, journal_mode,
       CASE auto_vacuum WHEN 0 THEN 'none' WHEN 1 THEN 'full' ELSE 'incremental' END AS auto_vacuum,
       'main' AS _default_schema,
       EXISTS (SELECT 1 FROM main.sqlite_schema WHERE name = 'sqlite_stat1') AS _analysed,
       CASE WHEN freelist_count * page_size >= 1048576 AND freelist_count >= 0.25 * page_count
            THEN CASE WHEN freelist_count * page_size >= 100e6 THEN 2 ELSE 1 END
       END AS grade_free_pages
FROM pragma_page_count, pragma_page_size, pragma_freelist_count, pragma_journal_mode,
     pragma_auto_vacuum
