#include "agent/dba-parts.h"

#include "base/dba-json.h"
#include "base/dba-markdown.h"
#include "table/dba-row-writer.h"

#include <glib/gi18n.h>

#define MAX_SAMPLE_BYTES 100000

static void
sample_free (gpointer data)
{
  DbaTableSample *sample = data;

  g_free (sample->table);
  g_object_unref (sample->rows);
  g_free (sample);
}

DbaParts *
dba_parts_new (void)
{
  return g_new0 (DbaParts, 1);
}

void
dba_parts_free (DbaParts *self)
{
  g_free (self->database);
  g_free (self->sql);
  g_free (self->plan);
  g_clear_pointer (&self->metrics, json_object_unref);
  g_strfreev (self->tips);
  g_free (self->documentation);
  g_strfreev (self->examples);
  g_free (self->schema_context);
  g_clear_pointer (&self->samples, g_ptr_array_unref);
  g_strfreev (self->warnings);
  g_free (self);
}

void
dba_parts_add_sample (DbaParts *self, char *table, DbaResult *rows)
{
  DbaTableSample *sample = g_new (DbaTableSample, 1);

  *sample = (DbaTableSample){ table, rows };
  self->samples = self->samples ?: g_ptr_array_new_with_free_func (sample_free);
  g_ptr_array_add (self->samples, sample);
}

/* A component that is being written, for a terminal or as Markdown. */
typedef struct
{
  GString *out;
  gboolean markdown;
} Page;

static void
append_block (const Page *page, const char *language, const char *text)
{
  if (text != NULL && page->markdown)
    dba_markdown_append_block (page->out, language, text);
  else if (text != NULL)
    g_string_append_printf (page->out, "%s\n\n", text);
}

static void
append_item (const Page *page, const char *text)
{
  g_string_append (page->out, "- ");
  if (page->markdown)
    dba_markdown_append_text (page->out, text);
  else
    g_string_append (page->out, text);
  g_string_append_c (page->out, '\n');
}

