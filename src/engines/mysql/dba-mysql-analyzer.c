#include "db/dba-analyzer.h"

#include "base/dba-error.h"
#include "engines/mysql/dba-mysql-statements.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>
#include <string.h>

static gboolean
is_invisible (const DbaTokens *tokens, guint from, guint to)
{
  for (guint i = from; i < to; i = dba_tokens_skip (tokens, i))
    {
      const DbaToken *token = dba_tokens_get (tokens, i);

      if (dba_token_is (token, "INVISIBLE")
          || (token->kind == DBA_TOKEN_EXECUTABLE_COMMENT
              && g_strstr_len (token->start, token->length, "INVISIBLE") != NULL))
        return TRUE;
    }

  return FALSE;
}

static void
read_column (DbaRelation *relation, const DbaTokens *tokens, guint from, guint to)
{
  g_autofree char *name = dba_token_dup_name (dba_tokens_get (tokens, from), tokens->dialect);
  g_autofree char *type = dba_tokens_dup_text (tokens, from + 1, from + 2);
  guint as = dba_tokens_find (tokens, from + 1, to, "AS");
  DbaOrigin *origin = NULL;

  if (dba_tokens_are (tokens, from, "PRIMARY UNIQUE KEY FULLTEXT SPATIAL VECTOR CONSTRAINT PERIOD"))
    return;

  origin = dba_relation_add_origin (relation, name, type);
  origin->hidden = is_invisible (tokens, from + 1, to);
  if (as < to)
    origin->expression = dba_tokens_dup_text (tokens, as + 1, dba_tokens_skip (tokens, as + 1));
}

static void
read_table (DbaRelation *relation, const char *sql)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (&dba_dialect_mysql, sql);
  guint engine = dba_tokens_find (tokens, 3, tokens->length, "ENGINE") + 2;

  dba_relation_read_definitions (relation, &dba_dialect_mysql, sql, read_column);
  relation->cannot_roll_back =
      engine < tokens->length
      && !dba_tokens_are (tokens, engine, "InnoDB RocksDB TokuDB ndbcluster");
}

/* For an account that may read a table or view, but not its definition. */
static gboolean
read_columns_only (DbaAnalysis *analysis, DbaRelation *relation, const char *quoted, GError **error)
{
  g_autofree char *sql = g_strconcat ("SHOW COLUMNS FROM ", quoted, NULL);
  g_autoptr (GPtrArray) columns = dba_analysis_ask (analysis, error, sql, NULL);
  g_autoptr (GPtrArray) views = NULL;

  if (columns != NULL)
    views = dba_analysis_ask (analysis, error,
                              "SELECT 1 FROM information_schema.tables "
                              "WHERE table_schema = ? AND table_name = ? AND table_type = 'VIEW'",
                              relation->schema, relation->name, NULL);
  if (views == NULL)
    return FALSE;

  relation->is_view = views->len > 0;
  for (guint i = 0; i < columns->len; i++)
    {
      char **row = columns->pdata[i];
      DbaOrigin *origin = dba_relation_add_origin (relation, row[0], row[1]);

      origin->hidden = strstr (row[5], "INVISIBLE") != NULL;
      if (strstr (row[5], " GENERATED") != NULL)
        origin->expression = g_strdup ("*");
    }

  return TRUE;
}

static DbaRelation *
new_relation (DbaAnalysis *analysis, const char *schema, const char *name)
{
  static const char *const system[] = { "mysql", "performance_schema", "sys", NULL };
  gboolean is_standard = g_ascii_strcasecmp (schema, "information_schema") == 0;
  DbaRelation *relation = dba_relation_new (is_standard ? "information_schema" : schema, name);
  g_autofree char *lower = g_ascii_strdown (schema, -1);

  relation->is_system = is_standard || g_strv_contains (system, lower);
  relation->is_default = g_strcmp0 (schema, analysis->default_schema) == 0;
  relation->is_foreign = !relation->is_default && analysis->default_schema != NULL;
  return relation;
}

/* SHOW CREATE takes a tenth of the time that information_schema does. */
static DbaRelation *
describe (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  g_autofree char *quoted = dba_sql_quote_table (&dba_dialect_mysql, schema, name);
  g_autofree char *sql = g_strconcat ("SHOW CREATE TABLE ", quoted, NULL);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GPtrArray) rows = dba_analysis_ask (analysis, &failure, sql, NULL);
  char **row = rows != NULL && rows->len > 0 ? rows->pdata[0] : NULL;
  g_autoptr (DbaRelation) relation = NULL;
  gboolean is_view = row != NULL && g_strv_length (row) > 2;

  if (rows == NULL && !dba_word_is_any (dba_error_get_engine_code (failure), "1142"))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  schema = schema != NULL ? schema : analysis->default_schema;
  relation = new_relation (analysis, schema != NULL ? schema : "", row != NULL ? row[0] : name);
  if (row == NULL || (is_view && relation->is_system))
    {
      if (!read_columns_only (analysis, relation, quoted, error))
        return NULL;
    }
  else if (!is_view)
    read_table (relation, row[1]);
  else if (!dba_mysql_parse_view (analysis, relation, row[1], error))
    return NULL;

  return g_steal_pointer (&relation);
}

/* Mistakes in the statement's text, and limits. */
static gboolean
error_is_plain (const GError *error)
{
  return dba_word_is_any (dba_error_get_engine_code (error),
                          "1048 1052 1054 1055 1056 1060 1064 1066 1111 1136 1140 1142 1143 1146 "
                          "1176 1205 1213 1222 1235 1241 1242 1248 1267 1271 1305 1364 1365 1406 "
                          "1451 1452 1582 1583 1630 3065 4015");
}

static void
append_grants (GString *sql, DbaCatalog *catalog, const char *database, gboolean writes)
{
  g_string_append (sql, "CREATE USER 'dbagent'@'%' IDENTIFIED BY 'choose a password';\n");
  dba_grants_append (sql, catalog, "'dbagent'@'%'", "SELECT, SHOW VIEW", writes);
}

const DbaAnalyzer dba_mysql_analyzer = {
  .parse = dba_mysql_parse,
  .describe = describe,
  .error_is_plain = error_is_plain,
  .read_only_code = "1792",
  .catalogs = "guard/mysql-catalogs.txt",
  .namesakes_sql = "SELECT table_schema, table_name FROM information_schema.tables "
                   "WHERE lower(table_name) = ? AND table_schema NOT IN "
                   "('information_schema', 'mysql', 'performance_schema', 'sys')",
  .loses_ctes = TRUE,
  .can_write_sql = "guard/mysql-can-write.sql",
  .append_grants = append_grants,
};
