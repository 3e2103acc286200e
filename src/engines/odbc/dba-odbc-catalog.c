/* A catalog from ODBC's own calls. The numbers are those of the columns that ODBC defines for each,
 * less one. */

#include "engines/odbc/dba-odbc-sources.h"

#include "base/dba-error.h"
#include "db/dba-catalog-private.h"
#include "engines/odbc/dba-odbc-private.h"

/* Keys and indexes take three calls for each table. */
#define MAX_TABLES_WITH_KEYS 500

/* Rows are padded to this, since an old driver gives fewer columns. */
#define MAX_COLUMNS 18

#define SYSTEM_SCHEMAS                                                                             \
  "information_schema pg_catalog pg_toast sys system mysql performance_schema sysibm sysibmadm "   \
  "syscat sysstat systools dbc"

typedef struct
{
  DbaSession *session;
  DbaCatalog *catalog;
  GCancellable *cancellable;
} Reader;

char *
dba_odbc_load_default_schema (DbaSession *session, GCancellable *cancellable, GError **error)
{
  const DbaOdbc *odbc = dba_session_get_native (session);
  const DbaStatement statement = { odbc->source->schema_sql };
  g_auto (GStrv) names = NULL;

  if (statement.sql == NULL)
    return g_strdup ("");

  names = dba_session_fetch_strings (session, &statement, cancellable, error);
  return names != NULL ? g_strdup (names[0] ?: "") : NULL;
}

/* Drivers differ on escapes in a pattern, so each stands as a wildcard. */
static DbaCell
get_argument (const DbaOdbc *odbc, char *name, gboolean is_pattern)
{
  if (name == NULL)
    return (DbaCell){ "%", 1, DBA_KIND_TEXT };
  if (is_pattern)
    g_strdelimit (name, odbc->facts.escape, '_');

  return (DbaCell){ name, strlen (name), DBA_KIND_TEXT };
}

static GStrv
pad_row (GStrv row)
{
  guint length = g_strv_length (row);

  row = g_renew (char *, row, MAX (length, MAX_COLUMNS) + 1);
  for (; length < MAX_COLUMNS; length++)
    row[length] = g_strdup ("");
  row[length] = NULL;

  return row;
}

GPtrArray *
dba_odbc_list (DbaSession *session, DbaOdbcPurpose call, const char *schema, const char *name,
               const char *default_schema, GCancellable *cancellable, GError **error)
{
  const DbaOdbc *odbc = dba_session_get_native (session);
  gboolean has_schemas = odbc->facts.schema_usage != 0;
  gboolean is_pattern =
      call == DBA_ODBC_TABLES || call == DBA_ODBC_COLUMNS || call == DBA_ODBC_PROCEDURES;
  g_autofree char *database = odbc->facts.catalog_usage != 0 && odbc->facts.database[0] != '\0'
                                      && odbc->facts.database[0] != '/'
                                  ? g_strdup (odbc->facts.database)
                                  : NULL;
  g_autofree char *schema_copy = g_strdup (schema);
  g_autofree char *name_copy = g_strdup (name);
  const DbaCell names[] = {
    database != NULL ? get_argument (odbc, database, FALSE) : (DbaCell){ 0 },
    has_schemas ? get_argument (odbc, schema_copy, is_pattern) : (DbaCell){ 0 },
    get_argument (odbc, name_copy, is_pattern),
  };
  GPtrArray *rows =
      dba_odbc_ask (session, call, &(DbaStatement){ "", names, 3 }, cancellable, error);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      char **row = rows->pdata[i] = pad_row (rows->pdata[i]);

      if (!has_schemas)
        {
          g_free (row[DBA_ODBC_SCHEMA]);
          row[DBA_ODBC_SCHEMA] = g_strdup (default_schema);
        }
    }

  return rows;
}

gboolean
dba_odbc_is_system_table (char **row)
{
  return g_str_has_prefix (row[DBA_ODBC_TYPE], "SYSTEM")
         || dba_word_is_any (row[DBA_ODBC_SCHEMA], SYSTEM_SCHEMAS)
         || g_ascii_strncasecmp (row[DBA_ODBC_NAME], "sqlite_", strlen ("sqlite_")) == 0;
}

/* A synonym, like a view, shows what is stored elsewhere. */
DbaTableKind
dba_odbc_get_table_kind (char **row)
{
  const char *type = row[DBA_ODBC_TYPE];

  if (g_str_has_prefix (type, "MAT"))
    return DBA_TABLE_MATERIALIZED_VIEW;
  if (g_str_has_prefix (type, "FOREIGN") || g_str_has_prefix (type, "EXTERNAL"))
    return DBA_TABLE_FOREIGN;

  return g_str_has_suffix (type, "TABLE") ? DBA_TABLE_TABLE : DBA_TABLE_VIEW;
}

