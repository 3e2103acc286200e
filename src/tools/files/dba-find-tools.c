/* list_dir, glob_files and grep_files, which share one walk. It follows no link, and passes over
 * what the fence refuses. */

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "tools/dba-tool-private.h"
#include "tools/files/dba-fence.h"
#include "tools/files/dba-glob.h"
#include "tools/files/dba-text-file.h"

#define MAX_SECONDS 20
#define DEFAULT_LIMIT 200
#define MAX_LINE_CHARS 300

typedef struct _Walk Walk;

struct _Walk
{
  void (*visit) (Walk *self, const char *real, const struct stat *info);
  gboolean descends;
  GRegex *names; /* or NULL */
  GRegex *lines; /* for grep_files */

  const DbaInvocation *call;
  DbaFence *fence;
  gsize root_length;
  gint64 end;
  GString *text;
  gint64 room;         /* for more findings */
  const char *stopped; /* why it ended early, or NULL */
  guint n_refused;
  guint n_unread; /* wholly or in part */
};

static void
walk_clear (Walk *self)
{
  g_clear_pointer (&self->names, g_regex_unref);
  g_clear_pointer (&self->lines, g_regex_unref);
  g_clear_pointer (&self->fence, dba_fence_free);
  if (self->text != NULL)
    g_string_free (self->text, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Walk, walk_clear)

static gboolean
goes_on (Walk *self)
{
  if (g_get_monotonic_time () > self->end)
    self->stopped = "The search ran out of time. Name a smaller folder.";

  return self->stopped == NULL && !g_cancellable_is_cancelled (self->call->cancellable);
}

static void
add_finding (Walk *self, const char *real, const char *detail)
{
  const char *name = dba_fence_shorten (self->fence, real);

  if (self->room-- == 0
      || self->text->len + strlen (name) + strlen (detail)
             > dba_tool_context_get_max_bytes (self->call->context))
    self->stopped = "There are more. Ask for less, or raise the limit.";
  else
    g_string_append_printf (self->text, "%s%s\n", name, detail);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void walk_folder (Walk *self, const char *folder);

static void
walk_entry (Walk *self, const char *real)
{
  g_autofree char *relative = g_utf8_make_valid (real + self->root_length, -1);
  gboolean matches = self->names == NULL || g_regex_match (self->names, relative, 0, NULL);
  struct stat info;
  gboolean descends = FALSE;

  if (lstat (real, &info) != 0)
    return;

  descends = self->descends && S_ISDIR (info.st_mode);
  if (descends ? g_str_has_suffix (real, "/node_modules") : !matches)
    return;

  if (dba_fence_judge (self->fence, real, S_ISLNK (info.st_mode) ? NULL : &info, DBA_PATH_READ))
    self->n_refused++;
  else if (descends)
    walk_folder (self, real);
  else
    self->visit (self, real, &info);
}

static void
walk_folder (Walk *self, const char *folder)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  self->n_unread += listing == NULL;
  for (const char *name = NULL; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_clear_pointer (&listing, g_dir_close);

  g_ptr_array_sort (paths, compare_paths);
  for (guint i = 0; i < paths->len && goes_on (self); i++)
    walk_entry (self, paths->pdata[i]);
}

static char *
summarize (Walk *self)
{
  if (self->text->len == 0)
    g_string_append (self->text, "Nothing was found.\n");
  if (self->stopped != NULL)
    g_string_append_printf (self->text, "[%s]\n", self->stopped);
  if (self->n_refused > 0)
    g_string_append_printf (self->text, "[Left out as off limits: %u.]\n", self->n_refused);
  if (self->n_unread > 0)
    g_string_append_printf (self->text, "[Unreadable, not text, or searched only to 512 KB: %u.]",
                            self->n_unread);

  return g_strdup (self->text->str);
}

static gboolean
walk (Walk *self, const DbaInvocation *call, const char *tool, GError **error)
{
  const char *path = dba_json_get_string (call->arguments, "path") ?: ".";
  g_autofree char *root = dba_invocation_confine (call, path, DBA_PATH_READ, error);

  if (root == NULL || !dba_invocation_log (call, DBA_AUDIT_TOOL, root, tool, error))
    return FALSE;

  self->call = call;
  self->fence = dba_fence_new (call->context);
  self->end = g_get_monotonic_time () + MAX_SECONDS * G_TIME_SPAN_SECOND;
  self->text = g_string_new (NULL);
  self->room = dba_json_get_int (call->arguments, "limit", 0) ?: DEFAULT_LIMIT;
  if (g_file_test (root, G_FILE_TEST_IS_DIR))
    {
      self->root_length = g_str_equal (root, "/") ? 1 : strlen (root) + 1;
      walk_folder (self, root);
    }
  else
    {
      self->root_length = strrchr (root, '/') + 1 - root;
      walk_entry (self, root);
    }

  call->result->text = summarize (self);
  return !g_cancellable_set_error_if_cancelled (call->cancellable, error);
}

static void
list_cb (Walk *self, const char *real, const struct stat *info)
{
  g_autofree char *size = g_strdup_printf (" (%lld bytes)", (long long) info->st_size);

  add_finding (self, real,
               S_ISDIR (info->st_mode)   ? "/"
               : S_ISLNK (info->st_mode) ? " (link)"
                                         : size);
}

static gboolean
run_list_dir (const DbaInvocation *call, GError **error)
{
  g_auto (Walk) self = { list_cb };

  return walk (&self, call, "list_dir", error);
}

static void
glob_cb (Walk *self, const char *real, const struct stat *info)
{
  add_finding (self, real, S_ISLNK (info->st_mode) ? " (link)" : "");
}

static gboolean
run_glob_files (const DbaInvocation *call, GError **error)
{
  const char *pattern = dba_json_get_string (call->arguments, "pattern");
  g_auto (Walk) self = { glob_cb, TRUE, dba_glob_compile (pattern, error) };

  return self.names != NULL && walk (&self, call, "glob_files", error);
}

/* Of a long line, the part round the match. */
static void
add_line (Walk *self, const char *real, guint number, const char *line, int match_start)
{
  glong length = g_utf8_strlen (line, -1);
  glong start = g_utf8_strlen (line, match_start) - MAX_LINE_CHARS / 4;
  glong from = CLAMP (start, 0, MAX (length - MAX_LINE_CHARS, 0));
  glong to = MIN (from + MAX_LINE_CHARS, length);
  g_autofree char *part = g_utf8_substring (line, from, to);
  g_autofree char *detail =
      g_strdup_printf (":%u: %s%s%s", number, from > 0 ? "…" : "", part, to < length ? "…" : "");

  add_finding (self, real, detail);
}

static void
grep_cb (Walk *self, const char *real, const struct stat *info)
{
  gboolean is_cut = FALSE;
  g_autofree char *content =
      S_ISREG (info->st_mode) ? dba_text_file_read (real, &is_cut, NULL) : NULL;
  char *at = content, *line = NULL;

  self->n_unread += content == NULL || is_cut;
  for (guint n = 1; at != NULL && goes_on (self) && (line = dba_text_file_take_line (&at)); n++)
    {
      g_autoptr (GMatchInfo) match = NULL;
      g_autoptr (GError) error = NULL;
      int start = 0;

      if (g_regex_match_full (self->lines, line, -1, 0, 0, &match, &error)
          && g_match_info_fetch_pos (match, 0, &start, NULL))
        add_line (self, real, n, line, start);
      else if (error != NULL)
        self->stopped = "The search ended early, as the pattern takes too long to match.";
    }
}

static gboolean
run_grep_files (const DbaInvocation *call, GError **error)
{
  const char *glob = dba_json_get_string (call->arguments, "glob");
  gboolean any_case = dba_json_get_boolean (call->arguments, "ignore_case", FALSE);
  g_auto (Walk) self = { grep_cb, TRUE };
  g_autoptr (GError) cause = NULL;

  self.lines = g_regex_new (dba_json_get_string (call->arguments, "pattern"),
                            any_case ? G_REGEX_CASELESS : 0, 0, &cause);
  if (self.lines == NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, cause->message);
      return FALSE;
    }

  return (glob == NULL || (self.names = dba_glob_compile (glob, error)) != NULL)
         && walk (&self, call, "grep_files", error);
}

const DbaTool dba_list_dir_tool = {
  .name = "list_dir",
  .description = "List a folder; by default, the working folder.",
  .access = DBA_ACCESS_SYSTEM,
  .needs_no_database = TRUE,
  .params =
      (const DbaParam[]){
          { "path", DBA_PARAM_STRING },
          { "limit", DBA_PARAM_INTEGER, "200 by default" },
          { 0 },
      },
  .run = run_list_dir,
};

const DbaTool dba_glob_files_tool = {
  .name = "glob_files",
  .description = "Find files by name.",
  .access = DBA_ACCESS_SYSTEM,
  .needs_no_database = TRUE,
  .params =
      (const DbaParam[]){
          { "pattern", DBA_PARAM_STRING, "Such as db/**/*.{sql,md}", .required = TRUE },
          { "path", DBA_PARAM_STRING, "The folder to look in" },
          { "limit", DBA_PARAM_INTEGER, "200 by default" },
          { 0 },
      },
  .run = run_glob_files,
};

const DbaTool dba_grep_files_tool = {
  .name = "grep_files",
  .description = "Find lines in text files.",
  .access = DBA_ACCESS_SYSTEM,
  .needs_no_database = TRUE,
  .params =
      (const DbaParam[]){
          { "pattern", DBA_PARAM_STRING, "A regular expression", .required = TRUE },
          { "path", DBA_PARAM_STRING, "The file or folder to look in" },
          { "glob", DBA_PARAM_STRING, "Only such files, as in *.sql" },
          { "ignore_case", DBA_PARAM_BOOLEAN },
          { "limit", DBA_PARAM_INTEGER, "200 by default" },
          { 0 },
      },
  .run = run_grep_files,
};
