#include "app/dba-profile.h"

#include "app/dba-core-private.h"
#include "app/dba-dotenv.h"
#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-json.h"
#include "base/dba-secrets.h"
#include "engines/dba-engines.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARS 200

#define SELECT_PROFILES                                                                            \
  "SELECT name, url, password_env, color, production, policy"                                      \
  " FROM connections LEFT JOIN policies ON database = name "

DbaProfile *
dba_profile_new (const char *name, const char *url)
{
  DbaProfile *self = g_new0 (DbaProfile, 1);

  self->name = g_strdup (name);
  self->url = g_strdup (url);
  self->policy = dba_policy_new ();
  return self;
}

DbaProfile *
dba_profile_copy (const DbaProfile *self)
{
  DbaProfile *copy = g_new (DbaProfile, 1);

  *copy =
      (DbaProfile){ g_strdup (self->name),  g_strdup (self->url), g_strdup (self->password_env),
                    g_strdup (self->color), self->production,     dba_policy_copy (self->policy) };
  return copy;
}

void
dba_profile_free (DbaProfile *self)
{
  g_free (self->name);
  g_free (self->url);
  g_free (self->password_env);
  g_free (self->color);
  dba_policy_free (self->policy);
  g_free (self);
}

static DbaPolicy *
parse_policy (const char *text)
{
  g_autoptr (JsonObject) object = text != NULL ? dba_json_parse_object (text, -1, NULL) : NULL;

  return object != NULL ? dba_policy_from_json (object) : dba_policy_new ();
}

DbaPolicy *
dba_core_load_policy (DbaCore *self, const char *database, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree char *text = NULL;
  DbaStore *store = dba_core_has_store (self) ? dba_core_get_store (self, &cause) : NULL;

  if (store != NULL)
    text = dba_store_select_text (store, &cause, "SELECT policy FROM policies WHERE database = ?",
                                  "s", database);
  if (cause == NULL)
    return parse_policy (text);

  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

gboolean
dba_core_store_policy (DbaCore *self, const char *database, const DbaPolicy *policy, GError **error)
{
  DbaStore *store = dba_core_get_store (self, error);
  g_autoptr (JsonObject) object = dba_policy_to_json (policy);
  g_autofree char *text = dba_json_object_to_string (object);

  return store != NULL
         && dba_store_change (store, error, "REPLACE INTO policies VALUES (?, ?)", "ss", database,
                              text)
                >= 0;
}

static gpointer
read_profile (sqlite3_stmt *row)
{
  DbaProfile *profile = g_new (DbaProfile, 1);

  *profile = (DbaProfile){
    .name = dba_store_dup_column (row, 0),
    .url = dba_store_dup_column (row, 1),
    .password_env = dba_store_dup_column (row, 2),
    .color = dba_store_dup_column (row, 3),
    .production = sqlite3_column_int (row, 4),
    .policy = parse_policy ((const char *) sqlite3_column_text (row, 5)),
  };
  return profile;
}

/* All of them for a NULL @name. */
static GPtrArray *
select_profiles (DbaCore *self, const char *name, GError **error)
{
  DbaStore *store = NULL;

  if (!dba_core_has_store (self))
    return g_ptr_array_new ();
  if ((store = dba_core_get_store (self, error)) == NULL)
    return NULL;

  return dba_store_select (store, read_profile, (GDestroyNotify) dba_profile_free, error,
                           SELECT_PROFILES "WHERE name = coalesce(?, name) ORDER BY fold(name)",
                           "s", name);
}

GPtrArray *
dba_core_list_profiles (DbaCore *self, GError **error)
{
  return select_profiles (self, NULL, error);
}

DbaProfile *
dba_core_find_profile (DbaCore *self, const char *name, GError **error)
{
  g_autoptr (GPtrArray) profiles = select_profiles (self, name, error);

  return profiles != NULL && profiles->len > 0 ? g_ptr_array_steal_index (profiles, 0) : NULL;
}

void
dba_core_refuse_profile (DbaCore *self, const char *name, GError **error)
{
  g_autoptr (GPtrArray) profiles = dba_core_list_profiles (self, NULL);
  g_autofree const char **names = g_new0 (const char *, profiles != NULL ? profiles->len + 1 : 1);

  for (guint i = 0; profiles != NULL && i < profiles->len; i++)
    names[i] = ((DbaProfile *) profiles->pdata[i])->name;

  /* A URL in a name's place may hold a password. */
  if (strpbrk (name, ":=") != NULL)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                         _ ("No saved connection has that name"));
  else
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("There is no saved connection “%s”"), name);
  if (!dba_text_hint_nearest (error, name, names))
    dba_error_set_hint (error, _ ("“dbagent db list” shows the saved ones."));
}

