#include "knowledge/dba-catalog-markdown.h"

#include "base/dba-markdown.h"

#include <glib/gi18n.h>

char *
dba_catalog_dup_plain_name (DbaCatalog *catalog, const DbaTable *table)
{
  if (g_strcmp0 (table->schema, catalog->default_schema) == 0)
    return g_strdup (table->name);

  return g_strconcat (table->schema, ".", table->name, NULL);
}

void
dba_catalog_markdown_append_place (GString *out, DbaCatalog *catalog, const DbaTable *table,
                                   GPtrArray *columns)
{
  g_autofree char *name = dba_catalog_dup_plain_name (catalog, table);
  g_autoptr (GString) place = g_string_new (name);
  guint n = columns != NULL ? columns->len : 0;

  for (guint i = 0; i < n; i++)
    g_string_append_printf (place, "%s%s",
                            n == 1   ? "."
                            : i == 0 ? " ("
                                     : ", ",
                            (char *) columns->pdata[i]);
  dba_markdown_append_code (out, g_string_append (place, n > 1 ? ")" : "")->str);
}

void
dba_catalog_markdown_append_paragraphs (GString *out, const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text ?: "", "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    if (*g_strstrip (*line) != '\0')
      {
        dba_markdown_append_text (out, *line);
        g_string_append (out, "\n\n");
      }
}

void
dba_catalog_markdown_append_summary (GString *out, DbaGuard *guard, DbaCatalog *catalog)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  guint n_tables = 0, n_views = 0;

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      DbaTableKind kind = ((DbaTable *) catalog->tables->pdata[i])->kind;

      n_views += kind == DBA_TABLE_VIEW || kind == DBA_TABLE_MATERIALIZED_VIEW;
    }
  n_tables = catalog->tables->len - n_views;

  dba_markdown_append_text (g_string_append_c (out, '*'), catalog->server_version);
  g_string_append_printf (g_string_append (out, " · "),
                          ngettext ("%'u table", "%'u tables", n_tables), n_tables);
  if (n_views > 0)
    g_string_append_printf (g_string_append (out, " · "),
                            ngettext ("%'u view", "%'u views", n_views), n_views);
  g_string_append (out, "*\n\n");
  dba_catalog_markdown_append_paragraphs (out, policy->description);
}
