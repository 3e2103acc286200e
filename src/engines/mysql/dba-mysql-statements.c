#include "engines/mysql/dba-mysql-statements.h"

#include "base/dba-error.h"
#include "db/dba-statements.h"
#include "sql/dba-parser.h"

#include <glib/gi18n.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <string.h>

#define IMPOSSIBLE_END "]"

static const DbaGrammar grammar = {
  .select_modifiers = "ALL DISTINCT DISTINCTROW HIGH_PRIORITY STRAIGHT_JOIN SQL_SMALL_RESULT "
                      "SQL_BIG_RESULT SQL_BUFFER_RESULT SQL_CACHE SQL_NO_CACHE SQL_CALC_FOUND_ROWS",
  .join_modifiers = "NATURAL LEFT RIGHT OUTER INNER CROSS",
  .reserved = "USE FORCE IGNORE FOR LOCK INTO PROCEDURE WITH PARTITION",
  .table_options = TRUE,
};

/* The number of tokens in the clause here, if it locks, stores or sets something. */
static guint
measure_side_effect (DbaAnalysis *analysis, const DbaTokens *tokens, guint i)
{
  const DbaToken *token = dba_tokens_get (tokens, i);

  if (dba_tokens_are (tokens, i, "INTO"))
    return analysis->intent == DBA_INTENT_WRITE && i < 4 && dba_tokens_are (tokens, 0, "INSERT")
               ? 0
               : 2;
  if (dba_tokens_are (tokens, i, "FOR") && dba_tokens_are (tokens, i + 1, "UPDATE SHARE"))
    return 2;
  if (dba_tokens_are (tokens, i, "NEXT PREVIOUS") && dba_tokens_are (tokens, i + 1, "VALUE"))
    return 3;
  if (dba_tokens_are (tokens, i, "LOCK"))
    return 4;

  return dba_tokens_are (tokens, i, ":=")
         || (dba_tokens_are (tokens, i, "PROCEDURE")
             && !dba_tokens_are (tokens, i - 1, "SHOW CREATE"))
         || (token->kind == DBA_TOKEN_VARIABLE && strncmp (token->start, "@@", 2) != 0);
}

/* Within a hint MySQL reads quotes, so that it may end elsewhere than a comment would. */
static gboolean
is_setting_hint (const DbaToken *token)
{
  g_autofree char *text = NULL;

  if (token->kind != DBA_TOKEN_COMMENT || strncmp (token->start, "/*+", 3) != 0)
    return FALSE;

  text = g_strndup (token->start, token->length);
  return g_regex_match_simple ("SET_VAR|RESOURCE_GROUP|['\"`]", text, G_REGEX_CASELESS, 0);
}

static gboolean
has_setting_hint (const DbaTokens *tokens)
{
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, tokens->dialect, tokens->sql, -1);
  while (dba_lexer_next (&lexer, &token))
    if (is_setting_hint (&token))
      return TRUE;

  return FALSE;
}

static gboolean
check_clauses (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  for (guint i = 0; i < tokens->length; i++)
    {
      guint n = measure_side_effect (analysis, tokens, i);
      g_autofree char *what = n > 0 ? dba_tokens_dup_text (tokens, i, i + n) : NULL;

      if (what != NULL)
        return dba_analysis_refuse_statement (analysis, what, error);
    }

  if (analysis->intent != DBA_INTENT_OWN_READ && has_setting_hint (tokens))
    return dba_analysis_refuse (error, _ ("Leave it out."),
                                _ ("This optimizer hint could change settings"));

  return TRUE;
}

static gboolean
check_call (DbaAnalysis *analysis, const DbaNode *call, GError **error)
{
  const char *heading = dba_analysis_look_up ("guard/mysql-functions.txt", call->name);
  gboolean is_listed = heading != NULL && call->schema == NULL;
  gboolean is_own = analysis->intent == DBA_INTENT_OWN_READ;
  g_autoptr (GPtrArray) stored = NULL;

  if (is_listed && (is_own || (g_str_equal (heading, "always") && !(call->flags & DBA_NODE_LOOSE))))
    return TRUE;
  if (is_own && call->schema != NULL)
    return TRUE;
  if (!is_listed && !is_own)
    return dba_analysis_refuse_function (call->name, error);

  /* sum (x) is a stored function if there is one, and so is a name that this server lacks. */
  stored = dba_analysis_ask (analysis, error,
                             "SELECT 1 FROM information_schema.routines WHERE routine_schema = "
                             "DATABASE() AND routine_name = ? AND routine_type = 'FUNCTION'",
                             call->name, NULL);
  return stored != NULL
         && ((stored->len > 0) == is_own || dba_analysis_refuse_function (call->name, error));
}

