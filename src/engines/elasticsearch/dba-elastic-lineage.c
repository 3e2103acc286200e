#include "engines/elasticsearch/dba-elastic-lineage.h"

#include "db/dba-analysis-loose.h"
#include "db/dba-catalog-private.h"
#include "db/dba-documents.h"
#include "engines/elasticsearch/dba-elastic-buckets.h"

typedef struct
{
  DbaAnalysis *analysis;
  DbaElasticLineage *lineage;
  GHashTable *origins;
  GHashTable *seen_fields;
  GHashTable *seen_aggregations;
} Tracer;

DbaElasticLineage *
dba_elastic_lineage_new (DbaElasticUse *use)
{
  DbaElasticLineage *self = g_new0 (DbaElasticLineage, 1);

  self->use = use;
  self->catalog = dba_catalog_new (&dba_dialect_elastic);
  self->tables = g_ptr_array_new ();
  self->links =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  return self;
}

void
dba_elastic_lineage_free (gpointer data)
{
  DbaElasticLineage *self = data;

  dba_elastic_use_free (self->use);
  dba_catalog_unref (self->catalog);
  g_ptr_array_unref (self->tables);
  g_hash_table_unref (self->links);
  g_free (self);
}

/* Returns: what follows "@parent." in @name, "" if they are the same, and otherwise NULL. */
static const char *
skip_parent (const char *name, const char *parent)
{
  gsize length = strlen (parent);

  if (strncmp (name, parent, length) != 0 || (name[length] != '\0' && name[length] != '.'))
    return NULL;

  return name + length + (name[length] == '.');
}

gboolean
dba_elastic_lineage_knows (DbaElasticLineage *self, const char *field)
{
  if (*field == '_' || strchr (field, '*') != NULL || g_hash_table_contains (self->links, field))
    return TRUE;

  for (guint i = 0; i < self->tables->len; i++)
    {
      GPtrArray *columns = ((DbaTable *) self->tables->pdata[i])->columns;

      for (guint j = 0; j < columns->len; j++)
        {
          const DbaTableColumn *column = columns->pdata[j];

          if (skip_parent (column->name, field) != NULL
              || (g_str_has_prefix (column->type, "flat")
                  && skip_parent (field, column->name) != NULL))
            return TRUE;
        }
    }

  return self->tables->len == 0;
}

static void
trace_in_all (Tracer *self, const char *field)
{
  for (guint i = 0; i < self->lineage->tables->len; i++)
    dba_loose_trace (self->analysis, self->lineage->tables->pdata[i], field, self->origins);
}

static void trace_field (Tracer *self, const char *name);

static void
trace_links (Tracer *self, const char *name)
{
  GHashTableIter iter;
  gpointer field = NULL;
  gpointer value = NULL;

  g_hash_table_iter_init (&iter, self->lineage->links);
  while (g_hash_table_iter_next (&iter, &field, &value))
    if (skip_parent (field, name) != NULL || skip_parent (name, field) != NULL)
      for (guint i = 0; i < ((GPtrArray *) value)->len; i++)
        trace_field (self, ((GPtrArray *) value)->pdata[i]);
}

/* A field holds all that is below it, and is a part of all that is above. A document may also have
 * fields that its mapping lacks. */
static void
trace_field (Tracer *self, const char *name)
{
  gboolean is_mapped = g_hash_table_contains (self->lineage->links, name);

  if (!g_hash_table_add (self->seen_fields, g_strdup (name)))
    return;
  if (g_str_equal (name, "*"))
    {
      trace_in_all (self, NULL);
      return;
    }

  for (guint i = 0; i < self->lineage->tables->len; i++)
    {
      const DbaTable *table = self->lineage->tables->pdata[i];
      gboolean is_leaf = is_mapped;

      for (guint j = 0; j < table->columns->len; j++)
        {
          const char *column = ((DbaTableColumn *) table->columns->pdata[j])->name;

          is_leaf |= g_str_equal (column, name);
          if (skip_parent (column, name) != NULL)
            dba_loose_trace (self->analysis, table, column, self->origins);
        }
      if (!is_leaf)
        dba_loose_trace (self->analysis, table, name, self->origins);
    }

  for (const char *dot = strchr (name, '.'); dot != NULL; dot = strchr (dot + 1, '.'))
    {
      g_autofree char *parent = g_strndup (name, dot - name);

      trace_in_all (self, parent);
    }
  trace_links (self, name);
}

