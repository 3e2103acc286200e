#include "db/dba-analyzer.h"

#include "base/dba-error.h"
#include "engines/sqlite/dba-sqlite-authorizer.h"
#include "sql/dba-parser.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>
#include <string.h>

static const DbaGrammar grammar = {
  .select_modifiers = "ALL DISTINCT",
  .join_modifiers = "NATURAL LEFT RIGHT FULL OUTER INNER CROSS",
  .reserved = "INDEXED NOT AS",
  .strings_as_names = TRUE,
  .tables_as_values = TRUE,
  .always_recursive = TRUE,
};

static DbaNode *
parse_pragma (DbaAnalysis *analysis, const DbaTokens *tokens, guint at, GError **error)
{
  g_autoptr (DbaNode) report = dba_node_new (DBA_NODE_REPORT);
  guint argument = dba_parse_table_name (tokens, at + 1, report) + 1;
  gboolean has_argument = argument < tokens->length;
  const char *heading = dba_sqlite_look_up_pragma (report->name, has_argument);
  g_autofree char *what = dba_tokens_dup_text (tokens, at, MIN (tokens->length, at + 7));

  if (heading == NULL)
    {
      dba_analysis_refuse_statement (analysis, what, error);
      return NULL;
    }

  if (g_str_equal (heading, "listing"))
    report->flags = DBA_NODE_LISTS_ALL;
  else if (has_argument)
    dba_node_add (report, DBA_NODE_MENTION)->name =
        dba_token_dup_name (dba_tokens_get (tokens, argument), tokens->dialect);

  return g_steal_pointer (&report);
}

static DbaNode *
parse_read (DbaAnalysis *analysis, const DbaTokens *tokens, guint at, GError **error)
{
  DbaNode *query = NULL;
  DbaNode *plan = NULL;

  /* The authorizer alone can tell that a statement only reads. */
  if (analysis->intent == DBA_INTENT_OWN_READ)
    return dba_node_new (DBA_NODE_QUERY);

  query = dba_parse_query (&grammar, tokens, at, error);
  if (query == NULL || at == 0)
    return query;

  plan = dba_node_new (DBA_NODE_PLAN);
  g_ptr_array_add (plan->children, query);
  return plan;
}

static DbaNode *
parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  gboolean writes = analysis->intent == DBA_INTENT_WRITE;
  guint at = dba_sqlite_skip_explain (tokens);
  guint verb = dba_tokens_find_verb (tokens, at);
  g_autofree char *what = dba_tokens_dup_text (tokens, verb, verb + 1);
  g_autoptr (GError) failure = NULL;
  DbaNode *root = NULL;

  if (!writes && dba_tokens_are (tokens, verb, "PRAGMA"))
    return parse_pragma (analysis, tokens, at, error);

  if (writes && at == 0 && dba_tokens_are (tokens, verb, "INSERT UPDATE DELETE"))
    root = dba_parse_write (&grammar, tokens, &failure);
  else if (!writes && dba_tokens_are (tokens, verb, "SELECT VALUES WITH"))
    root = parse_read (analysis, tokens, at, &failure);
  else if (dba_tokens_are (tokens, verb,
                           "SELECT VALUES WITH PRAGMA INSERT UPDATE DELETE REPLACE CREATE DROP "
                           "ALTER ATTACH DETACH VACUUM ANALYZE REINDEX BEGIN COMMIT END ROLLBACK "
                           "SAVEPOINT RELEASE TRUNCATE GRANT REVOKE RENAME"))
    dba_analysis_refuse_statement (analysis, what, error);
  else
    g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, "near \"%s\": syntax error", what);

  /* If SQLite cannot read it either, its own complaint is the more useful one. */
  if (failure != NULL && dba_sqlite_check_syntax (analysis, tokens, error))
    dba_analysis_refuse (error, _ ("Write it in plainer SQL."), "%s", failure->message);

  return root;
}

static gboolean
read_view (DbaRelation *relation, const char *sql, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (&dba_dialect_sqlite, sql, NULL);

  relation->is_view = TRUE;
  if (tokens != NULL)
    relation->definition = dba_parse_query (
        &grammar, tokens, dba_tokens_find (tokens, 0, tokens->length, "AS") + 1, NULL);

  return relation->definition != NULL || dba_analysis_refuse_view (relation->name, error);
}

/* A full-text index may keep its rows in another table. */
static void
read_module_argument (DbaRelation *relation, const DbaTokens *tokens, guint from, guint to)
{
  g_autofree char *value = dba_token_dup_name (dba_tokens_get (tokens, from + 2), tokens->dialect);

  if (dba_tokens_are (tokens, from, "content") && dba_tokens_are (tokens, from + 1, "=")
      && *value != '\0')
    dba_relation_add_relative (relation, DBA_NODE_TABLE, NULL, value);
}

static void
read_table (DbaRelation *relation, const char *sql)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (&dba_dialect_sqlite, sql);
  guint module = dba_tokens_find (tokens, 0, tokens->length, "USING") + 1;
  gboolean is_virtual = dba_tokens_are (tokens, 1, "VIRTUAL");

  /* These list the words of another table, as statistics would. */
  relation->is_system |= is_virtual && dba_tokens_are (tokens, module, "fts5vocab fts4aux dbstat");
  dba_relation_read_definitions (relation, &dba_dialect_sqlite, sql,
                                 is_virtual ? read_module_argument : dba_relation_read_generated);
}

