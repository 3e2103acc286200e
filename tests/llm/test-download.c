/* Model files, fetched from a hub on loopback that misbehaves. */

#include "base/dba-error.h"
#include "llm/dba-download.h"
#include "llm/dba-local.h"
#include "support/test-llm.h"
#include "support/test-support.h"

#include <signal.h>
#include <sys/resource.h>

#define SOURCE "maker/tiny-GGUF/tiny.gguf"
#define FILE_ROUTE "GET /maker/tiny-GGUF/resolve/main/tiny.gguf"
#define FIRST_HALF "GGUF456789"
#define SECOND_HALF "abcdefghij"
#define WHOLE FIRST_HALF SECOND_HALF

typedef struct
{
  DbaTestHttp *hub;
  DbaDownload *download;
  GCancellable *cancellable; /* if set, the first progress cancels it */
  goffset reported;
  GError *error;
} Fixture;

static void
set_up (Fixture *f, gconstpointer data)
{
  f->hub = dba_test_http_new ();
  g_setenv ("HF_ENDPOINT", dba_test_http_get_url (f->hub), TRUE);
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  dba_local_remove ("tiny", NULL);
  dba_test_http_free (f->hub);
  g_clear_pointer (&f->download, dba_download_free);
  g_clear_object (&f->cancellable);
  g_clear_error (&f->error);
}

static void
prepare (Fixture *f, const char *name, goffset size)
{
  g_autofree char *sum = g_compute_checksum_for_string (G_CHECKSUM_SHA256, WHOLE, -1);
  g_autofree char *facts = g_strdup_printf (
      "Location: /store\r\nX-Linked-ETag: \"%s\"\r\nX-Linked-Size: %" G_GOFFSET_FORMAT "\r\n", sum,
      size);

  g_clear_pointer (&f->download, dba_download_free);
  g_clear_error (&f->error);
  dba_test_http_add (f->hub, (DbaTestResponse){ "HEAD", 302, NULL, facts });
  f->download = dba_download_prepare (name, NULL, &f->error);
  g_assert_no_error (f->error);
}

static void
offer (Fixture *f, guint status, const char *body)
{
  dba_test_http_add (f->hub, (DbaTestResponse){ FILE_ROUTE, status, body });
}

static void
progress_cb (goffset done, goffset size, gpointer user_data)
{
  Fixture *f = user_data;

  f->reported = done;
  g_cancellable_cancel (f->cancellable);
}

static gboolean
run (Fixture *f)
{
  prepare (f, SOURCE, strlen (WHOLE));
  return dba_download_run (f->download, progress_cb, f, f->cancellable, &f->error);
}

