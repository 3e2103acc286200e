#include "engines/flux/dba-flux-catalog.h"

#include "db/dba-catalog-private.h"

#define IMPORT "import \"influxdata/influxdb/schema\"\n"
#define MEASUREMENTS_AT_ONCE 25

typedef struct
{
  DbaCatalog *catalog;
  GPtrArray *tables;
} Batch;

static void
add_bucket (DbaFluxReader *row, gpointer names)
{
  if (*dba_flux_reader_get (row, "name") != '_')
    g_ptr_array_add (names, g_utf8_make_valid (dba_flux_reader_get (row, "name"), -1));
}

GPtrArray *
dba_flux_list_buckets (DbaSession *session, GCancellable *cancellable, GError **error)
{
  DbaInflux *client = dba_session_get_native (session);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  if (client->address->database != NULL)
    g_ptr_array_add (names, g_strdup (client->address->database));
  else if (!dba_flux_ask (session, &(DbaStatement){ "buckets()" }, add_bucket, names, cancellable,
                          error))
    return NULL;

  return g_steal_pointer (&names);
}

static void
add_value (DbaFluxReader *row, gpointer names)
{
  g_ptr_array_add (names, g_utf8_make_valid (dba_flux_reader_get (row, "_value"), -1));
}

/* Unless told otherwise, the schema package looks at only the last thirty days. */
GPtrArray *
dba_flux_list_measurements (DbaSession *session, const char *bucket, GCancellable *cancellable,
                            GError **error)
{
  g_autofree char *quoted = dba_flux_quote (bucket);
  g_autofree char *script =
      g_strdup_printf (IMPORT "schema.measurements(bucket: %s, " DBA_FLUX_ALL_TIME ")", quoted);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  return dba_flux_ask (session, &(DbaStatement){ script }, add_value, names, cancellable, error)
             ? g_steal_pointer (&names)
             : NULL;
}

/* Each result is named by its table's place in the batch, and the type of its columns. */
static void
add_column (DbaFluxReader *row, gpointer data)
{
  static const char *const built_in[] = { "_start", "_stop", "_measurement", "_field", NULL };
  Batch *batch = data;
  g_autofree char *name = g_utf8_make_valid (dba_flux_reader_get (row, "_value"), -1);
  char *type = NULL;
  guint64 place = g_ascii_strtoull (dba_flux_reader_get (row, "result"), &type, 10);

  if (place < batch->tables->len && !g_strv_contains (built_in, name))
    dba_influx_add_column (batch->catalog, batch->tables->pdata[place], name, type);
}

gboolean
dba_flux_describe (DbaSession *session, DbaCatalog *catalog, const char *bucket,
                   GPtrArray *measurements, GCancellable *cancellable, GError **error)
{
  static const char *const kinds[][2] = { { "Tag", "tag" }, { "Field", "field" } };
  g_autofree char *quoted = dba_flux_quote (bucket);

  for (guint i = 0; i < measurements->len;)
    {
      g_autoptr (GString) script = g_string_new (IMPORT);
      g_autoptr (GPtrArray) tables = g_ptr_array_new ();

      for (; i < measurements->len && tables->len < MEASUREMENTS_AT_ONCE; i++)
        {
          g_autofree char *name = dba_flux_quote (measurements->pdata[i]);

          for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++)
            g_string_append_printf (
                script,
                "schema.measurement%sKeys(bucket: %s, measurement: %s, " DBA_FLUX_ALL_TIME
                ") |> yield(name: \"%u%s\")\n",
                kinds[k][0], quoted, name, tables->len, kinds[k][1]);
          g_ptr_array_add (tables, dba_influx_add_measurement (catalog, bucket,
                                                               measurements->pdata[i], "_time"));
        }

      if (!dba_flux_ask (session, &(DbaStatement){ script->str }, add_column,
                         &(Batch){ catalog, tables }, cancellable, error))
        return FALSE;
    }

  return TRUE;
}

/* A query must name its bucket, which a table's bare name would not tell a model. */
static gboolean
read_bucket (DbaSession *session, DbaCatalog *catalog, const char *bucket,
             GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) names = dba_flux_list_measurements (session, bucket, cancellable, error);
  g_autofree char *remark = g_strconcat ("In the bucket ", bucket, NULL);

  g_ptr_array_add (catalog->schemas, (gpointer) dba_catalog_keep (catalog, bucket, -1));
  if (names == NULL || !dba_flux_describe (session, catalog, bucket, names, cancellable, error))
    return FALSE;

  for (guint i = 0; i < catalog->tables->len && g_str_equal (bucket, catalog->default_schema); i++)
    ((DbaTable *) catalog->tables->pdata[i])->comment = dba_catalog_keep (catalog, remark, -1);

  return TRUE;
}

gboolean
dba_flux_complete_catalog (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                           GError **error)
{
  g_autoptr (GPtrArray) buckets = dba_flux_list_buckets (session, cancellable, error);

  for (guint i = 0; buckets != NULL && i < buckets->len; i++)
    if (!read_bucket (session, catalog, buckets->pdata[i], cancellable, error))
      return FALSE;

  return buckets != NULL;
}
