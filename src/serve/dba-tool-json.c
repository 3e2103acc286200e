#include "serve/dba-tool-json.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "table/dba-row-writer.h"

DbaToolResult *
dba_tool_result_new_failure (const GError *error)
{
  DbaToolResult *result = dba_tool_result_new ();

  result->text = dba_error_describe (error);
  result->error_code = g_strdup (dba_error_get_name (error));
  result->error_message = dba_error_describe (error);
  return result;
}

/* The row is written from the result, as a JsonObject would lose a number's digits. */
static char *
dup_found_row (JsonObject *data, DbaResult *rows)
{
  g_autofree char *row = dba_result_to_string (rows, dba_format_find ("jsonl"), NULL);
  GString *json = g_string_new (NULL);

  dba_json_append_object (json, data);
  g_string_truncate (json, json->len - strlen ("}"));
  g_string_append_printf (json, ",\"row\":%s}", *row != '\0' ? g_strchomp (row) : "null");

  return g_string_free (json, FALSE);
}

char *
dba_tool_result_dup_data (const DbaToolResult *self, gboolean for_model)
{
  DbaResult *rows = for_model ? self->model_rows : self->rows;
  JsonObject *data = !for_model || self->data_is_masked ? self->data : NULL;

  if (rows != NULL && data != NULL && json_object_has_member (data, "found"))
    return dup_found_row (data, rows);
  if (rows != NULL)
    return g_strchomp (dba_result_to_string (rows, dba_format_find ("json"),
                                             &(DbaWriteOptions){ .driver = self->driver ?: "" }));

  /* Where the rows are withheld, so is whether there were any. */
  return data != NULL && self->rows == NULL ? dba_json_object_to_string (data) : NULL;
}
