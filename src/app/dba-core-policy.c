/* The policy of an open database: the one saved for it, with the settings laid over that. */

#include "app/dba-core-private.h"

#include "app/dba-core-search.h"
#include "base/dba-json.h"
#include "guard/dba-guard-index.h"

#define LAYERS "dba-policy-layers"
#define OPEN_GUARDS "dba-open-guards"

/* Kept on each guard, to tell what a change of the settings changes for it. */
typedef struct
{
  DbaPolicy *saved;
  DbaPolicy *with_settings;
} Layers;

/* For every Layers, and for the list of open guards. Never held during I/O. */
static GMutex lock;

static void
add_masks (DbaPolicy *policy, const char *list)
{
  g_autoptr (GStrvBuilder) masked = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) unmasked = g_strv_builder_new ();
  g_auto (GStrv) added = g_strsplit (list, ",", -1);

  for (char **name = policy->masked; name != NULL && *name != NULL; name++)
    g_strv_builder_add (masked, *name);
  for (char **name = policy->unmasked; name != NULL && *name != NULL; name++)
    if (!g_strv_contains ((const char *const *) added, *name))
      g_strv_builder_add (unmasked, *name);
  g_strv_builder_addv (masked, (const char **) added);

  g_strfreev (policy->masked);
  g_strfreev (policy->unmasked);
  policy->masked = g_strv_builder_end (masked);
  policy->unmasked = g_strv_builder_end (unmasked);
  if (policy->exposure == DBA_EXPOSURE_ALL_ROWS)
    policy->exposure = DBA_EXPOSURE_MASKED_ROWS;
}

static DbaPolicy *
apply_settings (const DbaPolicy *saved, DbaSettings *settings)
{
  DbaPolicy *policy = dba_policy_copy (saved);
  DbaSource timeout_source = dba_settings_get_source (settings, "limits.timeout_ms");
  g_autofree char *scope = dba_settings_dup_string (settings, "safety.scope");
  g_autofree char *ddl = dba_settings_dup_string (settings, "safety.allow_ddl");
  g_autofree char *mask = dba_settings_dup_union (settings, "safety.mask");

  if (dba_settings_get_source (settings, "safety.allow_writes") != DBA_SOURCE_DEFAULT)
    policy->allow_writes = dba_settings_get_boolean (settings, "safety.allow_writes");
  if (dba_settings_get_source (settings, "safety.allow_ddl") != DBA_SOURCE_DEFAULT)
    policy->allow_ddl = dba_ddl_mode_from_name (ddl);

  /* Preferences set the limit for connections that have none of their own. */
  if (timeout_source != DBA_SOURCE_DEFAULT
      && (policy->timeout_ms == 0
          || (timeout_source != DBA_SOURCE_USER_FILE && timeout_source != DBA_SOURCE_SAVED)))
    policy->timeout_ms = dba_settings_get_int (settings, "limits.timeout_ms");

  if (scope != NULL)
    {
      g_strfreev (policy->scope);
      policy->scope = g_strsplit (scope, ",", -1);
    }
  if (mask != NULL)
    add_masks (policy, mask);
  if (!dba_settings_get_boolean (settings, "safety.mask_pii")
      && policy->exposure == DBA_EXPOSURE_MASKED_ROWS)
    policy->exposure = DBA_EXPOSURE_ALL_ROWS;

  return policy;
}

/* @base, with each member that differs between @before and @after as the latter has it. */
static DbaPolicy *
carry_changes (const DbaPolicy *base, const DbaPolicy *before, const DbaPolicy *after)
{
  g_autoptr (JsonObject) merged = dba_policy_to_json (base);
  g_autoptr (JsonObject) from = dba_policy_to_json (before);
  g_autoptr (JsonObject) to = dba_policy_to_json (after);
  g_autoptr (GList) names =
      g_list_concat (json_object_get_members (from), json_object_get_members (to));

  for (GList *name = names; name != NULL; name = name->next)
    {
      JsonNode *old = json_object_get_member (from, name->data);
      JsonNode *new = json_object_get_member (to, name->data);

      if (new == NULL)
        json_object_remove_member (merged, name->data);
      else if (old == NULL || !json_node_equal (old, new))
        json_object_set_member (merged, name->data, json_node_copy (new));
    }

  return dba_policy_from_json (merged);
}

static void
layers_free (gpointer data)
{
  Layers *layers = data;

  dba_policy_free (layers->saved);
  dba_policy_free (layers->with_settings);
  g_free (layers);
}

static Layers *
layers_new (const DbaPolicy *saved, DbaSettings *settings)
{
  Layers *layers = g_new (Layers, 1);

  *layers = (Layers){ dba_policy_copy (saved), apply_settings (saved, settings) };
  return layers;
}

