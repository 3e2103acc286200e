#include "knowledge/dba-schema-text.h"

#include "sql/dba-quote.h"

#include <string.h>

#define MAX_COMMENT_CHARS 300

const char *
dba_schema_text_get_kind (const DbaTable *table)
{
  static const char *const kinds[] = {
    [DBA_TABLE_TABLE] = "table",
    [DBA_TABLE_VIEW] = "view",
    [DBA_TABLE_MATERIALIZED_VIEW] = "materialized view",
    [DBA_TABLE_FOREIGN] = "foreign table",
  };

  return kinds[table->kind];
}

static void
append_remark (GString *out, const char *label, const char *comment, guint max_chars)
{
  g_autoptr (GString) line = NULL;

  if (comment == NULL || *comment == '\0')
    return;

  line = g_string_new (NULL);
  dba_cell_append_display (&(DbaCell){ comment, strlen (comment), DBA_KIND_TEXT }, line, max_chars);
  g_string_replace (line, "*/", "* /", 0);
  g_string_append_printf (out, " /* %s%s */", label, line->str);
}

void
dba_schema_text_append_comment (GString *out, const char *comment)
{
  append_remark (out, "", comment, MAX_COMMENT_CHARS);
}

void
dba_schema_text_append_note (GString *out, const char *note)
{
  append_remark (out, "Note: ", note, 0);
}

void
dba_schema_text_append_name (GString *out, DbaCatalog *catalog, const DbaTable *table)
{
  g_autofree char *name = dba_catalog_dup_table_name (catalog, table);

  g_string_append (out, name);
}

static void
append_names (GString *out, DbaCatalog *catalog, GPtrArray *names)
{
  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *name = dba_sql_quote_name (catalog->dialect, names->pdata[i]);

      g_string_append_printf (out, "%s%s%s", i == 0 ? "(" : ", ", name,
                              i + 1 == names->len ? ")" : "");
    }
}

static void
append_target (GString *out, DbaCatalog *catalog, const DbaForeignKey *key)
{
  gboolean bare = g_strcmp0 (key->target_schema, catalog->default_schema) == 0;
  g_autofree char *name =
      dba_sql_quote_table (catalog->dialect, bare ? NULL : key->target_schema, key->target_table);

  g_string_append (out, name);
  append_names (out, catalog, key->target_columns);
}

void
dba_schema_text_append_key (GString *out, DbaCatalog *catalog, const DbaTable *table,
                            const DbaForeignKey *key)
{
  dba_schema_text_append_name (out, catalog, table);
  append_names (out, catalog, key->columns);
  g_string_append (out, " -> ");
  append_target (out, catalog, key);
}

static void
append_column (GString *out, DbaCatalog *catalog, const DbaTable *table,
               const DbaTableColumn *column, gboolean sole_key)
{
  g_autofree char *name = dba_sql_quote_name (catalog->dialect, column->name);

  g_string_append_printf (out, "%s%s%s%s", name, *column->type != '\0' ? " " : "", column->type,
                          column->primary_key && sole_key ? " PRIMARY KEY" : "");
  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = table->foreign_keys->pdata[i];

      if (key->columns->len == 1 && g_str_equal (key->columns->pdata[0], column->name))
        append_target (g_string_append (out, " REFERENCES "), catalog, key);
    }
  dba_schema_text_append_comment (out, column->comment);
}

static void
append_compound_keys (GString *out, DbaCatalog *catalog, const DbaTable *table, GPtrArray *primary)
{
  if (primary->len > 1)
    append_names (g_string_append (out, ", PRIMARY KEY "), catalog, primary);

  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = table->foreign_keys->pdata[i];

      if (key->columns->len > 1)
        {
          append_names (g_string_append (out, ", FOREIGN KEY "), catalog, key->columns);
          append_target (g_string_append (out, " REFERENCES "), catalog, key);
        }
    }
}

void
dba_schema_text_append_table (GString *out, DbaCatalog *catalog, const DbaTable *table)
{
  dba_schema_text_append_noted_table (out, catalog, table, NULL);
}

void
dba_schema_text_append_noted_table (GString *out, DbaCatalog *catalog, const DbaTable *table,
                                    DbaLessons *lessons)
{
  g_autofree char *kind = g_ascii_strup (dba_schema_text_get_kind (table), -1);
  g_autoptr (GPtrArray) primary = g_ptr_array_new ();

  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      if (column->primary_key)
        g_ptr_array_add (primary, (gpointer) column->name);
    }

  g_string_append_printf (out, "CREATE %s ", kind);
  dba_schema_text_append_name (out, catalog, table);
  g_string_append (out, " (");
  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      append_column (g_string_append (out, i > 0 ? ", " : ""), catalog, table, column,
                     primary->len == 1);
      dba_schema_text_append_note (out,
                                   dba_lessons_get_note (lessons, catalog, table, column->name));
    }
  append_compound_keys (out, catalog, table, primary);
  g_string_append (out, ");");
  dba_schema_text_append_comment (out, table->comment);
  dba_schema_text_append_note (out, dba_lessons_get_note (lessons, catalog, table, NULL));

  /* A figure would be taken for the answer to "how many"; the model only needs to take care. */
  if (table->row_estimate >= 1000000)
    g_string_append (out, " -- millions of rows");
  g_string_append_c (out, '\n');
}
