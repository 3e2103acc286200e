#include "guard/dba-guard-system.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "base/dba-pending-file.h"
#include "db/dba-archiver.h"
#include "guard/dba-passage.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

void
dba_guard_withhold_error (DbaGuard *self, GError **error)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self);

  if (!g_error_matches (*error, DBA_ERROR, DBA_ERROR_QUERY)
      || (policy->exposure == DBA_EXPOSURE_ALL_ROWS && !dba_scope_is_set (policy)))
    return;

  dba_error_withhold (error,
                      _ ("The database refused it, and nothing was changed. Its message is "
                         "withheld, as it may quote what is hidden from the model"),
                      _ ("The person finds the whole message in the audit log."));
}

static DbaPassage *
new_passage (DbaGuard *self, const DbaOutputRequest *request, const char *sql,
             GCancellable *cancellable)
{
  return dba_passage_new (self, request->by_person ? DBA_INTENT_OWN_READ : DBA_INTENT_READ, sql,
                          cancellable);
}

static DbaPendingFile *
begin_file (DbaPassage *passage, const DbaOutputRequest *request, GError **error)
{
  const DbaAddress *address =
      dba_connection_get_address (dba_guard_get_connection (passage->guard));
  g_autofree char *shown = g_filename_display_name (request->path);
  g_autofree char *detail = g_strdup_printf (_ ("Written to %s"), shown);
  GStatBuf ours;
  GStatBuf theirs;

  if (request->replaces && address->engine->is_file && g_stat (request->path, &ours) == 0
      && g_stat (address->database, &theirs) == 0 && ours.st_ino == theirs.st_ino
      && ours.st_dev == theirs.st_dev)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                   _ ("“%s” is the database itself. Choose another name."), shown);
      return NULL;
    }

  dba_passage_log_start (passage, detail);
  return dba_pending_file_new (request->path, request->replaces, error);
}

static gboolean
write_rows (DbaPassage *passage, DbaExport *export, const DbaPendingFile *file, GError **error)
{
  g_autoptr (GOutputStream) stream = g_unix_output_stream_new (file->fd, FALSE);
  g_autofree char *shown = g_filename_display_name (file->path);
  g_autoptr (DbaCursor) cursor = dba_session_execute (
      passage->session, &(DbaStatement){ passage->sql, .timeout_ms = export->timeout_ms },
      passage->cancellable, error);
  g_autoptr (DbaRowWriter) writer = NULL;
  const DbaCell *row = NULL;

  if (cursor == NULL)
    return FALSE;

  writer = dba_row_writer_new (export->format, &export->options, dba_cursor_get_columns (cursor),
                               dba_cursor_get_n_columns (cursor), stream);
  while ((row = dba_cursor_next (cursor, error)) != NULL && dba_row_writer_add (writer, row, error))
    g_atomic_pointer_add (&export->n_rows, 1);

  if (row == NULL && *error != NULL)
    return FALSE;
  if (row == NULL && dba_row_writer_finish (writer, FALSE, 0, error))
    return TRUE;

  g_prefix_error (error, _ ("Cannot write “%s”: "), shown);
  return FALSE;
}

char *
dba_guard_export (DbaGuard *self, const DbaOutputRequest *request, DbaExport *export,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaPassage) passage = new_passage (self, request, export->sql, cancellable);
  g_autoptr (DbaPendingFile) file = NULL;
  GError *failure = NULL;
  char *path = NULL;

  if (dba_passage_admit (passage, request->approver, &failure)
      && (file = begin_file (passage, request, &failure)) != NULL
      && write_rows (passage, export, file, &failure)
      && (path = dba_pending_file_finish (file, &failure)) != NULL)
    return path;

  dba_passage_report (passage, &failure);
  g_propagate_error (error, failure);
  return NULL;
}

static char *
back_up (DbaPassage *passage, const DbaOutputRequest *request, GError **error)
{
  DbaBackup backup = { dba_guard_get_connection (passage->guard),
                       .cancellable = passage->cancellable };
  const DbaArchiver *archiver = dba_connection_get_engine (backup.connection)->archiver;
  g_autofree char *name = g_path_get_basename (request->path);
  g_autoptr (DbaPendingFile) file = NULL;

  if (archiver->place == DBA_BACKUP_ON_SERVER)
    {
      dba_passage_log_start (passage, name);
      backup.path = name;
      if (archiver->run (&backup, error))
        return backup.server_path ?: g_steal_pointer (&name);

      g_free (backup.server_path);
      return NULL;
    }

  if ((file = begin_file (passage, request, error)) == NULL)
    return NULL;

  backup.path = file->draft;
  return archiver->run (&backup, error)
                 && !g_cancellable_set_error_if_cancelled (backup.cancellable, error)
             ? dba_pending_file_finish (file, error)
             : NULL;
}

/* It reads every table, so it is asked about wherever a query is. */
static gboolean
admit_backup (DbaPassage *passage, const DbaOutputRequest *request, GError **error)
{
  g_autoptr (DbaApproval) approval =
      dba_approval_new (DBA_APPROVAL_FILE, dba_guard_get_name (passage->guard), passage->sql);

  return request->by_person || !passage->policy->approve_reads
         || dba_passage_ask (passage, request->approver, approval, NULL, error);
}

