#pragma once

#include "db/dba-analysis.h"

typedef struct _DbaStatementRules DbaStatementRules;

/* An engine outlines a statement and describes its tables; dba-analysis.c does the rest. */
struct _DbaAnalyzer
{
  /* The statement's outline. Refuses every statement and function that is not known to be fit for
   * the analysis's intent. */
  DbaNode *(*parse) (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error);

  /* Only where that is, or calls, dba_statements_parse(). */
  const DbaStatementRules *rules;

  /* What the server would open for this name, as it is now. @schema may be NULL. A name that is
   * nothing is DBA_ERROR_QUERY. */
  DbaRelation *(*describe) (DbaAnalysis *analysis, const char *schema, const char *name,
                            GError **error);

  /* Optional: holds the finished analysis against what the engine itself says of the statement. */
  gboolean (*confirm) (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error);

  /* Optional, for languages whose results have no fixed columns. Adds to @origins the DbaOrigins
   * whose values may be in the result's column of that name. It may give a relation a field that
   * its description lacked. The session is gone by then. */
  void (*trace_column) (DbaAnalysis *analysis, const char *name, GHashTable *origins);

  /* Whether the engine's message cannot hold a value from a row. */
  gboolean (*error_is_plain) (const GError *error);

  /* It runs a subquery while it compiles, so that even a plain message may quote its value. */
  gboolean folds_subqueries;

  /* Optional: before a statement, this has the engine compile it and read no row. */
  const char *compile_prefix;

  /* Optional, in place of that prefix. Blocks. Has the engine check a statement that the analysis
   * has passed, without running it. */
  gboolean (*compile) (DbaSession *session, const DbaStatement *statement,
                       GCancellable *cancellable, GError **error);

  /* The engine's code for a write that its read-only mode stopped. */
  const char *read_only_code;

  /* A word list of the system catalogs that may be read; see dba-analysis-catalogs.c. */
  const char *catalogs;

  /* Optional: a SELECT of the schema and name of every table that is called like its parameter. */
  const char *namesakes_sql;

  /* The engine sometimes opens a table where the standard has a CTE of that name in sight. */
  gboolean loses_ctes;

  /* A table function's arguments may name tables that come after it. */
  gboolean arguments_look_ahead;

  /* A table's name is also a value: its whole row. */
  gboolean has_row_values;

  /* Optional, for engines with accounts: the file in data/ of a SELECT that gives a row if the
   * account can change anything, and the statements that make one that can only reach @catalog. */
  const char *can_write_sql;
  void (*append_grants) (GString *sql, DbaCatalog *catalog, const char *database, gboolean writes);

  /* Optional, where the agent may run a procedure once that is approved. The statement that calls
   * it with each of @values, which are SQL, for the parameter in the same place of @names. */
  char *(*build_call) (const DbaRoutine *procedure, const char *const *names,
                       const char *const *values, GError **error);
};

/* For analyzers. */

/* These set DBA_ERROR_REFUSED with a hint, and return FALSE. */
gboolean dba_analysis_refuse (GError **error, const char *hint, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
gboolean dba_analysis_refuse_statement (DbaAnalysis *self, const char *what, GError **error);
gboolean dba_analysis_refuse_function (const char *name, GError **error);
gboolean dba_analysis_refuse_view (const char *name, GError **error); /* that cannot be followed */

/* For append_grants(): a GRANT to @account for each table. */
void dba_grants_append (GString *sql, DbaCatalog *catalog, const char *account,
                        const char *view_rights, gboolean writes);

/* Runs a catalog query with the text parameters that follow, up to a NULL.
 * Returns: (element-type GStrv): its rows, where NULL is empty text. */
GPtrArray *dba_analysis_ask (DbaAnalysis *self, GError **error, const char *sql,
                             ...) G_GNUC_NULL_TERMINATED;

/* A word list is a file in data/ of words under [headings]. Lends the heading that has @word, in
 * any case, or NULL. */
const char *dba_analysis_look_up (const char *list, const char *word);
