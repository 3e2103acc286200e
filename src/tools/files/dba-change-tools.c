/* write_file, edit_file and delete_file. The person approves each change as a diff. */

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "base/dba-replace.h"
#include "tools/files/dba-fence.h"
#include "tools/files/dba-text-file.h"

#include <errno.h>
#include <glib/gi18n.h>

typedef struct
{
  const DbaInvocation *call;
  const char *path; /* as the model gave it */
  char *real;
  char *name; /* for the person */
  gboolean exists;
  struct stat info;
} Target;

static void
target_clear (Target *self)
{
  g_free (self->real);
  g_free (self->name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Target, target_clear)

static gboolean
target_find (Target *self, const DbaInvocation *call, GError **error)
{
  g_autoptr (DbaFence) fence = dba_fence_new (call->context);

  self->call = call;
  self->path = dba_json_get_string (call->arguments, "path");
  if ((self->real = dba_invocation_confine (call, self->path, DBA_PATH_WRITE, error)) == NULL)
    return FALSE;

  self->name = g_filename_display_name (dba_fence_shorten (fence, self->real));
  self->exists = lstat (self->real, &self->info) == 0;
  if (g_str_has_suffix (self->path, "/") || (self->exists && S_ISDIR (self->info.st_mode)))
    return dba_fail_usage (error, "\"%s\" is a folder.", self->path);

  return TRUE;
}

static gboolean
is_unchanged (const Target *then, const Target *now)
{
  return g_str_equal (then->real, now->real) && then->exists == now->exists
         && then->info.st_ino == now->info.st_ino && then->info.st_size == now->info.st_size
         && then->info.st_ctim.tv_sec == now->info.st_ctim.tv_sec
         && then->info.st_ctim.tv_nsec == now->info.st_ctim.tv_nsec;
}

/* The person may take minutes, and edit the file meanwhile. @question has a %s for its name. */
static gboolean
approve (const Target *self, const char *tool, const char *question, const char *shown,
         GError **error)
{
  g_autoptr (DbaApproval) approval = dba_approval_new (DBA_APPROVAL_FILE, NULL, shown);
  g_autofree char *what = g_strjoin (" ", tool, self->real, NULL);
  g_auto (Target) now = { 0 };

  approval->question = g_strdup_printf (question, self->name);
  if (!dba_invocation_approve (self->call, approval, what, error)
      || !target_find (&now, self->call, error))
    return FALSE;
  if (is_unchanged (self, &now))
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED,
               "\"%s\" changed while the person was asked, and is left as it is. Read it again.",
               self->path);
  return FALSE;
}

static gboolean
store (const Target *self, const char *text, GError **error)
{
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), self->real);
  g_autofree char *folder = g_path_get_dirname (self->real);
  int cause = g_mkdir_with_parents (folder, 0777) == 0 ? 0 : errno;

  if (cause == 0)
    return dba_file_replace_bytes (file, text, strlen (text), NULL, error);

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause),
               "Cannot create the folder of \"%s\": %s", self->path, g_strerror (cause));
  return FALSE;
}

static gboolean
change (const Target *self, const char *tool, const char *before, const char *after, GError **error)
{
  g_autofree char *diff = NULL;

  if (strlen (after) > DBA_TEXT_FILE_MAX_BYTES)
    return dba_fail_usage (error, "The file would be larger than 512 KB.");
  if (!g_utf8_validate (after, -1, NULL))
    return dba_fail_usage (error, "The new text is not UTF-8.");

  diff = dba_text_file_diff (before, after);
  return approve (self, tool, self->exists ? _ ("Change the file %s?") : _ ("Create the file %s?"),
                  diff, error)
         && store (self, after, error);
}

static gboolean
run_write_file (const DbaInvocation *call, GError **error)
{
  const char *content = dba_json_get_string (call->arguments, "content");
  g_autofree char *before = NULL;
  g_auto (Target) target = { 0 };

  if (!target_find (&target, call, error))
    return FALSE;
  if (target.exists && !dba_json_get_boolean (call->arguments, "overwrite", FALSE))
    return dba_fail_usage (error, "\"%s\" already exists. Use edit_file, or set overwrite.",
                           target.path);

  before = target.exists ? dba_text_file_read (target.real, NULL, error) : g_strdup ("");
  if (before == NULL || !change (&target, "write_file", before, content, error))
    return FALSE;

  call->result->text = g_strdup_printf ("Wrote %zu bytes to %s.", strlen (content), target.name);
  return TRUE;
}

