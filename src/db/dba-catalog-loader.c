/* Reads any engine's catalog with those of these queries that data/engines/ID has:
 *
 *   server    version, default schema
 *   schemas   name
 *   tables    schema, name, id, DbaTableKind, comment, definition, rows, bytes, cannot roll back
 *   columns   schema, table, number, name, type, nullable, generated, default, comment, primary
 *   indexes   schema, table, position, column, name, unique, primary, definition
 *   keys      schema, table, position, column, name, target schema, target table, target column,
 *             on delete, on update
 *   routines  schema, name, DbaRoutineKind, signature, table, definition, comment
 *   triggers  the same
 *   fingerprint  one text, which differs once the structure does
 *   ddl       each statement that creates the table whose schema and name are its parameters
 *
 * Truth is 1 or 0. An index or a key takes a row for each column, in order from position 1. */

#include "db/dba-catalog-loader.h"

#include "base/dba-files.h"
#include "db/dba-catalog-private.h"
#include "db/dba-connection-private.h"
#include "db/dba-sheet.h"

#define FINGERPRINT_TIMEOUT_MS 3000

typedef struct
{
  DbaCatalog *catalog;
  const DbaCell *row;
} Reader;

typedef void (*RowFunc) (const Reader *reader);

/* NULL for empty text too, which is how MySQL says that there is no comment. */
static const char *
keep (const Reader *reader, guint column)
{
  const DbaCell *cell = &reader->row[column];

  return cell->length > 0 ? dba_catalog_keep (reader->catalog, cell->text, cell->length) : NULL;
}

static char *
dup_name (const Reader *reader, guint column)
{
  const DbaCell *cell = &reader->row[column];

  return g_utf8_make_valid (cell->length > 0 ? cell->text : "", cell->length);
}

static gint64
get_number (const Reader *reader, guint column)
{
  const DbaCell *cell = &reader->row[column];
  char digits[24] = "-1";

  if (cell->length > 0 && cell->length < sizeof digits)
    *(char *) mempcpy (digits, cell->text, cell->length) = '\0';

  return g_ascii_strtoll (digits, NULL, 10);
}

/* NULL for a table that was created after the tables were listed. */
static DbaTable *
get_table (const Reader *reader)
{
  g_autofree char *schema = dup_name (reader, 0);
  g_autofree char *name = dup_name (reader, 1);

  return (DbaTable *) dba_catalog_get_table (reader->catalog, schema, name);
}

static void
read_server (const Reader *reader)
{
  reader->catalog->server_version = keep (reader, 0) ?: "";
  reader->catalog->default_schema = keep (reader, 1) ?: "";
}

static void
read_schema (const Reader *reader)
{
  g_ptr_array_add (reader->catalog->schemas, (gpointer) (keep (reader, 0) ?: ""));
}

static void
read_table (const Reader *reader)
{
  g_autofree char *schema = dup_name (reader, 0);
  g_autofree char *name = dup_name (reader, 1);
  DbaTable *table = dba_catalog_add_table (reader->catalog, schema, name, get_number (reader, 2));

  table->kind = get_number (reader, 3);
  table->comment = keep (reader, 4);
  table->definition = keep (reader, 5);
  table->row_estimate = get_number (reader, 6);
  table->size_bytes = get_number (reader, 7);
  table->cannot_roll_back = get_number (reader, 8) == 1;
}

static void
read_column (const Reader *reader)
{
  DbaTable *table = get_table (reader);
  DbaTableColumn *column = table != NULL ? dba_table_add_column (table) : NULL;

  if (column == NULL)
    return;

  column->number = get_number (reader, 2);
  column->name = keep (reader, 3) ?: "";
  column->type = keep (reader, 4) ?: "";
  column->kind = dba_kind_for_type (column->type);
  column->nullable = get_number (reader, 5) == 1;
  column->generated = get_number (reader, 6) == 1;
  column->default_value = keep (reader, 7);
  column->comment = keep (reader, 8);
  column->primary_key = get_number (reader, 9) == 1;
}

