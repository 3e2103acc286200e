/* The stages that the guard allows, and what each does to the documents that flow through it. */

#include "engines/mongodb/dba-mongodb-trace.h"

#include "base/dba-error.h"
#include "base/dba-spelling.h"
#include "db/dba-analysis-private.h"

#include <glib/gi18n.h>

/* The server's own limits. */
#define MAX_STAGES 1000
#define MAX_VIEW_DEPTH 20

/* @in has the input as CURRENT, and two steps out, the variables of the pipeline. */
typedef DbaMongodbFlow *(*Tracer) (DbaMongodbTrace *self, DbaBson arguments,
                                   const DbaMongodbVariable *in);

static const DbaMongodbVariable *
get_outer (const DbaMongodbVariable *in)
{
  return in->outer->outer;
}

/* A refusal names the view: what lies behind it is out of scope, its name included. */
static DbaMongodbFlow *
trace_view (DbaMongodbTrace *self, DbaMongodbSource *view)
{
  DbaBson options = dba_bson_of (view->options);
  const char *database = self->database;
  DbaMongodbFlow *documents = NULL;

  if (++self->view_depth > MAX_VIEW_DEPTH)
    dba_analysis_refuse (&self->error, _ ("Read its tables directly."),
                         _ ("Views are nested more than %d deep"), MAX_VIEW_DEPTH);
  self->database = view->relation->schema;
  documents = dba_mongodb_trace_open (self, NULL, dba_bson_get (options, "viewOn"));
  documents =
      dba_mongodb_trace_pipeline (self, documents, dba_bson_get (options, "pipeline"), NULL);
  self->database = database;
  self->view_depth--;

  if (self->analysis->in_scope != NULL
      && g_error_matches (self->error, DBA_ERROR, DBA_ERROR_REFUSED))
    {
      g_clear_error (&self->error);
      dba_analysis_refuse (&self->error,
                           _ ("Use the tables that are listed, or add all that it reads to the "
                              "connection's scope."),
                           _ ("“%s” reads something that is out of scope"), view->relation->name);
    }

  /* With a definition, the view's own fields are masked only where the person says so. */
  view->relation->definition = view->relation->definition ?: dba_node_new (DBA_NODE_QUERY);
  return dba_mongodb_flow_either (self->flows, documents,
                                  dba_mongodb_flow_stored (self->flows, view));
}

DbaMongodbFlow *
dba_mongodb_trace_open (DbaMongodbTrace *self, const char *database, DbaBson name)
{
  const char *collection = dba_mongodb_trace_name (self, name, _ ("collection"));
  DbaMongodbSource *source = NULL;

  if (!dba_mongodb_trace_goes_on (self))
    return NULL;

  database = database ?: self->database;
  if (dba_trace_open (self->analysis,
                      g_str_equal (database, self->usual_database) ? NULL : database, collection,
                      FALSE)
      == NULL)
    {
      self->error = g_steal_pointer (&self->analysis->trace->error);
      return NULL;
    }

  source = dba_mongodb_flows_get_source (self->flows, database, collection);
  if (source->documents == NULL)
    source->documents = source->sample != NULL ? dba_mongodb_flow_stored (self->flows, source)
                                               : trace_view (self, source);

  return source->documents;
}

/* By its name, or as {db: …, coll: …}. */
static DbaMongodbFlow *
open_other (DbaMongodbTrace *self, DbaBson place)
{
  DbaBson database = dba_bson_get (place, "db");
  DbaBson name = dba_bson_is_document (place) ? dba_bson_get (place, "coll") : place;

  if (!dba_bson_exists (name))
    return NULL;

  return dba_mongodb_trace_open (
      self, dba_bson_exists (database) ? dba_mongodb_trace_name (self, database, "db") : NULL,
      name);
}

static DbaMongodbFlow *
pass (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  return in->value;
}

static DbaMongodbFlow *
report (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  return NULL;
}

