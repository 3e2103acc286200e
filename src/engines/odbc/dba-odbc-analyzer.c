/* What a name is on a source whose rules for names are not known. Where two readings are possible,
 * the statement is refused. */

#include "engines/odbc/dba-odbc-sources.h"

#include "base/dba-error.h"
#include "engines/odbc/dba-odbc-private.h"
#include "engines/odbc/dba-odbc-relations.h"

#include <glib/gi18n.h>

static const DbaOdbc *
get_odbc (DbaAnalysis *analysis)
{
  return dba_session_get_native (analysis->session);
}

/* As the source reads a name that has no quotes. Whether it had any is not known here. */
static char *
fold (DbaAnalysis *analysis, const char *name)
{
  switch (get_odbc (analysis)->facts.name_case)
    {
    case SQL_IC_UPPER:
      return g_ascii_strup (name, -1);
    case SQL_IC_LOWER:
      return g_ascii_strdown (name, -1);
    default:
      return g_strdup (name);
    }
}

static gboolean
may_mean (DbaAnalysis *analysis, const char *written, const char *stored)
{
  SQLUSMALLINT name_case = get_odbc (analysis)->facts.name_case;
  g_autofree char *folded = fold (analysis, written);

  if (name_case != SQL_IC_UPPER && name_case != SQL_IC_LOWER)
    return g_ascii_strcasecmp (written, stored) == 0;

  return g_str_equal (written, stored) || g_str_equal (folded, stored);
}

/* Adds the rows of SQLTables() that are called @name, in any schema. */
static gboolean
add_namesakes (DbaAnalysis *analysis, GPtrArray *found, const char *name, gboolean is_exact,
               GError **error)
{
  g_autoptr (GPtrArray) rows =
      dba_odbc_list (analysis->session, DBA_ODBC_TABLES, NULL, name, analysis->default_schema,
                     analysis->cancellable, error);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      char **row = rows->pdata[i];

      if (is_exact ? g_str_equal (name, row[DBA_ODBC_NAME])
                   : may_mean (analysis, name, row[DBA_ODBC_NAME]))
        g_ptr_array_add (found, g_strdupv (row));
    }

  return rows != NULL;
}

/* A bare name is the default schema's, unless the source's own tables could come first, or it
 * depends on quotes. Sets @is_unclear instead of guessing. */
static char **
choose_table (DbaAnalysis *analysis, GPtrArray *namesakes, const char *schema, gboolean *is_unclear)
{
  char **first = NULL;
  char **at_home = NULL;
  gboolean has_rival = FALSE;
  guint n_fitting = 0;

  for (guint i = 0; i < namesakes->len; i++)
    {
      char **row = namesakes->pdata[i];

      if (schema != NULL && !may_mean (analysis, schema, row[DBA_ODBC_SCHEMA]))
        continue;

      n_fitting++;
      first = first ?: row;
      has_rival |=
          dba_odbc_is_system_table (row) || !g_str_equal (row[DBA_ODBC_NAME], first[DBA_ODBC_NAME]);
      if (schema == NULL && g_str_equal (row[DBA_ODBC_SCHEMA], analysis->default_schema))
        at_home = row;
    }

  *is_unclear = n_fitting > 1 && (at_home == NULL || has_rival);
  return *is_unclear ? NULL : at_home ?: first;
}

static DbaRelation *
find_table (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  g_autoptr (GPtrArray) namesakes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  g_autofree char *folded = fold (analysis, name);
  gboolean has_two_readings = !g_str_equal (folded, name);
  gboolean is_unclear = FALSE;
  DbaRelation *relation = NULL;
  char **row = NULL;

  if (!add_namesakes (analysis, namesakes, name, has_two_readings, error)
      || (has_two_readings && !add_namesakes (analysis, namesakes, folded, TRUE, error)))
    return NULL;

  row = choose_table (analysis, namesakes, schema, &is_unclear);
  if (is_unclear)
    dba_analysis_refuse (error, _ ("Put its schema before it, and spell it as it is listed."),
                         _ ("“%s” could be more than one table"), name);
  else if (row == NULL)
    dba_odbc_fail_no_table (schema, name, "42S02", error);
  if (row == NULL)
    return NULL;

  relation = dba_relation_new (row[DBA_ODBC_SCHEMA], row[DBA_ODBC_NAME]);
  relation->is_default = g_str_equal (relation->schema, analysis->default_schema)
                         || (*analysis->default_schema == '\0' && namesakes->len == 1);
  relation->is_system = dba_odbc_is_system_table (row);
  relation->is_view = !relation->is_system
                      && (dba_odbc_get_table_kind (row) == DBA_TABLE_VIEW
                          || dba_odbc_get_table_kind (row) == DBA_TABLE_MATERIALIZED_VIEW);
  return relation;
}

