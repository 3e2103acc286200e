#include "tools/files/dba-fence.h"

#include "base/dba-error.h"
#include "db/dba-engine.h"

#include <errno.h>
#include <fnmatch.h>
#include <glib/gi18n.h>
#include <stdlib.h>

struct _DbaFence
{
  gboolean any_path;
  char *work_folder;
  char *output_folder;
  GPtrArray *private_paths;
  GPtrArray *skill_paths;
  GPtrArray *databases;
};

/* These match any part of a path, in either case. */
static const char *const secret_names[] = {
  ".env",
  ".env.*",
  "*.env",
  ".envrc",
  "dbagent.toml",
  "mcp.json",
  ".mcp.json",
  ".git",
  ".git-credentials",
  ".netrc",
  ".npmrc",
  ".pypirc",
  ".pgpass",
  ".pg_service.conf",
  ".my.cnf",
  ".mylogin.cnf",
  ".odbc.ini",
  "*_history",
  ".ssh",
  ".gnupg",
  ".aws",
  ".azure",
  ".kube",
  ".docker",
  "gcloud",
  "keyrings",
  ".password-store",
  ".mozilla",
  "id_rsa*",
  "id_dsa*",
  "id_ecdsa*",
  "id_ed25519*",
  "*.pem",
  "*.key",
  "*.p8",
  "*.p12",
  "*.pfx",
  "*.jks",
  "*.kdbx",
  "*.tfstate",
  "credentials",
  "credentials.*",
  "secrets",
  "secrets.*",
  NULL,
};

/* Where a project keeps its skills. */
static const char *const fixed_names[] = { ".dbagent", ".agents", NULL };

/* Exports stay private after the output folder has been moved. */
static const char *const output_names[] = { "dbagent-out", NULL };

/* What a database keeps beside its file. */
static const char *const database_endings[] = { "", "-wal", "-shm", "-journal", ".wal", ".tmp" };

/* realpath() for a path whose last parts may not exist yet. A link that leads nowhere fails, as
 * does ".." after a part that is missing: neither says where the path would end up. */
static char *
resolve (const char *path)
{
  char *real = realpath (path, NULL);
  g_autofree char *parent = NULL;
  g_autofree char *real_parent = NULL;
  g_autofree char *name = NULL;

  if (real != NULL || errno != ENOENT)
    return real;

  name = g_path_get_basename (path);
  parent = g_path_get_dirname (path);
  if (g_str_equal (name, "..") || g_str_equal (name, ".") || g_str_has_suffix (path, "/")
      || g_file_test (path, G_FILE_TEST_IS_SYMLINK))
    {
      errno = ENOENT;
      return NULL;
    }

  real_parent = resolve (parent);
  return real_parent != NULL ? g_build_filename (real_parent, name, NULL) : NULL;
}

static char *
resolve_own (const char *path)
{
  g_autofree char *plain = g_canonicalize_filename (path, NULL);

  return resolve (plain) ?: g_steal_pointer (&plain);
}

static GPtrArray *
resolve_all (char **paths)
{
  GPtrArray *resolved = g_ptr_array_new_with_free_func (g_free);

  for (; paths != NULL && *paths != NULL; paths++)
    g_ptr_array_add (resolved, resolve_own (*paths));

  return resolved;
}

static void
add_database (DbaFence *self, const char *path)
{
  g_autofree char *real = resolve_own (path);

  for (gsize i = 0; i < G_N_ELEMENTS (database_endings); i++)
    g_ptr_array_add (self->databases, g_strconcat (real, database_endings[i], NULL));
}

DbaFence *
dba_fence_new (const DbaToolContext *context)
{
  DbaFence *self = g_new0 (DbaFence, 1);
  const DbaReach *reach = context->reach;

  self->any_path = reach->any_path;
  self->work_folder = resolve_own (reach->work_folder);
  self->output_folder = reach->output_folder != NULL ? resolve_own (reach->output_folder) : NULL;
  self->private_paths = resolve_all (reach->private_paths);
  self->skill_paths = resolve_all (reach->skill_paths);
  self->databases = resolve_all (NULL);
  for (char **path = reach->database_paths; path != NULL && *path != NULL; path++)
    add_database (self, *path);
  for (guint i = 0; i < context->guards->len; i++)
    {
      DbaGuard *guard = context->guards->pdata[i];
      const DbaAddress *address = dba_connection_get_address (dba_guard_get_connection (guard));

      if (address->engine->is_file && address->database != NULL)
        add_database (self, address->database);
      if (dba_guard_get_audit_path (guard) != NULL)
        g_ptr_array_add (self->private_paths, resolve_own (dba_guard_get_audit_path (guard)));
    }

  return self;
}

void
dba_fence_free (DbaFence *self)
{
  g_free (self->work_folder);
  g_free (self->output_folder);
  g_ptr_array_unref (self->private_paths);
  g_ptr_array_unref (self->skill_paths);
  g_ptr_array_unref (self->databases);
  g_free (self);
}