static gboolean
check_calls (DbaAnalysis *analysis, DbaNode *root, GError **error)
{
  g_autoptr (GPtrArray) calls = dba_node_collect (root, DBA_NODE_CALL);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < calls->len; i++)
    {
      const DbaNode *call = calls->pdata[i];
      g_autofree char *name = g_ascii_strdown (call->name, -1);

      if (g_hash_table_add (seen,
                            g_strdup_printf ("%d %d %s", call->flags, call->schema != NULL, name))
          && !check_call (analysis, call, error))
        return FALSE;
    }

  return TRUE;
}

static guint
read_mention (const DbaTokens *tokens, guint at, DbaNode *report)
{
  DbaNode *table = dba_node_add (report, DBA_NODE_MENTION);

  at = dba_parse_table_name (tokens, at, table);
  if (table->name == NULL)
    table->name = g_strdup ("");
  if (!dba_tokens_are (tokens, at, "FROM IN"))
    return at;

  g_free (table->schema);
  table->schema = dba_token_dup_name (dba_tokens_get (tokens, at + 1), tokens->dialect);
  return at + 2;
}

static DbaNode *
parse_show (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  g_autoptr (DbaNode) report = dba_node_new (DBA_NODE_REPORT);
  guint at = 1;
  DbaNode *filter = NULL;

  while (dba_tokens_are (tokens, at, "FULL EXTENDED GLOBAL SESSION STORAGE"))
    at++;
  report->name = dba_tokens_dup_text (tokens, 0, at + 1);

  if ((dba_tokens_are (tokens, at, "COLUMNS FIELDS INDEX INDEXES KEYS")
       && dba_tokens_are (tokens, at + 1, "FROM IN"))
      || (dba_tokens_are (tokens, at, "CREATE") && dba_tokens_are (tokens, at + 1, "TABLE VIEW")))
    at = read_mention (tokens, at + 2, report);
  else if (dba_tokens_are (tokens, at, "DATABASES SCHEMAS")
           || (dba_tokens_are (tokens, at, "TABLES TABLE TRIGGERS")
               && dba_tokens_find (tokens, at, tokens->length, "FROM IN") == tokens->length))
    report->flags = DBA_NODE_LISTS_ALL;
  else if (!dba_tokens_are (tokens, at, "VARIABLES STATUS ENGINES COLLATION CHARSET CHARACTER")
           && analysis->intent != DBA_INTENT_OWN_READ)
    {
      dba_analysis_refuse_statement (analysis, report->name, error);
      return NULL;
    }

  /* LIKE takes only a literal. */
  filter = dba_parse_filter (&grammar, tokens,
                             dba_tokens_find (tokens, at, tokens->length, "WHERE"), error);
  if (filter == NULL)
    return NULL;

  g_ptr_array_add (report->children, filter);
  return g_steal_pointer (&report);
}

static gboolean
starts_query (const DbaTokens *tokens, guint at)
{
  return dba_tokens_are (tokens, at, "SELECT VALUES WITH (")
         || (dba_tokens_are (tokens, at, "TABLE") && !dba_tokens_are (tokens, at - 1, "ANALYZE"));
}

static DbaNode *
parse_query (DbaAnalysis *analysis, const DbaTokens *tokens, guint at, GError **error)
{
  guint verb = dba_tokens_find_verb (tokens, at);

  if (!starts_query (tokens, verb))
    return dba_statements_refuse (analysis, tokens, verb, verb + 1, error);

  return dba_parse_query (&grammar, tokens, at, error);
}

static DbaNode *
parse_explain (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  g_autoptr (DbaNode) root = dba_node_new (DBA_NODE_REPORT);
  DbaNode *query = NULL;
  guint at = 1;

  if (!dba_tokens_are (tokens, 0, "ANALYZE") && !starts_query (tokens, 1)
      && read_mention (tokens, 1, root) + 1 >= tokens->length)
    return g_steal_pointer (&root);

  /* The JSON and tree forms print conditions, with the values of any one-row table filled in. */
  g_ptr_array_set_size (root->children, 0);
  root->kind = DBA_NODE_PLAN;
  for (;; at++)
    {
      gboolean is_format =
          dba_tokens_are (tokens, at, "FORMAT") && dba_tokens_are (tokens, at + 1, "=");

      if (is_format || dba_tokens_are (tokens, at, "ANALYZE"))
        root->flags = DBA_NODE_SHOWS_VALUES;
      else if (!dba_tokens_are (tokens, at, "EXTENDED PARTITIONS"))
        break;
      at += is_format ? 2 : 0;
    }

  if (dba_tokens_are (tokens, 0, "ANALYZE") && !starts_query (tokens, at))
    return dba_statements_refuse (analysis, tokens, 0, 1, error);
  query = parse_query (analysis, tokens, at, error);
  if (query == NULL)
    return NULL;

  g_ptr_array_add (root->children, query);
  return g_steal_pointer (&root);
}

