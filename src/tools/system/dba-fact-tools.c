/* Facts about a database's size, its server, and the other databases on this machine. */

#include "tools/dba-reach.h"

#include "base/dba-json.h"
#include "engines/dba-discovery.h"
#include "guard/dba-guard-system.h"
#include "knowledge/dba-schema-text.h"

/* Servers know nothing of a table that was never analysed, and little of a small one. */
#define MAX_COUNTED_BYTES (16 * 1000 * 1000)
#define MAX_COUNTED_TABLES 100

/* -1 where that would be slow, cost money or need approval. */
static gint64
count_rows (const DbaInvocation *call, DbaCatalog *catalog, const DbaTable *table)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (call->guard);
  g_autofree char *name = dba_catalog_dup_table_name (catalog, table);
  g_autofree char *sql = g_strconcat ("SELECT count(*) FROM ", name, NULL);
  g_autoptr (DbaReading) reading = NULL;
  g_autoptr (DbaRowReader) reader = NULL;
  g_autofree char *count = NULL;

  if (policy->approve_reads || !dba_dialect_is_sql (catalog->dialect) || table->size_bytes < 0
      || table->size_bytes > MAX_COUNTED_BYTES)
    return -1;

  reading =
      dba_guard_read (call->guard, &(DbaGuardRequest){ sql, .max_rows = 1, .is_unasked = TRUE },
                      call->cancellable, NULL);
  if (reading == NULL || reading->model_rows == NULL
      || dba_result_get_n_rows (reading->model_rows) == 0)
    return -1;

  reader = dba_row_reader_new (reading->model_rows);
  count = dba_cell_dup_text (dba_row_reader_get (reader, 0));
  return count != NULL && g_ascii_isdigit (*count) ? g_ascii_strtoll (count, NULL, 10) : -1;
}

static void
set_figure (JsonObject *object, const char *name, gint64 value)
{
  if (value >= 0)
    json_object_set_int_member (object, name, value);
  else
    json_object_set_null_member (object, name);
}

/* @n_counted is -1 if the estimate must do. */
static void
describe_table (GString *text, JsonObject *object, DbaCatalog *catalog, const DbaTable *table,
                gint64 n_counted)
{
  gint64 n_rows = n_counted >= 0 ? n_counted : table->row_estimate;

  dba_schema_text_append_name (text, catalog, table);
  g_string_append (text, ": ");
  if (n_rows >= 0)
    g_string_append_printf (text, "%s%" G_GINT64_FORMAT " rows, ", n_counted >= 0 ? "" : "about ",
                            n_rows);
  if (table->size_bytes >= 0)
    g_string_append_printf (text, "%" G_GINT64_FORMAT " bytes, ", table->size_bytes);
  g_string_append_printf (text, "%u indexes\n", table->indexes->len);

  dba_json_set_string (object, "schema", table->schema);
  dba_json_set_string (object, "name", table->name);
  set_figure (object, "rows", n_rows);
  json_object_set_boolean_member (object, "exact", n_counted >= 0);
  set_figure (object, "bytes", table->size_bytes);
  set_figure (object, "indexes", table->indexes->len);
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  const DbaTable *left = a;
  const DbaTable *right = b;

  return (left->size_bytes < right->size_bytes) - (left->size_bytes > right->size_bytes);
}

/* Shallow copies with their measured sizes, largest first, and without the views. */
static GArray *
list_tables (const DbaInvocation *call, DbaCatalog *catalog, GError **error)
{
  g_autoptr (GArray) sizes =
      dba_guard_measure_tables (call->guard, catalog, call->cancellable, error);
  GArray *tables = NULL;

  if (sizes == NULL)
    return NULL;

  tables = g_array_new (FALSE, FALSE, sizeof (DbaTable));
  for (guint i = 0; i < sizes->len; i++)
    {
      DbaTable table = *(DbaTable *) catalog->tables->pdata[i];

      table.size_bytes = g_array_index (sizes, gint64, i);
      if (table.kind != DBA_TABLE_VIEW)
        g_array_append_val (tables, table);
    }

  g_array_sort (tables, compare_sizes);
  return tables;
}

