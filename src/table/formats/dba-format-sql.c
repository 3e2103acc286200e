/* An INSERT statement for each row. */

#include "sql/dba-quote.h"
#include "table/dba-number.h"
#include "table/formats/dba-format.h"

static void
begin (DbaRowWriter *writer)
{
  g_auto (GStrv) names = dba_columns_dup_unique_names (writer->columns, writer->n_columns);
  GString *prefix = g_string_new (NULL);

  if (writer->options.dialect == NULL)
    writer->options.dialect = DBA_DIALECT_ANY_NAMES;

  g_string_printf (prefix, "INSERT INTO %s (",
                   writer->options.table != NULL ? writer->options.table : "result");
  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autofree char *name = dba_sql_quote_name (writer->options.dialect, names[i]);

      g_string_append_printf (prefix, i > 0 ? ", %s" : "%s", name);
    }
  g_string_append (prefix, ") VALUES (");

  writer->state = g_string_free (prefix, FALSE);
}

static void
append_literal (GString *out, const DbaDialect *dialect, const DbaCell *cell)
{
  const char *text = cell->length > 0 ? cell->text : "";
  gboolean truth = FALSE;
  DbaNumber number;

  if (cell->kind == DBA_KIND_NULL)
    g_string_append (out, "NULL");
  else if (cell->kind == DBA_KIND_NUMBER && dba_number_parse (&number, text, cell->length))
    dba_number_append (&number, out);
  else if (dialect->infinity != NULL && cell->kind == DBA_KIND_NUMBER
           && g_strstr_len (text, cell->length, "Inf") != NULL)
    g_string_append_printf (out, "%s%s", *text == '-' ? "-" : "", dialect->infinity);
  else if (cell->kind == DBA_KIND_BOOLEAN && dba_cell_to_boolean (cell, &truth))
    g_string_append (out, truth ? "TRUE" : "FALSE");
  else if (cell->kind == DBA_KIND_BINARY)
    dba_sql_append_binary (out, dialect, text, cell->length);
  else
    dba_sql_append_text (out, dialect, text, cell->length);
}

static gboolean
add_row (DbaRowWriter *writer, const DbaCell *row, GError **error)
{
  g_string_append (writer->out, writer->state);
  for (guint i = 0; i < writer->n_columns; i++)
    {
      if (i > 0)
        g_string_append (writer->out, ", ");
      append_literal (writer->out, writer->options.dialect, &row[i]);
    }
  g_string_append (writer->out, ");\n");
  return TRUE;
}

const DbaFormat dba_format_sql = {
  .name = "sql",
  .extension = "sql",
  .begin = begin,
  .add = add_row,
  .free_state = g_free,
};
