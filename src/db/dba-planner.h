#pragma once

#include "db/dba-engine.h"
#include "db/dba-plan.h"

/* Its readers give a plan that is arranged but not yet reviewed: see dba-plan-build.h. */
struct _DbaPlanner
{
  /* Optional, for an engine that takes more than a prefix; in place of the next two. Blocks. If it
   * does not mark the plan as analyzed, the statement is timed as a whole. */
  DbaPlan *(*explain) (DbaSession *session, const DbaStatement *statement, gboolean analyze,
                       GCancellable *cancellable, GError **error);

  /* What goes before a statement to have it explained. An engine that cannot measure its steps
   * ignores @analyze, and the statement is then timed as a whole. */
  const char *(*get_prefix) (DbaSession *session, gboolean analyze);

  /* Reads the rows that this gave. NULL where they are one cell of JSON. */
  DbaPlan *(*read_rows) (DbaResult *rows, GError **error);

  /* For plans in JSON: the member that marks a document as this engine's, and its reader. */
  const char *json_member;
  DbaPlan *(*read_json) (JsonObject *document, const char *text, GError **error);

  /* Optional: puts right JSON that the server writes wrongly. */
  char *(*mend_json) (const char *text);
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
