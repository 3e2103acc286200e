#include "db/dba-analyzer.h"

#include "base/dba-error.h"
#include "engines/postgres/dba-postgres-outline.h"
#include "engines/postgres/dba-postgres-relations.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>
#include <libpq-fe.h>

static DbaNode *
parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  PGconn *connection = dba_session_get_native (analysis->session);
  DbaNode *root = NULL;

  if (g_strcmp0 (PQparameterStatus (connection, "standard_conforming_strings"), "on") != 0)
    {
      dba_analysis_refuse (error, _ ("Set standard_conforming_strings to on."),
                           _ ("This session reads quotes in a way that cannot be checked"));
      return NULL;
    }

  root = dba_postgres_parse (analysis, analysis->intent, tokens->sql, error);
  if (root != NULL)
    dba_postgres_expect_tables (analysis, root);

  return root;
}

/* The codes are of fixed messages. A position proves nothing: a cast to regtype parses a value. */
static gboolean
error_is_plain (const GError *error)
{
  return dba_word_is_any (dba_error_get_engine_code (error), "21000 22012 25006 40001 55P03");
}

static void
append_grants (GString *sql, DbaCatalog *catalog, const char *database, gboolean writes)
{
  g_autofree char *quoted =
      database != NULL ? dba_sql_quote_name (catalog->dialect, database) : NULL;
  const char *last_schema = NULL;

  g_string_append (sql, "CREATE ROLE dbagent LOGIN PASSWORD 'choose a password';\n");
  if (!writes)
    g_string_append (sql, "ALTER ROLE dbagent SET default_transaction_read_only = on;\n");
  if (quoted != NULL)
    g_string_append_printf (sql, "GRANT CONNECT ON DATABASE %s TO dbagent;\n", quoted);

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];
      g_autofree char *schema = dba_sql_quote_name (catalog->dialect, table->schema);
      g_autofree char *name = dba_sql_quote_table (catalog->dialect, table->schema, table->name);
      gboolean writable = writes && table->kind == DBA_TABLE_TABLE;

      if (g_strcmp0 (last_schema, table->schema) != 0)
        {
          g_string_append_printf (sql, "GRANT USAGE ON SCHEMA %s TO dbagent;\n", schema);
          if (writes)
            g_string_append_printf (sql, "GRANT USAGE ON ALL SEQUENCES IN SCHEMA %s TO dbagent;\n",
                                    schema);
        }
      g_string_append_printf (sql, "GRANT %s ON %s TO dbagent;\n",
                              writable ? "SELECT, INSERT, UPDATE, DELETE" : "SELECT", name);
      last_schema = table->schema;
    }
}

const DbaAnalyzer dba_postgres_analyzer = {
  .parse = parse,
  .describe = dba_postgres_describe,
  .error_is_plain = error_is_plain,
  .compile_prefix = "PREPARE dba_check AS ",
  .read_only_code = "25006",
  .catalogs = "guard/postgres-catalogs.txt",
  .namesakes_sql = "SELECT n.nspname, c.relname FROM pg_catalog.pg_class AS c "
                   "JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace "
                   "WHERE c.relname = $1 AND c.oid >= 16384",
  .has_row_values = TRUE,
  .can_write_sql = "guard/postgres-can-write.sql",
  .append_grants = append_grants,
};
