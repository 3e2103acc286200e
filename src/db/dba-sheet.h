#pragma once

#include "db/dba-address.h"
#include "table/csv/dba-csv.h"

/* A CSV or TSV file that is opened as a database of one table. */

/* By its extension. */
gboolean dba_sheet_is_path (const char *path);

/* Blocks. Reads the whole file as an import would, under the options of its URL. Numbers or dates
 * that could mean two things are an error, whose hint has the URLs that settle them, and
 * whose engine code is the option's name. */
DbaCsv *dba_sheet_survey (const DbaAddress *address, GCancellable *cancellable, GError **error);
