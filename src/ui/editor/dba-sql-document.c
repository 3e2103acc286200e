#include "ui/editor/dba-sql-document.h"

#include "app/dba-text.h"
#include "base/dba-json.h"
#include "base/dba-task.h"
#include "ui/theme/dba-theme.h"

#include <glib/gi18n.h>

#define MAX_FILE_BYTES 10000000
#define MAX_LINE_BYTES 100000
#define MAX_TITLE_CHARS 36
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct _DbaSqlDocument
{
  GtkSourceBuffer parent_instance;

  GtkSourceFile *file;
  GtkSourceNewlineType newline; /* the file's */
  JsonObject *waiting;          /* the state that is being restored, while its file is read */
  char *base;                   /* checksum of the file's text that our edits began from */
  gboolean outdated;            /* the file was changed, between sessions, under a draft */
  char *saving;                 /* checksum of the text that is being written */
};

G_DEFINE_FINAL_TYPE (DbaSqlDocument, dba_sql_document, GTK_SOURCE_TYPE_BUFFER)

static guint file_changed_signal;
static guint failed_signal;

static char *
compute_checksum (DbaSqlDocument *self)
{
  g_autofree char *text = dba_sql_document_dup_text (self);

  return g_compute_checksum_for_string (G_CHECKSUM_MD5, text, -1);
}

static void
fail (DbaSqlDocument *self, const char *format, GFile *file, const GError *cause)
{
  g_autofree char *name = g_file_get_parse_name (file);
  g_autofree char *short_name = g_path_get_basename (name);
  g_autoptr (GError) error =
      g_error_new (cause->domain, cause->code, format, short_name, cause->message);

  g_signal_emit (self, failed_signal, 0, error);
}

static void
set_text_and_cursor (DbaSqlDocument *self, const char *text, JsonObject *state)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self);
  GtkTextIter cursor;

  if (text != NULL)
    {
      g_autofree char *valid = g_utf8_make_valid (text, -1);

      gtk_text_buffer_set_text (buffer, valid, -1);
      gtk_text_buffer_set_modified (buffer, TRUE);
    }

  gtk_text_buffer_get_iter_at_offset (buffer, &cursor,
                                      dba_json_get_int (state, "cursor", text != NULL ? -1 : 0));
  gtk_text_buffer_place_cursor (buffer, &cursor);
}

/* A file that could not be read is let go, so that saving cannot overwrite it. */
static void
finish_loading (DbaSqlDocument *self, const GError *error)
{
  g_autoptr (JsonObject) state = g_steal_pointer (&self->waiting);
  g_autoptr (GFile) file = g_object_ref (dba_sql_document_get_file (self));
  const char *draft = dba_json_get_string (state, "text");

  if (error != NULL)
    {
      gtk_source_file_set_location (self->file, NULL);
      set_text_and_cursor (self, draft ?: "", state);
      fail (self, _ ("Cannot open “%s”: %s"), file, error);
    }
  else
    {
      self->base = compute_checksum (self);
      self->outdated =
          draft != NULL && g_strcmp0 (self->base, dba_json_get_string (state, "base")) != 0;
      if (self->outdated)
        {
          g_free (self->base);
          self->base = g_strdup (dba_json_get_string (state, "base"));
        }
      set_text_and_cursor (self, draft, state);
    }

  g_signal_emit (self, file_changed_signal, 0);
}

static void
loaded_cb (GObject *loader, GAsyncResult *result, gpointer data)
{
  g_autoptr (DbaSqlDocument) self = data;
  g_autoptr (GError) error = NULL;

  if (!gtk_source_file_loader_load_finish (GTK_SOURCE_FILE_LOADER (loader), result, &error)
      && error->domain != G_IO_ERROR)
    {
      g_clear_error (&error);
      g_set_error_literal (&error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                           _ ("it is not text in one encoding. Save it as UTF-8 and try again"));
    }

  finish_loading (self, error);
}

/* The text view lays a line out whole, so one of a dump's endless lines would freeze the window. */
static gboolean
check_file (GFile *file, GError **error)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autofree char *bytes = g_malloc (MAX_FILE_BYTES + 1);
  gsize size = 0, line_start = 0;

  if (stream == NULL
      || !g_input_stream_read_all (G_INPUT_STREAM (stream), bytes, MAX_FILE_BYTES + 1, &size, NULL,
                                   error))
    return FALSE;

  if (size > MAX_FILE_BYTES)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                   _ ("the editor opens files of up to %d MB"), MAX_FILE_BYTES / 1000000);
      return FALSE;
    }

  for (gsize i = 0; i < size; i++)
    if (bytes[i] == '\n' || bytes[i] == '\r')
      line_start = i + 1;
    else if (i - line_start >= MAX_LINE_BYTES)
      {
        g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                     _ ("the editor shows lines of up to %d kB"), MAX_LINE_BYTES / 1000);
        return FALSE;
      }

  return TRUE;
}

