#include "db/dba-analysis-loose.h"

#include "base/dba-error.h"
#include "base/dba-spelling.h"
#include "db/dba-analysis-private.h"

#include <glib/gi18n.h>

#define MAX_SUGGESTIONS 3

static gboolean
is_in_scope (DbaAnalysis *analysis, const char *schema, const char *name)
{
  return analysis->in_scope == NULL
         || analysis->in_scope (schema, name, g_str_equal (schema, analysis->default_schema),
                                analysis->scope_data);
}

DbaRelation *
dba_loose_describe (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  DbaRelation *relation = dba_relation_new (schema, name);

  relation->is_default = g_str_equal (schema, analysis->default_schema);
  relation->is_foreign = !relation->is_default && *analysis->default_schema != '\0';
  return relation;
}

gboolean
dba_loose_open (DbaAnalysis *analysis, const char *schema, const char *name, const char *pattern,
                GError **error)
{
  if (pattern != NULL && !is_in_scope (analysis, schema, name))
    return dba_analysis_refuse (error, _ ("Name the tables that are listed, one by one."),
                                _ ("“%s” reads something that is out of scope"), pattern);

  analysis->gives_rows = TRUE;
  if (dba_trace_open (analysis, schema, name, FALSE) != NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&analysis->trace->error));
  return FALSE;
}

const DbaTableColumn *
dba_loose_find_column (const DbaTable *table, const char *name)
{
  for (guint i = 0; i < table->columns->len; i++)
    if (g_str_equal (((DbaTableColumn *) table->columns->pdata[i])->name, name))
      return table->columns->pdata[i];

  return NULL;
}

static DbaOrigin *
ensure_origin (DbaRelation *relation, const DbaTable *table, const char *name)
{
  const DbaTableColumn *column = NULL;

  for (guint i = 0; i < relation->origins->len; i++)
    if (g_str_equal (((DbaOrigin *) relation->origins->pdata[i])->name, name))
      return relation->origins->pdata[i];

  column = dba_loose_find_column (table, name);
  return dba_relation_add_origin (relation, name, column != NULL ? column->type : "");
}

void
dba_loose_trace (DbaAnalysis *analysis, const DbaTable *table, const char *field,
                 GHashTable *origins)
{
  for (guint i = 0; i < analysis->relations->len; i++)
    {
      DbaRelation *relation = analysis->relations->pdata[i];

      if (!g_str_equal (relation->name, table->name)
          || !g_str_equal (relation->schema, table->schema))
        continue;

      if (field != NULL)
        g_hash_table_add (origins, ensure_origin (relation, table, field));
      for (guint j = 0; field == NULL && j < table->columns->len; j++)
        {
          const DbaTableColumn *column = table->columns->pdata[j];

          g_hash_table_add (origins, ensure_origin (relation, table, column->name));
        }
    }
}

static void
suggest (const char *name, GPtrArray *names, GError **error)
{
  g_autoptr (GPtrArray) near = dba_spelling_find_near (name, names, MAX_SUGGESTIONS);
  g_autofree char *list = NULL;

  if (near->len == 0)
    return;

  g_ptr_array_add (near, NULL);
  list = g_strjoinv (", ", (char **) near->pdata);
  dba_error_set_hint (error, _ ("Did you mean %s?"), list);
}

gboolean
dba_loose_fail_table (DbaAnalysis *analysis, const char *schema, const char *name,
                      GPtrArray *others, GError **error)
{
  g_autoptr (GPtrArray) visible = g_ptr_array_new ();

  /* A table that is out of scope and one that does not exist get the same answer. */
  if (!dba_loose_open (analysis, schema, name, NULL, error))
    return FALSE;

  for (guint i = 0; i < others->len; i++)
    if (is_in_scope (analysis, schema, others->pdata[i]))
      g_ptr_array_add (visible, others->pdata[i]);

  g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("There is no table “%s”"), name);
  suggest (name, visible, error);
  return FALSE;
}

gboolean
dba_loose_fail_field (const char *name, GPtrArray *tables, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < tables->len; i++)
    {
      const DbaTable *table = tables->pdata[i];

      for (guint j = 0; j < table->columns->len; j++)
        {
          char *other = (char *) ((DbaTableColumn *) table->columns->pdata[j])->name;

          if (g_hash_table_add (seen, other))
            g_ptr_array_add (names, other);
        }
    }

  g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("There is no field “%s”"), name);
  suggest (name, names, error);
  return FALSE;
}
