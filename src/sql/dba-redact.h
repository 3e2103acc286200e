#pragma once

#include "sql/dba-dialect.h"

/* A copy for a log, with '***' for each string that follows PASSWORD, SECRET or IDENTIFIED, or
 * that is an address with a password. */
char *dba_sql_redact_passwords (const DbaDialect *dialect, const char *sql, gsize length);
