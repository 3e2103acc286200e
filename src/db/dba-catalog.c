#include "db/dba-catalog-private.h"

#include "sql/dba-quote.h"

#include <string.h>

typedef struct
{
  DbaCatalog public;
  DbaCatalog *whole; /* of a filtered catalog: what owns its strings */
  GStringChunk *strings;
  GHashTable *by_name; /* a set of DbaTable */
  GHashTable *by_id;
} Catalog;

static guint
table_hash (gconstpointer data)
{
  const DbaTable *table = data;

  return g_str_hash (table->schema) * 31 + g_str_hash (table->name);
}

static gboolean
table_equal (gconstpointer a, gconstpointer b)
{
  const DbaTable *first = a;
  const DbaTable *second = b;

  return g_str_equal (first->name, second->name) && g_str_equal (first->schema, second->schema);
}

static void
foreign_key_free (gpointer data)
{
  DbaForeignKey *key = data;

  g_ptr_array_unref (key->columns);
  g_ptr_array_unref (key->target_columns);
  g_free (key);
}

static void
index_free (gpointer data)
{
  DbaIndex *index = data;

  g_ptr_array_unref (index->columns);
  g_free (index);
}

static void
table_free (gpointer data)
{
  DbaTable *table = data;

  g_ptr_array_unref (table->columns);
  g_ptr_array_unref (table->foreign_keys);
  g_ptr_array_unref (table->indexes);
  g_free (table);
}

static void
catalog_clear (gpointer data)
{
  Catalog *catalog = data;

  g_hash_table_unref (catalog->by_name);
  g_hash_table_unref (catalog->by_id);
  g_ptr_array_unref (catalog->public.schemas);
  g_ptr_array_unref (catalog->public.tables);
  g_ptr_array_unref (catalog->public.routines);
  g_string_chunk_free (catalog->strings);
  g_clear_pointer (&catalog->whole, dba_catalog_unref);
}

DbaCatalog *
dba_catalog_new (const DbaDialect *dialect)
{
  Catalog *catalog = g_atomic_rc_box_new0 (Catalog);

  catalog->public = (DbaCatalog){
    .dialect = dialect,
    .server_version = "",
    .default_schema = "",
    .schemas = g_ptr_array_new (),
    .tables = g_ptr_array_new_with_free_func (table_free),
    .routines = g_ptr_array_new_with_free_func (g_free),
  };
  catalog->strings = g_string_chunk_new (16384);
  catalog->by_name = g_hash_table_new (table_hash, table_equal);
  catalog->by_id = g_hash_table_new (NULL, NULL);

  return &catalog->public;
}

