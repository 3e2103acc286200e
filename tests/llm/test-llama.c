/* The life of a real llama-server, which runs a file of random weights. */

#include "base/dba-error.h"
#include "llm/dba-llama.h"
#include "support/test-llm.h"
#include "support/test-support.h"

#include <glib/gstdio.h>
#include <signal.h>

typedef struct
{
  char *file;
  DbaModel *model;
  GString *statuses;
  int victim; /* a process to kill when the reply begins */
  GError *error;
} Fixture;

static DbaModel *
open_file (const char *file)
{
  return dba_model_new (&(DbaModelConfig){ dba_providers_find ("local"), .model = file }, NULL);
}

static void
set_up (Fixture *f, gconstpointer test)
{
  g_autofree char *script = dba_test_build_path ("llm/noise_model.py");
  int status = -1;

  f->file = dba_test_build_scratch_path ("a model.gguf");
  f->model = open_file (f->file);
  f->statuses = g_string_new (NULL);
  g_spawn_sync (NULL, (char *[]){ "python3", script, f->file, NULL }, NULL, G_SPAWN_SEARCH_PATH,
                NULL, NULL, NULL, NULL, &status, NULL);
  g_assert_cmpint (status, ==, 0);
}

static void
tear_down (Fixture *f, gconstpointer test)
{
  dba_llama_stop ();
  g_free (f->file);
  g_object_unref (f->model);
  g_string_free (f->statuses, TRUE);
  g_clear_error (&f->error);
}

static void
event_cb (DbaModelEvent event, const char *text, const char *url, gpointer user_data)
{
  Fixture *f = user_data;

  if (event == DBA_MODEL_EVENT_STATUS)
    g_string_append (f->statuses, text);
  if (event == DBA_MODEL_EVENT_TEXT && f->victim > 0)
    kill (f->victim, SIGKILL);
  if (event == DBA_MODEL_EVENT_TEXT)
    f->victim = 0;
}

static void
assert_replies (Fixture *f)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaMessage) reply = dba_test_model_ask (f->model, event_cb, f, NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpstr (reply->text, !=, "");
  g_assert_cmpint (reply->usage.output_tokens, ==, 16);
  g_assert_cmpfloat (reply->usage.cost, ==, 0);
}

static void
fail_to_reply (Fixture *f, const char *question)
{
  g_autoptr (DbaMessage) message = dba_message_new (DBA_MESSAGE_USER, question);
  g_autoptr (GPtrArray) messages = g_ptr_array_new ();
  DbaRequest request = { .messages = messages };

  g_ptr_array_add (messages, message);
  g_assert_null (dba_model_complete (f->model, &request, event_cb, f, NULL, &f->error));
}

/* Returns: the process that serves @file. */
static int
start_server (const char *file, char **out_folder)
{
  g_autofree char *path = dba_llama_acquire (file, NULL, NULL);
  g_autoptr (GSocketAddress) address = g_unix_socket_address_new (path);
  g_autoptr (GSocket) socket = g_socket_new (G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr (GCredentials) peer = NULL;

  g_assert_true (g_socket_connect (socket, address, NULL, NULL));
  peer = g_socket_get_credentials (socket, NULL);
  if (out_folder != NULL)
    *out_folder = g_path_get_dirname (path);

  dba_llama_release ();
  return g_credentials_get_unix_pid (peer, NULL);
}

static char *
read_process_file (int pid, const char *name)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);
  char *text = NULL;
  gsize length = 0;

  g_file_get_contents (path, &text, &length, NULL);
  for (gsize i = 0; i < length; i++)
    text[i] = text[i] ?: '\n';

  return text;
}

static gboolean
is_running (int pid)
{
  g_autofree char *status = read_process_file (pid, "status");

  return status != NULL && strstr (status, "(zombie)") == NULL;
}

