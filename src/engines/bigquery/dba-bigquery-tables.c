/* Finds tables through the API, which is free where INFORMATION_SCHEMA is billed. */

#include "engines/bigquery/dba-bigquery.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

#define DATE_DIGITS 8

char *
dba_bigquery_dup_schema (DbaBigquery *self, DbaJsonSpan reference)
{
  g_autofree char *project = dba_json_span_dup_text (dba_json_span_get (reference, "projectId"));
  g_autofree char *dataset = dba_json_span_dup_text (dba_json_span_get (reference, "datasetId"));

  if (project == NULL || g_str_equal (project, self->project))
    return g_strdup (dataset ?: "");

  return g_strconcat (project, ".", dataset, NULL);
}

/* A project's name may hold a dot, and a dataset's may not. A NULL @name gives the list's path. */
GString *
dba_bigquery_build_table_path (DbaBigquery *self, const char *schema, const char *name)
{
  const char *dot = strrchr (schema, '.');
  g_autofree char *project = dot != NULL ? g_strndup (schema, dot - schema) : NULL;

  return dba_bigquery_build_path (project ?: self->project, "datasets",
                                  dot != NULL ? dot + 1 : schema, "tables", name, NULL);
}

static void
free_entry (gpointer data)
{
  DbaBigqueryEntry *entry = data;

  g_free (entry->name);
  g_free (entry->family);
  g_free (entry);
}

static char *
dup_family (const char *name)
{
  int stem = (int) strlen (name) - DATE_DIGITS;

  if (stem < 1 || g_ascii_isdigit (name[stem - 1])
      || strspn (name + stem, "0123456789") != DATE_DIGITS)
    return g_strdup (name);

  return g_strdup_printf ("%.*s*", stem, name);
}

static void
add_entry (DbaJsonSpan item, gpointer entries)
{
  DbaBigqueryEntry *entry = g_new0 (DbaBigqueryEntry, 1);

  entry->name =
      dba_json_span_dup_text (dba_json_span_find (item, "tableReference", "tableId", NULL))
          ?: g_strdup ("");
  entry->family = dup_family (entry->name);
  entry->created = dba_json_span_get_int (dba_json_span_get (item, "creationTime"), 0);
  g_ptr_array_add (entries, entry);
}

static int
compare_ages (gconstpointer a, gconstpointer b)
{
  const DbaBigqueryEntry *left = *(DbaBigqueryEntry *const *) a;
  const DbaBigqueryEntry *right = *(DbaBigqueryEntry *const *) b;

  if (left->created != right->created)
    return left->created > right->created ? -1 : 1;

  return strcmp (right->name, left->name);
}

/* A table that is alone with its date is just a table. */
static void
dissolve_small_families (GPtrArray *entries)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) several = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < entries->len; i++)
    {
      const DbaBigqueryEntry *entry = entries->pdata[i];

      if (!g_hash_table_add (seen, g_strdup (entry->family)))
        g_hash_table_add (several, g_strdup (entry->family));
    }

  for (guint i = 0; i < entries->len; i++)
    {
      DbaBigqueryEntry *entry = entries->pdata[i];

      if (!g_hash_table_contains (several, entry->family))
        dba_address_set_field (&entry->family, entry->name);
    }
}

GPtrArray *
dba_bigquery_list_tables (DbaBigquery *self, const char *schema, const char *prefix, GError **error)
{
  g_autoptr (GString) path = dba_bigquery_build_table_path (self, schema, NULL);
  g_autoptr (GPtrArray) entries = g_ptr_array_new_with_free_func (free_entry);

  if (!dba_bigquery_list (self, path->str, "tables", add_entry, entries, error))
    return NULL;

  dissolve_small_families (entries);
  for (guint i = entries->len; i-- > 0;)
    if (!g_str_has_prefix (((DbaBigqueryEntry *) entries->pdata[i])->name, prefix))
      g_ptr_array_remove_index_fast (entries, i);

  g_ptr_array_sort (entries, compare_ages);
  return g_steal_pointer (&entries);
}

DbaBigqueryReply *
dba_bigquery_load_table (DbaBigquery *self, const char *schema, const char *name, GError **error)
{
  g_autoptr (GPtrArray) matches = NULL;
  g_autoptr (GString) path = NULL;

  if ((schema = schema ?: self->dataset) == NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY,
                   _ ("Table “%s” does not exist without a dataset’s name before it"), name);
      dba_error_set_details (error, "notFound", 0);
      return NULL;
    }

  if (g_str_has_suffix (name, "*"))
    {
      g_autofree char *prefix = g_strndup (name, strlen (name) - 1);

      if ((matches = dba_bigquery_list_tables (self, schema, prefix, error)) == NULL)
        return NULL;
      if (matches->len > 0)
        name = ((DbaBigqueryEntry *) matches->pdata[0])->name;
    }

  path = dba_bigquery_build_table_path (self, schema, name);
  return dba_bigquery_call (self, path->str, NULL, error);
}

DbaJsonSpan
dba_bigquery_get_view_query (DbaJsonSpan table)
{
  DbaJsonSpan query = dba_json_span_find (table, "view", "query", NULL);

  return query.text != NULL ? query : dba_json_span_find (table, "materializedView", "query", NULL);
}
