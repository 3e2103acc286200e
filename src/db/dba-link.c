/* libgda's stock providers misread values and cannot cancel, so this one provider stands between
 * libgda and every driver of ours. What libgda's calls have no argument for travels as data on the
 * object that it concerns. */

#include "db/dba-link.h"

#include <libgda/gda-connection-private.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GdaServerProvider, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GdaSet, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GdaSqlStatement, gda_sql_statement_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GdaStatement, g_object_unref)

G_DECLARE_FINAL_TYPE (DbaProvider, dba_provider, DBA, PROVIDER, GdaServerProvider)

struct _DbaProvider
{
  GdaServerProvider parent_instance;
};

G_DEFINE_FINAL_TYPE (DbaProvider, dba_provider, GDA_TYPE_SERVER_PROVIDER)

typedef struct
{
  DbaLink *link;
  const DbaTarget *target;
  GError **error;
} Opening;

static const char *
get_name (GdaServerProvider *provider)
{
  return "DB Agent";
}

static const char *
get_version (GdaServerProvider *provider)
{
  return "1";
}

static gboolean
open_connection (GdaServerProvider *provider, GdaConnection *gda, GdaQuarkList *parameters,
                 GdaQuarkList *auth, guint *task_id, GdaServerProviderAsyncCallback callback,
                 gpointer user_data)
{
  Opening *opening = g_object_steal_data (G_OBJECT (gda), "opening");
  DbaLink *link = opening->link;

  /* libgda ties a connection to the thread that opens it; our pool lends it to any. */
  g_object_set (gda, "thread-owner", NULL, NULL);

  link->handle = link->driver->open (opening->target, &link->watch, opening->error);
  if (link->handle != NULL)
    gda_connection_internal_set_provider_data (gda, link, NULL);

  return link->handle != NULL;
}

static gboolean
close_connection (GdaServerProvider *provider, GdaConnection *gda)
{
  DbaLink *link = gda_connection_internal_get_provider_data (gda);

  link->driver->close (g_steal_pointer (&link->handle));
  gda_connection_internal_set_provider_data (gda, NULL, NULL);

  return TRUE;
}

static gboolean
begin_transaction (GdaServerProvider *provider, GdaConnection *gda, const char *name,
                   GdaTransactionIsolation isolation, GError **error)
{
  DbaLink *link = gda_connection_internal_get_provider_data (gda);

  if (link->driver->begin != NULL && !link->driver->begin (link->handle, error))
    return FALSE;

  gda_connection_internal_transaction_started (gda, NULL, name, isolation);
  return TRUE;
}

static gboolean
commit_transaction (GdaServerProvider *provider, GdaConnection *gda, const char *name,
                    GError **error)
{
  DbaLink *link = gda_connection_internal_get_provider_data (gda);

  if (link->driver->commit != NULL && !link->driver->commit (link->handle, error))
    return FALSE;

  gda_connection_internal_transaction_committed (gda, name);
  return TRUE;
}

static gboolean
rollback_transaction (GdaServerProvider *provider, GdaConnection *gda, const char *name,
                      GError **error)
{
  DbaLink *link = gda_connection_internal_get_provider_data (gda);

  gda_connection_internal_transaction_rolledback (gda, name);

  return link->driver->rollback == NULL || link->driver->rollback (link->handle, error);
}

static DbaCell
read_holder (GdaHolder *holder)
{
  DbaKind kind = GPOINTER_TO_INT (g_object_get_data (G_OBJECT (holder), "kind"));
  const GdaBinary *bytes = NULL;

  if (kind == DBA_KIND_NULL)
    return (DbaCell){ 0 };

  bytes = gda_value_get_binary (gda_holder_get_value (holder));
  return (DbaCell){ (const char *) bytes->data ?: "", bytes->binary_length, kind };
}

static GObject *
statement_execute (GdaServerProvider *provider, GdaConnection *gda, GdaStatement *statement,
                   GdaSet *parameters, GdaStatementModelUsage usage, GType *types,
                   GdaSet **last_inserted_row, guint *task_id,
                   GdaServerProviderExecCallback callback, gpointer user_data, GError **error)
{
  DbaLink *link = gda_connection_internal_get_provider_data (gda);
  DbaRun request = *(DbaRun *) g_object_get_data (G_OBJECT (statement), "request");
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (DbaCell));

  for (GSList *l = parameters != NULL ? parameters->holders : NULL; l != NULL; l = l->next)
    {
      DbaCell cell = read_holder (l->data);

      g_array_append_val (cells, cell);
    }
  request.parameters = (const DbaCell *) cells->data;
  request.n_parameters = cells->len;

  return (GObject *) dba_rows_new (link->driver, link->handle, &request, error);
}

static void
dba_provider_class_init (DbaProviderClass *klass)
{
  GdaServerProviderClass *provider_class = GDA_SERVER_PROVIDER_CLASS (klass);

  provider_class->limiting_thread = NULL;
  provider_class->get_name = get_name;
  provider_class->get_version = get_version;
  provider_class->open_connection = open_connection;
  provider_class->close_connection = close_connection;
  provider_class->begin_transaction = begin_transaction;
  provider_class->commit_transaction = commit_transaction;
  provider_class->rollback_transaction = rollback_transaction;
  provider_class->statement_execute = statement_execute;
}

