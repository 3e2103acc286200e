#include "engines/mongodb/dba-mongodb-sample.h"

#include "engines/mongodb/dba-mongodb-batches.h"

#define SAMPLE_DOCUMENTS 200
#define VIEW_TIMEOUT_MS 2000

/* Documents that have data for keys would otherwise give fields without end. */
#define MAX_NESTED_FIELDS 1000
#define MAX_FIELDS 5000
#define MAX_DEPTH 20

static void
field_free (gpointer data)
{
  DbaMongodbField *field = data;

  g_free (field->path);
  g_ptr_array_unref (field->types);
  g_ptr_array_unref (field->item_types);
  g_free (field);
}

void
dba_mongodb_sample_free (DbaMongodbSample *self)
{
  g_hash_table_unref (self->by_path);
  g_ptr_array_unref (self->fields);
  g_free (self);
}

static DbaMongodbField *
ensure_field (DbaMongodbSample *self, const char *path, guint depth)
{
  DbaMongodbField *field = g_hash_table_lookup (self->by_path, path);

  if (field != NULL || self->fields->len >= (depth > 0 ? MAX_NESTED_FIELDS : MAX_FIELDS)
      || !g_utf8_validate (path, -1, NULL))
    return field;

  field = g_new0 (DbaMongodbField, 1);
  field->path = g_strdup (path);
  field->types = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  field->item_types = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_ptr_array_add (self->fields, field);
  g_hash_table_insert (self->by_path, field->path, field);
  return field;
}

/* Returns: whether it is a new one. They are sorted, so that every sample words them alike. */
static gboolean
note_type (GPtrArray *types, DbaBson value)
{
  const char *type = dba_bson_get_type_name (value);
  guint place = 0;

  while (place < types->len && strcmp (types->pdata[place], type) < 0)
    place++;
  if (value.value_type == BSON_TYPE_NULL
      || (place < types->len && g_str_equal (types->pdata[place], type)))
    return FALSE;

  g_ptr_array_insert (types, (int) place, (gpointer) type);
  return TRUE;
}

static void
note_value (DbaMongodbSample *self, DbaMongodbField *field, DbaBson value)
{
  if (note_type (field->types, value))
    {
      g_autoptr (GString) buffer = g_string_new (NULL);
      DbaKind kind = dba_bson_to_cell (value, buffer).kind;

      field->kind = field->types->len == 1 || field->kind == kind ? kind : DBA_KIND_NULL;
    }

  if (value.value_type != BSON_TYPE_NULL && field->found_in != self->n_documents)
    {
      field->found_in = self->n_documents;
      field->n_found++;
    }

  field->has_members |= dba_bson_get_first_key (value) != NULL;
  if (dba_bson_is_array (value))
    DBA_BSON_FOREACH (item, value)
      note_type (field->item_types, item.value);
}

/* @path is empty, or ends in a dot. */
static void
note_members (DbaMongodbSample *self, GString *path, DbaBson container, guint depth)
{
  gsize length = path->len;

  if (depth > MAX_DEPTH)
    return;

  DBA_BSON_FOREACH (member, container)
    {
      DbaMongodbField *field = NULL;

      if (dba_bson_is_array (container))
        note_members (self, path, member.value, depth + 1);
      else if ((field = ensure_field (self, g_string_append (path, member.key)->str, depth))
               != NULL)
        {
          note_value (self, field, member.value);
          note_members (self, g_string_append_c (path, '.'), member.value, depth + 1);
        }
      g_string_truncate (path, length);
    }
}

static bson_t *
build_command (const char *collection, gboolean is_view)
{
  if (is_view)
    return BCON_NEW ("find", BCON_UTF8 (collection), "limit", BCON_INT32 (SAMPLE_DOCUMENTS),
                     "maxTimeMS", BCON_INT32 (VIEW_TIMEOUT_MS));

  return BCON_NEW ("aggregate", BCON_UTF8 (collection), "pipeline", "[", "{", "$sample", "{",
                   "size", BCON_INT32 (SAMPLE_DOCUMENTS), "}", "}", "]", "allowDiskUse",
                   BCON_BOOL (true), "cursor", "{", "batchSize", BCON_INT32 (SAMPLE_DOCUMENTS + 1),
                   "}");
}

DbaMongodbSample *
dba_mongodb_sample_take (DbaMongodbClient *client, const char *database, const char *collection,
                         gboolean is_view, GError **error)
{
  g_autoptr (DbaMongodbSample) self = g_new0 (DbaMongodbSample, 1);
  g_autoptr (bson_t) command = build_command (collection, is_view);
  g_autoptr (GString) path = g_string_new (NULL);
  GError *failure = NULL;
  g_autoptr (DbaMongodbBatches) batches =
      dba_mongodb_batches_open (client, database, command, &failure);
  DbaBson document;

  self->fields = g_ptr_array_new_with_free_func (field_free);
  self->by_path = g_hash_table_new (g_str_hash, g_str_equal);
  while (batches != NULL && dba_mongodb_batches_next (batches, &document, &failure))
    {
      self->n_documents++;
      note_members (self, path, document, 0);
    }

  if (failure == NULL)
    return g_steal_pointer (&self);

  dba_watch_explain (dba_mongodb_client_get_watch (client), &failure);
  g_propagate_error (error, failure);
  return NULL;
}

gboolean
dba_mongodb_field_has_type (const DbaMongodbField *self, const char *type)
{
  return g_ptr_array_find_with_equal_func (self->types, type, g_str_equal, NULL);
}

char *
dba_mongodb_field_dup_type (const DbaMongodbField *self)
{
  GString *type = g_string_new (self->types->len == 0 ? "null" : "");

  for (guint i = 0; i < self->types->len; i++)
    {
      g_string_append_printf (type, "%s%s", i > 0 ? " or " : "", (char *) self->types->pdata[i]);
      if (g_str_equal (self->types->pdata[i], "array") && self->item_types->len == 1)
        g_string_append_printf (type, " of %s", (char *) self->item_types->pdata[0]);
    }

  return g_string_free (type, FALSE);
}
