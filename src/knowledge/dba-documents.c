#include "knowledge/dba-documents.h"

#include "base/dba-error.h"
#include "knowledge/dba-document-folder.h"
#include "knowledge/dba-stems.h"

#include <glib/gi18n.h>
#include <sqlite3.h>

#define INDEX_KEY "dba-documents"
#define MAX_WORDS 64

typedef struct
{
  char *stamp;
  char *problem;       /* why it was skipped, or NULL */
  GPtrArray *extracts; /* of DbaExtract; NULL if it was skipped */
  gint64 first_row;    /* its extracts have the rows from this one on */
  guint visit;         /* the last that met it */
} Document;

typedef struct
{
  GMutex lock; /* held from an update to the end of its search */
  char *folder;
  sqlite3 *words;
  GHashTable *documents; /* a name -> Document */
  GHashTable *rows;      /* a row -> DbaExtract */
  gint64 n_rows;         /* ever made */
  guint visit;
} Index;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

static void
document_free (gpointer data)
{
  Document *self = data;

  g_free (self->stamp);
  g_free (self->problem);
  g_clear_pointer (&self->extracts, g_ptr_array_unref);
  g_free (self);
}

static void
index_free (gpointer data)
{
  Index *self = data;

  g_mutex_clear (&self->lock);
  g_free (self->folder);
  sqlite3_close (self->words);
  g_hash_table_unref (self->documents);
  g_hash_table_unref (self->rows);
  g_free (self);
}

static Index *
get_index (DbaGuard *guard)
{
  Index *self = g_new0 (Index, 1);

  g_mutex_init (&self->lock);
  self->documents = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, document_free);
  self->rows = g_hash_table_new (NULL, NULL);
  if (!g_object_replace_data (G_OBJECT (guard), INDEX_KEY, NULL, self, index_free, NULL))
    index_free (self);

  return g_object_get_data (G_OBJECT (guard), INDEX_KEY);
}

/* After a failure the next call starts afresh. */
static gboolean
check (Index *self, int status, GError **error)
{
  if (status == SQLITE_OK)
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("The documents cannot be searched: %s"),
               sqlite3_errstr (status));
  g_clear_pointer (&self->folder, g_free);
  return FALSE;
}

/* It is given stems, so that the index and dba_stems_collect() agree on what a word is. */
static int
start_afresh (Index *self, const char *folder)
{
  g_free (self->folder);
  self->folder = g_strdup (folder);
  g_hash_table_remove_all (self->rows);
  g_hash_table_remove_all (self->documents);
  sqlite3_close (self->words);

  return sqlite3_open (":memory:", &self->words)
             ?: sqlite3_exec (self->words,
                              "CREATE VIRTUAL TABLE words USING fts5 (file, heading, text, "
                              "content = '', tokenize = 'ascii')",
                              NULL, NULL, NULL);
}

static void
bind_stems (sqlite3_stmt *statement, int index, const char *text)
{
  g_auto (GStrv) stems = dba_stems_split (text);

  sqlite3_bind_text (statement, index, g_strjoinv (" ", stems), -1, g_free);
}

/* A table without content forgets a row by being told its words again. */
static int
write_rows (Index *self, const Document *document, gboolean forget)
{
  g_autoptr (sqlite3_stmt) insert = NULL;
  int status = sqlite3_prepare_v2 (
      self->words, "INSERT INTO words (words, rowid, file, heading, text) VALUES (?, ?, ?, ?, ?)",
      -1, &insert, NULL);

  for (guint i = 0; status == SQLITE_OK && document->extracts && i < document->extracts->len; i++)
    {
      DbaExtract *extract = document->extracts->pdata[i];
      gsize row = document->first_row + i;

      if (forget)
        g_hash_table_remove (self->rows, GSIZE_TO_POINTER (row));
      else
        g_hash_table_insert (self->rows, GSIZE_TO_POINTER (row), extract);

      sqlite3_bind_text (insert, 1, forget ? "delete" : NULL, -1, SQLITE_STATIC);
      sqlite3_bind_int64 (insert, 2, (gint64) row);
      bind_stems (insert, 3, extract->file);
      bind_stems (insert, 4, extract->heading);
      bind_stems (insert, 5, extract->text);
      sqlite3_step (insert);
      status = sqlite3_reset (insert);
    }

  return status;
}

static Document *
read_document (Index *self, const DbaDocumentFile *file)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = dba_document_folder_read (self->folder, file->name, &error);
  g_autofree char *name = g_utf8_make_valid (file->name, -1);
  Document *document = g_new0 (Document, 1);

  document->stamp = g_strdup (file->stamp);
  document->first_row = self->n_rows + 1;
  if (text == NULL)
    document->problem = g_strdup_printf ("%s: %s", name, error->message);
  else
    {
      document->extracts = dba_extracts_cut (name, text, dba_document_is_markdown (name));
      self->n_rows += document->extracts->len;
    }

  return document;
}

