#pragma once

#include "db/dba-importer.h"
#include "table/csv/dba-csv.h"

#include <json-glib/json-glib.h>

/* In place of a type: whichever the file, or the table that exists, has for that column. */
#define DBA_IMPORT_ANY_TYPE ((DbaValueType) (DBA_CSV_SKIP + 1))

/* One file on its way into one table, which is created unless it exists. */
typedef struct
{
  DbaConnection *connection;
  DbaCatalog *catalog;
  DbaCsv *csv;
  char *schema;
  char *name;
  const DbaTable *table; /* NULL for a new one */
  GArray *wishes;        /* a DbaValueType for each field of the file */

  /* Of the last dba_import_plan(). */
  GArray *types;    /* for each column of the file */
  char *target;     /* as in DbaLoad */
  char *create_sql; /* NULL if the table exists */
} DbaImport;

/* @written is a name, perhaps after a schema's. A bare one is looked for in the default schema
 * alone. Does not block. */
DbaImport *dba_import_new (DbaConnection *connection, DbaCatalog *catalog, DbaCsv *csv,
                           const char *written, GError **error);
void dba_import_free (DbaImport *self);

/* Reads wishes such as "zip=text,price=decimal". */
gboolean dba_import_set_types (DbaImport *self, const char *list, GError **error);

/* Works out the columns from what is known of the file. Does not block. */
gboolean dba_import_plan (DbaImport *self, GError **error);

/* Blocks. Plans, after reading as much of the file as it takes to know of any open question, which
 * is then a DBA_ERROR_USAGE. */
gboolean dba_import_settle (DbaImport *self, DbaProgress *progress, GCancellable *cancellable,
                            GError **error);

/* The statements that it amounts to, for a person or the audit log. */
char *dba_import_describe (DbaImport *self);

/* What came of it: "table", "created", "rows", "columns" with each "name" and "type", and "notes".
 */
JsonObject *dba_import_report (DbaImport *self, guint64 n_rows);

/* Blocks. All the rows of a settled import arrive, or nothing changes. */
gboolean dba_import_run (DbaImport *self, guint64 *n_rows, DbaProgress *progress,
                         GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaImport, dba_import_free)
