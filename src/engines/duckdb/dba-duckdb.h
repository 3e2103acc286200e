#pragma once

#include "db/dba-driver.h"
#include "db/dba-statements.h"
#include "engines/duckdb/dba-duckdb-file.h"

extern const DbaDriver dba_duckdb_driver;
extern const DbaStatementRules dba_duckdb_rules;

DbaDuckdbFile *dba_duckdb_get_file (DbaSession *session);

/* Blocks, and runs nothing. FALSE if DuckDB takes @sql for several statements, or for another kind
 * than a read or, with @writes, an INSERT, UPDATE or DELETE. One that it rejects passes. */
gboolean dba_duckdb_agrees (DbaSession *session, const char *sql, gboolean writes,
                            GCancellable *cancellable);