static void
dba_provider_init (DbaProvider *self)
{
}

/* libgda's types race when two threads first use them, so one thread registers them all. */
static gpointer
create_provider (gpointer unused)
{
  /* It renames its three DTDs without freeing the old names. To suppress that leak by name would
   * cost every run in the tests a look-up of symbols. */
#ifdef __SANITIZE_ADDRESS__
  __lsan_disable ();
  gda_init ();
  __lsan_enable ();
#else
  gda_init ();
#endif

  g_type_class_ref (GDA_TYPE_CONNECTION);
  g_type_class_ref (GDA_TYPE_CONNECTION_EVENT);
  g_type_class_ref (GDA_TYPE_HOLDER);
  g_type_class_ref (GDA_TYPE_SET);
  g_type_class_ref (GDA_TYPE_STATEMENT);
  g_type_class_ref (GDA_TYPE_TRANSACTION_STATUS);
  g_type_class_ref (DBA_TYPE_ROWS);
  gda_sql_statement_get_contents_infos (GDA_SQL_STATEMENT_UNKNOWN);

  return g_object_new (dba_provider_get_type (), NULL);
}

DbaLink *
dba_link_open (const DbaTarget *target, guint timeout_ms, GCancellable *cancellable, GError **error)
{
  static GOnce provider = G_ONCE_INIT;
  DbaLink *self = g_new0 (DbaLink, 1);
  Opening opening = { self, target, error };

  g_once (&provider, create_provider, NULL);
  self->driver = target->address->engine->driver;
  self->gda = g_object_new (GDA_TYPE_CONNECTION, "provider", provider.retval, "cnc-string",
                            "DB_NAME=dbagent", NULL);
  g_object_set_data (G_OBJECT (self->gda), "opening", &opening);

  dba_watch_start (&self->watch, cancellable, timeout_ms);
  if (!gda_connection_open (self->gda, NULL))
    {
      dba_watch_explain (&self->watch, error);
      g_clear_pointer (&self, dba_link_close);
    }

  return self;
}

void
dba_link_close (DbaLink *self)
{
  /* Saying goodbye is not worth any wait. */
  dba_watch_start (&self->watch, NULL, 0);
  g_object_unref (self->gda);
  g_free (self);
}

gboolean
dba_link_begin (DbaLink *self, GError **error)
{
  return gda_connection_begin_transaction (self->gda, NULL, GDA_TRANSACTION_ISOLATION_UNKNOWN,
                                           error);
}

gboolean
dba_link_commit (DbaLink *self, GError **error)
{
  return gda_connection_commit_transaction (self->gda, NULL, error);
}

gboolean
dba_link_rollback (DbaLink *self, GError **error)
{
  return gda_connection_rollback_transaction (self->gda, NULL, error);
}

/* libgda's parser changes what some statements mean. One of unknown type is left as it is. */
static GdaStatement *
create_statement (const char *sql)
{
  g_autoptr (GdaSqlStatement) structure = gda_sql_statement_new (GDA_SQL_STATEMENT_UNKNOWN);

  structure->sql = g_strdup (sql);

  return g_object_new (GDA_TYPE_STATEMENT, "structure", structure, NULL);
}

/* Every value is held as bytes, which is the one libgda type that keeps any text whole. */
static GdaSet *
create_parameters (const DbaCell *cells, guint n_cells)
{
  GSList *holders = NULL;
  GdaSet *set = NULL;

  for (guint i = n_cells; i-- > 0;)
    {
      g_autofree char *id = g_strdup_printf ("p%u", i + 1);
      GdaHolder *holder = g_object_new (GDA_TYPE_HOLDER, "g-type", GDA_TYPE_BINARY, "id", id, NULL);

      if (cells[i].kind != DBA_KIND_NULL)
        gda_holder_take_value (
            holder, gda_value_new_binary ((const guchar *) cells[i].text, cells[i].length), NULL);
      g_object_set_data (G_OBJECT (holder), "kind", GINT_TO_POINTER (cells[i].kind));
      holders = g_slist_prepend (holders, holder);
    }

  set = gda_set_new (holders);
  g_slist_free_full (holders, g_object_unref);

  return set;
}

DbaRows *
dba_link_execute (DbaLink *self, const DbaRun *request, GError **error)
{
  g_autoptr (GdaStatement) statement = create_statement (request->sql);
  g_autoptr (GdaSet) parameters = NULL;

  if (request->n_parameters > 0)
    parameters = create_parameters (request->parameters, request->n_parameters);
  g_object_set_data (G_OBJECT (statement), "request", (gpointer) request);

  return (DbaRows *) gda_connection_statement_execute (
      self->gda, statement, parameters, GDA_STATEMENT_MODEL_CURSOR_FORWARD, NULL, error);
}
