#include "sql/dba-risk.h"

#include "sql/dba-words.h"

#include <string.h>

#define READING_VERBS                                                                              \
  "SELECT WITH VALUES TABLE SHOW PRAGMA EXPLAIN DESCRIBE DESC FROM SUMMARIZE PIVOT UNPIVOT EXISTS"
#define DESTRUCTIVE_VERBS                                                                          \
  "CALL COPY DO DROP EXCHANGE EXEC EXECUTE EXPORT FLASHBACK KILL LOAD MERGE PURGE REASSIGN "       \
  "RENAME "                                                                                        \
  "REPLACE REVOKE SHUTDOWN SYSTEM TRUNCATE"

/* In T-SQL, these may follow another statement with nothing between. */
#define DESTRUCTIVE_FOLLOWERS "ALTER DBCC DENY EXEC EXECUTE KILL RESTORE REVOKE SHUTDOWN"
#define BATCH_VERBS "SELECT INSERT UPDATE DELETE"

/* MySQL runs what is inside a comment that opens with "!" and a version. */
static GArray *
tokenize_code (const DbaDialect *dialect, const char *sql)
{
  GArray *tokens = dba_lexer_tokenize (dialect, sql, -1);

  for (guint i = tokens->len; i-- > 0;)
    {
      DbaToken comment = g_array_index (tokens, DbaToken, i);
      g_autoptr (GArray) inner = NULL;
      gsize opening = 0;

      if (comment.kind != DBA_TOKEN_EXECUTABLE_COMMENT)
        continue;

      opening = (const char *) memchr (comment.start, '!', comment.length) - comment.start;
      opening += strspn (comment.start + opening, "!0123456789");
      inner = dba_lexer_tokenize (dialect, comment.start + opening, comment.length - opening);
      g_array_remove_index (tokens, i);
      g_array_insert_vals (tokens, i, inner->data, inner->len);
    }

  return tokens;
}

static gboolean
has_word (GArray *tokens, guint from, const char *words)
{
  for (guint i = from; i < tokens->len; i++)
    if (dba_words_match (tokens, i, words))
      return TRUE;

  return FALSE;
}

/* A subquery's WHERE does not count. */
static gboolean
has_own_where (GArray *tokens, guint verb)
{
  for (guint i = verb; i < tokens->len && !dba_words_match (tokens, i, ")"); i++)
    {
      if (dba_words_match (tokens, i, "WHERE"))
        return TRUE;
      if (i > verb && dba_words_match (tokens, i, BATCH_VERBS))
        break;
      if (dba_words_match (tokens, i, "("))
        i = dba_words_find_closing (tokens, i);
    }

  return FALSE;
}

/* PostgreSQL runs the write in CREATE TABLE t AS WITH gone AS (DELETE ...) SELECT ... */
static gboolean
is_create_table_with (GArray *tokens)
{
  if (!dba_words_match (tokens, 1, "TABLE") && !dba_words_match (tokens, 2, "TABLE"))
    return FALSE;

  for (guint i = 0; i < tokens->len; i++)
    if (dba_words_match (tokens, i, "AS") && dba_words_match (tokens, i + 1, "WITH"))
      return TRUE;

  return FALSE;
}

/* A write can begin almost anywhere: after WITH, EXPLAIN ANALYZE or ON CONFLICT. */
static DbaRisk
assess_word (GArray *tokens, guint i)
{
  gboolean locks_rows =
      dba_words_match (tokens, i, "UPDATE")
      && (dba_words_match (tokens, i - 1, "FOR") || dba_words_match (tokens, i - 2, "NO"))
      && !dba_words_match (tokens, 0, "SET");

  if (locks_rows || dba_words_match (tokens, i - 1, ". AS"))
    return DBA_RISK_NONE;

  if (dba_words_match (tokens, i, "UPDATE DELETE"))
    return dba_words_match (tokens, i - 1, "DO KEY THEN") || has_own_where (tokens, i)
               ? DBA_RISK_HIGH
               : DBA_RISK_EVERY_ROW;

  if (dba_words_match (tokens, i, "REPLACE DROP TRUNCATE") && !dba_words_match (tokens, i + 1, "("))
    return DBA_RISK_HIGH;

  return dba_words_match (tokens, i, "INTO") ? DBA_RISK_LOW : DBA_RISK_NONE;
}

/* A word, a part of a request's path, or a quoted key. */
static gboolean
mentions (const DbaDialect *dialect, GArray *tokens, const char *words)
{
  for (guint i = 0; words != NULL && i < tokens->len; i++)
    {
      const DbaToken *token = &g_array_index (tokens, DbaToken, i);
      g_autofree char *name = dba_token_dup_name (token, dialect);
      g_auto (GStrv) parts = g_strsplit_set (name, "/?", -1);

      if (token->kind != DBA_TOKEN_WORD && !dba_words_match (tokens, i + 1, ":"))
        continue;

      for (char **part = parts; *part != NULL; part++)
        if (**part != '\0' && dba_word_is_any (*part, words))
          return TRUE;
    }

  return FALSE;
}

