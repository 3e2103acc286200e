/* Many kinds of table hold no rows, and lead to others. Each is described as the view that it
 * amounts to, so that scope and masks follow it to any depth. */

#include "db/dba-analyzer.h"

#include "base/dba-error.h"
#include "engines/clickhouse/dba-clickhouse.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>

#define DIALECT (&dba_dialect_clickhouse)
#define QUEUES "Kafka RabbitMQ NATS FileLog S3Queue AzureQueue"

#define TABLE_SQL                                                                                  \
  "SELECT database, engine, engine_full, create_table_query, currentDatabase() "                   \
  "FROM system.tables WHERE database = if(? = '', currentDatabase(), ?) AND name = ?"
#define COLUMNS_SQL                                                                                \
  "SELECT name, type, default_kind, default_expression FROM system.columns "                       \
  "WHERE database = ? AND table = ?"
#define MATCHES_SQL                                                                                \
  "SELECT database, name FROM system.tables WHERE match(database, ?) AND match(name, ?)"

/* The server writes an engine's arguments as strings or as bare names. NULL for anything else. */
static char *
dup_value (const DbaTokens *tokens, guint index)
{
  const DbaToken *token = dba_tokens_get (tokens, index);
  g_autofree char *inside = NULL;

  if (token->kind != DBA_TOKEN_STRING || token->length < 2)
    return dba_token_is_name (token) && !dba_tokens_are (tokens, index + 1, "( .")
               ? dba_token_dup_name (token, DIALECT)
               : NULL;

  inside = g_strndup (token->start + 1, token->length - 2);
  return g_strcompress (inside);
}

/* Where argument @number of "Engine(a, b, …)" begins. */
static guint
find_argument (const DbaTokens *engine, guint number)
{
  guint at = 2;

  for (guint i = 0; i < number && at < engine->length; i++)
    at = dba_tokens_find (engine, at, engine->length, ",") + 1;

  return at;
}

/* Its columns are found by name, whatever their order behind it. */
static void
add_source (GString *sql, DbaRelation *relation, const char *source)
{
  g_string_append (sql, sql->len > 0 ? " UNION ALL SELECT " : "SELECT ");
  for (guint i = 0; i < relation->origins->len; i++)
    {
      g_autofree char *name =
          dba_sql_quote_name (DIALECT, ((DbaOrigin *) relation->origins->pdata[i])->name);

      g_string_append_printf (sql, "%s%s", i > 0 ? ", " : "", name);
    }
  g_string_append_printf (sql, "%s FROM %s", relation->origins->len > 0 ? "" : "*", source);
}

static char *
dup_exact_pattern (const char *name)
{
  g_autofree char *escaped = g_regex_escape_string (name, -1);

  return g_strconcat ("^", escaped, "$", NULL);
}

/* Adds the tables of this server that match. One that is only on other servers is trusted. */
static gboolean
add_matches (DbaAnalysis *analysis, GString *sql, DbaRelation *relation, const char *databases,
             const char *tables, GError **error)
{
  g_autoptr (GPtrArray) rows =
      dba_analysis_ask (analysis, error, MATCHES_SQL, databases, tables, NULL);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      char **row = rows->pdata[i];
      g_autofree char *name = dba_sql_quote_table (DIALECT, row[0], row[1]);

      if (!g_str_equal (row[0], relation->schema) || !g_str_equal (row[1], relation->name))
        add_source (sql, relation, name);
    }

  return rows != NULL;
}

static gboolean
add_table (DbaAnalysis *analysis, GString *sql, DbaRelation *relation, const char *database,
           const char *table, GError **error)
{
  g_autofree char *databases = NULL;
  g_autofree char *tables = NULL;

  relation->is_view = database == NULL || table == NULL;
  if (relation->is_view)
    return TRUE;

  databases = dup_exact_pattern (*database != '\0' ? database : relation->schema);
  tables = dup_exact_pattern (table);
  return add_matches (analysis, sql, relation, databases, tables, error);
}

/* Merge(database or REGEXP(pattern), pattern), Distributed(cluster, database, table),
 * Buffer(database, table, …) and Alias(database, table). */
