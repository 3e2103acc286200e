/* libcsv pushes fields, and our readers pull records, so one chunk's worth is kept between them. */

#include "table/csv/dba-csv-records.h"

#include "base/dba-error.h"

#include <csv.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define CHUNK_BYTES 65536
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct
{
  guint first_field;
  guint n_fields;
  guint64 line;
} Span;

typedef struct
{
  guint32 offset;
  guint32 length; /* G_MAXUINT32 for NULL */
} Field;

struct _DbaCsvRecords
{
  GInputStream *file;
  GInputStream *decoded;
  GCancellable *cancellable;
  char *encoding;
  goffset size;
  struct csv_parser parser;
  gboolean has_begun;
  gboolean has_ended;
  GError *failure; /* waits until the records before it have been read */

  GString *text;
  Field *fields;
  guint n_fields;
  guint n_allocated;
  GArray *spans;
  guint n_given;

  /* Of the record that is being parsed. */
  guint first_field;
  guint64 line;
  int last_end;

  DbaCsvRecord record;
  DbaCell cells[DBA_CSV_MAX_COLUMNS];
  char chunk[CHUNK_BYTES];
};

gboolean
dba_csv_fail (GError **error, guint64 line, const char *format, ...)
{
  g_autofree char *cause = NULL;
  va_list arguments;

  va_start (arguments, format);
  cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("Line %llu: %s"), (unsigned long long) line,
               cause);

  return FALSE;
}

/* It is read more than once, which a pipe cannot be. */
static gboolean
check_file (const char *path, goffset *size, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);
  GStatBuf status;

  if (g_stat (path, &status) != 0)
    g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("Cannot open “%s”: %s"), shown,
                 g_strerror (errno));
  else if (!S_ISREG (status.st_mode))
    g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED,
                 _ ("“%s” is a folder, a pipe or a device, not a file."), shown);
  else
    {
      *size = status.st_size;
      return TRUE;
    }

  return FALSE;
}