static void
append_metrics (const Page *page, JsonObject *metrics)
{
  static const struct
  {
    const char *name;
    const char *title;
  } rows[] = {
    { "execution_time_ms", N_ ("Execution time") },
    { "planning_time_ms", N_ ("Planning time") },
    { "row_count", N_ ("Rows") },
    { "estimated_rows", N_ ("Estimated rows") },
    { "estimated_cost", N_ ("Estimated cost") },
    { "pages_touched", N_ ("Pages touched") },
    { "full_scans", N_ ("Full scans") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      double value = dba_json_get_double (metrics, rows[i].name, -1);
      g_autofree char *item = g_str_has_suffix (rows[i].name, "_ms")
                                  ? g_strdup_printf (_ ("%s: %'.2f ms"), _ (rows[i].title), value)
                                  : g_strdup_printf (_ ("%s: %'.0f"), _ (rows[i].title), value);

      if (value >= 0)
        append_item (page, item);
    }
}

static void
append_tips (const Page *page, GStrv tips)
{
  if (tips != NULL && tips[0] == NULL)
    g_string_append (page->out, _ ("The plan shows nothing to improve."));
  for (guint i = 0; tips != NULL && tips[i] != NULL; i++)
    append_item (page, tips[i]);
}

static void
append_samples (const Page *page, GPtrArray *samples)
{
  for (guint i = 0; samples != NULL && i < samples->len; i++)
    {
      const DbaTableSample *sample = samples->pdata[i];
      g_autofree char *rows = dba_result_to_string (
          sample->rows, dba_format_find (page->markdown ? "markdown" : "table"), NULL);

      if (page->markdown)
        dba_markdown_append_code (page->out, sample->table);
      g_string_append_printf (page->out, "%s\n%s\n", page->markdown ? "\n" : sample->table, rows);
    }
}

static char *
write_component (const DbaParts *self, DbaComponents component, gboolean markdown)
{
  g_autoptr (GString) out = g_string_new (NULL);
  Page page = { out, markdown };

  if (component == DBA_COMPONENT_SQL)
    append_block (&page, "sql", self->sql);
  else if (component == DBA_COMPONENT_PLAN)
    append_block (&page, "text", self->plan);
  else if (component == DBA_COMPONENT_METRICS)
    append_metrics (&page, self->metrics);
  else if (component == DBA_COMPONENT_TIPS)
    append_tips (&page, self->tips);
  else if (component == DBA_COMPONENT_DOCUMENTATION)
    g_string_append (out, self->documentation ?: "");
  else if (component == DBA_COMPONENT_SCHEMA)
    append_block (&page, "text", self->schema_context);
  else if (component == DBA_COMPONENT_SAMPLES)
    append_samples (&page, self->samples);
  else if (component == DBA_COMPONENT_EXAMPLES)
    for (guint i = 0; self->examples != NULL && self->examples[i] != NULL; i++)
      append_block (&page, "sql", self->examples[i]);

  return out->len > 0 ? g_strchomp (g_strdup (out->str)) : NULL;
}

char *
dba_parts_dup_markdown (const DbaParts *self, DbaComponents component)
{
  return write_component (self, component, TRUE);
}

char *
dba_parts_dup_text (const DbaParts *self, DbaComponents component)
{
  return write_component (self, component, FALSE);
}

static void
copy_number_cb (JsonObject *from, const char *name, JsonNode *node, gpointer to)
{
  json_object_set_double_member (to, name, dba_json_get_double (from, name, 0));
}

static void
store_sample (JsonArray *stored, const DbaTableSample *sample)
{
  g_autoptr (GBytes) bytes = dba_result_serialize (sample->rows, MAX_SAMPLE_BYTES);
  g_autofree char *rows = NULL;
  JsonObject *object = NULL;

  if (bytes == NULL)
    return;

  rows = g_base64_encode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  object = dba_json_array_add_object (stored);
  dba_json_set_string (object, "table", sample->table);
  dba_json_set_string (object, "rows", rows);
}

JsonObject *
dba_parts_to_json (const DbaParts *self)
{
  JsonObject *object = json_object_new ();
  JsonArray *samples = self->samples != NULL ? dba_json_add_array (object, "samples") : NULL;

  dba_json_set_string (object, "database", self->database);
  dba_json_set_string (object, "sql", self->sql);
  dba_json_set_string (object, "plan", self->plan);
  dba_json_set_strv (object, "tips", (const char *const *) self->tips);
  dba_json_set_string (object, "documentation", self->documentation);
  dba_json_set_strv (object, "examples", (const char *const *) self->examples);
  dba_json_set_string (object, "schema_context", self->schema_context);
  dba_json_set_strv (object, "warnings", (const char *const *) self->warnings);
  json_object_set_boolean_member (object, "without_model", self->without_model);
  if (self->metrics != NULL)
    json_object_foreach_member (self->metrics, copy_number_cb,
                                dba_json_add_object (object, "metrics"));
  for (guint i = 0; samples != NULL && i < self->samples->len; i++)
    store_sample (samples, self->samples->pdata[i]);

  return object;
}

static void
restore_sample (DbaParts *self, JsonObject *stored)
{
  gsize length = 0;
  guchar *data = g_base64_decode (dba_json_get_string (stored, "rows") ?: "", &length);
  g_autoptr (GBytes) bytes = g_bytes_new_take (data, length);
  DbaResult *rows = dba_result_deserialize (bytes, NULL);

  if (rows != NULL)
    dba_parts_add_sample (self, g_strdup (dba_json_get_string (stored, "table") ?: ""), rows);
}

DbaParts *
dba_parts_from_json (JsonObject *object)
{
  JsonArray *samples = dba_json_get_array (object, "samples");
  JsonObject *metrics = dba_json_get_object (object, "metrics");
  DbaParts *self = NULL;

  if (object == NULL)
    return NULL;

  self = dba_parts_new ();
  self->database = g_strdup (dba_json_get_string (object, "database"));
  self->sql = g_strdup (dba_json_get_string (object, "sql"));
  self->plan = g_strdup (dba_json_get_string (object, "plan"));
  self->tips = dba_json_dup_strv (object, "tips");
  self->documentation = g_strdup (dba_json_get_string (object, "documentation"));
  self->examples = dba_json_dup_strv (object, "examples");
  self->schema_context = g_strdup (dba_json_get_string (object, "schema_context"));
  self->warnings = dba_json_dup_strv (object, "warnings");
  self->without_model = dba_json_get_boolean (object, "without_model", FALSE);
  if (metrics != NULL)
    json_object_foreach_member (metrics, copy_number_cb, self->metrics = json_object_new ());
  for (guint i = 0; i < dba_json_array_get_length (samples); i++)
    restore_sample (self, dba_json_array_get_object (samples, i));

  return self;
}
