#include "support/test-dialects.h"

#include "base/dba-error.h"
#include "engines/bigquery/dba-bigquery.h"
#include "engines/clickhouse/dba-clickhouse.h"
#include "engines/dba-engines.h"
#include "engines/duckdb/dba-duckdb.h"
#include "engines/odbc/dba-odbc-sources.h"
#include "engines/oracle/dba-oracle.h"
#include "engines/sqlserver/dba-sqlserver.h"

static DbaRelation *describe (DbaAnalysis *analysis, const char *schema, const char *name,
                              GError **error);

#define SUBJECT(name, language, list)                                                              \
  {                                                                                                \
    .id = #name, .dialect = &(language), .analyzer = &(const DbaAnalyzer)                          \
    {                                                                                              \
      .parse = dba_statements_parse, .rules = &dba_##name##_rules, .describe = describe,           \
      .catalogs = (list)                                                                           \
    }                                                                                              \
  }

static const DbaEngine subjects[] = {
  SUBJECT (duckdb, dba_dialect_duckdb, "guard/mysql-catalogs.txt"),
  SUBJECT (clickhouse, dba_dialect_clickhouse, "guard/mysql-catalogs.txt"),
  SUBJECT (bigquery, dba_dialect_bigquery, "guard/mysql-catalogs.txt"),
  SUBJECT (sqlserver, dba_dialect_tsql, "guard/sqlserver-catalogs.txt"),
  SUBJECT (oracle, dba_dialect_oracle, "guard/mysql-catalogs.txt"),
  SUBJECT (odbc, dba_dialect_standard, "guard/mysql-catalogs.txt"),
};

const char *const dba_test_dialect_ids[] = { "duckdb", "clickhouse", "bigquery", "sqlserver",
                                             "oracle", "odbc",       NULL };

static const struct
{
  const char *schema, *name, *columns, *definition;
} tables[] = {
  { "shop", "customers", "id name email country manager_id" },
  { "shop", "orders", "id customer_id total status placed_at tags details" },
  { "shop", "events_*", "kind _TABLE_SUFFIX" },
  { "shop", "payroll", "id salary" },
  { "shop", "contacts", "id address", "SELECT id, lower(email) AS address FROM customers" },
  { "shop", "wages", "id salary", "SELECT id, salary FROM payroll" },
  { "information_schema", "columns", "table_schema table_name column_name" },
  { "sys", "columns", "object_id name" },
};

static const DbaEngine *
find_subject (const char *id)
{
  for (gsize i = 0; i < G_N_ELEMENTS (subjects); i++)
    if (g_str_equal (subjects[i].id, id))
      return &subjects[i];

  g_assert_not_reached ();
}

static DbaRelation *
new_relation (const DbaEngine *engine, gsize index)
{
  DbaRelation *relation = dba_relation_new (tables[index].schema, tables[index].name);
  const char *columns = tables[index].columns;
  g_autofree char *stored =
      engine->dialect->folds_to_upper ? g_ascii_strup (columns, -1) : g_strdup (columns);
  g_auto (GStrv) names = g_strsplit (stored, " ", -1);

  relation->is_default = g_str_equal (relation->schema, "shop");
  relation->is_system = !relation->is_default;
  relation->is_view = tables[index].definition != NULL;
  if (relation->is_view)
    relation->definition = dba_test_parse_view (engine->id, tables[index].definition, NULL);
  for (char **name = names; *name != NULL; name++)
    dba_relation_add_origin (relation, *name, "");

  return relation;
}

/* Any database or project may stand before the schema. */
static DbaRelation *
describe (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  const char *dot = schema != NULL ? strrchr (schema, '.') : NULL;
  const char *own = dot != NULL ? dot + 1 : schema;

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    if (g_ascii_strcasecmp (tables[i].name, name) == 0
        && g_ascii_strcasecmp (tables[i].schema, own != NULL && *own != '\0' ? own : "shop") == 0)
      return new_relation (analysis->engine, i);

  g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, "no such table: %s", name);
  return NULL;
}

static gboolean
is_in_scope (const char *schema, const char *name, gboolean is_default, gpointer user_data)
{
  return name != NULL && g_ascii_strcasecmp (name, "payroll") != 0;
}

DbaAnalysis *
dba_test_analyze (const char *id, DbaIntent intent, const char *sql, GError **error)
{
  const DbaEngine *engine = find_subject (id);
  g_autoptr (DbaTokens) tokens = dba_tokens_new (engine->dialect, sql, error);
  g_autoptr (DbaAnalysis) analysis = dba_analysis_new (engine, intent);

  analysis->in_scope = intent != DBA_INTENT_OWN_READ ? is_in_scope : NULL;
  analysis->default_schema = g_strdup ("shop");
  analysis->has_values = TRUE;
  return tokens != NULL && dba_analysis_run (analysis, NULL, tokens, NULL, error)
             ? g_steal_pointer (&analysis)
             : NULL;
}

DbaNode *
dba_test_parse_view (const char *id, const char *definition, GError **error)
{
  return dba_statements_parse_view (find_subject (id)->analyzer->rules, definition, error);
}

const DbaDialect *
dba_test_get_dialect (const char *id)
{
  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    if (g_str_equal ((*engine)->id, id))
      return (*engine)->dialect;

  return find_subject (id)->dialect;
}
