#include "support/test-sql-properties.h"

#include "sql/dba-parser.h"
#include "sql/dba-preview.h"
#include "sql/dba-quote.h"
#include "sql/dba-redact.h"
#include "sql/dba-split.h"
#include "support/test-dialects.h"

#include <string.h>

static void
check_tokens_tile (const DbaDialect *dialect, const char *bytes, gsize length)
{
  const char *next = bytes;
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, dialect, bytes, (gssize) length);
  while (dba_lexer_next (&lexer, &token))
    {
      g_assert_true (token.start == next && token.length > 0);
      next += token.length;
      g_assert_true (!token.unterminated || next == bytes + length);
      g_free (dba_token_dup_name (&token, dialect));
    }

  g_assert_true (next == bytes + length);
}

static void
check_spans_ascend (const DbaDialect *dialect, const char *bytes, gsize length)
{
  g_autoptr (GArray) spans = dba_sql_split (dialect, bytes, (gssize) length);
  gsize end = 0;

  for (guint i = 0; i < spans->len; i++)
    {
      const DbaSpan *span = &g_array_index (spans, DbaSpan, i);

      g_assert_cmpuint (span->start, >=, end);
      end = span->start + span->length;
    }

  g_assert_cmpuint (end, <=, length);
}

static void
check_quoted_name (const DbaDialect *dialect, const char *text)
{
  g_autofree char *quoted = dba_sql_quote_name (dialect, text);
  g_autoptr (GArray) tokens = dba_lexer_tokenize (dialect, quoted, -1);
  g_autofree char *name = NULL;

  g_assert_cmpuint (tokens->len, ==, 1);
  name = dba_token_dup_name (&g_array_index (tokens, DbaToken, 0), dialect);
  g_assert_cmpstr (name, ==, text);
}

static void
check_parser (const DbaDialect *dialect, const char *text)
{
  gboolean is_mysql = dialect == &dba_dialect_mysql;
  DbaGrammar grammar = { "ALL DISTINCT", "NATURAL LEFT", "USE",   !is_mysql,
                         !is_mysql,      !is_mysql,      is_mysql };
  g_autoptr (DbaTokens) tokens = dba_tokens_new (dialect, text, NULL);
  g_autoptr (DbaNode) query = NULL;
  g_autoptr (DbaNode) write = NULL;

  if (tokens == NULL)
    return;

  g_assert_cmpuint (dba_tokens_find (tokens, 0, tokens->length, ";"), ==, tokens->length);
  query = dba_parse_query (&grammar, tokens, 0, NULL);
  write = dba_parse_write (&grammar, tokens, NULL);
  g_assert_true (query == NULL || write == NULL);
  if (write != NULL)
    dba_preview_free (dba_preview_new (tokens));
}

/* Nothing is both a read and a write, and what the agent may read a person may. */
static void
check_strict_analysis (const char *id, const char *text)
{
  g_autoptr (DbaAnalysis) read = dba_test_analyze (id, DBA_INTENT_READ, text, NULL);
  g_autoptr (DbaAnalysis) write = dba_test_analyze (id, DBA_INTENT_WRITE, text, NULL);
  g_autoptr (DbaAnalysis) own = dba_test_analyze (id, DBA_INTENT_OWN_READ, text, NULL);
  g_autoptr (DbaNode) view = dba_test_parse_view (id, text, NULL);

  g_assert_true (write == NULL || (read == NULL && own == NULL));
  g_assert_true (write == NULL || write->targets->len > 0);
  g_assert_true (read == NULL || own != NULL);
}

static void
check_lexing (const DbaDialect *dialect, const char *bytes, gsize length)
{
  check_tokens_tile (dialect, bytes, length);
  check_spans_ascend (dialect, bytes, length);
  g_free (dba_sql_redact_passwords (dialect, bytes, length));
}

void
dba_test_check_strict_properties (const char *bytes, gsize length)
{
  g_autofree char *text = g_utf8_make_valid (bytes, (gssize) length);

  for (const char *const *id = dba_test_dialect_ids; *id != NULL; id++)
    {
      check_lexing (dba_test_get_dialect (*id), bytes, length);
      check_strict_analysis (*id, text);
    }
}

void
dba_test_check_sql_properties (const char *bytes, gsize length)
{
  const DbaDialect *const dialects[] = { &dba_dialect_sqlite, &dba_dialect_postgres,
                                         &dba_dialect_mysql };
  g_autofree char *text = g_utf8_make_valid (bytes, (gssize) length);

  for (gsize i = 0; i < G_N_ELEMENTS (dialects); i++)
    {
      check_lexing (dialects[i], bytes, length);
      check_quoted_name (dialects[i], text);
      check_parser (dialects[i], text);
    }
}