static void
add_row_id (DbaRelation *relation, const char *key)
{
  static const char *const names[] = { "rowid", "oid", "_rowid_" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (dba_relation_get_origin (relation, names[i]) == NULL)
      {
        DbaOrigin *origin = dba_relation_add_origin (relation, names[i], "integer");

        origin->hidden = TRUE;
        origin->expression = key != NULL ? dba_sql_quote_name (&dba_dialect_sqlite, key) : NULL;
      }
}

static gboolean
read_columns (DbaAnalysis *analysis, DbaRelation *relation, GError **error)
{
  g_autoptr (GPtrArray) rows = dba_analysis_ask (
      analysis, error, "SELECT name, type, pk, hidden FROM pragma_table_xinfo(?1)", relation->name,
      NULL);
  const char *key = NULL;

  if (rows == NULL)
    return FALSE;
  if (rows->len == 0)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, "no such table: %s", relation->name);
      return FALSE;
    }

  for (guint i = 0; i < rows->len; i++)
    {
      char **row = rows->pdata[i];
      DbaOrigin *origin = dba_relation_add_origin (relation, row[0], row[1]);

      /* highlight() and snippet() reach a full-text table's row through its hidden column. */
      origin->hidden = g_str_equal (row[3], "1");
      origin->expression = origin->hidden ? g_strdup ("*") : NULL;
      if (g_str_equal (row[2], "1") && g_str_equal (origin->type, "integer"))
        key = origin->name;
    }

  add_row_id (relation, key);
  return TRUE;
}

/* What is not in the schema table is built in: that table itself, or a table-valued function. */
static DbaRelation *
new_built_in (const char *name)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);
  DbaRelation *relation =
      dba_relation_new ("main", g_str_equal (lower, "sqlite_schema") ? "sqlite_master" : lower);

  relation->is_function = !g_str_has_prefix (lower, "sqlite_");
  relation->is_system =
      g_strcmp0 (dba_analysis_look_up (DBA_SQLITE_FUNCTIONS, lower), "tables") != 0;
  return relation;
}

/* A virtual table keeps its rows in tables named after it, whose columns have other names. */
static gboolean
mark_shadow (DbaAnalysis *analysis, DbaRelation *relation, GError **error)
{
  const char *suffix = strrchr (relation->name, '_');
  g_autoptr (GPtrArray) rows = NULL;

  if (!dba_word_is_any (suffix, "_content _data _idx _segdir _segments _node _rowid"))
    return TRUE;

  rows = dba_analysis_ask (analysis, error,
                           "SELECT 1 FROM pragma_table_list(?1) WHERE type = 'shadow'",
                           relation->name, NULL);
  relation->is_system |= rows != NULL && rows->len > 0;
  return rows != NULL;
}

static DbaRelation *
describe (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  g_autoptr (GPtrArray) rows =
      dba_analysis_ask (analysis, error,
                        "SELECT type, tbl_name, sql FROM main.sqlite_master "
                        "WHERE name = ?1 COLLATE NOCASE AND type <> 'trigger'",
                        name, NULL);
  char **row = rows != NULL && rows->len > 0 ? rows->pdata[0] : NULL;
  g_autoptr (DbaRelation) relation = NULL;

  if (rows == NULL)
    return NULL;
  if (row != NULL && g_str_equal (row[0], "index") && g_ascii_strcasecmp (row[1], name) != 0)
    return describe (analysis, schema, row[1], error);

  relation = row != NULL ? dba_relation_new ("main", row[1]) : new_built_in (name);
  relation->is_default = TRUE;
  relation->is_system |= g_str_has_prefix (relation->name, "sqlite_");
  if (row != NULL && g_str_equal (row[0], "view") && !read_view (relation, row[2], error))
    return NULL;
  if (!read_columns (analysis, relation, error) || !mark_shadow (analysis, relation, error))
    return NULL;
  if (row != NULL && !relation->is_view)
    read_table (relation, row[2]);

  return g_steal_pointer (&relation);
}

/* Errors in the text itself are found before the statement runs, so these are all that is left. */
static gboolean
error_is_plain (const GError *error)
{
  static const char *const messages[] = {
    "integer overflow",
    "malformed JSON",
    "string or blob too big",
    "database is locked",
    "datatype mismatch",
    "FOREIGN KEY constraint failed",
    NULL,
  };

  return g_strv_contains (messages, error->message)
         || g_regex_match_simple ("^(UNIQUE|NOT NULL|CHECK) constraint failed: ", error->message, 0,
                                  0);
}

const DbaAnalyzer dba_sqlite_analyzer = {
  .parse = parse,
  .describe = describe,
  .confirm = dba_sqlite_authorize,
  .error_is_plain = error_is_plain,
  .catalogs = "guard/sqlite-catalogs.txt",
  .arguments_look_ahead = TRUE,
};
