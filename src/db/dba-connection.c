#include "db/dba-connection-private.h"

#include "base/dba-task.h"
#include "db/dba-catalog-loader.h"
#include "db/dba-connection.h"
#include "db/dba-engine-parts.h"

#include <glib/gi18n.h>

#define CANCEL_CHECK_US (50 * G_TIME_SPAN_MILLISECOND)

/* Past this many tables a fingerprint is costly, and takes at most that share of the time. */
#define MANY_TABLES 500
#define FINGERPRINT_SHARE 20

struct _DbaConnection
{
  GObject parent_instance;
  DbaAddress *address;
  DbaPool *pool;

  GMutex lock;
  GCond read;
  guint n_readings; /* of the catalog, under way */
  DbaCatalog *catalog;
  gint64 catalog_time; /* when its reading began */
  char *fingerprint;   /* from just before that, or NULL */
  gint64 next_check;   /* of it */
};

G_DEFINE_FINAL_TYPE (DbaConnection, dba_connection, G_TYPE_OBJECT)

static guint catalog_changed_signal;

static void
dba_connection_finalize (GObject *object)
{
  DbaConnection *self = DBA_CONNECTION (object);

  dba_pool_free (self->pool);
  dba_address_free (self->address);
  g_clear_pointer (&self->catalog, dba_catalog_unref);
  g_free (self->fingerprint);
  g_cond_clear (&self->read);
  g_mutex_clear (&self->lock);

  G_OBJECT_CLASS (dba_connection_parent_class)->finalize (object);
}

static void
dba_connection_class_init (DbaConnectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_connection_finalize;

  catalog_changed_signal = g_signal_new ("catalog-changed", DBA_TYPE_CONNECTION, G_SIGNAL_RUN_LAST,
                                         0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
dba_connection_init (DbaConnection *self)
{
  g_mutex_init (&self->lock);
  g_cond_init (&self->read);
}

DbaConnection *
dba_connection_new (const DbaAddress *address)
{
  DbaConnection *self = g_object_new (DBA_TYPE_CONNECTION, NULL);

  self->address = dba_address_copy (address);
  self->pool = dba_pool_new (self->address);

  return self;
}

const DbaAddress *
dba_connection_get_address (DbaConnection *self)
{
  return self->address;
}

const DbaEngine *
dba_connection_get_engine (DbaConnection *self)
{
  return self->address->engine;
}

DbaPool *
dba_connection_get_pool (DbaConnection *self)
{
  return self->pool;
}

gboolean
dba_connection_open (DbaConnection *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaSession) session =
      dba_connection_begin (self, DBA_SESSION_READ, cancellable, error);

  return session != NULL;
}

gboolean
dba_connection_is_in_transaction (DbaConnection *self)
{
  return dba_pool_is_own_in_transaction (self->pool);
}

DbaCatalog *
dba_connection_dup_catalog (DbaConnection *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->catalog != NULL ? dba_catalog_ref (self->catalog) : NULL;
}

/* Gives the catalog that there is, or that another thread is about to have. After NULL the caller
 * must read it, and end the reading. */
static DbaCatalog *
begin_reading (DbaConnection *self, gboolean refresh, GCancellable *cancellable)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (!refresh && self->catalog == NULL && self->n_readings > 0
         && !g_cancellable_is_cancelled (cancellable))
    g_cond_wait_until (&self->read, &self->lock, g_get_monotonic_time () + CANCEL_CHECK_US);
  if (!refresh && self->catalog != NULL)
    return dba_catalog_ref (self->catalog);

  self->n_readings++;
  return NULL;
}

/* Of two readings at once, the one that began later is kept, whichever ends first. */
static void
end_reading (DbaConnection *self, DbaCatalog *catalog, const char *fingerprint, gint64 time)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->n_readings--;
  g_cond_broadcast (&self->read);
  if (catalog == NULL || time < self->catalog_time)
    return;

  g_clear_pointer (&self->catalog, dba_catalog_unref);
  self->catalog = dba_catalog_ref (catalog);
  self->catalog_time = time;
  g_free (self->fingerprint);
  self->fingerprint = g_strdup (fingerprint);
  dba_signal_emit_on_main (self, catalog_changed_signal);
}

DbaCatalog *
dba_connection_load_catalog (DbaConnection *self, gboolean refresh, GCancellable *cancellable,
                             GError **error)
{
  DbaCatalog *catalog = begin_reading (self, refresh, cancellable);
  g_autoptr (DbaSession) session = NULL;
  g_autofree char *fingerprint = NULL;
  gint64 time = g_get_monotonic_time ();

  if (catalog != NULL)
    return catalog;

  session = dba_connection_begin (self, DBA_SESSION_READ, cancellable, error);
  if (session != NULL
      && (fingerprint = dba_catalog_load_fingerprint (session, cancellable)) == NULL)
    {
      /* The catalog can do without, but the failure may have spoilt the transaction. */
      dba_session_unref (session);
      session = dba_connection_begin (self, DBA_SESSION_READ, cancellable, error);
    }
  catalog = session != NULL ? dba_catalog_load (session, cancellable, error) : NULL;
  end_reading (self, catalog, fingerprint, time);

  return catalog;
}

static gboolean
is_check_due (DbaConnection *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->catalog != NULL
         && (self->catalog->tables->len <= MANY_TABLES
             || g_get_monotonic_time () >= self->next_check);
}

gboolean
dba_connection_has_new_schema (DbaConnection *self, GCancellable *cancellable)
{
  g_autoptr (DbaSession) session =
      is_check_due (self) ? dba_connection_begin (self, DBA_SESSION_READ, cancellable, NULL) : NULL;
  gint64 start = g_get_monotonic_time ();
  g_autofree char *fingerprint =
      session != NULL ? dba_catalog_load_fingerprint (session, cancellable) : NULL;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (session != NULL)
    self->next_check = start + FINGERPRINT_SHARE * (g_get_monotonic_time () - start);

  return fingerprint != NULL && g_strcmp0 (fingerprint, self->fingerprint) != 0;
}

char *
dba_connection_load_ddl (DbaConnection *self, const DbaTable *table, GCancellable *cancellable,
                         GError **error)
{
  const DbaEngine *engine = self->address->engine;
  g_autoptr (DbaSession) session = NULL;
  g_auto (GStrv) statements = NULL;
  g_autofree char *script = NULL;

  if (dba_engine_require (engine, engine->driver->load_ddl != NULL, _ ("A table’s definition"),
                          error))
    session = dba_connection_begin (self, DBA_SESSION_READ, cancellable, error);
  if (session == NULL)
    return NULL;

  statements = engine->driver->load_ddl (session, table, cancellable, error);
  if (statements == NULL)
    return NULL;
  if (statements[0] == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("There is no table “%s”."),
                   table->name);
      return NULL;
    }

  script = g_strjoinv (";\n\n", statements);
  return g_strconcat (script, ";\n", NULL);
}