static void
assert_ends (int pid)
{
  for (int i = 0; i < 3000 && is_running (pid); i++)
    g_usleep (10 * G_TIME_SPAN_MILLISECOND);

  g_assert_false (is_running (pid));
}

static void
test_replies (Fixture *f)
{
  g_autofree char *overlong = g_strnfill (20000, 'x');
  DbaModelTraits traits = { 0 };

  g_assert_true (dba_model_warm_up (f->model, event_cb, f, NULL, NULL));
  g_assert_true (dba_model_load_traits (f->model, &traits, NULL, NULL));
  assert_replies (f);
  g_assert_cmpstr (f->statuses->str, ==, "Loading the model…");
  g_assert_true (traits.small && !traits.calls_tools && dba_model_is_local (f->model));

  fail_to_reply (f, overlong);
  g_assert_error (f->error, DBA_ERROR, DBA_ERROR_PROMPT_TOO_LONG);
}

static void
test_private (Fixture *f)
{
  g_autofree char *folder = NULL;
  g_autofree char *environment = NULL;
  GStatBuf status;

  environment = read_process_file (start_server (f->file, &folder), "environ");
  dba_test_assert_holds (environment, "LLAMA_OFFLINE=1");
  g_assert_null (strstr (environment, DBA_TEST_KEY));
  g_assert_cmpint (g_stat (folder, &status), ==, 0);
  g_assert_cmpint (status.st_mode & 0777, ==, 0700);

  dba_llama_stop ();
  g_assert_false (g_file_test (folder, G_FILE_TEST_EXISTS));
}

static void
test_idle (Fixture *f)
{
  g_autofree char *socket = NULL;
  int pid = 0;

  g_setenv ("DBAGENT_LLAMA_IDLE_SECONDS", "1", TRUE);
  socket = dba_llama_acquire (f->file, NULL, NULL);
  g_unsetenv ("DBAGENT_LLAMA_IDLE_SECONDS");
  pid = start_server (f->file, NULL);

  g_usleep (2200 * G_TIME_SPAN_MILLISECOND);
  g_assert_true (is_running (pid));

  dba_llama_release ();
  assert_ends (pid);
  assert_replies (f);
}

static void
test_server_crashes (Fixture *f)
{
  kill (start_server (f->file, NULL), SIGKILL);

  f->victim = start_server (f->file, NULL);
  fail_to_reply (f, "Go on and on.");
  dba_test_assert_holds (f->error->message, "broke off");
  assert_replies (f);
}

static gpointer
start_server_cb (gpointer file)
{
  return GINT_TO_POINTER (start_server (file, NULL));
}

static void
test_other_model (Fixture *f)
{
  g_autofree char *other = dba_test_build_scratch_path ("other.gguf");
  int first = GPOINTER_TO_INT (g_thread_join (g_thread_new ("asker", start_server_cb, f->file)));

  /* It has outlived the thread that asked for it. */
  g_assert_cmpint (start_server (f->file, NULL), ==, first);

  g_assert_cmpint (link (f->file, other), ==, 0);
  g_assert_cmpint (start_server (other, NULL), !=, first);
  g_assert_false (is_running (first));
}

static void
test_damaged_file (Fixture *f)
{
  g_assert_cmpint (truncate (f->file, 30000), ==, 0);
  fail_to_reply (f, "Hello");
  dba_test_assert_holds (f->error->message, "could not load the model");
  dba_test_assert_holds (f->error->message, "corrupted or incomplete");
}

/* What the copy of this program does: it starts a server, and waits for its input to end. */
static int
hold_server (const char *file)
{
  g_print ("%d\n", start_server (file, NULL));
  fflush (stdout);
  return getchar () == EOF ? 0 : 1;
}

