/* What SQLite tells only table by table, or only in the text of a CREATE statement. */

#include "engines/sqlite/dba-sqlite.h"

#include "base/dba-files.h"
#include "db/dba-catalog-loader.h"
#include "db/dba-catalog-private.h"
#include "sql/dba-lexer.h"

#include <sqlite3.h>

/* Counting reads every page, so in a larger file the rows are estimated and sizes left unknown. */
#define MAX_COUNTED_BYTES (16 << 20)

/* The smallest row takes about this much of a page. */
#define MIN_ROW_BYTES 8

/* -1 if it cannot be told. The format is SQLite's own, which quotes with %w and %Q. */
static gint64
query_number (sqlite3 *db, const char *format, const char *name)
{
  char *sql = sqlite3_mprintf (format, name, name);
  sqlite3_stmt *statement = NULL;
  gint64 number = -1;

  if (sqlite3_prepare_v2 (db, sql, -1, &statement, NULL) == SQLITE_OK
      && sqlite3_step (statement) == SQLITE_ROW)
    number = sqlite3_column_int64 (statement, 0);

  sqlite3_finalize (statement);
  sqlite3_free (sql);

  return number;
}

static void
measure (sqlite3 *db, DbaTable *table, gint64 file_bytes)
{
  gint64 n_rows = -1;

  if (file_bytes <= MAX_COUNTED_BYTES)
    {
      table->row_estimate = query_number (db, "SELECT count(*) FROM main.\"%w\"", table->name);
      return;
    }

  n_rows =
      query_number (db, "SELECT count(*) FROM (SELECT 1 FROM main.\"%w\" LIMIT 1000)", table->name);
  if (n_rows == 1000)
    n_rows = query_number (db, "SELECT stat + 0 FROM sqlite_stat1 WHERE tbl = %Q ORDER BY 1 DESC",
                           table->name);
  if (n_rows < 0)
    n_rows = query_number (db,
                           "SELECT (SELECT max(_rowid_) FROM main.\"%w\")"
                           " - (SELECT min(_rowid_) FROM main.\"%w\") + 1",
                           table->name);

  /* Row ids that are times or hashes say nothing about the count. */
  table->row_estimate = n_rows >= 0 && n_rows <= file_bytes / MIN_ROW_BYTES ? n_rows : -1;
}

/* Sizes stay unknown where SQLite was built without dbstat. */
static void
read_sizes (sqlite3 *db, DbaCatalog *catalog)
{
  sqlite3_stmt *statement = NULL;

  sqlite3_prepare_v2 (db, dba_data_get_text ("engines/sqlite/sizes.sql"), -1, &statement, NULL);
  while (statement != NULL && sqlite3_step (statement) == SQLITE_ROW)
    {
      const char *name = (const char *) sqlite3_column_text (statement, 0) ?: "";
      DbaTable *table = (DbaTable *) dba_catalog_get_table (catalog, NULL, name);

      if (table != NULL)
        table->size_bytes = sqlite3_column_int64 (statement, 1);
    }

  sqlite3_finalize (statement);
}

/* A key names its target in whatever case its author typed. */
static void
match_target (DbaCatalog *catalog, DbaForeignKey *key)
{
  const DbaTable *target = dba_catalog_get_table (catalog, NULL, key->target_table);

  for (guint i = 0; target == NULL && i < catalog->tables->len; i++)
    if (g_ascii_strcasecmp (((DbaTable *) catalog->tables->pdata[i])->name, key->target_table) == 0)
      target = catalog->tables->pdata[i];
  if (target == NULL)
    return;

  key->target_table = target->name;
  for (guint i = 0; i < key->target_columns->len; i++)
    {
      const DbaTableColumn *column = dba_table_get_column (target, key->target_columns->pdata[i]);

      if (column != NULL)
        key->target_columns->pdata[i] = (gpointer) column->name;
    }
}

/* "BEFORE UPDATE", from the words that come before ON. */
static const char *
read_timing (DbaCatalog *catalog, const char *definition)
{
  const char *const events[] = { "INSERT", "UPDATE", "DELETE" };
  g_autoptr (GArray) tokens = dba_lexer_tokenize (&dba_dialect_sqlite, definition, -1);
  const char *timing = "BEFORE";

  for (guint i = 0; i < tokens->len; i++)
    {
      const DbaToken *token = &g_array_index (tokens, DbaToken, i);

      if (dba_token_is (token, "AFTER") || dba_token_is (token, "INSTEAD"))
        timing = dba_token_is (token, "AFTER") ? "AFTER" : "INSTEAD OF";

      for (gsize j = 0; j < G_N_ELEMENTS (events); j++)
        if (dba_token_is (token, events[j]))
          {
            g_autofree char *signature = g_strjoin (" ", timing, events[j], NULL);

            return dba_catalog_keep (catalog, signature, -1);
          }
    }

  return "";
}

gboolean
dba_sqlite_complete_catalog (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                             GError **error)
{
  sqlite3 *db = dba_session_get_native (session);
  gint64 file_bytes = query_number (
      db, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", NULL);

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      DbaTable *table = catalog->tables->pdata[i];

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      /* A view of a dropped table, or a table of a missing extension, is listed without columns. */
      if (table->kind == DBA_TABLE_TABLE)
        measure (db, table, file_bytes);
      else
        dba_catalog_load_columns (session, catalog, "view-columns", table->name, cancellable, NULL);

      for (guint j = 0; j < table->foreign_keys->len; j++)
        match_target (catalog, table->foreign_keys->pdata[j]);
    }

  for (guint i = 0; i < catalog->routines->len; i++)
    {
      DbaRoutine *routine = catalog->routines->pdata[i];

      if (routine->kind == DBA_ROUTINE_TRIGGER)
        routine->signature = read_timing (catalog, routine->definition ?: "");
    }

  if (file_bytes <= MAX_COUNTED_BYTES)
    read_sizes (db, catalog);

  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
