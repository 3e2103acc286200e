#pragma once

#include "db/dba-health.h"
#include "support/test-database.h"

/* Runs SQL in the notation of tests/db/health, and has the server publish its counters. */
void dba_test_health_run (DbaTestDatabase *database, const char *script);
char *dba_test_health_read (const char *name);

/* Skips the test, and returns FALSE, on a MariaDB that was started without performance_schema. */
gboolean dba_test_health_has_counters (DbaTestDatabase *database);

/* @lines ends in NULL. */
char *dba_test_health_join_sorted (GPtrArray *lines);

/* The findings as sorted lines of "kind|table|object". */
char *dba_test_health_list (const DbaHealthReport *report);
const DbaHealthFinding *dba_test_health_find (const DbaHealthReport *report, const char *kind);

/* The ids of the sections with that status, separated by spaces. */
char *dba_test_health_list_sections (const DbaHealthReport *report, DbaSectionStatus status);

/* Runs @hold in a transaction of @holder, and starts @sql, which must come to wait for it. */
DbaTestJob *dba_test_health_block (DbaTestDatabase *database, DbaConnection *holder,
                                   const char *hold, const char *sql);
