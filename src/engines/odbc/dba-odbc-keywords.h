#pragma once

#include "db/dba-address.h"

/* Connection strings, and the drivers and data sources that unixODBC knows. */

/* What a driver makes of braces round a value. */
typedef enum
{
  DBA_BRACES_STANDARD,  /* they hide anything, with } doubled */
  DBA_BRACES_NEEDED,    /* the same; without them it reads + and % as in a URL */
  DBA_BRACES_UNDOUBLED, /* its releases disagree on whether } is doubled */
  DBA_BRACES_UNSURE,    /* it may split at a semicolon within them */
  DBA_BRACES_IGNORED,
} DbaBraces;

/* Appends "KEYWORD=value;", or nothing for a NULL @value. A value that the driver could read as
 * anything else is refused, with a message that does not quote it. */
gboolean dba_odbc_append_keyword (GString *keywords, DbaBraces braces, const char *keyword,
                                  const char *value, GError **error);

/* The same for each data source, by the name that is defined for it. */
GHashTable *dba_odbc_list_sources (void);

/* The name of the installed driver whose library's name holds @library: the one that the address
 * names as its "driver", or else the newest. NULL if there is none. */
char *dba_odbc_find_driver (const DbaAddress *address, const char *library);

/* An option, by its name in any case. */
const char *dba_odbc_get_option (const DbaAddress *address, const char *name);

/* Sets the error for when there is none. The caller adds what to install. */
void dba_odbc_fail_no_driver (const DbaAddress *address, GError **error);
