#include "cli/dba-terminal.h"

#include "base/dba-error.h"
#include "table/dba-row-writer.h"

#include <gio/gunixinputstream.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <termios.h>

/* Set by SIGTERM and SIGHUP, which unlike Ctrl+C ask for more than the end of a turn. */
static int terminated;

static gboolean
is_direction_override (gunichar character)
{
  return (character >= 0x202a && character <= 0x202e)
         || (character >= 0x2066 && character <= 0x2069);
}

static char *
make_visible (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *visible = g_string_new (NULL);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      if (g_str_has_prefix (at, "\r\n"))
        continue;
      if ((g_unichar_iscntrl (character) && *at != '\n' && *at != '\t')
          || is_direction_override (character))
        g_string_append_printf (visible, "<U+%04X>", character);
      else
        g_string_append_unichar (visible, character);
    }

  return g_string_free (visible, FALSE);
}

void
dba_terminal_write (FILE *stream, const char *text)
{
  g_autofree char *visible =
      stream == stderr || isatty (fileno (stream)) ? make_visible (text) : NULL;

  fputs (visible ?: text, stream);
  fflush (stream);
}

G_GNUC_PRINTF (2, 0)
static void
write_line (gboolean dim, const char *format, va_list arguments)
{
  g_autofree char *line = g_strdup_vprintf (format, arguments);

  dim = dim && g_getenv ("NO_COLOR") == NULL && g_log_writer_supports_color (STDERR_FILENO);
  fputs (dim ? "\033[2m" : "", stderr);
  dba_terminal_write (stderr, line);
  fputs (dim ? "\033[0m\n" : "\n", stderr);
}

void
dba_terminal_say (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  write_line (FALSE, format, arguments);
  va_end (arguments);
}

void
dba_terminal_note (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  write_line (TRUE, format, arguments);
  va_end (arguments);
}

void
dba_terminal_report (const GError *error)
{
  g_autofree char *text = dba_error_describe (error);

  dba_terminal_say ("dbagent: %s", dba_error_is_cancelled (error) ? _ ("Interrupted") : text);
}

gboolean
dba_terminal_is_interactive (void)
{
  return isatty (STDIN_FILENO) && isatty (STDERR_FILENO);
}

gboolean
dba_terminal_confirm (const char *question, GCancellable *cancellable)
{
  g_autoptr (GInputStream) input = g_unix_input_stream_new (STDIN_FILENO, FALSE);
  char answer[256] = "";

  /* What was typed before the question could be read is no answer to it. */
  tcflush (STDIN_FILENO, TCIFLUSH);
  dba_terminal_write (stderr, question);
  fputs (" [y/N] ", stderr);

  /* A terminal gives one line to each read. */
  if (g_input_stream_read (input, answer, sizeof answer - 1, cancellable, NULL) <= 0)
    fputs ("\n", stderr);

  g_strstrip (answer);
  return g_ascii_strcasecmp (answer, "y") == 0 || g_ascii_strcasecmp (answer, "yes") == 0;
}