static int
visit_file (Index *self, const DbaDocumentFile *file)
{
  Document *document = g_hash_table_lookup (self->documents, file->name);
  int status = SQLITE_OK;

  if (document == NULL || !g_str_equal (document->stamp, file->stamp))
    {
      status = document != NULL ? write_rows (self, document, TRUE) : SQLITE_OK;
      document = read_document (self, file);
      g_hash_table_insert (self->documents, g_strdup (file->name), document);
      status = status ?: write_rows (self, document, FALSE);
    }
  document->visit = self->visit;

  return status;
}

static int
forget_unvisited (Index *self)
{
  Document *document = NULL;
  int status = SQLITE_OK;
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, self->documents);
  while (status == SQLITE_OK && g_hash_table_iter_next (&iter, NULL, (gpointer *) &document))
    if (document->visit != self->visit)
      {
        status = write_rows (self, document, TRUE);
        g_hash_table_iter_remove (&iter);
      }

  return status;
}

/* What a cancelled update has read is kept for the next. */
static gboolean
update (Index *self, const char *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) files = dba_document_folder_list (folder, cancellable, error);
  int status = SQLITE_OK;
  guint i = 0;

  if (files == NULL)
    return FALSE;
  if (g_strcmp0 (folder, self->folder) != 0)
    status = start_afresh (self, folder);

  self->visit++;
  status = status ?: sqlite3_exec (self->words, "BEGIN", NULL, NULL, NULL);
  for (; status == SQLITE_OK && i < files->len && !g_cancellable_is_cancelled (cancellable); i++)
    status = visit_file (self, files->pdata[i]);
  if (i == files->len)
    status = status ?: forget_unvisited (self);

  return check (self, status ?: sqlite3_exec (self->words, "COMMIT", NULL, NULL, NULL), error)
         && !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

DbaSurvey *
dba_documents_survey (DbaGuard *guard, const char *folder, GCancellable *cancellable,
                      GError **error)
{
  Index *self = get_index (guard);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const Document *document = NULL;
  DbaSurvey *survey = NULL;
  GHashTableIter iter;

  if (!update (self, folder, cancellable, error))
    return NULL;

  survey = g_new0 (DbaSurvey, 1);
  survey->skipped = g_ptr_array_new_with_free_func (g_free);
  g_hash_table_iter_init (&iter, self->documents);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &document))
    if (document->problem != NULL)
      g_ptr_array_add (survey->skipped, g_strdup (document->problem));
  g_ptr_array_sort (survey->skipped, compare_texts);
  survey->n_files = g_hash_table_size (self->documents) - survey->skipped->len;
  survey->n_extracts = g_hash_table_size (self->rows);

  return survey;
}

void
dba_survey_free (DbaSurvey *self)
{
  g_ptr_array_unref (self->skipped);
  g_free (self);
}

char *
dba_survey_describe (const DbaSurvey *self)
{
  g_autofree char *files =
      g_strdup_printf (ngettext ("%'u document", "%'u documents", self->n_files), self->n_files);
  g_autofree char *extracts = g_strdup_printf (
      ngettext ("%'u passage", "%'u passages", self->n_extracts), self->n_extracts);

  return g_strjoin (", ", files, extracts, NULL);
}

/* A stem holds no quote, so nothing in @text is taken for FTS5's syntax. */
static char *
build_match (const char *text)
{
  g_auto (GStrv) stems = dba_stems_split (text);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GString *match = g_string_new ("\"\"");

  for (char **stem = stems; *stem != NULL && g_hash_table_size (seen) < MAX_WORDS; stem++)
    if (!dba_stems_is_filler (*stem) && g_hash_table_add (seen, *stem))
      g_string_append_printf (match, " OR \"%s\"", *stem);

  return g_string_free (match, FALSE);
}

static DbaExtract *
copy_extract (const DbaExtract *extract)
{
  DbaExtract copy = { g_strdup (extract->file), g_strdup (extract->heading), extract->line,
                      g_strdup (extract->text) };

  return g_memdup2 (&copy, sizeof copy);
}

GPtrArray *
dba_documents_search (DbaGuard *guard, const char *folder, const char *text, guint limit,
                      GCancellable *cancellable, GError **error)
{
  Index *self = get_index (guard);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_extract_free);
  g_autoptr (sqlite3_stmt) select = NULL;

  /* A word of a heading counts for four of the text, and one of the file's name for two. */
  if (!update (self, folder, cancellable, error)
      || !check (self,
                 sqlite3_prepare_v2 (self->words,
                                     "SELECT rowid FROM words WHERE words MATCH ?"
                                     " ORDER BY bm25 (words, 2, 4, 1), rowid LIMIT ?",
                                     -1, &select, NULL),
                 error))
    return NULL;

  sqlite3_bind_text (select, 1, build_match (text), -1, g_free);
  sqlite3_bind_int64 (select, 2, limit);
  while (sqlite3_step (select) == SQLITE_ROW)
    g_ptr_array_add (found, copy_extract (g_hash_table_lookup (
                                self->rows, GSIZE_TO_POINTER (sqlite3_column_int64 (select, 0)))));

  return check (self, sqlite3_reset (select), error) ? g_steal_pointer (&found) : NULL;
}
