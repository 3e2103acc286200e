/* Which table a file goes into, and which type each of its columns takes there. */

#include "db/dba-import.h"

#include "base/dba-error.h"
#include "sql/dba-lexer.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>

/* Exactly, or else in any case. */
static int
find_name (const char *wanted, gconstpointer list, guint length,
           const char *(*get) (gconstpointer list, guint index))
{
  g_autofree char *folded = g_utf8_casefold (wanted, -1);

  for (guint i = 0; i < length; i++)
    if (g_str_equal (get (list, i), wanted))
      return i;

  for (guint i = 0; i < length; i++)
    {
      g_autofree char *other = g_utf8_casefold (get (list, i), -1);

      if (g_str_equal (other, folded))
        return i;
    }

  return -1;
}

static const char *
get_schema (gconstpointer catalog, guint index)
{
  return ((const DbaCatalog *) catalog)->schemas->pdata[index];
}

static const char *
get_table (gconstpointer data, guint index)
{
  const DbaImport *self = data;
  const DbaTable *table = self->catalog->tables->pdata[index];

  return g_strcmp0 (table->schema, self->schema) == 0 ? table->name : "";
}

static const char *
get_table_column (gconstpointer table, guint index)
{
  return ((DbaTableColumn *) ((const DbaTable *) table)->columns->pdata[index])->name;
}

static const char *
get_file_column (gconstpointer csv, guint index)
{
  return ((const DbaCsv *) csv)->columns[index].name;
}

/* What is not one name or two is a name as it stands. */
static void
read_name (DbaImport *self, const char *written)
{
  const DbaDialect *dialect = DBA_DIALECT_ANY_NAMES;
  g_autoptr (GArray) array = dba_lexer_tokenize (dialect, written, -1);
  const DbaToken *tokens = (DbaToken *) array->data;
  gboolean is_pair = array->len == 3 && dba_token_is (&tokens[1], ".");
  gboolean is_names = (is_pair || array->len == 1) && dba_token_is_name (&tokens[0])
                      && dba_token_is_name (&tokens[array->len - 1]);
  int index = 0;

  if (is_names && (is_pair || tokens->kind == DBA_TOKEN_QUOTED_NAME))
    self->name = dba_token_dup_name (&tokens[array->len - 1], dialect);
  else
    self->name = g_strstrip (g_strdup (written));

  self->schema = is_names && is_pair ? dba_token_dup_name (&tokens[0], dialect)
                                     : g_strdup (self->catalog->default_schema ?: "");
  index = find_name (self->schema, self->catalog, self->catalog->schemas->len, get_schema);
  if (index >= 0)
    dba_address_set_field (&self->schema, get_schema (self->catalog, index));
}

DbaImport *
dba_import_new (DbaConnection *connection, DbaCatalog *catalog, DbaCsv *csv, const char *written,
                GError **error)
{
  const DbaEngine *engine = dba_connection_get_engine (connection);
  g_autofree char *valid = g_utf8_make_valid (written, -1);
  g_autoptr (DbaImport) self = g_new0 (DbaImport, 1);
  DbaValueType any = DBA_IMPORT_ANY_TYPE;
  int index = 0;

  self->connection = g_object_ref (connection);
  self->catalog = dba_catalog_ref (catalog);
  self->csv = dba_csv_ref (csv);
  self->wishes = g_array_new (FALSE, FALSE, sizeof (DbaValueType));
  self->types = g_array_new (FALSE, FALSE, sizeof (DbaValueType));
  for (guint i = 0; i < csv->n_fields; i++)
    g_array_append_val (self->wishes, any);
  read_name (self, valid);

  if (engine->importer == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                 _ ("Files cannot be imported into %s."), engine->title);
  else if (*self->name == '\0')
    dba_fail_usage (error, _ ("The table needs a name."));
  else
    {
      index = find_name (self->name, self, catalog->tables->len, get_table);
      self->table = index >= 0 ? catalog->tables->pdata[index] : NULL;
      if (self->table != NULL)
        dba_address_set_field (&self->name, self->table->name);
      return g_steal_pointer (&self);
    }

  return NULL;
}

void
dba_import_free (DbaImport *self)
{
  g_object_unref (self->connection);
  dba_catalog_unref (self->catalog);
  dba_csv_unref (self->csv);
  g_array_unref (self->wishes);
  g_array_unref (self->types);
  g_free (self->schema);
  g_free (self->name);
  g_free (self->target);
  g_free (self->create_sql);
  g_free (self);
}

