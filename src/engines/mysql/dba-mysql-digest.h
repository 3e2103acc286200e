#pragma once

#include <glib.h>

/* The doctor's mend_statement(). The server's list of statements shortens values to dots, parts a
 * function from its parenthesis, and puts in capitals those of @tables that are also keywords. */
char *dba_mysql_mend_digest (const char *sql, const char *const *tables);
