#include "cli/dba-line-editor.h"

#include "app/dba-core-skills.h"
#include "app/dba-slash.h"
#include "cli/dba-terminal.h"

#include <histedit.h>

#define HISTORY_LINES 1000

struct _DbaLineEditor
{
  EditLine *line; /* NULL without a terminal */
  History *history;
  DbaCore *core; /* the caller's */
  gboolean abandoned;
};

static DbaLineEditor *
get_editor (EditLine *line)
{
  gpointer self = NULL;

  el_get (line, EL_CLIENTDATA, &self);
  return self;
}

static char *
prompt_cb (EditLine *line)
{
  return "> ";
}

static unsigned char
complete_cb (EditLine *line, int key)
{
  const LineInfo *info = el_line (line);
  g_autofree char *typed = g_strndup (info->buffer, info->cursor - info->buffer);
  g_autoptr (DbaSkills) skills = dba_core_load_skills (get_editor (line)->core);
  g_auto (GStrv) names = dba_slash_complete (typed, skills);
  g_autofree char *all = g_strjoinv ("  ", names);

  if (names[0] == NULL)
    return CC_ERROR;
  if (names[1] == NULL)
    {
      el_insertstr (line, names[0] + strlen (typed));
      return CC_REFRESH;
    }

  dba_terminal_note ("\n%s", all);
  return CC_REDISPLAY;
}

static unsigned char
abandon_cb (EditLine *line, int key)
{
  get_editor (line)->abandoned = TRUE;
  fputs ("^C\n", stderr);
  return CC_NEWLINE;
}

DbaLineEditor *
dba_line_editor_new (DbaCore *core)
{
  DbaLineEditor *self = g_new0 (DbaLineEditor, 1);
  HistEvent event;

  self->core = core;
  self->history = history_init ();
  history (self->history, &event, H_SETSIZE, HISTORY_LINES);
  history (self->history, &event, H_SETUNIQUE, 1);
  if (!dba_terminal_is_interactive ())
    return self;

  self->line = el_init ("dbagent", stdin, stderr, stderr);
  el_set (self->line, EL_CLIENTDATA, self);
  el_set (self->line, EL_EDITOR, "emacs");
  el_set (self->line, EL_PROMPT, prompt_cb);
  el_set (self->line, EL_HIST, history, self->history);
  el_set (self->line, EL_ADDFN, "complete-command", "", complete_cb);
  el_set (self->line, EL_BIND, "^I", "complete-command", NULL);
  el_set (self->line, EL_BIND, "^R", "em-inc-search-prev", NULL);

  /* While a line is edited, Ctrl+C is a key and not a signal. */
  el_set (self->line, EL_SETTY, "-d", "-intr", NULL);
  el_set (self->line, EL_ADDFN, "abandon-line", "", abandon_cb);
  el_set (self->line, EL_BIND, "^C", "abandon-line", NULL);
  return self;
}

void
dba_line_editor_free (DbaLineEditor *self)
{
  g_clear_pointer (&self->line, el_end);
  history_end (self->history);
  g_free (self);
}

void
dba_line_editor_remember (DbaLineEditor *self, const char *line)
{
  HistEvent event;

  history (self->history, &event, H_ENTER, line);
}

static char *
read_line (DbaLineEditor *self)
{
  g_autofree char *piped = NULL;
  const char *typed = NULL;
  gsize size = 0;
  int length = 0;

  if (self->line == NULL)
    return getline (&piped, &size, stdin) >= 0 ? g_strdup (piped) : NULL;

  self->abandoned = FALSE;

  /* Otherwise the prompt is up a moment before the terminal passes keys on. */
  el_set (self->line, EL_PREP_TERM, 1);
  typed = el_gets (self->line, &length);
  if (typed == NULL && !self->abandoned)
    fputs ("\n", stderr);

  return g_strdup (self->abandoned ? "" : typed);
}

/* Neither way of reading can be interrupted. Nothing is lost: each step was saved as it ended. */
static void
leave_cb (GCancellable *cancellable, DbaLineEditor *self)
{
  if (self->line != NULL)
    el_reset (self->line);
  _exit (DBA_STATUS_INTERRUPTED);
}

char *
dba_line_editor_read (DbaLineEditor *self, GCancellable *cancellable)
{
  gulong handler = g_cancellable_connect (cancellable, G_CALLBACK (leave_cb), self, NULL);
  char *line = read_line (self);

  g_cancellable_disconnect (cancellable, handler);
  return line;
}