static void
show_approval (const DbaApproval *approval)
{
  static const char *const headings[] = {
    [DBA_APPROVAL_READ] = N_ ("The agent wants to read from %s:"),
    [DBA_APPROVAL_UNMASK] = N_ ("The agent wants to see masked personal data in %s:"),
    [DBA_APPROVAL_WRITE] = N_ ("The agent wants to change data in %s:"),
    [DBA_APPROVAL_INDEX] = N_ ("The agent wants to create an index in %s:"),
    [DBA_APPROVAL_IMPORT] = N_ ("The agent wants to import a file into %s:"),
  };
  long long n_rows = approval->n_rows;

  if (approval->question != NULL)
    dba_terminal_say ("%s", approval->question);
  else
    dba_terminal_say (_ (headings[approval->kind]), approval->database);
  dba_terminal_say ("\n%s\n", approval->sql);

  if (approval->kind == DBA_APPROVAL_WRITE && n_rows < 0)
    dba_terminal_say (_ ("The number of rows that it affects is not known."));
  else if (approval->kind == DBA_APPROVAL_WRITE)
    dba_terminal_say (approval->exact
                          ? ngettext ("It affects %'lld row.", "It affects %'lld rows.", n_rows)
                          : ngettext ("It affects an estimated %'lld row.",
                                      "It affects an estimated %'lld rows.", n_rows),
                      n_rows);
  else if (approval->kind == DBA_APPROVAL_IMPORT && n_rows >= 0)
    dba_terminal_say (ngettext ("It adds %'lld row.", "It adds %'lld rows.", n_rows), n_rows);

  if (approval->sample != NULL && dba_result_get_n_rows (approval->sample) > 0)
    {
      g_autofree char *table =
          dba_result_to_string (approval->sample, dba_format_find ("table"), NULL);

      dba_terminal_write (stderr, table);
    }
  for (char **warning = approval->warnings; *warning != NULL; warning++)
    dba_terminal_say (_ ("Warning: %s"), *warning);
}

static gboolean
ask_cb (DbaApproval *approval, char **edited_sql, gpointer unused, GCancellable *cancellable)
{
  show_approval (approval);
  return dba_terminal_confirm (_ ("Allow it?"), cancellable);
}

static gboolean
agree_cb (DbaApproval *approval, char **edited_sql, gpointer unused, GCancellable *cancellable)
{
  for (char **warning = approval->warnings; *warning != NULL; warning++)
    dba_terminal_say (_ ("Warning: %s"), *warning);

  return TRUE;
}

const DbaApprover *
dba_terminal_get_approver (DbaSettings *settings)
{
  static const DbaApprover asking = { ask_cb };
  static const DbaApprover agreeing = { agree_cb };

  if (dba_settings_get_boolean (settings, "safety.assume_yes"))
    return &agreeing;

  return dba_terminal_is_interactive () ? &asking : NULL;
}

static gpointer
cancel_thread (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  g_object_unref (cancellable);
  return NULL;
}

/* Cancelling talks to the server and may hang, so it leaves this thread free for a second Ctrl+C.
 */
static gboolean
interrupt_cb (gpointer cancellable)
{
  if (g_cancellable_is_cancelled (cancellable))
    _exit (DBA_STATUS_INTERRUPTED);

  g_thread_unref (g_thread_new ("cancel", cancel_thread, g_object_ref (cancellable)));
  return G_SOURCE_CONTINUE;
}

static gboolean
terminate_cb (gpointer cancellable)
{
  g_atomic_int_set (&terminated, TRUE);
  return interrupt_cb (cancellable);
}

/* A terminal that closes says so more than once, which is no request for haste. */
static gboolean
hang_up_cb (gpointer cancellable)
{
  return dba_terminal_is_terminated () ? G_SOURCE_CONTINUE : terminate_cb (cancellable);
}

gboolean
dba_terminal_is_terminated (void)
{
  return g_atomic_int_get (&terminated);
}

static gpointer
signal_thread (gpointer context)
{
  while (TRUE)
    g_main_context_iteration (context, TRUE);

  return NULL;
}

static void
catch_signal (int number, GSourceFunc callback, GCancellable *cancellable, GMainContext *context)
{
  g_autoptr (GSource) source = g_unix_signal_source_new (number);

  g_source_set_callback (source, callback, g_object_ref (cancellable), g_object_unref);
  g_source_attach (source, context);
}

void
dba_terminal_catch_interrupts (GCancellable *cancellable)
{
  GMainContext *context = g_main_context_new ();

  catch_signal (SIGINT, interrupt_cb, cancellable, context);
  catch_signal (SIGTERM, terminate_cb, cancellable, context);
  if (signal (SIGHUP, SIG_IGN) != SIG_IGN) /* as it is under nohup */
    catch_signal (SIGHUP, hang_up_cb, cancellable, context);

  g_thread_unref (g_thread_new ("signals", signal_thread, context));
}
