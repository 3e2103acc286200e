#include "llm/dba-llama.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "base/dba-http.h"
#include "llm/dba-local.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define IDLE_SECONDS 600
#define LOAD_SECONDS 600
#define POLL_SECONDS 0.05

/* An embedding model's input must fit in one batch. */
#define EMBEDDING_TOKENS "2048"

typedef struct _Server Server;

/* The place of one server. With --embeddings it cannot chat, so there is a place for each job. */
typedef struct
{
  Server *current; /* NULL once it has ended */
  guint users;
} Slot;

/* Shared by its keeper thread and its users, under the lock. */
struct _Server
{
  Slot *slot;
  char *model_path;
  GStrv argv;
  char *folder; /* mode 0700; holds the socket and the log */
  char *socket_path;
  char *log_path;
  gint64 idle_limit;
  gint64 last_used;
  gboolean ready;
  gboolean stopping;
  GError *error; /* why it has ended */
};

static GMutex lock;
static GCond changed;
static Slot chat, embeddings;

char *
dba_llama_find_program (GError **error)
{
  const char *chosen = g_getenv ("DBAGENT_LLAMA_SERVER");
  g_autofree char *own = dba_files_build_data_path ("llama/bin/llama-server");
  char *program = NULL;

  if (chosen != NULL && *chosen != '\0')
    program = g_find_program_in_path (chosen);
  else
    program = g_find_program_in_path ("llama-server") ?: g_find_program_in_path (own);

  if (program == NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_NO_MODEL,
                           _ ("Local models need llama-server, which was not found"));
      dba_error_set_hint (error,
                          _ ("Install the llama.cpp package of your distribution, conda-forge "
                             "or Homebrew, or set DBAGENT_LLAMA_SERVER to the program."));
    }

  return program;
}

static void
server_clear (gpointer data)
{
  Server *self = data;

  g_free (self->model_path);
  g_strfreev (self->argv);
  g_free (self->folder);
  g_free (self->socket_path);
  g_free (self->log_path);
  g_clear_error (&self->error);
}