char *
dba_guard_back_up (DbaGuard *self, const DbaOutputRequest *request, GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (DbaPassage) passage = new_passage (self, request, "BACKUP", cancellable);
  GError *failure = NULL;
  char *path = NULL;

  if (admit_backup (passage, request, &failure)
      && (path = back_up (passage, request, &failure)) != NULL)
    return path;

  dba_passage_log_error (passage, failure);
  if (!request->by_person)
    dba_guard_withhold_error (self, &failure);
  g_propagate_error (error, failure);
  return NULL;
}

static gboolean
add_fact (DbaResult *facts, const char *name, const char *value, GError **error)
{
  const DbaCell row[] = { { name, strlen (name), DBA_KIND_TEXT },
                          { value, strlen (value), DBA_KIND_TEXT } };

  return dba_result_append (facts, row, error);
}

/* The queries are ours, and name no table and no person. */
static gboolean
add_facts (DbaResult *facts, DbaSession *session, const DbaEngine *engine, const char *file,
           GCancellable *cancellable, GError **error)
{
  g_autofree char *path = g_strdup_printf ("engines/%s/%s", engine->id, file);
  g_autoptr (DbaResult) rows = NULL;
  g_autoptr (DbaRowReader) reader = NULL;

  if (!dba_data_has (path))
    return TRUE;

  rows = dba_session_fetch (session, &(DbaStatement){ dba_data_get_text (path) }, 0, cancellable,
                            error);
  if (rows == NULL)
    return FALSE;

  reader = dba_row_reader_new (rows);
  for (guint64 i = 0; i < dba_result_get_n_rows (rows); i++)
    if (!dba_result_append (facts, dba_row_reader_get (reader, i), error))
      return FALSE;

  return TRUE;
}

DbaResult *
dba_guard_describe_server (DbaGuard *self, GCancellable *cancellable, GError **error)
{
  static const DbaColumn columns[] = { { "name", "", DBA_KIND_TEXT },
                                       { "value", "", DBA_KIND_TEXT } };
  DbaConnection *connection = dba_guard_get_connection (self);
  const DbaEngine *engine = dba_connection_get_engine (connection);
  g_autoptr (DbaResult) facts = dba_result_new (columns, G_N_ELEMENTS (columns));
  g_autoptr (DbaSession) session =
      dba_connection_begin (connection, DBA_SESSION_READ, cancellable, error);
  g_autofree char *version =
      session != NULL ? dba_session_load_version (session, cancellable, error) : NULL;

  if (version == NULL || !add_fact (facts, "version", version, error)
      || (!engine->is_file
          && !add_fact (facts, "tls", dba_session_is_encrypted (session) ? "on" : "off", error))
      || !add_facts (facts, session, engine, "system.sql", cancellable, error)
      || !add_facts (facts, session, engine, "settings.sql", cancellable, error))
    return NULL;

  dba_result_finish (facts, DBA_RESULT_COMPLETE, -1);
  return g_steal_pointer (&facts);
}

static void
read_sizes (DbaResult *rows, DbaCatalog *catalog, GArray *sizes)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);

  for (guint64 i = 0; i < dba_result_get_n_rows (rows); i++)
    {
      const DbaCell *row = dba_row_reader_get (reader, i);
      g_autofree char *schema = dba_cell_dup_text (&row[0]);
      g_autofree char *name = dba_cell_dup_text (&row[1]);
      g_autofree char *size = dba_cell_dup_text (&row[2]);
      guint index = 0;

      if (size != NULL
          && g_ptr_array_find (catalog->tables, dba_catalog_get_table (catalog, schema, name),
                               &index))
        g_array_index (sizes, gint64, index) = g_ascii_strtoll (size, NULL, 10);
    }
}

GArray *
dba_guard_measure_tables (DbaGuard *self, DbaCatalog *catalog, GCancellable *cancellable,
                          GError **error)
{
  DbaConnection *connection = dba_guard_get_connection (self);
  g_autofree char *path =
      g_strdup_printf ("engines/%s/table-sizes.sql", dba_connection_get_engine (connection)->id);
  g_autoptr (GArray) sizes = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (DbaSession) session = NULL;
  g_autoptr (DbaResult) rows = NULL;

  for (guint i = 0; i < catalog->tables->len; i++)
    g_array_append_val (sizes, ((DbaTable *) catalog->tables->pdata[i])->size_bytes);
  if (!dba_data_has (path))
    return g_steal_pointer (&sizes);

  if ((session = dba_connection_begin (connection, DBA_SESSION_READ, cancellable, error)) == NULL
      || (rows = dba_session_fetch (session, &(DbaStatement){ dba_data_get_text (path) }, 0,
                                    cancellable, error))
             == NULL)
    return NULL;

  read_sizes (rows, catalog, sizes);
  return g_steal_pointer (&sizes);
}