DbaCsvRecords *
dba_csv_records_new (const char *path, const char *encoding, char delimiter, char quote,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (GCharsetConverter) converter =
      g_charset_converter_new ("UTF-8", encoding ?: "UTF-8", NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  GFileInputStream *stream = NULL;
  DbaCsvRecords *self = NULL;
  goffset size = 0;

  if (converter == NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("There is no encoding “%s”."), encoding);
      dba_error_set_hint (error, _ ("Usual ones are UTF-8, WINDOWS-1252 and UTF-16."));
      return NULL;
    }
  if (!check_file (path, &size, error) || (stream = g_file_read (file, cancellable, error)) == NULL)
    return NULL;

  self = g_new0 (DbaCsvRecords, 1);
  self->file = G_INPUT_STREAM (stream);
  self->decoded = encoding != NULL
                      ? g_converter_input_stream_new (self->file, G_CONVERTER (converter))
                      : g_object_ref (self->file);
  self->encoding = g_strdup (encoding ?: "UTF-8");
  self->size = size;
  self->text = g_string_sized_new (CHUNK_BYTES);
  self->spans = g_array_new (FALSE, FALSE, sizeof (Span));
  self->line = 1;
  self->record.cells = self->cells;
  g_set_object (&self->cancellable, cancellable);

  csv_init (&self->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim (&self->parser, delimiter);
  csv_set_quote (&self->parser, quote);
  csv_set_blk_size (&self->parser, CHUNK_BYTES);

  return self;
}

void
dba_csv_records_free (DbaCsvRecords *self)
{
  csv_free (&self->parser);
  g_object_unref (self->decoded);
  g_object_unref (self->file);
  g_clear_object (&self->cancellable);
  g_clear_error (&self->failure);
  g_string_free (self->text, TRUE);
  g_array_unref (self->spans);
  g_free (self->encoding);
  g_free (self->fields);
  g_free (self);
}

/* There is room, as parse_chunk() makes enough for a chunk of nothing but delimiters. */
static void
field_cb (void *text, size_t length, void *data)
{
  DbaCsvRecords *self = data;

  self->fields[self->n_fields++] = (Field){ self->text->len, text != NULL ? length : G_MAXUINT32 };
  memcpy (self->text->str + self->text->len, text ?: "", length);
  self->text->len += length;
}

static gsize
get_pending_offset (DbaCsvRecords *self)
{
  return self->first_field < self->n_fields ? self->fields[self->first_field].offset
                                            : self->text->len;
}

static guint64
count_lines (const char *text, gsize length)
{
  const char *end = text + length;
  guint64 n_lines = 0;

  for (; (text = memchr (text, '\n', end - text)) != NULL; text++)
    n_lines++;

  return n_lines;
}

static guint64
count_pending_lines (DbaCsvRecords *self)
{
  gsize offset = get_pending_offset (self);

  return count_lines (self->text->str + offset, self->text->len - offset);
}

static void
record_cb (int end, void *data)
{
  DbaCsvRecords *self = data;
  Span span = { self->first_field, self->n_fields - self->first_field, self->line };
  gboolean completes_crlf = span.n_fields == 0 && end == '\n' && self->last_end == '\r';

  self->last_end = end;
  if (completes_crlf)
    return;

  g_array_append_val (self->spans, span);
  self->line += 1 + count_pending_lines (self);
  self->first_field = self->n_fields;
}

/* Keeps only the fields of the record that is not yet whole. */
static void
make_room (DbaCsvRecords *self)
{
  gsize offset = get_pending_offset (self);
  gsize length = self->text->len - offset;

  self->n_fields -= self->first_field;
  for (guint i = 0; i < self->n_fields; i++)
    {
      self->fields[i] = self->fields[self->first_field + i];
      self->fields[i].offset -= offset;
    }
  memmove (self->text->str, self->text->str + offset, length);
  g_string_set_size (self->text, length + self->parser.entry_pos + CHUNK_BYTES);
  self->text->len = length;

  if (self->n_allocated <= self->n_fields + CHUNK_BYTES)
    {
      self->n_allocated = self->n_fields + CHUNK_BYTES + DBA_CSV_MAX_COLUMNS;
      self->fields = g_renew (Field, self->fields, self->n_allocated);
    }
  g_array_set_size (self->spans, 0);
  self->first_field = self->n_given = 0;
}

/* A quote inside a bare field, as in 5" nail, is text. One inside a quoted field is refused, as
 * the field would go on to swallow the rows after it. */
static gboolean
parse (DbaCsvRecords *self, const char *text, gsize length)
{
  struct csv_parser *parser = &self->parser;
  int options = csv_get_opts (parser);
  gsize done = 0;

  while ((done += csv_parse (parser, text + done, length - done, field_cb, record_cb, self))
         < length)
    {
      if (parser->quoted || csv_error (parser) != CSV_EPARSE)
        return dba_csv_fail (&self->failure, self->line,
                             _ ("A quoted value is not closed, or a quote inside it is not "
                                "doubled."));

      csv_set_opts (parser, options & ~CSV_STRICT);
      done += csv_parse (parser, text + done, 1, field_cb, record_cb, self);
      csv_set_opts (parser, options);
    }

  return TRUE;
}

static void
fail_to_read (DbaCsvRecords *self, GError *cause)
{
  const char *field = (const char *) self->parser.entry_buf ?: "";

  if (!g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_INVALID_DATA)
      && !g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    {
      self->failure = g_error_copy (cause);
      return;
    }

  dba_csv_fail (&self->failure,
                self->line + count_pending_lines (self)
                    + count_lines (field, self->parser.entry_pos),
                _ ("The bytes here are not text in the encoding %s."), self->encoding);
  dba_error_set_details (&self->failure, "encoding", 0);
  dba_error_set_hint (&self->failure,
                      _ ("Choose the encoding that the file was saved in, such as WINDOWS-1252 or "
                         "UTF-16, or save it again as CSV in UTF-8."));
}

static gboolean
fail_too_wide (GError **error, guint64 line)
{
  return dba_csv_fail (error, line, _ ("A row can have at most %d columns."), DBA_CSV_MAX_COLUMNS);
}

/* To convert UTF-8 into itself took a tenth of an import, so it is only checked. Gives the length
 * that is valid, after reading the rest of a character that the chunk cuts. */
static gsize
check_utf8 (DbaCsvRecords *self, gsize length, GError **error)
{
  const char *end = self->chunk;

  while (!g_utf8_validate_len (end, self->chunk + length - end, &end))
    if (*end == '\0')
      end++;
    else if (self->chunk + length - end < 4
             && g_input_stream_read (self->file, self->chunk + length, 1, NULL, NULL) == 1)
      length++;
    else
      {
        g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "");
        break;
      }

  return end - self->chunk;
}

