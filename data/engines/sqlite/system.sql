SELECT 'size_bytes', page_count * page_size FROM pragma_page_count, pragma_page_size
UNION ALL SELECT 'free_bytes', freelist_count * page_size FROM pragma_freelist_count, pragma_page_size
UNION ALL SELECT 'page_size', page_size FROM pragma_page_size
UNION ALL SELECT 'journal_mode', journal_mode FROM pragma_journal_mode
UNION ALL SELECT 'auto_vacuum', auto_vacuum FROM pragma_auto_vacuum
UNION ALL SELECT 'encoding', encoding FROM pragma_encoding
