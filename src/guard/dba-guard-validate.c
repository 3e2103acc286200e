#include "guard/dba-guard-validate.h"

#include "base/dba-error.h"
#include "base/dba-excerpt.h"
#include "base/dba-spelling.h"
#include "db/dba-analyzer.h"
#include "guard/dba-passage.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>

#define QUERY_OPENERS "SELECT VALUES TABLE WITH ( FROM PIVOT UNPIVOT"
#define WRITE_VERBS "INSERT UPDATE DELETE"
#define UNFINISHED "FROM JOIN ON WHERE AND OR NOT IN HAVING , . ( = <> != < > <= >= + - /"
#define REPORT_VERBS "EXPLAIN SHOW PRAGMA DESCRIBE DESC ANALYZE SUMMARIZE EXISTS"

/* The guard takes no statement with a parameter, so each becomes NULL, which fits any type; or 1
 * where only a count may stand. a[1 :n] is a slice on PostgreSQL. */
static char *
dup_without_parameters (const DbaTokens *tokens)
{
  GString *sql = g_string_new (NULL);
  const char *copied = tokens->sql;

  for (guint i = 0; i < tokens->length; i++)
    {
      const DbaToken *token = dba_tokens_get (tokens, i);
      gboolean is_count =
          dba_tokens_are (tokens, i - 1, "LIMIT OFFSET FIRST NEXT")
          || (dba_tokens_are (tokens, i - 1, ",") && dba_tokens_are (tokens, i - 3, "LIMIT"));

      if (token->kind != DBA_TOKEN_PARAMETER
          || (*token->start == ':' && dba_tokens_are (tokens, i - 2, "[")))
        continue;

      g_string_append_len (sql, copied, token->start - copied);
      g_string_append (sql, is_count || !dba_dialect_is_sql (tokens->dialect) ? " 1 " : " NULL ");
      copied = token->start + token->length;
    }

  return g_string_free (g_string_append (sql, copied), FALSE);
}

/* How many characters come before that token. */
static int
get_offset (const DbaTokens *tokens, guint index)
{
  return g_utf8_pointer_to_offset (tokens->sql, dba_tokens_get (tokens, index)->start);
}

/* To an analyzer, a misspelt verb may be just another that it does not allow. */
static gboolean
check_verb (const DbaTokens *tokens, guint verb, GError **error)
{
  static const char *const verbs[] = { "SELECT", "INSERT", "UPDATE", "DELETE" };
  g_autofree char *word = dba_tokens_dup_text (tokens, verb, verb + 1);
  g_autofree char *shown = dba_excerpt (word, DBA_EXCERPT_NAME);

  if (verb > 0 || dba_tokens_are (tokens, verb, QUERY_OPENERS " " WRITE_VERBS " " REPORT_VERBS))
    return TRUE;

  for (gsize i = 0; i < G_N_ELEMENTS (verbs); i++)
    if (dba_spelling_count_edits (word, verbs[i]) <= 2)
      {
        g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("No statement begins with “%s”"), word);
        dba_error_set_details (error, NULL, get_offset (tokens, 0) + 1);
        dba_error_set_hint (error, _ ("Did you mean %s?"), verbs[i]);
        return FALSE;
      }

  return dba_analysis_refuse (error, _ ("Only a query, INSERT, UPDATE or DELETE can be."),
                              _ ("A statement that begins with “%s” cannot be validated"), shown);
}

/* An analyzer may only say of such a statement that it cannot follow it. */
static gboolean
check_end (const DbaTokens *tokens, GError **error)
{
  g_autofree char *last = dba_tokens_dup_text (tokens, tokens->length - 1, tokens->length);

  if (!dba_tokens_are (tokens, tokens->length - 1, UNFINISHED)
      || dba_tokens_are (tokens, tokens->length - 2, "AS") || dba_tokens_are (tokens, 0, "PRAGMA"))
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY,
               _ ("The statement has a syntax error: it ends after “%s”"), last);
  dba_error_set_details (error, NULL, get_offset (tokens, tokens->length - 1) + 1);
  return FALSE;
}

/* As dba_passage_check(), but a write is judged whether or not it would be allowed to run. */
static gboolean
judge (DbaPassage *passage, gboolean by_person, DbaSessionMode mode, GError **error)
{
  DbaConnection *connection = dba_guard_get_connection (passage->guard);

  dba_passage_release (passage);
  passage->session = dba_connection_begin (connection, mode, passage->cancellable, error);

  return passage->session != NULL && dba_passage_analyze (passage, !by_person, error);
}

static guint
skip_explain (const DbaTokens *tokens)
{
  guint at = 1;

  if (!dba_tokens_are (tokens, 0, "EXPLAIN"))
    return 0;

  if (dba_tokens_are (tokens, 1, "(") && !dba_tokens_are (tokens, 2, QUERY_OPENERS))
    at = dba_tokens_skip (tokens, 1);

  return dba_tokens_find (tokens, at, tokens->length, QUERY_OPENERS " " WRITE_VERBS);
}

