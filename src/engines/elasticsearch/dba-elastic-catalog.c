#include "engines/elasticsearch/dba-elastic-catalog.h"

#include "db/dba-analysis-loose.h"
#include "db/dba-catalog-private.h"

static const struct
{
  DbaKind kind;
  const char *const *types;
} kinds[] = {
  { DBA_KIND_NUMBER, (const char *const[]){ "long", "integer", "short", "byte", "double", "float",
                                            "half_float", "scaled_float", "unsigned_long", NULL } },
  { DBA_KIND_TIME, (const char *const[]){ "date", "date_nanos", NULL } },
  { DBA_KIND_BOOLEAN, (const char *const[]){ "boolean", NULL } },
  { DBA_KIND_JSON, (const char *const[]){ "object", "nested", "flattened", "flat_object", NULL } },
};

typedef struct
{
  DbaCatalog *catalog;
  DbaTable *table;
  GHashTable *links;
} Reader;

/* An alias or a data stream meets a field once for each of its indices. */
static void
add_column (Reader *self, const char *name, const char *type, const char *comment)
{
  DbaTableColumn *column = NULL;

  if (dba_loose_find_column (self->table, name) != NULL)
    return;

  column = dba_table_add_column (self->table);
  column->name = dba_catalog_keep (self->catalog, name, -1);
  column->type = dba_catalog_keep (self->catalog, type, -1);
  column->comment = dba_catalog_keep (self->catalog, comment, -1);
  column->number = self->table->columns->len;
  column->primary_key = g_str_equal (name, "_id");
  column->nullable = !column->primary_key;
  column->kind = DBA_KIND_TEXT;
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_strv_contains (kinds[i].types, type))
      column->kind = kinds[i].kind;
}

static void
add_link (Reader *self, const char *field, const char *source)
{
  GPtrArray *sources = NULL;

  if (self->links == NULL || field == NULL || source == NULL)
    return;

  if ((sources = g_hash_table_lookup (self->links, field)) == NULL)
    {
      sources = g_ptr_array_new_with_free_func (g_free);
      g_hash_table_insert (self->links, g_strdup (field), sources);
    }
  if (!g_ptr_array_find_with_equal_func (sources, source, g_str_equal, NULL))
    g_ptr_array_add (sources, g_strdup (source));
}

static void
read_links (Reader *self, const char *name, DbaJsonSpan field)
{
  DbaJsonSpan copies = dba_json_span_get (field, "copy_to");
  g_autofree char *path = dba_json_span_dup_text (dba_json_span_get (field, "path"));

  add_link (self, name, dba_json_span_get (field, "script").length > 0 ? "*" : path);
  for (DbaJsonSpan copy = { 0 }; dba_json_span_next (copies, NULL, &copy);)
    {
      g_autofree char *target = dba_json_span_dup_text (copy);

      add_link (self, target, name);
    }
}

/* A field's other forms are in no document, so they are a remark and not columns. */
static char *
read_forms (Reader *self, const char *name, DbaJsonSpan forms)
{
  GString *remark = g_string_new (NULL);

  for (DbaJsonSpan key, form = { 0 }; dba_json_span_next (forms, &key, &form);)
    {
      g_autofree char *ending = dba_json_span_dup_text (key);
      g_autofree char *whole = g_strjoin (".", name, ending, NULL);
      DbaJsonSpan type = dba_json_span_get (form, "type");

      add_link (self, whole, name);
      dba_json_span_append_text (type, g_string_append (remark, remark->len > 0 ? ", " : ""));
      g_string_append_printf (remark, ": %s", whole);
    }

  return g_string_free (remark, remark->len == 0);
}

static void
read_fields (Reader *self, const char *prefix, DbaJsonSpan fields, gboolean are_computed)
{
  for (DbaJsonSpan key, field = { 0 }; dba_json_span_next (fields, &key, &field);)
    {
      g_autofree char *own = dba_json_span_dup_text (key);
      g_autofree char *name = g_strconcat (prefix, own, NULL);
      g_autofree char *below = g_strconcat (name, ".", NULL);
      g_autofree char *type = dba_json_span_dup_text (dba_json_span_get (field, "type"));
      g_autofree char *remark = read_forms (self, name, dba_json_span_get (field, "fields"));
      DbaJsonSpan inner = dba_json_span_get (field, "properties");

      read_links (self, name, field);
      add_link (self, name, are_computed ? "*" : NULL);
      if (type != NULL || inner.length == 0)
        add_column (self, name, type ?: "object", remark);
      read_fields (self, below, inner, are_computed);
    }
}

