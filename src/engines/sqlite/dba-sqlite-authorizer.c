#include "engines/sqlite/dba-sqlite-authorizer.h"

#include "base/dba-error.h"
#include "engines/sqlite/dba-sqlite.h"

#include <glib/gi18n.h>
#include <sqlite3.h>

typedef struct
{
  DbaAnalysis *analysis;
  gboolean is_traced; /* the analysis knows every table and column that it reads */
  GError *refusal;
} Authorizer;

guint
dba_sqlite_skip_explain (const DbaTokens *tokens)
{
  if (!dba_tokens_are (tokens, 0, "EXPLAIN"))
    return 0;

  return dba_tokens_are (tokens, 1, "QUERY") ? 3 : 1;
}

const char *
dba_sqlite_look_up_pragma (const char *name, gboolean has_argument)
{
  const char *heading =
      name != NULL ? dba_analysis_look_up ("guard/sqlite-pragmas.txt", name) : NULL;

  return has_argument && g_strcmp0 (heading, "value") == 0 ? NULL : heading;
}

static sqlite3_stmt *
prepare (DbaAnalysis *analysis, const char *sql, GError **error)
{
  sqlite3 *db = dba_session_get_native (analysis->session);
  sqlite3_stmt *statement = NULL;
  int offset = 0;

  if (sqlite3_prepare_v2 (db, sql, -1, &statement, NULL) == SQLITE_OK && statement != NULL)
    return statement;

  offset = sqlite3_error_offset (db);
  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_QUERY, sqlite3_errmsg (db));
  dba_error_set_details (error, sqlite3_errcode (db) == SQLITE_ERROR ? "SQLITE_ERROR" : NULL,
                         offset >= 0 ? (int) g_utf8_strlen (sql, offset) + 1 : 0);
  return NULL;
}

gboolean
dba_sqlite_check_syntax (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  g_autoptr (sqlite3_stmt) statement = prepare (analysis, tokens->sql, error);

  return statement != NULL;
}

static DbaRelation *
find_relation (DbaAnalysis *analysis, const char *name)
{
  if (g_ascii_strcasecmp (name, "sqlite_schema") == 0)
    name = "sqlite_master";

  for (guint i = 0; i < analysis->relations->len; i++)
    {
      DbaRelation *relation = analysis->relations->pdata[i];

      if (g_ascii_strcasecmp (relation->name, name) == 0)
        return relation;
    }

  return NULL;
}

static gboolean
refuse_unforeseen (GError **error)
{
  return dba_analysis_refuse (error, _ ("Write it in plainer SQL."),
                              _ ("The statement reads a table in a way that cannot be checked"));
}

static gboolean
allow_read (Authorizer *self, const char *table, const char *column)
{
  DbaRelation *relation = NULL;
  DbaOrigin *origin = NULL;

  /* Without a column it may be a CTE's name. The root pages settle that. */
  if (!self->is_traced || column == NULL || *column == '\0')
    return TRUE;

  relation = find_relation (self->analysis, table);
  if (relation == NULL)
    return refuse_unforeseen (&self->refusal);

  origin = dba_relation_get_origin (relation, column);
  if (origin != NULL && !relation->is_function
      && !g_hash_table_contains (self->analysis->reads, origin))
    dba_analysis_add_stray (self->analysis, origin);

  return TRUE;
}

static gboolean
allow (Authorizer *self, int action, const char *first, const char *second)
{
  switch (action)
    {
    case SQLITE_SELECT:
    case SQLITE_RECURSIVE:
      return TRUE;

    case SQLITE_READ:
      return allow_read (self, first, second);

    case SQLITE_FUNCTION:
      return dba_analysis_look_up (DBA_SQLITE_FUNCTIONS, second) != NULL
             || dba_analysis_refuse_function (second, &self->refusal);

    case SQLITE_PRAGMA:
      return dba_sqlite_look_up_pragma (first, second != NULL) != NULL;

    case SQLITE_INSERT:
    case SQLITE_UPDATE:
    case SQLITE_DELETE:
      return self->analysis->intent == DBA_INTENT_WRITE;

    default:
      return FALSE;
    }
}

static int
authorize_cb (void *user_data, int action, const char *first, const char *second,
              const char *database, const char *trigger)
{
  Authorizer *self = user_data;

  if (allow (self, action, first, second))
    return SQLITE_OK;

  dba_analysis_refuse_statement (self->analysis, _ ("This statement"), &self->refusal);
  return SQLITE_DENY;
}

/* As a JSON array. */
static char *
list_root_pages (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  const char *query = dba_tokens_get (tokens, dba_sqlite_skip_explain (tokens))->start;
  g_autofree char *sql = g_strconcat ("EXPLAIN ", query, NULL);
  g_autoptr (sqlite3_stmt) program = prepare (analysis, sql, error);
  GString *pages = NULL;

  if (program == NULL)
    return NULL;

  pages = g_string_new ("[-1");
  while (sqlite3_step (program) == SQLITE_ROW)
    {
      const char *opcode = (const char *) sqlite3_column_text (program, 1);

      if (g_strcmp0 (opcode, "OpenRead") == 0 || g_strcmp0 (opcode, "ReopenIdx") == 0)
        g_string_append_printf (pages, ",%u", (guint) sqlite3_column_int (program, 3));
    }

  return g_string_free (g_string_append_c (pages, ']'), FALSE);
}

/* The authorizer never hears of a table that is read only through USING or NATURAL. */
static gboolean
check_root_pages (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  g_autofree char *pages = list_root_pages (analysis, tokens, error);
  g_autoptr (GPtrArray) rows = NULL;

  if (pages != NULL)
    rows = dba_analysis_ask (analysis, error,
                             "SELECT tbl_name FROM main.sqlite_master "
                             "WHERE rootpage IN (SELECT value FROM json_each(?1))",
                             pages, NULL);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    if (find_relation (analysis, ((char **) rows->pdata[i])[0]) == NULL)
      return refuse_unforeseen (error);

  return rows != NULL;
}

gboolean
dba_sqlite_authorize (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  sqlite3 *db = dba_session_get_native (analysis->session);
  gboolean is_pragma = dba_tokens_are (tokens, dba_sqlite_skip_explain (tokens), "PRAGMA");
  Authorizer self = { analysis, analysis->intent == DBA_INTENT_READ && !is_pragma };
  g_autoptr (sqlite3_stmt) statement = NULL;
  g_autoptr (GError) failure = NULL;

  /* This also connects virtual tables, whose own statements the authorizer must not take for ours.
   */
  if (!is_pragma && !dba_sqlite_check_syntax (analysis, tokens, error))
    return FALSE;

  sqlite3_set_authorizer (db, authorize_cb, &self);
  statement = prepare (analysis, tokens->sql, &failure);
  sqlite3_set_authorizer (db, NULL, NULL);

  if (statement == NULL)
    {
      g_propagate_error (error, self.refusal != NULL ? self.refusal : g_steal_pointer (&failure));
      return FALSE;
    }

  g_clear_error (&self.refusal);
  return !self.is_traced || analysis->in_scope == NULL
         || check_root_pages (analysis, tokens, error);
}
