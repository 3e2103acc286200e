/* The rows of a health check, and the templates that are filled from them. */

#include "db/dba-doctor.h"

#include "sql/dba-quote.h"

const char *
dba_exam_row_get (DbaExamRow *row, const char *name)
{
  return row != NULL ? g_hash_table_lookup (row, name) : NULL;
}

gint64
dba_exam_row_get_int (DbaExamRow *row, const char *name, gint64 fallback)
{
  const char *value = dba_exam_row_get (row, name);

  return value != NULL ? g_ascii_strtoll (value, NULL, 10) : fallback;
}

void
dba_exam_row_set (DbaExamRow *row, const char *name, const char *value)
{
  if (value != NULL)
    g_hash_table_insert (row, (gpointer) name, g_strdup (value));
  else
    g_hash_table_remove (row, name);
}

gboolean
dba_exam_row_is_barred (DbaExamRow *row)
{
  return dba_exam_row_get (row, "_is_barred") != NULL;
}

static gboolean
append_value (GString *out, DbaExam *exam, DbaExamRow *row, const char *name, gboolean is_sql)
{
  const char *value = dba_exam_look_up (exam, row, name + strspn (name, "=?!"));
  const char *schema = dba_exam_row_get (row, "schema_name");
  g_autofree char *text = NULL;

  if (*name == '!')
    return value == NULL;
  if (value == NULL || *name == '?')
    return value != NULL;

  if (!is_sql && g_str_equal (name, "table_name") && schema != NULL
      && g_strcmp0 (schema, dba_exam_look_up (exam, NULL, "_default_schema")) != 0)
    {
      append_value (out, exam, row, "schema_name", FALSE);
      g_string_append_c (out, '.');
    }

  if (*name != '=')
    text = is_sql ? dba_sql_quote_name (dba_exam_get_dialect (exam), value)
                  : dba_health_format_value (name, value);
  g_string_append (out, text ?: value);
  return TRUE;
}

char *
dba_exam_expand (DbaExam *self, DbaExamRow *row, const char *template, gboolean is_sql)
{
  GString *out = g_string_new (NULL);
  gsize optional_start = 0;
  gboolean is_whole = TRUE;
  const char *end = NULL;

  for (const char *p = template; *p != '\0'; p++)
    if (p[0] == '[' && p[1] == '[')
      {
        optional_start = out->len;
        is_whole = TRUE;
        p++;
      }
    else if (p[0] == ']' && p[1] == ']')
      {
        g_string_truncate (out, is_whole ? out->len : optional_start);
        p++;
      }
    else if (*p == '{' && (end = strchr (p, '}')) != NULL)
      {
        g_autofree char *name = g_strndup (p + 1, end - p - 1);

        is_whole &= append_value (out, self, row, name, is_sql);
        p = end;
      }
    else
      g_string_append_c (out, *p);

  return g_strstrip (g_string_free (out, FALSE));
}
