#include "agent/dba-roles.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

#define SQL DBA_COMPONENT_SQL
#define DATA DBA_COMPONENT_DATA
#define DATAFRAME DBA_COMPONENT_DATAFRAME
#define PLAN DBA_COMPONENT_PLAN
#define METRICS DBA_COMPONENT_METRICS
#define TIPS DBA_COMPONENT_TIPS
#define DOCS DBA_COMPONENT_DOCUMENTATION
#define EXAMPLES DBA_COMPONENT_EXAMPLES
#define SCHEMA DBA_COMPONENT_SCHEMA
#define SAMPLES DBA_COMPONENT_SAMPLES
#define TUNING (PLAN | METRICS | TIPS)

static const DbaComponentSet singles[] = {
  { "sql_query", "sql", N_ ("Query"), SQL },
  { "data_results", "data", N_ ("Rows"), DATA },
  { "dataframe_output", "dataframe", N_ ("DataFrame"), DATAFRAME },
  { "execution_plan", "plan", N_ ("Plan"), PLAN },
  { "performance_metrics", "metrics", N_ ("Metrics"), METRICS },
  { "optimization_tips", "tips", N_ ("Tips"), TIPS },
  { "documentation", "docs", N_ ("Documentation"), DOCS },
  { "examples", NULL, N_ ("Examples"), EXAMPLES },
  { "schema_context", "schema", N_ ("Schema"), SCHEMA },
  { "sample_data", "samples", N_ ("Sample Rows"), SAMPLES },
  { 0 },
};

static const DbaComponentSet presets[] = {
  { "basic_query", NULL, N_ ("Basic Query"), SQL | DATA },
  { "full_analysis", NULL, N_ ("Full Analysis"), SQL | TUNING },
  { "developer_focus", NULL, N_ ("Developer Focus"), SQL | DOCS | EXAMPLES | SCHEMA },
  { "business_focus", NULL, N_ ("Business Focus"), DATA },
  { "query_developer_focus", NULL, N_ ("Query Developer Focus"), SQL | TUNING | SCHEMA },
  { 0 },
};

static const DbaRole roles[] = {
  { "business_user", N_ ("Business User"), N_ ("The answer and its rows, with nothing technical"),
    DATA, 100000 },
  { "data_analyst", N_ ("Data Analyst"), N_ ("The query and its rows, with the tables explained"),
    SQL | DATA | DOCS | SCHEMA | SAMPLES, 5000 },
  { "data_scientist", N_ ("Data Scientist"), N_ ("The query, and its rows as a DataFrame"),
    SQL | DATAFRAME | SCHEMA | DOCS, 10000 },
  { "database_admin", N_ ("Database Admin"), N_ ("Measured plans, and what would speed them up"),
    SQL | TUNING, 100, .measures = TRUE, .timeout_ms = 60000 },
  { "developer", N_ ("Developer"), N_ ("Queries, documentation and examples; reads no rows"),
    SQL | DOCS | EXAMPLES | SCHEMA, 0 },
  { "query_developer", N_ ("Query Developer"), N_ ("Queries and measured plans; reads no rows"),
    SQL | TUNING | SCHEMA, 0, .measures = TRUE },
  { 0 },
};

static const DbaAnswerFormat formats[] = {
  { "query_only", N_ ("Query Only"), SQL, FALSE },
  { "data_only", N_ ("Data Only"), DATA, FALSE },
  { "query_and_data", N_ ("Query and Data"), SQL | DATA, FALSE },
  { "explanation_only", N_ ("Explanation Only"), 0, TRUE },
  { "documentation_only", N_ ("Documentation Only"), DOCS, FALSE },
  { "query_with_explanation", N_ ("Query with Explanation"), SQL, TRUE },
  { "query_with_docs", N_ ("Query with Documentation"), SQL | DOCS, FALSE },
  { "full_analysis", N_ ("Full Analysis"), SQL | DATA | TUNING | DOCS | EXAMPLES | SCHEMA | SAMPLES,
    TRUE },
  { "developer_format", N_ ("For Developers"), SQL | DOCS | EXAMPLES, TRUE },
  { "dba_format", N_ ("For Database Admins"), SQL | PLAN | METRICS, TRUE },
  { "analyst_format", N_ ("For Analysts"), SQL | DATA | DOCS, TRUE },
  { "business_format", N_ ("For Business"), DATA, TRUE },
  { "explain_plan", N_ ("Plan Only"), PLAN, FALSE },
  { "performance_analysis", N_ ("Performance Analysis"), SQL | TUNING, TRUE },
  { "query_optimization", N_ ("Query Optimization"), SQL | TIPS, TRUE },
  { "full_response", N_ ("Full Response"), SQL | DATA, TRUE },
  { 0 },
};

