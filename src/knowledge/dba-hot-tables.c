/* The list is a GVariant, which is safe to read whatever its bytes are. Of two instances that
 * change it at once, one's count is lost. */

#include "knowledge/dba-hot-tables.h"

#include <math.h>

#define LIST_TYPE ((const GVariantType *) "a(ssd)")
#define MAX_TABLES 100
#define MAX_BYTES 65536

/* Each use cools the other tables, so that a use counts half after some seventy more. */
#define COOLING 0.99

typedef struct
{
  const char *schema, *name;
  double heat;
} Use;

/* Memory comes last here, as other instances change the list too. */
static GVariant *
load_list (DbaSchemaCache *cache, GCancellable *cancellable)
{
  g_autoptr (GBytes) bytes =
      dba_schema_cache_load_one (cache, DBA_TIER_REDIS | DBA_TIER_FILE, "hot", "", NULL,
                                 cancellable)
          ?: dba_schema_cache_load_one (cache, DBA_TIER_MEMORY, "hot", "", NULL, cancellable);

  if (bytes == NULL || g_bytes_get_size (bytes) > MAX_BYTES)
    return g_variant_ref_sink (g_variant_new ("a(ssd)", NULL));

  return g_variant_ref_sink (g_variant_new_from_bytes (LIST_TYPE, bytes, FALSE));
}

/* Returns: (element-type Use): which borrow from @list. */
static GArray *
read_uses (GVariant *list)
{
  GArray *uses = g_array_new (FALSE, FALSE, sizeof (Use));

  for (gsize i = 0; i < MIN (g_variant_n_children (list), MAX_TABLES); i++)
    {
      Use use;

      g_variant_get_child (list, i, "(&s&sd)", &use.schema, &use.name, &use.heat);
      if (isfinite (use.heat) && use.heat > 0)
        {
          use.heat = MIN (use.heat, 1 / (1 - COOLING));
          g_array_append_val (uses, use);
        }
    }

  return uses;
}

static void
warm (GArray *uses, const DbaTable *table)
{
  for (guint i = 0; i < uses->len; i++)
    {
      Use *use = &g_array_index (uses, Use, i);

      if (g_str_equal (use->name, table->name) && g_str_equal (use->schema, table->schema))
        {
          use->heat += 1;
          return;
        }
    }

  g_array_append_vals (uses, &(Use){ table->schema, table->name, 1 }, 1);
}

static int
compare_uses (gconstpointer a, gconstpointer b)
{
  double difference = ((const Use *) b)->heat - ((const Use *) a)->heat;

  return (difference > 0) - (difference < 0);
}

void
dba_hot_tables_note (DbaSchemaCache *cache, GPtrArray *tables, GCancellable *cancellable)
{
  g_autoptr (GVariant) old = load_list (cache, cancellable);
  g_autoptr (GArray) uses = read_uses (old);
  g_autoptr (GVariant) list = NULL;
  g_autoptr (GBytes) bytes = NULL;
  GVariantBuilder builder;

  for (guint i = 0; i < uses->len; i++)
    g_array_index (uses, Use, i).heat *= COOLING;
  for (guint i = 0; i < tables->len; i++)
    warm (uses, tables->pdata[i]);
  g_array_sort (uses, compare_uses);

  g_variant_builder_init (&builder, LIST_TYPE);
  for (guint i = 0; i < MIN (uses->len, MAX_TABLES); i++)
    {
      const Use *use = &g_array_index (uses, Use, i);

      g_variant_builder_add (&builder, "(ssd)", use->schema, use->name, use->heat);
    }

  list = g_variant_ref_sink (g_variant_builder_end (&builder));
  bytes = g_variant_get_data_as_bytes (list);
  dba_schema_cache_save_one (cache, DBA_TIER_MEMORY | DBA_TIER_REDIS | DBA_TIER_FILE, "hot", "",
                             bytes, cancellable);
}

GHashTable *
dba_hot_tables_load (DbaSchemaCache *cache, DbaCatalog *catalog, GCancellable *cancellable)
{
  g_autoptr (GVariant) list = load_list (cache, cancellable);
  g_autoptr (GArray) uses = read_uses (list);
  GHashTable *heats = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  for (guint i = 0; i < uses->len; i++)
    {
      const Use *use = &g_array_index (uses, Use, i);
      const DbaTable *table = dba_catalog_get_table (catalog, use->schema, use->name);

      if (table != NULL)
        g_hash_table_insert (heats, (gpointer) table, g_memdup2 (&use->heat, sizeof use->heat));
    }

  return heats;
}