static void
check_worker (GTask *task, gpointer file, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;

  check_file (file, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
checked_cb (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autoptr (DbaSqlDocument) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GtkSourceFileLoader) loader = NULL;
  g_autoptr (GSList) encodings = NULL;
  const char *charsets[] = { "UTF-8", "WINDOWS-1252", "UTF-16" };

  g_task_propagate_pointer (G_TASK (result), &error);
  if (error != NULL)
    {
      finish_loading (self, error);
      return;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (charsets); i++)
    encodings =
        g_slist_append (encodings, (gpointer) gtk_source_encoding_get_from_charset (charsets[i]));

  loader = gtk_source_file_loader_new (GTK_SOURCE_BUFFER (self), self->file);
  gtk_source_file_loader_set_candidate_encodings (loader, encodings);
  gtk_source_file_loader_load_async (loader, G_PRIORITY_LOW, NULL, NULL, NULL, NULL, loaded_cb,
                                     g_object_ref (self));
}

static void
fail_as_outdated (DbaSqlDocument *self)
{
  g_autoptr (GError) error =
      g_error_new_literal (G_IO_ERROR, G_IO_ERROR_WRONG_ETAG, _ ("another program has changed it"));

  fail (self, _ ("Cannot save “%s”: %s"), dba_sql_document_get_file (self), error);
}

static void
saved_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  GtkSourceFileSaver *saver = GTK_SOURCE_FILE_SAVER (source);
  g_autoptr (DbaSqlDocument) self = data;
  g_autofree char *written = g_steal_pointer (&self->saving);
  g_autofree char *present = compute_checksum (self);
  g_autoptr (GError) error = NULL;

  if (gtk_source_file_saver_save_finish (saver, result, &error))
    {
      /* What was typed during a slow save is still unsaved. */
      gtk_text_buffer_set_modified (GTK_TEXT_BUFFER (self), !g_str_equal (written, present));
      g_free (self->base);
      self->base = g_steal_pointer (&written);
      self->outdated = FALSE;
      g_signal_emit (self, file_changed_signal, 0);
    }
  else if (g_error_matches (error, GTK_SOURCE_FILE_SAVER_ERROR,
                            GTK_SOURCE_FILE_SAVER_ERROR_EXTERNALLY_MODIFIED))
    fail_as_outdated (self);
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
    fail (self,
          _ ("The encoding of “%s” lacks a character of this text; Save As writes UTF-8 (%s)"),
          gtk_source_file_saver_get_location (saver), error);
  else
    fail (self, _ ("Cannot save “%s”: %s"), gtk_source_file_saver_get_location (saver), error);
}

static void
start_saving (DbaSqlDocument *self, GtkSourceFileSaver *saver)
{
  if (self->saving != NULL || self->waiting != NULL)
    return;

  self->saving = compute_checksum (self);
  gtk_source_file_saver_set_newline_type (saver, self->newline);
  gtk_source_file_saver_save_async (saver, G_PRIORITY_DEFAULT_IDLE, NULL, NULL, NULL, NULL,
                                    saved_cb, g_object_ref (self));
}

/* A carriage return would get into strings that span lines, and to most engines it does not end a
 * comment. So lines end in a line feed here, and what the file has is noted for saving. */
static char *
dup_with_line_feeds (DbaSqlDocument *self, const char *text, int length)
{
  GString *fed = g_string_sized_new (length);

  for (int i = 0; i < length; i++)
    if (text[i] == '\r')
      {
        gboolean is_pair = i + 1 < length && text[i + 1] == '\n';

        if (self->waiting != NULL)
          self->newline = is_pair ? GTK_SOURCE_NEWLINE_TYPE_CR_LF : GTK_SOURCE_NEWLINE_TYPE_CR;
        g_string_append_c (fed, '\n');
        i += is_pair;
      }
    else
      g_string_append_c (fed, text[i]);

  return g_string_free (fed, FALSE);
}

/* The first handler. The loader's pieces are always copied: they end in no NUL, and GTK 4.8's
 * accessibility code reads on until it finds one. */
static void
insert_text_cb (GtkTextBuffer *buffer, GtkTextIter *iter, const char *text, int length)
{
  DbaSqlDocument *self = DBA_SQL_DOCUMENT (buffer);
  g_autofree char *fed = NULL;
  gboolean has_mark = FALSE;

  if (self->waiting == NULL && memchr (text, '\r', length) == NULL)
    return;

  fed = dup_with_line_feeds (self, text, length);
  has_mark = gtk_text_iter_is_start (iter) && g_str_has_prefix (fed, BYTE_ORDER_MARK);
  g_signal_handlers_block_by_func (buffer, insert_text_cb, NULL);
  gtk_text_buffer_insert (buffer, iter, has_mark ? g_utf8_next_char (fed) : fed, -1);
  g_signal_handlers_unblock_by_func (buffer, insert_text_cb, NULL);
  g_signal_stop_emission_by_name (buffer, "insert-text");
}

static void
dba_sql_document_constructed (GObject *object)
{
  G_OBJECT_CLASS (dba_sql_document_parent_class)->constructed (object);

  dba_theme_bind_buffer (GTK_SOURCE_BUFFER (object));
}

