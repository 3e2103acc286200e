#include "tools/dba-reach.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "guard/dba-guard-import.h"
#include "tools/files/dba-fence.h"

#include <glib/gi18n.h>

/* An export may be imported, but is not masked, so this tool quotes none of its values. */
static gboolean
is_hidden (const DbaInvocation *call, const char *path)
{
  g_autoptr (DbaFence) fence = dba_fence_new (call->context);

  return dba_fence_judge (fence, path, NULL, DBA_PATH_READ) != NULL;
}

/* Approval can lift a mask, but neither a scope nor "schema only". The file may be a backup, and
 * may have come from any of the databases. */
static gboolean
check_hidden (const DbaInvocation *call, const char *path, GError **error)
{
  const char *message = _ ("An export or a backup may hold what is kept from the model");

  for (guint i = 0; i < call->context->guards->len; i++)
    {
      g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (call->context->guards->pdata[i]);

      if (policy->exposure != DBA_EXPOSURE_SCHEMA_ONLY
          && (policy->scope == NULL || *policy->scope == NULL))
        continue;

      dba_invocation_log (call, DBA_AUDIT_REFUSED, path, message, NULL);
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED, message);
      dba_error_set_hint (error, "The person can import it themselves.");
      return FALSE;
    }

  return TRUE;
}

static void
withhold (GError **error)
{
  if (g_error_matches (*error, DBA_ERROR, DBA_ERROR_REFUSED) || dba_error_is_cancelled (*error))
    return;

  g_clear_error (error);
  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED,
                       "Nothing was imported. The reason is withheld, as it may quote an export.");
  dba_error_set_hint (error, "The person finds it in the audit log.");
}

/* Read with another header, a hidden file's values would come back as the names of columns. */
static gboolean
read_options (const DbaInvocation *call, gboolean hidden, DbaCsvOptions *options, GError **error)
{
  gint64 line = hidden ? 1 : dba_json_get_int (call->arguments, "header_line", -1);
  g_autofree char *header = line >= 0 ? g_strdup_printf ("%" G_GINT64_FORMAT, line) : NULL;

  *options = (DbaCsvOptions){ .exact = dba_json_get_boolean (call->arguments, "exact", FALSE) };
  for (const char *const *name = dba_csv_option_names; *name != NULL; name++)
    {
      g_autofree char *argument = g_strdelimit (g_strdup (*name), "-", '_');

      if (!dba_csv_options_set (options, *name, dba_json_get_string (call->arguments, argument),
                                error))
        return FALSE;
    }

  return dba_csv_options_set (options, "header-line", header, error);
}

static void
report (const DbaInvocation *call, DbaImport *import, guint64 n_rows, gboolean hidden)
{
  JsonObject *data = dba_import_report (import, n_rows);
  JsonArray *notes =
      hidden ? dba_json_add_array (data, "notes") : dba_json_get_array (data, "notes");
  GString *text = g_string_new (NULL);

  g_string_printf (text, "Committed. Rows imported into %s: %" G_GUINT64_FORMAT ".\n", import->name,
                   n_rows);
  /* The first line of an export that is not CSV is a row, and has named the columns. */
  if (import->create_sql != NULL && !hidden)
    g_string_append_printf (text, "The table is new: %s\n", import->create_sql);
  for (guint i = 0; i < dba_json_array_get_length (notes); i++)
    g_string_append_printf (text, "%s\n", dba_json_array_get_string (notes, i));

  call->result->data = data;
  call->result->text = g_string_free (text, FALSE);
}

static gboolean
run_import_csv (const DbaInvocation *call, GError **error)
{
  const char *types = dba_json_get_string (call->arguments, "types");
  g_autofree char *path = dba_invocation_confine (
      call, dba_json_get_string (call->arguments, "path"), DBA_PATH_IMPORT, error);
  gboolean hidden = path != NULL && is_hidden (call, path);
  DbaImportRequest request = { .approver = call->context->approver };
  g_autoptr (DbaCsv) csv = NULL;
  g_autoptr (DbaImport) import = NULL;
  g_autofree char *table = NULL;
  DbaCsvOptions options;
  guint64 n_rows = 0;

  if (hidden)
    request.warning = _ ("The file is an export or a backup, and is not masked. The model could "
                         "then read its values in the table.");
  if (path == NULL || (hidden && !check_hidden (call, path, error))
      || !read_options (call, hidden, &options, error)
      || (csv = dba_csv_new (path, &options, call->cancellable, error)) == NULL)
    return FALSE;

  table =
      g_strdup (dba_json_get_string (call->arguments, "table")) ?: dba_csv_dup_table_name (path);
  import = dba_guard_prepare_import (call->guard, csv, table, call->cancellable, error);
  if (import == NULL || (types != NULL && !dba_import_set_types (import, types, error)))
    return FALSE;

  if (!dba_guard_import (call->guard, import, &request, &n_rows, call->cancellable, error))
    {
      if (hidden)
        withhold (error);
      return FALSE;
    }

  report (call, import, n_rows, hidden);
  return TRUE;
}

static gboolean
has_importer (DbaGuard *guard)
{
  return dba_guard_get_engine (guard)->importer != NULL;
}

const DbaTool dba_import_csv_tool = {
  .name = "import_csv",
  .description = "Load a CSV file into a table, which is created unless it exists. The person "
                 "approves it first. All the rows arrive, or none.",
  .access = DBA_ACCESS_SYSTEM_WRITE,
  .params =
      (const DbaParam[]){
          { "path", DBA_PARAM_STRING, "The file, in the working folder", .required = TRUE },
          { "table", DBA_PARAM_STRING, "The table; by default it is named after the file" },
          { "types", DBA_PARAM_STRING,
            "Types in place of the detected ones, such as \"zip=text,price=decimal\"" },
          { "encoding", DBA_PARAM_STRING, "If it is not UTF-8, such as WINDOWS-1252" },
          { "delimiter", DBA_PARAM_STRING, "If it is not a comma, a semicolon or a tab" },
          { "decimal_mark", DBA_PARAM_STRING, "Where the file leaves it open. Ask the person",
            .choices = (const char *const[]){ "point", "comma", NULL } },
          { "date_order", DBA_PARAM_STRING, "Where the file leaves it open. Ask the person",
            .choices = (const char *const[]){ "dmy", "mdy", NULL } },
          { "header_line", DBA_PARAM_INTEGER,
            "The header's line, or 0 for none; found by default" },
          { "exact", DBA_PARAM_BOOLEAN, "Keep blank rows, and apostrophes before formulas" },
          { 0 },
      },
  .run = run_import_csv,
  .applies = has_importer,
};
