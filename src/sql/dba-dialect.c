#include "sql/dba-dialect.h"

const DbaDialect dba_dialect_sqlite = {
  .name = "SQLite",
  .date_part_style = DBA_DATE_PART_STRFTIME,
  .name_quote = '"',
  .bracket_names = TRUE,
  .backtick_names = TRUE,
  .sigil_parameters = TRUE,
  .loose_types = TRUE,
  .infinity = "9e999",
};

/* With standard_conforming_strings on. */
const DbaDialect dba_dialect_postgres = {
  .name = "PostgreSQL",
  .date_part_style = DBA_DATE_PART_EXTRACT,
  .name_quote = '"',
  .dollar_quotes = TRUE,
  .nested_comments = TRUE,
  .folds_to_lower = TRUE,
  .return_ends_comment = TRUE,
  .free_operators = TRUE,
};

/* Without ANSI_QUOTES and NO_BACKSLASH_ESCAPES. */
const DbaDialect dba_dialect_mysql = {
  .name = "MySQL",
  .highlighting = "dba-mysql",
  .name_quote = '`',
  .backtick_names = TRUE,
  .double_quoted_strings = TRUE,
  .backslash_escapes = TRUE,
  .hash_comments = TRUE,
  .executable_comments = TRUE,
  .dashes_need_space = TRUE,
  .variables = TRUE,
  .digits_start_names = TRUE,
  .delimiter_command = TRUE,
  .coerces_text = TRUE,
};

const DbaDialect dba_dialect_duckdb = {
  .name = "DuckDB",
  .highlighting = "dba-duckdb",
  .vocabulary = "duckdb",
  .name_quote = '"',
  .dollar_quotes = TRUE,
  .nested_comments = TRUE,
  .return_ends_comment = TRUE,
  .digit_separators = TRUE,
  .struct_literals = TRUE,
  .reserved = "ANTI ASOF AT LAMBDA MAP PIVOT PIVOT_LONGER PIVOT_WIDER POSITIONAL SEMI STRUCT "
              "SUMMARIZE TRY_CAST UNPACK UNPIVOT",
  .binary_open = "from_hex('",
  .binary_close = "')",
  .nul_in_text = "' || chr(0) || '",
};

const DbaDialect dba_dialect_clickhouse = {
  .name = "ClickHouse",
  .highlighting = "dba-clickhouse",
  .vocabulary = "clickhouse",
  .name_quote = '`',
  .backtick_names = TRUE,
  .backslash_escapes = TRUE,
  .nested_comments = TRUE,
  .hash_comments = TRUE,
  .hash_needs_space = TRUE,
  .slash_comments = TRUE,
  .digits_start_names = TRUE,
  .keeps_case = TRUE,
  .escapes_in_names = TRUE,
  .heredocs = TRUE,
  .brace_parameters = TRUE,
  .digit_separators = TRUE,
  .reserved = "ANTI ASOF FINAL FORMAT GLOBAL INF INFINITY NAN PASTE PREWHERE SAMPLE SEMI SETTINGS "
              "TOP",
  .binary_open = "unhex('",
  .binary_close = "')",
};

const DbaDialect dba_dialect_bigquery = {
  .name = "GoogleSQL",
  .highlighting = "dba-googlesql",
  .vocabulary = "googlesql",
  .name_quote = '`',
  .backtick_names = TRUE,
  .double_quoted_strings = TRUE,
  .backslash_escapes = TRUE,
  .hash_comments = TRUE,
  .return_ends_comment = TRUE,
  .variables = TRUE,
  .keeps_case = TRUE,
  .escapes_in_names = TRUE,
  .triple_quotes = TRUE,
  .at_parameters = TRUE,
  .script_blocks = TRUE,
  .reserved = "ASSERT_ROWS_MODIFIED AT CONTAINS CURRENT DEFINE ENUM EXCLUDE EXTRACT FOLLOWING "
              "GRAPH_TABLE HASH LOOKUP MERGE NEW NO NULLS PRECEDING PROTO RESPECT ROLLUP STRUCT "
              "TREAT UNBOUNDED UNNEST WITHIN",
  .binary_open = "FROM_HEX('",
  .binary_close = "')",
};