static DbaRisk
assess_other_language (const DbaDialect *dialect, GArray *tokens)
{
  if (mentions (dialect, tokens, dialect->destructive_words))
    return DBA_RISK_HIGH;

  return mentions (dialect, tokens, dialect->adding_words) ? DBA_RISK_LOW : DBA_RISK_NONE;
}

/* What may follow a T-SQL statement, unless it defines a routine, whose body does not run. */
static DbaRisk
assess_followers (GArray *tokens)
{
  guint object = dba_words_match (tokens, 1, "OR") ? 3 : 1;
  DbaRisk risk = DBA_RISK_NONE;

  if (dba_words_match (tokens, object, "PROC PROCEDURE FUNCTION TRIGGER"))
    return risk;

  for (guint i = 1; i < tokens->len; i++)
    if (dba_words_match (tokens, i - 1, "ON GRANT , ."))
      continue;
    else if (dba_words_match (tokens, i, DESTRUCTIVE_FOLLOWERS))
      risk = MAX (risk, DBA_RISK_HIGH);
    else
      risk = MAX (risk, assess_word (tokens, i));

  return risk;
}

static DbaRisk
assess_statement (const DbaDialect *dialect, GArray *tokens)
{
  DbaRisk risk = DBA_RISK_LOW;

  if (dba_words_match (tokens, 0, DESTRUCTIVE_VERBS))
    return DBA_RISK_HIGH;

  /* A PL/SQL block may call anything, and ClickHouse's OPTIMIZE may drop rows that are alike. */
  if ((dialect->slash_ends_blocks && dba_words_match (tokens, 0, "BEGIN DECLARE"))
      || (dba_words_match (tokens, 0, "OPTIMIZE") && has_word (tokens, 1, "DEDUPLICATE")))
    return DBA_RISK_HIGH;

  /* These name writes, in a trigger or a privilege, without making them. */
  if (dba_words_match (tokens, 0, "CREATE GRANT PREPARE") && !is_create_table_with (tokens))
    return dba_words_match (tokens, 2, "REPLACE") && dba_words_match (tokens, 3, "TABLE DATABASE")
               ? DBA_RISK_HIGH
               : DBA_RISK_LOW;

  if (dba_words_match (tokens, 0, "ALTER"))
    return has_word (tokens, 1, "ADD") && !has_word (tokens, 1, "ALTER CHANGE DROP MODIFY RENAME")
               ? DBA_RISK_LOW
               : DBA_RISK_HIGH;

  if (dba_words_match (tokens, 0, "EXPLAIN") && !has_word (tokens, 1, "ANALYZE ANALYSE"))
    return DBA_RISK_NONE;

  if (dba_words_match (tokens, 0, "( " READING_VERBS))
    risk = DBA_RISK_NONE;

  for (guint i = 0; i < tokens->len; i++)
    if (g_array_index (tokens, DbaToken, i).kind == DBA_TOKEN_WORD)
      risk = MAX (risk, assess_word (tokens, i));

  return risk;
}

DbaRisk
dba_sql_assess_risk (const DbaDialect *dialect, const char *sql)
{
  g_autoptr (GArray) tokens = tokenize_code (dialect, sql);
  DbaRisk followers = dialect->needs_no_semicolon ? assess_followers (tokens) : DBA_RISK_NONE;
  DbaRisk first = dba_dialect_is_sql (dialect) ? assess_statement (dialect, tokens)
                                               : assess_other_language (dialect, tokens);

  return MAX (first, followers);
}

gboolean
dba_sql_may_change_schema (const DbaDialect *dialect, const char *sql)
{
  g_autoptr (GArray) tokens = tokenize_code (dialect, sql);

  /* Where there is no schema, any write may add a collection or a field. */
  if (!dba_dialect_is_sql (dialect))
    return assess_other_language (dialect, tokens) != DBA_RISK_NONE;
  if (dialect->needs_no_semicolon && has_word (tokens, 0, "ALTER CREATE DROP EXEC EXECUTE"))
    return TRUE;

  /* Other sessions see a transaction's new tables only once it has been committed. */
  return dba_words_match (
             tokens, 0,
             "ALTER ATTACH CALL COMMENT COMMIT CREATE DETACH DO DROP END EXCHANGE RENAME")
         || (dba_words_match (tokens, 0, "SELECT") && has_word (tokens, 1, "INTO"));
}
