SELECT text_length, text FROM sys.all_views WHERE owner = ? AND view_name = ?
