#include "engines/duckdb/dba-duckdb-column.h"

#include "base/dba-json.h"
#include "engines/duckdb/dba-duckdb-scalars.h"
#include "table/formats/dba-format.h"

struct _DbaDuckdbColumn
{
  DuckType *type;
  DuckTypeId id;
  DuckTypeId stored_as; /* a decimal or an enum */
  guint64 size;         /* a decimal's scale, or an array's length */
  DbaKind kind;
  char *type_name;
  char *key;           /* in its struct */
  GPtrArray *children; /* a map has one, a struct of key and value; a union's first is its tag */
  GString *text;

  gconstpointer data;
  const guint64 *validity;
};

typedef struct
{
  guint64 offset;
  guint64 length;
} Span;

static const struct
{
  const char *name;
  DbaKind kind;
} types[DUCK_N_TYPES] = {
  [DUCK_BOOLEAN] = { "BOOLEAN", DBA_KIND_BOOLEAN },
  [DUCK_TINYINT] = { "TINYINT", DBA_KIND_NUMBER },
  [DUCK_SMALLINT] = { "SMALLINT", DBA_KIND_NUMBER },
  [DUCK_INTEGER] = { "INTEGER", DBA_KIND_NUMBER },
  [DUCK_BIGINT] = { "BIGINT", DBA_KIND_NUMBER },
  [DUCK_HUGEINT] = { "HUGEINT", DBA_KIND_NUMBER },
  [DUCK_UTINYINT] = { "UTINYINT", DBA_KIND_NUMBER },
  [DUCK_USMALLINT] = { "USMALLINT", DBA_KIND_NUMBER },
  [DUCK_UINTEGER] = { "UINTEGER", DBA_KIND_NUMBER },
  [DUCK_UBIGINT] = { "UBIGINT", DBA_KIND_NUMBER },
  [DUCK_UHUGEINT] = { "UHUGEINT", DBA_KIND_NUMBER },
  [DUCK_VARINT] = { "VARINT", DBA_KIND_NUMBER },
  [DUCK_FLOAT] = { "FLOAT", DBA_KIND_NUMBER },
  [DUCK_DOUBLE] = { "DOUBLE", DBA_KIND_NUMBER },
  [DUCK_DECIMAL] = { "DECIMAL", DBA_KIND_NUMBER },
  [DUCK_DATE] = { "DATE", DBA_KIND_TIME },
  [DUCK_TIME] = { "TIME", DBA_KIND_TIME },
  [DUCK_TIME_NS] = { "TIME_NS", DBA_KIND_TIME },
  [DUCK_TIME_TZ] = { "TIME WITH TIME ZONE", DBA_KIND_TIME },
  [DUCK_TIMESTAMP] = { "TIMESTAMP", DBA_KIND_TIME },
  [DUCK_TIMESTAMP_S] = { "TIMESTAMP_S", DBA_KIND_TIME },
  [DUCK_TIMESTAMP_MS] = { "TIMESTAMP_MS", DBA_KIND_TIME },
  [DUCK_TIMESTAMP_NS] = { "TIMESTAMP_NS", DBA_KIND_TIME },
  [DUCK_TIMESTAMP_TZ] = { "TIMESTAMP WITH TIME ZONE", DBA_KIND_TIME },
  [DUCK_INTERVAL] = { "INTERVAL", DBA_KIND_TEXT },
  [DUCK_VARCHAR] = { "VARCHAR", DBA_KIND_TEXT },
  [DUCK_ENUM] = { "ENUM", DBA_KIND_TEXT },
  [DUCK_UUID] = { "UUID", DBA_KIND_TEXT },
  [DUCK_BIT] = { "BIT", DBA_KIND_TEXT },
  [DUCK_BLOB] = { "BLOB", DBA_KIND_BINARY },
  [DUCK_LIST] = { "LIST", DBA_KIND_JSON },
  [DUCK_ARRAY] = { "ARRAY", DBA_KIND_JSON },
  [DUCK_STRUCT] = { "STRUCT", DBA_KIND_JSON },
  [DUCK_MAP] = { "MAP", DBA_KIND_JSON },
  [DUCK_UNION] = { "UNION", DBA_KIND_JSON },
  [DUCK_NULL] = { "NULL", DBA_KIND_NULL },
};

