#pragma once

#include "db/dba-statements.h"
#include "db/dba-web.h"

/* What holds of every server from 21 on is left out for older ones, such as Debian's 18.16. */
#define DBA_CLICKHOUSE_MODERN 21

extern const DbaDriver dba_clickhouse_driver;
extern const DbaStatementRules dba_clickhouse_rules;

/* The first number of the server's version. */
guint dba_clickhouse_get_version (DbaSession *session);

/* dba-clickhouse-values.c */

DbaKind dba_clickhouse_get_kind (const char *type);

/* Whether values of the type come as literals, such as ['a\tb'], whose escapes are their own. */
gboolean dba_clickhouse_is_literal (const char *type);

/* Points the cells of @run's row into a line of the TabSeparated format, and changes it. FALSE,
 * with the line as it was, if it has another number of cells. @literals has a flag for each column,
 * or is NULL for the lines of names and types. */
gboolean dba_clickhouse_split (DbaRun *run, const gboolean *literals, char *line, gsize length);

/* The statement with a placeholder of the server's for each "?", whose value is added to @path.
 * For a NULL @path, as on a server that takes none, the value is written as a literal. */
char *dba_clickhouse_bind (const DbaRun *run, GString *path, GError **error);

/* dba-clickhouse-errors.c */

/* The server's code in a text that holds one of its errors; otherwise 0. */
guint dba_clickhouse_read_code (const char *text);

/* The message within such a text. */
char *dba_clickhouse_dup_message (const char *text);

/* Whether the text ends as the server ends an error. */
gboolean dba_clickhouse_ends_error (const char *text);

/* Sets DBA_ERROR_QUERY from such a text. @sql is for its position, or NULL. Returns FALSE. */
gboolean dba_clickhouse_fail (GError **error, const char *text, const char *sql);

/* dba-clickhouse-catalog.c */

gboolean dba_clickhouse_complete_catalog (DbaSession *session, DbaCatalog *catalog,
                                          GCancellable *cancellable, GError **error);
GStrv dba_clickhouse_load_ddl (DbaSession *session, const DbaTable *table,
                               GCancellable *cancellable, GError **error);

/* Fetches @statement within @before and @after; an error's position stays the statement's. */
DbaResult *dba_clickhouse_fetch_within (DbaSession *session, const char *before,
                                        const DbaStatement *statement, const char *after,
                                        GCancellable *cancellable, GError **error);