static DbaMongodbFlow *
blend (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  return dba_mongodb_flow_blend (self->flows, in->value);
}

static DbaMongodbFlow *
match (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  dba_mongodb_trace_filter (self, in->value, arguments, in);
  return in->value;
}

static DbaMongodbFlow *
trace_keys (DbaMongodbTrace *self, DbaBson order, DbaMongodbFlow *documents)
{
  DbaMongodbFlow *keys = NULL;

  DBA_BSON_FOREACH (key, order)
    if (!dba_bson_is_document (key.value))
      keys = dba_mongodb_flow_either (self->flows, keys,
                                      dba_mongodb_trace_field (self, documents, key.key));

  return keys;
}

static DbaMongodbFlow *
sort (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  trace_keys (self, arguments, in->value);
  return in->value;
}

static DbaMongodbFlow *
consult (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  dba_mongodb_trace_expression (self, arguments, in);
  return in->value;
}

static DbaMongodbFlow *
replace (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  return dba_mongodb_trace_expression (self, arguments, in);
}

static DbaMongodbFlow *
replace_root (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  return replace (self, dba_bson_get (arguments, "newRoot"), in);
}

static gboolean
is_nested (DbaBson value)
{
  return *(dba_bson_get_first_key (value) ?: "$") != '$';
}

/* {a: {b: 1}} means "a.b" here, and leaves the rest of a as it is. */
static DbaMongodbFlow *
set_fields (DbaMongodbTrace *self, DbaMongodbFlow *output, DbaBson fields,
            const DbaMongodbVariable *in)
{
  DBA_BSON_FOREACH (field, fields)
    {
      DbaMongodbFlow *value =
          is_nested (field.value) ? set_fields (
              self, dba_mongodb_flow_get (self->flows, output, field.key), field.value, in)
                                  : dba_mongodb_trace_expression (self, field.value, in);

      output = dba_mongodb_flow_set (self->flows, output, field.key, value);
    }

  return output;
}

static DbaMongodbFlow *
add_fields (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  return set_fields (self, in->value, arguments, in);
}

typedef struct
{
  DbaMongodbFlow *output;
  gboolean includes; /* so whatever is not named is left out */
  gboolean drops_id;
} Projection;

static void
project_field (DbaMongodbTrace *self, Projection *projection, const char *written, DbaBson value,
               const DbaMongodbVariable *in)
{
  g_autofree char *path =
      g_strndup (written, strlen (written) - (g_str_has_suffix (written, ".$") ? 2 : 0));
  gboolean is_partial =
      dba_bson_key_is_any (dba_bson_get_first_key (value), "$slice $elemMatch $meta");
  gboolean is_flag = dba_bson_as_int (value, -2) != -2 || value.value_type == BSON_TYPE_DECIMAL128;
  gboolean is_unknown = value.value_type == BSON_TYPE_UNDEFINED;
  gboolean is_false = dba_bson_as_int (value, 1) == 0 && value.value_type != BSON_TYPE_DOUBLE;
  DbaMongodbFlow *flow = NULL;

  if (is_nested (value))
    {
      DBA_BSON_FOREACH (member, value)
        {
          g_autofree char *inner = g_strjoin (".", path, member.key, NULL);

          project_field (self, projection, inner, member.value, in);
        }
      return;
    }

  projection->drops_id |= is_false && g_str_equal (path, "_id");
  if (is_false)
    return;

  /* Beside an exclusion, _id: 1 is allowed and includes nothing else. */
  projection->includes |= !is_partial && !is_unknown && !g_str_equal (path, "_id")
                          && (!is_flag || dba_bson_as_int (value, 0) != 0);
  if (is_flag || is_partial || is_unknown)
    flow = dba_mongodb_trace_field (self, in->value, path);
  flow =
      dba_mongodb_flow_either (self->flows, flow, dba_mongodb_trace_expression (self, value, in));
  projection->output = dba_mongodb_flow_set (self->flows, projection->output, path, flow);
}