static char *
take_text (char *theirs)
{
  char *ours = g_strdup (theirs);

  dba_duckdb.free (theirs);
  return ours;
}

static DbaDuckdbColumn *
get_child (DbaDuckdbColumn *self, guint index)
{
  return self->children->pdata[index];
}

static gboolean
add_child (DbaDuckdbColumn *self, DuckType *type)
{
  DbaDuckdbColumn *child = dba_duckdb_column_new (type);

  if (child != NULL)
    g_ptr_array_add (self->children, child);
  return child != NULL;
}

static gboolean
read_type (DbaDuckdbColumn *self)
{
  DuckType *type = self->type;

  switch (self->id)
    {
    case DUCK_DECIMAL:
      self->stored_as = dba_duckdb.decimal_internal_type (type);
      self->size = dba_duckdb.decimal_scale (type);
      return TRUE;
    case DUCK_ENUM:
      self->stored_as = dba_duckdb.enum_internal_type (type);
      return TRUE;
    case DUCK_ARRAY:
      self->size = dba_duckdb.array_type_array_size (type);
      return add_child (self, dba_duckdb.array_type_child_type (type));
    case DUCK_LIST:
    case DUCK_MAP:
      return add_child (self, dba_duckdb.list_type_child_type (type));
    case DUCK_STRUCT:
    case DUCK_UNION:
      for (guint i = 0; i < dba_duckdb.struct_type_child_count (type); i++)
        {
          if (!add_child (self, dba_duckdb.struct_type_child_type (type, i)))
            return FALSE;
          get_child (self, i)->key = take_text (dba_duckdb.struct_type_child_name (type, i));
        }
      return TRUE;
    default:
      return self->id < DUCK_N_TYPES && types[self->id].name != NULL;
    }
}

static char *
dup_type_name (DbaDuckdbColumn *self)
{
  if (self->id == DUCK_LIST)
    return g_strconcat (get_child (self, 0)->type_name, "[]", NULL);
  if (self->id == DUCK_DECIMAL)
    return g_strdup_printf ("DECIMAL(%u,%u)", dba_duckdb.decimal_width (self->type),
                            (guint) self->size);

  return take_text (dba_duckdb.logical_type_get_alias (self->type))
             ?: g_strdup (types[self->id].name);
}

DbaDuckdbColumn *
dba_duckdb_column_new (DuckType *type)
{
  DbaDuckdbColumn *self = g_new0 (DbaDuckdbColumn, 1);

  self->type = type;
  self->id = dba_duckdb.get_type_id (type);
  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_duckdb_column_free);
  self->text = g_string_new (NULL);
  if (!read_type (self))
    {
      dba_duckdb_column_free (self);
      return NULL;
    }

  self->type_name = dup_type_name (self);
  self->kind = g_str_equal (self->type_name, "JSON") ? DBA_KIND_JSON : types[self->id].kind;
  return self;
}

void
dba_duckdb_column_free (DbaDuckdbColumn *self)
{
  dba_duckdb.destroy_logical_type (&self->type);
  g_ptr_array_unref (self->children);
  g_string_free (self->text, TRUE);
  g_free (self->type_name);
  g_free (self->key);
  g_free (self);
}

const char *
dba_duckdb_column_get_type_name (DbaDuckdbColumn *self)
{
  return self->type_name;
}

DbaKind
dba_duckdb_column_get_kind (DbaDuckdbColumn *self)
{
  return self->kind;
}

