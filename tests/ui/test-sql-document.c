#include "base/dba-json.h"
#include "support/test-support.h"
#include "ui/editor/dba-sql-document.h"
#include "ui/editor/dba-sql-edits.h"

#include <adwaita.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define COUNT_LEAKS(count) ((count) ? __lsan_enable () : __lsan_disable ())
#else
#define COUNT_LEAKS(count)
#endif

#define BYTES(literal) literal, sizeof (literal) - 1

typedef struct
{
  DbaSqlDocument *document;
  char *path;
  GError *error;
  gboolean settled;
} Fixture;

static void
file_changed_cb (Fixture *self)
{
  self->settled = TRUE;
}

static void
failed_cb (Fixture *self, const GError *error)
{
  self->error = g_error_copy (error);
  self->settled = TRUE;
}

static void
settle (Fixture *self)
{
  while (!self->settled)
    g_main_context_iteration (NULL, TRUE);
  self->settled = FALSE;
}

static void
restore (Fixture *self, JsonObject *state)
{
  g_clear_object (&self->document);
  self->document = g_object_new (DBA_TYPE_SQL_DOCUMENT, NULL);
  g_signal_connect_swapped (self->document, "file-changed", G_CALLBACK (file_changed_cb), self);
  g_signal_connect_swapped (self->document, "failed", G_CALLBACK (failed_cb), self);
  dba_sql_document_restore (self->document, state);
  settle (self);
}

static void
open_bytes (Fixture *self, const char *bytes, gssize length)
{
  g_autoptr (JsonObject) state = json_object_new ();
  g_autofree char *uri = NULL;

  self->path = dba_test_build_scratch_path ("script.sql");
  uri = g_filename_to_uri (self->path, NULL, NULL);
  g_assert_true (g_file_set_contents (self->path, bytes, length, NULL));
  dba_json_set_string (state, "file", uri);
  if (g_utf8_validate (bytes, length, NULL))
    restore (self, state);
  else
    {
      /* GtkSourceView 5.6 leaks the text that it converts. */
      COUNT_LEAKS (FALSE);
      restore (self, state);
      COUNT_LEAKS (TRUE);
    }
}

static void
tear_down (Fixture *self, gconstpointer unused)
{
  g_clear_object (&self->document);
  g_clear_error (&self->error);
  g_free (self->path);
}

static void
assert_text (Fixture *self, const char *expected)
{
  g_autofree char *text = dba_sql_document_dup_text (self->document);

  g_assert_cmpstr (text, ==, expected);
}

static void
assert_file (Fixture *self, const char *expected, gsize expected_length)
{
  g_autofree char *bytes = NULL;
  gsize length = 0;

  g_assert_true (g_file_get_contents (self->path, &bytes, &length, NULL));
  g_assert_cmpmem (bytes, length, expected, expected_length);
}

/* Each is the same two lines, as some program saves them. */
static const struct Saved
{
  const char *path, *bytes;
  gsize length;
  gboolean loses_mark;
} files[] = {
  { "/document/file/utf-8", BYTES ("'é€'\n;\n") },
  { "/document/file/crlf", BYTES ("'é€'\r\n;\r\n") },
  { "/document/file/cr", BYTES ("'é€'\r;\r") },
  { "/document/file/byte-order-mark", BYTES ("\xEF\xBB\xBF'é€'\n;\n"), .loses_mark = TRUE },
  { "/document/file/windows-1252", BYTES ("'\xE9\x80'\r\n;\r\n") },
  { "/document/file/utf-16", BYTES ("\xFF\xFE'\0\xE9\0\xAC\x20'\0\r\0\n\0;\0\r\0\n\0") },
};

/* As glibc's iconv does. GNU libiconv, which conda-forge's GLib uses, does not. */
static gboolean
writes_little_endian (void)
{
  g_autofree char *bytes = g_convert ("a", 1, "UTF-16", "UTF-8", NULL, NULL, NULL);

  return bytes[0] == '\xFF';
}

static void
test_file (Fixture *self, gconstpointer data)
{
  const struct Saved *saved = data;
  gsize mark = saved->loses_mark ? 3 : 0;

  open_bytes (self, saved->bytes, saved->length);
  g_assert_no_error (self->error);
  assert_text (self, "'é€'\n;");

  dba_sql_document_save (self->document, FALSE);
  settle (self);
  g_assert_no_error (self->error);
  if (saved->bytes[0] == '\xFF' && !writes_little_endian ())
    g_test_skip ("This iconv writes UTF-16 in the other byte order");
  else
    assert_file (self, saved->bytes + mark, saved->length - mark);
}