static void
end_holder (Fixture *f, gboolean abruptly)
{
  g_autoptr (GSubprocess) holder =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL,
                        "/proc/self/exe", "hold", f->file, NULL);
  char line[32] = "";
  int pid = 0;

  g_input_stream_read (g_subprocess_get_stdout_pipe (holder), line, sizeof line - 1, NULL, NULL);
  pid = g_ascii_strtoll (line, NULL, 10);
  g_assert_true (is_running (pid));

  if (abruptly)
    g_subprocess_force_exit (holder);
  else
    g_output_stream_close (g_subprocess_get_stdin_pipe (holder), NULL, NULL);
  g_assert_cmpint (g_subprocess_wait_check (holder, NULL, NULL), ==, !abruptly);
  assert_ends (pid);
}

static void
test_we_exit (Fixture *f)
{
  end_holder (f, FALSE);
}

static void
test_we_crash (Fixture *f)
{
  end_holder (f, TRUE);
}

/* The chat's server stays, for loading it again would take a large part of each turn. */
static void
test_embeds (Fixture *f)
{
  int chat = start_server (f->file, NULL);
  g_autoptr (GPtrArray) vectors = dba_model_embed (f->model, (const char *[]){ "one", "two", NULL },
                                                   NULL, NULL, NULL, &f->error);

  g_assert_no_error (f->error);
  g_assert_cmpuint (vectors->len, ==, 2);
  g_assert_cmpfloat (g_array_index ((GArray *) vectors->pdata[0], float, 0), !=,
                     g_array_index ((GArray *) vectors->pdata[1], float, 0));
  g_assert_true (is_running (chat));
  assert_replies (f);
}

static const struct Test
{
  const char *path;
  void (*run) (Fixture *f);
} tests[] = {
  { "/llama/replies", test_replies },
  { "/llama/embeds", test_embeds },
  { "/llama/private", test_private },
  { "/llama/idle", test_idle },
  { "/llama/server-crashes", test_server_crashes },
  { "/llama/other-model", test_other_model },
  { "/llama/damaged-file", test_damaged_file },
  { "/llama/we-exit", test_we_exit },
  { "/llama/we-crash", test_we_crash },
};

static void
run_with_server (Fixture *f, gconstpointer test)
{
  g_autofree char *program = dba_llama_find_program (NULL);

  if (program != NULL)
    ((const struct Test *) test)->run (f);
  else
    g_test_skip ("llama-server is not installed");
}

static void
test_cannot_start (Fixture *f, gconstpointer unused)
{
  g_autofree char *usual = g_strdup (g_getenv ("DBAGENT_LLAMA_SERVER") ?: "");

  g_setenv ("DBAGENT_LLAMA_SERVER", "no-such-llama-server", TRUE);
  fail_to_reply (f, "Hello");
  g_setenv ("DBAGENT_LLAMA_SERVER", usual, TRUE);
  dba_test_assert_holds (dba_error_get_hint (f->error), "llama.cpp");
  g_clear_error (&f->error);

  g_assert_true (g_file_set_contents (f->file, "<html>", -1, NULL));
  fail_to_reply (f, "Hello");
  dba_test_assert_holds (f->error->message, "not a model in the GGUF format");
  g_clear_error (&f->error);

  g_unlink (f->file);
  fail_to_reply (f, "Hello");
  g_assert_error (f->error, DBA_ERROR, DBA_ERROR_NO_MODEL);
}

int
main (int argc, char *argv[])
{
  if (argc == 3 && g_str_equal (argv[1], "hold"))
    return hold_server (argv[2]);

  dba_test_init (&argc, &argv);
  /* The crash leaves its folder behind. */
  g_setenv ("TMPDIR", g_get_home_dir (), TRUE);
  g_setenv ("OPENAI_API_KEY", DBA_TEST_KEY, TRUE);
  g_setenv ("PGPASSWORD", DBA_TEST_KEY, TRUE);

  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    g_test_add (tests[i].path, Fixture, &tests[i], set_up, run_with_server, tear_down);
  g_test_add ("/llama/cannot-start", Fixture, NULL, set_up, test_cannot_start, tear_down);

  return g_test_run ();
}
