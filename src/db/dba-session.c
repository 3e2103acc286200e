#include "db/dba-connection-private.h"

DbaSession *
dba_connection_begin (DbaConnection *self, DbaSessionMode mode, GCancellable *cancellable,
                      GError **error)
{
  DbaLink *link = dba_pool_take (dba_connection_get_pool (self), mode, cancellable, error);
  DbaSession *session = NULL;

  if (link == NULL)
    return NULL;

  session = g_atomic_rc_box_new0 (DbaSession);
  session->connection = g_object_ref (self);
  session->mode = mode;
  session->link = link;

  return session;
}

DbaSession *
dba_session_ref (DbaSession *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
session_clear (gpointer data)
{
  DbaSession *self = data;

  dba_pool_give_back (dba_connection_get_pool (self->connection), self->mode, self->link);
  g_object_unref (self->connection);
}

void
dba_session_unref (DbaSession *self)
{
  g_atomic_rc_box_release_full (self, session_clear);
}

gboolean
dba_session_commit (DbaSession *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (self->mode == DBA_SESSION_WRITE && !self->is_busy, FALSE);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  /* Once sent, a commit is seen through: to stop waiting would leave its outcome unknown. */
  dba_watch_start (&self->link->watch, NULL, 2 * DBA_DEFAULT_TIMEOUT_MS);

  return dba_link_commit (self->link, error);
}

gboolean
dba_session_is_encrypted (DbaSession *self)
{
  const DbaDriver *driver = self->link->driver;

  return driver->is_encrypted != NULL && driver->is_encrypted (self->link->handle);
}

gpointer
dba_session_get_native (DbaSession *self)
{
  const DbaDriver *driver = self->link->driver;

  return driver->get_native != NULL ? driver->get_native (self->link->handle) : self->link->handle;
}

DbaCursor *
dba_session_execute (DbaSession *self, const DbaStatement *statement, GCancellable *cancellable,
                     GError **error)
{
  return dba_cursor_open (self, statement, TRUE, cancellable, error);
}

DbaResult *
dba_session_fetch (DbaSession *self, const DbaStatement *statement, guint64 limit,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCursor) cursor = dba_cursor_open (self, statement, limit > 0, cancellable, error);
  g_autoptr (DbaResult) result = NULL;

  if (cursor == NULL)
    return NULL;

  result = dba_result_new (dba_cursor_get_columns (cursor), dba_cursor_get_n_columns (cursor));

  return dba_cursor_fill (cursor, result, limit, error) ? g_steal_pointer (&result) : NULL;
}

GStrv
dba_session_fetch_strings (DbaSession *self, const DbaStatement *statement,
                           GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (DbaCursor) cursor = dba_cursor_open (self, statement, FALSE, cancellable, &cause);
  g_autoptr (GStrvBuilder) strings = g_strv_builder_new ();
  const DbaCell *row = NULL;

  while (cursor != NULL && (row = dba_cursor_next (cursor, &cause)) != NULL)
    if (row->kind != DBA_KIND_NULL)
      {
        g_autofree char *text = g_utf8_make_valid (row->text, row->length);

        g_strv_builder_add (strings, text);
      }

  if (cause == NULL)
    return g_strv_builder_end (strings);

  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}