/* read_file does not show how lines end, so the model cannot know. */
static char *
dup_with_line_ends (const DbaInvocation *call, const char *argument, const char *content)
{
  GString *text = g_string_new (dba_json_get_string (call->arguments, argument));
  const char *first = strchr (content, '\n');

  if (first != NULL && first > content && first[-1] == '\r' && strchr (text->str, '\r') == NULL)
    {
      g_auto (GStrv) lines = g_strsplit (text->str, "\n", -1);

      g_string_free (text, TRUE);
      return g_strjoinv ("\r\n", lines);
    }

  return g_string_free (text, FALSE);
}

static gboolean
run_edit_file (const DbaInvocation *call, GError **error)
{
  g_autofree char *before = NULL, *after = NULL, *old = NULL, *new = NULL;
  g_auto (Target) target = { 0 };
  g_auto (GStrv) rest = NULL;
  guint n_found = 0;

  if (!target_find (&target, call, error)
      || (before = dba_text_file_read (target.real, NULL, error)) == NULL)
    return FALSE;

  old = dup_with_line_ends (call, "old_string", before);
  new = dup_with_line_ends (call, "new_string", before);
  rest = g_strsplit (before, old, -1);
  n_found = MAX (g_strv_length (rest), 1) - 1;
  if (n_found == 0)
    return dba_fail_usage (
        error, "old_string is not in the file. It must match exactly, spaces included.");
  if (n_found > 1 && !dba_json_get_boolean (call->arguments, "replace_all", FALSE))
    return dba_fail_usage (error,
                           "old_string is in the file %u times. Give more of the text round it, or "
                           "set replace_all.",
                           n_found);
  if (n_found * strlen (new) > DBA_TEXT_FILE_MAX_BYTES)
    return dba_fail_usage (error, "The file would be larger than 512 KB.");

  after = g_strjoinv (new, rest);
  if (!change (&target, "edit_file", before, after, error))
    return FALSE;

  call->result->text = g_strdup_printf ("Replaced it %u time%s in %s.", n_found,
                                        n_found == 1 ? "" : "s", target.name);
  return TRUE;
}

static gboolean
run_delete_file (const DbaInvocation *call, GError **error)
{
  g_autofree char *size = NULL, *shown = NULL, *spelled = NULL;
  g_auto (Target) target = { 0 };
  g_autoptr (GFile) file = NULL;

  if (!target_find (&target, call, error))
    return FALSE;
  if (!target.exists)
    return dba_fail_usage (error, "\"%s\" does not exist.", target.path);

  /* What the fence has passed is the link's target, which nobody meant to delete. */
  spelled = dba_reach_dup_absolute (call->context->reach, target.path);
  if (g_file_test (spelled, G_FILE_TEST_IS_SYMLINK))
    return dba_fail_usage (error, "\"%s\" is a link, and links are not deleted.", target.path);

  size = g_format_size (target.info.st_size);
  shown = g_strdup_printf ("%s (%s)", target.real, size);
  file = g_vfs_get_file_for_path (g_vfs_get_local (), target.real);
  if (!approve (&target, "delete_file", _ ("Delete the file %s for good?"), shown, error)
      || !g_file_delete (file, NULL, error))
    return FALSE;

  call->result->text = g_strdup_printf ("Deleted %s.", target.name);
  return TRUE;
}

const DbaTool dba_write_file_tool = {
  .name = "write_file",
  .description = "Create a text file in the working folder, once the person approves.",
  .access = DBA_ACCESS_SYSTEM,
  .needs_no_database = TRUE,
  .params =
      (const DbaParam[]){
          { "path", DBA_PARAM_STRING, .required = TRUE },
          { "content", DBA_PARAM_STRING, .required = TRUE, .may_be_empty = TRUE },
          { "overwrite", DBA_PARAM_BOOLEAN, "Replace a file that exists" },
          { 0 },
      },
  .run = run_write_file,
};

const DbaTool dba_edit_file_tool = {
  .name = "edit_file",
  .description = "Replace a piece of a text file, once the person approves.",
  .access = DBA_ACCESS_SYSTEM,
  .needs_no_database = TRUE,
  .params =
      (const DbaParam[]){
          { "path", DBA_PARAM_STRING, .required = TRUE },
          { "old_string", DBA_PARAM_STRING, "Exact text that is in it once", .required = TRUE },
          { "new_string", DBA_PARAM_STRING, .required = TRUE, .may_be_empty = TRUE },
          { "replace_all", DBA_PARAM_BOOLEAN },
          { 0 },
      },
  .run = run_edit_file,
};

const DbaTool dba_delete_file_tool = {
  .name = "delete_file",
  .description = "Delete one file, once the person approves.",
  .access = DBA_ACCESS_SYSTEM,
  .needs_no_database = TRUE,
  .params =
      (const DbaParam[]){
          { "path", DBA_PARAM_STRING, .required = TRUE },
          { 0 },
      },
  .run = run_delete_file,
};
