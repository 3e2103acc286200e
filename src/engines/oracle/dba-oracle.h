#pragma once

#include "db/dba-doctor.h"
#include "db/dba-planner.h"
#include "db/dba-statements.h"
#include "engines/odbc/dba-odbc.h"

#define DBA_ORACLE_READ_ONLY "SET TRANSACTION READ ONLY"

extern const DbaDriver dba_oracle_driver;
extern const DbaStatementRules dba_oracle_rules;
extern const DbaAnalyzer dba_oracle_analyzer;
extern const DbaPlanner dba_oracle_planner;
extern const DbaDoctor dba_oracle_doctor;

/* The connection string, for the installed driver of that name. */
char *dba_oracle_build_keywords (const DbaTarget *target, const char *driver, GError **error);

/* Blocks. Has @statement compiled, and not run.
 * Returns: (element-type GStrv): the rows of data/engines/oracle/plan.sql. */
GPtrArray *dba_oracle_fetch_plan (DbaSession *session, const DbaStatement *statement,
                                  GCancellable *cancellable, GError **error);

/* Reads those rows. The plan is arranged, but not reviewed. */
DbaPlan *dba_oracle_read_plan (GPtrArray *rows, GError **error);

/* The engine's rewrite_url(). */
char *dba_oracle_rewrite_url (const char *text);