static gboolean
run_db_stats (const DbaInvocation *call, GError **error)
{
  g_autoptr (DbaCatalog) catalog =
      dba_guard_load_catalog (call->guard, TRUE, call->cancellable, error);
  g_autoptr (GArray) tables = catalog != NULL ? list_tables (call, catalog, error) : NULL;
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autofree char *total = NULL;
  JsonArray *list = NULL;
  gint64 n_bytes = -1;

  if (tables == NULL)
    return FALSE;

  call->result->data = json_object_new ();
  list = dba_json_add_array (call->result->data, "tables");
  for (guint i = 0; i < tables->len; i++)
    {
      const DbaTable *table = &g_array_index (tables, DbaTable, i);

      describe_table (lines, dba_json_array_add_object (list), catalog, table,
                      i < MAX_COUNTED_TABLES ? count_rows (call, catalog, table) : -1);
      if (table->size_bytes >= 0)
        n_bytes = MAX (n_bytes, 0) + table->size_bytes;
    }

  set_figure (call->result->data, "total_bytes", n_bytes);
  total = n_bytes >= 0 ? g_strdup_printf ("%" G_GINT64_FORMAT " bytes", n_bytes) : NULL;
  call->result->text = g_strdup_printf ("Tables: %u. Total size, with indexes: %s.\n%s",
                                        tables->len, total ?: "unknown", lines->str);
  return !g_cancellable_set_error_if_cancelled (call->cancellable, error);
}

const DbaTool dba_db_stats_tool = {
  .name = "db_stats",
  .description = "Get each table's rows, size and number of indexes, largest first, and the total.",
  .access = DBA_ACCESS_SYSTEM,
  .params = (const DbaParam[]){ { 0 } },
  .run = run_db_stats,
};

static gboolean
run_system_info (const DbaInvocation *call, GError **error)
{
  g_autoptr (DbaResult) facts = dba_guard_describe_server (call->guard, call->cancellable, error);
  g_autoptr (DbaRowReader) reader = NULL;
  GString *text = NULL;

  if (facts == NULL)
    return FALSE;

  reader = dba_row_reader_new (facts);
  text = g_string_new (NULL);
  call->result->data = json_object_new ();
  for (guint64 i = 0; i < dba_result_get_n_rows (facts); i++)
    {
      const DbaCell *row = dba_row_reader_get (reader, i);
      g_autofree char *name = dba_cell_dup_text (&row[0]);
      g_autofree char *value = dba_cell_dup_text (&row[1]);

      g_string_append_printf (text, "%s: %s\n", name ?: "", value ?: "NULL");
      dba_json_set_string (call->result->data, name ?: "", value);
    }

  call->result->text = g_string_free (text, FALSE);
  return TRUE;
}

const DbaTool dba_system_info_tool = {
  .name = "system_info",
  .description = "Get the server's version, uptime, connections and main settings.",
  .access = DBA_ACCESS_SYSTEM,
  .params = (const DbaParam[]){ { 0 } },
  .run = run_system_info,
};

static void
describe_finds (GString *text, JsonArray *list, const char *heading, GPtrArray *addresses)
{
  g_string_append_printf (text, "%s: %u\n", heading, addresses->len);
  for (guint i = 0; i < addresses->len; i++)
    {
      const DbaAddress *address = addresses->pdata[i];
      g_autofree char *url = dba_address_to_url (address);
      JsonObject *object = dba_json_array_add_object (list);

      g_string_append_printf (text, "  %s at %s\n", address->engine->title, url);
      dba_json_set_string (object, "driver", address->engine->id);
      dba_json_set_string (object, "url", url);
    }
}

static gboolean
run_discover (const DbaInvocation *call, GError **error)
{
  g_autoptr (DbaDiscovery) found =
      dba_discovery_new (call->context->reach->work_folder, call->cancellable, error);
  g_autofree char *programs = NULL;
  JsonObject *data = NULL;
  GString *text = NULL;

  if (found == NULL)
    return FALSE;

  data = call->result->data = json_object_new ();
  text = g_string_new (NULL);
  describe_finds (text, dba_json_add_array (data, "servers"),
                  "Servers, judged by their port or socket alone", found->servers);
  describe_finds (text, dba_json_add_array (data, "files"),
                  found->is_cut ? "Files in a part of the working folder, which is too large"
                                : "Files in the working folder",
                  found->files);
  dba_json_set_strv (data, "programs", (const char *const *) found->programs);

  programs = g_strjoinv (", ", found->programs);
  g_string_append_printf (text, "Client programs: %s\nOnly the person can connect to these.",
                          *programs != '\0' ? programs : "none");
  call->result->text = g_string_free (text, FALSE);
  return TRUE;
}

const DbaTool dba_discover_local_databases_tool = {
  .name = "discover_local_databases",
  .description = "List the database servers and client programs on this machine, and the database "
                 "files in the working folder.",
  .access = DBA_ACCESS_SYSTEM,
  .params = (const DbaParam[]){ { 0 } },
  .run = run_discover,
  .needs_no_database = TRUE,
};
