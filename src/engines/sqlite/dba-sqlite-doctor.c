#include "db/dba-doctor.h"

#include <glib/gi18n.h>

#define DROP_INDEX "DROP INDEX {index_name};"
#define MIN_ANALYSED_ROWS 10000

/* SQLite stores no count, so the rows are counted as far as it matters. The count goes in _rows. */
static gint64
count_rows (DbaExam *exam, DbaExamRow *row, gint64 limit)
{
  g_autofree char *scan = dba_exam_expand (exam, row, "SELECT 1 FROM main.{table_name}", TRUE);
  g_autofree char *sql =
      g_strdup_printf ("SELECT count(*) FROM (%s LIMIT %" G_GINT64_FORMAT ")", scan, limit);
  g_auto (GStrv) count = dba_exam_row_is_barred (row) ? NULL : dba_exam_ask (exam, sql, NULL, 0);

  dba_exam_row_set (row, "_rows", count != NULL ? count[0] : NULL);
  return dba_exam_row_get_int (row, "_rows", 0);
}

static void
judge_foreign_keys (DbaExam *exam, GPtrArray *rows)
{
  for (guint i = 0; i < rows->len; i++)
    count_rows (exam, rows->pdata[i], 1000);

  dba_judge_foreign_keys (exam, rows);
}

/* Its planner goes by orders of magnitude, so only tenfold growth makes a statistic stale. */
static void
judge_statistics (DbaExam *exam, GPtrArray *rows)
{
  for (guint i = 0; i < rows->len; i++)
    {
      gint64 n_analysed = dba_exam_row_get_int (rows->pdata[i], "analysed_rows", -1);
      gint64 limit = 0;

      if (n_analysed > MIN_ANALYSED_ROWS)
        continue;

      limit = MAX (10 * MAX (n_analysed, 0), MIN_ANALYSED_ROWS);
      if (count_rows (exam, rows->pdata[i], limit) == limit)
        dba_exam_add_finding (exam, n_analysed < 0 ? "no_statistics" : "stale_statistics",
                              DBA_SEVERITY_NOTICE, rows->pdata[i]);
    }
}

static const DbaCheck checks[] = {
  { "server", N_ ("File"),
    N_ ("SQLite keeps no record of past statements, so it cannot tell which are slow or which "
        "indexes go unused."),
    .is_record = TRUE },
  { "indexes", N_ ("Indexes"), .judge = dba_judge_indexes },
  { "foreign_keys", N_ ("Foreign Keys"), .judge = judge_foreign_keys },
  { "statistics", N_ ("Planner Statistics"), .variant = "_analysed", .judge = judge_statistics },
  { "sizes", N_ ("Sizes of Tables and Indexes"), .is_deep = TRUE },
  { "integrity", N_ ("Integrity"), .is_deep = TRUE },
  { "orphans", N_ ("Broken References"), .is_deep = TRUE },
  { 0 },
};

static const DbaRemedy remedies[] = {
  { "damaged_index", "REINDEX main.{index_name};" },
  { "duplicate_index", DROP_INDEX },
  { "free_pages", "VACUUM;" },
  { "no_statistics", "ANALYZE main.{table_name};" },
  { "orphaned_rows", "PRAGMA foreign_key_check({table_name});" },
  { "redundant_index", DROP_INDEX },
  { "stale_statistics", "ANALYZE main.{table_name};" },
  { "table_bloat", "VACUUM;",
    N_ ("VACUUM rewrites the file, needs up to twice its size free and locks others out meanwhile. "
        "New rows reuse the pages anyway.") },
  { "unindexed_foreign_key", "CREATE INDEX {_new_index} ON {table_name} ({=_new_columns});",
    .caveat = N_ ("Other writers wait while it is built.") },
  { 0 },
};

const DbaDoctor dba_sqlite_doctor = { checks, remedies, .damage_code = "SQLITE_CORRUPT" };