static void
read_index (const Reader *reader)
{
  DbaTable *table = get_table (reader);
  const char *name = keep (reader, 3) ?: "";
  DbaTableColumn *column = NULL;
  DbaIndex *index = NULL;

  if (table == NULL)
    return;

  if (get_number (reader, 2) == 1 || table->indexes->len == 0)
    {
      index = dba_table_add_index (table);
      index->name = keep (reader, 4) ?: "";
      index->unique = get_number (reader, 5) == 1;
      index->primary = get_number (reader, 6) == 1;
      index->definition = keep (reader, 7);
    }

  index = table->indexes->pdata[table->indexes->len - 1];
  g_ptr_array_add (index->columns, (gpointer) name);

  column = index->primary ? (DbaTableColumn *) dba_table_get_column (table, name) : NULL;
  if (column != NULL)
    column->primary_key = TRUE;
}

static void
read_key (const Reader *reader)
{
  DbaTable *table = get_table (reader);
  DbaForeignKey *key = NULL;

  if (table == NULL)
    return;

  if (get_number (reader, 2) == 1 || table->foreign_keys->len == 0)
    {
      key = dba_table_add_foreign_key (table);
      key->name = keep (reader, 4);
      key->target_schema = keep (reader, 5) ?: "";
      key->target_table = keep (reader, 6) ?: "";
      key->on_delete = keep (reader, 8);
      key->on_update = keep (reader, 9);
    }

  key = table->foreign_keys->pdata[table->foreign_keys->len - 1];
  g_ptr_array_add (key->columns, (gpointer) (keep (reader, 3) ?: ""));
  g_ptr_array_add (key->target_columns, (gpointer) (keep (reader, 7) ?: ""));
}

static void
read_routine (const Reader *reader)
{
  DbaRoutine *routine = dba_catalog_add_routine (reader->catalog);

  routine->schema = keep (reader, 0) ?: "";
  routine->name = keep (reader, 1) ?: "";
  routine->kind = get_number (reader, 2);
  routine->signature = keep (reader, 3) ?: "";
  routine->table = keep (reader, 4);
  routine->definition = keep (reader, 5);
  routine->comment = keep (reader, 6);
}

/* One copy of the value for each question mark. */
static GArray *
repeat_parameter (const char *sql, const char *value)
{
  GArray *cells = g_array_new (FALSE, FALSE, sizeof (DbaCell));

  for (; value != NULL && sql != NULL && (sql = strchr (sql, '?')) != NULL; sql++)
    g_array_append_vals (cells, &(DbaCell){ value, strlen (value), DBA_KIND_TEXT }, 1);

  return cells;
}

/* NULL if the engine has no such query. */
static const char *
get_query (DbaSession *session, const char *name)
{
  const DbaEngine *engine = dba_connection_get_engine (session->connection);
  g_autofree char *path = g_strdup_printf ("engines/%s/%s.sql", engine->id, name);

  return dba_data_has (path) ? dba_data_get_text (path) : NULL;
}

static gboolean
read_query (DbaSession *session, DbaCatalog *catalog, const char *name, const char *parameter,
            RowFunc func, GCancellable *cancellable, GError **error)
{
  const char *sql = get_query (session, name);
  g_autoptr (GArray) cells = repeat_parameter (sql, parameter);
  const DbaStatement statement = { sql, (const DbaCell *) cells->data, cells->len };
  GError *cause = NULL;
  g_autoptr (DbaCursor) cursor =
      sql != NULL ? dba_cursor_open (session, &statement, FALSE, cancellable, &cause) : NULL;
  Reader reader = { catalog };

  while (cursor != NULL && (reader.row = dba_cursor_next (cursor, &cause)) != NULL)
    func (&reader);

  if (cause == NULL)
    return TRUE;

  g_propagate_error (error, cause);
  return FALSE;
}

gboolean
dba_catalog_load_columns (DbaSession *session, DbaCatalog *catalog, const char *query,
                          const char *parameter, GCancellable *cancellable, GError **error)
{
  return read_query (session, catalog, query, parameter, read_column, cancellable, error);
}

