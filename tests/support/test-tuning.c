#include "support/test-tuning.h"

#include "base/dba-json.h"

#define THOUSAND "(SELECT a.id - 1 + 10 * (b.id - 1) + 100 * (c.id - 1) AS n FROM t a, t b, t c) k"

DbaGuard *
dba_test_tuning_guard_new (DbaTestDatabase *database)
{
  static const char *const script[] = {
    "CREATE TABLE buyers (id INTEGER PRIMARY KEY, zone INTEGER, password VARCHAR(40))",
    "CREATE TABLE sales (id INTEGER PRIMARY KEY, buyer_id INTEGER, shop INTEGER, flag INTEGER,"
    " day INTEGER, code VARCHAR(20), memo TEXT)",
    "INSERT INTO buyers SELECT n, n % 500, 'KESTREL' FROM " THOUSAND,
    "INSERT INTO sales SELECT n * 10 + id, n, (n * 7 + id) % 200, id % 2, (n * 13 + id) % 3000,"
    " CAST(n * 10 + id AS CHAR(10)), CAST(n AS CHAR(10)) FROM t, " THOUSAND,
    "CREATE VIEW first_shop AS SELECT id, day FROM sales WHERE shop = 1",
  };
  g_autofree char *audit_path = dba_test_build_scratch_path ("audit.jsonl");
  DbaGuard *guard = dba_guard_new ("shop", database->connection, NULL, audit_path);

  for (gsize i = 0; i < G_N_ELEMENTS (script); i++)
    dba_test_execute (database->connection, "%s", script[i]);
  dba_test_execute (database->connection, dba_test_database_is (database, "mysql")
                                              ? "ANALYZE TABLE buyers, sales"
                                              : "ANALYZE");
  dba_test_guard_change (guard, "{'scope': ['buyers', 'sales', 'first_shop', 'parts']}");
  return guard;
}

DbaToolResult *
dba_test_run_tool (DbaGuard *guard, const DbaApprover *approver, GCancellable *cancellable,
                   const char *name, ...)
{
  g_autoptr (GPtrArray) guards = g_ptr_array_new ();
  g_autoptr (JsonObject) object = json_object_new ();
  g_autofree char *json = NULL;
  va_list arguments;

  va_start (arguments, name);
  for (const char *key = NULL; (key = va_arg (arguments, const char *)) != NULL;)
    dba_json_set_string (object, key, va_arg (arguments, const char *));
  va_end (arguments);

  g_ptr_array_add (guards, guard);
  json = dba_json_object_to_string (object);
  return dba_tools_run (&(DbaToolContext){ guards, .max_rows = 100, .approver = approver }, name,
                        json, cancellable);
}

char *
dba_test_list_indexes (DbaTestDatabase *database, const char *table)
{
  g_autoptr (DbaConnection) connection = dba_connection_new (database->address);
  g_autoptr (DbaCatalog) catalog = dba_connection_load_catalog (connection, TRUE, NULL, NULL);
  GPtrArray *indexes = dba_catalog_get_table (catalog, NULL, table)->indexes;
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < indexes->len; i++)
    if (!((DbaIndex *) indexes->pdata[i])->primary)
      g_string_append_printf (names, "%s%s", names->len > 0 ? " " : "",
                              ((DbaIndex *) indexes->pdata[i])->name);

  return g_string_free (names, FALSE);
}

static gboolean
agree_cb (DbaApproval *approval, char **edited_sql, gpointer unused, GCancellable *cancellable)
{
  return TRUE;
}

const DbaApprover *
dba_test_get_agreeing (void)
{
  static const DbaApprover agreeing = { agree_cb };

  return &agreeing;
}