static void
read_table (Reader *self, DbaJsonSpan written, DbaTableKind kind, DbaJsonSpan mappings)
{
  g_autofree char *name = dba_json_span_dup_text (written);

  if (name == NULL || (*name == '.' && self->links == NULL))
    return;

  self->table = (DbaTable *) dba_catalog_get_table (self->catalog, DBA_ELASTIC_SCHEMA, name)
                    ?: dba_catalog_add_table (self->catalog, DBA_ELASTIC_SCHEMA, name, 0);
  self->table->kind = kind;
  self->table->cannot_roll_back = TRUE;
  add_column (self, "_id", "keyword", NULL);
  read_fields (self, "", dba_json_span_get (mappings, "properties"), FALSE);
  read_fields (self, "", dba_json_span_get (mappings, "runtime"), TRUE);
  read_fields (self, "", dba_json_span_get (mappings, "derived"), TRUE);
}

void
dba_elastic_read_indices (DbaCatalog *catalog, DbaJsonSpan indices, GHashTable *links)
{
  Reader self = { catalog, NULL, links };

  for (DbaJsonSpan name, index = { 0 }; dba_json_span_next (indices, &name, &index);)
    {
      DbaJsonSpan stream = dba_json_span_get (index, "data_stream");
      DbaJsonSpan mappings = dba_json_span_get (index, "mappings");
      DbaJsonSpan aliases = dba_json_span_get (index, "aliases");

      read_table (&self, stream.length > 0 ? stream : name, DBA_TABLE_TABLE, mappings);
      for (DbaJsonSpan alias, value = { 0 }; dba_json_span_next (aliases, &alias, &value);)
        read_table (&self, alias, DBA_TABLE_VIEW, mappings);
    }
}

gboolean
dba_elastic_describe_server (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                             GError **error)
{
  DbaElastic *client = dba_session_get_native (session);

  catalog->server_version = dba_catalog_keep (catalog, client->version, -1);
  catalog->default_schema = DBA_ELASTIC_SCHEMA;
  return TRUE;
}

/* The account may not be allowed to ask, and the catalog can do without. */
static void
read_sizes (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable)
{
  g_autoptr (DbaElasticReply) reply =
      dba_elastic_ask (session, "/_cat/indices?h=index,docs.count,pri.store.size&bytes=b", NULL, 0,
                       cancellable, NULL);

  for (DbaJsonSpan row = { 0 }; reply != NULL && dba_json_span_next (reply->json, NULL, &row);)
    {
      g_autofree char *name = dba_json_span_dup_text (dba_json_span_get (row, "index"));
      DbaTable *table = (DbaTable *) dba_catalog_get_table (catalog, NULL, name ?: "");

      if (table == NULL)
        continue;

      table->row_estimate = dba_json_span_get_int (dba_json_span_get (row, "docs.count"), -1);
      table->size_bytes = dba_json_span_get_int (dba_json_span_get (row, "pri.store.size"), -1);
    }
}

gboolean
dba_elastic_complete_catalog (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                              GError **error)
{
  g_autofree char *path =
      dba_elastic_build_path (dba_session_get_native (session), NULL, "?expand_wildcards=open");
  g_autoptr (DbaElasticReply) reply = dba_elastic_ask (session, path, NULL, 0, cancellable, error);

  if (reply == NULL)
    return FALSE;

  g_ptr_array_add (catalog->schemas, (gpointer) DBA_ELASTIC_SCHEMA);
  dba_elastic_read_indices (catalog, reply->json, NULL);
  read_sizes (session, catalog, cancellable);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

GStrv
dba_elastic_load_ddl (DbaSession *session, const DbaTable *table, GCancellable *cancellable,
                      GError **error)
{
  g_autofree char *path =
      dba_elastic_build_path (dba_session_get_native (session), table->name, "/_mapping");
  g_autoptr (DbaElasticReply) reply = dba_elastic_ask (session, path, NULL, 0, cancellable, error);
  g_autoptr (GStrvBuilder) requests = g_strv_builder_new ();

  if (reply == NULL)
    return NULL;

  for (DbaJsonSpan name, index = { 0 }; dba_json_span_next (reply->json, &name, &index);)
    {
      g_autofree char *text = dba_json_span_dup_text (name);
      g_autoptr (GString) request = g_string_new ("PUT /");

      g_string_append_uri_escaped (request, text ?: "", NULL, TRUE);
      dba_json_span_append (index, g_string_append_c (request, '\n'), TRUE);
      g_strv_builder_add (requests, request->str);
    }

  return g_strv_builder_end (requests);
}