static void
trace_hit (Tracer *self, const char *column)
{
  const char *field = skip_parent (column, "fields") ?: skip_parent (column, "highlight");

  trace_field (self, *column != '\0' ? column : "*");
  if (field != NULL && *field != '\0')
    trace_field (self, field);
}

/* A path is not taken apart: it leads to every aggregation whose name is in it. */
static void
trace_aggregation (Tracer *self, const DbaElasticAggregation *aggregation)
{
  GPtrArray *all = self->lineage->use->aggregations;

  if (g_str_equal (aggregation->kind, "count")
      || !g_hash_table_add (self->seen_aggregations, (gpointer) aggregation))
    return;

  for (guint i = 0; i < aggregation->fields->len; i++)
    trace_field (self, aggregation->fields->pdata[i]);
  for (guint i = 0; i < all->len && aggregation->paths->len > 0; i++)
    if (strstr (aggregation->paths->str, ((DbaElasticAggregation *) all->pdata[i])->name) != NULL
        || strstr (aggregation->paths->str, "_key") != NULL)
      trace_aggregation (self, all->pdata[i]);
}

static void
trace_buckets (Tracer *self, const char *column)
{
  GPtrArray *all = self->lineage->use->aggregations;

  for (guint i = 0; i < all->len; i++)
    {
      const DbaElasticAggregation *aggregation = all->pdata[i];
      const char *rest = skip_parent (column, aggregation->name);
      const char *ending = rest != NULL ? column + strlen (aggregation->name) : NULL;

      if (rest != NULL && g_str_equal (aggregation->kind, "hits"))
        trace_hit (self, rest);
      else if (rest != NULL && !g_str_equal (ending, DBA_ELASTIC_DOC_COUNT)
               && !g_str_equal (ending, DBA_ELASTIC_OTHER_DOCS))
        trace_aggregation (self, aggregation);
    }
}

static void
trace (DbaAnalysis *analysis, void (*func) (Tracer *self, const char *name), const char *name,
       GHashTable *origins)
{
  g_autoptr (GHashTable) fields = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) aggregations = g_hash_table_new (NULL, NULL);

  func (&(Tracer){ analysis, analysis->notes, origins, fields, aggregations }, name);
}

void
dba_elastic_trace_reads (DbaAnalysis *analysis)
{
  DbaElasticLineage *lineage = analysis->notes;
  GPtrArray *aggregations = lineage->use->aggregations;
  gboolean gives_hits = lineage->shape == DBA_ELASTIC_HITS;

  for (guint i = 0; i < aggregations->len; i++)
    gives_hits |= g_str_equal (((DbaElasticAggregation *) aggregations->pdata[i])->kind, "hits");

  if (gives_hits)
    trace (analysis, trace_field, "*", analysis->reads);
  for (guint i = 0; i < lineage->use->fields->len; i++)
    trace (analysis, trace_field, lineage->use->fields->pdata[i], analysis->reads);
}

void
dba_elastic_trace_column (DbaAnalysis *analysis, const char *name, GHashTable *origins)
{
  DbaElasticLineage *lineage = analysis->notes;

  if (g_str_equal (name, DBA_OTHER_FIELDS))
    {
      trace (analysis, trace_field, "*", origins);
      trace (analysis, trace_field, name, origins);
    }
  else if (lineage->shape == DBA_ELASTIC_BUCKETS)
    trace (analysis, trace_buckets, name, origins);
  else if (lineage->shape == DBA_ELASTIC_HITS)
    trace (analysis, trace_hit, name, origins);
}
