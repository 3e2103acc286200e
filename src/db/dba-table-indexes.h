#pragma once

#include "db/dba-indexer.h"

/* A new index beside those that its table has. */

/* Blocks. The indexes that the planner can use. Returns: (element-type DbaIndexSpec) */
GPtrArray *dba_table_indexes_load (DbaIndexLab *lab, const DbaTable *table);

/* Finds the table, or sets G_IO_ERROR_NOT_FOUND, and spells its name and its columns' in @spec as
 * @catalog does. */
const DbaTable *dba_table_indexes_resolve (DbaIndexSpec *spec, DbaCatalog *catalog, GError **error);

/* Whether an index of @table may have the name. */
gboolean dba_table_indexes_is_name_free (DbaCatalog *catalog, const DbaTable *table,
                                         const char *name);

/* A free name for it, made from its table and keys. It joins the set @given, and differs from
 * those. */
char *dba_table_indexes_make_name (DbaCatalog *catalog, const DbaTable *table,
                                   const DbaIndexSpec *spec, GHashTable *given);

/* From the table's rows and the columns' types; -1 if the rows are unknown. */
gint64 dba_table_indexes_guess_size (const DbaTable *table, const DbaIndexSpec *spec);
