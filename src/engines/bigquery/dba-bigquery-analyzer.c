#include "db/dba-analyzer.h"

#include "base/dba-error.h"
#include "engines/bigquery/dba-bigquery.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>

/* An empty expression keeps it from being sampled, which its name alone could not ask for. */
static void
add_hidden (DbaRelation *relation, const char *name)
{
  DbaOrigin *origin = dba_relation_add_origin (relation, name, "");

  origin->hidden = TRUE;
  origin->expression = g_strdup ("");
}

/* A struct holds whatever its fields hold, so one that is masked, by its name or by the person,
 * masks the whole. */
static void
add_parts (DbaRelation *relation, GString *expression, const char *prefix, DbaJsonSpan field)
{
  DbaJsonSpan parts = dba_json_span_get (field, "fields");

  for (DbaJsonSpan part = { 0 }; dba_json_span_next (parts, NULL, &part);)
    {
      g_autofree char *own = dba_json_span_dup_text (dba_json_span_get (part, "name"));
      g_autofree char *name = g_strconcat (prefix, ".", own, NULL);
      g_autofree char *quoted = dba_sql_quote_name (&dba_dialect_bigquery, name);

      add_hidden (relation, name);
      g_string_append_printf (expression, " %s", quoted);
      add_parts (relation, expression, name, part);
    }
}

static void
add_columns (DbaRelation *relation, DbaJsonSpan list)
{
  g_autoptr (GPtrArray) fields = dba_bigquery_read_fields (list);
  DbaJsonSpan json = { 0 };

  for (guint i = 0; i < fields->len; i++)
    {
      DbaColumn column = dba_bigquery_field_get_column (fields->pdata[i]);

      dba_relation_add_origin (relation, column.name, column.type)->secret =
          relation->is_view && relation->definition == NULL;
    }

  for (guint i = 0; !relation->is_view && dba_json_span_next (list, NULL, &json); i++)
    {
      DbaOrigin *origin = relation->origins->pdata[i];
      g_autoptr (GString) expression = g_string_new (NULL);

      add_parts (relation, expression, origin->name, json);
      origin->expression = expression->len > 0 ? g_strdup (expression->str) : NULL;
    }
}

/* In another project's view, dataset.table is that project's, and we would look it up in ours. */
static gboolean
depends_on_project (DbaNode *query)
{
  g_autoptr (GPtrArray) tables = dba_node_collect (query, DBA_NODE_TABLE);

  for (guint i = 0; i < tables->len; i++)
    {
      const DbaNode *table = tables->pdata[i];

      if (table->schema != NULL && strchr (table->schema, '.') == NULL)
        return TRUE;
    }

  return FALSE;
}

/* One that cannot be followed is refused under a scope, and is otherwise masked. */
static void
follow_view (DbaRelation *relation, DbaJsonSpan json)
{
  g_autofree char *query = dba_json_span_dup_text (dba_bigquery_get_view_query (json));
  g_autofree char *type = dba_json_span_dup_text (dba_json_span_get (json, "type"));

  relation->is_view = g_str_has_suffix (type ?: "", "VIEW");
  if (query != NULL
      && !dba_json_span_equals (dba_json_span_find (json, "view", "useLegacySql", NULL), "true"))
    relation->definition = dba_statements_parse_view (&dba_bigquery_rules, query, NULL);
  if (relation->definition != NULL && strchr (relation->schema, '.') != NULL
      && depends_on_project (relation->definition))
    g_clear_pointer (&relation->definition, dba_node_free);
}

static gboolean
is_in_scope (DbaAnalysis *analysis, const DbaRelation *relation, const char *name)
{
  return analysis->in_scope == NULL
         || analysis->in_scope (relation->schema, name, relation->is_default, analysis->scope_data);
}

/* The catalog lists dated tables under one name, such as events_*, by which a scope or a mask
 * knows them. A wildcard is named after what it matches, and the rest of that are its relatives. */
