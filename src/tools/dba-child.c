#include "tools/dba-child.h"

#include <errno.h>
#include <fnmatch.h>
#include <glib-unix.h>
#include <sys/wait.h>

#define GRACE_MS 1000
#define STEP_MS 5

/* Leaves a process in the group that kills it once our end of the pipe on 3 closes, as it does
 * however we end. */
#define LAUNCHER "( (trap '' TERM; read _ <&3; kill -KILL 0) <&- >&- 2>&- & ); exec \"$@\" 3<&-"

static const char *const inherited[] = {
  "PATH",        "HOME",          "USER",         "LOGNAME",    "SHELL",       "TMPDIR",
  "TZ",          "LANG",          "LANGUAGE",     "LC_*",       "XDG_*_HOME",  "XDG_*_DIRS",
  "VIRTUAL_ENV", "CONDA_PREFIX",  "JAVA_HOME",    "PGHOST",     "PGPORT",      "PGUSER",
  "PGDATABASE",  "SSL_CERT_FILE", "SSL_CERT_DIR", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY",
};

static gboolean
is_inherited (const char *name, const char *value)
{
  /* A proxy's address may hold a password. */
  if (fnmatch ("*_PROXY", name, FNM_CASEFOLD) == 0 && strchr (value, '@') != NULL)
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (inherited); i++)
    if (fnmatch (inherited[i], name, FNM_CASEFOLD) == 0)
      return TRUE;

  return FALSE;
}

GStrv
dba_child_dup_environment (void)
{
  g_auto (GStrv) names = g_listenv ();
  GStrv environment = g_new0 (char *, 1);

  for (char **name = names; *name != NULL; name++)
    if (is_inherited (*name, g_getenv (*name)))
      environment = g_environ_setenv (environment, *name, g_getenv (*name), TRUE);

  return environment;
}

static void
setup_cb (gpointer unused)
{
  setsid ();
}

void
dba_child_close (int *pipe)
{
  if (*pipe >= 0)
    close (*pipe);
  *pipe = -1;
}

DbaChild *
dba_child_start (const char *const *command, const char *folder, char **environment, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree DbaChild *self = g_new0 (DbaChild, 1);
  g_auto (GStrv) argv = NULL;
  const int target = 3;
  gboolean started = FALSE;
  int lifeline[2];

  g_strv_builder_add_many (builder, "/bin/sh", "-c", LAUNCHER, "sh", NULL);
  g_strv_builder_addv (builder, (const char **) command);
  argv = g_strv_builder_end (builder);
  if (!g_unix_open_pipe (lifeline, FD_CLOEXEC, error))
    return NULL;

  started = g_spawn_async_with_pipes_and_fds (
      folder, (const char *const *) argv, (const char *const *) environment,
      G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, setup_cb, NULL, -1, -1, -1, lifeline,
      &target, 1, &self->pid, &self->input, &self->output, &self->errors, error);
  close (lifeline[0]);
  if (!started)
    {
      close (lifeline[1]);
      return NULL;
    }

  self->lifeline = lifeline[1];
  g_unix_set_fd_nonblocking (self->input, TRUE, NULL);
  g_unix_set_fd_nonblocking (self->output, TRUE, NULL);
  g_unix_set_fd_nonblocking (self->errors, TRUE, NULL);
  return g_steal_pointer (&self);
}

/* It is reaped only when freed, so that its number cannot pass to another group before then. */
gboolean
dba_child_wait (DbaChild *self, guint milliseconds, int *status)
{
  gint64 end = g_get_monotonic_time () + milliseconds * G_TIME_SPAN_MILLISECOND;
  siginfo_t info = { 0 };

  while (waitid (P_PID, self->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == 0)
    {
      if (g_get_monotonic_time () >= end)
        return FALSE;
      g_usleep (STEP_MS * G_TIME_SPAN_MILLISECOND);
    }

  if (status != NULL)
    *status = info.si_status + (info.si_code == CLD_EXITED ? 0 : 128);
  return TRUE;
}

gboolean
dba_child_read (int *pipe, GString *text)
{
  char block[65536];
  gssize length = *pipe >= 0 ? read (*pipe, block, sizeof block) : 0;

  if (length > 0)
    g_string_append_len (text, block, length);
  else if (length == 0 || (errno != EAGAIN && errno != EINTR))
    dba_child_close (pipe);

  return length > 0;
}

void
dba_child_free (DbaChild *self)
{
  dba_child_close (&self->input);
  kill (-self->pid, SIGTERM);
  dba_child_wait (self, GRACE_MS, NULL);
  kill (-self->pid, SIGKILL);
  waitpid (self->pid, NULL, 0);

  dba_child_close (&self->output);
  dba_child_close (&self->errors);
  dba_child_close (&self->lifeline);
  g_free (self);
}