DbaProfile *
dba_core_load_profile (DbaCore *self, const char *name, GError **error)
{
  g_autoptr (GError) cause = NULL;
  DbaProfile *profile = dba_core_find_profile (self, name, &cause);

  if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  else if (profile == NULL)
    dba_core_refuse_profile (self, name, error);

  return profile;
}

gboolean
dba_core_check_names (const char *name, const char *variable, GError **error)
{
  g_autofree char *clean = dba_text_shorten (name ?: "", MAX_NAME_CHARS);

  /* The messages repeat neither, in case a secret was given in its place. */
  if (*clean == '\0' || g_strcmp0 (clean, name) != 0 || strstr (clean, "://") != NULL)
    g_set_error (
        error, DBA_ERROR, DBA_ERROR_USAGE,
        _ ("A name has 1 to %d characters on one line, with no extra spaces, and is not a URL"),
        MAX_NAME_CHARS);
  else if (variable != NULL && !dba_dotenv_is_name (variable))
    g_set_error_literal (
        error, DBA_ERROR, DBA_ERROR_USAGE,
        _ ("Expected the name of an environment variable, such as SHOP_SECRET, and not its value"));
  else
    return TRUE;

  return FALSE;
}

static gboolean
run_each (DbaStore *store, const char *const *statements, gsize n_statements, const char *from,
          const char *to, GError **error)
{
  for (gsize i = 0; i < n_statements; i++)
    if (dba_store_change (store, error, statements[i], "ss", from, to) < 0)
      return FALSE;

  return TRUE;
}

static gboolean
rename_everywhere (DbaStore *store, const char *old_name, const char *name, GError **error)
{
  static const char *const statements[] = {
    "UPDATE connections SET name = ?2 WHERE name = ?1",
    "UPDATE conversations SET database = ?2 WHERE database = ?1",
    "UPDATE history SET database = ?2 WHERE database = ?1",
    "UPDATE OR REPLACE policies SET database = ?2 WHERE database = ?1",
    "UPDATE OR REPLACE lessons SET database = ?2 WHERE database = ?1",
    "UPDATE OR REPLACE notebooks SET database = ?2 WHERE database = ?1",
    "UPDATE OR REPLACE lesson_files SET database = ?2 WHERE database = ?1",
    "UPDATE OR REPLACE state SET key = 'tabs/' || ?2 WHERE key = 'tabs/' || ?1",
  };

  return run_each (store, statements, G_N_ELEMENTS (statements), old_name, name, error);
}

/* What was taught while the database had no name. It stays with the URL too. */
static gboolean
adopt_lessons (DbaStore *store, const char *url, const char *name, GError **error)
{
  static const char *const statements[] = {
    "INSERT OR IGNORE INTO lessons SELECT ?2, kind, schema_name, key, column_name, subject, text"
    " FROM lessons WHERE database = ?1",
    "INSERT OR IGNORE INTO notebooks SELECT ?2, revision, documents"
    " FROM notebooks WHERE database = ?1",
  };

  return run_each (store, statements, G_N_ELEMENTS (statements), url, name, error);
}

static gboolean
claim_name (DbaStore *store, const char *old_name, const char *name, GError **error)
{
  g_autofree char *taken =
      dba_store_select_text (store, NULL, "SELECT 1 FROM connections WHERE name = ?", "s", name);

  if (g_strcmp0 (old_name, name) == 0)
    return TRUE;
  if (taken != NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("There is already a connection “%s”"),
                   name);
      dba_error_set_hint (error, _ ("Choose another name, or remove that one first."));
      return FALSE;
    }

  return old_name == NULL || rename_everywhere (store, old_name, name, error);
}

