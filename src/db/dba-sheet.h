#pragma once

#include "db/dba-address.h"
#include "db/dba-catalog.h"
#include "table/csv/dba-csv.h"

/* A CSV or TSV file that is opened as a database of one table. */

/* By its extension. */
gboolean dba_sheet_is_path (const char *path);

/* Blocks. Reads the whole file as an import would, under the options of its URL. Numbers or dates
 * that could mean two things are an error, whose hint has the URLs that settle them, and
 * whose engine code is the option's name. */
DbaCsv *dba_sheet_survey (const DbaAddress *address, GCancellable *cancellable, GError **error);

/* What the latest survey of that address found; NULL if there was none. It does not block. */
DbaCsv *dba_sheet_dup_surveyed (const DbaAddress *address);

/* Puts the units that its numbers lost into the comments of a catalog that is being loaded. It does
 * nothing for another kind of database. */
void dba_sheet_comment_units (const DbaAddress *address, DbaCatalog *catalog);
