/* A libFuzzer target for the loose readers of SQL, which the editor and the advisers give text that
 * is half written. The first byte picks the engine. */

#include "db/dba-indexer.h"
#include "engines/dba-engines.h"
#include "engines/mysql/dba-mysql-digest.h"
#include "fuzz.h"
#include "sql/dba-mentions.h"
#include "sql/dba-ordering.h"
#include "sql/dba-query-scope.h"
#include "sql/dba-script.h"
#include "sql/dba-select-shape.h"
#include "sql/dba-tidy.h"

static void
check_tidying (const DbaDialect *dialect, const char *text, GArray *tokens)
{
  g_autofree char *tidy = dba_sql_tidy (dialect, text);
  g_autoptr (GArray) again = dba_lexer_tokenize (dialect, tidy, -1);

  g_assert_cmpuint (again->len, ==, tokens->len);
  for (guint i = 0; i < tokens->len; i++)
    {
      const DbaToken *before = &g_array_index (tokens, DbaToken, i);
      const DbaToken *after = &g_array_index (again, DbaToken, i);

      g_assert_true (before->kind == after->kind && before->length == after->length);
      g_assert_cmpint (g_ascii_strncasecmp (before->start, after->start, before->length), ==, 0);
    }
}

static void
check_script (const DbaDialect *dialect, const char *text)
{
  g_autoptr (DbaScript) script = dba_script_new (dialect, text, (DbaPlace){ 0 });

  for (guint i = 0; i < script->n_statements; i++)
    {
      const DbaScriptStatement *statement = &script->statements[i];
      g_autofree char *typed =
          g_utf8_substring (text, statement->start.offset, statement->end.offset);

      g_assert_cmpstr (statement->sql, ==, typed);
      g_assert_true (g_utf8_validate (statement->parameters->sql, -1, NULL));
    }
}

static void
check_advice (const DbaDialect *dialect, const char *text)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (dialect, text, NULL);

  for (guint i = 0; tokens != NULL && i < tokens->length; i++)
    if (dba_tokens_are (tokens, i, "SELECT"))
      dba_select_shape_free (dba_select_shape_new (tokens, i));

  dba_ordering_free (dba_ordering_new (dialect, text, (const char *[]){ "a", "b", NULL }));
  check_text (dba_sql_redact_literals (dialect, text));
  check_text (dba_mysql_mend_digest (text, (const char *[]){ "order", NULL }));
}

/* What would be run must be the index that was read. */
static void
check_index (const DbaIndexGrammar *grammar, const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaIndexSpec) spec = dba_index_spec_parse (grammar, text, &error);
  g_autoptr (DbaIndexSpec) again = NULL;
  g_autofree char *sql = NULL;
  g_autofree char *sql_again = NULL;

  check_outcome (spec != NULL, &error);
  if (spec == NULL || spec->name == NULL)
    return;

  sql = dba_index_spec_to_sql (spec, FALSE);
  again = dba_index_spec_parse (grammar, sql, &error);
  g_assert_no_error (error);
  sql_again = dba_index_spec_to_sql (again, FALSE);
  g_assert_cmpstr (sql, ==, sql_again);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  const DbaEngine *const *engines = dba_engines_get_all ();
  const DbaEngine *engine = NULL;
  g_autofree char *text = NULL;
  g_autoptr (GArray) tokens = NULL;

  if (size == 0)
    return 0;

  engine = engines[data[0] % g_strv_length ((GStrv) engines)];
  text = g_utf8_make_valid ((const char *) data + 1, (gssize) size - 1);
  tokens = dba_lexer_tokenize (engine->dialect, text, -1);

  check_tidying (engine->dialect, text, tokens);
  check_script (engine->dialect, text);
  check_advice (engine->dialect, text);
  g_ptr_array_unref (dba_sql_list_mentions (engine->dialect, tokens));
  for (guint at = 0; at <= tokens->len; at += 1 + tokens->len / 4)
    dba_query_scope_free (dba_query_scope_new (engine->dialect, tokens, at));
  if (engine->indexer != NULL)
    check_index (&engine->indexer->grammar, text);

  return 0;
}