static void
parse_chunk (DbaCsvRecords *self)
{
  g_autoptr (GError) cause = NULL;
  gsize length = 0;
  gsize skipped = 0;

  make_room (self);
  if (self->n_fields > DBA_CSV_MAX_COLUMNS)
    {
      fail_too_wide (&self->failure, self->line);
      return;
    }
  if (self->text->len + self->parser.entry_pos > DBA_CSV_MAX_RECORD_BYTES)
    {
      dba_csv_fail (&self->failure, self->line,
                    _ ("The row is longer than %d MB. A quote may not be closed."),
                    DBA_CSV_MAX_RECORD_BYTES / 1000000);
      return;
    }

  /* A character must fit whole, so the chunk is not filled to its last byte. */
  for (gssize n = 1; n > 0 && length < CHUNK_BYTES - 64; length += MAX (n, 0))
    {
      n = g_input_stream_read (self->decoded, self->chunk + length, CHUNK_BYTES - 4 - length,
                               self->cancellable, &cause);
      self->has_ended = n == 0;
    }
  if (self->decoded == self->file && cause == NULL)
    length = check_utf8 (self, length, &cause);
  if (!self->has_begun && length >= 3 && memcmp (self->chunk, BYTE_ORDER_MARK, 3) == 0)
    skipped = 3;
  self->has_begun = TRUE;

  if (!parse (self, self->chunk + skipped, length - skipped))
    return;
  if (cause != NULL)
    fail_to_read (self, cause);
  else if (self->has_ended && csv_fini (&self->parser, field_cb, record_cb, self) != 0)
    dba_csv_fail (&self->failure, self->line, _ ("A quote is opened and never closed."));
}

DbaCsvRecord *
dba_csv_records_next (DbaCsvRecords *self, GError **error)
{
  const Span *span = NULL;

  while (self->n_given == self->spans->len)
    {
      if (self->failure != NULL)
        g_propagate_error (error, g_error_copy (self->failure));
      if (self->failure != NULL || self->has_ended)
        return NULL;
      parse_chunk (self);
    }

  span = &g_array_index (self->spans, Span, self->n_given++);
  if (span->n_fields > DBA_CSV_MAX_COLUMNS)
    {
      fail_too_wide (error, span->line);
      return NULL;
    }

  for (guint i = 0; i < span->n_fields; i++)
    {
      const Field *field = &self->fields[span->first_field + i];

      self->cells[i] = field->length == G_MAXUINT32 ? (DbaCell){ 0 }
                                                    : (DbaCell){ self->text->str + field->offset,
                                                                 field->length, DBA_KIND_TEXT };
    }
  self->record.n_cells = span->n_fields;
  self->record.line = span->line;

  return &self->record;
}

int
dba_csv_records_get_per_mille (DbaCsvRecords *self)
{
  return MIN (1000 * g_seekable_tell (G_SEEKABLE (self->file)) / MAX (self->size, 1), 1000);
}
