#include "engines/sqlserver/dba-sqlserver.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "engines/odbc/dba-odbc-relations.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>

/* The columns of relation.sql, which gives a row for each of the relation's. */
enum
{
  SCHEMA,
  NAME,
  OBJECT_TYPE,
  IS_SYSTEM,
  IS_DEFAULT,
  DEFINITION,
  TWIN_SCHEMA,
  TWIN_NAME,
  COLUMN,
  COLUMN_TYPE,
  IS_HIDDEN,
  EXPRESSION,
  DEFAULT_SCHEMA,
};

static gboolean
ask_if (DbaAnalysis *analysis, GError **error, const char *sql, const char *first,
        const char *second)
{
  g_autoptr (GPtrArray) rows = dba_analysis_ask (analysis, error, sql, first, second, NULL);

  return rows != NULL && rows->len > 0;
}

static gboolean
has_object (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  return ask_if (analysis, error,
                 "SELECT 1 FROM sys.all_objects WHERE schema_id = SCHEMA_ID(?) AND name = ?",
                 schema, name);
}

/* A name of three parts comes as "database.schema", which a schema too could be called. */
static const char *
strip_database (DbaAnalysis *analysis, const char *schema, GError **error)
{
  const char *dot = strrchr (schema, '.');
  g_autofree char *database = dot != NULL ? g_strndup (schema, dot - schema) : NULL;

  if (dot == NULL)
    return schema;
  if (ask_if (analysis, error, "SELECT 1 WHERE DB_ID(?) = DB_ID() AND SCHEMA_ID(?) IS NULL",
              database, schema))
    return dot + 1;

  dba_analysis_refuse (error, _ ("Connect to it."), _ ("“%s” is another database"), database);
  return NULL;
}

static DbaRelation *
read_relation (GPtrArray *rows)
{
  char **first = rows->pdata[0];
  DbaRelation *relation = dba_relation_new (first[SCHEMA], first[NAME]);

  relation->is_system = *first[IS_SYSTEM] == '1';
  relation->is_default = *first[IS_DEFAULT] == '1';
  relation->is_view = !relation->is_system && g_str_equal (first[OBJECT_TYPE], "V");
  if (*first[TWIN_NAME] != '\0')
    dba_relation_add_relative (relation, DBA_NODE_MENTION, first[TWIN_SCHEMA], first[TWIN_NAME]);

  for (guint i = 0; i < rows->len; i++)
    {
      char **row = rows->pdata[i];
      DbaOrigin *origin = dba_relation_add_origin (relation, row[COLUMN], row[COLUMN_TYPE]);

      origin->hidden = *row[IS_HIDDEN] == '1';
      origin->expression = *row[EXPRESSION] != '\0' ? g_strdup (row[EXPRESSION]) : NULL;
    }

  return relation;
}

/* A view has no text if it is encrypted, or the account lacks VIEW DEFINITION. */
static gboolean
read_view (DbaAnalysis *analysis, DbaRelation *view, const char *text, GError **error)
{
  if (*text == '\0')
    {
      dba_odbc_mark_opaque (view);
      return TRUE;
    }

  view->definition = dba_statements_parse_view (&dba_sqlserver_rules, text, error);
  return view->definition != NULL
         && dba_odbc_qualify_view (analysis, view, has_object, "dbo", error);
}

/* A synonym within the database comes back as what it stands for. */
static DbaRelation *
describe (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  const char *own_schema = strip_database (analysis, schema ?: "", error);
  g_autoptr (GPtrArray) rows = NULL;
  g_autoptr (DbaRelation) relation = NULL;
  char **first = NULL;

  if (own_schema != NULL)
    rows = dba_analysis_ask (analysis, error, dba_data_get_text ("engines/sqlserver/relation.sql"),
                             own_schema, name, NULL);
  if (rows != NULL && rows->len == 0)
    dba_odbc_fail_no_table (schema, name, "208", error);
  if (rows == NULL || rows->len == 0)
    return NULL;

  first = rows->pdata[0];
  if (analysis->default_schema == NULL)
    analysis->default_schema = g_strdup (first[DEFAULT_SCHEMA]);

  if (g_str_equal (first[OBJECT_TYPE], "SN"))
    dba_analysis_refuse (error, _ ("Connect to that database."),
                         _ ("The synonym “%s” leads out of this database"), name);
  else if (!dba_word_is_any (first[OBJECT_TYPE], "U V S IT ET"))
    dba_analysis_refuse_function (name, error);
  else
    relation = read_relation (rows);

  if (relation == NULL
      || (relation->is_view && !read_view (analysis, relation, first[DEFINITION], error)))
    return NULL;

  return g_steal_pointer (&relation);
}

