#include "ui/common/dba-catalog-loader.h"

#include "base/dba-task.h"
#include "guard/dba-scope-edit.h"
#include "ui/common/dba-cancel.h"

typedef struct
{
  DbaCatalog *catalog;
  DbaCatalog *scope;
} Reading;

struct _DbaCatalogLoader
{
  GObject parent_instance;

  DbaGuard *guard;
  GCancellable *cancellable;
  Reading last;
  gboolean busy;
  gboolean load_again, refresh_next; /* asked for while it was busy */
};

enum
{
  MARKS_CHANGED,
  CATALOG_CHANGED,
  FAILED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (DbaCatalogLoader, dba_catalog_loader, G_TYPE_OBJECT)

static void load (DbaCatalogLoader *self);

static void
reading_clear (Reading *reading)
{
  g_clear_pointer (&reading->catalog, dba_catalog_unref);
  g_clear_pointer (&reading->scope, dba_catalog_unref);
}

static void
reading_free (gpointer reading)
{
  reading_clear (reading);
  g_free (reading);
}

static void
load_worker (GTask *task, gpointer guard, gpointer refresh, GCancellable *cancellable)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  Reading *reading = g_new0 (Reading, 1);
  GError *error = NULL;

  reading->catalog = dba_connection_load_catalog (dba_guard_get_connection (guard),
                                                  GPOINTER_TO_INT (refresh), cancellable, &error);
  if (reading->catalog != NULL && dba_scope_is_set (policy))
    reading->scope = dba_guard_load_catalog (guard, FALSE, cancellable, &error);
  dba_task_return (task, reading, reading_free, error);
}

/* The task does not hold the loader, which is gone if the task was cancelled. */
static void
loaded_cb (GObject *guard, GAsyncResult *result, gpointer loader)
{
  g_autoptr (GError) error = NULL;
  g_autofree Reading *reading = g_task_propagate_pointer (G_TASK (result), &error);
  g_autoptr (DbaCatalogLoader) self = NULL;

  if (dba_was_cancelled (result))
    return;

  self = g_object_ref (loader);
  self->busy = FALSE;
  if (reading == NULL)
    g_signal_emit (self, signals[FAILED], 0, error);
  else
    {
      gboolean is_new = reading->catalog != self->last.catalog;

      reading_clear (&self->last);
      self->last = *reading;
      g_signal_emit (self, signals[MARKS_CHANGED], 0);
      if (is_new)
        g_signal_emit (self, signals[CATALOG_CHANGED], 0);
    }

  if (self->load_again)
    load (self);
}

static void
load (DbaCatalogLoader *self)
{
  self->load_again = self->busy;
  if (self->busy)
    return;

  self->busy = TRUE;
  dba_task_run (self->guard, load_worker, GINT_TO_POINTER (self->refresh_next), NULL,
                self->cancellable, loaded_cb, self);
  self->refresh_next = FALSE;
}

static void
dba_catalog_loader_finalize (GObject *object)
{
  DbaCatalogLoader *self = DBA_CATALOG_LOADER (object);

  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  g_object_unref (self->guard);
  reading_clear (&self->last);

  G_OBJECT_CLASS (dba_catalog_loader_parent_class)->finalize (object);
}

static void
dba_catalog_loader_class_init (DbaCatalogLoaderClass *klass)
{
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_catalog_loader_finalize;

  signals[MARKS_CHANGED] =
      g_signal_new ("marks-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[CATALOG_CHANGED] = g_signal_new ("catalog-changed", type, G_SIGNAL_RUN_LAST, 0, NULL,
                                           NULL, NULL, G_TYPE_NONE, 0);
  signals[FAILED] = g_signal_new ("failed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
dba_catalog_loader_init (DbaCatalogLoader *self)
{
  self->cancellable = g_cancellable_new ();
}

DbaCatalogLoader *
dba_catalog_loader_new (DbaGuard *guard)
{
  DbaCatalogLoader *self = g_object_new (DBA_TYPE_CATALOG_LOADER, NULL);

  self->guard = g_object_ref (guard);
  g_signal_connect_object (guard, "changed", G_CALLBACK (load), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (dba_guard_get_connection (guard), "catalog-changed", G_CALLBACK (load),
                           self, G_CONNECT_SWAPPED);
  load (self);

  return self;
}

void
dba_catalog_loader_refresh (DbaCatalogLoader *self)
{
  self->refresh_next = TRUE;
  load (self);
}

DbaCatalog *
dba_catalog_loader_get_catalog (DbaCatalogLoader *self)
{
  return self->last.catalog;
}

DbaCatalog *
dba_catalog_loader_get_scope (DbaCatalogLoader *self)
{
  return self->last.scope;
}
