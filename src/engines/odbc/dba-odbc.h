#pragma once

#include "db/dba-driver.h"
#include "db/dba-importer.h"
#include "sql/dba-lexer.h"

/* The driver that SQL Server, Oracle and any other ODBC source share. An engine gives it a
 * connection string and the source's habits. */

typedef struct
{
  const char *codes; /* separated by spaces */
  const char *hint;  /* marked for translation */
} DbaOdbcHint;

typedef struct
{
  const char *types; /* separated by spaces, without their sizes */
  DbaKind kind;
} DbaOdbcTypes;

/* What ODBC leaves to each source. Zeroed, it is one of which nothing is known. */
typedef struct
{
  const char *setup_sql;  /* for every new connection */
  const char *reader_sql; /* and then for a reader's */
  const char *begin_sql;  /* opens each of a reader's transactions */

  /* Where SQLCancel() does not reach a fetch: what names this session, and what stops its statement
   * from another, with a %s for that number. */
  const char *session_sql;
  const char *stop_sql;

  /* For a source that ODBC's catalog calls describe. All but the first take a schema and a name. */
  const char *schema_sql;
  const char *view_sql;      /* its text */
  const char *computed_sql;  /* position from 1, name, type, and expression or * */
  const char *relatives_sql; /* schema, name, and 1 if its rows are among this table's */

  const char *code_format;  /* of the native error number; NULL where SQLSTATE is the code */
  const char *login_codes;  /* besides SQLSTATE 28000 */
  const char *lost_codes;   /* besides SQLSTATE class 08 */
  const DbaOdbcHint *hints; /* ends in a zeroed one */

  /* Those of its types that a catalog would take for text. Ends in a zeroed one. */
  const DbaOdbcTypes *own_types;

  gboolean is_wide;        /* known to have the Unicode functions */
  gboolean pads_floats;    /* prints 0.1 as 0.10000000000000001 */
  gboolean lacks_bigint;   /* as a parameter's type */
  gboolean lacks_decimals; /* so one is bound as a double */
  gboolean binds_varchar;  /* national text would keep it from using an index */
  gboolean needs_bare_end; /* no semicolon or comment may follow a query */
  gboolean cuts_names;     /* of columns, at a dot; their labels are more often whole */
  gboolean loses_types;    /* of expressions, which it calls "varchar" */
  gboolean reads_outside;  /* of a transaction, since in one it would not stream */
  gboolean cancel_frees;   /* its SQLCancel() closes the statement under whoever is using it */
} DbaOdbcSource;

/* For an engine's DbaDriver. @keywords is the connection string. */
gpointer dba_odbc_open (const DbaTarget *target, DbaWatch *watch, const DbaOdbcSource *source,
                        const char *keywords, gboolean is_encrypted, GError **error);
void dba_odbc_close (gpointer handle);
gboolean dba_odbc_is_encrypted (gpointer handle);
gboolean dba_odbc_is_usable (gpointer handle);
gboolean dba_odbc_is_in_transaction (gpointer handle);
gboolean dba_odbc_begin (gpointer handle, GError **error);
gboolean dba_odbc_commit (gpointer handle, GError **error);
gboolean dba_odbc_rollback (gpointer handle, GError **error);
gboolean dba_odbc_execute (gpointer handle, DbaRun *run, GError **error);
gboolean dba_odbc_next (gpointer handle, DbaRun *run, GError **error);
void dba_odbc_finish (gpointer handle);

/* A complete_catalog() that applies the source's own_types. */
gboolean dba_odbc_correct_kinds (DbaSession *session, DbaCatalog *catalog,
                                 GCancellable *cancellable, GError **error);

#define DBA_ODBC_DRIVER_FUNCTIONS                                                                  \
  .close = dba_odbc_close, .is_encrypted = dba_odbc_is_encrypted, .is_usable = dba_odbc_is_usable, \
  .is_in_transaction = dba_odbc_is_in_transaction, .begin = dba_odbc_begin,                        \
  .commit = dba_odbc_commit, .rollback = dba_odbc_rollback, .execute = dba_odbc_execute,           \
  .next = dba_odbc_next, .finish = dba_odbc_finish

/* What a statement is sent for. A catalog call takes a catalog, a schema and a name as its
 * parameters, and gives the columns that ODBC defines for it. */
typedef enum
{
  DBA_ODBC_RUN,
  DBA_ODBC_SKIP_ROWS, /* gives the result that follows its first */
  DBA_ODBC_PREPARE,
  DBA_ODBC_BATCH, /* see dba_odbc_load() */
  DBA_ODBC_TABLES,
  DBA_ODBC_COLUMNS,
  DBA_ODBC_PRIMARY_KEYS,
  DBA_ODBC_FOREIGN_KEYS,
  DBA_ODBC_STATISTICS,
  DBA_ODBC_PROCEDURES,
} DbaOdbcPurpose;

/* Blocks. Returns: (element-type GStrv): the rows, where NULL is empty text. */
GPtrArray *dba_odbc_ask (DbaSession *session, DbaOdbcPurpose purpose, const DbaStatement *statement,
                         GCancellable *cancellable, GError **error);

/* Blocks. Runs a statement for its effect. */
gboolean dba_odbc_tell (DbaSession *session, const char *sql, GCancellable *cancellable,
                        GError **error);

/* Blocks. Undoes a setting whatever has been cancelled, or else has the connection dropped. */
void dba_odbc_restore (DbaSession *session, const char *sql);

/* For a DbaAnalyzer and a DbaImporter. */
gboolean dba_odbc_compile (DbaSession *session, const DbaStatement *statement,
                           GCancellable *cancellable, GError **error);
gboolean dba_odbc_load (DbaLoad *load, GError **error);

/* What begins a statement in T-SQL, or reaches out of the server or takes a lock within one. */
#define DBA_TSQL_STATEMENT_WORDS                                                                   \
  "ADD ALTER BACKUP BEGIN BULK CHECKPOINT COMMIT CREATE DBCC DEALLOCATE DECLARE DELETE DENY DROP " \
  "DUMP EXEC EXECUTE GOTO GRANT HOLDLOCK INSERT INTO KILL LINENO MERGE OPENDATASOURCE OPENQUERY "  \
  "OPENROWSET PRINT RAISERROR READTEXT RECONFIGURE RESTORE REVERT REVOKE ROLLBACK SAVE SET "       \
  "SETUSER SHUTDOWN TABLOCKX TRIGGER TRUNCATE UPDATE UPDATETEXT UPDLOCK USE WAITFOR WRITETEXT "    \
  "XLOCK"
