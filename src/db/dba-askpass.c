#include "db/dba-askpass.h"

#include "base/dba-error.h"
#include "base/dba-secrets.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

/* ssh runs this for each question. The answer comes through a pipe and a builtin, so it is in no
 * file, argument or variable of the environment. Notices and questions of yes or no, such as
 * whether to trust a jump host's key, are declined. */
#define SCRIPT                                                                                     \
  "#!/bin/sh\n"                                                                                    \
  "case $SSH_ASKPASS_PROMPT:$1 in none:* | confirm:* | *'(yes/no'*) exit 1 ;; esac\n"              \
  "exec <\"${0%/*}/answers\"\n"                                                                    \
  "printf '%.1000s\\n' \"$1\" >\"${0%/*}/questions\"\n"                                            \
  "IFS= read -r answer && printf '%s\\n' \"$answer\"\n"

/* A server's own questions begin with "(user@host)", so none can pass for this. */
#define PASSPHRASE_QUESTION "Enter passphrase for key"

struct _DbaAskpass
{
  char *folder, *destination;
  int questions, answers;
  GHashTable *answered; /* a set of questions */
  char *wanted;         /* the first question without a good answer, or NULL */
  gboolean was_refused;
};

/* Both ends, so that the script never waits to open it, and reads its end once we are gone. */
static int
open_pipe (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return mkfifo (path, 0600) == 0 ? open (path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
}

DbaAskpass *
dba_askpass_new (const char *folder, const char *destination, GError **error)
{
  g_autoptr (DbaAskpass) self = g_new0 (DbaAskpass, 1);
  g_autofree char *script = g_build_filename (folder, "askpass", NULL);

  self->folder = g_strdup (folder);
  self->destination = g_strdup (destination);
  self->answered = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->questions = open_pipe (folder, "questions");
  self->answers = open_pipe (folder, "answers");
  if (self->questions < 0 || self->answers < 0)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT,
                   _ ("Cannot open an SSH tunnel through %s: %s"), destination, g_strerror (errno));
      return NULL;
    }

  return g_file_set_contents_full (script, SCRIPT, -1, G_FILE_SET_CONTENTS_NONE, 0700, error)
             ? g_steal_pointer (&self)
             : NULL;
}

void
dba_askpass_free (DbaAskpass *self)
{
  static const char *const names[] = { "askpass", "questions", "answers" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_build_filename (self->folder, names[i], NULL);

      g_unlink (path);
    }
  if (self->questions >= 0)
    g_close (self->questions, NULL);
  if (self->answers >= 0)
    g_close (self->answers, NULL);

  g_hash_table_unref (self->answered);
  g_free (self->folder);
  g_free (self->destination);
  g_free (self->wanted);
  g_free (self);
}

GStrv
dba_askpass_dup_environment (DbaAskpass *self)
{
  g_autofree char *script = g_build_filename (self->folder, "askpass", NULL);
  GStrv environment = g_environ_setenv (g_get_environ (), "SSH_ASKPASS", script, TRUE);

  return g_environ_setenv (environment, "SSH_ASKPASS_REQUIRE", "force", TRUE);
}

static char *
dup_secret_id (DbaAskpass *self, const char *question)
{
  return g_strconcat ("ssh/", self->destination, "/", question, NULL);
}

static char *
read_question (DbaAskpass *self)
{
  char text[1024];
  gssize length = read (self->questions, text, sizeof text);

  return length > 0 ? g_strstrip (g_utf8_make_valid (text, length)) : NULL;
}

/* A question that comes again had a wrong answer. Given no passphrase, ssh goes on to its other
 * keys; but an empty password would count against the account. */
gboolean
dba_askpass_answer (DbaAskpass *self, GCancellable *cancellable)
{
  g_autofree char *question = read_question (self);
  g_autofree char *id = NULL, *secret = NULL, *line = NULL;
  gboolean is_repeated = FALSE;

  if (question == NULL)
    return TRUE;

  id = dup_secret_id (self, question);
  is_repeated = !g_hash_table_add (self->answered, g_strdup (question));
  secret = is_repeated ? NULL : dba_secrets_lookup (id, cancellable, NULL);
  if (secret == NULL && self->wanted == NULL)
    {
      self->wanted = g_strdup (question);
      self->was_refused = is_repeated;
    }
  if (secret == NULL && !g_str_has_prefix (question, PASSPHRASE_QUESTION))
    return FALSE;

  line = g_strdup_printf ("%.*s\n", (int) strcspn (secret ?: "", "\n"), secret ?: "");
  return write (self->answers, line, strlen (line)) > 0;
}

gboolean
dba_askpass_explain (DbaAskpass *self, GError **error)
{
  g_autofree char *id = NULL;

  if (self->wanted == NULL)
    return FALSE;

  id = dup_secret_id (self, self->wanted);
  g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT,
               self->was_refused
                   ? _ ("The SSH login to %s refused the answer, and asks again: “%s”")
                   : _ ("The SSH login to %s asks: “%s”"),
               self->destination, self->wanted);
  dba_error_set_hint (error, _ ("Connect in the window to answer it, or add "
                                "your key to the SSH agent."));
  dba_error_set_secret_id (error, id);
  return TRUE;
}
