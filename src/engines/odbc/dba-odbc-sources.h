#pragma once

#include "db/dba-statements.h"
#include "engines/odbc/dba-odbc.h"

/* The engine for a data source that odbc.ini defines. */

extern const DbaDriver dba_odbc_driver;
extern const DbaStatementRules dba_odbc_rules;
extern const DbaAnalyzer dba_odbc_analyzer;

/* dba-odbc-catalog.c */

/* The columns of SQLTables(), of which all but the last also begin the other calls' rows. */
enum
{
  DBA_ODBC_CATALOG,
  DBA_ODBC_SCHEMA,
  DBA_ODBC_NAME,
  DBA_ODBC_TYPE,
};

/* These block. The schema is empty where it cannot be learnt. */
char *dba_odbc_load_default_schema (DbaSession *session, GCancellable *cancellable, GError **error);

/* Makes a catalog call. A NULL @schema or @name is any, and so may a pattern match more than is
 * asked for. On a source without schemas, each row gets @default_schema. */
GPtrArray *dba_odbc_list (DbaSession *session, DbaOdbcPurpose call, const char *schema,
                          const char *name, const char *default_schema, GCancellable *cancellable,
                          GError **error);

/* For a row of SQLTables(). */
gboolean dba_odbc_is_system_table (char **row);
DbaTableKind dba_odbc_get_table_kind (char **row);

gboolean dba_odbc_describe_server (DbaSession *session, DbaCatalog *catalog,
                                   GCancellable *cancellable, GError **error);
gboolean dba_odbc_complete_catalog (DbaSession *session, DbaCatalog *catalog,
                                    GCancellable *cancellable, GError **error);
