#include "sql/dba-selection.h"

#include "sql/dba-quote.h"

char *
dba_sql_select_first (const DbaDialect *dialect, guint64 limit, const char *rest, ...)
{
  DbaLimitStyle style = limit > 0 ? dialect->limit_style : DBA_LIMIT_NONE;
  GString *sql = g_string_new ("SELECT ");
  char space = ' ';
  va_list arguments;

  if (style == DBA_LIMIT_TOP)
    g_string_append_printf (sql, "TOP %" G_GUINT64_FORMAT " ", limit);

  va_start (arguments, rest);
  g_string_append_vprintf (sql, rest, arguments);
  va_end (arguments);

  if (strchr (sql->str, '\n') != NULL)
    space = '\n';
  if (style == DBA_LIMIT_CLAUSE)
    g_string_append_printf (sql, "%cLIMIT %" G_GUINT64_FORMAT, space, limit);
  else if (style == DBA_LIMIT_FETCH)
    g_string_append_printf (sql, "%cFETCH FIRST %" G_GUINT64_FORMAT " ROWS ONLY", space, limit);

  return g_string_free (sql, FALSE);
}

char *
dba_selection_dup_query (const DbaSelection *self, const DbaDialect *dialect)
{
  g_autoptr (GString) list = NULL;
  g_autofree char *table = NULL;

  if (!dba_dialect_is_sql (dialect))
    return dialect->select (self);

  list = g_string_new (self->columns == NULL ? "*" : "");
  for (gsize i = 0; self->columns != NULL && self->columns[i] != NULL; i++)
    {
      g_autofree char *name = dba_sql_quote_name (dialect, self->columns[i]);

      g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", name);
    }

  table = dba_sql_quote_table (dialect, self->schema, self->table);
  return dba_sql_select_first (dialect, self->limit, "%s FROM %s", list->str, table);
}

char *
dba_selection_dup_counts_query (const DbaSelection *self, const DbaDialect *dialect)
{
  g_autofree char *table = NULL;
  g_autofree char *name = NULL;

  if (!dba_dialect_is_sql (dialect))
    return dialect->count_values != NULL ? dialect->count_values (self) : NULL;

  /* Not every SQL lets GROUP BY name a column by its number. */
  table = dba_sql_quote_table (dialect, self->schema, self->table);
  name = dba_sql_quote_name (dialect, self->columns[0]);
  return g_strdup_printf ("SELECT %s, count(*) AS row_count\nFROM %s\nGROUP BY %s\n"
                          "ORDER BY count(*) DESC;\n",
                          name, table, name);
}