gboolean
dba_odbc_describe_server (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                          GError **error)
{
  const DbaOdbc *odbc = dba_session_get_native (session);
  g_autofree char *version = g_strjoin (" ", odbc->facts.product, odbc->facts.version, NULL);
  g_autofree char *schema = dba_odbc_load_default_schema (session, cancellable, error);

  catalog->server_version = dba_catalog_keep (catalog, g_strstrip (version), -1);
  catalog->default_schema = dba_catalog_keep (catalog, schema ?: "", -1);
  return schema != NULL;
}

static const char *
keep (const Reader *reader, const char *text)
{
  return *text != '\0' ? dba_catalog_keep (reader->catalog, text, -1) : NULL;
}

static GPtrArray *
list (const Reader *reader, DbaOdbcPurpose call, const char *schema, const char *name,
      GError **error)
{
  return dba_odbc_list (reader->session, call, schema, name, reader->catalog->default_schema,
                        reader->cancellable, error);
}

/* Many drivers lack these calls. A lost connection or a stop still ends the reading. */
static GPtrArray *
list_if_able (const Reader *reader, DbaOdbcPurpose call, const char *schema, const char *name,
              GError **error)
{
  g_autoptr (GError) cause = NULL;
  GPtrArray *rows = list (reader, call, schema, name, &cause);

  if (g_error_matches (cause, DBA_ERROR, DBA_ERROR_QUERY))
    return g_ptr_array_new ();
  if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));

  return rows;
}

static void
add_table (const Reader *reader, char **row)
{
  DbaTable *table =
      dba_catalog_add_table (reader->catalog, row[DBA_ODBC_SCHEMA], row[DBA_ODBC_NAME], 0);

  table->kind = dba_odbc_get_table_kind (row);
  table->comment = keep (reader, row[4]);
  if (!g_ptr_array_find_with_equal_func (reader->catalog->schemas, table->schema, g_str_equal,
                                         NULL))
    g_ptr_array_add (reader->catalog->schemas, (gpointer) table->schema);
}

static void
add_column (const Reader *reader, char **row)
{
  DbaTable *table = (DbaTable *) dba_catalog_get_table (reader->catalog, row[DBA_ODBC_SCHEMA],
                                                        row[DBA_ODBC_NAME]);
  DbaTableColumn *column = NULL;

  if (table == NULL || dba_table_get_column (table, row[3]) != NULL)
    return;

  column = dba_table_add_column (table);
  column->number = table->columns->len;
  column->name = keep (reader, row[3]) ?: "";
  column->type = keep (reader, row[5]) ?: "";
  column->kind = dba_odbc_get_kind (g_ascii_strtoll (row[4], NULL, 10), column->type);
  column->nullable = !g_str_equal (row[10], "0");
  column->comment = keep (reader, row[11]);
  column->default_value = g_str_equal (row[12], "NULL") ? NULL : keep (reader, row[12]);
}

static void
add_routine (const Reader *reader, char **row)
{
  DbaRoutine *routine = dba_catalog_add_routine (reader->catalog);

  routine->schema = keep (reader, row[DBA_ODBC_SCHEMA]) ?: "";
  routine->name = keep (reader, row[DBA_ODBC_NAME]) ?: "";
  routine->kind = g_str_equal (row[7], "2") ? DBA_ROUTINE_FUNCTION : DBA_ROUTINE_PROCEDURE;
  routine->signature = "";
  routine->comment = keep (reader, row[6]);
}

static gboolean
read_schema (const Reader *reader, const char *schema, GError **error)
{
  g_autoptr (GPtrArray) columns = list (reader, DBA_ODBC_COLUMNS, schema, NULL, error);
  g_autoptr (GPtrArray) routines =
      columns != NULL ? list_if_able (reader, DBA_ODBC_PROCEDURES, schema, NULL, error) : NULL;

  for (guint i = 0; routines != NULL && i < columns->len; i++)
    add_column (reader, columns->pdata[i]);
  for (guint i = 0; routines != NULL && i < routines->len; i++)
    if (g_str_equal (((char **) routines->pdata[i])[DBA_ODBC_SCHEMA], schema))
      add_routine (reader, routines->pdata[i]);

  return routines != NULL;
}

static void
add_primary_column (const Reader *reader, DbaTable *table, char **row)
{
  DbaTableColumn *column = (DbaTableColumn *) dba_table_get_column (table, row[3]);

  if (column != NULL)
    column->primary_key = TRUE;
}

