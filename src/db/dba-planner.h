#pragma once

#include "db/dba-engine.h"
#include "db/dba-plan.h"

struct _DbaPlanner
{
  /* What goes before a statement to have it explained. With @analyze the statement then runs. */
  char *(*get_prefix) (DbaSession *session, gboolean analyze, GCancellable *cancellable,
                       GError **error);

  /* The unfinished plan in the rows that this gave. */
  DbaPlan *(*read_rows) (DbaResult *rows, GError **error);

  /* Optional: whether a saved document is this engine's, and its unfinished plan. */
  gboolean (*recognizes) (JsonObject *document);
  DbaPlan *(*read_json) (JsonObject *document, GError **error);

  /* Its plans say nothing of a run, so the statement is timed as a whole. */
  gboolean times_whole;
};

/* Blocks. Explains @statement, which has no EXPLAIN of its own, in a session that the caller holds
 * and under no guard: see dba-guard-plan.h. With @analyze it runs. @catalog, which may be NULL,
 * gives the tables' names and sizes. */
DbaPlan *dba_planner_explain (const DbaEngine *engine, DbaSession *session, DbaCatalog *catalog,
                              const DbaStatement *statement, gboolean analyze,
                              GCancellable *cancellable, GError **error);

/* The same from rows that the caller fetched: for SQLite, the id, parent, unused and detail columns
 * of EXPLAIN QUERY PLAN. */
DbaPlan *dba_planner_read_rows (const DbaEngine *engine, DbaResult *rows, DbaCatalog *catalog,
                                const char *sql, GError **error);
