#include "engines/flux/dba-flux-catalog.h"

#include "base/dba-error.h"
#include "db/dba-analysis-loose.h"
#include "db/dba-catalog-private.h"
#include "db/dba-documents.h"
#include "engines/flux/dba-flux-flow.h"
#include "engines/flux/dba-flux-rules.h"

#include <glib/gi18n.h>

static const char *const times[] = { "_time", "_start", "_stop" };

typedef struct
{
  DbaFluxFlow *flow;
  DbaCatalog *catalog; /* of what it reads */
} Notes;

static void
notes_free (gpointer data)
{
  Notes *self = data;

  dba_flux_flow_free (self->flow);
  dba_catalog_unref (self->catalog);
  g_free (self);
}

static gboolean
has_name (GPtrArray *names, const char *name)
{
  return g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL);
}

/* A field is in _value until a pivot gives it a column. A NULL @name is everything. */
static void
trace_stored (DbaAnalysis *analysis, const DbaFluxSource *source, const char *name,
              GHashTable *origins)
{
  for (guint i = 0; i < source->tables->len; i++)
    {
      const DbaTable *table = source->tables->pdata[i];

      for (guint j = 0; j < table->columns->len; j++)
        {
          const DbaTableColumn *column = table->columns->pdata[j];
          gboolean is_field = g_str_equal (column->type, "field");

          if (is_field && source->fields != NULL && !has_name (source->fields, column->name))
            continue;
          if (name == NULL || g_str_equal (name, column->name)
              || (is_field && g_str_equal (name, "_value")))
            dba_loose_trace (analysis, table, column->name, origins);
        }
    }
}

static void
trace_sources (DbaAnalysis *analysis, const char *name, GHashTable *origins)
{
  GPtrArray *sources = ((Notes *) analysis->notes)->flow->sources;

  for (guint i = 0; i < sources->len; i++)
    trace_stored (analysis, sources->pdata[i], name, origins);
}

/* What is put into a column of times can reach any other, by way of a window or a rate. */
static void
trace_column (DbaAnalysis *analysis, const char *name, GHashTable *origins)
{
  DbaFluxFlow *flow = ((Notes *) analysis->notes)->flow;
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) waiting = g_ptr_array_new ();

  if (flow->moves_any || g_str_equal (name, DBA_OTHER_FIELDS))
    trace_sources (analysis, NULL, origins);

  g_ptr_array_add (waiting, (gpointer) name);
  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    if (g_hash_table_contains (flow->moves, times[i]))
      g_ptr_array_add (waiting, (gpointer) times[i]);

  while (waiting->len > 0)
    {
      char *column = g_ptr_array_steal_index (waiting, waiting->len - 1);
      GHashTable *others = g_hash_table_lookup (flow->moves, column);
      GHashTableIter iter;
      gpointer other = NULL;

      if (!g_hash_table_add (seen, column))
        continue;

      trace_sources (analysis, column, origins);
      if (others == NULL)
        continue;

      g_hash_table_iter_init (&iter, others);
      while (g_hash_table_iter_next (&iter, &other, NULL))
        g_ptr_array_add (waiting, other);
    }
}

static gboolean
admit_source (DbaAnalysis *analysis, const DbaFluxSource *source, GError **error)
{
  if (source->bucket == NULL || *source->bucket == '_')
    return dba_analysis_refuse (error,
                                _ ("Read the buckets that are listed, by their plain names."),
                                _ ("The agent may not read that bucket"));

  if (source->measurements == NULL && analysis->in_scope != NULL
      && !analysis->in_scope (source->bucket, NULL, FALSE, analysis->scope_data))
    return dba_analysis_refuse (error,
                                _ ("Follow range() at once with filter(fn: (r) => r._measurement "
                                   "== \"name\")."),
                                _ ("Only some measurements of “%s” are in scope"), source->bucket);

  for (guint i = 0; source->measurements != NULL && i < source->measurements->len; i++)
    if (!dba_loose_open (analysis, source->bucket, source->measurements->pdata[i], NULL, error))
      return FALSE;

  return TRUE;
}

/* The server would answer a misspelt name with no rows. */
static gboolean
check_fields (const DbaFluxSource *source, GError **error)
{
  for (guint i = 0; source->fields != NULL && i < source->fields->len; i++)
    {
      gboolean is_found = FALSE;

      for (guint j = 0; j < source->tables->len; j++)
        is_found |=
            dba_loose_find_column (source->tables->pdata[j], source->fields->pdata[i]) != NULL;
      if (!is_found)
        return dba_loose_fail_field (source->fields->pdata[i], source->tables, error);
    }

  return TRUE;
}

static gboolean
open_source (DbaAnalysis *analysis, DbaFluxSource *source, GError **error)
{
  DbaCatalog *catalog = ((Notes *) analysis->notes)->catalog;
  g_autoptr (GPtrArray) all = admit_source (analysis, source, error) ? dba_flux_list_measurements (
                                  analysis->session, source->bucket, analysis->cancellable, error)
                                                                     : NULL;
  GPtrArray *names = source->measurements ?: all;

  if (all == NULL)
    return FALSE;

  for (guint i = 0; i < names->len; i++)
    {
      if (!has_name (all, names->pdata[i]))
        return dba_loose_fail_table (analysis, source->bucket, names->pdata[i], all, error);
      if (!dba_loose_open (analysis, source->bucket, names->pdata[i], NULL, error))
        return FALSE;
      g_ptr_array_add (source->tables, dba_influx_add_measurement (catalog, source->bucket,
                                                                   names->pdata[i], "_time"));
    }

  return dba_flux_describe (analysis->session, catalog, source->bucket, names,
                            analysis->cancellable, error)
         && check_fields (source, error);
}

static gboolean
follow (DbaAnalysis *analysis, const DbaTokens *tokens, GHashTable *defined, GError **error)
{
  DbaInflux *client = dba_session_get_native (analysis->session);
  DbaFluxFlow *flow = dba_flux_flow_new (tokens, defined, error);

  if (flow == NULL)
    return FALSE;

  analysis->notes =
      g_memdup2 (&(Notes){ flow, dba_catalog_new (&dba_dialect_flux) }, sizeof (Notes));
  analysis->free_notes = notes_free;
  analysis->default_schema = g_strdup (client->address->database ?: "");
  for (guint i = 0; i < flow->sources->len; i++)
    if (!open_source (analysis, flow->sources->pdata[i], error))
      return FALSE;

  trace_sources (analysis, NULL, analysis->reads);
  return TRUE;
}

static DbaNode *
parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  g_autoptr (GHashTable) defined = dba_flux_check (analysis, tokens, error);

  return defined != NULL
                 && (analysis->intent == DBA_INTENT_OWN_READ
                     || follow (analysis, tokens, defined, error))
             ? dba_node_new (DBA_NODE_SELECT)
             : NULL;
}

/* A conversion that fails while the script runs quotes its value. */
static gboolean
error_is_plain (const GError *error)
{
  return dba_error_get_engine_code (error) == NULL
         || g_str_has_prefix (error->message, "compilation failed")
         || g_str_has_prefix (error->message, "error @")
         || g_str_has_prefix (error->message, "error in building plan");
}

const DbaAnalyzer dba_flux_analyzer = {
  .parse = parse,
  .describe = dba_loose_describe,
  .trace_column = trace_column,
  .error_is_plain = error_is_plain,
  .compile = dba_flux_compile,
};
