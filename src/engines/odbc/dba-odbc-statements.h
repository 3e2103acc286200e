#pragma once

#include "db/dba-analyzer.h"

/* What the guard lets through in standard SQL. */
DbaNode *dba_odbc_parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error);

/* The QUERY of a view, from its CREATE statement or from the query alone. */
DbaNode *dba_odbc_parse_view (const char *definition, GError **error);

/* What begins a statement in T-SQL, or reaches out of the server or takes a lock within one. */
#define DBA_TSQL_STATEMENT_WORDS                                                                   \
  "ADD ALTER BACKUP BEGIN BULK CHECKPOINT COMMIT CREATE DBCC DEALLOCATE DECLARE DELETE DENY DROP " \
  "DUMP EXEC EXECUTE GOTO GRANT HOLDLOCK INSERT INTO KILL LINENO MERGE OPENDATASOURCE OPENQUERY "  \
  "OPENROWSET PRINT RAISERROR READTEXT RECONFIGURE RESTORE REVERT REVOKE ROLLBACK SAVE SET "       \
  "SETUSER SHUTDOWN TABLOCKX TRIGGER TRUNCATE UPDATE UPDATETEXT UPDLOCK USE WAITFOR WRITETEXT "    \
  "XLOCK"