static gboolean
follow_engine (DbaAnalysis *analysis, GString *sql, DbaRelation *relation, const char *text,
               GError **error)
{
  g_autoptr (DbaTokens) engine = dba_tokens_new_trusted (DIALECT, text);
  guint first = dba_tokens_are (engine, 0, "Distributed") ? 1 : 0;
  guint at = find_argument (engine, first);
  gboolean is_pattern = dba_tokens_are (engine, at, "REGEXP");
  g_autofree char *database = dup_value (engine, is_pattern ? at + 2 : at);
  g_autofree char *table = dup_value (engine, find_argument (engine, first + 1));
  g_autofree char *databases = NULL;

  if (!dba_tokens_are (engine, 0, "Merge") || database == NULL || table == NULL)
    return add_table (analysis, sql, relation, database, table, error);

  databases = is_pattern ? g_strdup (database) : dup_exact_pattern (database);
  return add_matches (analysis, sql, relation, databases, table, error);
}

/* CREATE DICTIONARY … SOURCE(CLICKHOUSE(DB 'a' TABLE 'b')), or a table ENGINE = Dictionary(name).
 * One with a QUERY, or from the server's configuration, cannot be followed. */
static gboolean
follow_dictionary (DbaAnalysis *analysis, GString *sql, DbaRelation *relation, const char *create,
                   GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (DIALECT, create);
  guint source = dba_tokens_find (tokens, 0, tokens->length, "SOURCE");
  guint end = dba_tokens_skip (tokens, source + 3);
  guint database_at = dba_tokens_find (tokens, source + 4, end, "DB");
  guint table_at = dba_tokens_find (tokens, source + 4, end, "TABLE");
  g_autofree char *database =
      database_at < end ? dup_value (tokens, database_at + 1) : g_strdup ("");
  g_autofree char *table = table_at < end ? dup_value (tokens, table_at + 1) : NULL;

  if (source < tokens->length && !dba_tokens_are (tokens, source + 2, "CLICKHOUSE"))
    return TRUE;

  return add_table (analysis, sql, relation, database, source < tokens->length ? table : NULL,
                    error);
}

/* A materialized view gives the rows of its TO table, which others may write to as well. */
static void
follow_view (GString *sql, DbaRelation *relation, const char *create)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (DIALECT, create);
  guint as = dba_tokens_find (tokens, 0, tokens->length, "AS");
  guint to = dba_tokens_find (tokens, 0, as, "TO");
  guint end = tokens->length;
  g_autofree char *query = NULL;
  g_autofree char *source = NULL;

  relation->is_view = TRUE;
  if (as + 1 >= end)
    return;

  if (dba_tokens_are (tokens, end - 2, "COMMENT")
      && dba_tokens_get (tokens, end - 1)->kind == DBA_TOKEN_STRING)
    end -= 2;
  query = dba_tokens_dup_text (tokens, as + 1, end);
  source = g_strconcat ("(", query, ")", NULL);
  add_source (sql, relation, source);

  if (to < as && dba_tokens_are (tokens, to + 2, "."))
    {
      g_autofree char *target = dba_tokens_dup_text (tokens, to + 1, to + 4);

      add_source (sql, relation, target);
    }
}

/* @row is of TABLE_SQL. A relation that stays a view without a definition is refused under a
 * scope, as is a table made AS a table function, which has no engine of its own. */
static gboolean
follow (DbaAnalysis *analysis, DbaRelation *relation, char **row, GError **error)
{
  g_autoptr (GString) sql = g_string_new (NULL);
  const char *engine = row[1];
  gboolean followed = TRUE;

  if (dba_word_is_any (engine, QUEUES))
    return dba_analysis_refuse (error, _ ("Read the table that its messages are stored in."),
                                _ ("Reading “%s” would use up its messages"), relation->name);

  if (g_str_has_suffix (engine, "View"))
    follow_view (sql, relation, row[3]);
  else if (dba_word_is_any (engine, "Dictionary"))
    followed = follow_dictionary (analysis, sql, relation, row[3], error);
  else if (*row[2] == '\0')
    relation->is_view = *row[3] != '\0' || g_str_has_suffix (engine, "Proxy");
  else if (dba_word_is_any (engine, "Merge Distributed Buffer Alias"))
    followed = follow_engine (analysis, sql, relation, row[2], error);

  if (!followed || sql->len == 0)
    return followed;

  relation->is_view = TRUE;
  relation->definition = dba_statements_parse_view (&dba_clickhouse_rules, sql->str, error);
  return relation->definition != NULL;
}

