#include "db/dba-archiver.h"

#include "base/dba-deadline.h"
#include "base/dba-error.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <sys/prctl.h>

#define COMPLAINT_BYTES 1000
#define GRACE_MS 2000
#define PROBE_BYTES (64 << 10)

static void
end_with_parent_cb (gpointer unused)
{
  prctl (PR_SET_PDEATHSIG, SIGKILL);
}

static GSubprocess *
spawn (DbaBackup *self, const char *const *argv, const char *variable, const char *password,
       GError **error)
{
  static const char *const kept[] = { "PATH", "HOME", "LANG", "KRB5CCNAME", "LD_LIBRARY_PATH" };
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_PIPE);

  g_subprocess_launcher_set_environ (launcher, (char *[]){ NULL });
  for (gsize i = 0; i < G_N_ELEMENTS (kept); i++)
    if (g_getenv (kept[i]) != NULL)
      g_subprocess_launcher_setenv (launcher, kept[i], g_getenv (kept[i]), TRUE);
  if (password != NULL)
    g_subprocess_launcher_setenv (launcher, variable, password, TRUE);
  g_subprocess_launcher_set_stdout_file_path (launcher, self->path);
  g_subprocess_launcher_set_child_setup (launcher, end_with_parent_cb, NULL, NULL);

  return g_subprocess_launcher_spawnv (launcher, argv, error);
}

static void
fail (const char *program, GBytes *complaint, GError **error)
{
  gsize length = 0;
  const char *text = g_bytes_get_data (complaint, &length) ?: "";
  gsize shown = MIN (length, COMPLAINT_BYTES);
  g_autofree char *end = g_strstrip (g_utf8_make_valid (text + length - shown, shown));

  g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("%s failed: %s"), program, end);
}

/* The program's complaint may quote the database, and so be withheld from the model. A full disk
 * need not be, and writing a little more to the spoilt file tells it from other causes. */
static gboolean
check_room (DbaBackup *self, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (self->path);
  g_autoptr (GFileOutputStream) stream = g_file_append_to (file, G_FILE_CREATE_PRIVATE, NULL, NULL);
  g_autofree char *zeros = g_malloc0 (PROBE_BYTES);
  g_autoptr (GError) cause = NULL;

  if (stream == NULL
      || g_output_stream_write_all (G_OUTPUT_STREAM (stream), zeros, PROBE_BYTES, NULL, NULL,
                                    &cause))
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("Cannot write the backup: %s"),
               cause->message);
  return FALSE;
}

/* Asked first, pg_dump cancels its statement, which may be waiting for a lock on the server. */
static void
stop (GSubprocess *process)
{
  g_autoptr (DbaDeadline) grace = dba_deadline_new (GRACE_MS, NULL);

  g_subprocess_send_signal (process, SIGTERM);
  if (g_subprocess_wait (process, dba_deadline_get_cancellable (grace), NULL))
    return;

  g_subprocess_force_exit (process);
  g_subprocess_wait (process, NULL, NULL);
}

gboolean
dba_backup_run_program (DbaBackup *self, const char *const *argv, const char *variable,
                        const char *password, GError **error)
{
  g_autofree char *found = g_find_program_in_path (argv[0]);
  g_autoptr (GSubprocess) process = NULL;
  g_autoptr (GBytes) complaint = NULL;

  if (found == NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED,
                   _ ("The backup needs %s, which is not installed."), argv[0]);
      dba_error_set_hint (error, _ ("Install the client programs of %s."),
                          dba_connection_get_engine (self->connection)->title);
      return FALSE;
    }
  if ((process = spawn (self, argv, variable, password, error)) == NULL)
    return FALSE;

  if (!g_subprocess_communicate (process, NULL, self->cancellable, NULL, &complaint, error))
    {
      stop (process);
      return FALSE;
    }
  if (g_subprocess_get_successful (process))
    return TRUE;

  /* Ctrl+C in a terminal reaches the program too. */
  if (!g_cancellable_set_error_if_cancelled (self->cancellable, error) && check_room (self, error))
    fail (argv[0], complaint, error);
  return FALSE;
}