static const DbaQuestionIntent intents[] = {
  { "show_data", N_ ("Show Data"), "business_user", DATA },
  { "generate_query", N_ ("Generate Query"), "data_analyst", DATA },
  { "analyze_data", N_ ("Analyze Data"), "data_scientist", DATA },
  { "explore_schema", N_ ("Explore Schema"), "developer", SCHEMA },
  { "validate_query", N_ ("Validate Query"), "query_developer", 0 },
  { "optimize_query", N_ ("Optimize Query"), "database_admin", TUNING },
  { "explain_metadata", N_ ("Explain Metadata"), "developer", DOCS },
  { "create_examples", N_ ("Create Examples"), "developer", EXAMPLES },
  { "generate_report", N_ ("Generate Report"), "data_analyst", DATA },
  { 0 },
};

const DbaComponentSet *
dba_components_get_all (void)
{
  return singles;
}

const DbaComponentSet *
dba_presets_get_all (void)
{
  return presets;
}

const DbaRole *
dba_roles_get_all (void)
{
  return roles;
}

const DbaRole *
dba_roles_get_default (void)
{
  return dba_roles_find ("data_analyst", NULL);
}

const DbaAnswerFormat *
dba_answer_formats_get_all (void)
{
  return formats;
}

const DbaQuestionIntent *
dba_intents_get_all (void)
{
  return intents;
}

/* Adds @id to @known, for the hint should none be meant. */
static gboolean
is_meant (const char *id, const char *written, GString *known)
{
  g_autofree char *plain = g_ascii_strdown (written ?: "", -1);

  g_string_append_printf (known, "%s%s", known->len > 0 ? ", " : "", id);
  return g_str_equal (id, g_strdelimit (g_strstrip (plain), " -", '_'));
}

/* Returns: NULL */
static gconstpointer
refuse (const char *message, const char *written, GString *known, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (written ?: "", -1);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "%s “%s”", message, valid);
  dba_error_set_hint (error, _ ("Choose from %s."), known->str);
  return NULL;
}

const DbaRole *
dba_roles_find (const char *id, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (const DbaRole *row = roles; row->id != NULL; row++)
    if (is_meant (row->id, id, known))
      return row;

  return refuse (_ ("There is no role"), id, known, error);
}

const DbaAnswerFormat *
dba_answer_formats_find (const char *id, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (const DbaAnswerFormat *row = formats; row->id != NULL; row++)
    if (is_meant (row->id, id, known))
      return row;

  return refuse (_ ("There is no answer format"), id, known, error);
}

const DbaQuestionIntent *
dba_intents_find (const char *id, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (const DbaQuestionIntent *row = intents; row->id != NULL; row++)
    if (is_meant (row->id, id, known))
      return row;

  return refuse (_ ("There is no intent"), id, known, error);
}

static const DbaComponentSet *
find_component (const char *written, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (const DbaComponentSet *set = singles; set->id != NULL; set++)
    if (is_meant (set->id, written, known)
        || g_ascii_strcasecmp (set->alias ?: set->id, written) == 0)
      return set;
  for (const DbaComponentSet *set = presets; set->id != NULL; set++)
    if (is_meant (set->id, written, known))
      return set;

  return refuse (_ ("There is no component"), written, known, error);
}

DbaComponents
dba_components_parse (const char *list, GError **error)
{
  g_auto (GStrv) names = g_strsplit_set (list, ",|+", -1);
  DbaComponents parsed = 0;

  for (char **name = names; *name != NULL; name++)
    if (*g_strstrip (*name) != '\0')
      {
        const DbaComponentSet *set = find_component (*name, error);

        if (set == NULL)
          return 0;
        parsed |= set->components;
      }

  if (parsed == 0)
    find_component (list, error);

  return parsed;
}

GStrv
dba_components_dup_ids (DbaComponents components)
{
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();

  for (const DbaComponentSet *set = singles; set->id != NULL; set++)
    if (components & set->components)
      g_strv_builder_add (ids, set->id);

  return g_strv_builder_end (ids);
}