/* An analyzer that confirms its work has had the engine compile the statement already. An engine
 * with no prefix for it takes the standard's PREPARE. The session forgets what was prepared. */
static gboolean
compile (DbaPassage *passage, GError **error)
{
  const DbaAnalyzer *analyzer = passage->analysis->engine->analyzer;
  const DbaTokens *tokens = passage->tokens;
  guint from = skip_explain (tokens);
  g_autofree char *text = dba_tokens_dup_text (tokens, from, tokens->length);
  g_autoptr (GString) sql = g_string_new (analyzer->compile_prefix ?: "PREPARE dba_check FROM ");
  DbaStatement statement = { .timeout_ms = passage->policy->timeout_ms };
  g_auto (GStrv) nothing = NULL;

  /* A SHOW names at most a table, which the analysis has looked up. */
  if (dba_dialect_is_sql (tokens->dialect)
      && !dba_tokens_are (tokens, from, QUERY_OPENERS " " WRITE_VERBS))
    return TRUE;
  if (analyzer->compile != NULL)
    {
      statement.sql = from > 0 ? text : tokens->sql;
      return analyzer->compile (passage->session, &statement, passage->cancellable, error);
    }
  if (analyzer->confirm != NULL || !dba_dialect_is_sql (tokens->dialect))
    return TRUE;

  if (analyzer->compile_prefix != NULL)
    g_string_append (sql, text);
  else
    dba_sql_append_text (sql, tokens->dialect, text, -1);
  statement.sql = sql->str;
  nothing = dba_session_fetch_strings (passage->session, &statement, passage->cancellable, error);

  if (nothing == NULL && dba_error_get_position (*error) > 0)
    dba_error_set_position (error, analyzer->compile_prefix == NULL
                                       ? 0
                                       : dba_error_get_position (*error)
                                             - strlen (analyzer->compile_prefix)
                                             + get_offset (tokens, from));

  return nothing != NULL;
}

static gboolean
check (DbaPassage *passage, gboolean by_person, GError **error)
{
  const DbaAnalyzer *analyzer = NULL;

  if (!judge (passage, by_person, DBA_SESSION_READ, error))
    return FALSE;
  if (compile (passage, error))
    return TRUE;

  /* MariaDB's read-only mode stops even the preparing of a write. */
  analyzer = passage->analysis->engine->analyzer;
  if (passage->intent == DBA_INTENT_WRITE && analyzer->read_only_code != NULL
      && g_strcmp0 (dba_error_get_engine_code (*error), analyzer->read_only_code) == 0)
    {
      g_clear_error (error);
      if (!judge (passage, by_person, DBA_SESSION_WRITE, error))
        return FALSE;
      if (compile (passage, error))
        return TRUE;
    }

  /* The standard's PREPARE may work out a constant, and quote it. */
  dba_passage_release (passage);
  if (!by_person && analyzer->compile_prefix == NULL)
    dba_passage_hide_error (passage, error);

  return FALSE;
}

static gboolean
validate (DbaPassage *given, GError **error)
{
  const DbaDialect *dialect = dba_guard_get_engine (given->guard)->dialect;
  g_autoptr (DbaTokens) tokens = dba_tokens_new (dialect, given->sql, error);
  guint verb = tokens != NULL ? dba_tokens_find_verb (tokens, 0) : 0;
  g_autoptr (DbaPassage) passage = NULL;
  g_autofree char *sql = NULL;

  if (tokens == NULL
      || (dba_dialect_is_sql (dialect)
          && !(check_verb (tokens, verb, error) && check_end (tokens, error))))
    return FALSE;

  sql = dup_without_parameters (tokens);
  passage = dba_passage_new (
      given->guard,
      dba_dialect_is_sql (dialect) && dba_tokens_are (tokens, verb, WRITE_VERBS) ? DBA_INTENT_WRITE
                                                                                 : given->intent,
      sql, given->cancellable);
  passage->tokens = dba_tokens_new (dialect, passage->sql, error);
  if (passage->tokens != NULL && check (passage, given->intent == DBA_INTENT_OWN_READ, error))
    return TRUE;

  if (!g_str_equal (sql, given->sql))
    dba_error_set_position (error, 0);

  return FALSE;
}

gboolean
dba_guard_validate (DbaGuard *self, const char *sql, gboolean by_person, GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (DbaPassage) given =
      dba_passage_new (self, by_person ? DBA_INTENT_OWN_READ : DBA_INTENT_READ, sql, cancellable);
  GError *failure = NULL;

  if (validate (given, &failure) || g_error_matches (failure, DBA_ERROR, DBA_ERROR_QUERY))
    dba_passage_log (given, DBA_AUDIT_VALIDATED, -1, failure ? failure->message : NULL, NULL);
  else
    dba_passage_log_error (given, failure);

  if (failure == NULL)
    return TRUE;

  g_propagate_error (error, failure);
  return FALSE;
}