/* The procedure compiles what it is given, and runs nothing. It has no use for ODBC's markers. */
static gboolean
compile (DbaSession *session, const DbaStatement *statement, GCancellable *cancellable,
         GError **error)
{
  const DbaCell text = { statement->sql, strlen (statement->sql), DBA_KIND_TEXT };
  const DbaStatement call = { "DECLARE @text nvarchar(max) = ?; "
                              "EXEC sys.sp_describe_first_result_set @text",
                              &text, 1, statement->timeout_ms };
  g_autoptr (GPtrArray) rows = NULL;

  if (statement->n_parameters > 0)
    return dba_odbc_compile (session, statement, cancellable, error);

  rows = dba_odbc_ask (session, DBA_ODBC_RUN, &call, cancellable, error);
  return rows != NULL;
}

/* Mistakes in the statement's text, rights and limits. */
static gboolean
error_is_plain (const GError *error)
{
  return dba_word_is_any (
      dba_error_get_engine_code (error),
      "102 105 130 147 156 164 174 195 201 205 207 208 209 229 230 262 512 515 "
      "1033 1205 1222 4104 4108 4145 8116 8117 8120 8127 8134 8144 8145 8155 8156");
}

static void
append_grants (GString *sql, DbaCatalog *catalog, const char *database, gboolean writes)
{
  g_string_append (sql, "CREATE LOGIN dbagent WITH PASSWORD = 'choose a password';\n"
                        "CREATE USER dbagent FOR LOGIN dbagent;\n"
                        "GRANT SHOWPLAN TO dbagent;\n");
  dba_grants_append (sql, catalog, "dbagent", "SELECT, VIEW DEFINITION", writes);
}

/* A parameter's name cannot be quoted, so it must be plainly one. Without an N, text would lose
 * what the database's code page lacks. */
static char *
build_call (const DbaRoutine *procedure, const char *const *names, const char *const *values,
            GError **error)
{
  g_autofree char *name =
      dba_sql_quote_table (&dba_dialect_tsql, procedure->schema, procedure->name);
  g_autoptr (GString) sql = g_string_append (g_string_new ("EXEC "), name);

  for (gsize i = 0; names[i] != NULL; i++)
    {
      const char *bare = names[i] + (names[i][0] == '@');

      if (!g_regex_match_simple ("\\A[\\p{L}\\p{Nd}_@#$]{1,127}\\z", bare, 0, 0))
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("“%s” is no parameter’s name."),
                       names[i]);
          return NULL;
        }

      g_string_append_printf (sql, "%s @%s = %s%s", i > 0 ? "," : "", bare,
                              values[i][0] == '\'' ? "N" : "", values[i]);
    }

  return g_string_free (g_steal_pointer (&sql), FALSE);
}

const DbaAnalyzer dba_sqlserver_analyzer = {
  .parse = dba_statements_parse,
  .rules = &dba_sqlserver_rules,
  .describe = describe,
  .error_is_plain = error_is_plain,
  .compile = compile,
  .catalogs = "guard/sqlserver-catalogs.txt",
  .namesakes_sql = "SELECT SCHEMA_NAME(schema_id), name FROM sys.objects "
                   "WHERE name = ? AND type IN ('U', 'V')",
  .can_write_sql = "guard/sqlserver-can-write.sql",
  .append_grants = append_grants,
  .build_call = build_call,
};
