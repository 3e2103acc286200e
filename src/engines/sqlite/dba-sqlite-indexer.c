/* SQLite plans from the schema and sqlite_stat1 alone, so an index is tried in a copy of those two
 * in memory, where the tables are empty. */

#include "db/dba-indexer.h"

#include "base/dba-error.h"
#include "db/dba-driver.h"
#include "db/dba-planner.h"
#include "engines/sqlite/dba-sqlite.h"

#include <sqlite3.h>

#define LIST_SCHEMA                                                                                \
  "SELECT tbl_name, sql FROM main.sqlite_schema WHERE type <> 'trigger' AND sql LIKE 'CREATE %' "  \
  "ORDER BY type = 'view', type = 'index'"

#define LIST_STATISTICS                                                                            \
  "SELECT printf('INSERT INTO sqlite_stat1 VALUES (%Q, %Q, %Q)', tbl, idx, stat) "                 \
  "FROM main.sqlite_stat1"

/* Only the first statement of @sql. */
static gboolean
run_in (sqlite3 *copy, const char *sql)
{
  g_autoptr (sqlite3_stmt) statement = NULL;

  return sqlite3_prepare_v2 (copy, sql, -1, &statement, NULL) == SQLITE_OK
         && sqlite3_step (statement) == SQLITE_DONE;
}

/* What cannot be made, as for want of a module, is missed only by a query that needs it. */
static gboolean
run_all_in (sqlite3 *copy, char **statements, GCancellable *cancellable, GError **error)
{
  for (; *statements != NULL && !g_cancellable_is_cancelled (cancellable); statements++)
    run_in (copy, *statements);

  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static gboolean
fail (sqlite3 *copy, GError **error)
{
  return dba_driver_fail (error, DBA_ERROR_QUERY, sqlite3_errmsg (copy), "SQLITE_ERROR", 0);
}

/* Only what is in the catalog, lest a clash of names tell of a table that is out of scope. */
static GStrv
list_schema (DbaIndexLab *lab, GError **error)
{
  g_autoptr (DbaResult) rows =
      dba_session_fetch (lab->session, &(DbaStatement){ LIST_SCHEMA }, 0, lab->cancellable, error);
  g_autoptr (DbaRowReader) reader = rows != NULL ? dba_row_reader_new (rows) : NULL;
  g_autoptr (GStrvBuilder) statements = g_strv_builder_new ();

  for (guint64 i = 0; rows != NULL && i < dba_result_get_n_rows (rows); i++)
    {
      const DbaCell *row = dba_row_reader_get (reader, i);
      g_autofree char *table = dba_cell_dup_text (&row[0]);
      g_autofree char *sql = dba_cell_dup_text (&row[1]);

      if (dba_catalog_get_table (lab->catalog, NULL, table ?: "") != NULL)
        g_strv_builder_add (statements, sql);
    }

  return rows != NULL ? g_strv_builder_end (statements) : NULL;
}

static gboolean
open_lab (DbaIndexLab *lab, GError **error)
{
  g_auto (GStrv) schema = list_schema (lab, error);
  g_auto (GStrv) statistics = dba_session_fetch_strings (
      lab->session, &(DbaStatement){ LIST_STATISTICS }, lab->cancellable, NULL);
  sqlite3 *copy = NULL;
  int status = 0;

  if (schema == NULL)
    return FALSE;

  status = sqlite3_open (":memory:", &copy);
  lab->data = copy;
  if (status != SQLITE_OK)
    return fail (copy, error);

  sqlite3_limit (copy, SQLITE_LIMIT_ATTACHED, 0);
  if (!run_all_in (copy, schema, lab->cancellable, error))
    return FALSE;

  /* The first ANALYZE makes the table, and the second reads it. */
  return statistics == NULL
         || ((run_in (copy, "ANALYZE sqlite_schema") || fail (copy, error))
             && run_all_in (copy, statistics, lab->cancellable, error)
             && (run_in (copy, "ANALYZE sqlite_schema") || fail (copy, error)));
}

static void
close_lab (gpointer copy)
{
  sqlite3_close (copy);
}

static DbaPlan *
explain (DbaIndexLab *lab, GError **error)
{
  static const DbaColumn columns[] = {
    { "id", "" }, { "parent", "" }, { "notused", "" }, { "detail", "" }
  };
  g_autofree char *sql = g_strconcat ("EXPLAIN QUERY PLAN ", lab->query.sql, NULL);
  g_autoptr (DbaResult) rows = dba_result_new (columns, G_N_ELEMENTS (columns));
  g_autoptr (sqlite3_stmt) statement = NULL;

  if (sqlite3_prepare_v2 (lab->data, sql, -1, &statement, NULL) != SQLITE_OK)
    {
      fail (lab->data, error);
      return NULL;
    }

  while (sqlite3_step (statement) == SQLITE_ROW)
    {
      DbaCell row[G_N_ELEMENTS (columns)];

      for (guint i = 0; i < G_N_ELEMENTS (row); i++)
        {
          row[i].text = (const char *) sqlite3_column_text (statement, i);
          row[i].length = sqlite3_column_bytes (statement, i);
          row[i].kind = i + 1 < G_N_ELEMENTS (row) ? DBA_KIND_NUMBER : DBA_KIND_TEXT;
        }
      if (!dba_result_append (rows, row, error))
        return NULL;
    }

  dba_result_finish (rows, DBA_RESULT_COMPLETE, 0);
  return dba_planner_read_rows (lab->engine, rows, lab->catalog, lab->query.sql, error);
}

/* The new index has no statistics here, just as it will have none once it is built. */
static DbaPlan *
try_out (DbaIndexLab *lab, GPtrArray *specs, gint64 *size_bytes, GError **error)
{
  gboolean created = run_in (lab->data, "BEGIN") || fail (lab->data, error);
  DbaPlan *plan = NULL;

  for (guint i = 0; created && i < specs->len; i++)
    {
      g_autofree char *sql = dba_index_spec_to_sql (specs->pdata[i], FALSE);

      created = run_in (lab->data, sql) || fail (lab->data, error);
    }

  plan = created ? explain (lab, error) : NULL;
  run_in (lab->data, "ROLLBACK");
  *size_bytes = -1;
  return plan;
}

/* The driver bounds the wait for the file's lock. */
static gboolean
build (const DbaIndexBuild *self, GError **error)
{
  g_autoptr (DbaSession) session =
      dba_connection_begin (self->connection, DBA_SESSION_WRITE, self->cancellable, error);

  return session != NULL
         && dba_indexer_run (session, self->sql, G_MAXUINT, self->cancellable, error)
         && dba_session_commit (session, self->cancellable, error);
}

const DbaIndexer dba_sqlite_indexer = {
  .grammar = { &dba_dialect_sqlite, .qualifies_index = TRUE, .has_where = TRUE,
               .max_name_bytes = 256 },
  .key_functions = "lower upper trim length abs",
  .pattern_traits = "COLLATE NOCASE",
  .evidence = DBA_EVIDENCE_COPY,
  .open_lab = open_lab,
  .try_out = try_out,
  .close_lab = close_lab,
  .build = build,
  .snapshot_statements = (const char *const[]){ NULL },
};