gboolean
dba_import_set_types (DbaImport *self, const char *list, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (list, -1);
  g_auto (GStrv) pairs = g_strsplit (valid, ",", -1);

  for (char **pair = pairs; *pair != NULL; pair++)
    {
      char *type = strrchr (*pair, '=');
      int index = 0;

      if (type == NULL)
        return dba_fail_usage (error, _ ("Types are given as column=type, with commas between."));

      *type++ = '\0';
      index = find_name (g_strstrip (*pair), self->csv, self->csv->n_fields, get_file_column);
      if (index < 0)
        return dba_fail_usage (error, _ ("The file has no column “%s”."), *pair);
      if (!dba_value_type_parse (g_strstrip (type),
                                 &g_array_index (self->wishes, DbaValueType, index), error))
        return FALSE;
    }

  return TRUE;
}

static const DbaImporter *
get_importer (DbaImport *self)
{
  return dba_connection_get_engine (self->connection)->importer;
}

static const DbaCsvRange *
get_range (const DbaCsvColumn *column)
{
  return &column->tally.ranges[column->mark == ','];
}

/* Text loses no digits. */
static DbaValueType
choose_new_type (const DbaImporter *importer, const DbaCsvColumn *column, DbaValueType wish)
{
  const DbaCsvRange *range = get_range (column);
  DbaValueType type = wish != DBA_IMPORT_ANY_TYPE ? wish : column->type;

  if (wish == DBA_IMPORT_ANY_TYPE && type == DBA_VALUE_DECIMAL
      && ((importer->decimals_are_doubles && range->exceeds_double)
          || (importer->max_precision != 0
              && (range->digits + range->scale > importer->max_precision
                  || range->scale > importer->max_scale))))
    return DBA_VALUE_TEXT;

  return importer->type_names[type] != NULL ? type : DBA_VALUE_TEXT;
}

static void
append_type (GString *sql, const DbaImporter *importer, const DbaCsvColumn *column,
             DbaValueType type)
{
  gboolean is_fine = type == DBA_VALUE_TIMESTAMP && column->tally.time_scale > 0;

  g_string_append (sql, is_fine && importer->fine_timestamp != NULL ? importer->fine_timestamp
                                                                    : importer->type_names[type]);
  if (type == DBA_VALUE_DECIMAL && importer->max_precision != 0)
    g_string_append_printf (sql, "(%u, %u)", importer->max_precision,
                            MIN (get_range (column)->scale, importer->max_scale));
}

/* PostgreSQL would cut it short without a word. */
static gboolean
check_length (DbaImport *self, const char *name, GError **error)
{
  guint most = get_importer (self)->max_name_bytes;

  return most == 0 || strlen (name) <= most
         || dba_fail_usage (error, _ ("The name “%s” is longer than the %u bytes that %s allows."),
                            name, most, dba_connection_get_engine (self->connection)->title);
}

/* Cut to fit, and then numbered, as long headers often begin alike. */
static char *
dup_column_name (DbaImport *self, guint index)
{
  const char *name = self->csv->columns[index].name;
  guint most = get_importer (self)->max_name_bytes;
  const char *end = NULL;

  if (most == 0 || strlen (name) <= most)
    return g_strdup (name);

  g_utf8_validate (name, most - strlen ("_2000"), &end);
  return g_strdup_printf ("%.*s_%u", (int) (end - name), name, index + 1);
}

static void
append_name (DbaImport *self, GString *list, const char *name)
{
  g_autofree char *quoted = dba_sql_quote_name (self->catalog->dialect, name);

  g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", quoted);
}

static gboolean
plan_new (DbaImport *self, const char *table, GString *names, GError **error)
{
  const DbaImporter *importer = get_importer (self);
  g_autoptr (GString) columns = g_string_new (NULL);

  for (guint i = 0; i < self->csv->n_columns; i++)
    {
      const DbaCsvColumn *column = &self->csv->columns[i];
      g_autofree char *name = dup_column_name (self, i);
      DbaValueType type =
          choose_new_type (importer, column, g_array_index (self->wishes, DbaValueType, i));

      g_array_append_val (self->types, type);
      append_name (self, names, name);
      append_name (self, columns, name);
      append_type (g_string_append_c (columns, ' '), importer, column, type);
    }

  self->create_sql =
      g_strdup_printf ("CREATE TABLE %s (%s)%s%s", table, columns->str,
                       importer->table_options != NULL ? " " : "", importer->table_options ?: "");
  return check_length (self, self->name, error);
}

static gboolean
is_raw (const DbaImporter *importer, const char *type)
{
  g_autofree char *name = g_strndup (type, strcspn (type, "( "));

  return importer->raw_types != NULL && g_strv_contains (importer->raw_types, name);
}

