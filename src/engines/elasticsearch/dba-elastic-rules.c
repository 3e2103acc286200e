#include "engines/elasticsearch/dba-elastic-rules.h"

#include "base/dba-excerpt.h"
#include "db/dba-analyzer.h"

#include <glib/gi18n.h>

#define KEYS "guard/elasticsearch-keys.txt"

static gboolean check_query (DbaElasticUse *self, DbaJsonSpan query, GError **error);

static char *
dup_key (DbaJsonSpan key)
{
  return dba_json_span_dup_text (key) ?: g_strdup ("");
}

static gboolean
is_under (const char *list, const char *word, const char *heading)
{
  return g_strcmp0 (dba_analysis_look_up (list, word), heading) == 0;
}

static gboolean
refuse_key (const char *key, GError **error)
{
  g_autofree char *shown = dba_excerpt (key, DBA_EXCERPT_NAME);

  return dba_analysis_refuse (
      error,
      _ ("Use the queries and aggregations that read fields directly. Scripts and look-ups in "
         "other indices are for the person to run in the editor."),
      _ ("“%s” is not allowed in the agent's searches"), shown);
}

/* Anything that is neither a query nor an aggregation, though it may hold a query. */
static gboolean
check_settings (DbaElasticUse *self, DbaJsonSpan settings, GError **error)
{
  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (settings, &key, &value);)
    {
      g_autofree char *name = dup_key (key);

      if (is_under (KEYS, name, "barred"))
        return refuse_key (name, error);
      if (!(key.length > 0 && is_under (KEYS, name, "hold queries")
                ? check_query
                : check_settings) (self, value, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
check_field_query (DbaElasticUse *self, const char *type, DbaJsonSpan fields, GError **error)
{
  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (fields, &key, &value);)
    {
      g_autofree char *name = dup_key (key);

      if (g_ascii_strcasecmp (type, "terms") == 0
          && dba_json_span_get_type (value) == DBA_JSON_OBJECT)
        return refuse_key ("terms lookup", error);
      if (!check_settings (self, value, error))
        return FALSE;
      if (key.length > 0 && !is_under (KEYS, name, "beside fields"))
        g_ptr_array_add (self->fields, g_steal_pointer (&name));
    }

  return TRUE;
}

/* One query, or an array of them. */
static gboolean
check_query (DbaElasticUse *self, DbaJsonSpan query, GError **error)
{
  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (query, &key, &value);)
    {
      g_autofree char *type = dup_key (key);
      gboolean is_allowed = FALSE;

      if (key.length == 0)
        is_allowed = check_query (self, value, error);
      else if (is_under (DBA_ELASTIC_QUERIES, type, "keyed by field"))
        is_allowed = check_field_query (self, type, value, error);
      else if (is_under (DBA_ELASTIC_QUERIES, type, "other"))
        is_allowed = check_settings (self, value, error);
      else
        refuse_key (type, error);

      if (!is_allowed)
        return FALSE;
    }

  return TRUE;
}

static void
aggregation_free (DbaElasticAggregation *self)
{
  g_free (self->name);
  g_ptr_array_unref (self->fields);
  g_string_free (self->paths, TRUE);
  g_free (self);
}

/* A number here may be a parameter, whose value the guard does not see. */
static gboolean
require_text (const char *key, DbaJsonSpan value, GError **error)
{
  return dba_json_span_get_type (value) == DBA_JSON_STRING
         || dba_analysis_refuse (error, _ ("Write the name into the statement."),
                                 _ ("“%s” must be text"), key);
}

static gboolean
gather_paths (GString *paths, DbaJsonSpan given, GError **error)
{
  for (DbaJsonSpan path = { 0 }; dba_json_span_next (given, NULL, &path);)
    if (!gather_paths (paths, path, error))
      return FALSE;
  if (dba_json_span_get_type (given) >= DBA_JSON_ARRAY)
    return TRUE;

  dba_json_span_append_text (given, g_string_append_c (paths, ' '));
  return require_text ("buckets_path", given, error);
}

static gboolean
gather (DbaElasticUse *self, DbaElasticAggregation *into, DbaJsonSpan settings, GError **error)
{
  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (settings, &key, &value);)
    if (dba_json_span_equals (key, "buckets_path"))
      {
        if (!gather_paths (into->paths, value, error))
          return FALSE;
      }
    else if (dba_json_span_equals (key, "field")
             && dba_json_span_get_type (value) != DBA_JSON_OBJECT)
      {
        if (!require_text ("field", value, error))
          return FALSE;
        g_ptr_array_add (into->fields, dba_json_span_dup_text (value));
        g_ptr_array_add (self->fields, dba_json_span_dup_text (value));
      }
    else if (!gather (self, into, value, error))
      return FALSE;

  return TRUE;
}

