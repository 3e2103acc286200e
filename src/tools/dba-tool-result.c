#include "tools/dba-tool.h"

#include "base/dba-json.h"

DbaToolResult *
dba_tool_result_new (void)
{
  return g_atomic_rc_box_new0 (DbaToolResult);
}

DbaToolResult *
dba_tool_result_ref (DbaToolResult *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  DbaToolResult *self = data;

  g_free (self->text);
  g_free (self->advice);
  g_free (self->error_code);
  g_free (self->error_message);
  g_free (self->database);
  g_free (self->driver);
  g_free (self->sql);
  g_clear_object (&self->rows);
  g_clear_object (&self->model_rows);
  g_clear_pointer (&self->chart, json_object_unref);
  g_clear_pointer (&self->data, json_object_unref);
  g_strfreev (self->masked_columns);
}

void
dba_tool_result_unref (DbaToolResult *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
dba_tool_result_set_reading (DbaToolResult *self, const DbaReading *reading)
{
  g_free (self->sql);
  self->sql = g_strdup (reading->sql);
  self->rows = g_object_ref (reading->rows);
  g_set_object (&self->model_rows, reading->model_rows);
  self->masked_columns = g_strdupv (reading->masked_columns);
}

/* json-glib counts references without atomics, so what crosses threads is copied, not shared. */
static JsonObject *
copy_object (JsonObject *object)
{
  g_autofree char *text = object != NULL ? dba_json_object_to_string (object) : NULL;

  return text != NULL ? dba_json_parse_object (text, -1, NULL) : NULL;
}

JsonObject *
dba_tool_result_to_json (const DbaToolResult *self)
{
  JsonObject *object = json_object_new ();

  dba_json_set_string (object, "text", self->text);
  dba_json_set_string (object, "error_code", self->error_code);
  dba_json_set_string (object, "error_message", self->error_message);
  dba_json_set_string (object, "database", self->database);
  dba_json_set_string (object, "driver", self->driver);
  dba_json_set_string (object, "sql", self->sql);
  dba_json_set_strv (object, "masked_columns", (const char *const *) self->masked_columns);
  json_object_set_int_member (object, "elapsed_us", self->elapsed_us);
  if (self->chart != NULL)
    json_object_set_object_member (object, "chart", copy_object (self->chart));
  if (self->data != NULL)
    json_object_set_object_member (object, "data", copy_object (self->data));

  return object;
}

DbaToolResult *
dba_tool_result_from_json (JsonObject *object)
{
  DbaToolResult *self = dba_tool_result_new ();

  self->text = g_strdup (dba_json_get_string (object, "text") ?: "");
  self->error_code = g_strdup (dba_json_get_string (object, "error_code"));
  self->error_message = g_strdup (dba_json_get_string (object, "error_message"));
  self->database = g_strdup (dba_json_get_string (object, "database"));
  self->driver = g_strdup (dba_json_get_string (object, "driver"));
  self->sql = g_strdup (dba_json_get_string (object, "sql"));
  self->masked_columns = dba_json_dup_strv (object, "masked_columns");
  self->elapsed_us = dba_json_get_int (object, "elapsed_us", 0);
  self->chart = copy_object (dba_json_get_object (object, "chart"));
  self->data = copy_object (dba_json_get_object (object, "data"));

  return self;
}