static void
server_unref (Server *self)
{
  g_atomic_rc_box_release_full (self, server_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Server, server_unref)

/* LLAMA_* variables could switch on the server's own file tools, and it has no use for keys. Its
 * newer settings go by variable, because an older build ignores those but refuses unknown flags. */
static GStrv
build_environment (void)
{
  g_auto (GStrv) inherited = g_get_environ ();
  g_autoptr (GStrvBuilder) kept = g_strv_builder_new ();

  for (char **entry = inherited; *entry != NULL; entry++)
    if (!g_regex_match_simple ("^(LLAMA_|DBAGENT_|[^=]*(KEY|TOKEN|SECRET|PASSWORD|PWD|URL))",
                               *entry, G_REGEX_RAW, 0))
      g_strv_builder_add (kept, *entry);

  g_strv_builder_add_many (kept, "LLAMA_OFFLINE=1", "LLAMA_ARG_UI=0", "LLAMA_ARG_CACHE_RAM=512",
                           NULL);
  return g_strv_builder_end (kept);
}

/* In the child. Its own process group spares it the terminal's Ctrl+C, which only cancels a turn.
 */
static void
die_with_parent (gpointer parent)
{
  setpgid (0, 0);
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  if (getppid () != GPOINTER_TO_INT (parent))
    _exit (1);
}

static GPid
spawn (Server *self, GError **error)
{
  g_auto (GStrv) environment = build_environment ();
  int log = g_open (self->log_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  GPid pid = 0;

  g_spawn_async_with_fds (NULL, self->argv, environment, G_SPAWN_DO_NOT_REAP_CHILD, die_with_parent,
                          GINT_TO_POINTER (getpid ()), &pid, -1, log, log, error);
  if (log >= 0)
    g_close (log, NULL);

  return pid;
}

/* The first complaint in the log is the cause; the later ones follow from it. */
static GError *
explain_exit (Server *self)
{
  g_autoptr (GRegex) complaint =
      g_regex_new ("^.*(error|failed|invalid).*$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *log = NULL;
  g_autofree char *line = NULL;
  g_autofree char *cause = NULL;

  if (g_file_get_contents (self->log_path, &log, NULL, NULL)
      && g_regex_match (complaint, log, 0, &match))
    line = g_match_info_fetch (match, 0);

  cause = g_utf8_make_valid (line ?: _ ("it may have run out of memory"), -1);
  return g_error_new (DBA_ERROR, DBA_ERROR_MODEL, _ ("llama-server could not load the model: %s"),
                      cause);
}

static gboolean
is_wanted (Server *self)
{
  return !self->stopping
         && (self->slot->users > 0 || g_get_monotonic_time () - self->last_used < self->idle_limit);
}

/* Returns: whether the server ended by itself. */
static gboolean
watch (Server *self, GPid pid)
{
  gboolean ended = FALSE;

  g_mutex_lock (&lock);
  while (is_wanted (self) && !(ended = waitpid (pid, NULL, WNOHANG) != 0))
    g_cond_wait_until (&changed, &lock,
                       g_get_monotonic_time () + G_TIME_SPAN_SECOND / (self->ready ? 1 : 20));
  self->stopping = TRUE;
  g_mutex_unlock (&lock);

  return ended;
}

/* The kernel sends the death signal when the *thread* that forked ends, and pool threads come and
 * go. So each server has a thread of its own, which lives exactly as long. */
static gpointer
keep_server (gpointer data)
{
  g_autoptr (Server) self = data;
  GError *error = NULL;
  GPid pid = spawn (self, &error);

  if (pid != 0 && watch (self, pid))
    error = explain_exit (self);
  else if (pid != 0)
    {
      /* It has nothing to save, and SIGTERM would wait for a reply to finish. */
      kill (pid, SIGKILL);
      waitpid (pid, NULL, 0);
      error = g_error_new_literal (DBA_ERROR, DBA_ERROR_MODEL, _ ("The local model was stopped"));
    }

  g_unlink (self->socket_path);
  g_unlink (self->log_path);
  g_rmdir (self->folder);

  g_mutex_lock (&lock);
  self->error = error;
  self->slot->current = NULL;
  g_cond_broadcast (&changed);
  g_mutex_unlock (&lock);
  return NULL;
}

static GStrv
build_argv (const char *program, const Server *self)
{
  g_autofree char *context = g_strdup_printf ("%u", dba_local_get_context_tokens ());
  g_autoptr (GStrvBuilder) argv = g_strv_builder_new ();

  g_strv_builder_add_many (argv, program, "--model", self->model_path, "--host", self->socket_path,
                           "--parallel", "1", NULL);
  if (self->slot == &chat)
    g_strv_builder_add_many (argv, "--ctx-size", context, "--jinja", NULL);
  else
    g_strv_builder_add_many (argv, "--embeddings", "--ctx-size", EMBEDDING_TOKENS, "--ubatch-size",
                             EMBEDDING_TOKENS, NULL);

  return g_strv_builder_end (argv);
}

/* Under the lock. */
static gboolean
start (Slot *slot, const char *path, GError **error)
{
  static gboolean stops_at_exit;
  g_autofree char *program = dba_llama_find_program (error);
  char *folder = program != NULL ? g_dir_make_tmp ("dbagent-XXXXXX", error) : NULL;
  gint64 idle = g_ascii_strtoll (g_getenv ("DBAGENT_LLAMA_IDLE_SECONDS") ?: "", NULL, 10);
  Server *current = NULL;

  if (folder == NULL)
    return FALSE;

  slot->current = current = g_atomic_rc_box_new0 (Server);
  current->slot = slot;
  current->model_path = g_strdup (path);
  current->folder = folder;
  current->socket_path = g_build_filename (folder, "llama.sock", NULL);
  current->log_path = g_build_filename (folder, "llama.log", NULL);
  current->argv = build_argv (program, current);
  current->idle_limit = (idle > 0 ? MIN (idle, G_MAXINT) : IDLE_SECONDS) * G_TIME_SPAN_SECOND;
  g_thread_unref (g_thread_new ("llama-server", keep_server, current));

  if (!stops_at_exit)
    stops_at_exit = atexit (dba_llama_stop) == 0;

  return TRUE;
}

/* Returns: the server of @path, started if need be, with us counted among its users. */
static Server *
join (Slot *slot, const char *path, GCancellable *cancellable, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  while (slot->current != NULL
         && (slot->current->stopping || !g_str_equal (slot->current->model_path, path)))
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      /* Two models would not fit in memory. */
      slot->current->stopping |= slot->users == 0;
      g_cond_broadcast (&changed);
      g_cond_wait_until (&changed, &lock, g_get_monotonic_time () + G_TIME_SPAN_SECOND / 20);
    }

  if (slot->current == NULL && !start (slot, path, error))
    return NULL;

  slot->users++;
  return g_atomic_rc_box_acquire (slot->current);
}

static gboolean
is_healthy (Server *self, GCancellable *cancellable)
{
  g_autoptr (SoupMessage) message = soup_message_new ("GET", "http://localhost/health");
  DbaHttpOptions options = { .socket_path = self->socket_path };
  g_autoptr (GInputStream) body = dba_http_send (message, &options, cancellable, NULL);

  return body != NULL && soup_message_get_status (message) == SOUP_STATUS_OK;
}

static gboolean
wait_until_ready (Server *self, GCancellable *cancellable, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + LOAD_SECONDS * G_TIME_SPAN_SECOND;

  do
    {
      gboolean healthy = is_healthy (self, cancellable);
      G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

      self->ready |= healthy;
      if (healthy)
        return TRUE;

      if (self->error != NULL)
        {
          g_propagate_error (error, g_error_copy (self->error));
          return FALSE;
        }
      if (g_get_monotonic_time () > deadline)
        {
          self->stopping = TRUE;
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                       _ ("The model did not load within %d minutes"), LOAD_SECONDS / 60);
          return FALSE;
        }
    }
  while (dba_http_wait (POLL_SECONDS, cancellable, error));

  return FALSE;
}

gboolean
dba_llama_is_serving (const char *path)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return chat.current != NULL && chat.current->ready && !chat.current->stopping
         && g_str_equal (chat.current->model_path, path);
}