static void
name_wildcard (DbaRelation *relation, const char *written, GPtrArray *matches)
{
  g_autoptr (GHashTable) families = g_hash_table_new (g_str_hash, g_str_equal);
  const char *name = relation->name;

  for (guint i = matches->len; i-- > 0;)
    {
      name = ((DbaBigqueryEntry *) matches->pdata[i])->family;
      g_hash_table_add (families, (gpointer) name);
    }

  dba_address_set_field (&relation->name,
                         g_hash_table_contains (families, written) ? written : name);
  g_hash_table_remove (families, relation->name);
  for (guint i = 0; i < matches->len; i++)
    {
      name = ((DbaBigqueryEntry *) matches->pdata[i])->family;
      if (g_hash_table_remove (families, name))
        dba_relation_add_relative (relation, DBA_NODE_TABLE, relation->schema, name);
    }

  add_hidden (relation, "_TABLE_SUFFIX");
}

static void
name_shard (DbaAnalysis *analysis, DbaRelation *relation, GPtrArray *matches)
{
  for (guint i = 0; i < matches->len; i++)
    {
      const DbaBigqueryEntry *entry = matches->pdata[i];

      if (!g_str_equal (entry->name, relation->name) || g_str_equal (entry->name, entry->family))
        continue;
      if (is_in_scope (analysis, relation, entry->name))
        dba_relation_add_relative (relation, DBA_NODE_MENTION, relation->schema, entry->family);
      else if (is_in_scope (analysis, relation, entry->family))
        dba_address_set_field (&relation->name, entry->family);
    }
}

static gboolean
find_family (DbaAnalysis *analysis, DbaBigquery *api, DbaRelation *relation, const char *written,
             GError **error)
{
  gboolean is_wildcard = g_str_has_suffix (written, "*");
  g_autofree char *prefix = g_strndup (written, strlen (written) - is_wildcard);
  g_autoptr (GPtrArray) matches = NULL;

  if (!is_wildcard && !g_regex_match_simple ("\\d{8}\\z", written, G_REGEX_RAW, 0))
    return TRUE;
  if ((matches = dba_bigquery_list_tables (api, relation->schema, prefix, error)) == NULL)
    return FALSE;

  if (is_wildcard)
    name_wildcard (relation, written, matches);
  else
    name_shard (analysis, relation, matches);
  return TRUE;
}

static DbaRelation *
load_relation (DbaAnalysis *analysis, DbaBigquery *api, const char *schema, const char *name,
               GError **error)
{
  g_autoptr (DbaBigqueryReply) reply = dba_bigquery_load_table (api, schema, name, error);
  DbaJsonSpan json = reply != NULL ? reply->json : (DbaJsonSpan){ 0 };
  DbaJsonSpan reference = dba_json_span_get (json, "tableReference");
  g_autofree char *own_schema = dba_bigquery_dup_schema (api, reference);
  g_autofree char *own_name = dba_json_span_dup_text (dba_json_span_get (reference, "tableId"));
  g_autoptr (DbaRelation) relation = NULL;

  if (reply == NULL)
    return NULL;

  relation = dba_relation_new (own_schema, own_name ?: name);
  relation->is_default = g_strcmp0 (own_schema, api->dataset) == 0;
  relation->is_foreign =
      api->dataset != NULL ? !relation->is_default : strchr (own_schema, '.') != NULL;
  relation->cannot_roll_back = TRUE;
  follow_view (relation, json);
  add_columns (relation, dba_json_span_find (json, "schema", "fields", NULL));
  if (dba_json_span_get (json, "timePartitioning").text != NULL)
    {
      add_hidden (relation, "_PARTITIONTIME");
      add_hidden (relation, "_PARTITIONDATE");
    }

  return find_family (analysis, api, relation, name, error) ? g_steal_pointer (&relation) : NULL;
}

static DbaRelation *
describe (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  DbaBigquery *api = NULL;
  DbaRelation *relation = NULL;

  if (g_regex_match_simple ("(^|\\.)INFORMATION_SCHEMA\\z", schema ?: "",
                            G_REGEX_CASELESS | G_REGEX_RAW, 0)
      || g_regex_match_simple ("^__\\w+__\\z", name, G_REGEX_RAW, 0))
    {
      dba_analysis_refuse (error, _ ("List or describe the tables instead, which is free."),
                           _ ("The system table “%s” is not allowed"), name);
      return NULL;
    }

  api = dba_bigquery_enter (analysis->session, 0, analysis->cancellable);
  relation = load_relation (analysis, api, schema, name, error);
  dba_bigquery_leave (api, error);
  return relation;
}

