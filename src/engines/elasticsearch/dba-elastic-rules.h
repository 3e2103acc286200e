#pragma once

#include "engines/elasticsearch/dba-elastic-request.h"

/* An aggregation, or a source of a composite one: what gives a result's column its name. */
typedef struct
{
  char *name;
  const char *kind;  /* its heading in DBA_ELASTIC_AGGREGATIONS */
  GPtrArray *fields; /* the names of those whose values it gives */
  GString *paths;    /* a pipeline's, run together */
} DbaElasticAggregation;

/* What a search reads. */
typedef struct
{
  GPtrArray *fields;       /* the names that it matches, sorts or aggregates by */
  GPtrArray *aggregations; /* of DbaElasticAggregation, at any depth */
} DbaElasticUse;

/* Refuses a body with anything that could read another index, or hide where a value comes from. */
DbaElasticUse *dba_elastic_use_new (DbaJsonSpan body, GError **error);
void dba_elastic_use_free (DbaElasticUse *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaElasticUse, dba_elastic_use_free)