static void
release (Slot *slot)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  slot->users--;
  if (slot->current != NULL)
    slot->current->last_used = g_get_monotonic_time ();
}

static char *
acquire (Slot *slot, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (Server) server =
      dba_local_check_file (path, error) ? join (slot, path, cancellable, error) : NULL;

  if (server == NULL)
    return NULL;
  if (wait_until_ready (server, cancellable, &failure))
    return g_strdup (server->socket_path);

  release (slot);

  /* It had been serving, and died a moment before its keeper noticed. */
  if (server->ready && g_error_matches (failure, DBA_ERROR, DBA_ERROR_MODEL))
    return acquire (slot, path, cancellable, error);

  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

char *
dba_llama_acquire (const char *path, GCancellable *cancellable, GError **error)
{
  return acquire (&chat, path, cancellable, error);
}

void
dba_llama_release (void)
{
  release (&chat);
}

char *
dba_llama_acquire_embedder (const char *path, GCancellable *cancellable, GError **error)
{
  return acquire (&embeddings, path, cancellable, error);
}

void
dba_llama_release_embedder (void)
{
  release (&embeddings);
}

void
dba_llama_stop (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Server *server = NULL;

  while ((server = chat.current ?: embeddings.current) != NULL)
    {
      server->stopping = TRUE;
      g_cond_broadcast (&changed);
      g_cond_wait (&changed, &lock);
    }
}
