SELECT query_len, query FROM sys.all_mviews WHERE owner = ? AND mview_name = ?
