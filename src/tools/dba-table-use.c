/* Which tables a call has used. It is a guess from the text, which only orders search results. */

#include "tools/dba-table-tools.h"

#include "base/dba-json.h"
#include "db/dba-named-tables.h"
#include "knowledge/dba-table-search.h"

void
dba_invocation_note_tables (const DbaInvocation *call)
{
  const char *written = dba_json_get_string (call->arguments, "table");
  const char *sql = call->result->rows != NULL ? call->result->sql : NULL;
  g_autoptr (GPtrArray) tables = g_ptr_array_new ();
  g_autoptr (DbaCatalog) catalog = NULL;

  /* This is not worth reading a catalog for. */
  catalog = dba_connection_dup_catalog (dba_guard_get_connection (call->guard));
  if (catalog == NULL || (written == NULL && sql == NULL))
    return;

  if (written != NULL)
    dba_named_tables_add (tables, catalog, written);
  if (sql != NULL)
    dba_named_tables_add_from (tables, catalog, sql);

  dba_table_search_note_use (call->guard, tables, call->cancellable);
}
