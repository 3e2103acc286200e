#include "tools/dba-tool-private.h"

#include "base/dba-json.h"
#include "knowledge/dba-dictionary.h"

#include <glib/gi18n.h>

static gboolean
has_defaults (const DbaTable *table)
{
  for (guint i = 0; i < table->columns->len; i++)
    if (((DbaTableColumn *) table->columns->pdata[i])->default_value != NULL)
      return TRUE;

  return FALSE;
}

/* Returns: how many tables fitted, which is at least one. */
static guint
append_tables (const DbaInvocation *call, GString *text, DbaDictionary *dictionary,
               GPtrArray *tables)
{
  gsize max_bytes = dba_tool_context_get_max_bytes (call->context);

  for (guint i = 0; i < tables->len; i++)
    {
      gsize before = text->len;

      /* Only its values may show that a column is personal, and with it its default. */
      if (has_defaults (tables->pdata[i]))
        dba_guard_inspect_table (call->guard, tables->pdata[i], call->cancellable, NULL);

      dba_dictionary_append_table (dictionary, text, tables->pdata[i]);
      if (text->len > max_bytes && i > 0)
        {
          g_string_truncate (text, before);
          return i;
        }
    }

  return tables->len;
}

static gboolean
run_data_dictionary (const DbaInvocation *call, GError **error)
{
  g_autoptr (DbaCatalog) catalog =
      dba_guard_load_catalog (call->guard, FALSE, call->cancellable, error);
  g_auto (GStrv) names = dba_json_dup_strv (call->arguments, "table");
  g_autoptr (GPtrArray) tables = NULL;
  g_autoptr (DbaDictionary) dictionary = NULL;
  JsonObject *data = NULL;
  GString *text = NULL;
  guint n_written = 0;

  if (catalog == NULL
      || (tables = dba_dictionary_find_tables (catalog, (const char **) names, error)) == NULL)
    return FALSE;

  text = g_string_new (NULL);
  dictionary = dba_dictionary_new (call->guard, catalog, TRUE, call->cancellable);
  if (tables == catalog->tables)
    dba_dictionary_append_opening (dictionary, text);
  n_written = append_tables (call, text, dictionary, tables);
  if (n_written < tables->len)
    g_string_append_printf (
        text,
        ngettext ("Only the first %u of %u table fit here; name others to read them. The window "
                  "and “dbagent dictionary” show them all.\n",
                  "Only the first %u of %u tables fit here; name others to read them. "
                  "The window and “dbagent dictionary” show them all.\n",
                  tables->len),
        n_written, tables->len);

  data = call->result->data = json_object_new ();
  dba_json_set_string (data, "markdown", text->str);
  json_object_set_boolean_member (data, "truncated", n_written < tables->len);
  json_object_set_object_member (data, "tab", dba_dictionary_new_tab (catalog, tables));
  call->result->text = g_string_free (text, FALSE);

  return TRUE;
}

const DbaTool dba_data_dictionary_tool = {
  .name = "data_dictionary",
  .description = "Document tables in Markdown: columns, keys, indexes, relations and notes.",
  .access = DBA_ACCESS_READ,
  .params =
      (const DbaParam[]){
          { "table", DBA_PARAM_STRINGS, "The tables; all by default" },
          { 0 },
      },
  .run = run_data_dictionary,
};