static gboolean
was_opened (DbaAnalysis *analysis, const char *schema, const char *name)
{
  for (guint i = 0; i < analysis->relations->len; i++)
    {
      const DbaRelation *relation = analysis->relations->pdata[i];
      gsize stem = strcspn (relation->name, "*");

      /* What a view of unknown text reads is masked with it. */
      if ((relation->is_view && relation->definition == NULL)
          || (g_str_equal (relation->schema, schema)
              && (g_str_equal (relation->name, name)
                  || (relation->name[stem] == '*' && strncmp (relation->name, name, stem) == 0))))
        return TRUE;
    }

  return FALSE;
}

/* BigQuery also names a materialized view that it reads in a table's stead, and the tables of a row
 * access policy. So a table that the trace missed is held against the scope, and no more. */
static gboolean
check_tables (DbaAnalysis *analysis, DbaBigquery *api, DbaJsonSpan tables, GError **error)
{
  for (DbaJsonSpan table = { 0 }; analysis->in_scope && dba_json_span_next (tables, NULL, &table);)
    {
      g_autofree char *schema = dba_bigquery_dup_schema (api, table);
      g_autofree char *name =
          dba_json_span_dup_text (dba_json_span_get (table, "tableId")) ?: g_strdup ("");

      if (!g_str_has_suffix (name, "*") && !was_opened (analysis, schema, name)
          && !analysis->in_scope (schema, name, g_strcmp0 (schema, api->dataset) == 0,
                                  analysis->scope_data))
        return dba_analysis_refuse (
            error, _ ("Use the tables that are listed, or add all that it reads to the scope."),
            _ ("BigQuery says that the query reads a table that is out of scope"));
    }

  return TRUE;
}

static gboolean
foresee (DbaAnalysis *analysis, DbaBigquery *api, const char *sql, GError **error)
{
  g_autoptr (DbaBigqueryPreview) preview = dba_bigquery_preview_new (api, &(DbaStatement){ sql });
  g_autoptr (DbaBigqueryReply) job =
      preview == NULL ? dba_bigquery_dry_run (api, &(DbaStatement){ sql }, TRUE, error) : NULL;

  if (job == NULL)
    return preview != NULL;

  analysis->cost = dba_bigquery_dup_cost (api, job->json);
  return check_tables (
      analysis, api,
      dba_json_span_find (job->json, "statistics", "query", "referencedTables", NULL), error);
}

/* A dry run needs the parameters' values, so with those it is left to the driver. */
static gboolean
confirm (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  DbaBigquery *api = dba_bigquery_enter (analysis->session, 0, analysis->cancellable);
  gboolean passed = analysis->has_values || foresee (analysis, api, tokens->sql, error);

  dba_bigquery_leave (api, error);
  return passed;
}

/* Only a dry run's error has a position, and that reads no row. */
static gboolean
error_is_plain (const GError *error)
{
  return dba_error_get_position (error) > 0
         || dba_bigquery_has_reason (error, "accessDenied bytesBilledLimitExceeded notFound "
                                            "quotaExceeded rateLimitExceeded resourcesExceeded");
}

static void
append_grants (GString *sql, DbaCatalog *catalog, const char *database, gboolean writes)
{
  g_string_append (sql, "-- The account also needs roles/bigquery.jobUser on the project.\n");
  for (guint i = 0; i < catalog->schemas->len; i++)
    {
      g_autofree char *name = dba_sql_quote_name (catalog->dialect, catalog->schemas->pdata[i]);

      g_string_append_printf (sql,
                              "GRANT `roles/bigquery.dataViewer` ON SCHEMA %s\n"
                              "  TO 'serviceAccount:dbagent@PROJECT.iam.gserviceaccount.com';\n",
                              name);
    }
}

const DbaAnalyzer dba_bigquery_analyzer = {
  .parse = dba_statements_parse,
  .rules = &dba_bigquery_rules,
  .describe = describe,
  .confirm = confirm,
  .error_is_plain = error_is_plain,
  .has_row_values = TRUE,
  .append_grants = append_grants,
};