/* The file is read in pieces, and some of its line ends fall across two. */
static void
test_many_line_ends (Fixture *self, gconstpointer unused)
{
  g_autoptr (GString) saved = g_string_new (NULL);

  for (int i = 0; i < 10000; i++)
    g_string_append (saved, ";\r\n");
  open_bytes (self, saved->str, saved->len);

  g_string_replace (saved, "\r", "", 0);
  assert_text (self, g_strchomp (saved->str));
}

static void
test_too_large (Fixture *self, gconstpointer filler)
{
  g_autofree char *text =
      g_strnfill (*(const char *) filler == '\n' ? 10000001 : 100001, *(const char *) filler);

  open_bytes (self, text, -1);
  g_assert_error (self->error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE);
  g_assert_null (dba_sql_document_get_file (self->document));
}

static void
test_not_text (Fixture *self, gconstpointer unused)
{
  open_bytes (self, BYTES ("SQLite format 3\0\x10\0\x81\x8D\0\xD8\0\xD8\1"));
  g_assert_error (self->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA);
  g_assert_null (dba_sql_document_get_file (self->document));
}

static void
test_character_beyond_encoding (Fixture *self, gconstpointer unused)
{
  open_bytes (self, BYTES ("'\xE9' AS letter\n"));
  gtk_text_buffer_insert_at_cursor (GTK_TEXT_BUFFER (self->document), "日", -1);
  dba_sql_document_save (self->document, FALSE);
  settle (self);

  g_assert_error (self->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA);
  assert_file (self, BYTES ("'\xE9' AS letter\n"));
}

static void
test_file_changed_under_draft (Fixture *self, gconstpointer unused)
{
  g_autoptr (JsonObject) state = json_object_new ();

  open_bytes (self, BYTES ("first\n"));
  gtk_text_buffer_insert_at_cursor (GTK_TEXT_BUFFER (self->document), "my ", -1);
  dba_sql_document_save_state (self->document, state);
  g_assert_true (g_file_set_contents (self->path, "theirs\n", -1, NULL));

  restore (self, state);
  assert_text (self, "my first");
  dba_sql_document_save (self->document, FALSE);
  settle (self);
  g_assert_error (self->error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG);
  assert_file (self, BYTES ("theirs\n"));

  dba_sql_document_save (self->document, TRUE);
  settle (self);
  assert_file (self, BYTES ("my first\n"));
}

static void
test_toggle_comment (Fixture *self, gconstpointer unused)
{
  const char *steps[] = { "-- a\n\n  -- -- b", "a\n\n  -- b" };
  GtkTextIter start, end;

  open_bytes (self, BYTES ("a\n\n  -- b\n"));
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      gtk_text_buffer_get_bounds (GTK_TEXT_BUFFER (self->document), &start, &end);
      gtk_text_buffer_select_range (GTK_TEXT_BUFFER (self->document), &start, &end);
      dba_sql_edits_toggle_comment (GTK_TEXT_BUFFER (self->document), &dba_dialect_sqlite);
      assert_text (self, steps[i]);
    }
}

static void
add (const char *path, gconstpointer data, void (*test) (Fixture *, gconstpointer))
{
  g_test_add (path, Fixture, data, NULL, test, tear_down);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  /* Mesa leaks as it is unloaded. */
  g_setenv ("GDK_DEBUG", "gl-disable", TRUE);
  adw_init ();
  gtk_source_init ();

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    add (files[i].path, &files[i], test_file);
  add ("/document/file/many-line-ends", NULL, test_many_line_ends);
  add ("/document/refused/large", "\n", test_too_large);
  add ("/document/refused/long-line", "x", test_too_large);
  add ("/document/refused/not-text", NULL, test_not_text);
  add ("/document/character-beyond-encoding", NULL, test_character_beyond_encoding);
  add ("/document/file-changed-under-draft", NULL, test_file_changed_under_draft);
  add ("/document/toggle-comment", NULL, test_toggle_comment);

  return g_test_run ();
}