/* SQLite has one type for times with a zone and without. */
static gboolean
keeps_zones (const DbaImporter *importer)
{
  return g_strcmp0 (importer->type_names[DBA_VALUE_ZONED],
                    importer->type_names[DBA_VALUE_TIMESTAMP])
         == 0;
}

/* What is none of these goes as it is written, for the engine to read. */
static DbaValueType
get_stored_type (const DbaImporter *importer, const DbaTableColumn *column,
                 const DbaCsvColumn *source)
{
  g_autofree char *type = g_ascii_strdown (column->type, -1);

  if (is_raw (importer, type))
    return source->type == DBA_VALUE_INTEGER || source->type == DBA_VALUE_BOOLEAN
               ? DBA_VALUE_INTEGER
               : DBA_VALUE_BINARY;

  switch (column->kind)
    {
    case DBA_KIND_NUMBER:
      if (strstr (type, "bigint") != NULL && strstr (type, "unsigned") != NULL)
        return DBA_VALUE_DECIMAL;
      return strstr (type, "int") != NULL ? DBA_VALUE_INTEGER : DBA_VALUE_REAL;
    case DBA_KIND_BOOLEAN:
      return DBA_VALUE_BOOLEAN;
    case DBA_KIND_BINARY:
      return DBA_VALUE_BINARY;
    case DBA_KIND_TIME:
      if (g_str_equal (type, "date"))
        return DBA_VALUE_DATE;
      if (!g_str_has_prefix (type, "timestamp") && !g_str_has_prefix (type, "datetime"))
        return DBA_VALUE_TEXT;
      return strstr (type, "with time") || strstr (type, "tz") || strstr (type, "offset")
                 ? DBA_VALUE_ZONED
                 : DBA_VALUE_TIMESTAMP;
    default:
      return *type == '\0' ? source->type : DBA_VALUE_TEXT;
    }
}

static const DbaTableColumn *
match_column (DbaImport *self, guint index, GError **error)
{
  const DbaTable *table = self->table;
  g_autofree char *name = dup_column_name (self, index);
  g_autoptr (GString) names = g_string_new (NULL);
  int found = self->csv->header_line == 0
                  ? (int) index
                  : find_name (name, table, table->columns->len, get_table_column);

  if (found >= 0 && (guint) found < table->columns->len)
    return table->columns->pdata[found];

  for (guint i = 0; i < table->columns->len; i++)
    append_name (self, names, get_table_column (table, i));
  dba_fail_usage (error, _ ("The table “%s” has no column “%s”."), table->name, name);
  dba_error_set_hint (error, _ ("Its columns are %s. Change the header, or name a new table."),
                      names->str);
  return NULL;
}

static gboolean
plan_append (DbaImport *self, GString *names, GError **error)
{
  const DbaImporter *importer = get_importer (self);

  if (self->table->kind == DBA_TABLE_VIEW || self->table->kind == DBA_TABLE_MATERIALIZED_VIEW)
    return dba_fail_usage (error, _ ("“%s” is a view. Name a table."), self->name);
  if (self->table->cannot_roll_back)
    return dba_fail_usage (
        error, _ ("“%s” cannot roll back, so a bad row would leave it half filled."), self->name);

  for (guint i = 0; i < self->csv->n_columns; i++)
    {
      const DbaTableColumn *column = match_column (self, i, error);
      DbaValueType type = g_array_index (self->wishes, DbaValueType, i);

      if (column == NULL)
        return FALSE;

      if (type == DBA_IMPORT_ANY_TYPE)
        type = get_stored_type (importer, column, &self->csv->columns[i]);
      if (type == DBA_VALUE_TIMESTAMP && self->csv->columns[i].type == DBA_VALUE_ZONED
          && keeps_zones (importer))
        type = DBA_VALUE_ZONED;
      if (column->generated)
        type = DBA_CSV_SKIP;
      else
        append_name (self, names, column->name);
      g_array_append_val (self->types, type);
    }

  return names->len > 0
         || dba_fail_usage (error, _ ("The file has only columns that the table computes."));
}

gboolean
dba_import_plan (DbaImport *self, GError **error)
{
  g_autofree char *table = dba_sql_quote_table (
      self->catalog->dialect, *self->schema != '\0' ? self->schema : NULL, self->name);
  g_autoptr (GString) names = g_string_new (NULL);

  g_array_set_size (self->types, 0);
  g_clear_pointer (&self->create_sql, g_free);
  g_clear_pointer (&self->target, g_free);
  if (!(self->table != NULL ? plan_append (self, names, error)
                            : plan_new (self, table, names, error)))
    return FALSE;

  self->target = g_strdup_printf ("%s (%s)", table, names->str);
  return TRUE;
}
