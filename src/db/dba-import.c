/* Types come from a sample of the rows, so that a file is usually read once. If a later row proves
 * them wrong, the load is undone and repeated after a look at all of them. */

#include "db/dba-import.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-indexer.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>

static const DbaCsvColumn *
find_question (DbaImport *self)
{
  for (guint i = 0; i < self->types->len; i++)
    if (dba_csv_column_needs_answer (&self->csv->columns[i],
                                     g_array_index (self->types, DbaValueType, i)))
      return &self->csv->columns[i];

  return NULL;
}

gboolean
dba_import_settle (DbaImport *self, DbaProgress *progress, GCancellable *cancellable,
                   GError **error)
{
  const DbaCsvColumn *column = NULL;
  g_autofree char *question = NULL;

  if (!dba_import_plan (self, error)
      || (find_question (self) != NULL
          && (!dba_csv_survey (self->csv, progress, cancellable, error)
              || !dba_import_plan (self, error))))
    return FALSE;
  if ((column = find_question (self)) == NULL)
    return TRUE;

  question = dba_csv_column_dup_question (column);
  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, question);
  dba_error_set_hint (error, dba_csv_column_has_numbers (column)
                                 ? _ ("Say which, with --decimal-mark point or comma.")
                                 : _ ("Say which, with --date-order dmy or mdy."));
  return FALSE;
}

char *
dba_import_describe (DbaImport *self)
{
  g_autofree char *path = g_filename_display_name (self->csv->path);
  GString *text = g_string_new (NULL);

  if (self->create_sql != NULL)
    g_string_printf (text, "%s;\n", self->create_sql);
  g_string_append_printf (text, "COPY %s FROM ", self->target ?: self->name);
  dba_sql_append_text (text, self->catalog->dialect, path, -1);

  return g_string_free (text, FALSE);
}

JsonObject *
dba_import_report (DbaImport *self, guint64 n_rows)
{
  g_auto (GStrv) notes = dba_csv_dup_notes (self->csv);
  JsonObject *report = json_object_new ();
  JsonArray *columns = NULL;

  dba_json_set_string (report, "table", self->name);
  json_object_set_boolean_member (report, "created", self->table == NULL);
  json_object_set_int_member (report, "rows", n_rows);
  columns = dba_json_add_array (report, "columns");
  for (guint i = 0; i < self->types->len; i++)
    {
      DbaValueType type = g_array_index (self->types, DbaValueType, i);
      JsonObject *column = NULL;

      if (type == DBA_CSV_SKIP)
        continue;

      column = dba_json_array_add_object (columns);
      dba_json_set_string (column, "name", self->csv->columns[i].name);
      dba_json_set_string (column, "type", dba_value_type_get_name (type));
    }
  dba_json_set_strv (report, "notes", (const char *const *) notes);

  return report;
}

static const DbaCell *
next_cb (gpointer reader, GError **error)
{
  return dba_csv_reader_next (reader, error);
}

static void
name_line (DbaImport *self, guint64 row, GCancellable *cancellable, GError **error)
{
  guint64 line = dba_csv_find_line (self->csv, row, cancellable);

  if (line != 0)
    g_prefix_error (error, _ ("Line %llu: "), (unsigned long long) line);
}

static gboolean
load_rows (DbaImport *self, DbaLoad *load, guint64 *n_rows, DbaProgress *progress, GError **error)
{
  g_autoptr (DbaCsvReader) reader = dba_csv_reader_new (
      self->csv, (DbaValueType *) self->types->data, progress, load->cancellable, error);
  g_autofree DbaValueType *types = g_new (DbaValueType, self->types->len);

  if (reader == NULL)
    return FALSE;

  for (guint i = 0; i < self->types->len; i++)
    if (g_array_index (self->types, DbaValueType, i) != DBA_CSV_SKIP)
      types[load->n_columns++] = g_array_index (self->types, DbaValueType, i);
  load->types = types;
  load->source = reader;
  if (!dba_connection_get_engine (self->connection)->importer->load (load, error))
    return FALSE;

  *n_rows = dba_csv_reader_get_n_rows (reader);
  return TRUE;
}

/* A later row may only have needed more digits than the table was given. */
static void
check_sample (DbaImport *self)
{
  g_autofree char *create_sql = g_strdup (self->create_sql);

  if (!self->csv->is_whole)
    self->csv->is_stale |=
        !dba_import_plan (self, NULL) || g_strcmp0 (create_sql, self->create_sql) != 0;
}

static void
drop_table (DbaImport *self, GError **error)
{
  g_autofree char *table = dba_sql_quote_table (
      self->catalog->dialect, *self->schema != '\0' ? self->schema : NULL, self->name);
  g_autofree char *sql = g_strconcat ("DROP TABLE ", table, NULL);
  g_autoptr (DbaSession) session =
      dba_connection_begin (self->connection, DBA_SESSION_WRITE, NULL, NULL);

  if (session == NULL || !dba_indexer_run (session, sql, 0, NULL, NULL))
    g_prefix_error (error, _ ("The empty table %s could not be removed. "), table);
}

/* A CREATE that commits is seen through, so that it is known whether there is a table to drop. */
static gboolean
attempt (DbaImport *self, guint64 *n_rows, DbaProgress *progress, GCancellable *cancellable,
         GError **error)
{
  gboolean commits = dba_connection_get_engine (self->connection)->importer->create_commits;
  DbaLoad load = {
    .session = dba_connection_begin (self->connection, DBA_SESSION_WRITE, cancellable, error),
    .dialect = self->catalog->dialect,
    .schema = *self->schema != '\0' ? self->schema : NULL,
    .name = self->name,
    .target = self->target,
    .is_new = self->table == NULL,
    .cancellable = cancellable,
    .next = next_cb,
  };
  gboolean has_table = load.session != NULL
                       && (!load.is_new
                           || dba_indexer_run (load.session, self->create_sql, 0,
                                               commits ? NULL : cancellable, error));
  gboolean is_done = has_table && load_rows (self, &load, n_rows, progress, error);

  check_sample (self);
  is_done =
      is_done && !self->csv->is_stale && dba_session_commit (load.session, cancellable, error);
  g_clear_pointer (&load.session, dba_session_unref);

  if (!is_done && load.bad_row != 0)
    name_line (self, load.bad_row, cancellable, error);
  if (!is_done && has_table && load.is_new && commits)
    drop_table (self, error);

  return is_done;
}

gboolean
dba_import_run (DbaImport *self, guint64 *n_rows, DbaProgress *progress, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (attempt (self, n_rows, progress, cancellable, &cause))
    return TRUE;

  if (!self->csv->is_stale)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  return dba_csv_survey (self->csv, progress, cancellable, error)
         && dba_import_settle (self, progress, cancellable, error)
         && attempt (self, n_rows, progress, cancellable, error);
}
