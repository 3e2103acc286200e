#include "ui/editor/dba-language.h"

/* What models write after a fence, where the definition has another name. */
static const struct
{
  const char *written, *id;
} aliases[] = {
  { "bash", "sh" },
  { "bigquery", "dba-googlesql" },
  { "clickhouse", "dba-clickhouse" },
  { "console", "sh" },
  { "duckdb", "dba-duckdb" },
  { "elasticsearch", "dba-json" },
  { "flux", "dba-flux" },
  { "googlesql", "dba-googlesql" },
  { "influxql", "dba-influxql" },
  { "javascript", "js" },
  { "mariadb", "dba-mysql" },
  { "mongo", "dba-json" },
  { "mongodb", "dba-json" },
  { "mongosh", "dba-json" },
  { "mssql", "dba-tsql" },
  { "mysql", "dba-mysql" },
  { "oracle", "dba-oracle" },
  { "pgsql", "dba-sql" },
  { "plpgsql", "dba-sql" },
  { "plsql", "dba-oracle" },
  { "postgres", "dba-sql" },
  { "postgresql", "dba-sql" },
  { "psql", "dba-sql" },
  { "py", "python3" },
  { "python", "python3" },
  { "shell", "sh" },
  { "sql", "dba-sql" },
  { "sqlite", "dba-sql" },
  { "t-sql", "dba-tsql" },
  { "tsql", "dba-tsql" },
  { "yml", "yaml" },
};

/* A statement is fenced as "sql" whatever its engine, so these go by how it begins. */
static const struct
{
  const char *pattern, *id;
} openings[] = {
  { "\\A\\s*(\\{\\s*[\"'$]|\\{\\s*\\w+\\s*:|\\[\\s*\\{|db\\.|(GET|POST|PUT|DELETE) +[/_])",
    "dba-json" },
  { "\\A\\s*(from\\s*\\(\\s*bucket|import \")", "dba-flux" },
};

/* The default manager's search path cannot be changed once anyone has used it. */
static GtkSourceLanguage *
get_language (const char *id)
{
  static GtkSourceLanguageManager *manager;

  if (manager == NULL)
    {
      manager = gtk_source_language_manager_new ();
      gtk_source_language_manager_append_search_path (manager,
                                                      "resource:///org/dbagent/App/languages/");
    }

  return gtk_source_language_manager_get_language (manager, id);
}

GtkSourceLanguage *
dba_language_get_sql (const DbaDialect *dialect)
{
  return get_language (dialect != NULL && dialect->highlighting != NULL ? dialect->highlighting
                                                                        : "dba-sql");
}

GtkSourceLanguage *
dba_language_get_for_fence (const char *word, const char *code)
{
  if (*word == '\0'
      && g_regex_match_simple ("^\\s*(select|with|insert|update|delete|create|alter|explain)\\s",
                               code, G_REGEX_CASELESS, 0))
    return dba_language_get_sql (NULL);

  for (gsize i = 0; g_str_equal (word, "sql") && i < G_N_ELEMENTS (openings); i++)
    if (g_regex_match_simple (openings[i].pattern, code, G_REGEX_RAW, 0))
      return get_language (openings[i].id);

  for (gsize i = 0; i < G_N_ELEMENTS (aliases); i++)
    if (g_str_equal (word, aliases[i].written))
      return get_language (aliases[i].id);

  return get_language (word);
}

gboolean
dba_language_is_sql (GtkSourceLanguage *language)
{
  return language != NULL && g_str_has_prefix (gtk_source_language_get_id (language), "dba-");
}
