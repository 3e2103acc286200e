#include "engines/flux/dba-flux-catalog.h"

#include "base/dba-error.h"
#include "db/dba-documents.h"

#include <glib/gi18n.h>

/* The tables of an answer may each have other columns. */
typedef struct
{
  DbaFluxReader *reader;
  DbaDocuments *documents;
  gboolean is_held; /* the row has been read, and not handed out */
} Rows;

/* A table's number is left out, since the columns that it is grouped by tell as much. */
static gboolean
read_document (DbaDocuments *documents, gpointer data, GError **error)
{
  Rows *self = data;
  DbaFluxReader *row = self->reader;

  if (!self->is_held && !dba_flux_reader_next (row, error))
    return FALSE;

  self->is_held = FALSE;
  for (guint i = 0; i < dba_flux_reader_get_n_columns (row); i++)
    if (i > 1 || (i == 0 && !g_str_equal (dba_flux_reader_get (row, "result"), "_result")))
      dba_documents_add (documents, dba_flux_reader_get_name (row, i),
                         dba_flux_reader_get_cell (row, i), dba_flux_reader_get_type (row, i));

  return TRUE;
}

static gboolean
write_points (DbaInflux *client, const char *points, DbaRun *run, GError **error)
{
  g_autoptr (GString) path = dba_flux_build_path (client, "/api/v2/write");

  dba_web_add_option (path, "bucket", client->address->database);
  return dba_influx_write (client, path->str, points, run, error);
}

static gboolean
execute (gpointer handle, DbaRun *run, GError **error)
{
  DbaInflux *client = handle;
  const char *points = dba_influx_find_points (&dba_dialect_flux, run->sql);
  GError *failure = NULL;
  Rows *self = NULL;

  if (points != NULL)
    return write_points (client, points, run, error);

  client->rows = self = g_new0 (Rows, 1);
  self->documents = dba_documents_new (read_document, self);
  self->reader = dba_flux_send (
      client, &(DbaStatement){ run->sql, run->parameters, run->n_parameters }, &failure);
  self->is_held = self->reader != NULL && dba_flux_reader_next (self->reader, &failure);
  if (failure != NULL)
    {
      g_propagate_error (error, failure);
      return FALSE;
    }

  /* An empty answer names no columns, and a result with none would pass for that of a write. */
  if (!self->is_held)
    dba_documents_declare (self->documents, "_time", "dateTime", DBA_KIND_TIME);

  return dba_documents_start (self->documents, run, error);
}

static gboolean
next (gpointer handle, DbaRun *run, GError **error)
{
  Rows *self = ((DbaInflux *) handle)->rows;

  return self != NULL && dba_documents_next (self->documents, run, error);
}

static void
finish (gpointer handle)
{
  Rows *self = g_steal_pointer (&((DbaInflux *) handle)->rows);

  if (self == NULL)
    return;

  dba_documents_free (self->documents);
  g_clear_pointer (&self->reader, dba_flux_reader_free);
  g_free (self);
}

/* This tests the token, the organization and the bucket at once. */
static gboolean
greet (DbaInflux *client, GError **error)
{
  const char *bucket = client->address->database;
  g_autoptr (DbaFluxReader) reader = dba_flux_send (client, &(DbaStatement){ "buckets()" }, error);
  gboolean is_found = bucket == NULL;
  GError *failure = NULL;

  if (reader == NULL)
    return FALSE;

  while (dba_flux_reader_next (reader, &failure))
    is_found |= g_strcmp0 (dba_flux_reader_get (reader, "name"), bucket) == 0;
  if (failure != NULL)
    g_propagate_error (error, failure);
  else if (!is_found)
    g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("There is no bucket “%s”"), bucket);

  return failure == NULL && is_found;
}

static gpointer
open_client (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  g_autoptr (DbaInflux) self = dba_influx_new (target, watch, error);

  if (self == NULL || greet (self, error))
    return g_steal_pointer (&self);

  dba_influx_explain_greeting (self, error);
  return NULL;
}

const DbaDriver dba_flux_driver = {
  .complete = dba_web_complete,
  .open = open_client,
  .close = dba_influx_close,
  .is_encrypted = dba_influx_is_encrypted,
  .execute = execute,
  .next = next,
  .finish = finish,
  .describe_server = dba_influx_describe_server,
  .complete_catalog = dba_flux_complete_catalog,
};