static gboolean
add_aggregation (DbaElasticUse *self, DbaJsonSpan name, const char *kind, DbaJsonSpan settings,
                 GError **error)
{
  DbaElasticAggregation *added = g_new (DbaElasticAggregation, 1);

  *added = (DbaElasticAggregation){ dup_key (name), kind, g_ptr_array_new_with_free_func (g_free),
                                    g_string_new (NULL) };
  g_ptr_array_add (self->aggregations, added);
  return gather (self, added, settings, error);
}

static gboolean
check_sources (DbaElasticUse *self, DbaJsonSpan sources, GError **error)
{
  for (DbaJsonSpan source = { 0 }; dba_json_span_next (sources, NULL, &source);)
    for (DbaJsonSpan name, value = { 0 }; dba_json_span_next (source, &name, &value);)
      if (!add_aggregation (self, name, "metric", value, error))
        return FALSE;

  return TRUE;
}

/* A pipeline's script sees only the numbers that its paths lead to. */
static gboolean
check_aggregation (DbaElasticUse *self, DbaJsonSpan name, const char *type, DbaJsonSpan settings,
                   GError **error)
{
  const char *kind = dba_analysis_look_up (DBA_ELASTIC_AGGREGATIONS, type);
  DbaJsonSpan filters = dba_json_span_get (settings, "filters");
  DbaJsonSpan nothing = { 0 };

  if (kind == NULL)
    return refuse_key (type, error);
  if (g_str_equal (kind, "pipeline"))
    return add_aggregation (self, name, kind, settings, error);
  if (g_str_equal (type, "filter"))
    return check_query (self, settings, error)
           && add_aggregation (self, name, kind, nothing, error);

  for (DbaJsonSpan filter = { 0 }; dba_json_span_next (filters, NULL, &filter);)
    if (!check_query (self, filter, error))
      return FALSE;
  if (g_str_equal (type, "filters"))
    return add_aggregation (self, name, kind, nothing, error);

  return check_settings (self, settings, error)
         && check_sources (self, dba_json_span_get (settings, "sources"), error)
         && add_aggregation (self, name, kind, settings, error);
}

static gboolean
holds_aggregations (const char *key)
{
  return g_str_equal (key, "aggs") || g_str_equal (key, "aggregations");
}

static gboolean
check_aggregations (DbaElasticUse *self, DbaJsonSpan all, GError **error)
{
  for (DbaJsonSpan name, definition = { 0 }; dba_json_span_next (all, &name, &definition);)
    for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (definition, &key, &value);)
      {
        g_autofree char *type = dup_key (key);

        if (holds_aggregations (type) ? !check_aggregations (self, value, error)
                                      : !g_str_equal (type, "meta")
                                            && !check_aggregation (self, name, type, value, error))
          return FALSE;
      }

  return TRUE;
}

static gboolean
check_member (DbaElasticUse *self, const char *key, DbaJsonSpan value, GError **error)
{
  g_autofree char *shown = dba_excerpt (key, DBA_EXCERPT_NAME);

  if (holds_aggregations (key))
    return check_aggregations (self, value, error);
  if (g_str_equal (key, "query") || g_str_equal (key, "post_filter"))
    return check_query (self, value, error);
  if (is_under (KEYS, key, "search"))
    return check_settings (self, value, error);
  if (is_under (KEYS, key, "barred"))
    return refuse_key (key, error);

  return dba_analysis_refuse (error,
                              _ ("A search has index, query, aggs, size, from, sort, _source, "
                                 "fields and highlight. Conditions go inside its query."),
                              _ ("“%s” is not allowed in the agent's searches"), shown);
}

DbaElasticUse *
dba_elastic_use_new (DbaJsonSpan body, GError **error)
{
  g_autoptr (DbaElasticUse) self = g_new (DbaElasticUse, 1);

  self->fields = g_ptr_array_new_with_free_func (g_free);
  self->aggregations = g_ptr_array_new_with_free_func ((GDestroyNotify) aggregation_free);
  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (body, &key, &value);)
    {
      g_autofree char *name = dup_key (key);

      if (!check_member (self, name, value, error))
        return NULL;
    }

  return g_steal_pointer (&self);
}

void
dba_elastic_use_free (DbaElasticUse *self)
{
  g_ptr_array_unref (self->fields);
  g_ptr_array_unref (self->aggregations);
  g_free (self);
}
