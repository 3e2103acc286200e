#include "db/dba-planner.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-plan-build.h"

#include <glib/gi18n.h>

static DbaPlan *
read_cell (const DbaPlanner *planner, DbaResult *rows, GError **error)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  const DbaCell *cell = dba_result_get_n_rows (rows) > 0 ? dba_row_reader_get (reader, 0) : NULL;
  g_autofree char *sent = cell != NULL && cell->kind != DBA_KIND_NULL
                              ? g_utf8_make_valid (cell->text, cell->length)
                              : g_strdup ("");
  g_autofree char *text = planner->mend_json != NULL ? planner->mend_json (sent) : g_strdup (sent);
  g_autoptr (JsonNode) root = dba_json_parse (text, -1, NULL);
  JsonObject *document = NULL;
  DbaPlan *plan = NULL;

  if (root != NULL && JSON_NODE_HOLDS_ARRAY (root))
    document = dba_json_array_get_object (json_node_get_array (root), 0);
  else if (root != NULL && JSON_NODE_HOLDS_OBJECT (root))
    document = json_node_get_object (root);

  /* The parser's own complaint could quote a value, which a model may not see. */
  if (document == NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED,
                           _ ("The server’s plan is not valid JSON, or nests too deeply"));
      dba_error_set_hint (error, _ ("Run a plain EXPLAIN of the statement to see it as rows."));
      return NULL;
    }

  if ((plan = planner->read_json (document, text, error)) != NULL)
    plan->raw = g_steal_pointer (&text);
  return plan;
}

static DbaPlan *
read_rows (const DbaPlanner *planner, DbaResult *rows, GError **error)
{
  return planner->read_rows != NULL ? planner->read_rows (rows, error)
                                    : read_cell (planner, rows, error);
}

/* Gives back @plan, which may be NULL. */
static DbaPlan *
complete (DbaPlan *plan, const DbaEngine *engine, DbaCatalog *catalog, const char *sql)
{
  if (plan == NULL)
    return NULL;

  g_free (plan->sql);
  plan->sql = sql != NULL ? g_utf8_make_valid (sql, -1) : NULL;
  dba_plan_name_tables (plan, engine->dialect, catalog);
  return plan;
}

DbaPlan *
dba_planner_read_rows (const DbaEngine *engine, DbaResult *rows, DbaCatalog *catalog,
                       const char *sql, GError **error)
{
  DbaPlan *plan = complete (read_rows (engine->planner, rows, error), engine, catalog, sql);

  if (plan != NULL)
    dba_plan_review (plan);
  return plan;
}

static gboolean
time_whole (DbaPlan *plan, DbaSession *session, const DbaStatement *statement,
            GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCursor) cursor = dba_session_execute (session, statement, cancellable, error);
  GError *failure = NULL;

  if (cursor == NULL)
    return FALSE;

  for (plan->rows = 0; dba_cursor_next (cursor, &failure) != NULL;)
    plan->rows++;
  if (failure != NULL)
    {
      g_propagate_error (error, failure);
      return FALSE;
    }

  plan->analyzed = TRUE;
  plan->execution_ms = dba_cursor_get_elapsed_us (cursor) / 1000.0;
  dba_plan_get_root (plan)->rows = plan->rows;
  dba_plan_get_root (plan)->total_ms = plan->execution_ms;
  dba_plan_get_root (plan)->loops = 1;
  return TRUE;
}

static DbaPlan *
explain_by_prefix (const DbaPlanner *planner, DbaSession *session, const DbaStatement *statement,
                   gboolean analyze, GCancellable *cancellable, GError **error)
{
  const char *prefix = planner->get_prefix (session, analyze);
  g_autofree char *sql = g_strconcat (prefix, statement->sql, NULL);
  DbaStatement explain = *statement;
  g_autoptr (DbaResult) rows = NULL;
  GError *failure = NULL;

  explain.sql = sql;
  if ((rows = dba_session_fetch (session, &explain, 0, cancellable, &failure)) != NULL)
    return read_rows (planner, rows, error);

  dba_error_set_position (&failure, dba_error_get_position (failure) - (int) strlen (prefix));
  g_propagate_error (error, failure);
  return NULL;
}

DbaPlan *
dba_planner_explain (const DbaEngine *engine, DbaSession *session, DbaCatalog *catalog,
                     const DbaStatement *statement, gboolean analyze, GCancellable *cancellable,
                     GError **error)
{
  const DbaPlanner *planner = engine->planner;
  g_autoptr (DbaPlan) plan =
      planner->explain != NULL
          ? planner->explain (session, statement, analyze, cancellable, error)
          : explain_by_prefix (planner, session, statement, analyze, cancellable, error);

  if (complete (plan, engine, catalog, statement->sql) == NULL
      || (analyze && !plan->analyzed && !time_whole (plan, session, statement, cancellable, error)))
    return NULL;

  dba_plan_review (plan);
  return g_steal_pointer (&plan);
}
