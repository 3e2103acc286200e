/* ssh starts as a control master without any forwarding, and is then asked for ours. Given -L it
 * would also open the LocalForward ports of ~/.ssh/config, and fail whenever one is in use. */

#include "db/dba-tunnel.h"

#include "base/dba-error.h"
#include "db/dba-askpass.h"
#include "db/dba-hosts.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>

/* Long enough for an agent to ask for a passphrase, or for a touch of a security key. */
#define LOGIN_SECONDS 60
#define POLL_US (10 * G_TIME_SPAN_MILLISECOND)

/* ssh expands ${...} in a forward, and may hand a name to a ProxyCommand's shell. */
#define NAME "\\w[\\w.-]*"
#define HOST_PATTERN "^[\\w:][\\w.:-]*\\z"
#define DESTINATION_PATTERN                                                                        \
  "^(?:ssh://)?(?:(\\w[\\w.@+-]*)@)?(?|(" NAME ")|\\[([0-9a-fA-F:.]+)\\])(?::([0-9]{1,5}))?\\z"

struct _DbaTunnel
{
  GMutex lock;
  GSubprocess *process;
  guint port;
  int log; /* ssh's standard error, a file in memory */
  off_t log_read;
};

DbaTunnel *
dba_tunnel_new (void)
{
  DbaTunnel *self = g_new0 (DbaTunnel, 1);

  g_mutex_init (&self->lock);
  self->log = -1;

  return self;
}

static void
stop (DbaTunnel *self)
{
  const char *id = self->process != NULL ? g_subprocess_get_identifier (self->process) : NULL;

  /* Its whole group: a jump host's ssh that was left asking would go on to try an empty password.
   */
  if (id != NULL)
    kill (-atoi (id), SIGKILL);
  if (self->log >= 0)
    g_close (self->log, NULL);

  g_clear_object (&self->process);
  self->port = 0;
  self->log = -1;
  self->log_read = 0;
}

void
dba_tunnel_free (DbaTunnel *self)
{
  stop (self);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static gboolean
is_running (DbaTunnel *self)
{
  return self->process != NULL && g_subprocess_get_identifier (self->process) != NULL;
}

static char *
read_log (DbaTunnel *self)
{
  char text[8192];
  gssize length = MAX (pread (self->log, text, sizeof text, self->log_read), 0);

  self->log_read += length;

  return g_strstrip (g_utf8_make_valid (text, length));
}

static const char *
get_last_line (const char *text)
{
  const char *line_break = strrchr (text, '\n');

  return line_break != NULL ? line_break + 1 : text;
}

char *
dba_tunnel_take_complaint (DbaTunnel *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autofree char *said = read_log (self);
  const char *cause = strstr (get_last_line (said), "open failed: ");

  return cause != NULL ? g_strdup (cause + strlen ("open failed: ")) : NULL;
}

static gboolean
fail (const char *destination, const char *said, GError **error)
{
  g_autofree char *text = g_strstrip (g_utf8_make_valid (said, -1));
  gboolean has_changed = strstr (text, "IDENTIFICATION HAS CHANGED") != NULL;
  gboolean is_unknown = strstr (text, "Host key verification failed") != NULL;
  const char *cause = get_last_line (text);

  if (is_unknown)
    cause = has_changed ? _ ("Its host key has changed.") : _ ("Its host key is not known yet.");
  g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT, _ ("Cannot open an SSH tunnel through %s: %s"),
               destination, cause);

  if (has_changed)
    dba_error_set_hint (error, _ ("Someone may be intercepting the connection. Ask the host’s "
                                  "administrator before you remove the old key."));
  else if (is_unknown)
    dba_error_set_hint (error,
                        _ ("Run “ssh ssh://%s” once in a terminal, to check and accept its key."),
                        destination);
  else if (strstr (text, "Permission denied") != NULL)
    dba_error_set_hint (error,
                        _ ("Add your key to the SSH agent, or name its file, and check the user."));
  else
    dba_error_set_hint (error, _ ("Check that “ssh ssh://%s” works in a terminal."), destination);

  return FALSE;
}

/* The arguments that say where to log in, and as whom. */
static GStrv
parse_destination (const char *destination, GError **error)
{
  g_autoptr (GRegex) regex = g_regex_new (DESTINATION_PATTERN, G_REGEX_RAW, 0, NULL);
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();
  g_autoptr (GMatchInfo) match = NULL;
  g_auto (GStrv) parts = NULL;

  if (!g_regex_match (regex, destination, 0, &match))
    {
      g_set_error_literal (
          error, DBA_ERROR, DBA_ERROR_USAGE,
          _ ("The SSH host must be written as host, user@host or user@host:port."));
      return NULL;
    }

  parts = g_match_info_fetch_all (match);
  if (*parts[1] != '\0')
    g_strv_builder_add_many (arguments, "-l", parts[1], NULL);
  if (parts[3] != NULL)
    g_strv_builder_add_many (arguments, "-p", parts[3], NULL);
  g_strv_builder_add_many (arguments, "--", parts[2], NULL);

  return g_strv_builder_end (arguments);
}