static DbaNode *
parse_statement (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  guint verb = dba_tokens_find_verb (tokens, 0);

  if (analysis->intent == DBA_INTENT_WRITE)
    return dba_tokens_are (tokens, verb, "INSERT UPDATE DELETE")
               ? dba_parse_write (&grammar, tokens, error)
               : dba_statements_refuse (analysis, tokens, verb, verb + 1, error);
  if (dba_tokens_are (tokens, 0, "SHOW"))
    return parse_show (analysis, tokens, error);
  if (dba_tokens_are (tokens, 0, "EXPLAIN DESCRIBE DESC ANALYZE"))
    return parse_explain (analysis, tokens, error);

  return parse_query (analysis, tokens, 0, error);
}

/* Asks the server whether what we could not read is simply wrong. Preparing a statement may already
 * evaluate its constants, so a last line is added that no statement can end with: the parser stops
 * at the first mistake, and the text is sound if that is ours. */
static gboolean
check_syntax (MYSQL *mysql, const DbaTokens *tokens, GError **error)
{
  const DbaToken *last = dba_tokens_get (tokens, tokens->length - 1);
  g_autofree char *sql = g_strdup_printf (
      "%.*s\n" IMPOSSIBLE_END, (int) (last->start + last->length - tokens->sql), tokens->sql);
  MYSQL_STMT *statement = mysql_stmt_init (mysql);
  gboolean is_wrong = statement != NULL && mysql_stmt_prepare (statement, sql, strlen (sql)) != 0
                      && mysql_stmt_errno (statement) == ER_PARSE_ERROR
                      && strstr (mysql_stmt_error (statement), "'" IMPOSSIBLE_END "'") == NULL;

  if (is_wrong)
    {
      g_autoptr (GString) message = g_string_new (mysql_stmt_error (statement));

      g_string_replace (message, "\n" IMPOSSIBLE_END, "", 1);
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_QUERY, message->str);
      dba_error_set_details (error, G_STRINGIFY (ER_PARSE_ERROR), 0);
    }
  if (statement != NULL)
    mysql_stmt_close (statement);

  return !is_wrong;
}

static gboolean
check_quoting (MYSQL *mysql, GError **error)
{
  if (mysql->server_status & (SERVER_STATUS_NO_BACKSLASH_ESCAPES | SERVER_STATUS_ANSI_QUOTES))
    return dba_analysis_refuse (error,
                                _ ("Take ANSI_QUOTES and NO_BACKSLASH_ESCAPES out of sql_mode."),
                                _ ("This session reads quotes in a way that cannot be checked"));

  return TRUE;
}

DbaNode *
dba_mysql_parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  MYSQL *mysql = dba_session_get_native (analysis->session);
  g_autoptr (GError) failure = NULL;
  g_autoptr (DbaNode) root = parse_statement (analysis, tokens, &failure);

  analysis->default_schema = mysql->db != NULL && *mysql->db != '\0' ? g_strdup (mysql->db) : NULL;
  if (failure != NULL && failure->domain == DBA_ERROR)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }
  if (!check_quoting (mysql, error) || !check_clauses (analysis, tokens, error))
    return NULL;

  if (failure != NULL && check_syntax (mysql, tokens, error))
    dba_analysis_refuse (error, _ ("Write it in plainer SQL."), "%s", failure->message);

  return root != NULL && check_calls (analysis, root, error) ? g_steal_pointer (&root) : NULL;
}

/* Returns: the index of the AS before it. */
static guint
read_definition (DbaRelation *view, DbaTokens *tokens)
{
  guint as = dba_tokens_find (tokens, 0, tokens->length, "AS");

  if (dba_tokens_are (tokens, tokens->length - 2, "CHECK"))
    tokens->length -= 4; /* WITH CASCADED CHECK OPTION */
  view->definition = dba_parse_query (&grammar, tokens, as + 1, NULL);
  return as;
}

gboolean
dba_mysql_parse_view (DbaAnalysis *analysis, DbaRelation *view, const char *sql, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (&dba_dialect_mysql, sql, NULL);
  guint as = tokens != NULL ? read_definition (view, tokens) : 0;

  view->is_view = TRUE;
  if (tokens == NULL || view->definition == NULL)
    return dba_analysis_refuse_view (view->name, error);

  /* MySQL lists the columns before AS, where MariaDB puts aliases into the query. */
  for (guint i = dba_tokens_find (tokens, 0, as, "(") + 1; i < as; i += 2)
    {
      g_autofree char *name = dba_token_dup_name (dba_tokens_get (tokens, i), tokens->dialect);

      dba_relation_add_origin (view, name, "");
    }

  for (guint i = as; i < tokens->length; i++)
    if (measure_side_effect (analysis, tokens, i) > 0)
      return dba_analysis_refuse_statement (analysis, view->name, error);

  return check_calls (analysis, view->definition, error);
}
