#include "base/dba-error.h"
#include "base/dba-json.h"
#include "tools/dba-child.h"
#include "tools/dba-reach.h"
#include "tools/dba-tool-private.h"

#include <glib/gi18n.h>

#define DEFAULT_TIMEOUT_MS 30000
#define MAX_TIMEOUT_MS 120000
#define MAX_COMMAND_BYTES 100000
#define POLL_MS 20

/* A pipe holds 1 MB at most, which is so many reads. */
#define MAX_LAST_READS 16

/* The start and the end of what a command prints, as a failure's cause usually comes last. */
typedef struct
{
  GString *text;
  gsize half; /* of the bytes to keep */
  guint64 n_dropped;
} Output;

static gboolean
read_output (Output *self, int *pipe)
{
  gboolean had_some = dba_child_read (pipe, self->text);

  if (self->text->len > 2 * self->half)
    {
      gsize excess = self->text->len - 2 * self->half;

      g_string_erase (self->text, (gssize) self->half, (gssize) excess);
      self->n_dropped += excess;
    }

  return had_some;
}

static char *
finish_output (Output *self)
{
  g_autofree char *gap =
      g_strdup_printf ("\n[%" G_GUINT64_FORMAT " bytes are left out here.]\n", self->n_dropped);

  if (self->n_dropped > 0)
    g_string_insert (self->text, (gssize) self->half, gap);

  return g_strchomp (g_utf8_make_valid (self->text->str, (gssize) self->text->len));
}

/* Ends with the shell, not with its output, which a job in the background may keep open.
 * Returns: its status, or -1 if it was still running. */
static int
follow (DbaChild *child, Output *output, gint64 timeout_ms, GCancellable *cancellable)
{
  gint64 end = g_get_monotonic_time () + timeout_ms * G_TIME_SPAN_MILLISECOND;
  int status = -1;

  while (!dba_child_wait (child, 0, &status) && g_get_monotonic_time () < end
         && !g_cancellable_is_cancelled (cancellable))
    {
      GPollFD fds[] = { { child->output, G_IO_IN }, { child->errors, G_IO_IN } };

      g_poll (fds, G_N_ELEMENTS (fds), POLL_MS);
      read_output (output, &child->output);
      read_output (output, &child->errors);
    }

  for (guint i = 0; i < MAX_LAST_READS && read_output (output, &child->output); i++)
    continue;
  read_output (output, &child->errors);

  return status;
}

static gboolean
execute (const DbaInvocation *call, const char *command, gint64 timeout_ms, GError **error)
{
  const char *const argv[] = { "bash", "-c", "exec bash -c \"$0\" 2>&1", command, NULL };
  g_auto (GStrv) environment = dba_child_dup_environment ();
  g_autoptr (DbaChild) child =
      dba_child_start (argv, call->context->reach->work_folder, environment, error);
  g_autoptr (GString) bytes = g_string_new (NULL);
  Output output = { bytes, dba_tool_context_get_max_bytes (call->context) / 2 };
  g_autofree char *text = NULL;
  int status = 0;

  if (child == NULL)
    return FALSE;

  dba_child_close (&child->input);
  status = follow (child, &output, timeout_ms, call->cancellable);
  if (g_cancellable_set_error_if_cancelled (call->cancellable, error))
    return FALSE;

  text = finish_output (&output);
  call->result->data = json_object_new ();
  dba_json_set_string (call->result->data, "output", text);
  if (status < 0)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                   "The command timed out after %" G_GINT64_FORMAT " ms, and was ended.\n%s",
                   timeout_ms, text);
      return FALSE;
    }

  json_object_set_int_member (call->result->data, "exit_code", status);
  if (status == 0)
    call->result->text = g_strdup (*text != '\0' ? text : "It succeeded, and printed nothing.");
  else
    g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, "The command's exit code is %d.\n%s", status,
                 text);

  return status == 0;
}

/* The person must be able to read what they approve. */
static gboolean
check_legible (const char *command, GError **error)
{
  if (strlen (command) > MAX_COMMAND_BYTES)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, "The command is longer than 100 kB.");
  else if (!g_utf8_validate (command, -1, NULL)
           || g_regex_match_simple ("(?![\\n\\t])[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", command, 0, 0))
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                         "The command holds an invisible character. Write it as $'\\uXXXX'.");
  else
    return TRUE;

  return FALSE;
}

static gboolean
run_bash (const DbaInvocation *call, GError **error)
{
  const char *command = dba_json_get_string (call->arguments, "command");
  gint64 timeout_ms = dba_json_get_int (call->arguments, "timeout_ms", 0) ?: DEFAULT_TIMEOUT_MS;
  g_autofree char *folder = g_filename_display_basename (call->context->reach->work_folder);
  g_autoptr (DbaApproval) approval = dba_approval_new (DBA_APPROVAL_COMMAND, NULL, command);

  approval->question = g_strdup_printf (_ ("Run this command in the folder “%s”?"), folder);
  dba_approval_warn (approval, _ ("The guard does not cover commands: read-only mode, the scope "
                                  "and masking do not apply."));

  return check_legible (command, error) && dba_invocation_approve (call, approval, command, error)
         && execute (call, command, MIN (timeout_ms, MAX_TIMEOUT_MS), error);
}

const DbaTool dba_bash_tool = {
  .name = "bash",
  .description = "Run a shell command in the working folder, once the person approves. Prefer any "
                 "other tool that can do the job, and never use this for what one refused. It gets "
                 "no input, keys or passwords, and background jobs end with it.",
  .access = DBA_ACCESS_SHELL,
  .needs_no_database = TRUE,
  .params =
      (const DbaParam[]){
          { "command", DBA_PARAM_STRING, .required = TRUE },
          { "timeout_ms", DBA_PARAM_INTEGER, "30000 by default, and 120000 at most" },
          { 0 },
      },
  .run = run_bash,
};