static GStrv
build_command (const char *const *options, GStrv login)
{
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();

  g_strv_builder_add (command, "ssh");
  g_strv_builder_addv (command, (const char **) options);
  g_strv_builder_addv (command, (const char **) login);

  return g_strv_builder_end (command);
}

/* Runs an ssh that ends by itself, and gives what it printed. */
static char *
ask_ssh (const char *destination, const char *const *options, GStrv login,
         GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) command = build_command (options, login);
  g_autoptr (GSubprocess) process =
      g_subprocess_newv ((const char *const *) command,
                         G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE, NULL);
  g_autoptr (GBytes) output = NULL;
  g_autofree char *said = NULL;

  if (process == NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_CONNECT,
                           _ ("An SSH tunnel needs the ssh program, which was not found."));
      dba_error_set_hint (error, _ ("Install the OpenSSH client."));
      return NULL;
    }
  if (!g_subprocess_communicate (process, NULL, cancellable, &output, NULL, error))
    {
      g_subprocess_force_exit (process);
      return NULL;
    }

  said = g_strndup (g_bytes_get_data (output, NULL) ?: "", g_bytes_get_size (output));
  if (g_subprocess_get_successful (process))
    return g_steal_pointer (&said);

  fail (destination, said, error);
  return NULL;
}

/* The destination may be an alias. Behind a proxy, its real name is for another machine to look up.
 */
static gboolean
judge_gateway (const char *destination, GStrv login, GCancellable *cancellable, GError **error)
{
  g_autofree char *settings =
      ask_ssh (destination, (const char *[]){ "-G", NULL }, login, cancellable, error);
  const char *line = settings != NULL ? strstr (settings, "\nhostname ") : NULL;
  g_autofree char *name = NULL;
  g_auto (GStrv) ips = NULL;

  if (line == NULL)
    return settings != NULL && fail (destination, settings, error);

  line += strlen ("\nhostname ");
  name = g_strndup (line, strcspn (line, "\n"));
  if (strstr (settings, "\nproxyjump ") != NULL || strstr (settings, "\nproxycommand ") != NULL)
    return dba_hosts_check_name (name, error);

  ips = dba_hosts_resolve (name, cancellable, error);
  return ips != NULL;
}

typedef struct
{
  GStrv command, environment;
  int log;
  GAsyncQueue *started; /* gets this struct, once the process is set */
  GSubprocess *process;
} Start;

/* Without a terminal, ssh has only DbaAskpass to ask. */
static void
child_setup_cb (gpointer unused)
{
  setsid ();
  prctl (PR_SET_PDEATHSIG, SIGKILL);
}

/* The kernel kills ssh when the thread that started it ends, so that thread stays until then. */
static gpointer
keeper_thread (gpointer data)
{
  Start *start = data;
  g_autoptr (GAsyncQueue) started = g_async_queue_ref (start->started);
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  g_autoptr (GSubprocess) process = NULL;

  g_subprocess_launcher_set_environ (launcher, start->environment);
  g_subprocess_launcher_take_stderr_fd (launcher, fcntl (start->log, F_DUPFD_CLOEXEC, 3));
  g_subprocess_launcher_set_child_setup (launcher, child_setup_cb, NULL, NULL);
  process = g_subprocess_launcher_spawnv (launcher, (const char *const *) start->command, NULL);
  g_set_object (&start->process, process);
  g_async_queue_push (started, start);

  if (process != NULL)
    g_subprocess_wait (process, NULL, NULL);

  return NULL;
}

static void
start_master (DbaTunnel *self, DbaAskpass *askpass, const char *control, const char *key,
              GStrv login)
{
  const char *const options[] = {
    "-NMS",
    control,
    "-oNumberOfPasswordPrompts=2",
    "-oStrictHostKeyChecking=yes",
    "-oClearAllForwardings=yes",
    "-oControlPersist=no",
    "-oForwardAgent=no",
    "-oConnectTimeout=10",
    "-oServerAliveInterval=15",
    "-oLogLevel=INFO",
    key != NULL ? "-i" : NULL,
    key,
    NULL,
  };
  g_auto (GStrv) command = build_command (options, login);
  g_autoptr (GAsyncQueue) started = g_async_queue_new ();
  g_auto (GStrv) environment = dba_askpass_dup_environment (askpass);
  Start start = { command, environment, memfd_create ("ssh-log", MFD_CLOEXEC), started };

  g_thread_unref (g_thread_new ("ssh", keeper_thread, &start));
  g_async_queue_pop (started);
  self->process = start.process;
  self->log = start.log;
}

