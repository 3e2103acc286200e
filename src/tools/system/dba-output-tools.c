/* Exports and backups. They hold real values, so they go to the output folder, which the file tools
 * cannot read, and the model is told only where. */

#include "tools/dba-reach.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "base/dba-pending-file.h"
#include "db/dba-archiver.h"
#include "db/dba-catalog-queries.h"
#include "db/dba-engine-parts.h"
#include "engines/dba-export-formats.h"
#include "guard/dba-guard-system.h"
#include "tools/dba-tool-private.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* The argument "path" may only name a file directly in the output folder, so no link is followed.
 */
static char *
choose_path (const DbaInvocation *call, const char *title, const char *extension, GError **error)
{
  const DbaReach *reach = call->context->reach;
  const char *wish = dba_json_get_string (call->arguments, "path");
  g_autofree char *name =
      wish != NULL ? g_path_get_basename (wish) : dba_files_build_dated_name (title, extension);
  g_autofree char *path = g_build_filename (reach->output_folder, name, NULL);
  g_autofree char *meant = g_canonicalize_filename (wish ?: path, reach->work_folder);
  g_autofree char *message = NULL;

  if (*name != '.' && *name != '/' && (g_strcmp0 (wish, name) == 0 || g_str_equal (meant, path)))
    return strchr (name, '.') != NULL ? g_steal_pointer (&path)
                                      : g_strconcat (path, ".", extension, NULL);

  message = g_strdup_printf (_ ("“%s” is not a plain file in the output folder"), wish);
  dba_invocation_log (call, DBA_AUDIT_REFUSED, wish, message, NULL);
  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED, message);
  dba_error_set_hint (error, "Give only a file's name, or leave the path out.");
  return NULL;
}

static void
report_file (const DbaInvocation *call, const char *path)
{
  g_autofree char *shown = g_filename_display_name (path);
  GStatBuf status;

  call->result->data = json_object_new ();
  dba_json_set_string (call->result->data, "path", shown);
  if (g_stat (path, &status) == 0)
    json_object_set_int_member (call->result->data, "bytes", status.st_size);
}

static const DbaFormat *
choose_format (const DbaInvocation *call)
{
  const char *name = dba_json_get_string (call->arguments, "format");
  const char *path = dba_json_get_string (call->arguments, "path");
  const DbaFormat *format =
      name == NULL && path != NULL ? dba_export_format_find_for_file (path) : NULL;

  return format != NULL && format != dba_format_find ("table")
             ? format
             : dba_export_format_find (name ?: "csv");
}

static gboolean
run_export_data (const DbaInvocation *call, GError **error)
{
  const char *sql = dba_json_get_string (call->arguments, "sql");
  const DbaTable *table = NULL;
  g_autoptr (DbaCatalog) catalog = dba_invocation_load_table (call, &table, error);
  g_autofree char *name = NULL;
  g_autofree char *wanted = NULL;
  g_autofree char *path = NULL;
  DbaExport export = { .format = choose_format (call) };

  if (catalog == NULL)
    return FALSE;
  if ((table == NULL) == (sql == NULL))
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, "Give either \"table\" or \"sql\".");
      return FALSE;
    }

  name = table != NULL ? dba_catalog_dup_table_name (catalog, table) : g_strdup ("result");
  export.sql = call->result->sql =
      g_strdup (sql) ?: dba_catalog_dup_rows_query (catalog, table, NULL, 0);
  export.timeout_ms = table != NULL ? G_MAXUINT : call->context->timeout_ms;
  export.options =
      (DbaWriteOptions){ .for_spreadsheet = !dba_json_get_boolean (call->arguments, "exact", FALSE),
                         .dialect = catalog->dialect,
                         .table = name };
  wanted = choose_path (call, table != NULL ? table->name : name,
                        dba_format_get_extension (export.format), error);
  if (wanted != NULL)
    path = dba_guard_export (
        call->guard, &(DbaOutputRequest){ .approver = call->context->approver, .path = wanted },
        &export, call->cancellable, error);
  if (path == NULL)
    return FALSE;

  report_file (call, path);
  json_object_set_int_member (call->result->data, "rows", export.n_rows);
  call->result->text = g_strdup_printf ("Rows exported: %zu. The file is %s", export.n_rows, path);
  return TRUE;
}

const DbaTool dba_export_data_tool = {
  .name = "export_data",
  .description = "Write all the rows of a table or a query to a new file for the person, in the "
                 "output folder. You cannot read that file.",
  .access = DBA_ACCESS_SYSTEM,
  .params =
      (const DbaParam[]){
          { "table", DBA_PARAM_STRING, "The table or view" },
          { "sql", DBA_PARAM_STRING, "A read-only statement, in place of a table" },
          { "format", DBA_PARAM_STRING, "csv by default",
            .choices = (const char *const[]){ "csv", "tsv", "json", "jsonl", "xlsx", "parquet",
                                              "sql", NULL } },
          { "path", DBA_PARAM_STRING, "The file's name; by default, the table's and the time" },
          { "exact", DBA_PARAM_BOOLEAN, "Put no apostrophe before text that looks like a formula" },
          { 0 },
      },
  .run = run_export_data,
};

static gboolean
run_backup (const DbaInvocation *call, GError **error)
{
  DbaConnection *connection = dba_guard_get_connection (call->guard);
  const DbaEngine *engine = dba_connection_get_engine (connection);
  const DbaArchiver *archiver = engine->archiver;
  g_autofree char *title = dba_address_dup_title (dba_connection_get_address (connection));
  g_autofree char *wanted = NULL;
  g_autofree char *path = NULL;

  if (archiver == NULL)
    return dba_engine_require (engine, FALSE, _ ("A backup"), error);
  if (archiver->place == DBA_BACKUP_BY_HAND)
    {
      call->result->text = g_strdup_printf ("No backup was made. %s", archiver->advice);
      return TRUE;
    }

  /* A name on a server's disk is never the model's. */
  wanted = archiver->place == DBA_BACKUP_HERE
               ? choose_path (call, title, archiver->extension, error)
               : dba_files_build_dated_name (title, archiver->extension);
  if (wanted != NULL)
    path = dba_guard_back_up (
        call->guard, &(DbaOutputRequest){ .approver = call->context->approver, .path = wanted },
        call->cancellable, error);
  if (path == NULL)
    return FALSE;

  report_file (call, path);
  call->result->text = g_strdup_printf (
      "The backup is %s%s\n%s", archiver->place == DBA_BACKUP_HERE ? "" : "on the server, in ",
      path, archiver->advice);
  return TRUE;
}

static gboolean
has_archiver (DbaGuard *guard)
{
  return dba_guard_get_engine (guard)->archiver != NULL;
}

const DbaTool dba_backup_tool = {
  .name = "backup",
  .description = "Back up the whole database to a new file, which you cannot read. Do this before "
                 "a change that would be hard to undo.",
  .access = DBA_ACCESS_SYSTEM,
  .params =
      (const DbaParam[]){
          { "path", DBA_PARAM_STRING, "The file's name; by default, the database's and the time" },
          { 0 },
      },
  .run = run_backup,
  .applies = has_archiver,
};
