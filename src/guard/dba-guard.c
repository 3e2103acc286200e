#include "guard/dba-passage.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "base/dba-task.h"
#include "db/dba-analyzer.h"
#include "db/dba-driver.h"
#include "guard/dba-scope.h"
#include "sql/dba-selection.h"

struct _DbaGuard
{
  GObject parent_instance;
  char *name;
  char *audit_path;
  DbaConnection *connection;
  DbaFindings *findings;

  GMutex lock;
  DbaPolicy *policy;
  guint n_policies;   /* that it has had */
  DbaCatalog *whole;  /* the connection's, as it was when the next was made */
  DbaCatalog *scoped; /* under this policy, or NULL */
};

G_DEFINE_FINAL_TYPE (DbaGuard, dba_guard, G_TYPE_OBJECT)

static guint changed_signal;

static void
dba_guard_finalize (GObject *object)
{
  DbaGuard *self = DBA_GUARD (object);

  g_free (self->name);
  g_free (self->audit_path);
  g_object_unref (self->connection);
  dba_policy_free (self->policy);
  dba_findings_free (self->findings);
  g_clear_pointer (&self->whole, dba_catalog_unref);
  g_clear_pointer (&self->scoped, dba_catalog_unref);
  g_mutex_clear (&self->lock);

  G_OBJECT_CLASS (dba_guard_parent_class)->finalize (object);
}

static void
dba_guard_class_init (DbaGuardClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_guard_finalize;
  changed_signal = g_signal_new ("changed", DBA_TYPE_GUARD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
dba_guard_init (DbaGuard *self)
{
  g_mutex_init (&self->lock);
  self->findings = dba_findings_new ();
}

DbaGuard *
dba_guard_new (const char *name, DbaConnection *connection, const DbaPolicy *policy,
               const char *audit_path)
{
  DbaGuard *self = g_object_new (DBA_TYPE_GUARD, NULL);

  self->name = g_strdup (name);
  self->audit_path = g_strdup (audit_path);
  self->connection = g_object_ref (connection);
  self->policy = policy != NULL ? dba_policy_copy (policy) : dba_policy_new ();
  return self;
}

const char *
dba_guard_get_name (DbaGuard *self)
{
  return self->name;
}

const char *
dba_guard_get_audit_path (DbaGuard *self)
{
  return self->audit_path;
}

DbaGuard *
dba_guards_find (GPtrArray *guards, const char *name)
{
  for (guint i = 0; name != NULL && i < guards->len; i++)
    if (g_ascii_strcasecmp (dba_guard_get_name (guards->pdata[i]), name) == 0)
      return guards->pdata[i];

  return NULL;
}

DbaConnection *
dba_guard_get_connection (DbaGuard *self)
{
  return self->connection;
}

const DbaEngine *
dba_guard_get_engine (DbaGuard *self)
{
  return dba_connection_get_engine (self->connection);
}

DbaPolicy *
dba_guard_dup_policy (DbaGuard *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return dba_policy_copy (self->policy);
}

void
dba_guard_set_policy (DbaGuard *self, const DbaPolicy *policy)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  dba_policy_free (self->policy);
  self->policy = dba_policy_copy (policy);
  self->n_policies++;
  g_clear_pointer (&self->scoped, dba_catalog_unref);
  dba_guard_emit_changed (self);
}

DbaFindings *
dba_guard_get_findings (DbaGuard *self)
{
  return self->findings;
}

void
dba_guard_emit_changed (DbaGuard *self)
{
  dba_signal_emit_on_main (self, changed_signal);
}

static DbaPassage *
new_passage_to (DbaGuard *self, const DbaTable *table, GCancellable *cancellable)
{
  const DbaDialect *dialect = dba_guard_get_engine (self)->dialect;
  g_autofree char *sql =
      dba_selection_dup_query (&(DbaSelection){ table->schema, table->name }, dialect);

  return dba_passage_new (self, DBA_INTENT_READ, sql, cancellable);
}

typedef struct
{
  DbaCatalog *whole;
  DbaScope *scope;
  GHashTable *barred; /* of DbaTable */
} Sieve;

static gboolean
keep_cb (const char *schema, const char *name, gpointer user_data)
{
  Sieve *sieve = user_data;

  return dba_scope_has (schema, name, g_strcmp0 (schema, sieve->whole->default_schema) == 0,
                        sieve->scope)
         && !g_hash_table_contains (sieve->barred,
                                    dba_catalog_get_table (sieve->whole, schema, name));
}

/* A view that reads what is out of scope would tell of it by its columns and its definition. */
static gboolean
bar_views (DbaGuard *self, Sieve *sieve, GCancellable *cancellable, GError **error)
{
  for (guint i = 0; i < sieve->whole->tables->len; i++)
    {
      DbaTable *table = sieve->whole->tables->pdata[i];
      g_autoptr (DbaPassage) passage = NULL;

      if ((table->kind != DBA_TABLE_VIEW && table->kind != DBA_TABLE_MATERIALIZED_VIEW)
          || !keep_cb (table->schema, table->name, sieve))
        continue;

      passage = new_passage_to (self, table, cancellable);
      if (dba_passage_check (passage, DBA_SESSION_READ, error))
        continue;
      if (!g_error_matches (*error, DBA_ERROR, DBA_ERROR_REFUSED)
          && !g_error_matches (*error, DBA_ERROR, DBA_ERROR_QUERY))
        return FALSE;

      g_clear_error (error);
      g_hash_table_add (sieve->barred, table);
    }

  return TRUE;
}

static DbaCatalog *
narrow (DbaGuard *self, DbaCatalog *whole, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self);
  g_autoptr (DbaScope) scope = dba_scope_new (policy, self->connection);
  g_autoptr (GHashTable) barred = g_hash_table_new (NULL, NULL);
  Sieve sieve = { whole, scope, barred };
  GError *failure = NULL;

  if (scope == NULL)
    return dba_catalog_ref (whole);
  if (bar_views (self, &sieve, cancellable, &failure))
    return dba_catalog_filter (whole, keep_cb, &sieve);

  g_propagate_error (error, failure);
  return NULL;
}

