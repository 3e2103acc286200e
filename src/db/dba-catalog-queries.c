#include "db/dba-catalog-queries.h"

#include "sql/dba-selection.h"

char *
dba_catalog_dup_rows_query (DbaCatalog *self, const DbaTable *table, const char *const *columns,
                            guint64 limit)
{
  gboolean is_bare =
      dba_dialect_is_sql (self->dialect) && g_strcmp0 (table->schema, self->default_schema) == 0;

  return dba_selection_dup_query (
      &(DbaSelection){ is_bare ? NULL : table->schema, table->name, columns, limit },
      self->dialect);
}