static gboolean
is_same_policy (const DbaPolicy *a, const DbaPolicy *b)
{
  g_autoptr (JsonObject) one = dba_policy_to_json (a);
  g_autoptr (JsonObject) other = dba_policy_to_json (b);
  g_autofree char *one_text = dba_json_object_to_string (one);
  g_autofree char *other_text = dba_json_object_to_string (other);

  return g_str_equal (one_text, other_text);
}

/* What the person chose for this database alone stays, unless that very setting has changed. */
static void
follow_settings (DbaGuard *guard, DbaSettings *settings)
{
  const Layers *before = g_object_get_data (G_OBJECT (guard), LAYERS);
  Layers *after = layers_new (before->saved, settings);
  g_autoptr (DbaPolicy) current = dba_guard_dup_policy (guard);
  g_autoptr (DbaPolicy) next = carry_changes (current, before->with_settings, after->with_settings);

  g_object_set_data_full (G_OBJECT (guard), LAYERS, after, layers_free);
  if (!is_same_policy (current, next))
    dba_guard_set_policy (guard, next);
}

static void
weak_ref_free (gpointer ref)
{
  g_weak_ref_clear (ref);
  g_free (ref);
}

/* Lends the list of GWeakRef. Needs the lock. */
static GPtrArray *
get_open_guards (DbaCore *self)
{
  if (g_object_get_data (G_OBJECT (self), OPEN_GUARDS) == NULL)
    g_object_set_data_full (G_OBJECT (self), OPEN_GUARDS,
                            g_ptr_array_new_with_free_func (weak_ref_free),
                            (GDestroyNotify) g_ptr_array_unref);

  return g_object_get_data (G_OBJECT (self), OPEN_GUARDS);
}

GPtrArray *
dba_core_list_open_databases (DbaCore *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  GPtrArray *refs = get_open_guards (self);
  GPtrArray *guards = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < refs->len; i++)
    {
      DbaGuard *guard = g_weak_ref_get (refs->pdata[i]);

      if (guard != NULL)
        g_ptr_array_add (guards, guard);
    }

  return guards;
}

void
dba_core_update_policies (DbaCore *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  GPtrArray *guards = get_open_guards (self);

  for (guint i = guards->len; i-- > 0;)
    {
      g_autoptr (DbaGuard) guard = g_weak_ref_get (guards->pdata[i]);

      if (guard != NULL)
        follow_settings (guard, dba_core_get_settings (self));
      else
        g_ptr_array_remove_index_fast (guards, i);
    }
}

DbaGuard *
dba_core_new_guard (DbaCore *self, const char *name, DbaConnection *connection,
                    const DbaPolicy *saved, const char *audit_path)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Layers *layers = layers_new (saved, dba_core_get_settings (self));
  DbaGuard *guard = dba_guard_new (name, connection, layers->with_settings, audit_path);
  GWeakRef *ref = g_new (GWeakRef, 1);

  g_object_set_data_full (G_OBJECT (guard), LAYERS, layers, layers_free);
  g_weak_ref_init (ref, guard);
  g_ptr_array_add (get_open_guards (self), ref);
  return guard;
}

/* A conversation may hold the same database under a guard of its own. */
static void
share_policy (DbaCore *self, const char *id, const DbaPolicy *policy, const DbaPolicy *saved)
{
  g_autoptr (GPtrArray) guards = dba_core_list_open_databases (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  for (guint i = 0; i < guards->len; i++)
    if (g_str_equal (dba_core_get_database_id (guards->pdata[i]), id))
      {
        g_autoptr (DbaPolicy) current = dba_guard_dup_policy (guards->pdata[i]);

        g_object_set_data_full (guards->pdata[i], LAYERS,
                                layers_new (saved, dba_core_get_settings (self)), layers_free);
        if (!is_same_policy (current, policy))
          dba_guard_set_policy (guards->pdata[i], policy);
      }
}

/* Only what the person changed is saved: --allow-writes must not outlast the run that had it. */
gboolean
dba_core_save_policy (DbaCore *self, DbaGuard *guard, const DbaPolicy *policy, GError **error)
{
  const char *id = dba_core_get_database_id (guard);
  g_autoptr (DbaPolicy) before = dba_guard_dup_policy (guard);
  g_autoptr (DbaPolicy) saved = NULL;
  g_autoptr (DbaPolicy) merged = NULL;

  dba_guard_set_policy (guard, policy);
  if ((saved = dba_core_load_policy (self, id, error)) == NULL)
    return FALSE;

  merged = carry_changes (saved, before, policy);
  share_policy (self, id, policy, merged);
  if (!dba_core_store_policy (self, id, merged, error))
    return FALSE;

  dba_core_emit (self, "profiles-changed");
  return TRUE;
}