static gboolean
read_columns (DbaAnalysis *analysis, DbaRelation *relation, GError **error)
{
  g_autoptr (GPtrArray) rows =
      dba_odbc_list (analysis->session, DBA_ODBC_COLUMNS, relation->schema, relation->name,
                     analysis->default_schema, analysis->cancellable, error);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      char **row = rows->pdata[i];

      if (g_str_equal (row[DBA_ODBC_SCHEMA], relation->schema)
          && g_str_equal (row[DBA_ODBC_NAME], relation->name))
        dba_relation_add_origin (relation, row[3], row[5]);
    }

  if (rows != NULL && relation->origins->len == 0)
    return dba_analysis_refuse (error, _ ("Let the account read the table’s structure."),
                                _ ("The driver tells nothing of the columns of “%s”"),
                                relation->name);

  return rows != NULL;
}

/* No rows where the source has no such query. */
static GPtrArray *
ask (DbaAnalysis *analysis, const char *sql, const DbaRelation *relation, GError **error)
{
  return sql != NULL && !relation->is_system
             ? dba_analysis_ask (analysis, error, sql, relation->schema, relation->name, NULL)
             : g_ptr_array_new ();
}

/* SQLite's driver leaves them out of its list, though SELECT * gives them. */
static gboolean
read_computed (DbaAnalysis *analysis, DbaRelation *relation, GError **error)
{
  g_autoptr (GPtrArray) rows =
      ask (analysis, get_odbc (analysis)->source->computed_sql, relation, error);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      char **row = rows->pdata[i];
      DbaOrigin *origin = dba_relation_get_origin (relation, row[1]);
      guint last = relation->origins->len;

      if (origin == NULL)
        {
          origin = dba_relation_add_origin (relation, row[1], row[2]);
          g_ptr_array_insert (relation->origins,
                              MIN (g_ascii_strtoull (row[0], NULL, 10) - 1, last),
                              g_ptr_array_steal_index (relation->origins, last));
        }
      g_free (origin->expression);
      origin->expression = g_strdup (row[3]);
    }

  return rows != NULL;
}

static gboolean
read_relatives (DbaAnalysis *analysis, DbaRelation *relation, GError **error)
{
  g_autoptr (GPtrArray) rows =
      ask (analysis, get_odbc (analysis)->source->relatives_sql, relation, error);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      char **row = rows->pdata[i];

      if (!g_str_equal (row[0], relation->schema) || !g_str_equal (row[1], relation->name))
        dba_relation_add_relative (relation, *row[2] == '1' ? DBA_NODE_TABLE : DBA_NODE_MENTION,
                                   row[0], row[1]);
    }

  return rows != NULL;
}

/* Its text is in the source's own dialect, which the parser may well refuse. */
static gboolean
read_view (DbaAnalysis *analysis, DbaRelation *view, GError **error)
{
  g_autoptr (GPtrArray) rows = ask (analysis, get_odbc (analysis)->source->view_sql, view, error);
  g_autoptr (GError) ignored = NULL;

  if (rows != NULL && rows->len > 0)
    view->definition =
        dba_statements_parse_view (&dba_odbc_rules, ((char **) rows->pdata[0])[0], &ignored);
  if (view->definition == NULL)
    dba_odbc_mark_opaque (view);

  return rows != NULL;
}

static DbaRelation *
describe (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  g_autoptr (DbaRelation) relation = NULL;

  if (analysis->default_schema == NULL)
    analysis->default_schema =
        dba_odbc_load_default_schema (analysis->session, analysis->cancellable, error);
  if (analysis->default_schema != NULL)
    relation = find_table (analysis, schema, name, error);
  if (relation == NULL || !read_columns (analysis, relation, error))
    return NULL;

  if (relation->is_view ? !read_view (analysis, relation, error)
                        : !read_computed (analysis, relation, error)
                              || !read_relatives (analysis, relation, error))
    return NULL;

  return g_steal_pointer (&relation);
}

/* Mistakes with columns and, on SQLite, which gives no codes, in syntax. Even "no such table" can
 * quote a value, as after a cast to PostgreSQL's regclass. */
static gboolean
error_is_plain (const GError *error)
{
  return dba_word_is_any (dba_error_get_engine_code (error), "42S22 42702 42703 42803")
         || g_regex_match_simple ("^(no such column|ambiguous column name|near \".*syntax error)",
                                  error->message, 0, 0);
}

const DbaAnalyzer dba_odbc_analyzer = {
  .parse = dba_statements_parse,
  .rules = &dba_odbc_rules,
  .describe = describe,
  .error_is_plain = error_is_plain,
  .compile = dba_odbc_compile,
  .read_only_code = "25006",
  .catalogs = "guard/odbc-catalogs.txt",
};