static void
assert_arrives (Fixture *f)
{
  g_autofree char *text = NULL;

  run (f);
  g_assert_no_error (f->error);
  g_assert_true (g_file_get_contents (f->download->path, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, WHOLE);
  g_assert_cmpint (f->reported, ==, strlen (WHOLE));
  g_assert_cmpint (dba_local_measure_partial ("tiny"), ==, 0);
}

static void
assert_resumes (Fixture *f)
{
  guint index = dba_test_http_count (f->hub, FILE_ROUTE);

  g_assert_false (dba_local_is_installed ("tiny"));
  offer (f, 206, SECOND_HALF);
  assert_arrives (f);
  g_assert_cmpint (f->download->present, ==, strlen (FIRST_HALF));
  g_assert_cmpstr (soup_message_headers_get_one (
                       dba_test_http_get (f->hub, FILE_ROUTE, index)->headers, "Range"),
                   ==, "bytes=10-");
}

static void
test_from_store (Fixture *f, gconstpointer data)
{
  dba_test_http_add (f->hub, (DbaTestResponse){ FILE_ROUTE, 302, NULL, "Location: /store\r\n" });
  dba_test_http_add (f->hub, (DbaTestResponse){ "GET /store", 200, WHOLE });
  assert_arrives (f);

  /* The hub has nothing more to give, and need not. */
  assert_arrives (f);
  g_assert_cmpint (f->download->present, ==, f->download->size);
}

static void
test_cut (Fixture *f, gconstpointer data)
{
  dba_test_http_add (f->hub,
                     (DbaTestResponse){ FILE_ROUTE, 200, FIRST_HALF, "Content-Length: 20\r\n" });
  offer (f, 206, SECOND_HALF);
  assert_arrives (f);
}

static void
test_range_ignored (Fixture *f, gconstpointer data)
{
  offer (f, 200, FIRST_HALF);
  offer (f, 200, WHOLE);
  assert_arrives (f);
}

static void
test_hub_goes_away (Fixture *f, gconstpointer data)
{
  offer (f, 200, FIRST_HALF);
  for (int i = 0; i < 3; i++)
    offer (f, 503, NULL);

  g_assert_false (run (f));
  dba_test_assert_holds (f->error->message, "will continue from there next time");
  assert_resumes (f);
}

static void
test_cancelled (Fixture *f, gconstpointer data)
{
  f->cancellable = g_cancellable_new ();
  dba_test_http_add (f->hub, (DbaTestResponse){ FILE_ROUTE, 200, FIRST_HALF, .held = TRUE });

  g_assert_false (run (f));
  g_assert_error (f->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_object (&f->cancellable);
  assert_resumes (f);
}

static void
test_wrong_checksum (Fixture *f, gconstpointer data)
{
  offer (f, 200, FIRST_HALF FIRST_HALF);

  g_assert_false (run (f));
  dba_test_assert_holds (f->error->message, "does not match its checksum");
  g_assert_false (dba_local_is_installed ("tiny"));
  g_assert_cmpint (dba_local_measure_partial ("tiny"), ==, 0);
}

static void
test_no_room (Fixture *f, gconstpointer data)
{
  prepare (f, SOURCE, G_MAXINT64);

  g_assert_false (dba_download_run (f->download, NULL, NULL, NULL, &f->error));
  g_assert_error (f->error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
  dba_test_assert_holds (f->error->message, "needs 9.2");
  g_assert_cmpuint (dba_test_http_count (f->hub, "GET"), ==, 0);
}

/* A limit on the size of files makes a write fail midway as a full disk does, with no mount. */
static void
test_disk_fills (Fixture *f, gconstpointer data)
{
  struct rlimit usual;
  gboolean done = FALSE;

  offer (f, 200, WHOLE);
  signal (SIGXFSZ, SIG_IGN);
  getrlimit (RLIMIT_FSIZE, &usual);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ strlen (FIRST_HALF), usual.rlim_max });
  done = run (f);
  setrlimit (RLIMIT_FSIZE, &usual);

  g_assert_false (done);
  dba_test_assert_holds (f->error->message, g_strerror (EFBIG));
  g_assert_cmpuint (dba_test_http_count (f->hub, "GET"), ==, 1);
  assert_resumes (f);
}

static void
start_second_cb (goffset done, goffset size, gpointer user_data)
{
  Fixture *f = user_data;

  if (f->error == NULL)
    dba_download_run (f->download, NULL, NULL, NULL, &f->error);
}

static void
test_twice_at_once (Fixture *f, gconstpointer data)
{
  prepare (f, SOURCE, strlen (WHOLE));
  offer (f, 200, WHOLE);

  g_assert_true (dba_download_run (f->download, start_second_cb, f, NULL, NULL));
  g_assert_error (f->error, G_IO_ERROR, G_IO_ERROR_BUSY);
}

static void
test_names (Fixture *f, gconstpointer data)
{
  const char *const right[] = { SOURCE, " " SOURCE "\n",
                                "https://hub.invalid/maker/tiny-GGUF/blob/main/tiny.gguf",
                                "https://hub.invalid/maker/tiny-GGUF/resolve/main/tiny.gguf?a=b" };
  const char *const wrong[] = { "", "tiny", "maker/tiny-GGUF", "a/b/../tiny.gguf", "a/b/tiny.bin" };

  for (gsize i = 0; i < G_N_ELEMENTS (right); i++)
    {
      prepare (f, right[i], 1);
      g_assert_cmpstr (f->download->model, ==, "tiny");
      g_assert_true (g_str_has_suffix (f->download->url, FILE_ROUTE + strlen ("GET ")));
    }

  for (const DbaLocalModel *const *model = dba_local_get_catalog (); *model != NULL; model++)
    {
      prepare (f, (*model)->id, 1);
      g_assert_cmpstr (f->download->model, ==, (*model)->id);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (wrong); i++)
    {
      g_assert_null (dba_download_prepare (wrong[i], NULL, &f->error));
      g_assert_error (f->error, DBA_ERROR, DBA_ERROR_USAGE);
      g_clear_error (&f->error);
    }
}

static void
test_renamed (Fixture *f, gconstpointer data)
{
  dba_test_http_add (f->hub, (DbaTestResponse){ "HEAD", 307, NULL, "Location: /new/name\r\n" });
  prepare (f, NULL, 1);

  g_assert_cmpstr (f->download->model, ==, dba_local_recommend ()->id);
  g_assert_true (g_str_has_suffix (f->download->url, "/new/name"));
}

static void
test_not_offered (Fixture *f, gconstpointer data)
{
  g_assert_null (dba_download_prepare (SOURCE, NULL, &f->error));
  g_assert_error (f->error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
  g_clear_error (&f->error);

  dba_test_http_add (f->hub, (DbaTestResponse){ "HEAD", 200, NULL, "Content-Length: 20\r\n" });
  g_assert_null (dba_download_prepare (SOURCE, NULL, &f->error));
  dba_test_assert_holds (f->error->message, "no size and checksum");
}

static void
test_remove_stays_in_folder (Fixture *f, gconstpointer data)
{
  g_autofree char *own = dba_test_build_scratch_path ("own.gguf");

  g_assert_true (g_file_set_contents (own, WHOLE, -1, NULL));
  g_assert_false (dba_local_remove (own, &f->error));
  g_assert_true (dba_local_is_installed (own));
}

int
main (int argc, char *argv[])
{
  static const struct
  {
    const char *path;
    void (*run) (Fixture *, gconstpointer);
  } tests[] = {
    { "/download/from-store", test_from_store },
    { "/download/cut", test_cut },
    { "/download/range-ignored", test_range_ignored },
    { "/download/hub-goes-away", test_hub_goes_away },
    { "/download/cancelled", test_cancelled },
    { "/download/wrong-checksum", test_wrong_checksum },
    { "/download/no-room", test_no_room },
    { "/download/disk-fills", test_disk_fills },
    { "/download/twice-at-once", test_twice_at_once },
    { "/download/names", test_names },
    { "/download/renamed", test_renamed },
    { "/download/not-offered", test_not_offered },
    { "/download/remove-stays-in-folder", test_remove_stays_in_folder },
  };

  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    g_test_add (tests[i].path, Fixture, NULL, set_up, tests[i].run, tear_down);

  return g_test_run ();
}