DbaCatalog *
dba_guard_load_catalog (DbaGuard *self, gboolean refresh, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCatalog) whole =
      dba_connection_load_catalog (self->connection, refresh, cancellable, error);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint n_policies = self->n_policies;
  DbaCatalog *scoped = NULL;

  if (whole == NULL)
    return NULL;
  if (self->scoped != NULL && self->whole == whole)
    return dba_catalog_ref (self->scoped);

  g_mutex_unlock (&self->lock);
  scoped = narrow (self, whole, cancellable, error);
  g_mutex_lock (&self->lock);

  if (scoped != NULL && n_policies == self->n_policies)
    {
      g_clear_pointer (&self->whole, dba_catalog_unref);
      g_clear_pointer (&self->scoped, dba_catalog_unref);
      self->whole = g_steal_pointer (&whole);
      self->scoped = dba_catalog_ref (scoped);
    }

  return scoped;
}

gboolean
dba_guard_inspect_table (DbaGuard *self, const DbaTable *table, GCancellable *cancellable,
                         GError **error)
{
  g_autoptr (DbaPassage) passage = new_passage_to (self, table, cancellable);

  if (passage->policy->exposure != DBA_EXPOSURE_MASKED_ROWS)
    return TRUE;
  if (!dba_passage_check (passage, DBA_SESSION_READ, error))
    return FALSE;

  dba_passage_release (passage);
  dba_passage_sample (passage);
  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];
      g_autoptr (GHashTable) origins =
          dba_analysis_dup_named_origins (passage->analysis, column->name);

      dba_findings_set_sources (self->findings, table, column->name, origins);
    }

  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

gboolean
dba_guard_is_masked (DbaGuard *self, const DbaTable *table, const char *column)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->policy->exposure == DBA_EXPOSURE_MASKED_ROWS
         && dba_findings_is_masked (self->findings, self->policy, table, column);
}

gboolean
dba_guard_has_accounts (DbaGuard *self)
{
  return dba_guard_get_engine (self)->analyzer->append_grants != NULL;
}

gboolean
dba_guard_check_account_can_write (DbaGuard *self, GCancellable *cancellable, GError **error)
{
  const DbaEngine *engine = dba_guard_get_engine (self);
  const char *path = engine->analyzer->can_write_sql;
  g_autoptr (DbaSession) session = NULL;
  g_auto (GStrv) rows = NULL;

  if (path != NULL || engine->driver->can_write != NULL)
    session = dba_connection_begin (self->connection, DBA_SESSION_READ, cancellable, error);
  if (session != NULL && path == NULL)
    return engine->driver->can_write (session, cancellable, error);
  if (session != NULL)
    rows = dba_session_fetch_strings (session, &(DbaStatement){ dba_data_get_text (path) },
                                      cancellable, error);

  return rows != NULL && rows[0] != NULL;
}

char *
dba_guard_build_grants (DbaGuard *self, GCancellable *cancellable, GError **error)
{
  const DbaAddress *address = dba_connection_get_address (self->connection);
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self);
  g_autoptr (DbaCatalog) catalog = NULL;
  GString *sql = NULL;

  g_return_val_if_fail (dba_guard_has_accounts (self), NULL);

  if ((catalog = dba_guard_load_catalog (self, FALSE, cancellable, error)) == NULL)
    return NULL;

  sql = g_string_new (NULL);
  address->engine->analyzer->append_grants (sql, catalog, address->database, policy->allow_writes);
  return g_string_free (sql, FALSE);
}