/* The control socket appears once ssh has logged in. */
static gboolean
await_login (DbaTunnel *self, DbaAskpass *askpass, const char *destination, const char *control,
             GCancellable *cancellable, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + LOGIN_SECONDS * G_TIME_SPAN_SECOND;

  while (!g_file_test (control, G_FILE_TEST_EXISTS))
    {
      gboolean is_stuck = !dba_askpass_answer (askpass, cancellable);
      g_autofree char *said = is_running (self) && !is_stuck ? NULL : read_log (self);

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (said != NULL && dba_askpass_explain (askpass, error))
        return FALSE;
      if (said != NULL || g_get_monotonic_time () > deadline)
        return fail (destination, said ?: _ ("The login took too long."), error);
      g_usleep (POLL_US);
    }

  return TRUE;
}

/* Gives @wanted if nothing listens there, or any such port for 0. Should another program take it
 * first, ssh says so and nothing is sent there. */
static guint
find_free_port (guint wanted, GError **error)
{
  g_autoptr (GSocketAddress) any = g_inet_socket_address_new_from_string ("127.0.0.1", wanted);
  g_autoptr (GSocket) probe = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, error);
  g_autoptr (GSocketAddress) bound = NULL;

  if (probe != NULL && g_socket_bind (probe, any, TRUE, error))
    bound = g_socket_get_local_address (probe, error);

  return bound != NULL ? g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound)) : 0;
}

static guint
forward (const char *destination, const char *control, GStrv login, const char *host, guint port,
         GCancellable *cancellable, GError **error)
{
  guint local = find_free_port (0, error);
  g_autofree char *route = g_strdup_printf ("127.0.0.1:%u:[%s]:%u", local, host, port);
  const char *const options[] = { "-Fnone", "-Oforward", "-S", control, "-L", route, NULL };
  g_autofree char *said =
      local != 0 ? ask_ssh (destination, options, login, cancellable, error) : NULL;

  return said != NULL ? local : 0;
}

static gboolean
check_host (const char *host, GError **error)
{
  if (g_regex_match_simple (HOST_PATTERN, host, G_REGEX_RAW, 0))
    return dba_hosts_check_name (host, error);

  g_set_error_literal (
      error, DBA_ERROR, DBA_ERROR_USAGE,
      _ ("Through an SSH tunnel, the database’s host must be a name or an address."));
  dba_error_set_hint (error, _ ("For a database on the SSH host itself, use localhost."));
  return FALSE;
}

static void
start (DbaTunnel *self, const DbaAddress *address, const char *host, guint port,
       GCancellable *cancellable, GError **error)
{
  const char *destination = dba_address_get_option (address, "ssh");
  g_auto (GStrv) login = parse_destination (destination, error);
  g_autofree char *folder = NULL;
  g_autofree char *control = NULL;
  g_autoptr (DbaAskpass) askpass = NULL;

  destination += g_str_has_prefix (destination, "ssh://") ? strlen ("ssh://") : 0;
  if (login == NULL || !check_host (host, error)
      || !judge_gateway (destination, login, cancellable, error)
      || (folder = g_dir_make_tmp ("dbagent-XXXXXX", error)) == NULL)
    return;

  control = g_build_filename (folder, "ssh", NULL);
  askpass = dba_askpass_new (folder, destination, error);
  if (askpass != NULL)
    start_master (self, askpass, control, dba_address_get_option (address, "ssh_key"), login);
  if (askpass != NULL && await_login (self, askpass, destination, control, cancellable, error))
    self->port = forward (destination, control, login, host, port, cancellable, error);
  if (self->port == 0)
    stop (self);

  /* Nobody is to ask this login for anything more. */
  g_unlink (control);
  g_clear_pointer (&askpass, dba_askpass_free);
  g_rmdir (folder);
}

guint
dba_tunnel_open (DbaTunnel *self, const DbaAddress *address, const char *host, guint port,
                 GCancellable *cancellable, GError **error)
{
  guint local = 0;

  /* Another thread may be logging in, for as long as a minute. */
  for (; !g_mutex_trylock (&self->lock); g_usleep (POLL_US))
    if (g_cancellable_set_error_if_cancelled (cancellable, error))
      return 0;

  /* An ssh that lost its server closes its port a moment before it is seen to end. */
  if (!is_running (self) || find_free_port (self->port, NULL) != 0)
    {
      stop (self);
      start (self, address, host, port, cancellable, error);
    }

  local = self->port;
  g_mutex_unlock (&self->lock);

  return local;
}
