#include "db/dba-analyzer.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "engines/duckdb/dba-duckdb-errors.h"
#include "engines/duckdb/dba-duckdb.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>

#define COMPILE_PREFIX "EXPLAIN "

/* The columns of relation.sql. */
enum
{
  DATABASE,
  SCHEMA,
  NAME,
  IS_VIEW,
  IS_SYSTEM,
  DEFINITION,
};

static GStrv
load_macros (DbaAnalysis *analysis, GError **error)
{
  DbaDuckdbFile *file = dba_duckdb_get_file (analysis->session);
  const DbaStatement statement = {
    "SELECT lower(function_name) FROM system.main.duckdb_functions() WHERE NOT internal"
  };
  GStrv names = dba_duckdb_file_dup_macros (file);

  if (names != NULL)
    return names;

  names = dba_session_fetch_strings (analysis->session, &statement, analysis->cancellable, error);
  dba_duckdb_file_keep_macros (file, names);
  return names;
}

/* A macro may take the name of a built-in function, and read any table. */
static gboolean
check_macros (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  g_auto (GStrv) macros = load_macros (analysis, error);

  for (guint i = 0; macros != NULL && *macros != NULL && i < tokens->length; i++)
    if (dba_tokens_are (tokens, i + 1, "("))
      {
        g_autofree char *name = dba_token_dup_name (dba_tokens_get (tokens, i), tokens->dialect);
        g_autofree char *lower = g_utf8_strdown (name, -1);

        if (g_strv_contains ((const char *const *) macros, lower))
          return dba_analysis_refuse_function (name, error);
      }

  return macros != NULL;
}

static DbaNode *
parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  if (analysis->default_schema == NULL)
    analysis->default_schema = g_strdup ("main");
  if (analysis->intent != DBA_INTENT_OWN_READ && !check_macros (analysis, tokens, error))
    return NULL;

  return dba_statements_parse (analysis, tokens, error);
}

static gboolean
confirm (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  g_autofree char *what = dba_tokens_dup_text (tokens, 0, 1);

  return dba_duckdb_agrees (analysis->session, tokens->sql, analysis->intent == DBA_INTENT_WRITE,
                            analysis->cancellable)
         || dba_analysis_refuse_statement (analysis, what, error);
}

/* confirm() lets pass what DuckDB rejects, so that running it gives the complaint with its place.
 */