static void
dba_sql_document_finalize (GObject *object)
{
  DbaSqlDocument *self = DBA_SQL_DOCUMENT (object);

  g_clear_object (&self->file);
  g_free (self->base);

  G_OBJECT_CLASS (dba_sql_document_parent_class)->finalize (object);
}

static void
dba_sql_document_class_init (DbaSqlDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = dba_sql_document_constructed;
  G_OBJECT_CLASS (klass)->finalize = dba_sql_document_finalize;

  file_changed_signal = g_signal_new ("file-changed", DBA_TYPE_SQL_DOCUMENT, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
  failed_signal = g_signal_new ("failed", DBA_TYPE_SQL_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
dba_sql_document_init (DbaSqlDocument *self)
{
  self->file = gtk_source_file_new ();
  g_signal_connect (self, "insert-text", G_CALLBACK (insert_text_cb), NULL);
}

void
dba_sql_document_restore (DbaSqlDocument *self, JsonObject *state)
{
  const char *uri = dba_json_get_string (state, "file");
  g_autoptr (GFile) file = uri != NULL ? g_file_new_for_uri (uri) : NULL;

  if (file == NULL)
    {
      set_text_and_cursor (self, dba_json_get_string (state, "text"), state);
      return;
    }

  self->waiting = json_object_ref (state);
  gtk_source_file_set_location (self->file, file);
  dba_task_run (file, check_worker, NULL, NULL, NULL, checked_cb, g_object_ref (self));
}

void
dba_sql_document_save_state (DbaSqlDocument *self, JsonObject *state)
{
  GFile *file = dba_sql_document_get_file (self);
  gboolean is_draft = file == NULL || gtk_text_buffer_get_modified (GTK_TEXT_BUFFER (self));
  g_autofree char *uri = NULL;
  g_autofree char *text = NULL;
  int cursor = 0;

  /* Until the file has been read, the state is still as it was given. */
  if (self->waiting != NULL)
    return;

  uri = file != NULL ? g_file_get_uri (file) : NULL;
  text = is_draft ? dba_sql_document_dup_text (self) : NULL;
  g_object_get (self, "cursor-position", &cursor, NULL);

  json_object_set_string_member (state, "file", uri);
  json_object_set_string_member (state, "text", text);
  json_object_set_string_member (state, "base", self->base);
  json_object_set_int_member (state, "cursor", cursor);
}

GFile *
dba_sql_document_get_file (DbaSqlDocument *self)
{
  return gtk_source_file_get_location (self->file);
}

gboolean
dba_sql_document_is_loading (DbaSqlDocument *self)
{
  return self->waiting != NULL;
}

char *
dba_sql_document_dup_text (DbaSqlDocument *self)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (GTK_TEXT_BUFFER (self), &start, &end);
  return gtk_text_iter_get_text (&start, &end);
}

char *
dba_sql_document_dup_title (DbaSqlDocument *self)
{
  g_autofree char *opening = NULL;
  GtkTextIter start, end;

  if (dba_sql_document_get_file (self) != NULL)
    {
      opening = g_file_get_basename (dba_sql_document_get_file (self));
      return g_filename_display_name (opening);
    }

  gtk_text_buffer_get_start_iter (GTK_TEXT_BUFFER (self), &start);
  gtk_text_buffer_get_iter_at_offset (GTK_TEXT_BUFFER (self), &end, 8 * MAX_TITLE_CHARS);
  opening = g_strstrip (gtk_text_iter_get_text (&start, &end));
  if (g_str_has_prefix (opening, "--") || g_str_has_prefix (opening, "//") || *opening == '#')
    {
      opening[strcspn (opening, "\r\n")] = '\0';
      memset (opening, ' ', strspn (opening, "-/#"));
      g_strstrip (opening);
    }

  return *opening != '\0' ? dba_text_shorten (opening, MAX_TITLE_CHARS)
                          : g_strdup (_ ("New Query"));
}

void
dba_sql_document_save (DbaSqlDocument *self, gboolean overwrite_changes)
{
  g_autoptr (GtkSourceFileSaver) saver =
      gtk_source_file_saver_new (GTK_SOURCE_BUFFER (self), self->file);

  if (overwrite_changes)
    gtk_source_file_saver_set_flags (saver, GTK_SOURCE_FILE_SAVER_FLAGS_IGNORE_MODIFICATION_TIME);

  if (self->outdated && !overwrite_changes)
    fail_as_outdated (self);
  else
    start_saving (self, saver);
}

void
dba_sql_document_save_as (DbaSqlDocument *self, GFile *file)
{
  g_autoptr (GtkSourceFileSaver) saver =
      gtk_source_file_saver_new_with_target (GTK_SOURCE_BUFFER (self), self->file, file);

  /* The file chooser has asked about replacing it. */
  gtk_source_file_saver_set_flags (saver, GTK_SOURCE_FILE_SAVER_FLAGS_IGNORE_MODIFICATION_TIME);
  gtk_source_file_saver_set_encoding (saver, gtk_source_encoding_get_utf8 ());
  start_saving (self, saver);
}