static gboolean
write_profile (DbaStore *store, const DbaProfile *profile, const char *url, GError **error)
{
  return dba_store_change (store, error,
                           "INSERT INTO connections (name, url, password_env, color, production)"
                           " VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (name) DO UPDATE"
                           " SET url = ?2, password_env = ?3, color = ?4, production = ?5",
                           "ssssi", profile->name, url, profile->password_env, profile->color,
                           (gint64) profile->production)
         >= 0;
}

gboolean
dba_profile_store_password (const char *database, const char *password, GCancellable *cancellable,
                            GError **error)
{
  g_autofree char *id = g_strconcat ("database/", database, NULL);
  g_autofree char *label = g_strdup_printf (_ ("Password of the database %s"), database);

  return dba_secrets_store (id, label, password, cancellable, error);
}

static void
move_password (const char *old_name, const char *name)
{
  g_autofree char *old_id = g_strconcat ("database/", old_name, NULL);
  g_autofree char *password = dba_secrets_lookup (old_id, NULL, NULL);

  if (password != NULL && dba_profile_store_password (name, password, NULL, NULL))
    dba_secrets_clear (old_id, NULL);
  dba_secrets_remember (old_id, NULL);
}

gboolean
dba_core_save_profile (DbaCore *self, const char *old_name, const DbaProfile *profile,
                       GError **error)
{
  g_autoptr (DbaAddress) address = NULL;
  g_autofree char *url = NULL;
  DbaStore *store = NULL;
  gboolean done = FALSE;

  if (!dba_core_check_names (profile->name, profile->password_env, error)
      || (address = dba_engines_parse_url (profile->url, error)) == NULL
      || (store = dba_core_get_store (self, error)) == NULL || !dba_store_begin (store, error))
    return FALSE;

  /* This form has no password, and a file's path in it holds in any folder. */
  url = dba_address_to_url (address);
  done = claim_name (store, old_name, profile->name, error)
         && write_profile (store, profile, url, error)
         && (old_name != NULL || adopt_lessons (store, url, profile->name, error))
         && dba_core_store_policy (self, profile->name, profile->policy, error);
  if (!dba_store_end (store, done, error))
    return FALSE;

  if (old_name != NULL && !g_str_equal (old_name, profile->name) && !address->engine->is_file)
    move_password (old_name, profile->name);
  dba_core_emit (self, "profiles-changed");
  return TRUE;
}

gboolean
dba_core_remove_profile (DbaCore *self, const char *name, GError **error)
{
  g_autoptr (DbaProfile) profile = dba_core_load_profile (self, name, error);
  g_autoptr (DbaAddress) address = NULL;
  g_autofree char *id = g_strconcat ("database/", name, NULL);
  DbaStore *store = profile != NULL ? dba_core_get_store (self, error) : NULL;
  gboolean done = FALSE;

  if (store == NULL || !dba_store_begin (store, error))
    return FALSE;

  done =
      dba_store_change (store, error, "DELETE FROM connections WHERE name = ?", "s", name) >= 0
      && dba_store_change (store, error, "DELETE FROM policies WHERE database = ?", "s", name) >= 0;
  if (!dba_store_end (store, done, error))
    return FALSE;

  address = dba_engines_parse_url (profile->url, NULL);
  if (address == NULL || !address->engine->is_file)
    dba_secrets_clear (id, NULL);
  dba_core_emit (self, "profiles-changed");
  return TRUE;
}

char *
dba_core_load_default_database (DbaCore *self, GError **error)
{
  DbaStore *store = dba_core_has_store (self) ? dba_core_get_store (self, error) : NULL;

  if (store == NULL)
    return NULL;

  return dba_store_select_text (store, error, "SELECT name FROM connections WHERE is_default", "");
}

gboolean
dba_core_set_default_database (DbaCore *self, const char *name, GError **error)
{
  g_autoptr (DbaProfile) profile = name != NULL ? dba_core_load_profile (self, name, error) : NULL;
  DbaStore *store = name == NULL || profile != NULL ? dba_core_get_store (self, error) : NULL;

  if (store == NULL
      || dba_store_change (store, error, "UPDATE connections SET is_default = name IS ?", "s", name)
             < 0)
    return FALSE;

  dba_core_emit (self, "profiles-changed");
  return TRUE;
}