static gboolean
compile (DbaSession *session, const DbaStatement *statement, GCancellable *cancellable,
         GError **error)
{
  g_autofree char *sql = g_strconcat (COMPILE_PREFIX, statement->sql, NULL);
  DbaStatement explained = { sql, .timeout_ms = statement->timeout_ms };
  g_autoptr (GError) cause = NULL;
  g_auto (GStrv) plan = dba_session_fetch_strings (session, &explained, cancellable, &cause);

  if (plan != NULL)
    return TRUE;

  dba_error_set_position (&cause, dba_error_get_position (cause) - (int) strlen (COMPILE_PREFIX));
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static GPtrArray *
look_up (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  return dba_analysis_ask (analysis, error, dba_data_get_text ("engines/duckdb/relation.sql"),
                           schema, name, NULL);
}

/* A bare name in a view means the table of the view's own schema, if there is one. */
static gboolean
qualify_tables (DbaAnalysis *analysis, DbaRelation *view, GError **error)
{
  g_autoptr (GPtrArray) tables = dba_node_collect (view->definition, DBA_NODE_TABLE);
  g_autoptr (GPtrArray) ctes = dba_node_collect (view->definition, DBA_NODE_CTE);

  for (guint i = 0; i < tables->len; i++)
    {
      DbaNode *table = tables->pdata[i];
      g_autoptr (GPtrArray) rows = NULL;

      if (table->schema != NULL)
        continue;
      if ((rows = look_up (analysis, view->schema, table->name, error)) == NULL)
        return FALSE;

      for (guint j = 0; rows->len > 0 && j < ctes->len; j++)
        if (g_ascii_strcasecmp (((DbaNode *) ctes->pdata[j])->name, table->name) == 0)
          return FALSE;
      if (rows->len > 0)
        table->schema = g_strdup (view->schema);
    }

  return TRUE;
}

static gboolean
read_view (DbaAnalysis *analysis, DbaRelation *view, const char *sql, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (&dba_dialect_duckdb, sql);
  g_autoptr (GError) cause = NULL;

  view->is_view = TRUE;
  if (check_macros (analysis, tokens, &cause)
      && (view->definition = dba_statements_parse_view (&dba_duckdb_rules, sql, &cause)) != NULL
      && (view->is_default || qualify_tables (analysis, view, &cause)))
    return TRUE;

  if (cause == NULL || g_error_matches (cause, DBA_ERROR, DBA_ERROR_REFUSED))
    return dba_analysis_refuse_view (view->name, error);

  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
read_columns (DbaAnalysis *analysis, DbaRelation *relation, const char *database, GError **error)
{
  g_autofree char *catalog = dba_sql_quote_name (&dba_dialect_duckdb, database);
  g_autofree char *table =
      dba_sql_quote_table (&dba_dialect_duckdb, relation->schema, relation->name);
  g_autofree char *sql = g_strdup_printf ("DESCRIBE SELECT * FROM %s.%s", catalog, table);
  g_autoptr (GPtrArray) rows = dba_analysis_ask (analysis, error, sql, NULL);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    dba_relation_add_origin (relation, ((char **) rows->pdata[i])[0],
                             ((char **) rows->pdata[i])[1]);

  return rows != NULL;
}

static DbaRelation *
describe (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  g_autoptr (GPtrArray) rows = look_up (analysis, schema ?: "", name, error);
  char **row = rows != NULL && rows->len > 0 ? rows->pdata[0] : NULL;
  g_autoptr (DbaRelation) relation = NULL;

  if (rows != NULL && row == NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, "Table with name %s does not exist!", name);
      dba_error_set_details (error, "Catalog", 0);
    }
  if (row == NULL)
    return NULL;

  relation = dba_relation_new (row[SCHEMA], row[NAME]);
  relation->is_system = *row[IS_SYSTEM] == '1';
  relation->is_default = g_str_equal (row[SCHEMA], "main");
  if (*row[IS_VIEW] == '1' && !relation->is_system
      && !dba_duckdb_file_is_data (dba_duckdb_get_file (analysis->session))
      && !read_view (analysis, relation, row[DEFINITION], error))
    return NULL;
  if (!read_columns (analysis, relation, row[DATABASE], error))
    return NULL;

  if (*row[IS_VIEW] == '0')
    {
      dba_relation_read_definitions (relation, &dba_dialect_duckdb, row[DEFINITION],
                                     dba_relation_read_generated);
      if (dba_relation_get_origin (relation, "rowid") == NULL)
        dba_relation_add_origin (relation, "rowid", "BIGINT")->hidden = TRUE;
    }

  return g_steal_pointer (&relation);
}

/* These are found before any row is read, or tell of limits. */
static gboolean
error_is_plain (const GError *error)
{
  const char *code = dba_error_get_engine_code (error) ?: "";

  return g_strv_contains ((const char *const[]){ "Parser", "Catalog", "Binder", "Permission",
                                                 "Out of Memory", DBA_DUCKDB_READ_ONLY, NULL },
                          code);
}

const DbaAnalyzer dba_duckdb_analyzer = {
  .parse = parse,
  .rules = &dba_duckdb_rules,
  .describe = describe,
  .confirm = confirm,
  .error_is_plain = error_is_plain,
  .compile_prefix = COMPILE_PREFIX,
  .compile = compile,
  .read_only_code = DBA_DUCKDB_READ_ONLY,
  .catalogs = "guard/duckdb-catalogs.txt",
};