/* Whether @path is @folder or lies in it. */
static gboolean
is_within (const char *path, const char *folder)
{
  gsize length = g_str_equal (folder, "/") ? 0 : strlen (folder);

  return strncmp (path, folder, length) == 0 && (path[length] == '\0' || path[length] == '/');
}

static gboolean
is_within_any (const char *path, GPtrArray *folders)
{
  for (guint i = 0; i < folders->len; i++)
    if (is_within (path, folders->pdata[i]))
      return TRUE;

  return FALSE;
}

const char *
dba_fence_shorten (DbaFence *self, const char *real)
{
  const char *rest = is_within (real, self->work_folder) ? real + strlen (self->work_folder) : NULL;

  return rest == NULL ? real : *rest == '\0' ? "." : rest + (*rest == '/');
}

static gboolean
has_part (const char *path, const char *const *patterns)
{
  g_auto (GStrv) parts = g_strsplit (path, "/", -1);

  for (char **part = parts; *part != NULL; part++)
    for (const char *const *pattern = patterns; *pattern != NULL; pattern++)
      if (fnmatch (*pattern, *part, FNM_CASEFOLD) == 0)
        return TRUE;

  return FALSE;
}

/* The parts above the working folder do not count, as the person chose that folder. */
static const char *
judge_name (const char *name, DbaPathUse use)
{
  if (has_part (name, secret_names))
    return _ ("may hold secrets or settings");
  if (use != DBA_PATH_IMPORT && has_part (name, output_names))
    return _ ("is among the exports and backups, which are not masked");

  return use == DBA_PATH_WRITE && has_part (name, fixed_names) ? _ ("belongs to DB Agent") : NULL;
}

const char *
dba_fence_judge (DbaFence *self, const char *real, const struct stat *info, DbaPathUse use)
{
  gboolean is_skill = is_within_any (real, self->skill_paths);

  if (!self->any_path && !is_skill && !is_within (real, self->work_folder))
    return _ ("is outside the working folder");
  if (is_within_any (real, self->databases))
    return _ ("belongs to an open database, which is reached only through queries");
  if (is_skill ? use == DBA_PATH_WRITE : is_within_any (real, self->private_paths))
    return _ ("belongs to DB Agent");
  if (use != DBA_PATH_IMPORT && self->output_folder != NULL
      && is_within (real, self->output_folder))
    return _ ("is among the exports and backups, which are not masked");
  if (is_within (real, "/proc") || is_within (real, "/sys")
      || (info != NULL && !S_ISREG (info->st_mode) && !S_ISDIR (info->st_mode)))
    return _ ("is not an ordinary file");

  /* There is no finding the other names, and any of them may be off limits. */
  if (info != NULL && S_ISREG (info->st_mode) && info->st_nlink > 1)
    return _ ("is a hard link, and may be another name for a file that is off limits");

  return judge_name (dba_fence_shorten (self, real), use);
}

static char *
refuse (const DbaInvocation *call, const char *path, const char *reason, GError **error)
{
  /* Translators: the second part is a phrase such as "is outside the working folder". */
  g_autofree char *message = g_strdup_printf (_ ("“%s” %s"), path, reason);

  dba_invocation_log (call, DBA_AUDIT_REFUSED, path, message, NULL);
  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED, message);
  return NULL;
}

/* A path is judged by its spelling too, so that a link named .env keeps its target private, and so
 * that a failure tells nothing of what exists outside. */
char *
dba_invocation_confine (const DbaInvocation *call, const char *path, DbaPathUse use, GError **error)
{
  g_autoptr (DbaFence) fence = dba_fence_new (call->context);
  const DbaReach *reach = call->context->reach;
  g_autofree char *whole = dba_reach_dup_absolute (reach, path);
  g_autofree char *spelled = g_canonicalize_filename (whole, "/");
  g_autofree char *real = resolve (whole);
  int cause = real == NULL ? errno : ENOENT;
  struct stat info;
  gboolean exists = real != NULL && lstat (real, &info) == 0;
  const char *reason = dba_fence_judge (fence, real ?: spelled, exists ? &info : NULL, use);

  if (reason == NULL && is_within (spelled, reach->work_folder))
    reason = judge_name (spelled + strlen (reach->work_folder), use);
  else if (reason == NULL && is_within (spelled, fence->work_folder))
    reason = judge_name (dba_fence_shorten (fence, spelled), use);
  if (reason == NULL && real == NULL && cause == ENOENT && !g_str_has_suffix (whole, "/"))
    reason = _ ("leads through a link or a folder that does not exist");
  if (reason != NULL)
    return refuse (call, path, reason, error);
  if (exists || (real != NULL && use == DBA_PATH_WRITE))
    return g_steal_pointer (&real);

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause), "“%s”: %s", path,
               g_strerror (cause));
  return NULL;
}
