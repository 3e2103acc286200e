#include "db/dba-analyzer.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>
#include <string.h>

gboolean
dba_analysis_refuse (GError **error, const char *hint, const char *format, ...)
{
  va_list arguments;

  if (error == NULL || *error != NULL)
    return FALSE;

  va_start (arguments, format);
  *error = g_error_new_valist (DBA_ERROR, DBA_ERROR_REFUSED, format, arguments);
  va_end (arguments);
  dba_error_set_hint (error, "%s", hint);
  return FALSE;
}

gboolean
dba_analysis_refuse_statement (DbaAnalysis *self, const char *what, GError **error)
{
  switch (self->intent)
    {
    case DBA_INTENT_WRITE:
      return dba_analysis_refuse (error,
                                  _ ("Only one plain INSERT, UPDATE or DELETE can be approved. "
                                     "Anything else is for the person to run in the editor."),
                                  _ ("%s is not allowed for the agent"), what);

    case DBA_INTENT_OWN_READ:
      return dba_analysis_refuse (error,
                                  _ ("Allow writes for this connection, in its safety settings or "
                                     "with --allow-writes."),
                                  _ ("%s is not allowed on a read-only connection"), what);

    default:
      return dba_analysis_refuse (error,
                                  _ ("Only a plain read can run here. Changing rows takes the "
                                     "execute tool, on a connection that allows writes."),
                                  _ ("%s is not allowed in a read-only query"), what);
    }
}

gboolean
dba_analysis_refuse_function (const char *name, GError **error)
{
  return dba_analysis_refuse (error,
                              _ ("Use the engine's built-in functions that only compute a value. A "
                                 "person can run it in the editor once writes are allowed."),
                              _ ("The function %s() is not known to be free of side effects"),
                              name);
}

gboolean
dba_analysis_refuse_view (const char *name, GError **error)
{
  return dba_analysis_refuse (error, _ ("Read its tables directly."),
                              _ ("What the view “%s” reads cannot be checked"), name);
}

void
dba_grants_append (GString *sql, DbaCatalog *catalog, const char *account, const char *view_rights,
                   gboolean writes)
{
  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];
      g_autofree char *name = dba_sql_quote_table (catalog->dialect, table->schema, table->name);

      g_string_append_printf (sql, "GRANT %s ON %s TO %s;\n",
                              table->kind != DBA_TABLE_TABLE ? view_rights
                              : writes                       ? "SELECT, INSERT, UPDATE, DELETE"
                                                             : "SELECT",
                              name, account);
    }
}

static GStrv
copy_row (const DbaCell *cells, guint n_cells)
{
  GStrv row = g_new0 (char *, n_cells + 1);

  for (guint i = 0; i < n_cells; i++)
    row[i] = cells[i].length > 0 ? g_strndup (cells[i].text, cells[i].length) : g_strdup ("");

  return row;
}

GPtrArray *
dba_analysis_ask (DbaAnalysis *self, GError **error, const char *sql, ...)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  g_autoptr (DbaCursor) cursor = NULL;
  g_autoptr (GError) failure = NULL;
  DbaCell parameters[4] = { 0 };
  DbaStatement statement = { sql, parameters };
  const DbaCell *cells = NULL;
  const char *text = NULL;
  va_list arguments;

  va_start (arguments, sql);
  while (statement.n_parameters < G_N_ELEMENTS (parameters)
         && (text = va_arg (arguments, const char *)) != NULL)
    parameters[statement.n_parameters++] = (DbaCell){ text, strlen (text), DBA_KIND_TEXT };
  va_end (arguments);

  cursor = dba_session_execute (self->session, &statement, self->cancellable, error);
  if (cursor == NULL)
    return NULL;

  while ((cells = dba_cursor_next (cursor, &failure)) != NULL)
    g_ptr_array_add (rows, copy_row (cells, dba_cursor_get_n_columns (cursor)));
  if (failure == NULL)
    return g_steal_pointer (&rows);

  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

static GHashTable *
read_list (const char *path)
{
  GHashTable *list = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (GStrv) lines = g_strsplit (dba_data_get_text (path), "\n", -1);
  const char *heading = "";

  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) words = g_strsplit (*line, " ", -1);

      if (**line == '[')
        heading = g_intern_string (g_strchomp (g_strdelimit (*line + 1, "]", ' ')));
      else if (**line != '#')
        for (char **word = words; *word != NULL; word++)
          g_hash_table_insert (list, g_strdup (*word), (gpointer) heading);
    }

  return list;
}

const char *
dba_analysis_look_up (const char *list, const char *word)
{
  static GMutex lock;
  static GHashTable *lists;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_autofree char *lower = g_ascii_strdown (word, -1);

  if (lists == NULL)
    lists = g_hash_table_new (g_str_hash, g_str_equal);
  if (!g_hash_table_contains (lists, list))
    g_hash_table_insert (lists, g_strdup (list), read_list (list));

  return g_hash_table_lookup (g_hash_table_lookup (lists, list), lower);
}
