#include "db/dba-connection-private.h"

#include "base/dba-error.h"
#include "base/dba-right-of-way.h"
#include "sql/dba-lexer.h"
#include "sql/dba-risk.h"

#define SCREENFULS_OF_ROWS 1000

struct _DbaCursor
{
  DbaSession *session; /* NULL once the statement has ended */
  DbaWatch *watch;
  DbaRows *rows;
  gboolean only_reads;
  gint64 started_at;
  gint64 ended_at;
};

/* Whether a statement can be cut short without undoing what it was run for. This is no guard: a
 * wrong answer changes only how much is read. */
static gboolean
looks_like_read (const DbaDialect *dialect, const char *sql)
{
  gboolean is_first = TRUE;
  DbaLexer lexer;
  DbaToken token;

  if (!dba_dialect_is_sql (dialect))
    return dba_sql_assess_risk (dialect, sql) == DBA_RISK_NONE;

  dba_lexer_init (&lexer, dialect, sql, -1);
  while (dba_lexer_next (&lexer, &token))
    {
      if (token.kind == DBA_TOKEN_SPACE || token.kind == DBA_TOKEN_COMMENT)
        continue;
      if (is_first ? !dba_token_is_any (&token, "SELECT WITH VALUES TABLE SHOW (")
                   : dba_token_is_any (&token, "UPDATE DELETE INTO"))
        return FALSE;
      is_first = FALSE;
    }

  return TRUE;
}

/* Whether a later statement could depend on its having run on the same connection. */
static gboolean
may_leave_state (const DbaDialect *dialect, const char *sql)
{
  DbaLexer lexer;
  DbaToken token;

  if (!dba_dialect_is_sql (dialect))
    return FALSE;

  dba_lexer_init (&lexer, dialect, sql, -1);
  while (dba_lexer_next (&lexer, &token))
    if (token.kind != DBA_TOKEN_SPACE && token.kind != DBA_TOKEN_COMMENT)
      return !dba_token_is_any (&token, "INSERT UPDATE DELETE REPLACE MERGE EXPLAIN DESCRIBE");

  return FALSE;
}

/* A stop explains a failure. It also spoils a read that seems to have succeeded, as MySQL's SLEEP()
 * does when it is killed; but a write that got through must be reported as done. A write whose
 * server never confirmed the stop keeps its error, which says that the outcome is unknown. */
static void
explain_stop (DbaCursor *self, GError **cause)
{
  if (self->only_reads
      || (*cause != NULL && !g_error_matches (*cause, DBA_ERROR, DBA_ERROR_DISCONNECTED)))
    dba_watch_explain (self->watch, cause);
}

static void
end (DbaCursor *self)
{
  self->ended_at = g_get_monotonic_time ();
  if (self->rows != NULL)
    dba_rows_finish (self->rows);

  dba_watch_clear (self->watch);
  self->session->is_busy = FALSE;
  g_clear_pointer (&self->session, dba_session_unref);
}

DbaCursor *
dba_cursor_open (DbaSession *session, const DbaStatement *statement, gboolean may_leave_early,
                 GCancellable *cancellable, GError **error)
{
  const DbaDialect *dialect = dba_connection_get_engine (session->connection)->dialect;
  g_autoptr (DbaCatalog) catalog = dba_connection_dup_catalog (session->connection);
  g_autoptr (DbaCursor) self = NULL;
  DbaRun request = { statement->sql, statement->parameters, statement->n_parameters };
  GError *cause = NULL;

  g_return_val_if_fail (!session->is_busy, NULL);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  self = g_new0 (DbaCursor, 1);
  self->session = dba_session_ref (session);
  self->watch = &session->link->watch;
  self->only_reads = session->mode == DBA_SESSION_READ || looks_like_read (dialect, statement->sql);
  self->started_at = g_get_monotonic_time ();
  session->is_busy = TRUE;
  session->link->may_hold_state |= !self->only_reads && may_leave_state (dialect, statement->sql);

  request.may_be_cut = may_leave_early && self->only_reads;
  request.catalog = catalog;
  request.is_unasked = statement->is_unasked;
  dba_watch_start (self->watch, cancellable, statement->timeout_ms ?: DBA_DEFAULT_TIMEOUT_MS);
  self->rows = dba_link_execute (session->link, &request, &cause);
  explain_stop (self, &cause);

  if (cause != NULL)
    {
      end (self);
      g_propagate_error (error, cause);
      return NULL;
    }

  dba_watch_pause (self->watch);
  if (dba_cursor_get_n_columns (self) == 0 && !self->only_reads)
    end (self);

  return g_steal_pointer (&self);
}

guint
dba_cursor_get_n_columns (DbaCursor *self)
{
  return dba_rows_get_run (self->rows)->n_columns;
}

const DbaColumn *
dba_cursor_get_columns (DbaCursor *self)
{
  return dba_rows_get_run (self->rows)->columns;
}

const DbaCell *
dba_cursor_next (DbaCursor *self, GError **error)
{
  const DbaCell *row = NULL;
  GError *cause = NULL;

  if (self->session == NULL)
    return NULL;

  dba_watch_resume (self->watch);
  if (!self->only_reads || !dba_watch_is_due (self->watch))
    row = dba_rows_next (self->rows, &cause);

  if (row != NULL && (!self->only_reads || self->watch->stop == DBA_STOP_NONE))
    {
      dba_watch_pause (self->watch);
      return row;
    }

  explain_stop (self, &cause);
  end (self);
  if (cause != NULL)
    g_propagate_error (error, cause);

  return NULL;
}

/* To cancel an INSERT … RETURNING because enough rows have been seen would undo it. */
static void
leave (DbaCursor *self, GError **error)
{
  if (self->session != NULL && self->only_reads)
    {
      dba_watch_abandon (self->watch);
      end (self);
    }

  while (self->session != NULL)
    dba_cursor_next (self, error);
}

gboolean
dba_cursor_fill (DbaCursor *self, DbaResult *result, guint64 limit, GError **error)
{
  DbaResultState state = DBA_RESULT_COMPLETE;
  const DbaCell *row = NULL;
  GError *cause = NULL;

  dba_result_set_cost (result, dba_cursor_get_cost (self));
  for (guint64 n_rows = 0; (row = dba_cursor_next (self, &cause)) != NULL; n_rows++)
    {
      if (limit > 0 && n_rows == limit)
        state = DBA_RESULT_TRUNCATED;
      else if (n_rows == SCREENFULS_OF_ROWS)
        dba_right_of_way_yield ();
      if (state == DBA_RESULT_TRUNCATED || !dba_result_append (result, row, &cause))
        break;
    }

  leave (self, cause == NULL ? &cause : NULL);
  dba_result_finish (result, cause != NULL ? DBA_RESULT_STOPPED : state,
                     dba_cursor_get_elapsed_us (self));
  if (cause == NULL)
    return TRUE;

  g_propagate_error (error, cause);
  return FALSE;
}

gint64
dba_cursor_get_n_affected (DbaCursor *self)
{
  return dba_rows_get_run (self->rows)->n_affected;
}

gint64
dba_cursor_get_elapsed_us (DbaCursor *self)
{
  return (self->ended_at ?: g_get_monotonic_time ()) - self->started_at;
}

const char *
dba_cursor_get_cost (DbaCursor *self)
{
  return dba_rows_get_run (self->rows)->cost;
}

void
dba_cursor_free (DbaCursor *self)
{
  leave (self, NULL);
  g_clear_object (&self->rows);
  g_free (self);
}
