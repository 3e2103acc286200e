#include "db/dba-check-rows.h"

#include "table/dba-number.h"

DbaResult *
dba_check_rows_new (const char *names)
{
  g_auto (GStrv) list = g_strsplit (names, " ", -1);
  g_autofree DbaColumn *columns = g_new0 (DbaColumn, g_strv_length (list));

  for (guint i = 0; list[i] != NULL; i++)
    columns[i] = (DbaColumn){ list[i], "" };

  return dba_result_new (columns, g_strv_length (list));
}

static DbaCell
read_cell (const char *column, const char *text)
{
  DbaNumber number;

  if (text == NULL)
    return (DbaCell){ 0 };
  if (g_str_has_suffix (column, "_name") || !dba_number_parse (&number, text, strlen (text)))
    return (DbaCell){ text, strlen (text), DBA_KIND_TEXT };

  return (DbaCell){ text, strlen (text), DBA_KIND_NUMBER };
}

void
dba_check_rows_take (DbaResult *self, ...)
{
  guint n_columns = dba_result_get_n_columns (self);
  g_autofree DbaCell *cells = g_new0 (DbaCell, n_columns);
  va_list texts;

  va_start (texts, self);
  for (guint i = 0; i < n_columns; i++)
    cells[i] = read_cell (dba_result_get_columns (self)[i].name, va_arg (texts, char *));
  va_end (texts);

  dba_result_append (self, cells, NULL);
  for (guint i = 0; i < n_columns; i++)
    g_free ((char *) cells[i].text);
}

DbaResult *
dba_check_rows_finish (DbaResult *self)
{
  dba_result_finish (self, DBA_RESULT_COMPLETE, 0);
  return self;
}

char *
dba_check_dup_number (gint64 number)
{
  return number >= 0 ? g_strdup_printf ("%" G_GINT64_FORMAT, number) : NULL;
}

char *
dba_check_dup_grade (gboolean is_ill, DbaSeverity severity)
{
  return is_ill ? dba_check_dup_number (severity) : NULL;
}
