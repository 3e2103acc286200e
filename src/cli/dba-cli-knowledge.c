/* dbagent knowledge: what the agent was taught about one database. */

#include "cli/dba-cli.h"

#include "app/dba-lesson-files.h"
#include "base/dba-error.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"
#include "knowledge/dba-documents.h"

#include <glib/gi18n.h>

gboolean
dba_cli_run_knowledge_list (DbaCli *self, GError **error)
{
  g_autoptr (DbaGuard) guard = dba_cli_open_database (self, error);
  g_autoptr (DbaLessons) lessons = guard != NULL ? dba_lessons_load (guard, error) : NULL;
  g_autoptr (DbaPolicy) policy = lessons != NULL ? dba_guard_dup_policy (guard) : NULL;
  g_autoptr (DbaResult) list = dba_output_new_list ("kind subject text");

  if (lessons == NULL)
    return FALSE;

  if (policy->description != NULL)
    dba_output_add_item (list, "description", dba_guard_get_name (guard), policy->description);
  for (int kind = 0; kind < DBA_N_LESSON_KINDS; kind++)
    for (guint i = 0; i < lessons->of_kind[kind]->len; i++)
      {
        const DbaLesson *lesson = lessons->of_kind[kind]->pdata[i];
        g_autofree char *title = dba_lesson_dup_title (lesson);

        dba_output_add_item (list, dba_lesson_kind_get_name (kind), title, lesson->text);
      }
  if (lessons->documents != NULL)
    dba_output_add_item (list, "documents", dba_guard_get_name (guard), lessons->documents);

  return dba_output_print_list (list, self->options, error);
}

/* An unset variable in a script must not stand for the current folder. */
static gboolean
check_folder (const char *folder, GError **error)
{
  if (*folder == '\0')
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("The folder's name is empty"));

  return *folder != '\0';
}

gboolean
dba_cli_run_knowledge_export (DbaCli *self, GError **error)
{
  const char *folder = self->operands[0];
  g_autoptr (DbaGuard) guard =
      check_folder (folder, error) ? dba_cli_open_database (self, error) : NULL;
  int n_files = guard != NULL ? dba_lesson_files_export (self->core, guard, folder, error) : -1;

  if (n_files >= 0)
    dba_terminal_say (ngettext ("Exported %d file to %s", "Exported %d files to %s", n_files),
                      n_files, folder);

  return n_files >= 0;
}

gboolean
dba_cli_run_knowledge_import (DbaCli *self, GError **error)
{
  const char *folder = self->operands[0];
  g_autoptr (DbaGuard) guard =
      check_folder (folder, error) ? dba_cli_open_database (self, error) : NULL;
  g_autoptr (DbaLessonImport) import =
      guard ? dba_lesson_files_import (self->core, guard, folder, self->cancellable, error) : NULL;
  g_autofree char *summary = import != NULL ? dba_lesson_import_describe (import) : NULL;

  if (import == NULL)
    return FALSE;

  for (guint i = 0; i < import->warnings->len; i++)
    dba_terminal_say ("%s", (char *) import->warnings->pdata[i]);
  if (import->described && import->description != NULL)
    dba_terminal_note (_ ("The description was: %s"), import->description);
  for (guint i = 0; i < import->replaced->len; i++)
    {
      const DbaLesson *old = import->replaced->pdata[i];
      g_autofree char *title = dba_lesson_dup_title (old);

      dba_terminal_note (_ ("“%s” was: %s"), title, old->text);
    }
  dba_terminal_say ("%s", summary);

  return TRUE;
}

static gboolean
survey (DbaCli *self, DbaGuard *guard, const char *folder, GError **error)
{
  g_autoptr (DbaSurvey) found = dba_documents_survey (guard, folder, self->cancellable, error);
  g_autofree char *summary = found != NULL ? dba_survey_describe (found) : NULL;

  if (found == NULL)
    return FALSE;

  for (guint i = 0; i < found->skipped->len; i++)
    dba_terminal_say (_ ("Skipped %s"), (char *) found->skipped->pdata[i]);
  dba_terminal_say ("%s", summary);

  return TRUE;
}

static gboolean
show_documents (DbaCli *self, DbaGuard *guard, GError **error)
{
  g_autoptr (DbaLessons) lessons = dba_lessons_load (guard, error);
  g_autofree char *line = NULL;

  if (lessons == NULL)
    return FALSE;
  if (lessons->documents == NULL)
    {
      dba_terminal_say (_ ("No folder of documents has been chosen"));
      return TRUE;
    }

  line = g_strconcat (lessons->documents, "\n", NULL);
  return dba_output_print (line, error) && survey (self, guard, lessons->documents, error);
}

gboolean
dba_cli_run_knowledge_documents (DbaCli *self, GError **error)
{
  const char *written = self->operands[0];
  g_autoptr (DbaGuard) guard = dba_cli_open_database (self, error);
  g_autofree char *folder = NULL;

  if (guard == NULL)
    return FALSE;
  if (written == NULL)
    return show_documents (self, guard, error);
  if (g_str_equal (written, "none"))
    return dba_lessons_set_documents (guard, NULL, error);

  folder = g_canonicalize_filename (written, NULL);
  return check_folder (written, error) && survey (self, guard, folder, error)
         && dba_lessons_set_documents (guard, folder, error);
}
