#include "ui/shell/dba-open-database.h"

#include "app/dba-demo.h"
#include "engines/dba-engines.h"

void
dba_open_database_free (DbaOpenDatabase *self)
{
  g_clear_object (&self->guard);
  g_clear_object (&self->conversation);
  g_clear_pointer (&self->profile, dba_profile_free);
  g_free (self);
}

const char *
dba_open_database_get_id (const DbaOpenDatabase *self)
{
  return dba_core_get_database_id (self->guard);
}

DbaOpening *
dba_opening_new (DbaCore *core, const char *database)
{
  DbaOpening *self = g_new0 (DbaOpening, 1);

  self->core = g_object_ref (core);
  self->database = g_strdup (database);

  return self;
}

void
dba_opening_free (DbaOpening *self)
{
  g_clear_pointer (&self->opened, dba_open_database_free);
  g_clear_object (&self->loaded);
  g_clear_object (&self->cancellable);
  g_object_unref (self->core);
  g_free (self->database);
  g_free (self->fallback);
  g_free (self->conversation);
  g_free (self->table);
  g_free (self->table_schema);
  g_free (self);
}

static gboolean
choose_database (DbaOpening *self, GCancellable *cancellable, GError **error)
{
  if (self->database == NULL && self->demo)
    return (self->database = dba_demo_ensure (cancellable, error)) != NULL;

  if (self->database == NULL && self->loaded != NULL)
    self->database = dba_conversation_dup_database (self->loaded);
  if (self->database == NULL)
    self->database = dba_settings_dup_string (dba_core_get_settings (self->core), "database.url");
  if (self->database == NULL)
    self->database = dba_core_load_default_database (self->core, NULL);
  if (self->database == NULL)
    self->database = g_strdup (self->fallback);

  return TRUE;
}

static gboolean
find_table (DbaOpening *self, GCancellable *cancellable, GError **error)
{
  DbaConnection *connection = dba_guard_get_connection (self->opened->guard);
  g_autoptr (DbaCatalog) catalog =
      dba_connection_load_catalog (connection, FALSE, cancellable, error);
  const DbaTable *table = catalog ? dba_catalog_find_table (catalog, self->table, error) : NULL;

  if (table == NULL)
    return FALSE;

  g_free (self->table);
  self->table = g_strdup (table->name);
  self->table_schema = g_strdup (table->schema);

  return TRUE;
}

/* A file's schema is quick to read, so the window shows with it. The sidebar reports a failure. */
static void
read_local_catalog (DbaConnection *connection, GCancellable *cancellable)
{
  g_autoptr (DbaCatalog) catalog = NULL;

  if (dba_connection_get_engine (connection)->is_file)
    catalog = dba_connection_load_catalog (connection, FALSE, cancellable, NULL);
}

static gboolean
run (DbaOpening *self, GCancellable *cancellable, GError **error)
{
  DbaGuard *guard = NULL;

  if (self->conversation != NULL
      && (self->loaded = dba_conversation_load (self->core, self->conversation, error)) == NULL)
    return FALSE;
  if (!choose_database (self, cancellable, error))
    return FALSE;
  if (self->database == NULL)
    return TRUE;

  guard = dba_core_open_database (self->core, self->database, cancellable, error);
  if (guard == NULL)
    return FALSE;

  self->opened = g_new0 (DbaOpenDatabase, 1);
  self->opened->guard = guard;
  self->opened->profile =
      dba_core_load_profile (self->core, dba_core_get_database_id (guard), NULL);

  read_local_catalog (dba_guard_get_connection (guard), cancellable);
  return self->table == NULL || find_table (self, cancellable, error);
}

static gpointer
start_worker (gpointer data)
{
  DbaOpening *self = data;
  GError *error = NULL;

  run (self, self->cancellable, &error);
  return error;
}

void
dba_opening_start (DbaOpening *self)
{
  self->cancellable = g_cancellable_new ();
  self->thread = g_thread_new ("opening", start_worker, self);
}

static void
cancelled_cb (GCancellable *cancellable, GCancellable *ours)
{
  g_cancellable_cancel (ours);
}

gboolean
dba_opening_run (DbaOpening *self, GCancellable *cancellable, GError **error)
{
  GError *failure = NULL;
  gulong handler = 0;

  if (self->thread == NULL)
    return run (self, cancellable, error);

  handler = g_cancellable_connect (cancellable, G_CALLBACK (cancelled_cb), self->cancellable, NULL);
  failure = g_thread_join (g_steal_pointer (&self->thread));
  g_cancellable_disconnect (cancellable, handler);

  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

DbaOpensAs
dba_opens_as (const char *name)
{
  const char *extension = strrchr (name, '.') ?: "";

  /* An engine's URL may end in .json too. */
  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    if (g_strcmp0 (g_uri_peek_scheme (name), (*engine)->id) == 0)
      return DBA_OPENS_AS_DATABASE;

  if (g_ascii_strcasecmp (extension, ".sql") == 0)
    return DBA_OPENS_AS_SCRIPT;

  return g_ascii_strcasecmp (extension, ".json") == 0 ? DBA_OPENS_AS_PLAN : DBA_OPENS_AS_DATABASE;
}