static gboolean
add_columns (DbaAnalysis *analysis, DbaRelation *relation, GError **error)
{
  g_autoptr (GPtrArray) rows =
      dba_analysis_ask (analysis, error, COLUMNS_SQL, relation->schema, relation->name, NULL);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      char **row = rows->pdata[i];
      DbaOrigin *origin = dba_relation_add_origin (relation, row[0], row[1]);

      origin->hidden = dba_word_is_any (row[2], "ALIAS MATERIALIZED EPHEMERAL");
      origin->expression = *row[3] != '\0' ? g_strdup (row[3]) : NULL;
    }

  return rows != NULL;
}

static DbaRelation *
describe (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  g_autoptr (GPtrArray) rows =
      dba_analysis_ask (analysis, error, TABLE_SQL, schema ?: "", schema ?: "", name, NULL);
  char **row = rows != NULL && rows->len > 0 ? rows->pdata[0] : NULL;
  g_autoptr (DbaRelation) relation = NULL;

  if (row == NULL)
    {
      g_autofree char *text =
          g_strdup_printf ("Code: 60. DB::Exception: Table “%s%s%s” does not exist", schema ?: "",
                           schema != NULL ? "." : "", name);

      if (rows != NULL)
        dba_clickhouse_fail (error, text, NULL);
      return NULL;
    }

  if (analysis->default_schema == NULL)
    analysis->default_schema = g_strdup (row[4]);

  /* From "default", where an address without a database lands, all are listed. */
  relation = dba_relation_new (row[0], name);
  relation->is_system = g_str_equal (row[0], "system") || g_str_equal (row[0], "information_schema")
                        || g_str_equal (row[0], "INFORMATION_SCHEMA");
  relation->is_default = g_str_equal (row[0], row[4]);
  relation->is_foreign = !relation->is_default && !g_str_equal (row[4], "default");
  relation->cannot_roll_back = TRUE;

  if (!add_columns (analysis, relation, error)
      || (!relation->is_system && !follow (analysis, relation, row, error)))
    return NULL;

  return g_steal_pointer (&relation);
}

/* Old servers have no EXPLAIN. */
static gboolean
compile (DbaSession *session, const DbaStatement *statement, GCancellable *cancellable,
         GError **error)
{
  g_autoptr (DbaResult) columns =
      dba_clickhouse_fetch_within (session, "DESCRIBE TABLE (", statement, ")", cancellable, error);

  return columns != NULL;
}

/* Mistakes in the statement's text, and limits. */
static gboolean
error_is_plain (const GError *error)
{
  return dba_word_is_any (dba_error_get_engine_code (error),
                          "16 42 46 47 60 62 63 81 158 159 164 179 184 207 215 258 352 386 497");
}

static void
append_grants (GString *sql, DbaCatalog *catalog, const char *database, gboolean writes)
{
  g_string_append (sql, "CREATE USER dbagent IDENTIFIED BY 'choose a password';\n");
  dba_grants_append (sql, catalog, "dbagent", "SELECT", FALSE);
}

const DbaAnalyzer dba_clickhouse_analyzer = {
  .parse = dba_statements_parse,
  .rules = &dba_clickhouse_rules,
  .describe = describe,
  .error_is_plain = error_is_plain,
  .folds_subqueries = TRUE,
  .compile = compile,
  .read_only_code = "164",
  .catalogs = "guard/clickhouse-catalogs.txt",
  .namesakes_sql = "SELECT database, name FROM system.tables WHERE lower(name) = lower(?) "
                   "AND lower(database) NOT IN ('system', 'information_schema')",
  .can_write_sql = "guard/clickhouse-can-write.sql",
  .append_grants = append_grants,
};
