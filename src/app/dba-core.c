/* The object itself. Its connections are in dba-profile.c, dba-core-database.c and
 * dba-core-policy.c, and its models in dba-gateway.c and dba-core-model.c. */

#include "app/dba-core-private.h"

#include "base/dba-files.h"
#include "base/dba-task.h"

struct _DbaCore
{
  GObject parent_instance;

  DbaSettings *settings;
  GMutex store_lock;
  DbaStore *store;
};

G_DEFINE_FINAL_TYPE (DbaCore, dba_core, G_TYPE_OBJECT)

static void
dba_core_finalize (GObject *object)
{
  DbaCore *self = DBA_CORE (object);

  g_clear_object (&self->settings);
  g_clear_pointer (&self->store, dba_store_free);
  g_mutex_clear (&self->store_lock);

  G_OBJECT_CLASS (dba_core_parent_class)->finalize (object);
}

static void
dba_core_class_init (DbaCoreClass *klass)
{
  const char *const signals[] = { "profiles-changed", "conversations-changed" };

  G_OBJECT_CLASS (klass)->finalize = dba_core_finalize;

  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_new (signals[i], G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                  G_TYPE_NONE, 0);
}

static void
dba_core_init (DbaCore *self)
{
  g_mutex_init (&self->store_lock);
}

DbaCore *
dba_core_new (DbaSettings *settings)
{
  DbaCore *self = g_object_new (DBA_TYPE_CORE, NULL);

  self->settings = settings != NULL ? g_object_ref (settings) : dba_settings_new ();
  g_signal_connect_object (self->settings, "changed", G_CALLBACK (dba_core_update_policies), self,
                           G_CONNECT_SWAPPED);
  return self;
}

DbaSettings *
dba_core_get_settings (DbaCore *self)
{
  return self->settings;
}

static char *
build_store_path (void)
{
  return dba_files_build_data_path ("store.db");
}

DbaStore *
dba_core_get_store (DbaCore *self, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->store_lock);
  g_autofree char *path = build_store_path ();

  if (self->store == NULL)
    self->store = dba_store_open (path, error);

  return self->store;
}

gboolean
dba_core_has_store (DbaCore *self)
{
  g_autofree char *path = build_store_path ();

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

void
dba_core_emit (DbaCore *self, const char *signal)
{
  dba_signal_emit_on_main (self, g_signal_lookup (signal, DBA_TYPE_CORE));
}

void
dba_core_get_limits (DbaCore *self, DbaLimits *limits)
{
  *limits = (DbaLimits){
    .max_rows = dba_settings_get_int (self->settings, "limits.max_rows"),
    .data_limit = dba_settings_get_int (self->settings, "limits.data_limit"),
    .max_rounds = dba_settings_get_int (self->settings, "limits.max_rounds"),
    .max_repairs = dba_settings_get_int (self->settings, "limits.max_repairs"),
    .large_schema = dba_settings_get_int (self->settings, "schema.large_tables"),
    .votes = dba_settings_get_int (self->settings, "answers.votes"),
  };

  /* The model's rows are the first of those fetched, so asking for more of them fetches more. */
  if (dba_settings_get_source (self->settings, "limits.data_limit") == DBA_SOURCE_DEFAULT)
    limits->data_limit = MAX (limits->data_limit, limits->max_rows);
}