static DbaMongodbFlow *
project (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  Projection projection = { 0 };
  DbaMongodbFlow *kept = NULL;

  DBA_BSON_FOREACH (field, arguments)
    project_field (self, &projection, field.key, field.value, in);

  if (!projection.includes)
    kept = in->value;
  else if (!projection.drops_id && !dba_bson_exists (dba_bson_get (arguments, "_id")))
    return dba_mongodb_flow_set (
        self->flows, projection.output, "_id",
        dba_mongodb_flow_either (self->flows, dba_mongodb_flow_get (self->flows, in->value, "_id"),
                                 dba_mongodb_flow_get (self->flows, projection.output, "_id")));

  return dba_mongodb_flow_either (self->flows, kept, projection.output);
}

DbaMongodbFlow *
dba_mongodb_trace_projection (DbaMongodbTrace *self, DbaMongodbFlow *input, DbaBson projection,
                              const DbaMongodbVariable *variables)
{
  DBA_MONGODB_IN_STAGE (in, input, variables);

  return project (self, projection, &in);
}

/* Its key is the group's _id. $bucketAuto gives the key's bounds there. */
static DbaMongodbFlow *
bucket (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  DbaMongodbFlow *key = replace (self, dba_bson_get (arguments, "groupBy"), in);

  return dba_mongodb_flow_set (self->flows, replace (self, dba_bson_get (arguments, "output"), in),
                               "_id", dba_mongodb_flow_blend (self->flows, key));
}

static DbaMongodbFlow *
sort_by_count (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  return dba_mongodb_flow_set (self->flows, NULL, "_id", replace (self, arguments, in));
}

/* $setWindowFields and $fill, some of whose outputs are worked out from the sort keys. */
static DbaMongodbFlow *
window (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  DbaMongodbFlows *flows = self->flows;
  DbaMongodbFlow *keys = trace_keys (self, dba_bson_get (arguments, "sortBy"), in->value);
  DbaMongodbFlow *output = in->value;

  replace (self, dba_bson_get (arguments, "partitionBy"), in);
  DBA_BSON_FOREACH (field, dba_bson_get (arguments, "output"))
    {
      DbaMongodbFlow *value = replace (self, field.value, in);

      DBA_BSON_FOREACH (part, field.value)
        if (dba_bson_key_is_any (part.key, "$derivative $integral $linearFill method"))
          value = dba_mongodb_flow_either (flows, value, keys);

      output = dba_mongodb_flow_set (
          flows, output, field.key,
          dba_mongodb_flow_either (flows, dba_mongodb_flow_get (flows, output, field.key),
                                   dba_mongodb_flow_blend (flows, value)));
    }

  return output;
}

/* Sets the field that the argument @key names, if there is one. */
static DbaMongodbFlow *
set_named (DbaMongodbTrace *self, DbaMongodbFlow *documents, DbaBson arguments, const char *key,
           DbaMongodbFlow *value)
{
  DbaBson name = dba_bson_get (arguments, key);

  return dba_bson_exists (name) ? dba_mongodb_flow_set (
             self->flows, documents, dba_mongodb_trace_name (self, name, key), value)
                                : documents;
}

static DbaMongodbFlow *
geo_near (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  DbaMongodbFlow *any = blend (self, arguments, in);

  match (self, dba_bson_get (arguments, "query"), in);
  return set_named (self, set_named (self, in->value, arguments, "distanceField", any), arguments,
                    "includeLocs", any);
}

static DbaMongodbFlow *
facet (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  DbaMongodbFlow *output = NULL;

  DBA_BSON_FOREACH (part, arguments)
    output = dba_mongodb_flow_set (
        self->flows, output, part.key,
        dba_mongodb_trace_pipeline (self, in->value, part.value, get_outer (in)));

  return output;
}

