#include "sql/dba-dialect.h"

const DbaDialect dba_dialect_sqlite = {
  .name = "SQLite",
  .name_quote = '"',
  .bracket_names = TRUE,
  .backtick_names = TRUE,
  .sigil_parameters = TRUE,
};

/* With standard_conforming_strings on. */
const DbaDialect dba_dialect_postgres = {
  .name = "PostgreSQL",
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
};

const DbaDialect dba_dialect_duckdb = {
  .name = "DuckDB",
  .name_quote = '"',
  .dollar_quotes = TRUE,
  .nested_comments = TRUE,
  .return_ends_comment = TRUE,
};

const DbaDialect dba_dialect_clickhouse = {
  .name = "ClickHouse",
  .name_quote = '`',
  .backtick_names = TRUE,
  .backslash_escapes = TRUE,
};

const DbaDialect dba_dialect_bigquery = {
  .name = "GoogleSQL",
  .name_quote = '`',
  .backtick_names = TRUE,
  .double_quoted_strings = TRUE,
  .backslash_escapes = TRUE,
  .hash_comments = TRUE,
};

const DbaDialect dba_dialect_tsql = {
  .name = "T-SQL",
  .limit_style = DBA_LIMIT_TOP,
  .name_quote = '"',
  .bracket_names = TRUE,
  .nested_comments = TRUE,
  .variables = TRUE,
};

const DbaDialect dba_dialect_oracle = {
  .name = "Oracle",
  .limit_style = DBA_LIMIT_FETCH,
  .name_quote = '"',
  .folds_to_upper = TRUE,
};

/* For a source of which nothing more is known. */
const DbaDialect dba_dialect_standard = {
  .name = "standard SQL",
  .limit_style = DBA_LIMIT_NONE,
  .name_quote = '"',
};
