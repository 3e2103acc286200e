#include "engines/oracle/dba-oracle.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "engines/odbc/dba-odbc-relations.h"

#include <glib/gi18n.h>

#define MAX_SYNONYMS 8

/* The columns of object.sql. */
enum
{
  OWNER,
  NAME,
  OBJECT_TYPE,
  IS_SYSTEM,
  TARGET_OWNER,
  TARGET_NAME,
  TARGET_LINK,
};

static GPtrArray *
ask (DbaAnalysis *analysis, const char *query, const char *owner, const char *name, GError **error)
{
  g_autofree char *path = g_strdup_printf ("engines/oracle/%s.sql", query);

  return dba_analysis_ask (analysis, error, dba_data_get_text (path), owner, name, NULL);
}

/* NULL without an error if there is none. */
static GStrv
find_object (DbaAnalysis *analysis, const char *owner, const char *name, GError **error)
{
  g_autoptr (GPtrArray) rows = ask (analysis, "object", owner, name, error);

  return rows != NULL && rows->len > 0 ? g_ptr_array_steal_index (rows, 0) : NULL;
}

static gboolean
has_object (DbaAnalysis *analysis, const char *owner, const char *name, GError **error)
{
  g_auto (GStrv) object = find_object (analysis, owner, name, error);

  return object != NULL;
}

/* A bare name is the current schema's, or else a public synonym. */
static GStrv
resolve (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  GError *cause = NULL;
  g_auto (GStrv) object = find_object (analysis, schema ?: analysis->default_schema, name, &cause);

  if (object == NULL && cause == NULL && schema == NULL)
    object = find_object (analysis, "PUBLIC", name, &cause);

  for (int n = 0; object != NULL && g_str_equal (object[OBJECT_TYPE], "SYNONYM"); n++)
    {
      g_auto (GStrv) synonym = g_steal_pointer (&object);

      if (*synonym[TARGET_LINK] != '\0')
        dba_analysis_refuse (&cause, _ ("Connect to that database."),
                             _ ("The synonym “%s” leads out of this database"), name);
      else if (n < MAX_SYNONYMS)
        object = find_object (analysis, synonym[TARGET_OWNER], synonym[TARGET_NAME], &cause);
    }

  if (cause != NULL)
    g_propagate_error (error, cause);
  else if (object == NULL)
    dba_odbc_fail_no_table (schema, name, "ORA-00942", error);

  return g_steal_pointer (&object);
}

static gboolean
read_columns (DbaAnalysis *analysis, DbaRelation *relation, GError **error)
{
  g_autoptr (GPtrArray) rows = ask (analysis, "relation", relation->schema, relation->name, error);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      char **row = rows->pdata[i];
      DbaOrigin *origin = dba_relation_add_origin (relation, row[0], row[1]);

      origin->hidden = g_str_equal (row[2], "YES");
      if (g_str_equal (row[3], "YES") && !relation->is_view)
        origin->expression = g_strdup (*row[4] != '\0' ? row[4] : "*");
    }

  return rows != NULL;
}

/* The text is a LONG, which a driver may cut short. The start of a query must not pass for all. */
static gboolean
read_view (DbaAnalysis *analysis, DbaRelation *view, const char *type, GError **error)
{
  g_autoptr (GPtrArray) rows = ask (analysis, g_str_equal (type, "VIEW") ? "view" : "snapshot",
                                    view->schema, view->name, error);
  char **row = rows != NULL && rows->len > 0 ? rows->pdata[0] : NULL;

  if (row == NULL || *row[1] == '\0' || strlen (row[1]) < g_ascii_strtoull (row[0], NULL, 10))
    {
      dba_odbc_mark_opaque (view);
      return rows != NULL;
    }

  view->definition = dba_statements_parse_view (&dba_oracle_rules, row[1], error);
  return view->definition != NULL
         && dba_odbc_qualify_view (analysis, view, has_object, "PUBLIC", error);
}

static gboolean
learn_schema (DbaAnalysis *analysis, GError **error)
{
  g_autoptr (GPtrArray) rows = NULL;

  if (analysis->default_schema != NULL)
    return TRUE;

  rows = dba_analysis_ask (analysis, error,
                           "SELECT SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') FROM sys.dual", NULL);
  if (rows != NULL)
    analysis->default_schema = g_strdup (rows->len > 0 ? ((char **) rows->pdata[0])[0] : "");

  return rows != NULL;
}

/* A synonym comes back as what it stands for. */
static DbaRelation *
describe (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  g_auto (GStrv) object =
      learn_schema (analysis, error) ? resolve (analysis, schema, name, error) : NULL;
  g_autoptr (DbaRelation) relation = NULL;

  if (object == NULL)
    return NULL;

  relation = dba_relation_new (object[OWNER], object[NAME]);
  relation->is_default = g_str_equal (relation->schema, analysis->default_schema);
  relation->is_system = *object[IS_SYSTEM] == 'Y';
  relation->is_view = !relation->is_system && g_str_has_suffix (object[OBJECT_TYPE], "VIEW");
  if (!read_columns (analysis, relation, error)
      || (relation->is_view && !read_view (analysis, relation, object[OBJECT_TYPE], error)))
    return NULL;

  return g_steal_pointer (&relation);
}

static gboolean
compile (DbaSession *session, const DbaStatement *statement, GCancellable *cancellable,
         GError **error)
{
  g_autoptr (GPtrArray) rows = dba_oracle_fetch_plan (session, statement, cancellable, error);

  return rows != NULL;
}

/* Mistakes in the statement's text, rights and limits. */
static gboolean
error_is_plain (const GError *error)
{
  return dba_word_is_any (dba_error_get_engine_code (error),
                          "ORA-00054 ORA-00060 ORA-00904 ORA-00905 ORA-00906 ORA-00907 ORA-00909 "
                          "ORA-00918 ORA-00920 ORA-00923 ORA-00933 ORA-00934 ORA-00936 ORA-00937 "
                          "ORA-00942 ORA-00979 ORA-01031 ORA-01400 ORA-01427 ORA-01466 ORA-01476 "
                          "ORA-01789 ORA-03047 ORA-03048 ORA-03049");
}

static void
append_grants (GString *sql, DbaCatalog *catalog, const char *database, gboolean writes)
{
  g_string_append (sql, "CREATE USER dbagent IDENTIFIED BY \"choose a password\";\n"
                        "GRANT CREATE SESSION TO dbagent;\n");
  dba_grants_append (sql, catalog, "dbagent", "SELECT", writes);
}

const DbaAnalyzer dba_oracle_analyzer = {
  .parse = dba_statements_parse,
  .rules = &dba_oracle_rules,
  .describe = describe,
  .error_is_plain = error_is_plain,
  .compile = compile,
  .read_only_code = "ORA-01456",
  .catalogs = "guard/oracle-catalogs.txt",
  .namesakes_sql = "SELECT owner, object_name FROM sys.all_objects "
                   "WHERE object_name = ? AND object_type IN ('TABLE', 'VIEW')",
  .can_write_sql = "guard/oracle-can-write.sql",
  .append_grants = append_grants,
};