/* And $graphLookup. */
static DbaMongodbFlow *
lookup (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  DbaMongodbFlow *other = open_other (self, dba_bson_get (arguments, "from"));
  g_autofree DbaMongodbVariable *defined =
      dba_mongodb_trace_let (self, dba_bson_get (arguments, "let"), in, get_outer (in));
  DBA_MONGODB_IN_STAGE (there, other, defined);

  DBA_BSON_FOREACH (argument, arguments)
    if (dba_bson_key_is_any (argument.key,
                             "localField foreignField connectFromField connectToField"))
      dba_mongodb_trace_field (self, g_str_equal (argument.key, "localField") ? in->value : other,
                               dba_mongodb_trace_name (self, argument.value, argument.key));
  replace (self, dba_bson_get (arguments, "startWith"), in);
  match (self, dba_bson_get (arguments, "restrictSearchWithMatch"), &there);

  other = dba_mongodb_trace_pipeline (self, other, dba_bson_get (arguments, "pipeline"), defined);
  return set_named (self, in->value, arguments, "as",
                    set_named (self, other, arguments, "depthField", NULL));
}

static DbaMongodbFlow *
union_with (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  DbaMongodbFlow *other = dba_mongodb_trace_pipeline (
      self, open_other (self, arguments), dba_bson_get (arguments, "pipeline"), get_outer (in));

  return dba_mongodb_flow_either (self->flows, in->value, other);
}

static DbaMongodbFlow *
unwind (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *in)
{
  replace (self, arguments, in);
  return set_named (self, in->value, arguments, "includeArrayIndex", NULL);
}

static const struct Stage
{
  const char *name;
  Tracer trace;
} stages[] = {
  { "$addFields", add_fields },
  { "$bucket", bucket },
  { "$bucketAuto", bucket },
  { "$collStats", report },
  { "$count", report },
  { "$densify", pass },
  { "$documents", replace },
  { "$facet", facet },
  { "$fill", window },
  { "$geoNear", geo_near },
  { "$graphLookup", lookup },
  { "$group", replace },
  { "$indexStats", report },
  { "$limit", pass },
  { "$lookup", lookup },
  { "$match", match },
  { "$project", project },
  { "$redact", consult },
  { "$replaceRoot", replace_root },
  { "$replaceWith", replace },
  { "$sample", pass },
  { "$search", pass },
  { "$searchMeta", blend },
  { "$set", add_fields },
  { "$setWindowFields", window },
  { "$skip", pass },
  { "$sort", sort },
  { "$sortByCount", sort_by_count },
  { "$unionWith", union_with },
  { "$unset", pass },
  { "$unwind", unwind },
  { "$vectorSearch", pass },
};

static const struct Stage *
find_stage (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (stages); i++)
    if (g_str_equal (stages[i].name, name))
      return &stages[i];

  return NULL;
}

gboolean
dba_mongodb_stage_is_known (const char *name)
{
  return find_stage (name) != NULL;
}

const char *
dba_mongodb_stage_find_near (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (stages); i++)
    if (dba_spelling_count_edits (stages[i].name, name) <= 1)
      return stages[i].name;

  return NULL;
}

DbaMongodbFlow *
dba_mongodb_trace_pipeline (DbaMongodbTrace *self, DbaMongodbFlow *input, DbaBson pipeline,
                            const DbaMongodbVariable *variables)
{
  DBA_BSON_FOREACH (item, pipeline)
    DBA_BSON_FOREACH (stage, item.value)
      {
        const struct Stage *known = find_stage (stage.key);
        DBA_MONGODB_IN_STAGE (in, input, variables);

        if (known == NULL)
          dba_analysis_refuse_statement (self->analysis, stage.key, &self->error);
        if (++self->n_stages > MAX_STAGES)
          dba_analysis_refuse (&self->error, _ ("Split it into simpler queries."),
                               _ ("The query has more than %d stages"), MAX_STAGES);
        if (known == NULL || !dba_mongodb_trace_goes_on (self))
          return NULL;

        input = known->trace (self, stage.value, &in);
      }

  return input;
}