static const char *
get_action (const char *rule)
{
  static const char *const actions[] = { "CASCADE", "RESTRICT", "SET NULL", NULL, "SET DEFAULT" };

  return *rule >= '0' && *rule <= '4' ? actions[*rule - '0'] : NULL;
}

/* Rows come by target and position, so two keys to one table may be interleaved. */
static void
add_key_column (const Reader *reader, DbaTable *table, char **row)
{
  guint position = g_ascii_strtoull (row[8], NULL, 10);
  DbaForeignKey *key = NULL;

  for (guint i = 0; key == NULL && i < table->foreign_keys->len; i++)
    {
      DbaForeignKey *other = table->foreign_keys->pdata[i];

      if (other->columns->len + 1 == position && g_str_equal (other->name ?: "", row[11])
          && g_str_equal (other->target_table, row[DBA_ODBC_NAME]))
        key = other;
    }

  if (key == NULL)
    {
      key = dba_table_add_foreign_key (table);
      key->name = keep (reader, row[11]);
      key->target_schema = keep (reader, row[DBA_ODBC_SCHEMA]) ?: "";
      key->target_table = keep (reader, row[DBA_ODBC_NAME]) ?: "";
      key->on_update = get_action (row[9]);
      key->on_delete = get_action (row[10]);
    }

  g_ptr_array_add (key->columns, (gpointer) (keep (reader, row[7]) ?: ""));
  g_ptr_array_add (key->target_columns, (gpointer) (keep (reader, row[3]) ?: ""));
}

/* A row without an index's name has the table's statistics. */
static void
add_index_column (const Reader *reader, DbaTable *table, char **row)
{
  DbaIndex *index = table->indexes->len > 0 ? table->indexes->pdata[table->indexes->len - 1] : NULL;

  if (*row[5] == '\0')
    return;

  if (index == NULL || !g_str_equal (index->name, row[5]))
    {
      index = dba_table_add_index (table);
      index->name = keep (reader, row[5]);
      index->unique = g_str_equal (row[3], "0");
    }

  g_ptr_array_add (index->columns, (gpointer) (keep (reader, row[8]) ?: ""));
}

static gboolean
read_keys (const Reader *reader, DbaTable *table, GError **error)
{
  static const struct
  {
    DbaOdbcPurpose call;
    void (*add) (const Reader *reader, DbaTable *table, char **row);
  } parts[] = {
    { DBA_ODBC_PRIMARY_KEYS, add_primary_column },
    { DBA_ODBC_FOREIGN_KEYS, add_key_column },
    { DBA_ODBC_STATISTICS, add_index_column },
  };

  for (gsize i = 0; table->kind == DBA_TABLE_TABLE && i < G_N_ELEMENTS (parts); i++)
    {
      g_autoptr (GPtrArray) rows =
          list_if_able (reader, parts[i].call, table->schema, table->name, error);

      if (rows == NULL)
        return FALSE;
      for (guint j = 0; j < rows->len; j++)
        parts[i].add (reader, table, rows->pdata[j]);
    }

  return TRUE;
}

static void
correct_kind (DbaTableColumn *column, const DbaOdbcTypes *own)
{
  g_autofree char *type = g_strndup (column->type, strcspn (column->type, "("));

  for (; own->types != NULL; own++)
    if (dba_word_is_any (type, own->types))
      column->kind = own->kind;
}

gboolean
dba_odbc_correct_kinds (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                        GError **error)
{
  const DbaOdbc *odbc = dba_session_get_native (session);

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];

      for (guint j = 0; j < table->columns->len; j++)
        correct_kind (table->columns->pdata[j], odbc->source->own_types);
    }

  return TRUE;
}

gboolean
dba_odbc_complete_catalog (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                           GError **error)
{
  const Reader reader = { session, catalog, cancellable };
  g_autoptr (GPtrArray) tables = list (&reader, DBA_ODBC_TABLES, NULL, NULL, error);

  if (tables == NULL)
    return FALSE;

  for (guint i = 0; i < tables->len; i++)
    if (!dba_odbc_is_system_table (tables->pdata[i]))
      add_table (&reader, tables->pdata[i]);

  for (guint i = 0; i < catalog->schemas->len; i++)
    if (!read_schema (&reader, catalog->schemas->pdata[i], error))
      return FALSE;

  for (guint i = 0; i < MIN (catalog->tables->len, MAX_TABLES_WITH_KEYS); i++)
    if (!read_keys (&reader, catalog->tables->pdata[i], error))
      return FALSE;

  if (*catalog->default_schema == '\0' && catalog->schemas->len == 1)
    catalog->default_schema = catalog->schemas->pdata[0];
  return TRUE;
}