DbaCatalog *
dba_catalog_ref (DbaCatalog *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
dba_catalog_unref (DbaCatalog *self)
{
  g_atomic_rc_box_release_full (self, catalog_clear);
}

const char *
dba_catalog_keep (DbaCatalog *self, const char *text, gssize length)
{
  GStringChunk *strings = ((Catalog *) self)->strings;
  g_autofree char *valid = NULL;

  if (text == NULL)
    return NULL;
  if (g_utf8_validate (text, length, NULL))
    return g_string_chunk_insert_len (strings, text, length);

  valid = g_utf8_make_valid (text, length);
  return g_string_chunk_insert (strings, valid);
}

static gpointer
add_zeroed (GPtrArray *array, gsize size)
{
  gpointer item = g_malloc0 (size);

  g_ptr_array_add (array, item);

  return item;
}

static DbaTable *
insert_table (DbaCatalog *self, const DbaTable *contents)
{
  Catalog *catalog = (Catalog *) self;
  DbaTable *table = add_zeroed (self->tables, sizeof *table);

  *table = *contents;
  g_hash_table_add (catalog->by_name, table);
  if (table->id != 0)
    g_hash_table_insert (catalog->by_id, GUINT_TO_POINTER (table->id), table);

  return table;
}

DbaTable *
dba_catalog_add_table (DbaCatalog *self, const char *schema, const char *name, guint32 id)
{
  const DbaTable table = {
    .schema = dba_catalog_keep (self, schema, -1),
    .name = dba_catalog_keep (self, name, -1),
    .id = id,
    .row_estimate = -1,
    .size_bytes = -1,
    .columns = g_ptr_array_new_with_free_func (g_free),
    .foreign_keys = g_ptr_array_new_with_free_func (foreign_key_free),
    .indexes = g_ptr_array_new_with_free_func (index_free),
  };

  return insert_table (self, &table);
}

DbaRoutine *
dba_catalog_add_routine (DbaCatalog *self)
{
  return add_zeroed (self->routines, sizeof (DbaRoutine));
}

DbaTableColumn *
dba_table_add_column (DbaTable *table)
{
  return add_zeroed (table->columns, sizeof (DbaTableColumn));
}

DbaForeignKey *
dba_table_add_foreign_key (DbaTable *table)
{
  DbaForeignKey *key = add_zeroed (table->foreign_keys, sizeof *key);

  key->columns = g_ptr_array_new ();
  key->target_columns = g_ptr_array_new ();

  return key;
}

DbaIndex *
dba_table_add_index (DbaTable *table)
{
  DbaIndex *index = add_zeroed (table->indexes, sizeof *index);

  index->columns = g_ptr_array_new ();

  return index;
}

/* The same order in every locale, with case deciding only ties. */
static int
compare_names (const char *a, const char *b)
{
  return g_ascii_strcasecmp (a, b) ?: strcmp (a, b);
}

static int
compare_schemas (gconstpointer a, gconstpointer b)
{
  return compare_names (*(const char *const *) a, *(const char *const *) b);
}

static int
compare_tables (gconstpointer a, gconstpointer b)
{
  const DbaTable *first = *(DbaTable *const *) a;
  const DbaTable *second = *(DbaTable *const *) b;

  return compare_names (first->schema, second->schema) ?: compare_names (first->name, second->name);
}

static int
compare_routines (gconstpointer a, gconstpointer b)
{
  const DbaRoutine *first = *(DbaRoutine *const *) a;
  const DbaRoutine *second = *(DbaRoutine *const *) b;

  return compare_names (first->schema, second->schema) ?: compare_names (first->name, second->name);
}

void
dba_catalog_sort (DbaCatalog *self)
{
  g_ptr_array_sort (self->schemas, compare_schemas);
  g_ptr_array_sort (self->tables, compare_tables);
  g_ptr_array_sort (self->routines, compare_routines);
}

const DbaTable *
dba_catalog_get_table (DbaCatalog *self, const char *schema, const char *name)
{
  const DbaTable wanted = { .schema = schema ?: self->default_schema, .name = name };

  return g_hash_table_lookup (((Catalog *) self)->by_name, &wanted);
}

const DbaTable *
dba_catalog_get_table_by_id (DbaCatalog *self, guint32 id)
{
  return g_hash_table_lookup (((Catalog *) self)->by_id, GUINT_TO_POINTER (id));
}

char *
dba_catalog_dup_table_name (DbaCatalog *self, const DbaTable *table)
{
  gboolean is_default = g_str_equal (table->schema, self->default_schema);

  return dba_sql_quote_table (self->dialect, is_default ? NULL : table->schema, table->name);
}

gboolean
dba_table_is_foreign_key (const DbaTable *table, const char *column)
{
  for (guint i = 0; i < table->foreign_keys->len; i++)
    if (g_ptr_array_find_with_equal_func (
            ((DbaForeignKey *) table->foreign_keys->pdata[i])->columns, column, g_str_equal, NULL))
      return TRUE;

  return FALSE;
}

const DbaTableColumn *
dba_table_get_column (const DbaTable *table, const char *name)
{
  const DbaTableColumn *in_other_case = NULL;

  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      if (g_str_equal (column->name, name))
        return column;
      if (in_other_case == NULL && g_ascii_strcasecmp (column->name, name) == 0)
        in_other_case = column;
    }

  return in_other_case;
}

static void
use_schema (DbaCatalog *self, const char *schema)
{
  if (!g_ptr_array_find_with_equal_func (self->schemas, schema, g_str_equal, NULL))
    g_ptr_array_add (self->schemas, (gpointer) schema);
}

static void
copy_table (DbaCatalog *self, const DbaTable *table, DbaCatalogFilter keep, gpointer user_data)
{
  DbaTable *copy = insert_table (self, table);

  g_ptr_array_ref (copy->columns);
  g_ptr_array_ref (copy->indexes);
  copy->foreign_keys = g_ptr_array_new ();
  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      DbaForeignKey *key = table->foreign_keys->pdata[i];

      if (keep (key->target_schema, key->target_table, user_data))
        g_ptr_array_add (copy->foreign_keys, key);
    }
  use_schema (self, table->schema);
}

DbaCatalog *
dba_catalog_filter (DbaCatalog *self, DbaCatalogFilter keep, gpointer user_data)
{
  DbaCatalog *part = dba_catalog_new (self->dialect);

  ((Catalog *) part)->whole = dba_catalog_ref (self);
  part->server_version = self->server_version;
  part->default_schema = self->default_schema;

  for (guint i = 0; i < self->tables->len; i++)
    {
      const DbaTable *table = self->tables->pdata[i];

      if (keep (table->schema, table->name, user_data))
        copy_table (part, table, keep, user_data);
    }

  for (guint i = 0; i < self->routines->len; i++)
    {
      const DbaRoutine *routine = self->routines->pdata[i];

      if (keep (routine->schema, routine->table ?: routine->name, user_data))
        {
          *dba_catalog_add_routine (part) = *routine;
          use_schema (part, routine->schema);
        }
    }

  g_ptr_array_sort (part->schemas, compare_schemas);

  return part;
}
