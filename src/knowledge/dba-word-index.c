/* Two FTS5 tables: whole words by their stems, and parts of names. PostgreSQL folds an unquoted
 * tblOrderLines to tblorderlines, which has no words to split. A row's id is its table's place. */

#include "knowledge/dba-word-index.h"

#include "base/dba-error.h"
#include "knowledge/dba-name-words.h"

#include <glib/gi18n.h>
#include <sqlite3.h>

/* Shorter parts, and even these now and then, turn up in other words by chance. */
#define MIN_PART_BYTES 4
#define MAX_PART_BYTES 64
#define PART_SHARE 0.75

struct _DbaWordIndex
{
  sqlite3 *db;
  GBytes *bytes; /* that it reads from, or NULL */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

void
dba_word_index_free (DbaWordIndex *self)
{
  sqlite3_close (self->db);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  g_free (self);
}

static gboolean
check (int status, GError **error)
{
  if (status != SQLITE_OK)
    g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("The schema cannot be searched: %s"),
                 sqlite3_errstr (status));

  return status == SQLITE_OK;
}

static int
insert (sqlite3_stmt *statement, guint place, GString *name, GString *rest)
{
  sqlite3_bind_int64 (statement, 1, place);
  sqlite3_bind_text (statement, 2, name->str, (int) name->len, SQLITE_TRANSIENT);
  sqlite3_bind_text (statement, 3, rest->str, (int) rest->len, SQLITE_TRANSIENT);
  sqlite3_step (statement);

  return sqlite3_reset (statement);
}

static int
add_table (sqlite3_stmt *words, sqlite3_stmt *parts, DbaCatalog *catalog, DbaLessons *lessons,
           guint place)
{
  const DbaTable *table = catalog->tables->pdata[place];
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GString) rest = g_string_new (NULL);
  int status = SQLITE_OK;

  dba_name_words_append (name, table->name);
  dba_name_words_append (rest, table->schema);
  for (guint i = 0; i < table->columns->len; i++)
    dba_name_words_append (rest, ((DbaTableColumn *) table->columns->pdata[i])->name);
  status = insert (parts, place, name, rest);

  dba_name_words_append (rest, table->comment);
  dba_name_words_append (rest, dba_lessons_get_note (lessons, catalog, table, NULL));
  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      dba_name_words_append (rest, column->comment);
      dba_name_words_append (rest, dba_lessons_get_note (lessons, catalog, table, column->name));
    }

  return status ?: insert (words, place, name, rest);
}

static int
add_tables (sqlite3 *db, DbaCatalog *catalog, DbaLessons *lessons, GCancellable *cancellable)
{
  g_autoptr (sqlite3_stmt) words = NULL;
  g_autoptr (sqlite3_stmt) parts = NULL;
  int status = sqlite3_exec (db,
                             "BEGIN;"
                             "CREATE VIRTUAL TABLE words USING fts5 (name, rest, content = '',"
                             " tokenize = 'porter unicode61');"
                             "CREATE VIRTUAL TABLE parts USING fts5 (name, rest, content = '',"
                             " tokenize = trigram)",
                             NULL, NULL, NULL);

  if (status == SQLITE_OK)
    status = sqlite3_prepare_v2 (db, "INSERT INTO words (rowid, name, rest) VALUES (?, ?, ?)", -1,
                                 &words, NULL);
  if (status == SQLITE_OK)
    status = sqlite3_prepare_v2 (db, "INSERT INTO parts (rowid, name, rest) VALUES (?, ?, ?)", -1,
                                 &parts, NULL);
  for (guint i = 0; status == SQLITE_OK && i < catalog->tables->len; i++)
    status = g_cancellable_is_cancelled (cancellable)
                 ? SQLITE_INTERRUPT
                 : add_table (words, parts, catalog, lessons, i);

  return status ?: sqlite3_exec (db, "COMMIT", NULL, NULL, NULL);
}

static int
open_in_memory (DbaWordIndex *self)
{
  return sqlite3_open_v2 (":memory:", &self->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_FULLMUTEX,
                          NULL);
}

DbaWordIndex *
dba_word_index_new (DbaCatalog *catalog, DbaLessons *lessons, GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (DbaWordIndex) self = g_new0 (DbaWordIndex, 1);
  int status = open_in_memory (self) ?: add_tables (self->db, catalog, lessons, cancellable);

  if (g_cancellable_set_error_if_cancelled (cancellable, error) || !check (status, error))
    return NULL;

  return g_steal_pointer (&self);
}

GBytes *
dba_word_index_to_bytes (DbaWordIndex *self)
{
  sqlite3_int64 length = 0;
  unsigned char *bytes = sqlite3_serialize (self->db, "main", &length, 0);

  return g_bytes_new_with_free_func (bytes, bytes != NULL ? length : 0, sqlite3_free, bytes);
}

DbaWordIndex *
dba_word_index_new_from_bytes (GBytes *bytes)
{
  g_autoptr (DbaWordIndex) self = g_new0 (DbaWordIndex, 1);
  sqlite3_int64 length = (sqlite3_int64) g_bytes_get_size (bytes);

  self->bytes = g_bytes_ref (bytes);
  if (open_in_memory (self) != SQLITE_OK
      || sqlite3_deserialize (self->db, "main", (unsigned char *) g_bytes_get_data (bytes, NULL),
                              length, length, SQLITE_DESERIALIZE_READONLY)
             != SQLITE_OK
      || sqlite3_exec (self->db, "SELECT 1 FROM words ('a'), parts ('abc') LIMIT 1", NULL, NULL,
                       NULL)
             != SQLITE_OK)
    return NULL;

  return g_steal_pointer (&self);
}

static int
match (DbaWordIndex *self, const char *sql, const char *word, int length, double share,
       double *scores, guint n_tables)
{
  g_autoptr (sqlite3_stmt) select = NULL;
  int status = sqlite3_prepare_v2 (self->db, sql, -1, &select, NULL);

  if (status != SQLITE_OK)
    return status;

  /* A word holds no quote. */
  sqlite3_bind_text (select, 1, g_strdup_printf ("\"%.*s\"", length, word), -1, g_free);
  while (sqlite3_step (select) == SQLITE_ROW)
    {
      guint place = sqlite3_column_int (select, 0);
      double score = share * sqlite3_column_double (select, 1);

      if (place < n_tables)
        scores[place] = MAX (scores[place], score);
    }

  return sqlite3_reset (select);
}

/* A word of a table's name counts for four of the rest. */
gboolean
dba_word_index_match (DbaWordIndex *self, const char *word, double *scores, guint n_tables,
                      GError **error)
{
  int length = (int) strlen (word);
  int status = match (self, "SELECT rowid, -bm25 (words, 4, 1) FROM words (?)", word, length, 1,
                      scores, n_tables);

  if (status == SQLITE_OK && length >= MIN_PART_BYTES && length <= MAX_PART_BYTES)
    status = match (self, "SELECT rowid, -bm25 (parts, 4, 1) FROM parts (?)", word,
                    (int) dba_name_words_measure_stem (word, MIN_PART_BYTES), PART_SHARE, scores,
                    n_tables);

  return check (status, error);
}
