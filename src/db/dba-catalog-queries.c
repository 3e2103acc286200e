#include "db/dba-catalog-queries.h"

#include "sql/dba-selection.h"

static DbaSelection
select_from (DbaCatalog *self, const DbaTable *table, const char *const *columns, guint64 limit)
{
  gboolean is_bare =
      dba_dialect_is_sql (self->dialect) && g_strcmp0 (table->schema, self->default_schema) == 0;

  return (DbaSelection){ is_bare ? NULL : table->schema, table->name, columns, limit };
}

char *
dba_catalog_dup_rows_query (DbaCatalog *self, const DbaTable *table, const char *const *columns,
                            guint64 limit)
{
  DbaSelection selection = select_from (self, table, columns, limit);

  return dba_selection_dup_query (&selection, self->dialect);
}

char *
dba_catalog_dup_counts_query (DbaCatalog *self, const DbaTable *table, const char *column)
{
  const char *columns[] = { column, NULL };
  DbaSelection selection = select_from (self, table, columns, 0);

  return dba_selection_dup_counts_query (&selection, self->dialect);
}