/* With QUOTED_IDENTIFIER on, as ODBC drivers set it. */
const DbaDialect dba_dialect_tsql = {
  .name = "T-SQL",
  .highlighting = "dba-tsql",
  .vocabulary = "tsql",
  .limit_style = DBA_LIMIT_TOP,
  .name_quote = '"',
  .bracket_names = TRUE,
  .nested_comments = TRUE,
  .variables = TRUE,
  .doubled_brackets = TRUE,
  .hash_names = TRUE,
  .national_strings = TRUE,
  .narrow_strings = TRUE,
  .joins_before_set = TRUE,
  .needs_no_semicolon = TRUE,
  .script_blocks = TRUE,
  .batch_separator = "GO",
  .reserved = "BACKUP BREAK BROWSE BULK CHECKPOINT CLOSE CLUSTERED COALESCE COMPUTE CONTAINS "
              "CONTAINSTABLE CURRENT DBCC DEALLOCATE DENY DISK DISTRIBUTED DUMP ERRLVL EXEC "
              "EXECUTE EXTERNAL FILE FILLFACTOR FREETEXT FREETEXTTABLE GO GOTO HOLDLOCK IDENTITY "
              "IDENTITY_INSERT IDENTITYCOL LINENO MERGE NATIONAL NOCHECK NONCLUSTERED NULLIF OFF "
              "OFFSETS OPEN OPENDATASOURCE OPENQUERY OPENROWSET OPENXML PERCENT PIVOT PLAN PRINT "
              "PROC PUBLIC RAISERROR READTEXT RECONFIGURE REPLICATION RESTORE REVERT ROWCOUNT "
              "ROWGUIDCOL RULE SAVE SECURITYAUDIT SETUSER SHUTDOWN STATISTICS TEXTSIZE TOP TRAN "
              "TRY_CONVERT TSEQUAL UNPIVOT UPDATETEXT WAITFOR WITHIN WRITETEXT",
  .binary_open = "0x",
  .binary_close = "",
  .nul_in_text = "' + NCHAR(0) + N'",
};

const DbaDialect dba_dialect_oracle = {
  .name = "Oracle",
  .highlighting = "dba-oracle",
  .vocabulary = "oracle",
  .limit_style = DBA_LIMIT_FETCH,
  .date_part_style = DBA_DATE_PART_EXTRACT,
  .name_quote = '"',
  .folds_to_upper = TRUE,
  .hash_names = TRUE,
  .national_strings = TRUE,
  .q_strings = TRUE,
  .slash_ends_blocks = TRUE,
  .batch_separator = "/",
  .reserved = "ACCESS AUDIT CLUSTER COLUMN_VALUE COMMENT COMPRESS CONNECT CURRENT DATE EXCLUSIVE "
              "FILE IDENTIFIED IMMEDIATE INCREMENT INITIAL LEVEL MAXEXTENTS MINUS MLSLABEL MODE "
              "MODIFY NOAUDIT NOCOMPRESS NOWAIT NUMBER OFFLINE ONLINE PCTFREE PRIOR PUBLIC RAW "
              "RESOURCE ROWID ROWNUM SESSION SHARE SIZE START SUCCESSFUL SYNONYM SYSDATE UID "
              "VALIDATE VARCHAR2 WHENEVER",
  .binary_open = "HEXTORAW('",
  .binary_close = "')",
  .nul_in_text = "' || CHR(0) || '",
};

/* For a source of which nothing more is known. */
const DbaDialect dba_dialect_standard = {
  .name = "standard SQL",
  .limit_style = DBA_LIMIT_NONE,
  .name_quote = '"',
  .national_strings = TRUE,
  .reserved =
      "BACKUP CHECKPOINT CLOSE CONNECT CURRENT DATE DAY DENY EXEC EXECUTE FILE HOUR LEVEL "
      "MERGE MINUS MINUTE MONTH NUMBER OPEN PERCENT PLAN POSITION PRINT RESTORE SAVE SECOND "
      "SHUTDOWN SIZE START TIME TIMESTAMP TOP VALUE YEAR",
};