void
dba_duckdb_column_load (DbaDuckdbColumn *self, DuckVector *vector)
{
  self->data = dba_duckdb.vector_get_data (vector);
  self->validity = dba_duckdb.vector_get_validity (vector);

  for (guint i = 0; i < self->children->len; i++)
    dba_duckdb_column_load (get_child (self, i),
                            self->id == DUCK_ARRAY ? dba_duckdb.array_vector_get_child (vector)
                            : self->id == DUCK_LIST || self->id == DUCK_MAP
                                ? dba_duckdb.list_vector_get_child (vector)
                                : dba_duckdb.struct_vector_get_child (vector, i));
}

static void
append_json (GString *out, DbaDuckdbColumn *column, guint64 row)
{
  DbaCell cell = dba_duckdb_column_read (column, row);

  if (cell.kind == DBA_KIND_JSON && column->id != DUCK_VARCHAR)
    g_string_append_len (out, cell.text, cell.length);
  else
    dba_format_append_json_value (out, &cell);
}

static void
append_entry (GString *out, DbaDuckdbColumn *pair, guint64 row)
{
  DbaCell key = dba_duckdb_column_read (get_child (pair, 0), row);

  dba_json_append_string (out, key.text ?: "", key.length);
  g_string_append_c (out, ':');
  append_json (out, get_child (pair, 1), row);
}

static void
append_items (DbaDuckdbColumn *self, Span span)
{
  gboolean is_map = self->id == DUCK_MAP;

  g_string_append_c (self->text, is_map ? '{' : '[');
  for (guint64 i = 0; i < span.length; i++)
    {
      if (i > 0)
        g_string_append_c (self->text, ',');
      (is_map ? append_entry : append_json) (self->text, get_child (self, 0), span.offset + i);
    }
  g_string_append_c (self->text, is_map ? '}' : ']');
}

/* A struct whose members have no names, such as (1, 2), is an array. */
static void
append_members (DbaDuckdbColumn *self, guint from, guint to, guint64 row)
{
  gboolean has_names = from == to || *get_child (self, from)->key != '\0';

  g_string_append_c (self->text, has_names ? '{' : '[');
  for (guint i = from; i < to; i++)
    {
      if (i > from)
        g_string_append_c (self->text, ',');
      if (has_names)
        {
          dba_json_append_string (self->text, get_child (self, i)->key, -1);
          g_string_append_c (self->text, ':');
        }
      append_json (self->text, get_child (self, i), row);
    }
  g_string_append_c (self->text, has_names ? '}' : ']');
}

static void
append_label (DbaDuckdbColumn *self, guint64 number)
{
  char *label = dba_duckdb.enum_dictionary_value (self->type, number);

  g_string_append (self->text, label);
  dba_duckdb.free (label);
}

DbaCell
dba_duckdb_column_read (DbaDuckdbColumn *self, guint64 row)
{
  guint tag = 0;

  if (self->id == DUCK_NULL
      || (self->validity != NULL && (self->validity[row / 64] >> row % 64 & 1) == 0))
    return (DbaCell){ 0 };
  if (self->id == DUCK_VARCHAR || self->id == DUCK_BLOB)
    return dba_duckdb_get_bytes (self->data, row, self->kind);

  g_string_truncate (self->text, 0);
  switch (self->id)
    {
    case DUCK_DECIMAL:
      dba_duckdb_append_decimal (
          self->text, dba_duckdb_get_integer (self->stored_as, self->data, row), self->size);
      break;
    case DUCK_ENUM:
      append_label (self, dba_duckdb_get_integer (self->stored_as, self->data, row));
      break;
    case DUCK_ARRAY:
      append_items (self, (Span){ row * self->size, self->size });
      break;
    case DUCK_LIST:
    case DUCK_MAP:
      append_items (self, ((const Span *) self->data)[row]);
      break;
    case DUCK_STRUCT:
      append_members (self, 0, self->children->len, row);
      break;
    case DUCK_UNION:
      tag = ((const guint8 *) get_child (self, 0)->data)[row];
      append_members (self, tag + 1, tag + 2, row);
      break;
    default:
      dba_duckdb_append_scalar (self->text, self->id, self->data, row);
    }

  return (DbaCell){ self->text->str, self->text->len, self->kind };
}
