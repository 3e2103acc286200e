#pragma once

#include "db/dba-archiver.h"
#include "db/dba-doctor.h"
#include "db/dba-planner.h"
#include "db/dba-statements.h"
#include "engines/odbc/dba-odbc.h"

extern const DbaDriver dba_sqlserver_driver;
extern const DbaStatementRules dba_sqlserver_rules;
extern const DbaAnalyzer dba_sqlserver_analyzer;
extern const DbaPlanner dba_sqlserver_planner;
extern const DbaDoctor dba_sqlserver_doctor;

/* From the least to the most protected. */
typedef enum
{
  DBA_SQLSERVER_PLAIN,
  DBA_SQLSERVER_LOGIN_ONLY, /* unless the server insists on more */
  DBA_SQLSERVER_ANY_CERTIFICATE,
  DBA_SQLSERVER_ANY_NAME,
  DBA_SQLSERVER_VERIFIED,
} DbaSqlserverTls;

/* How a driver is to reach a server. */
typedef struct
{
  const char *name; /* as the person knows it */
  const char *host; /* to dial */
  guint port;       /* 0 to ask the SQL Server Browser for the instance's */
  const char *instance;
  DbaSqlserverTls tls;
  gboolean is_strict;      /* TLS from the first byte, as in TDS 8 */
  const char *authorities; /* a file; NULL for the system's */
} DbaSqlserverRoute;

/* FreeTDS checks a certificate only if its configuration file says so, which no connection string
 * can. Adds the route to a private such file, and gives its name there, for "Servername". */
char *dba_freetds_add_route (const DbaSqlserverRoute *route, GError **error);

/* The connection string, for the installed driver that suits the address. */
char *dba_sqlserver_build_keywords (const DbaTarget *target, GError **error);

/* Reads a showplan document, estimated or actual. The plan is arranged, but not reviewed. */
DbaPlan *dba_sqlserver_read_plan (const char *xml, GError **error);

/* The engine's rewrite_url(). */
char *dba_sqlserver_rewrite_url (const char *text);
