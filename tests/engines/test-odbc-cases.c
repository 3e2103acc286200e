/* The conformance cases of the engines that have no server here, on their grammars alone. */

#include "db/dba-analyzer.h"
#include "support/test-cases.h"
#include "support/test-guard.h"

#define MIN_CASES 15

static gboolean
parses (const DbaEngine *engine, const DbaTestCase *c, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (engine->dialect, c->text->str, error);
  g_autoptr (DbaAnalysis) analysis = dba_analysis_new (engine, DBA_INTENT_READ);
  g_autoptr (DbaNode) outline =
      tokens != NULL ? engine->analyzer->parse (analysis, tokens, error) : NULL;

  return outline != NULL;
}

static void
expect_all (const DbaEngine *engine, GPtrArray *sections, const char *kind, guint min_cases)
{
  g_autoptr (GPtrArray) cases = dba_test_sections_list (sections, kind);

  g_assert_cmpuint (cases->len, >=, min_cases);
  for (guint i = 0; i < cases->len; i++)
    {
      const DbaTestCase *c = cases->pdata[i];
      g_autoptr (GError) error = NULL;
      gboolean passed = parses (engine, c, &error);

      if (g_str_equal (kind, "refused") ? !g_error_matches (error, DBA_ERROR, DBA_ERROR_REFUSED)
                                        : !passed)
        dba_test_report ("%s\n  %s", c->text->str, passed ? "was allowed" : error->message);
    }
}

static void
test_cases (gconstpointer id)
{
  static const char *const reads[] = { "values",       "empty",  "paging",  "plan",
                                       "out-of-scope", "masked", "unmasked" };
  g_autofree char *name = g_strdup_printf ("engines/cases/%s.txt", (const char *) id);
  g_autofree char *path = dba_test_build_path (name);
  g_autofree char *url = g_strconcat (id, "://db.test/shop", NULL);
  g_autoptr (DbaAddress) address = dba_engines_parse_url (url, NULL);
  const DbaEngine *engine = address->engine;
  g_autofree char *text = NULL;
  g_autoptr (GPtrArray) sections = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  sections = dba_test_sections_parse (text);
  expect_all (engine, sections, "allowed", MIN_CASES);
  expect_all (engine, sections, "refused", MIN_CASES);
  for (gsize i = 0; i < G_N_ELEMENTS (reads); i++)
    expect_all (engine, sections, reads[i], 1);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  g_test_add_data_func ("/odbc-cases/sqlserver", "sqlserver", test_cases);
  g_test_add_data_func ("/odbc-cases/oracle", "oracle", test_cases);

  return g_test_run ();
}