static gboolean
read_contents (DbaSession *session, DbaCatalog *catalog, const char *schema,
               GCancellable *cancellable, GError **error)
{
  static const struct
  {
    const char *name;
    RowFunc func;
  } queries[] = {
    { "tables", read_table }, { "columns", read_column },   { "indexes", read_index },
    { "keys", read_key },     { "routines", read_routine }, { "triggers", read_routine },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (queries); i++)
    if (!read_query (session, catalog, queries[i].name, schema, queries[i].func, cancellable,
                     error))
      return FALSE;

  return TRUE;
}

static gboolean
describe_server (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                 GError **error)
{
  const DbaDriver *driver = dba_connection_get_engine (session->connection)->driver;

  return (driver->describe_server == NULL
          || driver->describe_server (session, catalog, cancellable, error))
         && read_query (session, catalog, "server", NULL, read_server, cancellable, error);
}

DbaCatalog *
dba_catalog_load (DbaSession *session, GCancellable *cancellable, GError **error)
{
  const DbaEngine *engine = dba_connection_get_engine (session->connection);
  const DbaDriver *driver = engine->driver;
  g_autoptr (DbaCatalog) catalog = dba_catalog_new (engine->dialect);

  if (!describe_server (session, catalog, cancellable, error)
      || !read_query (session, catalog, "schemas", NULL, read_schema, cancellable, error))
    return NULL;

  for (guint i = 0; i < (driver->catalog_by_schema ? catalog->schemas->len : 1); i++)
    if (!read_contents (session, catalog,
                        driver->catalog_by_schema ? catalog->schemas->pdata[i] : NULL, cancellable,
                        error))
      return NULL;

  if (driver->complete_catalog != NULL
      && !driver->complete_catalog (session, catalog, cancellable, error))
    return NULL;

  dba_sheet_comment_units (dba_connection_get_address (session->connection), catalog);
  dba_catalog_sort (catalog);

  return g_steal_pointer (&catalog);
}

static GStrv
fetch_quickly (DbaSession *session, const char *name, const char *parameter,
               GCancellable *cancellable)
{
  const char *sql = get_query (session, name);
  g_autoptr (GArray) cells = repeat_parameter (sql, parameter);
  const DbaStatement statement = { sql, (const DbaCell *) cells->data, cells->len,
                                   FINGERPRINT_TIMEOUT_MS };

  return sql != NULL ? dba_session_fetch_strings (session, &statement, cancellable, NULL) : NULL;
}

char *
dba_catalog_load_fingerprint (DbaSession *session, GCancellable *cancellable)
{
  gboolean by_schema = dba_connection_get_engine (session->connection)->driver->catalog_by_schema;
  g_auto (GStrv) rows =
      fetch_quickly (session, by_schema ? "schemas" : "fingerprint", NULL, cancellable);

  for (char **row = rows; by_schema && row != NULL && *row != NULL; row++)
    {
      g_auto (GStrv) marks = fetch_quickly (session, "fingerprint", *row, cancellable);
      g_autofree char *schema = *row;

      *row = g_strjoin (" ", schema, marks != NULL ? marks[0] : NULL, NULL);
      if (marks == NULL)
        return NULL;
    }

  return rows != NULL ? g_strjoinv ("\n", rows) : NULL;
}

char *
dba_session_load_version (DbaSession *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCatalog) catalog =
      dba_catalog_new (dba_connection_get_engine (self->connection)->dialect);

  if (!describe_server (self, catalog, cancellable, error))
    return NULL;

  return g_strdup (catalog->server_version);
}

GStrv
dba_catalog_load_ddl (DbaSession *session, const DbaTable *table, GCancellable *cancellable,
                      GError **error)
{
  const DbaCell names[] = { { table->schema, strlen (table->schema), DBA_KIND_TEXT },
                            { table->name, strlen (table->name), DBA_KIND_TEXT } };
  const DbaStatement statement = { get_query (session, "ddl"), names, G_N_ELEMENTS (names) };

  return dba_session_fetch_strings (session, &statement, cancellable, error);
}
